"""Each option, declared once."""

from typing import Annotated, Any

from typer import Option


def _one(kind: Any, metavar: str, help: str) -> Any:
    return Annotated[kind | None, Option(metavar=metavar, help=help, show_default=False)]


def _many(metavar: str, help: str) -> Any:
    return _one(list[str], metavar, help)


SETUP = {
    "players": _one(int, "N", "Seats at the table."),
    "preset": _one(str, "NAME", "A named set of options."),
    "set": _many("KEY=VALUE", "Any option or content value. Keys take *, and *= and += compute."),
    "strategy": _many("NAME[:KEY=VALUE,...]", "Who plays: once for all seats, or once per seat."),
    "content": _many("PATH", "TOML, a workbook or CSV files to lay over the game's content."),
    "deck": _many("PATH", "A deck list, once per seat."),
    "roster": _many("PATH", "A roster, once per seat."),
    "substitute": _many("OLD=NEW", "A card to play in place of one in a list."),
}
SEED = {"seed": _one(str, "N", "Drawn and printed if not given.")}
OUT = {"out": _one(str, "DIR", "A folder for the results. The same command continues it.")}
JOBS = {"jobs": _one(int, "N", "Cores to use; all by default.")}
MACHINE = {
    **JOBS,
    "backend": _one(str, "NAME", "threads (the default), processes, dask or cuda."),
    "scheduler": _one(str, "ADDRESS", "Your own Dask scheduler."),
    "unchecked": Annotated[
        bool | None,
        Option("--unchecked", help="Run plug-ins faster, without their checks on indexes and values."),
    ],
}
GAMES = {
    "games": _one(
        str, "N", "Games for each variant, as 5000 or 1e6. By default, what suits the game's speed."
    )
}
SPEEDS = {
    "speeds": _one(str, "N,...", "Games a second to plan by, in place of timing them, as in 'To repeat'.")
}
RUNNING = {
    **GAMES,
    **SEED,
    **OUT,
    **MACHINE,
    "chunk": _one(str, "N", "Games per task. Results do not depend on it."),
    **SPEEDS,
}
JUDGING = {
    "tolerance": _one(
        str,
        "POINTS",
        "A gap that does not matter (2; less with over four sides). Without --games, play until the verdict is known.",
    ),
    "precision": _one(str, "POINTS", "Play until every interval is this narrow. --games is then the cap."),
    "band": _one(str, "LOW:HIGH", "The win rate wanted of a co-operative game, in percent (40:70)."),
}
LIMIT = {"max_minutes": _one(str, "N", "Refuse a study that would take longer (60).")}
METRIC = {
    "metric": _one(str, "METRIC", "What to measure: win:seat=1, win:hero=hulk, rounds:p90, margin, ...")
}
STUDY = {**SETUP, **RUNNING, **JUDGING}

PLUG_IN = {
    "plug_in": _many("FILE.py", "Your copy of a plug-in that a run folder was made with. No other is run.")
}
INDEX = {"index": _one(str, "K", "The game's row in the run, from 0.")}
CHANGE = {
    "change": _many("KEY=VALUE", "The change to test; also players, preset, strategy, content, deck.1.")
}
GRID = {
    "vary": _many(
        "KEY=A,B,C", "The values to try, or LOW:HIGH:STEP; lists go in [brackets]. Give one key or two."
    )
}
RANGES = {"vary": _many("KEY=LOW:HIGH[:STEP]", "A value to move, and its range.")}
FACTORS = {
    "factor": _many("NAME", "What to rate. Give two to cross them."),
    "level": _many("NAME", "Only these levels."),
}
UNDER = {
    "under": _many(
        "WHAT", "Other conditions: all, skill, players, rulings, stand-ins, or your own KEY=VALUE."
    )
}
PAIRS = {"pairs": Annotated[bool | None, Option("--pairs", help="Also rate each pair, for its synergy.")]}
PARTS = {"part": _many("TABLE[.ROW]", "Only these parts; wildcards are allowed.")}
TUNING = {
    "target": _many("METRIC=VALUE", "Or 'seats' (the default), a factor such as 'hero', or 'strength'."),
    "trials": _one(str, "N", "Candidates to try."),
    "write": _one(str, "PATH", "A new TOML content file for the result."),
}
EFFORT = {"effort": _one(str, "LEVEL", "quick (the default), standard or thorough.")}
FORMAT = {"format": _one(str, "KIND", "toml (the default for a folder), csv or xlsx.")}
