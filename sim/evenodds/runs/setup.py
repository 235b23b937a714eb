"""A set-up: the game, its content after every change, and who plays each seat."""

import os
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from pathlib import Path, PureWindowsPath
from typing import Any

from evenodds import __version__
from evenodds.engine import cache
from evenodds.engine.editing import Change, Changes, ContentError, change, parse_changes
from evenodds.engine.game import Game, Names
from evenodds.engine.players import Player
from evenodds.engine.records import raw
from evenodds.errors import InputError, squash
from evenodds.runs import catalog
from evenodds.runs.files.reading import located, read_content
from evenodds.runs.sources import sent_sources, sources_of
from evenodds.shell import joined
from evenodds.strategies.denial import denied

LISTS = ("deck", "roster")
SETUP_KEYS = ("preset", "strategy", "content", *LISTS)  # keys of `--change` that are not content


def listed(given: Any) -> tuple[Any, ...]:
    return () if given is None else tuple(given) if isinstance(given, list | tuple) else (given,)


@dataclass(frozen=True)
class Request:
    """What the user asked for, kept so that a study can ask again with one thing changed."""

    game: Any
    preset: str | None = None
    players: int | None = None
    content: tuple[Any, ...] = ()
    deck: tuple[Any, ...] = ()
    roster: tuple[Any, ...] = ()
    substitute: tuple[Change, ...] = ()
    changes: tuple[Change, ...] = ()
    strategy: tuple[Any, ...] = ()
    unchecked: bool = False

    @classmethod
    def of(cls, game: Any, options: Mapping[str, Any]) -> "Request":
        return cls(
            game,
            options.get("preset"),
            options.get("players"),
            content=listed(options.get("content")),
            deck=listed(options.get("deck")),
            roster=listed(options.get("roster")),
            substitute=tuple(parse_changes(options.get("substitute"))),
            changes=tuple(parse_changes(options.get("set"))),
            strategy=listed(options.get("strategy")),
            unchecked=bool(options.get("unchecked")),
        )

    def resolve(self) -> "Setup":
        game, reference = catalog.find_game(self.game)
        preset = game.preset_name(self.preset)
        content = game.configured(preset)
        origins: dict[str, str] = {}
        problems: list[str] = []
        for path in self.content:
            try:
                content = read_content(content, Path(path), origins)
            except ContentError as error:  # go on with what was valid, to report every problem at once
                content, problems = error.rest, problems + error.problems
        try:
            setup = self._seated(game, reference, preset, content)
        except InputError as error:
            if not self.content:
                raise
            problems += located(error, origins)
        if problems:
            raise ContentError(problems)
        return setup

    def _seated(self, game: Game, reference: str | None, preset: str, content: Any) -> "Setup":
        by_seat = max(len(self.strategy), len(self.deck), len(self.roster))
        if (
            self.players is not None
            or (by_seat > 1 and len(self.strategy) > 1)
            or by_seat > content.options.players
        ):
            content = change(content, {"players": by_seat if self.players is None else self.players})
        content = change(content, [each for each in self.changes if squash(each.key) == "players"])
        for kind in LISTS:
            if paths := getattr(self, kind):
                if kind not in game.readers:
                    raise InputError(f"{game.name} has no {kind}s, so --{kind} does not apply.")
                swaps = {each.key: str(each.value) for each in self.substitute}
                content = game.readers[kind](content, [Path(path) for path in paths], swaps)
        content = change(content, [each for each in self.changes if squash(each.key) != "players"])
        players = [catalog.find_player(game, each) for each in self.strategy or ["heuristic"]]
        if len(players) not in (1, content.options.players):
            raise InputError(
                f"{len(players)} strategies for {content.options.players} players: give one for all, or one per seat."
            )
        return Setup(game, reference, preset, content, tuple(players), self, self.unchecked).checked()


@dataclass(frozen=True, eq=False)
class Setup:
    game: Game
    reference: str | None  # how another process finds the game
    preset: str
    content: Any
    lineup: tuple[Player, ...]  # one for all seats, or one for each
    request: Request | None = field(default=None, repr=False)
    unchecked: bool = False  # plug-ins run without their checks

    @cached_property
    def _packed(self) -> tuple[Any, Names]:
        return self.game.packed(self.content)

    def checked(self) -> "Setup":
        """Pack now, so that bad content is refused before anything starts."""
        self._packed  # noqa: B018
        return self

    @property
    def rules(self) -> Any:
        return self._packed[0]

    @property
    def names(self) -> Names:
        return self._packed[1]

    @property
    def seats(self) -> int:
        return int(self.content.options.players)

    @property
    def by_seat(self) -> tuple[Player, ...]:
        return self.lineup if len(self.lineup) > 1 else self.lineup * self.seats

    @cached_property
    def players(self) -> tuple[Player, ...]:
        """By seat, as they play."""
        return tuple(
            denied(self.game, self.content, self.names, each) if each.without else each
            for each in self.by_seat
        )

    @property
    def findable(self) -> bool:
        """Whether names stand for its game and its strategies, rather than objects."""
        return bool(self.reference) and all(each.findable for each in self.lineup)

    @cached_property
    def sides(self) -> list[list[int]]:
        """The seats of each side."""
        of_seat = self.rules.side[: self.seats]
        return [
            [seat for seat, each in enumerate(of_seat) if each == side] for side in range(max(of_seat) + 1)
        ]

    @cached_property
    def stand_ins(self) -> list[str]:
        return self.game.stand_ins(self.content)

    @property
    def competitive(self) -> bool:
        """Whether fairness is the question. With one side, or unlike sides, it is difficulty."""
        return len(self.sides) > 1 and self.game.alike(self.content)

    @property
    def circular(self) -> bool:
        """Whether difficulty is the question, and the stand-ins were chosen to answer it."""
        return not self.competitive and self.game.circular(self.content)

    def played_by(self, players: Sequence[Any]) -> "Setup":
        lineup = tuple(catalog.find_player(self.game, each) for each in players)
        other = replace(self, lineup=lineup, request=self.request and replace(self.request, strategy=lineup))
        vars(other)["_packed"] = self._packed
        return other

    def changed(self, changes: Changes, *, by_user: bool = True) -> "Setup":
        """With content keys changed, and also `preset`, `content`, `deck.1`, `strategy`, `strategy.1.at`..."""
        setup, plain = self, list[Change]()
        for each in parse_changes(changes):
            head, *rest = each.key.lower().split(".")
            if head == "strategy":
                setup = setup._with_strategy(rest, each.value)
            elif head in SETUP_KEYS or head == "players":
                setup = setup.asked_again(head, rest, each.value)
            else:
                plain.append(each)
        if not plain:
            return setup
        request = setup.request and replace(setup.request, changes=(*setup.request.changes, *plain))
        return replace(
            setup, content=change(setup.content, plain, by_user=by_user), request=request
        ).checked()

    def seat_number(self, text: str) -> int:
        if not (text.isdecimal() and 1 <= int(text) <= self.seats):
            raise InputError(f"there is no seat {text!r}; seats count from 1 to {self.seats}.")
        return int(text) - 1

    def _with_strategy(self, path: list[str], value: Any) -> "Setup":
        seat = self.seat_number(path.pop(0)) if path and path[0].isdecimal() else None
        players = self.lineup if seat is None else self.by_seat
        return self.played_by(
            [
                player if seat not in (None, index) else player.tuned({path[0]: value}) if path else value
                for index, player in enumerate(players)
            ]
        )

    def asked_again(self, key: str, path: list[str], value: Any) -> "Setup":
        assert self.request
        if key == "content":
            value = (*self.request.content, value)
        elif key in LISTS:
            paths, seat = list(getattr(self.request, key)), self.seat_number(path[0] if path else "1")
            if seat > len(paths):
                raise InputError(f"{key}.{seat + 1} needs a --{key} for each seat before it.")
            paths[seat : seat + 1] = [value]
            value = tuple(paths)
        kept = tuple(each for each in self.request.changes if squash(each.key) != key)
        return replace(self.request, changes=kept, **{key: value}).resolve()

    @cached_property
    def identity(self) -> str:
        """Equal for two set-ups that play the very same games."""
        return cache.digest(self.game.name, raw(self.rules), [str(each) for each in self.players], self.code)

    @cached_property
    def code(self) -> str:
        game = self.game
        rules = (game.setup, game.legal, game.apply, game.outcome)
        functions = dict.fromkeys([*rules, *(each.strategy.choose for each in self.lineup)])
        return cache.digest([getattr(each, "fingerprint", None) or each.__qualname__ for each in functions])

    def describe(self) -> dict[str, Any]:
        """All that is needed to play these games again, as plain data."""
        return {
            "game": self.reference or self.game.name,
            "preset": self.preset,
            "strategies": [str(each) for each in self.lineup],
            "content": self.content.model_dump(mode="json"),
        }

    def arguments(self) -> str:
        """The game and options of a command line that gives this set-up."""
        return joined(self._words())

    def _words(self) -> Iterator[str]:
        request = self.request or Request(self.game)
        yield self.reference or self.game.name
        if self.preset != self.game.preset_name(None):
            yield from ("--preset", self.preset)
        if not self.request or request.players is not None:  # else it would bind a study's other presets too
            yield from ("--players", str(self.seats))
        for option in ("content", *LISTS):
            yield from (
                word for path in getattr(request, option) for word in (f"--{option}", os.fspath(path))
            )
        for option, values in (("--substitute", request.substitute), ("--set", request.changes)):
            yield from (word for each in values for word in (option, str(each)))
        if [str(each) for each in self.lineup] != ["heuristic"]:
            yield from (word for each in self.lineup for word in ("--strategy", str(each)))

    def __reduce__(self) -> tuple[Any, ...]:
        """Content and plug-in source travel with the work, so workers need no shared disk."""
        names = [self.reference or "", *(each.name.partition(".py:")[0] for each in self.lineup)]
        sources = sources_of([*names, *(f"{name}.py" for name in names)])
        lineup = [str(each) if each.findable else each for each in self.lineup]
        content = self.content.model_dump_json()
        game = self.reference or self.game
        return _received, (__version__, game, self.preset, content, lineup, sources, self.unchecked)


def _named_file(stored: str, plug_ins: Sequence[Any]) -> str:
    """A stored game or strategy, with the user's own file in place of the one that the folder names."""
    path, _ = catalog.split_strategy(stored)
    if not catalog.is_file(path):
        return stored
    name = PureWindowsPath(path).name  # which reads both kinds of slash
    named = sorted(map(os.fspath, plug_ins), key=lambda each: each != path)
    found = next((each for each in named if Path(each).name == name), None)
    if not found:
        raise InputError(
            f"this run was played with the plug-in {path!r}, and opening a folder runs no code. "
            f"If you trust your copy of that file, name it: --plug-in {joined([name])}"
        )
    return stored.replace(path, found, 1)


def restore(described: Mapping[str, Any], plug_ins: Sequence[Any] = ()) -> Setup:
    """The set-up that `describe` wrote down. Columns added since take their defaults.

    It may be a stranger's, so the only files that are run are `plug_ins`.
    """
    game, reference = catalog.find_game(_named_file(described["game"], plug_ins))
    content = game.content.model_validate(described["content"])
    lineup = tuple(catalog.find_player(game, _named_file(each, plug_ins)) for each in described["strategies"])
    return Setup(game, reference, described["preset"], content, lineup)


_recent: dict[str, Setup] = {}
RECENT_SETUPS = 2048


def _received(
    version: str,
    game: Any,
    preset: str,
    content: str,
    lineup: list[Any],
    sources: dict[str, str],
    unchecked: bool,
) -> Setup:
    if version != __version__:
        raise InputError(f"a worker has evenodds {__version__}, and this run needs {version}.")
    key = cache.digest(game, preset, content, lineup, sources, unchecked)
    if key not in _recent:
        if len(_recent) >= RECENT_SETUPS:
            _recent.clear()
        sent_sources.update(sources)
        game, reference = catalog.find_game(game, sent=True)
        players = tuple(catalog.find_player(game, each, sent=True) for each in lineup)
        read = game.content.model_validate_json(content)
        _recent[key] = Setup(game, reference, preset, read, players, unchecked=unchecked)
    return _recent[key]
