"""The cells of an .xlsx workbook, as its sheets show them."""

import datetime
import io
import re
import warnings
import zipfile
import zlib
from bisect import bisect_left, bisect_right
from pathlib import Path
from typing import Any

from openpyxl import load_workbook
from openpyxl.cell.read_only import ReadOnlyCell
from openpyxl.worksheet._reader import FORMULA_TAG, WorkSheetParser

from evenodds.engine.editing import MAX_ROWS
from evenodds.engine.texts import NO_BREAK_SPACE
from evenodds.errors import InputError
from evenodds.runs.files.cells import HELP_MARK, MAX_FILLED_ROWS, Covered, Grid, Unreadable, held, text_of

MAX_UNPACKED_BYTES = 50_000_000
MAX_MERGED_CELLS = 1_000_000
LITERALS = re.compile(r'"[^"]*"|\\.')  # in a number format
UNCALCULATED = Unreadable(
    "its formula has no saved result. Open the workbook in a spreadsheet, recalculate and save."
)


class Parser(WorkSheetParser):
    """openpyxl's public readers either leave out merged cells, or build every cell of a range, however large."""

    def __init__(self, sheet: Any, source: Any, calculated: bool) -> None:
        book = sheet.parent
        super().__init__(source, sheet._shared_strings, True, book.epoch, book._date_formats)
        self.sheet, self.calculated = sheet, calculated

    def parse_cell(self, element: Any) -> Any:
        cell = ReadOnlyCell(self.sheet, **super().parse_cell(element))
        if element.find(FORMULA_TAG) is not None and element.get("t") != "str":
            # Programs that write formulas leave no result, or a 0 and a request to calculate.
            if cell.value is None or (cell.value == 0 and not self.calculated):
                return cell.column, UNCALCULATED
        return cell.column, _shown(cell)


def _shown(cell: Any) -> Any:
    value = cell.value
    if cell.data_type == "e":
        return Unreadable(f"the cell shows the error {value}.")
    if isinstance(value, str):
        return held(value.replace("_x000D_", "").replace(NO_BREAK_SPACE, " "))
    if isinstance(value, datetime.date | datetime.time | datetime.timedelta):
        return Unreadable(
            "the spreadsheet turned this into a date or a time. Format the cell as text and type it again."
        )
    if value is None or isinstance(value, bool):
        return value
    if "%" in LITERALS.sub("", cell.number_format):
        return f"{text_of(100.0 * value)}%"
    if re.fullmatch("00+", cell.number_format) and isinstance(value, int):
        return str(value).zfill(len(cell.number_format))
    return value


def _grid(sheet: Any, calculated: bool) -> Grid:
    grid: Grid = {}
    with sheet._get_source() as source:
        parser = Parser(sheet, source, calculated)
        for number, cells in parser.parse():
            if filled := {column: value for column, value in cells if value is not None}:
                grid[number] = filled
            if len(grid) > MAX_FILLED_ROWS:
                raise InputError(f"sheet {sheet.title}: over {MAX_ROWS:,} rows, which is the limit.")
    _spread(grid, parser.merged_cells.mergeCell if parser.merged_cells else (), sheet.title)
    return grid


def _spread(grid: Grid, merged: Any, title: str) -> None:
    """A merged value stands in each of its rows. Across columns, it is not clear whose value it is."""
    rows, columns = sorted(grid), sorted({column for cells in grid.values() for column in cells})
    count = 0
    for span in merged:
        value = grid.get(span.min_row, {}).get(span.min_col)
        covered = Covered(f"the cells {span.coord} are merged across columns. Unmerge them.")
        down = rows[bisect_left(rows, span.min_row) : bisect_right(rows, span.max_row)]
        across = columns[bisect_left(columns, span.min_col) : bisect_right(columns, span.max_col)]
        if (count := count + len(down) * (1 + len(across))) > MAX_MERGED_CELLS:
            raise InputError(f"sheet {title}: over {MAX_MERGED_CELLS:,} merged cells, which is the limit.")
        for row in down:
            for column in across:
                grid[row].pop(column, None)  # LibreOffice keeps what a merge hides
                if value is not None:
                    grid[row][column] = value if column == span.min_col else covered


def sheets_of(path: Path, data: bytes) -> dict[str, Grid]:
    try:
        archive = zipfile.ZipFile(io.BytesIO(data))
        if sum(each.file_size for each in archive.infolist()) > MAX_UNPACKED_BYTES:
            raise InputError(f"unpacked: over the limit of {MAX_UNPACKED_BYTES:,} bytes.")
        calculated = not re.search(rb'fullCalcOnLoad="(1|true)"', archive.read("xl/workbook.xml"))
        with warnings.catch_warnings(action="ignore"):  # about styles and extensions, which hold no content
            book = load_workbook(io.BytesIO(data), read_only=True, keep_links=False)
            if not book.worksheets:
                raise ValueError("it shows no sheets, as in Strict Open XML")
            wanted = (sheet for sheet in book.worksheets if not sheet.title.lstrip().startswith(HELP_MARK))
            return {sheet.title: _grid(sheet, calculated) for sheet in wanted}
    except InputError as error:
        raise InputError(f"{path}, {error}") from None
    except (
        zipfile.BadZipFile,
        zlib.error,
        OSError,
        LookupError,
        SyntaxError,
        TypeError,
        ValueError,
    ) as error:
        raise InputError(
            f"{path} is not a readable workbook ({error}). Save it as an Excel workbook (.xlsx), with no password."
        ) from None
