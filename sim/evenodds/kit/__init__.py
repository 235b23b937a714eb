"""Parts that several games use: dice, piles of cards, the agenda and effect programs."""
