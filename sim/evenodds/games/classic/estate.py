"""Deeds, rents, even building, the housing shortage and mortgages."""

from evenodds.engine.compiling import inline, kernel
from evenodds.engine.events import Log, emit
from evenodds.engine.primitives import count_bits, lowest_bit
from evenodds.games.classic.state import HOTEL, ClassicRules, ClassicState, Event
from evenodds.kit.property.holdings import BANK, convey, holds_all

HOUSES_IN_A_HOTEL = HOTEL - 1


@kernel
def _levels(s: ClassicState, group: int) -> tuple[int, int]:
    lowest, highest = HOTEL, 0
    while group:
        level = s.level[lowest_bit(group)]
        lowest, highest, group = min(lowest, level), max(highest, level), group & group - 1
    return lowest, highest


@inline
def _refresh_monopoly(s: ClassicState, rules: ClassicRules, group: int) -> None:
    """A bare street of a whole group earns double. A mortgage on any of them stops all building."""
    lowest, highest = _levels(s, group)
    left, level_with_lowest = group, 0
    while left:
        space = lowest_bit(left)
        left &= left - 1
        level = s.level[space]
        s.rent[space] = (rules.spaces[space].rents[level] << (level == 0)) * (~s.mortgaged >> space & 1)
        level_with_lowest |= (level == lowest) << space
    sites = level_with_lowest * (rules.building & (group & s.mortgaged == 0))
    s.monopolies |= group
    s.developed |= group * (highest > 0)
    s.house_sites |= sites * (lowest < HOUSES_IN_A_HOTEL)
    s.hotel_sites |= sites * (lowest == HOUSES_IN_A_HOTEL)


@kernel
def refresh(s: ClassicState, rules: ClassicRules, changed: int) -> None:
    """Bring the rents and sites of a space's group up to date. A mortgaged property earns nothing, but still counts."""
    left = group = rules.spaces[changed].group
    owner, street = s.deeds.owner[changed], rules.streets >> changed & 1
    s.monopolies &= ~group
    s.developed &= ~group
    s.house_sites &= ~group
    s.hotel_sites &= ~group
    if street & (owner != BANK) & holds_all(s.deeds.held[max(owner, 0)], group):
        _refresh_monopoly(s, rules, group)
        return
    while left:
        space = lowest_bit(left)
        left &= left - 1
        owner = s.deeds.owner[space]
        others = count_bits(s.deeds.held[max(owner, 0)] & group & ~(1 << space)) * (not street)
        s.rent[space] = rules.spaces[space].rents[others] * (owner != BANK) * (~s.mortgaged >> space & 1)


@kernel
def note_new_owner(s: ClassicState, rules: ClassicRules, space: int) -> None:
    group = rules.spaces[space].group
    for seat in range(rules.players):
        missing = group & rules.streets & ~s.deeds.held[seat]
        s.completing[seat] = s.completing[seat] & ~group | missing * (
            (count_bits(missing) == 1) & (missing != group)
        )
    refresh(s, rules, space)


@kernel
def hand_over(s: ClassicState, rules: ClassicRules, space: int, seat: int) -> None:
    convey(s.deeds, space, seat)
    note_new_owner(s, rules, space)


@inline
def buildable(s: ClassicState, seat: int) -> int:
    """The streets that could take the next building, money aside."""
    return s.deeds.held[seat] & (s.house_sites * (s.houses != 0) | s.hotel_sites * (s.hotels != 0))


@kernel
def sellable(s: ClassicState, rules: ClassicRules, seat: int) -> int:
    found, left = 0, s.deeds.held[seat] & s.built
    while left:
        space = lowest_bit(left)
        left &= left - 1
        found |= (s.level[space] == _levels(s, rules.spaces[space].group)[1]) << space
    return found


@inline
def mortgageable(s: ClassicState, rules: ClassicRules, seat: int) -> int:
    return (s.deeds.held[seat] & ~s.mortgaged & ~s.developed) * rules.mortgages


@kernel
def set_level(s: ClassicState, rules: ClassicRules, space: int, level: int) -> None:
    before, bit = s.level[space], 1 << space
    s.houses += before * (before != HOTEL) - level * (level != HOTEL)
    s.hotels += (before == HOTEL) - (level == HOTEL)
    s.level[space] = level
    s.built = s.built | bit if level else s.built & ~bit
    s.with_hotel = s.with_hotel | bit if level == HOTEL else s.with_hotel & ~bit
    refresh(s, rules, space)


@kernel
def build(s: ClassicState, rules: ClassicRules, seat: int, space: int, log: Log) -> None:
    s.money[seat] -= rules.spaces[space].house_cost
    set_level(s, rules, space, s.level[space] + 1)
    emit(log, Event.BUILDS, seat, space, s.level[space])


@kernel
def sell_one(s: ClassicState, rules: ClassicRules, seat: int, space: int, log: Log) -> None:
    s.money[seat] += rules.spaces[space].house_cost // 2
    set_level(s, rules, space, s.level[space] - 1)
    emit(log, Event.SELLS, seat, space, s.level[space])


@kernel
def sell_building(s: ClassicState, rules: ClassicRules, seat: int, space: int, log: Log) -> None:
    """A hotel turns back into houses. If the bank has too few, the group drops evenly to what it has."""
    sell_one(s, rules, seat, space, log)
    while s.houses < 0:
        sell_one(s, rules, seat, lowest_bit(sellable(s, rules, seat) & rules.spaces[space].group), log)


@kernel
def mortgage(s: ClassicState, rules: ClassicRules, seat: int, space: int, log: Log) -> None:
    s.money[seat] += rules.spaces[space].mortgage
    s.mortgaged |= 1 << space
    refresh(s, rules, space)
    emit(log, Event.MORTGAGES, seat, space, rules.spaces[space].mortgage)


@inline
def lifting_cost(rules: ClassicRules, space: int) -> int:
    return rules.spaces[space].mortgage + rules.spaces[space].interest


@kernel
def lift(s: ClassicState, rules: ClassicRules, seat: int, space: int, log: Log) -> None:
    s.money[seat] -= lifting_cost(rules, space)
    s.mortgaged &= ~(1 << space)
    refresh(s, rules, space)
    emit(log, Event.LIFTS, seat, space, lifting_cost(rules, space))


@kernel
def raisable(s: ClassicState, rules: ClassicRules, seat: int) -> int:
    """Cash, and all that building sales and mortgages could add."""
    total, held = s.money[seat], s.deeds.held[seat] & ~s.mortgaged
    while held:
        place, level = rules.spaces[lowest_bit(held)], s.level[lowest_bit(held)]
        total += level * (place.house_cost // 2) + rules.mortgages * place.mortgage
        held &= held - 1
    return total


@kernel
def net_worth(s: ClassicState, rules: ClassicRules, seat: int) -> int:
    total, held = s.money[seat], s.deeds.held[seat]
    while held:
        space = lowest_bit(held)
        held &= held - 1
        place = rules.spaces[space]
        total += place.price + s.level[space] * place.house_cost - (s.mortgaged >> space & 1) * place.mortgage
    return total
