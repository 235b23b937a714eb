"""Which cards of a hand to play this turn, and which to pay with."""

from evenodds.engine.compiling import kernel
from evenodds.games.champions.abilities import playable_top
from evenodds.games.champions.bot.appraisal import ability_worth, program_worth
from evenodds.games.champions.bot.mind import BUDGET, PLANNED, Thoughts, Weights
from evenodds.games.champions.bot.position import (
    lasting_worth,
    mission_worth,
)
from evenodds.games.champions.legality import (
    has_room,
    hindrance,
    means,
    own_ability,
    possible,
)
from evenodds.games.champions.phrases import holds
from evenodds.games.champions.reading import (
    count_in,
    face_of,
    has_double,
    icon_total,
    icon_types,
    identity,
    pile,
    stat,
    table,
)
from evenodds.games.champions.scopes import PAID, PAID_WITH_CARD, scope_of
from evenodds.games.champions.state import NONE, ChampionsRules, ChampionsState
from evenodds.games.champions.terms import (
    Do,
    Kind,
    Stat,
    Trigger,
    Zone,
)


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
def plan(s: ChampionsState, rules: ChampionsRules, mind: Weights, t: Thoughts, owed: int) -> None:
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
def planned(s: ChampionsState, t: Thoughts, number: int) -> int:
    """The place in the plan of this card or a copy, or -1."""
    card = s.board.cards[number]
    for item in range(t.count):
        other = s.board.cards[t.cards[item]]
        if t.chosen >> item & 1 and other.face == card.face and other.zone == card.zone:
            return item
    return -1
