"""The attack sequence, from picking a target to the effects after it, and dodges."""

from enum import IntEnum, auto

from evenodds.engine.choices import Legal, first, offer, second, third
from evenodds.engine.compiling import kernel
from evenodds.engine.events import Log, emit
from evenodds.engine.primitives import clear, count_bits, lowest_bit
from evenodds.games.crisis_protocol.battlefield import in_cover, inches, pieces_within, sees, within
from evenodds.games.crisis_protocol.components import INCH, NONE, TYPES, CrisisRules, Shape
from evenodds.games.crisis_protocol.dice import (
    MAX_DICE,
    dice_in,
    prepare_pool,
    roll_dice,
    successes,
    take_cover,
)
from evenodds.games.crisis_protocol.geometry import direction, touches_strip
from evenodds.games.crisis_protocol.harm import inflict
from evenodds.games.crisis_protocol.narration import Event, tell, tell_use
from evenodds.games.crisis_protocol.reading import holds
from evenodds.games.crisis_protocol.scene import Role, begin, card_of, cast, role, run_ability, scene_of
from evenodds.games.crisis_protocol.state import (
    DEFENCE,
    MAX_CLASHES,
    OFFENCE,
    Battle,
    Choice,
    Clash,
    Pool,
    Step,
    Task,
    arsenal,
    has_trait,
    profile,
    stands,
    suffers_from,
    team,
)
from evenodds.games.crisis_protocol.triggers import ANYONE, expire, fire
from evenodds.games.crisis_protocol.vitals import funds, spend
from evenodds.games.crisis_protocol.words import AttackType, Condition, Face, Trait, Trigger, Until
from evenodds.kit.agenda import ask, current, pop
from evenodds.kit.limits import outgrow
from evenodds.kit.programs import listens
from evenodds.kit.sets import has

STEALTH_RANGE = 3
BEAM_WIDTH = INCH


class Stage(IntEnum):
    """The steps of an ATTACK frame. A DODGE frame takes those from POOLS to ROLLS_SEEN."""

    TARGET = 0
    PAY = auto()
    POOLS = auto()
    ROLL = auto()
    CRITS = auto()
    COVER = auto()
    MODIFIED = auto()
    ROLLS_SEEN = auto()
    BEFORE_DAMAGE = auto()
    DAMAGE = auto()
    AFTER = auto()
    OVER = auto()


@kernel
def targets_among(s: Battle, rules: CrisisRules, origin: int, card: int, foes: int, any_range: bool) -> int:
    attack = rules.cards[card]
    found = rest = foes if any_range else pieces_within(s, rules, foes, origin, attack.range)
    while rest:
        foe = lowest_bit(rest)
        rest &= rest - 1
        hidden = has_trait(s, rules, foe, Trait.STEALTH) and not within(s, rules, origin, foe, STEALTH_RANGE)
        if hidden or not (attack.ignores_sight or sees(s, rules, origin, foe)):
            found &= ~(1 << foe)
    return found


@kernel
def struck(s: Battle, rules: CrisisRules, origin: int, card: int, target: int, toward: int, foes: int) -> int:
    """Everyone whom an attack reaches. A beam is aimed midway between `target` and `toward`."""
    attack, start = rules.cards[card], s.pieces[origin]
    if attack.shape == Shape.SINGLE:
        return 1 << target
    foes = targets_among(s, rules, origin, card, foes, False)
    if attack.shape == Shape.AREA:
        return foes
    ax, ay = direction(s.pieces[target].x - start.x, s.pieces[target].y - start.y)
    bx, by = direction(s.pieces[toward].x - start.x, s.pieces[toward].y - start.y)
    ux, uy = direction(ax + bx, ay + by)
    far, found = start.radius + inches(rules, attack.range), 1 << target if target == toward else 0
    for foe in range(s.piece_count):
        each = s.pieces[foe]
        dx, dy = each.x - start.x, each.y - start.y
        if has(foes, foe) and touches_strip(dx, dy, each.radius, ux, uy, start.radius, far, BEAM_WIDTH // 2):
            found |= 1 << foe
    return found


@kernel
def offer_attack(s: Battle, rules: CrisisRules, origin: int, card: int, targets: int, legal: Legal) -> None:
    attack, rest = rules.cards[card], targets
    while rest:
        target = lowest_bit(rest)
        partners = rest if attack.shape == Shape.BEAM else 1 << target
        rest = 0 if attack.shape == Shape.AREA else rest & rest - 1
        while partners:
            toward = lowest_bit(partners)
            partners &= partners - 1
            both = 1 << target | 1 << toward
            if toward == target or struck(s, rules, origin, card, target, toward, targets) & both == both:
                for type_ in range(TYPES):
                    if has(attack.types, type_):
                        offer(legal, Choice.ATTACK, card, target, type_ + TYPES * toward)


@kernel
def offer_attacks(
    s: Battle, rules: CrisisRules, piece: int, origin: int, foes: int, budget: int, legal: Legal
) -> None:
    """Each of the piece's own attacks that costs no more than `budget`."""
    slots = arsenal(s, rules, piece, budget).slots
    while slots:
        card = profile(s, rules, piece).attacks[lowest_bit(slots)]
        slots &= slots - 1
        offer_attack(s, rules, origin, card, targets_among(s, rules, origin, card, foes, False), legal)


@kernel
def declare_attack(s: Battle, rules: CrisisRules, piece: int, origin: int, choice: int, extra: bool) -> None:
    """Fix the targets. An extra attack costs nothing."""
    card, seat = first(choice), s.pieces[piece].seat
    targets = struck(s, rules, origin, card, second(choice), third(choice) // TYPES, team(s, 1 - seat))
    frame = begin(s, Task.SERIES, seat, scene_of(card, seat, piece), piece)
    frame.set, frame.other, frame.type, frame.flag = targets, origin, third(choice) % TYPES, extra
    frame.amount = 0 if extra else rules.cards[card].cost


@kernel
def _open_clash(s: Battle, card: int, attacker: int, defender: int, type_: int) -> Clash:
    if s.clash + 1 == MAX_CLASHES:
        outgrow(s)
    else:
        s.clash += 1
    clash = s.clashes[s.clash]
    clear(clash)
    clash.card, clash.type, clash.targeted = card, type_, 1 << defender
    prepare_pool(clash.pools[OFFENCE], attacker, Face.HIT)
    prepare_pool(clash.pools[DEFENCE], defender, Face.BLOCK)
    return clash


@kernel
def strike(s: Battle, rules: CrisisRules, series: Step, target: int, log: Log) -> None:
    """Begin one attack of a series. Only the first is paid for."""
    card = card_of(series.scene)
    series.set &= ~(1 << target)
    clash = _open_clash(s, card, series.piece, target, series.type)
    clash.origin, clash.extra = series.other, series.flag
    frame = begin(s, Task.ATTACK, series.seat, cast(series.scene, Role.ACTOR, series.piece), series.piece)
    frame.amount = series.amount
    frame.flag = series.set == 0 and series.at == 0  # the only target
    series.at += 1
    tell(s, log, Event.ATTACKS, series.piece, card, s.pieces[target].character)
    tell_use(rules, log, series.seat, card)


@kernel
def advance_series(s: Battle, rules: CrisisRules, frame: Step, log: Log) -> None:
    frame.set &= team(s, 1 - frame.seat)
    if frame.set == 0 or not stands(s, frame.piece):
        if not frame.flag:
            expire(s, 1 << Until.NEXT_ACTION, frame.piece)
        pop(s)
    elif count_bits(frame.set) == 1:
        strike(s, rules, frame, lowest_bit(frame.set), log)
    else:
        ask(s, frame.seat)


@kernel
def retarget(s: Battle, piece: int, log: Log) -> None:
    clash = s.clashes[s.clash]
    clash.targeted |= 1 << piece
    clash.fixed = clash.cover = False
    prepare_pool(clash.pools[DEFENCE], piece, Face.BLOCK)
    tell(s, log, Event.RETARGETED, piece)


@kernel
def _step(s: Battle, rules: CrisisRules, frame: Step, trigger: int) -> None:
    """A step for both sides: the attack's own rules, the attacker's abilities, then the defender's."""
    clash = s.clashes[s.clash]
    of_attacker = trigger in (Trigger.TARGETING, Trigger.BEFORE_DAMAGE, Trigger.AFTER_ATTACK)
    barred = clash.fixed and trigger in (Trigger.MODIFY, Trigger.MODIFY_OPPOSING)
    if not of_attacker and not barred:
        fire(s, trigger, clash.pools[DEFENCE].piece)
    if clash.card == NONE:
        return
    fire(s, trigger, frame.piece)
    script = rules.cards[clash.card].script
    if listens(script, trigger):
        for index in range(script.end - 1, script.first - 1, -1):
            ability = rules.abilities[index]
            if ability.trigger == trigger and holds(s, rules, frame.scene, ability.condition):
                run_ability(s, frame.scene, ability.effect)


@kernel
def _roll_more(s: Battle, pool: Pool, count: int) -> None:
    if dice_in(pool) + count > MAX_DICE:
        outgrow(s)
    else:
        roll_dice(pool, s.dice[s.pieces[pool.piece].seat], count)


@kernel
def _roll(s: Battle, rules: CrisisRules, clash: Clash) -> None:
    """Each pool has at least one die."""
    attack, defence = clash.pools[OFFENCE], clash.pools[DEFENCE]
    count = profile(s, rules, defence.piece).defence[clash.type]
    count += min(defence.added, 0) if clash.fixed else defence.added
    if clash.card != NONE:
        count -= int(suffers_from(s, defence.piece, Condition.INCINERATE))
        strength = rules.cards[clash.card].strength - int(suffers_from(s, attack.piece, Condition.SHOCK))
        _roll_more(s, attack, max(strength + attack.added, 1))
    _roll_more(s, defence, max(count, 1))


@kernel
def _advance_dice(s: Battle, rules: CrisisRules, frame: Step, stage: int, log: Log) -> None:
    clash = s.clashes[s.clash]
    first_pool = DEFENCE if clash.card == NONE else OFFENCE
    if stage == Stage.POOLS:
        _step(s, rules, frame, Trigger.POOL)
    elif stage == Stage.ROLL:
        _roll(s, rules, clash)
        _step(s, rules, frame, Trigger.ROLLED)
    elif stage == Stage.CRITS:
        for end in range(first_pool, 2):
            pool = clash.pools[end]
            if not suffers_from(s, pool.piece, Condition.HEX):
                _roll_more(s, pool, pool.faces[Face.CRIT] * pool.crit_dice)
        _step(s, rules, frame, Trigger.MODIFY)
    elif stage == Stage.COVER:
        if clash.card != NONE:
            defence = clash.pools[DEFENCE]
            open_ground = clash.fixed or rules.cards[clash.card].ignores_cover
            if not open_ground and (clash.cover or in_cover(s, rules, clash.origin, defence.piece)):
                if take_cover(defence):
                    tell(s, log, Event.COVER, defence.piece)
            _step(s, rules, frame, Trigger.MODIFY_OPPOSING)
    elif stage == Stage.MODIFIED:
        _step(s, rules, frame, Trigger.MODIFIED)
    else:
        for end in range(first_pool, 2):
            pool = clash.pools[end]
            tell(s, log, Event.ROLLS, pool.piece, dice_in(pool), successes(pool))
        _step(s, rules, frame, Trigger.AFTER_ROLL)


@kernel
def _close_clash(s: Battle) -> None:
    expire(s, 1 << Until.ATTACK, ANYONE)
    s.clash -= 1
    pop(s)


@kernel
def _pay(s: Battle, rules: CrisisRules, frame: Step, log: Log) -> None:
    """A new defender is targeted in turn. An attack that was escaped gives its action back."""
    clash = s.clashes[s.clash]
    defender, series = clash.pools[DEFENCE].piece, s.frames[s.depth - 2]
    both_stand = stands(s, frame.piece) and stands(s, defender)
    if defender != frame.other and both_stand:
        frame.at, frame.other = Stage.PAY, defender
        fire(s, Trigger.TARGETED, defender)
    elif clash.cancelled or not both_stand or funds(s, rules, frame.piece) < frame.amount:
        if clash.cancelled and frame.flag and not clash.extra and frame.piece == s.active:
            s.actions += 1
        tell(s, log, Event.CANCELLED, frame.piece)
        _close_clash(s)
    else:
        series.amount = 0
        spend(s, rules, frame.piece, frame.amount, log)


@kernel
def advance_attack(s: Battle, rules: CrisisRules, frame: Step, log: Log) -> None:
    stage, clash = frame.at, s.clashes[s.clash]
    defender = clash.pools[DEFENCE].piece
    frame.at += 1
    if stage == Stage.TARGET:
        frame.other = NONE
        _step(s, rules, frame, Trigger.TARGETING)
    elif stage == Stage.PAY:
        _pay(s, rules, frame, log)
    elif stage <= Stage.ROLLS_SEEN:
        _advance_dice(s, rules, frame, stage, log)
    elif stage == Stage.BEFORE_DAMAGE:
        _step(s, rules, frame, Trigger.BEFORE_DAMAGE)
    elif stage == Stage.DAMAGE:
        inflict(s, frame.scene, defender, successes(clash.pools[OFFENCE]) - successes(clash.pools[DEFENCE]))
        current(s).flag = True
    elif stage == Stage.AFTER:
        clash.dealt = s.that_many
        emit(log, Event.ATTACK_DEALT, frame.seat, s.pieces[frame.piece].character, clash.dealt)
        expire(s, 1 << Until.NEXT_ATTACK, frame.piece)
        fire(s, Trigger.AFTER_ATTACKED, defender)
        _step(s, rules, frame, Trigger.AFTER_ATTACK)
    else:
        _close_clash(s)


@kernel
def must_dodge(s: Battle, rules: CrisisRules, scene: int, piece: int, size: int) -> None:
    """Something of this size hits the piece."""
    frame = begin(s, Task.DODGE, role(scene, Role.SEAT), scene, piece)
    frame.amount = size + 1 if rules.collision_by_size else rules.collision_damage


@kernel
def advance_dodge(s: Battle, rules: CrisisRules, frame: Step, log: Log) -> None:
    stage, scene, piece, incoming = frame.at, frame.scene, frame.piece, frame.amount
    frame.at += 1
    if stage == Stage.TARGET:
        if stands(s, piece):
            fire(s, Trigger.COLLIDING, piece)
    elif stage == Stage.PAY:
        if incoming <= 0 or not stands(s, piece):
            pop(s)
        else:
            tell(s, log, Event.DODGES, piece)
            _open_clash(s, NONE, NONE, piece, AttackType.PHYSICAL)
    elif stage <= Stage.ROLLS_SEEN:
        _advance_dice(s, rules, frame, stage, log)
    else:
        incoming -= successes(s.clashes[s.clash].pools[DEFENCE])
        _close_clash(s)
        inflict(s, scene, piece, incoming)
