"""Figures for the report."""

from typing import Any

import numpy as np

from evenodds.engine.content import printed_name
from evenodds.engine.game import Observed

SHOWN_CARDS = 15
THIN_ROUND = 0.02  # a round that fewer of the games reach is left off


def threat_curve(figure: Any, observed: Observed) -> str | None:
    games, threat = observed.tallies["threat_by_round"]
    rounds = np.flatnonzero(games > THIN_ROUND * games.max())
    if not len(rounds):
        return None
    mean = threat[rounds] / games[rounds]
    axes = figure.add_subplot()
    heroes, hit_points = observed.tallies["hit_points_by_round"]
    axes.plot(rounds, mean, "o-", label="Threat on the main scheme")
    axes.plot(rounds, hit_points[rounds] / heroes[rounds], "s-", label="A hero's hit points")
    axes.set(xlabel="After round", ylabel="Mean, in games still going", ylim=(0, None))
    axes.locator_params(axis="x", integer=True)
    axes.legend()
    return f"The main scheme is fullest after round {rounds[mean.argmax()]}, at {mean.max():.1f} threat"


def cards_played(figure: Any, observed: Observed) -> str | None:
    cards = observed.content.cards
    rates = {
        printed_name(key, cards[key]): count / observed.games
        for key, count in zip(observed.names["card"], observed.tallies["cards_played"].counts, strict=True)
        if count and cards[key].kind != "resource"
    }
    if not rates:
        return None
    names = sorted(rates, key=rates.__getitem__)[-SHOWN_CARDS:]
    axes = figure.add_subplot()
    axes.barh(names, [rates[name] for name in names], color="C0")
    axes.set(xlabel="Times played in a game")
    return f"{names[-1]} is played most, {rates[names[-1]]:.1f} times a game"


def campaign_curve(figure: Any, observed: Observed) -> str | None:
    scenarios = [
        printed_name(key, observed.content.scenarios[key]) for key in observed.names["played-scenario"]
    ]
    if observed.content.options.campaign == "none":
        return None
    attempts, wins = (each[: len(scenarios)] for each in observed.tallies["first_attempts"])
    first = np.where(attempts > 0, 100 * wins / np.maximum(attempts, 1), np.nan)
    axes = figure.add_subplot()
    axes.bar(scenarios, first, color="C0", label="Won at the first attempt")
    survival = 100 * observed.tallies["scenarios_won"].counts[: len(scenarios)] / observed.games
    axes.plot(scenarios, survival, marker="o", color="C1", label="Campaigns that get past it")
    axes.set(ylabel="Percent", ylim=(0, 100))
    axes.legend()
    hardest = int(np.nanargmin(first))
    return f"{scenarios[hardest]} is the hardest step: {first[hardest]:.0f}% of first attempts win"
