"""A study as users call it: its options and its run folder."""

import inspect
import itertools
import json
import os
import re
import secrets
from collections.abc import Callable, Mapping
from contextlib import ExitStack
from functools import update_wrapper
from pathlib import Path
from typing import Any

from evenodds.engine.cache import digest
from evenodds.errors import InputError, match
from evenodds.runs.folder import Folder
from evenodds.runs.runner import Runner
from evenodds.runs.setup import Request, Setup, listed
from evenodds.shell import joined
from evenodds.studies.shared.repeating import command_line
from evenodds.studies.shared.result import Result
from evenodds.studies.shared.sheets import plain
from evenodds.studies.shared.study import MAX_GAMES, MAX_MINUTES, MAX_SEED, Shared, Study

SETUP_OPTIONS = ("players", "preset", "set", "strategy", "content", "deck", "roster", "substitute")
RUN_OPTIONS = (
    "games",
    "seed",
    "jobs",
    "backend",
    "scheduler",
    "unchecked",
    "out",
    "progress",
    "max_minutes",
    "chunk",
    "speeds",
)
JUDGING_OPTIONS = ("tolerance", "precision", "band")
RESULT_FILE = "result.json"


def ranged(name: str, given: Any, low: float, high: float) -> float:
    try:
        value = float(str(given).strip().removesuffix("%"))
    except ValueError:
        raise InputError(f"{name}: {given!r} is not a number.") from None
    if not low <= value <= high:
        closest = high if value > high else low
        raise InputError(
            f"{name}: {given} is out of range ({low:,} to {high:,}). The nearest valid value is {closest:,}."
        )
    return value


def whole(name: str, given: Any, low: int, high: int) -> int:
    """From 1000, "1e6", "1_000_000" or "1,000,000"."""
    text = str(given).strip()
    if all(len(group) == 3 for group in text.split(",")[1:]):
        text = text.replace(",", "")
    value = ranged(name, text, low, high)
    if value != int(value):
        raise InputError(f"{name}: {given} is not a whole number.")
    return min(int(text), high) if text.isdecimal() else min(int(value), high)


def drawn_seed() -> int:
    return secrets.randbelow(10**9)


def stand_in_notes(setup: Setup) -> list[str]:
    keys = setup.stand_ins
    if not keys:
        return list(setup.game.notes(setup.content))
    where = ", ".join(dict.fromkeys(key.partition(".")[0] for key in keys))
    game = joined([setup.reference or setup.game.name])
    notice = (
        f"This rests on {len(keys)} stand-in values that are not from the printed game ({where}). To enter "
        f"the real ones: evenodds export {game} mine.xlsx, edit it, and add --content mine.xlsx."
    )
    return [notice, *setup.game.notes(setup.content)]


def _judging(options: Mapping[str, Any]) -> dict[str, Any]:
    found: dict[str, Any] = {
        field: ranged(name, options[name], 0.001, 100) / 100
        for name, field in (("tolerance", "asked_tolerance"), ("precision", "precision"))
        if name in options
    }
    if "band" in options:
        ends = options["band"].split(":") if isinstance(options["band"], str) else listed(options["band"])
        band = found["band"] = tuple(ranged("band", each, 0, 100) / 100 for each in ends)
        if len(band) != 2 or band[0] >= band[1]:
            raise InputError(
                f"band: {options['band']!r} is not of the form LOW:HIGH in percent, as in 40:70."
            )
    found["stops_early"] = "precision" in options or ("tolerance" in options and "games" not in options)
    return found


def _named_files(asked: Mapping[str, Any]) -> dict[str, str]:
    """A hash of each file that a study's own options name, so that a folder notices an edit."""
    texts = (
        str(each)
        for name, given in asked.items()
        if name != "write"
        for each in listed(list(given.values()) if isinstance(given, Mapping) else given)
    )
    paths = (
        word
        for text in texts
        for word in re.split(r"[=,\[\]]|(?<!\b[A-Za-z]):", text)  # but not at a drive's colon
        if word.strip("./") and os.path.exists(word)
    )
    files = (
        file for path in map(Path, paths) for file in (sorted(path.iterdir()) if path.is_dir() else [path])
    )
    return {str(file): digest(file.read_bytes()) for file in files if file.is_file()}


def parse_speeds(given: Any) -> list[float]:
    texts = given.split(",") if isinstance(given, str) else listed(given)
    return [ranged("speeds", each, 1e-9, 1e15) for each in texts if str(each).strip()]


def save(folder: Folder, result: Result) -> None:
    for name, sheet in result.sheets.items():
        folder.write(f"{name}.csv", sheet.csv())
    for name, data in result.files.items():
        _save_for_editing(folder, result, name, data)
    folder.write(RESULT_FILE, json.dumps(result.stored()).encode())


def _save_for_editing(folder: Folder, result: Result, name: str, data: bytes) -> None:
    """Users edit these files, so one that differs stays, and the new one goes beside it."""
    wanted = folder.path / name
    paths = itertools.chain(
        [wanted], (wanted.with_stem(f"{wanted.stem}-new-{at}") for at in itertools.count(1))
    )
    path = next(each for each in paths if not each.exists() or each.read_bytes() == data)
    folder.write(path.name, data)
    if path != wanted:
        result.notes.append(f"{wanted} differs from this result and was kept. The result is in {path}.")


class Verb:
    """A study as users call it: `verb(game, **options)`. Other studies call `verb.within(study, ...)`."""

    def __init__(self, within: Callable[..., Result]) -> None:
        update_wrapper(self, within)
        self.within, self.name = within, within.__name__
        self.own = list(inspect.signature(within).parameters)[1:]
        self.options = [*self.own, *SETUP_OPTIONS, *RUN_OPTIONS, *JUDGING_OPTIONS]
        keywords = [
            inspect.Parameter(name, inspect.Parameter.KEYWORD_ONLY, default=None)
            for name in dict.fromkeys(self.options)
        ]
        self.__signature__ = inspect.Signature(
            [inspect.Parameter("game", inspect.Parameter.POSITIONAL_OR_KEYWORD), *keywords]
        )

    def __call__(self, game: Any, **given: Any) -> Result:
        options = {
            match(name, self.options, f"option of {self.name}"): value
            for name, value in given.items()
            if value is not None
            and not (value is False and name == "pairs")
            and not (isinstance(value, list | tuple) and not value)
        }
        own = {name: options.pop(name) for name in self.own if name in options}
        asked = {name: value for name, value in (own | options).items() if name in (*own, *JUDGING_OPTIONS)}
        asked.pop("table", None)
        with ExitStack() as stack:
            study = self._open(Request.of(game, options).resolve(), options, asked, stack)
            result = self.within(study, **own)
            self._sign(result, study, asked)
            if study.runner.folder:
                save(study.runner.folder, result)
        return result

    def _open(
        self, setup: Setup, options: Mapping[str, Any], asked: Mapping[str, Any], stack: ExitStack
    ) -> Study:
        games = whole("games", options["games"], 1, MAX_GAMES) if "games" in options else None
        seed = whole("seed", options["seed"], 0, MAX_SEED) if "seed" in options else None
        judging, minutes = (
            _judging(options),
            ranged("max-minutes", options.get("max_minutes", MAX_MINUTES), 0, 1e12),
        )
        runner = Runner(
            stack,
            options.get("backend"),
            options.get("jobs"),
            options.get("scheduler"),
            options.get("progress", True),
        )
        runner.chunk_games = whole("chunk", options["chunk"], 1, 10_000_000) if "chunk" in options else None
        if "out" in options:
            runner.folder = Folder(Path(options["out"]), stack)
            seed = runner.folder.manifest.get("seed") if seed is None else seed
            games = games or runner.folder.manifest.get("games")
        seed = drawn_seed() if seed is None else seed
        if runner.folder:
            run = {"command": self.name, "asked": plain(dict(asked)), "seed": seed, "setup": setup.describe()}
            runner.folder.claim(run | {"code": setup.code, "files": _named_files(asked)}, games)
        shared = Shared(parse_speeds(options.get("speeds")))
        return Study(setup, runner, seed, games, max_minutes=minutes, shared=shared, **judging)

    def _sign(self, result: Result, study: Study, asked: Mapping[str, Any]) -> None:
        setup, runner = study.setup, study.runner
        result.command = command_line(self.name, study, asked)
        result.notes += stand_in_notes(setup)
        result.data = {
            "game": setup.game.name,
            "preset": setup.preset,
            "seed": study.seed,
            "stand_in": bool(setup.stand_ins),
            "play_seconds": runner.play_seconds,
            "kernel_seconds": runner.kernel_seconds,
            "resumed_games": runner.resumed_games,
            "speeds": list(study.shared.speeds.values()),
            **result.data,
        }
