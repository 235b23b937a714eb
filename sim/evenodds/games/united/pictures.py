"""The figures of a report that belong to this game."""

from typing import Any

import numpy as np

from evenodds.engine.game import Observed


def _bars(figure: Any, labels: list[str], values: Any, meaning: str) -> Any:
    axes = figure.subplots()
    bars = axes.barh(labels, values, color="C0")
    axes.invert_yaxis()
    axes.set_xlabel(meaning)
    return axes, bars


def missions(figure: Any, observed: Observed) -> str | None:
    done, rounds = observed.tallies["missions"]
    rows = [row for row in np.argsort(-done, kind="stable") if done[row]]
    if not rows:
        return None
    names = [observed.names["mission"][row] for row in rows]
    rates = 100 * done[rows] / observed.games
    axes, bars = _bars(figure, names, rates, "Completions in 100 games")
    axes.bar_label(bars, [f"round {rounds[row] / done[row]:.1f}" for row in rows], padding=3)
    axes.margins(x=0.15)
    return f"{names[-1]} is completed least: {rates[-1]:.0f} times in 100 games"


def overflow(figure: Any, observed: Observed) -> str | None:
    overflows = observed.tallies["overflow"].counts
    rows = [row for row in np.argsort(-overflows, kind="stable") if overflows[row]]
    if not rows:
        return None
    names = [observed.names["location"][row] for row in rows]
    rates = overflows[rows] / observed.games
    _bars(figure, names, rates, "Overflows per game")
    return f"{names[0]} overflows most: {rates[0]:.2f} times a game"


def by_round(figure: Any, observed: Observed) -> str | None:
    """Cards in hand are the Heroes' hit points. Only rounds that one game in twenty outlasts are shown."""
    games, cards = observed.tallies["hand_cards"]
    rounds = np.flatnonzero(20 * games >= observed.games)
    if not len(rounds):
        return None
    hands, threats = (
        each[rounds] / games[rounds] for each in (cards, observed.tallies["threats_left"].totals)
    )
    axes = figure.subplots()
    axes.plot(rounds, hands, "o-", label="Cards in all Heroes' hands")
    axes.plot(rounds, threats, "s-", label="Threats in play")
    axes.set(xlabel="After round", ylabel="Mean, in games still going", ylim=0, xticks=rounds)
    axes.legend()
    return f"The Heroes are weakest after round {rounds[hands.argmin()]}, with {hands.min():.1f} cards between them"
