"""The two shapes that most games' pictures take, and titles that name a leader only when there is one."""

from collections.abc import Callable, Mapping
from typing import Any

import numpy as np

from evenodds.engine.game import Observed, Tallied
from evenodds.stats.intervals import critical, mean_of

THIN_ROUND = 0.05  # a round that fewer of the games reach is left off
MOST_BARS, FEWEST_STRETCHES, FEWEST_GAMES = 30, 5, 100

Values = Callable[[Observed], Mapping[Any, float]]


def leader(observed: Observed, values: Values, title: str, tie: str, *, lowest: bool = False) -> str:
    """`title` about the highest value if it is clear of every other, and else `tie`.

    The title may use `{name}`, and `{value}`, `{low}` and `{high}`. Chance shows in how stretches of games differ.
    """
    whole, sign = values(observed), -1 if lowest else 1
    name = max(whole, key=lambda each: sign * whole[each], default=None)
    stretches = [found for each in observed.stretches if name in (found := values(each))]
    if len(stretches) < FEWEST_STRETCHES or observed.games < FEWEST_GAMES:
        return tie
    for other in whole.keys() - {name}:
        gaps = np.array([sign * (each[name] - each.get(other, whole[other])) for each in stretches])
        if not mean_of(gaps, critical()).low > 0:
            return tie
    half, value = (
        mean_of(np.array([each[name] for each in stretches]), critical(len(whole))).half_width,
        whole[name],
    )
    return title.format(name=name, value=value, low=max(value - half, 0), high=value + half)


def ranked(figure: Any, values: Mapping[str, float], meaning: str) -> None:
    """Bars of the highest values, the highest on top."""
    names = sorted(values, key=lambda name: -values[name])[:MOST_BARS]
    axes = figure.subplots()
    axes.barh(names, [values[name] for name in names], color="C0")
    axes.invert_yaxis()
    axes.set_xlabel(meaning)
    axes.tick_params(axis="y", labelsize=8)


def round_means(tally: Tallied) -> dict[int, float]:
    """Of a tally whose bins are rounds."""
    rounds = np.flatnonzero(tally.counts > THIN_ROUND * tally.counts.max()).tolist()
    return {each: tally.totals[each] / tally.counts[each] for each in rounds}


def by_round(figure: Any, tallies: Mapping[str, Tallied], meaning: str) -> bool:
    """A line for each tally. False if no game reached a round's end."""
    axes, lines = figure.subplots(), {label: round_means(each) for label, each in tallies.items()}
    for (label, means), marker in zip(lines.items(), "os^", strict=False):
        axes.plot(list(means), list(means.values()), marker=marker, label=label)
    axes.set(xlabel="After round", ylabel=meaning, ylim=(0, None))
    axes.locator_params(axis="x", integer=True)
    axes.legend()
    return any(lines.values())
