"""Drawing S.H.I.E.L.D. and Villains cards, and finding whom they hit."""

from enum import IntEnum, auto
from typing import Any

from evenodds.engine.compiling import inline, kernel
from evenodds.engine.events import Log, emit
from evenodds.games.avengers.locations import roll_hero_die, rolled_seat
from evenodds.games.avengers.powers import can_react, first_from, threaten, would_hold
from evenodds.games.avengers.state import (
    VILLAINS_DECK,
    AvengersRules,
    AvengersState,
    Event,
    Rolling,
    Task,
    Threat,
    Work,
)
from evenodds.games.avengers.words import Effect, Trigger
from evenodds.kit.agenda import PROGRAM, ask, pop, push
from evenodds.kit.piles import put_on_bottom
from evenodds.kit.programs import END, Node
from evenodds.kit.property.decks import turn_over
from evenodds.kit.walking import SURE, walker


class Hit(IntEnum):
    ROLL = 0
    ROLLED = auto()
    NEXT_VICTIM = auto()
    SUFFER = auto()


@inline
def chance_with(
    s: AvengersState, rules: AvengersRules, mind: Any, seat: int, power: int, condition: int
) -> int:
    """For a walk whose context is the power that the seat would have by then."""
    return SURE * int(would_hold(s, rules, (seat, power), condition))


@inline
def power_after(power: int, node: Node) -> int:
    if node.op == Effect.LOSE:
        return max(power - node.a, 0)
    return power + node.a if node.op == Effect.COLLECT else power


@inline
def _costs(
    s: AvengersState, rules: AvengersRules, mind: int, seat: int, power: int, at: int
) -> tuple[int, int]:
    node = rules.nodes[at]
    costs = (
        (node.op == Effect.LOSE and power > 0)
        or (node.op == Effect.LOSE_LOCATIONS and s.deeds.held[seat] != 0)
        or node.op == Effect.GO_TO_JAIL
    )
    return int(costs), power_after(power, node)


_count_costs = walker(lambda _: _costs, chance_with, enough=1, unread=1)


@kernel
def would_cost(s: AvengersState, rules: AvengersRules, seat: int, program: int) -> bool:
    return _count_costs(s, rules, 0, seat, s.power[seat], program, END)[0] > 0


@kernel
def play_card(s: AvengersState, rules: AvengersRules, seat: int, deck: int, card: int, log: Log) -> None:
    put_on_bottom(s, s.decks[deck], card)
    emit(log, Event.CARD, seat, card)
    if can_react(s, Trigger.TARGETED) >> seat & 1 and would_cost(s, rules, seat, rules.printed.program[card]):
        hit = push(s, Work.HIT, seat, Hit.NEXT_VICTIM)
        hit.seats, hit.amount = 1 << seat, rules.printed.program[card]
    else:
        push(s, PROGRAM, seat, rules.printed.program[card])


@kernel
def advance_villains(s: AvengersState, rules: AvengersRules, frame: Task, log: Log) -> None:
    deck = s.decks[VILLAINS_DECK]
    s.to_draw = min(s.to_draw, deck.count)
    for index in range(s.to_draw):
        s.drawn[index] = turn_over(deck)
        emit(log, Event.DRAWS, frame.seat, s.drawn[index])
    if s.to_draw > 1:
        ask(s, frame.seat)
    elif s.to_draw:
        choose_villains_card(s, rules, frame, s.drawn[0], log)
    else:
        pop(s)


@kernel
def choose_villains_card(s: AvengersState, rules: AvengersRules, frame: Task, card: int, log: Log) -> None:
    """All the drawn cards go to the bottom, the played one first."""
    seat, skipped = frame.seat, False
    pop(s)
    play_card(s, rules, seat, VILLAINS_DECK, card, log)
    for index in range(s.to_draw):
        if skipped or s.drawn[index] != card:
            put_on_bottom(s, s.decks[VILLAINS_DECK], s.drawn[index])
            emit(log, Event.DISCARDS, seat, s.drawn[index])
        else:
            skipped = True


@kernel
def advance_hit(s: AvengersState, rules: AvengersRules, hit: Task, log: Log) -> None:
    """Make all the rolls, then hit each rolled hero once, in seat order from the drawer."""
    while hit.at <= Hit.ROLLED:
        if hit.at == Hit.ROLL:
            hit.at = Hit.ROLLED
            if roll_hero_die(s, rules, hit.seat, Rolling.VILLAINS, log):
                return
        hit.seats |= rolled_seat(s)
        hit.left -= (rolled_seat(s) != 0) | (not rules.reroll_absent_hero)
        hit.at = Hit.ROLL if hit.left else Hit.NEXT_VICTIM
    if hit.at == Hit.SUFFER:
        hit.at = Hit.NEXT_VICTIM
        if not s.cancelled:
            push(s, PROGRAM, hit.other, hit.amount)
    elif hit.seats == 0:
        pop(s)
    else:
        victim = first_from(hit.seats, hit.seat)
        hit.seats &= ~(1 << victim)
        if can_react(s, Trigger.TARGETED) >> victim & 1 and would_cost(s, rules, victim, hit.amount):
            hit.at, hit.other = Hit.SUFFER, victim
            threaten(s, rules, victim, Threat.CARD, hit.amount)
        else:
            program = hit.amount
            s.depth -= hit.seats == 0  # the last victim's program takes the place of this frame
            push(s, PROGRAM, victim, program)
