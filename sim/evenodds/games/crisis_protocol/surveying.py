"""How the heuristic sees the table: what a piece stands to win and lose, and the worth of a spot."""

from evenodds.engine.compiling import inline, kernel
from evenodds.engine.primitives import copy, count_bits, lowest_bit
from evenodds.games.crisis_protocol.attacks import STEALTH_RANGE
from evenodds.games.crisis_protocol.battlefield import (
    first_crossed,
    inches,
    larger_terrain,
    sees_from,
    terrain_around,
    travel,
)
from evenodds.games.crisis_protocol.components import (
    MAX_RANGE,
    NONE,
    TOKEN_RADIUS,
    CrisisRules,
    Scoring,
)
from evenodds.games.crisis_protocol.geometry import closer, length, squared
from evenodds.games.crisis_protocol.objectives import (
    HEALTHY,
    can_carry,
    outweighs,
    points_for,
    presence,
    weight,
)
from evenodds.games.crisis_protocol.outlook import (
    Foe,
    Quarry,
    Thoughts,
    View,
    Weights,
    attack_worth,
    power_worth,
    quarry_of,
)
from evenodds.games.crisis_protocol.rounds import interact_cost
from evenodds.games.crisis_protocol.state import (
    Battle,
    arsenal,
    crisis_of,
    has_trait,
    profile,
    suffers_from,
    team,
)
from evenodds.games.crisis_protocol.vitals import funds
from evenodds.games.crisis_protocol.words import Condition, Trait
from evenodds.kit.sets import has

EVERY_TOKEN, NO_TOKEN = -1, 0
BEST, FURTHEST = 0, 1
PIECE_BITS = 5
PULL_BITS = 22
REACH_SHIFT = 32
WARY_RANGE = 4
FADES = 4  # moves away from a token at which its pull is gone


@kernel
def _survey_token(s: Battle, rules: CrisisRules, mind: Weights, view: View, token: int) -> None:
    piece, each, goal = view.piece, s.tokens[token], view.goals[view.goal_count]
    seat, scoring = s.pieces[piece].seat, crisis_of(s, rules, token).scoring
    points = points_for(s, rules, token, seat)
    if scoring == Scoring.SECURED:
        theirs = presence(s, token, s.sides[1 - seat].pieces)
        mine = presence(s, token, s.sides[seat].pieces & ~(1 << piece))
        swing = outweighs(mine + weight(s, piece), theirs) - outweighs(mine, theirs)
        now = later = points * (swing * mind.secure or (mind.secure // 5 if theirs else mind.secure // 10))
        goal.secured, goal.carried = now, 0
    else:
        if scoring == Scoring.HELD:
            later = (
                points * mind.carry >> int(s.pieces[piece].tokens != 0) if can_carry(s, rules, piece) else 0
            )
        elif each.controller == seat:
            later = mind.secure // 5
        else:
            theirs = presence(s, token, s.sides[1 - seat].pieces)
            later = (
                points * mind.carry * (2 if each.controller == NONE else 3) // (3 + 2 * (theirs // HEALTHY))
            )
        spent = has(s.activated, piece) or (piece == s.active and has(s.interacted, token))
        able = not spent and s.pieces[piece].power >= interact_cost(s, rules, piece, token)
        now = later if able else later // 3
        goal.secured, goal.carried = (0, now) if able and each.controller != seat else (now, 0)
        view.needs_power |= able and later >= mind.secure
    goal.x, goal.y, goal.next, goal.pull = each.x, each.y, now * 9 // 10, later * view.pull
    trifling = 3 * later < mind.secure
    near = closer(each.x - s.pieces[piece].x, each.y - s.pieces[piece].y, view.stride + view.touch)
    view.goal_count += int(later > 0 and (near or not trifling))


@inline
def _survey_threat(
    s: Battle, rules: CrisisRules, scratch: Thoughts, view: View, foe: Foe, enemy: int, me: Quarry
) -> None:
    each, character = s.pieces[enemy], profile(s, rules, enemy)
    reach = min(arsenal(s, rules, enemy, each.power).longest, view.seen_within)
    strikes = rules.ranges[reach] + s.pieces[view.piece].radius + each.radius
    foe.strikes = squared(strikes, 0)
    foe.charges = squared(strikes + travel(s, rules, enemy, character.speed), 0)
    feared = attack_worth(s, scratch, enemy, character.attacks[0], me) * view.fear
    foe.menace = (feared >> int(has(s.activated, enemy))) // 100 * int(character.attack_count > 0)


@inline
def _survey_prize(
    s: Battle, rules: CrisisRules, mind: Weights, scratch: Thoughts, view: View, foe: Foe, enemy: int
) -> None:
    piece, slots, quarry = view.piece, view.attacks.slots, quarry_of(s, rules, mind, scratch, enemy)
    price, stealthy = power_worth(s, rules, mind, piece), int(has_trait(s, rules, enemy, Trait.STEALTH))
    best = best_reach = furthest = 0
    while slots:
        card = profile(s, rules, piece).attacks[lowest_bit(slots)]
        slots &= slots - 1
        worth = attack_worth(s, scratch, piece, card, quarry) - scratch.weapons[card].cost * price
        reach = scratch.weapons[card].reach[stealthy]
        best_reach, best = reach if worth > best else best_reach, max(best, worth)
        furthest = max(furthest, reach << REACH_SHIFT | max(worth, 0))  # by reach, and then by worth
    touch, far = s.pieces[piece].radius + s.pieces[enemy].radius, furthest & (1 << REACH_SHIFT) - 1
    for band, worth, reach in ((BEST, best, best_reach), (FURTHEST, far, furthest >> REACH_SHIFT)):
        foe.prizes[band], foe.ranges[band] = worth << PIECE_BITS | enemy, squared(reach + touch, 0)
        foe.ranges_after_move[band] = squared(reach + touch + view.stride, 0)


@kernel
def _survey_foes(s: Battle, rules: CrisisRules, mind: Weights, scratch: Thoughts, view: View) -> None:
    """It weighs attacking those that two moves bring into range, and fears those at WARY_RANGE too."""
    piece, each, attacks = view.piece, s.pieces[view.piece], view.attacks
    foes, near, reached = team(s, 1 - each.seat), 0, 0
    while foes:
        enemy, other = lowest_bit(foes), s.pieces[lowest_bit(foes)]
        foes &= foes - 1
        dx, dy, horizon = other.x - each.x, other.y - each.y, 2 * view.stride + each.radius + other.radius
        near |= int(closer(dx, dy, horizon + rules.ranges[max(attacks.longest, WARY_RANGE)])) << enemy
        reached |= int(closer(dx, dy, horizon + rules.ranges[attacks.longest])) << enemy
    me, view.foe_count = quarry_of(s, rules, mind, scratch, piece), count_bits(near)
    for index in range(count_bits(near)):
        foe, enemy = view.foes[index], lowest_bit(near)
        near &= near - 1
        foe.x, foe.y = s.pieces[enemy].x, s.pieces[enemy].y
        _survey_threat(s, rules, scratch, view, foe, enemy, me)
        _survey_prize(s, rules, mind, scratch, view, foe, enemy)
        for band in (BEST, FURTHEST):  # this costs less than a branch round the work
            foe.prizes[band] *= has(reached, enemy)


@kernel
def survey(
    s: Battle, rules: CrisisRules, mind: Weights, scratch: Thoughts, view: View, piece: int, tokens: int
) -> None:
    """For speed, a piece that is not activating is credited with its cheap attacks alone."""
    each, character = s.pieces[piece], profile(s, rules, piece)
    budget = funds(s, rules, piece) if piece == s.active else min(each.power, 1)
    copy(view.attacks, arsenal(s, rules, piece, budget))
    view.piece, view.goal_count, view.needs_power = piece, 0, False
    view.touch = inches(rules, 1) + each.radius + TOKEN_RADIUS
    view.stride = travel(s, rules, piece, 0 if suffers_from(s, piece, Condition.SLOW) else character.speed)
    view.pull = (mind.pull << PULL_BITS) // (100 * (FADES - 1) * view.stride)
    view.seen_within = STEALTH_RANGE if has_trait(s, rules, piece, Trait.STEALTH) else MAX_RANGE
    view.fear = mind.caution * (2 if each.tokens else 1)
    loose = 0
    for token in range(s.token_count if weight(s, piece) else 0):
        loose |= int(s.tokens[token].holder == NONE) << token
    tokens &= loose
    while tokens:
        _survey_token(s, rules, mind, view, lowest_bit(tokens))
        tokens &= tokens - 1
    _survey_foes(s, rules, mind, scratch, view)


@inline
def fight_at(s: Battle, rules: CrisisRules, view: View, x: int, y: int, actions: int) -> tuple[int, int, int]:
    """From a spot: the best attack, the best attack after one more move, and the danger."""
    best = later = danger = 0
    for index in range(view.foe_count):
        foe = view.foes[index]
        apart = squared(foe.x - x, foe.y - y)
        danger += foe.menace * (int(apart <= foe.strikes) + int(apart <= foe.charges))
        for band in (BEST, FURTHEST):
            later = max(later, foe.prizes[band] * int(apart <= foe.ranges_after_move[band]))
            best = max(best, foe.prizes[band] * int(apart <= foe.ranges[band]))
    now, target = best >> PIECE_BITS, best & (1 << PIECE_BITS) - 1
    if actions and now and not sees_from(s, rules, view.piece, x, y, NONE, target):
        now //= 4  # there may be another target
    return now, later >> PIECE_BITS, danger


@inline
def _spot_worth(s: Battle, rules: CrisisRules, view: View, x: int, y: int, actions: int) -> int:
    secured = carried = reachable = drawn = 0
    for index in range(view.goal_count):
        goal = view.goals[index]
        gap = length(goal.x - x, goal.y - y) - view.touch
        here = int(gap < 0)
        secured += goal.secured * here
        carried = max(carried, goal.carried * here)
        reachable = max(reachable, (goal.next - (gap >> 10)) * int(gap < view.stride * actions) * (1 - here))
        drawn = max(drawn, goal.pull * (FADES * view.stride - gap) * (1 - here))
    attack, next_attack, danger = fight_at(s, rules, view, x, y, actions)
    stay = max(secured, drawn >> PULL_BITS) + actions * attack + (next_attack >> 3) - danger
    go = max(reachable, (actions - 1) * next_attack) - (danger >> 1) if actions else stay
    return carried + max(stay, go)  # a token is picked up on the spot, and its holder is free to go on


@kernel
def spot_worth(s: Battle, rules: CrisisRules, view: View, x: int, y: int, actions: int) -> int:
    """Of standing here with so many actions left: to stay and attack, or to go on to a token or an enemy."""
    # With none left, much of the work compiles away.
    return _spot_worth(s, rules, view, x, y, actions) if actions else _spot_worth(s, rules, view, x, y, 0)


@kernel
def shelter_worth(s: Battle, rules: CrisisRules, view: View, x: int, y: int) -> int:
    """Cover takes about a third off an attack."""
    tall = larger_terrain(s, profile(s, rules, view.piece).size - 1)
    close, worth = terrain_around(s, tall, x, y, inches(rules, 1) + s.pieces[view.piece].radius), 0
    for index in range(view.foe_count if close else 0):
        foe = view.foes[index]
        if squared(foe.x - x, foe.y - y) <= foe.strikes:
            worth += foe.menace * 2 // 3 * int(first_crossed(s, close, x, y, foe.x, foe.y) != NONE)
    return worth
