"""The spots and directions that a move may choose from. Each is legal by the real geometry."""

from typing import NamedTuple

from evenodds.engine.choices import MAX_CHOICES, Legal, offer
from evenodds.engine.compiling import inline, kernel
from evenodds.engine.primitives import lowest_bit
from evenodds.games.crisis_protocol.battlefield import (
    ANY_TERRAIN,
    NO_ROOM,
    bases_around,
    except_underfoot,
    first_crossed,
    footing,
    inches,
    larger_terrain,
    nearest_of,
    terrain_around,
    travel,
)
from evenodds.games.crisis_protocol.components import NONE, TABLE, TOKEN_RADIUS, CrisisRules
from evenodds.games.crisis_protocol.geometry import (
    COMPASS,
    UNIT,
    along,
    closer,
    direction,
    in_wedge,
    length,
    middle,
    root,
    squared,
    turned,
)
from evenodds.games.crisis_protocol.state import (
    Battle,
    Choice,
    arsenal,
    has_trait,
    profile,
    suffers_from,
    team,
)
from evenodds.games.crisis_protocol.words import Condition, Tool, Trait
from evenodds.kit.sets import has

MARGIN = 30  # by which a spot is inside the range that it was made for
SHORTEST = 200  # a move of less is not worth offering
RETREAT = 500  # the first step by which a spot that has no room is moved back
RETREATS = 4
CLEARANCE = 60  # by which a bent tool rounds a corner
CLOSE_RANGE = 2
HASHES = 61  # a prime, so that every part of a choice counts
HALF_TURN = 4  # eighths
HORIZON = TABLE // 2  # tokens further off are not headed for


class Leg(NamedTuple):
    """What limits one advance or placement."""

    piece: int
    x: int  # where the reach is measured from
    y: int
    reach: int
    climb: int  # the reach of a climb, if one is allowed
    bases: int  # the obstacles near enough to matter
    cover: int  # the terrain in reach that is large enough to hide behind
    walls: int  # the terrain that the tool may not cross
    ux: int  # the direction to keep within 45 degrees of, or (0, 0)
    uy: int


@kernel
def _bases_around(s: Battle, piece: int, x: int, y: int, reach: int) -> int:
    return bases_around(s, x, y, reach) & ~(1 << piece)


@inline
def _cover_around(s: Battle, rules: CrisisRules, piece: int, x: int, y: int, reach: int) -> int:
    tall = larger_terrain(s, profile(s, rules, piece).size - 1)
    return terrain_around(s, tall, x, y, reach + s.pieces[piece].radius)


@kernel
def advancing(s: Battle, rules: CrisisRules, piece: int, tool: int, ux: int, uy: int, may_climb: bool) -> Leg:
    each = s.pieces[piece]
    short = travel(s, rules, piece, Tool.SHORT)
    reach = short if suffers_from(s, piece, Condition.SLOW) else travel(s, rules, piece, tool)
    cover, walls = _cover_around(s, rules, piece, each.x, each.y, reach), 0
    if not (has_trait(s, rules, piece, Trait.FLIGHT) or has_trait(s, rules, piece, Trait.WALL_CRAWLER)):
        walls = except_underfoot(s, cover, piece) & larger_terrain(s, profile(s, rules, piece).size)
    bases = _bases_around(s, piece, each.x, each.y, reach + each.radius)
    return Leg(piece, each.x, each.y, reach, short if may_climb else 0, bases, cover, walls, ux, uy)


@kernel
def placing(s: Battle, rules: CrisisRules, piece: int, anchor: int, range_: int) -> Leg:
    """Any part of the base within range of the anchor is enough, and nothing in between matters."""
    x, y, radius = s.pieces[anchor].x, s.pieces[anchor].y, s.pieces[piece].radius
    reach = inches(rules, range_) + radius + s.pieces[anchor].radius
    bases, cover = _bases_around(s, piece, x, y, reach + radius), _cover_around(s, rules, piece, x, y, reach)
    return Leg(piece, x, y, reach, 0, bases, cover, 0, 0, 0)


@kernel
def _drop_repeats(legal: Legal, start: int) -> None:
    """Keep the first of each choice from `start` on. A bit for each hash saves most of the searching."""
    if legal.count > MAX_CHOICES:
        return
    kept, hashes = start, 0
    for index in range(start, legal.count):
        choice = legal.choices[index]
        bit, fresh = 1 << choice % HASHES, True
        for earlier in range(start, kept if hashes & bit else start):
            fresh &= legal.choices[earlier] != choice
        legal.choices[kept] = choice
        kept, hashes = kept + fresh, hashes | bit
    legal.count = kept


@inline
def _land(s: Battle, leg: Leg, x: int, y: int, legal: Legal) -> bool:
    """Offer a spot if a straight advance or a climb can end there."""
    dx, dy = x - leg.x, y - leg.y
    if not closer(dx, dy, leg.reach) or not in_wedge(dx, dy, leg.ux, leg.uy):
        return False
    climbs = leg.walls != 0 and first_crossed(s, leg.walls, leg.x, leg.y, x, y) != NONE
    if climbs and not closer(dx, dy, leg.climb):
        return False
    if footing(s, s.pieces[leg.piece].radius, x, y, leg.bases) == NO_ROOM:
        return False
    offer(legal, Choice.MOVE, x, y, int(climbs))
    return True


@kernel
def _bend(s: Battle, leg: Leg, wall: int, x: int, y: int, legal: Legal) -> None:
    """Round the wall's best corner toward a goal. The tool bends at its middle, by up to a right angle."""
    feature, half = s.terrain[wall], leg.reach // 2
    best_x = best_y = NONE
    least = length(x - leg.x, y - leg.y)
    for corner in range(4):
        corner_x = feature.left - CLEARANCE if corner & 1 else feature.right + CLEARANCE
        corner_y = feature.bottom - CLEARANCE if corner & 2 else feature.top + CLEARANCE
        ux, uy = direction(corner_x - leg.x, corner_y - leg.y)
        hinge_x, hinge_y = leg.x + along(ux, half), leg.y + along(uy, half)
        if first_crossed(s, leg.walls, leg.x, leg.y, hinge_x, hinge_y) != NONE:
            continue
        vx, vy = direction(x - hinge_x, y - hinge_y)
        rest = min(half, length(x - hinge_x, y - hinge_y))
        end_x, end_y = hinge_x + along(vx, rest), hinge_y + along(vy, rest)
        if ux * vx + uy * vy < 0 or first_crossed(s, leg.walls, hinge_x, hinge_y, end_x, end_y) != NONE:
            end_x, end_y = hinge_x + along(ux, half), hinge_y + along(uy, half)
        if (
            length(x - end_x, y - end_y) < least
            and in_wedge(end_x - leg.x, end_y - leg.y, leg.ux, leg.uy)
            and first_crossed(s, leg.walls, hinge_x, hinge_y, end_x, end_y) == NONE
            and footing(s, s.pieces[leg.piece].radius, end_x, end_y, leg.bases) != NO_ROOM
        ):
            best_x, best_y, least = end_x, end_y, length(x - end_x, y - end_y)
    if best_x != NONE:
        offer(legal, Choice.MOVE, best_x, best_y, 0)


@kernel
def _head(s: Battle, leg: Leg, ux: int, uy: int, distance: int, legal: Legal) -> None:
    """Go as far as there is room in one direction."""
    for retreats in range(RETREATS):
        if distance < SHORTEST or _land(
            s, leg, leg.x + along(ux, distance), leg.y + along(uy, distance), legal
        ):
            return
        distance -= RETREAT * (retreats + 1)


@kernel
def _approach(s: Battle, leg: Leg, x: int, y: int, gap: int, legal: Legal) -> None:
    """Stop `gap` short of a point, on whichever side has room; or get as near to it as the move allows."""
    apart = squared(x - leg.x, y - leg.y)
    if apart < squared(gap + 1, 0):
        return
    ux, uy = direction(x - leg.x, y - leg.y)
    vx, vy, in_reach = ux, uy, apart < squared(gap + leg.reach + 1, 0)
    sides = 1 + 2 * HALF_TURN if gap else 1  # the nearest, then round to the left, then round to the right
    for tried in range(sides if in_reach else 0):
        if _land(s, leg, x - along(vx, gap), y - along(vy, gap), legal):
            return
        if tried == HALF_TURN:
            vx, vy = ux, uy
        vx, vy = turned(vx, vy, 1 if tried < HALF_TURN else -1)
    distance = min(root(apart) - gap, leg.reach)
    if leg.walls:
        wall = first_crossed(
            s, leg.walls, leg.x, leg.y, leg.x + along(ux, distance), leg.y + along(uy, distance)
        )
        if wall != NONE:
            _bend(s, leg, wall, x, y, legal)
            distance = min(distance, leg.climb) if leg.climb else distance
    _head(s, leg, ux, uy, distance, legal)


@kernel
def _offer_shelter(s: Battle, leg: Leg, foe: int, legal: Legal) -> None:
    """The side of each piece of cover that faces away from an enemy."""
    margin, enemy = s.pieces[leg.piece].radius + MARGIN, s.pieces[foe]
    features = leg.cover
    while features:
        feature = s.terrain[lowest_bit(features)]
        features &= features - 1
        x, y = middle(feature)
        if abs(x - enemy.x) > abs(y - enemy.y):
            x = feature.right + margin if x > enemy.x else feature.left - margin
        else:
            y = feature.top + margin if y > enemy.y else feature.bottom - margin
        _land(s, leg, x, y, legal)


@kernel
def offer_destinations(s: Battle, rules: CrisisRules, leg: Leg, legal: Legal) -> None:
    """Onto each objective, into range of each enemy, into cover, and away."""
    each, start = s.pieces[leg.piece], legal.count
    touch = inches(rules, 1) + each.radius + TOKEN_RADIUS - MARGIN
    for index in range(s.token_count):
        token = s.tokens[index]
        if token.holder == NONE and closer(token.x - leg.x, token.y - leg.y, HORIZON):
            _approach(s, leg, token.x, token.y, touch, legal)
            if closer(token.x - leg.x, token.y - leg.y, leg.reach + touch):
                _approach(s, leg, token.x, token.y, 0, legal)
    foes, longest = team(s, 1 - each.seat), arsenal(s, rules, leg.piece, each.power).longest
    foe = nearest_of(s, foes, leg.x, leg.y)
    while foes:
        enemy = s.pieces[lowest_bit(foes)]
        for range_ in (longest, CLOSE_RANGE):
            gap = inches(rules, range_) + each.radius + enemy.radius - MARGIN
            if closer(enemy.x - leg.x, enemy.y - leg.y, leg.reach + gap) or (
                lowest_bit(foes) == foe and range_ == CLOSE_RANGE
            ):
                _approach(s, leg, enemy.x, enemy.y, gap, legal)
            if longest == CLOSE_RANGE:
                break
        foes &= foes - 1
    ux, uy = leg.ux, leg.uy
    if foe != NONE:
        _offer_shelter(s, leg, foe, legal)
    if ux == 0 and uy == 0:
        feared = s.pieces[foe if foe != NONE else leg.piece]
        ux, uy = direction(leg.x - feared.x, leg.y - feared.y)
    _head(s, leg, ux, uy, leg.reach, legal)
    for sign in (1, -1):
        vx, vy = turned(ux, uy, sign)
        _head(s, leg, vx + (ux >> 6), vy + (uy >> 6), leg.reach - leg.reach // 64, legal)
    _drop_repeats(legal, start)


@kernel
def _aim(legal: Legal, ux: int, uy: int) -> None:
    offer(legal, Choice.AIM, ux + UNIT, uy + UNIT, 0)


@kernel
def offer_aims(s: Battle, start: int, reach: int, ux: int, uy: int, at_things: bool, legal: Legal) -> None:
    """Directions for a push or a throw: the wedge or the compass, and for a throw everything in reach."""
    each, before = s.pieces[start], legal.count
    if ux == 0 and uy == 0:
        for vx, vy in COMPASS:
            _aim(legal, vx, vy)
    else:
        _aim(legal, ux, uy)
        for sign in (1, -1):
            vx, vy = turned(ux, uy, sign)
            _aim(legal, vx, vy)
    if not at_things:
        return
    bases = _bases_around(s, start, each.x, each.y, reach)
    features = except_underfoot(s, terrain_around(s, ANY_TERRAIN, each.x, each.y, reach), start)
    while bases or features:
        if bases:
            x, y = s.pieces[lowest_bit(bases)].x, s.pieces[lowest_bit(bases)].y
            bases &= bases - 1
        else:
            x, y = middle(s.terrain[lowest_bit(features)])
            features &= features - 1
        if in_wedge(x - each.x, y - each.y, ux, uy):
            vx, vy = direction(x - each.x, y - each.y)
            _aim(legal, vx, vy)
    _drop_repeats(legal, before)


@kernel
def _offer_drop(x: int, y: int, legal: Legal) -> None:
    edge = TABLE - TOKEN_RADIUS
    offer(legal, Choice.DROP, min(max(x, TOKEN_RADIUS), edge), min(max(y, TOKEN_RADIUS), edge), 0)


@kernel
def offer_drops(s: Battle, rules: CrisisRules, piece: int, range_: int, seat: int, legal: Legal) -> None:
    """Toward each of the placing player's characters, or to a point of the compass."""
    each, start = s.pieces[piece], legal.count
    reach = inches(rules, range_) + each.radius + TOKEN_RADIUS
    for index in range(s.piece_count):
        if index != piece and has(team(s, seat), index):
            dx, dy = s.pieces[index].x - each.x, s.pieces[index].y - each.y
            ux, uy = direction(dx, dy)
            run = min(reach, length(dx, dy))
            _offer_drop(each.x + along(ux, run), each.y + along(uy, run), legal)
    for ux, uy in COMPASS:
        _offer_drop(each.x + along(ux, reach), each.y + along(uy, reach), legal)
    _drop_repeats(legal, start)
