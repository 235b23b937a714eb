"""What `matchups` can rate."""

from collections.abc import Mapping, Sequence
from typing import Any

from evenodds.engine.game import Factor
from evenodds.games.champions import lineup
from evenodds.games.champions.schema import ChampionsContent


def _aspect(content: ChampionsContent, deck: str) -> str:
    cards = lineup.deck_cards(content, lineup.deck_hero(content, deck), deck)
    aspects = (content.cards[key].aspect for key in cards)
    return next((each for each in aspects if each not in lineup.NO_ASPECT), "basic")


def _lend_cards(content: ChampionsContent, decks: Sequence[str]) -> Mapping[str, Any]:
    """The heroes at the table keep their seats, so that an aspect is not confused with who usually plays it."""
    seats = zip(lineup.seats(content), decks, strict=True)
    return {f"decks.{own}.cards": content.decks[lent].cards for seat, lent in seats for own in seat.decks}


def _optional_sets(content: ChampionsContent) -> list[str]:
    """Choosing a set that the scenario needs anyway would only be playing without a modular set."""
    rows = [content.scenarios[each] for each in lineup.scenarios(content)]
    needed = {lineup.slug(each) for row in rows for each in (*row.sets, *row.set_aside)}
    return [each for each in lineup.modular_sets(content) if each not in needed]


FACTORS = {
    "hero": Factor(
        per_seat=True,
        pin=lambda content, levels: {"heroes": list(levels), "decks": []},
        levels=lambda content: list(content.heroes),
        table="heroes",
    ),
    "scenario": Factor(
        per_seat=False,
        pin=lambda content, levels: {"scenario": levels[0], "campaign": "none"},
        levels=lambda content: list(content.scenarios),
        table="scenarios",
    ),
    "difficulty": Factor(
        per_seat=False,
        pin=lambda content, levels: {"difficulty": levels[0]},
        levels=lambda content: ["skirmish", "standard", "expert", "heroic"],
    ),
    "modular": Factor(
        per_seat=False, pin=lambda content, levels: {"modular": [levels[0]]}, levels=_optional_sets
    ),
    "deck": Factor(
        per_seat=True,
        pin=lambda content, levels: {"decks": list(levels), "heroes": []},
        levels=lambda content: list(content.decks),
        table="decks",
        reported=False,
    ),
    "aspect": Factor(
        per_seat=True,
        pin=_lend_cards,
        levels=lambda content: list(content.decks),
        pooled=_aspect,
        reported=False,
    ),
}
