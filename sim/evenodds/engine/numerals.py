"""The numbers inside an ability's text, counted from 1, so that a key can name one."""

import re
from typing import Any

from evenodds.errors import InputError

# Not the digits of a name, such as x-23 or "Unus 1".
NUMERAL = re.compile(r'"[^"]*"|(?<![\w.+-])([+-]?[0-9]{1,18})(?![\w-]|\.[0-9])')


def _found(text: str) -> list[re.Match[str]]:
    return [each for each in NUMERAL.finditer(text) if each[1]]


def numerals(text: str) -> list[int]:
    return [int(each[1]) for each in _found(text)]


def in_context(text: str, position: int) -> str:
    """The clause around a number, as in "attack an enemy for 8"."""
    found = _found(text)[position - 1]
    before, after = (re.split(r"[:;|()\n]", each) for each in (text[: found.start()], text[found.end() :]))
    return f"{before[-1]}{found[1]}{after[0]}".strip()


def with_numeral(text: str, position: int, value: Any, where: str) -> str:
    try:
        whole = float(value).is_integer()
    except (TypeError, ValueError):
        whole = False
    if not whole:
        raise InputError(f"{where}: a number in an ability is a whole number, not {value!r}.")
    found = _found(text)[position - 1]
    sign = "+" if found[1][0] in "+-" else ""
    return f"{text[: found.start()]}{int(float(value)):{sign}d}{text[found.end() :]}"
