"""Suffering damage, going down, and dropping what was held."""

from enum import IntEnum, auto

from evenodds.engine.choices import first, second
from evenodds.engine.compiling import kernel
from evenodds.engine.events import Log, emit
from evenodds.engine.primitives import lowest_bit
from evenodds.games.crisis_protocol.battlefield import put_token
from evenodds.games.crisis_protocol.components import NONE, CrisisRules, Kind
from evenodds.games.crisis_protocol.narration import Event, square_of, tell, tell_place
from evenodds.games.crisis_protocol.objectives import hand_token
from evenodds.games.crisis_protocol.scene import Role, begin, card_of, role
from evenodds.games.crisis_protocol.state import Battle, Step, Task, stamina_left, stands, suffers_from
from evenodds.games.crisis_protocol.triggers import announce, fire
from evenodds.games.crisis_protocol.vitals import gain_power
from evenodds.games.crisis_protocol.words import Condition, Trait, Trigger
from evenodds.kit.agenda import ask, pop
from evenodds.kit.limits import limited
from evenodds.kit.sets import has

DROP_RANGE = 2


class Harm(IntEnum):
    """The steps of a DAMAGE frame."""

    THREATENED = 0
    SUFFERED = auto()
    GOING_DOWN = auto()
    DROPPING = auto()
    LAST_CHANCE = auto()
    DOWN = auto()
    OVER = auto()


@kernel
def culprit(rules: CrisisRules, scene: int) -> int:
    """The seat whose effect this is. Crises and conditions belong to neither."""
    card = card_of(scene)
    return NONE if card == NONE or rules.cards[card].kind == Kind.CRISIS else role(scene, Role.SEAT)


@kernel
def inflict(s: Battle, scene: int, piece: int, amount: int) -> None:
    """When it has resolved, `that_many` is the damage suffered."""
    begin(s, Task.DAMAGE, 0, scene, piece).amount = limited(s, amount)


@kernel
def innermost(s: Battle, kind: int) -> int:
    """The depth of the nearest frame of a kind, or NONE."""
    depth = s.depth - 1
    while depth >= 0 and s.frames[depth].kind != kind:
        depth -= 1
    return depth


@kernel
def knock_out(s: Battle, rules: CrisisRules, scene: int, piece: int) -> None:
    s.pieces[piece].injured = 1
    s.pieces[piece].damage += stamina_left(s, rules, piece)
    begin(s, Task.DAMAGE, 0, scene, piece).at = Harm.GOING_DOWN


@kernel
def _suffer(s: Battle, rules: CrisisRules, frame: Step, log: Log) -> None:
    """Damage is capped at the stamina left. From an enemy effect it gives as much Power."""
    piece, blame = frame.piece, culprit(rules, frame.scene)
    frame.amount = min(frame.amount, stamina_left(s, rules, piece)) if stands(s, piece) else 0
    if frame.amount <= 0:
        frame.at = Harm.OVER
        return
    s.pieces[piece].damage += frame.amount
    tell(s, log, Event.SUFFERS, piece, frame.amount, stamina_left(s, rules, piece))
    by_attack = frame.flag
    if blame == 1 - s.pieces[piece].seat and not (by_attack and suffers_from(s, piece, Condition.JUDGMENT)):
        gain_power(s, rules, piece, frame.amount, log)
    if stamina_left(s, rules, piece) > 0:
        frame.at = Harm.OVER
    if has(s.listening, Trigger.DAMAGED):
        announce(s, Trigger.DAMAGED, piece, NONE, blame)


@kernel
def _leaves(s: Battle, piece: int) -> bool:
    return s.pieces[piece].injured != 0 or has(s.pieces[piece].traits, Trait.GRUNT)


@kernel
def _go_down(s: Battle, rules: CrisisRules, frame: Step, log: Log) -> None:
    piece, each, victor = frame.piece, s.pieces[frame.piece], role(frame.scene, Role.SELF)
    emit(log, Event.FELL, each.seat, square_of(s, piece))
    if not _leaves(s, piece):
        s.dazed |= 1 << piece
        each.power = each.power if rules.dazed_keep_power else 0
        tell(s, log, Event.DAZED, piece)
    else:
        s.on_table &= ~(1 << piece)
        tell(s, log, Event.KNOCKED_OUT, piece)
        if each.kin != NONE and not has(each.traits, Trait.GRUNT):
            s.on_table &= ~(1 << each.kin)
        if s.sides[each.seat].leader == piece:
            s.sides[each.seat].leader = NONE
    if culprit(rules, frame.scene) == 1 - each.seat and stands(s, victor):
        announce(s, Trigger.DOWNED_ENEMY, victor, piece, 1 - each.seat)


@kernel
def advance_damage(s: Battle, rules: CrisisRules, frame: Step, log: Log) -> None:
    step, piece = frame.at, frame.piece
    frame.at += 1
    if step == Harm.THREATENED:
        if frame.amount > 0 and stands(s, piece) and has(s.listening, Trigger.WOULD_SUFFER):
            announce(s, Trigger.WOULD_SUFFER, piece, NONE, culprit(rules, frame.scene))
    elif step == Harm.SUFFERED:
        _suffer(s, rules, frame, log)
    elif step == Harm.GOING_DOWN:
        fire(s, Trigger.GOING_DOWN, piece)
    elif step == Harm.DROPPING:
        if s.pieces[piece].tokens:
            begin(s, Task.DROP, 1 - s.pieces[piece].seat, frame.scene, piece).amount = DROP_RANGE
            fire(s, Trigger.WOULD_DROP, piece)
    elif step == Harm.LAST_CHANCE:
        if _leaves(s, piece):
            fire(s, Trigger.WOULD_BE_REMOVED, piece)
    elif step == Harm.DOWN:
        if stamina_left(s, rules, piece) <= 0:
            _go_down(s, rules, frame, log)
    else:
        s.that_many = max(frame.amount, 0)
        pop(s)


@kernel
def advance_drop(s: Battle, frame: Step) -> None:
    if s.pieces[frame.piece].tokens:
        ask(s, frame.seat)
    else:
        pop(s)


@kernel
def drop_token(s: Battle, rules: CrisisRules, frame: Step, choice: int, log: Log) -> None:
    token = lowest_bit(s.pieces[frame.piece].tokens)
    hand_token(s, token, NONE, log)
    put_token(s, rules, token, first(choice), second(choice))
    tell_place(s, log, Event.DROPS, frame.piece, first(choice), second(choice))
