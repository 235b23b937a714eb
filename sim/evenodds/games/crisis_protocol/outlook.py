"""The heuristic's judgement of damage, attacks and places to stand, in hundredths of a victory point."""

from functools import cache
from typing import Annotated

import numpy as np

from evenodds.engine.choices import Legal
from evenodds.engine.compiling import inline, kernel
from evenodds.engine.primitives import clear, count_bits, lowest_bit
from evenodds.engine.records import I8, I16, I32, Flag, Vec
from evenodds.engine.strategy import Mind, parameter
from evenodds.games.crisis_protocol.attacks import STEALTH_RANGE
from evenodds.games.crisis_protocol.battlefield import inches, larger_terrain, sees_from, travel
from evenodds.games.crisis_protocol.destinations import longest_range
from evenodds.games.crisis_protocol.geometry import closer, crosses, gap_squared, length
from evenodds.games.crisis_protocol.objectives import (
    HEALTHY,
    can_carry,
    outweighs,
    points_for,
    presence,
    weight,
)
from evenodds.games.crisis_protocol.reading import secures_near
from evenodds.games.crisis_protocol.rounds import interact_cost
from evenodds.games.crisis_protocol.state import (
    INCH,
    MAX_CARDS,
    MAX_PIECES,
    MAX_RANGE,
    MAX_TOKENS,
    NONE,
    TOKEN_RADIUS,
    TYPES,
    Battle,
    CrisisRules,
    Kind,
    Scoring,
    crisis_of,
    has,
    has_trait,
    profile,
    shows_card,
    stamina_left,
    suffers_from,
    team,
)
from evenodds.games.crisis_protocol.vitals import funds
from evenodds.games.crisis_protocol.words import Amount, Condition, Effect, Trait, Trigger
from evenodds.kit.programs import END

POINT = 100
SURE = 1024  # a chance of 1
DICE, WOUNDS = 14, 13  # the size of the tables of odds
RIDER = 6  # the worth of an attack's rule that is not about dice or Power


class Weights(Mind):
    damage: I32 = parameter(22, "The worth of one damage, in hundredths of a victory point.", 0, 200)
    down: I32 = parameter(90, "The further worth of dazing or knocking out a character.", 0, 600)
    power: I32 = parameter(9, "The worth of one Power.", 0, 60)
    secure: I32 = parameter(110, "The worth of swinging a secured token by one point.", 0, 400)
    carry: I32 = parameter(220, "The worth of picking up a token, or of making an enemy drop one.", 0, 800)
    caution: I32 = parameter(14, "The percentage of each enemy's best attack that it fears.", 0, 100)
    pull: I32 = parameter(45, "The percentage of a token's worth that draws it from one move away.", 0, 100)
    saving: I32 = parameter(25, "What a tactics card must gain before it is played.", 0, 300)
    patience: I32 = parameter(60, "It passes, when allowed, if no activation gains this much.", 0, 600)


class Goal:
    x: I32
    y: I32
    worth: I32  # of ending within Range 1
    later: I32  # of getting there in a later round
    carried: Flag  # only one such is counted


class Foe:
    x: I32
    y: I32
    piece: I8
    touch: I32  # the two radii
    strikes: I32  # how far from its centre it can attack
    charges: I32  # and after a move
    menace: I32
    screens: I32  # the terrain that would hide it
    prize: Annotated[Vec[I32], MAX_RANGE + 1]  # the best attack on it from each range


class View:
    """The table as one piece sees it."""

    piece: I8
    goal_count: I8
    foe_count: I8
    touch: I32  # how near a token's centre is within Range 1
    stride: I32
    shelter: I32
    needs_power: Flag
    goals: Annotated[Vec[Goal], MAX_TOKENS]
    foes: Annotated[Vec[Foe], MAX_PIECES]


class Odds:
    reaches: Annotated[Vec[I16], WOUNDS]  # the chance of at least so much damage
    mean: Annotated[Vec[I16], WOUNDS]  # the mean damage, capped at so much


class Rider:
    """What an attack's own rules add to it."""

    dice: I8
    builds: Flag  # it gains as much Power as it deals damage
    power: I8
    others: I8


class Thoughts:
    odds: Annotated[Vec[Annotated[Vec[Odds], DICE]], DICE]  # by attack dice, then defence dice
    riders: Annotated[Vec[Rider], MAX_CARDS]
    own: View  # of the piece that is activating
    other: View
    legal: Legal
    guess: I32  # in place of a number that dice will decide
    action_worth: I32
    attacking: Flag  # the active piece means to attack next


@cache
def _odds_table() -> bytes:
    def successes(dice: int, eighths: int) -> np.ndarray:
        plain = eighths / 8
        one_die = [1 - plain, plain - plain / 8, plain / 8]  # a crit, and then its own die
        return np.polynomial.polynomial.polypow(one_die, dice)

    table = np.zeros((DICE, DICE, 2, WOUNDS))
    for attack, defence in np.ndindex(DICE, DICE):
        margin = np.convolve(successes(attack, 4), successes(defence, 3)[::-1])[2 * defence :]
        at_least = np.pad(margin[::-1].cumsum()[::-1], (0, WOUNDS))[1:WOUNDS]
        table[attack, defence, :, 1:] = at_least, at_least.cumsum()
    return (table * SURE).round().astype(np.int16).tobytes()


def prepare(rules: CrisisRules, mind: Weights, scratch: Thoughts) -> None:
    memoryview(scratch.odds).cast("B")[:] = _odds_table()  # type: ignore[arg-type]
    for number in range(rules.first_tactic):
        card, rider = rules.cards[number], scratch.riders[number]
        clear(rider)
        for index in range(card.script.first, card.script.end) if card.kind == Kind.ATTACK else ():
            ability = rules.abilities[index]
            node = rules.nodes[ability.effect]
            if ability.trigger <= Trigger.MODIFY_OPPOSING:
                rider.dice += 1
            elif node.op != Effect.GAIN_POWER or ability.condition != END:
                rider.others += 1 if ability.condition != END else 2
            elif rules.nodes[node.b].op == Amount.DEALT:
                rider.builds = True
            else:
                rider.power = 1


@kernel
def down_worth(s: Battle, rules: CrisisRules, mind: Weights, piece: int) -> int:
    each = s.pieces[piece]
    worth = mind.down * (profile(s, rules, piece).threat + 2) // (4 if each.injured else 6)
    worth += mind.carry * count_bits(each.tokens) * 2 // 3
    if not has(s.activated, piece):
        worth += mind.down // 2
    return worth + (mind.secure // 2 if secures_near(s, rules, piece, 1) else 0)


@kernel
def harm_worth(s: Battle, rules: CrisisRules, mind: Weights, piece: int, damage: int) -> int:
    left = stamina_left(s, rules, piece)
    if damage < left:
        return max(damage, 0) * mind.damage
    return left * mind.damage + down_worth(s, rules, mind, piece)


@inline
def power_worth(s: Battle, rules: CrisisRules, mind: Weights, piece: int) -> int:
    """Power is cheap when there is plenty."""
    return mind.power if s.pieces[piece].power * 2 <= rules.max_power else mind.power // 2


@kernel
def attack_worth(
    s: Battle,
    rules: CrisisRules,
    mind: Weights,
    scratch: Thoughts,
    piece: int,
    card: int,
    target: int,
    down: int,
) -> int:
    """Before its cost, with its best type. `down` is the target's `down_worth`."""
    attack, rider, defences = rules.cards[card], scratch.riders[card], profile(s, rules, target).defence
    dice = attack.strength + rider.dice - int(suffers_from(s, piece, Condition.SHOCK))
    defence = DICE
    for type_ in range(TYPES):
        defence = min(defence, defences[type_]) if has(attack.types, type_) else defence
    defence -= int(suffers_from(s, target, Condition.INCINERATE))
    odds = scratch.odds[min(max(dice, 1), DICE - 1)][min(max(defence, 1), DICE - 1)]
    left = min(max(stamina_left(s, rules, target), 1), WOUNDS - 1)
    per_damage = mind.damage + (mind.power if rider.builds else 0)
    # Wounds that leave a target nearly down are part of the way to downing it.
    worth = odds.mean[left] * (per_damage + down // (3 * left)) + odds.reaches[left] * down * 2 // 3
    return worth // SURE + rider.power * mind.power + rider.others * RIDER


@kernel
def _survey_token(s: Battle, rules: CrisisRules, mind: Weights, view: View, token: int) -> None:
    piece, each, goal = view.piece, s.tokens[token], view.goals[view.goal_count]
    seat, scoring = s.pieces[piece].seat, crisis_of(s, rules, token).scoring
    points = points_for(s, rules, token, seat)
    goal.x, goal.y, goal.carried = each.x, each.y, scoring == Scoring.HELD
    theirs = presence(s, rules, token, s.sides[1 - seat].pieces)
    if scoring == Scoring.SECURED:
        mine = presence(s, rules, token, s.sides[seat].pieces & ~(1 << piece))
        swing = outweighs(mine + weight(s, piece), theirs) - outweighs(mine, theirs)
        goal.worth = goal.later = points * (swing * mind.secure or mind.secure // (5 if theirs else 10))
        view.goal_count += 1
        return
    if scoring == Scoring.HELD:
        goal.later = points * mind.carry if can_carry(s, rules, piece) else 0
        if s.pieces[piece].tokens:
            goal.later //= 2
    elif each.controller == seat:
        goal.later = mind.secure // 5
    else:
        goal.later = (
            points * mind.carry * (2 if each.controller == NONE else 3) // (3 + 2 * (theirs // HEALTHY))
        )
    spent = has(s.activated, piece) or (piece == s.active and has(s.interacted, token))
    able = not spent and s.pieces[piece].power >= interact_cost(s, rules, piece, token)
    goal.worth = goal.later if able else goal.later // 3
    view.needs_power |= able and goal.later >= mind.secure
    view.goal_count += int(goal.later > 0)


@kernel
def _survey_foe(
    s: Battle, rules: CrisisRules, mind: Weights, scratch: Thoughts, view: View, enemy: int, own_down: int
) -> None:
    piece, foe, other = view.piece, view.foes[view.foe_count], s.pieces[enemy]
    each, character = s.pieces[piece], profile(s, rules, piece)
    view.foe_count += 1
    foe.x, foe.y, foe.piece, foe.touch = other.x, other.y, enemy, other.radius + each.radius
    reach = longest_range(s, rules, enemy)
    if has_trait(s, rules, piece, Trait.STEALTH):
        reach = min(reach, STEALTH_RANGE)
    foe.strikes = inches(rules, reach) + foe.touch
    foe.charges = foe.strikes + travel(s, rules, enemy, profile(s, rules, enemy).speed)
    foe.menace = 0
    if profile(s, rules, enemy).attack_count:
        feared = attack_worth(
            s, rules, mind, scratch, enemy, profile(s, rules, enemy).attacks[0], piece, own_down
        )
        foe.menace = (
            feared * mind.caution * (2 if each.tokens else 1) // (200 if has(s.activated, enemy) else 100)
        )
    clear(foe.prize)
    foe.screens = 0
    if not closer(other.x - each.x, other.y - each.y, 2 * view.stride + inches(rules, MAX_RANGE) + foe.touch):
        return
    foe.screens = larger_terrain(s, view.shelter, profile(s, rules, enemy).size) if other.on == NONE else 0
    down, budget = down_worth(s, rules, mind, enemy), funds(s, rules, piece)
    farthest = STEALTH_RANGE if has_trait(s, rules, enemy, Trait.STEALTH) else MAX_RANGE
    for slot in range(character.attack_count):
        card = character.attacks[slot]
        attack = rules.cards[card]
        if attack.enabled and attack.cost <= budget and shows_card(each, attack):
            worth = attack_worth(s, rules, mind, scratch, piece, card, enemy, down)
            worth -= attack.cost * power_worth(s, rules, mind, piece)
            for range_ in range(1, min(attack.range, farthest) + 1):
                foe.prize[range_] = max(foe.prize[range_], worth)


@kernel
def survey(s: Battle, rules: CrisisRules, mind: Weights, scratch: Thoughts, view: View, piece: int) -> None:
    each, character = s.pieces[piece], profile(s, rules, piece)
    view.piece, view.goal_count, view.foe_count, view.needs_power = piece, 0, 0, False
    view.touch = inches(rules, 1) + each.radius + TOKEN_RADIUS
    view.stride = travel(s, rules, piece, 0 if suffers_from(s, piece, Condition.SLOW) else character.speed)
    view.shelter = larger_terrain(s, s.standing_terrain, 1)
    for token in range(s.token_count if weight(s, piece) else 0):
        if s.tokens[token].holder == NONE:
            _survey_token(s, rules, mind, view, token)
    foes, own_down = team(s, 1 - each.seat), down_worth(s, rules, mind, piece)
    while foes:
        _survey_foe(s, rules, mind, scratch, view, lowest_bit(foes), own_down)
        foes &= foes - 1


@kernel
def _sheltered(s: Battle, rules: CrisisRules, view: View, x: int, y: int, foe: Foe) -> bool:
    reach, features = inches(rules, 1) + s.pieces[view.piece].radius, view.shelter
    while features:
        feature = s.terrain[lowest_bit(features)]
        features &= features - 1
        if gap_squared(feature, x, y) <= reach * reach and crosses(feature, x, y, foe.x, foe.y):
            return feature.size >= profile(s, rules, view.piece).size
    return False


@kernel
def fight_at(s: Battle, rules: CrisisRules, view: View, x: int, y: int, actions: int) -> tuple[int, int, int]:
    """From a spot: the best attack, the best attack after one more move, and the danger."""
    now = later = danger = 0
    for index in range(view.foe_count):
        foe = view.foes[index]
        distance = length(foe.x - x, foe.y - y)
        danger += foe.menace * (int(distance <= foe.strikes) + int(distance <= foe.charges))
        gap = distance - foe.touch
        for range_ in range(2, MAX_RANGE + 1):
            if gap - view.stride <= rules.ranges[range_]:
                later = max(later, foe.prize[range_])
            if gap < rules.ranges[range_]:
                prize = foe.prize[range_]
                if (
                    actions
                    and prize > now
                    and sees_from(s, foe.screens, x, y, s.pieces[view.piece].radius, foe.piece)
                ):
                    now = prize
                break
    return now, later, danger


@kernel
def spot_worth(s: Battle, rules: CrisisRules, mind: Weights, view: View, x: int, y: int, actions: int) -> int:
    """Of standing here with so many actions left: to stay and attack, or to go on to a token or an enemy."""
    secured = carried = reachable = drawn = 0
    for index in range(view.goal_count):
        goal = view.goals[index]
        if closer(goal.x - x, goal.y - y, view.touch):
            secured, carried = (
                (secured, max(carried, goal.worth)) if goal.carried else (secured + goal.worth, carried)
            )
            continue
        gap = length(goal.x - x, goal.y - y) - view.touch
        if gap < view.stride * actions:
            reachable = max(reachable, goal.worth * 9 // 10 - gap // INCH)
        drawn = max(drawn, goal.later * mind.pull * (4 * view.stride - gap) >> 16)
    drawn = (drawn << 16) // (300 * view.stride)
    attack, next_attack, danger = fight_at(s, rules, view, x, y, actions)
    # A token is picked up on the spot, and then leaves its holder free to go on.
    stay = max(secured, drawn) + actions * attack + next_attack // 8 - danger
    go = max(reachable, (actions - 1) * next_attack) - danger // 2 if actions else stay
    return carried + max(stay, go)


@kernel
def shelter_worth(s: Battle, rules: CrisisRules, view: View, x: int, y: int) -> int:
    """Cover takes about a third off an attack."""
    worth = 0
    for index in range(view.foe_count):
        foe = view.foes[index]
        if closer(foe.x - x, foe.y - y, foe.strikes) and _sheltered(s, rules, view, x, y, foe):
            worth += foe.menace * 2 // 3
    return worth


@inline
def actions_left(s: Battle, rules: CrisisRules, piece: int) -> int:
    return s.actions if piece == s.active else 0 if has(s.activated, piece) else rules.actions
