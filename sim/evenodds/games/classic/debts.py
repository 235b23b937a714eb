"""Paying, raising money, going bankrupt, and auctions."""

from evenodds.engine.choices import ARGUMENT, Legal, offer, offer_if
from evenodds.engine.compiling import inline, kernel
from evenodds.engine.events import Log, emit
from evenodds.engine.primitives import count_bits, lowest_bit
from evenodds.engine.state import NOBODY, finish
from evenodds.games.classic.estate import hand_over, lifting_cost, raisable, sell_one
from evenodds.games.classic.state import (
    LAST_PLAYER_LEFT,
    Choice,
    ClassicRules,
    ClassicState,
    Event,
    Task,
    Work,
)
from evenodds.kit.agenda import ask, pop, push
from evenodds.kit.piles import top
from evenodds.kit.property.auctions import next_bidder, open_auction, settle
from evenodds.kit.property.decks import give_up_card, keep_card, spend_card
from evenodds.kit.property.holdings import BANK, pay_what_you_can
from evenodds.kit.property.offers import NO_SPACE

BID_LIMITS = (1, 2, 4, 5, 6, 7, 8, 10, 12, 16, 24)  # in eighths of the price
BID_STEP = 1


@inline
def is_solvent(s: ClassicState, seat: int) -> bool:
    return s.solvent >> seat & 1 != 0


@kernel
def _pay(
    s: ClassicState, rules: ClassicRules, seat: int, creditor: int, amount: int, space: int, log: Log
) -> None:
    paid = pay_what_you_can(s.money, seat, creditor, amount)
    if creditor == BANK:
        s.jackpot += paid * (rules.jackpot and space == NO_SPACE)  # interest names its space, and is no fine
        emit(log, Event.PAYS_BANK, seat, paid)
    else:
        emit(log, Event.PAYS if space == NO_SPACE else Event.RENT, seat, space, paid, creditor)


@kernel
def owe(
    s: ClassicState, rules: ClassicRules, seat: int, creditor: int, amount: int, space: int, log: Log
) -> None:
    if not rules.money or amount == 0 or not is_solvent(s, seat):
        return
    if s.money[seat] >= amount:
        _pay(s, rules, seat, creditor, amount, space, log)
    else:
        debt = push(s, Work.DEBT, seat)
        debt.creditor, debt.amount, debt.space = creditor, amount, space


@kernel
def advance_debt(s: ClassicState, rules: ClassicRules, debt: Task, log: Log) -> None:
    """Bankruptcy comes only when cash, buildings and mortgages together fall short."""
    seat, creditor, amount, space = debt.seat, debt.creditor, debt.amount, debt.space
    if s.money[seat] < amount <= raisable(s, rules, seat):
        ask(s, seat)
        return
    pop(s)
    if s.money[seat] >= amount:
        _pay(s, rules, seat, creditor, amount, space, log)
    else:
        _go_bankrupt(s, rules, seat, creditor, space, log)


@kernel
def _go_bankrupt(
    s: ClassicState, rules: ClassicRules, seat: int, creditor: int, owed_on: int, log: Log
) -> None:
    estate = left = s.deeds.held[seat]
    while estate & s.built:
        sell_one(s, rules, seat, lowest_bit(estate & s.built), log)
    _pay(s, rules, seat, creditor, s.money[seat], owed_on, log)
    s.solvent &= ~(1 << seat)
    emit(log, Event.BANKRUPT, seat)
    if creditor == BANK:
        s.mortgaged &= ~estate
    while left:
        hand_over(s, rules, lowest_bit(left), creditor)
        left &= left - 1
    hand = s.hands[seat]
    while hand.count:
        if creditor == BANK:
            spend_card(s, s.decks, rules.printed, hand, top(hand))
        else:
            keep_card(s, rules.printed, s.hands[creditor], top(hand))
            give_up_card(rules.printed, hand, top(hand))
    if count_bits(s.solvent) == 1:
        finish(s, LAST_PLAYER_LEFT, s.solvent)
    elif creditor == BANK:
        push(s, Work.LIQUIDATE, seat).pending = estate
    else:
        inherit(s, creditor, estate)


@kernel
def inherit(s: ClassicState, seat: int, spaces: int) -> None:
    if spaces & s.mortgaged:
        push(s, Work.INHERIT, seat).pending = spaces & s.mortgaged


@kernel
def advance_inheritance(s: ClassicState, rules: ClassicRules, frame: Task, log: Log) -> None:
    """Whoever receives a mortgaged property lifts it now, or pays the interest now and again later."""
    frame.pending &= s.deeds.held[frame.seat]
    if frame.pending == 0:
        pop(s)
        return
    frame.space = lowest_bit(frame.pending)
    frame.pending &= frame.pending - 1
    if s.money[frame.seat] >= lifting_cost(rules, frame.space):
        ask(s, frame.seat)
    else:
        owe(s, rules, frame.seat, BANK, rules.spaces[frame.space].interest, frame.space, log)


@kernel
def advance_liquidation(s: ClassicState, rules: ClassicRules, frame: Task, log: Log) -> None:
    if frame.pending == 0:
        pop(s)
        return
    space = lowest_bit(frame.pending)
    frame.pending &= frame.pending - 1
    begin_auction(s, rules, space, frame.seat, log)


@kernel
def buy(s: ClassicState, rules: ClassicRules, seat: int, space: int, price: int, log: Log) -> None:
    s.money[seat] -= price
    hand_over(s, rules, space, seat)
    emit(log, Event.BUYS, seat, space, price)


@kernel
def begin_auction(s: ClassicState, rules: ClassicRules, space: int, first: int, log: Log) -> None:
    if rules.auctions:
        open_auction(s.auction, space, first, s.solvent)
        emit(log, Event.AUCTION, first, space)
        push(s, Work.AUCTION, first)


@inline
def bid_limit(s: ClassicState, rules: ClassicRules, seat: int, eighths: int) -> int:
    return min(rules.spaces[s.auction.space].price * eighths // 8, min(s.money[seat], ARGUMENT))


@kernel
def offer_bids(s: ClassicState, rules: ClassicRules, legal: Legal) -> None:
    offer(legal, Choice.BID, 0)
    last = 0
    for eighths in BID_LIMITS:
        limit = bid_limit(s, rules, s.seat, eighths)
        offer_if(legal, limit > last, Choice.BID, limit)
        last = limit


@kernel
def advance_auction(s: ClassicState, rules: ClassicRules, log: Log) -> None:
    bidder = next_bidder(s.auction, rules)
    if bidder != NOBODY:
        ask(s, bidder)
        return
    pop(s)
    winner, price = settle(s.auction, rules, BID_STEP, log, Event.BIDS)
    if winner != NOBODY:
        buy(s, rules, winner, s.auction.space, price, log)
