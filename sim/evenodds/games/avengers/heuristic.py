"""A practised player: it keeps a superpower for a moment that is worth it, and spends it before GO."""

from typing import Annotated

from evenodds.engine.choices import Legal, first, kind_of, second
from evenodds.engine.compiling import inline, kernel
from evenodds.engine.primitives import lowest_bit
from evenodds.engine.records import I32, Vec
from evenodds.engine.strategy import Mind, NoScratch, parameter
from evenodds.games.avengers.cards import chance_with, power_after
from evenodds.games.avengers.locations import can_save, score
from evenodds.games.avengers.state import (
    DIE_SIDES,
    AvengersRules,
    AvengersState,
    Choice,
    Kind,
    Rolling,
    Task,
    Threat,
    Work,
)
from evenodds.games.avengers.values import income, saving, visiting, weighed
from evenodds.games.avengers.words import Effect
from evenodds.kit.agenda import current
from evenodds.kit.choosing import best_by
from evenodds.kit.programs import END, Node
from evenodds.kit.property.board import MAX_SPACES, wrapped
from evenodds.kit.walking import walker

NEVER = -1 << 30


class Weights(Mind):
    patience: I32 = parameter(18, "Power that a use must gain, for each space still to go before GO.", 0, 30)
    reroll_patience: I32 = parameter(
        0, "What a re-roll must gain on top of that, as chances come often.", 0, 400
    )
    shield_card: I32 = parameter(189, "The worth of a S.H.I.E.L.D. card.", 0, 300)
    villains_card: I32 = parameter(46, "The harm of drawing a Villains card.", 0, 200)
    jail: I32 = parameter(40, "The harm of jail, besides its fee and the ground lost.", 0, 400)
    stride: I32 = parameter(10, "The worth of being one space nearer to GO.", 0, 30)
    arrivals: Annotated[Vec[I32], MAX_SPACES]  # what each space is worth, locations aside


def prepare(rules: AvengersRules, mind: Weights, scratch: NoScratch) -> None:
    for space in range(rules.size):
        jailed = mind.jail + rules.jail_fee + (space - rules.jail) * mind.stride
        worths = {Kind.SHIELD: mind.shield_card, Kind.VILLAINS: -mind.villains_card, Kind.GO_TO_JAIL: -jailed}
        mind.arrivals[space] = worths.get(Kind(rules.spaces[space].kind), 0)


@inline
def _landing(s: AvengersState, rules: AvengersRules, mind: Weights, seat: int, steps: int) -> int:
    """What it is worth to the seat that the mover goes this far."""
    space = wrapped(s.position[s.mover] + steps, rules.size)
    return visiting(s, rules, seat, s.mover, space, mind.arrivals[space] + steps * mind.stride)


@inline
def _effect_gain(
    s: AvengersState, rules: AvengersRules, mind: Weights, seat: int, power: int, at: int
) -> tuple[int, int]:
    """Of an effect that befalls only the seat. The context is its power."""
    node = rules.nodes[at]
    after = power_after(power, node)
    if node.op == Effect.GO_TO_JAIL:
        return -mind.jail - rules.jail_fee, after
    if node.op == Effect.LOSE_LOCATIONS and s.deeds.held[seat]:
        return -node.a * (rules.marker_bonus + income(s, rules, seat, lowest_bit(s.deeds.held[seat]))), after
    return after - power, after


_own_gain = walker(lambda _: _effect_gain, chance_with)


@inline
def _harm(s: AvengersState, rules: AvengersRules, mind: Weights, seat: int, program: int) -> int:
    """What a program that hits the seat costs it."""
    return -_own_gain(s, rules, mind, seat, s.power[seat], program, END)[0]


@kernel
def _hero_face(
    s: AvengersState, rules: AvengersRules, mind: Weights, seat: int, roller: Task, hero: int
) -> int:
    rolled = s.seat_of[hero]
    if rolled < 0:
        return 0
    if roller.kind == Work.BACKUP:
        space = roller.other
        able = can_save(s, rules, rolled, space)
        return saving(s, rules, seat, rolled, space, rules.spaces[space].cost) if able else 0
    if roller.seats >> rolled & 1:
        return 0
    return -weighed(rules, seat, rolled, _harm(s, rules, mind, rolled, roller.amount))


@kernel
def _average_landing(s: AvengersState, rules: AvengersRules, mind: Weights, seat: int) -> int:
    total = 0
    for steps in range(2, 2 * DIE_SIDES + 1):
        total += (DIE_SIDES - abs(steps - DIE_SIDES - 1)) * _landing(s, rules, mind, seat, steps)
    return total // DIE_SIDES**2


@inline
def _reroll_gain(s: AvengersState, rules: AvengersRules, mind: Weights, seat: int, needed: int) -> int:
    """The average roll against this one. A roll that does little harm is not worth averaging."""
    if s.rolling != Rolling.DICE:
        return _hero_reroll_gain(s, rules, mind, seat, needed)
    steps = s.first_die + s.second_die
    nothing_to_save = not s.deeds.unowned >> wrapped(s.position[s.mover] + steps, rules.size) & 1
    worst = weighed(rules, seat, s.mover, steps * mind.stride + mind.shield_card)
    if (seat != s.mover) & nothing_to_save & (worst > -needed):  # the rival gains a card at most
        return 0
    rolled = _landing(s, rules, mind, seat, steps)
    if (s.first_die == s.second_die) & (s.doubles + 1 == rules.doubles_to_jail):
        rolled = weighed(rules, seat, s.mover, -mind.jail - rules.jail_fee - rules.size * mind.stride // 2)
    if rolled > -needed >> (seat == s.mover):  # only one's own average roll is a gain
        return 0
    return _average_landing(s, rules, mind, seat) - rolled


@kernel
def _hero_reroll_gain(s: AvengersState, rules: AvengersRules, mind: Weights, seat: int, needed: int) -> int:
    total = 0
    depth = s.depth - 1
    while s.frames[depth].kind not in (Work.BACKUP, Work.HIT):
        depth -= 1
    rolled = _hero_face(s, rules, mind, seat, s.frames[depth], s.hero_die)
    if rolled > -needed // 2:
        return 0
    for hero in range(rules.hero_count):
        total += _hero_face(s, rules, mind, seat, s.frames[depth], hero)
    return total // rules.hero_count - rolled


@inline
def _swap_gain(s: AvengersState, rules: AvengersRules, mind: Weights, seat: int, one: int, other: int) -> int:
    gain = (s.position[other] - s.position[one]) * mind.stride
    return weighed(rules, seat, one, gain) + weighed(rules, seat, other, -gain)


@inline
def _keeping(s: AvengersState, rules: AvengersRules, mind: Weights, seat: int) -> int:
    """What one use of the power is worth if it is kept. Most heroes have one, which spares a division."""
    worth = mind.patience * max(rules.size - s.position[seat] - DIE_SIDES, 0)
    return worth if s.uses[seat] <= 1 else worth // s.uses[seat]


@kernel
def _special_gain(
    s: AvengersState, rules: AvengersRules, mind: Weights, seat: int, node: Node, keep: int
) -> int:
    """Of the effects that superpowers have. Any use is charged half of `keep`, and some of these more or less."""
    gain = 0
    if node.op == Effect.SWAP:  # the swap itself brings GO nearer
        for other in range(rules.players if rules.swap_self else 0):  # one rival's gain is another's loss
            gain = max(gain, (~s.jailed >> other & 1) * _swap_gain(s, rules, mind, seat, seat, other))
        return gain
    if node.op == Effect.DRAW_MORE:
        return 1 + keep // 2
    if node.op == Effect.EXTRA_STEPS:
        rolled = s.first_die + s.second_die
        plain = _landing(s, rules, mind, seat, rolled)
        for steps in range(rolled + 1, rolled + node.a + 1):
            restored = (s.position[seat] + steps >= rules.size) & rules.extra_steps_restore
            gain = max(gain, _landing(s, rules, mind, seat, steps) - plain + keep * restored)
    elif node.op == Effect.REROLL:
        gain = _reroll_gain(s, rules, mind, seat, keep + mind.reroll_patience) - mind.reroll_patience
    elif s.threat == Threat.CARD:
        return _harm(s, rules, mind, seat, s.at_stake)
    elif s.threat == Threat.PAYMENT:
        gain = s.at_stake + s.at_stake // 2
    elif s.threat == Threat.SWAP:
        gain = (s.position[seat] - s.at_stake) * mind.stride
    else:
        gain = -_reroll_gain(s, rules, mind, seat, NEVER)
    return gain - (keep - keep // 2)


@kernel
def _effect_worth(
    s: AvengersState, rules: AvengersRules, mind: Weights, seat: int, power: int, at: int
) -> tuple[int, int]:
    node, worth = rules.nodes[at], 0
    if Effect.SWAP <= node.op <= Effect.CANCEL:
        worth = _special_gain(s, rules, mind, seat, node, _keeping(s, rules, mind, seat))
    elif node.op == Effect.HIT:
        for victim in range(rules.players):
            harm = _harm(s, rules, mind, victim, node.b) * min(node.a, rules.hero_count) // rules.hero_count
            worth -= weighed(rules, seat, victim, harm)
    elif node.op == Effect.TAKE:
        worth = node.a
    elif node.op in (Effect.SAVE_FREE, Effect.REACTIVATE, Effect.ADVANCE_TO, Effect.ADVANCE_TO_UNSAVED):
        worth = mind.shield_card
    else:
        worth, power = _effect_gain(s, rules, mind, seat, power, at)
    return worth, power


_walk = walker(lambda _: _effect_worth, chance_with)


@inline
def _program_worth(s: AvengersState, rules: AvengersRules, mind: Weights, seat: int, program: int) -> int:
    return _walk(s, rules, mind, seat, s.power[seat], program, END)[0]


@inline
def _power_gain(s: AvengersState, rules: AvengersRules, mind: Weights, seat: int, program: int) -> int:
    """What using the power now gains, over keeping it. Most are one effect, and re-rolls by far the commonest."""
    keep, node = _keeping(s, rules, mind, seat), rules.nodes[program]
    if (node.op < Effect.SWAP) | (node.next != END):
        return _program_worth(s, rules, mind, seat, program) - keep // 2
    if node.op != Effect.REROLL:
        return _special_gain(s, rules, mind, seat, node, keep) - keep // 2
    keep += mind.reroll_patience
    return _reroll_gain(s, rules, mind, seat, keep) - keep


@inline
def _worth(s: AvengersState, rules: AvengersRules, mind: Weights, choice: int) -> int:
    seat, kind, picked = s.seat, kind_of(choice), first(choice)
    if kind == Choice.STEPS:
        return _landing(s, rules, mind, seat, s.first_die + s.second_die + picked)
    if kind == Choice.SWAP:
        return _swap_gain(s, rules, mind, seat, picked, second(choice))
    if kind == Choice.PLAY_CARD:
        return _program_worth(s, rules, mind, seat, rules.printed.program[picked])
    if kind == Choice.LOSE_LOCATION:
        return -income(s, rules, seat, picked)
    if kind == Choice.SAVE_LOCATION:
        return saving(s, rules, seat, seat, picked, 0)
    if kind == Choice.TAKE_FROM:
        return 16 * min(s.power[picked], current(s).amount) + score(s, rules, picked)
    return _program_worth(s, rules, mind, seat, rules.nodes[picked].next)


_best = best_by(_worth)


@kernel
def heuristic(s: AvengersState, rules: AvengersRules, legal: Legal, mind: Weights, scratch: NoScratch) -> int:
    """Most decisions are whether to use a superpower. The first choice there is to pass."""
    if current(s).kind != Work.WINDOW:
        return _best(s, rules, legal, mind, scratch)
    best, highest = legal.choices[0], 0
    for index in range(1, legal.count):
        choice = legal.choices[index]
        gain = _power_gain(s, rules, mind, s.seat, rules.abilities[first(choice)].effect)
        if gain > highest:
            best, highest = choice, gain
    return best
