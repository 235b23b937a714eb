"""What positions are worth, in power, to a player who wants to finish ahead of the others."""

import math

from evenodds.engine.compiling import inline, kernel
from evenodds.engine.primitives import count_bits, lowest_bit
from evenodds.games.avengers.locations import can_save, power_up_due, power_up_of, score
from evenodds.games.avengers.state import AvengersRules, AvengersState
from evenodds.kit.property.board import MAX_SPACES
from evenodds.kit.property.holdings import BANK, holds_all

# Visits that one location still gets from all seats, in percent, by how many are unsaved.
VISITS = (0, 85, 125, 150, 170, 185, 195, 205) + (215,) * (MAX_SPACES - 7)
SPREAD = (65536, 65536, 32768, 21845, 16384, 13107)  # 65536 over the number of rivals
DECISIVE = 600


@inline
def _whole(s: AvengersState, rules: AvengersRules, seat: int, space: int) -> bool:
    return holds_all(s.deeds.held[seat] | 1 << space, rules.spaces[space].group)


@inline
def _income(s: AvengersState, rules: AvengersRules, space: int, whole: bool) -> int:
    """A whole set's extra counts twice, since it raises the other locations too."""
    visits = VISITS[count_bits(s.deeds.unowned)]
    return max((2 * power_up_of(rules, space, whole) - rules.spaces[space].power_up) * visits, 0) // 100


@inline
def income(s: AvengersState, rules: AvengersRules, seat: int, space: int) -> int:
    """The power-ups that the location would bring the seat from now to the end."""
    return _income(s, rules, space, _whole(s, rules, seat, space))


@kernel
def lead(s: AvengersState, rules: AvengersRules, seat: int, saver: int, gain: int) -> int:
    """The seat's margin over its best rival, if `saver` gained this much."""
    mine = best = 0
    for each in range(rules.players):
        total = score(s, rules, each) + (gain if each == saver else 0)
        if each == seat:
            mine = total
        else:
            best = max(best, total)
    return mine - best


@inline
def weighed(rules: AvengersRules, seat: int, gainer: int, gain: int) -> int:
    """A rival's gain is the seat's loss, spread over its rivals."""
    spread = SPREAD[rules.players - 1]
    return gain * ((gainer == seat) * (SPREAD[0] + spread) - spread) >> 16


@kernel
def _ending(s: AvengersState, rules: AvengersRules, seat: int, saver: int, cost: int) -> int:
    return DECISIVE if lead(s, rules, seat, saver, rules.marker_bonus - cost) >= 0 else -DECISIVE // 2


@inline
def saving(s: AvengersState, rules: AvengersRules, seat: int, saver: int, space: int, cost: int) -> int:
    """What it is worth to the seat that `saver` saves the location."""
    if s.deeds.unowned == 1 << space:
        return _ending(s, rules, seat, saver, cost)
    return weighed(rules, seat, saver, rules.marker_bonus - cost + income(s, rules, saver, space))


@inline
def visiting(s: AvengersState, rules: AvengersRules, seat: int, mover: int, space: int, gain: int) -> int:
    """What it is worth to the seat that the mover lands there, having gained this much on the way.

    Conditions multiply, as branches would mispredict.
    """
    cost, owner = rules.spaces[space].cost, s.deeds.owner[space]
    saves = (s.deeds.unowned >> space & 1) & can_save(s, rules, mover, space)
    if s.deeds.unowned == saves << space:
        return _ending(s, rules, seat, mover, cost) + weighed(rules, seat, mover, gain)
    holder = mover if owner == BANK else owner
    whole = _whole(s, rules, holder, space)
    paid = (~(s.jailed | 1 << mover) >> holder & 1) * min(power_up_of(rules, space, whole), s.power[mover])
    gain += saves * (rules.marker_bonus - cost + _income(s, rules, space, whole)) - paid
    return weighed(rules, seat, mover, gain) + weighed(rules, seat, holder, paid)


@kernel
def evaluate(s: AvengersState, rules: AvengersRules, seat: int) -> float:
    """Shares by projected final score, spread wider while more of the game is left."""
    visits = VISITS[count_bits(s.deeds.unowned)]
    spread, mine, total = 60.0 + 2.0 * visits, 0.0, 0.0
    for each in range(rules.players):
        worth = score(s, rules, each) - score(s, rules, seat) + 40 * s.uses[each]
        worth += s.position[each] * rules.heroes[s.hero[each]].go_power // rules.size
        held = s.deeds.held[each]
        while held:
            worth += power_up_due(s, rules, lowest_bit(held), each) * visits // 100
            held &= held - 1
        weight = math.exp(min(max(worth / spread, -30.0), 30.0))
        total += weight
        if each == seat:
            mine = weight
    return mine / total
