"""The round: the Power Phase, turns and activations, and Cleanup."""

from enum import IntEnum, auto

from evenodds.engine.choices import Legal, first, kind_of, offer
from evenodds.engine.compiling import kernel
from evenodds.engine.events import STANDING, Log, emit
from evenodds.engine.primitives import count_bits, lowest_bit
from evenodds.engine.state import begin_round, playing
from evenodds.games.crisis_protocol.abilities import offer_active_abilities, use
from evenodds.games.crisis_protocol.attacks import declare_attack, offer_attacks
from evenodds.games.crisis_protocol.components import NONE, SEATS, CrisisRules
from evenodds.games.crisis_protocol.destinations import offer_destinations
from evenodds.games.crisis_protocol.harm import inflict
from evenodds.games.crisis_protocol.movement import begin_move_action, move_action
from evenodds.games.crisis_protocol.narration import Event, show_table, tell, tell_use
from evenodds.games.crisis_protocol.objectives import check_points, check_survivors, score_mission, weight
from evenodds.games.crisis_protocol.prospects import possible
from evenodds.games.crisis_protocol.reading import holds
from evenodds.games.crisis_protocol.scene import EMPTY, Role, begin, cast, run_ability, scene_of
from evenodds.games.crisis_protocol.state import (
    Battle,
    Choice,
    Step,
    Task,
    crisis_of,
    has_trait,
    stamina_left,
    stands,
    suffers_from,
    team,
)
from evenodds.games.crisis_protocol.triggers import ANYONE, expire, fire, new_turn, order_listeners
from evenodds.games.crisis_protocol.vitals import funds, gain_power, lose_power, shake
from evenodds.games.crisis_protocol.words import Condition, Trait, Trigger, Until
from evenodds.kit.agenda import ask, pop
from evenodds.kit.programs import END
from evenodds.kit.sets import has, offer_each

WITH_ACTIVATION = 1 << Until.ACTIVATION | 1 << Until.NEXT_ATTACK | 1 << Until.NEXT_ACTION | 1 << Until.USED


class Phase(IntEnum):
    POWER = 0
    ACTIVATION = auto()
    SCORE = auto()
    EFFECTS = auto()
    TIDY = auto()


class Acting(IntEnum):
    """The steps of an ACTIVATION frame."""

    START = 0
    ACT = auto()
    END = auto()
    OVER = auto()


@kernel
def ready(s: Battle, seat: int) -> int:
    """The characters that a seat can still activate. Grunts go with their parents."""
    return team(s, seat) & ~s.activated & ~s.grunts


@kernel
def _power_phase(s: Battle, rules: CrisisRules, log: Log) -> None:
    emit(log, Event.ROUND, s.priority, s.rounds)
    order_listeners(s, rules)
    fire(s, Trigger.POWER_PHASE, NONE)
    for piece in range(s.piece_count):
        if stands(s, piece):
            gain_power(s, rules, piece, rules.round_power, log)
            lose_power(s, piece, int(suffers_from(s, piece, Condition.POISON)), log)


@kernel
def _tidy(s: Battle, rules: CrisisRules, log: Log) -> None:
    """Priority passes if its holder made the round's last activation."""
    for piece in range(s.piece_count):
        each = s.pieces[piece]
        each.round_traits = 0
        if has(s.dazed, piece):
            each.damage, each.conditions, each.injured = 0, 0, 1
            tell(s, log, Event.INJURED, piece)
    if s.last_to_activate == s.priority:
        s.priority = 1 - s.priority
    s.dazed = s.activated = s.mark_count = 0
    expire(s, 1 << Until.ROUND, ANYONE)
    check_points(s, rules, True)


@kernel
def advance_round(s: Battle, rules: CrisisRules, frame: Step, log: Log) -> None:
    check_survivors(s)
    phase = frame.at
    if not playing(s):
        show_table(s, rules, log)
    elif phase == Phase.POWER:
        if begin_round(s, rules):
            frame.at, frame.seat = Phase.ACTIVATION, s.priority
            _power_phase(s, rules, log)
    elif phase == Phase.ACTIVATION:
        new_turn(s)
        if ready(s, 0) | ready(s, 1):
            s.turn_seat, frame.seat = frame.seat, 1 - frame.seat
            s.turns += 1
            begin(s, Task.TURN, s.turn_seat, EMPTY, NONE)
        else:
            frame.at, s.turn_seat = Phase.SCORE, NONE
            fire(s, Trigger.SCORING, NONE)
    elif phase == Phase.SCORE:
        frame.at = Phase.EFFECTS
        score_mission(s, rules, log)
        for seat in range(SEATS):
            emit(log, STANDING, seat, s.rounds, s.sides[seat].points)
        show_table(s, rules, log)
        check_points(s, rules, False)
    elif phase == Phase.EFFECTS:
        frame.at = Phase.TIDY
        fire(s, Trigger.CLEANUP, NONE)
    else:
        frame.at = Phase.POWER
        _tidy(s, rules, log)


@kernel
def activate(s: Battle, piece: int) -> None:
    """A grunt acts just before its parent."""
    seat, grunt = s.pieces[piece].seat, s.pieces[piece].kin
    begin(s, Task.ACTIVATION, seat, EMPTY, piece)
    if stands(s, grunt) and not has(s.activated, grunt):
        begin(s, Task.ACTIVATION, seat, EMPTY, grunt)


@kernel
def advance_turn(s: Battle, frame: Step) -> None:
    follower, s.follower = s.follower, NONE
    activated = frame.flag
    if s.on_table & s.sides[0].pieces == 0 or s.on_table & s.sides[1].pieces == 0:
        pop(s)
    elif stands(s, follower) and not has(s.activated, follower):  # or the round might never end
        activate(s, follower)
    elif activated:
        pop(s)
    else:
        ask(s, frame.seat)


@kernel
def offer_turn(s: Battle, rules: CrisisRules, seat: int, legal: Legal) -> None:
    """A player may pass with fewer characters left to activate than the opponent, and must with none."""
    mine = ready(s, seat)
    offer_each(legal, Choice.ACTIVATE, mine)
    if mine == 0 or count_bits(mine) < count_bits(ready(s, 1 - seat)):
        offer(legal, Choice.DONE)
    offer_active_abilities(s, rules, seat, legal)


@kernel
def answer_turn(s: Battle, rules: CrisisRules, frame: Step, choice: int, log: Log) -> None:
    if kind_of(choice) == Choice.ACTIVATE:
        frame.flag = True
        activate(s, first(choice))
    elif kind_of(choice) == Choice.USE:
        use(s, rules, EMPTY, choice, log)
    else:
        if ready(s, frame.seat):
            emit(log, Event.PASSES, frame.seat)
        pop(s)


@kernel
def advance_activation(s: Battle, rules: CrisisRules, frame: Step, log: Log) -> None:
    """Going down ends an activation."""
    piece = frame.piece
    if frame.at == Acting.OVER or not stands(s, piece):
        s.activated |= 1 << piece
        s.active = NONE
        expire(s, WITH_ACTIVATION, ANYONE)
        pop(s)
    elif frame.at == Acting.START:
        frame.at, s.active, s.last_to_activate = Acting.ACT, piece, frame.seat
        s.actions, s.moved, s.interacted = rules.actions, False, 0
        tell(s, log, Event.ACTIVATES, piece, s.pieces[piece].power, stamina_left(s, rules, piece))
        expire(s, 1 << Until.NEXT_ACTIVATION, piece)
        fire(s, Trigger.ACTIVATION_START, piece)
    elif frame.at == Acting.ACT and s.on_table & s.sides[1 - frame.seat].pieces:
        ask(s, frame.seat)
    else:
        frame.at = Acting.OVER
        if suffers_from(s, piece, Condition.BLEED):
            inflict(s, EMPTY, piece, 1)
        fire(s, Trigger.ACTIVATION_END, piece)


@kernel
def interact_cost(s: Battle, rules: CrisisRules, piece: int, token: int) -> int:
    return 1 + crisis_of(s, rules, token).surcharge * count_bits(s.pieces[piece].tokens)


@kernel
def interaction(s: Battle, rules: CrisisRules, piece: int, token: int) -> tuple[int, int]:
    """The scene and the program of interacting with a token, which is END if that would do nothing."""
    card = crisis_of(s, rules, token).card
    scene = cast(cast(scene_of(card, s.pieces[piece].seat, piece), Role.ACTOR, piece), Role.TOKEN, token)
    script = rules.cards[card].script
    for index in range(script.first, script.end):
        ability = rules.abilities[index]
        if (
            ability.trigger == Trigger.INTERACT
            and holds(s, rules, scene, ability.condition)
            and possible(s, rules, scene, ability.effect)
        ):
            return scene, ability.effect
    return scene, END


@kernel
def offer_moves(s: Battle, rules: CrisisRules, piece: int, legal: Legal) -> None:
    if not s.moved or not has_trait(s, rules, piece, Trait.ONE_MOVE):
        offer_destinations(s, rules, move_action(s, rules, piece), legal)


@kernel
def offer_own_attacks(s: Battle, rules: CrisisRules, piece: int, legal: Legal) -> None:
    offer_attacks(s, rules, piece, piece, team(s, 1 - s.pieces[piece].seat), funds(s, rules, piece), legal)


@kernel
def offer_activation(s: Battle, rules: CrisisRules, piece: int, legal: Legal) -> None:
    """A staggered character's next action must shake that off."""
    each = s.pieces[piece]
    if s.actions > 0 and suffers_from(s, piece, Condition.STAGGER):
        offer(legal, Choice.SHAKE, Condition.STAGGER)
    else:
        if s.actions > 0:
            offer_moves(s, rules, piece, legal)
            offer_own_attacks(s, rules, piece, legal)
            offer_each(legal, Choice.SHAKE, each.conditions)
        offer(legal, Choice.DONE)
    tokens = each.contests & ~s.interacted if weight(s, piece) else 0
    while tokens:
        token = lowest_bit(tokens)
        tokens &= tokens - 1
        if (
            s.tokens[token].holder == NONE
            and each.power >= interact_cost(s, rules, piece, token)
            and interaction(s, rules, piece, token)[1] != END
        ):
            offer(legal, Choice.INTERACT, token)
    offer_active_abilities(s, rules, each.seat, legal)


@kernel
def take_action(s: Battle, rules: CrisisRules, piece: int, choice: int, log: Log) -> None:
    if kind_of(choice) == Choice.MOVE:
        begin_move_action(s, piece, choice)
    elif kind_of(choice) == Choice.ATTACK:
        declare_attack(s, rules, piece, piece, choice, False)
    elif kind_of(choice) == Choice.SHAKE:
        shake(s, piece, 1 << first(choice), log)


@kernel
def answer_activation(s: Battle, rules: CrisisRules, frame: Step, choice: int, log: Log) -> None:
    kind, piece = kind_of(choice), frame.piece
    if kind == Choice.DONE:
        frame.at = Acting.END
    elif kind == Choice.USE:
        use(s, rules, EMPTY, choice, log)
    elif kind == Choice.INTERACT:
        token = first(choice)
        scene, effect = interaction(s, rules, piece, token)
        s.interacted |= 1 << token
        tell(s, log, Event.INTERACTS, piece, s.mission[s.tokens[token].type])
        tell_use(rules, log, frame.seat, crisis_of(s, rules, token).card)
        run_ability(s, scene, effect)
        lose_power(s, piece, interact_cost(s, rules, piece, token), log)
    else:
        s.actions -= 1
        take_action(s, rules, piece, choice, log)
