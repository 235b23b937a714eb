"""What the rules report, and how a replay tells it."""

from enum import IntEnum, auto


class Event(IntEnum):
    SCENARIO = auto()
    ROUND = auto()
    TURN = auto()
    VILLAIN_PHASE = auto()
    DRAWS = auto()
    DISCARDS = auto()
    TAKES = auto()
    RESHUFFLES = auto()
    ACCELERATES = auto()
    DEALT = auto()
    CHANGES = auto()
    PLAYS = auto()
    PLAYS_TO_MISSION = auto()
    SPENDS = auto()
    USES = auto()
    RESOLVES = auto()
    ATTACHES = auto()
    LEAVES = auto()
    READIES = auto()
    COUNTERS = auto()
    ATTACKS = auto()
    THWARTS = auto()
    SCHEMES = auto()
    DEFENDS = auto()
    BOOST = auto()
    DAMAGE = auto()
    HEALS = auto()
    THREAT = auto()
    RELIEF = auto()
    STATUS = auto()
    SHEDS = auto()
    STEADY = auto()
    DEFEATED = auto()
    REVEALS = auto()
    CANCELLED = auto()
    BECOMES = auto()
    COMPLETED = auto()
    GAME_ENDS = auto()
    MISSION = auto()
    ATTEMPT = auto()
    JOINS = auto()
    MISSION_ENDS = auto()
    LOG_MISSION = auto()
    LOG_OVERSEER = auto()
    LOG_HIT_POINTS = auto()
    LOG_REWARD = auto()
    # Only counted:
    CARD_USED = auto()
    ENCOUNTER_USED = auto()
    ABILITY_USED = auto()
    FIRST_ATTEMPT = auto()
    SCENARIO_WON = auto()
    ROUND_THREAT = auto()
    ROUND_HIT_POINTS = auto()
    CARD_DRAWN = auto()


TEMPLATES = {
    Event.SCENARIO: "{a:scenario-name}, attempt {b}.",
    Event.ROUND: "Round {a}.",
    Event.TURN: "{seat} begins a turn as {a:face}, with {b:hit point/hit points} and {c:card/cards}.",
    Event.VILLAIN_PHASE: "The villain phase begins.",
    Event.DRAWS: "{seat} draws {a:face}.",
    Event.DISCARDS: "{a:face} is discarded.",
    Event.TAKES: "{seat} takes {a:face} into hand.",
    Event.RESHUFFLES: "{seat} runs out of cards and shuffles a new deck.",
    Event.ACCELERATES: "The main scheme gains an acceleration token, and has {a}.",
    Event.DEALT: "{seat} is dealt a facedown encounter card.",
    Event.CHANGES: "{seat} changes form to {a:face}.",
    Event.PLAYS: "{seat} plays {a:face}.",
    Event.PLAYS_TO_MISSION: "{seat} plays {a:face} to the mission.",
    Event.SPENDS: "{seat} pays with {a:face}.",
    Event.USES: "{seat} uses {a:face}.",
    Event.RESOLVES: "{a:face} takes effect.",
    Event.ATTACHES: "{a:face} is attached to {b:face}.",
    Event.LEAVES: "{a:face} is removed from the game.",
    Event.READIES: "{a:face} readies.",
    Event.COUNTERS: "{a:face} now has {b:counter/counters}.",
    Event.ATTACKS: "{a:face} attacks {b:face}.",
    Event.THWARTS: "{a:face} thwarts {b:face}.",
    Event.SCHEMES: "{a:face} schemes against {seat}.",
    Event.DEFENDS: "{a:face} defends.",
    Event.BOOST: "The boost card is {a:face}, for +{b}.",
    Event.DAMAGE: "{a:face} takes {b} damage and has {c:hit point/hit points} left.",
    Event.HEALS: "{a:face} heals {b} and has {c:hit point/hit points}.",
    Event.THREAT: "{a:face} gains {b} threat and has {c}.",
    Event.RELIEF: "{a:face} loses {b} threat and has {c}.",
    Event.STATUS: "{a:face} gets a {b:status} card.",
    Event.SHEDS: "{a:face} was {b:status}: that cancels it, and the status goes.",
    Event.STEADY: "{a:face} is steady, so one {b:status} card does not stop it.",
    Event.DEFEATED: "{a:face} is defeated.",
    Event.REVEALS: "{seat} reveals {a:face}.",
    Event.CANCELLED: "{a:face} has no effect.",
    Event.BECOMES: "{a:face} is now in play.",
    Event.COMPLETED: "{a:face} is completed.",
    Event.GAME_ENDS: "{a:scenario-name} ends after {b:round/rounds}: {c:ending}.",
    Event.MISSION: "The mission is {a:mission-name}, under {b:overseer-name}.",
    Event.ATTEMPT: "{seat} makes mission attempt {a} with {b:ally/allies}.",
    Event.JOINS: "{a:face} takes part, with {b:face}.",
    Event.MISSION_ENDS: "{a:mission-name} is over: {b:fate}.",
    Event.LOG_MISSION: "Campaign log: {a:mission-name} is struck off, {c:fate}.",
    Event.LOG_OVERSEER: "Campaign log: {a:overseer-name} is struck off.",
    Event.LOG_HIT_POINTS: "Campaign log: {seat} has {a:hit point/hit points}.",
    Event.LOG_REWARD: "Campaign log: {seat} adds {a:face} to their deck.",
}
