"""Checking and packing the terrain of a layout."""

from itertools import combinations

from evenodds.engine.content import printed_names
from evenodds.engine.records import fill
from evenodds.errors import InputError, squash
from evenodds.games.crisis_protocol import components
from evenodds.games.crisis_protocol.components import (
    TABLE,
    CrisisRules,
    thousandths,
)
from evenodds.games.crisis_protocol.lineups import known
from evenodds.games.crisis_protocol.schema import CrisisContent, TerrainRow

MIN_TERRAIN = 12


def _footprint(row: TerrainRow) -> tuple[int, int, int, int]:
    across, up = row.width / 2, row.depth / 2
    left, right, bottom, top = map(thousandths, (row.x - across, row.x + across, row.y - up, row.y + up))
    return left, right, bottom, top


def pack_terrain(content: CrisisContent, rules: CrisisRules) -> list[str]:
    layout = known(
        content.options.layout, {row.layout: 0 for row in content.terrain.values()}, "layout", "layout"
    )
    rows = {key: row for key, row in content.terrain.items() if squash(row.layout) == squash(layout)}
    if not MIN_TERRAIN <= len(rows) <= components.MAX_TERRAIN:
        raise InputError(
            f"layout: {layout} has {len(rows)} terrain features, and needs {MIN_TERRAIN} to {components.MAX_TERRAIN}."
        )
    footprints = {key: _footprint(row) for key, row in rows.items()}
    for index, (key, (left, right, bottom, top)) in enumerate(footprints.items()):
        if min(left, bottom) < 0 or max(right, top) > TABLE:
            raise InputError(f"terrain.{key}: it hangs over the edge of the table.")
        feature, row = rules.terrain[index], rows[key]
        fill(feature, left=left, right=right, bottom=bottom, top=top, size=row.size)
        rules.interactive |= row.interactive << index
    for (one, a), (other, b) in combinations(footprints.items(), 2):
        if a[0] < b[1] and b[0] < a[1] and a[2] < b[3] and b[2] < a[3]:
            raise InputError(f"terrain.{one}: it overlaps terrain.{other}.")
    rules.terrain_count = len(rows)
    return printed_names(rows)
