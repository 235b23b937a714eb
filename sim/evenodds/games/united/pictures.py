"""The figures of a report that belong to this game."""

from typing import Any

from evenodds.engine.game import Observed
from evenodds.kit import pictures


def missions(figure: Any, observed: Observed) -> str | None:
    rates = {
        f"{name} (round {rounds / done:.1f})": 100 * done / observed.games
        for name, done, rounds in zip(observed.names["mission"], *observed.tallies["missions"], strict=True)
        if done
    }
    if not rates:
        return None
    rarest = pictures.ranked(figure, rates, "Completions in 100 games")[-1]
    return f"{rarest.rpartition(' (')[0]} is completed least: {rates[rarest]:.0f} times in 100 games"


def overflow(figure: Any, observed: Observed) -> str | None:
    counts = zip(observed.names["location"], observed.tallies["overflow"].counts, strict=True)
    rates = {name: count / observed.games for name, count in counts if count}
    if not rates:
        return None
    worst = pictures.ranked(figure, rates, "Overflows per game")[0]
    return f"{worst} overflows most: {rates[worst]:.2f} times a game"


def by_round(figure: Any, observed: Observed) -> str | None:
    """Cards in hand are the Heroes' hit points."""
    lines = {
        "Cards in all Heroes' hands": observed.tallies["hand_cards"],
        "Threats in play": observed.tallies["threats_left"],
    }
    rounds, (hands, _) = pictures.by_round(figure, lines, "Mean, in games still going")
    if not len(rounds):
        return None
    return f"The Heroes are weakest after round {rounds[hands.argmin()]}, with {hands.min():.1f} cards between them"
