"""Debts, sales, offers, auctions, and the two ways to win."""

from evenodds.engine.choices import ARGUMENT, Legal, offer, offer_if
from evenodds.engine.compiling import inline, kernel
from evenodds.engine.events import Log, emit
from evenodds.engine.primitives import count_bits, lowest_bit
from evenodds.engine.state import NOBODY, finish
from evenodds.games.rivals.state import (
    SALE_PRICES,
    SEATS,
    Choice,
    Ending,
    Event,
    RivalsRules,
    RivalsState,
    Task,
    Work,
)
from evenodds.kit.agenda import ask, pop, push
from evenodds.kit.property.auctions import next_bidder, settle
from evenodds.kit.property.holdings import BANK, convey, holds_all, pay_what_you_can
from evenodds.kit.property.offers import NO_SPACE, exchange, propose

MOST_BIDS = 100  # a richer bidder's limits are further apart


@inline
def rival(seat: int) -> int:
    return 1 - seat


@inline
def has_house(s: RivalsState, rules: RivalsRules, seat: int) -> bool:
    return count_bits(s.deeds.held[seat]) < rules.houses


@inline
def in_full_set(s: RivalsState, rules: RivalsRules, seat: int, space: int) -> bool:
    return holds_all(s.deeds.held[seat], rules.spaces[space].group)


@kernel
def loose(s: RivalsState, rules: RivalsRules, seat: int) -> int:
    """The seat's properties that are not in a full set."""
    found, held = 0, s.deeds.held[seat]
    while held:
        found |= (not in_full_set(s, rules, seat, lowest_bit(held))) << lowest_bit(held)
        held &= held - 1
    return found


@kernel
def net_worth(s: RivalsState, rules: RivalsRules, seat: int) -> int:
    worth, held = s.money[seat], s.deeds.held[seat]
    while held:
        worth += rules.spaces[lowest_bit(held)].value
        held &= held - 1
    return worth


@inline
def check_end(s: RivalsState, rules: RivalsRules, log: Log) -> None:
    """Kept cards are no assets: paying one's last note with no property loses."""
    for seat in range(SEATS):
        if s.deeds.held[seat] == rules.properties:
            finish(s, Ending.WHOLE_BOARD, 1 << seat)
        elif s.deeds.held[seat] | s.money[seat] == 0:
            emit(log, Event.BROKE, seat)
            finish(s, Ending.BANKRUPT, 1 << rival(seat))


@kernel
def from_bank(s: RivalsState, seat: int, amount: int) -> None:
    s.money[seat] += amount
    s.banked -= amount


@kernel
def _pay(
    s: RivalsState, rules: RivalsRules, seat: int, creditor: int, amount: int, space: int, log: Log
) -> None:
    paid = pay_what_you_can(s.money, seat, creditor, amount)
    if creditor == BANK:
        s.banked += paid
        emit(log, Event.PAYS_BANK, seat, paid)
    else:
        emit(log, Event.PAYS if space == NO_SPACE else Event.RENT, seat, space, paid)
    if s.money[seat] == 0:
        check_end(s, rules, log)


@inline
def owe(
    s: RivalsState, rules: RivalsRules, seat: int, creditor: int, amount: int, space: int, log: Log
) -> None:
    """Pay now, or else sell one property at a time, only while short."""
    if s.money[seat] >= amount:
        _pay(s, rules, seat, creditor, amount, space, log)
    else:
        debt = push(s, Work.DEBT, seat)
        debt.creditor, debt.amount, debt.space = creditor, amount, space


@kernel
def advance_debt(s: RivalsState, rules: RivalsRules, debt: Task, log: Log) -> None:
    if s.money[debt.seat] < debt.amount and s.deeds.held[debt.seat]:
        ask(s, debt.seat)
    else:
        _pay(s, rules, debt.seat, debt.creditor, debt.amount, debt.space, log)
        pop(s)


@kernel
def offer_sales(s: RivalsState, rules: RivalsRules, debt: Task, legal: Legal) -> None:
    buyer, held = rival(debt.seat), s.deeds.held[debt.seat]
    means = most_notes(s, rules, buyer)
    while held:
        space, last = lowest_bit(held), 0
        held &= held - 1
        offer(legal, Choice.SELL, space)
        most = means * (~debt.offered >> space & 1)
        for step in range(len(SALE_PRICES)):
            notes = min(rules.spaces[space].asks[step], most)
            offer_if(legal, notes > last, Choice.OFFER_SALE, space, notes)
            last = notes


@kernel
def sell_to_bank(s: RivalsState, rules: RivalsRules, seat: int, space: int, log: Log) -> None:
    convey(s.deeds, space, BANK)
    from_bank(s, seat, rules.spaces[space].value)
    emit(log, Event.SELLS, seat, space, rules.spaces[space].value)


@kernel
def make_offer(s: RivalsState, seat: int, gives: int, takes: int, asked: int, log: Log) -> None:
    propose(s.offer, seat, rival(seat), gives, takes, -asked)
    emit(log, Event.OFFERS, seat, gives, takes, asked)
    push(s, Work.OFFER, rival(seat))
    ask(s, rival(seat))


@kernel
def answer_offer(s: RivalsState, rules: RivalsRules, accepted: bool, log: Log) -> None:
    pop(s)
    s.accepted = accepted
    emit(log, Event.ACCEPTS if accepted else Event.REFUSES, s.offer.partner)
    if accepted:
        s.deals += 1
        exchange(s.offer, s.deeds, s.money)
        check_end(s, rules, log)


@kernel
def most_notes(s: RivalsState, rules: RivalsRules, seat: int) -> int:
    return min(s.money[seat] // rules.note, ARGUMENT) if has_house(s, rules, seat) else 0


@kernel
def offer_bids(s: RivalsState, rules: RivalsRules, legal: Legal) -> None:
    most = most_notes(s, rules, s.seat)
    for notes in range(min(most + 1, MOST_BIDS)):
        offer(legal, Choice.BID, notes)
    notes = MOST_BIDS
    while notes <= most:
        offer(legal, Choice.BID, notes)
        notes += most // MOST_BIDS + 1


@kernel
def advance_auction(s: RivalsState, rules: RivalsRules, log: Log) -> None:
    bidder = next_bidder(s.auction, rules)
    if bidder != NOBODY:
        ask(s, bidder)
        return
    pop(s)
    winner, price = settle(s.auction, rules, rules.note, log, Event.BIDS)
    if winner != NOBODY:
        from_bank(s, winner, -price)
        convey(s.deeds, s.auction.space, winner)
        emit(log, Event.WINS_AUCTION, winner, s.auction.space, price)
        check_end(s, rules, log)
