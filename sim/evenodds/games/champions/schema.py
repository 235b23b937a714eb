"""The options and tables that a designer edits."""

from typing import Literal

from evenodds.engine.content import REQUIRED, Content, Entry, Options, Part, setting
from evenodds.games.champions.state import SEATS

Aspect = Literal["basic", "aggression", "justice", "leadership", "protection", "pool", "hero", "campaign"]
ABILITIES = "One ability to a line, or with bars between them."


class ChampionsOptions(Options):
    players: int = setting(2, "Heroes at the table.", 1, SEATS)
    max_rounds: int = setting(100, "A game still going after this many rounds is unfinished.", 1, 30_000)
    scenario: str = setting("unus", "The scenario, when it is not a campaign.")
    heroes: tuple[str, ...] = setting((), "The heroes by seat. Other seats take the first who are free.")
    decks: tuple[str, ...] = setting(
        (), "Decks by seat, which then set the heroes. In a campaign, a/b/c names one for each scenario."
    )
    difficulty: Literal["skirmish", "standard", "expert", "heroic"] = setting(
        "standard", "Skirmish is one villain stage. Heroic is expert with at least one heroic level."
    )
    heroic: int = setting(0, "Heroic levels: extra encounter cards for each player, in any mode.", 0, 4)
    skirmish_stage: int = setting(
        1, "The villain stage that a skirmish is played against. Apocalypse begins there.", 1, 4
    )
    standard_set: Literal["standard", "standard-3"] = setting(
        "standard", "Standard, or Standard III in its place."
    )
    modular: tuple[str, ...] = setting((), "Modular sets in place of the scenario's own.")
    add_modular: tuple[str, ...] = setting((), "Modular sets to add.")
    remove_modular: tuple[str, ...] = setting((), "Modular sets to leave out.")
    gene_pool_head_start: int = setting(
        0, "Extra threat on Gene Pool for each player. The rulebook suggests 0 to 3, by mode.", 0, 10
    )
    horsemen_sides: str = setting("", "A or B for War, Famine, Pestilence and Death, such as ABBA.")
    easier_apocalypse: bool = setting(False, "Begin the Apocalypse scenario at stage I.")
    campaign: Literal["none", "standard", "expert"] = setting(
        "none", "Play the five scenarios as a campaign."
    )
    retries: int = setting(2, "In a campaign, how often a lost scenario may be played again.", 0, 20)
    mission_attempts: int = setting(4, "The attempt counters at which a mission fails.", 1, 20)


class Identity(Entry):
    alter_ego: str = setting(REQUIRED, "The name on the other side.")
    hp: int = setting(REQUIRED, "Hit points.", 1, 99)
    atk: int = setting(0, "ATK.", 0, 20)
    thw: int = setting(0, "THW.", 0, 20)
    defense: int = setting(0, "DEF.", 0, 20)
    rec: int = setting(0, "REC.", 0, 20)
    hand_size: int = setting(5, "As a hero.", 0, 15)
    alter_ego_hand_size: int = setting(6, "As an alter-ego.", 0, 15)
    traits: tuple[str, ...] = setting((), "The hero's traits.")
    alter_ego_traits: tuple[str, ...] = setting((), "The alter-ego's traits.")
    abilities: str = setting("", f"The hero's. {ABILITIES}")
    alter_ego_abilities: str = setting("", "The alter-ego's.")
    deck: str = setting(REQUIRED, "The deck that the hero plays unless another is named.")


class Printed(Entry):
    traits: tuple[str, ...] = setting((), "Its traits.")
    keywords: tuple[str, ...] = setting((), "Its keywords, and unique.")
    atk: int = setting(0, "ATK, or an attachment's bonus.", 0, 50)
    back: str = setting("", "The row that it flips to.")
    abilities: str = setting("", ABILITIES)


class PlayerCard(Printed, Part):
    subtitle: str = setting("", "The name under the title.")
    kind: Literal["ally", "event", "upgrade", "support", "resource"] = setting(REQUIRED, "The card's type.")
    aspect: Aspect = setting("basic", "Its aspect. A signature card's is hero.")
    hero: str = setting("", "Whose signature card it is.")
    copies: int = setting(1, "Of a signature card, in the hero's deck.", 0, 15)
    deck_limit: int = setting(3, "Of any other card, the most copies in a deck.", 1, 25)
    cost: int = setting(0, "Resources to play it.", 0, 20)
    icons: tuple[Literal["energy", "mental", "physical", "wild"], ...] = setting((), "Its resource icons.")
    thw: int = setting(0, "An ally's THW.", 0, 50)
    hp: int = setting(0, "An ally's hit points.", 0, 99)
    attack_cost: int = setting(0, "Consequential damage for attacking.", 0, 9)
    thwart_cost: int = setting(0, "Consequential damage for thwarting.", 0, 9)
    uses: int = setting(0, "Counters that it enters with, and is discarded without.", 0, 20)
    counters: int = setting(0, "Counters that it enters with, and stays without.", 0, 20)
    max_in_play: int = setting(0, "The most for each player, or on each host. 0 is any number.", 0, 9)
    doubles: Aspect | Literal[""] = setting("", "The aspect for whose cards its resources count twice.")


class EncounterCard(Printed, Part):
    kind: Literal["minion", "side-scheme", "treachery", "attachment", "environment", "obligation"] = setting(
        REQUIRED, "The card's type."
    )
    set: str = setting(
        REQUIRED, "Its set. A hero's key for an obligation, and HERO-nemesis for a nemesis set."
    )
    copies: int = setting(1, "In its set. 0 for the back of another card.", 0, 20)
    boost: int = setting(0, "Boost icons.", 0, 9)
    sch: int = setting(0, "SCH, or an attachment's bonus.", 0, 50)
    hp: int = setting(0, "A minion's hit points.", 0, 200)
    hp_per_player: int = setting(0, "Hit points for each player, on top.", 0, 200)
    retaliate: int = setting(0, "Retaliate.", 0, 9)
    threat: int = setting(0, "A side scheme's starting threat.", 0, 99)
    threat_per_player: int = setting(0, "Starting threat for each player, on top.", 0, 99)
    hinder: int = setting(0, "Hinder, for each player.", 0, 99)
    icons: tuple[Literal["acceleration", "hazard", "amplify", "crisis"], ...] = setting((), "Its icons.")
    teamwork: str = setting("", "The trait of its teamwork keyword.")


class Villain(Printed):
    hp: int = setting(REQUIRED, "Hit points for each player.", 1, 500)
    sch: int = setting(0, "SCH.", 0, 50)
    retaliate: int = setting(0, "Retaliate.", 0, 9)
    next: str = setting("", "The next stage, or a Horseman's side B.")


class MainScheme(Entry):
    set: str = setting("", "Its encounter set.")
    threat: int = setting(0, "Starting threat for each player.", 0, 99)
    target: int = setting(0, "The threat for each player that completes it.", 0, 200)
    escalation: int = setting(1, "Threat for each player in step one.", 0, 20)
    next: str = setting("", "The next stage. Without one, the players lose.")
    abilities: str = setting("", ABILITIES)


class SideMission(Entry):
    threat: int = setting(REQUIRED, "Starting threat for each player.", 1, 99)
    final: bool = setting(False, "It is kept for the last scenario, and decides the campaign.")
    abilities: str = setting("", "What happens at setup, when defeated and when failed.")
    rewards: tuple[str, ...] = setting(
        (),
        "Cards of which each player may add one if it was defeated. A type stands for all its aspect cards.",
    )
    penalty: str = setting("", "The effects that later games begin with if it was not defeated.")


class ScenarioRow(Entry):
    villains: tuple[str, ...] = setting(REQUIRED, "The first stage of each villain.")
    standard: tuple[int, ...] = setting((1, 2), "The first and last stage in standard mode.")
    expert: tuple[int, ...] = setting((2, 3), "The first and last stage in expert mode.")
    main_scheme: str = setting(REQUIRED, "The first main scheme.")
    sets: tuple[str, ...] = setting((), "The encounter sets that it needs, besides Standard.")
    modular: tuple[str, ...] = setting((), "Its modular sets.")
    set_aside: tuple[str, ...] = setting((), "Sets that start out of the deck.")


class Deck(Entry):
    hero: str = setting(REQUIRED, "Whose deck it is. The signature cards come with the hero.")
    cards: tuple[str, ...] = setting((), "The other cards, such as: cable, 3x team-training.")
    substitutions: tuple[str, ...] = setting((), "Cards of the original list that others stand in for.")


class ChampionsContent(Content):
    options: ChampionsOptions
    heroes: dict[str, Identity]
    cards: dict[str, PlayerCard]
    encounters: dict[str, EncounterCard]
    villains: dict[str, Villain]
    schemes: dict[str, MainScheme]
    missions: dict[str, SideMission]
    scenarios: dict[str, ScenarioRow]
    decks: dict[str, Deck]
