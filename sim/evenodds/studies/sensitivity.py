"""`sensitivity`: which numbers matter at all, and does the verdict rest on a ruling or a stand-in?"""

from typing import Any

from evenodds.studies.shared import figures
from evenodds.studies.shared.conditions import RULINGS, STAND_INS, conditions
from evenodds.studies.shared.metrics import Metric, order_wins, parse_metric
from evenodds.studies.shared.ranges import parse_knobs
from evenodds.studies.shared.reporting import add_trial
from evenodds.studies.shared.result import Result
from evenodds.studies.shared.screening import Screening, screen, usual_knobs
from evenodds.studies.shared.sheets import Sheet, cells
from evenodds.studies.shared.study import Study
from evenodds.studies.shared.trials import try_verdict
from evenodds.studies.shared.turn_order import turn_order
from evenodds.studies.shared.verb import Verb
from evenodds.studies.wording import findings, screenings, trials
from evenodds.studies.wording.numbers import number, sentences

STAND_IN_SETS, CHARTED = 100, 15


def told(found: Screening) -> Result:
    main, length, readings = found.main, found.length, found.main.finding.readings
    order = sorted(
        range(len(readings)), key=lambda at: -main.sizes[at].value if main.sizes[at].value > 0 else 0
    )
    rows = [
        {
            "key": readings[at].key,
            "range": f"{number(found.knobs[at].low)} to {number(found.knobs[at].high)}",
            **cells(readings[at].estimate, "effect"),
            "size": main.sizes[at].value,
            "matters": main.matters(at),
            "rounds": length.finding.readings[at].estimate.value,
            "moves_length": length.matters(at),
        }
        for at in order
    ]
    unit, claim = main.metric.change_unit, screenings.claim(main)
    title = f"Mean effect of raising each number ({found.paths} paths, {found.games:,} games a point)"
    axis = f"Mean change in {readings[0].whose}{' (points)' * main.metric.is_rate}"
    return Result(
        sentences(
            claim,
            screenings.claim(length) * (length.metric != main.metric),
            *findings.health(main.finding.among),
        ),
        {"metric": str(main.metric), "games": found.games, "noise": main.noise},
        {"rows": Sheet(title, rows, {"effect": unit, "size": unit, "rounds": "change"})},
        [figures.of_finding(main.finding, axis, claim, [readings[at] for at in order[:CHARTED]])],
    )


def usual_metric(study: Study, metric: str | None = None) -> Metric:
    return next(iter(order_wins(study.setup) * (not metric)), None) or parse_metric(study.setup, metric)


@Verb
def sensitivity(study: Study, vary: Any = None, metric: str | None = None) -> Result:
    """Screen the keys of `vary` (`KEY=LOW:HIGH`), or else every number and the verdict's robustness."""
    knobs, main = parse_knobs(study.setup, vary) or usual_knobs(study.setup), usual_metric(study, metric)
    result = Result("This game has no numbers to vary.", {}, {"rows": Sheet("Effects", [])})
    if knobs:
        result = told(screen(study.on(seconds=study.seconds * (1 if vary else 0.5)), knobs, main))
    if vary:
        return result
    base, rest = turn_order(study.on(seconds=study.seconds * 0.1)), study.on(seconds=study.seconds * 0.4)
    trial = try_verdict(rest, turn_order, base, conditions(rest, (RULINGS, STAND_INS), STAND_IN_SETS))
    verdict = (
        findings.headline(base, trials.where(trial))
        if trial.tried
        else "no stand-in or open ruling bears on the verdict"
    )
    result.finding = sentences(result.finding, verdict)
    result.data["robustness"] = trials.ROBUST  # if there is nothing to try
    result.sheets["conditions"] = Sheet("Conditions", [])
    return add_trial(result, trial if trial.tried else None)
