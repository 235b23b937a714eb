"""`experiment`: a saved list of studies, with expectations that keep balance under test."""

import operator
import re
from collections.abc import Callable
from contextlib import ExitStack
from importlib import import_module
from pathlib import Path
from typing import Any, Literal

from pydantic import BaseModel, ConfigDict, ValidationError

from evenodds.engine.editing import parse_changes
from evenodds.errors import InputError, find, match, slug, squash
from evenodds.runs import catalog
from evenodds.runs.files.reading import read_toml
from evenodds.runs.folder import Folder
from evenodds.runs.setup import Request, listed
from evenodds.shell import joined, option_words
from evenodds.studies.shared.ranges import grid_text, grid_values
from evenodds.studies.shared.repeating import speeds_text
from evenodds.studies.shared.result import Result
from evenodds.studies.shared.sheets import Sheet
from evenodds.studies.shared.verb import Verb, drawn_seed, ranged, save
from evenodds.studies.wording.numbers import number

COMMANDS = (
    "run",
    "seats",
    "ladder",
    "matchups",
    "compare",
    "sweep",
    "sensitivity",
    "impact",
    "tune",
    "report",
    "observe",
)
PATHS = ("content", "deck", "roster")
CHANGES = ("change", "vary", "under")  # whose keys may be those of PATHS, or a strategy
MAX_STUDIES = 500
COMPARISONS: dict[str, Callable[[Any, Any], bool]] = {
    "<=": operator.le,
    ">=": operator.ge,
    "==": operator.eq,
    "!=": operator.ne,
    "<": operator.lt,
    ">": operator.gt,
    "=": operator.eq,
}
EXPECTATION = re.compile(rf"\s*([\w .-]+?)\s*({'|'.join(COMPARISONS)})\s*(\S.*?)\s*")


class Step(BaseModel):
    """One study. Any further key is an option of its command."""

    model_config = ConfigDict(extra="allow")
    command: str
    game: str
    name: str = ""
    expect: list[str] | str = []
    format: Literal[1] = 1


class Experiment(Result):
    results: dict[str, Result]


def verb(command: str) -> Verb:
    import evenodds

    found: Verb = getattr(
        import_module(f"evenodds.{evenodds.HOMES[command]}"),
        "designer_report" if command == "report" else command,
    )
    return found


def _beside(file: Path, value: Any) -> Any:
    return str(file.parent / value) if isinstance(value, str) else value


def _strategy_beside(file: Path, value: Any) -> Any:
    return (
        _beside(file, value.strip())
        if isinstance(value, str) and re.search(r"\.py\s*(:|$)", value)
        else value
    )


def _changes_beside(file: Path, given: Any, *, several: bool) -> Any:
    """Changes, with every path in them relative to the file. With `several`, a value lists them."""
    found, any_moved = [], False
    for each in parse_changes(given) if isinstance(given, dict) else listed(given):
        change = parse_changes([each])[0] if "=" in str(each) else None
        head = change.key.lower().partition(".")[0] if change else ""
        if change and head in (*PATHS, "strategy"):
            move = _beside if head in PATHS else _strategy_beside
            values = grid_values(None, change) if several else [change.value]
            if (moved := [move(file, value) for value in values]) != values:
                change = change._replace(value=grid_text(moved) if several else moved[0])
                any_moved = True
        found.append(change or each)
    if not any_moved:
        return given
    if isinstance(given, dict):
        return {each.key + each.operator.rstrip("="): each.value for each in found}
    return list(map(str, found))


def _flat(value: Any, prefix: str = "") -> dict[str, Any]:
    """TOML reads an unquoted dotted key as nested tables."""
    if not isinstance(value, dict):
        return {prefix: value}
    return {
        key: each
        for name, inner in value.items()
        for key, each in _flat(inner, f"{prefix}.{name}".lstrip(".")).items()
    }


def read_steps(file: Path) -> tuple[str, list[Step]]:
    """The title and the studies. Keys above the first `[[study]]` apply to all of them."""
    shared = {squash(key): value for key, value in read_toml(file).items()}
    title, studies = str(shared.pop("title", file.stem)), shared.pop("study", None)
    if (
        not isinstance(studies, list)
        or not 0 < len(studies) <= MAX_STUDIES
        or not all(isinstance(each, dict) for each in studies)
    ):
        raise InputError(f"{file}: an experiment needs from 1 to {MAX_STUDIES} [[study]] tables.")
    steps = []
    for position, study in enumerate(studies, 1):
        try:
            steps.append(_step(file, shared | {squash(key): value for key, value in study.items()}))
        except ValidationError as error:
            problem = error.errors()[0]
            raise InputError(
                f"{file}, study {position}, {problem['loc'][0]}: {problem['msg'].lower()}."
            ) from None
        except InputError as error:
            raise InputError(f"{file}, study {position}: {error}") from None
    return title, steps


def _step(file: Path, given: dict[str, Any]) -> Step:
    step = Step.model_validate(given)
    step.command, step.expect = match(step.command, COMMANDS, "command"), list(listed(step.expect))
    step.game = _beside(file, step.game) if catalog.is_file(step.game) else step.game
    options: dict[str, Any] = {}
    for key, value in (step.model_extra or {}).items():
        # Where results go, and what runs where, is for whoever runs the file to say.
        allowed = [
            name
            for name in verb(step.command).options
            if name not in ("out", "write", "scheduler", "unchecked")
        ]
        name = match(key, allowed, f"option of {step.command}")
        value = _flat(value) if isinstance(value, dict) else value
        if name in PATHS:
            value = [_beside(file, each) for each in listed(value)]
        elif name in ("strategy", "level"):
            value = [_strategy_beside(file, each) for each in listed(value)]
        elif name in CHANGES:
            value = _changes_beside(file, value, several=step.command == "sweep")
        options[name] = value
    for text in step.expect:
        if not EXPECTATION.fullmatch(text):
            raise InputError(f"cannot read the expectation {text!r}. Write it as in 'win_rate <= 27%'.")
    Request.of(
        step.game, {name: value for name, value in options.items() if name not in verb(step.command).own}
    ).resolve()
    step.__pydantic_extra__ = options
    return step


def _met(result: Result, text: str) -> tuple[bool, str]:
    """A key of the result's JSON, or a column of its main table, where every row must pass."""
    parts = EXPECTATION.fullmatch(text)
    assert parts
    name, compare, wanted = parts[1], COMPARISONS[parts[2]], parts[3]
    scalars = {key: value for key, value in result.data.items() if not isinstance(value, dict | list | tuple)}
    rows = next(iter(result.sheets.values())).rows if result.sheets else []
    columns = list(rows[0]) if rows else []
    key = find(name, scalars) or match(name, [*scalars, *columns], "figure to expect")
    values = [scalars[key]] if key in scalars else [row[key] for row in rows]
    if all(isinstance(each, str | bool) for each in values):
        failing = [str(each) for each in values if not compare(squash(str(each)), squash(wanted))]
    else:
        limit = ranged(text, wanted, -1e18, 1e18) / (100 if wanted.endswith("%") else 1)
        failing = [
            number(each) if each is not None else "?"
            for each in values
            if each is None or not compare(each, limit)
        ]
    return not failing, ", ".join(failing[:4])


def experiment(file: Any, **given: Any) -> Experiment:
    """Run each study of the file. `result.failed` is true if an expectation is not met."""
    known = ("games", "seed", "out", "jobs", "backend", "scheduler", "unchecked", "progress", "speeds")
    options = {
        match(name, known, "option of experiment"): value
        for name, value in given.items()
        if value is not None
    }
    (title, steps), out = read_steps(Path(file)), options.pop("out", None)
    speeds = str(options.pop("speeds", "")).split("/") + [""] * len(steps)  # of each study
    stated = [extra["seed"] for step in steps if "seed" in (extra := step.model_extra or {})]
    results: dict[str, Result] = {}
    checks, notes = [], list[str]()
    with ExitStack() as stack:
        folder = Folder(Path(out), stack) if out else None
        seed = options.get("seed", next(iter(stated), None))
        seed = (folder.manifest if folder else {}).get("seed", drawn_seed() if seed is None else seed)
        if folder:
            folder.claim(
                {
                    "command": "experiment",
                    "asked": [each.model_dump() for each in steps],
                    "seed": seed,
                    "setup": {},
                },
                None,
            )
            folder.save_manifest()
        for position, step in enumerate(steps, 1):
            name = f"{position}. {step.name or f'{step.command} {step.game}'}"
            place = {"out": folder.path / slug(name)[:80]} if folder else {}
            results[name] = result = verb(step.command)(
                step.game,
                **{
                    "seed": seed,
                    "speeds": speeds[position - 1] or None,
                    **(step.model_extra or {}),
                    **options,
                    **place,
                },
            )
            notes += [note for note in result.notes if note not in notes]
            for text in step.expect:
                met, found = _met(result, text)
                checks.append({"study": name, "expectation": text, "met": met, "found": found})
        missed = sum(not each["met"] for each in checks)
        finding = (
            f"{missed} of {len(checks)} expectations failed."
            if missed
            else f"All {len(checks)} expectations are met."
            if checks
            else ""
        )
        data = {"title": title, "studies": [{"name": name, **each.json()} for name, each in results.items()]}
        lines = [line for name, each in results.items() for line in (name, f"   {each.finding}")]
        charts = [chart for each in results.values() for chart in each.charts[:1]]
        timed = "/".join(speeds_text(each.data["speeds"]) for each in results.values())
        again = {"games": options.get("games"), "speeds": timed if timed.strip("/") else None}
        again["seed"] = options.get("seed", None if stated else seed)
        done = Experiment(
            finding,
            data,
            {"expectations": Sheet("Expectations", checks)},
            charts,
            notes,
            lines,
            f"evenodds experiment {joined([file, *option_words(again)])}",
            bool(missed),
        )
        done.results, done.kept = (
            results,
            {"studies": {name: each.stored() for name, each in results.items()}},
        )
        if folder:
            save(folder, done)
    return done
