"""The game as the engine sees it: each kind of frame goes on, asks and is answered here."""

from evenodds.engine.choices import Legal, first, kind_of, offer, second
from evenodds.engine.compiling import kernel
from evenodds.engine.events import Log, emit
from evenodds.engine.primitives import count_bits, lowest_bit
from evenodds.engine.streams import start
from evenodds.games.crisis_protocol.abilities import advance_trigger, offer_reactions, use
from evenodds.games.crisis_protocol.attacks import (
    advance_attack,
    advance_dodge,
    advance_series,
    declare_attack,
    strike,
)
from evenodds.games.crisis_protocol.choosing import (
    advance_choose,
    advance_each,
    advance_each_controlled,
    answer_spending,
    offer_die_changes,
    offer_spending,
    pick,
    still_to_choose,
)
from evenodds.games.crisis_protocol.components import EXTRACT, NONE, ROSTER_SIZE, SEATS, SECURE, CrisisRules
from evenodds.games.crisis_protocol.destinations import offer_drops
from evenodds.games.crisis_protocol.effects import offer_branches, run_program
from evenodds.games.crisis_protocol.harm import advance_damage, advance_drop, drop_token
from evenodds.games.crisis_protocol.mission import (
    advance_mission,
    answer_mission,
    lay_terrain,
    offer_mission,
    roll_priority,
)
from evenodds.games.crisis_protocol.movement import (
    advance_collision,
    advance_move,
    arrive,
    let_fly,
    offer_effect_moves,
    offer_slides,
)
from evenodds.games.crisis_protocol.narration import Event
from evenodds.games.crisis_protocol.prospects import extra_origin, offer_extra_attacks
from evenodds.games.crisis_protocol.reading import matching_terrain, own_pool
from evenodds.games.crisis_protocol.rounds import (
    advance_activation,
    advance_round,
    advance_turn,
    answer_activation,
    answer_turn,
    offer_activation,
    offer_moves,
    offer_own_attacks,
    offer_turn,
    take_action,
)
from evenodds.games.crisis_protocol.scene import EMPTY, Role, begin, cast, run
from evenodds.games.crisis_protocol.squads import (
    advance_deployment,
    advance_leadership,
    advance_muster,
    answer_muster,
    deploy,
    offer_deployment,
    offer_leaderships,
    offer_muster,
    open_tactics,
    take_leadership,
    take_tactic,
    unseal,
)
from evenodds.games.crisis_protocol.state import Battle, BattleRow, Choice, Step, Task
from evenodds.kit.agenda import PROGRAM, ask, current, pop, resolver, resume
from evenodds.kit.programs import END, take_branch
from evenodds.kit.sets import offer_each

DICE, CHANCE = 0, 1  # the purposes of the streams


@kernel
def _advance_setup(s: Battle, rules: CrisisRules, frame: Step, log: Log) -> None:
    if frame.kind == Task.MISSION:
        advance_mission(s, rules, frame)
    elif frame.kind == Task.MUSTER:
        advance_muster(s, rules, frame, log)
    elif frame.kind == Task.DEPLOY:
        advance_deployment(s, frame)
    else:
        advance_leadership(s, rules, frame, log)


@kernel
def _advance(s: Battle, rules: CrisisRules, frame: Step, log: Log) -> None:
    kind = frame.kind
    if kind == PROGRAM:
        run_program(s, rules, frame, log)
    elif kind == Task.TRIGGER:
        advance_trigger(s, rules, frame, log)
    elif kind == Task.ATTACK:
        advance_attack(s, rules, frame, log)
    elif kind == Task.ACTIVATION:
        advance_activation(s, rules, frame, log)
    elif kind == Task.DAMAGE:
        advance_damage(s, rules, frame, log)
    elif kind == Task.TURN:
        advance_turn(s, frame)
    elif kind == Task.ROUND:
        advance_round(s, rules, frame, log)
    elif kind == Task.SERIES:
        advance_series(s, rules, frame, log)
    elif kind == Task.MOVE_ACTION:
        advance_move(s, rules, frame, log)
    elif kind == Task.DODGE:
        advance_dodge(s, rules, frame, log)
    elif kind == Task.COLLISION:
        advance_collision(s, rules, frame, log)
    elif kind == Task.DROP:
        advance_drop(s, frame)
    elif kind == Task.CHOOSE:
        advance_choose(s, rules, frame)
    elif kind == Task.EACH:
        advance_each(s, rules, frame)
    elif kind == Task.EACH_CONTROLLED:
        advance_each_controlled(s, rules, frame)
    elif kind <= Task.LEADERSHIP:
        _advance_setup(s, rules, frame, log)
    else:
        ask(s, frame.seat)


resolve = resolver(_advance)


@kernel
def _offer_setup(s: Battle, rules: CrisisRules, frame: Step, legal: Legal) -> None:
    if frame.kind == Task.MISSION:
        offer_mission(s, rules, frame, legal)
    elif frame.kind == Task.MUSTER:
        offer_muster(s, rules, s.seat, legal)
    elif frame.kind == Task.DEPLOY:
        offer_deployment(s, rules, frame, legal)
    elif frame.kind == Task.LEADERSHIP:
        offer_leaderships(s, rules, s.seat, legal)
    else:
        offer_each(legal, Choice.TACTIC, open_tactics(s, rules, s.seat))
        offer(legal, Choice.DONE)


@kernel
def _offer_for_effect(s: Battle, rules: CrisisRules, frame: Step, legal: Legal) -> None:
    kind, scene, piece, node = frame.kind, frame.scene, frame.piece, rules.nodes[frame.node]
    if kind in (Task.ADVANCE, Task.PLACE):
        offer_effect_moves(s, rules, scene, piece, node, legal)
    elif kind in (Task.PUSH, Task.THROW, Task.THROW_TERRAIN):
        offer_slides(s, rules, scene, piece, node, legal)
    elif kind == Task.CHOOSE:
        offer_each(legal, Choice.PIECE, still_to_choose(s, rules, frame))
        if node.c != END:
            offer(legal, Choice.DONE)
    elif kind == Task.CHOOSE_TERRAIN:
        offer_each(legal, Choice.TERRAIN, matching_terrain(s, rules, scene, node.a))
    elif kind == Task.SPEND:
        offer_spending(s, rules, frame, legal)
    elif kind == Task.SHAKE:
        offer_each(legal, Choice.SHAKE, frame.set)
    elif kind == Task.CHANGE_DIE:
        offer_die_changes(s, frame, legal)
    else:
        if kind == Task.FREE_MOVE:
            offer_moves(s, rules, piece, legal)
        elif kind == Task.FREE_ATTACK:
            offer_own_attacks(s, rules, piece, legal)
        else:
            offer_extra_attacks(s, rules, scene, node, legal)
        offer(legal, Choice.DONE)


@kernel
def legal_choices(s: Battle, rules: CrisisRules, legal: Legal) -> None:
    frame: Step = current(s)
    kind = frame.kind
    if kind == Task.ACTIVATION:
        offer_activation(s, rules, frame.piece, legal)
    elif kind == Task.TURN:
        offer_turn(s, rules, frame.seat, legal)
    elif kind == Task.TRIGGER:
        offer_reactions(s, rules, frame, legal)
    elif kind == PROGRAM:
        offer_branches(s, rules, frame, legal)
    elif kind == Task.SERIES:
        offer_each(legal, Choice.PIECE, frame.set)
    elif kind == Task.DROP:
        offer_drops(s, rules, frame.piece, frame.amount, frame.seat, legal)
    elif kind <= Task.EXTRA_TACTIC:
        _offer_setup(s, rules, frame, legal)
    else:
        _offer_for_effect(s, rules, frame, legal)


@kernel
def _answer_setup(s: Battle, rules: CrisisRules, frame: Step, choice: int, log: Log) -> None:
    if frame.kind == Task.MISSION:
        answer_mission(s, rules, frame, choice, log)
    elif frame.kind == Task.MUSTER:
        answer_muster(s.sides[s.seat], choice)
    elif frame.kind == Task.DEPLOY:
        deploy(s, rules, frame, choice, log)
    elif kind_of(choice) == Choice.LEADERSHIP:
        take_leadership(s, rules, s.seat, choice, log)


@kernel
def _answer_once(s: Battle, rules: CrisisRules, frame: Step, choice: int, log: Log) -> None:
    """The frames that are done with after one answer."""
    kind, scene, piece, node = frame.kind, frame.scene, frame.piece, rules.nodes[frame.node]
    pop(s)
    if kind_of(choice) == Choice.DONE:
        return
    if kind in (Task.ADVANCE, Task.PLACE):
        arrive(s, rules, piece, choice, kind == Task.PLACE, log)
    elif kind == Task.CHOOSE_TERRAIN:
        run(s, cast(scene, Role.TERRAIN, first(choice)), node.b)
    elif kind == Task.EXTRA_ATTACK:
        declare_attack(s, rules, piece, extra_origin(s, scene, node), choice, True)
    elif kind == Task.EXTRA_TACTIC:
        take_tactic(s, rules, s.seat, first(choice), log)
    elif kind == Task.CHANGE_DIE:
        own_pool(s, scene).faces[first(choice)] -= 1
        own_pool(s, scene).faces[second(choice)] += 1
    else:
        take_action(s, rules, piece, choice, log)


@kernel
def apply(s: Battle, rules: CrisisRules, choice: int, log: Log) -> None:
    resume(s)
    frame: Step = current(s)
    kind, declined = frame.kind, kind_of(choice) == Choice.DONE
    if kind == Task.ACTIVATION:
        answer_activation(s, rules, frame, choice, log)
    elif kind == Task.TURN:
        answer_turn(s, rules, frame, choice, log)
    elif kind == Task.TRIGGER:
        if not declined:
            use(s, rules, frame.scene, choice, log)
    elif kind == PROGRAM:
        take_branch(rules, frame, choice)
    elif kind == Task.SERIES:
        strike(s, rules, frame, first(choice), log)
    elif kind == Task.DROP:
        drop_token(s, rules, frame, choice, log)
    elif kind == Task.SPEND:
        answer_spending(s, rules, frame, choice, log)
    elif kind == Task.CHOOSE and not declined:
        pick(s, rules, frame, first(choice))
    elif kind_of(choice) == Choice.AIM:
        let_fly(s, rules, frame, choice, log)
    elif kind <= Task.LEADERSHIP:
        _answer_setup(s, rules, frame, choice, log)
    else:
        _answer_once(s, rules, frame, choice, log)
    resolve(s, rules, log)


@kernel
def redeal(s: Battle, rules: CrisisRules, seat: int) -> None:
    """All that is ever hidden is the other seat's sealed squad, which that seat then chooses afresh."""
    for each in range(SEATS):
        start(s.dice[each], s.key, DICE, each)
    start(s.chance, s.key, CHANCE)
    if s.piece_count == 0:
        unseal(s.sides[1 - seat])


@kernel
def setup(s: Battle, rules: CrisisRules, log: Log) -> None:
    resume(s)
    for seat in range(SEATS):
        redeal(s, rules, seat)
    s.active = s.follower = s.turn_seat = s.last_to_activate = s.round_priority = NONE
    lay_terrain(s, rules)
    s.priority = s.draft_priority = roll_priority(s, rules.draft_priority)
    emit(log, Event.DRAFT_PRIORITY, s.priority)
    for kind in (Task.ROUND, Task.LEADERSHIP, Task.DEPLOY, Task.MUSTER, Task.MISSION):
        begin(s, kind, s.priority, EMPTY, NONE)
    resolve(s, rules, log)


@kernel
def outcome(s: Battle, rules: CrisisRules, row: BattleRow) -> None:
    row.secure, row.extract, row.threat = s.mission[SECURE], s.mission[EXTRACT], s.threat
    row.draft_priority, row.round_priority = s.draft_priority, s.round_priority
    for seat in range(SEATS):
        player, squad = s.sides[seat], s.sides[seat].squad
        row.score[seat], row.affiliation[seat] = player.points, player.affiliation
        row.knocked_out[seat] = count_bits(player.pieces & ~s.on_table & ~s.grunts)
        for slot in range(ROSTER_SIZE):
            row.character[seat][slot] = lowest_bit(squad) if squad else NONE
            squad &= squad - 1
