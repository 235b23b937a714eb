"""Figures for the report."""

from typing import Any

import numpy as np

from evenodds.engine.content import printed_name
from evenodds.engine.game import Observed
from evenodds.kit.pictures import by_round, ranked


def threat_curve(figure: Any, observed: Observed) -> str | None:
    lines = {
        "Threat on the main scheme": observed.tallies["threat_by_round"],
        "A hero's hit points": observed.tallies["hit_points_by_round"],
    }
    rounds, (threat, _) = by_round(figure, lines, "Mean, in games still going")
    if not len(rounds):
        return None
    return f"The main scheme is fullest after round {rounds[threat.argmax()]}, at {threat.max():.1f} threat"


def cards_played(figure: Any, observed: Observed) -> str | None:
    cards = observed.content.cards
    rates = {
        printed_name(key, cards[key]): count / observed.games
        for key, count in zip(observed.names["card"], observed.tallies["cards_played"].counts, strict=True)
        if count and cards[key].kind != "resource"
    }
    if not rates:
        return None
    most = ranked(figure, rates, "Times played in a game")[0]
    return f"{most} is played most, {rates[most]:.1f} times a game"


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
