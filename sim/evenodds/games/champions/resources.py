"""What a player can pay, and the limits on using an ability, such as one that makes a resource."""

from evenodds.engine.compiling import inline, kernel
from evenodds.games.champions.phrases import holds
from evenodds.games.champions.reading import (
    face_of,
    has,
    icon_count,
    icon_total,
    identity,
    pile,
)
from evenodds.games.champions.roster import first_listener, heard_in_play
from evenodds.games.champions.scopes import scope_of, seat_of, source_of
from evenodds.games.champions.state import NONE, ChampionsRules, ChampionsState
from evenodds.games.champions.targets import doable
from evenodds.games.champions.terms import (
    Do,
    Icon,
    Keyword,
    Period,
    Trigger,
    Zone,
)
from evenodds.games.champions.vocabulary import TOP_DISCARD
from evenodds.kit.piles import top
from evenodds.kit.programs import END, Node


@inline
def limit_bit(ability: int) -> int:
    return 1 << ability % 15


@inline
def form_of(rules: ChampionsRules, ability: int) -> int:
    """The form that an ability needs, or 0."""
    return rules.nodes[rules.abilities[ability].when].d


@kernel
def is_open(s: ChampionsState, rules: ChampionsRules, scope: int, index: int) -> bool:
    """The ability's form, limit and condition."""
    ability, card = rules.abilities[index], s.board.cards[source_of(scope)]
    when = rules.nodes[ability.when]
    period, form = when.c, when.d
    if (form and identity(s, seat_of(scope)).kind != form) or has(card, Keyword.BLANK):
        return False
    used = card.used_this_phase if period == Period.PHASE else card.used_this_round
    if period and used & limit_bit(index):
        return False
    return holds(s, rules, scope, ability.condition)


@kernel
def next_resource(s: ChampionsState, rules: ChampionsRules, seat: int, last: int) -> int:
    """The listener with the player's next usable resource ability, one to a card. Begin at 0."""
    listeners = s.board.roster.listeners
    link = listeners[last].next if last else first_listener(s, Trigger.RESOURCE, False)
    while link:
        card, index = listeners[link].card, listeners[link].ability
        scope = scope_of(seat, card, NONE, 0)
        if (
            s.board.cards[card].seat == seat
            and card != listeners[last].card
            and is_open(s, rules, scope, index)
        ):
            cost = rules.abilities[index].cost
            while cost != END and doable(s, rules, scope, rules.nodes[cost]):
                cost = rules.nodes[cost].next
            if cost == END:
                break
        link = listeners[link].next
    return link


@inline
def generated(
    s: ChampionsState, rules: ChampionsRules, card: int, ability: int, bought: int, discarded: int
) -> int:
    """The icons from discarding a card, or from its ability. `discarded` topped the pile at the start."""
    if ability:
        icon = rules.nodes[rules.abilities[ability].effect].c
        return face_of(s, rules, discarded).icons if icon == TOP_DISCARD else 1 << 8 * icon
    face = face_of(s, rules, card)
    return face.icons * 2 if face.doubles and face.doubles == face_of(s, rules, bought).aspect else face.icons


@inline
def top_discard(s: ChampionsState, seat: int) -> int:
    return max(top(pile(s, Zone.DISCARD, seat)), NONE)


@inline
def _held_means(s: ChampionsState, rules: ChampionsRules, seat: int, bought: int) -> int:
    hand, card = s.board.players[seat].hand, s.board.cards[bought]
    own = generated(s, rules, bought, 0, bought, NONE) if card.zone == Zone.HAND and card.seat == seat else 0
    return hand.icons + hand.doubled[rules.faces[card.face].aspect] - own


@kernel
def means(s: ChampionsState, rules: ChampionsRules, seat: int, bought: int) -> int:
    """All the icons that the player could put towards a card, or towards an ability (NONE)."""
    icons, link = _held_means(s, rules, seat, bought), next_resource(s, rules, seat, 0)
    while link:
        listener = s.board.roster.listeners[link]
        icons += generated(s, rules, listener.card, listener.ability, bought, top_discard(s, seat))
        link = next_resource(s, rules, seat, link)
    return icons


@kernel
def shortfall(icons: int, cost: int, typed: Node) -> int:
    """Resources still owed. `typed` is a "spend" cost, or any other node for a card's own cost."""
    if typed.op != Do.SPEND:
        return max(cost - icon_total(icons), 0)
    needed = (1 << 8 * typed.c) + (1 << 8 * typed.d if typed.d >= 0 else 0)
    missing = icon_count(needed, Icon.WILD) - icon_count(icons, Icon.WILD)
    for icon in range(Icon.WILD):
        missing += max(icon_count(needed, icon) - icon_count(icons, icon), 0)
    return max(missing, 0)


@kernel
def price(s: ChampionsState, rules: ChampionsRules, seat: int, card: int, to_mission: bool) -> int:
    cost = face_of(s, rules, card).cost - s.board.players[seat].discount
    cost -= 1 if s.board.cards[card].zone == Zone.DECK else 0
    return max(cost - (s.board.mission_discount if to_mission else 0), 0)


@kernel
def affordable(s: ChampionsState, rules: ChampionsRules, seat: int, card: int, cost: int) -> bool:
    if icon_total(_held_means(s, rules, seat, card)) >= cost:
        return True
    return heard_in_play(s, Trigger.RESOURCE) and icon_total(means(s, rules, seat, card)) >= cost
