"""How values look in a spreadsheet, where text must stay text."""

from typing import Any

FORMULA_STARTS = ("=", "+", "-", "@", "\t", "\r")
KEY, HELP_MARK = "key", "#"
OPTION_HEADINGS = ("option", "value", "source", "help")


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
