"""What the heuristic thinks an effect is worth to a seat. It reads programs, so it can play new cards."""

from evenodds.engine.choices import first, kind_of, second, third
from evenodds.engine.compiling import inline, kernel
from evenodds.engine.primitives import count_bits, lowest_bit
from evenodds.games.crisis_protocol.attacks import struck
from evenodds.games.crisis_protocol.battlefield import in_cover
from evenodds.games.crisis_protocol.components import NONE, TYPES, CrisisRules
from evenodds.games.crisis_protocol.dice import SIDES, misses, successes
from evenodds.games.crisis_protocol.manoeuvres import (
    favour,
    move_gain,
    movement_worth,
)
from evenodds.games.crisis_protocol.movement import move_action
from evenodds.games.crisis_protocol.outlook import (
    POINT,
    Thoughts,
    Weights,
    actions_left,
    attack_worth,
    down_worth,
    harm_worth,
    power_worth,
    quarry_of,
)
from evenodds.games.crisis_protocol.prospects import (
    candidates,
    extra_origin,
    offer_extra_attacks,
    possible,
    shakeable,
    subject_of,
    threatened,
)
from evenodds.games.crisis_protocol.reading import (
    amount,
    end_of_clash,
    holds,
    listed,
    matching,
    matching_terrain,
    own_pool,
    who,
)
from evenodds.games.crisis_protocol.scene import Role, cast, role
from evenodds.games.crisis_protocol.state import (
    DEFENCE,
    OFFENCE,
    Battle,
    Choice,
    Task,
    profile,
    stamina_left,
    stands,
    team,
)
from evenodds.games.crisis_protocol.surveying import NO_TOKEN, fight_at, survey
from evenodds.games.crisis_protocol.vitals import open_to
from evenodds.games.crisis_protocol.words import Amount, Effect, Test, Until
from evenodds.kit.programs import END, Node
from evenodds.kit.sets import has
from evenodds.kit.walking import SURE, Walk, Worth, walker

# The worth of each condition, in tenths of a damage: bleed, hex, incinerate, and so on as in `Condition`.
CONDITIONS = (16, 8, 10, 6, 8, 6, 12, 8, 28, 10)


@kernel
def conditions_worth(mind: Weights, conditions: int) -> int:
    total = 0
    while conditions:
        total += CONDITIONS[lowest_bit(conditions)]
        conditions &= conditions - 1
    return total * mind.damage // 10


@kernel
def strike_worth(
    s: Battle, rules: CrisisRules, mind: Weights, scratch: Thoughts, piece: int, card: int, target: int
) -> int:
    return attack_worth(s, scratch, piece, card, quarry_of(s, rules, mind, scratch, target))


@kernel
def attack_choice_worth(
    s: Battle, rules: CrisisRules, mind: Weights, scratch: Thoughts, piece: int, origin: int, choice: int
) -> int:
    """Before its cost."""
    card, target, type_ = first(choice), second(choice), third(choice) % TYPES
    foes = struck(s, rules, origin, card, target, third(choice) // TYPES, team(s, 1 - s.pieces[piece].seat))
    total = -profile(s, rules, target).defence[type_] if count_bits(rules.cards[card].types) > 1 else 0
    while foes:
        foe = lowest_bit(foes)
        foes &= foes - 1
        worth = strike_worth(s, rules, mind, scratch, piece, card, foe)
        total += (
            worth * 2 // 3
            if not rules.cards[card].ignores_cover and in_cover(s, rules, origin, foe)
            else worth
        )
    return total


@kernel
def _count(s: Battle, rules: CrisisRules, scratch: Thoughts, scene: int, at: int) -> int:
    unknown = rules.nodes[at].op in (Amount.THAT_MANY, Amount.SUCCESSES)
    return scratch.guess if unknown else amount(s, rules, scene, at)


@kernel
def _margin(s: Battle, rules: CrisisRules) -> int:
    """The damage that the dice show now."""
    clash = s.clashes[s.clash]
    incoming = rules.collision_damage if clash.card == NONE else successes(clash.pools[OFFENCE])
    return incoming - successes(clash.pools[DEFENCE])


@kernel
def _fresh_dice_worth(s: Battle, rules: CrisisRules, mind: Weights, end: int, sure: int, dice: int) -> int:
    """To one end of a clash that has been rolled: some sure successes, and some dice rolled anew."""
    defender, margin = s.clashes[s.clash].pools[DEFENCE].piece, _margin(s, rules)
    sign, eighths = (1, 4) if end == OFFENCE else (-1, 3)
    dice, total, ways = min(dice, 8), 0, 1
    for hits in range(dice + 1):
        chance = ways * eighths**hits * (8 - eighths) ** (dice - hits)
        total += chance * harm_worth(s, rules, mind, defender, margin + sign * (sure + hits))
        ways = ways * (dice - hits) // (hits + 1)
    return sign * ((total >> 3 * dice) - harm_worth(s, rules, mind, defender, margin))


@kernel
def _dice_worth(
    s: Battle, rules: CrisisRules, mind: Weights, scratch: Thoughts, scene: int, node: Node, piece: int
) -> int:
    """To the actor's side."""
    op, clash, end = node.op, s.clashes[s.clash], end_of_clash(s, scene)
    attacker, defender = clash.pools[OFFENCE].piece, clash.pools[DEFENCE].piece
    count = _count(s, rules, scratch, scene, node.b) if node.b != END else 0
    if op == Effect.REROLL:
        return _fresh_dice_worth(s, rules, mind, end, 0, min(count, misses(own_pool(s, scene), node.c != 0)))
    if op in (Effect.CHANGE_DIE, Effect.BLANK):
        return _fresh_dice_worth(s, rules, mind, end, max(count, 1), 0)
    if clash.card == NONE or op == Effect.FIX_DEFENCE:
        return count * mind.damage // 3
    stake = strike_worth(s, rules, mind, scratch, attacker, clash.card, defender)
    if op == Effect.RETARGET:
        return stake - strike_worth(s, rules, mind, scratch, attacker, clash.card, piece)
    if op == Effect.REROLL_BOTH:
        return (stake - harm_worth(s, rules, mind, defender, _margin(s, rules))) * (
            1 if end == OFFENCE else -1
        )
    if op == Effect.ADD_DICE:
        return count * stake // (3 if end == OFFENCE else 6)
    return stake // 2


@kernel
def _lasting_worth(
    s: Battle, rules: CrisisRules, mind: Weights, scratch: Thoughts, scene: int, node: Node, piece: int
) -> int:
    """To its holder's side: what it does each time, by the rolls that it is likely to meet."""
    ability, until, each = rules.abilities[node.b], node.c, s.pieces[piece]
    effect, test = rules.nodes[ability.effect], rules.nodes[ability.condition]
    if until == Until.GAME:
        return POINT
    if until == Until.COLLISION or effect.op == Effect.LOSE_POWER:
        return 0 if until == Until.COLLISION else -mind.power
    worth = 2 * mind.damage
    if effect.op in (Effect.ADD_DICE, Effect.REROLL):
        known = rules.nodes[effect.b].op != Amount.PER
        dice = min(amount(s, rules, scene, effect.b), 4) if known else rules.nodes[effect.b].a
        worth = dice * mind.damage if effect.op == Effect.ADD_DICE else min(dice, 2) * mind.damage * 3 // 4
    if until in (Until.ATTACK, Until.USED):
        return worth
    if until in (Until.NEXT_ATTACK, Until.NEXT_ACTION, Until.ACTIVATION):
        attacks = min(s.actions, 2 if until == Until.ACTIVATION else 1)
        return worth * attacks if piece == s.active and scratch.attacking else 0
    survey(s, rules, mind, scratch, scratch.other, piece, NO_TOKEN)
    now, later, danger = fight_at(s, rules, scratch.other, each.x, each.y, 1)
    actions = actions_left(s, rules, piece)
    attacks = actions if now else actions // 2 if later else 0
    if rules.nodes[ability.when].a != END:  # it helps allies too
        reach = 2 + role(scene, Role.PAID) if role(scene, Role.PAID) else 4
        attacks = count_bits(team(s, each.seat) & ~s.activated) * reach // 6 if later else 0
    defences = min(danger * 2 // max(mind.damage, 1), 2)
    rolls = (
        attacks
        if test.op == Test.ATTACKING
        else defences
        if test.op == Test.DEFENDING
        else attacks + defences // 2
    )
    return worth * rolls


@kernel
def _flow_worth(
    s: Battle,
    rules: CrisisRules,
    mind: Weights,
    scratch: Thoughts,
    scene: int,
    node: Node,
    piece: int,
    seat: int,
) -> int:
    op, legal = node.op, scratch.legal
    if op == Effect.KEEP:
        return favour(s, piece, seat) * _lasting_worth(s, rules, mind, scratch, scene, node, piece)
    if op == Effect.TAKE_MOVE:
        return move_gain(s, rules, mind, scratch, move_action(s, rules, piece), seat)
    if op == Effect.TAKE_ATTACK:
        return scratch.action_worth if scratch.attacking else scratch.action_worth // 2
    if op == Effect.ATTACK:
        legal.count, best = 0, 0
        offer_extra_attacks(s, rules, scene, node, legal)
        for index in range(legal.count):
            choice = legal.choices[index]
            if kind_of(choice) == Choice.ATTACK:
                origin = extra_origin(s, scene, node)
                best = max(best, attack_choice_worth(s, rules, mind, scratch, piece, origin, choice))
        return best
    if op == Effect.READY:
        survey(s, rules, mind, scratch, scratch.other, piece, NO_TOKEN)
        now, later, _ = fight_at(s, rules, scratch.other, s.pieces[piece].x, s.pieces[piece].y, 1)
        return max(rules.actions * now, later) + mind.damage
    return 0 if op in (Effect.MARK, Effect.EACH_CONTROLLED) else mind.down * 2 // 3


@kernel
def _piece_worth(
    s: Battle, rules: CrisisRules, mind: Weights, scratch: Thoughts, scene: int, node: Node, piece: int
) -> int:
    """To the side of the piece that it befalls."""
    op, each, left = node.op, s.pieces[piece], stamina_left(s, rules, piece)
    count = _count(s, rules, scratch, scene, node.b) if op <= Effect.HEAL or op == Effect.SCORE else 0
    if op == Effect.GAIN_POWER:
        return min(count, rules.max_power - each.power) * power_worth(s, rules, mind, piece)
    if op == Effect.LOSE_POWER:
        scratch.guess = min(count, each.power)
        return -scratch.guess * mind.power * 3 // 2
    if op == Effect.SUFFER:
        scratch.guess = count
        return -harm_worth(s, rules, mind, piece, count)
    if op == Effect.HEAL:
        return min(count, each.damage) * (
            mind.damage + down_worth(s, rules, mind, piece) // (4 * max(left, 2))
        )
    if op == Effect.CONDITION:
        return -conditions_worth(mind, open_to(s, rules, piece, listed(rules, node.b)))
    if op in (Effect.SHAKE, Effect.SHAKE_ALL):
        shaken = shakeable(s, rules, piece, node)
        return conditions_worth(mind, shaken) // (max(count_bits(shaken), 1) if op == Effect.SHAKE else 1)
    if op in (Effect.REVIVE, Effect.KNOCK_OUT):
        return 5 * mind.down if op == Effect.REVIVE else -3 * mind.down
    if op == Effect.PASS_TOKEN:
        holder = stamina_left(s, rules, role(scene, Role.SELF))
        return mind.carry if holder <= 0 else mind.carry // 3 if holder <= 2 < left - 1 else -mind.damage
    if op in (Effect.PICK_UP, Effect.CONTROL):
        return mind.carry
    return count * POINT if op == Effect.SCORE else mind.power


@kernel
def _reduction_worth(s: Battle, rules: CrisisRules, mind: Weights, scene: int, node: Node, seat: int) -> int:
    harm = s.frames[threatened(s)]
    before = harm.amount - int(harm.kind == Task.DODGE)
    after = max(before - amount(s, rules, scene, node.b), node.c)
    saved = harm_worth(s, rules, mind, harm.piece, before) - harm_worth(s, rules, mind, harm.piece, after)
    return favour(s, harm.piece, seat) * saved


@kernel
def _effect_worth(
    s: Battle, rules: CrisisRules, mind: Weights, scratch: Thoughts, scene: int, at: int, seat: int
) -> int:
    """Of one effect that holds no others."""
    node = rules.nodes[at]
    op = node.op
    if op <= Effect.SPEND or not possible(s, rules, scene, at):
        return 0
    piece = subject_of(s, scene, node)
    if op == Effect.ROLL:
        faces, chances = listed(rules, node.c), 0
        for face in SIDES:
            chances += int(has(faces, face))
        scratch.guess = (amount(s, rules, scene, node.b) * chances + 4) // len(SIDES)
        return 0
    if op == Effect.REDUCE:
        return _reduction_worth(s, rules, mind, scene, node, seat)
    if Effect.ADD_DICE <= op < Effect.ROLL:
        return favour(s, own_pool(s, scene).piece, seat) * _dice_worth(
            s, rules, mind, scratch, scene, node, piece
        )
    if piece == NONE:
        return 0
    if op < Effect.GAIN_POWER:
        return _flow_worth(s, rules, mind, scratch, scene, node, piece, seat)
    if Effect.ADVANCE <= op <= Effect.COLLIDE:
        return movement_worth(s, rules, mind, scratch, scene, node, piece, seat)
    return favour(s, piece, seat) * _piece_worth(s, rules, mind, scratch, scene, node, piece)


@kernel
def _chance(
    s: Battle, rules: CrisisRules, mind: Weights, scratch: Thoughts, scene: int, condition: int
) -> int:
    by_dice = rules.nodes[condition].op in (Test.EXCEEDS, Test.LAST_ROLL)
    return SURE // 2 if by_dice else SURE * int(holds(s, rules, scene, condition))


@kernel
def _options(s: Battle, rules: CrisisRules, scene: int, node: Node) -> int:
    if node.op == Effect.CHOOSE_TERRAIN:
        return matching_terrain(s, rules, scene, node.a)
    return matching(s, rules, scene, node.a) if node.op == Effect.EACH else candidates(s, rules, scene, node)


def _step_worth(inner: Walk) -> Worth:
    @kernel
    def step_worth(
        s: Battle, rules: CrisisRules, mind: Weights, scratch: Thoughts, scene: int, at: int
    ) -> tuple[int, int]:
        node = rules.nodes[at]
        if node.op > Effect.SPEND or node.op == Effect.EACH_CONTROLLED:
            return _effect_worth(s, rules, mind, scratch, scene, at, s.seat), scene
        if node.op == Effect.SPEND:
            payer = who(s, scene, node.a)
            if not stands(s, payer) or s.pieces[payer].seat != s.seat:
                return mind.power, scene
            paid = min(max(node.c, node.d), s.pieces[payer].power)
            gain, _ = inner(s, rules, mind, scratch, cast(scene, Role.PAID, paid), node.b, END)
            unpaid, _ = inner(s, rules, mind, scratch, scene, node.e, END)
            gain -= paid * power_worth(s, rules, mind, payer)
            return max(gain, unpaid) if paid >= node.c else unpaid, scene
        part, options = (
            Role.TERRAIN if node.op == Effect.CHOOSE_TERRAIN else Role.IT,
            _options(s, rules, scene, node),
        )
        total, best, number = 0, -10 * POINT if options else 0, count_bits(options)
        while options:
            worth, _ = inner(s, rules, mind, scratch, cast(scene, part, lowest_bit(options)), node.b, END)
            total, best = total + worth, max(best, worth)
            options &= options - 1
        if node.op == Effect.CHOOSE and node.c != END:
            best *= min(amount(s, rules, scene, node.c), number)
        return total if node.op == Effect.EACH else best, scene

    return step_worth


_walk = walker(_step_worth, _chance)


@inline
def program_worth(
    s: Battle, rules: CrisisRules, mind: Weights, scratch: Thoughts, scene: int, at: int
) -> int:
    """To the seat that is deciding."""
    return _walk(s, rules, mind, scratch, scene, at, END)[0]
