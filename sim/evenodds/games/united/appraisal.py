"""What the heuristic thinks things are worth: an action on a target, a place to stand, a card.

This is the hottest code of the game, so the ladders are built without loops and with few branches.
"""

from typing import Annotated

from evenodds.engine.compiling import inline, kernel
from evenodds.engine.primitives import count_bits, lowest_bit
from evenodds.engine.records import I8, I32, I64, Flag, Vec
from evenodds.games.united.actions import can_calm
from evenodds.games.united.notes import FRACTION, WHOLE, Notes
from evenodds.games.united.ring import cards_until_villain, clockwise, exposed, has, ledger, room, villains_in
from evenodds.games.united.state import (
    CIVILIAN,
    CRISIS,
    NONE,
    RING,
    THREAT,
    THUG,
    VILLAIN,
    Goal,
    Mode,
    UnitedRules,
    UnitedState,
    Work,
)
from evenodds.games.united.symbols import ATTACK, HEROIC, MOVE, WILD, held, total
from evenodds.games.united.weights import Weights

MOST_ACTIONS = 4  # of one kind that a plan looks at
NO_LIMIT = 99
PERCENT = 100
FULL_HAND = 3
NO_QUARRY = -2
TAGS = VILLAIN + 1  # a rung of a ladder is its worth above a bit for each kind of target that it uses


class Site:
    """For each kind of action, a ladder: the most that 0, 1, 2, ... of them earn in this place."""

    attacks: Annotated[Vec[I64], MOST_ACTIONS + 1]
    heroics: Annotated[Vec[I64], MOST_ACTIONS + 1]
    ending: I64  # for standing here when the turn ends


class Outlook(Notes):
    """The prices of one decision, and the places that were looked at under them."""

    surveyed: I64
    team: I8
    exposed: Flag
    thug: I32
    civilian: I32
    thugs_wanted: I32
    civilians_wanted: I32
    threat: I32
    threat_shared: I32
    crisis: I32
    crowd: I32
    digging: I32
    spare_token: I32
    quarry: I32  # the Henchman of the active Mission
    goals: I64  # a mask of places worth walking to
    pull: I32
    linked: I64
    wound: I32
    danger: I32
    refill: I32
    renewal: I32
    sites: Annotated[Vec[Site], RING]
    frame: Work  # stands for an effect that is being weighed


@inline
def _price_missions(s: UnitedState, rules: UnitedRules, mind: Weights, view: Outlook) -> None:
    book = ledger(s, rules, view.team)
    missions = book.open_missions
    focus = (
        mind.focus if rules.mode != Mode.GALACTUS and book.missions_done + 1 == rules.vulnerable_after else 0
    )
    while missions:
        at = lowest_bit(missions)
        mission = rules.missions[s.missions[at]]
        share = PERCENT + focus * book.progress[at] // mission.count if focus else PERCENT
        price = mind.mission * share // PERCENT
        if mission.goal == Goal.THUGS:
            view.thug, view.thugs_wanted = price, mission.count - book.progress[at]
        elif mission.goal == Goal.CIVILIANS:
            view.civilian, view.civilians_wanted = price, mission.count - book.progress[at]
        elif mission.goal == Goal.THREATS:
            view.threat += mind.threat * share // PERCENT
        elif mission.goal == Goal.CRISIS:
            view.crisis += price
        elif mission.goal == Goal.PAIRS:
            view.linked = mission.linked
        else:
            view.quarry = mission.henchman
            for each in range(RING):
                view.goals |= int(s.places[each].threat == mission.henchman) << each
        missions &= missions - 1


@inline
def _hunt(s: UnitedState, rules: UnitedRules, mind: Weights, view: Outlook) -> None:
    """Make for the Villains, or first for the Crisis tokens that shield them."""
    if view.exposed:
        view.pull = mind.chase
        for villain in range(rules.foe_count):
            view.goals |= int(has(s.alive, villain)) << s.villains[villain].at
    else:
        for at in range(RING):
            view.goals |= int(s.places[at].crisis > 0) << at


@kernel
def appraise(s: UnitedState, rules: UnitedRules, mind: Weights, view: Outlook, hero: int) -> None:
    """Set the prices for a decision of this Hero's team. Places are surveyed when first needed."""
    view.surveyed = view.goals = view.linked = view.thug = view.civilian = 0
    view.thugs_wanted = view.civilians_wanted = NO_LIMIT
    view.team, view.threat, view.quarry, view.pull = rules.team_of[hero], mind.relief, NO_QUARRY, mind.seek
    view.exposed, view.crisis = exposed(s, rules, view.team), mind.shield * rules.shielded
    if rules.mode == Mode.GALACTUS or s.teams[view.team].missions_done < rules.vulnerable_after:
        _price_missions(s, rules, mind, view)
    else:
        _hunt(s, rules, mind, view)
    view.threat_shared = view.threat * mind.partial // PERCENT
    if rules.crisis_limit:
        view.crisis += mind.crisis + mind.alarm * s.crisis_on_locations // rules.crisis_limit
    if rules.crisis_pool:
        in_play = s.crisis_on_locations + s.crisis_on_heroes
        view.crisis += mind.crisis + mind.alarm * in_play // rules.crisis_pool
    view.digging = mind.digging * rules.crisis_needs_empty
    view.spare_token = mind.overrun * rules.overruns
    view.crowd = mind.crowd + mind.spill * (rules.track_limit > 0)
    player = s.players[rules.seat_of[hero]]
    view.renewal = mind.renewal * max(mind.spent - player.hand.count - player.deck.count, 0)
    short = max(FULL_HAND + rules.solo - player.hand.count, 0)
    view.wound = mind.wound + mind.solo * rules.solo + mind.fatigue * short
    view.refill = view.wound * max(short - rules.solo, 0)
    at_risk = rules.solo or cards_until_villain(s, rules) < rules.hero_count
    view.danger = view.wound * mind.danger // PERCENT * (at_risk and not s.heroes[hero].invulnerable)


@inline
def _crowding(view: Outlook, free: int, tokens: int) -> int:
    """The worth of taking so many tokens off a place with so many free slots."""
    return (2 * view.crowd >> free) - (2 * view.crowd >> free + tokens)


@inline
def token_worth(s: UnitedState, view: Outlook, at: int, taken: int = 0) -> int:
    """Of getting one more token off this place, whatever its kind."""
    place = s.places[at]
    return view.spare_token + view.digging * (place.crisis > 0) + _crowding(view, room(place) + taken, 1)


@inline
def _token_rung(view: Outlook, taken: int, each: int, free: int, target: int) -> int:
    return (taken * each + _crowding(view, free, taken)) << TAGS | int(taken > 0) << target


@inline
def _start_ladder(
    view: Outlook, ladder: Vec[int], tokens: int, each: int, free: int, cost: int, paid: int, target: int
) -> None:
    """With the Thugs or Civilians, which take `cost` actions each, and `paid` fewer for the first."""
    rate = WHOLE if cost == 1 else WHOLE // cost + 1
    ladder[1] = _token_rung(view, min((1 + paid) * rate >> FRACTION, tokens), each, free, target)
    ladder[2] = _token_rung(view, min((2 + paid) * rate >> FRACTION, tokens), each, free, target)
    ladder[3] = _token_rung(view, min((3 + paid) * rate >> FRACTION, tokens), each, free, target)
    ladder[4] = _token_rung(view, min((4 + paid) * rate >> FRACTION, tokens), each, free, target)


@inline
def _target_rung(spent: int, count: int, each: int, last: int, target: int) -> int:
    return (min(spent, count) * each + last * (spent >= count)) << TAGS | int(count > 0) << target


@inline
def _add_target(ladder: Vec[int], count: int, each: int, last: int, target: int) -> None:
    """Something that takes `count` actions, pays for each, and pays `last` more for all of them."""
    one, two = _target_rung(1, count, each, last, target), _target_rung(2, count, each, last, target)
    three, four = _target_rung(3, count, each, last, target), _target_rung(4, count, each, last, target)
    ladder[4] = max(ladder[4], ladder[3] + one, ladder[2] + two, ladder[1] + three, four)
    ladder[3] = max(ladder[3], ladder[2] + one, ladder[1] + two, three)
    ladder[2] = max(ladder[2], ladder[1] + one, two)
    ladder[1] = max(ladder[1], one)


@inline
def _add_threat(s: UnitedState, mind: Weights, view: Outlook, at: int, action: int, ladder: Vec[int]) -> None:
    """A Henchman whose Mission is still to come would return, so it is only softened."""
    place = s.places[at]
    left, note = held(place.needs, action), view.threats[place.threat + 1]
    each, last = view.threat_shared * note.share >> FRACTION, view.threat - view.threat_shared
    if place.threat == view.quarry:
        each = mind.herald
    elif note.hunted:
        each, last, left = mind.soften, 0, left - 1
    _add_target(ladder, left, each, last * (total(place.needs) == left), THREAT)


@inline
def _nearest(places: int, at: int) -> int:
    """The steps to the nearest of these places, or 0 if there are none."""
    around = (places | places << RING) >> at
    return (
        (around & 0b1 == 0) * (1 + (around & 0b100010 == 0) * (1 + (around & 0b10100 == 0))) * (places != 0)
    )


@inline
def _ending_worth(s: UnitedState, mind: Weights, view: Outlook, at: int) -> int:
    place = s.places[at]
    threat, location = view.threats[place.threat + 1], view.locations[place.location]
    worth = mind.haven * location.free + view.refill * location.refills + view.renewal * location.renews
    worth *= place.threat == NONE
    worth -= mind.hindrance * threat.hindrances + mind.burden * threat.burdens * view.crisis_feeds
    exposure = view.exposure[clockwise(at, RING - s.villains[s.lineup[0]].at)] + threat.exposure
    worth -= view.danger * exposure >> FRACTION
    worth -= mind.bystander * place.civilians * view.civilians_feed
    return worth - view.pull * _nearest(view.goals, at)


@kernel
def _survey(s: UnitedState, rules: UnitedRules, mind: Weights, view: Outlook, at: int) -> None:
    view.surveyed |= 1 << at
    place, effort, spot = s.places[at], s.efforts[at], view.sites[at]
    each, free, hindered = view.spare_token + view.digging * (place.crisis > 0), room(place), place.hindrances
    thugs, civilians = min(place.thugs, view.thugs_wanted), min(place.civilians, view.civilians_wanted)
    wounds, rescuing = min(effort.one_thug + effort.every_thug, hindered.thug_health), effort.rescue
    _start_ladder(view, spot.attacks, thugs, view.thug + each, free, 1 + hindered.thug_health, wounds, THUG)
    _start_ladder(
        view,
        spot.heroics,
        civilians,
        view.civilian + each,
        free,
        1 + hindered.rescue_cost,
        rescuing,
        CIVILIAN,
    )
    if held(place.needs, ATTACK):
        _add_threat(s, mind, view, at, ATTACK, spot.attacks)
    if held(place.needs, HEROIC):
        _add_threat(s, mind, view, at, HEROIC, spot.heroics)
    if place.crisis:
        if can_calm(s, rules, at, ATTACK):
            _add_target(spot.attacks, place.crisis, view.crisis, 0, CRISIS)
        if can_calm(s, rules, at, HEROIC):
            _add_target(spot.heroics, place.crisis, view.crisis, 0, CRISIS)
    if view.exposed and has(view.goals, at):
        alone = count_bits(s.alive) == 1  # an Overkill scores too
        health = s.villains[weakest_villain(s, rules, at)].health
        _add_target(
            spot.attacks, MOST_ACTIONS if alone else health, mind.villain, mind.villain * (not alone), VILLAIN
        )
    spot.ending = _ending_worth(s, mind, view, at)


@kernel
def weakest_villain(s: UnitedState, rules: UnitedRules, at: int) -> int:
    villains = villains_in(s, rules, at)
    weakest = lowest_bit(villains) if villains else 0
    for villain in range(rules.foe_count):
        if has(villains, villain) and s.villains[villain].health < s.villains[weakest].health:
            weakest = villain
    return weakest


@inline
def site(s: UnitedState, rules: UnitedRules, mind: Weights, view: Outlook, at: int) -> Site:
    if not has(view.surveyed, at):
        _survey(s, rules, mind, view, at)
    return view.sites[at]


@inline
def first_target(s: UnitedState, rules: UnitedRules, rung: int, at: int) -> int:
    """Tokens go first, since they may stand in the way of the rest."""
    target = lowest_bit(rung)
    return VILLAIN + weakest_villain(s, rules, at) if target == VILLAIN else target


@inline
def symbols_worth(mind: Weights, symbols: int) -> int:
    plain = held(symbols, ATTACK) + held(symbols, HEROIC)
    return mind.symbol * plain + mind.move * held(symbols, MOVE) + mind.wild * held(symbols, WILD)


@inline
def card_worth(rules: UnitedRules, mind: Weights, card: int) -> int:
    """Whatever the position."""
    return symbols_worth(mind, rules.cards[card].symbols) + mind.special * (rules.cards[card].special != NONE)
