"""Sets of up to 63 small numbers, such as spaces or pieces, as the bits of one integer."""

from evenodds.engine.choices import Legal, offer
from evenodds.engine.compiling import inline, kernel
from evenodds.engine.primitives import count_bits, lowest_bit
from evenodds.engine.streams import Stream, below


@inline
def has(members: int, member: int) -> bool:
    return members >> member & 1 != 0


@inline
def nth_member(members: int, place: int) -> int:
    for _ in range(place):
        members &= members - 1
    return lowest_bit(members)


@kernel
def any_member(members: int, stream: Stream) -> int:
    return nth_member(members, below(stream, count_bits(members)))


@inline
def offer_each(legal: Legal, kind: int, members: int, b: int = 0) -> None:
    """Offer a choice of this kind for each member."""
    while members:
        offer(legal, kind, lowest_bit(members), b)
        members &= members - 1
