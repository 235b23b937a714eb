"""What every study starts from: the set-up, the seed, the runner, and how many games to play."""

import inspect
import json
import math
import os
import re
import secrets
import shlex
from collections.abc import Callable, Mapping, Sequence
from contextlib import ExitStack
from dataclasses import dataclass, field, replace
from functools import update_wrapper
from pathlib import Path
from typing import Any, NamedTuple

from evenodds.engine.cache import digest
from evenodds.engine.editing import parse_changes
from evenodds.errors import InputError, match
from evenodds.runs.chunks import Batch, Sums, add
from evenodds.runs.folder import Folder
from evenodds.runs.runner import Runner
from evenodds.runs.setup import Request, Setup, listed
from evenodds.runs.tables import Fields
from evenodds.stats.intervals import critical
from evenodds.studies.result import Result, plain

SETUP_OPTIONS = ("players", "preset", "set", "strategy", "content", "deck", "roster", "substitute")
RUN_OPTIONS = ("games", "seed", "jobs", "backend", "scheduler", "out", "progress", "max_minutes", "chunk")
JUDGING_OPTIONS = ("tolerance", "precision", "band")
MAX_GAMES, MAX_SEED = 10**12, 2**63 - 1
TOLERANCE, BAND = 2.0, (40.0, 70.0)  # in percentage points
USUAL_GAMES, FEWEST_GAMES, FIRST_LOOK, LOOK_GROWTH = 100_000, 20, 1000, 1.25
USUAL_SECONDS, STOPPING_SECONDS, STOPPING_GAMES, MAX_MINUTES = 20.0, 120.0, 100_000_000, 60.0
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


def round_down(count: float) -> int:
    """To a round figure, so that a small change of speed seldom changes it."""
    power = 10 ** int(math.log10(max(count, 1)))
    return int(max(step * power for step in (1, 2, 3, 5, 7) if step * power <= max(count, 1)))


def duration(seconds: float) -> str:
    for unit, size in (("years", 31_557_600), ("days", 86_400), ("hours", 3600), ("minutes", 60)):
        if seconds >= 2 * size:
            return f"{seconds / size:,.0f} {unit}"
    return f"{seconds:.0f} seconds"


class Sample(NamedTuple):
    sums: list[Sums]  # of each batch
    games: int  # of each batch
    may_stop: bool
    rows: list[Fields]  # of the first batch, a piece for each look, if it keeps them

    def z(self, comparisons: int = 1) -> float:
        return critical(comparisons, self.games if self.may_stop else None)


@dataclass
class Study:
    setup: Setup
    runner: Runner
    seed: int
    games: int | None = None
    tolerance: float = TOLERANCE / 100
    band: tuple[float, float] = (BAND[0] / 100, BAND[1] / 100)
    precision: float | None = None
    stops_early: bool = False
    seconds: float = USUAL_SECONDS  # of one job's time, for a study that picks its own size
    usual_scale: int = 1  # times each study's usual size
    max_minutes: float = MAX_MINUTES
    stores_rows: bool = True
    sizes: list[int] = field(default_factory=list)  # those picked so far, shared with studies within this one

    def on(self, setup: Setup | None = None, **changes: Any) -> "Study":
        """A study within this one."""
        inner: dict[str, Any] = {"stores_rows": False, "stops_early": False, "precision": None}
        return replace(self, setup=setup or self.setup, **(inner | changes))

    def fresh_seed(self, number: int) -> int:
        return (self.seed + number * 0x9E3779B97F4A7C15) % MAX_SEED if number else self.seed

    def remembered(self, pick: Callable[[], int]) -> int:
        """A number that follows this machine's speed. A run folder keeps it, so that a rerun agrees."""
        folder = self.runner.folder
        known: list[int] = folder.manifest["sizes"] if folder else []
        if len(known) <= len(self.sizes):
            self.sizes.append(pick())
            if folder:
                folder.remember(self.sizes)
        else:
            self.sizes.append(known[len(self.sizes)])
        return self.sizes[-1]

    def size(self, variants: float, usual: int = USUAL_GAMES, setup: Setup | None = None) -> int:
        """Games for each of so many variants: as asked, or as many as suit the game's speed."""
        if self.games:
            return self.games
        seconds, usual = (
            (STOPPING_SECONDS, STOPPING_GAMES)
            if self.stops_early
            else (self.seconds, usual * self.usual_scale)
        )

        def pick() -> int:
            affordable = seconds / variants / self.runner.seconds_per_game(setup or self.setup)
            return min(usual, max(round_down(affordable), FEWEST_GAMES))

        return self.remembered(pick)

    def refuse_if_too_long(self, games: float, setup: Setup | None = None, overhead: float = 0.0) -> None:
        seconds = (
            games * self.runner.seconds_per_game(setup or self.setup) / self.runner.backend.jobs + overhead
        )
        if seconds > 60 * self.max_minutes:
            raise InputError(
                f"this would play {games:,.0f} games and take about {duration(seconds)}. "
                f"Ask for less, or allow it with --max-minutes {math.ceil(seconds / 50)}."
            )

    def batch(self, setups: Sequence[Setup], labels: Sequence[str] | None = None, **wanted: Any) -> Batch:
        stored = tuple(labels) if labels is not None and self.stores_rows else None
        return Batch(tuple(setups), wanted.pop("seed", self.seed), 0, labels=stored, **wanted)

    def sample(
        self, batches: Sequence[Batch], games: int, settled: Callable[[Sample], bool] | None = None
    ) -> Sample:
        """Play `games` of each batch, or stop at a look where it is `settled`. The looks are fixed in advance."""
        may_stop = self.stops_early and settled is not None
        sample = Sample([{} for _ in batches], 0, may_stop, [])
        while sample.games < games:
            end = min(max(FIRST_LOOK, round(sample.games * LOOK_GROWTH)), games) if may_stop else games
            played = self.runner.play([replace(each, first=sample.games, end=end) for each in batches])
            for sums, more in zip(sample.sums, played, strict=True):
                add(sums, more.sums)
            sample.rows.extend(filter(None, [played[0].rows]))
            sample = sample._replace(games=end)
            if may_stop and settled and settled(sample):
                break
        return sample

    def precise(self, half_widths: Sequence[float]) -> bool:
        return self.precision is not None and all(each <= self.precision for each in half_widths)


def stand_in_notes(setup: Setup) -> list[str]:
    keys = setup.stand_ins
    if not keys:
        return list(setup.game.notes(setup.content))
    where = ", ".join(dict.fromkeys(key.partition(".")[0] for key in keys))
    notice = (
        f"This rests on {len(keys)} stand-in values that are not from the printed game ({where}). To enter "
        f"the real ones: evenodds export {setup.reference or setup.game.name} mine.xlsx, edit it, and add --content mine.xlsx."
    )
    return [notice, *setup.game.notes(setup.content)]


def _judging(options: Mapping[str, Any]) -> dict[str, Any]:
    found: dict[str, Any] = {
        name: ranged(name, options[name], 0.001, 100) / 100
        for name in ("tolerance", "precision")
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
        for word in re.split("[=,:]", text)
        if word.strip("./") and os.path.exists(word)
    )
    files = (
        file for path in map(Path, paths) for file in (sorted(path.iterdir()) if path.is_dir() else [path])
    )
    return {str(file): digest(file.read_bytes()) for file in files if file.is_file()}


def command_line(name: str, study: Study, asked: Mapping[str, Any]) -> str:
    words = ["--games", str(study.games)] if study.games else []
    if (
        not study.games
        and len(study.sizes) == 1
        and name not in ("tune", "sensitivity", "report")
        and not study.stops_early
    ):
        words = ["--games", str(study.sizes[0])]
    for option, given in asked.items():
        values = [":".join(map(str, given))] if option == "band" and not isinstance(given, str) else given
        for value in parse_changes(values) if isinstance(values, Mapping) else listed(values):
            words += [f"--{option.replace('_', '-')}", str(value)]
    return f"evenodds {name} {study.setup.arguments()} {shlex.join([*words, '--seed', str(study.seed)])}"


def save(folder: Folder, result: Result) -> None:
    for name, sheet in result.sheets.items():
        folder.write(f"{name}.csv", sheet.csv())
    for name, data in result.files.items():
        folder.write(name, data)
    folder.write(RESULT_FILE, json.dumps(result.stored()).encode())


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
            if value is not None and not (isinstance(value, list | tuple) and not value)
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
        return Study(setup, runner, seed, games, max_minutes=minutes, **judging)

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
            **result.data,
        }
