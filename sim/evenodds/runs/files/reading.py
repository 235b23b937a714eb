"""Reading content as people save it. It is only ever data: loading it runs no code."""

import csv
import io
import re
import tomllib
import zipfile
from collections.abc import Iterator
from pathlib import Path
from typing import Any, TypeVar

from evenodds.engine.content import Content
from evenodds.engine.editing import MAX_ROWS, ContentError, overlay
from evenodds.errors import InputError, find, squash
from evenodds.runs.files.cells import HELP_MARK, unguarded
from evenodds.runs.files.grids import MAX_COLUMNS, Layer, header_row, read_grid

C = TypeVar("C", bound=Content)
MAX_BYTES = 5_000_000
MAX_UNPACKED_BYTES = 50_000_000
MAX_FILES = 200
SUFFIXES = (".toml", ".xlsx", ".csv", ".tsv")
NO_BREAK_SPACE = "\u00a0"
DELIMITERS = ",;\t|"


def _bytes(path: Path) -> bytes:
    try:
        with path.open("rb") as file:
            data = file.read(MAX_BYTES + 1)
    except OSError as error:
        raise InputError(f"cannot read {path}: {error.strerror}.") from None
    if len(data) > MAX_BYTES:
        raise InputError(f"{path} is over the limit of {MAX_BYTES // 1_000_000} MB.")
    return data


def _text(path: Path) -> str:
    try:
        return io.TextIOWrapper(io.BytesIO(_bytes(path)), "utf-8-sig").read().replace(NO_BREAK_SPACE, " ")
    except UnicodeDecodeError:
        raise InputError(f'{path} is not UTF-8 text. Save it as UTF-8 (in Excel, "CSV UTF-8").') from None


def read_toml(path: Path) -> dict[str, Any]:
    try:
        return tomllib.loads(_text(path))
    except (tomllib.TOMLDecodeError, RecursionError) as error:
        raise InputError(f"{path} is not valid TOML: {error}.") from None


def _sheets(path: Path) -> Iterator[tuple[str, list[list[Any]]]]:
    from openpyxl import load_workbook

    data = io.BytesIO(_bytes(path))
    try:
        if sum(each.file_size for each in zipfile.ZipFile(data).infolist()) > MAX_UNPACKED_BYTES:
            raise InputError(f"{path} unpacks to over the limit of {MAX_UNPACKED_BYTES // 1_000_000} MB.")
        values, formulas = (load_workbook(data, read_only=True, data_only=each) for each in (True, False))
        for sheet, written in zip(values.worksheets, formulas.worksheets, strict=True):
            grids = []
            for each in (sheet, written):
                each.reset_dimensions()
                grids.append(
                    list(each.iter_rows(max_row=2 * MAX_ROWS, max_col=MAX_COLUMNS, values_only=True))
                )
            # A formula that was never calculated has no value; its text then fails as a number.
            pairs = (
                zip(*rows, strict=True) if any(rows[1]) or any(rows[0]) else ()
                for rows in zip(*grids, strict=True)
            )
            yield sheet.title, [[text if value is None else value for value, text in row] for row in pairs]
    except (zipfile.BadZipFile, KeyError, SyntaxError) as error:
        raise InputError(f"{path} is not a readable .xlsx workbook: {error}.") from None


def _csv_grid(path: Path) -> list[list[Any]]:
    """The delimiter is the one under which a row of headings shows."""
    text = _text(path)
    try:
        for delimiter in DELIMITERS:
            rows = list(csv.reader(io.StringIO(text), delimiter=delimiter, skipinitialspace=True))
            if header_row(rows) is not None:
                break
    except csv.Error as error:
        raise InputError(f"{path} is not readable CSV: {error}.") from None
    return [[unguarded(cell) for cell in row] for row in rows]


def _read_file(content: Content, path: Path) -> Layer:
    layer, suffix = Layer(), path.suffix.lower()
    if suffix == ".toml":
        layer.default = str(path)
        for key, value in read_toml(path).items():
            is_option = not isinstance(value, dict) and find(key, type(content.options).model_fields)
            if is_option or (squash(key) == "options" and isinstance(value, dict)):
                layer.tables.setdefault("options", {}).update({key: value} if is_option else value)
            else:
                layer.tables[key] = value
    elif suffix == ".xlsx":
        for name, grid in _sheets(path):
            if not name.startswith(HELP_MARK):
                read_grid(content, layer, name, grid, f"{path}, sheet {name}")
    elif suffix in SUFFIXES:
        read_grid(content, layer, path.stem, _csv_grid(path), str(path))
    elif path.exists():
        raise InputError(f"{path}: content must be a folder, or a file ending in {', '.join(SUFFIXES)}.")
    else:
        raise InputError(f"cannot read {path}: there is no such file or folder.")
    return layer


def read_content(content: C, path: Path, origins: dict[str, str]) -> C:
    """Lay a file or a folder over the content. `origins` gains the place in a file of each dotted key."""
    files = [path]
    if path.is_dir():
        files = sorted(
            each
            for each in path.iterdir()
            if each.suffix.lower() in SUFFIXES and not each.name.startswith((".", "~$"))
        )
        if not 0 < len(files) <= MAX_FILES:
            raise InputError(f"{path} must hold from 1 to {MAX_FILES} files ending in {', '.join(SUFFIXES)}.")
    problems: list[str] = []
    for file in files:
        try:
            layer = _read_file(content, file)
        except InputError as error:
            problems.append(str(error))
            continue
        problems += layer.problems or [f"{file} is empty."] * (not layer.tables)
        content = overlay(content, layer.tables, locate=layer.locate, problems=problems)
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
