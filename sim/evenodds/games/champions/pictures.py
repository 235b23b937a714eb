"""Figures for the report."""

from typing import Any

import numpy as np

from evenodds.engine.content import printed_name
from evenodds.engine.game import Observed
from evenodds.kit.pictures import by_round, leader, ranked, round_means


def threat_curve(figure: Any, observed: Observed) -> str | None:
    lines = {
        "Threat on the main scheme": observed.tallies["threat_by_round"],
        "A hero's hit points": observed.tallies["hit_points_by_round"],
    }
    if not by_round(figure, lines, "Mean, in games still going"):
        return None
    return leader(
        observed,
        lambda each: round_means(each.tallies["threat_by_round"]),
        "In games still going, the main scheme is fullest after round {name}: {value:.1f} threat ({low:.1f} to {high:.1f})",
        "Threat and hit points after each round; no one round is clearly the worst",
    )


def _plays(observed: Observed) -> dict[str, float]:
    cards = observed.content.cards
    return {
        printed_name(key, cards[key]): count / observed.games
        for key, count in zip(observed.names["card"], observed.tallies["cards_played"].counts, strict=True)
        if count and cards[key].kind != "resource"
    }


def cards_played(figure: Any, observed: Observed) -> str | None:
    if not _plays(observed):
        return None
    ranked(figure, _plays(observed), "Times played in a game")
    title = "{name} is played most: {value:.1f} times a game ({low:.1f} to {high:.1f})"
    return leader(observed, _plays, title, "No one card is clearly played most")


def _first_attempts(observed: Observed) -> dict[str, float]:
    tried = zip(observed.names["played-scenario"], *observed.tallies["first_attempts"], strict=False)
    return {
        printed_name(key, observed.content.scenarios[key]): 100 * wins / attempts
        for key, attempts, wins in tried
        if attempts
    }


def campaign_curve(figure: Any, observed: Observed) -> str | None:
    scenarios = [
        printed_name(key, observed.content.scenarios[key]) for key in observed.names["played-scenario"]
    ]
    if observed.content.options.campaign == "none":
        return None
    first = [_first_attempts(observed).get(name, np.nan) for name in scenarios]
    axes = figure.add_subplot()
    axes.bar(scenarios, first, color="C0", label="Won at the first attempt")
    survival = 100 * observed.tallies["scenarios_won"].counts[: len(scenarios)] / observed.games
    axes.plot(scenarios, survival, marker="o", color="C1", label="Campaigns that get past it")
    axes.set(ylabel="Percent", ylim=(0, 100))
    axes.legend()
    title = "{name} is the hardest step: {value:.0f}% of first attempts win ({low:.0f}% to {high:.0f}%)"
    return leader(observed, _first_attempts, title, "No one step is clearly the hardest", lowest=True)
