"""Moving cards between zones, and the rules for decks that run out."""

from evenodds.engine.compiling import inline, kernel
from evenodds.engine.events import Log, emit, wants
from evenodds.engine.primitives import clear, copy
from evenodds.engine.state import NOBODY
from evenodds.engine.streams import below, start
from evenodds.games.champions.events import Event
from evenodds.games.champions.reading import is_out, pile
from evenodds.games.champions.roster import call_roll, count_held, disturb
from evenodds.games.champions.scopes import scope_of
from evenodds.games.champions.state import CARDS, NONE, SEATS, Card, ChampionsRules, ChampionsState
from evenodds.games.champions.tasks import conclude, run_own
from evenodds.games.champions.terms import PLAYER_CARD, Ending, Trigger, Watch, Zone
from evenodds.kit.limits import limited, outgrow
from evenodds.kit.piles import position, put_on_top, shuffle, take_at, top

ENCOUNTER_STREAM, PICK_STREAM, REDEAL_STREAM = SEATS, SEATS + 1, SEATS + 2  # the seats' decks come first
GAME_BITS = 16  # each game of a campaign numbers its shuffles afresh


@kernel
def random_below(s: ChampionsState, limit: int) -> int:
    s.board.picks += 1
    start(s.stream, s.key, PICK_STREAM, (s.logbook.games << GAME_BITS) + s.board.picks)
    return below(s.stream, limit)


@kernel
def shuffle_deck(s: ChampionsState, seat: int) -> None:
    """A player's deck, or NOBODY's, which is the encounter deck."""
    game = s.logbook.games << GAME_BITS
    if seat == NOBODY:
        s.board.shuffles += 1
        start(s.stream, s.key, ENCOUNTER_STREAM, game + s.board.shuffles)
        shuffle(pile(s, Zone.ENCOUNTER_DECK, 0), s.stream)
    else:
        player = s.board.players[seat]
        player.shuffles += 1
        player.seen = 0
        start(s.stream, s.key, seat, game + player.shuffles)
        shuffle(pile(s, Zone.DECK, seat), s.stream)
        disturb(s, Watch.DECKS)


@inline
def _reset_stats(rules: ChampionsRules, card: Card, face: int) -> None:
    card.face, card.kind = face, rules.faces[face].kind
    copy(card.stats, rules.faces[face].stats)


@kernel
def show(s: ChampionsState, rules: ChampionsRules, card: int, face: int) -> None:
    """Turn a face up. What lies on the card stays."""
    shown = s.board.cards[card]
    if shown.zone == Zone.HAND:
        count_held(s, rules, shown.seat, card, -1)
    _reset_stats(rules, shown, face)
    if shown.zone == Zone.HAND:
        count_held(s, rules, shown.seat, card, 1)
    call_roll(s, rules)


@kernel
def _place(s: ChampionsState, card: int, zone: int, seat: int) -> None:
    moved = s.board.cards[card]
    if moved.zone >= Zone.PLAY:
        cards = pile(s, moved.zone, moved.seat)
        at = position(cards, card)
        if moved.zone == Zone.DECK:
            player = s.board.players[moved.seat]
            if cards.count - at <= player.seen:
                player.seen -= 1
        take_at(cards, at)
        cards.cards[cards.count] = NONE
    disturb(s, Watch.DECKS * (moved.zone == Zone.DECK or zone == Zone.DECK))
    moved.zone, moved.seat = zone, seat
    if zone >= Zone.PLAY:
        put_on_top(s, pile(s, zone, seat), card)
    if zone >= Zone.DECK and zone != Zone.DEALT:
        player = s.board.players[seat]
        player.first_card, player.last_card = min(player.first_card, card), max(player.last_card, card)


@kernel
def create(s: ChampionsState, rules: ChampionsRules, face: int, owner: int, zone: int, seat: int) -> int:
    if s.board.card_count + 1 == CARDS:
        outgrow(s)
        return NONE
    s.board.card_count += 1
    card = s.board.card_count
    s.board.cards[card].owner, s.board.cards[card].hero = owner, NOBODY
    _reset_stats(rules, s.board.cards[card], face)
    s.board.stale = True
    move(s, rules, card, zone, seat)
    if owner != NOBODY:
        s.board.in_hands |= rules.faces[face].hand_triggers
    return card


@kernel
def _forget(s: ChampionsState, rules: ChampionsRules, card: int) -> None:
    leaving = s.board.cards[card]
    _reset_stats(rules, leaving, leaving.face)
    clear(leaving.status)
    # Counters stay until it enters play again, for an ability that discards the card and then counts them.
    leaving.host = leaving.tokens = leaving.used_this_phase = leaving.used_this_round = 0
    leaving.exhausted = leaving.doomed = False
    for index in range(s.board.lasting_count):
        if s.board.lasting[index].card == card:
            s.board.lasting[index].card = NONE


@kernel
def _to_discard(s: ChampionsState, card: int) -> None:
    owner = s.board.cards[card].owner
    if owner == NOBODY:
        _place(s, card, Zone.ENCOUNTER_DISCARD, NOBODY)
    else:
        _place(s, card, Zone.REMOVED if s.board.players[owner].out else Zone.DISCARD, owner)


@kernel
def move(s: ChampionsState, rules: ChampionsRules, card: int, zone: int, seat: int) -> None:
    """A card that leaves play forgets its state, and what was on it is discarded."""
    moved = s.board.cards[card]
    was_out, holder = is_out(moved), moved.seat if moved.zone == Zone.HAND else NOBODY
    if zone == Zone.DISCARD:
        _to_discard(s, card)
    else:
        _place(s, card, zone, seat)
    if holder != NOBODY:
        count_held(s, rules, holder, card, -1)
    if zone == Zone.HAND:
        count_held(s, rules, seat, card, 1)
    if not was_out:
        moved.host = NONE
    elif not is_out(moved):
        _forget(s, rules, card)
        for other in range(1, s.board.card_count + 1 if moved.laden else 0):
            if s.board.cards[other].host == card:
                _forget(s, rules, other)
                _to_discard(s, other)
        moved.laden = False
    if was_out or is_out(moved):
        call_roll(s, rules)


@kernel
def put_on(s: ChampionsState, card: int, host: int) -> None:
    s.board.cards[card].host = host
    s.board.cards[host].laden = True
    s.board.stale = True


@kernel
def _turn_over(s: ChampionsState, discards: int, deck: int, seat: int) -> None:
    cards = pile(s, discards, seat)
    while cards.count:
        _place(s, top(cards), deck, seat)
    shuffle_deck(s, seat)


@kernel
def accelerate(s: ChampionsState, log: Log) -> None:
    s.board.acceleration = limited(s, s.board.acceleration + 1)
    emit(log, Event.ACCELERATES, NOBODY, s.board.acceleration)


@kernel
def renew_encounter_deck(s: ChampionsState, log: Log) -> bool:
    """Whether the deck had run out. With no discards either, the players lose."""
    if pile(s, Zone.ENCOUNTER_DECK, 0).count:
        return False
    if pile(s, Zone.ENCOUNTER_DISCARD, 0).count == 0:
        conclude(s, Ending.NO_ENCOUNTER_CARDS)
    else:
        _turn_over(s, Zone.ENCOUNTER_DISCARD, Zone.ENCOUNTER_DECK, NOBODY)
        accelerate(s, log)
    return True


@kernel
def take_encounter_card(s: ChampionsState, zone: int, seat: int, log: Log) -> int:
    """Move the top card of the encounter deck. The caller renews the deck."""
    renew_encounter_deck(s, log)
    card = max(top(pile(s, Zone.ENCOUNTER_DECK, 0)), NONE)
    if card:
        _place(s, card, zone, seat)
    return card


@kernel
def deal_encounter_card(s: ChampionsState, seat: int, log: Log) -> None:
    if not s.board.players[seat].out:
        emit(log, Event.DEALT, seat)
        take_encounter_card(s, Zone.DEALT, seat, log)
        renew_encounter_deck(s, log)


@kernel
def renew_deck(s: ChampionsState, seat: int, log: Log) -> bool:
    """Whether the player's deck had run out. With no discards, it waits until there are some."""
    if pile(s, Zone.DECK, seat).count:
        return False
    if pile(s, Zone.DISCARD, seat).count:
        emit(log, Event.RESHUFFLES, seat)
        _turn_over(s, Zone.DISCARD, Zone.DECK, seat)
        deal_encounter_card(s, seat, log)
    return True


@kernel
def relocate(s: ChampionsState, rules: ChampionsRules, card: int, zone: int, seat: int, log: Log) -> None:
    """Move a card from anywhere, and renew the deck that this leaves empty."""
    owner = s.board.cards[card].owner
    move(s, rules, card, zone, seat)
    if owner == NOBODY:
        renew_encounter_deck(s, log)
    else:
        renew_deck(s, owner, log)


@kernel
def discard(s: ChampionsState, rules: ChampionsRules, card: int, log: Log) -> None:
    relocate(s, rules, card, Zone.DISCARD, NOBODY, log)


@kernel
def take_into_hand(s: ChampionsState, rules: ChampionsRules, card: int, seat: int, log: Log) -> None:
    relocate(s, rules, card, Zone.HAND, seat, log)
    if wants(log, Event.CARD_DRAWN) and s.board.cards[card].kind & PLAYER_CARD:
        emit(log, Event.CARD_DRAWN, seat, rules.faces[s.board.cards[card].face].row)
    if not (s.board.setting_up and s.board.cards[card].kind & PLAYER_CARD):
        run_own(s, rules, Trigger.WHEN_DRAWN, card, scope_of(seat, card, NONE, 0))


@kernel
def draw_cards(s: ChampionsState, rules: ChampionsRules, seat: int, count: int, log: Log) -> None:
    deck = pile(s, Zone.DECK, seat)
    for _ in range(count):
        if deck.count == 0:
            return
        emit(log, Event.DRAWS, seat, s.board.cards[top(deck)].face)
        take_into_hand(s, rules, top(deck), seat, log)


@kernel
def mill(s: ChampionsState, seat: int, count: int, mark: int, log: Log) -> int:
    """Discard from the top of a player's deck, stopping if it runs out. Returns the last card."""
    deck, card = pile(s, Zone.DECK, seat), NONE
    for _ in range(min(count, deck.count)):
        card = top(deck)
        s.board.cards[card].mark = mark
        emit(log, Event.DISCARDS, seat, s.board.cards[card].face)
        _place(s, card, Zone.DISCARD, seat)
    renew_deck(s, seat, log)
    return card
