"""Reading content as people save it. It is only ever data: loading it runs no code."""

import re
import tomllib
import warnings
from pathlib import Path
from typing import Any, TypeVar

from evenodds.engine.content import Content
from evenodds.engine.editing import ContentError, overlay
from evenodds.engine.texts import FileNote, read_bytes, read_text
from evenodds.errors import InputError, find, squash
from evenodds.runs.files.cells import HELP_MARK
from evenodds.runs.files.delimited import delimiter_of, grid_of
from evenodds.runs.files.grids import read_grid, read_sheet
from evenodds.runs.files.layers import Layer

C = TypeVar("C", bound=Content)
MAX_BYTES = 5_000_000
MAX_FILES = 200
TOML, PLAIN, WORKBOOKS = ".toml", ".txt", (".xlsx", ".xlsm")
SUFFIXES = (TOML, *WORKBOOKS, ".csv", ".tsv", PLAIN)
OTHER_SPREADSHEETS = (".xls", ".xlsb", ".ods", ".fods", ".numbers", ".gsheet")
NOT_THE_USERS = re.compile(r"\..*|~\$.*|thumbs\.db|desktop\.ini|__pycache__|__macosx", re.IGNORECASE)


def read_toml(path: Path) -> dict[str, Any]:
    text = read_text(path, MAX_BYTES)
    try:
        return tomllib.loads(text)
    except (tomllib.TOMLDecodeError, RecursionError) as error:
        number = re.search(r"at line (\d+)", str(error))
        line = text.split("\n")[int(number[1]) - 1] if number else ""
        hint = " In a path, write / for \\." if "\\" in line else ""
        hint += " Quotes must be straight ones." if re.search("[\u2018\u2019\u201c\u201d]", line) else ""
        raise InputError(f"{path} is not valid TOML: {error}.{hint}") from None


def _named(path: Path) -> Path:
    """Without the .txt that Notepad adds to a name."""
    inner = path.with_suffix("")
    return inner if path.suffix.lower() == PLAIN and inner.suffix.lower() in SUFFIXES else path


def _put_toml(content: Content, layer: Layer, tables: dict[str, Any]) -> None:
    def put(value: Any, *place: str, typed: str = "") -> None:
        layer.put(place, value, f"{layer.file}, {typed or '.'.join(place)}")

    for table, rows in tables.items():
        if not isinstance(rows, dict):
            if find(table, content.table_models()) and not find(table, type(content.options).model_fields):
                layer.problems.append(
                    f"{layer.file}, {table}: each row needs a heading, as in [{table}.KEY]."
                )
            else:
                put(rows, "options", table, typed=table)
            continue
        table = find(table, ["options"]) or table
        layer.at(table)
        for key, cells in rows.items():
            if table == "options":
                put(cells, table, key)
            elif isinstance(cells, dict):
                layer.at(table, key)
                for name, value in cells.items():
                    put(value, table, key, name)
            else:
                layer.problems.append(
                    f"{layer.file}, {table}.{key}: expected a row with columns, not {cells!r}."
                )


def _read_file(content: Content, path: Path) -> Layer:
    layer, suffix = Layer(str(path)), _named(path).suffix.lower()
    if suffix == TOML:
        _put_toml(content, layer, read_toml(path))
    elif suffix in WORKBOOKS:
        from evenodds.runs.files.workbooks import sheets_of

        for name, grid in sheets_of(path, read_bytes(path, MAX_BYTES)).items():
            read_sheet(content, layer, name, grid, f"{path}, sheet {name}")
    elif suffix in SUFFIXES:
        read_grid(content, layer, _named(path).stem, grid_of(path, read_text(path, MAX_BYTES)), str(path))
    elif not path.exists():
        raise InputError(f"cannot read {path}: there is no such file or folder.")
    elif suffix in OTHER_SPREADSHEETS:
        raise InputError(f"{path}: {suffix} files cannot be read. Save it as an Excel workbook (.xlsx).")
    else:
        raise InputError(f"{path}: content must be a folder, or a file ending in {', '.join(SUFFIXES)}.")
    return layer


def _is_content(path: Path, beside: list[Path]) -> bool:
    suffix = _named(path).suffix.lower()
    if suffix in OTHER_SPREADSHEETS:  # to be refused, unless it has been saved in a kind that can be read
        return not any(each.stem == path.stem and each.suffix.lower() in SUFFIXES for each in beside)
    if suffix == PLAIN:
        return bool(delimiter_of(read_text(path, MAX_BYTES)))
    return suffix in SUFFIXES and not path.is_dir()


def _files_in(folder: Path) -> list[Path]:
    entries = sorted(folder.iterdir(), key=lambda each: each.name)  # paths sort another way on Windows
    entries = [
        each for each in entries if not (NOT_THE_USERS.fullmatch(each.name) or each.name[0] == HELP_MARK)
    ]
    files = [each for each in entries if _is_content(each, entries)] if len(entries) <= MAX_FILES else []
    if not files:
        raise InputError(f"{folder} must hold from 1 to {MAX_FILES} files ending in {', '.join(SUFFIXES)}.")
    if others := [each.name for each in entries if each not in files]:
        warnings.warn(f"In {folder}, these were not read as content: {', '.join(others)}.", FileNote, 1)
    return files


def content_under(folder: Path) -> list[Path]:
    """The content files in a game's own folder, at any depth, where other files are to be expected."""
    entries = [
        each
        for each in sorted(folder.rglob("*"), key=lambda each: each.parts)
        if each.is_file() and not any(map(NOT_THE_USERS.fullmatch, each.relative_to(folder).parts))
    ]
    return [each for each in entries if _is_content(each, entries)]


def read_content(content: C, path: Path, origins: dict[str, str], *, by_user: bool = True) -> C:
    """Lay a file or a folder over the content. `origins` gains the place in a file of each dotted key."""
    problems: list[str] = []
    for file in _files_in(path) if path.is_dir() else [path]:
        try:
            layer = _read_file(content, file)
        except InputError as error:
            problems.append(str(error))
            continue
        problems += layer.problems or [f"{file} is empty, or holds no table."] * (not layer.tables)
        content = overlay(content, layer.tables, locate=layer.locate, problems=problems, by_user=by_user)
        origins |= layer.origins()
    if problems:
        raise ContentError(problems, content)
    return content


def located(error: InputError, origins: dict[str, str]) -> list[str]:
    """A game's complaints about dotted keys, with the place in the user's file where each was set."""
    found = []
    for line in str(error).splitlines():
        key = re.match(r"(.+?): ", line)
        place = key and origins.get(squash(key[1]))
        found.append(f"{place}: {line[key.end() :]}" if key and place else line)
    return found
