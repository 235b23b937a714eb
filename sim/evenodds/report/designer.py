"""`report`: all the studies, as a page for a designer. Every sentence is computed from the run."""

import itertools
import json
from dataclasses import replace
from pathlib import Path
from typing import Any

from evenodds import __version__
from evenodds.errors import InputError, match
from evenodds.report.page import METHOD, Page, Problem, Section, page_of
from evenodds.report.render import render
from evenodds.report.stories import stories
from evenodds.report.survey import EFFORTS, Survey
from evenodds.runs.files.writing import write_new
from evenodds.runs.folder import MANIFEST, read_manifest, write_atomically
from evenodds.stats.verdicts import UNDECIDED
from evenodds.studies.aims import DIFFICULTY, SEATS
from evenodds.studies.experiment import experiment
from evenodds.studies.seats import CANNOT_TELL
from evenodds.studies.shared.result import Result, percent
from evenodds.studies.shared.study import Study
from evenodds.studies.shared.verb import RESULT_FILE, Verb, stand_in_notes

MOST_VERDICTS, MOST_PROBLEMS, STORY_GAMES = 5, 3, 1000
MANY_UNFINISHED = 0.01


def _problems(survey: Survey, factors: list[Result]) -> tuple[list[Problem], list[Result]]:
    """The largest misses of a band, each with a tuned fix."""
    setup, data = survey.setup, survey.seats.data
    found: list[tuple[float, str, str | None]] = []
    if data["verdict"] in ("unbalanced", "too-easy", "too-hard"):
        miss = max(
            max(data["band"][0] - each["share"], each["share"] - data["band"][1]) for each in data["judged"]
        )
        found.append((miss, data["claim"], SEATS if setup.competitive else DIFFICULTY))
    for result in factors:
        # Villains and levels of difficulty are meant to differ.
        name = result.data["factors"][0]
        if result.data.get("verdict") == "unbalanced" and (
            setup.competitive or setup.game.factors[name].per_seat
        ):
            miss = max(abs(row["win_rate"] - result.data["fair"]) for row in result.sheets["rows"].rows)
            found.append((miss - survey.study.tolerance, result.data["claim"], name))
    if (unfinished := data["unfinished"] / data["games"]) > MANY_UNFINISHED:
        found.append((unfinished, f"{percent(unfinished)} of games do not end within the round limit", None))
    problems, fixes = [], []
    for _, claim, aim in sorted(found, key=lambda each: -each[0])[:MOST_PROBLEMS]:
        fix = survey.fix([aim]) if aim else None
        fixes += [fix] if fix and fix.data["improved"] else []
        told = "No fix was found: no lever can be tuned for this."
        if fix:
            label = {"met": "Fix", "missed": "Partial fix"}.get(fix.data["verdict"], "Likely fix")
            told = (
                f"{label}: {fix.finding}"
                if fix.data["improved"]
                else "No fix was found that held on fresh games."
            )
        problems.append(Problem(f"{claim}.", told))
    return problems, fixes


def _caveats(survey: Survey, by_skill: list[Result], ladder: Result, robust: Result) -> list[str]:
    setup, data = survey.setup, survey.seats.data
    caveats = stand_in_notes(setup)
    if robust.data["robustness"] != "robust":
        caveats.append(robust.finding)
    if data["unfinished"]:
        caveats.append(
            f"{percent(data['unfinished'] / data['games'])} of games were unfinished, and count as nobody's win."
        )
    players = " and ".join(dict.fromkeys(map(str, setup.lineup)))
    skill = ladder.finding
    if by_skill:
        verdicts = set(by_skill[0].data["verdicts"]) - {UNDECIDED}
        skill = (
            "The verdict on seats changes with their skill."
            if len(verdicts) > 1
            else "No level of skill tried gives the opposite verdict on seats."
        )
    return [*caveats, f"The players are computer strategies ({players}), not people. {skill}"]


def _only(result: Result, finding: str, charts: slice, sheets: tuple[str, ...]) -> Result:
    return replace(
        result,
        finding=finding,
        charts=result.charts[charts],
        sheets={name: result.sheets[name] for name in sheets if name in result.sheets},
    )


@Verb
def designer_report(study: Study, effort: str | None = None) -> Result:
    effort, setup = match(effort or "quick", EFFORTS, "effort"), study.setup
    survey = Survey(study, effort)
    main, by_skill, factors, parts = survey.seats, survey.by_skill(), survey.factors(), survey.parts()
    sizes, ladder, robust, numbers = (
        survey.by_table_size(),
        survey.ladder(),
        survey.robustness(),
        survey.numbers(),
    )
    problems, fixes = _problems(survey, factors)
    length = main.notes[0]
    games = min(main.data["games"], STORY_GAMES)
    survey.study.runner.compile(setup)
    told = study.runner.backend.aside.submit(stories, setup, study.seed, games).result()
    headline = main.finding
    if setup.circular:
        headline = f"{CANNOT_TELL} With ours, {main.data['claim'][0].lower()}{main.data['claim'][1:]}."
    elif (
        robust.data["robustness"] == "robust"
        and len(robust.sheets["conditions"].rows) > 1
        and not setup.game.orders
    ):
        headline += " It holds under every other ruling and set of stand-ins tried."
    singles = [each for each in factors if len(each.data["factors"]) == 1]
    verdicts = [
        headline,
        *(each.finding for each in singles[:2]),
        *(each.finding for each in parts),
        length.partition(". ")[0].rstrip(".") + ".",
    ]
    open_verdicts = {
        "the main verdict": main.data["verdict"],
        "whether it survives other stand-ins and rulings": robust.data["robustness"],
    }
    open_verdicts |= {f"balance by {each.data['factors'][0]}": each.data["verdict"] for each in singles}
    sections = [
        Section(
            "Turn order" if setup.competitive else "Difficulty",
            [_only(main, headline, slice(1), ("seats", "priorities", "figures")), *by_skill, *sizes],
        ),
        Section(
            f"By {' and '.join(setup.game.factors)}"
            if len(setup.game.factors) < 3
            else "Who and what is played",
            factors,
        ),
        Section(
            "Cards and powers",
            parts,
            "Each is made blank in turn, with the same dice and shuffles. One that is never used is untested, not worthless.",
        ),
        Section("Length and drama", [_only(main, length, slice(1, None), ("endings",))]),
        Section("The game in pictures", survey.tallies()),
        Section("Skill against luck", [ladder]),
        Section(
            "What the verdict rests on", [robust, *numbers], "Numbers inside a card's effect are not varied."
        ),
        Section("Suggested changes", fixes, "Try these at a real table before printing them."),
        Section("Games to read", told),
    ]
    page = Page(
        f"{setup.game.title}: balance report",
        f"{setup.seats} player{'s' * (setup.seats > 1)}, preset {setup.preset}, {main.data['games']:,} games.",
        verdicts[:MOST_VERDICTS],
        _caveats(survey, by_skill, ladder, robust),
        problems,
        [name for name, verdict in open_verdicts.items() if verdict == UNDECIDED] + survey.undecided,
        [each for each in sections if each.results],
        [
            *METHOD,
            f"Made by evenodds {__version__} at {effort} effort, with seed {study.seed}. "
            "The number of games in each study follows the machine's speed.",
        ],
    )
    fixed = [f"Problem: {each.what} {each.fix}" for each in problems]
    data = {
        "verdict": main.data["verdict"],
        "verdicts": page.verdicts,
        "problems": [vars(each) for each in problems],
        "undecided": page.undecided,
    }
    files = {
        f"fix-{number}.toml": each.files["tuned.toml"]
        for number, each in enumerate(fixes, 1)
        if each.data["changes"]
    }
    return Result(
        headline,
        data,
        {"seats": main.sheets["seats"]},
        main.charts,
        lines=[*page.verdicts[1:], *fixed],
        files=files,
        kept={"page": page.stored()},
    )


designer_report.name = "report"


def _unused_folder(stem: str) -> Path:
    names = (Path(f"{stem}-report{f'-{number}' * (number > 1)}") for number in itertools.count(1))
    return next(name for name in names if not name.exists())


def report(game: Any, **given: Any) -> Result:
    """Write `report.html`, and `report.md` with its figures, to `out` (by default a new folder here).

    `game` may also be an experiment file, for a report of its studies, or a run folder, which is
    redrawn without playing.
    """
    options = {name: value for name, value in given.items() if value is not None}
    source, save = Path(game if isinstance(game, str | Path) else game.name), write_atomically
    if (source / MANIFEST).exists():
        manifest, out = read_manifest(source), Path(options.pop("out", source))
        if options.keys() - {"progress"}:
            raise InputError(f"a run folder is only redrawn, so --{next(iter(options))} does not apply.")
        if not (source / RESULT_FILE).exists():
            raise InputError(f"the run in {source} has not finished. Repeat its command to continue it.")
        if out.resolve() != source.resolve():
            if out.exists() and (not out.is_dir() or any(out.iterdir())):
                raise InputError(f"{out} already holds other files; --out needs a new or empty folder.")
            save = write_new
        result = Result.restored(json.loads((source / RESULT_FILE).read_bytes()))
        title = f"{manifest['command']} {manifest['setup'].get('game', '')}".strip()
    else:
        out, title = Path(options.setdefault("out", _unused_folder(source.stem))), source.stem
        result = (
            experiment(source, **options)
            if source.suffix.lower() == ".toml"
            else designer_report(game, **options)
        )
    for name, data in render(page_of(result, title)).items():
        save(out / name, data)
    result.data["path"] = str(out / "report.html")
    result.finding = f"{result.finding}\nThe report is {result.data['path']}".strip()
    return result
