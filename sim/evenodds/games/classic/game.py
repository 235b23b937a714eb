"""Classic Monopoly, as the engine and the studies see it."""

from pathlib import Path
from typing import Any

from evenodds.engine.game import Column, Game, Lever, Observed, Parts, Tally
from evenodds.engine.strategy import Strategy
from evenodds.games.classic import rules
from evenodds.games.classic.content import ClassicContent, pack
from evenodds.games.classic.heuristic import Weights, evaluate, heuristic
from evenodds.games.classic.state import (
    LAST_PLAYER_LEFT,
    Choice,
    ClassicRow,
    ClassicRules,
    ClassicState,
    Event,
)
from evenodds.games.classic.words import VOCABULARY
from evenodds.kit.property.pictures import BOARD_PICTURES

NARRATION = {
    Event.ROUND: "Round {a}",
    Event.ROLLS: "{seat}, with {c} in hand, rolls {a} and {b}.",
    Event.MOVES: "  {seat} moves to {a:space}.",
    Event.SALARY: "  {seat} collects {a} at GO.",
    Event.JAILED: "  {seat} goes to jail.",
    Event.STAYS: "  {seat} stays in jail.",
    Event.LEAVES_JAIL: "  {seat} leaves jail.",
    Event.BUYS: "  {seat} buys {a:space} for {b}.",
    Event.AUCTION: "  {a:space} is auctioned.",
    Event.BIDS: "  {seat} bids up to {a}.",
    Event.RENT: "  {seat} pays {c:seat} {b} in rent.",
    Event.PAYS: "  {seat} pays {c:seat} {b}.",
    Event.PAYS_BANK: "  {seat} pays the bank {a}.",
    Event.COLLECTS: "  {seat} collects {a}.",
    Event.DRAWS: "  {seat} draws a card ({a:card text}).",
    Event.BUILDS: "  {seat} builds on {a:space}, which now has {b:building}.",
    Event.SELLS: "  {seat} sells from {a:space}, which now has {b:building}.",
    Event.MORTGAGES: "  {seat} mortgages {a:space} for {b}.",
    Event.LIFTS: "  {seat} lifts the mortgage on {a:space} for {b}.",
    Event.OFFERS: "  {seat} asks for {a:space}, and offers {b:offered} and {c} in cash.",
    Event.ACCEPTS: "  {seat} accepts.",
    Event.REFUSES: "  {seat} refuses.",
    Event.BANKRUPT: "  {seat} is bankrupt.",
}
CAUTIOUS = {
    "reserve": 200,
    "caution": 100,
    "thrift": 1,
    "nest_egg": 0,
    "bidding": 0,
    "borrowing": 0,
    "early_game": 63,
}


def summary(observed: Observed) -> dict[str, Any]:
    counts = observed.tallies["landings"].counts
    return {"rolls": int(counts.sum()), "landings": (counts / max(counts.sum(), 1)).tolist()}


GAME = Game(
    name="classic",
    title="Monopoly",
    state=ClassicState,
    rules=ClassicRules,
    setup=rules.setup,
    legal=rules.legal,
    apply=rules.apply,
    evaluate=evaluate,
    redeal=rules.redeal,
    choices=Choice,
    endings={LAST_PLAYER_LEFT: "last player left"},
    row=ClassicRow,
    outcome=rules.outcome,
    columns={
        "score": Column("Money, plus properties and buildings at cost, less mortgages.", per="seat"),
        "trades": Column("Trades that were accepted."),
        "bankruptcies": Column("Players who went bankrupt."),
    },
    content=ClassicContent,
    folder=Path(__file__).parent / "content",
    pack=pack,
    presets={
        "standard": {},
        "no-building": {"building": False, "mortgages": False, "trades": False, "max_rounds": 100},
        "movement-only": {
            "money": False,
            "building": False,
            "mortgages": False,
            "trades": False,
            "max_rounds": 5000,
        },
    },
    vocabulary=VOCABULARY,
    strategies={
        "heuristic": Strategy(
            heuristic, "Buys, trades for groups, and builds to three houses fast.", Weights
        ),
        "cautious": Strategy(
            heuristic,
            "Keeps enough for the highest rent, never bids, and waits in jail.",
            Weights,
            defaults=CAUTIOUS,
        ),
    },
    search_defaults={"depth": 40, "iterations": 120, "confidence": 1.5},
    events=NARRATION,
    standing="net worth",
    levers=[Lever("seat_bonus", 0, 300, 10, aim="seats")],
    parts=[
        Parts(deck, used="cards_used", drawn=True, held="cards") for deck in ("chance", "community_chest")
    ],
    tallies={
        "landings": Tally(Event.ROLL_ENDS, "space", "Rolls that end on each space.", always=True),
        "returns": Tally(Event.RENT, "space", "Rent paid on each space."),
        "cards": Tally(Event.DRAWS, "card", "Cards drawn."),
        "cards_used": Tally(Event.CARD_USED, "card", "Cards that acted at once, or were kept and played."),
    },
    summary=summary,
    pictures=BOARD_PICTURES,
)
