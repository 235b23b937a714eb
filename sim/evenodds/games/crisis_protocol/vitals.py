"""Power and special conditions."""

from evenodds.engine.compiling import kernel
from evenodds.engine.events import Log
from evenodds.engine.primitives import lowest_bit
from evenodds.games.crisis_protocol.battlefield import within
from evenodds.games.crisis_protocol.components import CrisisRules
from evenodds.games.crisis_protocol.narration import Event, tell
from evenodds.games.crisis_protocol.state import Battle, profile, suffers_from, team
from evenodds.games.crisis_protocol.triggers import fire
from evenodds.games.crisis_protocol.words import Condition, Trait, Trigger
from evenodds.kit.sets import has


@kernel
def gain_power(s: Battle, rules: CrisisRules, piece: int, amount: int, log: Log) -> int:
    each = s.pieces[piece]
    amount = min(
        amount, rules.max_power - each.power, 1 if suffers_from(s, piece, Condition.STUN) else amount
    )
    if amount <= 0 or has(each.traits, Trait.GRUNT):
        return 0
    each.power += amount
    tell(s, log, Event.GAINS_POWER, piece, amount, each.power)
    return amount


@kernel
def lose_power(s: Battle, piece: int, amount: int, log: Log) -> int:
    each = s.pieces[piece]
    amount = min(amount, each.power)
    if amount <= 0:
        return 0
    each.power -= amount
    tell(s, log, Event.LOSES_POWER, piece, amount, each.power)
    fire(s, Trigger.LOST_POWER, piece)
    return amount


@kernel
def _lenders(s: Battle, rules: CrisisRules, piece: int) -> int:
    each, found = s.pieces[piece], 0
    for other in range(s.piece_count if each.borrows_within else 0):
        if (
            other != piece
            and has(team(s, each.seat), other)
            and within(s, rules, piece, other, each.borrows_within)
        ):
            found |= 1 << other
    return found


@kernel
def funds(s: Battle, rules: CrisisRules, piece: int) -> int:
    """The Power that a piece can spend on its attacks and superpowers."""
    total, lenders = s.pieces[piece].power, _lenders(s, rules, piece)
    while lenders:
        total += s.pieces[lowest_bit(lenders)].power
        lenders &= lenders - 1
    return total


@kernel
def spend(s: Battle, rules: CrisisRules, piece: int, amount: int, log: Log) -> None:
    """A piece spends its own Power first, and then that of any allies it may borrow from."""
    amount -= lose_power(s, piece, amount, log)
    lenders = _lenders(s, rules, piece) if amount > 0 else 0
    while lenders:
        amount -= lose_power(s, lowest_bit(lenders), amount, log)
        lenders &= lenders - 1


@kernel
def open_to(s: Battle, rules: CrisisRules, piece: int, conditions: int) -> int:
    """Those of the conditions that the piece lacks and is not immune to."""
    each = s.pieces[piece]
    return conditions & ~each.conditions & ~profile(s, rules, piece).immune[each.transformed]


@kernel
def set_conditions(s: Battle, piece: int, conditions: int, log: Log) -> None:
    changed, s.pieces[piece].conditions = conditions ^ s.pieces[piece].conditions, conditions
    while changed:
        condition = lowest_bit(changed)
        changed &= changed - 1
        tell(s, log, Event.CONDITION if has(conditions, condition) else Event.SHAKES, piece, condition)


@kernel
def shake(s: Battle, piece: int, conditions: int, log: Log) -> None:
    set_conditions(s, piece, s.pieces[piece].conditions & ~conditions, log)
