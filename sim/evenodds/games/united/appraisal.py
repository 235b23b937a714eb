"""What the heuristic thinks things are worth: an action on a target, a place to stand, a card."""

from typing import Annotated

from evenodds.engine.compiling import inline, kernel
from evenodds.engine.primitives import clear, count_bits, lowest_bit
from evenodds.engine.records import I8, I32, I64, Flag, Vec
from evenodds.engine.strategy import Mind, parameter
from evenodds.games.united.actions import can_calm
from evenodds.games.united.board import thug_health_left
from evenodds.games.united.ring import (
    cards_until_villain,
    distance,
    exposed,
    has,
    ledger,
    room,
    villains_in,
)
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
from evenodds.games.united.words import Do, When
from evenodds.kit.programs import listens

MOST_ACTIONS = 5  # of one kind that a plan looks at
NO_LIMIT = 99
PERCENT = 100
FULL_HAND = 3
ROOMY = 8  # free slots beyond which a token crowds nobody


class Weights(Mind):
    """In points, of which a useful action is about 100."""

    mission: I32 = parameter(100, "A Thug or Civilian that a Mission counts.", 0, 400)
    focus: I32 = parameter(40, "More for it, as that Mission nears its end.", 0, 300)
    hold: I32 = parameter(0, "Put off the first Mission until the next is this percent done.", 0, 100)
    threat: I32 = parameter(250, "Clearing a Threat that a Mission counts.", 0, 900)
    relief: I32 = parameter(60, "Clearing any Threat.", 0, 500)
    partial: I32 = parameter(70, "The percentage of that which is earned before the last action.", 0, 100)
    herald: I32 = parameter(130, "A hit on the Henchman of the active Mission.", 0, 500)
    soften: I32 = parameter(60, "A hit on the Henchman of a Mission to come.", 0, 300)
    pair: I32 = parameter(350, "A pair of linked actions.", 0, 900)
    villain: I32 = parameter(250, "A hit on a Villain.", 0, 900)
    crowd: I32 = parameter(80, "A token taken from a full Location; half as much for each free slot.", 0, 400)
    overrun: I32 = parameter(40, "More for any token, where a full board loses.", 0, 300)
    crisis: I32 = parameter(20, "Removing a Crisis token, where they can lose the game.", 0, 400)
    alarm: I32 = parameter(200, "More for it, as they near the limit.", 0, 900)
    shield: I32 = parameter(220, "Removing a Crisis token that shields the Villain.", 0, 900)
    digging: I32 = parameter(60, "A token that lies in the way of that.", 0, 400)
    track: I32 = parameter(100, "A step of the track.", 0, 500)
    wound: I32 = parameter(120, "A card lost from a hand.", 0, 500)
    danger: I32 = parameter(50, "Ending a turn where a BAM! may land.", 0, 400)
    chase: I32 = parameter(50, "Each step nearer to a Villain that can be hit.", 0, 300)
    seek: I32 = parameter(40, "Each step nearer to what a Mission or a shield asks for.", 0, 300)
    promise: I32 = parameter(15, "The percentage of what lies in a Location, for ending there.", 0, 100)
    haven: I32 = parameter(30, "Ending where a Location's effect is open.", 0, 200)
    token: I32 = parameter(70, "An Action token in reserve.", 0, 300)
    leave: I32 = parameter(
        70, "The percentage of the next Hero's turn that counts in choosing a card.", 0, 200
    )
    keep: I32 = parameter(40, "The percentage of a card's own worth that playing it gives up.", 0, 200)
    symbol: I32 = parameter(70, "A card's own worth: an attack or heroic symbol.", 0, 200)
    move: I32 = parameter(60, "A card's own worth: a move.", 0, 200)
    wild: I32 = parameter(100, "A card's own worth: a wild.", 0, 300)
    special: I32 = parameter(80, "A card's own worth: a special.", 0, 300)
    lasting: I32 = parameter(200, "Playing a special that lasts.", 0, 600)


class Ladder:
    """The most that 0, 1, 2, ... actions of one kind earn in a place, and a target to begin with."""

    worth: Annotated[Vec[I32], MOST_ACTIONS + 1]
    target: Annotated[Vec[I8], MOST_ACTIONS + 1]


class Site:
    attacks: Ladder
    heroics: Ladder
    ending: I32  # for standing here when the turn ends


class Outlook:
    """The prices of one decision, and the places that have been looked at under them."""

    surveyed: I64
    team: I8
    most_attacks: I8
    most_heroics: I8
    exposed: Flag
    hunting: Flag  # the Villain can be hit, or soon will be
    thug: I32
    civilian: I32
    thugs_wanted: I32
    civilians_wanted: I32
    threat: I32
    crisis: I32
    digging: I32
    spare_token: I32
    quarry: I32  # the Henchman of the active Mission
    later_quarry: I64  # a mask of places
    goals: I64  # a mask of places worth walking to
    linked: I64
    danger: I32
    missing_cards: I32
    sites: Annotated[Vec[Site], RING]
    frame: Work  # stands for an effect that is being weighed


@inline
def _price_mission(mind: Weights, view: Outlook, goal: int, done: int, count: int, wanted: int) -> None:
    price = mind.mission + mind.focus * done // count
    if goal == Goal.THUGS:
        view.thug, view.thugs_wanted = price, wanted
    elif goal == Goal.CIVILIANS:
        view.civilian, view.civilians_wanted = price, wanted
    elif goal == Goal.THREATS:
        view.threat += mind.threat + mind.focus * done
    elif goal == Goal.CRISIS:
        view.crisis += price


@kernel
def _price_missions(s: UnitedState, rules: UnitedRules, mind: Weights, view: Outlook) -> None:
    book = ledger(s, rules, view.team)
    if rules.mode != Mode.GALACTUS and book.missions_done >= rules.vulnerable_after:
        view.hunting = True
        return
    nearly = 0  # Missions that are far enough on for the Villain to be put Under Pressure
    missions = book.open_missions
    while missions:
        at = lowest_bit(missions)
        nearly += PERCENT * book.progress[at] >= mind.hold * rules.missions[s.missions[at]].count
        missions &= missions - 1
    holding = nearly < 2 and not s.under_pressure and rules.mode != Mode.GALACTUS and not rules.teams
    missions = book.open_missions
    while missions:
        at = lowest_bit(missions)
        mission, done = rules.missions[s.missions[at]], book.progress[at]
        _price_mission(mind, view, mission.goal, done, mission.count, mission.count - done - holding)
        if mission.goal == Goal.HENCHMAN:
            view.quarry = mission.henchman
        elif mission.goal == Goal.PAIRS:
            view.linked = mission.linked
        missions &= missions - 1


@kernel
def _find_heralds(s: UnitedState, rules: UnitedRules, view: Outlook) -> None:
    """The order of the Missions to come is hidden, but not which they are."""
    for later in range(s.teams[0].missions_done, rules.mission_count):
        henchman = rules.missions[s.missions[later]].henchman
        if henchman != NONE:
            for at in range(RING):
                view.later_quarry |= int(s.places[at].threat == henchman) << at
    if view.quarry != NONE:
        for at in range(RING):
            view.goals |= int(s.places[at].threat == view.quarry) << at


@kernel
def appraise(s: UnitedState, rules: UnitedRules, mind: Weights, view: Outlook, hero: int) -> None:
    """Set the prices for a decision of this Hero's team. Places are surveyed when first needed."""
    view.surveyed = view.later_quarry = view.goals = view.linked = 0
    view.thug = view.civilian = view.crisis = view.digging = view.spare_token = 0
    view.thugs_wanted = view.civilians_wanted = NO_LIMIT
    view.team, view.threat, view.quarry, view.hunting = rules.team_of[hero], mind.relief, NONE, False
    view.most_attacks = view.most_heroics = MOST_ACTIONS
    view.exposed = exposed(s, rules, view.team)
    _price_missions(s, rules, mind, view)
    if rules.mode == Mode.GALACTUS:
        _find_heralds(s, rules, view)
    if rules.crisis_limit:
        view.crisis += mind.crisis + mind.alarm * s.crisis_on_locations // rules.crisis_limit
    if rules.crisis_pool:
        view.crisis += (
            mind.crisis + mind.alarm * (s.crisis_on_locations + s.crisis_on_heroes) // rules.crisis_pool
        )
    if rules.shielded:
        view.crisis += mind.shield
        if view.hunting:
            for at in range(RING):
                view.goals |= int(s.places[at].crisis > 0) << at
    if rules.crisis_needs_empty and view.crisis:
        view.digging = mind.digging
    if rules.overruns:
        view.spare_token = mind.overrun
    hand = s.players[rules.seat_of[hero]].hand.count
    view.missing_cards = max(FULL_HAND - hand, 0)
    at_risk = cards_until_villain(s, rules) < rules.hero_count and not s.heroes[hero].invulnerable
    view.danger = mind.danger * (1 + view.missing_cards) // 2 if at_risk else 0


@inline
def token_worth(s: UnitedState, mind: Weights, view: Outlook, at: int, taken: int = 0) -> int:
    """Of getting one more token off this place, whatever its kind."""
    place = s.places[at]
    worth = view.spare_token + (mind.crowd >> min(room(place) + taken, ROOMY))
    return worth + view.digging if place.crisis else worth


@inline
def _offer(ladder: Ladder, most: int, actions: int, worth: int, target: int) -> None:
    """Add one thing that can be had for so many actions. Later offers never lean on earlier ones."""
    for budget in range(most, actions - 1, -1):
        if ladder.worth[budget - actions] + worth > ladder.worth[budget]:
            ladder.worth[budget], ladder.target[budget] = ladder.worth[budget - actions] + worth, target


@inline
def _start_with_threat(
    s: UnitedState, rules: UnitedRules, mind: Weights, view: Outlook, at: int, action: int, ladder: Ladder
) -> None:
    """A Threat pays a little for each action and the rest for the last, so it goes in first."""
    place = s.places[at]
    left = held(place.needs, action)
    if left == 0:
        return
    if place.threat == view.quarry:
        step, last = mind.herald, view.threat
    elif has(view.later_quarry, at) and rules.heralds_return:
        step, last, left = mind.soften, 0, left - 1
    else:
        shared = view.threat * mind.partial // PERCENT
        step, last = shared // total(rules.threats[place.threat].needs), view.threat - shared
    for budget in range(1, MOST_ACTIONS + 1):
        ladder.worth[budget] = step * min(budget, left) + (
            last if budget >= total(place.needs) == left else 0
        )
        ladder.target[budget] = THREAT


@kernel
def _survey_attacks(s: UnitedState, rules: UnitedRules, mind: Weights, view: Outlook, at: int) -> None:
    place, ladder, most = s.places[at], view.sites[at].attacks, view.most_attacks
    _start_with_threat(s, rules, mind, view, at, ATTACK, ladder)
    actions = thug_health_left(s, at)
    for taken in range(min(place.thugs, most, view.thugs_wanted)):
        _offer(ladder, most, actions, view.thug + token_worth(s, mind, view, at, taken), THUG)
        actions = 1 + place.hindrances.thug_health
    if can_calm(s, rules, at, ATTACK):
        for _ in range(min(place.crisis, most)):
            _offer(ladder, most, 1, view.crisis, CRISIS)
    villains = villains_in(s, rules, at) if view.exposed else 0
    while villains:
        villain = lowest_bit(villains)
        health = s.villains[villain].health
        for _ in range(most if count_bits(s.alive) == 1 else min(health, most)):
            _offer(ladder, most, 1, mind.villain + mind.villain // (health + 1), VILLAIN + villain)
        villains &= villains - 1


@kernel
def _survey_heroics(s: UnitedState, rules: UnitedRules, mind: Weights, view: Outlook, at: int) -> None:
    place, ladder, most = s.places[at], view.sites[at].heroics, view.most_heroics
    _start_with_threat(s, rules, mind, view, at, HEROIC, ladder)
    actions = max(1 + place.hindrances.rescue_cost - s.efforts[at].rescue, 1)
    for taken in range(min(place.civilians, most, view.civilians_wanted)):
        _offer(ladder, most, actions, view.civilian + token_worth(s, mind, view, at, taken), CIVILIAN)
        actions = 1 + place.hindrances.rescue_cost
    if can_calm(s, rules, at, HEROIC):
        for _ in range(min(place.crisis, most)):
            _offer(ladder, most, 1, view.crisis, CRISIS)


@inline
def _nearest(places: int, at: int) -> int:
    """The steps to the nearest of these places."""
    twice = (places | places << RING) >> at
    return 0 if twice & 0b1 else 1 if twice & 0b100010 else 2 if twice & 0b10100 else 3


@kernel
def _ending_worth(s: UnitedState, rules: UnitedRules, mind: Weights, view: Outlook, at: int) -> int:
    place = s.places[at]
    stock = view.thug * min(place.thugs, FULL_HAND) + view.civilian * min(place.civilians, FULL_HAND)
    worth = mind.promise * stock // PERCENT
    if place.threat == NONE:
        script = rules.locations[place.location].script
        if script.end > script.first:
            ability = rules.abilities[script.first]
            refills = rules.nodes[ability.effect].op == Do.REFILL
            worth += mind.wound * view.missing_cards if refills else 0 if ability.cost else mind.haven
    else:
        hindered = place.hindrances.ignored_symbols + place.hindrances.leave_cost
        script = rules.threats[place.threat].script
        worth -= mind.haven * (hindered + listens(script, When.TURN_START))
        worth -= view.danger if listens(script, When.BAM) else 0
    if s.villains[s.lineup[0]].at == at:
        worth -= view.danger
    if view.goals:
        worth -= mind.seek * _nearest(view.goals, at)
    elif view.hunting:
        steps = RING
        for villain in range(rules.foe_count):
            steps = min(steps, distance(at, s.villains[villain].at) if has(s.alive, villain) else RING)
        worth -= mind.chase * steps
    return worth


@kernel
def _survey(s: UnitedState, rules: UnitedRules, mind: Weights, view: Outlook, at: int) -> None:
    view.surveyed |= 1 << at
    clear(view.sites[at])
    if view.most_attacks:
        _survey_attacks(s, rules, mind, view, at)
    if view.most_heroics:
        _survey_heroics(s, rules, mind, view, at)
    view.sites[at].ending = _ending_worth(s, rules, mind, view, at)


@inline
def site(s: UnitedState, rules: UnitedRules, mind: Weights, view: Outlook, at: int) -> Site:
    if not has(view.surveyed, at):
        _survey(s, rules, mind, view, at)
    return view.sites[at]


@inline
def symbols_worth(mind: Weights, symbols: int) -> int:
    plain = held(symbols, ATTACK) + held(symbols, HEROIC)
    return mind.symbol * plain + mind.move * held(symbols, MOVE) + mind.wild * held(symbols, WILD)


@inline
def card_worth(rules: UnitedRules, mind: Weights, card: int) -> int:
    """Whatever the position."""
    return symbols_worth(mind, rules.cards[card].symbols) + mind.special * (rules.cards[card].special != NONE)
