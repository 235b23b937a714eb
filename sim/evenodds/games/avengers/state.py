"""The records of a game of Avengers, and its kinds of choice, frame and event."""

from enum import IntEnum, auto
from typing import Annotated

from evenodds.engine.records import I8, I16, I32, I64, Flag, Vec
from evenodds.engine.state import Row, Rules
from evenodds.engine.streams import Stream
from evenodds.games.avengers.words import Trigger
from evenodds.kit.agenda import AgendaState, Frame
from evenodds.kit.dice import Cup
from evenodds.kit.programs import Ability, Node
from evenodds.kit.property.board import MAX_SPACES
from evenodds.kit.property.decks import DECKS, Deck, Printed
from evenodds.kit.property.holdings import Deeds

SEATS = 6
DIE_SIDES = 6
ABSENT = 1 << SEATS
MAX_HEROES = 64
MAX_DRAWN = 4
TRIGGERS = len(Trigger) + 1
SHIELD_DECK, VILLAINS_DECK = 0, 1
ALL_SAVED = 1  # the only ending


class Kind(IntEnum):
    """Of a space."""

    GO = 0
    LOCATION = auto()
    SHIELD = auto()
    VILLAINS = auto()
    JAIL = auto()
    FREE_PARKING = auto()
    GO_TO_JAIL = auto()


class Purpose(IntEnum):
    """Of a random stream."""

    DICE = 0
    HERO_DIE = auto()
    REROLLS = auto()
    SHOUTS = auto()
    DECK = auto()
    HEROES = auto()


class Choice(IntEnum):
    PASS = auto()
    USE_POWER = auto()  # the ability, which Iron Man borrows from another hero
    STEPS = auto()
    SWAP = auto()  # two seats
    PLAY_CARD = auto()
    LOSE_LOCATION = auto()
    SAVE_LOCATION = auto()
    TAKE_FROM = auto()


class Work(IntEnum):
    """Of a frame on the agenda."""

    TURN = auto()
    WINDOW = auto()
    BACKUP = auto()
    POWER_UP = auto()
    VILLAINS = auto()
    HIT = auto()
    REROLL = auto()
    SWAP = auto()
    TAKE = auto()
    STEPS = auto()
    LOSE_LOCATIONS = auto()
    SAVE_FREE = auto()


class Threat(IntEnum):
    """What a targeted hero may cancel."""

    CARD = 0
    PAYMENT = auto()
    SWAP = auto()
    REROLL = auto()


class Rolling(IntEnum):
    DICE = 0
    BACKUP = auto()
    VILLAINS = auto()


class Event(IntEnum):
    ROUND = auto()
    TURN = auto()
    ROLLS = auto()
    HERO_DIE = auto()
    THIRD_DOUBLE = auto()
    EXTRA_STEPS = auto()
    PASSES_GO = auto()
    MOVES = auto()
    ROLL_ENDS = auto()
    SAVES = auto()
    NEEDS_BACKUP = auto()
    NOBODY_CAN = auto()
    POWER_UP = auto()
    NO_SHOUT = auto()
    OWNER_JAILED = auto()
    JAILED = auto()
    BREAKS_OUT = auto()
    CARD = auto()
    DISCARDS = auto()
    COLLECTS = auto()
    LOSES = auto()
    LOSES_LOCATION = auto()
    TAKES = auto()
    REACTIVATES = auto()
    USES_POWER = auto()
    COPIES = auto()
    CANCELS = auto()
    SWAPS = auto()
    SCORES = auto()
    DRAWS = auto()  # only counted
    NO_LOCATION = auto()
    NO_MARKER = auto()
    NO_PAIR = auto()


class SpaceRules:
    group: I64  # the bits of its colour set
    cost: I16
    power_up: I16
    kind: I8


class HeroRules:
    start_power: I32
    go_power: I32
    triggers: I64
    uses: I8


class AvengersRules(Rules):
    size: I8
    jail: I8
    hero_count: I8
    markers: I8
    doubles_to_jail: I8
    set_multiplier: I8
    jail_fee: I16
    marker_bonus: I16
    reroll_absent_hero: Flag
    shield_blocks_power_up: Flag
    copy_absent_heroes: Flag
    swap_self: Flag
    extra_steps_restore: Flag
    locations: I64
    named_heroes: Annotated[Vec[I8], SEATS]  # NOBODY where the seat is dealt one
    extra_power: Annotated[Vec[I32], SEATS]
    shout_chance: Annotated[Vec[I32], SEATS]
    spaces: Annotated[Vec[SpaceRules], MAX_SPACES]
    heroes: Annotated[Vec[HeroRules], MAX_HEROES]
    printed: Printed
    listeners: Annotated[Vec[I16], TRIGGERS]
    abilities: Annotated[Vec[Ability], 256]
    nodes: Annotated[Vec[Node], 2048]


class Task(Frame):
    seats: I8  # bits: those still to be asked, or to be hit
    other: I8  # a second seat, or a space
    trigger: I8
    left: I8  # rolls or locations
    amount: I16  # power, steps or a program


class AvengersState(AgendaState):
    mover: I8  # whose turn it is
    doubles: I8
    first_die: I8
    second_die: I8
    hero_die: I8
    rolling: I8  # which dice lie on the table
    rerolled: Flag
    extra_steps: I8
    threat: I8
    cancelled: Flag
    at_stake: I32  # the threat's payment, program or destination
    to_draw: I8
    drawn: Annotated[Vec[I16], MAX_DRAWN]
    jailed: I8  # this and the next two: a bit for each seat
    active: I8
    listeners: Annotated[Vec[I8], TRIGGERS]
    absent_triggers: I8  # bits: those of heroes who are not in play but may be copied
    hero: Annotated[Vec[I8], SEATS]
    seat_of: Annotated[Vec[I8], MAX_HEROES]
    holder: Annotated[Vec[I8], MAX_HEROES]  # the bit of a hero's seat, or ABSENT if it can be copied
    position: Annotated[Vec[I8], SEATS]
    uses: Annotated[Vec[I8], SEATS]
    powers_used: Annotated[Vec[I32], SEATS]
    power: Annotated[Vec[I64], SEATS]
    deeds: Deeds
    decks: Annotated[Vec[Deck], DECKS]
    dice: Annotated[Vec[Cup], SEATS]
    hero_dice: Annotated[Vec[Stream], SEATS]
    rerolls: Stream
    shouts: Stream
    shuffler: Stream
    frames: Annotated[Vec[Task], 32]


class AvengersRow(Row):
    score: Annotated[Vec[I32], SEATS]
    powers_used: Annotated[Vec[I32], SEATS]
    hero: Annotated[Vec[I8], SEATS]
    locations: Annotated[Vec[I8], SEATS]
