"""The heuristic's judgement of damage, attacks and places to stand, in hundredths of a victory point."""

from functools import cache
from typing import Annotated

import numpy as np

from evenodds.engine.choices import Legal
from evenodds.engine.compiling import inline, kernel
from evenodds.engine.primitives import clear, count_bits, lowest_bit
from evenodds.engine.records import I8, I16, I32, I64, Flag, Vec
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
    CrisisRules,
    Kind,
    Scoring,
)
from evenodds.games.crisis_protocol.destinations import longest_range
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
EVERY_TOKEN, NO_TOKEN = -1, 0
BEST, FURTHEST = 0, 1
PIECE_BITS = 5
PULL_BITS = 22
FADES = 4  # moves away from a token at which its pull is gone
SHARES = tuple(SURE // (3 * max(left, 1)) for left in range(WOUNDS))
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
    piece: I8
    strikes: I64  # how far it can attack
    charges: I64  # and after a move
    menace: I32
    # The best attack on it, and the best of those that reach furthest.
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
    attacks: I8  # those that it can pay for
    needs_power: Flag
    goals: Annotated[Vec[Goal], MAX_TOKENS]
    foes: Annotated[Vec[Foe], MAX_PIECES]


class Odds:
    reaches: Annotated[Vec[I16], WOUNDS]  # the chance of at least so much damage
    mean: Annotated[Vec[I16], WOUNDS]  # the mean damage, capped at so much


class Rider:
    """What an attack's own rules add to it."""

    dice: I8  # in all
    types: I8
    builds: Flag  # it gains as much Power as it deals damage
    power: I8
    others: I8


class Thoughts:
    odds: Annotated[Vec[Annotated[Vec[Odds], DICE]], DICE]  # by attack dice, then defence dice
    riders: Annotated[Vec[Rider], MAX_CARDS]
    weakest: Annotated[Vec[Annotated[Vec[I8], 1 << TYPES]], MAX_CHARACTERS]  # defence, by a set of types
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
    for character, types in np.ndindex(MAX_CHARACTERS, 1 << TYPES):
        defences = [rules.characters[character].defence[each] for each in range(TYPES) if types >> each & 1]
        scratch.weakest[character][types] = min(defences, default=0)
    for number in range(rules.first_tactic):
        card, rider = rules.cards[number], scratch.riders[number]
        clear(rider)
        rider.dice, rider.types = card.strength, card.types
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
    worth = mind.down * (profile(s, rules, piece).threat + 2) * (2 + each.injured) // 12
    worth += mind.carry * count_bits(each.tokens) * 2 // 3
    if not has(s.activated, piece):
        worth += mind.down // 2
    return worth + (mind.secure // 2 if each.contests & s.secures else 0)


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
    rider = scratch.riders[card]
    dice = rider.dice - int(suffers_from(s, piece, Condition.SHOCK))
    defence = scratch.weakest[s.pieces[target].character][rider.types]
    defence -= int(suffers_from(s, target, Condition.INCINERATE))
    odds = scratch.odds[min(max(dice, 1), DICE - 1)][min(max(defence, 1), DICE - 1)]
    left = min(max(stamina_left(s, rules, target), 1), WOUNDS - 1)
    per_damage = mind.damage + (mind.power if rider.builds else 0)
    # Wounds that leave a target nearly down are part of the way to downing it.
    worth = odds.mean[left] * (per_damage + (down * SHARES[left] >> 10)) + odds.reaches[left] * down * 2 // 3
    return worth // SURE + rider.power * mind.power + rider.others * RIDER


@kernel
def _survey_token(s: Battle, rules: CrisisRules, mind: Weights, view: View, token: int) -> None:
    piece, each, goal = view.piece, s.tokens[token], view.goals[view.goal_count]
    seat, scoring = s.pieces[piece].seat, crisis_of(s, rules, token).scoring
    points, theirs = points_for(s, rules, token, seat), presence(s, token, s.sides[1 - seat].pieces)
    if scoring == Scoring.SECURED:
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


@kernel
def _survey_threat(
    s: Battle, rules: CrisisRules, mind: Weights, scratch: Thoughts, piece: int, foe: Foe, down: int
) -> None:
    enemy, character = foe.piece, profile(s, rules, foe.piece)
    reach = longest_range(s, rules, enemy)
    if has_trait(s, rules, piece, Trait.STEALTH):
        reach = min(reach, STEALTH_RANGE)
    strikes = inches(rules, reach) + s.pieces[piece].radius + s.pieces[enemy].radius
    foe.strikes, foe.charges = (
        squared(strikes, 0),
        squared(strikes + travel(s, rules, enemy, character.speed), 0),
    )
    if character.attack_count:
        feared = (
            attack_worth(s, rules, mind, scratch, enemy, character.attacks[0], piece, down) * mind.caution
        )
        foe.menace = (feared * (2 if s.pieces[piece].tokens else 1) >> int(has(s.activated, enemy))) // 100


@kernel
def _survey_prize(
    s: Battle, rules: CrisisRules, mind: Weights, scratch: Thoughts, view: View, foe: Foe
) -> None:
    piece, enemy, cards = view.piece, foe.piece, view.attacks
    down, touch = down_worth(s, rules, mind, enemy), s.pieces[piece].radius + s.pieces[enemy].radius
    farthest = STEALTH_RANGE if has_trait(s, rules, enemy, Trait.STEALTH) else MAX_RANGE
    while cards:
        card = profile(s, rules, piece).attacks[lowest_bit(cards)]
        cards &= cards - 1
        worth = attack_worth(s, rules, mind, scratch, piece, card, enemy, down)
        worth -= rules.cards[card].cost * power_worth(s, rules, mind, piece)
        reach = rules.ranges[min(rules.cards[card].range, farthest)] + touch
        furthest = (reach * reach, worth) > (foe.ranges[FURTHEST], foe.prizes[FURTHEST])
        for band, better in ((BEST, worth > foe.prizes[BEST]), (FURTHEST, furthest)):
            if better:
                foe.prizes[band], foe.ranges[band] = worth, reach * reach
                foe.ranges_after_move[band] = squared(reach + view.stride, 0)


@kernel
def survey(
    s: Battle, rules: CrisisRules, mind: Weights, scratch: Thoughts, view: View, piece: int, tokens: int
) -> None:
    """For speed, a piece that is not activating is credited with its cheap attacks alone."""
    each, character = s.pieces[piece], profile(s, rules, piece)
    budget = funds(s, rules, piece) if piece == s.active else min(each.power, 1)
    view.piece, view.goal_count, view.foe_count, view.attacks, view.needs_power = piece, 0, 0, 0, False
    view.touch = inches(rules, 1) + each.radius + TOKEN_RADIUS
    view.stride = travel(s, rules, piece, 0 if suffers_from(s, piece, Condition.SLOW) else character.speed)
    view.pull = (mind.pull << PULL_BITS) // (100 * (FADES - 1) * view.stride)
    for token in range(s.token_count if weight(s, piece) else 0):
        if has(tokens, token) and s.tokens[token].holder == NONE:
            _survey_token(s, rules, mind, view, token)
    longest = 0
    for slot in range(character.attack_count):
        attack = rules.cards[character.attacks[slot]]
        if attack.enabled and attack.cost <= budget and shows_card(each, attack):
            view.attacks |= 1 << slot
            longest = max(longest, attack.range)
    foes, down = team(s, 1 - each.seat), down_worth(s, rules, mind, piece)
    while foes:
        foe, enemy = view.foes[view.foe_count], s.pieces[lowest_bit(foes)]
        clear(foe)
        foe.x, foe.y, foe.piece = enemy.x, enemy.y, lowest_bit(foes)
        foes &= foes - 1
        dx, dy, horizon = enemy.x - each.x, enemy.y - each.y, 2 * view.stride + each.radius + enemy.radius
        if closer(dx, dy, horizon + inches(rules, max(longest, 4))):
            view.foe_count += 1
            _survey_threat(s, rules, mind, scratch, piece, foe, down)
            if closer(dx, dy, horizon + inches(rules, longest)):
                _survey_prize(s, rules, mind, scratch, view, foe)


@kernel
def fight_at(s: Battle, rules: CrisisRules, view: View, x: int, y: int, actions: int) -> tuple[int, int, int]:
    """From a spot: the best attack, the best attack after one more move, and the danger."""
    best = later = danger = 0
    for index in range(view.foe_count):
        foe = view.foes[index]
        apart = squared(foe.x - x, foe.y - y)
        danger += foe.menace * (int(apart <= foe.strikes) + int(apart <= foe.charges))
        for band in (BEST, FURTHEST):
            later = max(later, foe.prizes[band] * int(apart <= foe.ranges_after_move[band]))
            best = max(best, (foe.prizes[band] << PIECE_BITS | foe.piece) * int(apart <= foe.ranges[band]))
    now, target = best >> PIECE_BITS, best & (1 << PIECE_BITS) - 1
    if actions and now and not sees_from(s, rules, view.piece, x, y, NONE, target):
        now //= 4  # there may be another target
    return now, later, danger


@kernel
def spot_worth(s: Battle, rules: CrisisRules, view: View, x: int, y: int, actions: int) -> int:
    """Of standing here with so many actions left: to stay and attack, or to go on to a token or an enemy."""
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
def shelter_worth(s: Battle, rules: CrisisRules, view: View, x: int, y: int) -> int:
    """Cover takes about a third off an attack."""
    close = terrain_around(s, x, y, inches(rules, 1) + s.pieces[view.piece].radius)
    close, worth = larger_terrain(s, close, profile(s, rules, view.piece).size - 1), 0
    for index in range(view.foe_count if close else 0):
        foe = view.foes[index]
        if (
            squared(foe.x - x, foe.y - y) <= foe.strikes
            and first_crossed(s, close, x, y, foe.x, foe.y) != NONE
        ):
            worth += foe.menace * 2 // 3
    return worth


@inline
def actions_left(s: Battle, rules: CrisisRules, piece: int) -> int:
    return s.actions if piece == s.active else 0 if has(s.activated, piece) else rules.actions
