"""Decks that are shuffled once, with used cards going to the bottom."""

from collections.abc import Mapping
from typing import Annotated

from evenodds.engine.compiling import inline, kernel
from evenodds.engine.content import REQUIRED, Part, setting
from evenodds.engine.primitives import copy
from evenodds.engine.records import I8, I16, U64, Vec, fill
from evenodds.engine.streams import Stream, start
from evenodds.errors import InputError
from evenodds.kit.compiler import Compiler
from evenodds.kit.piles import draw, redeal_range, shuffle

MAX_DECK = 120
MAX_CARDS = 120  # different cards in all of a game's decks


class Card(Part):
    effect: str = setting(REQUIRED, "What the card does, in the game's vocabulary.")
    copies: int = setting(1, "How many the deck holds.", 0, MAX_DECK)


class Deck:
    count: I16
    unseen: I16  # the top cards; those under them went there in view of all
    cards: Annotated[Vec[I8], MAX_DECK]


def pack_decks(
    compiler: Compiler, decks: Vec[Deck], programs: Vec[int], **tables: Mapping[str, Card]
) -> list[str]:
    """Fill a deck for each table and a program for each card, and return the cards' dotted keys."""
    keys: list[str] = []
    for number, (table, cards) in enumerate(tables.items()):
        stack: list[int] = []
        for key, card in cards.items():
            if len(keys) == MAX_CARDS:
                raise InputError(
                    f"{table}.{key}: the decks have over {MAX_CARDS} different cards, the limit."
                )
            if not card.effect:
                raise InputError(
                    f"{table}.{key}.effect: a card needs an effect. For a blank, write 'nothing'."
                )
            program = compiler.program(card.effect, f"{table}.{key}.effect")
            programs[len(keys)] = program if card.enabled else 0
            stack += [len(keys)] * card.copies
            keys.append(f"{table}.{key}")
        if len(stack) > MAX_DECK:
            raise InputError(f"{table}: the deck has {len(stack)} cards, and the limit is {MAX_DECK}.")
        fill(decks[number], count=len(stack), unseen=len(stack), cards=stack)
    return keys


@kernel
def deal(deck: Deck, printed: Deck, stream: Stream, key: U64, purpose: int, number: int) -> None:
    copy(deck, printed)
    start(stream, key, purpose, number)
    shuffle(deck, stream)


@inline
def turn_over(deck: Deck) -> int:
    deck.unseen = max(deck.unseen - 1, 0)
    return draw(deck)


@kernel
def redeal_deck(deck: Deck, stream: Stream, key: U64, purpose: int, number: int) -> None:
    start(stream, key, purpose, number)
    redeal_range(deck.cards, deck.count - deck.unseen, deck.count, stream)
