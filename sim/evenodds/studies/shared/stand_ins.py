"""The plausible ranges of numbers, and other values for the stand-ins within them."""

import math
from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from evenodds.engine.content import text_fields
from evenodds.engine.editing import dotted, holder, notes_at, places, value_at
from evenodds.engine.numerals import numerals
from evenodds.runs.setup import Setup
from evenodds.studies.shared.ranges import tidy

USUAL_RANGE = (0.5, 1.5)
OWN_SHARE = 0.5  # of a value's range that it may move against the rest of its column


class Span(NamedTuple):
    low: float
    high: float
    step: float

    def at(self, share: float) -> float:
        steps = int(share * ((self.high - self.low) / self.step + 1))
        return tidy(min(self.low + self.step * max(steps, 0), self.high))


def plausible(setup: Setup, place: tuple[str, ...]) -> Span | None:
    """A number's plausible range; None for anything that is no quantity."""
    value, declared = value_at(setup.content, place), notes_at(setup.content, place)
    if isinstance(value, bool) or not isinstance(value, int | float) or not declared.step:
        return None
    stated = declared.plausible if place[0] == "options" else None
    low, high = stated or sorted(value * each for each in declared.plausible or USUAL_RANGE)
    low = low if declared.low is None else max(low, declared.low)
    high = high if declared.high is None else min(high, declared.high)
    low, high = (
        tidy(declared.step * rounded(each / declared.step))
        for rounded, each in ((math.ceil, low - 1e-9), (math.floor, high + 1e-9))
    )
    return Span(low, high, declared.step) if low < high else None


def guesses(setup: Setup) -> dict[tuple[str, str], dict[str, Span]]:
    """The range of each stand-in number, by table and column: a column moves together, as a wrong guess would."""
    found: dict[tuple[str, str], dict[str, Span]] = {}
    for key in setup.stand_ins:
        cell = places(setup.content, key)[0]
        inside = [cell]
        if cell[0] != "options" and cell[-1] in text_fields(type(holder(setup.content, cell))):
            inside = [(*cell, str(at + 1)) for at in range(len(numerals(value_at(setup.content, cell))))]
        for place in inside:
            if span := plausible(setup, place):
                found.setdefault((cell[0], cell[-1]), {})[dotted(place)] = span
    return found


def drawn_sets(
    columns: dict[tuple[str, str], dict[str, Span]], count: int, seed: int
) -> Iterator[dict[str, float]]:
    """Complete sets of stand-ins, by Latin hypercube."""
    rng = np.random.default_rng(seed)
    strata = {column: (rng.permutation(count) + rng.random(count)) / max(count, 1) for column in columns}
    for number in range(count if columns else 0):
        yield {
            key: span.at(strata[column][number] + (len(spans) > 1) * OWN_SHARE * (rng.random() - 0.5))
            for column, spans in columns.items()
            for key, span in spans.items()
        }
