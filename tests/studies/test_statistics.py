"""Intervals cover as promised, by seeded simulation."""

import numpy as np
import pytest
from scipy.stats import binom, geom

from evenodds.stats import ratings
from evenodds.stats.intervals import Estimate, Moments, critical, wilson
from evenodds.stats.quantiles import histogram, quantile
from evenodds.stats.verdicts import Band, Place, place
from evenodds.studies.shared.measure import products
from evenodds.studies.shared.study import FIRST_LOOK, LOOK_GROWTH

TRIALS, PROMISED = 3000, 0.94


def covers(estimate, truth):
    return estimate.low <= truth <= estimate.high


def test_no_wins_is_not_impossible():
    assert wilson(0, 1000, critical()).high == pytest.approx(0.00383, abs=1e-5)


def test_the_confidence_sequence_has_robbins_width():
    assert [critical(looked_at=n) / 2 / n**0.5 for n in (1000, 100_000)] == pytest.approx(
        [0.06083, 0.00513], abs=1e-5
    )


@pytest.mark.parametrize(("seats", "games"), [(2, 500), (6, 500), (20, 4000)])
def test_all_seats_are_covered_together(seats, games):
    wins, z = (
        np.random.default_rng(1).multinomial(games, [1 / seats] * seats, TRIALS),
        critical(seats if seats > 2 else 1),
    )
    assert (
        np.mean([all(covers(wilson(each / games, games, z), 1 / seats) for each in row) for row in wins])
        >= PROMISED
    )


@pytest.mark.parametrize("truth", [0.5, 1 / 6, 0.02])
def test_intervals_hold_at_every_look(truth):
    looks = np.round(FIRST_LOOK * LOOK_GROWTH ** np.arange(30)).astype(int)
    wins = np.random.default_rng(2).binomial(np.diff(looks, prepend=0), truth, (TRIALS, len(looks))).cumsum(1)
    held = [
        all(
            covers(wilson(won / n, n, critical(looked_at=int(n))), truth)
            for won, n in zip(row, looks, strict=True)
        )
        for row in wins
    ]
    assert np.mean(held) >= PROMISED


@pytest.mark.parametrize(("gained", "lost", "present"), [(0.1, 0.05, 1), (0.002, 0, 1), (0.1, 0.02, 0.4)])
def test_paired_differences_are_covered(gained, lost, present):
    rng, held = np.random.default_rng(3), []
    for _ in range(TRIALS):
        luck, seen = rng.random(600), rng.random(600) < present
        before, after = (luck < 0.4) & seen, (luck >= lost) & (luck < 0.4 + gained) & seen
        moments = Moments(products([after, seen, before, seen]))
        held.append(covers(moments.difference((1, 2), (3, 4), critical(), is_rate=True), gained - lost))
    assert np.mean(held) >= PROMISED


def test_ratings_are_covered():
    rng, truth, held = np.random.default_rng(4), np.array([-150, 0, 30, 120]), []
    chance = 1 / (1 + 10 ** ((truth[None, :] - truth[:, None]) / 400))
    for _ in range(600):
        upper = np.triu(rng.binomial(200, chance), 1)
        wins = upper + np.triu(200 - upper, 1).T
        held.append(all(map(covers, ratings.bradley_terry(wins, critical(4)), truth)))
    assert np.mean(held) >= PROMISED


@pytest.mark.parametrize(
    ("low", "high", "verdict"),
    [
        (0.505, 0.506, Place.INSIDE),
        (0.521, 0.53, Place.ABOVE),
        (0.4, 0.6, Place.UNCLEAR),
        (0.51, 0.53, Place.UNCLEAR),
    ],
)
def test_a_verdict_is_about_size_and_not_significance(low, high, verdict):
    assert place(Estimate((low + high) / 2, low, high), Band.around(0.5, 0.02)) is verdict


@pytest.mark.parametrize(("rate", "games", "cells"), [(0.01, 50, 60), (0.1, 12, 1770), (0.5, 5, 200)])
def test_a_large_table_of_small_counts_is_covered(rate, games, cells):
    z, chances = critical(cells), binom.pmf(np.arange(games + 1), games, rate)
    held = sum(chance for wins, chance in enumerate(chances) if covers(wilson(wins / games, games, z), rate))
    assert held**cells >= PROMISED


@pytest.mark.parametrize(("share", "games"), [(0.5, 15), (0.9, 40), (0.99, 3000)])
def test_percentiles_are_covered(share, games):
    rng, truth = np.random.default_rng(5), geom.ppf(share, 0.002)
    found = (quantile(histogram(rng.geometric(0.002, games)), share, critical()) for _ in range(1000))
    assert np.mean([covers(each, truth) for each in found]) >= PROMISED
