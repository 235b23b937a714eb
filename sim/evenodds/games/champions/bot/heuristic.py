"""A practised player: plans what its hand can pay for, and takes each choice by its worth."""

from evenodds.engine.choices import Legal, first, kind_of, second, third
from evenodds.engine.compiling import kernel
from evenodds.games.champions.abilities import playable_top, scope_in
from evenodds.games.champions.bot.appraisal import ability_worth, blow_worth, program_worth, target_worth
from evenodds.games.champions.bot.mind import BUDGET, DECISIVE, PLANNED, POINT, Thoughts, Weights
from evenodds.games.champions.bot.position import (
    ally_worth,
    boost_of,
    damage_worth,
    health_worth,
    keep_worth,
    lasting_worth,
    mission_worth,
    power_worth,
    survey,
    threat_worth,
)
from evenodds.games.champions.legality import (
    generated,
    has_room,
    hindrance,
    means,
    own_ability,
    possible,
    price,
    shortfall,
)
from evenodds.games.champions.missions import can_assign
from evenodds.games.champions.phrases import holds
from evenodds.games.champions.reading import (
    count_in,
    face_of,
    has,
    has_double,
    hp_left,
    icon_count,
    icon_total,
    icon_types,
    identity,
    pile,
    stat,
    suffers,
    table,
)
from evenodds.games.champions.scopes import PAID, PAID_WITH_CARD, scope_of, with_seat
from evenodds.games.champions.state import NONE, ChampionsRules, ChampionsState, Task, Work
from evenodds.games.champions.terms import (
    Choice,
    Condition,
    Do,
    Icon,
    Keyword,
    Kind,
    Place,
    Stat,
    Target,
    Trigger,
    Zone,
)
from evenodds.kit.agenda import PROGRAM, current
from evenodds.kit.programs import END

# The order of a turn. Within a rank, the choice that is worth most goes first.
RANK = 1 << 20
AFTER_LEAVING, LEAVE, LEFTOVERS, FOLLOW_UP, POWERS, EVENTS, BUILD, ENTER, RECOVER, PREPARE = range(1, 11)


@kernel
def _play_worth(
    s: ChampionsState, rules: ChampionsRules, mind: Weights, t: Thoughts, number: int, hero_soon: bool
) -> int:
    """Of playing a card this turn. `hero_soon` allows for a change of form that is still to come."""
    card, face, seat = s.board.cards[number], face_of(s, rules, number), s.seat
    scope = scope_of(seat, number, NONE, 0)
    if card.kind == Kind.EVENT:
        action = own_ability(s, rules, number, Trigger.ACTION)
        form = rules.nodes[rules.abilities[action].when].d
        in_form = form == 0 or form == identity(s, seat).kind or hero_soon
        if action and in_form and holds(s, rules, scope, rules.abilities[action].condition):
            return ability_worth(s, rules, mind, t, scope | t.payment, action)
        return 0
    if card.kind & (Kind.ALLY | Kind.UPGRADE | Kind.SUPPORT) == 0 or face.off or has_double(s, rules, number):
        return 0
    entry = rules.abilities[own_ability(s, rules, number, Trigger.WHEN_PLAYED)]
    if not (hero_soon or holds(s, rules, scope, entry.condition)):
        return 0
    op = rules.nodes[entry.effect].op
    if not (
        possible(s, rules, scope, entry.effect)
        if op == Do.ATTACH or op == Do.GIVE
        else has_room(s, rules, number, seat, NONE)
    ):
        return 0
    worth = lasting_worth(s, rules, mind, t, number)
    if card.kind == Kind.ALLY and count_in(s, Zone.PLAY, seat, Kind.ALLY) >= stat(
        identity(s, seat), Stat.ALLY_LIMIT
    ):
        return worth // 3
    return worth


@kernel
def _fuel_worth(s: ChampionsState, rules: ChampionsRules, mind: Weights, t: Thoughts, number: int) -> int:
    """Of a resource card that is kept back for an action in play which discards one."""
    cards, best = table(s), 0
    for index in range(cards.count if s.board.cards[number].kind == Kind.RESOURCE else 0):
        card = s.board.cards[cards.cards[index]]
        if card.seat == s.seat and t.sketches[card.face].fuelled and card.used_this_phase == 0:
            action = rules.abilities[own_ability(s, rules, cards.cards[index], Trigger.ACTION)]
            best = max(
                best,
                program_worth(
                    s, rules, mind, t, scope_of(s.seat, cards.cards[index], number, 0), action.effect
                ),
            )
    return best


@kernel
def _plan(s: ChampionsState, rules: ChampionsRules, mind: Weights, t: Thoughts, owed: int) -> None:
    """Choose the cards to play: a knapsack in which each weighs its cost and its own icons."""
    seat = s.seat
    hand, player = pile(s, Zone.HAND, seat), s.board.players[seat]
    hero_soon = identity(s, seat).kind == Kind.ALTER_EGO and not player.changed_form
    budget = max(min(icon_total(means(s, rules, seat, NONE)) - owed + player.discount, BUDGET), 0)
    t.planning, t.count, t.payment = True, 0, 0
    for index in range(hand.count):
        held_face = face_of(s, rules, hand.cards[index])
        t.payment |= icon_types(held_face.icons) << PAID | (
            PAID_WITH_CARD if held_face.kind == Kind.RESOURCE else 0
        )
    for spent in range(budget + 1):
        t.best[spent] = t.sets[spent] = 0
    for index in range(min(hand.count, PLANNED - 1) + 1):
        held = index < min(hand.count, PLANNED - 1)
        number = hand.cards[index] if held else playable_top(s, seat)
        if number == NONE:
            continue
        dear = face_of(s, rules, number).cost > budget + (2 if s.board.mission else 0)
        if dear and held:
            continue
        worth, face, item = (
            _play_worth(s, rules, mind, t, number, hero_soon),
            face_of(s, rules, number),
            t.count,
        )
        worth = max(worth, _fuel_worth(s, rules, mind, t, number) if held else 0)
        away = (
            mission_worth(s, rules, mind, t, number)
            if face.kind == Kind.ALLY and worth and s.board.mission
            else 0
        )
        t.cards[item], t.worths[item], t.to_mission[item] = number, max(worth, away), away > worth
        t.count += 1
        cost = max(face.cost - (0 if held else 1) - (_mission_relief(s) if away > worth else 0), 0)
        weight = cost + (icon_total(face.icons) if held else 0)
        weight -= _doubled(s, rules, number) if cost >= 2 else 0
        gain = t.worths[item] - weight
        for spent in range(budget, weight - 1 if gain > 0 else budget, -1):
            if t.best[spent - weight] + gain > t.best[spent]:
                t.best[spent], t.sets[spent] = (
                    t.best[spent - weight] + gain,
                    t.sets[spent - weight] | 1 << item,
                )
    t.planning, t.chosen, t.hindered, t.fuelling = False, t.sets[budget], False, False
    for item in range(t.count):
        if t.chosen >> item & 1:
            action = own_ability(s, rules, t.cards[item], Trigger.ACTION)
            t.hindered |= (
                s.board.cards[t.cards[item]].kind == Kind.EVENT and hindrance(s, rules, seat, action) >= 0
            )
            t.fuelling |= s.board.cards[t.cards[item]].kind == Kind.RESOURCE


@kernel
def _mission_relief(s: ChampionsState) -> int:
    """The discount on an ally at the mission: given, or to be had from Mission Team."""
    team = s.board.cards[s.board.mission_team]
    return s.board.mission_discount + (2 if team.seat == s.seat and not team.exhausted else 0)


@kernel
def _doubled(s: ChampionsState, rules: ChampionsRules, number: int) -> int:
    hand = pile(s, Zone.HAND, s.seat)
    for index in range(hand.count):
        if face_of(s, rules, hand.cards[index]).doubles == face_of(s, rules, number).aspect:
            return 1
    return 0


@kernel
def _planned(s: ChampionsState, t: Thoughts, number: int) -> int:
    """The place in the plan of this card or a copy, or -1."""
    card = s.board.cards[number]
    for item in range(t.count):
        other = s.board.cards[t.cards[item]]
        if t.chosen >> item & 1 and other.face == card.face and other.zone == card.zone:
            return item
    return -1


@kernel
def _rest_worth(s: ChampionsState, rules: ChampionsRules, mind: Weights, t: Thoughts) -> int:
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
    number, item = first(choice), _planned(s, t, first(choice))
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
def _turn_score(s: ChampionsState, rules: ChampionsRules, mind: Weights, t: Thoughts, choice: int) -> int:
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
        return ENTER * RANK if t.rounds_left < 10 or _rest_worth(s, rules, mind, t) < mind.stay else -1
    return 0


@kernel
def _recovers_instead(
    s: ChampionsState, rules: ChampionsRules, mind: Weights, t: Thoughts, worth: int
) -> bool:
    """A hero who is about to change form may keep the basic power for a recovery."""
    you = identity(s, s.seat)
    recovery = rules.faces[rules.faces[you.face].back].stats.numbers[Stat.REC]
    return t.leaving and health_worth(rules, mind, t, you, recovery) > worth + mind.recover // 2


@kernel
def _payment_score(
    s: ChampionsState, rules: ChampionsRules, mind: Weights, t: Thoughts, task: Task, choice: int
) -> int:
    """Spend what the plan does not need, with the least waste."""
    number, ability, typed = first(choice), second(choice), rules.nodes[task.node]
    icons = icon_total(generated(s, rules, number, ability, task.source, task.it))
    owed = shortfall(task.pool, task.amount, typed)
    score = min(icons, owed) * mind.bulk - max(icons - owed, 0) * mind.waste
    if ability:
        return score + POINT + ability_worth(s, rules, mind, t, scope_of(s.seat, number, NONE, 0), ability)
    for item in range(t.count):
        if t.cards[item] == number and t.chosen >> item & 1:
            score -= t.worths[item] + 3 * POINT
    return score - keep_worth(s, rules, mind, t, number) * mind.hoard // 100


@kernel
def _defense_score(
    s: ChampionsState, rules: ChampionsRules, mind: Weights, t: Thoughts, attack: Task, choice: int
) -> int:
    if kind_of(choice) == Choice.PASS:
        return blow_worth(s, rules, mind, t, attack, s.board.cards[attack.it], 0)
    card = s.board.cards[first(choice)]
    if card.kind == Kind.ALLY:
        return blow_worth(s, rules, mind, t, attack, card, 0)
    return (
        blow_worth(s, rules, mind, t, attack, card, stat(card, Stat.DEF))
        - mind.defend
        - power_worth(mind, t, card)
    )


@kernel
def _pick_score(
    s: ChampionsState, rules: ChampionsRules, mind: Weights, t: Thoughts, task: Task, number: int
) -> int:
    scope, effect = s.frames[task.home].scope, rules.nodes[task.node]
    if effect.op == Do.FOR:
        return program_worth(
            s, rules, mind, t, with_seat(scope, max(s.board.cards[number].seat, 0)), effect.c
        )
    worth = target_worth(s, rules, mind, t, scope, effect, number, task.amount)
    quantifier = rules.nodes[effect.a].op
    if quantifier == Target.UP_TO and effect.op == Do.DISCARD:
        return worth + mind.threat  # a cost, which buys something for each card
    return -worth if quantifier == Target.EVERY else worth  # the best step of a sequence comes last


@kernel
def _assignment_score(s: ChampionsState, rules: ChampionsRules, task: Task, card: int) -> int:
    """Give an ally the card that fewest of the allies after it could use."""
    area, score = pile(s, Zone.MISSION, 0), DECISIVE
    for index in range(task.at + 1, area.count):
        if s.board.cards[area.cards[index]].kind == Kind.ALLY:
            score -= 1 if can_assign(s, rules, s.frames[task.home], area.cards[index], card) else 0
    return score


@kernel
def _score(
    s: ChampionsState, rules: ChampionsRules, mind: Weights, t: Thoughts, task: Task, choice: int
) -> int:
    kind, number = task.kind, first(choice)
    if kind == Work.TURN:
        return _turn_score(s, rules, mind, t, choice)
    if kind == Work.PAY:
        return _payment_score(s, rules, mind, t, task, choice)
    if kind == Work.DEFENSE:
        return _defense_score(s, rules, mind, t, s.frames[task.home], choice)
    if kind == PROGRAM:
        return program_worth(s, rules, mind, t, task.scope, rules.nodes[number].next)
    if kind_of(choice) == Choice.PASS:
        return 0
    if kind == Work.WINDOW:
        worth = ability_worth(s, rules, mind, t, scope_in(s, task, s.seat, number), second(choice))
        if kind_of(choice) == Choice.PLAY:
            cards = price(s, rules, s.seat, number, False) + (
                1 if s.board.cards[number].zone == Zone.HAND else 0
            )
            body = lasting_worth(s, rules, mind, t, number) if s.board.cards[number].kind != Kind.EVENT else 0
            return worth + body - cards * mind.reaction
        return worth + 1
    if kind == Work.PICK:
        return _pick_score(s, rules, mind, t, task, number)
    if kind == Work.DISCARDING:
        opening_event = s.board.setting_up and s.board.cards[number].kind == Kind.EVENT
        return (
            mind.keep
            - keep_worth(s, rules, mind, t, number) * (mind.mulligan if opening_event else 100) // 100
        )
    if kind == Work.INDIRECT:
        card = s.board.cards[number]
        return health_worth(rules, mind, t, card, -card.assigned - 1) - health_worth(
            rules, mind, t, card, -card.assigned
        )
    if kind == Work.ASSIGN:
        return _assignment_score(s, rules, task, number)
    face, sketch = rules.faces[number], t.sketches[number]
    powers = face.stats.numbers[Stat.ATK] + face.stats.numbers[Stat.THW] + icon_count(face.icons, Icon.WILD)
    return sketch.once + 4 * sketch.each_round + (2 * powers - face.cost) * POINT // 2


@kernel
def choose(s: ChampionsState, rules: ChampionsRules, legal: Legal, mind: Weights, t: Thoughts) -> int:
    task = current(s)
    survey(s, rules, mind, t)
    if task.kind == Work.TURN:
        _plan(s, rules, mind, t, 0)
        free = identity(s, s.seat).kind == Kind.HERO and not s.board.players[s.seat].changed_form
        t.leaving = free and _rest_worth(s, rules, mind, t) > 0
    elif task.kind == Work.PAY:
        _plan(s, rules, mind, t, shortfall(task.pool, task.amount, rules.nodes[task.node]))
    best, highest = legal.choices[0], -(1 << 40)
    for index in range(legal.count):
        score = _score(s, rules, mind, t, task, legal.choices[index])
        if score > highest:
            best, highest = legal.choices[index], score
    return best
