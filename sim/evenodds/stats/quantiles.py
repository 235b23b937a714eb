"""Medians and percentiles of whole numbers, from histograms that add up across chunks."""

import math
from functools import cache

import numpy as np

from evenodds.stats.intervals import UNKNOWN, Array, Estimate, wilson

EXACT, GROWTH, LARGEST = 1024, 1.01, 2**31  # a bin for each value below EXACT, then bins 1% wide


@cache
def _edges() -> Array:
    wide = np.ceil(EXACT * GROWTH ** np.arange(math.ceil(math.log(LARGEST / EXACT, GROWTH)) + 1))
    return np.concatenate([np.arange(EXACT), wide])


def histogram(values: Array, beyond: int = 0) -> Array:
    """The last bin counts those that are only known to be `beyond` the rest, such as unfinished games."""
    bins = np.searchsorted(_edges(), np.clip(values, 0, LARGEST - 1), side="right") - 1
    counts = np.bincount(bins, minlength=len(_edges()))
    counts[-1] = beyond
    return counts


def quantile(counts: Array, share: float, z: float = 0.0) -> Estimate:
    """With its interval from ranks, which assumes no shape. Past the last known value it is infinite.

    `counts` is from `histogram`, or has a bin for each value from 0 and then one for those beyond.
    """
    total, below = int(counts.sum()), np.cumsum(counts)
    if not total:
        return UNKNOWN

    def bounds(rank: float) -> tuple[float, float]:
        at = int(np.searchsorted(below, max(rank, 1)))
        return (math.inf, math.inf) if at >= len(counts) - 1 else (_edges()[at], _edges()[at + 1] - 1)

    ranks = wilson(share, total, z)
    lowest, highest = math.floor(ranks.low * total), math.ceil(ranks.high * total) + 1
    low = min(bounds(lowest)[0], _last_known(counts)) if lowest else 0
    return Estimate(float(np.floor(sum(bounds(share * total)) / 2)), float(low), float(bounds(highest)[1]))


def _last_known(counts: Array) -> float:
    known = np.flatnonzero(counts[:-1])
    return float(_edges()[known[-1]]) if len(known) else 0.0
