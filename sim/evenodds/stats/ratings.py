"""Ratings on the Elo scale, and tiers."""

import math

import numpy as np

from evenodds.stats.intervals import Array, Estimate
from evenodds.stats.verdicts import Band, Place, place

ELO = 400 / math.log(10)
PRIOR_GAMES = 0.5  # each way, for each pair that met: keeps a clean sweep finite
TIERS = ("S", "A", "B", "C", "D")
EDGE = 1e-4


def elo(share: float, fair: float) -> float:
    """The rating that gives this share against a field in which `fair` is an even result."""
    share, fair = (min(max(each, EDGE), 1 - EDGE) for each in (share, fair))
    return ELO * math.log(share / (1 - share) * (1 - fair) / fair)


def against_field(share: Estimate, fair: Band) -> Estimate:
    """In whole points."""
    low, high = elo(share.low, fair.centre + fair.slack), elo(share.high, fair.centre - fair.slack)
    return Estimate(
        float(round(elo(share.value, fair.centre))), float(math.floor(low)), float(math.ceil(high))
    )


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


def tier(share: Estimate, fair: Band, tolerance: float) -> str:
    """B unless the whole interval is outside the band (A, C), or two more tolerances beyond it (S, D)."""
    top, high, level, low, bottom = TIERS
    wide = fair._replace(low=fair.low - 2 * tolerance, high=fair.high + 2 * tolerance)
    far, near = {Place.ABOVE: top, Place.BELOW: bottom}, {Place.ABOVE: high, Place.BELOW: low}
    return far.get(place(share, wide)) or near.get(place(share, fair), level)
