"""How rules report what happens: small integer events, sent to a log outside the state."""

from typing import Annotated

from evenodds.engine.compiling import inline, kernel
from evenodds.engine.records import I16, I32, I64, U8, Span, Vec

MAX_EVENT_KINDS = 160
STANDING = 0  # (seat, round, standing) at each round's end; a game's own kinds count from 1
RECORDED, TALLIED = 1, 2


class Event:
    kind: I16
    seat: I16
    a: I32
    b: I32
    c: I32


class Bin:
    """The events of one kind that have one value of `a`: how many, and the sum of their `b`."""

    count: I64
    total: I64


class Log:
    """A zeroed log is off, which is what a look-ahead passes."""

    mode: Annotated[Vec[U8], MAX_EVENT_KINDS]
    first_bin: Annotated[Vec[I32], MAX_EVENT_KINDS]
    bin_count: Annotated[Vec[I32], MAX_EVENT_KINDS]
    count: I64  # passes `capacity` when events were dropped
    capacity: I64
    events: Span[Event]
    bins: Span[Bin]


@inline
def wants(log: Log, kind: int) -> bool:
    """Whether anyone listens: a guard for events whose arguments take work."""
    return log.mode[kind] != 0


@inline
def emit(log: Log, kind: int, seat: int, a: int = 0, b: int = 0, c: int = 0) -> None:
    if log.mode[kind] != 0:
        _receive(log, kind, seat, a, b, c)


@kernel
def _receive(log: Log, kind: int, seat: int, a: int, b: int, c: int) -> None:
    recorded = log.mode[kind] & RECORDED
    if 0 <= a < log.bin_count[kind]:
        tallied = log.bins[log.first_bin[kind] + a]
        tallied.count += 1
        tallied.total += b
    if recorded:
        if log.count < log.capacity:
            event = log.events[log.count]
            event.kind, event.seat, event.a, event.b, event.c = kind, seat, a, b, c
        log.count += 1
