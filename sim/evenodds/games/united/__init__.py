"""Marvel United: the core game, The Coming of Galactus and The Heralds of Galactus."""
