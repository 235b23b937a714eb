"""Measuring on the table: range, room for a base, sight, cover and slides."""

from evenodds.engine.compiling import inline, kernel
from evenodds.engine.primitives import lowest_bit
from evenodds.games.crisis_protocol.geometry import (
    FAR,
    UNIT,
    along,
    closer,
    contains,
    crosses,
    direction,
    gap_squared,
    run_to_circle,
    run_to_feature,
)
from evenodds.games.crisis_protocol.state import (
    MAX_RANGE,
    NONE,
    TABLE,
    TOKEN_RADIUS,
    Battle,
    CrisisRules,
    Feature,
    has,
    profile,
)

NO_ROOM = -2
COVER_REACH, COVER_BEYOND = 1, 2
BACK_OFF = 25  # the step by which a slide retreats to a spot where the base fits


@inline
def inches(rules: CrisisRules, range_: int) -> int:
    return rules.ranges[min(max(range_, 0), MAX_RANGE)]


@inline
def within(s: Battle, rules: CrisisRules, one: int, other: int, range_: int) -> bool:
    a, b = s.pieces[one], s.pieces[other]
    return closer(a.x - b.x, a.y - b.y, inches(rules, range_) + a.radius + b.radius)


@inline
def near_token(s: Battle, rules: CrisisRules, piece: int, token: int, range_: int) -> bool:
    a, b = s.pieces[piece], s.tokens[token]
    return closer(a.x - b.x, a.y - b.y, inches(rules, range_) + a.radius + TOKEN_RADIUS)


@inline
def near_terrain(s: Battle, rules: CrisisRules, piece: int, feature: int, range_: int) -> bool:
    each = s.pieces[piece]
    limit = inches(rules, range_) + each.radius
    return gap_squared(s.terrain[feature], each.x, each.y) <= limit * limit


@kernel
def terrain_around(s: Battle, x: int, y: int, reach: int) -> int:
    found, rest = 0, s.standing_terrain
    while rest:
        index = lowest_bit(rest)
        rest &= rest - 1
        found |= int(gap_squared(s.terrain[index], x, y) <= reach * reach) << index
    return found


@kernel
def larger_terrain(s: Battle, features: int, size: int) -> int:
    found = 0
    while features:
        index = lowest_bit(features)
        features &= features - 1
        found |= int(s.terrain[index].size > size) << index
    return found


@kernel
def footing(s: Battle, radius: int, x: int, y: int, bases: int, features: int) -> int:
    """The terrain that a base would stand on, NONE on the ground, or NO_ROOM among these obstacles."""
    if min(x, y) < radius or max(x, y) > TABLE - radius:
        return NO_ROOM
    on = NONE
    while features:
        index = lowest_bit(features)
        features &= features - 1
        if gap_squared(s.terrain[index], x, y) < radius * radius:
            if not contains(s.terrain[index], x, y, radius):
                return NO_ROOM
            on = index
    while bases:
        other = s.pieces[lowest_bit(bases)]
        bases &= bases - 1
        dx, dy, apart = other.x - x, other.y - y, other.radius + radius
        if dx * dx + dy * dy < apart * apart:
            return NO_ROOM
    return on


@kernel
def room_for(s: Battle, piece: int, x: int, y: int) -> int:
    return footing(s, s.pieces[piece].radius, x, y, s.on_table & ~(1 << piece), s.standing_terrain)


@kernel
def put(s: Battle, piece: int, x: int, y: int) -> None:
    each = s.pieces[piece]
    each.x, each.y, each.on = x, y, room_for(s, piece, x, y)
    s.on_table |= 1 << piece


@kernel
def first_crossed(s: Battle, features: int, ax: int, ay: int, bx: int, by: int) -> int:
    while features:
        index = lowest_bit(features)
        features &= features - 1
        if crosses(s.terrain[index], ax, ay, bx, by):
            return index
    return NONE


@inline
def except_underfoot(s: Battle, features: int, piece: int) -> int:
    on = s.pieces[piece].on
    return features & ~(1 << on) if on >= 0 else features


@inline
def height(s: Battle, rules: CrisisRules, piece: int) -> int:
    on = s.pieces[piece].on
    return profile(s, rules, piece).size + (s.terrain[on].size if on >= 0 else 0)


@kernel
def _lines_crossed(s: Battle, features: int, x: int, y: int, radius: int, target: int, stop: bool) -> bool:
    """Whether the centre line or an outer line between two bases is crossed (`stop`), or is clear."""
    other = s.pieces[target]
    if (first_crossed(s, features, x, y, other.x, other.y) != NONE) == stop:
        return True
    ux, uy = direction(other.x - x, other.y - y)
    for sign in (1, -1):
        ax, ay = x - along(sign * uy, radius), y + along(sign * ux, radius)
        bx, by = other.x - along(sign * uy, other.radius), other.y + along(sign * ux, other.radius)
        if (first_crossed(s, features, ax, ay, bx, by) != NONE) == stop:
            return True
    return False


@kernel
def sees_from(s: Battle, features: int, x: int, y: int, radius: int, target: int) -> bool:
    return features == 0 or _lines_crossed(s, features, x, y, radius, target, False)


@kernel
def sees(s: Battle, rules: CrisisRules, viewer: int, target: int) -> bool:
    """Only terrain larger than the target blocks, and not the piece that the viewer stands on."""
    tall = larger_terrain(s, except_underfoot(s, s.standing_terrain, viewer), height(s, rules, target))
    each = s.pieces[viewer]
    return sees_from(s, tall, each.x, each.y, each.radius, target)


@kernel
def in_cover(s: Battle, rules: CrisisRules, attacker: int, defender: int) -> bool:
    if within(s, rules, attacker, defender, COVER_BEYOND):
        return False
    each, shooter = s.pieces[defender], s.pieces[attacker]
    close = terrain_around(s, each.x, each.y, inches(rules, COVER_REACH) + each.radius)
    shelter = larger_terrain(s, except_underfoot(s, close, attacker), height(s, rules, defender) - 1)
    return shelter != 0 and _lines_crossed(s, shelter, shooter.x, shooter.y, shooter.radius, defender, True)


@inline
def _run_to_edge(at: int, radius: int, part: int) -> int:
    return FAR if part == 0 else (TABLE - radius - at if part > 0 else at - radius) * UNIT // abs(part)


@kernel
def first_contact(
    s: Battle, start: int, radius: int, ux: int, uy: int, reach: int, bases: int, features: int
) -> tuple[int, int, int]:
    """How far a circle gets from a piece's centre, and the piece or the terrain that stops it."""
    x, y = s.pieces[start].x, s.pieces[start].y
    run = min(reach, _run_to_edge(x, radius, ux), _run_to_edge(y, radius, uy))
    hit_piece = hit_terrain = NONE
    while bases:
        index = lowest_bit(bases)
        bases &= bases - 1
        other = s.pieces[index]
        contact = run_to_circle(other.x - x, other.y - y, other.radius + radius, ux, uy)
        if contact < run:
            run, hit_piece = contact, index
    features = except_underfoot(s, features, start)
    while features:
        index = lowest_bit(features)
        features &= features - 1
        feature: Feature = s.terrain[index]
        if gap_squared(feature, x, y) <= (run + radius) * (run + radius):
            contact = run_to_feature(feature, x, y, radius, ux, uy)
            if contact < run:
                run, hit_piece, hit_terrain = contact, NONE, index
    return run, hit_piece, hit_terrain


@inline
def travel(s: Battle, rules: CrisisRules, piece: int, tool: int) -> int:
    """The tool touches the base at both ends of a move, so the centre goes one diameter further."""
    return rules.tools[tool] + 2 * s.pieces[piece].radius


@kernel
def slide(
    s: Battle, rules: CrisisRules, piece: int, tool: int, ux: int, uy: int, thrower: int
) -> tuple[int, int, int, int]:
    """Where a push or a throw ends, and the piece or the terrain that it hits."""
    each = s.pieces[piece]
    bases = s.on_table & ~(1 << piece) & ~(1 << thrower if thrower >= 0 else 0)
    reach = travel(s, rules, piece, tool)
    run, hit_piece, hit_terrain = first_contact(
        s, piece, each.radius, ux, uy, reach, bases, s.standing_terrain
    )
    run -= 3  # clear of the rounding in the contact
    while run > 0 and room_for(s, piece, each.x + along(ux, run), each.y + along(uy, run)) == NO_ROOM:
        run -= BACK_OFF
    run = max(run, 0)
    return each.x + along(ux, run), each.y + along(uy, run), hit_piece, hit_terrain


@kernel
def hurl(
    s: Battle, rules: CrisisRules, thrower: int, feature: int, tool: int, ux: int, uy: int
) -> tuple[int, int]:
    """The piece or the terrain that thrown terrain hits: the first thing on the tool, laid from the thrower."""
    reach = rules.tools[tool] + s.pieces[thrower].radius
    bases, features = s.on_table & ~(1 << thrower), s.standing_terrain & ~(1 << feature)
    _, hit_piece, hit_terrain = first_contact(s, thrower, 0, ux, uy, reach, bases, features)
    return hit_piece, hit_terrain


@kernel
def nearest_of(s: Battle, pieces: int, x: int, y: int) -> int:
    best, least = NONE, FAR * FAR
    for index in range(s.piece_count):
        dx, dy = s.pieces[index].x - x, s.pieces[index].y - y
        if has(pieces, index) and dx * dx + dy * dy < least:
            best, least = index, dx * dx + dy * dy
    return best
