"""Which cards of a hand to play this turn, and which to pay with."""

from evenodds.engine.compiling import inline, kernel
from evenodds.engine.primitives import clear
from evenodds.games.champions.bot.appraisal import ability_worth, program_worth
from evenodds.games.champions.bot.mind import BUDGET, PLANNED, Thoughts, Weights, sketch_of
from evenodds.games.champions.bot.position import lasting_worth, mission_worth
from evenodds.games.champions.legality import has_place, hindrance
from evenodds.games.champions.phrases import holds
from evenodds.games.champions.reading import allies_of, face_of, icon_total, icon_types, identity, pile, stat
from evenodds.games.champions.resources import form_of, means
from evenodds.games.champions.roster import first_listener
from evenodds.games.champions.scopes import PAID, PAID_WITH_CARD, scope_of
from evenodds.games.champions.state import NONE, ChampionsRules, ChampionsState, Face
from evenodds.games.champions.targets import has_double
from evenodds.games.champions.terms import Kind, Stat, Trigger, Zone
from evenodds.games.champions.windows import playable_top

TEAM_DISCOUNT = 2  # what Mission Team takes off an ally


@kernel
def _play_worth(
    s: ChampionsState, rules: ChampionsRules, mind: Weights, t: Thoughts, number: int, hero_soon: bool
) -> int:
    """Of playing a card this turn. `hero_soon` allows for a change of form that is still to come."""
    card, face, you = s.board.cards[number], face_of(s, rules, number), identity(s, s.seat)
    scope = scope_of(s.seat, number, NONE, 0)
    if card.kind == Kind.EVENT:
        form = form_of(rules, face.action)
        in_form = form == 0 or form == you.kind or hero_soon
        if face.action and in_form and holds(s, rules, scope, rules.abilities[face.action].condition):
            return ability_worth(s, rules, mind, t, scope | t.payment, face.action)
        return 0
    if card.kind & (Kind.ALLY | Kind.UPGRADE | Kind.SUPPORT) == 0 or face.off or has_double(s, rules, number):
        return 0
    entry = rules.abilities[face.entry]
    if not ((hero_soon or holds(s, rules, scope, entry.condition)) and has_place(s, rules, scope, entry)):
        return 0
    worth = lasting_worth(s, rules, mind, t, number)
    crowded = card.kind == Kind.ALLY and allies_of(s, s.seat) >= stat(you, Stat.ALLY_LIMIT)
    return worth // 3 if crowded else worth


@kernel
def _fuel_worth(s: ChampionsState, rules: ChampionsRules, mind: Weights, t: Thoughts, number: int) -> int:
    """Of a resource card that is kept back for an action in play which discards one."""
    best, link = 0, first_listener(s, Trigger.ACTION, False)
    while link:
        listener = s.board.roster.listeners[link]
        card, link = s.board.cards[listener.card], listener.next
        if sketch_of(t, card.face).fuelled & (card.seat == s.seat) & (card.used_this_phase == 0):
            action, t.milled = rules.abilities[rules.faces[card.face].action], 0
            scope = scope_of(s.seat, listener.card, number, 0)
            best = max(best, program_worth(s, rules, mind, t, scope, action.effect))
    return best


@inline
def _weight(face: Face, cost: int, held: bool, doubled: bool) -> int:
    """What playing a card takes from the hand: its cost, and the icons that it would have given."""
    return max(cost, 0) + (icon_total(face.icons) if held else 0) - (doubled & (cost >= 2))


@inline
def _pack_in(t: Thoughts, item: int, weight: int, budget: int) -> None:
    gain = t.worths[item] - weight
    for spent in range(budget, weight - 1 if gain > 0 else budget, -1):
        total, cards = t.best[spent - weight] + gain, t.sets[spent - weight] | 1 << item
        t.sets[spent] = cards if total > t.best[spent] else t.sets[spent]
        t.best[spent] = max(total, t.best[spent])


@kernel
def _knapsack(
    s: ChampionsState, rules: ChampionsRules, mind: Weights, t: Thoughts, budget: int, doubles: int
) -> None:
    """`doubles` has a bit for each aspect for which a card in hand counts twice."""
    hand, team = pile(s, Zone.HAND, s.seat), s.board.cards[s.board.mission_team]
    hero_soon = identity(s, s.seat).kind == Kind.ALTER_EGO and not s.board.players[s.seat].changed_form
    relief = s.board.mission_discount + (TEAM_DISCOUNT if team.seat == s.seat and not team.exhausted else 0)
    dearest, looked_at = budget + (TEAM_DISCOUNT if s.board.mission else 0), min(hand.count, PLANNED - 1)
    clear(t.best)
    clear(t.sets)
    for index in range(looked_at + 1):
        held = index < looked_at
        number = hand.cards[index] if held else playable_top(s, s.seat)
        face = face_of(s, rules, number)
        cost, doubled = face.cost - (0 if held else 1), doubles >> face.aspect & 1 != 0
        may_go = s.board.mission != NONE and face.kind == Kind.ALLY
        lightest = _weight(face, cost - relief if may_go else cost, held, doubled)
        if (number == NONE) | (lightest > budget) | (held & (cost > dearest)):
            continue
        if face.kind == Kind.RESOURCE:
            worth = _fuel_worth(s, rules, mind, t, number) if held else 0
        else:
            worth = max(_play_worth(s, rules, mind, t, number, hero_soon), 0)
        away = mission_worth(s, rules, mind, t, number) if may_go and worth else 0
        item = t.count
        t.cards[item], t.worths[item], t.to_mission[item] = number, max(worth, away), away > worth
        t.count += 1
        _pack_in(t, item, lightest if away > worth else _weight(face, cost, held, doubled), budget)
    t.chosen = t.sets[budget]


@kernel
def plan(s: ChampionsState, rules: ChampionsRules, mind: Weights, t: Thoughts, owed: int) -> None:
    """Choose the cards to play with what is left after `owed`, unless that is done for this decision."""
    if t.planned:
        return
    hand, player, kinds, doubles = pile(s, Zone.HAND, s.seat), s.board.players[s.seat], 0, 0
    for index in range(hand.count):
        face = face_of(s, rules, hand.cards[index])
        kinds |= face.kind
        doubles |= 1 << face.doubles
    t.payment = icon_types(player.hand.icons) << PAID | (PAID_WITH_CARD if kinds & Kind.RESOURCE else 0)
    budget = max(min(icon_total(means(s, rules, s.seat, NONE)) - owed + player.discount, BUDGET), 0)
    t.planning, t.count = True, 0
    _knapsack(s, rules, mind, t, budget, doubles)
    t.planning, t.planned = False, True


@kernel
def plan_has(s: ChampionsState, rules: ChampionsRules, mind: Weights, t: Thoughts, kind: int) -> bool:
    """Whether the turn's plan keeps a resource card, or has an event that a status card would cancel."""
    plan(s, rules, mind, t, 0)
    for item in range(t.count):
        face = face_of(s, rules, t.cards[item])
        if t.chosen >> item & 1 and face.kind == kind:
            if kind == Kind.RESOURCE or hindrance(s, rules, s.seat, face.action) >= 0:
                return True
    return False


@kernel
def planned(s: ChampionsState, t: Thoughts, number: int) -> int:
    """The place in the plan of this card or a copy, or -1."""
    card = s.board.cards[number]
    for item in range(t.count):
        other = s.board.cards[t.cards[item]]
        if t.chosen >> item & 1 and other.face == card.face and other.zone == card.zone:
            return item
    return -1
