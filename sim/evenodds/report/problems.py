"""A report's largest problems, and fixes that are confirmed together and under every condition."""

import math
from collections.abc import Sequence
from typing import NamedTuple

from evenodds.engine.editing import Change
from evenodds.report.page import Problem
from evenodds.report.survey import Headline, Survey
from evenodds.stats.verdicts import UNDECIDED
from evenodds.studies.shared import figures
from evenodds.studies.shared.aims import Aim, levers_for, with_changes
from evenodds.studies.shared.candidates import Tuned, tuned
from evenodds.studies.shared.differences import compared
from evenodds.studies.shared.finding import Finding
from evenodds.studies.shared.metrics import ROUNDS
from evenodds.studies.shared.reporting import add_trial
from evenodds.studies.shared.result import Result
from evenodds.studies.shared.study import MAX_GAMES
from evenodds.studies.shared.trials import CONDITION_GAMES, is_closer, try_fix
from evenodds.studies.tune import TRIALS, before_and_after, content_file, fix_sheet, target_verdict
from evenodds.studies.wording import differences, findings, fixes, trials
from evenodds.studies.wording.names import changes_told
from evenodds.studies.wording.numbers import sentences

MOST_PROBLEMS, QUICK_TRIALS, CONFIRMING_GAMES = 3, 0, 70_000
FEWEST_CANDIDATES, MOST_BLUR = 20, 1.5
NO_LEVER, NONE_HELD = (
    "No fix was found: no lever can be tuned for this.",
    "No fix was found that held on fresh games.",
)


class Fix(NamedTuple):
    headline: Headline
    aim: Aim
    found: Tuned


class Remedies(NamedTuple):
    problems: list[Problem]
    results: list[Result]
    files: dict[str, bytes]


def _excess(finding: Finding) -> float:
    worst = finding.worst
    return abs(worst.offset) - (worst.band.high - worst.band.centre)


def _all_changes(chosen: Sequence[Fix]) -> list[Change]:
    return [change for each in chosen for change in each.found.changes]


def _within_reach(survey: Survey, headline: Headline, aim: Aim) -> bool:
    """Whether the search has games enough to see the problem, and no line-ups to pack for each candidate."""
    factor, finding, study = survey.setup.game.factors.get(aim.name), headline.finding, survey.part("a fix")
    if survey.quick and factor and factor.pin and factor.per_seat:
        return False
    blur = finding.precision * math.sqrt(
        finding.among.games / study.on(usual=MAX_GAMES).size(FEWEST_CANDIDATES)
    )
    return blur < MOST_BLUR * abs(finding.worst.offset)


def _after(survey: Survey, chosen: Sequence[Fix], fix: Fix, seed: int) -> Finding:
    study = survey.part("the fixes together").on(
        seed=survey.study.fresh_seed(seed), family=len(chosen), usual=CONFIRMING_GAMES
    )
    return with_changes(fix.aim.question, _all_changes(chosen))(study)


def _search(survey: Survey, headlines: Sequence[Headline]) -> tuple[list[Fix], dict[str, str]]:
    """The fixes, and why the other problems have none.

    Each is searched with the earlier ones in place. Heroes go first, as a change to them moves all else.
    """
    chosen, reasons = list[Fix](), {}
    aims = sorted(((each.aim, each) for each in headlines if each.aim), key=lambda each: not each[0].factor)
    for at, (aim, headline) in enumerate(aims, 1):
        setup = survey.setup.changed(_all_changes(chosen), by_user=False)
        if not (knobs := levers_for(setup, [aim])):
            reasons[aim.name] = NO_LEVER
        elif not _within_reach(survey, headline, aim):
            reasons[aim.name] = (
                f"A fix takes more games than this effort has. `tune --target {aim.name}` searches for one."
            )
        else:
            found = tuned(
                survey.part("a fix").on(setup), knobs, [aim], QUICK_TRIALS if survey.quick else TRIALS
            )
            fix, reasons[aim.name] = Fix(headline, aim, found), NONE_HELD
            # Nothing is built on a fix that does not help. The last one is checked with all the rest.
            if found.changes and (
                at == len(aims) or is_closer(headline.finding, _after(survey, [*chosen, fix], fix, 2))
            ):
                chosen.append(fix)
    return chosen, reasons


def _confirm(survey: Survey, chosen: Sequence[Fix]) -> list[tuple[Fix, Finding]]:
    """All together on fresh games. If one then does not help, the rest are confirmed again without the last."""
    after = [(each, _after(survey, chosen, each, 2 + len(chosen))) for each in chosen]
    helps = all(is_closer(each.headline.finding, found) for each, found in after)
    return after if helps else _confirm(survey, chosen[:-1])


def _fix_result(survey: Survey, fix: Fix, after: Finding, changes: Sequence[Change]) -> Result:
    before, unfixed = fix.headline.finding, fix.headline.trial.findings if fix.headline.trial else {}
    study = survey.part("the fixes' conditions").on(seed=survey.study.fresh_seed(2))
    trial = try_fix(study, with_changes(fix.aim.question, changes), after, survey.conditions, unfixed)
    verdict, together = target_verdict([after]), len(changes) > len(fix.found.changes)
    label = {"met": "Fix", "missed": "Partial fix"}.get(verdict, "Likely fix")
    moved = fixes.movement(before, after)
    text = sentences(
        f"{label}: set {changes_told(survey.setup, fix.found.changes)}",
        f"{'with all the fixes in place, ' * together}that moves {moved} in {after.among.games:,} fresh games, "
        f"and {fixes.outlook(verdict)}{fixes.still_out([after])}{trials.where(trial)}",
        fixes.at_an_end(fix.found, [after]),
    )
    if verdict == UNDECIDED:
        survey.undecided.append(f"whether the fix for {before.subject} is enough")
    chart = figures.before_and_after(f"the fix moves {moved}", before, after)
    data = {"verdict": verdict, "changes": list(map(str, fix.found.changes))}
    return add_trial(
        Result(text, data, {"rows": fix_sheet(before_and_after([before], [after]))}, [chart]), trial
    )


def _side_effects(survey: Survey, changes: Sequence[Change]) -> Result:
    found = compared(survey.part("the fixes together", 0.5).on(usual=CONDITION_GAMES), changes, [ROUNDS])
    return Result(differences.side_effects(found))


def remedies(survey: Survey, headlines: Sequence[Headline]) -> Remedies:
    among = survey.judged.standings.among
    missed = [each for each in headlines if each.aim and each.finding.standing.outside]
    missed = sorted(missed, key=lambda each: -_excess(each.finding))[:MOST_PROBLEMS]
    searched, reasons = _search(survey, missed)
    confirmed = _confirm(survey, searched)
    changes = _all_changes([fix for fix, _ in confirmed])
    results = {fix.aim.name: _fix_result(survey, fix, after, changes) for fix, after in confirmed}
    told = reasons | {name: each.finding for name, each in results.items()}
    sized = [
        (
            _excess(each.finding),
            Problem(sentences(findings.claim(each.finding)), told[each.aim.name]),
        )
        for each in missed
        if each.aim
    ]
    troubles = {among.unfinished: among._replace(draws=0)}
    troubles |= (
        {among.draws: among._replace(unfinished=0)}
        if among.share(among.draws) >= findings.MOSTLY_DRAWN
        else {}
    )
    sized += [
        (among.share(count), Problem(sentences(text), NO_LEVER))
        for count, trouble in troubles.items()
        for text in findings.health(trouble)
    ]
    files = {
        f"fix-{number}.toml": content_file(survey.setup.changed(fix.found.changes), fix.found.changes)
        for number, (fix, _) in enumerate(confirmed, 1)
    }
    files |= (
        {"fixes.toml": content_file(survey.setup.changed(changes), changes)} if len(confirmed) > 1 else {}
    )
    problems = [problem for _, problem in sorted(sized, key=lambda each: -each[0])]
    return Remedies(
        problems, [*results.values(), *([_side_effects(survey, changes)] if changes else [])], files
    )
