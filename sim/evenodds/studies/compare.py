"""`compare`: what does this change do? Both variants play the same seeds, so luck largely cancels."""

import math
from typing import Any

from evenodds.charts import Chart
from evenodds.engine.editing import Change, parse_changes, places
from evenodds.errors import InputError
from evenodds.runs.setup import SETUP_KEYS, Setup
from evenodds.stats import verdicts
from evenodds.stats.intervals import Estimate
from evenodds.studies.shared.metrics import (
    Measure,
    Metric,
    game_metrics,
    parse_metric,
    relative_half_width,
    seat_win,
)
from evenodds.studies.shared.result import FORMATS, Result, Sheet, cells, spread, triples
from evenodds.studies.shared.study import Sample, Study
from evenodds.studies.shared.verb import Verb


def level_metric(setup: Setup, table: str, row: str) -> Metric | None:
    """The win rate of the hero, character or villain that a row of content stands for."""
    for name, factor in setup.game.factors.items():
        column = setup.game.columns.get(name)
        if factor.table == table and column and row in setup.names[column.names or ""]:
            return Metric("win", name, row)
    return None


def default_metric(setup: Setup, changes: list[Change], metric: str | None) -> Metric:
    """Seat 1's win rate; but a change to one hero defaults to that hero's."""
    keys = [each.key for each in changes if each.key.lower().partition(".")[0] not in SETUP_KEYS]
    rows = {place[:2] for key in keys for place in places(setup.content, key)}
    return (metric is None and len(rows) == 1 and level_metric(setup, *rows.pop())) or parse_metric(
        setup, metric
    )


@Verb
def compare(study: Study, change: Any = None, metric: str | None = None) -> Result:
    """A paired test of `change`: the metric with it, minus without it."""
    changes = parse_changes(change)
    if not changes:
        raise InputError("compare needs a change, as in --change KEY=VALUE.")
    before, after = study.setup, study.setup.changed(changes)
    smaller = min(before, after, key=lambda setup: setup.seats)
    main = default_metric(smaller, changes, metric)
    wins = [seat_win(seats[0]) for seats in smaller.sides]
    measure = Measure(
        tuple(dict.fromkeys([main, *wins, Metric("rounds"), Metric("unfinished"), *game_metrics(smaller)])),
        paired=True,
    )
    same = before.identity == after.identity

    def difference(sample: Sample, metric: Metric, z: float) -> Estimate:
        return Estimate(0.0, 0.0, 0.0) if same else measure.difference(sample.sums[0], metric, z)

    def judge(sample: Sample) -> tuple[Estimate, float, str]:
        moved, base = difference(sample, main, sample.z()), measure.estimate(sample.sums[0], main, 0).value
        scale = 1 if main.is_rate else abs(base)
        return moved, base, verdicts.direction(moved, study.tolerance * scale)

    def settled(sample: Sample) -> bool:
        moved, base, verdict = judge(sample)
        return (
            study.precise([relative_half_width(main, moved, base)])
            if study.precision
            else verdict != verdicts.UNDECIDED
        )

    batch = study.batch([before, after], ["without", "with"], reduce=measure)
    sample = study.sample([batch], study.size(2, setup=after), settled)
    (moved, _, verdict), sums, others = judge(sample), sample.sums[0], sample.z(len(measure.metrics) - 1)
    levels = {
        each: [measure.estimate(sums, each, sample.z(), variant) for variant in (0, 1)]
        for each in measure.metrics
    }
    rows = [
        {"metric": str(each), "unit": each.unit, "without": old.value, "with": new.value}
        | cells(moved if each == main else difference(sample, each, others), "difference")
        for each, (old, new) in levels.items()
    ]
    gain, show, told = measure.pairing_gain(sums, main), FORMATS[main.unit], ", ".join(map(str, changes))
    old, new = levels[main]
    claim = f"With {told}, {main.told(before)} goes from {show(old.value)} to {show(new.value)}"
    reading = {"equivalent": "That is within the tolerance.", verdicts.UNDECIDED: "That may be chance."}.get(
        verdict, ""
    )
    saved = round(2 * sample.games * (gain - 1)) if math.isfinite(gain) else None
    pairing = (
        f"Pairing saved about {saved:,} games: unpaired, this precision takes {gain:.1f} times as many."
        if saved and saved > 0
        else ""
    )
    finding = f"{claim}, a change of {spread(moved, main.change_unit)}. {reading}"
    data = {"metric": str(main), **cells(moved, "difference"), "verdict": verdict, "games": sample.games}
    data |= {
        "pairing_gain": gain,
        "games_saved": saved,
        "precision": 100 * relative_half_width(main, moved, old.value),
    }
    sheet = Sheet(
        f"{sample.games:,} pairs of games", rows, {"without": "row", "with": "row", "difference": "change"}
    )
    chart = Chart(
        "intervals",
        claim,
        ["without", "with"],
        {"value": triples([old, new])},
        main.axis(before),
        percent=main.is_rate,
    )
    notes = ["The two variants are identical."] * same + [pairing] * bool(pairing)
    return Result(finding.strip(), data, {"rows": sheet}, [chart], notes)
