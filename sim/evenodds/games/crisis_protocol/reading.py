"""Reading the table for an ability: who is meant, who passes a filter, amounts and conditions."""

from evenodds.engine.compiling import inline, kernel
from evenodds.engine.primitives import count_bits, lowest_bit
from evenodds.games.crisis_protocol.battlefield import (
    larger_terrain,
    near_token,
    pieces_within,
    terrain_near,
)
from evenodds.games.crisis_protocol.components import NONE, CrisisRules, Kind
from evenodds.games.crisis_protocol.scene import Role, card_of, role
from evenodds.games.crisis_protocol.state import (
    DEFENCE,
    OFFENCE,
    Battle,
    Pool,
    alone,
    has_trait,
    profile,
    standing,
    stands,
)
from evenodds.games.crisis_protocol.words import Amount, Filter, Site, Test, Who
from evenodds.kit.programs import END, Node, condition_reader
from evenodds.kit.sets import has


@inline
def end_of_clash(s: Battle, scene: int) -> int:
    """OFFENCE or DEFENCE: the part that the actor has in the innermost attack or dodge."""
    return OFFENCE if s.clashes[s.clash].pools[OFFENCE].piece == role(scene, Role.ACTOR) else DEFENCE


@inline
def own_pool(s: Battle, scene: int) -> Pool:
    return s.clashes[s.clash].pools[end_of_clash(s, scene)]


@inline
def opposing_pool(s: Battle, scene: int) -> Pool:
    return s.clashes[s.clash].pools[1 - end_of_clash(s, scene)]


@inline
def who(s: Battle, scene: int, word: int) -> int:
    """The piece that a word stands for, or NONE. A word that is left out means self."""
    if word <= Who.PARTNER:
        return role(scene, max(word, 1))
    if word >= Who.PARENT:
        me = role(scene, Role.SELF)
        return s.pieces[me].kin if me != NONE else NONE
    if s.clash == 0:
        return NONE
    if word == Who.OPPONENT:
        return opposing_pool(s, scene).piece
    return s.clashes[s.clash].pools[OFFENCE if word == Who.ATTACKER else DEFENCE].piece


@kernel
def listed(rules: CrisisRules, at: int) -> int:
    """A list of faces or conditions as a set."""
    members = 0
    while at != END:
        members |= 1 << rules.nodes[at].op - 1
        at = rules.nodes[at].next
    return members


@kernel
def _shows(rules: CrisisRules, pool: Pool, at: int) -> bool:
    """A face that is listed twice needs two dice."""
    while at != END:
        face, needed, later = rules.nodes[at].op, 0, at
        while later != END:
            needed += int(rules.nodes[later].op == face)
            later = rules.nodes[later].next
        if pool.faces[face - 1] < needed:
            return False
        at = rules.nodes[at].next
    return True


@inline
def card_mark(scene: int) -> int:
    """The key of a card's own marks. Limits are marked with their ability, which is positive."""
    return -1 - card_of(scene)


@kernel
def is_marked(s: Battle, key: int, piece: int) -> bool:
    found = False
    for index in range(s.mark_count):
        found |= s.marks[index].key == key and s.marks[index].piece == piece
    return found


@kernel
def _near_secure(s: Battle, rules: CrisisRules, piece: int, range_: int) -> bool:
    found = False
    for token in range(s.token_count):
        found |= has(s.secures, token) and near_token(s, rules, piece, token, range_)
    return found


@kernel
def _near(s: Battle, rules: CrisisRules, pieces: int, anchor: int, range_: int) -> int:
    return (
        pieces_within(s, rules, pieces, anchor, range_) if anchor != NONE and has(s.on_table, anchor) else 0
    )


@kernel
def _passes(s: Battle, rules: CrisisRules, scene: int, node: Node, piece: int) -> bool:
    op, each, character = node.op, s.pieces[piece], profile(s, rules, piece)
    if op == Filter.NAMED:
        return node.a in (character.name, character.alter_ego)
    if op == Filter.SIZE:
        return character.size <= node.a
    if op == Filter.NO_LARGER:
        me = role(scene, Role.SELF)
        return me != NONE and character.size <= profile(s, rules, me).size
    if op == Filter.THREAT:
        return character.threat <= node.a
    if op == Filter.INJURED:
        return each.injured != 0
    if op == Filter.HOLDING:
        return count_bits(each.tokens) >= node.a
    if op == Filter.POWERED:
        return each.power >= node.a
    if op == Filter.TRAIT:
        return has_trait(s, rules, piece, node.a)
    if op == Filter.MEMBER:
        return has(character.affiliations, node.a)
    if op == Filter.LEADER:
        return s.sides[each.seat].leader == piece
    if op == Filter.LEADERSHIP:
        return character.leads != 0
    if op == Filter.WITHIN_OF_TOKEN:
        token = role(scene, Role.TOKEN)
        return token != NONE and near_token(s, rules, piece, token, node.a)
    if op == Filter.NEAR_SECURE:
        return _near_secure(s, rules, piece, node.a)
    return is_marked(s, card_mark(scene), piece)


@kernel
def _passing(s: Battle, rules: CrisisRules, scene: int, node: Node, pieces: int) -> int:
    """A set that holds, of these pieces, just those that pass one filter."""
    op, seat, me = node.op, role(scene, Role.SEAT), role(scene, Role.SELF)
    if op in (Filter.ALLY, Filter.ENEMY):
        allies = s.sides[seat].pieces if seat != NONE else 0
        return allies if op == Filter.ALLY else ~allies
    if op == Filter.WITHIN:
        return _near(s, rules, pieces, who(s, scene, node.b), node.a)
    if op == Filter.OTHER:
        return ~alone(me)
    if op == Filter.ACTIVE:
        return alone(s.active)
    if op == Filter.IS:
        return alone(who(s, scene, node.a))
    if op == Filter.ACTIVATED:
        return s.activated
    if op == Filter.CHARACTER:
        return pieces
    if op == Filter.WITHIN_PAID:
        return _near(s, rules, pieces, me, role(scene, Role.PAID))
    if op == Filter.WITHIN_OF_FAMILY:
        grunt = who(s, scene, Who.OWN_GRUNT)
        return _near(s, rules, pieces, me, node.a) | _near(s, rules, pieces, grunt, node.a)
    found = 0
    while pieces:
        piece = lowest_bit(pieces)
        pieces &= pieces - 1
        found |= int(_passes(s, rules, scene, node, piece)) << piece
    return found


@kernel
def _filtered(s: Battle, rules: CrisisRules, scene: int, at: int, pieces: int) -> int:
    while at != END and pieces:
        node, wanted = rules.nodes[at], True
        at = node.next
        while node.op == Filter.NON:
            node, wanted = rules.nodes[node.a], not wanted
        passing = _passing(s, rules, scene, node, pieces)
        pieces &= passing if wanted else ~passing
    return pieces


@inline
def fits_filters(s: Battle, rules: CrisisRules, scene: int, at: int, piece: int) -> bool:
    return _filtered(s, rules, scene, at, 1 << piece) != 0


@kernel
def matching(s: Battle, rules: CrisisRules, scene: int, at: int) -> int:
    """The pieces that pass. The dazed never do, and a tactic cannot choose its own side's grunts."""
    pieces = standing(s)
    if s.grunts and rules.cards[card_of(scene)].kind == Kind.TACTIC:
        pieces &= ~(s.grunts & s.sides[role(scene, Role.SEAT)].pieces)
    return _filtered(s, rules, scene, at, pieces)


@kernel
def matching_terrain(s: Battle, rules: CrisisRules, scene: int, at: int) -> int:
    """Only interactive terrain can be chosen."""
    found, me = s.standing_terrain & rules.interactive, role(scene, Role.SELF)
    while at != END and found:
        node = rules.nodes[at]
        at = node.next
        if node.op == Site.WITHIN:
            anchor = who(s, scene, node.b)
            found = terrain_near(s, rules, found, anchor, node.a) if anchor != NONE else 0
        elif node.op == Site.SIZE:
            found &= ~larger_terrain(s, max(node.a, 0))
        else:
            found &= ~larger_terrain(s, profile(s, rules, me).size - 1 if me != NONE else 0)
    return found


@kernel
def amount(s: Battle, rules: CrisisRules, scene: int, at: int) -> int:
    node = rules.nodes[at]
    op = node.op
    if op == Amount.NUMBER:
        return node.a
    if op == Amount.PAID:
        return max(role(scene, Role.PAID), 0)
    if op == Amount.DEALT:
        return s.clashes[s.clash].dealt
    if op == Amount.THAT_MANY:
        return s.that_many
    if op == Amount.SUCCESSES:
        return s.successes
    if op == Amount.OWN_FACES:
        return own_pool(s, scene).faces[node.a]
    if op == Amount.OPPOSING_FACES:
        return opposing_pool(s, scene).faces[node.a]
    if op == Amount.TERRAIN_SIZE:
        feature = role(scene, Role.TERRAIN)
        return s.terrain[feature].size if feature != NONE else 0
    if op == Amount.ROUND:
        return s.rounds
    if op == Amount.PER:
        return node.a * count_bits(matching(s, rules, scene, node.b))
    piece = role(scene, Role.SELF) if op == Amount.DEFENCE else who(s, scene, node.a)
    if piece == NONE:
        return 0
    if op == Amount.DEFENCE:
        return profile(s, rules, piece).defence[node.a]
    return profile(s, rules, piece).size if op == Amount.SIZE else count_bits(s.pieces[piece].tokens)


@kernel
def _test_clash(s: Battle, rules: CrisisRules, scene: int, node: Node) -> bool:
    op, clash = node.op, s.clashes[s.clash]
    if s.clash == 0:
        return False
    if op == Test.SHOWS:
        return _shows(rules, own_pool(s, scene), node.a)
    if op == Test.DODGING or clash.card == NONE:
        return op == Test.DODGING and clash.card == NONE
    if op == Test.ATTACKING:
        return end_of_clash(s, scene) == OFFENCE
    if op == Test.DEFENDING:
        return end_of_clash(s, scene) == DEFENCE
    if op == Test.TYPE:
        return clash.type == node.a
    if op == Test.USING:
        return clash.card == node.a
    if op == Test.EXTRA:
        return clash.extra
    if op == Test.DEALT:
        return clash.dealt > 0
    attacker, defender = clash.pools[OFFENCE].piece, clash.pools[DEFENCE].piece
    return s.pieces[attacker].contests & s.pieces[defender].contests & s.secures != 0


@kernel
def _test(s: Battle, rules: CrisisRules, scene: int, node: Node) -> bool:
    op, seat = node.op, role(scene, Role.SEAT)
    if op == Test.IS:
        piece = who(s, scene, node.a)
        return piece != NONE and fits_filters(s, rules, scene, node.b, piece)
    if op == Test.ANY:
        return matching(s, rules, scene, node.a) != 0
    if op == Test.LAST_ROLL:
        return _shows(rules, s.last_roll, node.a)
    if op == Test.DOWN:
        return not stands(s, who(s, scene, node.a))
    if op == Test.EXCEEDS:
        return amount(s, rules, scene, node.a) > amount(s, rules, scene, node.b)
    if op == Test.BY_ENEMY:
        return seat != NONE and role(scene, Role.BLAME) == 1 - seat
    if op == Test.BEHIND:
        return seat != NONE and s.sides[seat].points < s.sides[1 - seat].points
    if op == Test.LED_BY:
        return seat != NONE and s.sides[seat].leader != NONE and s.sides[seat].affiliation == node.a
    return _test_clash(s, rules, scene, node)


holds = condition_reader(_test)
