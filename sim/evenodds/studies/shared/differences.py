"""What a change does, as a finding. Both variants play the same seeds, so luck largely cancels."""

import math
from collections.abc import Sequence
from typing import NamedTuple

from evenodds.engine.editing import Change
from evenodds.stats.intervals import Estimate
from evenodds.stats.verdicts import Band, Place
from evenodds.studies.shared.finding import CHANGE, Among, Finding, Reading
from evenodds.studies.shared.measure import Measure, scale_of
from evenodds.studies.shared.metrics import UNFINISHED_GAMES, Metric
from evenodds.studies.shared.standings import Standings
from evenodds.studies.shared.study import Sample, Study
from evenodds.studies.wording.names import metric_name


class Difference(NamedTuple):
    """Of one metric."""

    metric: Metric
    before: Estimate
    after: Estimate
    finding: Finding

    @property
    def estimate(self) -> Estimate:
        return self.finding.lead.estimate

    @property
    def precision(self) -> float:
        return self.estimate.half_width / scale_of(self.metric, self.before.value)


class Comparison(NamedTuple):
    differences: list[Difference]  # the one asked for comes first
    after: Standings
    games: int
    pairing_gain: float

    @property
    def main(self) -> Difference:
        return self.differences[0]

    def of(self, name: str) -> Difference:
        return next(each for each in self.differences if each.metric.name == name)


def compared(study: Study, changes: Sequence[Change], metrics: Sequence[Metric]) -> Comparison:
    before, after = study.setup, study.setup.changed(changes)
    metrics = list(dict.fromkeys([*metrics, UNFINISHED_GAMES]))
    measure, same = Measure.of(metrics, paired=True), before.identity == after.identity

    def read(sample: Sample) -> Comparison:
        (sums,), found = sample.sums, []
        among = Among.total(Standings(setup, sums, at).among for at, setup in enumerate((before, after)))
        shown = list(dict.fromkeys(each.given(among.unfinished > 0) for each in metrics))
        for metric in shown:
            z = sample.z(1 if metric == shown[0] else len(shown) - 1)
            old, new = (measure.estimate(sums, metric, sample.z(2), variant) for variant in (0, 1))
            moved = (
                Estimate(0.0, 0.0, 0.0)
                if same and math.isfinite(old.value)
                else measure.difference(sums, metric, z)
            )
            band = Band.around(0, study.tolerance() * scale_of(metric, old.value))
            reading = Reading(
                "change", "the change", moved, band, metric_name(before, metric), metric.change_unit
            )
            found.append(Difference(metric, old, new, Finding("the change", CHANGE, (reading,), among)))
        return Comparison(
            found, Standings(after, sums, 1), sample.games, measure.pairing_gain(sums, shown[0])
        )

    def settled(sample: Sample) -> bool:
        main = read(sample).main
        if not math.isfinite(main.estimate.value):  # no game counts, and more will not
            return True
        return (
            study.precise([main.precision]) if study.precision else main.finding.standing is not Place.UNCLEAR
        )

    batch = study.batch([before, after], ["without", "with"], reduce=measure)
    return read(study.sample([batch], study.size(2, setup=after), settled))
