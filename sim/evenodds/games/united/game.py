"""The declaration of Marvel United."""

from collections.abc import Sequence
from pathlib import Path
from typing import Any

from evenodds.engine.game import Column, Factor, Game, Lever, Order, Parts, Tally
from evenodds.engine.strategy import Strategy
from evenodds.games.united import flow, heuristic
from evenodds.games.united.appraisal import Outlook
from evenodds.games.united.box import Box, opponents
from evenodds.games.united.events import TEMPLATES, Event
from evenodds.games.united.notes import take_notes
from evenodds.games.united.packing import pack
from evenodds.games.united.prospects import evaluate, outcome
from evenodds.games.united.redealing import redeal
from evenodds.games.united.schema import UnitedContent
from evenodds.games.united.state import RING, Choice, Ending, UnitedRow, UnitedRules, UnitedState
from evenodds.games.united.weights import Weights
from evenodds.games.united.words import VOCABULARY

HERO_CARDS = 12
GALACTUS_PLANS, OTHER_PLANS = 24, 12  # in the box
HERALDS = {"villain": "heralds"}
ALONE = ("air-walker", "nova", "terrax", "firelord", "red-skull", "ultron", "taskmaster")
PRESETS: dict[str, dict[str, Any]] = {
    "galactus": {"villain": "galactus"},
    "galactus-surfer": {"villain": "galactus", "surfer_replaces": "nova"},
    "galactus-teams": {"villain": "galactus", "teams": True, "players": 4},
    "heralds-basic": HERALDS,
    "heralds-tough": HERALDS | {"level": "tough"},
    "heralds-surfer": HERALDS | {"surfer_replaces": "nova"},
    "heralds-teams": {**HERALDS, "teams": True, "players": 4},
    "heralds-super-villain": {**HERALDS, "super_villain": True, "players": 4},
    "modular-heralds": {**HERALDS, "heralds": ("red-skull", "ultron", "taskmaster", "terrax")},
    **{villain: {"villain": villain} for villain in ALONE},
}


def _circular(content: UnitedContent) -> bool:
    """The Villain's own stand-ins were chosen so that it can be beaten. A Hero's were not."""
    return any(not key.startswith(("heroes.", "specials.", "deals.")) for key in GAME.stand_ins(content))


def _notes(content: UnitedContent) -> Sequence[str]:
    box, notes = Box(content), []
    printed = GALACTUS_PLANS if box.mode == "galactus" else OTHER_PLANS
    if len(box.plans) != printed:
        notes.append(f"{box.key} has {len(box.plans)} Master Plan cards here, and {printed} in the box.")
    for key, hero in content.heroes.items():
        if len(hero.cards) != HERO_CARDS:
            notes.append(f"{key} has {len(hero.cards)} cards, and a printed Hero has {HERO_CARDS}.")
    if box.villain.source == "user" and len(box.dealt_threats) < RING:
        notes.append(f"{box.key} has {len(box.dealt_threats)} Threats for the {RING} Locations.")
    if content.options.teams:
        notes.append("Team vs Team has its own rulebook, which we lack: its turn order is our ruling.")
    if content.options.super_villain:
        notes.append("Super Villain mode follows a public outline: its timing is our ruling.")
    return notes


CHARTED_ROUNDS = 32
GAME = Game(
    name="united",
    title="Marvel United: The Coming of Galactus",
    state=UnitedState,
    rules=UnitedRules,
    setup=flow.setup,
    legal=flow.legal,
    apply=flow.apply,
    evaluate=evaluate,
    redeal=redeal,
    choices=Choice,
    endings={
        Ending.VILLAIN_DEFEATED: "villain defeated",
        Ending.GALACTUS_STOPPED: "Galactus stopped",
        Ending.TRACK: "track at its end",
        Ending.CRISIS: "too much crisis",
        Ending.CRISIS_POOL: "crisis pool empty",
        Ending.OVERRUN: "every location full",
        Ending.OUT_OF_PLANS: "master plan deck empty",
        Ending.OUT_OF_CARDS: "hero out of cards",
        Ending.SOLO_KO: "solo KO",
    },
    row=UnitedRow,
    outcome=outcome,
    columns={
        "villain": Column("The Villain, or the mode's dashboard.", names="villains"),
        "missions": Column("Missions completed (by the team with more)."),
        "kos": Column("KOs suffered by all Heroes."),
        "track": Column("The Villain's track at the end."),
        "crisis": Column("Crisis tokens on Locations and Heroes at the end."),
        "villain_health": Column("Health that the Villains had left."),
        "plans_left": Column("Master Plan cards not yet played."),
        "initiative": Column("The first seat of the team that began with the Initiative, from 0."),
        "hero": Column("The Hero that the seat started with.", names="heroes", per="seat"),
        "score": Column("A team's points; otherwise the percentage of the way to a win.", per="seat"),
        "second_hero": Column("In solo, the second Hero.", names="heroes"),
        "third_hero": Column("In solo, the third Hero.", names="heroes"),
    },
    content=UnitedContent,
    folder=Path(__file__).parent / "content",
    pack=pack,
    presets=PRESETS,
    in_play=lambda content: Box(content).in_play(),
    vocabulary=VOCABULARY,
    strategies={
        "heuristic": Strategy(
            heuristic.choose,
            "Plans each turn, weighs the symbols it leaves for the next Hero, and heads off overflow.",
            Weights,
            Outlook,
            take_notes,
        )
    },
    events=TEMPLATES,
    standing="progress",
    margin="plans_left",
    factors={
        "hero": Factor(per_seat=True, mixed={"heroes": ()}, table="heroes"),
        "villain": Factor(
            per_seat=False,
            pin=lambda content, levels: {"villain": levels[0]},
            levels=opponents,
            table="villains",
        ),
    },
    levers=[
        Lever("villains.*.track_limit", 6, 30, 1, aim="difficulty"),
        Lever("villains.*.crisis_limit", 4, 30, 1, aim="difficulty"),
        Lever("villains.galactus.plans_removed", 0, 14, 1, aim="difficulty"),
        Lever("villains.heralds.basic_pool", 8, 24, 1, aim="difficulty"),
        Lever("starting_hand", 2, 5, 1, aim="difficulty"),
    ],
    parts=[
        Parts("specials", "specials", held="specials_drawn"),
        Parts("locations", "locations"),
        Parts("plans", "plans", drawn=True),
        Parts("threats", "threats", chosen=False),
        Parts("super_cards", "super_cards"),
    ],
    orders=[Order("initiative", "The team that has the Initiative at the start.")],
    tallies={
        "specials": Tally(Event.SPECIAL, "specials", "Uses of each special."),
        "specials_drawn": Tally(Event.SPECIAL_DRAWN, "specials", "Draws of a card with each special."),
        "locations": Tally(Event.USES_LOCATION, "locations", "Uses of each Location's effect."),
        "plans": Tally(Event.PLAN, "plans", "Plays of each Master Plan card."),
        "threats": Tally(Event.THREAT_ACTS, "threats", "Times that each Threat took effect."),
        "super_cards": Tally(Event.SUPER_CARD, "super_cards", "Plays of each Super card."),
        "missions": Tally(Event.MISSION_DONE, "missions", "Completions of each Mission, and their rounds."),
        "overflow": Tally(Event.OVERFLOW, "locations", "Overflows of each Location, and the tokens."),
        "damage": Tally(Event.DAMAGED, "heroes", "Hits on each Hero, and their damage."),
        "hand_cards": Tally(Event.HAND_CARDS, CHARTED_ROUNDS, "Cards in the Heroes' hands after each round."),
        "threats_left": Tally(Event.THREATS_LEFT, CHARTED_ROUNDS, "Threats in play after each round."),
        "kos": Tally(Event.KO, "heroes", "KOs of each Hero."),
    },
    alike=lambda content: not content.options.super_villain,
    circular=_circular,
    notes=_notes,
    pictures=[f"evenodds.games.united.pictures:{name}" for name in ("by_round", "missions", "overflow")],
)
