"""Classic Monopoly: a yardstick with published answers."""
