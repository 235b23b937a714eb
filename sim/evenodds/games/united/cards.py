"""The Heroes' hands, decks and Action tokens, and the Storyline."""

from evenodds.engine.compiling import inline, kernel
from evenodds.engine.events import Log, emit, wants
from evenodds.engine.primitives import clear
from evenodds.engine.streams import Stream, start
from evenodds.games.united.events import Event
from evenodds.games.united.state import (
    NONE,
    SHUFFLES,
    Played,
    Player,
    UnitedRules,
    UnitedState,
)
from evenodds.games.united.symbols import KINDS, MOST_SYMBOLS, held, total
from evenodds.kit.limits import limited
from evenodds.kit.piles import draw, put_on_bottom, put_on_top, take
from evenodds.kit.sets import has


@inline
def player_of(s: UnitedState, rules: UnitedRules, hero: int) -> Player:
    return s.players[rules.seat_of[hero]]


@inline
def tell(s: UnitedState, rules: UnitedRules, log: Log, kind: int, hero: int, a: int = 0, b: int = 0) -> None:
    """Report an event that names a Hero."""
    if wants(log, kind):
        emit(log, kind, rules.seat_of[hero], a, b, s.heroes[hero].row)


@inline
def stream_for(s: UnitedState, purpose: int, number: int = 0) -> Stream:
    start(s.stream, s.key, purpose, number)
    return s.stream


@kernel
def next_shuffle(s: UnitedState) -> Stream:
    s.shuffles += 1
    return stream_for(s, SHUFFLES, s.shuffles)


@inline
def owner_of(s: UnitedState, rules: UnitedRules, card: int) -> int:
    """The Hero in play whose card this is."""
    owner = 0
    for hero in range(1, rules.hero_count):
        owner += hero * (s.heroes[hero].row == rules.cards[card].hero)
    return owner


@inline
def count_draw(rules: UnitedRules, seat: int, card: int, log: Log) -> None:
    if wants(log, Event.SPECIAL_DRAWN) and rules.cards[card].special != NONE:
        emit(log, Event.SPECIAL_DRAWN, seat, rules.cards[card].special)


@kernel
def draw_quietly(s: UnitedState, rules: UnitedRules, seat: int, count: int, log: Log) -> int:
    player = s.players[seat]
    count = min(count, player.deck.count)
    for _ in range(count):
        card = draw(player.deck)
        put_on_top(s, player.hand, card)
        count_draw(rules, seat, card, log)
    player.known_top = max(player.known_top - count, 0)
    player.known_bottom = min(player.known_bottom, player.deck.count)
    return count


@kernel
def draw_cards(s: UnitedState, rules: UnitedRules, hero: int, count: int, log: Log) -> None:
    if count > 0:
        tell(s, rules, log, Event.DRAWS, hero, 0, draw_quietly(s, rules, rules.seat_of[hero], count, log))


@kernel
def discard(s: UnitedState, rules: UnitedRules, hero: int, card: int, log: Log) -> None:
    player = player_of(s, rules, hero)
    take(player.hand, card)
    put_on_bottom(s, player.deck, card)
    player.known_bottom += 1
    player.discarded = rules.cards[card].symbols
    tell(s, rules, log, Event.DISCARDS, hero, card)


@kernel
def gain(s: UnitedState, rules: UnitedRules, hero: int, symbols: int, log: Log) -> None:
    player_of(s, rules, hero).tokens += symbols
    limited(s, total(player_of(s, rules, hero).tokens), MOST_SYMBOLS)
    s.gained_tokens = s.gained_tokens or symbols != 0
    for symbol in range(KINDS):
        if held(symbols, symbol):
            tell(s, rules, log, Event.GAINS, hero, symbol, held(symbols, symbol))


@kernel
def all_tokens(s: UnitedState, rules: UnitedRules) -> int:
    """Those of the standing Heroes."""
    tokens = 0
    for seat in range(rules.villain_seat):
        tokens += s.players[seat].tokens if has(s.standing, seat) else 0
    return tokens


@inline
def symbols_at(s: UnitedState, rules: UnitedRules, position: int) -> int:
    """What a card in the Storyline shows. A position before the first card shows nothing."""
    if position < 0 or s.storyline[position].facedown:
        return 0
    return rules.cards[s.storyline[position].card].symbols


@inline
def special_of(rules: UnitedRules, played: Played) -> int:
    return NONE if played.facedown or played.hero == NONE else rules.cards[played.card].special


@kernel
def add_traits(s: UnitedState, rules: UnitedRules, hero: int, special: int) -> None:
    traits, more = s.heroes[hero].traits, rules.specials[special].traits
    traits.reach_adjacent += more.reach_adjacent
    traits.reach_anywhere += more.reach_anywhere
    traits.heroics_attack |= more.heroics_attack
    traits.armour += more.armour
    traits.draw_bonus += more.draw_bonus
    s.reactions |= more.reactions


@kernel
def recount_traits(s: UnitedState, rules: UnitedRules) -> None:
    """After a card has left the Storyline or turned facedown."""
    s.reactions = 0
    for hero in range(rules.hero_count):
        clear(s.heroes[hero].traits)
    for position in range(s.story_length):
        special = special_of(rules, s.storyline[position])
        if special != NONE:
            add_traits(s, rules, s.storyline[position].hero, special)
