"""The heuristic's judgement of damage, attacks and places to stand, in hundredths of a victory point."""

from functools import cache
from typing import Annotated, NamedTuple

import numpy as np

from evenodds.engine.choices import MAX_CHOICES, Legal
from evenodds.engine.compiling import inline, kernel
from evenodds.engine.primitives import count_bits, lowest_bit
from evenodds.engine.records import I8, I16, I32, I64, Flag, Vec, as_numpy, fill
from evenodds.engine.strategy import Mind, parameter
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
    MAX_CARDS,
    MAX_CHARACTERS,
    MAX_RANGE,
    NONE,
    TOKEN_RADIUS,
    TYPES,
    Arsenal,
    Card,
    CrisisRules,
    Kind,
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
from evenodds.games.crisis_protocol.rounds import interact_cost
from evenodds.games.crisis_protocol.state import (
    MAX_PIECES,
    MAX_TOKENS,
    Battle,
    arsenal,
    crisis_of,
    has,
    has_trait,
    profile,
    stamina_left,
    suffers_from,
    team,
)
from evenodds.games.crisis_protocol.vitals import funds
from evenodds.games.crisis_protocol.words import Amount, Condition, Effect, Trait, Trigger
from evenodds.kit.programs import END

POINT = 100
SURE_BITS = 10
SURE = 1 << SURE_BITS  # a chance of 1
DICE, WOUNDS = 14, 13  # the size of the tables of odds
EVERY_TOKEN, NO_TOKEN = -1, 0
BEST, FURTHEST = 0, 1
PIECE_BITS = 5
PULL_BITS = 22
REACH_SHIFT = 32
WARY_RANGE = 4
FADES = 4  # moves away from a token at which its pull is gone
RIDER = 6  # the worth of an attack's rule that is not about dice or Power


class Weights(Mind):
    damage: I32 = parameter(22, "The worth of one damage, in hundredths of a victory point.", 0, 200)
    down: I32 = parameter(70, "The further worth of dazing or knocking out a character.", 0, 600)
    power: I32 = parameter(9, "The worth of one Power.", 0, 60)
    secure: I32 = parameter(110, "The worth of swinging a secured token by one point.", 0, 400)
    carry: I32 = parameter(180, "The worth of picking up a token, or of making an enemy drop one.", 0, 800)
    caution: I32 = parameter(10, "The percentage of each enemy's best attack that it fears.", 0, 100)
    pull: I32 = parameter(38, "The percentage of a token's worth that draws it from one move away.", 0, 100)
    saving: I32 = parameter(25, "What a tactics card must gain before it is played.", 0, 300)
    patience: I32 = parameter(60, "It passes, when allowed, if no activation gains this much.", 0, 600)


class Goal:
    """A token, and the worth of being within Range 1 of it."""

    x: I32
    y: I32
    secured: I32  # for staying there
    carried: I32  # for picking it up or taking control
    next: I32  # for getting there with another action
    pull: I32  # for each step toward it


class Foe:
    """Its distances are between centres, and squared."""

    x: I32
    y: I32
    strikes: I64  # how far it can attack
    charges: I64  # and after a move
    menace: I32
    # The best attack on it, and the best of those that reach furthest. A prize has the piece in its low bits.
    prizes: Annotated[Vec[I32], 2]
    ranges: Annotated[Vec[I64], 2]
    ranges_after_move: Annotated[Vec[I64], 2]


class View:
    """The table as one piece sees it."""

    piece: I8
    goal_count: I8
    foe_count: I8
    touch: I32  # how near a token's centre is within Range 1
    stride: I32
    here: I32  # the worth of where it stands
    pull: I32
    fear: I32  # the percentage of an enemy's attack that counts
    seen_within: I8  # a range
    needs_power: Flag
    goals: Annotated[Vec[Goal], MAX_TOKENS]
    foes: Annotated[Vec[Foe], MAX_PIECES]


class Odds:
    reaches: Annotated[Vec[I16], WOUNDS]  # the chance of at least so much damage
    mean: Annotated[Vec[I16], WOUNDS]  # the mean damage, capped at so much


class Weapon:
    """An attack, with what its own rules add to it."""

    dice: Annotated[Vec[I8], 2]  # in all, without Shock and with it
    types: I8
    cost: I8
    reach: Annotated[Vec[I32], 2]  # at a target without Stealth and with it
    per_damage: I32
    riders: I32


class Quarry(NamedTuple):
    """The target of an attack."""

    character: int
    incinerated: int
    left: int  # stamina
    down: int  # its `down_worth`
    wound: int  # the part of that which each damage earns


class Thoughts:
    odds: Annotated[Vec[Annotated[Vec[Odds], DICE]], DICE]  # by attack dice, then defence dice
    shares: Annotated[
        Vec[I16], WOUNDS
    ]  # of downing a target, for each wound, by the stamina that it has left
    weapons: Annotated[Vec[Weapon], MAX_CARDS]
    # Each character's weakest defence, without Incinerate and with it, by a set of types.
    weakest: Annotated[Vec[Annotated[Vec[Annotated[Vec[I8], 1 << TYPES]], 2]], MAX_CHARACTERS]
    own: View  # of the piece that is activating
    other: View
    legal: Legal
    worths: Annotated[Vec[I64], MAX_CHOICES]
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


def _tabled(dice: int) -> list[int]:
    """Rows of the table of odds: for so many dice, and for one fewer."""
    return [min(max(count, 1), DICE - 1) for count in (dice, dice - 1)]


def _study_attack(rules: CrisisRules, mind: Weights, card: Card, weapon: Weapon) -> None:
    dice, builds, powers, others = card.strength, False, False, 0
    for index in range(card.script.first, card.script.end):
        ability = rules.abilities[index]
        node = rules.nodes[ability.effect]
        if ability.trigger <= Trigger.MODIFY_OPPOSING:
            dice += 1
        elif node.op != Effect.GAIN_POWER or ability.condition != END:
            others += 1 if ability.condition != END else 2
        elif rules.nodes[node.b].op == Amount.DEALT:
            builds = True
        else:
            powers = True
    weapon.types, weapon.cost = card.types, card.cost
    weapon.per_damage, weapon.riders = mind.damage + builds * mind.power, powers * mind.power + others * RIDER
    fill(
        weapon,
        dice=_tabled(dice),
        reach=[rules.ranges[min(card.range, most)] for most in (MAX_RANGE, STEALTH_RANGE)],
    )


def prepare(rules: CrisisRules, mind: Weights, scratch: Thoughts) -> None:
    memoryview(scratch.odds).cast("B")[:] = _odds_table()  # type: ignore[arg-type]
    fill(scratch, shares=[SURE // (3 * max(left, 1)) for left in range(WOUNDS)])
    defences, weakest = as_numpy(rules.characters)["defence"], as_numpy(scratch.weakest)
    for types in range(1, 1 << TYPES):
        least = defences[:, [each for each in range(TYPES) if types >> each & 1]].min(axis=1)
        weakest[:, :, types] = np.clip(least[:, None] - (0, 1), 1, DICE - 1)
    for number in range(rules.first_tactic):
        if rules.cards[number].kind == Kind.ATTACK:
            _study_attack(rules, mind, rules.cards[number], scratch.weapons[number])


@kernel
def down_worth(s: Battle, rules: CrisisRules, mind: Weights, piece: int) -> int:
    each = s.pieces[piece]
    worth = mind.down * (profile(s, rules, piece).threat + 2) * (2 + each.injured) // 12
    worth += mind.carry * count_bits(each.tokens) * 2 // 3
    worth += mind.down // 2 * int(not has(s.activated, piece))
    return worth + mind.secure // 2 * int(each.contests & s.secures != 0)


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


@inline
def quarry_of(s: Battle, rules: CrisisRules, mind: Weights, scratch: Thoughts, piece: int) -> Quarry:
    """Wounds that leave a target nearly down are part of the way to downing it."""
    left, down = min(max(stamina_left(s, rules, piece), 1), WOUNDS - 1), down_worth(s, rules, mind, piece)
    incinerated = int(suffers_from(s, piece, Condition.INCINERATE))
    return Quarry(
        s.pieces[piece].character, incinerated, left, down, down * scratch.shares[left] >> SURE_BITS
    )


@inline
def attack_worth(s: Battle, scratch: Thoughts, piece: int, card: int, quarry: Quarry) -> int:
    """Before its cost, with its best type."""
    weapon = scratch.weapons[card]
    dice = weapon.dice[int(suffers_from(s, piece, Condition.SHOCK))]
    odds = scratch.odds[dice][scratch.weakest[quarry.character][quarry.incinerated][weapon.types]]
    worth = odds.mean[quarry.left] * (weapon.per_damage + quarry.wound)
    return (worth + odds.reaches[quarry.left] * quarry.down * 2 // 3 >> SURE_BITS) + weapon.riders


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
    s: Battle,
    rules: CrisisRules,
    mind: Weights,
    scratch: Thoughts,
    view: View,
    foe: Foe,
    enemy: int,
    slots: int,
) -> None:
    piece, quarry = view.piece, quarry_of(s, rules, mind, scratch, enemy)
    price, stealthy = power_worth(s, rules, mind, piece), int(has_trait(s, rules, enemy, Trait.STEALTH))
    best = best_reach = furthest = 0
    while slots:
        card = profile(s, rules, piece).attacks[lowest_bit(slots)]
        slots &= slots - 1
        weapon = scratch.weapons[card]
        worth, reach = (
            attack_worth(s, scratch, piece, card, quarry) - weapon.cost * price,
            weapon.reach[stealthy],
        )
        best_reach, best = reach if worth > best else best_reach, max(best, worth)
        furthest = max(furthest, reach << REACH_SHIFT | max(worth, 0))
    touch, far = s.pieces[piece].radius + s.pieces[enemy].radius, furthest & (1 << REACH_SHIFT) - 1
    for band, worth, reach in ((BEST, best, best_reach), (FURTHEST, far, furthest >> REACH_SHIFT)):
        foe.prizes[band], foe.ranges[band] = worth << PIECE_BITS | enemy, squared(reach + touch, 0)
        foe.ranges_after_move[band] = squared(reach + touch + view.stride, 0)


@kernel
def _survey_foes(
    s: Battle, rules: CrisisRules, mind: Weights, scratch: Thoughts, view: View, attacks: Arsenal
) -> None:
    """Those within two moves and an attack, or within two moves and WARY_RANGE."""
    piece, each = view.piece, s.pieces[view.piece]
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
        _survey_prize(s, rules, mind, scratch, view, foe, enemy, attacks.slots)
        foe.prizes[BEST] *= has(reached, enemy)
        foe.prizes[FURTHEST] *= has(reached, enemy)


@kernel
def survey(
    s: Battle, rules: CrisisRules, mind: Weights, scratch: Thoughts, view: View, piece: int, tokens: int
) -> None:
    """For speed, a piece that is not activating is credited with its cheap attacks alone."""
    each, character = s.pieces[piece], profile(s, rules, piece)
    attacks = arsenal(s, rules, piece, funds(s, rules, piece) if piece == s.active else min(each.power, 1))
    view.piece, view.goal_count, view.foe_count, view.needs_power = piece, 0, 0, False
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
    _survey_foes(s, rules, mind, scratch, view, attacks)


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


@inline
def actions_left(s: Battle, rules: CrisisRules, piece: int) -> int:
    return s.actions if piece == s.active else 0 if has(s.activated, piece) else rules.actions
