"""Circles, segments and rectangles in whole numbers. A direction is a vector UNIT long."""

import math

from evenodds.engine.compiling import inline, kernel
from evenodds.games.crisis_protocol.components import Feature

UNIT_BITS = 14
UNIT = 1 << UNIT_BITS
DIAGONAL = 11585  # UNIT / sqrt(2), rounded down
FAR = 1 << 30
COMPASS = (
    (UNIT, 0),
    (DIAGONAL, DIAGONAL),
    (0, UNIT),
    (-DIAGONAL, DIAGONAL),
    (-UNIT, 0),
    (-DIAGONAL, -DIAGONAL),
    (0, -UNIT),
    (DIAGONAL, -DIAGONAL),
)


@inline
def root(square: int) -> int:
    """Rounded down. IEEE square roots and quotients are correctly rounded, so every machine agrees."""
    return int(math.sqrt(square))


@inline
def squared(dx: int, dy: int) -> int:
    return dx * dx + dy * dy


@inline
def length(dx: int, dy: int) -> int:
    return root(squared(dx, dy))


@inline
def closer(dx: int, dy: int, limit: int) -> bool:
    """Exactly at the limit counts."""
    return squared(dx, dy) <= limit * limit


@inline
def along(part: int, distance: int) -> int:
    """One part of a direction, scaled. It rounds toward zero, so that neither side of the table gains."""
    scaled = part * distance
    return scaled + (UNIT - 1 if scaled < 0 else 0) >> UNIT_BITS


@kernel
def direction(dx: int, dy: int) -> tuple[int, int]:
    """Rounded toward zero, and as repeatable as `root`. No vector at all points up the table."""
    if dx == 0 and dy == 0:
        return 0, UNIT
    whole = math.sqrt(squared(dx, dy))
    return int(dx * UNIT / whole), int(dy * UNIT / whole)


@inline
def turned(ux: int, uy: int, sign: int) -> tuple[int, int]:
    """An eighth of a turn, to the left for a sign of 1 and to the right for -1."""
    return along(DIAGONAL, ux - sign * uy), along(DIAGONAL, uy + sign * ux)


@inline
def in_wedge(dx: int, dy: int, ux: int, uy: int) -> bool:
    """Whether a move is within 45 degrees of a direction. The direction (0, 0) allows any."""
    return dx * ux + dy * uy >= abs(dx * uy - dy * ux)


@inline
def gap_squared(feature: Feature, x: int, y: int) -> int:
    return squared(max(feature.left - x, x - feature.right, 0), max(feature.bottom - y, y - feature.top, 0))


@inline
def contains(feature: Feature, x: int, y: int, radius: int) -> bool:
    return min(x - feature.left, feature.right - x, y - feature.bottom, feature.top - y) >= radius


@inline
def middle(feature: Feature) -> tuple[int, int]:
    return (feature.left + feature.right) // 2, (feature.bottom + feature.top) // 2


@inline
def crosses(feature: Feature, ax: int, ay: int, bx: int, by: int) -> bool:
    """Whether a segment passes through the inside of the rectangle, by separating axes."""
    across = min(max(ax, bx) - feature.left, feature.right - min(ax, bx))
    up = min(max(ay, by) - feature.bottom, feature.top - min(ay, by))
    dx, dy = bx - ax, by - ay
    offset = dx * (feature.bottom + feature.top - 2 * ay) - dy * (feature.left + feature.right - 2 * ax)
    shadow = abs(dx) * (feature.top - feature.bottom) + abs(dy) * (feature.right - feature.left)
    return min(across, up, shadow - abs(offset)) > 0


@kernel
def touches_strip(dx: int, dy: int, radius: int, ux: int, uy: int, near: int, far: int, half: int) -> bool:
    """Whether a circle touches a strip that runs from `near` to `far` along a direction."""
    ahead, aside = along(ux, dx) + along(uy, dy), abs(along(uy, dx) - along(ux, dy))
    return closer(max(near - ahead, ahead - far, 0), max(aside - half, 0), radius)


@inline
def run_to_circle(dx: int, dy: int, radius: int, ux: int, uy: int) -> int:
    """How far a point travels before it meets a circle whose centre is (dx, dy) away, or FAR."""
    ahead, aside = along(ux, dx) + along(uy, dy), along(uy, dx) - along(ux, dy)
    if min(ahead, radius - abs(aside)) <= 0:
        return FAR
    return max(ahead - root(radius * radius - aside * aside), 0)


@kernel
def _run_to_side(low: int, high: int, part: int, across_low: int, across_high: int, across: int) -> int:
    """To the nearer of two parallel sides. All four bounds are relative to the moving point."""
    if part == 0:
        return FAR
    distance = low if part > 0 else -high
    if distance < 0:
        return FAR
    run = distance * UNIT // abs(part)
    return run if across_low <= along(across, run) <= across_high else FAR


@kernel
def run_to_feature(feature: Feature, x: int, y: int, radius: int, ux: int, uy: int) -> int:
    """How far a circle travels before it meets a side or a corner of the rectangle, or FAR."""
    left, right, bottom, top = feature.left - x, feature.right - x, feature.bottom - y, feature.top - y
    run = min(
        _run_to_side(left - radius, right + radius, ux, bottom, top, uy),
        _run_to_side(bottom - radius, top + radius, uy, left, right, ux),
    )
    for dx, dy in ((left, bottom), (left, top), (right, bottom), (right, top)):
        run = min(run, run_to_circle(dx, dy, radius, ux, uy))
    return run
