"""One model of a finding: what is measured, among which games, its intervals, and the verdict.

Every study computes these, and `wording` and `figures` read them.
"""

import math
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import NamedTuple

from evenodds.stats.intervals import Estimate
from evenodds.stats.verdicts import UNDECIDED, Band, Place, place

MOST = 0.5
ON_THE_EDGE = 0.25  # of the tolerance


class Scale(NamedTuple):
    """The verdict for each place against the band."""

    above: str
    below: str
    inside: str

    def word(self, found: Place) -> str:
        words = {Place.ABOVE: self.above, Place.BELOW: self.below, Place.INSIDE: self.inside}
        return words.get(found, UNDECIDED)


BALANCE = Scale("unbalanced", "unbalanced", "balanced")
STRENGTH = Scale("too-strong", "too-weak", "balanced")
DIFFICULTY = Scale("too-easy", "too-hard", "on-target")
CHANGE = Scale("higher", "lower", "equivalent")
WORTH = Scale("matters", "matters", "too small to matter")
TARGET = Scale("missed", "missed", "met")


class Among(NamedTuple):
    """The games behind a finding. Wins are counted among the `counted` ones."""

    games: int = 0
    counted: int = 0
    unfinished: int = 0
    draws: int = 0

    @classmethod
    def total(cls, parts: Iterable["Among"]) -> "Among":
        return cls(*map(sum, zip(*parts, strict=True)))

    def share(self, count: int) -> float:
        return count / max(self.games, 1)


@dataclass(frozen=True)
class Reading:
    """One figure, such as a seat's win rate or a card's worth."""

    key: str  # the same under every condition
    name: str
    estimate: Estimate
    band: Band
    whose: str = ""  # whose rate it is, when `name` is a circumstance or a change, and not a player
    unit: str = "percent"
    games: int = 0
    labels: Mapping[str, str] = field(default_factory=dict)  # its row in a table
    unfinished: float = 0.0  # the share of its games
    withheld: bool = False  # it would only echo stand-ins, or cannot be measured
    stand_in: bool = False

    @property
    def offset(self) -> float:
        return 0.0 if math.isnan(self.estimate.value) else self.estimate.value - self.band.centre

    @property
    def miss(self) -> float:
        """From the centre, where the band's edge is 1."""
        return self.offset / max(self.band.high - self.band.centre, 1e-12)

    @property
    def on_the_edge(self) -> bool:
        """So narrow that, if it is undecided, it is at the very edge of its band and may stay undecided."""
        return self.estimate.half_width <= ON_THE_EDGE * self.band.tolerance


def _furthest_out(readings: Iterable[Reading]) -> Reading:
    """Of two that are equally far, the one above."""
    return max(readings, key=lambda each: (round(abs(each.miss), 9), each.miss))


@dataclass(frozen=True)
class Finding:
    subject: str
    scale: Scale
    readings: tuple[Reading, ...]
    among: Among
    rounds: float = math.nan  # the median length

    def place(self, reading: Reading) -> Place:
        estimate = reading.estimate
        if reading.withheld or math.isnan(estimate.value):
            return Place.UNCLEAR
        if self.scale is DIFFICULTY:  # it must hold however the unfinished games would have ended
            finished = estimate.scaled(1 - reading.unfinished)
            estimate = finished._replace(high=finished.high + reading.unfinished)
        found = place(estimate, reading.band)
        if self.scale is CHANGE and found is Place.UNCLEAR and estimate.excludes_zero:
            return Place.ABOVE if estimate.value > 0 else Place.BELOW
        if found is Place.INSIDE and self.scale is BALANCE and self.mostly_unfinished:
            return Place.UNCLEAR
        return found

    def placed(self, where: Place) -> list[Reading]:
        """A user's own levels first, and then the furthest out."""
        found = [each for each in self.readings if self.place(each) is where]
        return sorted(found, key=lambda each: (not each.band.reach, -abs(each.miss), each.key))

    @property
    def mostly_unfinished(self) -> bool:
        return self.among.share(self.among.unfinished) > MOST

    @property
    def withheld(self) -> bool:
        return all(each.withheld for each in self.readings)

    @cached_property
    def lead(self) -> Reading:
        """What the verdict is about. Where somebody is favoured, it is the one who is favoured most."""
        above, below = self.placed(Place.ABOVE), self.placed(Place.BELOW)
        shown = [each for each in self.readings if not each.withheld] or self.readings
        among = (above or below if self.scale is BALANCE else above + below) or shown
        among = [each for each in above + below if each.band.reach] or among
        return _furthest_out(among)

    @cached_property
    def standing(self) -> Place:
        """Outside if any reading is, and inside if all are."""
        if (found := self.place(self.lead)).outside:
            return found
        places = {self.place(each) for each in self.readings if not each.withheld}
        return Place.INSIDE if places == {Place.INSIDE} else Place.UNCLEAR

    @property
    def verdict(self) -> str:
        return self.scale.word(self.standing)

    @property
    def favoured(self) -> list[Reading]:
        return self.placed(Place.ABOVE) if self.scale is BALANCE else []

    @property
    def worst(self) -> Reading:
        return _furthest_out(self.readings)

    @property
    def precision(self) -> float:
        """The widest half-interval."""
        widths = (each.estimate.half_width for each in self.readings)
        return max((each for each in widths if not math.isnan(each)), default=math.nan)

    def reading(self, key: str) -> Reading | None:
        return next((each for each in self.readings if each.key == key), None)

    def as_measured(self) -> "Finding":
        """With the verdicts that the stand-ins themselves would get."""
        return replace(self, readings=tuple(replace(each, withheld=False) for each in self.readings))
