"""A scope is what an ability knows about itself, in one integer: who "you", "self" and "it" are.

It is a value and not a record so that listing choices, which may change nothing, can make one.
"""

from evenodds.engine.compiling import inline

SOURCE, IT, EVENT, MARK, PAID, SPENT = 3, 13, 23, 31, 46, 54  # where each field begins
CARD_BITS, EVENT_BITS, MARK_BITS, SPENT_BITS = 0x3FF, 0xFF, 0x7FFF, 0xF
PAID_WITH_CARD, DONE, FINAL_STEP = 1 << 51, 1 << 52, 1 << 53


@inline
def scope_of(seat: int, source: int, it: int, event: int) -> int:
    """`event` is the frame that the ability answers, or 0."""
    return seat | source << SOURCE | it << IT | event << EVENT


@inline
def seat_of(scope: int) -> int:
    return scope & 7


@inline
def source_of(scope: int) -> int:
    return scope >> SOURCE & CARD_BITS


@inline
def it_of(scope: int) -> int:
    return scope >> IT & CARD_BITS


@inline
def event_of(scope: int) -> int:
    return scope >> EVENT & EVENT_BITS


@inline
def mark_of(scope: int) -> int:
    """The number that the ability leaves on the cards that it handles."""
    return scope >> MARK & MARK_BITS


@inline
def with_it(scope: int, it: int) -> int:
    return scope & ~(CARD_BITS << IT) | it << IT


@inline
def with_source(scope: int, source: int) -> int:
    return scope & ~(CARD_BITS << SOURCE) | source << SOURCE


@inline
def with_seat(scope: int, seat: int) -> int:
    return scope & ~7 | seat
