"""Dice."""

from evenodds.engine.compiling import inline
from evenodds.engine.streams import Stream, below


@inline
def roll(stream: Stream, sides: int) -> int:
    return below(stream, sides) + 1


@inline
def roll_two(stream: Stream, sides: int) -> tuple[int, int]:
    return roll(stream, sides), roll(stream, sides)
