"""What each word of a card does."""

from evenodds.engine.compiling import kernel
from evenodds.engine.events import Log, emit
from evenodds.engine.primitives import count_bits, lowest_bit
from evenodds.engine.state import next_seat
from evenodds.games.classic.debts import is_solvent, owe
from evenodds.games.classic.state import ClassicRules, ClassicState, Event, Task, Work
from evenodds.games.classic.turn import go_to_jail, land, leave_jail, walk
from evenodds.games.classic.words import Effect
from evenodds.kit.agenda import pop, push
from evenodds.kit.dice import roll_two
from evenodds.kit.limits import limited
from evenodds.kit.programs import always, branch_lister, every_branch, program_runner
from evenodds.kit.property.board import MOST_WORTH, next_among, steps_to, wrapped
from evenodds.kit.property.holdings import BANK
from evenodds.kit.property.offers import NO_SPACE


@kernel
def _move_by_card(
    s: ClassicState, rules: ClassicRules, seat: int, effect: int, amount: int, log: Log
) -> None:
    here = s.position[seat]
    if effect == Effect.MOVE_BACK:
        space = s.position[seat] = wrapped(here - amount, rules.size)
        emit(log, Event.MOVES, seat, space)
    elif effect == Effect.ADVANCE_TO:
        space = walk(s, rules, seat, steps_to(here, amount, rules.size), log)
    else:
        among = rules.railroads if effect == Effect.NEAREST_RAILROAD else rules.utilities
        if among == 0:
            return
        space = walk(s, rules, seat, steps_to(here, next_among(among, here), rules.size), log)
        owner, rent = s.deeds.owner[space], s.rent[space]
        if owner not in (BANK, seat) and rent:
            if effect == Effect.NEAREST_UTILITY:
                one, other = roll_two(s.utility_dice, rules.dice_sides)
                rent = one + other
            owe(s, rules, seat, owner, amount * rent, space, log)
            return
    land(s, rules, seat, space, log)


@kernel
def repairs(s: ClassicState, seat: int, per_house: int, per_hotel: int) -> int:
    held = s.deeds.held[seat]
    cost, left = per_hotel * count_bits(held & s.with_hotel), held & s.built & ~s.with_hotel
    while left:
        cost += per_house * s.level[lowest_bit(left)]
        left &= left - 1
    return cost


@kernel
def _perform(s: ClassicState, rules: ClassicRules, frame: Task, at: int, log: Log) -> None:
    node, seat = rules.nodes[at], frame.seat
    effect, amount = node.op, node.a
    if not is_solvent(s, seat):
        return
    if effect == Effect.COLLECT:
        s.money[seat] = limited(s, s.money[seat] + amount * rules.money, MOST_WORTH)
        emit(log, Event.COLLECTS, seat, amount * rules.money)
    elif effect in (Effect.PAY, Effect.REPAIRS):
        owe(
            s,
            rules,
            seat,
            BANK,
            amount if effect == Effect.PAY else repairs(s, seat, node.a, node.b),
            NO_SPACE,
            log,
        )
    elif effect in (Effect.COLLECT_FROM_EACH, Effect.PAY_EACH):
        each = push(s, Work.EACH_PLAYER, seat)
        each.creditor, each.amount = seat, amount if effect == Effect.PAY_EACH else -amount
    elif effect == Effect.GO_TO_JAIL:
        go_to_jail(s, rules, seat, log)
    elif effect == Effect.LEAVE_JAIL:
        leave_jail(s, seat, log)
    elif not s.jail_turn[seat]:
        _move_by_card(s, rules, seat, effect, amount, log)


run_program = program_runner(always, _perform)
offer_branches = branch_lister(every_branch)


@kernel
def advance_each_player(s: ClassicState, rules: ClassicRules, frame: Task, log: Log) -> None:
    """One rival at a time, in seat order. A negative amount is collected."""
    seat = frame.seat
    other = frame.creditor = next_seat(rules, frame.creditor)
    if other == seat or not is_solvent(s, seat):
        pop(s)
    elif is_solvent(s, other) and frame.amount > 0:
        owe(s, rules, seat, other, frame.amount, NO_SPACE, log)
    else:
        owe(s, rules, other, seat, abs(frame.amount), NO_SPACE, log)
