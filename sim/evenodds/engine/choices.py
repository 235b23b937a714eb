"""A choice is one integer: a kind (from 1) and up to three arguments, each from 0 to 65,535."""

from typing import Annotated

from evenodds.engine.compiling import inline
from evenodds.engine.primitives import require
from evenodds.engine.records import I64, Vec
from evenodds.engine.slips import Slip
from evenodds.engine.streams import Stream, below

MAX_CHOICES = 512
ARGUMENT = 0xFFFF
OPTION = 255  # the kind with which the kit asks "may" and "either"; no game uses this number


class Legal:
    count: I64
    choices: Annotated[Vec[I64], MAX_CHOICES]


@inline
def choice_of(kind: int, a: int = 0, b: int = 0, c: int = 0) -> int:
    require(Slip.ARGUMENT, kind, 0, OPTION)
    require(Slip.ARGUMENT, a, 0, ARGUMENT)
    require(Slip.ARGUMENT, b, 0, ARGUMENT)
    require(Slip.ARGUMENT, c, 0, ARGUMENT)
    return _packed(kind, a, b, c)


@inline
def _packed(kind: int, a: int, b: int, c: int) -> int:
    return kind | a << 8 | b << 24 | c << 40


@inline
def kind_of(choice: int) -> int:
    return choice & 0xFF


@inline
def first(choice: int) -> int:
    return choice >> 8 & ARGUMENT


@inline
def second(choice: int) -> int:
    return choice >> 24 & ARGUMENT


@inline
def third(choice: int) -> int:
    return choice >> 40 & ARGUMENT


@inline
def offer(legal: Legal, kind: int, a: int = 0, b: int = 0, c: int = 0) -> None:
    """Add a legal choice. The play loop faults a game that offers more than MAX_CHOICES."""
    legal.choices[legal.count & (MAX_CHOICES - 1)] = choice_of(kind, a, b, c)
    legal.count += 1


@inline
def offer_if(legal: Legal, allowed: bool, kind: int, a: int = 0, b: int = 0, c: int = 0) -> None:
    """`offer` without a branch, for a condition that is hard to predict."""
    count = legal.count
    legal.choices[count & (MAX_CHOICES - 1)] = _packed(kind, a, b, c)
    if allowed:
        choice_of(kind, a, b, c)  # only for its checks
    legal.count = count + allowed


@inline
def is_legal(legal: Legal, choice: int) -> bool:
    for index in range(legal.count):
        if legal.choices[index] == choice:
            return True
    return False


@inline
def any_choice(legal: Legal, rng: Stream) -> int:
    return legal.choices[below(rng, legal.count)]
