"""The words of cards and superpowers."""

from enum import IntEnum, auto

from evenodds.kit.vocabulary import Vocabulary


class Trigger(IntEnum):
    TURN_START = auto()
    OWN_ROLL = auto()
    ANY_ROLL = auto()
    VILLAINS_SPACE = auto()
    TARGETED = auto()
    ALWAYS = auto()


class Test(IntEnum):
    POWER_AT_LEAST = auto()
    LOCATIONS_AT_LEAST = auto()


class Effect(IntEnum):
    COLLECT = auto()
    LOSE = auto()
    LOSE_LOCATIONS = auto()
    ADVANCE_TO = auto()
    ADVANCE_TO_UNSAVED = auto()
    GO_TO_JAIL = auto()
    SAVE_FREE = auto()
    TAKE = auto()
    REACTIVATE = auto()
    HIT = auto()
    SWAP = auto()
    EXTRA_STEPS = auto()
    REROLL = auto()
    DRAW_MORE = auto()
    CANCEL = auto()
    COPY = auto()


VOCABULARY = Vocabulary(
    triggers={
        Trigger.TURN_START: "at the start of your turn",
        Trigger.OWN_ROLL: "after your roll",
        Trigger.ANY_ROLL: "after any roll",
        Trigger.VILLAINS_SPACE: "on a villains space",
        Trigger.TARGETED: "when targeted",
        Trigger.ALWAYS: "always",
    },
    conditions={
        Test.POWER_AT_LEAST: "at least {number} power",
        Test.LOCATIONS_AT_LEAST: "at least {number} location/locations",
    },
    effects={
        Effect.COLLECT: "collect {number} [power]",
        Effect.LOSE: "lose {number} [power]",
        Effect.LOSE_LOCATIONS: "lose {number} location/locations",
        Effect.ADVANCE_TO: "advance to {space}",
        Effect.ADVANCE_TO_UNSAVED: "advance to the next unsaved location",
        Effect.GO_TO_JAIL: "go to jail",
        Effect.SAVE_FREE: "save a location for free",
        Effect.TAKE: "take {number} [power] from a rival",
        Effect.REACTIVATE: "reactivate your superpower",
        Effect.HIT: "hit {number} rolled hero/heroes {block}",
        Effect.SWAP: "swap two heroes",
        Effect.EXTRA_STEPS: "advance up to {number} extra space/spaces",
        Effect.REROLL: "force a re-roll",
        Effect.DRAW_MORE: "draw {number} cards and play one",
        Effect.CANCEL: "cancel it",
        Effect.COPY: "copy an active superpower",
    },
)

# These effects change the moment that triggered them, so they make sense nowhere else.
ONLY_WITH = {
    Effect.EXTRA_STEPS: Trigger.OWN_ROLL,
    Effect.REROLL: Trigger.ANY_ROLL,
    Effect.DRAW_MORE: Trigger.VILLAINS_SPACE,
    Effect.CANCEL: Trigger.TARGETED,
    Effect.COPY: Trigger.ALWAYS,
}
