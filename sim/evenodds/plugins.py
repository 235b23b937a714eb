"""Everything that a plug-in game or strategy needs, in one place."""

from collections.abc import Callable
from typing import Any

from evenodds.engine.choices import (
    OPTION,
    Legal,
    any_choice,
    choice_of,
    first,
    is_legal,
    kind_of,
    offer,
    offer_if,
    second,
    third,
)
from evenodds.engine.compiling import compiled, inline, kernel, source_of
from evenodds.engine.content import REQUIRED, Content, Entry, Options, Part, setting
from evenodds.engine.events import STANDING, Log, emit, wants
from evenodds.engine.game import Column, Factor, Game, Lever, Parts, Tally
from evenodds.engine.primitives import clear, copy, count_bits, lowest_bit
from evenodds.engine.records import (
    F64,
    I8,
    I16,
    I32,
    I64,
    U8,
    U64,
    Flag,
    Span,
    Vec,
    as_numpy,
    fill,
    new_array,
)
from evenodds.engine.state import MAX_SEATS, NOBODY, Row, Rules, State, begin_round, finish, next_seat
from evenodds.engine.strategy import Mind, NoScratch, Parameter, Strategy, parameter
from evenodds.engine.streams import Stream, below, start
from evenodds.errors import InputError
from evenodds.kit.choosing import best_by
from evenodds.kit.dice import roll

__all__ = [
    "F64",
    "I8",
    "I16",
    "I32",
    "I64",
    "MAX_SEATS",
    "NOBODY",
    "OPTION",
    "REQUIRED",
    "STANDING",
    "U8",
    "U64",
    "Column",
    "Content",
    "Entry",
    "Factor",
    "Flag",
    "Game",
    "Legal",
    "Lever",
    "Log",
    "Mind",
    "Options",
    "Part",
    "Parts",
    "Row",
    "Rules",
    "Span",
    "State",
    "Strategy",
    "Stream",
    "Tally",
    "Vec",
    "any_choice",
    "as_numpy",
    "begin_round",
    "below",
    "best_by",
    "choice_of",
    "clear",
    "copy",
    "count_bits",
    "emit",
    "fill",
    "finish",
    "first",
    "inline",
    "is_legal",
    "kernel",
    "kind_of",
    "lowest_bit",
    "new_array",
    "next_seat",
    "offer",
    "offer_if",
    "parameter",
    "roll",
    "second",
    "setting",
    "start",
    "strategy",
    "third",
    "wants",
]  # fmt: skip

ARGUMENTS = ("s", "rules", "legal", "mind", "scratch")
WIDEST = 1_000_000_000


def strategy(
    function: Callable[..., int] | None = None,
    /,
    *,
    python: bool = False,
    scratch: type = NoScratch,
    prepare: Callable[[Any, Any, Any], object] | None = None,
    **parameters: float | Parameter,
) -> Any:
    """Make a function `(s, rules, legal, mind, scratch) -> choice` into a strategy.

    Each further keyword is a parameter, with its default or a `parameter(...)`, and is read as
    `mind.name`. `python=True` runs the function uncompiled, which is slow but allows any code.
    """
    declared = {
        name: each if isinstance(each, Parameter) else Parameter(each, "", -WIDEST, WIDEST)
        for name, each in parameters.items()
    }
    if taken := declared.keys() & {"mistakes", *Mind.__annotations__}:
        raise InputError(f"a strategy's parameter cannot be called {taken.pop()!r}.")
    hints = {name: F64 if isinstance(each.default, float) else I64 for name, each in declared.items()}
    mind = type("Parameters", (Mind,), {"__annotations__": hints, **declared})

    def decorate(choose: Callable[..., int]) -> Strategy:
        choose = source_of(choose)  # it may have @kernel as well
        if choose.__code__.co_argcount != len(ARGUMENTS):
            raise InputError(f"the strategy {choose.__name__} must take ({', '.join(ARGUMENTS)}).")
        playing = choose if python else compiled(choose, converts_result=False)
        about = (choose.__doc__ or "A plug-in.").strip().splitlines()[0]
        return Strategy(playing, about, mind, scratch, prepare, python=python)

    return decorate(function) if function else decorate
