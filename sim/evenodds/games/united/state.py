"""The records of a game, and the names of its choices, frames and endings."""

from enum import IntEnum, auto
from typing import Annotated

from evenodds.engine.records import I8, I16, I32, I64, U8, Flag, Vec
from evenodds.engine.state import Row, Rules
from evenodds.engine.streams import Stream
from evenodds.games.united.pools import MAX_POOL, Pool
from evenodds.kit.agenda import AgendaState, Frame
from evenodds.kit.programs import Ability, Node, Script

NONE = -1
RING = 6  # Locations in play; a "place" is a position on the ring, and a set of places is a mask
EVERYWHERE = (1 << RING) - 1
HEROES, VILLAINS, TEAMS = 6, 4, 2  # in play
SOLO_HEROES = 3
DECK = 16  # cards of one Hero
PLAN_DECK, THREAT_DECK, MISSION_DECK, SUPER_HAND = 32, 16, 12, 8
STORYLINE = 208
MAX_HEROES = MAX_LOCATIONS = MAX_SUPER_CARDS = MAX_POOL
MAX_CARDS, MAX_SPECIALS, MAX_PLANS, MAX_THREATS, MAX_MISSIONS = 4096, 1024, 2048, 1024, 256
HERO_SIDE, VILLAIN_SIDE = 0, 1  # in Super Villain mode
# What an action is aimed at. A Villain is VILLAIN plus its number.
PLACE, THUG, CIVILIAN, THREAT, CRISIS, VILLAIN = range(6)
# The purposes of the random streams.
CAST, BOARD, HERO_DECKS, PLANS, MISSIONS, SUPER_CARDS, SHUFFLES, HERALD_PLACES, THREATS = range(9)


class Mode(IntEnum):
    VILLAIN = auto()
    GALACTUS = auto()
    HERALDS = auto()


class Goal(IntEnum):
    THUGS = auto()
    CIVILIANS = auto()
    THREATS = auto()
    CRISIS = auto()
    HENCHMAN = auto()
    PAIRS = auto()


class Ending(IntEnum):
    VILLAIN_DEFEATED = auto()
    GALACTUS_STOPPED = auto()
    TRACK = auto()
    CRISIS = auto()
    CRISIS_POOL = auto()
    OVERRUN = auto()
    OUT_OF_PLANS = auto()
    OUT_OF_CARDS = auto()
    SOLO_KO = auto()


class Choice(IntEnum):
    """The three actions are their symbol plus 1, with (place, target, 1 to pay with a token)."""

    MOVE = auto()
    ATTACK = auto()
    HEROIC = auto()
    PAIR = auto()
    SPECIAL = auto()
    LOCATION = auto()  # stop acting, and use the Location's effect
    DONE = auto()  # stop, or decline
    PLAY = auto()  # (card)
    PICK = auto()  # answers the question on top of the agenda: see `Task`


class Task(IntEnum):
    """The kinds of frame. From DISCARD on they are questions, shown with the arguments of PICK."""

    ROUND = auto()
    SETUP = auto()
    VILLAIN_TURN = auto()
    OVERFLOW = auto()
    USE_LOCATION = auto()
    LAST_HEALTH = auto()
    KO_EFFECTS = auto()
    ADD = auto()
    HURT = auto()
    REACT = auto()  # (villain) to use the ability in `amount`
    TURN = auto()
    ACT = auto()
    DISCARD = auto()  # (card)
    IGNORE = auto()  # (symbol)
    PLACE = auto()  # (place)
    HERO = auto()  # (hero)
    SHARE = auto()  # (hero) for the next token
    BRING = auto()  # (hero)
    STRIKE = auto()  # (target)
    MIX = auto()  # (Thugs among the tokens)
    SHIFT = auto()  # (place, THUG or CIVILIAN)
    CALM = auto()  # (place, or RING plus a hero)
    SEARCH = auto()  # (card)
    SWAP = auto()  # (position in the Storyline, card)
    LEAP = auto()  # (position in the Storyline)
    NEW_HERO = auto()  # (row of heroes)
    NEW_LOCATION = auto()  # (row of locations)
    RANSOM = auto()  # () to pay
    PEEK = auto()  # () to put the card at the bottom
    CHOOSE_PLAN = auto()  # (row of plans)
    CYCLE = auto()  # (row of plans)
    SET_MOVE = auto()  # (steps)
    SPLIT = auto()  # (0 to 2, clockwise) for the next token
    SEIZE = auto()  # (symbol)
    FLIP = auto()  # (position in the Storyline)
    RETURN_THREAT = auto()  # (place, row of threats)
    MOVE_THREAT = auto()  # (place)
    START = auto()  # (place)
    START_THREAT = auto()  # (place, row of threats)


class Traits:
    """What a Hero's faceup cards in the Storyline go on doing."""

    reach_adjacent: I8  # attacks or heroic actions a turn that may apply next door
    reach_anywhere: I8
    heroics_attack: I8
    armour: I8  # damage ignored in each Villain turn
    draw_bonus: I8
    reactions: I32


class Hindrances:
    """What a Threat goes on doing to its Location. Each is a number of extra actions."""

    thug_health: I8
    rescue_cost: I8
    leave_cost: I8
    ignored_symbols: I8


class Card:
    symbols: I64
    hero: I16
    special: I16


class Special:
    script: Script
    traits: Traits
    starts_in_hand: Flag


class HeroRow:
    count: I8
    cards: Annotated[Vec[I16], DECK]


class Location:
    script: Script
    slots: I8
    thugs: I8
    civilians: I8


class Threat:
    script: Script
    needs: I64  # the symbols that clear it; a Henchman's Health is so many attacks
    hindrances: Hindrances
    henchman: Flag


class Tokens:
    thugs: I8
    civilians: I8


class Plan:
    script: Script
    move: I8
    bam: Flag
    adds: Annotated[Vec[Tokens], 3]  # counter-clockwise of the Villain, there, and clockwise


class Mission:
    linked: I64
    goal: I8
    count: I8
    henchman: I16
    return_health: I8


class Foe:
    row: I16
    health: I8
    bam: I16


class Threats:
    count: I8
    cards: Annotated[Vec[I16], THREAT_DECK]


Abilities = Annotated[Vec[Ability], 4096]
Nodes = Annotated[Vec[Node], 16384]


class UnitedRules(Rules):
    mode: I8
    teams: Flag
    solo: Flag
    villain_seat: I8  # NONE unless a player is the Super Villain
    hero_count: I8
    seat_of: Annotated[Vec[I8], HEROES]
    team_of: Annotated[Vec[I8], HEROES]
    members: Annotated[Vec[U8], TEAMS]  # a mask of heroes
    cast: Annotated[Vec[I16], HEROES]  # rows of heroes, or NONE to draw one
    hero_pool: Pool
    location_pool: Pool
    shuffle_ring: Flag
    continent: I16
    starting_hand: I8
    recovery_draw: I8
    interval: I8
    pressure_interval: I8
    pressure_after: I8
    vulnerable_after: I8
    draw_after: I8
    villain: I16
    foe_count: I8
    foes: Annotated[Vec[Foe], VILLAINS]
    overflow: I16
    ko: I16
    track_limit: I16  # each limit is 0 where the Villain has none
    crisis_limit: I16
    crisis_pool: I16
    overruns: Flag
    shielded: Flag
    crisis_actions: I64  # the symbols that remove a Crisis token
    crisis_needs_empty: Flag
    last_mission_bonus: I8
    starting_tokens: I64
    plan_hand: I8
    super_counts: Annotated[Vec[I8], TEAMS]  # dealt to each side
    super_pools: Annotated[Vec[Pool], TEAMS]
    wilds_pay_pairs: Flag
    heralds_return: Flag
    heralds_keep_damage: Flag
    ko_keeps_tokens: Flag
    initiative_passes: Flag
    plan_count: I8
    plans_removed: I8
    plan_deck: Annotated[Vec[I16], PLAN_DECK]  # the row of each physical card
    mission_count: I8
    takes_pairs: Flag  # some Mission does
    shuffled_missions: I8  # the rest go at the bottom
    mission_deck: Annotated[Vec[I16], MISSION_DECK]
    dealt_threats: Threats
    spare_threats: Threats
    card_count: I16
    location_count: I16
    heroes: Annotated[Vec[HeroRow], MAX_HEROES]
    cards: Annotated[Vec[Card], MAX_CARDS]
    specials: Annotated[Vec[Special], MAX_SPECIALS]
    locations: Annotated[Vec[Location], MAX_LOCATIONS]
    threats: Annotated[Vec[Threat], MAX_THREATS]
    plans: Annotated[Vec[Plan], MAX_PLANS]
    missions: Annotated[Vec[Mission], MAX_MISSIONS]
    super_cards: Annotated[Vec[Script], MAX_SUPER_CARDS]
    abilities: Abilities
    nodes: Nodes


class Place:
    needs: I64  # what is left of its Threat
    threat: I16
    crisis: I16
    location: I16
    slots: I8
    thugs: I8
    civilians: I8
    hindrances: Hindrances


class Effort:
    """Work on a Location that is lost when the turn ends."""

    every_thug: I8  # damage
    one_thug: I8
    rescue: I8
    leaving: I8


class Hero:
    row: I16
    first_row: I16  # before any replacement
    at: I8
    crisis: I16
    arriving: Flag  # a replacement that has not had a turn
    invulnerable: Flag
    plays_facedown: Flag
    armour_used: I8
    traits: Traits


class Cards:
    count: I8
    cards: Annotated[Vec[I16], DECK * SOLO_HEROES]


class Player:
    """What a seat holds: for one Hero, or for all three in solo."""

    tokens: I64
    discarded: I64  # the symbols of the last card put under the deck
    known_top: I8  # cards at each end of the deck whose order the team has seen
    known_bottom: I8
    plays_at_random: Flag
    hand: Cards
    deck: Cards


class Played:
    card: I16
    hero: I8  # NONE once replaced: the card keeps only its symbols
    facedown: Flag


class Team:
    teamwork: I64  # the tokens on the shared card
    plans_seen: I64  # a mask of physical cards; the Super Villain's is that of the second team
    open_missions: I16  # a mask of positions in `missions`
    missions_done: I8
    progress: Annotated[Vec[I8], MISSION_DECK]
    score: I16
    last_played: I16  # in the Storyline
    next_hero: I8


class Villain:
    at: I8
    health: I8


class Plans:
    count: I8
    cards: Annotated[Vec[I8], PLAN_DECK]


class Work(Frame):
    """A frame. An effect is a Hero's if `hero` is set, and happens where that Hero stands."""

    hero: I8
    here: I8
    villain: I8
    subject: I8  # the Hero and the place of the event that this answers
    spot: I8
    source: I8  # the depth of that event's frame, whose `amount` a cancel lowers
    there: U8  # the places and the Heroes that were last chosen or named
    them: U8
    target: I8
    thugs: I8
    civilians: I8
    amount: I16
    symbols: I64


class UnitedState(AgendaState):
    stream: Stream  # started afresh from `key` for each shuffle
    standing: U8  # the Heroes that effects can reach
    alive: U8  # a mask of Villains
    lineup: Annotated[Vec[I8], VILLAINS]  # the Heralds' slots
    villain_starts: U8
    villain_turn: Flag
    under_pressure: Flag
    tokens_locked: Flag
    gained_tokens: Flag  # in this Hero turn
    initiative: I8
    first_initiative: I8
    played: I8  # Hero cards since the Villain's turn
    tempo: I8
    last_blow: I8  # the team that is in its Overkill, or NONE
    reached_adjacent: I8
    reached_anywhere: I8
    reactions: I32  # a mask of the triggers that faceup cards in the Storyline answer
    pending_kos: U8
    track: I16
    crisis_on_locations: I16
    crisis_on_heroes: I16
    kos: I16
    shuffles: I16
    plan: I16  # the Master Plan card being resolved, as reactions have left it
    plan_move: I8
    plan_adds: Annotated[Vec[Tokens], 3]
    splits_tokens: Flag
    bams_adjacent: Flag
    places: Annotated[Vec[Place], RING]
    efforts: Annotated[Vec[Effort], RING]
    heroes: Annotated[Vec[Hero], HEROES]
    villains: Annotated[Vec[Villain], VILLAINS]
    teams: Annotated[Vec[Team], TEAMS]
    missions: Annotated[Vec[I16], MISSION_DECK]
    plans: Plans
    plan_hand: Plans
    removed_plans: Plans
    cleared_threats: Threats
    spare_threats: Threats
    super_hands: Annotated[Vec[Annotated[Vec[I16], SUPER_HAND]], TEAMS]  # NONE once played
    players: Annotated[Vec[Player], HEROES]
    spare_heroes: Pool
    spare_locations: Pool
    unspent_super_cards: Annotated[Vec[Pool], TEAMS]
    story_length: I16
    storyline: Annotated[Vec[Played], STORYLINE]
    frames: Annotated[Vec[Work], 40]


class UnitedRow(Row):
    villain: I16
    missions: I16
    kos: I16
    track: I16
    crisis: I16
    villain_health: I16
    plans_left: I16
    initiative: I16
    hero: Annotated[Vec[I16], HEROES]
    score: Annotated[Vec[I16], HEROES]
    second_hero: I16
    third_hero: I16
