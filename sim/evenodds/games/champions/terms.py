"""The game's terms as numbers: kinds of card, zones, keywords, and the operations of its abilities."""

from enum import IntEnum, auto


class Kind(IntEnum):
    """A bit each, so that a phrase can name several."""

    HERO = 1 << 0
    ALTER_EGO = 1 << 1
    ALLY = 1 << 2
    EVENT = 1 << 3
    UPGRADE = 1 << 4
    SUPPORT = 1 << 5
    RESOURCE = 1 << 6
    VILLAIN = 1 << 7
    MINION = 1 << 8
    MAIN_SCHEME = 1 << 9
    SIDE_SCHEME = 1 << 10
    TREACHERY = 1 << 11
    ATTACHMENT = 1 << 12
    ENVIRONMENT = 1 << 13
    OBLIGATION = 1 << 14


IDENTITY = Kind.HERO | Kind.ALTER_EGO
FRIEND = IDENTITY | Kind.ALLY
ENEMY = Kind.VILLAIN | Kind.MINION
CHARACTER = FRIEND | ENEMY
SCHEME = Kind.MAIN_SCHEME | Kind.SIDE_SCHEME
PLAYER_CARD = FRIEND | Kind.EVENT | Kind.UPGRADE | Kind.SUPPORT | Kind.RESOURCE
ANY_CARD = (1 << len(Kind)) - 1


class Zone(IntEnum):
    REMOVED = 0
    ASIDE = auto()
    RESOLVING = auto()  # being played, revealed or turned up as a boost
    TUCKED = auto()  # facedown under its host
    VICTORY = auto()
    PLAY = auto()  # this and those after it are piles
    MISSION = auto()
    BOOST = auto()
    ENCOUNTER_DECK = auto()
    ENCOUNTER_DISCARD = auto()
    DECK = auto()  # this and those after it are a pile for each seat
    HAND = auto()
    DISCARD = auto()
    DEALT = auto()


class Place(IntEnum):
    """Where a phrase looks for cards."""

    PLAY = 0
    HAND = auto()
    MISSION = auto()
    DECK = auto()
    DISCARD = auto()
    DECK_OR_DISCARD = auto()
    ANY_DISCARD = auto()
    ENCOUNTER_DECK = auto()
    ENCOUNTER_DISCARD = auto()
    ENCOUNTER_PILES = auto()
    RESERVE = auto()
    ANY_AREA = auto()  # where "find" looks
    TUCKED = auto()
    HANDLED = auto()  # discarded, chosen or looked at by this ability


_OWN_PILES = (Zone.DECK, Zone.DISCARD)
_ENCOUNTER_PILES = (Zone.ENCOUNTER_DECK, Zone.ENCOUNTER_DISCARD)
ZONES_OF = {
    Place.DECK: (Zone.DECK,),
    Place.DISCARD: (Zone.DISCARD,),
    Place.DECK_OR_DISCARD: _OWN_PILES,
    Place.ANY_DISCARD: (Zone.DISCARD,),
    Place.ENCOUNTER_DECK: (Zone.ENCOUNTER_DECK,),
    Place.ENCOUNTER_DISCARD: (Zone.ENCOUNTER_DISCARD,),
    Place.ENCOUNTER_PILES: _ENCOUNTER_PILES,
    Place.RESERVE: (Zone.ASIDE,),
    Place.ANY_AREA: (*_OWN_PILES, *_ENCOUNTER_PILES, Zone.ASIDE, Zone.PLAY, Zone.HAND),
    Place.TUCKED: (Zone.TUCKED,),
}


class Icon(IntEnum):
    ENERGY = 0
    MENTAL = auto()
    PHYSICAL = auto()
    WILD = auto()


class Stat(IntEnum):
    ATK = 0
    THW = auto()
    SCH = auto()
    DEF = auto()
    REC = auto()
    HP = auto()
    HAND_SIZE = auto()
    RETALIATE = auto()
    ALLY_LIMIT = auto()
    TARGET = auto()  # the threat that completes a main scheme
    ACCELERATION = auto()
    HAZARD = auto()
    AMPLIFY = auto()
    CRISIS = auto()


class Keyword(IntEnum):
    """Bit positions. The first three are also the marks of an attack."""

    PIERCING = 0
    OVERKILL = auto()
    RANGED = auto()
    GUARD = auto()
    PATROL = auto()
    QUICKSTRIKE = auto()
    VILLAINOUS = auto()
    SURGE = auto()
    TOUGHNESS = auto()
    STALWART = auto()
    STEADY = auto()
    PERMANENT = auto()
    SETUP = auto()
    VICTORY = auto()
    RESTRICTED = auto()
    UNIQUE = auto()
    # The rest stand for sentences that several cards print.
    NEMESIS = auto()
    SET_ASIDE = auto()
    FOLLOWS_FIRST_PLAYER = auto()
    INVULNERABLE = auto()  # cannot take damage
    LOCKED = auto()  # threat cannot be removed
    UNDYING = auto()  # counts as having at least 1 hit point
    BLANK = auto()
    FACEUP_DECK = auto()
    PLAY_FROM_DECK = auto()  # once per phase, for 1 less
    WILD_ICON = auto()
    DISTINCT_ICONS = auto()  # in a mission attempt
    NO_THWART = auto()
    NO_ATTACK = auto()


class Mark(IntEnum):
    """What is true of an attack, or of other work on the agenda."""

    PIERCING = 1 << 0
    OVERKILL = 1 << 1
    RANGED = 1 << 2
    BASIC = 1 << 3
    DEFEATED = 1 << 4
    DAMAGED = 1 << 5
    UNDEFENDED = 1 << 6
    FROM_ATTACK = 1 << 7
    CONSEQUENTIAL = 1 << 8
    CANCELLED = 1 << 9
    MUTED = 1 << 10  # its When Revealed is cancelled
    SURGES = 1 << 11
    ATTACKING = 1 << 12
    SCHEMING = 1 << 13
    BLOCKED = 1 << 19  # by a basic defense
    AT_MISSION = 1 << 15
    OPTIONAL = 1 << 16
    FORCED_ONLY = 1 << 17
    ARRIVED = 1 << 18
    FROM_DECK = 1 << 14  # revealed from the encounter deck


ATTACK_KEYWORDS = Mark.PIERCING | Mark.OVERKILL | Mark.RANGED


class Condition(IntEnum):
    """A status card."""

    STUNNED = 0
    CONFUSED = auto()
    TOUGH = auto()


class Mode(IntEnum):
    OPTIONAL = 0
    FORCED = auto()
    FROM_HAND = auto()


class Period(IntEnum):
    PHASE = auto()
    ROUND = auto()
    VILLAIN_PHASE = auto()  # until the next one begins


class Label(IntEnum):
    ATTACK = 1 << 0
    THWART = 1 << 1
    DEFENSE = 1 << 2


class Watch(IntEnum):
    """What changes often, and so makes stats stale only if a constant in play asks about it."""

    DAMAGE = 1 << 0
    DECKS = 1 << 1
    ANYTHING = 1 << 2  # what few cards read, such as counters or exhaustion: looked at after every step
    MAIN_THREAT = 1 << 3
    SIDE_THREAT = 1 << 4


class Measure(IntEnum):
    MOST_HP = auto()
    LEAST_HP = auto()
    MOST_THW = auto()
    MOST_ICONS = auto()
    HIGHEST_PLACE = auto()  # in a discard pile


class Trigger(IntEnum):
    CONSTANT = auto()
    ACTION = auto()
    RESOURCE = auto()
    SETUP = auto()
    SPECIAL = auto()
    WHEN_PLAYED = auto()
    WHEN_DRAWN = auto()
    WHEN_REVEALED = auto()
    WHEN_DEFEATED = auto()
    WHEN_FAILED = auto()
    BOOST = auto()
    MISSION_RESPONSE = auto()
    WOULD_ATTACK = auto()  # from here on, each is a window that any card may answer
    WOULD_SCHEME = auto()
    ATTACKS = auto()
    SCHEMES = auto()
    ATTACKED = auto()
    SCHEMED = auto()
    ACTIVATED = auto()
    THWARTED = auto()
    DEFENDED = auto()
    RECOVERED = auto()
    WOULD_TAKE = auto()
    TOOK = auto()
    WOULD_FALL = auto()
    FALLS = auto()
    FELL = auto()
    WOULD_PLACE = auto()
    PLACED = auto()
    COMPLETED = auto()
    COUNTED = auto()
    ENTERED = auto()
    PLAYED = auto()
    REVEALING = auto()
    CHANGES = auto()
    CHANGED = auto()
    USED = auto()
    TURN_BEGAN = auto()
    VILLAIN_PHASE = auto()
    STEP_ONE = auto()
    ROUND_ENDS = auto()


class Target(IntEnum):
    YOU = 0  # also what a phrase with no target means
    SELF = auto()
    HOST = auto()
    IT = auto()
    ATTACKER = auto()
    VILLAIN = auto()
    MAIN_SCHEME = auto()
    MISSION = auto()
    FIRST_PLAYER = auto()
    TOP_CARD = auto()
    NAMED = auto()
    ONE = auto()  # from here on, each describes cards by kind, filters and place
    EACH = auto()
    RANDOM = auto()
    FIRST = auto()
    UP_TO = auto()
    EVERY = auto()  # one at a time, in the order that the player picks


class Filter(IntEnum):
    TRAIT = auto()
    EITHER_TRAIT = auto()
    NAMED = auto()
    NOT_NAMED = auto()
    WITHOUT_TRAIT = auto()
    YOURS = auto()
    OWNED = auto()
    OTHER = auto()
    NOT_SELF = auto()
    ICON = auto()
    KEYWORD = auto()
    STATUS = auto()
    EXHAUSTED = auto()
    DAMAGED = auto()
    STANDING = auto()
    SIGNATURE = auto()
    YOUR_NEMESIS = auto()
    THIS_SET = auto()
    ITS_SET = auto()
    ON_IT = auto()
    CARRYING = auto()
    IN_DECK = auto()
    NEW_NAME = auto()
    FOR_ALLY = auto()
    KINDRED = auto()


class Quantity(IntEnum):
    NUMBER = auto()
    COUNT = auto()
    TOKENS = auto()
    COUNTERS = auto()
    STAT = auto()
    PRINTED_HP = auto()
    HP_LEFT = auto()
    ICONS = auto()
    ICON_TYPES = auto()
    BOOST_ICONS = auto()
    THAT_MUCH = auto()
    SPENT = auto()
    HAND_SHORT = auto()


class Test(IntEnum):
    EXISTS = auto()
    IS = auto()
    AT_LEAST = auto()
    FORM = auto()
    PAID_WITH = auto()
    PAID_WITH_CARD = auto()
    TOP_CARD = auto()
    MARKED = auto()
    DONE = auto()
    FINAL_STEP = auto()
    FIRST_PLAY = auto()
    EXPERT = auto()


class Do(IntEnum):
    """Effects and costs. Slot `a` is the target, `b` the amount and `c` whatever else is needed."""

    DAMAGE = auto()
    SUFFER = auto()
    ATTACK = auto()
    THWART = auto()
    REMOVE_THREAT = auto()
    PLACE_THREAT = auto()
    HEAL = auto()
    STATUS = auto()
    READY = auto()
    EXHAUST = auto()
    ADD_COUNTERS = auto()
    SPEND_COUNTERS = auto()
    MODIFY = auto()
    GRANT = auto()
    GRANT_TRAIT = auto()
    DRAW = auto()  # from here on, they concern a player
    MILL = auto()
    LOOK = auto()
    INDIRECT = auto()
    DEAL_ENCOUNTER = auto()
    DISCOUNT = auto()
    GIVE = auto()
    DISCARD = auto()  # from here on, they move a card
    TO_HAND = auto()
    TO_TOP = auto()
    SWAP = auto()
    SHUFFLE_IN = auto()
    REMOVE = auto()
    PUT_INTO_PLAY = auto()
    HIRE = auto()
    REVEAL = auto()
    DEAL = auto()
    TUCK = auto()
    TO_MISSION = auto()
    ATTACH = auto()  # from here on, they direct a card
    ACTIVATE = auto()
    FLIP = auto()
    TRANSFORM = auto()
    MAKE_ACTIVE = auto()
    DEFEND = auto()
    SCHEME_ONTO = auto()
    SPECIAL = auto()
    FOR = auto()
    CHOOSE = auto()
    SURGE = auto()  # from here on, they have no target
    CANCEL = auto()
    PREVENT = auto()
    CAP = auto()
    STRENGTHEN = auto()
    ATTACK_GAINS = auto()
    EXTRA_BOOST = auto()
    AFTERWARDS = auto()
    LABEL = auto()
    SPEND = auto()
    GENERATE = auto()
    DIG = auto()
    MILL_ENCOUNTER = auto()
    REVEAL_TOP = auto()
    ACCELERATE = auto()
    NEXT_VILLAIN = auto()
    NEXT_STAGE = auto()
    END_GAME = auto()
    CREATE = auto()
    ATTEMPT = auto()
    MISSION_DISCOUNT = auto()


class Choice(IntEnum):
    PASS = auto()  # end the turn, decline, or stop picking
    PLAY = auto()  # card, ability (0 for none), 1 to play it to the mission
    USE = auto()  # card, ability
    ATTACK = auto()  # character, enemy (0 only to shed a status card)
    THWART = auto()  # character, scheme (likewise)
    RECOVER = auto()
    CHANGE_FORM = auto()
    SPEND = auto()  # card, its resource ability (0 to discard it from hand)
    PICK = auto()  # card
    REWARD = auto()  # face


class Ending(IntEnum):
    VILLAIN_DEFEATED = auto()
    SCHEME_COMPLETED = auto()
    HEROES_DEFEATED = auto()
    NO_ENCOUNTER_CARDS = auto()
    MISSION_FAILED = auto()
    CAMPAIGN_WON = auto()
    OUT_OF_RETRIES = auto()
    PROFESSOR_LOST = auto()


class Fate(IntEnum):
    """Of a mission or an Overseer in the campaign log."""

    UNSEEN = 0
    DEFEATED = auto()
    NOT_DEFEATED = auto()
