"""What each word of a card or superpower does."""

from evenodds.engine.compiling import kernel
from evenodds.engine.events import Log, emit
from evenodds.engine.primitives import count_bits
from evenodds.engine.streams import below
from evenodds.games.avengers.cards import advance_hit
from evenodds.games.avengers.locations import has_marker
from evenodds.games.avengers.powers import holds, reactivate, swappable, threaten
from evenodds.games.avengers.state import (
    DIE_SIDES,
    AvengersRules,
    AvengersState,
    Event,
    Rolling,
    Task,
    Threat,
    Work,
)
from evenodds.games.avengers.turn import go_to_jail, move, show_dice
from evenodds.games.avengers.words import Effect
from evenodds.kit.agenda import ask, pop, push
from evenodds.kit.dice import roll_two
from evenodds.kit.limits import limited
from evenodds.kit.programs import branch_lister, every_branch, program_runner
from evenodds.kit.property.board import MOST_WORTH, next_among, steps_to
from evenodds.kit.property.decks import drop_if_finished
from evenodds.kit.property.holdings import BANK, pay_what_you_can

FIRST_WARNED, BOTH_WARNED = 1, 2  # steps of a SWAP frame


@kernel
def _question(s: AvengersState, work: int, seat: int, amount: int) -> None:
    push(s, work, seat).amount = amount
    ask(s, seat)


@kernel
def _perform(s: AvengersState, rules: AvengersRules, frame: Task, at: int, log: Log) -> None:
    node, seat = rules.nodes[at], frame.seat
    effect, amount = node.op, node.a
    if effect == Effect.COLLECT:
        s.power[seat] = limited(s, s.power[seat] + amount, MOST_WORTH)
        emit(log, Event.COLLECTS, seat, amount)
    elif effect == Effect.LOSE:
        emit(log, Event.LOSES, seat, pay_what_you_can(s.power, seat, BANK, amount))
    elif effect == Effect.HIT:
        drop_if_finished(s)
        hit = push(s, Work.HIT, seat)
        hit.left, hit.amount = amount, node.b
        advance_hit(s, rules, hit, log)
    elif effect in (Effect.ADVANCE_TO, Effect.ADVANCE_TO_UNSAVED):
        target = node.a if effect == Effect.ADVANCE_TO else next_among(s.deeds.unowned, s.position[seat])
        if not s.jailed >> seat & 1:
            move(s, rules, seat, steps_to(s.position[seat], target, rules.size), True, log)
    elif effect == Effect.GO_TO_JAIL:
        go_to_jail(s, rules, seat, log)
    elif effect == Effect.REACTIVATE:
        reactivate(s, rules, seat)
        emit(log, Event.REACTIVATES, seat)
    elif effect == Effect.DRAW_MORE:
        s.to_draw = amount
    elif effect == Effect.CANCEL:
        s.cancelled = True
        emit(log, Event.CANCELS, seat)
    elif effect == Effect.REROLL:
        push(s, Work.REROLL, seat)
        s.cancelled = False
        if seat != s.mover:
            threaten(s, rules, s.mover, Threat.REROLL, 0)
    elif effect == Effect.EXTRA_STEPS:
        _question(s, Work.STEPS, seat, amount)
    elif effect == Effect.TAKE:
        _question(s, Work.TAKE, seat, amount)
    elif effect == Effect.LOSE_LOCATIONS and s.deeds.held[seat]:
        _question(s, Work.LOSE_LOCATIONS, seat, amount)
    elif effect == Effect.SAVE_FREE and has_marker(s, rules, seat):
        _question(s, Work.SAVE_FREE, seat, 0)
    elif effect == Effect.SWAP and count_bits(swappable(s, rules, seat)) >= 2:
        _question(s, Work.SWAP, seat, 0)
    else:
        lacking = Event.NO_LOCATION if effect == Effect.LOSE_LOCATIONS else Event.NO_MARKER
        emit(log, Event.NO_PAIR if effect == Effect.SWAP else lacking, seat)


run_program = program_runner(holds, _perform)
offer_branches = branch_lister(every_branch)


@kernel
def finish_reroll(s: AvengersState, rules: AvengersRules, log: Log) -> None:
    """Re-rolls have a stream of their own, so that later turns keep their dice."""
    pop(s)
    if s.cancelled:
        return
    s.rerolled = True
    if s.rolling == Rolling.DICE:
        show_dice(s, roll_two(s.rerolls, DIE_SIDES), log)
    else:
        s.hero_die = below(s.rerolls, rules.hero_count)
        emit(log, Event.HERO_DIE, s.mover, s.hero_die)


@kernel
def advance_swap(s: AvengersState, rules: AvengersRules, swap: Task, log: Log) -> None:
    """Each swapped rival may cancel it. Neither hero passes GO or resolves the new space."""
    one, other = swap.other, swap.left
    if s.cancelled:
        pop(s)
    elif swap.at == BOTH_WARNED:
        s.position[one], s.position[other] = s.position[other], s.position[one]
        emit(log, Event.SWAPS, swap.seat, one, other)
        pop(s)
    else:
        victim, partner = (other, one) if swap.at == FIRST_WARNED else (one, other)
        swap.at += 1
        if victim != swap.seat:
            threaten(s, rules, victim, Threat.SWAP, s.position[partner])


@kernel
def finish_take(s: AvengersState, take: Task, log: Log) -> None:
    if not s.cancelled:
        emit(
            log,
            Event.TAKES,
            take.seat,
            pay_what_you_can(s.power, take.other, take.seat, take.amount),
            take.other,
        )
    pop(s)
