"""`sweep`: how does balance move with this number? Every point plays the same seeds."""

import itertools
import math
from typing import Any

from evenodds.charts import Chart
from evenodds.engine.editing import Change, parse_changes
from evenodds.errors import InputError
from evenodds.stats.intervals import Estimate
from evenodds.studies.compare import default_metric
from evenodds.studies.shared.metrics import SEAT, Measure, Metric, relative_half_width
from evenodds.studies.shared.ranges import current_value, grid_values
from evenodds.studies.shared.result import FORMATS, Result, Sheet, cells, triples
from evenodds.studies.shared.standings import Standings
from evenodds.studies.shared.study import Sample, Study
from evenodds.studies.shared.verb import Verb

MOST_POINTS = 10_000
SECONDS_PER_POINT = 0.005  # to pack it


@Verb
def sweep(study: Study, vary: Any = None, metric: str | None = None) -> Result:
    """The metric over a grid of one or two keys: `vary="goal=50,100"` or `vary={"goal": [50, 100]}`."""
    axes, base = parse_changes(vary), study.setup
    if len(axes) not in (1, 2):
        raise InputError("sweep needs one or two of --vary KEY=A,B,C.")
    values = [grid_values(axis) for axis in axes]
    if not all(values):
        raise InputError("--vary needs at least one value, as in KEY=A,B,C.")
    count = math.prod(map(len, values))
    games = study.size(count)
    study.refuse_if_too_long(count * games, overhead=count * SECONDS_PER_POINT)
    if count > MOST_POINTS:
        raise InputError(f"the grid has {count:,} points, and the limit is {MOST_POINTS:,}.")
    points = list(itertools.product(*values))
    changes = [
        [Change(axis.key, axis.operator, value) for axis, value in zip(axes, point, strict=True)]
        for point in points
    ]
    setups = [base.changed(each) for each in changes]
    main = default_metric(min(setups, key=lambda setup: setup.seats), axes, metric)
    measure, labels = Measure((main,)), [", ".join(map(str, each)) for each in changes]

    def read(sample: Sample) -> list[Estimate]:
        return [measure.estimate(sums, main, sample.z(count)) for sums in sample.sums]

    def settled(sample: Sample) -> bool:
        return all(
            relative_half_width(main, each) <= (study.precision or study.tolerance) for each in read(sample)
        )

    batches = [
        study.batch([setup], [label], reduce=measure) for setup, label in zip(setups, labels, strict=True)
    ]
    sample = study.sample(batches, games, settled)
    estimates, rows, keys = read(sample), [], [axis.key + axis.operator.rstrip("=") for axis in axes]
    for point, setup, sums, estimate in zip(points, setups, sample.sums, estimates, strict=True):
        standings = Standings(setup, sums)
        verdict = standings.verdict(study, sample.z(count * standings.comparisons))
        health = {
            "rounds": standings.mean_rounds,
            "unfinished": standings.unfinished / sample.games,
            "verdict": verdict,
        }
        rows.append({**dict(zip(keys, point, strict=True)), **cells(estimate, "value"), **health})
    known = [at for at in range(count) if not math.isnan(estimates[at].value)] or [0]
    low, high = (pick(known, key=lambda at: estimates[at].value) for pick in (min, max))
    show, told = FORMATS[main.unit], main.told(base)
    ends = [f"{show(estimates[at].value)} at {labels[at]}" for at in (low, high)]
    claim = f"{told[0].upper()}{told[1:]} runs from {ends[0]} to {ends[1]}"
    fine = [
        label for label, row in zip(labels, rows, strict=True) if row["verdict"] in ("balanced", "on-target")
    ]
    state = "balanced" if base.competitive else "on target"
    where = (
        f"{len(fine)} of {count} points, from {fine[0]} to {fine[-1]}"
        if len(fine) > 1
        else fine[0]
        if fine
        else ""
    )
    finding = f"{claim}. " + (f"It is {state} at {where}." if fine else f"No point is shown to be {state}.")
    data = {"metric": str(main), "games": sample.games}
    data["precision"] = 100 * max(relative_half_width(main, estimates[at]) for at in known)
    sheet = Sheet(
        f"{main}, in {sample.games:,} games a point", rows, {"value": main.unit, "unfinished": "percent"}
    )
    alike = {len(setup.sides) for setup in setups} == {len(base.sides)}
    return Result(
        finding, data, {"rows": sheet}, [_chart(study, claim, axes, values, estimates, main, alike)]
    )


def _chart(
    study: Study,
    title: str,
    axes: list[Change],
    values: list[list[Any]],
    estimates: list[Estimate],
    metric: Metric,
    alike: bool,
) -> Chart:
    base, guides = study.setup, dict[str, Any]()
    if metric.name == "win" and metric.by == SEAT and alike:
        fair = 1 / len(base.sides)
        guides = (
            {"reference": fair, "band": [fair - study.tolerance, fair + study.tolerance]}
            if base.competitive
            else {"band": list(study.band)}
        )
    names = [axis.key + {"=": "", "*=": " (times)", "+=": " (added)"}[axis.operator] for axis in axes]
    if len(axes) == 1:
        mark = current_value(base, axes[0].key, axes[0].operator)
        series = {str(metric): triples(estimates)}
        return Chart(
            "curve",
            title,
            values[0],
            series,
            metric.axis(base),
            names[0],
            percent=metric.is_rate,
            mark=mark,
            **guides,
        )
    width = len(values[1])
    series = {
        str(value): triples(estimates[row * width : (row + 1) * width]) for row, value in enumerate(values[0])
    }
    return Chart(
        "heat",
        title,
        values[1],
        series,
        metric.axis(base),
        names[1],
        names[0],
        percent=metric.is_rate,
        **guides,
    )
