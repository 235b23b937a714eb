"""From what a cell holds to the number, flag, list or text that its column takes."""

import re
import unicodedata
from typing import Any, get_args, get_origin

from evenodds.errors import InputError
from evenodds.runs.files.cells import Unreadable, text_of

# As spreadsheets save TRUE and FALSE in the languages of western Europe.
FLAGS = dict.fromkeys(("wahr", "vrai", "verdadero", "verdadeiro", "vero", "waar", "1.0", "1,0"), True)
FLAGS |= dict.fromkeys(("falsch", "faux", "falso", "onwaar", "0.0", "0,0"), False)
UNSEEN = ("Cf", "Sc")  # Unicode's invisible marks, and its currency signs
GROUPED = re.compile(r"[+-]?[1-9]\d{0,2}([.,])\d{3}(\1\d{3})*")
GROUPED_WITH_DECIMALS = re.compile(r"[+-]?[1-9]\d{0,2}([.,])\d{3}(\1\d{3})*(?!\1)[.,]\d+")


def value_of(cell: Any, kind: Any) -> Any:
    """What cannot be made out is left for the model to refuse."""
    if isinstance(cell, Unreadable):
        raise InputError(cell.why)
    if kind in (int, float):
        return _number(cell, kind) if isinstance(cell, str) else cell
    if kind is bool:
        return FLAGS.get(text_of(cell).lower(), text_of(cell))
    if get_origin(kind) is tuple and get_args(kind)[0] in (int, float):
        return _numbers(cell, get_args(kind)[0])
    return text_of(cell)


def _number(cell: str, kind: Any) -> Any:
    text = "".join(each for each in cell if unicodedata.category(each) not in UNSEEN).removeprefix("'")
    text = re.sub(r"(?<=\d)[\s'\u2019](?=\d{3}\b)", "", re.sub(r"[\u2212\u2013]", "-", text)).strip()
    if kind is float and text.endswith("%"):
        share = _number(text[:-1], float)
        return float(text_of(share / 100)) if isinstance(share, float) else cell
    if grouped := GROUPED.fullmatch(text):
        mark, repeated = grouped.groups()
        whole = text.replace(mark, "")
        if not repeated and (mark == "," if kind is float else text.endswith(".000")):
            raise InputError(
                f"{cell!r} could be {whole} or {float(text.replace(',', '.')):g}. Write it with no separator."
            )
        text = whole if kind is int or repeated else text
    elif grouped := GROUPED_WITH_DECIMALS.fullmatch(text):
        text = text.replace(grouped[1], "")
    try:
        return float(text.replace(",", "."))
    except ValueError:
        return cell


def _numbers(cell: Any, kind: Any) -> Any:
    """A comma may part the items, or stand inside one. Semicolons settle which."""
    text = text_of(cell)
    if kind is int and isinstance(cell, float) and not cell.is_integer():
        raise InputError(
            f"the spreadsheet read this list as the number {cell}. Put a space after each comma."
        )
    inner_comma = re.search(r"\d,\d" if kind is float else r"\d,\d{3}\b", text)
    if inner_comma and re.search(r",\s", text):
        raise InputError(
            f"in {text!r}, some commas could be inside a number. Part the items with semicolons."
        )
    items = re.split(r"[;\n]" if inner_comma and ";" in text else r"[,;\n]", text)
    return [_number(each.strip(), kind) for each in items if each.strip()]
