"""Decks that are shuffled once, with used cards going to the bottom."""

from collections.abc import Mapping
from typing import Annotated, Any

from evenodds.engine.choices import Legal, choice_of, is_legal, offer
from evenodds.engine.compiling import inline, kernel
from evenodds.engine.content import REQUIRED, Part, setting
from evenodds.engine.game import Names
from evenodds.engine.primitives import copy
from evenodds.engine.records import I8, I16, I64, U64, Vec, fill, new
from evenodds.engine.state import State
from evenodds.engine.streams import Stream, start
from evenodds.errors import InputError
from evenodds.kit.agenda import PROGRAM, Agenda, F, current
from evenodds.kit.compiler import Compiler
from evenodds.kit.piles import NO_CARD, draw, put_on_bottom, put_on_top, redeal_range, shuffle, take
from evenodds.kit.programs import END, Script
from evenodds.kit.sets import has

DECKS = 2
MAX_KEPT = 100
MAX_DECK = 200
MAX_CARDS = 400  # different cards in all of a game's decks


class Card(Part):
    effect: str = setting(REQUIRED, "What the card does, in the game's vocabulary.")
    copies: int = setting(1, "How many the deck holds.", 0, MAX_DECK)


class Deck:
    count: I16
    unseen: I16  # the top cards; those under them went there in view of all
    cards: Annotated[Vec[I16], MAX_DECK]


class Printed:
    """A game's cards and decks as they come out of the box."""

    decks: Annotated[Vec[Deck], DECKS]
    program: Annotated[Vec[I16], MAX_CARDS]
    kept_for: Annotated[Vec[I8], MAX_CARDS]  # the trigger of a card that is kept, or 0 if it acts at once
    home: Annotated[Vec[I8], MAX_CARDS]  # its deck


class Hand:
    """Cards kept face up."""

    triggers: I64  # a bit for each moment at which one of them can be played
    count: I16
    cards: Annotated[Vec[I16], MAX_KEPT]


def pack_decks(compiler: Compiler, printed: Printed, *, keeps: bool, **tables: Mapping[str, Card]) -> Names:
    """Fill a deck for each table. Where cards can be kept, one that has a trigger is kept until then."""
    keys, texts, kept = list[str](), list[str](), 0
    for number, (table, cards) in enumerate(tables.items()):
        stack: list[int] = []
        for key, card in cards.items():
            index, where = len(keys), f"{table}.{key}.effect"
            if index == MAX_CARDS:
                raise InputError(f"{where}: the decks have over {MAX_CARDS} different cards, the limit.")
            if not card.effect:
                raise InputError(f"{where}: a card needs an effect. For a blank, write 'nothing'.")
            trigger, program = _compiled(compiler, card.effect, where, keeps)
            if card.enabled:
                printed.kept_for[index], printed.program[index] = trigger, program
            printed.home[index], kept = number, kept + card.copies * bool(trigger)
            stack += [index] * card.copies
            keys.append(f"{table}.{key}")
            texts.append(card.effect if card.enabled else "a blank")
        if len(stack) > MAX_DECK or kept > MAX_KEPT:
            raise InputError(
                f"{table}: a deck holds {MAX_DECK} cards at most, and {MAX_KEPT} in all can be kept."
            )
        fill(printed.decks[number], count=len(stack), unseen=len(stack), cards=stack)
    return {"card": keys, "card text": texts}


def _compiled(compiler: Compiler, text: str, where: str, keeps: bool) -> tuple[int, int]:
    if not keeps or ":" not in text:
        return 0, compiler.program(text, where)
    script = new(Script)
    compiler.script(script, text, where)
    if script.end != script.first + 1:
        compiler.problems.append(f"{where}: a card that is kept has exactly one ability.")
    ability = compiler.rules.abilities[script.first]
    return ability.trigger, ability.effect


def check_numbers(compiler: Compiler, only_with: Mapping[Any, Any], first: int = 1) -> None:
    """No amount is negative, and an effect that changes a moment comes with that moment's trigger."""
    rules, words = compiler.rules, compiler.vocabulary
    abilities = [rules.abilities[index] for index in range(1, compiler.ability_count)]
    triggers = {(compiler.origins[each.when], each.trigger) for each in abilities}
    for at in compiler.effect_nodes(first):
        node, where = rules.nodes[at], compiler.origins[at]
        if node.op in only_with and (where, only_with[node.op]) not in triggers:
            compiler.problems.append(
                f"{where}: this effect needs the trigger {words.triggers[only_with[node.op]]!r}."
            )
        elif min(node.a, node.b) < 0:
            compiler.problems.append(f"{where}: {min(node.a, node.b)} is negative.")


@kernel
def deal(decks: Vec[Deck], printed: Printed, stream: Stream, key: U64, purpose: int) -> None:
    for number in range(DECKS):
        copy(decks[number], printed.decks[number])
        start(stream, key, purpose, number)
        shuffle(decks[number], stream)


@inline
def turn_over(deck: Deck) -> int:
    deck.unseen = max(deck.unseen - 1, 0)
    return draw(deck)


@kernel
def redeal_decks(decks: Vec[Deck], stream: Stream, key: U64, purpose: int) -> None:
    for number in range(DECKS):
        deck = decks[number]
        start(stream, key, purpose, number)
        redeal_range(deck.cards, deck.count - deck.unseen, deck.count, stream)


@inline
def keep_card(s: State, printed: Printed, hand: Hand, card: int) -> None:
    put_on_top(s, hand, card)
    hand.triggers |= 1 << printed.kept_for[card]


@kernel
def give_up_card(printed: Printed, hand: Hand, card: int) -> None:
    take(hand, card)
    hand.triggers = 0
    for index in range(hand.count):
        hand.triggers |= 1 << printed.kept_for[hand.cards[index]]


@kernel
def draw_card(s: State, decks: Vec[Deck], printed: Printed, number: int, hand: Hand) -> int:
    """The top card, which goes to the hand if it is kept and else to the bottom; or NO_CARD."""
    card = turn_over(decks[number])
    if card != NO_CARD:
        if printed.kept_for[card]:
            keep_card(s, printed, hand, card)
        else:
            put_on_bottom(s, decks[number], card)
    return card


@inline
def holds_card(hand: Hand, trigger: int) -> bool:
    return has(hand.triggers, trigger)


@inline
def offer_cards(legal: Legal, kind: int, printed: Printed, hand: Hand, trigger: int) -> None:
    for index in range(hand.count if holds_card(hand, trigger) else 0):
        card = hand.cards[index]
        if printed.kept_for[card] == trigger and not is_legal(legal, choice_of(kind, card)):
            offer(legal, kind, card)


@kernel
def spend_card(s: State, decks: Vec[Deck], printed: Printed, hand: Hand, card: int) -> None:
    give_up_card(printed, hand, card)
    put_on_bottom(s, decks[printed.home[card]], card)


@inline
def drop_if_finished(s: Agenda[F]) -> None:
    """Pop a program whose last effect has just run and left no work, which saves it a turn on the agenda."""
    top = current(s)
    s.depth -= (top.kind == PROGRAM) & (top.at <= END)
