"""The two shapes that most games' pictures take: bars in rank order, and means by round."""

from collections.abc import Mapping
from typing import Any

import numpy as np

from evenodds.engine.game import Array, Tallied

THIN_ROUND = 0.05  # a round that fewer of the games reach is left off
MOST_BARS = 30


def ranked(figure: Any, values: Mapping[str, float], meaning: str) -> list[str]:
    """Bars of the highest values, the highest on top. Returns all the names in that order."""
    names = sorted(values, key=lambda name: -values[name])
    axes = figure.subplots()
    axes.barh(names[:MOST_BARS], [values[name] for name in names[:MOST_BARS]], color="C0")
    axes.invert_yaxis()
    axes.set_xlabel(meaning)
    axes.tick_params(axis="y", labelsize=8)
    return names


def by_round(figure: Any, tallies: Mapping[str, Tallied], meaning: str) -> tuple[Array, list[Array]]:
    """A line for each tally whose bins are rounds. Returns the rounds shown, and each line's means."""
    reached = next(iter(tallies.values())).counts
    rounds, axes = np.flatnonzero(reached > THIN_ROUND * reached.max()), figure.subplots()
    means = [each.totals[rounds] / each.counts[rounds] for each in tallies.values()]
    for label, values, marker in zip(tallies, means, "os^", strict=False):
        axes.plot(rounds, values, marker=marker, label=label)
    axes.set(xlabel="After round", ylabel=meaning, ylim=(0, None))
    axes.locator_params(axis="x", integer=True)
    axes.legend()
    return rounds, means
