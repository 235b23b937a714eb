"""A line of the table, the yardsticks from OpenSpiel, and speeds in this process."""

import os
import statistics
import time
from collections.abc import Callable
from pathlib import Path
from typing import Any, NamedTuple

import pyspiel

import evenodds

CONNECT_FOUR = str(Path(__file__).with_name("connect_four.py"))
SECONDS = 2.0  # for each timed run
REPEATS = 5
UCT = 2.0


class Line(NamedTuple):
    what: object
    python: object = ""
    command: object = ""
    ratio: str = ""
    target: str = ""
    met: bool = True

    def __str__(self) -> str:
        verdict = f"{self.target}: {'met' if self.met else '**missed**'}" if self.target else ""
        return f"| {self.what} | {self.python} | {self.command} | {self.ratio} | {verdict} |"


HEADINGS = "| What | Python | Command line | Ratio | Target |\n|---|---|---|---|---|"


def short(count: float) -> str:
    """Three significant figures."""
    rounded = float(f"{count:.3g}")
    return f"{rounded / 1e6:g}M" if rounded >= 1e6 else f"{rounded:,g}"


def median_of(measure: Callable[[], float], repeats: int = REPEATS) -> float:
    return statistics.median(measure() for _ in range(repeats))


def spiel_bot(name: str, rollouts: int, simulations: int, seed: int = 1) -> Any:
    evaluator = pyspiel.RandomRolloutEvaluator(rollouts, seed)
    return pyspiel.MCTSBot(pyspiel.load_game(name), evaluator, UCT, simulations, 1000, False, seed, False)


def spiel_rate(name: str, rollouts: int = 50_000, simulations: int = 1) -> float:
    """Random games, or search simulations, per second, all inside OpenSpiel's C++."""
    bot, state = spiel_bot(name, rollouts, simulations), pyspiel.load_game(name).new_initial_state()
    searches, began = max(100_000 // (rollouts * simulations), 1), time.process_time()
    for _ in range(searches):
        bot.mcts_search(state)
    return searches * rollouts * simulations / (time.process_time() - began)


def y() -> float:
    return spiel_rate("connect_four")


def beside(measure: Callable[[], float], yardstick: Callable[[], float]) -> tuple[float, float]:
    """The median speed, and the median ratio. The two are timed in turn, as a shared machine's speed drifts."""
    cores = os.sched_getaffinity(0)
    os.sched_setaffinity(0, [min(cores)])  # or the table would be filled on a second core
    pairs = [(measure(), yardstick()) for _ in range(REPEATS)]
    os.sched_setaffinity(0, cores)
    return statistics.median(ours for ours, _ in pairs), statistics.median(
        ours / theirs for ours, theirs in pairs
    )


def sized(game: str, seconds: float = SECONDS, **options: Any) -> int:
    """Games that take about so long on one core. This also compiles."""
    games = 1
    while (
        spent := evenodds.run(game, games=games, seed=0, jobs=1, table=False, **options).kernel_seconds
    ) < seconds / 20:
        games *= 4
    return max(round(games * seconds / spent), 1)


def rate(game: str, games: int, counted: str, **options: Any) -> float:
    """Per second of wall time, through the Python API, with the result table built."""
    began = time.perf_counter()
    result = evenodds.run(game, games=games, seed=1, jobs=1, table=True, **options)
    assert len(result.table) == games
    return float(result.data[counted] / (time.perf_counter() - began))
