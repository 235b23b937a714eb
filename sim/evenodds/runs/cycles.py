"""The loop that a broken game was caught in, found from its events."""

import string
from typing import NamedTuple

import numpy as np

from evenodds.engine.game import Array, Game, Names

ARGUMENTS = ("a", "b", "c")
FEWEST_EVENTS = 1000
EVENTS_PER_TURN = 50  # rules that come to an end seldom pass this on average, and a loop soon does
FEWEST_REPEATS = 20
LONGEST_LAP = 200


class Cycle(NamedTuple):
    start: int  # the events of its first lap
    end: int
    names: list[str]  # of the cards, or whatever else its events name

    @property
    def told(self) -> str:
        return (
            f"it was caught in a loop of {', '.join(self.names)}" if self.names else "it was caught in a loop"
        )


def _named_arguments(game: Game, names: Names) -> dict[int, dict[str, str]]:
    """For each kind of event, the arguments that its template shows as names, with their lists."""
    return {
        kind: {
            field: str(spec)
            for _, field, spec, _ in string.Formatter().parse(template)
            if field in ARGUMENTS and spec in names
        }
        for kind, template in game.events.items()
    }


def _lap(marks: Array) -> int:
    """How many events make one lap. With dice or draws in the loop, enough to show each once."""
    for length in range(1, min(LONGEST_LAP, len(marks) // FEWEST_REPEATS) + 1):
        if np.array_equal(marks[length:FEWEST_EVENTS], marks[: FEWEST_EVENTS - length]):
            return length
    return min(int(np.unique(marks, return_index=True)[1].max()) + 1, LONGEST_LAP)


def cycle_in(game: Game, names: Names, events: Array, turns: int) -> Cycle | None:
    """Events count as the same if only their amounts differ, since a combo usually piles something up."""
    if len(events) < max(FEWEST_EVENTS, EVENTS_PER_TURN * turns):
        return None
    named, marks = (
        _named_arguments(game, names),
        (events["kind"].astype(np.int64) << 16) + events["seat"],
    )
    for kind, fields in named.items():
        at = np.flatnonzero(events["kind"] == kind) if fields else ()
        for field in fields:
            marks[at] = marks[at] * 1_000_003 + events[field][at]  # a hash, which may wrap
    recurring = np.unique(marks[len(marks) // 2 :])
    start = int(np.flatnonzero(~np.isin(marks, recurring)).max(initial=-1)) + 1
    if len(marks) - start < max(FEWEST_EVENTS, FEWEST_REPEATS * len(recurring)):
        return None
    end = start + _lap(marks[start:])
    found = (
        names[spec][event[field]]
        for event in events[start:end]
        for field, spec in named.get(int(event["kind"]), {}).items()
        if 0 <= event[field] < len(names[spec])
    )
    return Cycle(start, end, list(dict.fromkeys(found)))
