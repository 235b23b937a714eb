"""Estimates with intervals, from sums that can be added across chunks."""

import math
from statistics import NormalDist
from typing import Any, NamedTuple

import numpy as np

Array = np.ndarray[Any, Any]
ALPHA = 0.05
SEQUENCE_TUNING = 1250  # Robbins' m: the sequence is tightest near eight times this many games


class Estimate(NamedTuple):
    value: float
    low: float
    high: float
    error: float = 0.0  # the standard error

    @property
    def half_width(self) -> float:
        return (self.high - self.low) / 2

    @property
    def excludes_zero(self) -> bool:
        return self.low > 0 or self.high < 0


UNKNOWN = Estimate(math.nan, math.nan, math.nan, math.nan)


def critical(comparisons: int = 1, looked_at: int | None = None) -> float:
    """Standard errors to either side, so that all of `comparisons` intervals hold together at 95%.

    With `looked_at`, the number of games so far, they also hold at every earlier and later look
    (Robbins' normal mixture), which is what allows a run to stop once it knows.
    """
    alpha = ALPHA / max(comparisons, 1)
    if looked_at is None:
        return NormalDist().inv_cdf(1 - alpha / 2)
    padded = looked_at + SEQUENCE_TUNING
    return math.sqrt(padded / looked_at * math.log(padded / (SEQUENCE_TUNING * alpha**2)))


def wilson(rate: float, games: float, z: float) -> Estimate:
    if not games:
        return Estimate(math.nan, 0.0, 1.0, math.nan)
    variance, shrink = max(rate * (1 - rate), 0.0) / games, z * z / games
    centre = (rate + shrink / 2) / (1 + shrink)
    half = z * math.sqrt(variance + shrink / (4 * games)) / (1 + shrink)
    return Estimate(
        rate, max(min(centre - half, rate), 0.0), min(max(centre + half, rate), 1.0), math.sqrt(variance)
    )


class Moments:
    """Sums of products of per-game values. Row 0 of the values is all ones; a ratio names two rows."""

    def __init__(self, products: Array) -> None:
        self.products, self.games = products, int(products[0, 0])

    def total(self, row: int) -> float:
        return float(self.products[0, row])

    def _ratio(self, top: int, bottom: int) -> tuple[float, Array]:
        """The ratio of two sums, and the weights that give each game's influence on it."""
        value, weights = self.total(top) / self.total(bottom), np.zeros(len(self.products))
        weights[top] += 1 / self.total(bottom)
        weights[bottom] -= value / self.total(bottom)
        return value, weights

    def _variance(self, weights: Array) -> float:
        return max(float(weights @ self.products @ weights), 0.0) * self.games / max(self.games - 1, 1)

    def ratio(self, top: int, bottom: int, z: float, *, is_rate: bool) -> Estimate:
        if not self.total(bottom):
            return UNKNOWN
        value, weights = self._ratio(top, bottom)
        variance = self._variance(weights)
        if is_rate:
            counted = self.total(bottom) ** 2 / float(self.products[bottom, bottom])
            spread = value * (1 - value)
            return wilson(value, spread / variance if spread * variance > 1e-24 else counted, z)
        return _normal(value, variance, z)

    def difference(
        self, this: tuple[int, int], that: tuple[int, int], z: float, *, is_rate: bool
    ) -> Estimate:
        """One ratio minus another from the same games."""
        if not self.total(this[1]) or not self.total(that[1]):
            return UNKNOWN
        (after, ours), (before, theirs) = self._ratio(*this), self._ratio(*that)
        variance = self._variance(ours - theirs)
        if is_rate:  # a few games that differ by chance must not pass for certainty
            counted = self.total(this[1]) ** 2 / float(self.products[this[1], this[1]])
            variance += z * z / 2 / counted**2
        return _normal(after - before, variance, z)

    def pairing_gain(self, this: tuple[int, int], that: tuple[int, int]) -> float:
        """How many times more games the same precision would take without common random numbers."""
        if not self.total(this[1]) or not self.total(that[1]):
            return math.nan
        (_, ours), (_, theirs) = self._ratio(*this), self._ratio(*that)
        paired = self._variance(ours - theirs)
        return (self._variance(ours) + self._variance(theirs)) / paired if paired > 1e-20 else math.inf


def _normal(value: float, variance: float, z: float) -> Estimate:
    error = math.sqrt(variance)
    return Estimate(value, value - z * error, value + z * error, error)


def quantile(counts: Array, share: float, censored: int = 0) -> int | None:
    """From a histogram; None if it lies among the `censored` games that outlasted the count."""
    at = int(np.searchsorted(np.cumsum(counts), share * (counts.sum() + censored)))
    return at if at < len(counts) - 1 and counts.any() else None
