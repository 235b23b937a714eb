"""What the checks catch, and how it is told: in the same words whether the code ran compiled or interpreted."""

import ast
import linecache
import re
import sys
import traceback
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from enum import IntEnum, auto
from types import CodeType
from typing import Any, NamedTuple

from evenodds.engine.cache import SETTLED_MODULES
from evenodds.errors import GameError, InputError

TOLD_CALLERS = 2


class Slip(IntEnum):
    INDEX = auto()
    TOO_LARGE = auto()
    FRACTION = auto()
    DIVISION = auto()
    NEGATIVE_SHIFT = auto()
    LONG_SHIFT = auto()
    DOMAIN = auto()
    UNSET = auto()
    ARGUMENT = auto()
    FULL_PILE = auto()
    NO_SUCH_CARD = auto()
    EMPTY_AGENDA = auto()


WORDS: dict[Slip, tuple[type[Exception], str]] = {
    Slip.INDEX: (IndexError, "index {value} is outside {field}, whose indexes run from {low} to {high}"),
    Slip.TOO_LARGE: (OverflowError, "{value} does not fit in {field}, which holds {low} to {high}"),
    Slip.FRACTION: (TypeError, "{field} holds whole numbers, and was given a fraction (use // or int)"),
    Slip.DIVISION: (ZeroDivisionError, "division by zero, as {field} is 0"),
    Slip.NEGATIVE_SHIFT: (ValueError, "negative shift count"),
    Slip.LONG_SHIFT: (OverflowError, "a shift by {value} places does not fit in a number's 64 bits"),
    Slip.DOMAIN: (ValueError, "math domain error"),
    Slip.UNSET: (UnboundLocalError, "{field} is read before it has a value"),
    Slip.ARGUMENT: (OverflowError, "a choice holds {low} to {high} here, and was given {value}"),
    Slip.FULL_PILE: (GameError, "a pile ran out of room, as its `cards` has only {value} places"),
    Slip.NO_SUCH_CARD: (IndexError, "a pile has no card at index {value}, as its last is at {high}"),
    Slip.EMPTY_AGENDA: (
        IndexError,
        "the agenda's `frames` are empty: push what comes next, or finish the game",
    ),
}
PYTHONS_OWN = {WORDS[each][1]: each for each in (Slip.NEGATIVE_SHIFT, Slip.DOMAIN)}


class Place(NamedTuple):
    module: str
    file: str
    line: int

    def __str__(self) -> str:
        return f"{self.file}, line {self.line}"

    @property
    def source(self) -> str:
        return linecache.getline(self.file, self.line).partition("  #")[0].strip()


def is_ours(module: str | None) -> bool:
    return (module or "").startswith("evenodds.")


def slipped(slip: Slip, field: str = "", value: int = 0, low: int = 0, high: int = 0) -> Exception:
    kind, words = WORDS[slip]
    named = f"`{field}`" if field else "the divisor" if slip == Slip.DIVISION else "its `Vec`"
    error = kind(words.format(field=named, value=value, low=low, high=high))
    vars(error)["reason"] = str(error)
    return error


def placed(error: Exception, places: Sequence[Place]) -> Exception:
    """An error of compiled code, which has no traceback, with its place in its message."""
    error = type(error)(_told(error, places))
    vars(error)["told"] = True
    return error


def told(error: Exception) -> str:
    """The file, the line and the cause of an error that a game's or a strategy's code raised."""
    if "told" in vars(error) or (isinstance(error, GameError | InputError) and "reason" not in vars(error)):
        return str(error).rstrip(".")
    _, *frames = traceback.walk_tb(error.__traceback__)  # the first is where it was caught
    places = [
        Place(each.f_globals.get("__name__", ""), each.f_code.co_filename, line) for each, line in frames
    ]
    if isinstance(error, ZeroDivisionError) and (trace := error.__traceback__):
        while trace.tb_next:
            trace = trace.tb_next
        error = slipped(Slip.DIVISION, _operand(trace.tb_frame.f_code, trace.tb_lasti))
    return _told(error, places[::-1])


@contextmanager
def blamed(function: Callable[..., Any]) -> Iterator[None]:
    """Around a call of Python that may be a plug-in's: its error becomes a message with its line."""
    try:
        yield
    except Exception as error:
        if isinstance(error, InputError) or is_ours(function.__module__):
            raise
        raise InputError(f"{told(error)}.") from error


def _reason(error: Exception) -> str:
    if "reason" in vars(error) or str(error) in PYTHONS_OWN:
        return str(error)
    if isinstance(error, UnboundLocalError) and (name := re.search(r"'(\w+)'", str(error))):
        return str(slipped(Slip.UNSET, name[1]))
    if isinstance(error, ZeroDivisionError):
        return str(slipped(Slip.DIVISION))
    if isinstance(error, IndexError) and re.search("out of (range|bounds)|invalid index", str(error)):
        return "an index is out of range"
    return f"{type(error).__name__}: {error}".removesuffix(": ")


def _told(error: Exception, places: Sequence[Place]) -> str:
    """`places` start with the innermost. A plug-in's own lines are the ones that its author can mend."""
    known = [each for each in places if each.module.partition(".")[0] not in SETTLED_MODULES]
    blamed = (
        [each for each in known if not is_ours(each.module)]
        or [each for each in known if each.module.startswith("evenodds.games.")]
        or known[:1]
    )
    if not blamed:
        return _reason(error)
    place, *callers = dict.fromkeys(blamed)
    source = f", in `{place.source}`" if place.source else ""
    lines = [f"line {each.line}" if each.file == place.file else str(each) for each in callers[:TOLD_CALLERS]]
    called = f" (called from {', from '.join(lines)})" if lines else ""
    return f"{place}: {_reason(error)}{source}{called}"


def indexed_field(depth: int) -> str:
    """The name of the `Vec` that the Python code so many calls up is indexing."""
    frame = sys._getframe(depth + 1)
    return _operand(frame.f_code, frame.f_lasti)


def _operand(code: CodeType, instruction: int) -> str:
    """The field or variable that an instruction indexes, or divides by."""
    span = list(code.co_positions())[instruction // 2]
    try:
        tree = ast.parse("".join(linecache.getlines(code.co_filename)))
    except SyntaxError:  # a notebook's cell, or a file that was edited since
        return ""
    for node in ast.walk(tree):
        if isinstance(node, ast.Subscript | ast.BinOp | ast.AugAssign) and span == (
            node.lineno,
            node.end_lineno,
            node.col_offset,
            node.end_col_offset,
        ):
            named = node.right if isinstance(node, ast.BinOp) else node.value
            while isinstance(named, ast.Subscript):
                named = named.value
            return getattr(named, "attr", None) or getattr(named, "id", "")
    return ""
