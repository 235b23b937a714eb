"""Dice."""

from evenodds.engine.compiling import inline
from evenodds.engine.streams import Stream, below


@inline
def roll(stream: Stream, sides: int) -> int:
    return below(stream, sides) + 1
