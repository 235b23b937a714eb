"""What one effect would achieve now, on one card or on what is under way."""

from evenodds.engine.compiling import kernel
from evenodds.games.champions.bot.mind import POINT, Thoughts, Weights, sketch_of
from evenodds.games.champions.bot.position import (
    BOOST,
    MOST_BOOST,
    boost_of,
    damage_worth,
    health_worth,
    keep_worth,
    lasting_worth,
    minion_harm,
    mission_work,
    power_worth,
    threat_worth,
)
from evenodds.games.champions.bot.sketches import ENCOUNTER, HIT_POINT
from evenodds.games.champions.reading import doer, faceup_card, has, hp_left, identity, stat, status_limit
from evenodds.games.champions.scopes import event_of, seat_of, source_of
from evenodds.games.champions.state import NONE, Card, ChampionsRules, ChampionsState, Task, Work
from evenodds.games.champions.terms import (
    PLAYER_CARD,
    Condition,
    Do,
    Keyword,
    Kind,
    Mark,
    Stat,
    Trigger,
    Zone,
)
from evenodds.kit.programs import Node


@kernel
def blow_worth(
    s: ChampionsState,
    rules: ChampionsRules,
    mind: Weights,
    t: Thoughts,
    attack: Task,
    victim: Card,
    relief: int,
) -> int:
    """Of an enemy's attack landing on a character, averaged over the boosts that it may get."""
    enemy = s.board.cards[attack.source]
    boost = boost_of(s, enemy)
    base = stat(enemy, Stat.ATK) + attack.amount - attack.shield - relief + (boost - BOOST if boost else 0)
    overkill = (attack.marks | enemy.stats.keywords) & Mark.OVERKILL != 0 and victim.kind == Kind.ALLY
    total, cases = 0, MOST_BOOST + 1 if boost else 1
    for extra in range(cases):
        damage = min(base + extra, attack.cap) if attack.cap and victim.kind != Kind.ALLY else base + extra
        if damage > 0:
            total += health_worth(s, rules, mind, t, victim, -damage)
        if overkill and damage > hp_left(victim):
            total += health_worth(s, rules, mind, t, identity(s, victim.seat), hp_left(victim) - damage)
    return (
        total
        * (mind.sacrifice if victim.kind == Kind.ALLY and not overkill else mind.caution)
        // (100 * cases)
    )


@kernel
def _activation_worth(
    s: ChampionsState, rules: ChampionsRules, mind: Weights, t: Thoughts, enemy: Card, seat: int
) -> int:
    if identity(s, seat).kind == Kind.HERO and not s.board.players[seat].out:
        return (
            health_worth(s, rules, mind, t, identity(s, seat), -stat(enemy, Stat.ATK) - boost_of(s, enemy))
            * 3
            // 4
        )
    main = s.board.cards[s.board.main_scheme]
    return threat_worth(s, rules, mind, t, main, stat(enemy, Stat.SCH) + boost_of(s, enemy))


@kernel
def _status_worth(s: ChampionsState, mind: Weights, card: Card, status: int) -> int:
    if card.kind & PLAYER_CARD:
        return ENCOUNTER if status == Condition.TOUGH else -mind.action
    if status == Condition.TOUGH:
        return -2 * POINT
    power = stat(card, Stat.ATK if status == Condition.STUNNED else Stat.SCH) + boost_of(s, card)
    return power * (mind.stun if status == Condition.STUNNED else mind.confuse) // status_limit(card, status)


@kernel
def _card_worth(
    s: ChampionsState,
    rules: ChampionsRules,
    mind: Weights,
    t: Thoughts,
    scope: int,
    effect: Node,
    number: int,
    amount: int,
) -> int:
    """Of an effect on a card in play."""
    op, card = effect.op, s.board.cards[number]
    sign = 1 if card.kind & PLAYER_CARD else -1
    if op == Do.DAMAGE or op == Do.SUFFER:
        return damage_worth(s, rules, mind, t, card, amount) * (mind.toll if op == Do.SUFFER else 100) // 100
    if op == Do.ATTACK:
        worth = damage_worth(s, rules, mind, t, card, amount)
        if effect.c == Mark.OVERKILL and card.kind == Kind.MINION:
            worth += max(amount - hp_left(card), 0) * POINT
        if stat(card, Stat.RETALIATE) and effect.c != Mark.RANGED:
            worth += health_worth(
                s, rules, mind, t, s.board.cards[doer(s, scope)], -stat(card, Stat.RETALIATE)
            )
        return worth
    if op <= Do.PLACE_THREAT:
        return threat_worth(s, rules, mind, t, card, amount if op == Do.PLACE_THREAT else -amount)
    if op == Do.HEAL:
        return (
            health_worth(s, rules, mind, t, card, amount) if sign > 0 else -min(amount, card.tokens) * POINT
        )
    if op == Do.STATUS:
        return _status_worth(s, mind, card, effect.c)
    if op == Do.READY or op == Do.EXHAUST:
        worth = power_worth(mind, t, card) * mind.ready // 100 if card.kind != Kind.ALTER_EGO else mind.action
        if card.kind == Kind.ALLY and hp_left(card) == 1:
            worth //= 2
        return worth if op == Do.READY else 0 if number == source_of(scope) else -worth
    if op == Do.ADD_COUNTERS:
        return (
            amount * mind.charge
            if sign > 0 and card.counters < 4
            else -amount * POINT // 2
            if sign < 0
            else 0
        )
    if op == Do.MODIFY:
        return (
            0
            if card.exhausted and not sketch_of(t, s.board.cards[source_of(scope)].face).readies
            else amount * mind.tempo * t.damage // POINT
        )
    if op == Do.GRANT_TRAIT:
        return POINT
    return -POINT // 2 if op == Do.GRANT and effect.c == Keyword.BLANK else 0


@kernel
def _player_worth(s: ChampionsState, mind: Weights, scope: int, op: int, card: Card, amount: int) -> int:
    own = 5 if card.seat == seat_of(scope) else 0
    if op == Do.DRAW or op == Do.DISCOUNT:
        return amount * mind.card * (2 if own else 1) // 2
    if op == Do.LOOK:
        return mind.card + 20
    if op == Do.MILL:
        return -amount * 5
    if op == Do.INDIRECT:
        return -amount * HIT_POINT
    return -ENCOUNTER if op == Do.DEAL_ENCOUNTER else own


@kernel
def _move_worth(
    s: ChampionsState, rules: ChampionsRules, mind: Weights, t: Thoughts, scope: int, op: int, number: int
) -> int:
    card = s.board.cards[number]
    if card.kind & PLAYER_CARD == 0:
        if op == Do.DISCARD or op == Do.REMOVE:
            if card.kind == Kind.MINION:
                return minion_harm(s, rules, mind, t, card)
            each_round = (
                mind.nuisance
                + stat(card, Stat.HAZARD) * mind.hazard
                + stat(card, Stat.ACCELERATION) * mind.acceleration
            )
            lingering = each_round * min(t.rounds_left, 40) // 10
            lingering += 10 * POINT if has(s.board.cards[card.host], Keyword.UNDYING) else 0
            return lingering + (mind.duty if op == Do.REMOVE else 0) if card.zone == Zone.PLAY else 0
        return (
            -hp_left(card) * t.mission_weight if op == Do.TO_MISSION else -ENCOUNTER if op >= Do.REVEAL else 0
        )
    if card.zone == Zone.PLAY:
        worth = lasting_worth(s, rules, mind, t, number)
        if op == Do.TO_HAND:
            return (card.tokens - 1) * POINT if card.exhausted and hp_left(card) == 1 else -worth
        return -worth * 2 // 3 if number == source_of(scope) else -worth
    keep = keep_worth(s, rules, mind, t, number)
    if op == Do.DISCARD or op == Do.TUCK:
        return -keep * mind.leftover // 100 if card.zone != Zone.DECK else -keep // 8
    if op == Do.SWAP:
        top = faceup_card(s, seat_of(scope))
        gain = keep_worth(s, rules, mind, t, top) - keep if top else mind.average - keep
        playing = (
            top != NONE and not s.board.players[seat_of(scope)].played_from_deck and event_of(scope) == 0
        )
        if event_of(scope) and top:  # before the villain phase, a reaction is cheaper from the top
            return (
                mind.card
                if rules.faces[card.face].hand_triggers >> Trigger.WOULD_ATTACK
                else (gain - mind.average) // 3
            )
        return -gain // 2 if playing and card.kind != Kind.RESOURCE else gain // 3
    if op == Do.TO_TOP or op == Do.SHUFFLE_IN:
        return (keep - mind.average) * mind.stack // (100 if op == Do.TO_TOP else 400)
    return keep * mind.fetch // 100 + mind.card // 2 if op == Do.TO_HAND else keep if op <= Do.HIRE else 0


@kernel
def target_worth(
    s: ChampionsState,
    rules: ChampionsRules,
    mind: Weights,
    t: Thoughts,
    scope: int,
    effect: Node,
    number: int,
    amount: int,
) -> int:
    op, card = effect.op, s.board.cards[number]
    if op < Do.DRAW:
        return _card_worth(s, rules, mind, t, scope, effect, number, amount)
    if op < Do.DISCARD:
        return _player_worth(s, mind, scope, op, card, amount)
    if op < Do.ATTACH:
        return _move_worth(s, rules, mind, t, scope, op, number)
    if op == Do.ATTACH:
        if s.board.cards[source_of(scope)].kind & PLAYER_CARD == 0:
            return -hp_left(card)
        if card.zone == Zone.MISSION:
            return mission_work(s, rules, number, Stat.ATK) * t.mission_weight // 400
        return (
            hp_left(card) * 20 + stat(card, Stat.ATK) * 10 if card.kind != Kind.MINION else 50 - hp_left(card)
        )
    if op == Do.ACTIVATE:
        return _activation_worth(s, rules, mind, t, card, seat_of(scope))
    if op == Do.FLIP:
        return 0 if card.kind == Kind.ALTER_EGO else mind.retreat
    if op == Do.DEFEND:
        return ENCOUNTER
    if op == Do.SPECIAL:
        return sketch_of(t, card.face).each_round * 2 if card.kind & PLAYER_CARD else -2 * POINT
    return 5 if card.seat == seat_of(scope) else 0


@kernel
def _answer_worth(
    s: ChampionsState,
    rules: ChampionsRules,
    mind: Weights,
    t: Thoughts,
    event: Task,
    seat: int,
    effect: Node,
    amount: int,
) -> int:
    """Of preventing, capping or cancelling what is under way."""
    op, subject = effect.op, s.board.cards[event.it]
    if event.kind == Work.REVEAL:
        harm = (
            minion_harm(s, rules, mind, t, subject)
            if subject.kind == Kind.MINION
            else -sketch_of(t, subject.face).once
        )
        harm += ENCOUNTER * has(subject, Keyword.SURGE)
        return max(harm, 0) + POINT if subject.kind & (Kind.TREACHERY | Kind.MINION) else ENCOUNTER
    if event.kind == Work.ACTIVATION and event.marks & Mark.ATTACKING:
        if event.seat != seat:
            return -ENCOUNTER
        relief = amount if op == Do.PREVENT else 1 if op == Do.CAP else 99
        return blow_worth(s, rules, mind, t, event, subject, relief) - blow_worth(
            s, rules, mind, t, event, subject, 0
        )
    enemy = s.board.cards[event.source]
    coming = event.amount + (
        stat(enemy, Stat.SCH) + boost_of(s, enemy) if event.kind == Work.ACTIVATION else 0
    )
    left = max(coming - amount, 0) if op == Do.PREVENT else 0
    if event.kind == Work.DAMAGE:
        return damage_worth(s, rules, mind, t, subject, left) - damage_worth(
            s, rules, mind, t, subject, coming
        )
    return threat_worth(s, rules, mind, t, subject, left) - threat_worth(s, rules, mind, t, subject, coming)


@kernel
def plain_worth(
    s: ChampionsState,
    rules: ChampionsRules,
    mind: Weights,
    t: Thoughts,
    scope: int,
    effect: Node,
    amount: int,
) -> int:
    op, event = effect.op, s.frames[event_of(scope)]
    if Do.CANCEL <= op <= Do.CAP:
        return (
            _answer_worth(s, rules, mind, t, event, seat_of(scope), effect, amount) if event_of(scope) else 0
        )
    if op == Do.STRENGTHEN and event.kind == Work.ATTACK:
        enemy, base = s.board.cards[event.it], event.amount + stat(s.board.cards[event.source], Stat.ATK)
        return damage_worth(s, rules, mind, t, enemy, base + amount) - damage_worth(
            s, rules, mind, t, enemy, base
        )
    if op == Do.STRENGTHEN:
        return -amount * POINT if event.defender == NONE or s.board.cards[event.it].kind != Kind.ALLY else 0
    if op == Do.SURGE or op == Do.REVEAL_TOP:
        return -ENCOUNTER
    if op == Do.SPEND:
        return -mind.card * (2 if effect.d >= 0 else 1) // 2
    if op == Do.ACCELERATE:
        return -mind.threat * t.rounds_left // 10
    if op == Do.ATTEMPT:
        last_chance = not t.premature and t.rounds_left < 20 and t.mission_promise * 2 >= mind.readiness
        urged = t.mission_promise + mind.impatience * s.board.rounds
        return 3 * POINT if urged >= mind.readiness or last_chance else -1
    return 0
