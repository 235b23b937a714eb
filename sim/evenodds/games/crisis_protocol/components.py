"""The rules record: the table, the cards and the rosters. Lengths are in thousandths of an inch."""

from enum import IntEnum, auto
from typing import Annotated

from evenodds.engine.records import I8, I16, I32, I64, Flag, Vec
from evenodds.engine.state import Rules
from evenodds.games.crisis_protocol.words import AttackType, Tool
from evenodds.kit.programs import Ability, Node, Script

INCH = 1000
TABLE = 36 * INCH
TOKEN_RADIUS = INCH // 2
SEATS = 2
NONE = -1
TYPES = len(AttackType)
MAX_RANGE = MAX_SIZE = 5

ROSTER_SIZE = 10
# Characters, tactics or crises in one set-up. They are numbered first, so that a set is one word.
MAX_IN_PLAY = 62
MAX_CHARACTERS = MAX_CRISES = 400
MAX_AFFILIATIONS = 62
MAX_ATTACK_CARDS = 1200
MAX_CARDS = 4000
MAX_ABILITIES = 6000
MAX_NODES = 24_000
MAX_ATTACKS = 6  # of one character
MAX_POWERS = 10
MAX_COST = 10  # of an attack
CARD_SIDES = 4  # healthy and injured, in each form
MAX_NAMED = 3
MAX_TERRAIN = 30
MAX_MAP = 8  # tokens of one crisis

SECURE, EXTRACT = 0, 1


def thousandths(inches: float) -> int:
    return round(inches * INCH)


class Kind(IntEnum):
    """Of a card."""

    ATTACK = 0
    SUPERPOWER = auto()  # active or reactive
    INNATE = auto()
    LEADERSHIP = auto()
    TACTIC = auto()
    CRISIS = auto()


class Shape(IntEnum):
    SINGLE = 0
    BEAM = auto()
    AREA = auto()


class Scoring(IntEnum):
    SECURED = 0
    CONTROLLED = auto()
    HELD = auto()


class Squads(IntEnum):
    CHOSEN = 0
    RANDOM = auto()
    AFFILIATED = auto()


class Card:
    """An attack, a superpower, a tactic or a crisis."""

    script: Script
    kind: I8
    number: I16  # its row in its own table
    enabled: Flag
    affiliation: I8
    sides: I8  # the sides and forms that have it, by `side_of`
    types: I8
    shape: I8
    range: I8
    strength: I8
    cost: I8
    ignores_sight: Flag
    ignores_cover: Flag


class Price:
    """An ability's costs, read once when the content is packed."""

    optional: Flag
    by_active: Flag  # its condition begins with `self is active`
    by_nobody: Flag  # a tactic that no one character plays
    low: I8
    high: I8
    actor_pays: Flag
    action: Flag
    once: Flag
    once_each: Flag
    partner: I16  # the filters of a second payer


class Arsenal:
    """Some of a character's attacks."""

    slots: I8
    longest: I8  # range


class Character:
    radius: I16
    threat: I8
    size: I8
    speed: I8
    defence: Annotated[Vec[I8], TYPES]
    stamina: Annotated[Vec[I8], 2]  # healthy, injured
    immune: Annotated[Vec[I16], 2]  # normal, transformed
    traits: I16
    affiliations: I64
    leads: I64  # the affiliations that it has a leadership for
    name: I16  # aliases
    alter_ego: I16
    namesakes: I64  # the characters with its alter ego, itself included
    grunt: I16
    attack_count: I8
    power_count: I8
    attacks: Annotated[Vec[I16], MAX_ATTACKS]
    powers: Annotated[Vec[I16], MAX_POWERS]
    arsenals: Annotated[Vec[Annotated[Vec[Arsenal], MAX_COST + 1]], CARD_SIDES]  # by `side_of`, then budget


class Crisis:
    card: I16
    threat: I8
    scoring: I8
    points: I8
    far_points: I8
    max_held: I8
    surcharge: I8
    holder_traits: I16
    token_count: I8
    x: Annotated[Vec[I32], MAX_MAP]
    y: Annotated[Vec[I32], MAX_MAP]


class Feature:
    """A flat-topped rectangle of terrain."""

    left: I32
    right: I32
    bottom: I32
    top: I32
    size: I8


class Roster:
    characters: I64
    tactics: I64
    crises: Annotated[Vec[I64], 2]
    pinned_squad: Flag
    pinned_tactics: Flag


class CrisisRules(Rules):
    points_to_win: I8
    last_round: I8
    draw_round: I8
    max_power: I8
    round_power: I8
    actions: I8
    tactics_taken: I8
    collision_damage: I8
    collision_by_size: Flag
    deploy_touching: Flag
    dazed_keep_power: Flag
    threat: I8  # 0 leaves it to the mission
    squads: I8
    draft_priority: I8  # a seat, or NONE to roll
    round_priority: I8
    second_player_points: I8
    scatter_terrain: Flag
    terrain_count: I8
    interactive: I32  # terrain
    first_tactic: I16  # its card
    ranges: Annotated[Vec[I32], MAX_RANGE + 1]
    tools: Annotated[Vec[I32], len(Tool)]
    rosters: Annotated[Vec[Roster], SEATS]
    terrain: Annotated[Vec[Feature], MAX_TERRAIN]
    characters: Annotated[Vec[Character], MAX_CHARACTERS]
    crises: Annotated[Vec[Crisis], MAX_CRISES]
    # For each tactic, the sets of characters that it names. A squad needs one of each to play it.
    named_by: Annotated[Vec[Annotated[Vec[I64], MAX_NAMED]], MAX_IN_PLAY]
    cards: Annotated[Vec[Card], MAX_CARDS]
    abilities: Annotated[Vec[Ability], MAX_ABILITIES + 1]
    prices: Annotated[Vec[Price], MAX_ABILITIES + 1]
    nodes: Annotated[Vec[Node], MAX_NODES + 1]
