"""`tune`: which values make it fair, or as hard as I want?

It searches on one seed, picks among the best few on a second, and confirms that one choice on a
third. Only the third is reported, since the best of many noisy candidates always flatters itself.
"""

from collections.abc import Sequence
from pathlib import Path
from typing import Any

from evenodds.engine.editing import Change, cell_of, nested, places, value_at
from evenodds.errors import InputError
from evenodds.runs.files.writing import toml_text, write_new
from evenodds.runs.setup import Setup
from evenodds.stats.intervals import critical
from evenodds.stats.verdicts import UNDECIDED, Place
from evenodds.studies.run import seats_sheet
from evenodds.studies.shared import figures
from evenodds.studies.shared.aims import STRENGTH, Aim, levers_for, named_aim, parse_aims, with_changes
from evenodds.studies.shared.candidates import Tuned, tuned
from evenodds.studies.shared.conditions import Conditions, parse_conditions
from evenodds.studies.shared.differences import Comparison, compared
from evenodds.studies.shared.finding import TARGET, Finding
from evenodds.studies.shared.metrics import ROUNDS, seat_win
from evenodds.studies.shared.ranges import parse_knobs
from evenodds.studies.shared.reporting import add_trial
from evenodds.studies.shared.result import Result
from evenodds.studies.shared.sheets import Sheet, cells
from evenodds.studies.shared.study import Study
from evenodds.studies.shared.trials import Trial, answers, is_closer, try_fix, try_verdict
from evenodds.studies.shared.verb import Verb, whole
from evenodds.studies.wording import fixes, trials
from evenodds.studies.wording.names import changes_told
from evenodds.studies.wording.numbers import sentences, shown

TRIALS, MOST_TRIALS = 30, 10_000
CONFIRMING_GAMES = 5  # times the games of a trial
SEARCH_TIME = 2.5  # times a study's usual time


def _is_strategy(key: str) -> bool:
    return key.lower().startswith("strategy")


@Verb
def tune(
    study: Study,
    vary: Any = None,
    target: Any = None,
    metric: str | None = None,
    trials: Any = None,
    write: Any = None,
    under: Any = None,
) -> Result:
    """Search the ranges of `vary`, or else the game's levers, for the fewest, roundest changes that meet `target`.

    `target` is `METRIC=VALUE`, "seats" (the default), a factor such as "hero", or "strength", which
    tunes the strategy's parameters. `under` names conditions to aim at as well, such as "players".
    `games` is per trial. `write` names a new content file.
    """
    base, aims = study.setup, parse_aims(study.setup, target, metric)
    knobs = parse_knobs(base, vary) or levers_for(base, aims)
    if not knobs:
        names = " or ".join(dict.fromkeys(aim.name for aim in aims))
        raise InputError(f"{base.game.name} has no lever for {names}. Name a value with --vary KEY=LOW:HIGH.")
    if write and Path(write).exists():
        raise InputError(f"{write} already exists; --write needs a new file.")
    only_strategy = all(_is_strategy(knob.key) for knob in knobs)
    maximise = any(aim.name == STRENGTH for aim in aims) or (target is None and only_strategy)
    aims = [named_aim(base, STRENGTH)] if maximise else aims
    count = whole("trials", TRIALS if trials is None else trials, 0, MOST_TRIALS)
    others = parse_conditions(study.on(), under, sets=0) if under else Conditions()
    aimed_at = [each.setup for each in others.each if not each.slow]
    search = study.on(seconds=SEARCH_TIME * study.seconds, precision=study.precision)
    found = tuned(search, knobs, aims, count, aimed_at, maximise=maximise)
    result = _confirmed(found, aims, others, maximise=maximise)
    if not only_strategy:
        result.files["tuned.toml"] = content_file(base.changed(found.changes), found.changes)
    if write and result.files:
        write_new(Path(write), result.files["tuned.toml"])
        result.notes.append(f"Written to {write}; play it with --content {write}.")
    return result


def target_verdict(after: Sequence[Finding]) -> str:
    if any(each.standing.outside for each in after):
        return TARGET.above
    return TARGET.inside if all(each.standing is Place.INSIDE for each in after) else UNDECIDED


def before_and_after(
    before: Sequence[Finding], after: Sequence[Finding], *, targets: bool = True
) -> list[dict[str, Any]]:
    return [
        {
            "metric": each.key,
            "unit": each.unit,
            "target": each.band.centre if targets else None,
            "before": old.estimate.value if (old := earlier.reading(each.key)) else None,
            **cells(each.estimate, "after"),
        }
        for earlier, later in zip(before, after, strict=True)
        for each in later.readings
    ]


def side_effects(comparison: Comparison) -> list[dict[str, Any]]:
    return [
        {"metric": str(each.metric), "unit": each.metric.unit, "target": None, "before": each.before.value}
        | cells(each.after, "after")
        for each in map(comparison.of, ("unfinished", "rounds"))
    ]


def fix_sheet(rows: list[dict[str, Any]]) -> Sheet:
    return Sheet(
        "Before and after, on fresh games", rows, dict.fromkeys(("target", "before", "after"), "row")
    )


def _under(fresh: Study, found: Tuned, aim: Aim, after: Finding, others: Conditions) -> Trial:
    study = fresh.on(seconds=fresh.seconds * len(others.each))
    unfixed = dict(answers(study, aim.question, others))
    return try_fix(study, with_changes(aim.question, found.changes), after, others, unfixed)


def _gain_under(
    fresh: Study, changes: Sequence[Change], gain: Comparison, others: Conditions
) -> Trial | None:
    def question(study: Study) -> Finding:
        return compared(study, changes, [seat_win(0)]).main.finding

    study = fresh.on(seconds=fresh.seconds * len(others.each))
    return try_verdict(study, question, gain.main.finding, others) if others.each else None


def _confirmed(found: Tuned, aims: Sequence[Aim], others: Conditions, *, maximise: bool) -> Result:
    base, changes = found.trial.setup, found.changes
    fresh = found.trial.larger(CONFIRMING_GAMES, seed=found.trial.fresh_seed(2))
    family = fresh.on(family=len(aims))
    before = [aim.question(family) for aim in aims]
    after = [with_changes(aim.question, changes)(family) for aim in aims] if changes else before
    paired = compared(fresh.on(seconds=2 * fresh.seconds), changes, [seat_win(0), ROUNDS])
    tried = [
        _under(fresh, found, *each, others)
        for each in zip(aims, after, strict=True)
        if others.each and not maximise
    ]
    at = max(range(len(aims)), key=lambda at: abs(before[at].worst.miss))
    trial = max(tried, key=lambda each: len(each.rests_on), default=None)
    if maximise:
        improved = paired.main.estimate.low > 0
        trial = _gain_under(fresh, changes, paired, others)
        verdict, told = "stronger" if improved else UNDECIDED, trials.where(trial)
    else:
        improved, verdict = is_closer(before[at], after[at]), target_verdict(after)
        told = fixes.still_out(after) + trials.where(trial)
        if trial:
            verdict = target_verdict(
                [*after, *(each.finding for one in tried for each in one.tried if not each.condition.slow)]
            )
    moved, worst, games = fixes.movement(before[at], after[at]), before[at].worst, after[at].among.games
    claim = f"setting {changes_told(base, changes)} moves {moved}"
    claim = (
        claim
        if changes
        else f"no change tried does better than the present {shown(worst.estimate.value, worst.unit)}"
    )
    outlook = f"on {games:,} fresh games, {fixes.outlook(target_verdict(after) if tried else verdict)}{told}"
    data = {"best": {knob.name: value for knob, value in zip(found.knobs, found.best, strict=True)}}
    more = {"changes": list(map(str, changes)), "verdict": verdict, "improved": improved, "games": games}
    more |= {"candidates": found.candidates, "at_an_end": [knob.name for knob, _ in found.at_an_end]}
    sheets = {
        "rows": fix_sheet(before_and_after(before, after, targets=not maximise) + side_effects(paired)),
        "confirmed": seats_sheet(paired.after, critical(paired.after.comparisons)),
    }
    chart = figures.before_and_after(
        f"the tuned values move {moved}", before[at], after[at], band=not maximise
    )
    text = sentences(
        *([f"{claim}, and {outlook}"] if trial else [claim, outlook]), fixes.at_an_end(found, after)
    )
    return add_trial(Result(text, data | more, sheets, [chart]), trial)


def content_file(tuned: Setup, changes: Sequence[Change]) -> bytes:
    keys = [each.key for each in changes if not _is_strategy(each.key)]
    cells = (cell_of(place) for key in keys for place in places(tuned.content, key))
    layer = nested({cell: value_at(tuned.content, cell) for cell in cells})
    return toml_text(layer, f"Tuned values for {tuned.game.title}.").encode()
