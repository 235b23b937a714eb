"""What can be done: valid targets, payable costs, usable abilities and playable cards."""

from evenodds.engine.compiling import inline, kernel
from evenodds.engine.state import NOBODY
from evenodds.games.champions.phrases import holds, how_much, scan, seek
from evenodds.games.champions.reading import (
    allies_of,
    engaged_with,
    face_of,
    has,
    hp_left,
    icon_count,
    icon_total,
    icons_in_play,
    identity,
    is_out,
    pile,
    status_limit,
    suffers,
)
from evenodds.games.champions.roster import first_listener, heard_in_play, title_may_be_out
from evenodds.games.champions.scopes import scope_of, seat_of, source_of, with_source
from evenodds.games.champions.state import NONE, PILE, Card, ChampionsRules, ChampionsState, Face
from evenodds.games.champions.terms import (
    CHARACTER,
    ENEMY,
    IDENTITY,
    PLAYER_CARD,
    SCHEME,
    Condition,
    Do,
    Icon,
    Keyword,
    Kind,
    Label,
    Period,
    Place,
    Stat,
    Target,
    Trigger,
    Zone,
)
from evenodds.games.champions.vocabulary import TOP_DISCARD
from evenodds.kit.piles import top
from evenodds.kit.programs import END, Ability, Control, Node, listens


@inline
def same_person(one: Face, other: Face) -> bool:
    """The rule for matching unique cards."""
    if (one.stats.keywords & other.stats.keywords) >> Keyword.UNIQUE & 1 == 0:
        return False
    if one.alias == NONE and other.alias == NONE:
        return one.title == other.title
    return one.alias == other.alias or one.alias == other.title or other.alias == one.title


@kernel
def has_double(s: ChampionsState, rules: ChampionsRules, card: int) -> bool:
    """Whether a matching unique card is in play, the mission area included."""
    face = face_of(s, rules, card)
    namesake = title_may_be_out(s, face.title) | ((face.alias != NONE) & title_may_be_out(s, face.alias))
    if namesake & has(s.board.cards[card], Keyword.UNIQUE):
        for zone in range(Zone.PLAY, Zone.MISSION + 1):
            cards = pile(s, zone, 0)
            for index in range(cards.count):
                other = cards.cards[index]
                if other != card and same_person(face, face_of(s, rules, other)):
                    return True
    return False


@inline
def can_attack(enemy: Card, guarded: bool) -> bool:
    hidden = has(enemy, Keyword.INVULNERABLE) | (guarded & (enemy.kind == Kind.VILLAIN))
    return (enemy.zone == Zone.PLAY) & (enemy.kind & ENEMY != 0) & (not hidden)


@inline
def can_relieve(scheme: Card, main_barred: bool) -> bool:
    barred = has(scheme, Keyword.LOCKED) | (main_barred & (scheme.kind == Kind.MAIN_SCHEME))
    return (scheme.zone == Zone.PLAY) & (scheme.kind & SCHEME != 0) & (scheme.tokens != 0) & (not barred)


@inline
def thwart_barred(s: ChampionsState, seat: int) -> bool:
    """Whether a crisis icon or a patrol keeps the player from the main scheme."""
    return icons_in_play(s, Stat.CRISIS) > 0 or engaged_with(s, seat, Keyword.PATROL)


@kernel
def has_room(s: ChampionsState, rules: ChampionsRules, number: int, seat: int, host: int) -> bool:
    """The card's "max 1 per player", or per host if one is given."""
    face, count = face_of(s, rules, number), 0
    if (face.max_in_play == 0) | (not title_may_be_out(s, face.title)):
        return True
    cards = pile(s, Zone.MISSION if s.board.cards[host].zone == Zone.MISSION else Zone.PLAY, 0)
    for index in range(cards.count):
        card = s.board.cards[cards.cards[index]]
        if cards.cards[index] != number and rules.faces[card.face].title == face.title:
            count += 1 if (card.host == host if host else card.seat == seat) else 0
    return count < face.max_in_play


@kernel
def _changes(s: ChampionsState, rules: ChampionsRules, scope: int, effect: Node, card: Card) -> bool:
    """For effects on a card in play."""
    op = effect.op
    if op == Do.EXHAUST or op == Do.READY:
        return card.exhausted == (op == Do.READY)
    if op == Do.ATTACK:
        return can_attack(card, engaged_with(s, seat_of(scope), Keyword.GUARD))
    if op == Do.THWART:
        return can_relieve(card, thwart_barred(s, seat_of(scope)))
    if op == Do.REMOVE_THREAT:
        return can_relieve(
            card,
            icons_in_play(s, Stat.CRISIS) > 0 and s.board.cards[source_of(scope)].kind & PLAYER_CARD != 0,
        )
    if op == Do.DAMAGE:
        return card.kind & CHARACTER != 0 and not has(card, Keyword.INVULNERABLE)
    if op == Do.PLACE_THREAT:
        return card.kind & SCHEME != 0
    if op == Do.SUFFER:
        lethal = card.kind & IDENTITY != 0 and hp_left(card) <= how_much(s, rules, scope, effect.b)
        return card.status[Condition.TOUGH] == 0 and not lethal
    if op == Do.HEAL:
        return card.kind & CHARACTER != 0 and card.tokens > 0
    if op == Do.STATUS:
        immune = effect.c != Condition.TOUGH and has(card, Keyword.STALWART)
        return not immune and card.status[effect.c] < status_limit(card, effect.c)
    if op == Do.SPEND_COUNTERS:
        return card.counters >= max(how_much(s, rules, scope, effect.b), 1)
    if op == Do.GRANT:
        return not has(card, effect.c)
    if op == Do.GRANT_TRAIT:
        return card.stats.traits >> effect.c & 1 == 0
    if op >= Do.DRAW and card.kind & IDENTITY == 0:
        return False
    if op == Do.DRAW or op == Do.MILL or op == Do.LOOK:
        return pile(s, Zone.DECK, card.seat).count > 0
    return op != Do.GIVE or has_room(s, rules, source_of(scope), card.seat, NONE)


@kernel
def affects(s: ChampionsState, rules: ChampionsRules, scope: int, effect: Node, number: int) -> bool:
    """Whether the card is a valid target: one on which the effect would do something."""
    card, op = s.board.cards[number], effect.op
    present = is_out(card)
    if op < Do.DISCARD:
        return present and _changes(s, rules, scope, effect, card)
    if op < Do.ATTACH:
        if card.zone == Zone.REMOVED or (present and has(card, Keyword.PERMANENT)):
            return False
        if card.kind & (IDENTITY | Kind.VILLAIN | Kind.MAIN_SCHEME):
            return False
        if op == Do.DISCARD:
            return card.zone != Zone.DISCARD and card.zone != Zone.ENCOUNTER_DISCARD
        if op == Do.PUT_INTO_PLAY or op == Do.HIRE:
            return not present and not has_double(s, rules, number)
        if op == Do.TO_MISSION:
            return s.board.mission != NONE
        if op == Do.TO_TOP or op == Do.TO_HAND:
            return card.owner != NOBODY or card.kind & PLAYER_CARD != 0
        return op != Do.SWAP or pile(s, Zone.DECK, seat_of(scope)).count > 0
    if op == Do.ATTACH:
        return present and number != source_of(scope) and has_room(s, rules, source_of(scope), NOBODY, number)
    if op == Do.SPECIAL:
        return present and listens(rules.faces[card.face].script, Trigger.SPECIAL)
    if op == Do.ACTIVATE:
        return card.zone == Zone.PLAY and card.kind & ENEMY != 0
    if op == Do.FLIP:
        return present and rules.faces[card.face].back != NONE
    return present or op >= Do.FOR or op == Do.DEFEND


@kernel
def _seek_mission_host(
    s: ChampionsState, rules: ChampionsRules, scope: int, effect: Node, at: int
) -> tuple[int, int]:
    """An upgrade may also go on an ally at the mission. These count from PILE."""
    target = rules.nodes[effect.a]
    if target.op == Target.ONE and s.board.cards[source_of(scope)].kind == Kind.UPGRADE:
        card, at = scan(s, rules, scope, target, Place.MISSION, max(at - PILE, 0))
        while card:
            if s.board.cards[card].kind == Kind.ALLY and affects(s, rules, scope, effect, card):
                return card, at + PILE
            card, at = scan(s, rules, scope, target, Place.MISSION, at)
    return NONE, 0


@kernel
def seek_valid(
    s: ChampionsState, rules: ChampionsRules, scope: int, effect: Node, at: int
) -> tuple[int, int]:
    """As `seek`, for an effect's valid targets."""
    while at < PILE or effect.op != Do.ATTACH:
        card, at = seek(s, rules, scope, effect.a, at)
        if card == NONE:
            break
        if affects(s, rules, scope, effect, card):
            return card, at
    return _seek_mission_host(s, rules, scope, effect, at) if effect.op == Do.ATTACH else (NONE, 0)


@kernel
def _doable(s: ChampionsState, rules: ChampionsRules, scope: int, effect: Node) -> bool:
    if effect.op == Do.ATTEMPT:
        return allies_of(s, NOBODY) > 0
    if effect.op >= Do.SURGE or effect.op <= Control.NOTHING:
        return effect.op != Do.LABEL
    card, _ = seek_valid(s, rules, scope, effect, 0)
    return card != NONE


@inline
def limit_bit(ability: int) -> int:
    return 1 << ability % 15


@inline
def form_of(rules: ChampionsRules, ability: int) -> int:
    """The form that an ability needs, or 0."""
    return rules.nodes[rules.abilities[ability].when].d


@kernel
def _is_open(s: ChampionsState, rules: ChampionsRules, scope: int, index: int) -> bool:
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
            and _is_open(s, rules, scope, index)
        ):
            cost = rules.abilities[index].cost
            while cost != END and _doable(s, rules, scope, rules.nodes[cost]):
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


@kernel
def seek_target(
    s: ChampionsState, rules: ChampionsRules, scope: int, effect: Node, at: int
) -> tuple[int, int]:
    """As `seek_valid`, leaving out what the effect would buy and the player cannot pay for."""
    card, at = seek_valid(s, rules, scope, effect, at)
    while card and effect.op == Do.HIRE:
        if affordable(s, rules, seat_of(scope), card, face_of(s, rules, card).cost):
            break
        card, at = seek_valid(s, rules, scope, effect, at)
    return card, at


@kernel
def possible(s: ChampionsState, rules: ChampionsRules, scope: int, at: int) -> bool:
    """Whether one effect or cost can be carried out."""
    effect = rules.nodes[at]
    if effect.op == Do.SPEND:
        return shortfall(means(s, rules, seat_of(scope), NONE), 0, effect) == 0
    if effect.op == Do.HIRE:
        card, _ = seek_target(s, rules, scope, effect, 0)
        return card != NONE
    return _doable(s, rules, scope, effect)


@kernel
def does_something(s: ChampionsState, rules: ChampionsRules, scope: int, at: int) -> bool:
    """Whether any part of a program can take effect."""
    while at != END:
        node = rules.nodes[at]
        if node.op == Control.IF:
            at = node.next if holds(s, rules, scope, node.a) else node.other
            continue
        if node.op == Control.EITHER:
            branch = node.a
            while branch != END:
                if possible(s, rules, scope, rules.nodes[branch].next):
                    return True
                branch = rules.nodes[branch].other
        elif possible(s, rules, scope, at):
            return True
        at = node.next
    return False


@kernel
def own_ability(s: ChampionsState, rules: ChampionsRules, card: int, trigger: int) -> int:
    """The card's first ability with this trigger, or 0."""
    script = face_of(s, rules, card).script
    for index in range(script.first, script.end if listens(script, trigger) else 0):
        if rules.abilities[index].trigger == trigger:
            return index
    return 0


@kernel
def _payable(s: ChampionsState, rules: ChampionsRules, scope: int, cost: int) -> bool:
    while cost != END:
        node = rules.nodes[cost]
        if not possible(s, rules, scope, cost):
            return False
        if node.op == Do.SPECIAL:
            card, _ = seek_valid(s, rules, scope, node, 0)
            special = rules.abilities[own_ability(s, rules, card, Trigger.SPECIAL)]
            if not does_something(s, rules, with_source(scope, card), special.effect):
                return False
        cost = node.next
    return True


@kernel
def hindrance(s: ChampionsState, rules: ChampionsRules, seat: int, ability: int) -> int:
    """The status card that would cancel a labelled ability, or -1."""
    labels = rules.labels[ability]
    if labels & Label.ATTACK and suffers(identity(s, seat), Condition.STUNNED):
        return Condition.STUNNED
    if labels & Label.THWART and suffers(identity(s, seat), Condition.CONFUSED):
        return Condition.CONFUSED
    return -1


@kernel
def usable(s: ChampionsState, rules: ChampionsRules, scope: int, index: int) -> bool:
    ability = rules.abilities[index]
    if not (_is_open(s, rules, scope, index) and _payable(s, rules, scope, ability.cost)):
        return False
    if rules.labels[index] & Label.DEFENSE and s.board.activation:
        attack = s.frames[s.board.activation]
        if attack.defender and attack.seat != seat_of(scope):
            return False
    return hindrance(s, rules, seat_of(scope), index) >= 0 or does_something(s, rules, scope, ability.effect)


@kernel
def has_place(s: ChampionsState, rules: ChampionsRules, scope: int, entry: Ability) -> bool:
    """Whether a card has a host, a player or room to go to. `entry` is its When Played."""
    op = rules.nodes[entry.effect].op
    if op == Do.ATTACH or op == Do.GIVE:
        return possible(s, rules, scope, entry.effect)
    return has_room(s, rules, source_of(scope), seat_of(scope), NONE)


@kernel
def playable(s: ChampionsState, rules: ChampionsRules, seat: int, card: int, to_mission: bool) -> bool:
    """The card's cost and restrictions. An event also needs a usable ability."""
    if not affordable(s, rules, seat, card, price(s, rules, seat, card, to_mission)):
        return False
    if face_of(s, rules, card).off or has_double(s, rules, card):
        return False
    entry, scope = rules.abilities[face_of(s, rules, card).entry], scope_of(seat, card, NONE, 0)
    return has_place(s, rules, scope, entry) and holds(s, rules, scope, entry.condition)
