"""Ratings on the Elo scale, and tiers."""

import math
from collections.abc import Sequence

import numpy as np

from evenodds.stats.intervals import Array, Estimate

ELO = 400 / math.log(10)
PRIOR_GAMES = 0.5  # each way, for each pair that met: keeps a clean sweep finite
TIERS = ("S", "A", "B", "C", "D")
EDGE = 1e-4


def elo(share: float, fair: float) -> float:
    """The rating that gives this share against a field in which `fair` is an even result."""
    share, fair = (min(max(each, EDGE), 1 - EDGE) for each in (share, fair))
    return ELO * math.log(share / (1 - share) * (1 - fair) / fair)


def against_field(share: Estimate, fair: float) -> Estimate:
    return Estimate(elo(share.value, fair), elo(share.low, fair), elo(share.high, fair))


def bradley_terry(wins: Array, z: float) -> list[Estimate]:
    """Ratings that sum to zero, from independent games. `wins[i, j]` counts i's wins over j."""
    wins = wins + PRIOR_GAMES * (wins + wins.T > 0)
    met, strength = wins + wins.T, np.zeros(len(wins))
    for _ in range(200):
        expected = 1 / (1 + np.exp(strength[None, :] - strength[:, None]))
        weights = met * expected * (1 - expected)
        covariance = np.linalg.pinv(np.diag(weights.sum(1)) - weights, hermitian=True, rcond=1e-10)
        step = covariance @ (wins - met * expected).sum(1)
        strength += step / max(1.0, np.abs(step).max())
        if np.abs(step).max() < 1e-9:
            break
    errors = ELO * np.sqrt(np.diag(covariance).clip(0))
    return [
        Estimate(float(rating), float(rating - z * error), float(rating + z * error), float(error))
        for rating, error in zip(ELO * strength, errors, strict=True)
    ]


def tiers(shares: Sequence[Estimate], fair: float, tolerance: float) -> list[str]:
    """B unless the whole interval is outside the tolerance (A, C), or outside three times it (S, D)."""
    top, high, level, low, bottom = TIERS
    return [
        top if each.low > fair + 3 * tolerance
        else high if each.low > fair + tolerance
        else bottom if each.high < fair - 3 * tolerance
        else low if each.high < fair - tolerance
        else level
        for each in shares
    ]  # fmt: skip
