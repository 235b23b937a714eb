"""The records of a game of Rivals, and its kinds of choice, frame and event."""

from enum import IntEnum, auto
from typing import Annotated

from evenodds.engine.records import I8, I16, I32, I64, Flag, Vec
from evenodds.engine.state import Row, Rules
from evenodds.engine.streams import Stream
from evenodds.kit.agenda import AgendaState, Frame
from evenodds.kit.dice import Cup
from evenodds.kit.programs import Ability, Node
from evenodds.kit.property.auctions import Auction
from evenodds.kit.property.board import MAX_SPACES
from evenodds.kit.property.decks import DECKS, Deck, Hand, Printed
from evenodds.kit.property.holdings import Deeds
from evenodds.kit.property.offers import Offer

SEATS = 2
SALE_PRICES = (3, 4, 6, 8)  # in halves of the value
CHANCE, COMMUNITY_CHEST = 0, 1
DICE, SHUFFLES, GUESSES = 0, 1, 2  # purposes of random streams


class Ending(IntEnum):
    BANKRUPT = auto()
    WHOLE_BOARD = auto()


class Kind(IntEnum):
    """Of a space."""

    GO = 0
    PROPERTY = auto()
    CHANCE = auto()
    COMMUNITY_CHEST = auto()
    JAIL = auto()
    FREE_PARKING = auto()
    GO_TO_JAIL = auto()


class Choice(IntEnum):
    PASS = auto()  # decline, refuse, or just pay
    CLAIM = auto()  # a space
    DRAW = auto()  # a deck
    BID = auto()  # the limit, in notes
    PLAY_CARD = auto()
    BARGAIN = auto()
    DEAL = auto()  # the space given, the space taken, and the notes asked back
    ACCEPT = auto()
    SELL = auto()  # a space, to the bank
    OFFER_SALE = auto()  # a space, and its price in notes
    TARGET = auto()  # the rival's space, and for a swap one's own


class Work(IntEnum):
    """Of a frame on the agenda."""

    TURN = auto()
    CLAIM = auto()
    DECK = auto()
    AUCTION = auto()
    RENT = auto()
    OFFER = auto()
    DEBT = auto()
    CONTEST = auto()
    PLAYED = auto()
    HOSTILE = auto()
    PICK_UNOWNED = auto()


class Event(IntEnum):
    ROUND = auto()
    ROLLS = auto()
    ROLL_ENDS = auto()
    MOVES = auto()
    SALARY = auto()
    SITS_OUT = auto()
    JAILED = auto()
    RELEASED = auto()
    JAIL_FULL = auto()
    CLAIMS = auto()
    DECLINES = auto()
    AUCTION = auto()
    BIDS = auto()
    WINS_AUCTION = auto()
    RENT_DUE = auto()
    RENT = auto()
    PAYS = auto()
    PAYS_BANK = auto()
    COLLECTS = auto()
    DRAWS = auto()
    PLAYS = auto()
    OFFERS = auto()
    ACCEPTS = auto()
    REFUSES = auto()
    SELLS = auto()
    TAKES = auto()
    FREES = auto()
    BROKE = auto()
    CARD_USED = auto()  # only counted
    SETS_ARE_SAFE = auto()
    NO_PROPERTY = auto()
    NO_HOUSE = auto()


class SpaceRules:
    group: I64
    asks: Annotated[Vec[I32], len(SALE_PRICES)]  # what a debtor may ask the rival for it, in notes
    value: I16
    kind: I8


class RivalsRules(Rules):
    size: I8
    jail: I8
    houses: I8
    set_multiplier: I8
    deals: Flag
    jail_releases: Flag
    die_sides: I16
    note: I16  # the smallest, which is the step of bids and prices
    go_salary: I16
    properties: I64
    start_money: Annotated[Vec[I32], SEATS]
    spaces: Annotated[Vec[SpaceRules], MAX_SPACES]
    printed: Printed
    abilities: Annotated[Vec[Ability], 256]
    nodes: Annotated[Vec[Node], 2048]


class Task(Frame):
    creditor: I8
    space: I8
    effect: I8
    other: I16  # a second space, or a card
    amount: I64
    offered: I64  # the spaces that this debtor has already offered to the rival


class RivalsState(AgendaState):
    mover: I8
    jailed: I8  # the one seat in jail, or NOBODY
    cancelled: Flag
    accepted: Flag
    position: Annotated[Vec[I8], SEATS]
    money: Annotated[Vec[I64], SEATS]
    banked: I64  # all that the bank has taken in, less all that it has paid out
    rent: I64  # being settled
    deals: I32
    auctions: I32
    deeds: Deeds
    auction: Auction
    offer: Offer
    hands: Annotated[Vec[Hand], SEATS]
    decks: Annotated[Vec[Deck], DECKS]
    dice: Annotated[Vec[Cup], SEATS]
    shuffler: Stream
    frames: Annotated[Vec[Task], 24]


class RivalsRow(Row):
    score: Annotated[Vec[I32], SEATS]
    deals: I32
    auctions: I32
    properties: Annotated[Vec[I8], SEATS]
