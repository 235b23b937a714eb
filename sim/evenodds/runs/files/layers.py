"""What one file says: tables to lay over content, and where in the file each cell stands."""

from collections.abc import Mapping
from typing import Any

from evenodds.errors import squash


class Layer:
    def __init__(self, file: str) -> None:
        self.file = file
        self.tables: dict[str, Any] = {}
        self.places: dict[tuple[str, ...], str] = {}
        self.problems: list[str] = []
        self._spellings: dict[tuple[str, ...], str] = {}
        self._stated: dict[tuple[str, ...], tuple[Any, str]] = {}

    def at(self, *names: str) -> dict[str, Any]:
        """A table, or a row of one, under the spelling that the file gave it first."""
        found = self.tables
        for depth, name in enumerate(names, 1):
            found = found.setdefault(self._spellings.setdefault(_alike(names[:depth]), name), {})
        return found

    def put(self, place: tuple[str, ...], value: Any, where: str) -> None:
        """Within one file, nothing says which of two values should win."""
        first, there = self._stated.setdefault(_alike(place), (value, where))
        if first is not value and first != value:
            self.problems.append(f"{where}: this is {value!r}, but it is {first!r} in {there}.")
        elif there == where:
            self.at(*place[:-1])[place[-1]] = value
            self.places[_alike(place)] = where

    def name_row(self, table: str, key: str, where: str) -> None:
        self.at(table, key)
        self.places.setdefault(_alike((table, key)), where)

    def locate(self, place: tuple[str, ...]) -> str:
        if _alike(place) in self.places:
            return self.places[_alike(place)]
        if row := self.places.get(_alike(place[:-1])):
            return f"{row}, column {place[-1]}"
        return f"{self.file}, {'.'.join(place)}"

    def origins(self) -> dict[str, str]:
        found = {}
        for table, rows in self.tables.items():
            for key, cells in rows.items() if isinstance(rows, Mapping) else ():
                if table == "options":
                    found[squash(key)] = self.locate((table, key))
                for name in cells if isinstance(cells, Mapping) else ():
                    found[squash(f"{table}.{key}.{name}")] = self.locate((table, key, name))
        return found


def _alike(place: tuple[str, ...]) -> tuple[str, ...]:
    return tuple(map(squash, place))
