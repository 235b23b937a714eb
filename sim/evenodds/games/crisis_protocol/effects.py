"""What each effect does, and whether it could do anything now."""

from evenodds.engine.choices import Legal
from evenodds.engine.compiling import kernel
from evenodds.engine.events import Log, emit
from evenodds.engine.primitives import clear, lowest_bit
from evenodds.games.crisis_protocol.attacks import (
    can_target,
    must_dodge,
    offer_attack,
    offer_attacks,
    retarget,
    targets_among,
)
from evenodds.games.crisis_protocol.components import NONE, CrisisRules
from evenodds.games.crisis_protocol.dice import (
    MAX_DICE,
    blank_successes,
    misses,
    reroll,
    roll_again,
    roll_dice,
)
from evenodds.games.crisis_protocol.harm import inflict, innermost, knock_out
from evenodds.games.crisis_protocol.movement import can_be_moved, destroy_terrain
from evenodds.games.crisis_protocol.narration import Event, tell
from evenodds.games.crisis_protocol.objectives import award, can_carry, check_points, hand_token
from evenodds.games.crisis_protocol.reading import (
    amount,
    card_mark,
    holds,
    is_marked,
    listed,
    matching,
    matching_terrain,
    opposing_pool,
    own_pool,
    who,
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
    has,
    profile,
    stamina_left,
    stands,
    team,
)
from evenodds.games.crisis_protocol.triggers import keeps, listen, mark
from evenodds.games.crisis_protocol.vitals import gain_power, lose_power, open_to, set_conditions, shake
from evenodds.games.crisis_protocol.words import Effect, Face, Who
from evenodds.kit.programs import END, Control, Node, branch_lister, program_runner

# The effects whose first slot is a character, which must be standing.
ON_A_PIECE = sum(
    1 << op
    for op in Effect
    if op.name
    in "SPEND KEEP MARK ATTACK READY FOLLOW GAIN_POWER LOSE_POWER SUFFER HEAL CONDITION SHAKE SHAKE_ALL TRAIT "
    "BORROW TRANSFORM REVIVE KNOCK_OUT RETARGET ADVANCE PUSH THROW PLACE COLLIDE PASS_TOKEN DISCARD_TOKENS "
    "SCORE".split()
)


@kernel
def threatened(s: Battle) -> int:
    """The depth of the frame whose damage can still be reduced: damage, or a collision."""
    return max(innermost(s, Task.DAMAGE), innermost(s, Task.DODGE), innermost(s, Task.COLLISION))


@kernel
def shakeable(s: Battle, rules: CrisisRules, piece: int, node: Node) -> int:
    return s.pieces[piece].conditions & (listed(rules, node.b) if node.b != END else -1)


@kernel
def extra_origin(s: Battle, scene: int, node: Node) -> int:
    return who(s, scene, node.c if node.c else node.a)


@kernel
def _extra_foes(s: Battle, rules: CrisisRules, scene: int, node: Node) -> int:
    foes = team(s, 1 - s.pieces[who(s, scene, node.a)].seat)
    return foes & matching(s, rules, scene, node.d) if node.d != END else foes


@kernel
def _extra_targets(s: Battle, rules: CrisisRules, scene: int, node: Node, card: int) -> int:
    origin, any_range = extra_origin(s, scene, node), node.e != 0
    if not stands(s, origin) or not rules.cards[card].enabled:
        return 0
    return targets_among(s, rules, origin, card, _extra_foes(s, rules, scene, node), any_range)


@kernel
def offer_extra_attacks(s: Battle, rules: CrisisRules, scene: int, node: Node, legal: Legal) -> None:
    """The attack that the effect names, or else any of the character's own that cost nothing."""
    origin, card = extra_origin(s, scene, node), node.b
    if card != NONE:
        offer_attack(s, rules, origin, card, _extra_targets(s, rules, scene, node, card), legal)
    elif stands(s, origin):
        offer_attacks(s, rules, who(s, scene, node.a), origin, _extra_foes(s, rules, scene, node), 0, legal)


@kernel
def _dice_possible(s: Battle, rules: CrisisRules, scene: int, node: Node) -> bool:
    op, clash = node.op, s.clashes[s.clash]
    if op == Effect.ROLL or s.clash == 0:
        return op == Effect.ROLL
    if op == Effect.REROLL:
        return misses(own_pool(s, scene), node.c != 0) > 0 and amount(s, rules, scene, node.b) > 0
    if op == Effect.FAIL_TO_CRIT:
        return own_pool(s, scene).faces[Face.FAIL] > 0
    if op in (Effect.BLANK, Effect.ADD_DICE):
        return amount(s, rules, scene, node.b) != 0
    if op == Effect.RETARGET:
        return clash.card != NONE and not has(clash.targeted, who(s, scene, node.a))
    return clash.card != NONE or op not in (Effect.REROLL_BOTH, Effect.RECHECK)


@kernel
def _possible(s: Battle, rules: CrisisRules, scene: int, at: int) -> bool:
    """For an effect that chooses nobody."""
    node = rules.nodes[at]
    op, me, token = node.op, role(scene, Role.SELF), role(scene, Role.TOKEN)
    if op <= Control.NOTHING:
        return True
    piece = who(s, scene, node.a) if has(ON_A_PIECE, op) else me
    if has(ON_A_PIECE, op) and not stands(s, piece):
        return False
    if Effect.ADD_DICE <= op <= Effect.ROLL:
        return _dice_possible(s, rules, scene, node)
    if Effect.ADVANCE <= op <= Effect.PLACE:
        return can_be_moved(s, rules, scene, piece, op)
    if Effect.THROW_TERRAIN <= op <= Effect.COLLIDE:
        feature = role(scene, Role.TERRAIN)
        return feature != NONE and has(s.standing_terrain, feature) and stands(s, piece)
    if op == Effect.KEEP:
        return not keeps(s, node.b, piece)
    if op == Effect.ATTACK:
        return node.b == NONE or _extra_targets(s, rules, scene, node, node.b) != 0
    if op == Effect.HEAL:
        return s.pieces[piece].damage > 0 and stamina_left(s, rules, piece) > 0
    if op == Effect.SHAKE:
        return shakeable(s, rules, piece, node) != 0
    if op == Effect.CONDITION:
        return open_to(s, rules, piece, listed(rules, node.b)) != 0
    if op == Effect.REDUCE:
        return threatened(s) != NONE and s.frames[threatened(s)].amount > node.c
    if op in (Effect.TAKE_MOVE, Effect.TAKE_ATTACK):
        return stands(s, me)
    if op == Effect.RETURN_GRUNT:
        grunt = who(s, scene, Who.OWN_GRUNT)
        return grunt != NONE and not has(s.on_table, grunt) and stands(s, me)
    if op == Effect.PICK_UP:
        return token != NONE and s.tokens[token].holder == NONE and stands(s, me) and can_carry(s, rules, me)
    if op == Effect.PASS_TOKEN:
        return me != NONE and s.pieces[me].tokens != 0 and can_carry(s, rules, piece)
    if op == Effect.CONTROL:
        return token != NONE and role(scene, Role.SEAT) != NONE
    return op != Effect.OWNER_DROPS or innermost(s, Task.DROP) != NONE


@kernel
def candidates(s: Battle, rules: CrisisRules, scene: int, node: Node) -> int:
    """Those whom a `choose` may pick: they pass its filters, and its first effect can touch them."""
    found = rest = matching(s, rules, scene, node.a)
    while rest:
        piece = lowest_bit(rest)
        rest &= rest - 1
        if not _possible(s, rules, cast(scene, Role.IT, piece), node.b):
            found &= ~(1 << piece)
    return found


@kernel
def _choice_possible(s: Battle, rules: CrisisRules, scene: int, at: int) -> bool:
    node = rules.nodes[at]
    if node.op == Effect.CHOOSE:
        rest = matching(s, rules, scene, node.a)
        while rest and not _possible(s, rules, cast(scene, Role.IT, lowest_bit(rest)), node.b):
            rest &= rest - 1
        return rest != 0
    if node.op == Effect.EACH:
        return matching(s, rules, scene, node.a) != 0
    if node.op == Effect.CHOOSE_TERRAIN:
        return matching_terrain(s, rules, scene, node.a) != 0
    return _possible(s, rules, scene, at)


@kernel
def possible(s: Battle, rules: CrisisRules, scene: int, at: int) -> bool:
    """Whether a program's first effect could do anything. An ability that could not is never offered."""
    if rules.nodes[at].op != Control.EITHER:
        return _choice_possible(s, rules, scene, at)
    branch = rules.nodes[at].a
    while branch != END:
        declines = rules.nodes[branch].a != 0
        if not declines and _choice_possible(s, rules, scene, rules.nodes[branch].next):
            return True
        branch = rules.nodes[branch].other
    return False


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
        harm.amount = max(harm.amount - count, node.c)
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
    op, count = node.op, min(amount(s, rules, scene, node.b), MAX_DICE) if node.b != END else 0
    if op == Effect.ROLL:
        _plain_roll(s, scene, count, listed(rules, node.c))
    elif op == Effect.ADD_DICE:
        pool.added = min(max(pool.added + count, -MAX_DICE), MAX_DICE)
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
        clash.cancelled = not can_target(
            s, rules, clash.origin, clash.card, clash.pools[DEFENCE].piece, False
        )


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
    if not _choice_possible(s, rules, scene, at):
        s.that_many = 0
        return
    piece = who(s, scene, node.a) if has(ON_A_PIECE, op) else role(scene, Role.SELF)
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


run_program = program_runner(_frame_holds, _perform)
offer_branches = branch_lister(_frame_possible)
