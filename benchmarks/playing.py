"""How fast games are played: by game, by strategy and by number of jobs."""

import time
from collections.abc import Callable, Iterator
from typing import Any

import pyspiel
from calls import Call
from measuring import CONNECT_FOUR, Line, beside, median_of, rate, short, sized, spiel_bot, spiel_rate, y

import evenodds
from evenodds.engine.players import Seated
from evenodds.engine.table import Table
from evenodds.games import built_in_games
from evenodds.runs.catalog import find_game, find_player
from evenodds.stats.intervals import critical, wilson
from evenodds.strategies import strategies_of

SPEEDS: list[tuple[Call, str, float | None]] = [  # with what is counted, and the target in Y
    (Call("run", "avengers"), "games", 1),
    (Call("run", "avengers", players=6), "games", None),
    (Call("run", "rivals"), "turns", 100),
    (Call("run", "classic"), "turns", 100),
    (Call("run", "classic", players=8), "turns", None),
    (Call("run", "classic", preset="no-building"), "rolls", 280),
    (Call("run", "united"), "games", 0.15),
    (Call("run", "united", preset="red-skull", players=1), "games", 0.3),
    (Call("run", "united", preset="heralds-super-villain"), "games", None),
    (Call("run", "champions", players=1), "games", 0.04),
    (Call("run", "champions", preset="expert-campaign", players=4), "games", None),
    (Call("run", "crisis-protocol"), "games", 0.01),
    (Call("run", "crisis-protocol", preset="core-2023"), "games", None),
    (Call("run", CONNECT_FOUR, strategy="random"), "games", 20),
]
COMMAND_GAMES = 3  # times those of a run in Python
SIMULATIONS, MATCH_GAMES = 1000, 400


def _speeds(call: Call, unit: str, yardstick: Callable[[], float]) -> tuple[float, str, str]:
    games = sized(*call.arguments, **call.options)
    speed, ratio = beside(lambda: rate(*call.arguments, games, unit, **call.options), yardstick)
    ran = call.command(games=COMMAND_GAMES * games, seed=1, jobs=1)
    whole = f"{short(ran.output[unit] / ran.seconds)} {unit}/s, {ran.megabytes:.0f} MB"
    return ratio, f"{short(speed)} {unit}/s", whole


def games() -> Iterator[Line]:
    for call, unit, target in SPEEDS:
        ratio, *told = _speeds(call, unit, y)
        yield Line(call, *told, f"{ratio:.3g} Y", f"{target} Y" if target else "", ratio >= (target or 0))
    call = Call("run", "pig", strategy="random")
    ratio, *told = _speeds(call, "games", lambda: spiel_rate("pig"))
    yield Line(call, *told, f"{ratio:.1f} x OpenSpiel's Pig", "5", ratio >= 5)


def campaigns() -> Iterator[Line]:
    def played(preset: str) -> Any:
        games = sized("champions", preset=preset)
        return evenodds.run("champions", preset=preset, games=games, seed=1, jobs=1)

    whole, alone = played("campaign"), 0.0
    for column, attempts in whole.table.filter(like="attempts_").sum().items():
        single = played(column.removeprefix("attempts_"))
        alone += attempts * single.kernel_seconds / single.games
    ratio, speed = whole.kernel_seconds / alone, f"{short(whole.games / whole.kernel_seconds)} games/s"
    call = Call("run", "champions", preset="campaign")
    yield Line(call, speed, "", f"{ratio:.2f} x its scenarios alone", "1.3", ratio <= 1.3)


def strategies() -> Iterator[Line]:
    for game in built_in_games():
        names, python, command, peak = list(strategies_of(find_game(game)[0])), [], [], 0.0
        for strategy in names:
            options = {"games": sized(game, 0.5, strategy=strategy), "seed": 1, "jobs": 1}
            began = time.perf_counter()
            result = evenodds.run(game, strategy=strategy, **options)
            python.append(short(result.decisions / (time.perf_counter() - began)))
            ran = Call("run", game, strategy=strategy).command(**options)
            command.append(short(ran.output["decisions"] / ran.output["play_seconds"]))
            peak = max(peak, ran.megabytes)
        what = f"Decisions/s in `{game}`: {', '.join(names)}"
        yield Line(what, " / ".join(python), f"{' / '.join(command)}; {peak:.0f} MB")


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

    speed, ratio = beside(from_the_opening, lambda: spiel_rate("connect_four", 1, SIMULATIONS))
    told = f"{short(speed)} simulations/s"
    yield Line("`search` in Connect Four", told, "", f"{ratio:.1f} x OpenSpiel's MCTS", "8", ratio >= 8)
    wins = 0.0
    for index in range(MATCH_GAMES):
        table, seat = Table(game, index=index), index % 2
        state = pyspiel.load_game("connect_four").new_initial_state()
        rival, ours = spiel_bot("connect_four", 1, SIMULATIONS, index), table.seat(ours, seat)
        while table.playing:
            column = table.ask(ours).a if table.state.seat == seat else rival.step(state)
            table.play(1, column)
            state.apply_action(column)
        wins += (state.returns()[seat] + 1) / 2
    share = wilson(wins / MATCH_GAMES, MATCH_GAMES, critical())
    what = f"Its wins against OpenSpiel's, at {SIMULATIONS:,} simulations each"
    told = f"{share.value:.0%} of {MATCH_GAMES} ({share.low:.0%} to {share.high:.0%})"
    yield Line(what, told, target="no weaker", met=share.high >= 0.5)


def jobs() -> Iterator[Line]:
    games = sized("avengers", 4)

    def seconds(jobs: int, backend: str = "threads") -> float:
        options = {"games": games, "jobs": jobs, "backend": backend, "table": False}
        return median_of(lambda: evenodds.run("avengers", **options).play_seconds, 3)

    one = seconds(1)
    for backend in ("threads", "processes"):
        two, call = seconds(2, backend), Call("run", "avengers", jobs=2, backend=backend)
        ran = call.command(games=4 * games)
        whole = f"{short(4 * games / ran.seconds)} games/s, {ran.megabytes:.0f} MB"
        target = "1.8" if backend == "threads" else ""
        yield Line(
            call,
            f"{short(games / two)} games/s",
            whole,
            f"{one / two:.2f} x one job",
            target,
            one >= 1.8 * two,
        )
