"""Timing helpers, and the yardsticks from OpenSpiel."""

import json
import os
import statistics
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable
from functools import cache
from pathlib import Path
from typing import Any, NamedTuple

import pyspiel

import evenodds

CONNECT_FOUR = str(Path(__file__).with_name("connect_four.py"))
SECONDS = 1.0  # for each timed run
REPEATS = 3
UCT = 2.0


class Line(NamedTuple):
    what: str
    measured: str
    ratio: str = ""
    target: str = ""
    met: bool | None = None

    def __str__(self) -> str:
        verdict = {True: "met", False: "**missed**", None: ""}[self.met]
        return f"| {self.what} | {self.measured} | {self.ratio} | {f'{self.target}: {verdict}' if self.target else ''} |"


def median_of(measure: Callable[[], float]) -> float:
    return statistics.median(measure() for _ in range(REPEATS))


def spiel_bot(name: str, rollouts: int, simulations: int, seed: int = 1) -> Any:
    evaluator = pyspiel.RandomRolloutEvaluator(rollouts, seed)
    return pyspiel.MCTSBot(pyspiel.load_game(name), evaluator, UCT, simulations, 1000, False, seed, False)


@cache
def spiel_rate(name: str, rollouts: int = 50_000, simulations: int = 1) -> float:
    """Random games, or search simulations, per second, all inside OpenSpiel's C++."""

    def once() -> float:
        bot, state = spiel_bot(name, rollouts, simulations), pyspiel.load_game(name).new_initial_state()
        searches, began = max(50_000 // (rollouts * simulations), 1), time.process_time()
        for _ in range(searches):
            bot.mcts_search(state)
        return searches * rollouts * simulations / (time.process_time() - began)

    return median_of(once)


def y() -> float:
    return spiel_rate("connect_four")


def sized(game: str, seconds: float = SECONDS, **options: Any) -> int:
    """Games that take about so long on one core. This also compiles."""
    games = 1
    while (
        spent := evenodds.run(game, games=games, seed=0, jobs=1, table=False, **options).kernel_seconds
    ) < seconds / 20:
        games *= 4
    return max(round(games * seconds / spent), 1)


def rate(game: str, counted: str = "games", **options: Any) -> float:
    """Per second of wall time on one core, through the Python API, with the result table built."""
    games = sized(game, **options)

    def once() -> float:
        began = time.perf_counter()
        result = evenodds.run(game, games=games, seed=1, jobs=1, table=True, **options)
        assert len(result.table) == games
        return float(result.data[counted] / (time.perf_counter() - began))

    return median_of(once)


class Ran(NamedTuple):
    seconds: float
    megabytes: float
    output: Any


def command(*words: object, cold: bool = False) -> Ran:
    with tempfile.TemporaryDirectory() as folder, tempfile.TemporaryFile() as printed:
        env, began = os.environ | ({"EVENODDS_CACHE": folder} if cold else {}), time.perf_counter()
        line = [sys.executable, "-m", "evenodds", *map(str, words)]
        process = subprocess.Popen(line, stdout=printed, stderr=subprocess.DEVNULL, env=env, cwd=folder)
        _, status, usage = os.wait4(process.pid, 0)
        seconds, process.returncode = time.perf_counter() - began, status
        if status:
            raise RuntimeError(f"failed: {' '.join(line)}")
        printed.seek(0)
        return Ran(seconds, usage.ru_maxrss / 1024, json.load(printed) if "--json" in words else None)
