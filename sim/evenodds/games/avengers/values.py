"""What positions are worth, in power, to a player who wants to finish ahead of the others."""

import math

from evenodds.engine.compiling import inline, kernel
from evenodds.engine.primitives import count_bits, lowest_bit
from evenodds.games.avengers.locations import can_save, power_up_due, score
from evenodds.games.avengers.state import AvengersRules, AvengersState
from evenodds.kit.property.holdings import holds_all

# Visits that one location still gets from all seats, in percent, by how many are unsaved (to 8 or more).
VISITS = (0, 85, 125, 150, 170, 185, 195, 205, 215)
SPREAD = (65536, 65536, 32768, 21845, 16384, 13107)  # 65536 over the number of rivals
DECISIVE = 600


@inline
def income(s: AvengersState, rules: AvengersRules, seat: int, space: int) -> int:
    """The power-ups that the location would bring the seat from now to the end."""
    location = rules.spaces[space]
    whole = holds_all(s.deeds.held[seat] | 1 << space, location.group)
    visits = VISITS[min(count_bits(s.deeds.unowned), len(VISITS) - 1)]
    return max(location.power_up * (1 + whole * 2 * (rules.set_multiplier - 1)) * visits, 0) // 100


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


@inline
def _profit(s: AvengersState, rules: AvengersRules, saver: int, space: int, cost: int) -> int:
    return rules.marker_bonus - cost + income(s, rules, saver, space)


@kernel
def _ending(s: AvengersState, rules: AvengersRules, seat: int, saver: int, cost: int) -> int:
    return DECISIVE if lead(s, rules, seat, saver, rules.marker_bonus - cost) >= 0 else -DECISIVE // 2


@inline
def saving(s: AvengersState, rules: AvengersRules, seat: int, saver: int, space: int, cost: int) -> int:
    """What it is worth to the seat that `saver` saves the location."""
    if s.deeds.unowned == 1 << space:
        return _ending(s, rules, seat, saver, cost)
    return weighed(rules, seat, saver, _profit(s, rules, saver, space, cost))


@inline
def visiting(s: AvengersState, rules: AvengersRules, seat: int, mover: int, space: int, gain: int) -> int:
    """What it is worth to the seat that the mover lands there, having gained this much on the way.

    Conditions multiply, as branches would mispredict.
    """
    cost, owner = rules.spaces[space].cost, s.deeds.owner[space]
    saves = (s.deeds.unowned >> space & 1) & can_save(s, rules, mover, space)
    if s.deeds.unowned == saves << space:
        return _ending(s, rules, seat, mover, cost) + weighed(rules, seat, mover, gain)
    payee = max(owner, 0)
    due = (owner >= 0) & ~((s.jailed | 1 << mover) >> payee)
    paid = due * min(power_up_due(s, rules, space, payee), s.power[mover])
    gain += saves * _profit(s, rules, mover, space, cost) - paid
    return weighed(rules, seat, mover, gain) + weighed(rules, seat, payee, paid)


@kernel
def evaluate(s: AvengersState, rules: AvengersRules, seat: int) -> float:
    """Shares by projected final score, spread wider while more of the game is left."""
    visits = VISITS[min(count_bits(s.deeds.unowned), len(VISITS) - 1)]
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
