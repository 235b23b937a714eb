"""Which cards an effect can be aimed at."""

from evenodds.engine.compiling import inline, kernel
from evenodds.engine.state import NOBODY
from evenodds.games.champions.phrases import how_much, scan, seek
from evenodds.games.champions.reading import (
    allies_of,
    engaged_with,
    face_of,
    has,
    hp_left,
    icons_in_play,
    is_out,
    pile,
    status_limit,
)
from evenodds.games.champions.roster import title_may_be_out
from evenodds.games.champions.scopes import seat_of, source_of
from evenodds.games.champions.state import NONE, PILE, Card, ChampionsRules, ChampionsState, Face
from evenodds.games.champions.terms import (
    CHARACTER,
    ENEMY,
    IDENTITY,
    PLAYER_CARD,
    SCHEME,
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
from evenodds.kit.programs import Control, Node, listens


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
def doable(s: ChampionsState, rules: ChampionsRules, scope: int, effect: Node) -> bool:
    if effect.op == Do.ATTEMPT:
        return allies_of(s, NOBODY) > 0
    if effect.op >= Do.SURGE or effect.op <= Control.NOTHING:
        return effect.op != Do.LABEL
    card, _ = seek_valid(s, rules, scope, effect, 0)
    return card != NONE
