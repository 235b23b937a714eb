"""The words of the Rivals cards. A card with a trigger is kept until its owner plays it."""

from enum import IntEnum, auto

from evenodds.kit.vocabulary import Vocabulary


class Trigger(IntEnum):
    OWES_RENT = auto()
    IS_OWED_RENT = auto()
    AGAINST_A_CARD = auto()


class Effect(IntEnum):
    COLLECT = auto()
    PAY = auto()
    COLLECT_FROM_RIVAL = auto()
    PAY_RIVAL = auto()
    ADVANCE_TO = auto()
    MOVE_BACK = auto()
    GO_TO_JAIL = auto()
    STEAL = auto()
    SWAP = auto()
    CLAIM = auto()
    FREE = auto()
    MULTIPLY_RENT = auto()
    SKIP_RENT = auto()
    CANCEL = auto()


VOCABULARY = Vocabulary(
    triggers={
        Trigger.OWES_RENT: "when you owe rent",
        Trigger.IS_OWED_RENT: "when you are owed rent",
        Trigger.AGAINST_A_CARD: "against a card",
    },
    effects={
        Effect.COLLECT: "collect {number}",
        Effect.PAY: "pay {number}",
        Effect.COLLECT_FROM_RIVAL: "collect {number} from your rival",
        Effect.PAY_RIVAL: "pay {number} to your rival",
        Effect.ADVANCE_TO: "advance to {space}",
        Effect.MOVE_BACK: "move back {number} [space/spaces]",
        Effect.GO_TO_JAIL: "go to jail",
        Effect.STEAL: "steal a property",
        Effect.SWAP: "swap a property",
        Effect.CLAIM: "claim an unowned property",
        Effect.FREE: "free a rival's/rival\u2019s property",
        Effect.MULTIPLY_RENT: "multiply the rent by {number}",
        Effect.SKIP_RENT: "skip the rent",
        Effect.CANCEL: "cancel it",
    },
)

ONLY_WITH = {
    Effect.SKIP_RENT: Trigger.OWES_RENT,
    Effect.MULTIPLY_RENT: Trigger.IS_OWED_RENT,
    Effect.CANCEL: Trigger.AGAINST_A_CARD,
}
