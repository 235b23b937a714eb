"""Pig, the dice game: the smallest complete game, and a yardstick with exact answers."""
