"""The heuristic's view of a position: what damage, threat, hit points and cards are worth in it."""

from evenodds.engine.compiling import inline, kernel
from evenodds.engine.primitives import count_bits
from evenodds.games.champions.bot.mind import DECISIVE, POINT, Thoughts, Weights, sketch_of
from evenodds.games.champions.legality import own_ability
from evenodds.games.champions.phrases import holds
from evenodds.games.champions.reading import (
    face_of,
    has,
    hp_left,
    icon_count,
    icon_total,
    icons_in_play,
    identity,
    pile,
    stat,
    suffers,
    table,
    villain_hit_points,
)
from evenodds.games.champions.roster import heard_in_play
from evenodds.games.champions.rounds import escalation
from evenodds.games.champions.scopes import scope_of
from evenodds.games.champions.state import NONE, Card, ChampionsRules, ChampionsState
from evenodds.games.champions.targets import has_double, has_room
from evenodds.games.champions.terms import (
    IDENTITY,
    PLAYER_CARD,
    Condition,
    Icon,
    Keyword,
    Kind,
    Stat,
    Trigger,
    Zone,
)
from evenodds.kit.programs import END, listens

BOOST = 2  # what a boost card is expected to add
MOST_BOOST = 3
UNKNOWN = -(1 << 30)
HOPELESS = 13  # threat on a permanent scheme
LONGEST = 80  # the most rounds that are planned for, in tenths
MATCH_CHANCE = 45  # that a card matches an icon that is not wild, in percent


@inline
def boost_of(s: ChampionsState, enemy: Card) -> int:
    boosted = enemy.kind == Kind.VILLAIN or has(enemy, Keyword.VILLAINOUS)
    return BOOST + icons_in_play(s, Stat.AMPLIFY) if boosted else 0


@kernel
def mission_work(s: ChampionsState, rules: ChampionsRules, number: int, power: int) -> int:
    """What an ally at the mission should add over the attempts that are left, in hundredths."""
    ally = s.board.cards[number]
    wild = has(ally, Keyword.WILD_ICON) or icon_count(face_of(s, rules, number).icons, Icon.WILD) > 0
    attempts = min(hp_left(ally), rules.attempts_allowed - s.board.cards[s.board.mission].counters)
    return stat(ally, power) * attempts * (POINT if wild else MATCH_CHANCE)


@kernel
def _pool_worth(s: ChampionsState, mind: Weights, t: Thoughts, scheme: Card, after: int) -> int:
    """Threat on a permanent scheme matters by the levels that cards in play name, and not far past them."""
    cards, levels, before = table(s), 0, scheme.tokens
    for index in range(cards.count):
        sketch = sketch_of(t, s.board.cards[cards.cards[index]].face)
        levels |= sketch.levels if sketch.watches == scheme.face else 0
    if levels == 0:
        return (min(max(before, 1), HOPELESS) - min(max(after, 1), HOPELESS)) * mind.idle_pool
    crossed = count_bits(levels & (4 << min(before, 58)) - 1) - count_bits(levels & (4 << min(after, 58)) - 1)
    return (min(before, HOPELESS) - min(after, HOPELESS)) * mind.pool + crossed * mind.tier


@inline
def _engaged(card: Card) -> bool:
    return card.kind == Kind.MINION and card.seat >= 0


@kernel
def block_penalty(s: ChampionsState, mind: Weights, t: Thoughts) -> int:
    """The harm that encounter cards add to an ally's defeat."""
    if t.block_penalty == UNKNOWN:
        cards, t.block_penalty = table(s), 0
        for index in range(cards.count if heard_in_play(s, Trigger.FELL) else 0):
            card = s.board.cards[cards.cards[index]]
            if sketch_of(t, card.face).punishes_blocks and not _engaged(card):
                t.block_penalty -= _pool_worth(s, mind, t, card, card.tokens + 3)
    return t.block_penalty


@kernel
def _survey_mission(s: ChampionsState, rules: ChampionsRules, mind: Weights, t: Thoughts) -> None:
    area, attack, thwart, hit_points = pile(s, Zone.MISSION, 0), 0, 0, 0
    for index in range(area.count):
        card = s.board.cards[area.cards[index]]
        if card.kind == Kind.ALLY:
            attack += mission_work(s, rules, area.cards[index], Stat.ATK)
            thwart += mission_work(s, rules, area.cards[index], Stat.THW)
        elif card.kind == Kind.MINION:
            hit_points += hp_left(card)
    threat = s.board.cards[s.board.mission].tokens
    t.needs_attack = attack * threat < thwart * hit_points or threat == 0
    t.premature = rules.missions[s.board.mission_number].final
    grave = (
        rules.missions[s.board.mission_number].penalty != END
        and s.logbook.attempts[s.logbook.scenario] <= rules.retries
    )
    t.mission_weight = mind.final_mission if t.premature else mind.grave_mission if grave else mind.mission
    t.mission_promise = min(
        attack // hit_points if hit_points else DECISIVE, thwart // threat if threat else DECISIVE
    )


@kernel
def survey(s: ChampionsState, rules: ChampionsRules, mind: Weights, t: Thoughts) -> None:
    cards, villain = s.board.roster.enemies, s.board.cards[s.board.villain]
    t.planning = t.planned = t.protected = t.premature = False
    t.block_penalty = UNKNOWN
    t.milled = t.mission_weight = t.mission_promise = 0
    for seat in range(rules.players):
        t.attacks[seat] = stat(villain, Stat.ATK) + boost_of(s, villain)
        t.schemes[seat] = stat(villain, Stat.SCH) + boost_of(s, villain)
    t.attacks[s.board.first] *= 0 if suffers(villain, Condition.STUNNED) else 1
    for index in range(cards.count):
        card = s.board.cards[cards.cards[index]]
        if _engaged(card):
            t.attacks[card.seat] += stat(card, Stat.ATK) + boost_of(s, card)
            t.schemes[card.seat] += stat(card, Stat.SCH) + boost_of(s, card)
    if heard_in_play(s, Trigger.WOULD_FALL):
        rescue = own_ability(s, rules, s.board.main_scheme, Trigger.WOULD_FALL)
        scope = scope_of(s.seat, s.board.main_scheme, s.board.villain, 0)
        t.protected = rescue != 0 and holds(s, rules, scope, rules.abilities[rescue].condition)
    t.incoming = escalation(s, rules)
    for seat in range(rules.players):
        you, player = identity(s, seat), s.board.players[seat]
        if you.kind == Kind.ALTER_EGO and player.changed_form and not player.out:
            t.incoming += t.schemes[seat]
    reprieve = heard_in_play(s, Trigger.COMPLETED) and s.board.stages > 0
    t.stage_weight = (
        mind.reprieve if reprieve else mind.early_stage if face_of(s, rules, s.board.main_scheme).next else -1
    )
    t.villain_left = villain_hit_points(s, rules)
    t.rounds_left = (
        LONGEST if t.protected else min(t.villain_left * 10 // (mind.pace * rules.players), LONGEST)
    )
    if s.board.mission:
        _survey_mission(s, rules, mind, t)
        t.rounds_left = max(t.rounds_left, 30 if t.premature else 0)
    t.turns_left = t.rounds_left // 10 + 1
    t.damage = mind.damage + max(20 - t.rounds_left, 0) * mind.race
    for seat in range(rules.players):
        lacking = min(max(t.attacks[seat] * t.rounds_left // 10 - hp_left(identity(s, seat)), 0), 15)
        t.health[seat] = mind.health + mind.strain * lacking


@inline
def _ramp(value: int) -> int:
    """1 + 2 + ... + value."""
    return value * (value + 1) // 2 if value > 0 else 0


@inline
def _main_burden(s: ChampionsState, rules: ChampionsRules, mind: Weights, t: Thoughts, threat: int) -> int:
    target = stat(s.board.cards[s.board.main_scheme], Stat.TARGET)
    over = threat + t.incoming - target
    burden = threat * mind.threat + _ramp(over + mind.margin * rules.players) * mind.alarm // rules.players
    if t.stage_weight >= 0:
        return burden * t.stage_weight // 100
    return burden + mind.brink * ((1 if over >= 0 else 0) + (2 if threat >= target else 0))


@kernel
def _side_scheme_harm(
    s: ChampionsState, rules: ChampionsRules, mind: Weights, t: Thoughts, scheme: Card
) -> int:
    """What it costs to leave a side scheme in play."""
    main, rounds = s.board.cards[s.board.main_scheme], min(t.rounds_left, 35)
    each_round = stat(scheme, Stat.ACCELERATION) * mind.acceleration + stat(scheme, Stat.HAZARD) * mind.hazard
    each_round += stat(scheme, Stat.AMPLIFY) * rules.players * POINT + 30
    harm = each_round * rounds // 10
    if stat(scheme, Stat.CRISIS):
        pressure = _main_burden(s, rules, mind, t, main.tokens) - _main_burden(
            s, rules, mind, t, main.tokens - 3
        )
        harm += POINT + pressure * mind.crisis // 100
    if listens(rules.faces[scheme.face].script, Trigger.CONSTANT):
        if has(s.board.cards[s.board.villain], Keyword.INVULNERABLE):
            return mind.wall
        if t.protected:
            return mind.hurry
        harm += POINT
    return max(harm * mind.side_scheme // 100 + sketch_of(t, scheme.face).parting, POINT // 2)


@kernel
def threat_worth(
    s: ChampionsState, rules: ChampionsRules, mind: Weights, t: Thoughts, scheme: Card, change: int
) -> int:
    """Of adding threat to a scheme, or of removing it if `change` is negative."""
    before, after = scheme.tokens, max(scheme.tokens + change, 0)
    if scheme.kind == Kind.MAIN_SCHEME:
        return _main_burden(s, rules, mind, t, before) - _main_burden(s, rules, mind, t, after)
    if scheme.zone == Zone.MISSION:
        return -change * t.mission_weight
    if has(scheme, Keyword.PERMANENT):
        return _pool_worth(s, mind, t, scheme, after)
    harm = _side_scheme_harm(s, rules, mind, t, scheme)
    return harm if after == 0 else (before - after) * harm * mind.share // (100 * max(before, 2))


@inline
def _frailty(mind: Weights, t: Thoughts, seat: int, hit_points: int) -> int:
    safe = min(t.attacks[seat], 8) + mind.cushion
    return (
        _ramp(safe - hit_points) * mind.fear
        - hit_points * t.health[seat]
        + (mind.death if hit_points <= 0 else 0)
    )


@inline
def _uses(hit_points: int, cost: int, turns: int) -> int:
    """How often an ally can use a power with this consequential damage."""
    if cost > 1:
        return min((hit_points + cost - 1) // cost, turns)
    return min(hit_points, turns) if cost else turns


@kernel
def ally_worth(rules: ChampionsRules, mind: Weights, t: Thoughts, ally: Card, hit_points: int) -> int:
    """Its uses that are left, and a last block."""
    face, turns = rules.faces[ally.face], t.turns_left
    attacks, thwarts = _uses(hit_points, face.attack_cost, turns), _uses(hit_points, face.thwart_cost, turns)
    worth = max(stat(ally, Stat.ATK) * attacks, stat(ally, Stat.THW) * thwarts) * mind.ally_use
    if t.protected:
        worth = worth * mind.siege // 100
    return worth + sketch_of(t, ally.face).each_round * min(attacks, 2) if hit_points > 0 else 0


@kernel
def health_worth(
    s: ChampionsState, rules: ChampionsRules, mind: Weights, t: Thoughts, friend: Card, change: int
) -> int:
    """Of healing an identity or an ally, or of damage to it if `change` is negative."""
    before = hp_left(friend)
    if change < 0 and friend.status[Condition.TOUGH]:
        return -POINT
    after = max(before + min(change, friend.tokens), 0)
    if friend.kind & IDENTITY:
        return _frailty(mind, t, friend.seat, before) - _frailty(mind, t, friend.seat, after)
    lost = block_penalty(s, mind, t) if after == 0 and friend.zone == Zone.PLAY else 0
    return (
        ally_worth(rules, mind, t, friend, after)
        - ally_worth(rules, mind, t, friend, before)
        - lost
        + (after - before) * 10
    )


@kernel
def power_worth(mind: Weights, t: Thoughts, friend: Card) -> int:
    """Of one use of a character's better power."""
    damage = mind.prelate if t.protected else min(t.damage, 2 * mind.damage)
    return max(stat(friend, Stat.ATK) * damage, stat(friend, Stat.THW) * mind.threat, POINT)


@kernel
def minion_harm(s: ChampionsState, rules: ChampionsRules, mind: Weights, t: Thoughts, minion: Card) -> int:
    power = max(stat(minion, Stat.ATK), stat(minion, Stat.SCH)) + boost_of(s, minion) + 1
    power += 1 if rules.faces[minion.face].script.triggers >> Trigger.WOULD_ATTACK else 0
    harm = power * mind.minion * min(max(t.rounds_left, 12), 30) // 10
    if has(minion, Keyword.VICTORY):
        harm += hp_left(minion) * mind.prelate
    elif has(minion, Keyword.GUARD) or has(minion, Keyword.PATROL):
        harm += hp_left(minion) * mind.guard
    return harm


@kernel
def damage_worth(
    s: ChampionsState, rules: ChampionsRules, mind: Weights, t: Thoughts, card: Card, amount: int
) -> int:
    if amount <= 0:
        return 0
    if card.kind & PLAYER_CARD:
        return health_worth(s, rules, mind, t, card, -amount)
    left = hp_left(card)
    if card.status[Condition.TOUGH] and not t.planning:
        return mind.ping - 5 * min(amount, 6)
    dealt = min(amount, left)
    if card.kind == Kind.MINION:
        harm = minion_harm(s, rules, mind, t, card)
        return harm if dealt == left else harm * dealt * mind.share // (100 * left)
    if left <= 0 and has(card, Keyword.UNDYING):
        return 6 * POINT  # an attack opens the way to discarding what holds it up
    if t.protected:
        return dealt * mind.knockout
    if t.premature:
        return (
            -DECISIVE if dealt >= t.villain_left else dealt * mind.damage // (2 if t.villain_left > 8 else 8)
        )
    if 0 < t.villain_left <= dealt:
        return DECISIVE
    return dealt * t.damage + (mind.finish if dealt == left and left else 0) + min(card.tokens, 9)


@kernel
def mission_worth(s: ChampionsState, rules: ChampionsRules, mind: Weights, t: Thoughts, ally: int) -> int:
    """Of one more ally at the mission."""
    if s.board.mission == NONE or t.mission_promise > mind.enough:
        return 0
    attack, thwart = mission_work(s, rules, ally, Stat.ATK), mission_work(s, rules, ally, Stat.THW)
    work = (3 * attack + thwart if t.needs_attack else attack + 3 * thwart) // 2
    return work * t.mission_weight // 100


@kernel
def lasting_worth(s: ChampionsState, rules: ChampionsRules, mind: Weights, t: Thoughts, number: int) -> int:
    """Of having a player card in play, or of playing an event in a typical position."""
    card = s.board.cards[number]
    sketch = sketch_of(t, card.face)
    if card.kind == Kind.ALLY:
        entry = sketch.once if card.zone != Zone.PLAY else 0
        return (ally_worth(rules, mind, t, card, hp_left(card)) + entry) * mind.ally // 100
    if card.kind == Kind.EVENT:
        return sketch.once
    return (sketch.once * mind.gadget + sketch.each_round * t.rounds_left * mind.build // 10) // 100


@kernel
def keep_worth(s: ChampionsState, rules: ChampionsRules, mind: Weights, t: Thoughts, number: int) -> int:
    """Of having a card in hand: what it offers over its cost, or else its resources."""
    card, face = s.board.cards[number], face_of(s, rules, number)
    spent = (icon_total(face.icons) * 2 - 1 + (1 if face.doubles else 0)) * mind.icon
    if card.kind & PLAYER_CARD == 0 or card.kind == Kind.RESOURCE or face.off:
        return spent
    if has_double(s, rules, number) or not has_room(s, rules, number, s.seat, NONE):
        return spent
    worth = lasting_worth(s, rules, mind, t, number)
    if card.kind == Kind.ALLY:
        worth = max(worth, mission_worth(s, rules, mind, t, number))
    return max(worth - face.cost * mind.price, spent)
