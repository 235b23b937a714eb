"""The Master Plan deck. Its piles hold physical cards, whose rows are in `rules.plan_deck`."""

from evenodds.engine.compiling import kernel
from evenodds.engine.events import Log, emit
from evenodds.games.united.events import Event
from evenodds.games.united.state import NONE, VILLAIN_SIDE, UnitedRules, UnitedState
from evenodds.kit.piles import draw, put_on_top, take_at


@kernel
def see_held_plans(s: UnitedState, side: int) -> None:
    for index in range(s.plan_hand.count):
        s.teams[side].plans_seen |= 1 << s.plan_hand.cards[index]


@kernel
def refill_plan_hand(s: UnitedState, rules: UnitedRules) -> None:
    while s.plan_hand.count < rules.plan_hand and s.plans.count:
        put_on_top(s, s.plan_hand, draw(s.plans))
    see_held_plans(s, VILLAIN_SIDE)


@kernel
def take_held_plan(s: UnitedState, rules: UnitedRules, row: int) -> int:
    index = 0
    while rules.plan_deck[s.plan_hand.cards[index]] != row:
        index += 1
    return take_at(s.plan_hand, index)


@kernel
def skip_plans(s: UnitedState, count: int, log: Log) -> None:
    for _ in range(min(count, s.plans.count)):
        put_on_top(s, s.removed_plans, draw(s.plans))
        emit(log, Event.PLAN_SKIPPED, NONE)
