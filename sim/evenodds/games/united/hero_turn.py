"""A Hero's turn: start, draw, play a card, act, and end."""

from enum import IntEnum, auto

from evenodds.engine.choices import Legal, choice_of, is_legal, offer
from evenodds.engine.compiling import inline, kernel
from evenodds.engine.events import Log, emit
from evenodds.engine.primitives import clear
from evenodds.engine.state import Fault, fail
from evenodds.engine.streams import below
from evenodds.games.united import cards
from evenodds.games.united.abilities import set_off_threat
from evenodds.games.united.actions import OWN_TURN
from evenodds.games.united.damage import knock_out
from evenodds.games.united.events import Event
from evenodds.games.united.frames import announce, begin, takes_step
from evenodds.games.united.missions import lose, win
from evenodds.games.united.pools import MASK_BITS
from evenodds.games.united.state import (
    NONE,
    Cards,
    Choice,
    Ending,
    Task,
    UnitedRules,
    UnitedState,
    Work,
)
from evenodds.games.united.words import When
from evenodds.kit.agenda import ask, pop
from evenodds.kit.piles import take
from evenodds.kit.programs import listens
from evenodds.kit.sets import has


class Step(IntEnum):
    START = 0
    DRAW = auto()
    PLAY = auto()
    ACT = auto()
    CHECK_HAND = auto()
    ENDING = auto()
    END = auto()


@kernel
def _wake(s: UnitedState, rules: UnitedRules, frame: Work, log: Log) -> None:
    """Invulnerability ends, and the Threat where the Hero stands has its say."""
    hero = s.heroes[frame.hero]
    hero.invulnerable = False
    if hero.arriving:
        hero.arriving = False
        s.standing |= 1 << frame.hero
    if has(s.standing, frame.hero):
        frame.amount = s.places[hero.at].hindrances.ignored_symbols
        if frame.amount:
            emit(log, Event.THREAT_ACTS, NONE, s.places[hero.at].threat)
        set_off_threat(s, rules, hero.at, When.TURN_START, frame.hero, log)


@kernel
def _draw(s: UnitedState, rules: UnitedRules, frame: Work, log: Log) -> None:
    hero, player = frame.hero, s.players[frame.seat]
    bonus = 0 if rules.solo else s.heroes[hero].traits.draw_bonus
    if player.hand.count + player.deck.count == 0:
        lose(s, rules, Ending.OUT_OF_CARDS)
    elif has(s.standing, hero):
        cards.draw_quietly(s, rules, frame.seat, 1 + bonus, log)
    else:
        s.standing |= 1 << hero
        cards.tell(s, rules, log, Event.RECOVERS, hero)
        cards.draw_cards(s, rules, hero, rules.recovery_draw + bonus, log)
        announce(s, rules, When.RECOVERY, hero, s.heroes[hero].at)


@inline
def offer_cards(pile: Cards, kind: int, legal: Legal) -> None:
    """Each different card of a hand, once."""
    seen = 0  # a sieve, by the low bits of their numbers
    for index in range(pile.count):
        card = pile.cards[index]
        if not (has(seen, card & MASK_BITS - 1) and is_legal(legal, choice_of(kind, card))):
            offer(legal, kind, card)
        seen |= 1 << (card & MASK_BITS - 1)


@kernel
def offer_plays(s: UnitedState, frame: Work, legal: Legal) -> None:
    offer_cards(s.players[frame.seat].hand, Choice.PLAY, legal)


@kernel
def play_card(s: UnitedState, rules: UnitedRules, frame: Work, card: int, log: Log) -> None:
    """In solo the card names the Hero, whose turn only then starts."""
    if s.story_length == len(s.storyline):
        fail(s, Fault.FULL_ARRAY, card)
        return
    if rules.solo:
        frame.hero = cards.owner_of(s, rules, card)
    hero, team = s.heroes[frame.hero], s.teams[rules.team_of[frame.hero]]
    take(s.players[frame.seat].hand, card)
    played, inherited = s.storyline[s.story_length], cards.symbols_at(s, rules, team.last_played)
    played.card, played.hero, played.facedown = card, frame.hero, hero.plays_facedown
    before = s.storyline[team.last_played].card + 1 if inherited else 0
    cards.tell(
        s, rules, log, Event.PLAYS_FACEDOWN if played.facedown else Event.PLAYS, frame.hero, card, before
    )
    hero.plays_facedown, team.last_played = False, s.story_length
    frame.symbols = inherited + cards.symbols_at(s, rules, s.story_length)
    s.story_length += 1
    if rules.solo:
        cards.draw_cards(s, rules, frame.hero, hero.traits.draw_bonus, log)
        _wake(s, rules, frame, log)
    special = cards.special_of(rules, played)
    if special != NONE:
        cards.add_traits(s, rules, frame.hero, special)
        if listens(rules.specials[special].script, When.ALWAYS):
            cards.tell(s, rules, log, Event.SPECIAL, frame.hero, special)


@inline
def _play(s: UnitedState, rules: UnitedRules, frame: Work, log: Log) -> None:
    player = s.players[frame.seat]
    if player.hand.count == 0:
        frame.at = Step.CHECK_HAND
    elif player.plays_at_random:
        player.plays_at_random = False
        play_card(s, rules, frame, player.hand.cards[below(cards.next_shuffle(s), player.hand.count)], log)
    else:
        ask(s, frame.seat)


@inline
def _check_hand(s: UnitedState, rules: UnitedRules, frame: Work, log: Log) -> None:
    if s.last_blow != NONE:
        win(s, rules, Ending.VILLAIN_DEFEATED, s.last_blow)
    elif s.players[frame.seat].hand.count == 0 and has(s.standing, frame.hero):
        begin(s, Task.KO_EFFECTS, 0)
        knock_out(s, rules, frame.hero, log)


@kernel
def advance_turn(s: UnitedState, rules: UnitedRules, frame: Work, log: Log) -> None:
    depth = s.depth
    if takes_step(s, frame, depth, Step.START):
        s.turns += 1
        s.gained_tokens = False
        s.reached_adjacent = s.reached_anywhere = 0
        if not rules.solo:
            _wake(s, rules, frame, log)
    if takes_step(s, frame, depth, Step.DRAW):
        _draw(s, rules, frame, log)
    if takes_step(s, frame, depth, Step.PLAY):
        _play(s, rules, frame, log)
    if takes_step(s, frame, depth, Step.ACT):
        acting = begin(s, Task.ACT, frame.seat, frame.hero, 1)
        acting.at, acting.spot, acting.symbols = OWN_TURN, NONE, frame.symbols
        if frame.amount:
            begin(s, Task.IGNORE, frame.seat, frame.hero, frame.amount)
    if takes_step(s, frame, depth, Step.CHECK_HAND):
        clear(s.efforts)
        _check_hand(s, rules, frame, log)
    if takes_step(s, frame, depth, Step.ENDING):
        announce(s, rules, When.TURN_END, frame.hero, s.heroes[frame.hero].at)
    if takes_step(s, frame, depth, Step.END):
        pop(s)
