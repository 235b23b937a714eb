"""The kernels that the engine calls: set-up, choices, and the result."""

from evenodds.engine.choices import OPTION, Legal, first, kind_of, offer, second, third
from evenodds.engine.compiling import inline, kernel
from evenodds.engine.events import Log, emit
from evenodds.engine.primitives import count_bits
from evenodds.engine.state import NOBODY
from evenodds.engine.streams import below, start
from evenodds.games.rivals.effects import finish_hostile, offer_branches, offer_targets, run_program
from evenodds.games.rivals.money import (
    advance_auction,
    advance_debt,
    answer_offer,
    check_end,
    make_offer,
    most_notes,
    net_worth,
    offer_bids,
    offer_sales,
    rival,
    sell_to_bank,
)
from evenodds.games.rivals.rent import Rent, advance_rent, contest, offer_rent_choices, pay_rent, play_kept
from evenodds.games.rivals.state import (
    CHANCE,
    COMMUNITY_CHEST,
    DICE,
    GUESSES,
    SEATS,
    SHUFFLES,
    Choice,
    Event,
    RivalsRow,
    RivalsRules,
    RivalsState,
    Task,
    Work,
)
from evenodds.games.rivals.turn import advance_turn, draw
from evenodds.games.rivals.words import Trigger
from evenodds.kit.agenda import PROGRAM, ask, current, pop, push, resolver, resume
from evenodds.kit.dice import fill_cup
from evenodds.kit.programs import take_branch
from evenodds.kit.property.auctions import seal
from evenodds.kit.property.decks import deal, drop_if_finished, offer_cards, redeal_decks
from evenodds.kit.property.holdings import convey, open_deeds
from evenodds.kit.property.offers import NO_SPACE
from evenodds.kit.sets import offer_each


@inline
def _advance(s: RivalsState, rules: RivalsRules, frame: Task, log: Log) -> None:
    work = frame.kind
    if work == Work.TURN:
        advance_turn(s, rules, frame, log)
    elif work == PROGRAM:
        run_program(s, rules, frame, log)
        drop_if_finished(s)
    elif work == Work.RENT:
        advance_rent(s, rules, frame, log)
    elif work == Work.DEBT:
        advance_debt(s, rules, frame, log)
    elif work == Work.AUCTION:
        advance_auction(s, rules, log)
    elif work == Work.HOSTILE:
        finish_hostile(s, rules, frame, log)
    else:  # a kept card was played; cancelling it leaves whatever it answered in force
        seat, card, cancelled = frame.seat, frame.other, s.cancelled
        pop(s)
        s.cancelled = False
        if not cancelled:
            push(s, PROGRAM, seat, rules.printed.program[card])


resolve = resolver(_advance)


@kernel
def _start_dice(s: RivalsState, rules: RivalsRules) -> None:
    for seat in range(SEATS):
        fill_cup(s.dice[seat], s.key, DICE, seat, rules.die_sides, 1)


@kernel
def setup(s: RivalsState, rules: RivalsRules, log: Log) -> None:
    resume(s)
    _start_dice(s, rules)
    deal(s.decks, rules.printed, s.shuffler, s.key, SHUFFLES)
    open_deeds(s.deeds, rules.properties)
    s.jailed = NOBODY
    for seat in range(SEATS):
        s.money[seat] = rules.start_money[seat]
    push(s, Work.TURN, 0)
    resolve(s, rules, log)


@kernel
def redeal(s: RivalsState, rules: RivalsRules, seat: int) -> None:
    """Besides the dice and the decks, a rival's sealed limit is hidden."""
    _start_dice(s, rules)
    redeal_decks(s.decks, s.shuffler, s.key, SHUFFLES)
    if s.auction.sealed >> rival(seat) & 1:
        start(s.shuffler, s.key, GUESSES)
        seal(s.auction, rival(seat), rules.note * below(s.shuffler, most_notes(s, rules, rival(seat)) + 1))


@inline
def legal(s: RivalsState, rules: RivalsRules, choices: Legal) -> None:
    frame = current(s)
    if frame.kind == Work.RENT:
        offer_rent_choices(s, rules, frame, choices)
    elif frame.kind == Work.CLAIM:
        offer(choices, Choice.PASS)
        offer(choices, Choice.CLAIM, frame.space)
    elif frame.kind == Work.DECK:
        offer(choices, Choice.DRAW, CHANCE)
        offer(choices, Choice.DRAW, COMMUNITY_CHEST)
    elif frame.kind == Work.OFFER:
        offer(choices, Choice.PASS)
        offer(choices, Choice.ACCEPT)
    elif frame.kind == Work.CONTEST:
        offer(choices, Choice.PASS)
        offer_cards(choices, Choice.PLAY_CARD, rules.printed, s.hands[s.seat], Trigger.AGAINST_A_CARD)
    elif frame.kind == Work.AUCTION:
        offer_bids(s, rules, choices)
    elif frame.kind == Work.DEBT:
        offer_sales(s, rules, frame, choices)
    elif frame.kind == Work.HOSTILE:
        offer_targets(s, rules, frame, choices)
    elif frame.kind == Work.PICK_UNOWNED:
        offer_each(choices, Choice.CLAIM, s.deeds.unowned)
    else:
        offer_branches(s, rules, frame, choices)


@inline
def apply(s: RivalsState, rules: RivalsRules, choice: int, log: Log) -> None:
    resume(s)
    frame, seat, kind, picked = current(s), s.seat, kind_of(choice), first(choice)
    if kind == Choice.PASS and frame.kind == Work.RENT:
        if frame.at >= Rent.PAY_OR_BARGAIN:
            pay_rent(s, rules, frame, log)
    elif kind == Choice.CLAIM:
        pop(s)
        convey(s.deeds, picked, seat)
        emit(log, Event.CLAIMS, seat, picked)
        check_end(s, rules, log)
    else:
        _act(s, rules, frame, choice, log)
    resolve(s, rules, log)


@kernel
def _act(s: RivalsState, rules: RivalsRules, frame: Task, choice: int, log: Log) -> None:
    seat, kind, picked = s.seat, kind_of(choice), first(choice)
    if frame.kind == Work.OFFER:
        answer_offer(s, rules, kind == Choice.ACCEPT, log)
    elif kind == Choice.PASS:
        if frame.kind == Work.CLAIM:
            emit(log, Event.DECLINES, seat, frame.space)
        pop(s)
    elif kind == Choice.DRAW:
        pop(s)
        draw(s, rules, seat, picked, log)
    elif kind == Choice.BID:
        seal(s.auction, seat, picked * rules.note)
    elif kind == Choice.PLAY_CARD:
        if frame.kind == Work.CONTEST:
            pop(s)
        play_kept(s, rules, seat, picked, log)
    elif kind == Choice.BARGAIN:
        frame.at = Rent.TERMS
        ask(s, seat)
    elif kind == Choice.DEAL:
        make_offer(s, seat, picked, second(choice), third(choice) * rules.note, log)
    elif kind == Choice.SELL:
        sell_to_bank(s, rules, seat, picked, log)
    elif kind == Choice.OFFER_SALE:
        frame.offered |= 1 << picked
        make_offer(s, seat, picked, NO_SPACE, second(choice) * rules.note, log)
    elif kind == OPTION:
        take_branch(rules, frame, choice)
    else:
        frame.space, frame.other = picked, second(choice)
        contest(s, rival(seat))


@kernel
def outcome(s: RivalsState, rules: RivalsRules, row: RivalsRow) -> None:
    row.deals, row.auctions = s.deals, s.auctions
    for seat in range(SEATS):
        row.score[seat] = min(net_worth(s, rules, seat), 2**31 - 1)
        row.properties[seat] = count_bits(s.deeds.held[seat])
