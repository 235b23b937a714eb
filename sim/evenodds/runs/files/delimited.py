"""The cells of a CSV file."""

import csv
import io
import re
from collections.abc import Iterator
from contextlib import suppress
from itertools import islice
from pathlib import Path
from typing import Any

from evenodds.engine.editing import MAX_ROWS
from evenodds.errors import InputError
from evenodds.runs.files.cells import MAX_FILLED_ROWS, Grid, held, unguarded
from evenodds.runs.files.grids import TITLE_ROWS, header_row

DELIMITERS = ",;\t|"


def _rows(text: str, delimiter: str, strict: bool) -> Iterator[tuple[int, dict[int, Any]]]:
    unpadded = re.sub(rf'" +(?=[{delimiter}\n]|\Z)(?<!"" )', '"', text) if strict else text
    reader = csv.reader(io.StringIO(unpadded), delimiter=delimiter, skipinitialspace=True, strict=strict)
    number = 0
    try:
        for number, row in enumerate(reader, 1):
            if cells := {at: cell for at, each in enumerate(row, 1) if (cell := held(unguarded(each)))}:
                yield number, cells
    except csv.Error as error:
        raise InputError(
            f"row {number + 1}: this is not readable CSV ({error}). A quote that opens a cell must close it, "
            "and one inside it is written twice."
        ) from None


def delimiter_of(text: str) -> str | None:
    """The one under which a row of headings shows."""
    for delimiter in DELIMITERS:
        with suppress(InputError):
            if header_row(dict(islice(_rows(text, delimiter, strict=False), TITLE_ROWS))):
                return delimiter
    return None


def grid_of(path: Path, text: str) -> Grid:
    delimiter = delimiter_of(text)
    try:
        rows = _rows(text, delimiter or DELIMITERS[0], strict=bool(delimiter))
        grid = dict(islice(rows, MAX_FILLED_ROWS + 1))
    except InputError as error:
        raise InputError(f"{path}, {error}") from None
    if len(grid) > MAX_FILLED_ROWS:
        raise InputError(f"{path}: over {MAX_ROWS:,} rows, which is the limit.")
    return grid
