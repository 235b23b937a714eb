"""A game in progress. Sets of pieces, tokens, terrain and cards are bit masks."""

from enum import IntEnum, auto
from typing import Annotated

from evenodds.engine.compiling import inline
from evenodds.engine.records import I8, I16, I32, I64, Flag, Vec
from evenodds.engine.state import Row
from evenodds.engine.streams import Stream
from evenodds.games.crisis_protocol.components import (
    EXTRACT,
    MAX_COST,
    MAX_MAP,
    MAX_SIZE,
    MAX_TERRAIN,
    ROSTER_SIZE,
    SEATS,
    TABLE,
    Arsenal,
    Card,
    Character,
    Crisis,
    CrisisRules,
    Feature,
)
from evenodds.games.crisis_protocol.words import Face, Trigger
from evenodds.kit.agenda import AgendaState, Frame
from evenodds.kit.sets import has

FACES = len(Face)
BAND_BITS = 9
BANDS = (TABLE >> BAND_BITS) + 1
MAX_PIECES = 30
MAX_TOKENS = 2 * MAX_MAP
MAX_LISTENERS = 224
MAX_MARKS = 64
MAX_CLASHES = 16
MAX_FRAMES = 96
OFFENCE, DEFENCE = 0, 1
DISCARDED = -2  # in place of a token's holder


class Ending(IntEnum):
    POINTS = auto()
    LAST_ROUND = auto()
    TIE_BROKEN = auto()
    WIPED_OUT = auto()
    DRAW = auto()


class Task(IntEnum):
    """The kinds of frame."""

    MISSION = auto()
    MUSTER = auto()
    DEPLOY = auto()
    LEADERSHIP = auto()
    EXTRA_TACTIC = auto()
    ROUND = auto()
    TURN = auto()
    ACTIVATION = auto()
    FREE_MOVE = auto()
    FREE_ATTACK = auto()
    TRIGGER = auto()
    CHOOSE = auto()
    EACH = auto()
    CHOOSE_TERRAIN = auto()
    EACH_CONTROLLED = auto()
    SPEND = auto()
    SHAKE = auto()
    CHANGE_DIE = auto()
    EXTRA_ATTACK = auto()
    SERIES = auto()
    ATTACK = auto()
    DODGE = auto()
    DAMAGE = auto()
    DROP = auto()
    MOVE_ACTION = auto()
    ADVANCE = auto()
    PLACE = auto()
    PUSH = auto()
    THROW = auto()
    THROW_TERRAIN = auto()
    COLLISION = auto()


class Choice(IntEnum):
    DONE = auto()  # end, pass or decline
    CRISIS_TYPE = auto()  # SECURE or EXTRACT
    CRISIS = auto()
    THREAT = auto()  # the type of the crisis whose threat applies
    EDGE = auto()  # quarter turns of the table
    RECRUIT = auto()  # character
    AFFILIATION = auto()
    TACTIC = auto()
    DEPLOY = auto()  # x, y
    LEADERSHIP = auto()  # card, piece
    ACTIVATE = auto()  # piece
    MOVE = auto()  # x, y, and 1 for a climb
    ATTACK = auto()  # card, target, and the type plus TYPES times the piece that a beam leans toward
    SHAKE = auto()  # condition
    INTERACT = auto()  # token
    USE = auto()  # listener, payer plus MAX_PIECES times partner, Power
    PIECE = auto()
    TERRAIN = auto()
    SPEND = auto()  # Power
    CHANGE_DIE = auto()  # old face, new face
    AIM = auto()  # a direction, with UNIT added to each part
    DROP = auto()  # x, y


class Bands:
    """An index of the terrain along one axis of the table, by bands of 2**BAND_BITS."""

    begun: Annotated[Vec[I32], BANDS]  # the features that begin in this band or before it
    unended: Annotated[Vec[I32], BANDS]  # those that end in it or after it


class Piece:
    """A miniature and the tokens on its card."""

    x: I32
    y: I32
    radius: I16
    conditions: I16
    traits: I16
    round_traits: I16
    tokens: I32  # held
    contests: I32  # the tokens within Range 1
    character: I16
    seat: I8
    damage: I8
    power: I8
    injured: I8
    transformed: I8
    on: I8  # the terrain that it stands on
    kin: I8  # its grunt, or its parent
    borrows_within: I8


class Token:
    x: I32
    y: I32
    near: I32  # the pieces within Range 1
    type: I8  # SECURE or EXTRACT
    holder: I8
    controller: I8


class Player:
    squad: I64  # characters
    tactics: I64
    played: I64  # of those tactics
    pieces: I32
    points: I16
    leadership: I16  # card
    leader: I8
    affiliation: I8
    stage: I8  # of choosing the squad


class Listener:
    """An ability in play."""

    scene: I64
    ability: I16  # 0 once it has run out
    next: I16  # with the same trigger
    granted: Flag
    until: I8
    clash: I8


class Mark:
    """Memory for "once a turn" and for `mark`."""

    key: I16
    piece: I8
    whole_round: Flag


class Pool:
    """One character's dice."""

    faces: Annotated[Vec[I8], FACES]  # how many show each
    worth: Annotated[Vec[I8], FACES]  # the successes that each is
    piece: I8
    added: I8
    crit_dice: I8


class Clash:
    """An attack or a dodge that is under way."""

    pools: Annotated[Vec[Pool], 2]
    targeted: I32
    card: I16  # NONE in a dodge
    type: I8
    origin: I8  # the piece that range and sight are measured from
    dealt: I8
    cover: Flag
    fixed: Flag  # the defender may add and modify no dice
    extra: Flag
    cancelled: Flag


class Step(Frame):
    set: I32  # pieces, tokens or conditions still to deal with
    scene: I64
    node: I16
    piece: I8
    other: I8
    amount: I16
    type: I8
    flag: Flag


class Battle(AgendaState):
    dice: Annotated[Vec[Stream], SEATS]
    chance: Stream  # priority, crisis cards, terrain and dealt squads
    listening: I64  # triggers
    on_table: I32
    dazed: I32
    grunts: I32
    activated: I32
    standing_terrain: I32
    interacted: I32
    secures: I32  # tokens
    piece_count: I8
    token_count: I8
    listener_count: I16
    printed: I16  # the first so many listeners are on cards, and never run out
    mark_count: I8
    clash: I8  # the innermost; 0 is none
    threat: I8
    priority: I8
    draft_priority: I8
    round_priority: I8
    turn_seat: I8
    last_to_activate: I8
    active: I8
    follower: I8
    actions: I8
    moved: Flag  # the active piece has taken a move action
    that_many: I16  # what the last effect came to
    successes: I16  # of the last plain roll
    last_roll: Pool
    mission: Annotated[Vec[I8], 2]
    sides: Annotated[Vec[Player], SEATS]
    pieces: Annotated[Vec[Piece], MAX_PIECES]
    tokens: Annotated[Vec[Token], MAX_TOKENS]
    terrain: Annotated[Vec[Feature], MAX_TERRAIN]
    across: Bands
    up: Bands
    larger: Annotated[Vec[I32], MAX_SIZE + 1]  # the terrain of more than each size
    first_listener: Annotated[Vec[I16], len(Trigger) + 1]
    listeners: Annotated[Vec[Listener], MAX_LISTENERS]
    marks: Annotated[Vec[Mark], MAX_MARKS]
    clashes: Annotated[Vec[Clash], MAX_CLASHES]
    frames: Annotated[Vec[Step], MAX_FRAMES]


class BattleRow(Row):
    score: Annotated[Vec[I16], SEATS]
    character: Annotated[Vec[Annotated[Vec[I8], ROSTER_SIZE]], SEATS]
    affiliation: Annotated[Vec[I8], SEATS]
    knocked_out: Annotated[Vec[I8], SEATS]
    secure: I8
    extract: I8
    threat: I8
    draft_priority: I8
    round_priority: I8


@inline
def alone(member: int) -> int:
    """The set of one member, which is empty for NONE."""
    return 1 << member if member >= 0 else 0


@inline
def standing(s: Battle) -> int:
    """The pieces that are on the table and not dazed."""
    return s.on_table & ~s.dazed


@inline
def stands(s: Battle, piece: int) -> bool:
    return piece >= 0 and has(standing(s), piece)


@inline
def team(s: Battle, seat: int) -> int:
    return s.sides[seat].pieces & standing(s)


@inline
def profile(s: Battle, rules: CrisisRules, piece: int) -> Character:
    return rules.characters[s.pieces[piece].character]


@inline
def stamina_left(s: Battle, rules: CrisisRules, piece: int) -> int:
    return profile(s, rules, piece).stamina[s.pieces[piece].injured] - s.pieces[piece].damage


@inline
def side_of(injured: int, transformed: int) -> int:
    return injured + 2 * transformed


@inline
def arsenal(s: Battle, rules: CrisisRules, piece: int, budget: int) -> Arsenal:
    """The attacks that are face up on a piece's card, and cost no more than `budget`."""
    each = s.pieces[piece]
    return profile(s, rules, piece).arsenals[side_of(each.injured, each.transformed)][min(budget, MAX_COST)]


@inline
def shows_card(piece: Piece, card: Card) -> bool:
    """Whether the card is on the side of the character that is face up."""
    return has(card.sides, side_of(piece.injured, piece.transformed))


@inline
def has_trait(s: Battle, rules: CrisisRules, piece: int, trait: int) -> bool:
    each = s.pieces[piece]
    carried = rules.crises[s.mission[EXTRACT]].holder_traits * int(each.tokens != 0)
    return has(each.traits | each.round_traits | carried, trait)


@inline
def suffers_from(s: Battle, piece: int, condition: int) -> bool:
    return has(s.pieces[piece].conditions, condition)


@inline
def crisis_of(s: Battle, rules: CrisisRules, token: int) -> Crisis:
    return rules.crises[s.mission[s.tokens[token].type]]
