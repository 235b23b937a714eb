"""Estimates with intervals, from sums that can be added across chunks."""

import math
from collections.abc import Sequence
from statistics import NormalDist
from typing import Any, NamedTuple

import numpy as np

Array = np.ndarray[Any, Any]
ALPHA = 0.05
SEQUENCE_TUNING = 1250  # Robbins' m: the sequence is tightest near eight times this many games
FEW = 1000  # wins or losses, below which their count is too lopsided for Wilson's interval alone
FEWEST_FOR_A_MEAN = 10  # games, below which their spread says nothing
SKEW_ALLOWANCE = 8  # widens the interval of a mean of few games: enough for lengths with a geometric tail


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

    def scaled(self, factor: float, shift: float = 0.0) -> "Estimate":
        low, high = sorted((shift + factor * self.low, shift + factor * self.high))
        return Estimate(shift + factor * self.value, low, high, abs(factor) * self.error)

    def minus(self, other: "Estimate") -> "Estimate":
        """For two intervals that hold together."""
        return Estimate(self.value - other.value, self.low - other.high, self.high - other.low)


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


def student(z: float, units: int) -> float:
    """What takes the place of `z` when the spread itself is judged from so few units."""
    from scipy.special import stdtrit

    return -float(stdtrit(units - 1, math.erfc(z / math.sqrt(2)) / 2)) if units > 1 else math.inf


def wilson(rate: float, games: float, z: float) -> Estimate:
    """Wilson's interval. With few wins or losses it is too short for a table of many, and is widened."""
    if not games:
        return Estimate(math.nan, 0.0, 1.0, math.nan)
    variance, shrink = max(rate * (1 - rate), 0.0) / games, z * z / games
    centre = (rate + shrink / 2) / (1 + shrink)
    half = z * math.sqrt(variance + shrink / (4 * games)) / (1 + shrink)
    low, high = max(min(centre - half, rate), 0.0), min(max(centre + half, rate), 1.0)
    if z and min(rate, 1 - rate) * games < FEW:
        low, high = _lowered(low, rate, games, z), 1 - _lowered(1 - high, 1 - rate, games, z)
    return Estimate(rate, low, high, math.sqrt(variance))


def _lowered(bound: float, rate: float, games: float, z: float) -> float:
    """The likelihood-ratio bound for half a win fewer, which is close to the exact one, if it is lower."""
    rate -= 0.5 / games
    if rate <= 0 or bound <= 0:
        return 0.0

    def ruled_out(chance: float) -> bool:
        surprise = rate * math.log(rate / chance) + (1 - rate) * math.log((1 - rate) / (1 - chance))
        return chance < rate and 2 * games * surprise >= z * z

    if bound < 1 and ruled_out(bound):
        return bound
    low, high = 0.0, min(bound, rate)
    for _ in range(20):
        middle = (low + high) / 2
        low, high = (middle, high) if ruled_out(middle) else (low, middle)
    return low


def mean_of(values: Array, z: float, least_error: float = 0.0) -> Estimate:
    """Of a few independent units."""
    error = math.hypot(float(values.std(ddof=1)) / math.sqrt(len(values)), least_error)
    mean, half = float(values.mean()), student(z, len(values)) * error * math.sqrt(1 + 2 / len(values))
    return Estimate(mean, mean - half, mean + half, error)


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

    def _counted(self, bottom: int) -> float:
        return self.total(bottom) ** 2 / float(self.products[bottom, bottom])

    def ratio(self, top: int, bottom: int, z: float, *, is_rate: bool) -> Estimate:
        if not self.total(bottom):
            return UNKNOWN
        value, weights = self._ratio(top, bottom)
        variance = self._variance(weights)
        counted = self._counted(bottom)
        if is_rate:
            # Few games can look steadier than they are, so only many earn a narrower interval.
            spread = value * (1 - value)
            return wilson(
                value, spread / (variance + z * z * spread / counted**2) if spread > 0 else counted, z
            )
        return _normal(value, variance * (1 + SKEW_ALLOWANCE * z * z / counted), z, counted)

    def contrast(self, ratios: Sequence[tuple[int, int, int]], z: float, *, is_rate: bool) -> Estimate:
        """A sum of ratios from the same games, each as (sign, top, bottom)."""
        if not all(self.total(bottom) for _, _, bottom in ratios):
            return UNKNOWN
        terms = [(sign, *self._ratio(top, bottom)) for sign, top, bottom in ratios]
        variance = self._variance(np.sum([sign * weights for sign, _, weights in terms], 0))
        counted = min(self._counted(bottom) for _, _, bottom in ratios)
        value = sum(sign * each for sign, each, _ in terms)
        # A few games that differ by chance must not pass for certainty.
        if is_rate:
            found, most = _normal(value, variance + z * z / counted**2, z), len(terms) / 2
            return found._replace(low=max(found.low, -most), high=min(found.high, most))
        variance += SKEW_ALLOWANCE * z * z / counted * sum(self._variance(each) for _, _, each in terms)
        return _normal(value, variance, z, counted)

    def difference(
        self, this: tuple[int, int], that: tuple[int, int], z: float, *, is_rate: bool
    ) -> Estimate:
        return self.contrast([(1, *this), (-1, *that)], z, is_rate=is_rate)

    def pairing_gain(self, this: tuple[int, int], that: tuple[int, int]) -> float:
        """How many times more games the same precision would take without common random numbers."""
        if not self.total(this[1]) or not self.total(that[1]):
            return math.nan
        (_, ours), (_, theirs) = self._ratio(*this), self._ratio(*that)
        paired = self._variance(ours - theirs)
        return (self._variance(ours) + self._variance(theirs)) / paired if paired > 1e-20 else math.inf


def _normal(value: float, variance: float, z: float, games: float = math.inf) -> Estimate:
    error = math.sqrt(variance) if games >= FEWEST_FOR_A_MEAN else math.nan
    return Estimate(value, value - z * error, value + z * error, error)
