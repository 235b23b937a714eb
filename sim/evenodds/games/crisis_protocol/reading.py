"""Reading the table for an ability: who is meant, who passes a filter, amounts and conditions."""

from evenodds.engine.compiling import inline, kernel
from evenodds.engine.primitives import count_bits, lowest_bit
from evenodds.games.crisis_protocol.battlefield import near_terrain, near_token, within
from evenodds.games.crisis_protocol.dice import showing
from evenodds.games.crisis_protocol.scene import Role, card_of, role
from evenodds.games.crisis_protocol.state import (
    DEFENCE,
    NONE,
    OFFENCE,
    SECURE,
    Battle,
    CrisisRules,
    Kind,
    Pool,
    has,
    has_trait,
    profile,
    standing,
    stands,
)
from evenodds.games.crisis_protocol.words import Amount, Filter, Site, Test, Who
from evenodds.kit.programs import END, Node, condition_reader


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


@kernel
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
def secures_near(s: Battle, rules: CrisisRules, piece: int, range_: int) -> int:
    found = 0
    for token in range(s.token_count):
        if s.tokens[token].type == SECURE and near_token(s, rules, piece, token, range_):
            found |= 1 << token
    return found


@kernel
def _near(s: Battle, rules: CrisisRules, piece: int, anchor: int, range_: int) -> bool:
    return anchor != NONE and has(s.on_table, anchor) and within(s, rules, piece, anchor, range_)


@kernel
def _placed(s: Battle, rules: CrisisRules, scene: int, node: Node, piece: int) -> bool:
    me, range_ = role(scene, Role.SELF), node.a
    if node.op == Filter.WITHIN:
        return _near(s, rules, piece, who(s, scene, node.b), range_)
    if node.op == Filter.WITHIN_PAID:
        return _near(s, rules, piece, me, role(scene, Role.PAID))
    if node.op == Filter.WITHIN_OF_FAMILY:
        return _near(s, rules, piece, me, range_) or _near(
            s, rules, piece, who(s, scene, Who.OWN_GRUNT), range_
        )
    if node.op == Filter.WITHIN_OF_TOKEN:
        token = role(scene, Role.TOKEN)
        return token != NONE and near_token(s, rules, piece, token, range_)
    return secures_near(s, rules, piece, range_) != 0


@kernel
def _passes(s: Battle, rules: CrisisRules, scene: int, node: Node, piece: int) -> bool:
    op, each, character = node.op, s.pieces[piece], profile(s, rules, piece)
    if op == Filter.ALLY:
        return each.seat == role(scene, Role.SEAT)
    if op == Filter.ENEMY:
        return each.seat != role(scene, Role.SEAT)
    if op == Filter.OTHER:
        return piece != role(scene, Role.SELF)
    if op == Filter.IS:
        return piece == who(s, scene, node.a)
    if Filter.WITHIN <= op <= Filter.NEAR_SECURE:
        return _placed(s, rules, scene, node, piece)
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
    if op == Filter.ACTIVE:
        return piece == s.active
    if op == Filter.ACTIVATED:
        return has(s.activated, piece)
    if op == Filter.TRAIT:
        return has_trait(s, rules, piece, node.a)
    if op == Filter.MEMBER:
        return has(character.affiliations, node.a)
    if op == Filter.NAMED:
        return node.a in (character.name, character.alter_ego)
    if op == Filter.LEADER:
        return s.sides[each.seat].leader == piece
    return op == Filter.CHARACTER or is_marked(s, card_mark(scene), piece)


@kernel
def fits_filters(s: Battle, rules: CrisisRules, scene: int, at: int, piece: int) -> bool:
    while at != END:
        node, wanted = rules.nodes[at], True
        at = node.next
        while node.op == Filter.NON:
            node, wanted = rules.nodes[node.a], not wanted
        if _passes(s, rules, scene, node, piece) != wanted:
            return False
    return True


@kernel
def matching(s: Battle, rules: CrisisRules, scene: int, at: int) -> int:
    """The pieces that pass. The dazed never do, and a tactic cannot choose its own side's grunts."""
    found, rest = 0, standing(s)
    if s.grunts and rules.cards[card_of(scene)].kind == Kind.TACTIC:
        rest &= ~(s.grunts & s.sides[role(scene, Role.SEAT)].pieces)
    while rest:
        piece = lowest_bit(rest)
        rest &= rest - 1
        if fits_filters(s, rules, scene, at, piece):
            found |= 1 << piece
    return found


@kernel
def matching_terrain(s: Battle, rules: CrisisRules, scene: int, first: int) -> int:
    found, me = 0, role(scene, Role.SELF)
    for index in range(rules.terrain_count):
        feature, at = s.terrain[index], first
        fits = has(s.standing_terrain, index) and feature.interactive
        while fits and at != END:
            node = rules.nodes[at]
            at = node.next
            if node.op == Site.WITHIN:
                anchor = who(s, scene, node.b)
                fits = anchor != NONE and near_terrain(s, rules, anchor, index, node.a)
            elif node.op == Site.SIZE:
                fits = feature.size <= node.a
            else:
                fits = me != NONE and feature.size < profile(s, rules, me).size
        found |= int(fits) << index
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
        return listed(rules, node.a) & ~showing(own_pool(s, scene)) == 0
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
    return secures_near(s, rules, attacker, 1) & secures_near(s, rules, defender, 1) != 0


@kernel
def _test(s: Battle, rules: CrisisRules, scene: int, node: Node) -> bool:
    op, seat = node.op, role(scene, Role.SEAT)
    if op == Test.IS:
        piece = who(s, scene, node.a)
        return piece != NONE and fits_filters(s, rules, scene, node.b, piece)
    if op == Test.ANY:
        return matching(s, rules, scene, node.a) != 0
    if op == Test.LAST_ROLL:
        return listed(rules, node.a) & ~showing(s.last_roll) == 0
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
