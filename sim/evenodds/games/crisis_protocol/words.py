"""The game's terms, and the operations that cards are compiled to."""

from enum import IntEnum, auto

ALL = 99  # as an amount: as many as there are


class Face(IntEnum):
    CRIT = 0
    WILD = auto()
    HIT = auto()
    BLOCK = auto()
    BLANK = auto()
    FAIL = auto()


class Condition(IntEnum):
    BLEED = 0
    HEX = auto()
    INCINERATE = auto()
    JUDGMENT = auto()
    POISON = auto()
    ROOT = auto()
    SHOCK = auto()
    SLOW = auto()
    STAGGER = auto()
    STUN = auto()


class Trait(IntEnum):
    FLIGHT = 0
    WALL_CRAWLER = auto()
    STEALTH = auto()
    GRUNT = auto()
    NO_OBJECTIVES = auto()
    IMMOVABLE = auto()  # by any effect of either player
    STEADFAST = auto()  # not pushed or advanced by mystic attacks or enemy superpowers
    ONE_MOVE = auto()  # one move action in an activation
    TACTIC_SURCHARGE = auto()


class AttackType(IntEnum):
    PHYSICAL = 0
    ENERGY = auto()
    MYSTIC = auto()


class Tool(IntEnum):
    SHORT = 0
    MEDIUM = auto()
    LONG = auto()


class Until(IntEnum):
    GAME = 0
    ROUND = auto()
    TURN = auto()
    ACTIVATION = auto()
    NEXT_ACTIVATION = auto()
    ATTACK = auto()
    NEXT_ATTACK = auto()
    NEXT_ACTION = auto()
    COLLISION = auto()
    USED = auto()


class Who(IntEnum):
    """The first four are the characters that a scene holds."""

    SELF = 1
    IT = auto()
    ACTOR = auto()
    PARTNER = auto()
    ATTACKER = auto()
    DEFENDER = auto()
    OPPONENT = auto()
    PARENT = auto()
    OWN_GRUNT = auto()


class Trigger(IntEnum):
    USE = auto()
    SETUP = auto()
    POWER_PHASE = auto()
    SCORING = auto()
    CLEANUP = auto()
    INTERACT = auto()
    ACTIVATION_START = auto()
    ACTIVATION_END = auto()
    MOVING = auto()
    MOVED = auto()
    TARGETING = auto()
    TARGETED = auto()
    POOL = auto()
    ROLLED = auto()
    MODIFY = auto()
    MODIFY_OPPOSING = auto()
    MODIFIED = auto()
    AFTER_ROLL = auto()
    BEFORE_DAMAGE = auto()
    AFTER_ATTACK = auto()
    AFTER_ATTACKED = auto()
    COLLIDING = auto()
    WOULD_SUFFER = auto()
    DAMAGED = auto()
    GOING_DOWN = auto()
    WOULD_DROP = auto()
    WOULD_BE_REMOVED = auto()
    DOWNED_ENEMY = auto()
    PAID_SUPERPOWER = auto()
    PAID_TACTIC = auto()
    LOST_POWER = auto()
    DESTROYED_TERRAIN = auto()


class Filter(IntEnum):
    NON = auto()
    CHARACTER = auto()
    ALLY = auto()
    ENEMY = auto()
    OTHER = auto()
    IS = auto()
    WITHIN = auto()
    WITHIN_PAID = auto()
    WITHIN_OF_FAMILY = auto()
    WITHIN_OF_TOKEN = auto()
    NEAR_SECURE = auto()
    SIZE = auto()
    NO_LARGER = auto()
    THREAT = auto()
    INJURED = auto()
    HOLDING = auto()
    POWERED = auto()
    ACTIVE = auto()
    ACTIVATED = auto()
    TRAIT = auto()
    MEMBER = auto()
    NAMED = auto()
    LEADER = auto()
    MARKED = auto()
    LEADERSHIP = auto()  # on its card, in use or not


class Site(IntEnum):
    WITHIN = auto()
    SIZE = auto()
    SMALLER = auto()


class Amount(IntEnum):
    NUMBER = auto()
    PAID = auto()
    DEALT = auto()
    THAT_MANY = auto()
    SUCCESSES = auto()
    OWN_FACES = auto()
    OPPOSING_FACES = auto()
    SIZE = auto()
    TERRAIN_SIZE = auto()
    ROUND = auto()
    TOKENS = auto()
    DEFENCE = auto()
    PER = auto()


class Test(IntEnum):
    IS = auto()
    ANY = auto()
    ATTACKING = auto()
    DEFENDING = auto()
    DODGING = auto()
    TYPE = auto()
    USING = auto()
    EXTRA = auto()
    SHOWS = auto()
    LAST_ROLL = auto()
    DEALT = auto()
    DOWN = auto()
    BY_ENEMY = auto()
    BEHIND = auto()
    LED_BY = auto()
    SHARES_SECURE = auto()
    EXCEEDS = auto()


class Cost(IntEnum):
    POWER = auto()
    ACTOR_POWER = auto()
    ACTION = auto()
    ONCE = auto()
    ONCE_EACH = auto()


class Effect(IntEnum):
    """In groups, each of which has its own dispatch."""

    CHOOSE = auto()
    EACH = auto()
    CHOOSE_TERRAIN = auto()
    EACH_CONTROLLED = auto()
    SPEND = auto()
    KEEP = auto()
    MARK = auto()
    TAKE_MOVE = auto()
    TAKE_ATTACK = auto()
    ATTACK = auto()
    READY = auto()
    FOLLOW = auto()
    TAKE_TACTIC = auto()

    GAIN_POWER = auto()
    LOSE_POWER = auto()
    SUFFER = auto()
    HEAL = auto()
    REDUCE = auto()
    CONDITION = auto()
    SHAKE = auto()
    SHAKE_ALL = auto()
    TRAIT = auto()
    BORROW = auto()
    TRANSFORM = auto()
    REVIVE = auto()
    KNOCK_OUT = auto()

    ADD_DICE = auto()
    REROLL = auto()
    COUNT_FACE = auto()
    CRIT_DICE = auto()
    BLANK = auto()
    CHANGE_DIE = auto()
    FAIL_TO_CRIT = auto()
    COVER = auto()
    REROLL_BOTH = auto()
    RETARGET = auto()
    FIX_DEFENCE = auto()
    RECHECK = auto()
    ROLL = auto()

    ADVANCE = auto()
    PUSH = auto()
    THROW = auto()
    PLACE = auto()
    RETURN_GRUNT = auto()
    THROW_TERRAIN = auto()
    DESTROY_TERRAIN = auto()
    COLLIDE = auto()

    PICK_UP = auto()
    PASS_TOKEN = auto()
    CONTROL = auto()
    OWNER_DROPS = auto()
    DISCARD_TOKENS = auto()
    SCORE = auto()


# Those that leave a number for "that many".
COUNTING_EFFECTS = (
    Effect.GAIN_POWER,
    Effect.LOSE_POWER,
    Effect.SUFFER,
    Effect.HEAL,
    Effect.REROLL,
    Effect.BLANK,
    Effect.PUSH,
    Effect.THROW,
)


class Heading(IntEnum):
    TOWARD = auto()
    AWAY = auto()


def spelled(members: type[IntEnum]) -> dict[str, int]:
    return {each.name.lower().replace("_", "-"): each.value for each in members}
