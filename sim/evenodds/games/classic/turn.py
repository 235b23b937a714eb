"""A turn: jail, the dice, the move and the space."""

from enum import IntEnum, auto

from evenodds.engine.compiling import inline, kernel
from evenodds.engine.events import Log, emit, wants
from evenodds.engine.state import Status, next_seat
from evenodds.games.classic.debts import begin_auction, is_solvent, owe
from evenodds.games.classic.estate import net_worth
from evenodds.games.classic.managing import has_business
from evenodds.games.classic.state import (
    CHANCE,
    COMMUNITY_CHEST,
    ClassicRules,
    ClassicState,
    Event,
    Kind,
    Task,
    Work,
)
from evenodds.kit.agenda import PROGRAM, ask, push
from evenodds.kit.dice import throw_two
from evenodds.kit.piles import NO_CARD
from evenodds.kit.property.board import GO
from evenodds.kit.property.decks import draw_card
from evenodds.kit.property.holdings import BANK
from evenodds.kit.property.offers import NO_SPACE
from evenodds.kit.property.rounds import round_turner


class Step(IntEnum):
    BEGIN = 0
    ROLL = auto()
    FINE_PAID = auto()
    LANDED = auto()
    MANAGED = auto()


@inline
def go_to_jail(s: ClassicState, rules: ClassicRules, seat: int, log: Log) -> None:
    s.position[seat], s.jail_turn[seat], s.doubles = rules.jail, rules.money, 0
    emit(log, Event.JAILED, seat)


@kernel
def leave_jail(s: ClassicState, seat: int, log: Log) -> None:
    if s.jail_turn[seat]:
        s.jail_turn[seat] = 0
        emit(log, Event.LEAVES_JAIL, seat)


@inline
def walk(s: ClassicState, rules: ClassicRules, seat: int, steps: int, log: Log) -> int:
    """Move the token forward, with the salary for GO, and return its space."""
    space = s.position[seat] + steps
    laps = int(space >= rules.size)  # counted, since a branch here is hard to predict
    space -= laps * rules.size
    while space >= rules.size:
        space, laps = space - rules.size, laps + 1
    salary = rules.salary * (laps + (rules.double_go & (space == GO)))
    s.money[seat] += salary
    s.may_trade |= rules.trades & (laps > 0)
    s.position[seat] = space
    if wants(log, Event.MOVES):
        if salary:
            emit(log, Event.SALARY, seat, salary)
        emit(log, Event.MOVES, seat, space)
    return space


@inline
def land(s: ClassicState, rules: ClassicRules, seat: int, space: int, log: Log) -> None:
    if (s.deeds.unowned | rules.eventful) >> space & 1:
        _land_unowned(s, rules, seat, space, log)
        return
    owner = max(s.deeds.owner[space], 0)  # a quiet space has no rent, so it needs no branch of its own
    pips = 1 + (rules.utilities >> space & 1) * (s.thrown - 1)
    rent = s.rent[space] * pips * (owner != seat)
    if rent > s.money[seat] or wants(log, Event.RENT):
        owe(s, rules, seat, owner, rent, space, log)
    else:
        s.money[seat] -= rent
        s.money[owner] += rent


@inline
def _land_unowned(s: ClassicState, rules: ClassicRules, seat: int, space: int, log: Log) -> None:
    place = rules.spaces[space]
    if place.kind in (Kind.CHANCE, Kind.COMMUNITY_CHEST):
        deck = CHANCE if place.kind == Kind.CHANCE else COMMUNITY_CHEST
        card = draw_card(s, s.decks, rules.printed, deck, s.hands[seat])
        if card != NO_CARD:
            emit(log, Event.DRAWS, seat, card)
            if not rules.printed.kept_for[card]:
                emit(log, Event.CARD_USED, seat, card)
                push(s, PROGRAM, seat, rules.printed.program[card])
    elif place.kind == Kind.GO_TO_JAIL:
        go_to_jail(s, rules, seat, log)
    elif place.kind == Kind.TAX:
        owe(s, rules, seat, BANK, place.price, NO_SPACE, log)
    elif place.kind == Kind.FREE_PARKING:
        if s.jackpot:
            emit(log, Event.COLLECTS, seat, s.jackpot)
            s.money[seat], s.jackpot = s.money[seat] + s.jackpot, 0
    elif rules.money and s.money[seat] >= place.price:
        push(s, Work.BUY, seat).space = space
        ask(s, seat)
    elif rules.money:
        begin_auction(s, rules, space, seat, log)


turn_round = round_turner(net_worth, Event.ROUND)


@inline
def _pass_the_dice(s: ClassicState, rules: ClassicRules, log: Log) -> bool:
    last, seat = s.mover, next_seat(rules, s.mover)
    while not is_solvent(s, seat):
        seat = next_seat(rules, seat)
    s.mover = seat
    return turn_round(s, rules, seat <= last, log)


@kernel
def _try_for_a_double(s: ClassicState, rules: ClassicRules, turn: Task, double: bool, log: Log) -> None:
    """A double frees with no extra roll. After the last failure the fine is due, and the roll stands."""
    seat = s.mover
    if double or s.jail_turn[seat] == rules.jail_tries:
        turn.at = Step.FINE_PAID
        leave_jail(s, seat, log)
        if not double:
            owe(s, rules, seat, BANK, rules.jail_fine, NO_SPACE, log)
    else:
        s.jail_turn[seat] += 1
        emit(log, Event.STAYS, seat)


@inline
def _one_roll(s: ClassicState, rules: ClassicRules, turn: Task, log: Log) -> bool:
    """From the end of one roll to the landing of the next. False if something else must happen first."""
    at, seat = turn.at, s.mover
    if at >= Step.LANDED:
        if at == Step.LANDED:
            emit(log, Event.ROLL_ENDS, seat, s.position[seat])
            if s.doubles and is_solvent(s, seat):
                at = Step.ROLL
            elif rules.managed and has_business(s, rules, seat):
                turn.at = Step.MANAGED
                push(s, Work.MANAGE, seat)
                ask(s, seat)
                return False
        if at != Step.ROLL:
            if not _pass_the_dice(s, rules, log):
                return False
            at, seat = Step.BEGIN, s.mover
    if at == Step.BEGIN:
        s.turns, s.doubles, s.may_trade = s.turns + 1, 0, False
        if s.jail_turn[seat]:
            turn.at = Step.ROLL
            push(s, Work.JAIL, seat)
            ask(s, seat)
            return False
    turn.at = Step.LANDED
    if at != Step.FINE_PAID:
        one, other = throw_two(s.dice[seat], rules.dice_sides)
        s.thrown = one + other
        emit(log, Event.ROLLS, seat, one, other, s.money[seat])
        if s.jail_turn[seat]:
            _try_for_a_double(s, rules, turn, one == other, log)
            return False
        s.doubles = (s.doubles + 1) * (one == other)
        if s.doubles == rules.doubles_to_jail:
            go_to_jail(s, rules, seat, log)
            return True
    elif not is_solvent(s, seat):
        return True
    land(s, rules, seat, walk(s, rules, seat, s.thrown, log), log)
    return True


@kernel
def advance_turn(s: ClassicState, rules: ClassicRules, turn: Task, log: Log) -> None:
    """Most rolls need nothing else, so they follow each other without a visit to the agenda."""
    while _one_roll(s, rules, turn, log) and s.depth == 1 and s.status == Status.RESOLVING:
        pass
