"""The heuristic's plan for a turn: act here, walk to one other place, and act there."""

from evenodds.engine.compiling import inline, kernel
from evenodds.games.united.appraisal import Ladder, Outlook, Weights, site
from evenodds.games.united.ring import clockwise, distance
from evenodds.games.united.state import RING, UnitedRules, UnitedState
from evenodds.games.united.symbols import ATTACK, HEROIC, MOVE, WILD, held, lacking, one

UNWORKABLE = -1_000_000
Route = tuple[int, int, int, int]  # its worth, where it ends, and the attacks and heroics before leaving


@inline
def _split(near: Ladder, far: Ladder, actions: int) -> tuple[int, int]:
    """The most that these actions earn over two places, and how many go to the first."""
    best, before = far.worth[actions], 0
    for spent in range(1, actions + 1):
        worth = near.worth[spent] + far.worth[actions - spent]
        if worth > best:
            best, before = worth, spent
    return best, before


@kernel
def best_route(
    s: UnitedState, rules: UnitedRules, mind: Weights, view: Outlook, start: int, means: int, flies: bool
) -> Route:
    """Over every place within reach and every use of the wilds. Later steps are planned afresh."""
    attacks, heroics, moves, wilds = (
        held(means, ATTACK),
        held(means, HEROIC),
        held(means, MOVE),
        held(means, WILD),
    )
    toll = s.places[start].hindrances.leave_cost - s.efforts[start].leaving
    here = site(s, rules, mind, view, start)
    best, end, first_attacks, first_heroics = UNWORKABLE, start, 0, 0
    for fighting in range(wilds + 1):
        fights = min(attacks + fighting, view.most_attacks)
        deeds = min(heroics + wilds - fighting, view.most_heroics)
        worth = here.attacks.worth[fights] + here.heroics.worth[deeds] + here.ending
        if worth > best:
            best, first_attacks, first_heroics = worth, fights, deeds
    if moves + wilds == 0 and not flies:
        return best, end, first_attacks, first_heroics
    for steps in range(1, RING):
        walk = 0 if flies else min(steps, RING - steps) + max(toll, 0)
        spare = wilds - max(walk - moves, 0)
        if spare < 0:
            continue
        at = clockwise(start, steps)
        there = site(s, rules, mind, view, at)
        for fighting in range(spare + 1):
            fought, fights = _split(here.attacks, there.attacks, min(attacks + fighting, view.most_attacks))
            done, deeds = _split(
                here.heroics, there.heroics, min(heroics + spare - fighting, view.most_heroics)
            )
            worth = fought + done + there.ending - walk - 1
            if worth > best:
                best, end, first_attacks, first_heroics = worth, at, fights, deeds
    return best, end, first_attacks, first_heroics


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
    worth, end, _, _ = best_route(s, rules, mind, view, start, means, flies)
    return worth + pairs * mind.pair, end


@inline
def step_toward(s: UnitedState, start: int, end: int) -> int:
    """To the far side, go round by the place that is easier to leave."""
    ahead, behind = clockwise(start, 1), clockwise(start, RING - 1)
    ahead_cost = distance(ahead, end) + (ahead != end) * s.places[ahead].hindrances.leave_cost
    behind_cost = distance(behind, end) + (behind != end) * s.places[behind].hindrances.leave_cost
    return (
        ahead
        if distance(ahead, end) < distance(start, end)
        and (distance(behind, end) >= distance(start, end) or ahead_cost <= behind_cost)
        else behind
    )
