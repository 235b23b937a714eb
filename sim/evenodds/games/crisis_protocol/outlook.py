"""The heuristic's parameters and memory, and its judgement of damage and attacks, in hundredths of a point."""

from functools import cache
from typing import Annotated, NamedTuple

import numpy as np

from evenodds.engine.choices import Legal
from evenodds.engine.compiling import inline, kernel
from evenodds.engine.primitives import count_bits
from evenodds.engine.records import I8, I16, I32, I64, Flag, Vec, as_numpy, fill
from evenodds.engine.strategy import Mind, parameter
from evenodds.games.crisis_protocol.attacks import STEALTH_RANGE
from evenodds.games.crisis_protocol.components import (
    MAX_ATTACK_CARDS,
    MAX_CHARACTERS,
    MAX_RANGE,
    TYPES,
    Arsenal,
    Card,
    CrisisRules,
    Kind,
)
from evenodds.games.crisis_protocol.state import (
    MAX_PIECES,
    MAX_TOKENS,
    Battle,
    profile,
    stamina_left,
    suffers_from,
)
from evenodds.games.crisis_protocol.words import Amount, Condition, Effect, Trigger
from evenodds.kit.programs import END
from evenodds.kit.sets import has
from evenodds.kit.walking import steps_of

POINT = 100
NEVER = -1_000_000
SURE_BITS = 10
SURE = 1 << SURE_BITS  # a chance of 1
DICE, WOUNDS = 14, 13  # the size of the tables of odds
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
    attacks: Arsenal  # those that it can pay for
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
    weapons: Annotated[Vec[Weapon], MAX_ATTACK_CARDS]
    # Each character's weakest defence, without Incinerate and with it, by a set of types.
    weakest: Annotated[Vec[Annotated[Vec[Annotated[Vec[I8], 1 << TYPES]], 2]], MAX_CHARACTERS]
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


def _tabled(dice: int) -> list[int]:
    """Rows of the table of odds: for so many dice, and for one fewer."""
    return [min(max(count, 1), DICE - 1) for count in (dice, dice - 1)]


def _study_attack(rules: CrisisRules, mind: Weights, card: Card, weapon: Weapon) -> None:
    dice, builds, powers, others = card.strength, False, False, 0
    for index in range(card.script.first, card.script.end):
        ability = rules.abilities[index]
        steps = steps_of(rules.nodes, ability.effect, {})
        gains = [rules.nodes[node.b].op for node in steps if node.op == Effect.GAIN_POWER]
        if ability.trigger <= Trigger.MODIFY_OPPOSING:
            dice += 1
        elif not gains or ability.condition != END:
            others += 1 if ability.condition != END else 2
        elif Amount.DEALT in gains:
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


@inline
def actions_left(s: Battle, rules: CrisisRules, piece: int) -> int:
    return s.actions if piece == s.active else 0 if has(s.activated, piece) else rules.actions
