"""The roster of the cards in play, and the sums of each hand, kept up as cards move."""

from evenodds.engine.compiling import inline, kernel
from evenodds.engine.primitives import clear
from evenodds.games.champions.reading import face_of, icon_total, pile, table
from evenodds.games.champions.state import TITLE_SLOTS, ChampionsRules, ChampionsState, Pile
from evenodds.games.champions.terms import ENEMY, FRIEND, SCHEME, Kind, Trigger, Zone
from evenodds.kit.limits import outgrow

MOST_HELD_ICONS = 100  # doubled, and with resource abilities, they fit the byte that counts a type


def queue_of(trigger: int, first: bool) -> int:
    """A trigger has two queues. Forced abilities go first, as do constants that others may read."""
    return 2 * trigger + first


_queue_of = inline(queue_of)


@inline
def first_listener(s: ChampionsState, trigger: int, first: bool) -> int:
    return s.board.roster.queues[_queue_of(trigger, first)]


@inline
def heard_in_play(s: ChampionsState, trigger: int) -> bool:
    return s.board.listening >> trigger & 1 != 0


@inline
def disturb(s: ChampionsState, changed: int) -> None:
    """Make the stats stale if a constant in play watches what has changed."""
    s.board.stale |= s.board.watching & changed != 0


@inline
def title_may_be_out(s: ChampionsState, title: int) -> bool:
    """False if no card in play or at the mission has this title or alias."""
    return s.board.roster.titles[title % TITLE_SLOTS]


@inline
def among(s: ChampionsState, kinds: int) -> Pile:
    """A short list that has every card in play of these kinds."""
    roster = s.board.roster
    if kinds & ~ENEMY == 0:
        return roster.enemies
    if kinds & ~SCHEME == 0:
        return roster.schemes
    return roster.friends if kinds & ~FRIEND == 0 else table(s)


@inline
def _list_if(cards: Pile, card: int, belongs: bool) -> None:
    cards.cards[cards.count] = card
    cards.count += belongs


@kernel
def _queue_up(s: ChampionsState, rules: ChampionsRules) -> None:
    """Queues are built from their end. At the mission, only the constants of upgrades work."""
    roster, used = s.board.roster, 0
    clear(roster.queues)
    clear(roster.titles)
    for zone in range(Zone.MISSION, Zone.PLAY - 1, -1):
        cards, away = pile(s, zone, 0), zone == Zone.MISSION
        for place in range(cards.count - 1, -1, -1):
            number = cards.cards[place]
            face = rules.faces[s.board.cards[number].face]
            roster.titles[face.title % TITLE_SLOTS] = roster.titles[face.alias % TITLE_SLOTS] = True
            for index in range(face.script.end - 1, face.script.first - 1, -1):
                if away and (face.kind != Kind.UPGRADE or rules.abilities[index].trigger != Trigger.CONSTANT):
                    continue
                if used + 1 == len(roster.listeners):
                    outgrow(s)
                    return
                used += 1
                listener, queue = roster.listeners[used], rules.queues[index]
                listener.card, listener.ability, listener.next = number, index, roster.queues[queue]
                roster.queues[queue] = used


@kernel
def call_roll(s: ChampionsState, rules: ChampionsRules) -> None:
    """Write the roster again, after a card in play or at the mission has come, gone or turned over."""
    roster, cards = s.board.roster, table(s)
    s.board.stale = True
    listening = watching = 0
    roster.enemies.count = roster.schemes.count = roster.foes.count = roster.friends.count = 0
    for place in range(cards.count):
        number = cards.cards[place]
        face = rules.faces[s.board.cards[number].face]
        listening |= face.script.triggers
        watching |= face.watches
        _list_if(roster.enemies, number, face.kind & ENEMY != 0)
        _list_if(roster.schemes, number, face.kind & SCHEME != 0)
        _list_if(roster.foes, number, face.kind & (ENEMY | SCHEME) != 0)
        _list_if(roster.friends, number, face.kind & FRIEND != 0)
    s.board.listening, s.board.watching = listening, watching
    _queue_up(s, rules)


@kernel
def count_held(s: ChampionsState, rules: ChampionsRules, seat: int, card: int, change: int) -> None:
    """After a card has joined a hand (1) or left it (-1)."""
    hand, face, cards = s.board.players[seat].hand, face_of(s, rules, card), pile(s, Zone.HAND, seat)
    hand.icons += change * face.icons
    hand.doubled[face.doubles] += change * face.icons if face.doubles else 0
    if change > 0:
        hand.triggers |= face.hand_triggers
        if icon_total(hand.icons) > MOST_HELD_ICONS:
            outgrow(s)
    elif face.hand_triggers:
        hand.triggers = 0
        for index in range(cards.count):
            hand.triggers |= face_of(s, rules, cards.cards[index]).hand_triggers
