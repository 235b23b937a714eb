"""`matchups`: which hero, squad, scenario or strategy is too strong, or too hard?"""

from collections.abc import Sequence
from typing import Any

from evenodds.charts import Chart
from evenodds.errors import InputError, match
from evenodds.runs.setup import listed
from evenodds.stats import ratings
from evenodds.stats.intervals import UNKNOWN
from evenodds.stats.verdicts import Band
from evenodds.studies.shared import figures
from evenodds.studies.shared.conditions import PLAYERS, SKILL
from evenodds.studies.shared.finding import BALANCE, DIFFICULTY, STRENGTH, Finding, Reading
from evenodds.studies.shared.levels import Levels, average, rate_levels
from evenodds.studies.shared.lineups import STRATEGY, factor_names
from evenodds.studies.shared.reporting import add_pairs, add_trial, on_request, verdict_data
from evenodds.studies.shared.result import Result
from evenodds.studies.shared.sheets import Sheet, cells
from evenodds.studies.shared.study import Study
from evenodds.studies.shared.trials import Trial
from evenodds.studies.shared.verb import Verb
from evenodds.studies.wording import findings, levels, trials
from evenodds.studies.wording.names import factor_level
from evenodds.studies.wording.numbers import sentences


@Verb
def matchups(
    study: Study,
    factor: Any = None,
    level: Any = None,
    strategy: Any = None,
    pairs: bool | None = None,
    under: Any = None,
) -> Result:
    """Rate the levels of one factor, or cross two. In a co-operative game this is the difficulty table.

    For the factor "strategy", `strategy` lists the levels. `pairs` adds how two levels do on one side.
    """
    known = factor_names(study.setup)
    given = [match(each, known, "factor") for each in listed(factor)]
    names = list(dict.fromkeys(given)) or known[:1]
    pairs = bool(pairs) or len(given) > len(names)
    if len(names) > 2 - pairs:
        raise InputError(
            "--pairs goes with one factor." if pairs else "matchups crosses at most two factors."
        )
    if strategy and STRATEGY not in names:
        study.setup = study.setup.asked_again("strategy", [], listed(strategy))
    only = listed(level)
    strategies = listed(strategy) or (only if names == [STRATEGY] else ())
    rated = rate_levels(study, names, only, strategies)

    def question(other: Study) -> Finding:
        return rate_levels(other, names, only, strategies).finding

    varied = [kind for name, kind in ((STRATEGY, SKILL), (PLAYERS, PLAYERS)) if name in names]
    result = told(study, rated, on_request(study, under, question, rated.finding, *varied))
    return add_pairs(result, rated.synergies(study.tolerance())) if pairs else result


def told(study: Study, rated: Levels, trial: Trial | None) -> Result:
    finding = rated.finding
    names = list(finding.readings[0].labels)
    readings = (
        sorted(finding.readings, key=lambda each: (-each.estimate.value, each.key))
        if len(names) == 1
        else finding.readings
    )
    text = [
        findings.headline(finding, trials.where(trial)),
        *levels.remarks(finding),
        *findings.health(finding.among),
    ]
    data = verdict_data(finding) | {
        "factors": names,
        "games": finding.among.games,
        "precision": 100 * finding.precision,
    }
    rows = [_row(rated, each) for each in readings]
    sheets = {
        "rows": Sheet(f"Wins by {' and '.join(names)}", rows, {"win_rate": "percent", "fair": "percent"})
    }
    result = Result(
        sentences(*text),
        data,
        sheets,
        notes=[sentences(each) for each in [findings.to_settle(finding)] if each],
    )
    if len(names) > 1:
        result.charts.append(_crossed(rated, names))
        return add_trial(result, trial)
    field = _field(study, rated)
    for row, reading in zip(rows, readings, strict=True):
        band = field if finding.scale is DIFFICULTY else reading.band
        rating = cells(
            ratings.against_field(reading.estimate, field if band.reach else band), "rating", "rating_"
        )
        row |= rating | {
            "tier": "" if reading.withheld else ratings.tier(reading.estimate, band, study.tolerance())
        }
    result.data["fair"] = field.centre
    result.charts.append(figures.of_finding(finding, "Win rate (%)", readings=readings))
    if rated.setup.competitive and not finding.lead.whose and len(readings) > 1:
        _add_matrix(study, result, rated, [each.labels[names[0]] for each in readings])
    return add_trial(result, trial)


def _field(study: Study, rated: Levels) -> Band:
    """What ratings and tiers are against."""
    readings = rated.finding.readings
    if rated.finding.scale is DIFFICULTY:
        return average([each for each in readings if not each.withheld] or readings, 1, study.tolerance())
    return next(each.band for each in readings if not each.band.reach)


def _verdict(finding: Finding, reading: Reading) -> str:
    strength = finding.scale is BALANCE and (not reading.whose or reading.band.slack)
    scale = STRENGTH if strength else finding.scale
    return levels.CANNOT_TELL if reading.withheld else scale.word(finding.place(reading))


def _row(rated: Levels, reading: Reading) -> dict[str, Any]:
    finding = rated.finding
    row = {**reading.labels, "games": reading.games, **cells(reading.estimate, "win_rate")}
    if PLAYERS in reading.labels and finding.scale is BALANCE:
        row["fair"] = reading.band.centre
    row["verdict"] = _verdict(finding, reading)
    if rated.difficulty and (same := rated.difficulty.reading(reading.key)):
        row["difficulty"] = _verdict(rated.difficulty, same)
    if any(each.stand_in for each in finding.readings):
        row["stand_in"] = reading.stand_in
    return row


def _crossed(rated: Levels, names: Sequence[str]) -> Chart:
    """Where the fair share differs from cell to cell, it is the gap to it that can be compared."""
    finding = rated.finding
    gaps = rated.setup.competitive and PLAYERS in names
    points = {
        tuple(each.labels.values()): each.estimate.scaled(1, -each.band.centre * gaps)
        for each in finding.readings
    }
    down, across = (
        {cell[at]: factor_level(rated.setup, name, cell[at]) for cell in points}
        for at, name in enumerate(names)
    )
    return figures.heat(
        findings.claim(finding.as_measured() if finding.withheld else finding),
        {name: [points.get((row, column), UNKNOWN) for column in across] for row, name in down.items()},
        list(across.values()),
        "Points above a fair share" if gaps else "Win rate (%)",
        series_axis=names[0],
        label_axis=names[1],
        percent=True,
        reference=0 if gaps else finding.lead.band.centre if rated.setup.competitive else None,
    )


def _add_matrix(study: Study, result: Result, rated: Levels, order: Sequence[str]) -> None:
    (factor,), duels = rated.finding.readings[0].labels, rated.duels()
    matrix = {level: [duels[level].get(rival, UNKNOWN) for rival in order] for level in order}
    wide = [
        {factor: level, **{rival: each.value for rival, each in zip(order, row, strict=True)}}
        for level, row in matrix.items()
    ]
    result.sheets["matrix"] = Sheet(
        "Wins of each row against each column", wide, dict.fromkeys(order, "percent")
    )
    name = {level: factor_level(rated.setup, factor, level) for level in order}
    named = {
        (name[level], name[rival]): each
        for level in order
        for rival, each in duels[level].items()
        if rival in name
    }
    result.charts.append(
        figures.heat(
            levels.mismatch(factor, named, study.tolerance()),
            {name[level]: row for level, row in matrix.items()},
            list(name.values()),
            "Row's wins, of games that one of the two wins (%)",
            percent=True,
            reference=0.5,
        )
    )
