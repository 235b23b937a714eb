"""What actions would earn in each place, and what it is worth to end the turn there.

A ladder holds the most that 0, 1, 2, ... actions of one kind earn in one place. This is the hottest code of
the game: a ladder is built only when a plan could climb it, without loops and with few branches.
"""

from evenodds.engine.compiling import inline, kernel
from evenodds.engine.primitives import count_bits, lowest_bit
from evenodds.engine.records import Vec
from evenodds.games.united.actions import can_calm
from evenodds.games.united.appraisal import Outlook, Site, clearing_bonus
from evenodds.games.united.notes import FRACTION, MOST_ACTIONS, TAGS
from evenodds.games.united.ring import has, room, villains_in
from evenodds.games.united.state import (
    CIVILIAN,
    CRISIS,
    EVERYWHERE,
    NONE,
    RING,
    THREAT,
    THUG,
    VILLAIN,
    UnitedRules,
    UnitedState,
)
from evenodds.games.united.symbols import ATTACK, HEROIC, held, total
from evenodds.games.united.weights import Weights


@inline
def _start_ladder(
    s: UnitedState, view: Outlook, at: int, ladder: Vec[int], kind: int, tokens: int, extra: int, paid: int
) -> None:
    """With the Thugs or Civilians. Each takes `extra` more actions than one, and the first `paid` fewer."""
    tokens, taken = min(tokens, view.wanted[kind]), view.taken[extra]
    each, hauls = view.price[kind] + clearing_bonus(s, view, at) << TAGS, view.hauls[kind][room(s.places[at])]
    one, two = min(taken[paid + 1], tokens), min(taken[paid + 2], tokens)
    three, four = min(taken[paid + 3], tokens), min(taken[paid + 4], tokens)
    ladder[1], ladder[2] = one * each + hauls[one], two * each + hauls[two]
    ladder[3], ladder[4] = three * each + hauls[three], four * each + hauls[four]


@inline
def _add_target(ladder: Vec[int], count: int, each: int, last: int, target: int) -> None:
    """Something that takes `count` actions, pays for each, and pays `last` more for all of them."""
    step, tag = each << TAGS, int(count > 0) << target
    whole = count * step + (last << TAGS) + tag
    one, two = step + tag if count > 1 else whole, 2 * step + tag if count > 2 else whole
    three, four = 3 * step + tag if count > 3 else whole, 4 * step + tag if count > 4 else whole
    ladder[4] = max(ladder[4], ladder[3] + one, ladder[2] + two, ladder[1] + three, four)
    ladder[3] = max(ladder[3], ladder[2] + one, ladder[1] + two, three)
    ladder[2] = max(ladder[2], ladder[1] + one, two)
    ladder[1] = max(ladder[1], one)


@inline
def _add_trouble(
    s: UnitedState, rules: UnitedRules, mind: Weights, view: Outlook, at: int, action: int, ladder: Vec[int]
) -> None:
    """The Threat and the Crisis tokens. A Henchman whose Mission is still to come is only softened."""
    place = s.places[at]
    left = held(place.needs, action)
    if left:
        note = view.threats[place.threat + 1]
        each, last = view.threat_shared * note.share >> FRACTION, view.threat - view.threat_shared
        if place.threat == view.quarry:
            each = mind.herald
        elif note.hunted:
            each, last, left = mind.soften, 0, left - 1
        _add_target(ladder, left, each, last * (total(place.needs) == left), THREAT)
    if can_calm(s, rules, at, action):
        _add_target(ladder, place.crisis, view.crisis, 0, CRISIS)


@inline
def _survey_attacks(s: UnitedState, rules: UnitedRules, mind: Weights, view: Outlook, at: int) -> None:
    place, effort, ladder = s.places[at], s.efforts[at], view.sites[at].attacks
    extra = place.hindrances.thug_health
    _start_ladder(
        s, view, at, ladder, THUG, place.thugs, extra, min(effort.one_thug + effort.every_thug, extra)
    )
    _add_trouble(s, rules, mind, view, at, ATTACK, ladder)
    if has(view.prey, at):
        hits, last = MOST_ACTIONS, 0  # against the last Villain, an Overkill scores too
        if count_bits(s.alive) > 1:
            hits, last = s.villains[_weakest_villain(s, rules, at)].health, mind.villain
        _add_target(ladder, hits, mind.villain, last, VILLAIN)


@inline
def _survey_heroics(s: UnitedState, rules: UnitedRules, mind: Weights, view: Outlook, at: int) -> None:
    place, ladder = s.places[at], view.sites[at].heroics
    _start_ladder(
        s, view, at, ladder, CIVILIAN, place.civilians, place.hindrances.rescue_cost, s.efforts[at].rescue
    )
    _add_trouble(s, rules, mind, view, at, HEROIC, ladder)


@inline
def ending_worth(s: UnitedState, view: Outlook, at: int) -> int:
    """Of standing here when the turn ends."""
    place = s.places[at]
    threat, location = view.threats[place.threat + 1], view.locations[place.location]
    haven = location.haven + view.refill * location.refills + view.renewal * location.renews
    risk = view.danger * (view.exposure[view.villain_at][at] + threat.exposure) >> FRACTION
    detour = view.pull * view.steps_to[view.goals][at]
    return haven * (place.threat == NONE) - threat.nuisance - risk - view.bystander * place.civilians - detour


@kernel
def _survey(s: UnitedState, rules: UnitedRules, mind: Weights, view: Outlook, missing: int) -> None:
    view.surveyed |= missing
    fights, deeds, stops = missing & EVERYWHERE, missing >> RING & EVERYWHERE, missing >> 2 * RING
    while fights:
        _survey_attacks(s, rules, mind, view, lowest_bit(fights))
        fights &= fights - 1
    while deeds:
        _survey_heroics(s, rules, mind, view, lowest_bit(deeds))
        deeds &= deeds - 1
    while stops:
        view.sites[lowest_bit(stops)].ending = ending_worth(s, view, lowest_bit(stops))
        stops &= stops - 1


@inline
def survey(
    s: UnitedState, rules: UnitedRules, mind: Weights, view: Outlook, fights: int, deeds: int, stops: int
) -> None:
    """Fill `view.sites` with the attacks, heroic actions and endings of these three sets of places."""
    missing = (fights | deeds << RING | stops << 2 * RING) & ~view.surveyed
    if missing:
        _survey(s, rules, mind, view, missing)


@inline
def ladders(s: UnitedState, rules: UnitedRules, mind: Weights, view: Outlook, at: int) -> Site:
    survey(s, rules, mind, view, 1 << at, 1 << at, 0)
    return view.sites[at]


@kernel
def _weakest_villain(s: UnitedState, rules: UnitedRules, at: int) -> int:
    villains = villains_in(s, rules, at)
    weakest = lowest_bit(villains) if villains else 0
    for villain in range(rules.foe_count):
        if has(villains, villain) and s.villains[villain].health < s.villains[weakest].health:
            weakest = villain
    return weakest


@inline
def first_target(s: UnitedState, rules: UnitedRules, rung: int, at: int) -> int:
    """Tokens go first, since they may stand in the way of the rest."""
    target = lowest_bit(rung)
    return VILLAIN + _weakest_villain(s, rules, at) if target == VILLAIN else target
