"""Measuring on the table: range, room for a base, sight, cover and slides."""

from evenodds.engine.compiling import inline, kernel
from evenodds.engine.primitives import clear, lowest_bit
from evenodds.games.crisis_protocol.components import (
    MAX_RANGE,
    MAX_SIZE,
    NONE,
    TABLE,
    TOKEN_RADIUS,
    CrisisRules,
)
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
from evenodds.games.crisis_protocol.state import BAND_BITS, BANDS, Bands, Battle, alone, profile

NO_ROOM = -2
ANY_TERRAIN = -1
COVER_REACH, COVER_BEYOND = 1, 2
ROUNDING = 200  # more than a glancing contact can be out by
BACK_OFF = 125  # the step by which a slide retreats to a spot where the base fits


@inline
def inches(rules: CrisisRules, range_: int) -> int:
    return rules.ranges[min(max(range_, 0), MAX_RANGE)]


@inline
def within(s: Battle, rules: CrisisRules, one: int, other: int, range_: int) -> bool:
    a, b = s.pieces[one], s.pieces[other]
    return closer(a.x - b.x, a.y - b.y, inches(rules, range_) + a.radius + b.radius)


@kernel
def pieces_within(s: Battle, rules: CrisisRules, pieces: int, anchor: int, range_: int) -> int:
    found = 0
    while pieces:
        piece = lowest_bit(pieces)
        pieces &= pieces - 1
        found |= int(within(s, rules, piece, anchor, range_)) << piece
    return found


@inline
def near_token(s: Battle, rules: CrisisRules, piece: int, token: int, range_: int) -> bool:
    a, b = s.pieces[piece], s.tokens[token]
    return closer(a.x - b.x, a.y - b.y, inches(rules, range_) + a.radius + TOKEN_RADIUS)


@inline
def terrain_near(s: Battle, rules: CrisisRules, features: int, piece: int, range_: int) -> int:
    each = s.pieces[piece]
    return terrain_around(s, features, each.x, each.y, inches(rules, range_) + each.radius)


@kernel
def index_terrain(s: Battle, rules: CrisisRules) -> None:
    clear(s.across)
    clear(s.up)
    clear(s.larger)
    for index in range(rules.terrain_count):
        feature = s.terrain[index]
        s.across.begun[feature.left >> BAND_BITS] |= 1 << index
        s.across.unended[feature.right >> BAND_BITS] |= 1 << index
        s.up.begun[feature.bottom >> BAND_BITS] |= 1 << index
        s.up.unended[feature.top >> BAND_BITS] |= 1 << index
        for size in range(feature.size):
            s.larger[size] |= 1 << index
    for bands in (s.across, s.up):
        for band in range(1, BANDS):
            bands.begun[band] |= bands.begun[band - 1]
            bands.unended[BANDS - 1 - band] |= bands.unended[BANDS - band]


@inline
def _overlapping(bands: Bands, one: int, other: int, margin: int) -> int:
    low, high = min(one, other) - margin, max(one, other) + margin
    return bands.begun[min(high, TABLE) >> BAND_BITS] & bands.unended[max(low, 0) >> BAND_BITS]


@inline
def terrain_along(s: Battle, ax: int, ay: int, bx: int, by: int, margin: int) -> int:
    """A quick first cut: all the terrain within a margin of a segment on the table, and perhaps more."""
    return _overlapping(s.across, ax, bx, margin) & _overlapping(s.up, ay, by, margin) & s.standing_terrain


@kernel
def terrain_around(s: Battle, features: int, x: int, y: int, reach: int) -> int:
    found, rest = 0, features & terrain_along(s, x, y, x, y, reach)
    while rest:
        index = lowest_bit(rest)
        rest &= rest - 1
        found |= int(gap_squared(s.terrain[index], x, y) <= reach * reach) << index
    return found


@inline
def larger_terrain(s: Battle, size: int) -> int:
    return s.larger[min(size, MAX_SIZE)]


@inline
def footing(s: Battle, radius: int, x: int, y: int, bases: int) -> int:
    """The terrain that a base would stand on, NONE on the ground, or NO_ROOM among these obstacles."""
    if min(x, y) < radius or max(x, y) > TABLE - radius:
        return NO_ROOM
    on, features = NONE, terrain_along(s, x, y, x, y, radius)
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
        on = NO_ROOM if dx * dx + dy * dy < apart * apart else on
    return on


@inline
def bases_around(s: Battle, x: int, y: int, reach: int) -> int:
    found = 0
    for index in range(s.piece_count):
        other = s.pieces[index]
        found |= int(closer(other.x - x, other.y - y, reach + other.radius)) << index
    return found & s.on_table


@kernel
def room_for(s: Battle, piece: int, x: int, y: int) -> int:
    return footing(s, s.pieces[piece].radius, x, y, s.on_table & ~(1 << piece))


@kernel
def note_contest(s: Battle, rules: CrisisRules, piece: int, token: int) -> None:
    """Record whether a piece is within Range 1 of a token, after either has moved."""
    near = int(near_token(s, rules, piece, token, 1))
    s.pieces[piece].contests = s.pieces[piece].contests & ~(1 << token) | near << token
    s.tokens[token].near = s.tokens[token].near & ~(1 << piece) | near << piece


@kernel
def put(s: Battle, rules: CrisisRules, piece: int, x: int, y: int) -> None:
    each = s.pieces[piece]
    each.x, each.y, each.on = x, y, room_for(s, piece, x, y)
    s.on_table |= 1 << piece
    for token in range(s.token_count):
        note_contest(s, rules, piece, token)


@kernel
def put_token(s: Battle, rules: CrisisRules, token: int, x: int, y: int) -> None:
    s.tokens[token].x, s.tokens[token].y = x, y
    for piece in range(s.piece_count):
        note_contest(s, rules, piece, token)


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
    return features & ~alone(s.pieces[piece].on)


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
def sees_from(s: Battle, rules: CrisisRules, viewer: int, x: int, y: int, on: int, target: int) -> bool:
    """Only terrain larger than the target blocks, and not the piece that the viewer stands on."""
    radius, other = s.pieces[viewer].radius, s.pieces[target]
    between = terrain_along(s, x, y, other.x, other.y, max(radius, other.radius)) & ~alone(on)
    tall = between & larger_terrain(s, height(s, rules, target))
    return tall == 0 or _lines_crossed(s, tall, x, y, radius, target, False)


@kernel
def sees(s: Battle, rules: CrisisRules, viewer: int, target: int) -> bool:
    each = s.pieces[viewer]
    return sees_from(s, rules, viewer, each.x, each.y, each.on, target)


@kernel
def in_cover(s: Battle, rules: CrisisRules, attacker: int, defender: int) -> bool:
    if within(s, rules, attacker, defender, COVER_BEYOND):
        return False
    shooter = s.pieces[attacker]
    tall = except_underfoot(s, larger_terrain(s, height(s, rules, defender) - 1), attacker)
    shelter = terrain_near(s, rules, tall, defender, COVER_REACH)
    return shelter != 0 and _lines_crossed(s, shelter, shooter.x, shooter.y, shooter.radius, defender, True)


@inline
def _run_to_edge(at: int, radius: int, part: int, reach: int) -> int:
    room = (TABLE - radius - at if part > 0 else at - radius) * UNIT
    return reach if room >= abs(part) * reach else room // abs(part)


@kernel
def first_contact(
    s: Battle, start: int, radius: int, ux: int, uy: int, reach: int, bases: int, features: int
) -> tuple[int, int, int]:
    """How far a circle gets from a piece's centre, and the piece or the terrain that stops it."""
    x, y = s.pieces[start].x, s.pieces[start].y
    run = min(_run_to_edge(x, radius, ux, reach), _run_to_edge(y, radius, uy, reach))
    hit_piece = hit_terrain = NONE
    bases &= bases_around(s, x + along(ux, run // 2), y + along(uy, run // 2), run // 2 + radius + ROUNDING)
    while bases:
        index = lowest_bit(bases)
        bases &= bases - 1
        other = s.pieces[index]
        contact = run_to_circle(other.x - x, other.y - y, other.radius + radius, ux, uy)
        if contact < run and closer(other.x - x, other.y - y, reach + other.radius + radius):
            run, hit_piece = contact, index
    features = except_underfoot(s, features, start)
    features &= terrain_along(s, x, y, x + along(ux, run), y + along(uy, run), radius)
    while features:
        index = lowest_bit(features)
        features &= features - 1
        contact = run_to_feature(s.terrain[index], x, y, radius, ux, uy)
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
    bases = s.on_table & ~(1 << piece) & ~alone(thrower)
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
    while pieces:
        index = lowest_bit(pieces)
        pieces &= pieces - 1
        dx, dy = s.pieces[index].x - x, s.pieces[index].y - y
        if dx * dx + dy * dy < least:
            best, least = index, dx * dx + dy * dy
    return best
