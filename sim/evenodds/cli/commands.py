"""The commands. Each is the Python function of its name, with the same options."""

import inspect
import json
import sys
from collections.abc import Mapping
from importlib import import_module
from importlib.util import find_spec
from typing import Annotated, Any

import typer

import evenodds
from evenodds.cli import options as o
from evenodds.games import built_in_games

app = typer.Typer(
    help="A Monte Carlo balance simulator for tabletop games.",
    add_completion=False,
    rich_markup_mode=None,
    pretty_exceptions_enable=False,
)
GAME = {"game": Annotated[str, typer.Argument(metavar="GAME", help="A game's name, or a plug-in .py file.")]}
JSON = Annotated[bool, typer.Option("--json", help="Print one JSON object.")]


@app.callback(invoke_without_command=True)
def _top(
    context: typer.Context,
    version: Annotated[bool, typer.Option("--version", help="Show the version.")] = False,
) -> None:
    if version or context.invoked_subcommand is None:
        print(evenodds.__version__ if version else context.get_help())
        raise typer.Exit


def _show(result: Any, as_json: bool) -> None:
    print(json.dumps(result.json(), allow_nan=False) if as_json else result.text(), flush=True)
    for note in result.notes:
        print(f"Note: {note}", file=sys.stderr)
    if result.command:
        print(f"To repeat: {result.command}", file=sys.stderr)
    if result.failed:
        raise typer.Exit(1)


def _command(
    name: str, help: str, options: Mapping[str, Any], arguments: Mapping[str, Any] = GAME, **fixed: Any
) -> None:
    def command(as_json: bool, **given: Any) -> None:
        named = {key: value for key, value in given.items() if value is not None}
        _show(getattr(evenodds, name)(**named, **fixed), as_json)

    keyword, required = inspect.Parameter.KEYWORD_ONLY, inspect.Parameter.empty
    parameters = [
        inspect.Parameter(key, keyword, annotation=kind, default=required if key in arguments else None)
        for key, kind in {**arguments, **options}.items()
    ]
    parameters.append(inspect.Parameter("as_json", keyword, annotation=JSON, default=False))
    command.__signature__ = inspect.Signature(parameters)  # type: ignore[attr-defined]
    command.__annotations__ = {each.name: each.annotation for each in parameters}
    app.command(name, help=help)(command)


def _argument(name: str, metavar: str) -> dict[str, Any]:
    return {name: Annotated[str, typer.Argument(metavar=metavar)]}


ANY_GAME = {"game": Annotated[str | None, typer.Argument(metavar="[GAME]")]}
LARGE = {**o.STUDY, **o.LIMIT}

_command("games", "What can I simulate, and with which options?", {**ANY_GAME, **o.SETUP}, {})
_command("run", "Who wins, how often, and how long does it take?", LARGE, table=False)
_command("seats", "Does turn order matter?", {**o.UNDER, **LARGE}, table=False)
_command(
    "replay",
    "What happened in that game?",
    {**o.INDEX, **o.PLUG_IN, **o.SETUP, **o.SEED, **o.OUT},
    _argument("game", "GAME|DIR"),
)
_command("ladder", "How much does skill matter?", LARGE)
_command(
    "matchups", "Which hero, squad or scenario is too strong?", {**o.FACTORS, **o.PAIRS, **o.UNDER, **LARGE}
)
_command("compare", "What does this change do?", {**o.CHANGE, **o.METRIC, **o.UNDER, **LARGE})
_command("sweep", "How does balance move with this number?", {**o.GRID, **o.METRIC, **LARGE})
_command("sensitivity", "Which numbers matter at all?", {**o.RANGES, **o.METRIC, **LARGE})
_command("impact", "What is each card or power worth?", {**o.PARTS, **o.PAIRS, **o.METRIC, **LARGE})
_command(
    "tune",
    "Which values make it fair, or as hard as I want?",
    {**o.RANGES, **o.TUNING, **o.UNDER, **o.METRIC, **LARGE},
)
_command("observe", "How often does each thing happen?", LARGE)
_command(
    "report",
    "All of that, as a page for a designer.",
    {**o.EFFORT, **o.PLUG_IN, **LARGE},
    _argument("game", "GAME|DIR|FILE.toml"),
)
_command(
    "experiment",
    "Run a saved list of studies.",
    {**o.GAMES, **o.SEED, **o.OUT, **o.MACHINE, **o.SPEEDS},
    _argument("file", "FILE.toml"),
)
_command(
    "export", "Give me the numbers to edit.", {**o.FORMAT, **o.SETUP}, {**GAME, **_argument("path", "PATH")}
)
_command("check", "Is my edit or plug-in valid?", {**o.SETUP, **o.GAMES, **o.SEED, **o.JOBS})

for _package in built_in_games().values():
    if find_spec(f"{_package}.commands"):
        for _name, _function in import_module(f"{_package}.commands").COMMANDS.items():
            app.command(_name)(_function)
