"""A turn: one die, and the space."""

from evenodds.engine.compiling import inline, kernel
from evenodds.engine.events import Log, emit
from evenodds.engine.primitives import lowest_bit
from evenodds.engine.state import NOBODY
from evenodds.games.rivals.money import from_bank, has_house, in_full_set, net_worth, rival
from evenodds.games.rivals.rent import begin_rent
from evenodds.games.rivals.state import (
    CHANCE,
    COMMUNITY_CHEST,
    Event,
    Kind,
    RivalsRules,
    RivalsState,
    Task,
    Work,
)
from evenodds.kit.agenda import PROGRAM, ask, push
from evenodds.kit.dice import throw
from evenodds.kit.piles import NO_CARD
from evenodds.kit.property.auctions import open_auction
from evenodds.kit.property.decks import draw_card
from evenodds.kit.property.holdings import BANK
from evenodds.kit.property.rounds import round_turner

BOTH = 0b11
ROLLED, SAT_OUT = 1, 2  # steps of the TURN frame, which begins at 0

_turn_round = round_turner(net_worth, Event.ROUND)


@kernel
def go_to_jail(s: RivalsState, rules: RivalsRules, seat: int, log: Log) -> None:
    if s.jailed == rival(seat):
        if not rules.jail_releases:
            emit(log, Event.JAIL_FULL, seat)
            return
        emit(log, Event.RELEASED, s.jailed)
    s.position[seat], s.jailed = rules.jail, seat
    emit(log, Event.JAILED, seat)


@kernel
def draw(s: RivalsState, rules: RivalsRules, seat: int, deck: int, log: Log) -> None:
    card = draw_card(s, s.decks, rules.printed, deck, s.hands[seat])
    if card != NO_CARD:
        emit(log, Event.DRAWS, seat, card)
        if not rules.printed.kept_for[card]:
            emit(log, Event.CARD_USED, seat, card)
            push(s, PROGRAM, seat, rules.printed.program[card])


@inline
def _land_on_property(s: RivalsState, rules: RivalsRules, seat: int, space: int, log: Log) -> None:
    owner = s.deeds.owner[space]
    if owner == rival(seat):
        begin_rent(s, rules, seat, space, log)
    elif owner == BANK:
        if has_house(s, rules, seat):
            push(s, Work.CLAIM, seat).space = space
            ask(s, seat)
    elif in_full_set(s, rules, seat, space):
        push(s, Work.DECK, seat)
        ask(s, seat)
    elif rules.spaces[space].group & s.deeds.unowned:
        s.auctions += 1
        open_auction(s.auction, lowest_bit(rules.spaces[space].group & s.deeds.unowned), seat, BOTH)
        emit(log, Event.AUCTION, seat, s.auction.space)
        push(s, Work.AUCTION, seat)


@inline
def move(s: RivalsState, rules: RivalsRules, seat: int, steps: int, log: Log) -> None:
    space = s.position[seat] + steps
    if not rules.go_salary:  # then nothing happens at GO, which spares a branch that is hard to predict
        space -= rules.size * (space >= rules.size)
    while space >= rules.size:
        space -= rules.size
        if rules.go_salary:
            from_bank(s, seat, rules.go_salary)
            emit(log, Event.SALARY, seat, rules.go_salary)
    while space < 0:
        space += rules.size
    s.position[seat] = space
    emit(log, Event.MOVES, seat, space)
    kind = rules.spaces[space].kind
    if kind == Kind.PROPERTY:
        _land_on_property(s, rules, seat, space, log)
    elif kind in (Kind.CHANCE, Kind.COMMUNITY_CHEST):
        draw(s, rules, seat, CHANCE if kind == Kind.CHANCE else COMMUNITY_CHEST, log)
    elif kind == Kind.GO_TO_JAIL:
        go_to_jail(s, rules, seat, log)


@inline
def advance_turn(s: RivalsState, rules: RivalsRules, turn: Task, log: Log) -> None:
    if turn.at == ROLLED:
        emit(log, Event.ROLL_ENDS, s.mover, s.position[s.mover])
    if turn.at:
        s.mover = rival(s.mover)
    seat = s.mover
    if not _turn_round(s, rules, seat == 0, log):
        return
    s.turns += 1
    if s.jailed == seat:
        s.jailed, turn.at = NOBODY, SAT_OUT
        emit(log, Event.SITS_OUT, seat)
    else:
        turn.at, face = ROLLED, throw(s.dice[seat], rules.die_sides)
        emit(log, Event.ROLLS, seat, face, s.money[seat])
        move(s, rules, seat, face, log)
