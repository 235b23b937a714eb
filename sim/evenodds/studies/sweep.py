"""`sweep`: how does balance move with this number? Every point plays the same seeds."""

import itertools
import math
from collections.abc import Sequence
from typing import Any, NamedTuple

from evenodds.charts import Chart
from evenodds.engine.editing import Change, parse_changes
from evenodds.errors import InputError
from evenodds.runs.setup import Setup
from evenodds.stats.intervals import Estimate
from evenodds.studies.shared import figures
from evenodds.studies.shared.finding import Finding
from evenodds.studies.shared.measure import Measure, scale_of
from evenodds.studies.shared.metrics import Metric, default_metric, order_wins
from evenodds.studies.shared.ranges import current_value, grid_values
from evenodds.studies.shared.result import Result
from evenodds.studies.shared.sheets import Sheet, cells
from evenodds.studies.shared.standings import Standings, typical_rounds
from evenodds.studies.shared.study import Sample, Study
from evenodds.studies.shared.turn_order import by_priority, by_seat, is_settled, win_finding
from evenodds.studies.shared.verb import Verb
from evenodds.studies.wording import sweeps
from evenodds.studies.wording.names import metric_axis, metric_name
from evenodds.studies.wording.numbers import capital, sentences

MOST_POINTS = 10_000
SECONDS_PER_POINT = 0.005  # to pack it


class Point(NamedTuple):
    standings: Standings
    estimate: Estimate
    own: Finding | None  # on the metric itself, if it is a win rate
    seats: Finding  # as `seats` would judge it


def _play(
    study: Study, setups: Sequence[Setup], labels: Sequence[str], asked: Metric, games: int
) -> tuple[Metric, list[Point]]:
    measures = [Measure.of([asked, *order_wins(setup)]) for setup in setups]

    def read(sample: Sample) -> tuple[Metric, list[Point]]:
        played = [Standings(setup, sums) for setup, sums in zip(setups, sample.sums, strict=True)]
        metric, points = asked.given(any(each.unfinished for each in played)), []
        for standings, measure in zip(played, measures, strict=True):
            orders = order_wins(standings.setup)
            z, all_seats = (
                sample.z(len(setups) * each, standings.games)
                for each in (1, len(orders) or standings.comparisons)
            )
            estimate = measure.estimate(standings.sums, metric, z)
            seats = (
                by_priority(study, standings, measure, all_seats)
                if orders
                else by_seat(study, standings, all_seats)
            )
            own = win_finding(study, standings, {metric: estimate}) if metric.name == "win" else None
            points.append(Point(standings, estimate, own, seats))
        return metric, points

    def settled(sample: Sample) -> list[bool]:
        metric, points = read(sample)
        return [
            is_settled(study, each.own)
            if each.own
            else not _precision(metric, each) > (study.precision or study.tolerance())
            for each in points
        ]

    batches = [
        study.batch([setup], [label], reduce=measure)
        for setup, label, measure in zip(setups, labels, measures, strict=True)
    ]
    return read(study.sample(batches, games, settled))


def _precision(metric: Metric, point: Point) -> float:
    return point.estimate.half_width / scale_of(metric, point.estimate.value)


@Verb
def sweep(study: Study, vary: Any = None, metric: str | None = None) -> Result:
    """The metric over a grid of one or two keys: `vary="goal=50,100"` or `vary={"goal": [50, 100]}`."""
    axes, base = parse_changes(vary), study.setup
    if len(axes) not in (1, 2):
        raise InputError("sweep needs one or two of --vary KEY=A,B,C.")
    values = [grid_values(base, axis) for axis in axes]
    if not all(values):
        raise InputError("--vary needs at least one value, as in KEY=A,B,C.")
    count = math.prod(map(len, values))
    games = study.size(count)
    study.refuse_if_too_long(count * games, overhead=count * SECONDS_PER_POINT)
    if count > MOST_POINTS:
        raise InputError(f"the grid has {count:,} points, and the limit is {MOST_POINTS:,}.")
    grid = list(itertools.product(*values))
    changes = [
        [axis._replace(value=value) for axis, value in zip(axes, point, strict=True)] for point in grid
    ]
    setups, labels = [base.changed(each) for each in changes], [", ".join(map(str, each)) for each in changes]
    asked = default_metric(min(setups, key=lambda setup: setup.seats), axes, metric)
    main, points = _play(study, setups, labels, asked, games)

    keys, rounds = (
        [axis.key + axis.operator.rstrip("=") for axis in axes],
        typical_rounds([each.standings for each in points]),
    )
    own, seats = [each.own for each in points if each.own], [each.seats for each in points]
    # With two sides, seat 1's rate says it all.
    differs = not own or any(
        len(each.seats.readings) > 2 or not each.seats.reading(str(main)) for each in points
    )
    rows = [
        {**dict(zip(keys, place, strict=True)), **cells(point.estimate, "value")}
        | ({"verdict": point.own.verdict} if point.own else {})
        | ({"seats": point.seats.verdict} if differs else {})
        | {"rounds": length, "unfinished": point.standings.unfinished / point.standings.games}
        | ({"games": point.standings.games} if study.stops_early else {})
        for place, point, length in zip(grid, points, rounds, strict=True)
    ]
    claim = sweeps.span(metric_name(base, main), main.unit, labels, [each.estimate for each in points])
    text = sentences(
        claim,
        sweeps.verdicts("it", labels, own) if own else "",
        sweeps.verdicts(seats[0].subject, labels, seats) if differs else "",
        sweeps.unfinished(labels, seats),
    )
    played, widths = max(each.standings.games for each in points), [_precision(main, each) for each in points]
    data = {"metric": str(main), "games": played}
    data["precision"] = 100 * max((each for each in widths if not math.isnan(each)), default=math.nan)
    title = f"{main}, in {'up to ' * study.stops_early}{played:,} games a point"
    sheet = Sheet(title, rows, {"value": main.unit, "unfinished": "percent"})
    return Result(text, data, {"rows": sheet}, [_chart(base, claim, axes, values, points, main)])


def _chart(
    base: Setup, title: str, axes: list[Change], values: list[list[Any]], points: list[Point], metric: Metric
) -> Chart:
    estimates, bands = [each.estimate for each in points], [each.own.lead.band for each in points if each.own]
    more = {"percent": metric.is_rate, **figures.guides(bands, centre=base.competitive)}
    names = [axis.key + {"=": "", "*=": " (times)", "+=": " (added)"}[axis.operator] for axis in axes]
    if len(axes) == 1:
        series, mark = (
            {str(metric): figures.triples(estimates)},
            current_value(base, axes[0].key, axes[0].operator),
        )
        return Chart(
            "curve", capital(title), values[0], series, metric_axis(base, metric), names[0], mark=mark, **more
        )
    width = len(values[1])
    rows = {str(value): estimates[row * width : (row + 1) * width] for row, value in enumerate(values[0])}
    return figures.heat(
        title, rows, values[1], metric_axis(base, metric), series_axis=names[0], label_axis=names[1], **more
    )
