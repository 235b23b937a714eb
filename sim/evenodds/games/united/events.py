"""What the rules report, and how a replay tells it."""

from enum import IntEnum, auto


class Event(IntEnum):
    JOINS = auto()
    LOCATION_DEALT = auto()
    STARTS = auto()
    VILLAIN_STARTS = auto()
    PLAN = auto()
    PLAN_SKIPPED = auto()
    PLAN_BURIED = auto()
    PLAN_KEPT = auto()
    VILLAIN_MOVES = auto()
    BAM = auto()
    ADDED = auto()
    OVERFLOW = auto()
    DISCARDED = auto()
    TRACK = auto()
    CRISIS_PLACED = auto()
    CRISIS_GIVEN = auto()
    CRISIS_REMOVED = auto()
    CRISIS_LIFTED = auto()
    THREAT_PLACED = auto()
    THREAT_ACTS = auto()
    THREAT_WORKED = auto()
    HENCHMAN_HIT = auto()
    THREAT_CLEARED = auto()
    PLAYS = auto()
    PLAYS_FACEDOWN = auto()
    IGNORES = auto()
    SPECIAL = auto()
    USES_LOCATION = auto()
    SUPER_CARD = auto()
    CANCELS = auto()
    PREVENTS = auto()
    MOVES = auto()
    DEFEATS = auto()
    RESCUES = auto()
    SHIFTS = auto()
    PAIR = auto()
    HITS = auto()
    BURNS = auto()
    HEALS = auto()
    VILLAIN_FALLS = auto()
    GAINS = auto()
    SPENDS = auto()
    DRAWS = auto()
    DISCARDS = auto()
    SEARCHES = auto()
    SWAPS = auto()
    FLIPPED = auto()
    DAMAGED = auto()
    SHRUGS = auto()
    KO = auto()
    RECOVERS = auto()
    REPLACED = auto()
    MISSION_REVEALED = auto()
    MISSION_DONE = auto()
    PRESSURE = auto()
    VULNERABLE = auto()
    TEMPO = auto()
    SCORES = auto()
    HAND_CARDS = auto()  # this and the next are only tallied, by round
    THREATS_LEFT = auto()
    SPECIAL_DRAWN = auto()  # only tallied


# A Hero is named by `c`, since a seat has three in solo and may replace its own.
TEMPLATES = {
    Event.JOINS: "Seat {a} plays {c:hero}.",
    Event.LOCATION_DEALT: "{a:location} is laid out with {b:Thug/Thugs} and {c:Civilian/Civilians}.",
    Event.STARTS: "{c:hero} starts in {a:location}.",
    Event.VILLAIN_STARTS: "{a:villain} starts in {b:location}.",
    Event.PLAN: "{b:villain} plays the Master Plan card {a:plan}.",
    Event.PLAN_SKIPPED: "  A Master Plan card is played facedown.",
    Event.PLAN_BURIED: "  The Master Plan card {a:plan} goes to the bottom.",
    Event.PLAN_KEPT: "  The Master Plan card {a:plan} stays on top.",
    Event.VILLAIN_MOVES: "  {b:villain} is now in {a:location}.",
    Event.BAM: "  BAM! {b:villain} strikes in {a:location}.",
    Event.ADDED: "  {a:location} gets {b:Thug/Thugs} and {c:Civilian/Civilians}.",
    Event.OVERFLOW: "  {a:location} overflows by {b}.",
    Event.DISCARDED: "  {a:location} loses {b:Thug/Thugs} and {c:Civilian/Civilians}.",
    Event.TRACK: "  The track is at {a}.",
    Event.CRISIS_PLACED: "  {a:location} gets {b:Crisis token/Crisis tokens}.",
    Event.CRISIS_GIVEN: "  {c:hero} gets {b:Crisis token/Crisis tokens}.",
    Event.CRISIS_REMOVED: "  A Crisis token leaves {a:location}.",
    Event.CRISIS_LIFTED: "  {c:hero} loses a Crisis token.",
    Event.THREAT_PLACED: "  The Threat {a:threat} is placed in {b:location}.",
    Event.THREAT_ACTS: "  The Threat {a:threat} takes effect.",
    Event.THREAT_WORKED: "  {c:hero} works on {a:threat}, which needs {b} more.",
    Event.HENCHMAN_HIT: "  {c:hero} hits {a:threat}, who has {b} Health left.",
    Event.THREAT_CLEARED: "  The Threat {a:threat} is cleared.",
    Event.PLAYS: "{c:hero} plays {a:card} and inherits {b:inherited}.",
    Event.PLAYS_FACEDOWN: "{c:hero} plays a card facedown and inherits {b:inherited}.",
    Event.IGNORES: "  {c:hero} ignores one {a:symbol} symbol.",
    Event.SPECIAL: "  {c:hero} uses {a:special}.",
    Event.USES_LOCATION: "  {c:hero} uses the effect of {a:location}.",
    Event.SUPER_CARD: "  {seat} plays {a:super-card}.",
    Event.CANCELS: "  Up to {a} damage is cancelled.",
    Event.PREVENTS: "  That is prevented.",
    Event.MOVES: "  {c:hero} moves to {a:location}.",
    Event.DEFEATS: "  {c:hero} defeats {b:Thug/Thugs} in {a:location}.",
    Event.RESCUES: "  {c:hero} rescues {b:Civilian/Civilians} in {a:location}.",
    Event.SHIFTS: "  {c:hero} shifts a token to {a:location}.",
    Event.PAIR: "  {c:hero} puts a pair of actions on {a:mission}.",
    Event.HITS: "  {c:hero} hits {a:villain}, who has {b} Health left.",
    Event.BURNS: "  {a:villain} is caught in it, and has {b} Health left.",
    Event.HEALS: "  {a:villain} heals to {b} Health.",
    Event.VILLAIN_FALLS: "  {a:villain} is defeated.",
    Event.GAINS: "  {c:hero} gains {b} {a:symbol} in tokens.",
    Event.SPENDS: "  {c:hero} spends one {a:symbol} token.",
    Event.DRAWS: "  {c:hero} draws {b:card/cards}.",
    Event.DISCARDS: "  {c:hero} discards {a:card}.",
    Event.SEARCHES: "  {c:hero} searches out {a:card}.",
    Event.SWAPS: "  {c:hero} swaps {a:card} for {b:card} in the Storyline.",
    Event.FLIPPED: "  {c:hero}'s {a:card} is turned facedown.",
    Event.DAMAGED: "  {c:hero} takes {b} damage.",
    Event.SHRUGS: "  {c:hero} ignores {b} damage.",
    Event.KO: "  {c:hero} is knocked out.",
    Event.RECOVERS: "{c:hero} stands up.",
    Event.REPLACED: "  {a:hero} takes over from {c:hero}.",
    Event.MISSION_REVEALED: "  The next Mission is {a:mission}.",
    Event.MISSION_DONE: "  The Mission {a:mission} is complete.",
    Event.PRESSURE: "  The Villain is Under Pressure.",
    Event.VULNERABLE: "  The Villain can now be damaged.",
    Event.TEMPO: "  The Villain's next turn moves by {a:Hero card/Hero cards}.",
    Event.SCORES: "  Team {a} scores {b}, and has {c}.",
}
