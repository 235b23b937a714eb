"""What the heuristic thinks a move, a push or a throw is worth to a seat."""

from evenodds.engine.choices import first, second
from evenodds.engine.compiling import inline, kernel
from evenodds.engine.primitives import lowest_bit
from evenodds.games.crisis_protocol.battlefield import hurl, slide
from evenodds.games.crisis_protocol.components import NONE, CrisisRules
from evenodds.games.crisis_protocol.destinations import Leg, offer_destinations
from evenodds.games.crisis_protocol.geometry import COMPASS, closer, direction
from evenodds.games.crisis_protocol.movement import aim_of, leg_of, offer_slides
from evenodds.games.crisis_protocol.outlook import POINT, Thoughts, Weights, actions_left, harm_worth
from evenodds.games.crisis_protocol.scene import Role, role
from evenodds.games.crisis_protocol.state import Battle, profile, stands, team
from evenodds.games.crisis_protocol.surveying import EVERY_TOKEN, spot_worth, survey
from evenodds.games.crisis_protocol.words import AttackType, Effect
from evenodds.kit.programs import END, Node


@inline
def favour(s: Battle, piece: int, seat: int) -> int:
    """1 if what is good for the piece is good for the seat, and otherwise -1."""
    return 1 if s.pieces[piece].seat == seat else -1


@kernel
def _dodge_worth(s: Battle, rules: CrisisRules, mind: Weights, piece: int, seat: int) -> int:
    if not stands(s, piece):
        return 0
    damage = rules.collision_damage - profile(s, rules, piece).defence[AttackType.PHYSICAL] // 3
    both = harm_worth(s, rules, mind, piece, damage) + harm_worth(s, rules, mind, piece, damage - 1)
    return -favour(s, piece, seat) * both // 2


@kernel
def size_up(s: Battle, rules: CrisisRules, mind: Weights, scratch: Thoughts, piece: int) -> None:
    """Make `scratch.other` the view of a piece that is to be moved."""
    each, view = s.pieces[piece], scratch.other
    survey(s, rules, mind, scratch, view, piece, EVERY_TOKEN)
    view.here = spot_worth(s, rules, view, each.x, each.y, actions_left(s, rules, piece))


@kernel
def aim_worth(
    s: Battle,
    rules: CrisisRules,
    mind: Weights,
    scratch: Thoughts,
    scene: int,
    piece: int,
    node: Node,
    choice: int,
    seat: int,
) -> int:
    """Of a push or a throw in one direction. The piece has been sized up."""
    ux, uy = aim_of(choice)
    if node.op == Effect.THROW_TERRAIN:
        hit, _ = hurl(s, rules, piece, role(scene, Role.TERRAIN), node.b, ux, uy)
        return _dodge_worth(s, rules, mind, hit, seat)
    thrown, actions = node.op == Effect.THROW, actions_left(s, rules, piece)
    x, y, hit, feature = slide(s, rules, piece, node.b, ux, uy, role(scene, Role.SELF) if thrown else NONE)
    gain = spot_worth(s, rules, scratch.other, x, y, actions)
    gain -= scratch.other.here
    if not thrown or max(hit, feature) == NONE:
        return favour(s, piece, seat) * gain
    return favour(s, piece, seat) * (gain - harm_worth(s, rules, mind, piece, 1)) + _dodge_worth(
        s, rules, mind, hit, seat
    )


@kernel
def _hurl_worth(
    s: Battle, rules: CrisisRules, mind: Weights, thrower: int, feature: int, tool: int, seat: int
) -> int:
    """Of throwing terrain straight at the best enemy in reach."""
    each, foes, best = s.pieces[thrower], team(s, 1 - seat), 0
    while foes:
        foe = s.pieces[lowest_bit(foes)]
        foes &= foes - 1
        if closer(foe.x - each.x, foe.y - each.y, rules.tools[tool] + each.radius + foe.radius):
            ux, uy = direction(foe.x - each.x, foe.y - each.y)
            hit, _ = hurl(s, rules, thrower, feature, tool, ux, uy)
            best = max(best, _dodge_worth(s, rules, mind, hit, seat))
    return best


@kernel
def move_gain(s: Battle, rules: CrisisRules, mind: Weights, scratch: Thoughts, leg: Leg, seat: int) -> int:
    piece, view, legal = leg.piece, scratch.other, scratch.legal
    size_up(s, rules, mind, scratch, piece)
    legal.count = 0
    offer_destinations(s, rules, leg, legal)
    actions, best = actions_left(s, rules, piece), 0
    for index in range(legal.count):
        there = spot_worth(s, rules, view, first(legal.choices[index]), second(legal.choices[index]), actions)
        best = max(best, favour(s, piece, seat) * (there - view.here))
    return best


@kernel
def movement_worth(
    s: Battle,
    rules: CrisisRules,
    mind: Weights,
    scratch: Thoughts,
    scene: int,
    node: Node,
    piece: int,
    seat: int,
) -> int:
    op, legal = node.op, scratch.legal
    if op in (Effect.ADVANCE, Effect.PLACE):
        return move_gain(s, rules, mind, scratch, leg_of(s, rules, scene, piece, node), seat)
    if op == Effect.COLLIDE:
        return _dodge_worth(s, rules, mind, piece, seat)
    if op in (Effect.RETURN_GRUNT, Effect.DESTROY_TERRAIN):
        return mind.down if op == Effect.RETURN_GRUNT else 0
    if op == Effect.THROW_TERRAIN:
        return _hurl_worth(s, rules, mind, piece, role(scene, Role.TERRAIN), node.b, seat)
    size_up(s, rules, mind, scratch, piece)
    legal.count, best = 0, -10 * POINT
    offer_slides(s, rules, scene, piece, node, legal)
    for index in range(legal.count):
        if node.c == END and index < len(COMPASS) and index & 1:
            continue  # half of the compass is enough to price it
        best = max(best, aim_worth(s, rules, mind, scratch, scene, piece, node, legal.choices[index], seat))
    return best
