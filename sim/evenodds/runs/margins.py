"""By how much games are won."""

import numpy as np

from evenodds.engine.game import Array
from evenodds.runs.setup import Setup

SCORE = "score"


def margin_column(setup: Setup) -> str | None:
    """Between rivals it is their scores. A lone side has only what the game says that it had to spare."""
    game = setup.game
    if setup.competitive:
        return SCORE if SCORE in game.columns and game.columns[SCORE].per == "seat" else None
    return game.margin


def margins(setup: Setup, rows: Array) -> tuple[Array, Array]:
    """Each game's margin of victory, and whether it has one. That of a draw is 0."""
    column = margin_column(setup)
    assert column
    values = rows[column].astype(np.int64)
    winning = rows["winners"][:, None] >> np.array(setup.rules.side[: setup.seats]) & 1 > 0
    if not setup.competitive:
        spare = values[:, : setup.seats].sum(1) if values.ndim > 1 else values
        return spare * winning[:, 0], winning[:, 0]
    sides = np.stack([values[:, seats].max(1) for seats in setup.sides], 1)
    won = winning[:, [seats[0] for seats in setup.sides]]
    winner, rival = (np.where(among, sides, sides.min(initial=0)).max(1) for among in (won, ~won))
    return np.maximum(winner - rival, 0) * (won.sum(1) == 1), won.any(1)
