"""The figures of a report that belong to this game."""

from typing import Any

from evenodds.engine.game import Observed
from evenodds.kit import pictures


def _completions(observed: Observed) -> dict[str, float]:
    counts = zip(observed.names["mission"], observed.tallies["missions"].counts, strict=True)
    return {name: 100 * done / observed.games for name, done in counts if done}


def missions(figure: Any, observed: Observed) -> str | None:
    rates = {
        f"{name} (round {rounds / done:.1f})": 100 * done / observed.games
        for name, done, rounds in zip(observed.names["mission"], *observed.tallies["missions"], strict=True)
        if done
    }
    if not rates:
        return None
    pictures.ranked(figure, rates, "Completions in 100 games")
    title = "{name} is completed least: {value:.0f} times in 100 games ({low:.0f} to {high:.0f})"
    return pictures.leader(
        observed, _completions, title, "No one Mission is clearly completed least", lowest=True
    )


def _overflows(observed: Observed) -> dict[str, float]:
    counts = zip(observed.names["location"], observed.tallies["overflow"].counts, strict=True)
    return {name: count / observed.games for name, count in counts if count}


def overflow(figure: Any, observed: Observed) -> str | None:
    if not _overflows(observed):
        return None
    pictures.ranked(figure, _overflows(observed), "Overflows per game")
    title = "{name} overflows most: {value:.2f} times a game ({low:.2f} to {high:.2f})"
    return pictures.leader(observed, _overflows, title, "No one Location clearly overflows most")


def by_round(figure: Any, observed: Observed) -> str | None:
    """Cards in hand are the Heroes' hit points."""
    lines = {
        "Cards in all Heroes' hands": observed.tallies["hand_cards"],
        "Threats in play": observed.tallies["threats_left"],
    }
    if not pictures.by_round(figure, lines, "Mean, in games still going"):
        return None
    return pictures.leader(
        observed,
        lambda each: pictures.round_means(each.tallies["hand_cards"]),
        "In games still going, the Heroes are weakest after round {name}: {value:.1f} cards in all ({low:.1f} to {high:.1f})",
        "Cards in hand and Threats after each round; no one round is clearly the worst",
        lowest=True,
    )
