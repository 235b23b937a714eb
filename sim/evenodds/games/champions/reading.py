"""Small questions about the table."""

from evenodds.engine.compiling import inline, kernel
from evenodds.engine.state import next_seat
from evenodds.games.champions.state import NONE, Card, ChampionsRules, ChampionsState, Face, Pile
from evenodds.games.champions.terms import Condition, Icon, Keyword, Kind, Stat, Zone
from evenodds.kit.piles import top

SEAT_PILES = Zone.DEALT - Zone.DECK + 1
FIRST_PILE, FIRST_SEAT_PILE, FIRST_ICON = int(Zone.PLAY), int(Zone.DECK), int(Stat.ACCELERATION)


@inline
def pile(s: ChampionsState, zone: int, seat: int) -> Pile:
    return s.board.piles[zone - FIRST_PILE + (seat * SEAT_PILES if zone >= FIRST_SEAT_PILE else 0)]


@inline
def table(s: ChampionsState) -> Pile:
    """The cards in play, oldest first."""
    return s.board.piles[0]


@inline
def face_of(s: ChampionsState, rules: ChampionsRules, card: int) -> Face:
    return rules.faces[s.board.cards[card].face]


@inline
def identity(s: ChampionsState, seat: int) -> Card:
    return s.board.cards[s.board.players[seat].identity]


@inline
def has(card: Card, keyword: int) -> bool:
    return card.stats.keywords >> keyword & 1 != 0


@inline
def stat(card: Card, which: int) -> int:
    return max(card.stats.numbers[which], 0)


@inline
def hp_left(card: Card) -> int:
    return card.stats.numbers[Stat.HP] - card.tokens


@inline
def standing(card: Card) -> bool:
    return hp_left(card) > 0 or has(card, Keyword.UNDYING)


@inline
def in_play(s: ChampionsState, card: int) -> bool:
    return s.board.cards[card].zone == Zone.PLAY


@inline
def icons_in_play(s: ChampionsState, icon: int) -> int:
    return s.board.icons[icon - FIRST_ICON]


@inline
def status_limit(card: Card, status: int) -> int:
    """How many of a status card the character holds, which is also how many it takes to work."""
    return 2 if status != Condition.TOUGH and has(card, Keyword.STEADY) else 1


@inline
def suffers(card: Card, status: int) -> bool:
    return card.status[status] >= status_limit(card, status)


@inline
def icon_count(icons: int, icon: int) -> int:
    return icons >> 8 * icon & 0xFF


@inline
def icon_total(icons: int) -> int:
    return (icons & 0xFF) + (icons >> 8 & 0xFF) + (icons >> 16 & 0xFF) + (icons >> 24 & 0xFF)


@kernel
def icon_types(icons: int) -> int:
    """A bit for each type that is there."""
    types = 0
    for icon in range(Icon.WILD + 1):
        if icon_count(icons, icon):
            types |= 1 << icon
    return types


@kernel
def next_player(s: ChampionsState, rules: ChampionsRules, seat: int) -> int:
    """The next seat that is still in the game."""
    for _ in range(rules.players):
        seat = next_seat(rules, seat)
        if not s.board.players[seat].out:
            break
    return seat


@inline
def in_order(s: ChampionsState, rules: ChampionsRules, place: int) -> int:
    """The seat that is `place` seats after the first player."""
    return (s.board.first + place) % rules.players


@inline
def faceup_card(s: ChampionsState, seat: int) -> int:
    """The top card of the deck, if the player plays with it faceup."""
    if has(identity(s, seat), Keyword.FACEUP_DECK):
        return max(top(pile(s, Zone.DECK, seat)), NONE)
    return NONE


@kernel
def engaged_with(s: ChampionsState, seat: int, keyword: int) -> bool:
    """Whether a minion with the keyword is engaged with the player."""
    cards = table(s)
    for index in range(cards.count):
        card = s.board.cards[cards.cards[index]]
        if card.kind == Kind.MINION and card.seat == seat and has(card, keyword):
            return True
    return False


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
    if has(s.board.cards[card], Keyword.UNIQUE):
        for zone in range(Zone.PLAY, Zone.MISSION + 1):
            cards = pile(s, zone, 0)
            for index in range(cards.count):
                other = cards.cards[index]
                if other != card and same_person(face_of(s, rules, card), face_of(s, rules, other)):
                    return True
    return False


@kernel
def count_in(s: ChampionsState, zone: int, seat: int, kind: int) -> int:
    """Cards of a kind in play that are the seat's, or at the mission that are NOBODY's."""
    cards, count = pile(s, zone, 0), 0
    for index in range(cards.count):
        card = s.board.cards[cards.cards[index]]
        if card.kind & kind and card.seat == seat:
            count += 1
    return count


@kernel
def actor(s: ChampionsState, card: int) -> int:
    """Who is said to act when a card does: a player's events and upgrades act as the identity."""
    acting = s.board.cards[card]
    if acting.kind & (Kind.EVENT | Kind.UPGRADE) and acting.seat >= 0:
        return s.board.players[acting.seat].identity
    return card


@kernel
def villain_hit_points(s: ChampionsState, rules: ChampionsRules) -> int:
    """What is left to deal, over all villains and the stages to come."""
    cards, total = table(s), 0
    for index in range(cards.count):
        card = s.board.cards[cards.cards[index]]
        if card.kind == Kind.VILLAIN:
            total += max(hp_left(card), 0)
            face = card.face
            for _ in range(s.board.stages):
                face = rules.faces[face].next
                total += rules.faces[face].stats.numbers[Stat.HP]
    return total


@inline
def heard_in_play(s: ChampionsState, trigger: int) -> bool:
    return s.board.listening >> trigger & 1 != 0
