"""The words in which attacks, superpowers, tactics and crises are written."""

from enum import IntEnum, auto

from evenodds.kit.vocabulary import Vocabulary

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


class Heading(IntEnum):
    TOWARD = auto()
    AWAY = auto()


def spelled(members: type[IntEnum]) -> dict[str, int]:
    return {each.name.lower().replace("_", "-"): each.value for each in members}


def _listed(members: type[IntEnum]) -> dict[int, str]:
    """Words that can stand in a list. Operations count from 1."""
    return {value + 1: word for word, value in spelled(members).items()}


MOVEMENT = "{who} {tool} [{heading}] [by opponent {d=1}]"

VOCABULARY = Vocabulary(
    triggers={each: each.name.lower().replace("_", " ") + " [for {filter+}]" for each in Trigger},
    conditions={
        Test.IS: "{who} is {filter+}",
        Test.ANY: "any {filter+}",
        Test.ATTACKING: "attacking",
        Test.DEFENDING: "defending",
        Test.DODGING: "dodging",
        Test.TYPE: "{type} attack",
        Test.USING: "using {attack}",
        Test.EXTRA: "extra attack",
        Test.SHOWS: "shows {faces+}",
        Test.LAST_ROLL: "last roll shows {faces+}",
        Test.DEALT: "damage dealt",
        Test.DOWN: "{who} went down",
        Test.BY_ENEMY: "by enemy",
        Test.BEHIND: "behind on points",
        Test.LED_BY: "led by {affiliation}",
        Test.SHARES_SECURE: "opponent contests the same secure",
        Test.EXCEEDS: "{amount} exceeds {amount}",
    },
    costs={
        Cost.POWER: "{number} [to {number}] power [with {filter+}]",
        Cost.ACTOR_POWER: "{number} power from actor",
        Cost.ACTION: "action",
        Cost.ONCE: "once a turn",
        Cost.ONCE_EACH: "once a turn each",
    },
    effects={
        Effect.CHOOSE: "choose [up to {c=amount}] {filter+} {block}",
        Effect.EACH: "each {filter+} {block}",
        Effect.CHOOSE_TERRAIN: "choose terrain {site*} {block}",
        Effect.EACH_CONTROLLED: "each controlled token {b=block}",
        Effect.SPEND: "{who} spends {c=number} [to {d=number}] power {b=block} [otherwise {e=block}]",
        Effect.KEEP: "{who} keeps {ability} until {until}",
        Effect.MARK: ["mark {who} this turn", "mark {who} this round {b=1}"],
        Effect.TAKE_MOVE: "take move action",
        Effect.TAKE_ATTACK: "take attack action",
        Effect.ATTACK: "{who} attacks [with {attack}] [from {who}] [against {filter+}] [at any range {e=1}]",
        Effect.READY: "ready {who}",
        Effect.FOLLOW: "{who} activates next",
        Effect.TAKE_TACTIC: "take another tactic",
        Effect.GAIN_POWER: "{who} gains {amount} power",
        Effect.LOSE_POWER: "{who} loses {amount} power",
        Effect.SUFFER: "{who} suffers {amount} damage",
        Effect.HEAL: "{who} heals {amount}",
        Effect.REDUCE: "reduce damage by {b=amount} [to at least {c=number}]",
        Effect.CONDITION: "{who} gains {conditions+}",
        Effect.SHAKE: ["{who} shakes one", "{who} shakes one of {conditions+}"],
        Effect.SHAKE_ALL: "{who} shakes all",
        Effect.TRAIT: "{who} gains {trait} [this round {c=1}]",
        Effect.BORROW: "{who} borrows power within {number}",
        Effect.TRANSFORM: "transform {who}",
        Effect.REVIVE: "revive {who}",
        Effect.KNOCK_OUT: "knock out {who}",
        Effect.ADD_DICE: "add {b=amount} die/dice",
        Effect.REROLL: "reroll {b=amount} die/dice [even fails {c=1}]",
        Effect.COUNT_FACE: "{c=face} counts {b=amount}",
        Effect.CRIT_DICE: "crits add {b=amount} die/dice",
        Effect.BLANK: "blank {b=amount} opposing die/dice",
        Effect.CHANGE_DIE: "change a die",
        Effect.FAIL_TO_CRIT: "turn a fail into a crit",
        Effect.COVER: "gain cover",
        Effect.REROLL_BOTH: "reroll both pools",
        Effect.RETARGET: "retarget to {who}",
        Effect.FIX_DEFENCE: "defence cannot be improved",
        Effect.RECHECK: "cancel attack when out of reach",
        Effect.ROLL: "roll {b=amount} die/dice for {c=faces+}",
        Effect.ADVANCE: f"advance {MOVEMENT}",
        Effect.PUSH: f"push {MOVEMENT}",
        Effect.THROW: f"throw {MOVEMENT}",
        Effect.PLACE: "place {who} within {number} [of {who}]",
        Effect.RETURN_GRUNT: "return grunt within {b=number}",
        Effect.THROW_TERRAIN: "throw terrain {b=tool}",
        Effect.DESTROY_TERRAIN: "destroy terrain",
        Effect.COLLIDE: "{who} collides with terrain",
        Effect.PICK_UP: "pick up token",
        Effect.PASS_TOKEN: "pass token to {who}",
        Effect.CONTROL: "take control",
        Effect.OWNER_DROPS: "owner places drop within {b=number}",
        Effect.DISCARD_TOKENS: "discard tokens of {who}",
        Effect.SCORE: "{who} scores {amount}",
    },
    terms={
        "filter": {
            Filter.NON: "non {filter}",
            Filter.CHARACTER: "character",
            Filter.ALLY: "ally",
            Filter.ENEMY: "enemy",
            Filter.OTHER: "other",
            Filter.IS: "{who}",
            Filter.WITHIN: "within {number} [of {who}]",
            Filter.WITHIN_PAID: "within paid",
            Filter.WITHIN_OF_FAMILY: "within {number} of self-or-grunt",
            Filter.WITHIN_OF_TOKEN: "within {number} of token",
            Filter.NEAR_SECURE: "within {number} of secure",
            Filter.SIZE: "up to size {number}",
            Filter.NO_LARGER: "no larger",
            Filter.THREAT: "up to threat {number}",
            Filter.INJURED: "injured",
            Filter.HOLDING: ["holding {a=1}", "holding {number}"],
            Filter.POWERED: "having {number} power",
            Filter.ACTIVE: "active",
            Filter.ACTIVATED: "activated",
            Filter.TRAIT: "{trait}",
            Filter.MEMBER: "in {affiliation}",
            Filter.NAMED: "named {alias}",
            Filter.LEADER: "leader",
            Filter.MARKED: "marked",
        },
        "site": {
            Site.WITHIN: "within {number} [of {who}]",
            Site.SIZE: "up to size {number}",
            Site.SMALLER: "smaller",
        },
        "amount": {
            Amount.NUMBER: ["{number}", f"any/all {{a={ALL}}}"],
            Amount.PAID: "paid",
            Amount.DEALT: "dealt",
            Amount.THAT_MANY: "that many",
            Amount.SUCCESSES: "successes",
            Amount.OWN_FACES: "own {face}",
            Amount.OPPOSING_FACES: "opposing {face}",
            Amount.SIZE: "size of {who}",
            Amount.TERRAIN_SIZE: "size of terrain",
            Amount.ROUND: "round number",
            Amount.TOKENS: "tokens of {who}",
            Amount.DEFENCE: "{type} defence",
            Amount.PER: "{number} per {filter+}",
        },
        "heading": {Heading.TOWARD: "toward {who}", Heading.AWAY: "away from {who}"},
        "faces": _listed(Face),
        "conditions": _listed(Condition),
    },
    words={
        "who": spelled(Who),
        "face": spelled(Face) | {f"{word}s": value for word, value in spelled(Face).items()},
        "trait": spelled(Trait),
        "type": spelled(AttackType),
        "tool": spelled(Tool),
        "until": spelled(Until),
    },
)
