"""The end of a turn: building, lifting and raising mortgages, and trading."""

from evenodds.engine.choices import ARGUMENT, MAX_CHOICES, Legal, offer, offer_if
from evenodds.engine.compiling import inline, kernel
from evenodds.engine.events import Log, emit
from evenodds.engine.primitives import count_bits, lowest_bit
from evenodds.games.classic.debts import inherit
from evenodds.games.classic.estate import buildable, lifting_cost, mortgageable, note_new_owner
from evenodds.games.classic.state import Choice, ClassicRules, ClassicState, Event, Task, Work
from evenodds.kit.agenda import ask, pop, push
from evenodds.kit.property.offers import NO_SPACE, exchange, propose
from evenodds.kit.sets import offer_each

TRADE_PRICES = (0, 1, 2, 4, 8)  # times the price of the street that is wanted


@inline
def missing_streets(s: ClassicState, seat: int) -> int:
    """The streets in rivals' hands that would each complete a group for the seat."""
    return s.completing[seat] & ~s.deeds.unowned


@inline
def has_business(s: ClassicState, rules: ClassicRules, seat: int) -> bool:
    s.may_trade &= missing_streets(s, seat) != 0
    s.sites = buildable(s, seat)
    if s.may_trade | (s.sites != 0):
        return True
    left = s.deeds.held[seat] & s.mortgaged
    while left and lifting_cost(rules, lowest_bit(left)) > s.money[seat]:
        left &= left - 1
    return left != 0


@inline
def offer_business(s: ClassicState, rules: ClassicRules, frame: Task, legal: Legal) -> None:
    """A mortgage out of debt is only for building, and cannot be lifted in the same turn."""
    seat, money = frame.seat, s.money[frame.seat]
    offer(legal, Choice.PASS)
    left = s.sites
    while left:
        offer_if(legal, rules.spaces[lowest_bit(left)].house_cost <= money, Choice.BUILD, lowest_bit(left))
        left &= left - 1
    left = s.deeds.held[seat] & s.mortgaged & ~frame.pending
    while left:
        offer_if(legal, lifting_cost(rules, lowest_bit(left)) <= money, Choice.LIFT, lowest_bit(left))
        left &= left - 1
    pawnable = mortgageable(s, rules, seat) & ~s.monopolies & ~frame.pending
    offer_each(legal, Choice.MORTGAGE, pawnable * (s.sites != 0))
    if s.may_trade:
        _offer_trades(s, rules, seat, legal)


@kernel
def _offer_trades(s: ClassicState, rules: ClassicRules, seat: int, legal: Legal) -> None:
    """For a street that completes a group: cash, alone or with a street that completes one of the owner's."""
    wanted = missing_streets(s, seat)
    while wanted:
        takes = lowest_bit(wanted)
        wanted &= wanted - 1
        place = rules.spaces[takes]
        swaps = missing_streets(s, s.deeds.owner[takes]) & s.deeds.held[seat] & ~place.group
        for times in TRADE_PRICES:
            cash, left = times * place.price, swaps
            if cash <= min(s.money[seat], ARGUMENT) and legal.count + count_bits(swaps) < MAX_CHOICES:
                if cash:
                    offer(legal, Choice.TRADE, takes, NO_SPACE, cash)
                while left:
                    offer(legal, Choice.TRADE, takes, lowest_bit(left), cash)
                    left &= left - 1


@kernel
def make_offer(s: ClassicState, seat: int, takes: int, gives: int, cash: int, log: Log) -> None:
    partner, s.may_trade = s.deeds.owner[takes], False
    propose(s.offer, seat, partner, gives, takes, cash)
    emit(log, Event.OFFERS, seat, takes, gives, cash)
    push(s, Work.OFFER, partner)
    ask(s, partner)


@kernel
def answer_offer(s: ClassicState, rules: ClassicRules, accepted: bool, log: Log) -> None:
    trade = s.offer
    pop(s)
    emit(log, Event.ACCEPTS if accepted else Event.REFUSES, trade.partner)
    if accepted:
        s.trades += 1
        exchange(trade, s.deeds, s.money)
        note_new_owner(s, rules, trade.takes)
        inherit(s, trade.proposer, 1 << trade.takes)
        if trade.gives != NO_SPACE:
            note_new_owner(s, rules, trade.gives)
            inherit(s, trade.partner, 1 << trade.gives)
