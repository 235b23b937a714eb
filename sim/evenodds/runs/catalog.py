"""Finding games and strategies: built in, installed as entry points, or in a `.py` file."""

import linecache
import os
import re
import sys
import traceback
from functools import cache
from importlib import import_module
from pathlib import Path
from types import ModuleType
from typing import Any, TypeVar

from evenodds.engine.cache import digest
from evenodds.engine.game import Game
from evenodds.engine.players import Player
from evenodds.engine.strategy import Strategy
from evenodds.errors import InputError, find, match
from evenodds.games import built_in_games
from evenodds.strategies import strategies_of

T = TypeVar("T")
GAME_GROUP, STRATEGY_GROUP = "evenodds.games", "evenodds.strategies"

# Plug-in source by path, as last read here or as sent by the process that started this worker.
sources: dict[str, str] = {}


def is_file(name: str) -> bool:
    return name.endswith(".py")


def installed(group: str) -> dict[str, Any]:
    from importlib.metadata import entry_points

    return {each.name: each for each in entry_points(group=group)}


@cache
def _module(path: str, source: str) -> ModuleType:
    module = ModuleType(f"evenodds_plugin_{digest(source)}")
    module.__file__ = path
    linecache.cache[path] = (len(source), None, source.splitlines(keepends=True), path)
    sys.modules[module.__name__] = module
    try:
        exec(compile(source, path, "exec"), vars(module))
    except Exception as error:
        lines = [
            frame.lineno for frame in traceback.extract_tb(error.__traceback__) if frame.filename == path
        ]
        line = lines[-1] if lines else getattr(error, "lineno", 1)
        raise InputError(f"{path}, line {line}: {type(error).__name__}: {error}") from None
    return module


def _from_file(path: str, kind: type[T], name: str | None, *, sent: bool) -> T:
    if not sent:
        try:
            sources[path] = Path(path).read_text("utf-8-sig")
        except (OSError, UnicodeError) as error:
            raise InputError(
                f"cannot read the plug-in {path}: {getattr(error, 'strerror', error)}."
            ) from None
    found = {
        key: value for key, value in vars(_module(path, sources[path])).items() if isinstance(value, kind)
    }
    what = kind.__name__.lower()
    if name:
        return found[match(name, found, f"{what} in {path}")]
    if not found:
        raise InputError(f"{path} defines no {what}. See docs/plugins.md.")
    if len(found) > 1:
        raise InputError(f"{path} defines {', '.join(found)}; name one, as in {path}:{next(iter(found))}.")
    return next(iter(found.values()))


def find_game(given: Any, *, sent: bool = False) -> tuple[Game, str | None]:
    """The game, and the name by which another process can find it, if there is one."""
    if isinstance(given, Game):
        package = built_in_games().get(given.name)
        return given, given.name if package and import_module(f"{package}.game").GAME is given else None
    name, packages = os.fspath(given), built_in_games()
    if is_file(name):
        return _from_file(name, Game, None, sent=sent), name
    if found := find(name, packages):
        return import_module(f"{packages[found]}.game").GAME, found
    plugins = installed(GAME_GROUP)
    found = match(name, [*packages, *plugins], "game")
    return plugins[found].load(), found


def find_player(game: Game, given: Any, *, sent: bool = False) -> Player:
    """From `NAME[:KEY=VALUE,...]`, `FILE.py[:FUNCTION,KEY=VALUE,...]`, or a decorated function."""
    if isinstance(given, Player):
        return given
    if isinstance(given, Strategy):
        return Player(given.choose.__name__, given, findable=False)
    if callable(given):
        raise InputError(f"{given.__name__} is a plain function; decorate it with @evenodds.strategy.")
    parts = re.fullmatch(r"\s*(.*?\.py|[^:]*?)\s*(?::(.*))?", os.fspath(given), re.DOTALL)
    assert parts
    name, items = parts[1], [each.strip() for each in (parts[2] or "").split(",") if each.strip()]
    if is_file(name):
        function = items.pop(0) if items and "=" not in items[0] else None
        strategy = _from_file(name, Strategy, function, sent=sent)
        name = f"{name}:{function}" if function else name
    elif found := find(name, strategies_of(game)):
        name, strategy = found, strategies_of(game)[found]
    else:
        plugins = installed(STRATEGY_GROUP)
        name = match(name, [*strategies_of(game), *plugins], f"strategy for {game.name}")
        strategy = plugins[name].load()
    for item in items:
        if "=" not in item:
            raise InputError(f"{name}: the parameter {item!r} is not of the form KEY=VALUE.")
    return Player(name, strategy).tuned(dict(item.split("=", 1) for item in items))
