"""The kernels that the engine calls: set-up, choices, and the result."""

from evenodds.engine.choices import OPTION, Legal, first, kind_of, offer, second, third
from evenodds.engine.compiling import inline, kernel
from evenodds.engine.events import Log, emit
from evenodds.engine.primitives import count_bits
from evenodds.engine.streams import below, start
from evenodds.games.classic.debts import (
    BID_LIMITS,
    advance_auction,
    advance_debt,
    advance_inheritance,
    advance_liquidation,
    begin_auction,
    bid_limit,
    buy,
    offer_bids,
    owe,
)
from evenodds.games.classic.effects import advance_each_player, offer_branches, run_program
from evenodds.games.classic.estate import (
    build,
    lift,
    mortgage,
    mortgageable,
    net_worth,
    sell_building,
    sellable,
)
from evenodds.games.classic.managing import answer_offer, has_business, make_offer, offer_business
from evenodds.games.classic.state import (
    DICE,
    GUESSES,
    SHUFFLES,
    UTILITY_ROLLS,
    Choice,
    ClassicRow,
    ClassicRules,
    ClassicState,
    Event,
    Task,
    Work,
)
from evenodds.games.classic.turn import advance_turn, leave_jail, turn_round
from evenodds.games.classic.words import Trigger
from evenodds.kit.agenda import PROGRAM, ask, current, pop, push, resolver, resume
from evenodds.kit.dice import fill_cup
from evenodds.kit.programs import take_branch
from evenodds.kit.property.auctions import seal
from evenodds.kit.property.decks import deal, drop_if_finished, offer_cards, redeal_decks, spend_card
from evenodds.kit.property.holdings import BANK, open_deeds
from evenodds.kit.property.offers import NO_SPACE
from evenodds.kit.sets import offer_each


@inline
def _advance(s: ClassicState, rules: ClassicRules, frame: Task, log: Log) -> None:
    work = frame.kind
    if work == Work.TURN:
        advance_turn(s, rules, frame, log)
    elif work == PROGRAM:
        run_program(s, rules, frame, log)
        drop_if_finished(s)
    elif work == Work.MANAGE:
        if has_business(s, rules, frame.seat):
            ask(s, frame.seat)
        else:
            pop(s)
    elif work == Work.DEBT:
        advance_debt(s, rules, frame, log)
    elif work == Work.AUCTION:
        advance_auction(s, rules, log)
    elif work == Work.EACH_PLAYER:
        advance_each_player(s, rules, frame, log)
    elif work == Work.INHERIT:
        advance_inheritance(s, rules, frame, log)
    else:
        advance_liquidation(s, rules, frame, log)


resolve = resolver(_advance)


@kernel
def _start_dice(s: ClassicState, rules: ClassicRules) -> None:
    start(s.utility_dice, s.key, UTILITY_ROLLS)
    for seat in range(rules.players):
        fill_cup(s.dice[seat], s.key, DICE, seat, rules.dice_sides, 2)


@kernel
def setup(s: ClassicState, rules: ClassicRules, log: Log) -> None:
    resume(s)
    _start_dice(s, rules)
    deal(s.decks, rules.printed, s.shuffler, s.key, SHUFFLES)
    open_deeds(s.deeds, rules.properties)
    s.solvent, s.houses, s.hotels = (1 << rules.players) - 1, rules.houses, rules.hotels
    for seat in range(rules.players):
        s.money[seat] = (rules.start_money + seat * rules.seat_bonus) * rules.money
    turn_round(s, rules, True, log)
    push(s, Work.TURN, 0)
    resolve(s, rules, log)


@kernel
def redeal(s: ClassicState, rules: ClassicRules, seat: int) -> None:
    """Besides the dice and the decks, rivals' sealed limits are hidden."""
    _start_dice(s, rules)
    redeal_decks(s.decks, s.shuffler, s.key, SHUFFLES)
    start(s.shuffler, s.key, GUESSES)
    for other in range(rules.players):
        if other != seat and s.auction.sealed >> other & 1:
            seal(s.auction, other, bid_limit(s, rules, other, BID_LIMITS[below(s.shuffler, len(BID_LIMITS))]))


@inline
def legal(s: ClassicState, rules: ClassicRules, choices: Legal) -> None:
    frame = current(s)
    if frame.kind == Work.JAIL:
        offer(choices, Choice.PASS)
        if s.money[s.seat] >= rules.jail_fine:
            offer(choices, Choice.PAY_FINE)
        offer_cards(choices, Choice.USE_CARD, rules.printed, s.hands[s.seat], Trigger.IN_JAIL)
    elif frame.kind == Work.MANAGE:
        offer_business(s, rules, frame, choices)
    elif frame.kind == Work.AUCTION:
        offer_bids(s, rules, choices)
    elif frame.kind == Work.DEBT:
        offer_each(choices, Choice.MORTGAGE, mortgageable(s, rules, s.seat))
        offer_each(choices, Choice.SELL_BUILDING, sellable(s, rules, s.seat))
    elif frame.kind == PROGRAM:
        offer_branches(s, rules, frame, choices)
    else:
        offer(choices, Choice.PASS)
        kind = (
            Choice.BUY
            if frame.kind == Work.BUY
            else Choice.ACCEPT
            if frame.kind == Work.OFFER
            else Choice.LIFT
        )
        offer(choices, kind, frame.space)


@inline
def apply(s: ClassicState, rules: ClassicRules, choice: int, log: Log) -> None:
    resume(s)
    frame = current(s)
    if choice == Choice.PASS and frame.kind in (Work.JAIL, Work.MANAGE):
        pop(s)
    else:
        _act(s, rules, frame, choice, log)
    resolve(s, rules, log)


@kernel
def _act(s: ClassicState, rules: ClassicRules, frame: Task, choice: int, log: Log) -> None:
    seat, work, kind, picked, space = s.seat, frame.kind, kind_of(choice), first(choice), frame.space
    if work in (Work.BUY, Work.JAIL):
        pop(s)
    if work == Work.OFFER:
        answer_offer(s, rules, kind == Choice.ACCEPT, log)
    elif kind == Choice.BUY:
        buy(s, rules, seat, space, rules.spaces[space].price, log)
    elif work == Work.BUY:
        begin_auction(s, rules, space, seat, log)
    elif kind == Choice.PASS:
        owe(s, rules, seat, BANK, rules.spaces[space].interest, space, log)
    elif kind == Choice.BID:
        seal(s.auction, seat, picked)
    elif kind == Choice.PAY_FINE:
        owe(s, rules, seat, BANK, rules.jail_fine, NO_SPACE, log)
        leave_jail(s, seat, log)
    elif kind == Choice.USE_CARD:
        spend_card(s, s.decks, rules.printed, s.hands[seat], picked)
        emit(log, Event.CARD_USED, seat, picked)
        push(s, PROGRAM, seat, rules.printed.program[picked])
    elif kind == Choice.BUILD:
        build(s, rules, seat, picked, log)
    elif kind == Choice.SELL_BUILDING:
        sell_building(s, rules, seat, picked, log)
    elif kind == Choice.TRADE:
        make_offer(s, seat, picked, second(choice), third(choice), log)
    elif kind == OPTION:
        take_branch(rules, frame, choice)
    else:
        frame.pending |= (work == Work.MANAGE) << picked
        if kind == Choice.LIFT:
            lift(s, rules, seat, picked, log)
        else:
            mortgage(s, rules, seat, picked, log)


@kernel
def outcome(s: ClassicState, rules: ClassicRules, row: ClassicRow) -> None:
    row.trades, row.bankruptcies = s.trades, rules.players - count_bits(s.solvent)
    for seat in range(rules.players):
        row.score[seat] = min(net_worth(s, rules, seat), 2**31 - 1)
