"""Marvel Champions: Age of Apocalypse, declared."""

from collections.abc import Iterator, Mapping, Sequence
from pathlib import Path
from typing import Any

from evenodds.engine.content import printed_name
from evenodds.engine.game import Column, Game, Lever, Observed, Parts, Tally
from evenodds.engine.strategy import Strategy
from evenodds.games.champions import lineup, play
from evenodds.games.champions.bot.heuristic import choose
from evenodds.games.champions.bot.mind import Thoughts, Weights
from evenodds.games.champions.bot.prospects import evaluate
from evenodds.games.champions.bot.sketches import prepare
from evenodds.games.champions.decklists import read_decks
from evenodds.games.champions.events import TEMPLATES, Event
from evenodds.games.champions.factors import FACTORS
from evenodds.games.champions.packing import ENDINGS, pack
from evenodds.games.champions.schema import ChampionsContent
from evenodds.games.champions.state import ChampionsRow, ChampionsRules, ChampionsState
from evenodds.games.champions.terms import Choice
from evenodds.games.champions.vocabulary import VOCABULARY

SCENARIOS = ("unus", "four-horsemen", "apocalypse", "dark-beast", "en-sabah-nur")
CAMPAIGN_ROUNDS = 3000
COUNTED_ROUNDS = 31


def summary(observed: Observed) -> Mapping[str, Any]:
    """A campaign's difficulty curve."""
    scenarios, first, won = (
        observed.names["played-scenario"],
        observed.tallies["first_attempts"],
        observed.tallies["scenarios_won"],
    )
    if observed.content.options.campaign == "none":
        return {}
    return {
        "first_attempt_win_rate": {
            name: float(first.totals[index] / first.counts[index])
            for index, name in enumerate(scenarios)
            if first.counts[index]
        },
        "survival": {
            name: float(won.counts[index] / max(observed.games, 1)) for index, name in enumerate(scenarios)
        },
    }


def _hero_notes(content: ChampionsContent) -> Iterator[str]:
    """For every hero, seated or not, since a study of heroes seats them all."""
    for key, row in content.heroes.items():
        name, cards = printed_name(key, row), lineup.signature_cards(content, key).total()
        if missing := lineup.lacks(content, key):
            yield (
                f"{name} has no {' and no '.join(missing)}, and so has an easier game than a printed hero. "
                f"They are rows of encounters, in the sets {key} and {key}-nemesis."
            )
        if cards != lineup.SIGNATURE_CARDS:
            yield f"{name} has {cards} signature cards, and a printed hero has {lineup.SIGNATURE_CARDS}."


def notes(content: ChampionsContent) -> Sequence[str]:
    decks = dict.fromkeys(deck for seat in lineup.seats(content) for deck in seat.decks)
    swaps = [f"In the deck {deck}, {each}." for deck in decks for each in content.decks[deck].substitutions]
    return [*swaps, *_hero_notes(content)]


GAME = Game(
    name="champions",
    title="Marvel Champions: Age of Apocalypse",
    state=ChampionsState,
    rules=ChampionsRules,
    setup=play.setup,
    legal=play.legal,
    apply=play.apply,
    evaluate=evaluate,
    redeal=play.redeal,
    choices=Choice,
    endings=ENDINGS,
    row=ChampionsRow,
    outcome=play.outcome,
    columns={
        "hero": Column("The seat's hero.", names="hero", per="seat"),
        "hit_points": Column("Hit points left at the end.", per="seat"),
        "scenario": Column("The scenario, or the one in which the campaign ended.", names="scenario"),
        "villain_hit_points": Column(
            "Hit points left to the villain, with the stages to come, up to 30,000."
        ),
        "threat": Column("Threat on the main scheme at the end."),
        "scenarios_won": Column("Scenarios won."),
        "attempts": Column("The games played of each scenario.", per="played-scenario"),
        "mission": Column("In a campaign, each mission's fate.", names="fate", per="mission"),
        "overseer": Column("In a campaign, each Overseer's fate.", names="fate", per="overseer"),
    },
    content=ChampionsContent,
    folder=Path(__file__).parent / "content",
    pack=pack,
    presets={
        **{name: {"scenario": name} for name in SCENARIOS},
        "campaign": {"campaign": "standard", "max_rounds": CAMPAIGN_ROUNDS},
        "expert-campaign": {"campaign": "expert", "max_rounds": CAMPAIGN_ROUNDS},
    },
    in_play=lineup.in_play,
    vocabulary=VOCABULARY,
    readers={"deck": read_decks},
    strategies={
        "heuristic": Strategy(
            choose,
            "Plans each hand, and values every card by what its program would do.",
            Weights,
            Thoughts,
            prepare,
        )
    },
    events=TEMPLATES,
    identity="hero",
    standing="hit points",
    margin="hit_points",
    factors=FACTORS,
    levers=[
        Lever("villains.*.hp", 4, 40, 1, aim="difficulty"),
        Lever("schemes.*.target", 4, 20, 1, aim="difficulty"),
        Lever("heroes.*.hp", 6, 20, 1, aim="hero"),
    ],
    parts=[
        Parts("cards", used="cards_played", held="cards_drawn"),
        Parts("encounters", used="encounters_revealed"),
    ],
    tallies={
        "cards_played": Tally(Event.CARD_USED, "card", "Player cards played, and resource cards spent."),
        "cards_drawn": Tally(Event.CARD_DRAWN, "card", "Player cards taken into hand."),
        "encounters_revealed": Tally(Event.ENCOUNTER_USED, "encounter", "Encounter cards revealed."),
        "abilities_used": Tally(Event.ABILITY_USED, "ability", "Abilities that took effect."),
        "damage": Tally(Event.DAMAGE, "face", "Damage taken, by character."),
        "threat_by_round": Tally(
            Event.ROUND_THREAT, COUNTED_ROUNDS, "Threat on the main scheme at each round's end."
        ),
        "hit_points_by_round": Tally(
            Event.ROUND_HIT_POINTS, COUNTED_ROUNDS, "Each hero's hit points at each round's end."
        ),
        "first_attempts": Tally(
            Event.FIRST_ATTEMPT, len(SCENARIOS), "First attempts at each scenario, and wins.", always=True
        ),
        "scenarios_won": Tally(Event.SCENARIO_WON, len(SCENARIOS), "Wins of each scenario.", always=True),
    },
    summary=summary,
    notes=notes,
    pictures=[
        f"evenodds.games.champions.pictures:{name}"
        for name in ("threat_curve", "cards_played", "campaign_curve")
    ],
    search_defaults={"iterations": 100, "depth": 12},
)
