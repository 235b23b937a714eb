"""Rent, the kept cards that change it, and the deal that may replace it."""

from enum import IntEnum, auto

from evenodds.engine.choices import ARGUMENT, Legal, offer
from evenodds.engine.compiling import inline, kernel
from evenodds.engine.events import Log, emit
from evenodds.engine.primitives import lowest_bit
from evenodds.games.rivals.money import has_house, in_full_set, loose, owe, rival
from evenodds.games.rivals.state import Choice, Event, RivalsRules, RivalsState, Task, Work
from evenodds.games.rivals.words import Trigger
from evenodds.kit.agenda import ask, pop, push
from evenodds.kit.property.decks import holds_card, offer_cards, spend_card
from evenodds.kit.property.offers import NO_SPACE

CHANGE = (0, 1, 2)  # that a deal may ask back, in values of the property given
MOST_SWAPS = 256


class Rent(IntEnum):
    """Where a RENT frame has got to: what it has just asked."""

    BEGIN = 0
    SKIP = auto()
    MULTIPLIER = auto()
    PAY_OR_BARGAIN = auto()
    TERMS = auto()


@inline
def begin_rent(s: RivalsState, rules: RivalsRules, seat: int, space: int, log: Log) -> None:
    doubled = in_full_set(s, rules, rival(seat), space)
    s.rent, s.accepted = rules.spaces[space].value * (rules.set_multiplier if doubled else 1), False
    emit(log, Event.RENT_DUE, seat, s.rent)
    frame = push(s, Work.RENT, seat)
    frame.space = space
    advance_rent(s, rules, frame, log)


@kernel
def advance_rent(s: RivalsState, rules: RivalsRules, frame: Task, log: Log) -> None:
    """The payer may skip; the owner may multiply; the payer may offer one deal; then it is paid."""
    payer, owner = frame.seat, rival(frame.seat)
    if s.rent == 0 or (frame.at == Rent.TERMS and s.accepted):
        pop(s)
    elif frame.at < Rent.SKIP and holds_card(s.hands[payer], Trigger.OWES_RENT):
        frame.at = Rent.SKIP
        ask(s, payer)
    elif frame.at < Rent.MULTIPLIER and holds_card(s.hands[owner], Trigger.IS_OWED_RENT):
        frame.at = Rent.MULTIPLIER
        ask(s, owner)
    elif (
        frame.at < Rent.PAY_OR_BARGAIN and rules.deals and s.deeds.held[payer] and has_house(s, rules, owner)
    ):
        frame.at = Rent.PAY_OR_BARGAIN
        ask(s, payer)
    else:
        pay_rent(s, rules, frame, log)


@inline
def pay_rent(s: RivalsState, rules: RivalsRules, frame: Task, log: Log) -> None:
    payer, space = frame.seat, frame.space
    pop(s)
    owe(s, rules, payer, rival(payer), s.rent, space, log)


@inline
def offer_rent_choices(s: RivalsState, rules: RivalsRules, frame: Task, legal: Legal) -> None:
    offer(legal, Choice.PASS)
    if frame.at == Rent.PAY_OR_BARGAIN:
        offer(legal, Choice.BARGAIN)
    elif frame.at == Rent.TERMS:
        _offer_deals(s, rules, frame.seat, legal)
    else:
        trigger = Trigger.OWES_RENT if frame.at == Rent.SKIP else Trigger.IS_OWED_RENT
        offer_cards(legal, Choice.PLAY_CARD, rules.printed, s.hands[s.seat], trigger)


@kernel
def _offer_deals(s: RivalsState, rules: RivalsRules, payer: int, legal: Legal) -> None:
    """One property in place of the rent: for nothing, for change, or for a loose one of the rival's."""
    owner, held, swaps = rival(payer), s.deeds.held[payer], 0
    theirs = loose(s, rules, owner)
    while held:
        gives, wanted = lowest_bit(held), theirs
        held &= held - 1
        for values in CHANGE:
            notes = values * rules.spaces[gives].value // rules.note
            if (notes or not values) and notes <= min(s.money[owner] // rules.note, ARGUMENT):
                offer(legal, Choice.DEAL, gives, NO_SPACE, notes)
        while wanted and swaps < MOST_SWAPS:
            offer(legal, Choice.DEAL, gives, lowest_bit(wanted))
            wanted, swaps = wanted & wanted - 1, swaps + 1


@kernel
def contest(s: RivalsState, seat: int) -> None:
    """Let the seat Just Say No. The caller's next step reads `s.cancelled`."""
    s.cancelled = False
    if holds_card(s.hands[seat], Trigger.AGAINST_A_CARD):
        push(s, Work.CONTEST, seat)
        ask(s, seat)


@kernel
def play_kept(s: RivalsState, rules: RivalsRules, seat: int, card: int, log: Log) -> None:
    """The card is spent even if the rival cancels it."""
    spend_card(s, s.decks, rules.printed, s.hands[seat], card)
    emit(log, Event.PLAYS, seat, card)
    emit(log, Event.CARD_USED, seat, card)
    push(s, Work.PLAYED, seat).other = card
    contest(s, rival(seat))
