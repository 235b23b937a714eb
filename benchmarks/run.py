"""Each speed beside its yardstick from the same run, as a Markdown table. Use an idle machine.

python benchmarks/run.py [SECTION ...]
"""

import sys
import tempfile
import time
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import pandas as pd
import pyspiel
from measuring import CONNECT_FOUR, Line, command, median_of, rate, sized, spiel_bot, spiel_rate, y

import evenodds
from evenodds.engine.players import Seated
from evenodds.engine.table import Table
from evenodds.games import built_in_games
from evenodds.runs.catalog import find_game, find_player
from evenodds.stats.intervals import critical, wilson

SPEEDS: list[tuple[str, str, str, float, dict[str, Any]]] = [  # label, game, unit, target in Y, options
    ("`avengers`, 4 players", "avengers", "games", 1, {}),
    ("`rivals`", "rivals", "turns", 100, {}),
    ("`classic`, 4 players", "classic", "turns", 100, {}),
    ("`classic`, `no-building`", "classic", "rolls", 280, {"preset": "no-building"}),
    ("`united`, `galactus`, 3 heroes", "united", "games", 0.15, {}),
    ("`united`, solo `red-skull`", "united", "games", 0.3, {"preset": "red-skull", "players": 1}),
    ("`champions`, solo `unus`", "champions", "games", 0.04, {"players": 1}),
    ("`crisis-protocol`, `core-2019`", "crisis-protocol", "games", 0.01, {}),
    ("Connect Four plug-in, `random`", CONNECT_FOUR, "games", 20, {"strategy": "random"}),
]
UNTUNED: list[tuple[str, dict[str, Any]]] = [
    ("avengers", {"players": 6}),
    ("classic", {"players": 8}),
    ("united", {"preset": "heralds-super-villain"}),
    ("champions", {"preset": "expert-campaign", "players": 4}),
    ("crisis-protocol", {"preset": "core-2023"}),
]
START_UP = {
    "avengers": (2, 30),
    "united": (3, 90),
    "champions": (3, 120),
    "crisis-protocol": (3, 120),
}  # warm, cold
STUDIES = [
    ["seats", "avengers", "--games", "2e6"],
    ["compare", "avengers", "--change", "go_power=100", "--games", "1e6"],
    ["sweep", "avengers", "--vary", "go_power=0:990:10", "--games", "2e4"],
    ["matchups", "avengers", "--games", "2e6"],
    ["impact", "avengers", "--games", "1e5"],
    ["sensitivity", "avengers", "--games", "1e4"],
    ["tune", "avengers", "--games", "4e4"],
    ["ladder", "rivals", "--games", "150"],
]
SIMULATIONS, MATCH_GAMES, KERNEL_SHARE = 1000, 400, 0.85


def games() -> Iterator[Line]:
    for label, game, unit, target, options in SPEEDS:
        speed = rate(game, unit, **options)
        yield Line(
            label, f"{speed:,.0f} {unit}/s", f"{speed / y():.3g} Y", f"{target} Y", speed >= target * y()
        )
    speed, theirs = rate("pig", strategy="random"), spiel_rate("pig")
    yield Line(
        "`pig`, `random`",
        f"{speed:,.0f} games/s",
        f"{speed / theirs:.1f} x OpenSpiel's Pig",
        "5",
        speed >= 5 * theirs,
    )
    for game, options in UNTUNED:
        speed, told = rate(game, **options), ", ".join(f"{name} {value}" for name, value in options.items())
        yield Line(f"`{game}`, {told}", f"{speed:,.0f} games/s", f"{speed / y():.3g} Y")


def search() -> Iterator[Line]:
    game, strategy = find_game(CONNECT_FOUR)[0], f"search:iterations={SIMULATIONS}"
    table = Table(game)
    ours = Seated(game, table.rules, find_player(game, strategy))
    table.ask(ours)

    def from_the_opening() -> float:
        began = time.process_time()
        for _ in range(200):
            table.ask(ours)
        return 200 * SIMULATIONS / (time.process_time() - began)

    speed, theirs = median_of(from_the_opening), spiel_rate("connect_four", 1, SIMULATIONS)
    yield Line(
        "`search`, Connect Four",
        f"{speed:,.0f} simulations/s",
        f"{speed / theirs:.1f} x OpenSpiel's MCTS",
        "8",
        speed >= 8 * theirs,
    )
    wins = 0.0
    for index in range(MATCH_GAMES):
        table, state, seat = (
            Table(game, index=index),
            pyspiel.load_game("connect_four").new_initial_state(),
            index % 2,
        )
        rival, ours = spiel_bot("connect_four", 1, SIMULATIONS, index), table.seat(ours, seat)
        while table.playing:
            column = table.ask(ours).a if table.state.seat == seat else rival.step(state)
            table.play(1, column)
            state.apply_action(column)
        wins += (state.returns()[seat] + 1) / 2
    share = wilson(wins / MATCH_GAMES, MATCH_GAMES, critical())
    told = f"{share.value:.0%} of {MATCH_GAMES} games ({share.low:.0%} to {share.high:.0%})"
    yield Line(
        f"The same against OpenSpiel, {SIMULATIONS:,} simulations each",
        told,
        "",
        "no weaker",
        share.high >= 0.5,
    )


def strategies() -> Iterator[Line]:
    for game in built_in_games():
        speeds = []
        for strategy in ("random", "greedy", "heuristic", "rollout", "search"):
            result = evenodds.run(
                game, games=sized(game, 0.3, strategy=strategy), seed=1, jobs=1, strategy=strategy
            )
            speeds.append(f"{result.decisions / result.kernel_seconds:,.0f}")
        yield Line(
            f"`{game}`: random, greedy, heuristic, rollout, search", " / ".join(speeds) + " decisions/s"
        )


def scaling() -> Iterator[Line]:
    games = sized("avengers", 4)
    one, two = (
        median_of(
            lambda jobs=jobs: evenodds.run("avengers", games=games, jobs=jobs, table=False).play_seconds
        )
        for jobs in (1, 2)
    )
    yield Line(
        "`avengers`, two jobs",
        f"{games / two:,.0f} games/s",
        f"{one / two:.2f} x one job",
        "1.8",
        one / two >= 1.8,
    )
    small, large = (command("run", "pig", "--games", count) for count in ("1e6", "3e7"))
    yield Line(
        "Peak memory, 1 and 30 million games of `pig`", f"{small.megabytes:.0f} and {large.megabytes:.0f} MB"
    )
    with tempfile.TemporaryDirectory() as folder:
        written = command("run", "pig", "--games", "3e7", "--out", Path(folder, "run"))
        yield Line(
            "The 30 million with `--out`",
            f"{written.seconds:.1f} s, {written.megabytes:.0f} MB",
            f"{written.seconds / large.seconds:.2f} x without",
        )
        began = time.perf_counter()
        rows = len(pd.read_parquet(Path(folder, "run", "games")))
        yield Line("Reading them into pandas", f"{rows / (time.perf_counter() - began):,.0f} rows/s")


def start() -> Iterator[Line]:
    seconds = median_of(lambda: command("--help").seconds)
    yield Line("`--help`", f"{seconds:.2f} s", "", "0.3 s", seconds <= 0.3)
    for game in built_in_games():
        words = ("run", game, "--games", 1000 if game == "avengers" else 10)
        command(*words)
        warm, cold = (
            median_of(lambda words=words: command(*words).seconds),
            command(*words, cold=True).seconds,
        )
        most_warm, most_cold = START_UP.get(game, (0, 0))
        target = f"{most_warm} s, {most_cold} s" if most_warm else ""
        yield Line(
            f"`run {game} --games {words[-1]}`, warm and cold",
            f"{warm:.1f} s, {cold:.0f} s",
            "",
            target,
            warm <= most_warm and cold <= most_cold,
        )


def studies() -> Iterator[Line]:
    command("ladder", "rivals", "--games", 1)
    for words in STUDIES:
        ran = command(*words, "--seed", 1, "--jobs", 1, "--json")
        share = ran.output["kernel_seconds"] / ran.seconds
        yield Line(
            f"`{' '.join(words)}`, one job",
            f"{ran.seconds:.0f} s, {ran.megabytes:.0f} MB",
            f"{share:.0%} in kernels",
            "85%",
            share >= KERNEL_SHARE,
        )


def reports() -> Iterator[Line]:
    for game in ("avengers", "rivals", "united", "champions", "crisis-protocol"):
        command("run", game, "--games", 1, "--strategy", "search:iterations=2")
        ran = command("report", game, "--seed", 1)
        yield Line(f"`report {game}`, two jobs", f"{ran.seconds:.0f} s, {ran.megabytes:.0f} MB")


if __name__ == "__main__":
    sections = {each.__name__: each for each in (games, search, scaling, start, studies, strategies, reports)}
    print("| What | Measured | Ratio | Target |\n|---|---|---|---|")
    print(Line("Y: OpenSpiel's random Connect Four", f"{y():,.0f} games/s", "1 Y"), flush=True)
    for name in sys.argv[1:] or sections:
        for line in sections[name]():
            print(line, flush=True)
