"""Whether an effect could do anything now, and to whom."""

from evenodds.engine.choices import Legal
from evenodds.engine.compiling import inline, kernel
from evenodds.engine.primitives import lowest_bit
from evenodds.games.crisis_protocol.attacks import (
    offer_attack,
    offer_attacks,
    targets_among,
)
from evenodds.games.crisis_protocol.components import NONE, CrisisRules
from evenodds.games.crisis_protocol.dice import (
    misses,
)
from evenodds.games.crisis_protocol.harm import innermost
from evenodds.games.crisis_protocol.movement import can_be_moved
from evenodds.games.crisis_protocol.objectives import can_carry
from evenodds.games.crisis_protocol.reading import (
    amount,
    holds,
    listed,
    matching,
    matching_terrain,
    own_pool,
    who,
)
from evenodds.games.crisis_protocol.scene import Role, cast, role
from evenodds.games.crisis_protocol.state import Battle, Task, stamina_left, stands, team
from evenodds.games.crisis_protocol.triggers import keeps
from evenodds.games.crisis_protocol.vitals import open_to
from evenodds.games.crisis_protocol.words import Amount, Effect, Face, Who
from evenodds.kit.programs import END, Control, Node
from evenodds.kit.sets import has
from evenodds.kit.walking import finder

# The effects whose first slot is a character, which must be standing.
ON_A_PIECE = sum(
    1 << op
    for op in Effect
    if op.name
    in "SPEND KEEP MARK ATTACK READY FOLLOW GAIN_POWER LOSE_POWER SUFFER HEAL CONDITION SHAKE SHAKE_ALL TRAIT "
    "BORROW TRANSFORM REVIVE KNOCK_OUT RETARGET ADVANCE PUSH THROW PLACE COLLIDE PASS_TOKEN DISCARD_TOKENS "
    "SCORE".split()
)


@inline
def subject_of(s: Battle, scene: int, node: Node) -> int:
    """The piece that an effect befalls."""
    return who(s, scene, node.a) if has(ON_A_PIECE, node.op) else role(scene, Role.SELF)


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
    piece = subject_of(s, scene, node)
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
def effect_possible(s: Battle, rules: CrisisRules, scene: int, at: int) -> bool:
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
        return effect_possible(s, rules, scene, at)
    branch = rules.nodes[at].a
    while branch != END:
        declines = rules.nodes[branch].a != 0
        if not declines and effect_possible(s, rules, scene, rules.nodes[branch].next):
            return True
        branch = rules.nodes[branch].other
    return False


@kernel
def _stands_alone(s: Battle, rules: CrisisRules, scene: int, at: int) -> bool:
    """Whether an effect could do anything if those before it did not."""
    node = rules.nodes[at]
    echoes = Effect.GAIN_POWER <= node.op <= Effect.HEAL and rules.nodes[node.b].op == Amount.THAT_MANY
    return not echoes and effect_possible(s, rules, scene, at)


# A compulsory ability resolves if any of its effects can.
any_possible = finder(_stands_alone, holds)
