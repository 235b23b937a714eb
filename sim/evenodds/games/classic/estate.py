"""Deeds, rents, even building, the housing shortage and mortgages."""

from evenodds.engine.compiling import inline, kernel
from evenodds.engine.events import Log, emit
from evenodds.engine.primitives import count_bits, lowest_bit
from evenodds.games.classic.state import HOTEL, ClassicRules, ClassicState, Event, Kind
from evenodds.kit.property.holdings import BANK, convey, holds_all

HOUSES_IN_A_HOTEL = HOTEL - 1


@kernel
def refresh(s: ClassicState, rules: ClassicRules, changed: int) -> None:
    """Bring the rents of a space's group up to date. A mortgaged property earns nothing, but still counts."""
    group = left = rules.spaces[changed].group
    s.monopolies &= ~group
    while left:
        space = lowest_bit(left)
        left &= left - 1
        place, owner, rent = rules.spaces[space], s.deeds.owner[space], 0
        if owner != BANK and place.kind != Kind.STREET:
            rent = place.rents[count_bits(s.deeds.held[owner] & group) - 1]
        elif owner != BANK:
            whole = holds_all(s.deeds.held[owner], group)
            s.monopolies |= whole << space
            rent = place.rents[s.level[space]] * (2 if whole and s.level[space] == 0 else 1)
        s.rent[space] = 0 if s.mortgaged >> space & 1 else rent


@kernel
def hand_over(s: ClassicState, rules: ClassicRules, space: int, seat: int) -> None:
    convey(s.deeds, space, seat)
    refresh(s, rules, space)


@inline
def mortgage_value(rules: ClassicRules, space: int) -> int:
    return rules.spaces[space].price // 2


@inline
def interest(rules: ClassicRules, space: int) -> int:
    return (mortgage_value(rules, space) * rules.interest + 99) // 100


@kernel
def _levels(s: ClassicState, group: int) -> tuple[int, int]:
    lowest, highest = HOTEL, 0
    while group:
        level = s.level[lowest_bit(group)]
        lowest, highest, group = min(lowest, level), max(highest, level), group & group - 1
    return lowest, highest


@kernel
def buildable(s: ClassicState, rules: ClassicRules, seat: int) -> int:
    """The streets that could take the next building, money aside."""
    found, left = 0, s.deeds.held[seat] & s.monopolies & ~s.with_hotel if rules.building else 0
    while left:
        group = rules.spaces[lowest_bit(left)].group
        left &= ~group
        lowest = _levels(s, group)[0]
        if not group & s.mortgaged and (s.hotels if lowest == HOUSES_IN_A_HOTEL else s.houses):
            while group:
                found |= (s.level[lowest_bit(group)] == lowest) << lowest_bit(group)
                group &= group - 1
    return found


@kernel
def sellable(s: ClassicState, rules: ClassicRules, seat: int) -> int:
    found, left = 0, s.deeds.held[seat] & s.built
    while left:
        space = lowest_bit(left)
        left &= left - 1
        found |= (s.level[space] == _levels(s, rules.spaces[space].group)[1]) << space
    return found


@kernel
def mortgageable(s: ClassicState, rules: ClassicRules, seat: int) -> int:
    found = s.deeds.held[seat] & ~s.mortgaged if rules.mortgages else 0
    built = found & s.built
    while built:
        group = rules.spaces[lowest_bit(built)].group
        found, built = found & ~group, built & ~group
    return found


@kernel
def set_level(s: ClassicState, rules: ClassicRules, space: int, level: int) -> None:
    before, bit = s.level[space], 1 << space
    s.houses += before % HOTEL - level % HOTEL
    s.hotels += before // HOTEL - level // HOTEL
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
    s.money[seat] += mortgage_value(rules, space)
    s.mortgaged |= 1 << space
    refresh(s, rules, space)
    emit(log, Event.MORTGAGES, seat, space, mortgage_value(rules, space))


@inline
def lifting_cost(rules: ClassicRules, space: int) -> int:
    return mortgage_value(rules, space) + interest(rules, space)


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
        space = lowest_bit(held)
        held &= held - 1
        total += s.level[space] * (rules.spaces[space].house_cost // 2) + rules.mortgages * mortgage_value(
            rules, space
        )
    return total


@kernel
def net_worth(s: ClassicState, rules: ClassicRules, seat: int) -> int:
    total, held = s.money[seat], s.deeds.held[seat]
    while held:
        space = lowest_bit(held)
        held &= held - 1
        place = rules.spaces[space]
        total += (
            place.price
            + s.level[space] * place.house_cost
            - (s.mortgaged >> space & 1) * mortgage_value(rules, space)
        )
    return total
