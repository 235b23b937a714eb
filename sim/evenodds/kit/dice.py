"""Dice."""

from evenodds.engine.compiling import inline
from evenodds.engine.records import I32, U64
from evenodds.engine.streams import Stream, below, start


class Cup:
    """One or two dice that are shaken a throw ahead.

    The faces are those that `roll` would give. Having them ready shortens the wait for the branch
    on where a token lands, which the processor cannot predict.
    """

    stream: Stream
    one: I32
    other: I32


@inline
def roll(stream: Stream, sides: int) -> int:
    return below(stream, sides) + 1


@inline
def roll_two(stream: Stream, sides: int) -> tuple[int, int]:
    return roll(stream, sides), roll(stream, sides)


@inline
def throw(cup: Cup, sides: int) -> int:
    face, cup.one = cup.one, roll(cup.stream, sides)
    return face


@inline
def throw_two(cup: Cup, sides: int) -> tuple[int, int]:
    faces = cup.one, cup.other
    cup.one, cup.other = roll_two(cup.stream, sides)
    return faces


@inline
def fill_cup(cup: Cup, key: U64, purpose: int, seat: int, sides: int, dice: int) -> None:
    start(cup.stream, key, purpose, seat)
    cup.one = roll(cup.stream, sides)
    if dice == 2:
        cup.other = roll(cup.stream, sides)
