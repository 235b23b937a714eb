"""A strategy with values for its parameters, and its memory when it takes a seat."""

import ctypes
import itertools
import operator
from collections.abc import Callable, Mapping
from dataclasses import dataclass, field, replace
from functools import cache
from typing import Any

from evenodds.engine.advice import needs_kernel, place_of, refusal
from evenodds.engine.choices import Legal
from evenodds.engine.compiling import INTERPRETED, Kernel, kernel, source_of
from evenodds.engine.game import Game
from evenodds.engine.primitives import INTERPRETED_STRATEGIES, call_python, copy
from evenodds.engine.records import address, fill, layout, new, new_array
from evenodds.engine.slips import blamed, told
from evenodds.engine.state import Rules, State
from evenodds.engine.strategy import Mind, Strategy
from evenodds.engine.streams import CERTAIN
from evenodds.errors import InputError, match

CALLBACK = ctypes.CFUNCTYPE(ctypes.c_int64, *[ctypes.c_int64] * 5)
NO_ANSWER = -1
WITHOUT = "without"
_numbers = itertools.count(1)


@dataclass(frozen=True)
class Player:
    name: str
    strategy: Strategy
    values: Mapping[str, float] = field(default_factory=dict)
    findable: bool = True  # by its name, from another process
    without: str = ""  # a part, as TABLE.ROW, that it is denied

    def __str__(self) -> str:
        items = [f"{name}={value:.12g}" for name, value in self.values.items()]
        given = ",".join(items + [f"{WITHOUT}={self.without}"] * bool(self.without))
        return f"{self.name}{',' if '.py:' in self.name else ':'}{given}" if given else self.name

    def tuned(self, given: Mapping[str, Any]) -> "Player":
        """The same player with more of its parameters set."""
        declared, values = self.strategy.parameters, dict(self.values)
        without = self.without
        for given_name, text in given.items():
            name = match(given_name, [*declared, WITHOUT], f"parameter of {self.name}")
            if name not in declared:
                without = str(text).strip()
                continue
            limits = declared[name]
            try:
                value = float(text)
            except ValueError:
                raise InputError(f"{self.name}: {name} must be a number, not {text!r}.") from None
            if not limits.low <= value <= limits.high:
                closest = limits.high if value > limits.high else limits.low
                span = f"({limits.low} to {limits.high}). The nearest valid value is {closest}"
                raise InputError(f"{self.name}: {name}={text} is out of range {span}.")
            if limits.whole and value != int(value):
                raise InputError(f"{self.name}: {name} must be a whole number, not {text}.")
            values[name] = int(value) if limits.whole else value
        return replace(self, values=values, without=without)

    def equip(self, rules: Any, mind: Any, scratch: Any) -> object:
        """Write the parameters into a mind, and let the strategy prepare its scratch."""
        values = {name: each.default for name, each in self.strategy.parameters.items()} | dict(self.values)
        fill(mind, slips=round(values.pop("mistakes") * CERTAIN), **values)
        if not self.strategy.prepare:
            return None
        with blamed(self.strategy.prepare):
            return self.strategy.prepare(rules, mind, scratch)


@kernel
def _through_python(s: State, rules: Rules, legal: Legal, mind: Mind, scratch: Any) -> int:
    return call_python(mind.callback, s, rules, legal, mind, scratch)


def _must_return(function: Callable[..., int]) -> str:
    return f"the strategy {function.__name__} must return one of the legal choices on every path"


def _by_addresses(function: Callable[..., int], kinds: tuple[Any, ...]) -> Callable[..., int]:
    def call(*addresses: int) -> int:
        choice = function(*(kind.from_address(at) for kind, at in zip(kinds, addresses, strict=True)))
        if not hasattr(choice, "__index__"):
            raise InputError(f"{place_of(source_of(function))}: {_must_return(function)}.")
        return operator.index(choice)

    return call


@cache
def _interpreted_address(function: Callable[..., int], kinds: tuple[Any, ...]) -> int:
    number = next(_numbers)
    INTERPRETED_STRATEGIES[number] = _by_addresses(function, kinds)
    return number


def _function_address(function: Callable[..., int], kinds: tuple[Any, ...]) -> int:
    if INTERPRETED:
        return _interpreted_address(function, kinds)
    if not isinstance(function, Kernel):
        raise refusal(place_of(source_of(function)), needs_kernel(source_of(function)))
    entry = function.entry(kinds)
    if not entry.returns_whole_number:
        raise InputError(f"{place_of(function.py_func)}: {_must_return(function)}.")
    return entry.address


class Seated:
    """A player's memory on one thread. `twin` is the same player in another seat, yet to play."""

    def __init__(self, game: Game, rules: Any, player: Player, twin: "Seated | None" = None) -> None:
        strategy = player.strategy
        self.mind: Any = new(strategy.mind)
        self.scratch = new_array(strategy.scratch, 1)[0]
        self.raised: str | None = None
        self._kept: object = None
        if twin and strategy.prepare and twin._kept is None:  # quicker than preparing again
            copy(self.mind, twin.mind)
            copy(self.scratch, twin.scratch)
        else:
            self._kept = player.equip(rules, self.mind, self.scratch)
        kinds = tuple(map(layout, (game.state, game.rules, Legal, strategy.mind, strategy.scratch)))
        choose = strategy.choose
        if strategy.python and not INTERPRETED:
            self._python = _by_addresses(choose, kinds)
            self._callback = CALLBACK(self._answer)
            self.mind.callback = ctypes.cast(self._callback, ctypes.c_void_p).value or 0
            choose = _through_python
        self.mind.scratch = address(self.scratch)
        if self.mind.slips < CERTAIN:
            self.mind.function = _function_address(choose, kinds)
        self.pointer: Any = ctypes.cast(address(self.mind), ctypes.POINTER(layout(Mind)))

    def _answer(self, *addresses: int) -> int:
        try:
            return self._python(*addresses)
        except Exception as error:  # it cannot cross compiled code; the runner reports it
            self.raised = told(error)
            return NO_ANSWER
