"""Decks, hands and discard piles: any record with `count` and `cards`, whose top is its last card."""

from typing import Protocol

from evenodds.engine.compiling import inline, kernel
from evenodds.engine.primitives import require, slide
from evenodds.engine.records import Vec
from evenodds.engine.slips import Slip
from evenodds.engine.state import Fault, State, fail
from evenodds.engine.streams import Stream, below

NO_CARD = -1


class Pile(Protocol):
    count: int
    cards: Vec[int]


@inline
def top(pile: Pile) -> int:
    return pile.cards[pile.count - 1] if pile.count else NO_CARD


@inline
def draw(pile: Pile) -> int:
    """Take the top card, or NO_CARD from an empty pile."""
    if pile.count == 0:
        return NO_CARD
    pile.count -= 1
    return pile.cards[pile.count]


@inline
def put_on_top(s: State, pile: Pile, card: int) -> None:
    if pile.count == len(pile.cards):
        require(Slip.FULL_PILE, pile.count, 0, pile.count - 1)
        fail(s, Fault.FULL_ARRAY, card)
        return
    pile.cards[pile.count] = card
    pile.count += 1


@kernel
def put_on_bottom(s: State, pile: Pile, card: int) -> None:
    put_on_top(s, pile, card)
    slide(pile.cards, 0, pile.count - 1, 1)
    pile.cards[0] = card


@kernel
def position(pile: Pile, card: int) -> int:
    """Where the card lies, counting from 0 at the bottom, or NO_CARD."""
    for index in range(pile.count - 1, -1, -1):
        if pile.cards[index] == card:
            return index
    return NO_CARD


@kernel
def take_at(pile: Pile, at: int) -> int:
    require(Slip.NO_SUCH_CARD, at, 0, pile.count - 1)
    card = pile.cards[at]
    pile.count -= 1
    slide(pile.cards, at + 1, max(pile.count - at, 0), at)
    return card


@kernel
def take(pile: Pile, card: int) -> bool:
    """Remove one copy of the card, if the pile has one."""
    at = position(pile, card)
    if at != NO_CARD:
        take_at(pile, at)
    return at != NO_CARD


@kernel
def shuffle_range(cards: Vec[int], first: int, end: int, stream: Stream) -> None:
    for index in range(end - 1, first, -1):
        other = first + below(stream, index - first + 1)
        cards[index], cards[other] = cards[other], cards[index]


@inline
def shuffle(pile: Pile, stream: Stream) -> None:
    shuffle_range(pile.cards, 0, pile.count, stream)


@kernel
def sort_range(cards: Vec[int], first: int, end: int) -> None:
    for index in range(first + 1, end):
        card, at = cards[index], index
        while at > first and cards[at - 1] > card:
            cards[at] = cards[at - 1]
            at -= 1
        cards[at] = card


@kernel
def redeal_range(cards: Vec[int], first: int, end: int, stream: Stream) -> None:
    """Shuffle hidden cards so that the new order says nothing of the old one."""
    sort_range(cards, first, end)
    shuffle_range(cards, first, end, stream)
