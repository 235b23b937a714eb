"""Changing content: by dotted key, or by laying one set of tables over another."""

import difflib
import fnmatch
import re
from collections.abc import Callable, Iterable, Mapping
from typing import Any, NamedTuple, TypeVar

from pydantic import ValidationError

from evenodds.engine.content import (
    PROVENANCE,
    Content,
    Entry,
    Notes,
    Options,
    Values,
    notes,
    text_fields,
    value_fields,
)
from evenodds.engine.numerals import in_context, numerals, with_numeral
from evenodds.errors import InputError, find, match, nearest, squash

C = TypeVar("C", bound=Content)
V = TypeVar("V", bound=Values)
Overlay = Mapping[str, Any]  # {"options": {name: value}, table: {row: {column: value}}}
Locate = Callable[[tuple[str, ...]], str]
MAX_ROWS = 20_000
SHOWN_PROBLEMS = 100
REMOVE = "remove"
REMOVES, KEEPS = ("true", "yes", "y", "1", "x", "\u2713", "\u2714", REMOVE), ("false", "no", "n", "0", "")
NUMERAL_PLACE = 4  # parts: table, row, column, and which number of its text


class Change(NamedTuple):
    key: str
    operator: str  # "=", "*=" or "+="
    value: Any

    def __str__(self) -> str:
        value = ",".join(map(str, self.value)) if isinstance(self.value, list | tuple) else self.value
        return f"{self.key}{self.operator}{value}"


Changes = Mapping[str, Any] | Iterable[str | Change] | str


class ContentError(InputError):
    """Every problem that was found, one to a line."""

    def __init__(self, problems: list[str], rest: Any = None) -> None:
        more = len(problems) - SHOWN_PROBLEMS
        super().__init__("\n".join(problems[:SHOWN_PROBLEMS] + [f"... and {more:,} more."] * (more > 0)))
        self.problems, self.rest = problems, rest  # `rest` is the content with the valid changes alone

    def __reduce__(self) -> tuple[Any, ...]:
        return ContentError, (self.problems,)


def parse_changes(given: Changes | None) -> list[Change]:
    """From `["a=1", "b.*.c*=2"]`, or from `{"a": 1, "b.*.c*": 2}`."""
    if isinstance(given, Mapping):
        return [_change(key, value) for key, value in given.items()]
    changes = []
    for each in [given] if isinstance(given, str) else given or ():
        if isinstance(each, Change):
            changes.append(each)
            continue
        key, equals, value = each.partition("=")
        if not equals or not key.strip():
            raise InputError(f"{each!r} is not of the form KEY=VALUE.")
        changes.append(_change(key, value.strip()))
    return changes


def _change(key: str, value: Any) -> Change:
    key = key.strip()
    if key.endswith(("*", "+")) and not key.endswith(".*"):
        return Change(key[:-1].strip(), key[-1] + "=", value)
    return Change(key, "=", value)


def _matching(pattern: str, names: Iterable[str], what: str) -> list[str]:
    names = list(names)
    if "*" not in pattern:
        return [match(pattern, names, what)]
    loose = "*".join(squash(part) if re.search(r"[^\W_]", part) else "" for part in pattern.split("*"))
    found = [name for name in names if fnmatch.fnmatchcase(squash(name), loose)]
    if not found:
        raise InputError(f"no {what} matches {pattern!r}. {nearest(pattern, names)}")
    return found


def places(content: Content, key: str) -> list[tuple[str, ...]]:
    """What a dotted key stands for: `("options", name)` or `(table, row, column)`, or several.

    A fourth part, as in `cards.haymaker.abilities.1`, counts the numbers inside that column's text.
    """
    table, _, rest = key.partition(".")
    if not rest or squash(table) == "options":
        names = _matching(rest or table, value_fields(type(content.options)), "option")
        return [("options", name) for name in names]
    models = content.table_models()
    table = match(table, models, "table")
    row, _, column = rest.rpartition(".")
    if not row:
        raise InputError(
            f"{key!r} needs a row and a column, as in {table}.*.{value_fields(models[table])[-1]}."
        )
    text_column = "." in row and find(row.rpartition(".")[2], text_fields(models[table]))
    if text_column and (column.isdecimal() or (column == "*" and not find(row, content.table(table)))):
        return _numeral_places(content, key, places(content, f"{table}.{row}"), column)
    columns = _matching(column, value_fields(models[table]), f"column of {table}")
    return [
        (table, each, name)
        for each in _matching(row, content.table(table), f"row of {table}")
        for name in columns
    ]


def _numeral_places(
    content: Content, key: str, cells: list[tuple[str, ...]], wanted: str
) -> list[tuple[str, ...]]:
    every = [(*cell, str(at + 1)) for cell in cells for at in range(len(numerals(value_at(content, cell))))]
    found = [place for place in every if wanted in ("*", place[-1])]
    if not found:
        listed = "; ".join(f"{dotted(place)} is {numeral_told(content, place)!r}" for place in every[:10])
        raise InputError(f"{key}: there is no such number in that text. {listed or 'It has none'}.")
    return found


def is_numeral(place: tuple[str, ...]) -> bool:
    return len(place) == NUMERAL_PLACE


def numeral_told(content: Content, place: tuple[str, ...]) -> str:
    *cell, position = place
    return in_context(value_at(content, tuple(cell)), int(position))


def notes_at(content: Content, place: tuple[str, ...]) -> Notes:
    return Notes() if is_numeral(place) else notes(type(holder(content, place)).model_fields[place[-1]])


def holder(content: Content, place: tuple[str, ...]) -> Values:
    return content.options if place[0] == "options" else content.table(place[0])[place[1]]


def value_at(content: Content, place: tuple[str, ...]) -> Any:
    if is_numeral(place):
        *cell, position = place
        return numerals(value_at(content, tuple(cell)))[int(position) - 1]
    return getattr(holder(content, place), place[-1])


def cell_of(place: tuple[str, ...]) -> tuple[str, ...]:
    return place[:-1] if is_numeral(place) else place


def dotted(place: tuple[str, ...]) -> str:
    return ".".join(place[1:] if place[0] == "options" and len(place) > 1 else place)


def change(content: C, changes: Changes | None, *, by_user: bool = True) -> C:
    """Apply changes in order. Presets and studies pass `by_user=False`: a stand-in then stays one."""
    pending: dict[tuple[str, ...], Any] = {}
    retyped = False
    for each in parse_changes(changes):
        computes = each.operator != "="
        if retyped and each.key.count(".") >= NUMERAL_PLACE - 1:  # its numbers are those of the new text
            content, pending, retyped = overlay(content, nested(pending), by_user=by_user), {}, False
        found = places(content, each.key)
        if computes and not pending.keys().isdisjoint(map(cell_of, found)):
            content, pending, retyped = overlay(content, nested(pending), by_user=by_user), {}, False
        for place in found:
            old, cell = value_at(content, place), cell_of(place)
            value = _computed(old, each) if computes else each.value
            if computes and value == old:
                continue
            if is_numeral(place):
                text = pending.get(cell, value_at(content, cell))
                value = with_numeral(text, int(place[-1]), value, dotted(place))
            elif isinstance(old, str):
                retyped = True
            pending[cell] = value
    return overlay(content, nested(pending), by_user=by_user)


def nested(values: Mapping[tuple[str, ...], Any]) -> Overlay:
    layer: dict[str, Any] = {}
    for (table, *row, name), value in values.items():
        cells = layer.setdefault(table, {})
        (cells.setdefault(row[0], {}) if row else cells)[name] = value
    return layer


def _computed(old: Any, each: Change) -> Any:
    if isinstance(old, tuple):
        return [_computed(item, each) for item in old]
    try:
        if isinstance(old, bool | str):
            raise ValueError
        value = old * float(each.value) if each.operator == "*=" else old + float(each.value)
        return int((value + 0.5) // 1) if isinstance(old, int) else value
    except (ValueError, TypeError, OverflowError):
        raise InputError(f"{each}: {each.operator} needs a number on both sides.") from None


def overlay(
    content: C,
    layer: Overlay,
    *,
    by_user: bool = True,
    locate: Locate = dotted,
    problems: list[str] | None = None,
) -> C:
    """Lay whole or partial tables over the content, reporting every problem at once.

    With a list of `problems`, they are added to it and the valid rows still apply.
    """
    raises, problems = problems is None, [] if problems is None else problems
    models, updated = content.table_models(), dict[str, Any]()
    for given_name, given in layer.items():
        table = find(given_name, ["options", *models])
        if table is None:
            known = ["options", *models]
            problems.append(f"{locate((given_name,))}: unknown table. {nearest(given_name, known)}")
        elif not isinstance(given, Mapping):
            problems.append(f"{locate((given_name,))}: expected a table, not the value {given!r}.")
        elif table == "options":
            old = updated.get(table, content.options)
            updated[table] = _merged(type(old), old, given, (given_name,), by_user, locate, problems) or old
        elif len(given) > MAX_ROWS:
            problems.append(f"{locate((given_name,))}: {len(given):,} rows, and the limit is {MAX_ROWS:,}.")
        else:
            rows = updated.setdefault(table, dict(content.table(table)))
            _merge_rows(models[table], rows, given, given_name, by_user, locate, problems)
    if raises and problems:
        raise ContentError(problems)
    return content.model_copy(update=updated)


def _merge_rows(
    model: type[Entry],
    rows: dict[str, Entry],
    given: Overlay,
    table: str,
    by_user: bool,
    locate: Locate,
    problems: list[str],
) -> None:
    keys, existing = {squash(key): key for key in rows}, list(rows)
    for given_key, cells in given.items():
        place = (table, given_key)
        key = given_key if given_key in rows else keys.setdefault(squash(given_key), given_key.strip())
        if not isinstance(cells, Mapping):
            problems.append(f"{locate(place)}: expected a row with columns, not the value {cells!r}.")
            continue
        marked = find(REMOVE, cells) or REMOVE
        mark = str(cells.get(marked, "")).strip().lower()
        if mark not in (*REMOVES, *KEEPS):
            problems.append(f"{locate((*place, marked))}: {cells[marked]!r} is neither true nor false.")
        elif mark in REMOVES:
            if rows.pop(key, None) is None:
                problems.append(f"{locate(place)}: there is no such row to remove. {nearest(key, existing)}")
        else:
            before = len(problems)
            cells = {name: value for name, value in cells.items() if name != marked}
            if row := _merged(model, rows.get(key), cells, place, by_user, locate, problems):
                rows[key] = row
            elif key not in rows and len(problems) > before and difflib.get_close_matches(key, existing):
                problems[-1] += f" (This would be a new row. {nearest(key, existing)})"


def _merged(
    model: type[V],
    old: V | None,
    given: Overlay,
    place: tuple[str, ...],
    by_user: bool,
    locate: Locate,
    problems: list[str],
) -> V | None:
    cells, typed_as = dict[str, Any](), dict[str, str]()
    for given_name, value in given.items():
        name = given_name if given_name in model.model_fields else find(given_name, model.model_fields)
        if name is None:
            what = "option" if issubclass(model, Options) else "column"
            hint = nearest(given_name, model.model_fields)
            problems.append(f"{locate((*place, given_name))}: unknown {what} {given_name!r}. {hint}")
        elif name in cells:
            problems.append(f"{locate((*place, given_name))}: it is also given as {typed_as[name]!r}.")
        else:
            cells[name], typed_as[name] = value, given_name
    try:
        row = model.model_validate({**(vars(old) if old else {}), **cells})
    except ValidationError as error:
        for each in error.errors():
            name = str(each["loc"][0]) if each["loc"] else ""
            where = locate((*place, typed_as.get(name, name)) if name else place)
            problems.append(f"{where}: {_expected(model, name, each)}")
        return None
    for name in row.sources.keys() - model.model_fields.keys() if "sources" in cells else ():
        hint = nearest(name, value_fields(model))
        problems.append(f"{locate((*place, typed_as['sources']))}: unknown column {name!r}. {hint}")
    return _claimed(old, row, cells) if by_user and old else row


def _claimed(old: V, row: V, cells: Overlay) -> V:
    """A value is the user's once they change it, or state it without saying where it is from."""
    restated = not any(name in cells for name in PROVENANCE)
    theirs = {
        name: "user"
        for name in cells
        if name not in PROVENANCE and (restated or getattr(row, name) != getattr(old, name))
    }
    return row.model_copy(update={"sources": {**row.sources, **theirs}})


def _expected(model: type[Values], name: str, error: Any) -> str:
    value = error["input"]
    if error["type"] == "missing":
        return "a value is needed."
    if error["type"] in ("greater_than_equal", "less_than_equal"):
        limits = notes(model.model_fields[name])
        closest = limits.low if error["type"] == "greater_than_equal" else limits.high
        span = "" if None in (limits.low, limits.high) else f" ({limits.low} to {limits.high})"
        return f"{value} is out of range{span}. The nearest valid value is {closest}."
    if error["type"] == "literal_error":
        allowed = re.findall("'([^']*)'", error["msg"])
        return f"{value!r} is not valid. {nearest(str(value), allowed)}"
    message = error["msg"].removeprefix("Value error, ").rstrip(".")
    return (
        f"{message}." if isinstance(value, Mapping) else f"{message[0].lower()}{message[1:]}; got {value!r}."
    )
