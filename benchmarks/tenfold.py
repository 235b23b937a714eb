"""Ten times a game's cards and characters: each row again nine times, under new keys."""

from itertools import product
from pathlib import Path
from typing import Any

import tomlkit

from evenodds.engine.content import value_fields
from evenodds.runs.catalog import find_game

TIMES = 10
DECKS = ("chance", "community_chest")
TABLES = {
    "avengers": ("shield", "villains", "heroes"),
    "rivals": DECKS,
    "classic": DECKS,
    "united": ("heroes", "specials", "locations", "villains", "plans", "threats", "missions", "super_cards"),
    "champions": ("heroes", "decks", "cards", "encounters", "villains"),
    "crisis-protocol": ("characters", "attacks", "powers", "tactics", "crises"),
}
LINKS = ("villain", "henchman", "hero", "deck", "set", "back", "next", "character", "parent", "alter_ego")


def _copy(row: Any, number: int) -> dict[str, Any]:
    """It belongs to the copy of its hero, villain or set."""
    cells = row.model_dump(include=set(value_fields(type(row))) - {"name", "code", "also_named"})
    return cells | {name: f"{cells[name]}-{number}" for name in LINKS if cells.get(name)}


def write_tenfold(game: str, path: Path) -> Path:
    content, layer = find_game(game)[0].configured(), {}
    for table in TABLES[game]:
        rows = product(range(1, TIMES), content.table(table).items())
        layer[table] = {
            f"{key}-{number}": _copy(row, number)
            for number, (key, row) in rows
            if not getattr(row, "continent", False) and getattr(row, "villain", None) != ""  # one of a kind
        }
    path.write_text(tomlkit.dumps(layer), "utf-8")
    return path
