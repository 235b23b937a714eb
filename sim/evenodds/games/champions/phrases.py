"""Reading the parts of an ability: which cards a phrase means, how much, and whether a condition holds."""

from evenodds.engine.compiling import inline, kernel
from evenodds.engine.primitives import count_bits
from evenodds.games.champions.reading import (
    face_of,
    faceup_card,
    has,
    hp_left,
    icon_count,
    icon_total,
    icon_types,
    identity,
    pile,
    standing,
    stat,
    suffers,
    table,
)
from evenodds.games.champions.roster import among
from evenodds.games.champions.scopes import (
    DONE,
    FINAL_STEP,
    PAID,
    PAID_WITH_CARD,
    SPENT,
    SPENT_BITS,
    event_of,
    it_of,
    mark_of,
    seat_of,
    source_of,
)
from evenodds.games.champions.state import NONE, ChampionsRules, ChampionsState
from evenodds.games.champions.terms import Filter, Icon, Measure, Place, Quantity, Stat, Target, Test, Zone
from evenodds.games.champions.vocabulary import ANY_ICON
from evenodds.kit.piles import position, top
from evenodds.kit.programs import END, Node, condition_reader


@kernel
def named(s: ChampionsState, rules: ChampionsRules, face: int, host: int) -> int:
    """The card in play with this face's name; on `host`, if that is given."""
    cards = table(s)
    for index in range(cards.count):
        card = s.board.cards[cards.cards[index]]
        if rules.faces[card.face].title == rules.faces[face].title and (host == NONE or card.host == host):
            return cards.cards[index]
    return NONE


@kernel
def referent(s: ChampionsState, rules: ChampionsRules, scope: int, target: Node) -> int:
    """The one card that a word such as "host" stands for."""
    op = target.op
    if op == Target.YOU:
        return s.board.players[seat_of(scope)].identity
    if op == Target.SELF:
        return source_of(scope)
    if op == Target.HOST:
        return s.board.cards[source_of(scope)].host
    if op == Target.IT:
        return it_of(scope)
    if op == Target.NAMED:
        return named(s, rules, target.a, NONE)
    if op == Target.ATTACKER:
        return s.frames[event_of(scope)].source
    if op == Target.VILLAIN:
        return s.board.villain
    if op == Target.MAIN_SCHEME:
        return s.board.main_scheme
    if op == Target.MISSION:
        return s.board.mission
    if op == Target.FIRST_PLAYER:
        return s.board.players[s.board.first].identity
    return max(top(pile(s, Zone.DECK, seat_of(scope))), NONE)


@kernel
def _name_is_new(s: ChampionsState, rules: ChampionsRules, scope: int, card: int) -> bool:
    for other in range(1, s.board.card_count + 1 if mark_of(scope) else 0):
        handled = s.board.cards[other].mark == mark_of(scope)
        if handled and face_of(s, rules, other).title == face_of(s, rules, card).title:
            return False
    return True


@kernel
def _passes(s: ChampionsState, rules: ChampionsRules, scope: int, test: Node, number: int) -> bool:
    card, op, seat = s.board.cards[number], test.op, seat_of(scope)
    face = rules.faces[card.face]
    if op == Filter.YOURS:
        return card.seat == seat
    if op == Filter.TRAIT or op == Filter.WITHOUT_TRAIT:
        return (card.stats.traits >> test.a & 1 != 0) == (op == Filter.TRAIT)
    if op == Filter.EITHER_TRAIT:
        return card.stats.traits & (1 << test.a | 1 << test.b) != 0
    if op == Filter.NAMED or op == Filter.NOT_NAMED:
        return (face.title == rules.faces[test.a].title) == (op == Filter.NAMED)
    if op == Filter.OWNED:
        return card.owner == seat
    if op == Filter.OTHER:
        return number != it_of(scope)
    if op == Filter.NOT_SELF:
        return number != source_of(scope)
    if op == Filter.ICON:
        return icon_count(face.icons, test.a) + test.b * icon_count(face.icons, Icon.WILD) > 0
    if op == Filter.KEYWORD:
        return has(card, test.a)
    if op == Filter.STATUS:
        return suffers(card, test.a)
    if op == Filter.EXHAUSTED:
        return card.exhausted
    if op == Filter.DAMAGED:
        return card.tokens > 0
    if op == Filter.STANDING:
        return standing(card)
    if op == Filter.SIGNATURE:
        return face.signature
    if op == Filter.YOUR_NEMESIS:
        return card.hero == seat and not face.signature
    if op == Filter.THIS_SET or op == Filter.ITS_SET:
        return face.set == face_of(s, rules, it_of(scope) if op == Filter.ITS_SET else source_of(scope)).set
    if op == Filter.ON_IT:
        return card.host == it_of(scope)
    if op == Filter.CARRYING:
        return named(s, rules, test.a, number) != NONE
    if op == Filter.IN_DECK:
        return card.zone == Zone.DECK
    if op == Filter.NEW_NAME:
        return _name_is_new(s, rules, scope, number)
    if op == Filter.FOR_ALLY:
        return face.for_allies
    return face.stats.traits & rules.faces[rules.heroes[seat].face].stats.traits != 0


@kernel
def _passes_all(s: ChampionsState, rules: ChampionsRules, scope: int, filters: int, card: int) -> bool:
    while filters != END:
        if not _passes(s, rules, scope, rules.nodes[filters], card):
            return False
        filters = rules.nodes[filters].next
    return True


@inline
def _described(s: ChampionsState, rules: ChampionsRules, scope: int, target: Node, card: int) -> bool:
    kinds, before, after = target.d, target.a, target.e
    return (
        s.board.cards[card].kind & kinds != 0
        and (before == END or _passes_all(s, rules, scope, before, card))
        and (after == END or _passes_all(s, rules, scope, after, card))
    )


@kernel
def fits(s: ChampionsState, rules: ChampionsRules, scope: int, phrase: int, card: int) -> bool:
    """Whether the phrase describes the card, wherever that is."""
    target = rules.nodes[phrase]
    if target.op < Target.ONE:
        return card == referent(s, rules, scope, target)
    return _described(s, rules, scope, target, card)


@kernel
def _scan_piles(s: ChampionsState, rules: ChampionsRules, scope: int, target: Node, at: int) -> int:
    """Hidden piles are read in the order of the cards' numbers, which says nothing of how they lie."""
    place, seat, source, mark = target.c, seat_of(scope), source_of(scope), mark_of(scope)
    first, last, zones = at + 1, s.board.card_count, rules.zones_of[place]
    own = place <= Place.DECK_OR_DISCARD
    if own:
        first, last = max(first, s.board.players[seat].first_card), s.board.players[seat].last_card
    elif (place == Place.HANDLED and mark == 0) or (
        place == Place.TUCKED and not s.board.cards[source].laden
    ):
        return NONE
    for number in range(first, last + 1):
        card = s.board.cards[number]
        if (
            (card.mark == mark)
            if place == Place.HANDLED
            else (zones >> card.zone & (card.kind & target.d != 0))
        ):
            elsewhere = (own and card.seat != seat) or (place == Place.TUCKED and card.host != source)
            if not elsewhere and _described(s, rules, scope, target, number):
                return number
    return NONE


@kernel
def scan(
    s: ChampionsState, rules: ChampionsRules, scope: int, target: Node, place: int, at: int
) -> tuple[int, int]:
    """The next card in `place` that is described, and where to go on from."""
    if place > Place.MISSION:
        card = _scan_piles(s, rules, scope, target, at)
        return card, card
    if place == Place.PLAY:
        cards, itself = among(s, target.d), NONE
    elif place == Place.HAND:
        cards, itself = pile(s, Zone.HAND, seat_of(scope)), source_of(scope)
    else:
        cards, itself = pile(s, Zone.MISSION, 0), NONE
    for index in range(at, cards.count):
        card = cards.cards[index]
        if _described(s, rules, scope, target, card) and card != itself:
            return card, index + 1
    return NONE, 0


@kernel
def _measured(s: ChampionsState, rules: ChampionsRules, measure: int, card: int) -> int:
    if measure == Measure.MOST_HP:
        return face_of(s, rules, card).stats.numbers[Stat.HP]
    if measure == Measure.LEAST_HP:
        return -max(hp_left(s.board.cards[card]), 0)
    if measure == Measure.MOST_THW:
        return stat(s.board.cards[card], Stat.THW)
    if measure == Measure.HIGHEST_PLACE:
        return position(pile(s, Zone.DISCARD, max(s.board.cards[card].seat, 0)), card)
    return icon_total(face_of(s, rules, card).icons)


@kernel
def _outdone(s: ChampionsState, rules: ChampionsRules, scope: int, target: Node, card: int) -> bool:
    other, at = scan(s, rules, scope, target, target.c, 0)
    while other:
        if _measured(s, rules, target.b, other) > _measured(s, rules, target.b, card):
            return True
        other, at = scan(s, rules, scope, target, target.c, at)
    return False


@kernel
def _scan_best(
    s: ChampionsState, rules: ChampionsRules, scope: int, target: Node, at: int
) -> tuple[int, int]:
    """As `scan`, for a phrase such as "a minion with most-hp"."""
    card, at = scan(s, rules, scope, target, target.c, at)
    while card and _outdone(s, rules, scope, target, card):
        card, at = scan(s, rules, scope, target, target.c, at)
    return card, at


@inline
def seek(s: ChampionsState, rules: ChampionsRules, scope: int, phrase: int, at: int) -> tuple[int, int]:
    """The next card that the phrase means (or NONE), and where to go on from. Begin at 0."""
    target = rules.nodes[phrase]
    if target.op < Target.ONE:
        return (referent(s, rules, scope, target) if at == 0 else NONE), 1
    if target.b and target.op == Target.ONE:
        return _scan_best(s, rules, scope, target, at)
    return scan(s, rules, scope, target, target.c, at)


@kernel
def _quantity(s: ChampionsState, rules: ChampionsRules, scope: int, quantity: Node) -> int:
    op, seat = quantity.op, seat_of(scope)
    if op == Quantity.THAT_MUCH:
        return s.frames[event_of(scope)].amount
    if op == Quantity.SPENT:
        return scope >> SPENT & SPENT_BITS
    if op == Quantity.HAND_SHORT:
        printed = rules.faces[identity(s, seat).face].stats.numbers[Stat.HAND_SIZE]
        return max(printed - pile(s, Zone.HAND, seat).count, 0)
    total = 0
    number, at = seek(s, rules, scope, quantity.a, 0)
    while number:
        card, face = s.board.cards[number], face_of(s, rules, number)
        if op == Quantity.TOKENS:
            total += card.tokens
        elif op == Quantity.COUNT:
            total += 1
        elif op == Quantity.COUNTERS:
            total += card.counters
        elif op == Quantity.STAT:
            total += stat(card, quantity.b)
        elif op == Quantity.PRINTED_HP:
            total += face.printed_hp
        elif op == Quantity.HP_LEFT:
            total += hp_left(card)
        elif op == Quantity.BOOST_ICONS:
            total += face.boost
        elif op == Quantity.ICON_TYPES:
            total |= icon_types(face.icons)
        else:
            total += icon_total(face.icons) if quantity.b == ANY_ICON else icon_count(face.icons, quantity.b)
        number, at = seek(s, rules, scope, quantity.a, at)
    return count_bits(total) if op == Quantity.ICON_TYPES else total


@inline
def scaled(rules: ChampionsRules, amount: Node, quantity: int) -> int:
    times, plus, per_player, most = amount.b, amount.c, amount.d, amount.e
    total = (quantity * (times if times else 1) + plus) * (rules.players if per_player else 1)
    return min(total, most) if most else total


@inline
def how_much(s: ChampionsState, rules: ChampionsRules, scope: int, phrase: int) -> int:
    amount = rules.nodes[phrase]
    return scaled(rules, amount, _quantity(s, rules, scope, rules.nodes[amount.a]) if amount.a else 0)


@kernel
def _test(s: ChampionsState, rules: ChampionsRules, scope: int, test: Node) -> bool:
    op, seat = test.op, seat_of(scope)
    if op == Test.AT_LEAST:
        return how_much(s, rules, scope, test.a) >= how_much(s, rules, scope, test.b)
    if op == Test.EXISTS or op == Test.IS:
        card, _ = seek(s, rules, scope, test.a, 0)
        of_kind = test.c == 0 or s.board.cards[card].kind & test.c != 0
        return card != NONE and of_kind and _passes_all(s, rules, scope, test.b, card)
    if op == Test.TOP_CARD:
        icons = face_of(s, rules, faceup_card(s, seat)).icons
        return icon_count(icons, test.a) + icon_count(icons, Icon.WILD) > 0
    if op == Test.FORM:
        return identity(s, seat).kind == test.a
    if op == Test.MARKED:
        return s.frames[event_of(scope)].marks & test.a != 0
    if op == Test.PAID_WITH:
        return scope >> PAID & (1 << test.a | 1 << Icon.WILD) != 0
    if op == Test.FIRST_PLAY:
        counted = s.board.cards[source_of(scope)].zone == Zone.RESOLVING
        return s.board.players[seat].played == (1 if counted else 0)
    if op == Test.EXPERT:
        return rules.expert
    if op == Test.PAID_WITH_CARD:
        return scope & PAID_WITH_CARD != 0
    return scope & (DONE if op == Test.DONE else FINAL_STEP) != 0


_holds = condition_reader(_test)


@inline
def holds(s: ChampionsState, rules: ChampionsRules, scope: int, condition: int) -> bool:
    return condition == END or _holds(s, rules, scope, condition)
