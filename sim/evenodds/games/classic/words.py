"""The words of the Chance and Community Chest cards. A card with a trigger is kept."""

from enum import IntEnum, auto

from evenodds.kit.vocabulary import Vocabulary


class Trigger(IntEnum):
    IN_JAIL = auto()


class Effect(IntEnum):
    COLLECT = auto()
    PAY = auto()
    COLLECT_FROM_EACH = auto()
    PAY_EACH = auto()
    REPAIRS = auto()
    ADVANCE_TO = auto()
    MOVE_BACK = auto()
    NEAREST_RAILROAD = auto()
    NEAREST_UTILITY = auto()
    GO_TO_JAIL = auto()
    LEAVE_JAIL = auto()


VOCABULARY = Vocabulary(
    triggers={Trigger.IN_JAIL: "in jail"},
    effects={
        Effect.COLLECT: "collect {number}",
        Effect.PAY: "pay {number}",
        Effect.COLLECT_FROM_EACH: "collect {number} from each player",
        Effect.PAY_EACH: "pay {number} to each player",
        Effect.REPAIRS: "pay {number} a house and {number} a hotel",
        Effect.ADVANCE_TO: "advance to {space}",
        Effect.MOVE_BACK: "move back {number} [space/spaces]",
        Effect.NEAREST_RAILROAD: "advance to the nearest railroad at {number} times the rent",
        Effect.NEAREST_UTILITY: "advance to the nearest utility at {number} times a new roll",
        Effect.GO_TO_JAIL: "go to jail",
        Effect.LEAVE_JAIL: "leave jail",
    },
)

ONLY_WITH = {Effect.LEAVE_JAIL: Trigger.IN_JAIL}
