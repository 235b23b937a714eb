"""The records of a game of classic Monopoly, and its kinds of choice, frame and event."""

from enum import IntEnum, auto
from typing import Annotated

from evenodds.engine.records import I8, I16, I32, I64, U8, Flag, Vec
from evenodds.engine.state import MAX_SEATS, Row, Rules
from evenodds.engine.streams import Stream
from evenodds.kit.agenda import AgendaState, Frame
from evenodds.kit.dice import Cup
from evenodds.kit.programs import Ability, Node
from evenodds.kit.property.auctions import Auction
from evenodds.kit.property.board import MAX_SPACES
from evenodds.kit.property.decks import DECKS, Deck, Hand, Printed
from evenodds.kit.property.holdings import Deeds
from evenodds.kit.property.offers import Offer

HOTEL = 5  # as a level of building
CHANCE, COMMUNITY_CHEST = 0, 1
DICE, SHUFFLES, UTILITY_ROLLS, GUESSES = 0, 1, 2, 3  # purposes of random streams
LAST_PLAYER_LEFT = 1  # the only ending


class Kind(IntEnum):
    """Of a space."""

    GO = 0
    JAIL = auto()
    STREET = auto()
    RAILROAD = auto()
    UTILITY = auto()
    CHANCE = auto()
    COMMUNITY_CHEST = auto()
    TAX = auto()
    FREE_PARKING = auto()
    GO_TO_JAIL = auto()


class Choice(IntEnum):
    PASS = auto()  # decline, refuse, end the turn, or roll for a double
    BUY = auto()
    BID = auto()  # the limit
    PAY_FINE = auto()
    USE_CARD = auto()
    BUILD = auto()  # this and the next three: a space
    SELL_BUILDING = auto()
    MORTGAGE = auto()
    LIFT = auto()
    TRADE = auto()  # the space taken, the space given, and cash paid
    ACCEPT = auto()


class Work(IntEnum):
    """Of a frame on the agenda."""

    TURN = auto()
    JAIL = auto()
    BUY = auto()
    AUCTION = auto()
    DEBT = auto()
    EACH_PLAYER = auto()
    MANAGE = auto()
    OFFER = auto()
    INHERIT = auto()
    LIQUIDATE = auto()


class Event(IntEnum):
    ROUND = auto()
    ROLLS = auto()
    ROLL_ENDS = auto()
    MOVES = auto()
    SALARY = auto()
    JAILED = auto()
    STAYS = auto()
    LEAVES_JAIL = auto()
    BUYS = auto()
    AUCTION = auto()
    BIDS = auto()
    RENT = auto()
    PAYS = auto()
    PAYS_BANK = auto()
    COLLECTS = auto()
    DRAWS = auto()
    BUILDS = auto()
    SELLS = auto()
    MORTGAGES = auto()
    LIFTS = auto()
    OFFERS = auto()
    ACCEPTS = auto()
    REFUSES = auto()
    BANKRUPT = auto()
    CARD_USED = auto()  # only counted


class SpaceRules:
    group: I64
    price: I16  # or a tax
    house_cost: I16
    mortgage: I16
    interest: I16
    rents: Annotated[Vec[I16], HOTEL + 1]  # a street's by level; another's by how many of its group are held
    kind: I8


class ClassicRules(Rules):
    size: I8
    jail: I8
    jail_tries: I8
    doubles_to_jail: I8
    money: Flag
    building: Flag
    mortgages: Flag
    trades: Flag
    auctions: Flag
    jackpot: Flag
    double_go: Flag
    managed: Flag  # whether there is anything to do at the end of a turn
    dice_sides: I16
    salary: I16
    jail_fine: I16
    houses: I16
    hotels: I16
    top_rent: I16  # the highest that is printed
    start_money: I32
    seat_bonus: I32
    properties: I64
    streets: I64
    railroads: I64
    utilities: I64
    eventful: I64  # the spaces, other than properties, on which something can happen
    spaces: Annotated[Vec[SpaceRules], MAX_SPACES]
    printed: Printed
    abilities: Annotated[Vec[Ability], 256]
    nodes: Annotated[Vec[Node], 2048]


class Task(Frame):
    creditor: I8
    space: I8
    amount: I32
    pending: I64  # bits: the seats or spaces still to be dealt with


class ClassicState(AgendaState):
    mover: I8
    doubles: I8  # in a row this turn; 0 once there is no further roll
    solvent: U8  # a bit for each seat still in the game
    may_trade: Flag  # the mover has passed GO this turn
    thrown: I16
    houses: I16  # left in the bank, as are the hotels
    hotels: I16
    jackpot: I64
    mortgaged: I64  # this and the next eight: a bit for each space
    built: I64
    with_hotel: I64
    monopolies: I64  # streets of groups that one seat holds whole
    developed: I64  # streets of groups that have a building
    house_sites: I64  # where even building would put the next house, or the next hotel
    hotel_sites: I64
    sites: I64  # where the mover could build next, while it manages its estate
    completing: Annotated[Vec[I64], MAX_SEATS]  # the streets that would each give a seat a whole group
    position: Annotated[Vec[I8], MAX_SEATS]
    jail_turn: Annotated[Vec[I8], MAX_SEATS]  # 0 if free, or which try for a double comes next
    money: Annotated[Vec[I64], MAX_SEATS]
    level: Annotated[Vec[I8], MAX_SPACES]
    rent: Annotated[Vec[I32], MAX_SPACES]  # kept up to date; for a utility, for each pip thrown
    trades: I32
    deeds: Deeds
    auction: Auction
    offer: Offer
    hands: Annotated[Vec[Hand], MAX_SEATS]
    decks: Annotated[Vec[Deck], DECKS]
    dice: Annotated[Vec[Cup], MAX_SEATS]
    utility_dice: Stream
    shuffler: Stream
    frames: Annotated[Vec[Task], 48]


class ClassicRow(Row):
    score: Annotated[Vec[I32], MAX_SEATS]
    trades: I32
    bankruptcies: I8
