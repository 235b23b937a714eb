"""What actions would earn in each place, and what it is worth to end the turn there.

A ladder holds the most that 0, 1, 2, ... actions of one kind earn in one place. This is the hottest code of
the game: a place is surveyed only if a plan could reach it, and rungs stay in registers until they are final.
"""

from evenodds.engine.compiling import inline, kernel
from evenodds.engine.primitives import count_bits, lowest_bit
from evenodds.games.united.actions import can_calm
from evenodds.games.united.appraisal import Outlook, Site, clearing_bonus
from evenodds.games.united.notes import FRACTION, MOST_ACTIONS, TAGS
from evenodds.games.united.ring import room, villains_in
from evenodds.games.united.state import (
    CIVILIAN,
    CRISIS,
    NONE,
    THREAT,
    THUG,
    VILLAIN,
    UnitedRules,
    UnitedState,
)
from evenodds.games.united.symbols import ATTACK, HEROIC, held, total
from evenodds.games.united.weights import Weights
from evenodds.kit.sets import has

Rungs = tuple[int, int, int, int]  # for 1 to 4 actions


@inline
def _token_rungs(
    s: UnitedState, view: Outlook, at: int, kind: int, tokens: int, extra: int, paid: int
) -> Rungs:
    """For the Thugs or Civilians. Each takes `extra` more actions than one, and the first `paid` fewer."""
    tokens, taken = min(tokens, view.wanted[kind]), view.taken[extra]
    each, hauls = view.price[kind] + clearing_bonus(s, view, at) << TAGS, view.hauls[kind][room(s.places[at])]
    one, two = min(taken[paid + 1], tokens), min(taken[paid + 2], tokens)
    three, four = min(taken[paid + 3], tokens), min(taken[paid + 4], tokens)
    return (
        one * each + hauls[one],
        two * each + hauls[two],
        three * each + hauls[three],
        four * each + hauls[four],
    )


@inline
def _with_target(rungs: Rungs, count: int, each: int, last: int, target: int) -> Rungs:
    """Add something that takes `count` actions, pays for each, and pays `last` more for all of them."""
    first, second, third, fourth = rungs
    step, tag = each << TAGS, int(count > 0) << target
    whole = count * step + (last << TAGS) + tag
    one, two = step + tag if count > 1 else whole, 2 * step + tag if count > 2 else whole
    three, four = 3 * step + tag if count > 3 else whole, 4 * step + tag if count > 4 else whole
    return (
        max(first, one),
        max(second, first + one, two),
        max(third, second + one, first + two, three),
        max(fourth, third + one, second + two, first + three, four),
    )


@inline
def _with_trouble(
    s: UnitedState, rules: UnitedRules, mind: Weights, view: Outlook, at: int, action: int, rungs: Rungs
) -> Rungs:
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
        rungs = _with_target(rungs, left, each, last * (total(place.needs) == left), THREAT)
    if can_calm(s, rules, at, action):
        rungs = _with_target(rungs, place.crisis, view.crisis, 0, CRISIS)
    return rungs


@inline
def _survey_place(s: UnitedState, rules: UnitedRules, mind: Weights, view: Outlook, at: int) -> None:
    place, effort, site = s.places[at], s.efforts[at], view.sites[at]
    health, cost = place.hindrances.thug_health, place.hindrances.rescue_cost
    fights = _token_rungs(
        s, view, at, THUG, place.thugs, health, min(effort.one_thug + effort.every_thug, health)
    )
    deeds = _token_rungs(s, view, at, CIVILIAN, place.civilians, cost, effort.rescue)
    site.ending = ending_worth(s, view, at)
    fights = _with_trouble(s, rules, mind, view, at, ATTACK, fights)
    if has(view.prey, at):
        hits, last = MOST_ACTIONS, 0  # against the last Villain, an Overkill scores too
        if count_bits(s.alive) > 1:
            hits, last = s.villains[_weakest_villain(s, rules, at)].health, mind.villain
        fights = _with_target(fights, hits, mind.villain, last, VILLAIN)
    site.attacks[1], site.attacks[2], site.attacks[3], site.attacks[4] = fights
    deeds = _with_trouble(s, rules, mind, view, at, HEROIC, deeds)
    site.heroics[1], site.heroics[2], site.heroics[3], site.heroics[4] = deeds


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
def _survey(s: UnitedState, rules: UnitedRules, mind: Weights, view: Outlook, places: int) -> None:
    view.surveyed |= places
    while places:
        _survey_place(s, rules, mind, view, lowest_bit(places))
        places &= places - 1


@inline
def survey(s: UnitedState, rules: UnitedRules, mind: Weights, view: Outlook, places: int) -> None:
    """Fill `view.sites` for these places."""
    if places & ~view.surveyed:
        _survey(s, rules, mind, view, places & ~view.surveyed)


@inline
def ladders(s: UnitedState, rules: UnitedRules, mind: Weights, view: Outlook, at: int) -> Site:
    survey(s, rules, mind, view, 1 << at)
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
