"""The rules record, the state record and the result row."""

from enum import IntEnum, auto
from typing import Annotated

from evenodds.engine.records import I8, I16, I32, I64, Flag, Vec
from evenodds.engine.state import Row, Rules
from evenodds.engine.streams import Stream
from evenodds.games.champions.terms import Place, Stat, Trigger
from evenodds.kit.agenda import AgendaState, Frame
from evenodds.kit.programs import Ability, Node, Script

SEATS = 4
FACES = 4096
ABILITIES = 8192
NODES = 32_767
CARDS = 448  # in one game
PILE = 192
DECK = 50
VILLAINS = 4
SCENARIOS = 5
MISSIONS = 8
OVERSEERS = 8
STATS = len(Stat)
FIRST_ICON = int(Stat.ACCELERATION)
ICONS = STATS - FIRST_ICON
QUEUES = 2 * (len(Trigger) + 1)
ASPECTS = 9  # with 0 for none
TITLE_SLOTS = 512
NONE = 0  # cards and faces count from 1


class Stats:
    numbers: Annotated[Vec[I16], STATS]
    keywords: I32
    traits: I64


class Face:
    """What is printed on one side of a card. Numbers that are per player are multiplied out."""

    stats: Stats
    script: Script
    icons: I64  # a byte for each resource type
    hand_triggers: I64  # a bit for each trigger that it answers from a hand
    teamwork: I64  # the trait, as a bit
    kind: I16
    row: I16  # in its table
    title: I16  # equal for equal names
    alias: I16  # the subtitle or alter-ego, numbered as titles are
    set: I16
    back: I16
    next: I16  # the next stage
    entry: I16  # its first When Played ability, or 0
    action: I16  # likewise its first action
    printed_hp: I16
    threat: I16  # on entering play, with hinder
    escalation: I16
    cost: I8
    attack_cost: I8
    thwart_cost: I8
    boost: I8
    uses: I8
    counters: I8
    aspect: I8
    doubles: I8  # the aspect for which its resources count twice
    max_in_play: I8  # for each player, or each host
    deck_limit: I8
    watches: I8  # the Watch bits of its constants
    signature: Flag
    for_allies: Flag
    off: Flag


class Faces:
    """A list of faces, with a face for each copy."""

    count: I16
    faces: Annotated[Vec[I16], PILE]


class Hero:
    face: I16
    extras: Faces  # the obligation and the nemesis set


class Scenario:
    number: I16
    villain_count: I8
    stages: I8  # after the first
    villains: Annotated[Vec[I16], VILLAINS]
    main_scheme: I16
    encounters: Faces
    aside: Faces
    decks: Annotated[Vec[Faces], SEATS]


class Mission:
    face: I16
    penalty: I16  # the program that later games begin with, if it was not defeated
    final: Flag
    rewards: Faces


class Procedures:
    """Programs that belong to the rules, and to no card."""

    too_many_allies: I16
    too_many_restricted: I16
    fetch_ally: I16
    offer_healing: I16
    rejoin: I16
    head_start: I16


class ChampionsRules(Rules):
    expert: Flag
    campaign: Flag
    expert_campaign: Flag
    heroic: I8
    retries: I8
    attempts_allowed: I8  # at a mission
    scenario_count: I8
    mission_count: I8
    overseer_count: I8
    mission_team: I16
    face_count: I16
    ability_count: I16
    node_count: I16
    zones_of: Annotated[Vec[I16], len(Place)]  # a bit for each zone that a phrase looks in there
    procedures: Procedures
    heroes: Annotated[Vec[Hero], SEATS]
    scenarios: Annotated[Vec[Scenario], SCENARIOS]
    missions: Annotated[Vec[Mission], MISSIONS]
    overseers: Annotated[Vec[I16], OVERSEERS]
    faces: Annotated[Vec[Face], FACES]
    labels: Annotated[Vec[I8], ABILITIES]
    early: Annotated[Vec[Flag], ABILITIES]  # a constant that others may depend on
    queues: Annotated[Vec[I8], ABILITIES]  # where each listens while its card is in play, or 0
    abilities: Annotated[Vec[Ability], ABILITIES]
    nodes: Annotated[Vec[Node], NODES]


class Card:
    stats: Stats  # as they stand, with every constant ability applied
    face: I16
    kind: I16
    host: I16
    tokens: I16  # damage on a character, threat on a scheme
    counters: I16
    assigned: I16  # indirect damage that is about to be dealt
    mark: I16  # of the last ability that handled it
    used_this_phase: I16  # a bit for each ability with a limit
    used_this_round: I16
    zone: I8
    seat: I8  # who controls it, is engaged with it, or has it in a pile
    owner: I8  # whose deck it belongs in, or NOBODY for the encounter deck
    hero: I8  # whose obligation or nemesis it is
    status: Annotated[Vec[I8], 3]
    exhausted: Flag
    doomed: Flag  # its defeat is being resolved
    laden: Flag  # it may have cards attached or tucked


class Pile:
    count: I16
    cards: Annotated[Vec[I16], PILE]


class Hand:
    """What the cards in a hand add up to."""

    triggers: I64  # a bit for each that they answer
    icons: I64
    doubled: Annotated[Vec[I64], ASPECTS]  # the icons that count again for a card of each aspect


class Player:
    hand: Hand
    identity: I16
    first_card: I16  # the range of the cards that have been in the deck or the discard pile
    last_card: I16
    shuffles: I32
    seen: I16  # cards on top of the deck that are known
    played: I32  # cards, this round
    discount: I16
    changed_form: Flag
    played_from_deck: Flag
    out: Flag


class Listener:
    """An ability of a card in play."""

    card: I16
    ability: I16
    next: I16  # in its queue, or END


class Roster:
    """The cards in play as the rules look for them. Each list has the oldest card first."""

    queues: Annotated[Vec[I16], QUEUES]  # the first listener of each
    titles: Annotated[Vec[Flag], TITLE_SLOTS]  # false if no card here or at the mission has such a name
    enemies: Pile
    schemes: Pile
    foes: Pile  # both of those
    friends: Pile
    listeners: Annotated[Vec[Listener], 512]


class Lasting:
    """On one card; or, with a scope, on whichever cards its phrase describes at the time."""

    scope: I64
    card: I16
    node: I16
    amount: I16


class Delayed:
    """An activation, or a program, that waits for the current activation to end."""

    scope: I64
    program: I16
    marks: I16
    boosts: I8


class Work(IntEnum):
    """Kinds of frame."""

    CAMPAIGN = auto()
    SETUP = auto()
    ROUND = auto()
    TURN = auto()
    DISCARDING = auto()
    ASSAULT = auto()  # step 2 of the villain phase, for one player
    ENCOUNTERS = auto()  # step 4
    CHANGE = auto()
    PLAY = auto()
    PAY = auto()
    COSTS = auto()
    WINDOW = auto()
    OWN = auto()  # a card's own abilities, such as When Revealed
    PICK = auto()
    ACT = auto()
    ENTER = auto()
    REVEAL = auto()
    ACTIVATION = auto()
    DEFENSE = auto()
    ATTACK = auto()
    THWART = auto()
    DAMAGE = auto()
    INDIRECT = auto()
    DEFEAT = auto()
    THREAT = auto()
    ATTEMPT = auto()
    ASSIGN = auto()
    MISSION_END = auto()
    REWARD = auto()


class Task(Frame):
    source: I16  # the card that acts
    it: I16  # the card that is acted on
    amount: I16
    home: I16  # the frame that it reports to, or answers
    node: I16  # an effect, an ability or a trigger
    extra: I16
    defender: I16  # of an attack, once there is one
    shield: I16  # of an activation: damage or threat prevented
    cap: I16  # of an attack: the most that the identity takes, if not 0
    marks: I32
    scope: I64
    pool: I64  # resources generated so far


class Logbook:
    """The campaign log. A single scenario is a campaign of one game."""

    scenario: I8
    games: I8
    attempts: Annotated[Vec[I8], SCENARIOS]
    missions: Annotated[Vec[I8], MISSIONS]  # a Fate each
    overseers: Annotated[Vec[I8], OVERSEERS]
    damage: Annotated[Vec[I16], SEATS]
    fallen: Annotated[Vec[Flag], SEATS]
    rewards: Annotated[Vec[Annotated[Vec[I16], MISSIONS]], SEATS]


class Board:
    """One game of one scenario."""

    result: I8  # an Ending, once there is one
    stale: Flag  # constant abilities must be worked out again
    watching: I8  # the Watch bits of the cards in play
    setting_up: Flag
    first: I8
    stages: I8  # of the villain, still to come
    rounds: I16
    villain: I16  # the active one
    main_scheme: I16
    activation: I16  # the frame of the activation under way
    acceleration: I16  # tokens
    icons: Annotated[Vec[I16], ICONS]  # acceleration, hazard, amplify and crisis in play
    listening: I64  # a bit for each trigger that a card in play has
    in_hands: I64  # a bit for each trigger of a card that may come to be in a hand
    marks: I16
    shuffles: I32
    picks: I32
    mission: I16  # its card, until it ends
    mission_number: I8
    mission_fate: I8
    overseer: I16
    overseer_number: I8
    mission_team: I16
    mission_discount: I16
    fired_count: I16
    lasting_count: I16
    delayed_count: I16
    card_count: I16
    players: Annotated[Vec[Player], SEATS]
    roster: Roster
    fired: Annotated[Vec[I32], 128]  # the abilities that have answered the open windows
    lasting: Annotated[Vec[Lasting], 96]
    delayed: Annotated[Vec[Delayed], 32]
    piles: Annotated[Vec[Pile], 5 + 4 * SEATS]
    cards: Annotated[Vec[Card], CARDS]


class ChampionsState(AgendaState):
    stream: Stream  # started afresh for each shuffle
    logbook: Logbook
    board: Board
    frames: Annotated[Vec[Task], 128]


class ChampionsRow(Row):
    hero: Annotated[Vec[I16], SEATS]
    hit_points: Annotated[Vec[I16], SEATS]
    scenario: I16
    villain_hit_points: I16
    threat: I16
    scenarios_won: I16
    attempts: Annotated[Vec[I16], SCENARIOS]
    mission: Annotated[Vec[I16], MISSIONS]
    overseer: Annotated[Vec[I16], OVERSEERS]
