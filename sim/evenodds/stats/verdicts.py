"""Verdicts compare intervals with a band that the designer chose, never with a p-value."""

from collections.abc import Sequence
from enum import Enum, auto
from typing import NamedTuple

from evenodds.stats.intervals import Estimate

UNDECIDED = "undecided"


class Place(Enum):
    ABOVE = auto()
    BELOW = auto()
    INSIDE = auto()
    UNCLEAR = auto()

    @property
    def outside(self) -> bool:
        return self in (Place.ABOVE, Place.BELOW)


class Band(NamedTuple):
    low: float
    high: float
    centre: float
    slack: float = 0.0  # how far off the band itself may be, where it was measured too
    reach: float = 0.0  # how much of it, to either side, is a range of its own and not tolerance

    @classmethod
    def around(cls, centre: float, tolerance: float, slack: float = 0.0) -> "Band":
        return cls(centre - tolerance, centre + tolerance, centre, slack)

    @classmethod
    def between(cls, low: float, high: float) -> "Band":
        return cls(low, high, (low + high) / 2)

    @property
    def tolerance(self) -> float:
        return (self.high - self.low) / 2 - self.reach


def place(estimate: Estimate, band: Band) -> Place:
    low, high = estimate.low - band.slack, estimate.high + band.slack
    if low > band.high:
        return Place.ABOVE
    if high < band.low:
        return Place.BELOW
    return Place.INSIDE if band.low <= low and high <= band.high else Place.UNCLEAR


def games_needed(judged: Sequence[tuple[Estimate, Band]], games: int) -> int | None:
    """Roughly how many games would settle an undecided verdict, if the estimates stay where they are."""
    inside, outside = list[float](), list[float]()
    for each, band in judged:
        margin = min(abs(each.value - band.low), abs(each.value - band.high))
        if not margin > 0:
            return None
        needed = games * ((each.half_width + band.slack) / margin) ** 2
        (inside if band.low < each.value < band.high else outside).append(needed)
    return round(min(outside) if outside else max(inside))
