"""Rates in a table of wins and appearances, when the line-ups that were played may be only a sample."""

import math
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from evenodds.stats.intervals import SKEW_ALLOWANCE, Array, Estimate, student, wilson


class Cell(NamedTuple):
    """Wins and appearances by block. Block 0 has the line-ups of a full round robin, and each other is a draw."""

    wins: Array
    seen: Array

    @property
    def games(self) -> float:
        return float(self.seen.sum())

    @property
    def share(self) -> float:
        return float(self.wins.sum()) / self.games

    def without(self, part: "Cell") -> "Cell":
        return Cell(self.wins - part.wins, self.seen - part.seen)


def _lineup_margin(terms: Sequence[tuple[int, Cell]], z: float) -> float:
    """Half the interval that the spread between drawn blocks calls for; 0 after a full round robin."""
    blocks = min(np.count_nonzero(cell.seen[1:]) for _, cell in terms)
    if blocks <= 1:
        return math.inf if blocks else 0.0
    influence = np.sum([sign * (cell.wins - cell.share * cell.seen) / cell.games for sign, cell in terms], 0)
    spread = float(influence[1:] @ influence[1:]) * (blocks + SKEW_ALLOWANCE) / (blocks - 1)
    return student(z, int(blocks)) * math.sqrt(spread)


def rate(cell: Cell, z: float, repeats: int = 1) -> Estimate:
    """`repeats` is how often one game can count, as seats of one game are not independent."""
    if not cell.games:
        return wilson(0, 0, z)
    by_games, margin = wilson(cell.share, cell.games / repeats, z), _lineup_margin([(1, cell)], z)
    low, high = min(by_games.low, cell.share - margin), max(by_games.high, cell.share + margin)
    return by_games._replace(low=max(low, 0.0), high=min(high, 1.0))


def contrast(terms: Sequence[tuple[int, Cell]], z: float, repeats: int = 1) -> Estimate:
    """A signed sum of rates. Each gets a few more wins and losses for its spread, after Agresti and Caffo."""
    value, variance = sum(sign * cell.share for sign, cell in terms), 0.0
    for _, cell in terms:
        padded = (cell.share * cell.games + z * z / 2) / (cell.games + z * z)
        variance += repeats * padded * (1 - padded) / cell.games
    margin = max(z * math.sqrt(variance), _lineup_margin(terms, z))
    most = len(terms) / 2
    return Estimate(value, max(value - margin, -most), min(value + margin, most), math.sqrt(variance))
