"""From result rows to sums, and from sums to each metric's estimate."""

import math
from collections.abc import Sequence
from dataclasses import dataclass, replace
from statistics import NormalDist

import numpy as np

from evenodds.engine.game import Array
from evenodds.engine.state import UNFINISHED
from evenodds.runs.chunks import Sums
from evenodds.runs.setup import Setup
from evenodds.stats.intervals import Estimate, Moments
from evenodds.stats.quantiles import histogram, quantile
from evenodds.studies.shared.metrics import LENGTHS, Metric

CERTAIN_Z = 8  # past this, a tail's chance is too small to halve in floating point


def products(values: Sequence[Array]) -> Array:
    stacked = np.empty((len(values) + 1, len(values[0])))
    stacked[0] = 1
    for row, each in enumerate(values, 1):
        stacked[row] = each
    return np.asarray(stacked @ stacked.T)


def _ranks(metric: Metric, values: Array, counted: Array, rows: Array) -> Array:
    """An unfinished game is longer than any that finished."""
    cut_short = (rows["ending"] == UNFINISHED) & (counted > 0) & (metric.name in LENGTHS)
    known = (counted > 0) & ~cut_short
    return histogram(values[known] // counted[known], int(cut_short.sum()))


@dataclass(frozen=True)
class Measure:
    """Reduces rows to the moments of some metrics. If `paired`, each set-up is also set beside the first."""

    metrics: tuple[Metric, ...]
    paired: bool = False

    @classmethod
    def of(cls, metrics: Sequence[Metric], *, paired: bool = False) -> "Measure":
        return cls(tuple(dict.fromkeys(replace(each, statistic=None) for each in metrics)), paired)

    def __call__(self, setups: Sequence[Setup], tables: Sequence[Array], events: Sequence[Array]) -> Sums:
        values = [
            [metric.values(*each) for metric in self.metrics] for each in zip(setups, tables, strict=True)
        ]
        flat = [[part for pair in own for part in pair] for own in values]
        sums = {"moments": np.stack([products([*own, *(flat[0] if self.paired else ())]) for own in flat])}
        for at, metric in enumerate(self.metrics):
            if metric.is_ranked:
                ranks = [_ranks(metric, *own[at], rows) for own, rows in zip(values, tables, strict=True)]
                sums[f"ranks {at}"] = np.stack(ranks)
        return sums

    def _index(self, metric: Metric) -> int:
        return self.metrics.index(replace(metric, statistic=None))

    def _rows(self, metric: Metric, baseline: bool = False) -> tuple[int, int]:
        top = 1 + 2 * (self._index(metric) + baseline * len(self.metrics))
        return top, top + 1

    def estimate(self, sums: Sums, metric: Metric, z: float, variant: int = 0) -> Estimate:
        if metric.percentile is not None:
            return quantile(sums[f"ranks {self._index(metric)}"][variant], metric.percentile, z)
        return Moments(sums["moments"][variant]).ratio(*self._rows(metric), z, is_rate=metric.is_rate)

    def difference(self, sums: Sums, metric: Metric, z: float, variant: int = 1) -> Estimate:
        if metric.percentile is not None:  # two intervals that hold together
            z = -NormalDist().inv_cdf(NormalDist().cdf(-z) / 2) if z < CERTAIN_Z else z
            before, after = (self.estimate(sums, metric, z, each) for each in (0, variant))
            return after.minus(before)
        moments = Moments(sums["moments"][variant])
        return moments.difference(self._rows(metric), self._rows(metric, True), z, is_rate=metric.is_rate)

    def pairing_gain(self, sums: Sums, metric: Metric, variant: int = 1) -> float:
        if metric.percentile is not None:
            return math.nan
        return Moments(sums["moments"][variant]).pairing_gain(self._rows(metric), self._rows(metric, True))


def scale_of(metric: Metric, value: float) -> float:
    """What `--tolerance` and `--precision` are shares of: points for a rate, and the value for anything else."""
    return 1.0 if metric.is_rate else max(abs(value), 1e-12) if math.isfinite(value) else math.nan
