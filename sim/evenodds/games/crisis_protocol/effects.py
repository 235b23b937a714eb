"""What each effect does."""

from evenodds.engine.compiling import inline, kernel
from evenodds.engine.events import Log, emit
from evenodds.engine.primitives import clear, lowest_bit
from evenodds.games.crisis_protocol.attacks import (
    must_dodge,
    retarget,
    targets_among,
)
from evenodds.games.crisis_protocol.components import NONE, CrisisRules
from evenodds.games.crisis_protocol.dice import (
    MAX_DICE,
    blank_successes,
    reroll,
    roll_again,
    roll_dice,
)
from evenodds.games.crisis_protocol.harm import inflict, innermost, knock_out
from evenodds.games.crisis_protocol.movement import destroy_terrain
from evenodds.games.crisis_protocol.narration import Event, tell
from evenodds.games.crisis_protocol.objectives import award, check_points, hand_token
from evenodds.games.crisis_protocol.prospects import (
    effect_possible,
    possible,
    shakeable,
    subject_of,
    threatened,
)
from evenodds.games.crisis_protocol.reading import (
    amount,
    card_mark,
    holds,
    is_marked,
    listed,
    matching,
    opposing_pool,
    own_pool,
)
from evenodds.games.crisis_protocol.scene import Role, begin, cast, role
from evenodds.games.crisis_protocol.state import (
    DEFENCE,
    DISCARDED,
    FACES,
    OFFENCE,
    Battle,
    Step,
    Task,
    profile,
)
from evenodds.games.crisis_protocol.triggers import listen, mark
from evenodds.games.crisis_protocol.vitals import gain_power, lose_power, open_to, set_conditions, shake
from evenodds.games.crisis_protocol.words import ALL, COUNTING_EFFECTS, Effect, Face
from evenodds.kit.limits import limited
from evenodds.kit.programs import END, Node, branch_lister, program_runner
from evenodds.kit.sets import has

COUNTING = sum(1 << op for op in COUNTING_EFFECTS)


@kernel
def _ask_about(s: Battle, kind: int, seat: int, scene: int, piece: int, at: int) -> Step:
    """Push the frame that carries an effect on. In a crisis's effect, the piece's owner decides."""
    if seat == NONE:
        seat = s.pieces[piece].seat if piece != NONE else s.priority
    frame = begin(s, kind, seat, scene, piece)
    frame.node = at
    return frame


@kernel
def _direct(s: Battle, rules: CrisisRules, scene: int, at: int, piece: int) -> None:
    node, seat = rules.nodes[at], role(scene, Role.SEAT)
    op = node.op
    if op == Effect.CHOOSE:
        most = amount(s, rules, scene, node.c) if node.c != END else 1
        _ask_about(s, Task.CHOOSE, seat, scene, piece, at).amount = most
    elif op == Effect.EACH:
        _ask_about(s, Task.EACH, seat, scene, piece, at).set = matching(s, rules, scene, node.a)
    elif op == Effect.CHOOSE_TERRAIN:
        _ask_about(s, Task.CHOOSE_TERRAIN, seat, scene, piece, at)
    elif op == Effect.EACH_CONTROLLED:
        _ask_about(s, Task.EACH_CONTROLLED, seat, scene, piece, at)
    elif op == Effect.SPEND:
        _ask_about(s, Task.SPEND, NONE, scene, piece, at)
    elif op == Effect.KEEP:
        kept = cast(cast(scene, Role.SELF, piece), Role.SEAT, s.pieces[piece].seat)
        listen(s, rules, node.b, kept, True, node.c)
    elif op == Effect.MARK:
        if not is_marked(s, card_mark(scene), piece):
            mark(s, card_mark(scene), piece, node.b != 0)
    elif op == Effect.TAKE_MOVE:
        _ask_about(s, Task.FREE_MOVE, NONE, scene, piece, at)
    elif op == Effect.TAKE_ATTACK:
        _ask_about(s, Task.FREE_ATTACK, NONE, scene, piece, at)
    elif op == Effect.ATTACK:
        _ask_about(s, Task.EXTRA_ATTACK, NONE, scene, piece, at)
    elif op == Effect.READY:
        s.activated &= ~(1 << piece)
    elif op == Effect.FOLLOW:
        s.follower = piece
    else:
        _ask_about(s, Task.EXTRA_TACTIC, seat, scene, piece, at)


@kernel
def _restore(s: Battle, piece: int, log: Log) -> None:
    each = s.pieces[piece]
    each.damage = each.injured = each.conditions = 0
    tell(s, log, Event.REVIVES, piece)


@kernel
def _affect(s: Battle, rules: CrisisRules, scene: int, at: int, piece: int, log: Log) -> None:
    node = rules.nodes[at]
    op = node.op
    count = max(amount(s, rules, scene, node.b), 0) if op <= Effect.REDUCE else 0
    if op == Effect.REDUCE:
        harm = s.frames[threatened(s)]
        harm.amount = max(0 if count == ALL else harm.amount - count, node.c)
        return
    each = s.pieces[piece]
    if op == Effect.GAIN_POWER:
        s.that_many = gain_power(s, rules, piece, count, log)
    elif op == Effect.LOSE_POWER:
        s.that_many = lose_power(s, piece, count, log)
    elif op == Effect.SUFFER:
        inflict(s, scene, piece, count)
    elif op == Effect.HEAL:
        s.that_many = min(count, each.damage)
        each.damage -= s.that_many
        tell(s, log, Event.HEALS, piece, s.that_many)
    elif op == Effect.CONDITION:
        set_conditions(s, piece, each.conditions | open_to(s, rules, piece, listed(rules, node.b)), log)
    elif op == Effect.SHAKE:
        _ask_about(s, Task.SHAKE, NONE, scene, piece, at).set = shakeable(s, rules, piece, node)
    elif op == Effect.SHAKE_ALL:
        shake(s, piece, each.conditions, log)
    elif op == Effect.TRAIT and node.c:
        each.round_traits |= 1 << node.b
    elif op == Effect.TRAIT:
        each.traits |= 1 << node.b
    elif op == Effect.BORROW:
        each.borrows_within = node.b
    elif op == Effect.TRANSFORM:
        each.transformed = 1 - each.transformed
        tell(s, log, Event.TRANSFORMS, piece)
        shake(s, piece, profile(s, rules, piece).immune[each.transformed], log)
        _ask_about(s, Task.PLACE, NONE, scene, piece, at)
    elif op == Effect.REVIVE:
        _restore(s, piece, log)
    else:
        knock_out(s, rules, scene, piece)


@kernel
def _plain_roll(s: Battle, scene: int, count: int, faces: int) -> None:
    """A roll that is no attack, defence or dodge earns no dice for its crits."""
    piece = role(scene, Role.SELF)
    clear(s.last_roll)
    roll_dice(s.last_roll, s.dice[s.pieces[piece].seat if piece != NONE else s.priority], count)
    s.successes = 0
    for face in range(FACES):
        s.successes += s.last_roll.faces[face] * int(has(faces, face))


@kernel
def _change_dice(s: Battle, rules: CrisisRules, scene: int, at: int, piece: int, log: Log) -> None:
    node, clash, pool = rules.nodes[at], s.clashes[s.clash], own_pool(s, scene)
    op, count = node.op, limited(s, amount(s, rules, scene, node.b), MAX_DICE) if node.b != END else 0
    if op == Effect.ROLL:
        _plain_roll(s, scene, count, listed(rules, node.c))
    elif op == Effect.ADD_DICE:
        pool.added = limited(s, pool.added + count, MAX_DICE)
    elif op == Effect.REROLL:
        s.that_many = reroll(pool, s.dice[s.pieces[pool.piece].seat], count, node.c != 0)
        tell(s, log, Event.REROLLS, pool.piece, s.that_many)
    elif op == Effect.COUNT_FACE:
        pool.worth[node.c] = count
    elif op == Effect.CRIT_DICE:
        pool.crit_dice = count
    elif op == Effect.BLANK:
        s.that_many = blank_successes(opposing_pool(s, scene), count)
    elif op == Effect.CHANGE_DIE:
        _ask_about(s, Task.CHANGE_DIE, NONE, scene, pool.piece, at)
    elif op == Effect.FAIL_TO_CRIT:
        pool.faces[Face.FAIL] -= 1
        pool.faces[Face.CRIT] += 1
    elif op == Effect.COVER:
        clash.cover = True
    elif op == Effect.REROLL_BOTH:
        for end in (OFFENCE, DEFENCE):
            roll_again(clash.pools[end], s.dice[s.pieces[clash.pools[end].piece].seat])
    elif op == Effect.RETARGET:
        retarget(s, piece, log)
    elif op == Effect.FIX_DEFENCE:
        clash.fixed = True
    else:
        defender = 1 << clash.pools[DEFENCE].piece
        clash.cancelled = targets_among(s, rules, clash.origin, clash.card, defender, False) == 0


@kernel
def _move(s: Battle, rules: CrisisRules, scene: int, at: int, piece: int, log: Log) -> None:
    node, seat, feature = rules.nodes[at], role(scene, Role.SEAT), role(scene, Role.TERRAIN)
    op = node.op
    if op <= Effect.THROW:
        kind = Task.ADVANCE if op == Effect.ADVANCE else Task.PUSH if op == Effect.PUSH else Task.THROW
        _ask_about(s, kind, 1 - s.pieces[piece].seat if node.d else seat, scene, piece, at)
    elif op == Effect.PLACE:
        _ask_about(s, Task.PLACE, seat, scene, piece, at)
    elif op == Effect.RETURN_GRUNT:
        _restore(s, s.pieces[piece].kin, log)
        _ask_about(s, Task.PLACE, seat, scene, s.pieces[piece].kin, at)
    elif op == Effect.THROW_TERRAIN:
        _ask_about(s, Task.THROW_TERRAIN, seat, scene, piece, at)
    else:
        if op == Effect.COLLIDE:
            must_dodge(s, rules, scene, piece, s.terrain[feature].size)
        destroy_terrain(s, scene, feature, log)


@kernel
def _handle_tokens(s: Battle, rules: CrisisRules, scene: int, node: Node, piece: int, log: Log) -> None:
    op, seat, token = node.op, role(scene, Role.SEAT), role(scene, Role.TOKEN)
    if op == Effect.PICK_UP:
        hand_token(s, token, piece, log)
    elif op == Effect.PASS_TOKEN:
        hand_token(s, lowest_bit(s.pieces[role(scene, Role.SELF)].tokens), piece, log)
    elif op == Effect.CONTROL:
        s.tokens[token].controller = seat
        emit(log, Event.CONTROLS, seat)
    elif op == Effect.OWNER_DROPS:
        drop = s.frames[innermost(s, Task.DROP)]
        drop.seat, drop.amount = s.pieces[drop.piece].seat, max(drop.amount, node.b)
    elif op == Effect.DISCARD_TOKENS:
        while s.pieces[piece].tokens:
            hand_token(s, lowest_bit(s.pieces[piece].tokens), DISCARDED, log)
    else:
        award(s, s.pieces[piece].seat, amount(s, rules, scene, node.b), log)
        if s.turn_seat != NONE:  # in Cleanup both sides score at once
            check_points(s, rules, False)


@kernel
def _perform(s: Battle, rules: CrisisRules, frame: Step, at: int, log: Log) -> None:
    scene, node = frame.scene, rules.nodes[at]
    op = node.op
    if not effect_possible(s, rules, scene, at):
        s.that_many = 0 if has(COUNTING, op) else s.that_many
        return
    piece = subject_of(s, scene, node)
    if op < Effect.GAIN_POWER:
        _direct(s, rules, scene, at, piece)
    elif op < Effect.ADD_DICE:
        _affect(s, rules, scene, at, piece, log)
    elif op < Effect.ADVANCE:
        _change_dice(s, rules, scene, at, piece, log)
    elif op < Effect.PICK_UP:
        _move(s, rules, scene, at, piece, log)
    else:
        _handle_tokens(s, rules, scene, node, piece, log)


@kernel
def _frame_holds(s: Battle, rules: CrisisRules, frame: Step, condition: int) -> bool:
    return holds(s, rules, frame.scene, condition)


@kernel
def _frame_possible(s: Battle, rules: CrisisRules, frame: Step, at: int) -> bool:
    return possible(s, rules, frame.scene, at)


_run_step = program_runner(_frame_holds, _perform)
offer_branches = branch_lister(_frame_possible)


@inline
def run_program(s: Battle, rules: CrisisRules, frame: Step, log: Log) -> None:
    if frame.flag:
        frame.flag, s.that_many, s.successes = False, 0, 0
        clear(s.last_roll)
    _run_step(s, rules, frame, log)
