"""Monopoly: Marvel Avengers, as the engine and the studies see it."""

from pathlib import Path

from evenodds.engine.game import Column, Factor, Game, Lever, Parts, Tally
from evenodds.engine.strategy import Strategy
from evenodds.games.avengers import rules
from evenodds.games.avengers.content import AvengersContent, pack
from evenodds.games.avengers.heuristic import Weights, heuristic, prepare
from evenodds.games.avengers.state import ALL_SAVED, AvengersRow, AvengersRules, AvengersState, Choice, Event
from evenodds.games.avengers.values import evaluate
from evenodds.games.avengers.words import VOCABULARY
from evenodds.kit.property.pictures import BOARD_PICTURES

NARRATION = {
    Event.ROUND: "Round {a}",
    Event.TURN: "{seat} starts a turn on {a:space} with {b} power.",
    Event.ROLLS: "  The dice show {a} and {b}.",
    Event.HERO_DIE: "  The Hero die shows {a:hero name}.",
    Event.THIRD_DOUBLE: "  That makes {a} doubles in a row.",
    Event.EXTRA_STEPS: "  {seat} adds {a:space/spaces}.",
    Event.PASSES_GO: "  {seat} collects {a} at GO.",
    Event.MOVES: "  {seat} moves to: {a:space}",
    Event.SAVES: "  {seat} saves {a:space} for {b}.",
    Event.NEEDS_BACKUP: "  {seat} cannot save it, and calls for backup.",
    Event.NOBODY_CAN: "  Nobody can save {a:space}.",
    Event.POWER_UP: "  {seat} pays {c:seat} a power-up of {b}.",
    Event.NO_SHOUT: '  {seat} forgets to shout "Power up!"',
    Event.OWNER_JAILED: "  {seat} is in jail and collects nothing.",
    Event.JAILED: "  {seat} goes to jail.",
    Event.BREAKS_OUT: "  {seat} pays {a} to break out of jail.",
    Event.CARD: "  {seat} plays a card: {a:card text}.",
    Event.DISCARDS: "  {seat} puts back the other: {a:card text}.",
    Event.COLLECTS: "  {seat} collects {a}.",
    Event.LOSES: "  {seat} loses {a}.",
    Event.LOSES_LOCATION: "  {seat} gives up {a:space}.",
    Event.NO_LOCATION: "  {seat} has no location to lose.",
    Event.NO_MARKER: "  {seat} has no marker left.",
    Event.NO_PAIR: "  There are no two heroes who can be swapped.",
    Event.TAKES: "  {seat} takes {a} from {b:seat}.",
    Event.REACTIVATES: "  {seat} has an active superpower again.",
    Event.USES_POWER: "  {seat} uses their superpower.",
    Event.COPIES: "  It copies that of {a:hero name}.",
    Event.CANCELS: "  The shield cancels it.",
    Event.SWAPS: "  {a:seat} and {b:seat} swap places.",
    Event.SCORES: "{seat} ends with {a} power and {b:location/locations}, for a score of {c}.",
}

GAME = Game(
    name="avengers",
    title="Monopoly: Marvel Avengers",
    state=AvengersState,
    rules=AvengersRules,
    setup=rules.setup,
    legal=rules.legal,
    apply=rules.apply,
    evaluate=evaluate,
    redeal=rules.redeal,
    choices=Choice,
    endings={ALL_SAVED: "all locations saved"},
    row=AvengersRow,
    outcome=rules.outcome,
    columns={
        "hero": Column("The seat's hero.", names="hero", per="seat"),
        "score": Column("Power, plus the bonus for each marker.", per="seat"),
        "locations": Column("Markers on the board at the end.", per="seat"),
        "powers_used": Column("Uses of the superpower.", per="seat"),
    },
    content=AvengersContent,
    folder=Path(__file__).parent / "content",
    pack=pack,
    vocabulary=VOCABULARY,
    strategies={
        "heuristic": Strategy(
            heuristic, "Keeps a superpower for a moment that is worth it.", Weights, prepare=prepare
        )
    },
    search_defaults={"depth": 12, "iterations": 300},
    events=NARRATION,
    identity="hero",
    factors={"hero": Factor(per_seat=True, mixed={"heroes": ()}, table="heroes")},
    levers=[
        Lever("seats.*.extra_power", 0, 500, 10, aim="seats"),
        Lever("heroes.*.extra_start_power", -1000, 1000, 10, aim="hero"),
    ],
    parts=[
        Parts("heroes", used="superpowers"),
        Parts("shield", used="cards", drawn=True, held="draws"),
        Parts("villains", used="cards", drawn=True, held="draws"),
    ],
    tallies={
        "landings": Tally(Event.ROLL_ENDS, "space", "Rolls that end on each space."),
        "returns": Tally(Event.POWER_UP, "space", "Power-ups paid on each space."),
        "cards": Tally(Event.CARD, "card", "Cards played."),
        "draws": Tally(Event.DRAWS, "card", "Cards drawn."),
        "superpowers": Tally(Event.USES_POWER, "hero", "Superpowers used."),
    },
    pictures=BOARD_PICTURES,
)
