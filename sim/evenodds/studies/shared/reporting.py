"""A finding and its trial, as the parts of a result."""

import math
from typing import Any

from evenodds.stats.intervals import Estimate
from evenodds.studies.shared import figures
from evenodds.studies.shared.conditions import parse_conditions
from evenodds.studies.shared.finding import Finding
from evenodds.studies.shared.result import Result
from evenodds.studies.shared.sheets import Sheet, cells
from evenodds.studies.shared.study import Study
from evenodds.studies.shared.trials import Question, Trial, Tried, try_verdict
from evenodds.studies.wording import findings, levels, trials
from evenodds.studies.wording.numbers import capital, sentences


def on_request(study: Study, under: Any, question: Question, base: Finding, *without: str) -> Trial | None:
    """The trial that `--under` asks for."""
    if not under:
        return None
    return try_verdict(study.on(), question, base, parse_conditions(study.on(), under).without(*without))


def verdict_data(finding: Finding) -> dict[str, Any]:
    return {
        "verdict": finding.verdict,
        "favoured": [each.name for each in finding.favoured],
        "claim": capital(findings.claim(finding.as_measured() if finding.withheld else finding)),
    }


def _row(condition: str, finding: Finding, name: str, estimate: Estimate, outcome: str) -> dict[str, Any]:
    told = {"verdict": finding.verdict, "favoured": ", ".join(each.name for each in finding.favoured)}
    return {"condition": condition, "about": name, **cells(estimate, "value"), **told, "outcome": outcome}


def _drawn_row(drawn: list[Tried]) -> dict[str, Any]:
    """One row for all the random sets: their middle value, and the span of their intervals."""
    known = [each.reading.estimate for each in drawn if not math.isnan(each.reading.estimate.value)]
    values = sorted(each.value for each in known) or [math.nan]
    low, high = (
        min((each.low for each in known), default=math.nan),
        max((each.high for each in known), default=math.nan),
    )
    about = {each.reading.name for each in drawn}
    return {
        "condition": f"{len(drawn)} other sets of stand-ins",
        "about": about.pop() if len(about) == 1 else "several",
        **cells(Estimate(values[len(values) // 2], low, high), "value"),
        "verdict": trials.counted([each.finding.verdict for each in drawn]),
        "favoured": "",
        "outcome": trials.counted([each.outcome.value for each in drawn]),
    }


def trial_sheet(trial: Trial) -> Sheet:
    lead = trial.base.lead
    rows = [_row(trial.base_name, trial.base, lead.name, lead.estimate, "")]
    rows += [
        _row(each.condition.key, each.finding, each.reading.name, each.reading.estimate, each.outcome.value)
        for each in trial.tried
        if not each.condition.drawn
    ]
    drawn = [each for each in trial.tried if each.condition.drawn]
    rows += [_drawn_row(drawn)] if drawn else []
    return Sheet(f"{capital(trial.base.subject)} under other conditions", rows, {"value": lead.unit})


def add_trial(result: Result, trial: Trial | None) -> Result:
    if trial:
        result.data["robustness"] = trials.label(trial) if trial.tried else None
        result.notes += trials.left_out(trial)
        result.sheets["conditions"] = trial_sheet(trial) if trial.tried else Sheet("Conditions", [])
        result.charts += [figures.of_trial(trial, trials.title(trial))] * bool(trial.tried)
    return result


def add_pairs(result: Result, pairs: Finding) -> Result:
    readings, unit = sorted(pairs.readings, key=lambda each: (-each.offset, each.key)), pairs.lead.unit
    rows = [
        {**each.labels, "games": each.games, **cells(each.estimate, "synergy")}
        | {"verdict": pairs.scale.word(pairs.place(each))}
        for each in readings
    ]
    result.sheets["pairs"] = Sheet("Each pair, beyond what its two add alone", rows, {"synergy": unit})
    axis = "Synergy" + " (percentage points)" * (unit == "points")
    result.charts.append(figures.of_finding(pairs, axis, levels.synergy(pairs), readings))
    result.finding = sentences(result.finding, levels.synergy(pairs))
    return result
