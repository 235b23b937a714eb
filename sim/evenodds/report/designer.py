"""`report`: all the studies, as a page for a designer. Every sentence is computed from the run."""

import itertools
import json
from dataclasses import replace
from pathlib import Path
from typing import Any

from evenodds import __version__
from evenodds.errors import InputError, match
from evenodds.report.page import METHOD, Page, Section, page_of
from evenodds.report.problems import remedies
from evenodds.report.render import render
from evenodds.report.stories import stories
from evenodds.report.survey import EFFORTS, HEADLINED_FACTORS, Survey
from evenodds.runs.files.writing import write_new
from evenodds.runs.folder import MANIFEST, read_manifest, write_atomically
from evenodds.runs.setup import listed
from evenodds.runs.sources import loaded_files
from evenodds.stats.verdicts import UNDECIDED
from evenodds.studies.experiment import experiment
from evenodds.studies.shared.result import Result
from evenodds.studies.shared.study import Study
from evenodds.studies.shared.verb import RESULT_FILE, Verb, stand_in_notes
from evenodds.studies.wording import runs, trials
from evenodds.studies.wording.numbers import listing, sentences

STORY_GAMES = 1000


def _split(main: Result, length: str) -> tuple[Result, Result]:
    """What `seats` says of turn order, and what it says of length and drama."""
    judged = [chart for chart in main.charts if chart.band or chart is main.charts[0]]
    sheets = {name: sheet for name, sheet in main.sheets.items() if name != "endings"}
    rest = [chart for chart in main.charts if chart not in judged]
    return replace(main, charts=judged, sheets=sheets), Result(
        length, {}, {"endings": main.sheets["endings"]}, rest
    )


@Verb
def designer_report(study: Study, effort: str | None = None) -> Result:
    effort, setup = match(effort or "quick", EFFORTS, "effort"), study.setup
    survey = Survey(study, effort)
    main, factors, parts = survey.turn_order(), survey.factors(), survey.parts()
    ladder, numbers, found = survey.ladder(), survey.numbers(), remedies(survey, [main, *factors])
    standings, singles = (
        survey.judged.standings,
        [each for each in factors if len(each.finding.lead.labels) == 1],
    )
    study.runner.compile(setup)
    told = study.runner.backend.aside.call(stories, setup, study.seed, min(standings.games, STORY_GAMES))
    length = sentences(runs.length(standings), trials.lengths(main.trial) if main.trial else "")
    verdicts = [*(each.result.finding for each in [main, *singles[:HEADLINED_FACTORS], *parts]), length]
    order, drama = _split(main.result, main.result.notes[0])
    reported = [each.finding.subject for each in singles]
    sections = [
        Section("Turn order" if setup.competitive else "Difficulty", [order]),
        Section(
            f"By {' and '.join(reported)}" if len(reported) < 3 else "Who and what is played",
            [each.result for each in factors],
        ),
        Section(
            "Cards and powers",
            [each.result for each in parts],
            "Each is taken away in turn, with the same dice and shuffles. One that is never played is untested, not worthless.",
        ),
        Section("Length and drama", [drama]),
        Section("The game in pictures", survey.tallies()),
        Section("Skill against luck", [ladder]),
        Section("Which numbers matter", numbers),
        Section("Suggested changes", found.results, "Try these at a real table before printing them."),
        Section("Games to read", told),
    ]
    players = listing(list(dict.fromkeys(map(str, setup.lineup))), setup.seats)
    undecided = [each.finding for each in [main, *singles] if each.finding.verdict == UNDECIDED]
    page = Page(
        f"{setup.game.title}: balance report",
        f"{setup.seats} player{'s' * (setup.seats > 1)}, preset {setup.preset}, {standings.games:,} games.",
        verdicts,
        [
            *stand_in_notes(setup),
            f"The players are computer strategies ({players}), not people. {ladder.finding}",
        ],
        found.problems,
        [f"the verdict on {each.subject}" for each in undecided] + survey.undecided,
        [each for each in sections if each.results],
        [
            *METHOD,
            f"Made by evenodds {__version__} at {effort} effort, with seed {study.seed}. "
            "The number of games in each study follows the speeds in the command below.",
        ],
    )
    data = {name: main.result.data[name] for name in ("verdict", "favoured", "robustness")}
    data |= {
        "verdicts": page.verdicts,
        "problems": [vars(each) for each in found.problems],
        "undecided": page.undecided,
    }
    return Result(
        main.result.finding,
        data,
        {"seats": main.result.sheets["seats"]},
        main.result.charts,
        lines=[*page.verdicts[1:], *(f"Problem: {each.what} {each.fix}" for each in found.problems)],
        files=found.files,
        kept={"page": page.stored()},
    )


designer_report.name = "report"


def _unused_folder(stem: str) -> Path:
    names = (Path(f"{stem}-report{f'-{number}' * (number > 1)}") for number in itertools.count(1))
    return next(name for name in names if not name.exists())


def _stored_result(folder: Path) -> Result:
    try:
        return Result.restored(json.loads((folder / RESULT_FILE).read_bytes()))
    except (ValueError, KeyError, TypeError, AttributeError):
        raise InputError(
            f"{folder / RESULT_FILE} is damaged or cut short. The games are kept: repeat the run's command to write it again."
        ) from None


def report(game: Any, **given: Any) -> Result:
    """Write `report.html`, and `report.md` with its figures, to `out` (by default a new folder here).

    `game` may also be an experiment file, for a report of its studies, or a run folder, which is
    redrawn without playing. That runs no `.py` file but those in `plug_in`.
    """
    options = {name: value for name, value in given.items() if value is not None}
    source, save = Path(game if isinstance(game, str | Path) else game.name), write_atomically
    plug_ins = listed(options.pop("plug_in", None))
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
        result = _stored_result(source)
        title = f"{manifest['command']} {manifest['setup'].get('game', '')}".strip()
    else:
        out, title = Path(options.setdefault("out", _unused_folder(source.stem))), source.stem
        result = (
            experiment(source, **options)
            if source.suffix.lower() == ".toml"
            else designer_report(game, **options)
        )
        plug_ins = loaded_files()
    for name, data in render(page_of(result, title), plug_ins).items():
        save(out / name, data)
    result.data["path"] = str(out / "report.html")
    result.finding = f"{result.finding}\nThe report is {result.data['path']}".strip()
    return result
