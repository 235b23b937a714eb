"""The order and the worth of what a player can do on a turn."""

from evenodds.engine.choices import Legal, first, kind_of, second, third
from evenodds.engine.compiling import inline, kernel
from evenodds.engine.primitives import lowest_bit
from evenodds.games.champions.bot.appraisal import ability_worth
from evenodds.games.champions.bot.mind import POINT, Thoughts, Weights, sketch_of
from evenodds.games.champions.bot.plans import plan, plan_has, planned
from evenodds.games.champions.bot.position import (
    ally_worth,
    block_penalty,
    boost_of,
    damage_worth,
    health_worth,
    threat_worth,
)
from evenodds.games.champions.reading import allies_of, has, hp_left, identity, stat, suffers
from evenodds.games.champions.resources import form_of, price
from evenodds.games.champions.scopes import scope_of
from evenodds.games.champions.state import NONE, Card, ChampionsRules, ChampionsState
from evenodds.games.champions.terms import (
    Choice,
    Condition,
    Do,
    Keyword,
    Kind,
    Place,
    Stat,
    Target,
    Trigger,
    Zone,
)
from evenodds.kit.programs import END

# The order of a turn. Within a rank, the choice that is worth most goes first.
RANK = 1 << 20
LAST, AFTER_LEAVING, LEAVE, LEFTOVERS, FOLLOW_UP, POWERS, EVENTS, BUILD, ENTER, RECOVER, PREPARE = range(11)
NEVER = -1  # the score of a choice that is worse than passing


@kernel
def _rest_worth(s: ChampionsState, rules: ChampionsRules, mind: Weights, t: Thoughts) -> int:
    """Of meeting the villain phase as alter-ego, against meeting it as a hero."""
    seat, cards, villain = s.seat, s.board.roster.friends, s.board.cards[s.board.villain]
    you, hero = identity(s, seat), rules.faces[rules.heroes[seat].face]
    alter_ego, blow = rules.faces[hero.back].stats.numbers, stat(villain, Stat.ATK) + boost_of(s, villain)
    damage = t.attacks[seat] + 1 - (blow if you.status[Condition.TOUGH] else 0)
    for index in range(cards.count):
        card = s.board.cards[cards.cards[index]]
        if card.kind == Kind.ALLY and card.seat == seat and damage > 1:
            damage -= min(damage - 1, blow) * mind.cover // (100 if hp_left(card) == 1 else 150)
    threat = t.schemes[seat] - (
        stat(villain, Stat.SCH) + boost_of(s, villain) if suffers(villain, Condition.CONFUSED) else 0
    )
    hand = stat(you, Stat.HAND_SIZE) if you.kind == Kind.HERO else max(hero.stats.numbers[Stat.HAND_SIZE], 3)
    worth = (
        mind.rest
        + (alter_ego[Stat.HAND_SIZE] - hand) * mind.hand
        + sketch_of(t, hero.back).each_round * mind.knack // 100
    )
    worth += (
        max(health_worth(s, rules, mind, t, you, alter_ego[Stat.REC]) - mind.recover, 0) * mind.respite // 100
    )
    worth -= health_worth(s, rules, mind, t, you, -min(max(damage, 0), hp_left(you))) * mind.shelter // 100
    main = s.board.cards[s.board.main_scheme]
    scheming = threat_worth(s, rules, mind, t, main, threat + 1)
    return worth + scheming * mind.exposure // 100


@kernel
def _power_worth(s: ChampionsState, rules: ChampionsRules, mind: Weights, t: Thoughts, choice: int) -> int:
    card, target, attacks = (
        s.board.cards[first(choice)],
        s.board.cards[second(choice)],
        kind_of(choice) == Choice.ATTACK,
    )
    if second(choice) == NONE:
        return mind.shed
    face = rules.faces[card.face]
    if attacks:
        t.planning = has(card, Keyword.PIERCING)
        worth, toll = damage_worth(s, rules, mind, t, target, stat(card, Stat.ATK)), face.attack_cost
        t.planning = False
        toll += (
            stat(target, Stat.RETALIATE)
            if target.kind == Kind.VILLAIN or hp_left(target) > stat(card, Stat.ATK)
            else 0
        )
    else:
        worth, toll = threat_worth(s, rules, mind, t, target, -stat(card, Stat.THW)), face.thwart_cost
    if card.kind != Kind.ALLY:
        return worth + (health_worth(s, rules, mind, t, card, -toll) if toll else 0)
    left, sketch = hp_left(card), sketch_of(t, card.face)
    worth += (sketch.on_attack if attacks else sketch.on_thwart) * mind.perk // 100 if worth > 0 else 0
    if card.status[Condition.TOUGH] or face.script.triggers >> Trigger.ROUND_ENDS & 1:
        return worth
    loss = ally_worth(rules, mind, t, card, left) - ally_worth(rules, mind, t, card, left - toll)
    loss = loss * mind.wear // 100
    if toll >= left:
        penalty = block_penalty(s, mind, t)
        if allies_of(s, card.seat) <= 2 and not t.leaving:
            loss += max(mind.last_use - penalty // 2, 0)
        loss += penalty if attacks and toll - face.attack_cost >= left else 0
    return worth - loss


@kernel
def _uses_hand(rules: ChampionsRules, ability: int) -> bool:
    cost = rules.abilities[ability].cost
    while cost != END:
        node = rules.nodes[cost]
        target = rules.nodes[node.a]
        if node.op == Do.SPEND or (target.op >= Target.ONE and target.c == Place.HAND):
            return True
        cost = node.next
    return False


@kernel
def _recovers_instead(
    s: ChampionsState, rules: ChampionsRules, mind: Weights, t: Thoughts, worth: int
) -> bool:
    """A hero who is about to change form may keep the basic power for a recovery."""
    you = identity(s, s.seat)
    recovery = rules.faces[rules.faces[you.face].back].stats.numbers[Stat.REC]
    return health_worth(s, rules, mind, t, you, recovery) > worth + mind.recover // 2


@kernel
def _use_rank(s: ChampionsState, rules: ChampionsRules, mind: Weights, t: Thoughts, choice: int) -> int:
    ability, sketch = second(choice), sketch_of(t, s.board.cards[first(choice)].face)
    op, form = rules.nodes[rules.abilities[ability].effect].op, form_of(rules, ability)
    if op == Do.MISSION_DISCOUNT:
        return PREPARE
    if form == Kind.ALTER_EGO:
        return RECOVER
    if _uses_hand(rules, ability) or op == Do.ATTEMPT or op == Do.TO_HAND:
        if sketch.fuelled and plan_has(s, rules, mind, t, Kind.RESOURCE):
            return EVENTS
        return LAST if t.leaving and form == 0 else LEFTOVERS
    return PREPARE if sketch.early or op == Do.HEAL else EVENTS


@kernel
def _use_score(
    s: ChampionsState, rules: ChampionsRules, mind: Weights, t: Thoughts, choice: int, rank: int
) -> int:
    if rules.nodes[rules.abilities[second(choice)].effect].op != Do.MISSION_DISCOUNT:
        worth = ability_worth(s, rules, mind, t, scope_of(s.seat, first(choice), NONE, 0), second(choice))
        return rank * RANK + worth if worth > 0 else NEVER
    if t.mission_promise + mind.impatience * s.board.rounds < mind.readiness:
        plan(s, rules, mind, t, 0)
        for item in range(t.count):
            if t.chosen >> item & 1 and t.to_mission[item]:
                return rank * RANK
    return NEVER


@kernel
def _play_rank(s: ChampionsState, rules: ChampionsRules, t: Thoughts, choice: int) -> int:
    card = s.board.cards[first(choice)]
    if card.kind != Kind.EVENT:
        anytime = card.zone == Zone.HAND and rules.faces[card.face].entry == 0
        if t.leaving and anytime and card.kind == Kind.ALLY:  # the alter-ego may find more to pay with
            return AFTER_LEAVING
        return PREPARE if card.zone == Zone.DECK else BUILD
    if form_of(rules, second(choice)) == Kind.ALTER_EGO:
        return PREPARE
    if sketch_of(t, card.face).early:
        return BUILD if price(s, rules, s.seat, first(choice), False) else PREPARE
    return EVENTS


@inline
def _may_open(s: ChampionsState, t: Thoughts, card: Card) -> bool:
    return sketch_of(t, card.face).opener and card.kind == Kind.EVENT and s.board.players[s.seat].played == 0


@kernel
def _play_score(s: ChampionsState, rules: ChampionsRules, mind: Weights, t: Thoughts, choice: int) -> int:
    plan(s, rules, mind, t, 0)
    number, item = first(choice), planned(s, t, first(choice))
    if item < 0 or t.to_mission[item] != (third(choice) != 0):
        return NEVER
    card, rank = s.board.cards[number], _play_rank(s, rules, t, choice)
    sketch, worth = sketch_of(t, card.face), t.worths[item]
    if card.kind != Kind.EVENT:
        return rank * RANK + worth
    now = ability_worth(s, rules, mind, t, scope_of(s.seat, number, NONE, 0) | t.payment, second(choice))
    if now <= 0 or (sketch.readies and not identity(s, s.seat).exhausted and now * 2 < worth):
        return NEVER
    if rank == PREPARE:
        return PREPARE * RANK + now
    if _may_open(s, t, card) and now * 3 >= worth * 2:
        return PREPARE * RANK + (11 if card.zone == Zone.DECK else 10) * POINT
    if rank == BUILD:
        return BUILD * RANK
    return (FOLLOW_UP if now < worth or sketch.readies else EVENTS) * RANK + now


@kernel
def _rank(s: ChampionsState, rules: ChampionsRules, mind: Weights, t: Thoughts, choice: int) -> int:
    """The highest rank that the choice can turn out to have."""
    kind = kind_of(choice)
    if kind == Choice.ATTACK or kind == Choice.THWART:
        return BUILD if second(choice) == NONE and plan_has(s, rules, mind, t, Kind.EVENT) else POWERS
    if kind == Choice.PLAY:
        return PREPARE if _may_open(s, t, s.board.cards[first(choice)]) else _play_rank(s, rules, t, choice)
    if kind == Choice.USE:
        return _use_rank(s, rules, mind, t, choice)
    if kind == Choice.RECOVER:
        return RECOVER
    return LEAVE if identity(s, s.seat).kind == Kind.HERO else ENTER


@kernel
def _score(
    s: ChampionsState, rules: ChampionsRules, mind: Weights, t: Thoughts, choice: int, rank: int
) -> int:
    kind, you, player = kind_of(choice), identity(s, s.seat), s.board.players[s.seat]
    if kind == Choice.ATTACK or kind == Choice.THWART:
        worth = _power_worth(s, rules, mind, t, choice)
        kept = t.leaving and first(choice) == player.identity and _recovers_instead(s, rules, mind, t, worth)
        return NEVER if worth <= 0 or kept else rank * RANK + worth
    if kind == Choice.PLAY:
        return _play_score(s, rules, mind, t, choice)
    if kind == Choice.USE:
        return _use_score(s, rules, mind, t, choice, rank)
    if kind == Choice.RECOVER:
        healing = health_worth(s, rules, mind, t, you, stat(you, Stat.REC))
        wanted = (healing > mind.recover and t.rounds_left >= 10) or player.changed_form
    elif you.kind == Kind.HERO:
        wanted = t.leaving
    else:
        wanted = t.rounds_left < 10 or _rest_worth(s, rules, mind, t) < mind.stay
    return rank * RANK if wanted else NEVER


@kernel
def choose_on_turn(s: ChampionsState, rules: ChampionsRules, legal: Legal, mind: Weights, t: Thoughts) -> int:
    """Appraise the ranks from the top, until none can do better. The first choice is to pass."""
    free = identity(s, s.seat).kind == Kind.HERO and not s.board.players[s.seat].changed_form
    t.leaving = free and _rest_worth(s, rules, mind, t) > 0
    waiting = best = highest = 0
    for index in range(1, legal.count):
        t.ranks[index] = _rank(s, rules, mind, t, legal.choices[index])
        waiting |= 1 << PREPARE - t.ranks[index]
    while waiting:
        rank = PREPARE - lowest_bit(waiting)
        waiting &= waiting - 1
        if highest >= (rank + 1) * RANK:
            break
        for index in range(1, legal.count):
            if t.ranks[index] == rank:
                score = _score(s, rules, mind, t, legal.choices[index], rank)
                if score > highest or (score == highest and index < best):
                    best, highest = index, score
    return legal.choices[best]
