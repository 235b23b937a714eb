"""Keys as a designer would say them."""

from collections.abc import Sequence

from evenodds.engine.content import Entry, printed_name, printed_names
from evenodds.engine.editing import Change, places
from evenodds.runs.setup import SETUP_KEYS, Setup


def _distinct_name(setup: Setup, table: str, key: str) -> str:
    rows = setup.content.table(table)
    name = printed_name(key, rows[key])
    return name if printed_names(rows).count(name) == 1 else printed_name(key, Entry())


def level_name(setup: Setup, level: str) -> str:
    """A hero, scenario or other level by its printed name."""
    for table in setup.content.table_models():
        if level in setup.content.table(table):
            return f"seat {level}" if table == "seats" else _distinct_name(setup, table, level)
    return printed_name(level, Entry())


def part_name(setup: Setup, key: str) -> str:
    table, _, row = key.partition(".")
    return f"{_distinct_name(setup, table, row)} ({table.replace('_', ' ')})"


def changes_told(setup: Setup, changes: Sequence[Change]) -> str:
    """As in "extra power to 120 for seat 2 and 190 for seat 3"."""
    by_column: dict[str, list[str]] = {}
    for each in changes:
        plain = each.operator == "=" and "*" not in each.key and each.key.partition(".")[0] not in SETUP_KEYS
        *row, column = places(setup.content, each.key)[0][1:] if plain else [each.key + each.operator[:-1]]
        whose = f" for {level_name(setup, row[0])}" if row else ""
        by_column.setdefault(column.replace("_", " ") if plain else column, []).append(
            f"{each.value:,}{whose}"
        )
    return "; ".join(f"{column} to {', '.join(values)}" for column, values in by_column.items())
