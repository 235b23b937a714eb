"""A Monte Carlo balance simulator for tabletop games.

Each verb takes a game and the options of its command: `evenodds.seats("avengers", players=4).plot()`.
"""

from importlib import import_module
from types import ModuleType
from typing import Any

from evenodds.errors import GameError, InputError

__version__ = "0.3.0"

# Imported on first use, so that the command starts at once.
HOMES = {
    **{
        verb: f"studies.{verb}"
        for verb in (
            "check", "compare", "experiment", "export", "games", "impact", "ladder", "matchups", "observe",
            "replay", "run", "seats", "sensitivity", "sweep", "tune",
        )
    },
    "content": "studies.export",
    "report": "report.designer",
    "strategy": "plugins",
}  # fmt: skip
__all__ = ["GameError", "InputError"]
__all__ += HOMES


def __getattr__(name: str) -> Any:
    if name not in HOMES:
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    return getattr(import_module(f"{__name__}.{HOMES[name]}"), name)


def __dir__() -> list[str]:
    return __all__


class _Verb(ModuleType):
    """`games` and `report` are both subpackages and verbs."""

    def __call__(self, *args: Any, **options: Any) -> Any:
        return __getattr__(self.__name__.rpartition(".")[2])(*args, **options)


for _name in ("games", "report"):
    import_module(f"{__name__}.{_name}").__class__ = _Verb
