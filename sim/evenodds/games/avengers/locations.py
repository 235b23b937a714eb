"""Saving locations, calling for backup, paying power-ups, and the end of the game."""

from evenodds.engine.compiling import inline, kernel
from evenodds.engine.events import Log, emit, wants
from evenodds.engine.primitives import count_bits
from evenodds.engine.state import NOBODY, finish
from evenodds.engine.streams import CERTAIN, below, happens
from evenodds.games.avengers.powers import EVERYONE, open_window, threaten
from evenodds.games.avengers.state import (
    ALL_SAVED,
    AvengersRules,
    AvengersState,
    Event,
    Rolling,
    Task,
    Threat,
    Work,
)
from evenodds.games.avengers.words import Trigger
from evenodds.kit.agenda import pop, push
from evenodds.kit.property.holdings import BANK, convey, holds_all, pay_what_you_can

ROLLED = 1  # a step of a BACKUP frame


@inline
def score(s: AvengersState, rules: AvengersRules, seat: int) -> int:
    return s.power[seat] + rules.marker_bonus * count_bits(s.deeds.held[seat])


@inline
def has_marker(s: AvengersState, rules: AvengersRules, seat: int) -> bool:
    return count_bits(s.deeds.held[seat]) < rules.markers


@inline
def can_save(s: AvengersState, rules: AvengersRules, seat: int, space: int) -> bool:
    return (s.power[seat] >= rules.spaces[space].cost) & has_marker(s, rules, seat)


@inline
def power_up_of(rules: AvengersRules, space: int, whole_set: bool) -> int:
    return rules.spaces[space].power_up * (1 + whole_set * (rules.set_multiplier - 1))


@inline
def power_up_due(s: AvengersState, rules: AvengersRules, space: int, owner: int) -> int:
    return power_up_of(rules, space, holds_all(s.deeds.held[owner], rules.spaces[space].group))


@kernel
def save(s: AvengersState, rules: AvengersRules, seat: int, space: int, cost: int, log: Log) -> None:
    """Saving the last location ends the game at once. Tied leaders share the win."""
    s.power[seat] -= cost
    convey(s.deeds, space, seat)
    emit(log, Event.SAVES, seat, space, cost)
    if s.deeds.unowned:
        return
    best, winners = -1, 0
    for each in range(rules.players):
        total = score(s, rules, each)
        emit(log, Event.SCORES, each, s.power[each], count_bits(s.deeds.held[each]), total)
        if total > best:
            best, winners = total, 0
        if total == best:
            winners |= 1 << each
    finish(s, ALL_SAVED, winners)


@inline
def land_on_location(s: AvengersState, rules: AvengersRules, seat: int, space: int, log: Log) -> None:
    owner = s.deeds.owner[space]
    if owner != BANK:
        _claim_power_up(s, rules, seat, space, owner, log)
    elif can_save(s, rules, seat, space):
        save(s, rules, seat, space, rules.spaces[space].cost, log)
    else:
        emit(log, Event.NEEDS_BACKUP, seat, space)
        backup = push(s, Work.BACKUP, seat)
        backup.other = space
        advance_backup(s, rules, backup, log)


@inline
def _claim_power_up(
    s: AvengersState, rules: AvengersRules, seat: int, space: int, owner: int, log: Log
) -> None:
    """`owed` is tested last, or multiplies, since a branch on it would mispredict."""
    owed, chance = not (s.jailed | 1 << seat) >> owner & 1, rules.shout_chance[owner]
    if wants(log, Event.OWNER_JAILED) and not owed and owner != seat:
        emit(log, Event.OWNER_JAILED, owner)
    if chance < CERTAIN and owed and not happens(s.shouts, chance):
        emit(log, Event.NO_SHOUT, owner)
    elif rules.shield_blocks_power_up and owed and s.power[seat] > 0:
        push(s, Work.POWER_UP, seat).other = space
        threaten(s, rules, seat, Threat.PAYMENT, min(power_up_due(s, rules, space, owner), s.power[seat]))
    else:
        pay_power_up(s, rules, seat, space, log, owed)


@inline
def pay_power_up(
    s: AvengersState, rules: AvengersRules, seat: int, space: int, log: Log, owed: bool = True
) -> None:
    """A short payer gives all they have, and owes nothing more."""
    owner = s.deeds.owner[space]
    if owner != BANK:
        paid = pay_what_you_can(s.power, seat, owner, owed * power_up_due(s, rules, space, owner))
        if wants(log, Event.POWER_UP) and owed:
            emit(log, Event.POWER_UP, seat, space, paid, owner)


@inline
def rolled_seat(s: AvengersState) -> int:
    """The bit of the seat that the Hero die shows, or 0 for a hero who is not in play."""
    seat = s.seat_of[s.hero_die]
    return (seat != NOBODY) << max(seat, 0)


@inline
def roll_hero_die(s: AvengersState, rules: AvengersRules, seat: int, rolling: int, log: Log) -> bool:
    """True if a superpower may yet change the roll."""
    s.hero_die, s.rolling = below(s.hero_dice[seat], rules.hero_count), rolling
    emit(log, Event.HERO_DIE, seat, s.hero_die)
    return open_window(s, rules, Trigger.ANY_ROLL, EVERYONE)


@kernel
def advance_backup(s: AvengersState, rules: AvengersRules, frame: Task, log: Log) -> None:
    """Roll until the die shows a hero who can pay. If nobody can, the location stays unsaved."""
    space, able = frame.other, 0
    for seat in range(rules.players):
        able |= can_save(s, rules, seat, space) << seat
    if s.deeds.owner[space] != BANK or not able:
        emit(log, Event.NOBODY_CAN, frame.seat, space)
        pop(s)
        return
    while frame.at != ROLLED or not able & rolled_seat(s):
        frame.at = ROLLED
        if roll_hero_die(s, rules, frame.seat, Rolling.BACKUP, log):
            return
    pop(s)
    save(s, rules, s.seat_of[s.hero_die], space, rules.spaces[space].cost, log)
