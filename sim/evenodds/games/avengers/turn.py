"""A turn: the jail fee, the roll, the move and the space."""

from enum import IntEnum, auto

from evenodds.engine.compiling import inline, kernel
from evenodds.engine.events import Log, emit, wants
from evenodds.engine.state import Status, next_seat
from evenodds.games.avengers.cards import advance_villains, play_card
from evenodds.games.avengers.locations import land_on_location, score
from evenodds.games.avengers.powers import EVERYONE, open_window, reactivate
from evenodds.games.avengers.state import (
    DIE_SIDES,
    SHIELD_DECK,
    AvengersRules,
    AvengersState,
    Event,
    Kind,
    Rolling,
    Task,
    Work,
)
from evenodds.games.avengers.words import Trigger
from evenodds.kit.agenda import push
from evenodds.kit.dice import throw_two
from evenodds.kit.property.decks import turn_over
from evenodds.kit.property.holdings import BANK, pay_what_you_can
from evenodds.kit.property.rounds import round_turner


class Step(IntEnum):
    BEGIN = 0
    ROLL = auto()
    ROLLED = auto()
    MOVE = auto()
    LANDED = auto()


@inline
def show_dice(s: AvengersState, faces: tuple[int, int], log: Log) -> None:
    s.first_die, s.second_die = faces
    emit(log, Event.ROLLS, s.mover, s.first_die, s.second_die)


@kernel
def go_to_jail(s: AvengersState, rules: AvengersRules, seat: int, log: Log) -> None:
    s.position[seat] = rules.jail
    s.jailed |= 1 << seat
    emit(log, Event.JAILED, seat)


@inline
def _pass_go(s: AvengersState, rules: AvengersRules, seat: int, space: int, restores: bool, log: Log) -> int:
    """Take one lap off a position past the end of the track. Counted, as a branch would mispredict."""
    passed, pay = space >= rules.size, rules.heroes[s.hero[seat]].go_power
    s.power[seat] += passed * pay
    reactivate(s, rules, seat, passed & restores)
    if wants(log, Event.PASSES_GO) and passed:
        emit(log, Event.PASSES_GO, seat, pay)
    return space - passed * rules.size


@inline
def move(s: AvengersState, rules: AvengersRules, seat: int, steps: int, restores: bool, log: Log) -> None:
    """GO pays and reactivates the superpower before the space is resolved."""
    space = _pass_go(s, rules, seat, s.position[seat] + steps, restores, log)
    while space >= rules.size:
        space = _pass_go(s, rules, seat, space, restores, log)
    s.position[seat] = space
    emit(log, Event.MOVES, seat, space)
    kind = rules.spaces[space].kind
    if kind == Kind.LOCATION:
        land_on_location(s, rules, seat, space, log)
    elif kind == Kind.SHIELD:
        if s.decks[SHIELD_DECK].count:
            card = turn_over(s.decks[SHIELD_DECK])
            emit(log, Event.DRAWS, seat, card)
            play_card(s, rules, seat, SHIELD_DECK, card, log)
    elif kind == Kind.VILLAINS:
        s.to_draw = 1
        villains = push(s, Work.VILLAINS, seat)
        if not open_window(s, rules, Trigger.VILLAINS_SPACE, 1 << seat):
            advance_villains(s, rules, villains, log)
    elif kind == Kind.GO_TO_JAIL:
        go_to_jail(s, rules, seat, log)


turn_round = round_turner(score, Event.ROUND)


@inline
def _one_roll(s: AvengersState, rules: AvengersRules, turn: Task, log: Log) -> None:
    """Each step runs into the next, unless a superpower stops it."""
    if turn.at == Step.LANDED:
        emit(log, Event.ROLL_ENDS, s.mover, s.position[s.mover])
        again = s.first_die == s.second_die and not s.jailed >> s.mover & 1
        turn.at = Step.ROLL if again else Step.BEGIN
        if not again:
            s.mover = next_seat(rules, s.mover)
            if not turn_round(s, rules, s.mover == 0, log):
                return
    seat = s.mover
    if turn.at == Step.BEGIN:
        s.turns += 1
        s.doubles, turn.at = 0, Step.ROLL
        emit(log, Event.TURN, seat, s.position[seat], s.power[seat])
        if s.jailed >> seat & 1:
            s.jailed &= ~(1 << seat)
            emit(log, Event.BREAKS_OUT, seat, pay_what_you_can(s.power, seat, BANK, rules.jail_fee))
        if open_window(s, rules, Trigger.TURN_START, 1 << seat):
            return
    if turn.at == Step.ROLL:
        s.rolling, s.extra_steps, turn.at = Rolling.DICE, 0, Step.ROLLED
        show_dice(s, throw_two(s.dice[seat], DIE_SIDES), log)
        if open_window(s, rules, Trigger.ANY_ROLL, EVERYONE):
            return
    if turn.at == Step.ROLLED:
        s.doubles += s.first_die == s.second_die
        turn.at = Step.MOVE
        if s.doubles == rules.doubles_to_jail:
            emit(log, Event.THIRD_DOUBLE, seat, s.doubles)
            go_to_jail(s, rules, seat, log)
        elif open_window(s, rules, Trigger.OWN_ROLL, 1 << seat):
            return
    turn.at = Step.LANDED
    if not s.jailed >> seat & 1:
        restores = rules.extra_steps_restore | (s.extra_steps == 0)
        move(s, rules, seat, s.first_die + s.second_die + s.extra_steps, restores, log)


@inline
def advance_turn(s: AvengersState, rules: AvengersRules, turn: Task, log: Log) -> None:
    """Rolls that need nothing else follow each other without a visit to the agenda."""
    while s.depth == 1 and s.status == Status.RESOLVING:
        _one_roll(s, rules, turn, log)
