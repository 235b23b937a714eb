"""What each word of a card does."""

from evenodds.engine.choices import Legal
from evenodds.engine.compiling import kernel
from evenodds.engine.events import Log, emit
from evenodds.engine.primitives import lowest_bit
from evenodds.games.rivals.money import check_end, from_bank, has_house, loose, owe, rival
from evenodds.games.rivals.rent import MOST_SWAPS, contest
from evenodds.games.rivals.state import Choice, Event, RivalsRules, RivalsState, Task, Work
from evenodds.games.rivals.turn import go_to_jail, move
from evenodds.games.rivals.words import Effect
from evenodds.kit.agenda import ask, pop, push
from evenodds.kit.limits import limited
from evenodds.kit.programs import always, branch_lister, every_branch, program_runner
from evenodds.kit.property.board import MOST_WORTH, steps_to
from evenodds.kit.property.holdings import BANK, convey
from evenodds.kit.property.offers import NO_SPACE
from evenodds.kit.sets import offer_each


@kernel
def targets_of(s: RivalsState, rules: RivalsRules, seat: int, effect: int) -> int:
    """Only an eviction reaches into a full set."""
    if effect == Effect.CLAIM:
        return s.deeds.unowned if has_house(s, rules, seat) else 0
    if effect == Effect.FREE:
        return s.deeds.held[rival(seat)]
    able = has_house(s, rules, seat) if effect == Effect.STEAL else loose(s, rules, seat) != 0
    return loose(s, rules, rival(seat)) if able else 0


@kernel
def _why_not(s: RivalsState, rules: RivalsRules, seat: int, effect: int) -> int:
    """The event that tells why a card has no property to act on."""
    if effect in (Effect.STEAL, Effect.CLAIM) and not has_house(s, rules, seat):
        return Event.NO_HOUSE
    both_hold = s.deeds.held[rival(seat)] != 0 and (effect == Effect.STEAL or s.deeds.held[seat] != 0)
    return Event.SETS_ARE_SAFE if both_hold and effect != Effect.CLAIM else Event.NO_PROPERTY


@kernel
def _perform(s: RivalsState, rules: RivalsRules, frame: Task, at: int, log: Log) -> None:
    node, seat = rules.nodes[at], frame.seat
    effect, amount = node.op, node.a
    if effect == Effect.COLLECT:
        from_bank(s, seat, amount)
        limited(s, s.money[seat], MOST_WORTH)
        emit(log, Event.COLLECTS, seat, amount)
    elif effect in (Effect.PAY, Effect.PAY_RIVAL):
        owe(s, rules, seat, BANK if effect == Effect.PAY else rival(seat), amount, NO_SPACE, log)
    elif effect in (Effect.ADVANCE_TO, Effect.MOVE_BACK):
        steps = -amount if effect == Effect.MOVE_BACK else steps_to(s.position[seat], node.a, rules.size)
        if s.jailed != seat:
            move(s, rules, seat, steps, log)
    elif effect == Effect.GO_TO_JAIL:
        go_to_jail(s, rules, seat, log)
    elif effect == Effect.SKIP_RENT:
        s.rent = 0
    elif effect == Effect.MULTIPLY_RENT:
        s.rent = min(s.rent * amount, 2**31 - 1)
    elif effect == Effect.CANCEL:
        s.cancelled = True
    elif effect == Effect.COLLECT_FROM_RIVAL:
        hostile = push(s, Work.HOSTILE, seat)
        hostile.effect, hostile.amount = effect, amount
        contest(s, rival(seat))
    elif targets_of(s, rules, seat, effect):
        push(s, Work.PICK_UNOWNED if effect == Effect.CLAIM else Work.HOSTILE, seat).effect = effect
        ask(s, seat)
    else:
        emit(log, _why_not(s, rules, seat, effect), seat)


run_program = program_runner(always, _perform)
offer_branches = branch_lister(every_branch)


@kernel
def offer_targets(s: RivalsState, rules: RivalsRules, hostile: Task, legal: Legal) -> None:
    targets = targets_of(s, rules, hostile.seat, hostile.effect)
    if hostile.effect != Effect.SWAP:
        offer_each(legal, Choice.TARGET, targets, NO_SPACE)
        return
    own = loose(s, rules, hostile.seat)
    while own and legal.count < MOST_SWAPS:
        offer_each(legal, Choice.TARGET, targets, lowest_bit(own))
        own &= own - 1


@kernel
def finish_hostile(s: RivalsState, rules: RivalsRules, hostile: Task, log: Log) -> None:
    seat, effect, space, own, amount = (
        hostile.seat,
        hostile.effect,
        hostile.space,
        hostile.other,
        hostile.amount,
    )
    pop(s)
    if s.cancelled:
        return
    if effect == Effect.COLLECT_FROM_RIVAL:
        owe(s, rules, rival(seat), seat, amount, NO_SPACE, log)
        return
    convey(s.deeds, space, BANK if effect == Effect.FREE else seat)
    emit(log, Event.FREES if effect == Effect.FREE else Event.TAKES, seat, space)
    if effect == Effect.SWAP:
        convey(s.deeds, own, rival(seat))
        emit(log, Event.TAKES, rival(seat), own)
    check_end(s, rules, log)
