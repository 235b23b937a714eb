"""A strategy: one function `(s, rules, legal, mind, scratch) -> choice`, and its parameters."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any, get_args, get_type_hints

from evenodds.engine.records import F64, I64
from evenodds.engine.streams import Stream


class Mind:
    """What a seat plays with. A subclass adds parameters: `at: I32 = parameter(20, "Hold here.")`."""

    rng: Stream  # the seat's own stream: thinking never touches the game's dice
    slips: I64  # chance of a random choice, in parts per million
    function: I64
    scratch: I64
    callback: I64


class NoScratch:
    unused: F64


@dataclass(frozen=True)
class Parameter:
    default: float
    help: str
    low: float
    high: float
    whole: bool = True


def parameter(default: float, help: str, low: float = 0, high: float = 1_000_000) -> Any:
    """Declare a parameter of a `Mind`. `tune` searches from `low` to `high`."""
    return Parameter(default, help, low, high)


MISTAKES = Parameter(0, "The chance of a random choice, to stand for a casual player.", 0, 1, whole=False)


@dataclass(frozen=True)
class Strategy:
    """A player. It reads only what its seat may know, changes nothing and remembers nothing.

    `scratch` is a record to think in. `prepare(rules, mind, scratch)` may fill it before play with
    tables that depend on the rules alone; whatever it returns is kept alive as long as the scratch.
    """

    choose: Callable[..., int]
    about: str
    mind: type[Mind] = Mind
    scratch: type = NoScratch
    prepare: Callable[[Any, Any, Any], object] | None = None
    defaults: Mapping[str, float] = field(default_factory=dict)  # in place of those that `mind` declares
    python: bool = False  # run `choose` as plain Python

    @cached_property
    def parameters(self) -> dict[str, Parameter]:
        found = {}
        for name, hint in get_type_hints(self.mind, include_extras=True).items():
            if isinstance(declared := getattr(self.mind, name, None), Parameter):
                whole = get_args(hint)[0] is not float
                found[name] = Parameter(declared.default, declared.help, declared.low, declared.high, whole)
        found["mistakes"] = MISTAKES
        return {
            name: Parameter(self.defaults.get(name, each.default), each.help, each.low, each.high, each.whole)
            for name, each in found.items()
        }
