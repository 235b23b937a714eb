"""Finding games and strategies: built in, installed as entry points, or in a `.py` file."""

import os
import re
from importlib import import_module
from pathlib import Path
from typing import Any, TypeVar

from evenodds.engine.game import Game
from evenodds.engine.players import Player
from evenodds.engine.strategy import Strategy
from evenodds.errors import InputError, find, match
from evenodds.games import built_in_games
from evenodds.runs.files.reading import content_under, read_content
from evenodds.runs.sources import module_of
from evenodds.strategies import strategies_of

T = TypeVar("T")
GAME_GROUP, STRATEGY_GROUP = "evenodds.games", "evenodds.strategies"


def is_file(name: str) -> bool:
    return name.endswith(".py")


def installed(group: str) -> dict[str, Any]:
    from importlib.metadata import entry_points

    return {each.name: each for each in entry_points(group=group)}


def _from_file(path: str, kind: type[T], name: str | None, *, sent: bool) -> T:
    found = {key: value for key, value in vars(module_of(path, sent=sent)).items() if isinstance(value, kind)}
    what = kind.__name__.lower()
    if name:
        return found[match(name, found, f"{what} in {path}")]
    if not found:
        raise InputError(f"{path} defines no {what}. See docs/plugins.md.")
    if len(found) > 1:
        raise InputError(f"{path} defines {', '.join(found)}; name one, as in {path}:{next(iter(found))}.")
    return next(iter(found.values()))


def _with_its_content(game: Game, *, sent: bool) -> Game:
    """Read a plug-in's folder afresh, sheets included. A worker is sent the content instead."""
    if game.folder and not sent:
        if not Path(game.folder).is_dir():
            raise InputError(f"the content folder of {game.name}, {game.folder}, does not exist.")
        content = game.blank()
        for path in content_under(Path(game.folder)):
            content = read_content(content, path, {}, by_user=False)
        vars(game)["built_in"] = content
    return game


def find_game(given: Any, *, sent: bool = False) -> tuple[Game, str | None]:
    """The game, and the name by which another process can find it, if there is one."""
    if isinstance(given, Game):
        package = built_in_games().get(given.name)
        if package and import_module(f"{package}.game").GAME is given:
            return given, given.name
        return _with_its_content(given, sent=sent), None
    name, packages = os.fspath(given), built_in_games()
    if is_file(name):
        return _with_its_content(_from_file(name, Game, None, sent=sent), sent=sent), name
    if found := find(name, packages):
        return import_module(f"{packages[found]}.game").GAME, found
    plugins = installed(GAME_GROUP)
    found = match(name, [*packages, *plugins], "game")
    return _with_its_content(plugins[found].load(), sent=sent), found


def split_strategy(text: str) -> tuple[str, list[str]]:
    """Its name or file, and what follows the colon."""
    parts = re.fullmatch(r"\s*(.*?\.py|[^:]*?)\s*(?::(.*))?", text, re.DOTALL)
    assert parts
    return parts[1], [each.strip() for each in (parts[2] or "").split(",") if each.strip()]


def find_player(game: Game, given: Any, *, sent: bool = False) -> Player:
    """From `NAME[:KEY=VALUE,...]`, `FILE.py[:FUNCTION,KEY=VALUE,...]`, or a decorated function."""
    if isinstance(given, Player):
        return given
    if isinstance(given, Strategy):
        return Player(given.choose.__name__, given, findable=False)
    if callable(given):
        raise InputError(f"{given.__name__} is a plain function; decorate it with @evenodds.strategy.")
    name, items = split_strategy(os.fspath(given))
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
