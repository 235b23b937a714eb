"""From the cells of a sheet or a CSV file to the rows of a table."""

import datetime
import re
from collections.abc import Mapping, Sequence
from typing import Any, get_args, get_origin

from evenodds.engine.content import STAND_IN, Content, Values
from evenodds.engine.editing import MAX_ROWS, REMOVE
from evenodds.errors import InputError, find, nearest, squash
from evenodds.runs.files.cells import HELP_MARK, KEY, OPTION_HEADINGS

MAX_COLUMNS = 64
TITLE_ROWS = 20
OPTION, VALUE, SOURCE, HELP = OPTION_HEADINGS
Grid = Sequence[Sequence[Any]]


class Layer:
    """Tables to lay over content, and where in the file each cell stands."""

    def __init__(self) -> None:
        self.tables: dict[str, Any] = {}
        self.places: dict[tuple[str, ...], str] = {}
        self.problems: list[str] = []
        self.default = ""

    def locate(self, place: tuple[str, ...]) -> str:
        if place in self.places or place[:-1] in self.places:
            return self.places.get(place) or f"{self.places[place[:-1]]}, column {place[-1]}"
        return f"{self.default}, {'.'.join(place)}"

    def origins(self) -> dict[str, str]:
        found = {}
        for table, rows in self.tables.items():
            for key, cells in rows.items() if isinstance(rows, Mapping) else ():
                if table == "options":
                    found[squash(key)] = self.locate((table, key))
                for name in cells if isinstance(cells, Mapping) else ():
                    found[squash(f"{table}.{key}.{name}")] = self.locate((table, key, name))
        return found


def _text(cell: Any) -> str:
    return (
        ""
        if cell is None
        else str(int(cell) if isinstance(cell, float) and cell.is_integer() else cell).strip()
    )


def header_row(grid: Grid) -> int | None:
    for number, row in enumerate(grid[:TITLE_ROWS]):
        names = [squash(text) for cell in row if (text := _text(cell))]
        if len(names) > 1 and (KEY in names or {OPTION, VALUE} <= set(names)):
            return number
    return None


def _number(cell: Any, kind: Any) -> Any:
    """A number as spreadsheets and people write it. Anything else is left for the model to refuse."""
    if not isinstance(cell, str):
        return cell
    text = re.sub(r"(?<=\d)[\s'\u2019](?=\d{3}\b)", "", cell.replace("\u2212", "-")).strip()
    if kind is float and text.endswith("%"):
        share = _number(text[:-1], float)
        return share / 100 if isinstance(share, float) else cell
    if re.fullmatch(r"[+-]?[1-9]\d{0,2}([.,])\d{3}(\1\d{3})*", text):
        once = text.count(",") + text.count(".") == 1
        if once and (kind is float or text.endswith("000")) and not (kind is float and "." in text):
            whole = re.sub(r"[.,]", "", text)
            if kind is float or "." in text:
                raise InputError(
                    f"{cell!r} could be {whole} or {float(text.replace(',', '.')):g}. Write it with no separator."
                )
        text = re.sub(r"[.,]", "", text) if kind is int or not once else text
    elif "," in text and "." in text:
        text = text.replace("." if text.rindex(",") > text.rindex(".") else ",", "")
    try:
        return float(text.replace(",", "."))
    except ValueError:
        return cell


def _value(model: type[Values], name: str, cell: Any) -> Any:
    kind = model.model_fields[name].annotation
    if isinstance(cell, datetime.date | datetime.time):
        raise InputError(
            f"the spreadsheet turned this into the date or time {cell}. Format the cell as text and type it again."
        )
    if kind in (int, float):
        return _number(cell, kind)
    if (
        get_origin(kind) is tuple
        and get_args(kind)[0] is int
        and isinstance(cell, float)
        and not cell.is_integer()
    ):
        raise InputError(
            f"the spreadsheet read this list as the number {cell}. Put a space after each comma."
        )
    return cell if isinstance(cell, bool) and kind is bool else _text(cell)


def _table_for(content: Content, name: str, headings: Sequence[str], keys: set[str]) -> str | None:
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


def read_grid(content: Content, layer: Layer, name: str, grid: Grid, where: str) -> None:
    start = header_row(grid)
    if start is None:
        if any(_text(cell) for row in grid for cell in row):
            layer.problems.append(
                f"{where}: no row of headings with a column {KEY!r} (or {OPTION!r} and {VALUE!r}). "
                f"A workbook's sheet is skipped if its name starts with {HELP_MARK}."
            )
        return
    headings = {at: text for at, cell in enumerate(grid[start]) if (text := _text(cell))}
    by_name = {squash(text): at for at, text in headings.items()}
    is_options, key_at = KEY not in by_name, by_name.get(KEY, by_name.get(OPTION, 0))
    rows = [
        (number, {at: cell for at, cell in enumerate(row) if _text(cell)})
        for number, row in enumerate(grid[start + 1 :], start + 2)
    ]
    rows = [
        (number, cells)
        for number, cells in rows
        if cells and not _text(cells.get(key_at, next(iter(cells.values())))).startswith(HELP_MARK)
    ]
    keys = {squash(_text(cells.get(key_at))) for _, cells in rows}
    named = [text for text in headings.values() if not text.startswith(HELP_MARK)]
    table = "options" if is_options else _table_for(content, name, named, keys)
    if len(rows) > MAX_ROWS:
        layer.problems.append(f"{where}: over {MAX_ROWS:,} rows, which is the limit.")
    elif len(by_name) < len(headings):
        layer.problems.append(f"{where}, row {start + 1}: two columns have the same heading.")
    elif table is None:
        layer.problems.append(f"{where}: name it after its table. {nearest(name, content.table_models())}")
    else:
        Sheet(content, layer, table, where, headings, key_at).read(rows, start + 1)


class Sheet:
    def __init__(
        self, content: Content, layer: Layer, table: str, where: str, headings: dict[int, str], key_at: int
    ) -> None:
        self.content, self.layer, self.table, self.where = content, layer, table, where
        self.headings, self.key_at = headings, key_at
        self.model: type[Values] = (
            type(content.options) if table == "options" else content.table_models()[table]
        )
        self.into: dict[str, Any] = layer.tables.setdefault(table, {})

    def read(self, rows: list[tuple[int, dict[int, Any]]], header: int) -> None:
        known = OPTION_HEADINGS if self.table == "options" else (KEY, REMOVE, *self.model.model_fields)
        columns, seen = {}, dict[str, int]()
        for at, heading in self.headings.items():
            if name := find(heading, known):
                columns[name] = at
            elif not heading.startswith(HELP_MARK):
                self.layer.problems.append(
                    f"{self.where}, row {header}: unknown column {heading!r}. {nearest(heading, known)} "
                    f"For a column of your own notes, start its heading with {HELP_MARK}."
                )
        for number, cells in rows:
            place, key = f"{self.where}, row {number}", _text(cells.get(self.key_at))
            if not key or cells.keys() - self.headings.keys():
                self.layer.problems.append(
                    f"{place}: {'a value has no heading above it' if key else 'the row has no key'}."
                )
            elif seen.setdefault(squash(key), number) != number:
                self.layer.problems.append(f"{place}: {key!r} is already in row {seen[squash(key)]}.")
            else:
                self.layer.places[self.table, key] = place
                values = {name: cells.get(at) for name, at in columns.items() if at != self.key_at}
                (self._option if self.table == "options" else self._row)(key, values, place)

    def _read(self, into: dict[str, Any], name: str, cell: Any, place: str) -> None:
        """An empty cell leaves a number as it is, and empties a text or a list."""
        kind = self.model.model_fields[name].annotation
        try:
            if cell is not None or kind is str or get_origin(kind) in (tuple, dict):
                into[name] = _value(self.model, name, cell)
        except InputError as error:
            self.layer.problems.append(f"{place}: {error}")

    def _row(self, key: str, values: dict[str, Any], place: str) -> None:
        row = self.into.setdefault(key, {})
        for name, cell in values.items():
            if name == REMOVE:
                row[name] = _text(cell)
            else:
                self._read(row, name, cell, f"{place}, column {name}")

    def _option(self, key: str, values: dict[str, Any], place: str) -> None:
        name = find(key, self.model.model_fields)
        if name is None:
            self.into[key] = values[VALUE]
            return
        self.layer.places[self.table, name] = place
        self._read(self.into, name, values[VALUE], place)
        sources = self.into.setdefault("sources", dict(self.content.options.sources))
        source = _text(values.get(SOURCE)) or "user"
        if self.content.options.source_of(name) == STAND_IN and squash(source) != squash(STAND_IN):
            sources[name] = source.lower()
