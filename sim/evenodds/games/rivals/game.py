"""Monopoly: Rivals Edition, as the engine and the studies see it."""

from pathlib import Path

from evenodds.engine.game import Column, Game, Lever, Parts, Tally
from evenodds.engine.strategy import Strategy
from evenodds.games.rivals import rules
from evenodds.games.rivals.content import RivalsContent, pack
from evenodds.games.rivals.heuristic import Weights, evaluate, heuristic
from evenodds.games.rivals.state import Choice, Ending, Event, RivalsRow, RivalsRules, RivalsState
from evenodds.games.rivals.words import VOCABULARY
from evenodds.kit.property.pictures import BOARD_PICTURES

NARRATION = {
    Event.ROUND: "Round {a}",
    Event.ROLLS: "{seat}, with {b} in hand, rolls {a}.",
    Event.MOVES: "  {seat} moves to {a:space}.",
    Event.SALARY: "  {seat} collects {a} at GO.",
    Event.SITS_OUT: "{seat} spends this turn in jail.",
    Event.JAILED: "  {seat} goes to jail.",
    Event.RELEASED: "  {seat} is let out, as the jail holds only one.",
    Event.JAIL_FULL: "  The jail is full, so {seat} stays put.",
    Event.CLAIMS: "  {seat} claims {a:space}.",
    Event.DECLINES: "  {seat} leaves {a:space} unclaimed.",
    Event.AUCTION: "  Its neighbour, {a:space}, is auctioned.",
    Event.BIDS: "  {seat} bids up to {a}.",
    Event.WINS_AUCTION: "  {seat} buys {a:space} for {b}.",
    Event.RENT_DUE: "  The rent is {a}.",
    Event.RENT: "  {seat} pays {b} in rent.",
    Event.PAYS: "  {seat} pays the rival {b}.",
    Event.PAYS_BANK: "  {seat} pays the bank {a}.",
    Event.COLLECTS: "  {seat} collects {a}.",
    Event.DRAWS: "  {seat} draws a card ({a:card text}).",
    Event.PLAYS: "  {seat} plays a kept card ({a:card text}).",
    Event.OFFERS: "  {seat} offers {a:offered}, and asks for {b:offered} and {c} in cash.",
    Event.ACCEPTS: "  {seat} accepts.",
    Event.REFUSES: "  {seat} refuses.",
    Event.SELLS: "  {seat} sells {a:space} to the bank for {b}.",
    Event.TAKES: "  {seat} takes {a:space}.",
    Event.FREES: "  {seat} clears the rival's house off {a:space}.",
    Event.SETS_ARE_SAFE: "  Nothing happens: a property in a full set cannot be stolen or swapped.",
    Event.NO_PROPERTY: "  Nothing happens: there is no such property.",
    Event.NO_HOUSE: "  Nothing happens: {seat} has no house left.",
    Event.BROKE: "  {seat} has neither money nor property.",
}

GAME = Game(
    name="rivals",
    title="Monopoly: Rivals Edition",
    state=RivalsState,
    rules=RivalsRules,
    setup=rules.setup,
    legal=rules.legal,
    apply=rules.apply,
    evaluate=evaluate,
    redeal=rules.redeal,
    choices=Choice,
    endings={Ending.BANKRUPT: "rival bankrupt", Ending.WHOLE_BOARD: "whole board owned"},
    row=RivalsRow,
    outcome=rules.outcome,
    columns={
        "score": Column("Money, plus the value of properties.", per="seat"),
        "properties": Column("Properties held at the end.", per="seat"),
        "deals": Column("Deals and sales that the rival accepted."),
        "auctions": Column("Auctions held."),
    },
    content=RivalsContent,
    folder=Path(__file__).parent / "content",
    pack=pack,
    vocabulary=VOCABULARY,
    strategies={"heuristic": Strategy(heuristic, "Prices properties by their future rent.", Weights)},
    search_defaults={"depth": 20, "iterations": 300},
    events=NARRATION,
    standing="net worth",
    levers=[Lever("second_player_bonus", 0, 1000, 50, aim="seats")],
    parts=[
        Parts(deck, used="cards_used", drawn=True, held="cards") for deck in ("chance", "community_chest")
    ],
    tallies={
        "landings": Tally(Event.ROLL_ENDS, "space", "Rolls that end on each space."),
        "returns": Tally(Event.RENT, "space", "Rent paid on each space."),
        "cards": Tally(Event.DRAWS, "card", "Cards drawn."),
        "cards_used": Tally(Event.CARD_USED, "card", "Cards that acted at once, or were kept and played."),
    },
    pictures=BOARD_PICTURES,
)
