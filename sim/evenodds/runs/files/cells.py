"""How values look in a spreadsheet, where text must stay text."""

import re
import unicodedata
from typing import Any, NamedTuple

from evenodds.engine.editing import MAX_ROWS

MAX_FILLED_ROWS = 2 * MAX_ROWS  # with titles and notes
FORMULA_STARTS = ("=", "+", "-", "@", "\t", "\r")
KEY, HELP_MARK = "key", "#"
OPTION_HEADINGS = ("option", "value", "source", "help")
ERROR_VALUE = re.compile(r"#[¡¿]?[A-Z][A-Z/0]+[!?]|#N/?[ABDV]|#NOME|Err:\d{3}")  # #REF!, in any language
Grid = dict[int, dict[int, Any]]  # the cells that hold something, by row and column, counted from 1


class Unreadable(NamedTuple):
    """A cell with no value to go by. That is a problem only where a value is needed."""

    why: str


class Covered(Unreadable):
    """A cell that is merged into the one on its left."""


def held(text: str) -> str | Unreadable | None:
    """What a cell of text holds."""
    text = unicodedata.normalize("NFC", text.strip())  # a Mac may save an accent apart from its letter
    return Unreadable(f"the cell shows the error {text}.") if ERROR_VALUE.fullmatch(text) else text or None


def text_of(cell: Any) -> str:
    if cell is None or isinstance(cell, Unreadable):
        return ""
    return f"{cell:.15g}" if isinstance(cell, float) else str(cell)  # the digits that a spreadsheet keeps


def guarded(value: Any) -> Any:
    """For CSV, which has no cell types: an apostrophe stops a spreadsheet from running the text."""
    return f"'{value}" if isinstance(value, str) and value.lstrip("'").startswith(FORMULA_STARTS) else value


def unguarded(text: str) -> str:
    return text[1:] if text.startswith("'") and text.lstrip("'").startswith(FORMULA_STARTS) else text


def cell_of(value: Any) -> Any:
    """A list or a mapping as the text of one cell."""
    if isinstance(value, dict):
        return ", ".join(f"{name}={each}" for name, each in value.items())
    return ", ".join(map(str, value)) if isinstance(value, tuple) else value
