"""The order and the worth of what a player can do on a turn."""

from evenodds.engine.choices import first, kind_of, second, third
from evenodds.engine.compiling import kernel
from evenodds.games.champions.bot.appraisal import ability_worth
from evenodds.games.champions.bot.mind import POINT, Thoughts, Weights
from evenodds.games.champions.bot.plans import planned
from evenodds.games.champions.bot.position import (
    ally_worth,
    boost_of,
    damage_worth,
    health_worth,
    threat_worth,
)
from evenodds.games.champions.legality import (
    own_ability,
    price,
)
from evenodds.games.champions.reading import (
    count_in,
    has,
    hp_left,
    identity,
    stat,
    suffers,
    table,
)
from evenodds.games.champions.scopes import scope_of
from evenodds.games.champions.state import NONE, ChampionsRules, ChampionsState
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
AFTER_LEAVING, LEAVE, LEFTOVERS, FOLLOW_UP, POWERS, EVENTS, BUILD, ENTER, RECOVER, PREPARE = range(1, 11)


@kernel
def rest_worth(s: ChampionsState, rules: ChampionsRules, mind: Weights, t: Thoughts) -> int:
    """Of meeting the villain phase as alter-ego, against meeting it as a hero."""
    seat, cards, villain = s.seat, table(s), s.board.cards[s.board.villain]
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
        + t.sketches[hero.back].each_round * mind.knack // 100
    )
    worth += (
        max(health_worth(rules, mind, t, you, alter_ego[Stat.REC]) - mind.recover, 0) * mind.respite // 100
    )
    worth -= health_worth(rules, mind, t, you, -min(max(damage, 0), hp_left(you))) * mind.shelter // 100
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
        return worth + (health_worth(rules, mind, t, card, -toll) if toll else 0)
    left, sketch = hp_left(card), t.sketches[card.face]
    worth += (sketch.on_attack if attacks else sketch.on_thwart) * mind.perk // 100 if worth > 0 else 0
    if card.status[Condition.TOUGH] or face.script.triggers >> Trigger.ROUND_ENDS & 1:
        return worth
    loss = ally_worth(rules, mind, t, card, left) - ally_worth(rules, mind, t, card, left - toll)
    loss = loss * mind.wear // 100
    if toll >= left and count_in(s, Zone.PLAY, card.seat, Kind.ALLY) <= 2 and not t.leaving:
        loss += max(mind.last_use - t.block_penalty // 2, 0)
    return worth - loss - (t.block_penalty if attacks and toll - face.attack_cost >= left else 0)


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
def _use_score(
    s: ChampionsState, rules: ChampionsRules, mind: Weights, t: Thoughts, number: int, ability: int
) -> int:
    op = rules.nodes[rules.abilities[ability].effect].op
    if op == Do.MISSION_DISCOUNT:
        for item in range(t.count):
            if (
                t.chosen >> item & 1
                and t.to_mission[item]
                and t.mission_promise + mind.impatience * s.board.rounds < mind.readiness
            ):
                return PREPARE * RANK
        return -1
    worth = ability_worth(s, rules, mind, t, scope_of(s.seat, number, NONE, 0), ability)
    if worth <= 0:
        return -1
    if rules.nodes[rules.abilities[ability].when].d == Kind.ALTER_EGO:
        return RECOVER * RANK + worth
    if _uses_hand(rules, ability) or op == Do.ATTEMPT or op == Do.TO_HAND:
        if t.fuelling and t.sketches[s.board.cards[number].face].fuelled:
            return EVENTS * RANK + worth
        can_wait = t.leaving and rules.nodes[rules.abilities[ability].when].d == 0
        return (0 if can_wait else LEFTOVERS) * RANK + worth
    return (
        PREPARE if t.sketches[s.board.cards[number].face].early or op == Do.HEAL else EVENTS
    ) * RANK + worth


@kernel
def _play_score(s: ChampionsState, rules: ChampionsRules, mind: Weights, t: Thoughts, choice: int) -> int:
    number, item = first(choice), planned(s, t, first(choice))
    if item < 0 or t.to_mission[item] != (third(choice) != 0):
        return -1
    card = s.board.cards[number]
    sketch, worth = t.sketches[card.face], t.worths[item]
    if card.kind != Kind.EVENT:
        anytime = card.zone == Zone.HAND and own_ability(s, rules, number, Trigger.WHEN_PLAYED) == 0
        if anytime and card.kind == Kind.ALLY and t.leaving:  # the alter-ego may find more to pay with
            return AFTER_LEAVING * RANK + worth
        return (PREPARE if card.zone == Zone.DECK else BUILD) * RANK + worth
    now = ability_worth(s, rules, mind, t, scope_of(s.seat, number, NONE, 0) | t.payment, second(choice))
    if now <= 0 or (sketch.readies and not identity(s, s.seat).exhausted and now * 2 < worth):
        return -1
    if rules.nodes[rules.abilities[second(choice)].when].d == Kind.ALTER_EGO or (
        sketch.early and price(s, rules, s.seat, number, False) == 0
    ):
        return PREPARE * RANK + now
    if sketch.opener and s.board.players[s.seat].played == 0 and now * 3 >= worth * 2:
        return PREPARE * RANK + (11 if card.zone == Zone.DECK else 10) * POINT
    if sketch.early:
        return BUILD * RANK
    return (FOLLOW_UP if now < worth or sketch.readies else EVENTS) * RANK + now


@kernel
def turn_score(s: ChampionsState, rules: ChampionsRules, mind: Weights, t: Thoughts, choice: int) -> int:
    kind, you = kind_of(choice), identity(s, s.seat)
    if kind == Choice.PLAY:
        return _play_score(s, rules, mind, t, choice)
    if kind == Choice.USE:
        return _use_score(s, rules, mind, t, first(choice), second(choice))
    if kind == Choice.ATTACK or kind == Choice.THWART:
        worth = _power_worth(s, rules, mind, t, choice)
        if worth <= 0 or (
            you.kind == Kind.HERO
            and first(choice) == s.board.players[s.seat].identity
            and _recovers_instead(s, rules, mind, t, worth)
        ):
            return -1
        return (BUILD if second(choice) == NONE and t.hindered else POWERS) * RANK + worth
    if kind == Choice.RECOVER:
        worth = health_worth(rules, mind, t, you, stat(you, Stat.REC))
        return (
            RECOVER * RANK
            if (worth > mind.recover and t.rounds_left >= 10) or s.board.players[s.seat].changed_form
            else -1
        )
    if kind == Choice.CHANGE_FORM:
        if you.kind == Kind.HERO:
            return LEAVE * RANK if t.leaving else -1
        return ENTER * RANK if t.rounds_left < 10 or rest_worth(s, rules, mind, t) < mind.stay else -1
    return 0


@kernel
def _recovers_instead(
    s: ChampionsState, rules: ChampionsRules, mind: Weights, t: Thoughts, worth: int
) -> bool:
    """A hero who is about to change form may keep the basic power for a recovery."""
    you = identity(s, s.seat)
    recovery = rules.faces[rules.faces[you.face].back].stats.numbers[Stat.REC]
    return t.leaving and health_worth(rules, mind, t, you, recovery) > worth + mind.recover // 2
