"""What every game's state, rules and result row begin with, and the ways in which a game stops."""

from enum import IntEnum, auto
from typing import Annotated

from evenodds.engine.compiling import inline, kernel
from evenodds.engine.records import I8, I16, I32, I64, U8, U64, Vec

MAX_SEATS = 8
MAX_ENDINGS = 32
NOBODY = -1


class Status(IntEnum):
    DECIDING = 0  # `seat` has a choice to make
    RESOLVING = auto()  # only inside `apply`
    OVER = auto()
    UNFINISHED = auto()
    FAULTED = auto()


class Fault(IntEnum):
    ILLEGAL_CHOICE = auto()
    NO_CHOICE = auto()
    TOO_MANY_CHOICES = auto()
    ENDLESS_GAME = auto()
    ENDLESS_EFFECT = auto()
    FULL_AGENDA = auto()
    FULL_ARRAY = auto()
    BROKEN_RULE = auto()
    NO_SUCH_SEAT = auto()
    NO_SUCH_ENDING = auto()
    NO_SUCH_SIDE = auto()
    UNRESOLVED = auto()
    TOO_LARGE = auto()


ENDLESS = (Fault.ENDLESS_GAME, Fault.ENDLESS_EFFECT)


class State:
    """A game in progress. The engine zeroes it and sets `key` before `setup`."""

    key: U64  # all random streams start from it
    detail: I64  # of a fault: the choice, or the node of the effect
    rounds: I32  # begun so far
    turns: I32
    seat: I8  # who decides next
    status: I8
    winners: U8  # a bit for each winning side
    ending: I8
    fault: I8


class Rules:
    """Every number that a designer might change. The engine fills these fields before `pack`."""

    players: I8
    max_rounds: I32
    side: Annotated[Vec[I8], MAX_SEATS]  # each seat's side, counted from 0; its own unless `pack` says


class Row:
    """One game's result. The engine fills these fields, and `outcome` those that a game adds."""

    index: I64
    rounds: I32
    turns: I32
    decisions: I32
    ending: I16  # UNFINISHED, or one of the game's endings
    winners: I16


UNFINISHED = 0  # a game's own endings count from 1


@inline
def playing(s: State) -> bool:
    return s.status <= Status.RESOLVING


@kernel
def finish(s: State, ending: int, winners: int) -> None:
    """End the game. `winners` has a bit per side: several share the win, and none means all lost."""
    if playing(s):
        s.status, s.ending, s.winners = Status.OVER, ending, winners


@kernel
def fail(s: State, fault: int, detail: int = 0) -> None:
    """Stop the whole run, with the command that replays this game."""
    if s.status != Status.FAULTED:
        s.status, s.fault, s.detail = Status.FAULTED, fault, detail


@inline
def begin_round(s: State, rules: Rules) -> bool:
    """Count a new round, or stop the game as unfinished at the simulator's limit."""
    if s.rounds >= rules.max_rounds:
        if playing(s):
            s.status = Status.UNFINISHED
        return False
    s.rounds += 1
    return True


@inline
def next_seat(rules: Rules, seat: int) -> int:
    return seat + 1 if seat + 1 < rules.players else 0
