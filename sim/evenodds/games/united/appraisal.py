"""The prices that the heuristic puts on things for one decision."""

from typing import Annotated

from evenodds.engine.compiling import inline, kernel
from evenodds.engine.primitives import lowest_bit
from evenodds.engine.records import I8, I32, I64, Flag, Vec
from evenodds.games.united.notes import FULL_HAND, MOST_ACTIONS, PERCENT, TAGS, Notes
from evenodds.games.united.ring import (
    cards_until_villain,
    exposed,
    ledger,
    room,
    villains_places,
)
from evenodds.games.united.state import (
    CIVILIAN,
    RING,
    THUG,
    Goal,
    Mode,
    UnitedRules,
    UnitedState,
    Work,
)
from evenodds.games.united.weights import Weights

NO_LIMIT = 99
NO_QUARRY = -2


class Site:
    """What `survey` finds in a place."""

    attacks: Annotated[Vec[I64], MOST_ACTIONS + 1]
    heroics: Annotated[Vec[I64], MOST_ACTIONS + 1]
    ending: I64  # for standing here when the turn ends


class Outlook(Notes):
    """The prices of one decision, and the places that were looked at under them."""

    surveyed: I64
    team: I8
    villain_at: I8
    exposed: Flag
    price: Annotated[Vec[I32], CIVILIAN + 1]  # of a THUG and a CIVILIAN
    wanted: Annotated[Vec[I32], CIVILIAN + 1]  # how many of them a Mission still counts
    threat: I32
    threat_shared: I32  # the part of that which is earned before the last action
    crisis: I32
    quarry: I32  # the Henchman of the active Mission
    goals: I32  # a mask of places worth walking to
    prey: I32  # and of those with a Villain that can be hit
    pull: I32  # for each step nearer to a goal
    linked: I64  # what a pair costs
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
    focus = rules.mode != Mode.GALACTUS and book.missions_done + 1 == rules.vulnerable_after
    while missions:
        at = lowest_bit(missions)
        mission = rules.missions[s.missions[at]]
        price = mind.threat if mission.goal == Goal.THREATS else mind.mission
        price = view.focused[at][book.progress[at]] if focus else price
        if mission.goal <= Goal.CIVILIANS:
            kind = THUG if mission.goal == Goal.THUGS else CIVILIAN
            view.price[kind], view.wanted[kind] = price, mission.count - book.progress[at]
        elif mission.goal == Goal.THREATS:
            view.threat += price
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
        view.goals = view.prey = villains_places(s, rules)
    else:
        for at in range(RING):
            view.goals |= int(s.places[at].crisis > 0) << at


@kernel
def appraise(s: UnitedState, rules: UnitedRules, mind: Weights, view: Outlook, hero: int) -> None:
    """Set the prices for a decision of this Hero's team. Places are surveyed when first needed."""
    view.surveyed = view.goals = view.prey = view.linked = view.price[THUG] = view.price[CIVILIAN] = 0
    view.wanted[THUG] = view.wanted[CIVILIAN] = NO_LIMIT
    view.villain_at = s.villains[s.lineup[0]].at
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
    player = s.players[rules.seat_of[hero]]
    view.renewal = mind.renewal * max(mind.spent - player.hand.count - player.deck.count, 0)
    frailty = view.frailties[max(FULL_HAND + rules.solo - player.hand.count, 0)]
    at_risk = rules.solo or cards_until_villain(s, rules) < rules.hero_count
    view.wound, view.refill = frailty.wound, frailty.refill
    view.danger = frailty.danger * (at_risk and not s.heroes[hero].invulnerable)


@inline
def clearing_bonus(s: UnitedState, view: Outlook, at: int) -> int:
    """For each token taken off this place, however full it is."""
    return view.spare_token + view.digging * (s.places[at].crisis > 0)


@inline
def token_worth(s: UnitedState, view: Outlook, at: int, taken: int = 0) -> int:
    """Of getting one more token off this place, whatever its kind."""
    return clearing_bonus(s, view, at) + (view.hauls[THUG][room(s.places[at]) + taken][1] >> TAGS)
