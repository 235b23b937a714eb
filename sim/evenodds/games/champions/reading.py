"""Small questions about the table."""

from evenodds.engine.compiling import inline, kernel
from evenodds.engine.state import NOBODY, next_seat
from evenodds.games.champions.scopes import seat_of, source_of
from evenodds.games.champions.state import FIRST_ICON, NONE, Card, ChampionsRules, ChampionsState, Face, Pile
from evenodds.games.champions.terms import Condition, Icon, Keyword, Kind, Stat, Zone
from evenodds.kit.piles import top

SEAT_PILES = Zone.DEALT - Zone.DECK + 1
FIRST_PILE, FIRST_SEAT_PILE = int(Zone.PLAY), int(Zone.DECK)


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
def is_out(card: Card) -> bool:
    """In play, or at the mission."""
    return (card.zone == Zone.PLAY) | (card.zone == Zone.MISSION)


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
    pairs = (icons & 0x00FF00FF) + (icons >> 8 & 0x00FF00FF)
    return (pairs & 0xFFFF) + (pairs >> 16)


@kernel
def icon_types(icons: int) -> int:
    """A bit for each type that is there."""
    energy, mental = icon_count(icons, Icon.ENERGY) != 0, icon_count(icons, Icon.MENTAL) != 0
    physical, wild = icon_count(icons, Icon.PHYSICAL) != 0, icon_count(icons, Icon.WILD) != 0
    return energy | mental << Icon.MENTAL | physical << Icon.PHYSICAL | wild << Icon.WILD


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
    """The seat that is `place` seats after the first player, within one round of the table."""
    seat = s.board.first + place
    return seat if seat < rules.players else seat - rules.players


@inline
def faceup_card(s: ChampionsState, seat: int) -> int:
    """The top card of the deck, if the player plays with it faceup."""
    if has(identity(s, seat), Keyword.FACEUP_DECK):
        return max(top(pile(s, Zone.DECK, seat)), NONE)
    return NONE


@kernel
def engaged_with(s: ChampionsState, seat: int, keyword: int) -> bool:
    """Whether a minion with the keyword is engaged with the player."""
    cards, found = s.board.roster.enemies, False
    for index in range(cards.count):
        card = s.board.cards[cards.cards[index]]
        found |= (card.kind == Kind.MINION) & (card.seat == seat) & has(card, keyword)
    return found


@kernel
def allies_of(s: ChampionsState, seat: int) -> int:
    """How many the seat controls. NOBODY's are those at the mission."""
    cards, count = pile(s, Zone.MISSION, 0) if seat == NOBODY else s.board.roster.friends, 0
    for index in range(cards.count):
        card = s.board.cards[cards.cards[index]]
        count += (card.kind == Kind.ALLY) & (card.seat == seat)
    return count


@kernel
def actor(s: ChampionsState, card: int) -> int:
    """Who is said to act when a card does: a player's events and upgrades act as the identity."""
    acting = s.board.cards[card]
    if acting.kind & (Kind.EVENT | Kind.UPGRADE) and acting.seat >= 0:
        return s.board.players[acting.seat].identity
    return card


@inline
def doer(s: ChampionsState, scope: int) -> int:
    """Who makes an ability's attack, thwart or defense: the ally that has it, or else the player's identity."""
    source = source_of(scope)
    return source if s.board.cards[source].kind == Kind.ALLY else s.board.players[seat_of(scope)].identity


@kernel
def villain_hit_points(s: ChampionsState, rules: ChampionsRules) -> int:
    """What is left to deal, over all villains and the stages to come."""
    cards, total = s.board.roster.enemies, 0
    for index in range(cards.count):
        card = s.board.cards[cards.cards[index]]
        if card.kind == Kind.VILLAIN:
            total += max(hp_left(card), 0)
            face = card.face
            for _ in range(s.board.stages):
                face = rules.faces[face].next
                total += rules.faces[face].stats.numbers[Stat.HP]
    return total
