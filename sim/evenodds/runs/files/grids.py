"""From the cells of a sheet or a CSV file to the rows of a table."""

import re
import warnings
from collections.abc import Iterable, Sequence
from itertools import islice
from typing import Any, get_args, get_origin

from evenodds.engine.content import STAND_IN, Content, Source, Values
from evenodds.engine.editing import MAX_ROWS, REMOVE
from evenodds.engine.texts import FileNote
from evenodds.errors import InputError, find, match, nearest, squash
from evenodds.runs.files.cells import HELP_MARK, KEY, OPTION_HEADINGS, Covered, Grid, Unreadable, text_of
from evenodds.runs.files.layers import Layer
from evenodds.runs.files.values import value_of

TITLE_ROWS = 20
OPTION, VALUE, SOURCE, HELP = OPTION_HEADINGS
NOTES = re.compile(r"(my|designers?)?(notes?|remarks?|comments?|todo)\d*")  # squashed
TOTALS = re.compile(r"(grand|sub)?totals?|sum|average")


def _is_note(cell: Any) -> bool:
    return text_of(cell).startswith(HELP_MARK)


def _headings(cells: dict[int, Any]) -> dict[int, str]:
    return {at: text for at, cell in cells.items() if (text := text_of(cell)) and not _is_note(cell)}


def header_row(grid: Grid) -> int | None:
    for number, cells in islice(grid.items(), TITLE_ROWS):
        names = set(map(squash, _headings(cells).values()))
        if len(cells) > 1 and (KEY in names or {OPTION, VALUE} <= names):
            return number
    return None


def _table_for(content: Content, name: str, headings: Iterable[str], keys: set[str]) -> str | None:
    """By the sheet's name, or else as the one table that has these columns and some of these rows."""
    models = content.table_models()
    named = [table for table in models if squash(name).endswith(squash(table))]
    if named:
        return max(named, key=len)
    fits = [
        table
        for table, model in models.items()
        if all(find(each, [KEY, REMOVE, *model.model_fields]) for each in headings)
    ]
    fits = [table for table in fits if keys & set(map(squash, content.table(table)))] or fits
    return fits[0] if len(fits) == 1 else None


def read_sheet(content: Content, layer: Layer, name: str, grid: Grid, where: str) -> None:
    """A workbook may also hold a page of prose, which names no table, row or option."""
    tables = ["options", *content.table_models()]
    keys = (key for table in content.table_models() for key in content.table(table))
    if grid and header_row(grid) is None and not squash(name).endswith(tuple(map(squash, tables))):
        known = set(map(squash, [KEY, *keys, *type(content.options).model_fields]))
        if not any(
            len(row) > 1 and known & {squash(text_of(each)) for each in row.values()} for row in grid.values()
        ):
            warnings.warn(f"{where} has no column {KEY!r}, and was not read as content.", FileNote, 1)
            return
    read_grid(content, layer, name, grid, where)


def read_grid(content: Content, layer: Layer, name: str, grid: Grid, where: str) -> None:
    start = header_row(grid)
    if start is None:
        if grid:
            layer.problems.append(
                f"{where}: no row of headings with a column {KEY!r} (or {OPTION!r} and {VALUE!r}). "
                f"A sheet, or a file in a folder, is skipped if its name starts with {HELP_MARK}."
            )
        return
    headings = _headings(grid[start])
    columns = {squash(column) for model in content.table_models().values() for column in model.model_fields}
    remarks = {
        at for at, text in headings.items() if NOTES.fullmatch(squash(text)) and squash(text) not in columns
    }
    headings = {at: text for at, text in headings.items() if at not in remarks}
    by_name = {squash(text): at for at, text in headings.items()}
    key_at = by_name[KEY if KEY in by_name else OPTION]
    notes = remarks | {at for at, cell in grid[start].items() if _is_note(cell)}
    rows = _entries(grid, grid[start], key_at, notes)
    keys = {squash(text_of(cells.get(key_at))) for cells in rows.values()}
    table = _table_for(content, name, headings.values(), keys) if KEY in by_name else "options"
    if len(rows) > MAX_ROWS:
        layer.problems.append(f"{where}: over {MAX_ROWS:,} rows, which is the limit.")
    elif len(by_name) < len(headings):
        twice = next(text for at, text in headings.items() if by_name[squash(text)] != at)
        layer.problems.append(f"{where}, row {start}: two columns have the same heading, {twice!r}.")
    elif table is None:
        layer.problems.append(f"{where}: name it after its table. {nearest(name, content.table_models())}")
    else:
        Sheet(content, layer, table, where, headings, key_at).read(rows, start)


def _entries(grid: Grid, header: dict[int, Any], key_at: int, notes: set[int]) -> Grid:
    """The rows without their notes. Rows of notes, and the headings wherever they are repeated, are left out."""
    rows = {}
    for number, row in grid.items():
        cells = {at: cell for at, cell in row.items() if at not in notes}
        stated = [cell for cell in cells.values() if not isinstance(cell, Covered)]
        if stated and not row.items() <= header.items() and not _is_note(cells.get(key_at, stated[0])):
            rows[number] = cells
    return rows


class Sheet:
    def __init__(
        self, content: Content, layer: Layer, table: str, where: str, headings: dict[int, str], key_at: int
    ) -> None:
        self.content, self.layer, self.table, self.where = content, layer, table, where
        self.headings, self.key_at = headings, key_at
        self.is_options = table == "options"
        self.model: type[Values] = type(content.options) if self.is_options else content.table_models()[table]
        layer.at(table)

    def read(self, rows: Grid, header: int) -> None:
        columns, seen = self._columns(header), dict[str, int]()
        for number, cells in rows.items():
            place, key = f"{self.where}, row {number}", text_of(cells.get(self.key_at))
            if number < header:
                if self._is_entry(key, cells):
                    self.layer.problems.append(
                        f"{place}: {key!r} is above the headings, which are in row {header}."
                    )
            elif problem := self._fault(key, cells):
                self.layer.problems.append(f"{place}: {problem}")
            elif seen.setdefault(squash(key), number) != number:
                self.layer.problems.append(f"{place}: {key!r} is already in row {seen[squash(key)]}.")
            else:
                values = {name: cells.get(at) for name, at in columns.items() if at != self.key_at}
                (self._option if self.is_options else self._row)(key, values, place)

    def _columns(self, header: int) -> dict[str, int]:
        known: Sequence[str] = OPTION_HEADINGS if self.is_options else (KEY, REMOVE, *self.model.model_fields)
        columns = {}
        for at, heading in self.headings.items():
            if name := find(heading, known):
                columns[name] = at
            else:
                self.layer.problems.append(
                    f"{self.where}, row {header}: unknown column {heading!r}. {nearest(heading, known)} "
                    f"For a column of your own notes, start its heading with {HELP_MARK}."
                )
        return columns

    def _is_entry(self, key: str, cells: dict[int, Any]) -> bool:
        """Not a title, but a row that sorting the whole sheet has lifted over the headings."""
        known = self.model.model_fields if self.is_options else self.content.table(self.table)
        filled = [at for at in self.headings if text_of(cells.get(at))]
        return bool(key) and len(filled) > 1 and (bool(find(key, known)) or len(filled) > 2)

    def _fault(self, key: str, cells: dict[int, Any]) -> str | None:
        if isinstance(broken := cells.get(self.key_at), Unreadable):
            return f"in place of a key, {broken.why}"
        if not key:
            return "the row has no key."
        if (
            TOTALS.fullmatch(squash(key))
            and not self.is_options
            and not find(key, self.content.table(self.table))
        ):
            return f"{key!r} would be a new row. If it only adds up the others, start it with {HELP_MARK}."
        for at in cells.keys() - self.headings.keys():
            if not isinstance(cells[at], Covered):
                return f"the value {text_of(cells[at])!r}, in column {at}, has no heading above it."
        return None

    def _read(self, place: tuple[str, ...], kind: Any, cell: Any, where: str) -> None:
        """An empty cell leaves a number as it is, and empties a text or a list."""
        try:
            if cell is not None or kind is str or get_origin(kind) in (tuple, dict):
                self.layer.put(place, value_of(cell, kind), where)
        except InputError as error:
            self.layer.problems.append(f"{where}: {error}")

    def _row(self, key: str, values: dict[str, Any], where: str) -> None:
        self.layer.name_row(self.table, key, where)
        for name, cell in values.items():
            kind = bool if name == REMOVE else self.model.model_fields[name].annotation
            self._read((self.table, key, name), kind, cell, f"{where}, column {name}")

    def _option(self, key: str, values: dict[str, Any], where: str) -> None:
        name = find(key, self.model.model_fields)
        if name is None:
            self.layer.put((self.table, key), values[VALUE], where)  # to be refused, with the nearest name
            return
        self._read((self.table, name), self.model.model_fields[name].annotation, values[VALUE], where)
        try:
            source = match(value_of(values.get(SOURCE), str) or "user", get_args(Source), SOURCE)
        except InputError as error:
            self.layer.problems.append(f"{where}, column {SOURCE}: {error}")
            return
        sources = self.layer.at(self.table).setdefault("sources", dict(self.content.options.sources))
        if self.content.options.source_of(name) == STAND_IN != source and values[VALUE] is not None:
            sources[name] = source
