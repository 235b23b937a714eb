"""Marvel Champions: The Card Game, with the Age of Apocalypse expansion and its campaign."""
