"""The heuristic's plan for a turn: act here, walk to one other place, and act there."""

from evenodds.engine.compiling import inline, kernel
from evenodds.engine.records import Vec
from evenodds.games.united.appraisal import Outlook, Site
from evenodds.games.united.notes import FARTHEST, MOST_ACTIONS, TAGS
from evenodds.games.united.ring import clockwise, distance
from evenodds.games.united.state import RING, UnitedRules, UnitedState
from evenodds.games.united.survey import survey
from evenodds.games.united.symbols import ATTACK, HEROIC, MOVE, WILD, held, lacking, one
from evenodds.games.united.weights import Weights

UNWORKABLE = -(1 << 32)
STEP_COST = 2  # so that a Hero does not walk for nothing
FIELD = 3  # bits for each detail of a route, below its worth
DETAIL = (1 << FIELD) - 1


@inline
def _route(worth: int, end: int, attacks: int, heroics: int) -> int:
    """One integer, so that the best of many is found without a branch."""
    return ((worth << FIELD | end) << FIELD | attacks) << FIELD | heroics


@inline
def read_route(route: int) -> tuple[int, int, int, int]:
    """Its worth, where it ends, and its attacks and heroic actions."""
    return route >> 3 * FIELD, route >> 2 * FIELD & DETAIL, route >> FIELD & DETAIL, route & DETAIL


@inline
def _shared(near: Vec[int], far: Vec[int], actions: int) -> int:
    """The most that these actions earn over two places."""
    if actions <= 2:
        return max(far[actions], near[actions], near[actions >> 1] + far[actions >> 1])
    return max(
        far[actions],
        near[actions],
        near[1] + far[actions - 1],
        near[2] + far[actions - 2],
        near[3] + far[actions - 3],
    )


@inline
def _two_stops(near: Site, far: Site, attacks: int, heroics: int) -> int:
    earned = _shared(near.attacks, far.attacks, attacks) + _shared(near.heroics, far.heroics, heroics)
    return (earned >> TAGS) + far.ending


@inline
def spent_before_leaving(near: Vec[int], far: Vec[int], actions: int) -> int:
    best, before = far[actions] >> TAGS, 0
    for spent in range(1, actions + 1):
        worth = (near[spent] >> TAGS) + (far[actions - spent] >> TAGS)
        if (worth >= best) & (near[spent] > near[before]):
            best, before = worth, spent
    return before


@inline
def _split(means: int, wilds: int, fighting: int) -> tuple[int, int]:
    """The attacks and heroic actions, if so many of these wilds fight."""
    return min(held(means, ATTACK) + fighting, MOST_ACTIONS), min(
        held(means, HEROIC) + wilds - fighting, MOST_ACTIONS
    )


@kernel
def best_route(
    s: UnitedState, rules: UnitedRules, mind: Weights, view: Outlook, start: int, means: int, flies: bool
) -> int:
    """Over every place within reach and every use of the wilds. Later steps are planned afresh."""
    toll = max(s.places[start].hindrances.leave_cost - s.efforts[start].leaving, 0)
    wilds, moves = held(means, WILD), FARTHEST if flies else held(means, MOVE) - toll
    farthest = min(max(moves + wilds, 0), FARTHEST)
    survey(s, rules, mind, view, view.within[start][farthest])
    here, best = view.sites[start], UNWORKABLE
    for fighting in range(wilds + 1):
        attacks, heroics = _split(means, wilds, fighting)
        worth = (here.attacks[attacks] + here.heroics[heroics] >> TAGS) + here.ending
        best = max(best, _route(worth, start, attacks, heroics))
    for steps in range(1, farthest + 1):
        spare = wilds - max(steps - moves, 0)
        ahead, behind = clockwise(start, steps), clockwise(start, RING - steps)
        for fighting in range(spare + 1):
            attacks, heroics = _split(means, spare, fighting)
            one_way = _two_stops(here, view.sites[ahead], attacks, heroics) - STEP_COST * steps
            other_way = _two_stops(here, view.sites[behind], attacks, heroics) - STEP_COST * steps
            best = max(
                best, _route(one_way, ahead, attacks, heroics), _route(other_way, behind, attacks, heroics)
            )
    return best


@inline
def pay_pairs(means: int, linked: int) -> tuple[int, int]:
    """How many pairs these symbols buy, and what is left of them."""
    pairs = 0
    while linked and lacking(linked, means) <= held(means, WILD):
        means -= lacking(linked, means) * one(WILD)
        for action in range(WILD):
            means -= min(held(linked, action), held(means, action)) * one(action)
        pairs += 1
    return pairs, means


@inline
def turn_worth(
    s: UnitedState, rules: UnitedRules, mind: Weights, view: Outlook, start: int, means: int, flies: bool
) -> tuple[int, int]:
    """The worth of a whole turn, and where it ends."""
    pairs, means = pay_pairs(means, view.linked)
    worth, end, _, _ = read_route(best_route(s, rules, mind, view, start, means, flies))
    return worth + pairs * mind.pair, end


@inline
def step_toward(s: UnitedState, start: int, end: int) -> int:
    """To the far side, go round by the place that is easier to leave."""
    ahead, behind = clockwise(start, 1), clockwise(start, RING - 1)
    ahead_cost = distance(ahead, end) + (ahead != end) * s.places[ahead].hindrances.leave_cost
    behind_cost = distance(behind, end) + (behind != end) * s.places[behind].hindrances.leave_cost
    left = distance(start, end)
    easier = distance(behind, end) >= left or ahead_cost <= behind_cost
    return ahead if distance(ahead, end) < left and easier else behind
