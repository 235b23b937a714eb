"""The Python side of events: opening a log, and telling its events in words."""

import string
from collections.abc import Iterable, Mapping, Sequence
from typing import Any

from evenodds.engine.events import RECORDED, TALLIED, Bin, Event, Log
from evenodds.engine.game import Array, Game, Names, Tallied
from evenodds.engine.records import as_numpy, new, new_array

MAX_EVENTS = 1 << 22


class Listener:
    """A log with room for what is wanted: some kinds of event in order, and some tallies."""

    def __init__(
        self, game: Game, names: Names, record: Iterable[int] = (), tallies: Iterable[str] = ()
    ) -> None:
        self.log = log = new(Log)
        self._bins: dict[str, slice] = {}
        used = 0
        for name in tallies:
            tally = game.tallies[name]
            size = len(names[tally.bins]) if isinstance(tally.bins, str) else tally.bins
            log.mode[tally.event] |= TALLIED
            log.first_bin[tally.event], log.bin_count[tally.event] = used, size
            self._bins[name] = slice(used, used + size)
            used += size
        for kind in record:
            log.mode[kind] |= RECORDED
            log.capacity = MAX_EVENTS
        self.bins = log.bins = new_array(Bin, used + 1)
        self._events = log.events = new_array(Event, log.capacity + 1)

    def take_events(self) -> Array:
        """The events since the last call, as a structured array."""
        count, self.log.count = min(self.log.count, self.log.capacity), 0
        events = as_numpy(self._events)[:count]
        # As bytes, since records are copied ten times slower.
        copied: Array = events.view("u1").copy().view(events.dtype)
        return copied

    def take_tallies(self) -> dict[str, Tallied]:
        bins = as_numpy(self.bins)
        taken = {
            name: Tallied(bins["count"][at].copy(), bins["total"][at].copy())
            for name, at in self._bins.items()
        }
        bins[:] = 0
        return taken


class _Teller(string.Formatter):
    def __init__(self, names: Names) -> None:
        self.names = names

    def format_field(self, value: Any, format_spec: str) -> str:
        if "/" in format_spec:
            one, _, many = format_spec.partition("/")
            return f"{value} {one if value == 1 else many}"
        if format_spec in self.names:
            known = self.names[format_spec]  # a broken game may name what is not there
            return (
                "nobody" if value < 0 else known[value] if value < len(known) else f"{format_spec} {value}?"
            )
        return str(format(value, format_spec))


def narrate(templates: Mapping[Any, str], names: Names, seats: Sequence[str], events: Array) -> list[str]:
    """A line for each event that has a template.

    A template shows `{seat}`, and the arguments as numbers (`{a}`), as names from a list of `pack`
    (`{a:square}`), as seats (`{a:seat}`) or as counts (`{a:card/cards}`).
    """
    teller = _Teller({"seat": seats, **names})
    return [
        teller.format(templates[kind], seat=teller.format_field(seat, "seat"), a=a, b=b, c=c)
        for kind, seat, a, b, c in events.tolist()
        if kind in templates
    ]
