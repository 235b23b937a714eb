"""The agenda: a stack of small frames, which lets a rule stop for a choice and go on afterwards.

A game's state extends `AgendaState` with `frames: Annotated[Vec[ItsFrame], N]`. Its `advance`
does the next thing for the top frame: it pushes frames, pops its own, or asks a seat. `legal` and
`apply` look at the top frame to see what was asked. Frames that are pushed last run first.
"""

from collections.abc import Callable
from typing import Any, Protocol, TypeVar

from evenodds.engine.compiling import inline, kernel
from evenodds.engine.events import Log
from evenodds.engine.primitives import clear, require
from evenodds.engine.records import I8, I16, Vec
from evenodds.engine.slips import Slip
from evenodds.engine.state import Fault, Rules, State, Status, fail

PROGRAM = 0  # the kind of frame that runs an effect program; a game's own kinds count from 1
MAX_STEPS = 100_000  # between two decisions, within one round


class Frame:
    """Work that is under way. A game extends it with what its rules must remember."""

    kind: I8
    seat: I8  # whose work it is
    at: I16  # how far it has got: a program's next node, or a step of the game's own


class AgendaState(State):
    depth: I16


F = TypeVar("F", bound=Frame)


class Agenda(Protocol[F]):
    depth: int
    frames: Vec[F]


@kernel
def running_node(s: Any) -> int:
    """The innermost effect under way, so that a fault can name its card."""
    for depth in range(s.depth - 1, -1, -1):
        if s.frames[depth].kind == PROGRAM and s.frames[depth].at != 0:
            return abs(int(s.frames[depth].at))
    return 0


@inline
def push(s: Agenda[F], kind: int, seat: int, at: int = 0) -> F:
    """Put a zeroed frame on top, and return it to be filled in."""
    if s.depth == len(s.frames):
        _overflow(s)
    else:
        s.depth += 1
    frame = s.frames[s.depth - 1]
    clear(frame)
    frame.kind, frame.seat, frame.at = kind, seat, at
    return frame


@kernel
def _overflow(s: Any) -> None:
    fail(s, Fault.FULL_AGENDA, running_node(s))


@inline
def pop(s: AgendaState) -> None:
    """Drop the top frame. Read what you need from it first: the next push overwrites it."""
    s.depth -= 1


@inline
def current(s: Agenda[F]) -> F:
    require(Slip.EMPTY_AGENDA, s.depth, 1, len(s.frames))
    return s.frames[s.depth - 1]


@inline
def ask(s: State, seat: int) -> None:
    """Stop for a choice by `seat`. The top frame is the question."""
    if s.status == Status.RESOLVING:
        s.status, s.seat = Status.DECIDING, seat


@inline
def resume(s: State) -> None:
    """The first thing that `setup` and `apply` do."""
    s.status = Status.RESOLVING


def resolver(advance: Callable[[Any, Any, Any, Log], None]) -> Callable[[Any, Any, Log], None]:
    """The kernel that calls `advance(s, rules, frame, log)` until a seat is asked or the game ends."""

    @kernel
    def resolve(s: Any, rules: Rules, log: Log) -> None:
        steps, rounds = 0, s.rounds
        while s.status == Status.RESOLVING:
            steps += 1
            if steps > MAX_STEPS:
                if s.rounds == rounds:
                    fail(s, Fault.ENDLESS_EFFECT, running_node(s))
                    return
                steps, rounds = 0, s.rounds
            advance(s, rules, current(s), log)

    return resolve
