"""For a number that cards can raise without end: the game faults, and names the card, before a field wraps."""

from typing import Any

from evenodds.engine.compiling import inline, kernel
from evenodds.engine.state import Fault, fail
from evenodds.kit.agenda import running_node

MOST = 30_000  # of what a 16-bit field counts


@kernel
def outgrow(s: Any) -> None:
    fail(s, Fault.TOO_LARGE, running_node(s))


@inline
def limited(s: Any, value: int, most: int = MOST) -> int:
    """The value, if it lies within `most` of 0. Otherwise the game faults."""
    if -most <= value <= most:
        return value
    outgrow(s)
    return 0
