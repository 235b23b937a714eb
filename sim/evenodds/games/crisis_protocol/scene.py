"""Who and what an ability is about, in one integer, so that choices can be tried without touching the state."""

from enum import IntEnum, auto

from evenodds.engine.compiling import inline, kernel
from evenodds.games.crisis_protocol.components import NONE
from evenodds.games.crisis_protocol.state import Battle, Step
from evenodds.kit.agenda import PROGRAM, current, push

BITS = 5  # for a piece, a feature, a token or a price, plus 1
CARD_SHIFT = 48
EMPTY = 0  # every role is NONE


class Role(IntEnum):
    SEAT = 0  # whose ability it is
    SELF = auto()  # these four are numbered as in `Who`
    IT = auto()  # the character chosen
    ACTOR = auto()  # the character that the trigger is about
    PARTNER = auto()  # the second payer
    TERRAIN = auto()
    TOKEN = auto()
    PAID = auto()
    BLAME = auto()  # the seat whose effect caused the trigger


@inline
def role(scene: int, which: int) -> int:
    return (scene >> which * BITS & (1 << BITS) - 1) - 1


@inline
def cast(scene: int, which: int, value: int) -> int:
    return scene & ~((1 << BITS) - 1 << which * BITS) | value + 1 << which * BITS


@inline
def card_of(scene: int) -> int:
    return (scene >> CARD_SHIFT) - 1


@kernel
def scene_of(card: int, seat: int, piece: int) -> int:
    return cast(cast(card + 1 << CARD_SHIFT, Role.SEAT, seat), Role.SELF, piece)


@kernel
def begin(s: Battle, kind: int, seat: int, scene: int, piece: int) -> Step:
    """Push a frame. `seat` makes its choices."""
    frame: Step = push(s, kind, seat)
    frame.scene, frame.piece = scene, piece
    return frame


@kernel
def run(s: Battle, scene: int, at: int) -> None:
    seat = role(scene, Role.SEAT)
    begin(s, PROGRAM, seat if seat != NONE else s.priority, scene, NONE).at = at


@kernel
def run_ability(s: Battle, scene: int, at: int) -> None:
    """The flag has it start with nothing counted or rolled."""
    run(s, scene, at)
    current(s).flag = True
