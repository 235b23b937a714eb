"""How long each command takes, and how much memory: on small inputs, and on large ones."""

import tempfile
from collections.abc import Iterator
from pathlib import Path

from calls import Call, Ran, launch
from measuring import Line, median_of, short
from tenfold import TABLES, write_tenfold

from evenodds.games import built_in_games

EXPERIMENT = Path(__file__).with_name("small.toml")
LARGE_GAMES = ("avengers", "rivals", "united", "champions", "crisis-protocol")
START_UP = {"avengers": (2, 30), "united": (3, 90), "champions": (3, 120), "crisis-protocol": (3, 120)}
SMALL = [
    Call("games", "champions"),
    Call("export", "champions", "mine.xlsx"),
    Call("check", "avengers"),
    Call("replay", "crisis-protocol", seed=1),
    Call("odds", "iron-man", "ultron"),
    Call("seats", "rivals", games=1000),
    Call("compare", "avengers", change="go_power=100", games=1000),
    Call("sweep", "avengers", vary="go_power=100,200,300", games=1000),
    Call("matchups", "avengers", games=1000),
    Call("impact", "avengers", games=100),
    Call("sensitivity", "avengers", games=20),
    Call("tune", "rivals", games=200),
    Call("ladder", "pig", games=2),
    Call("experiment", EXPERIMENT),
]
LARGE = [
    Call("seats", "avengers", players=6, games="1.2e6"),
    Call("compare", "united", change="players=4", games="1.2e5"),
    Call("sweep", "avengers", vary="go_power=0:990:10", games="1.5e4"),
    Call("sweep", "champions", vary="max_rounds=21:120", games=400),
    Call("matchups", "avengers", games="1.5e6"),
    Call("matchups", "crisis-protocol", games="2e4"),
    Call("impact", "avengers", games="6e4"),
    Call("impact", "champions", games=600),
    Call("sensitivity", "avengers", games=5000),
    Call("sensitivity", "united", games=500),
    Call("tune", "avengers", games="2e4"),
    Call("ladder", "rivals", games=120),
]
KERNEL_SHARE, REPORT_SECONDS = 0.85, 75
SHORT_PIG = {"set": "goal=10", "seed": 1}  # the most rows for the time
FLAT = 1.2  # times the memory of a small run


def _usual(call: Call) -> Ran:
    """The middle one of three, after one that may compile."""
    return sorted([call.command() for _ in range(4)][1:])[1]


def start() -> Iterator[Line]:
    seconds = median_of(lambda: launch(["-m", "evenodds", "--help"]).seconds)
    yield Line("`--help`", "", f"{seconds:.2f} s", "", "0.3 s", seconds <= 0.3)
    for game in built_in_games():
        call = Call("run", game, games=1000 if game == "avengers" else 10)
        warm, cold = _usual(call), call.command(cold=True)
        most_warm, most_cold = START_UP.get(game, (0, 0))
        target = f"{most_warm} s; {most_cold} s" if most_warm else ""
        met = warm.seconds <= most_warm and cold.seconds <= most_cold
        yield Line(f"{call}, warm; cold", call.python(calls=2), f"{warm}; {cold}", "", target, met)


def small() -> Iterator[Line]:
    for call in SMALL:
        command = _usual(call)
        yield Line(call, call.python(calls=2), command)


def large() -> Iterator[Line]:
    Call("ladder", "rivals", games=1).command()
    for call in LARGE:
        python, command = call.python(seed=1, jobs=1), call.command(seed=1, jobs=1)
        share = command.output["kernel_seconds"] / command.seconds
        yield Line(call, python, command, f"{share:.0%} in kernels", "85%", share >= KERNEL_SHARE)


def content() -> Iterator[Line]:
    with tempfile.TemporaryDirectory() as folder:
        for game in TABLES:
            path = write_tenfold(game, Path(folder, f"{game}-tenfold.toml"))
            usual, call = Call("run", game, games=1000), Call("run", game, content=path, games=1000)
            command = _usual(call)
            ratio = f"{command.seconds / _usual(usual).seconds:.1f} x without"
            yield Line(call, call.python(calls=2), command, ratio)
        workbook = Path(folder, "champions-tenfold.xlsx")
        call = Call("export", "champions", workbook.name, content=workbook.with_suffix(".toml"))
        yield Line(call, call.python(), call.command())
        Call("export", "champions", workbook, **call.options).command()
        call = Call("check", "champions", content=workbook)
        command = _usual(call)
        yield Line(call, call.python(), command)


def rows() -> Iterator[Line]:
    few, many = (Call("run", "pig", games=count).command(**SHORT_PIG) for count in ("1e6", "1e9"))
    ratio = many.megabytes / few.megabytes
    what = "A billion short games of `pig`"
    yield Line(what, "", many, f"{ratio:.2f} x the memory of a million", "flat", ratio <= FLAT)
    with tempfile.TemporaryDirectory() as folder:
        call = Call("run", "pig", games="1e8", out=Path(folder, "run"), **SHORT_PIG)
        written = call.command()
        yield Line("100 million of them, with `--out`", "", written, f"{short(1e8 / written.seconds)} rows/s")
        read = call.python()
        what = "The same again, which checks the parts; in Python, also reads the table"
        yield Line(what, read, call.command(), f"{short(1e8 / read.seconds)} rows/s")
        call = Call("report", Path(folder, "run"))
        yield Line("`report` on that folder", call.python(), call.command())


def reports() -> Iterator[Line]:
    for game in LARGE_GAMES:
        Call("run", game, games=1, strategy="search:iterations=2").command()
        call = Call("report", game)
        ran = call.command(seed=1)
        python = call.python(seed=1) if game == LARGE_GAMES[0] else ""
        yield Line(call, python, ran, "", "about a minute", ran.seconds <= REPORT_SECONDS)
