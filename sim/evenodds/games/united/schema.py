"""The options and the tables of the content files."""

import re
from typing import Annotated, Literal

from pydantic import AfterValidator, Field

from evenodds.engine.content import REQUIRED, Content, Entry, Options, Part, setting
from evenodds.games.united.state import DECK, HEROES
from evenodds.games.united.symbols import LETTERS, LONGEST

RANDOM = "random"
MOST_TOKENS = 12
LONGEST_MISSION = 99
AS_PRINTED = (1, 1)  # the rulebook gives each deck's size, so scaling all its copies is no plausible guess


def _letters(allowed: str, longest: int, meaning: str) -> AfterValidator:
    def check(text: str) -> str:
        letters = re.sub(r"[\s,+-]", "", text).upper()
        if set(letters) - set(allowed) or len(letters) > longest:
            raise ValueError(f"expected up to {longest} of the letters {meaning}")
        return letters

    return AfterValidator(check)


Symbols = Annotated[str, _letters(LETTERS, 2 * LONGEST, "M (move), A (attack), H (heroic) and W (wild)")]
Actions = Annotated[str, _letters("MAH", 2 * LONGEST, "M (move), A (attack) and H (heroic)")]
Figures = Annotated[str, _letters("TC", MOST_TOKENS, "T (Thug) and C (Civilian)")]
ByHeroes = tuple[Annotated[int, Field(ge=1, le=99)], ...]


class UnitedOptions(Options):
    players: int = setting(3, "Seats, a Super Villain's too. One Hero seat is the solo mode.", 1, HEROES)
    max_rounds: int = setting(100, "A game still going after this many Villain turns is unfinished.", 1, 1000)
    villain: str = setting("galactus", "The row of villains to play against; it sets the mode.")
    heroes: tuple[str, ...] = setting((), "The Heroes in seat order (three in solo). The rest are drawn.")
    hero_pool: tuple[str, ...] = setting(
        ("core", "fantastic-four"), "The boxes that Heroes are drawn from, and Oceania's replacements."
    )
    challenge: Literal["none", "moderate", "hard", "heroic"] = setting(
        "none", "Each deck loses its plain W card (moderate), its WW card (hard) or both (heroic)."
    )
    teams: bool = setting(False, "Team vs Team: odd seats against even seats.")
    super_villain: bool = setting(False, "The last seat plays the Villain.")
    level: Literal["basic", "tough"] = setting("basic", "The size of the Heralds' Crisis pool.")
    heralds: tuple[str, ...] = setting(
        ("air-walker", "firelord", "nova", "terrax"), "The four Villains of the Heralds mode."
    )
    surfer_replaces: str = setting("none", "The Herald whose place Silver Surfer takes, or none.")
    continent: str = setting(RANDOM, "Where the Heroes start against Galactus, or random.")
    shuffle_ring: bool = setting(False, "Lay the continents out in a random order.")
    starting_hand: int = setting(3, "Cards that a Hero starts with.", 1, DECK)
    solo_hand: int = setting(5, "Cards that a solo player starts with.", 1, DECK)
    recovery_draw: int = setting(4, "Cards drawn on the turn after a KO.", 1, DECK)
    interval: int = setting(3, "Hero cards between Villain turns.", 1, 4)
    pressure_interval: int = setting(2, "Hero cards between Villain turns, once Under Pressure.", 1, 4)
    wilds_pay_pairs: bool = setting(
        True, "Wilds and Action tokens may pay for a Mission's linked actions.", ruling=True
    )
    heralds_return: bool = setting(
        True, "A Herald defeated early returns with its Mission; if not, that Mission is free.", ruling=True
    )
    heralds_keep_damage: bool = setting(
        True, "A Herald keeps the damage that it took before its Mission was revealed.", ruling=True
    )
    ko_keeps_tokens: bool = setting(True, "A KO'd Hero keeps their Action tokens.", ruling=True)
    initiative_passes: bool = setting(
        True, "The Initiative passes to the other team at each Villain turn.", ruling=True
    )


class HeroEntry(Entry):
    box: str = setting("core", "The box that it comes in, for the option hero_pool.")
    cards: tuple[str, ...] = setting(
        REQUIRED, "Each card's symbols, then its special if any: MA, M wings.", together=True
    )


class SpecialEntry(Part):
    effect: str = setting(REQUIRED, "Its abilities. With no trigger, it may be used in the card's turn.")
    starts_in_hand: bool = setting(False, "Its card is always in the first hand.")


class LocationEntry(Part):
    slots: int = setting(REQUIRED, "Room for Thugs and Civilians.", 1, MOST_TOKENS)
    thugs: int = setting(0, "Thugs at the start.", 0, MOST_TOKENS)
    civilians: int = setting(0, "Civilians at the start.", 0, MOST_TOKENS)
    continent: bool = setting(False, "One of the six of The Coming of Galactus, listed clockwise.")
    effect: str = setting("", "What a Hero may do at the end of a turn, if there is no Threat.")


class VillainEntry(Entry):
    mode: Literal["villain", "galactus", "heralds", "herald-only"] = setting(
        "villain", "Which rules the dashboard uses. A herald-only Villain cannot be faced alone."
    )
    health: ByHeroes = setting((), "Health with 2, 3 and 4 Heroes. For the heralds mode: of each Herald.")
    bam: str = setting("", "The BAM! effect.")
    overflow: str = setting("", "What happens in a Location that overflows.")
    ko: str = setting("", "What a KO sets off, if not the BAM!.")
    rules: str = setting("", "Lasting special rules.")
    track_limit: int = setting(0, "The Heroes lose when the track gets here. 0: no track.", 0, 999)
    crisis_limit: int = setting(0, "They lose with this many Crisis tokens on Locations. 0: never.", 0, 999)
    basic_pool: int = setting(0, "Crisis tokens in the pool at Basic level. 0: no limit.", 0, 999)
    tough_pool: int = setting(0, "Crisis tokens in the pool at Tough level. 0: no limit.", 0, 999)
    overruns: bool = setting(False, "The Heroes lose when every Location is full.")
    pressure_after: int = setting(1, "Missions that put the Villain Under Pressure.", 1, 12)
    vulnerable_after: int = setting(2, "Missions after which the Villain can be damaged.", 0, 12)
    draw_after: int = setting(3, "Missions after which each Hero draws a card. 0: never.", 0, 12)
    plans_removed: int = setting(0, "Master Plan cards removed unseen.", 0, 31)
    team_plans_removed: int = setting(0, "Master Plan cards removed unseen in Team vs Team.", 0, 31)
    last_mission_bonus: int = setting(0, "Points for the team that stops Galactus.", 0, 99)
    faces_teams: bool = setting(True, "Can be faced in Team vs Team.")
    tokens: Symbols = setting("", "The Action tokens that Heroes start with in Super Villain mode.")


class PlanEntry(Part):
    villain: str = setting(REQUIRED, "Whose deck it is in.")
    copies: int = setting(1, "Copies in the deck.", 0, 24, plausible=AS_PRINTED)
    move: int = setting(0, "Locations moved clockwise.", 0, 6)
    bam: bool = setting(False, "It shows a BAM!.")
    behind: Figures = setting("", "Tokens for the counter-clockwise neighbour: T for a Thug, C a Civilian.")
    here: Figures = setting("", "Tokens for the Villain's Location.")
    ahead: Figures = setting("", "Tokens for the clockwise neighbour.")
    effect: str = setting("", "Its special effect.")


class ThreatEntry(Part):
    villain: str = setting(REQUIRED, "Whose Threat it is.")
    copies: int = setting(1, "Copies in the deck.", 0, 6, plausible=AS_PRINTED)
    pile: Literal["dealt", "set-aside", "surfer"] = setting(
        "dealt", "Dealt at the start, set aside for an effect, or swapped in with Silver Surfer."
    )
    health: int = setting(0, "A Henchman's Health. 0 for any other Threat.", 0, 99)
    clear: Actions = setting("", "The actions that clear a Threat that is not a Henchman.")
    effect: str = setting("", "Its abilities.")


class MissionEntry(Entry):
    villain: str = setting("", "Whose Mission it is. Those of nobody serve each Villain that has none.")
    goal: Literal["thugs", "civilians", "threats", "crisis", "henchman", "pairs"] = setting(
        REQUIRED, "What it counts."
    )
    count: int = setting(1, "How many it takes.", 1, LONGEST_MISSION)
    henchman: str = setting("", "The Threat to defeat. Without it in the game, the Mission is left out.")
    return_health: int = setting(3, "The Health with which a Henchman defeated early returns.", 1, 99)
    linked: Actions = setting("", "The two actions of a pair.")
    last: bool = setting(False, "It goes at the bottom of the Mission deck.")


class SuperCardEntry(Part):
    side: Literal["hero", "villain"] = setting(REQUIRED, "Whose deck it is in.")
    about_health: bool = setting(False, "It concerns the Villain's Health, and is left out against Galactus.")
    effect: str = setting(REQUIRED, "When it may be played, and what it does.")


class DealEntry(Entry):
    plans: int = setting(REQUIRED, "Master Plan cards in the Super Villain's hand.", 1, 6)
    hero_cards: int = setting(REQUIRED, "Super Hero cards for each Hero.", 0, 2, plausible=(0, 2))
    villain_cards: int = setting(REQUIRED, "Super Villain cards for each Hero.", 0, 2, plausible=(0, 2))


class UnitedContent(Content):
    options: UnitedOptions
    heroes: dict[str, HeroEntry]
    specials: dict[str, SpecialEntry]
    locations: dict[str, LocationEntry]
    villains: dict[str, VillainEntry]
    plans: dict[str, PlanEntry]
    threats: dict[str, ThreatEntry]
    missions: dict[str, MissionEntry]
    super_cards: dict[str, SuperCardEntry]
    deals: dict[str, DealEntry]
