"""What the answer to each question does."""

from evenodds.engine.choices import first, kind_of, second
from evenodds.engine.compiling import inline, kernel
from evenodds.engine.events import Log, emit
from evenodds.engine.primitives import clear
from evenodds.games.united import board, cards
from evenodds.games.united.actions import strike
from evenodds.games.united.damage import DISCARD, hurt, knock_out
from evenodds.games.united.dealing import add_hero_cards, deal_hand
from evenodds.games.united.effects import acting_frame
from evenodds.games.united.events import Event
from evenodds.games.united.frames import announce, begin, parent, run_dashboard
from evenodds.games.united.missions import credit, place_threat
from evenodds.games.united.plans import refill_plan_hand, take_held_plan
from evenodds.games.united.pools import put_row, take_row
from evenodds.games.united.questions import payers
from evenodds.games.united.reading import first_place
from evenodds.games.united.ring import opposite
from evenodds.games.united.state import (
    NONE,
    RING,
    THUG,
    Choice,
    Goal,
    Task,
    UnitedRules,
    UnitedState,
    Work,
)
from evenodds.games.united.symbols import first_of, one
from evenodds.games.united.villain_turn import reveal_plan
from evenodds.games.united.words import When
from evenodds.kit.agenda import pop
from evenodds.kit.piles import draw, put_on_bottom, put_on_top, redeal_range, take, top
from evenodds.kit.sets import has


@inline
def _count_down(s: UnitedState, frame: Work) -> None:
    """The question stays for as long as its `amount` does."""
    frame.amount -= 1
    if frame.amount <= 0:
        pop(s)


@kernel
def _shift(s: UnitedState, rules: UnitedRules, hero: int, to: int, kind: int, log: Log) -> None:
    here, there = s.places[s.heroes[hero].at], s.places[to]
    if kind == THUG:
        here.thugs, there.thugs = here.thugs - 1, there.thugs + 1
    else:
        here.civilians, there.civilians = here.civilians - 1, there.civilians + 1
    cards.tell(s, rules, log, Event.SHIFTS, hero, there.location)


@kernel
def _calm(s: UnitedState, rules: UnitedRules, team: int, holder: int, log: Log) -> None:
    if holder < RING:
        board.remove_crisis(s, rules, team, holder, log)
    else:
        s.heroes[holder - RING].crisis -= 1
        s.crisis_on_heroes -= 1
        cards.tell(s, rules, log, Event.CRISIS_LIFTED, holder - RING)
        credit(s, rules, team, Goal.CRISIS, 1, log)


@kernel
def _answer_on_board(s: UnitedState, rules: UnitedRules, frame: Work, pick: int, kind: int, log: Log) -> None:
    task, hero, asker = frame.kind, frame.hero, parent(s)
    if task == Task.DISCARD:
        cards.discard(s, rules, hero, pick, log)
        _count_down(s, frame)
    elif task == Task.IGNORE:
        asker.symbols -= one(pick)
        cards.tell(s, rules, log, Event.IGNORES, hero, pick)
        _count_down(s, frame)
    elif task == Task.PLACE:
        asker.there = 1 << pick
        if frame.target:
            board.relocate(s, rules, hero, pick, log)
        pop(s)
    elif task == Task.HERO:
        asker.them = 1 << pick
        pop(s)
    elif task == Task.SHARE:
        token = one(first_of(frame.symbols))
        cards.gain(s, rules, pick, token, log)
        frame.symbols -= token
        if frame.symbols == 0:
            pop(s)
    elif task == Task.BRING:
        board.relocate(s, rules, pick, frame.spot, log)
    elif task == Task.STRIKE:
        asker.target, damage = pick, frame.amount
        pop(s)
        strike(s, rules, hero, s.heroes[hero].at, pick, damage, log)
    elif task == Task.MIX:
        at, count = first_place(frame.there, frame.here), frame.amount
        frame.there &= ~(1 << at)
        if frame.there == 0:
            pop(s)
        board.add_tokens(s, rules, at, pick, count - pick, log)
    elif task == Task.SHIFT:
        _shift(s, rules, hero, pick, kind, log)
        _count_down(s, frame)
    else:
        team = rules.side[frame.seat]
        _count_down(s, frame)
        _calm(s, rules, team, pick, log)


@kernel
def _search(s: UnitedState, rules: UnitedRules, hero: int, card: int, to_hand: bool, log: Log) -> None:
    player = cards.player_of(s, rules, hero)
    take(player.deck, card)
    redeal_range(player.deck.cards, 0, player.deck.count, cards.next_shuffle(s))
    put_on_top(s, player.hand if to_hand else player.deck, card)
    player.known_bottom, player.known_top = 0, 0 if to_hand else 1
    if to_hand:
        cards.count_draw(rules, rules.seat_of[hero], card, log)
    cards.tell(s, rules, log, Event.SEARCHES, hero, card)


@kernel
def _swap(s: UnitedState, rules: UnitedRules, hero: int, at: int, card: int, log: Log) -> int:
    """Put a card in the Storyline, and return the one that was there."""
    played = s.storyline[at]
    taken, played.card, played.hero = played.card, card, cards.owner_of(s, rules, card)
    cards.tell(s, rules, log, Event.SWAPS, hero, card, taken)
    return taken


@kernel
def _leap(s: UnitedState, rules: UnitedRules, hero: int, at: int, log: Log) -> None:
    """The earlier card becomes the played one, with its symbols and its special."""
    latest, acting = s.storyline[s.story_length - 1], acting_frame(s)
    latest.card = _swap(s, rules, hero, at, latest.card, log)
    acting.symbols += rules.cards[latest.card].symbols
    acting.amount = 1


@kernel
def _replace_hero(s: UnitedState, rules: UnitedRules, hero: int, row: int, log: Log) -> None:
    figure, player = s.heroes[hero], cards.player_of(s, rules, hero)
    begin(s, Task.KO_EFFECTS, 0)
    knock_out(s, rules, hero, log)
    cards.tell(s, rules, log, Event.REPLACED, hero, row)
    for at in range(s.story_length):
        if s.storyline[at].hero == hero:
            s.storyline[at].hero = NONE
    s.crisis_on_heroes -= figure.crisis
    take_row(s.spare_heroes, row)
    figure.row, figure.crisis, figure.arriving, figure.plays_facedown = row, 0, True, False
    clear(player)
    add_hero_cards(s, rules, player.deck, row)
    deal_hand(s, rules, rules.seat_of[hero], cards.next_shuffle(s), log)


@kernel
def _answer_on_cards(s: UnitedState, rules: UnitedRules, frame: Work, pick: int, card: int, log: Log) -> None:
    task, hero, seat, to_hand = frame.kind, frame.hero, frame.seat, frame.target != 0
    heroes, price = payers(s, rules, frame) if task == Task.RANSOM else 0, frame.amount
    pop(s)
    if task == Task.SEARCH:
        _search(s, rules, hero, pick, to_hand, log)
    elif task == Task.SWAP:
        take(s.players[seat].hand, card)
        put_on_top(s, s.players[seat].hand, _swap(s, rules, hero, pick, card, log))
    elif task == Task.LEAP:
        _leap(s, rules, hero, pick, log)
    elif task == Task.NEW_HERO:
        _replace_hero(s, rules, hero, pick, log)
    elif task == Task.NEW_LOCATION:
        place = s.places[s.heroes[hero].at]
        put_row(s.spare_locations, place.location)
        place.location, place.slots = take_row(s.spare_locations, pick), rules.locations[pick].slots
        emit(log, Event.LOCATION_DEALT, NONE, pick, place.thugs, place.civilians)
    elif task == Task.RANSOM:
        begin(s, Task.KO_EFFECTS, 0)
        for each in range(rules.hero_count - 1, -1, -1):
            if has(heroes, each):
                hurt(s, each, price, DISCARD)
    else:
        emit(log, Event.PLAN_BURIED, seat, rules.plan_deck[top(s.plans)])
        put_on_bottom(s, s.plans, draw(s.plans))
    if Task.SWAP <= task <= Task.NEW_HERO:
        cards.recount_traits(s, rules)


@kernel
def _answer_on_plans(s: UnitedState, rules: UnitedRules, frame: Work, pick: int, log: Log) -> None:
    task = frame.kind
    if task == Task.CHOOSE_PLAN:
        take_held_plan(s, rules, pick)
        refill_plan_hand(s, rules)
        reveal_plan(s, rules, pick, log)
        pop(s)
    elif task == Task.CYCLE:
        put_on_bottom(s, s.plans, take_held_plan(s, rules, pick))
        emit(log, Event.PLAN_BURIED, frame.seat, pick)
        if frame.amount == 1:
            refill_plan_hand(s, rules)
        _count_down(s, frame)
    elif task == Task.SET_MOVE:
        s.plan_move = pick
        pop(s)
    else:
        if frame.thugs:
            frame.thugs -= 1
            s.plan_adds[pick].thugs += 1
        else:
            frame.civilians -= 1
            s.plan_adds[pick].civilians += 1
        if frame.thugs + frame.civilians == 0:
            pop(s)


@kernel
def _seize(s: UnitedState, rules: UnitedRules, symbol: int) -> None:
    rest = cards.all_tokens(s, rules) - one(symbol)
    for seat in range(rules.villain_seat):
        if has(s.standing, seat):
            s.players[seat].tokens = 0
    if rest:
        begin(s, Task.SHARE, rules.villain_seat).symbols = rest


@kernel
def _answer_on_table(
    s: UnitedState, rules: UnitedRules, frame: Work, pick: int, threat: int, log: Log
) -> None:
    task, hero, spot, symbols = frame.kind, frame.hero, frame.spot, frame.symbols
    pop(s)
    if task == Task.SEIZE:
        _seize(s, rules, pick)
    elif task == Task.FLIP:
        played = s.storyline[pick]
        played.facedown = True
        cards.tell(s, rules, log, Event.FLIPPED, played.hero, played.card)
        cards.gain(s, rules, played.hero, symbols, log)
        cards.recount_traits(s, rules)
    elif task == Task.MOVE_THREAT:
        place_threat(s, rules, spot, s.places[pick].threat, s.places[pick].needs, log)
        board.lift_threat(s, pick)
        announce(s, rules, When.THREAT_PLACED, NONE, spot)
    elif task != Task.START:
        take(s.cleared_threats, threat)
        place_threat(s, rules, pick, threat, rules.threats[threat].needs, log)
        announce(s, rules, When.THREAT_PLACED, NONE, pick)
    elif rules.teams:
        for each in range(rules.hero_count):
            s.heroes[each].at = pick if rules.team_of[each] == s.initiative else opposite(pick)
    else:
        s.heroes[hero].at = pick


@kernel
def _decline(s: UnitedState, rules: UnitedRules, frame: Work, log: Log) -> None:
    task, effect, villain, here = frame.kind, frame.at, frame.villain, frame.here
    if task == Task.RANSOM and rules.teams and frame.seat == s.initiative:
        frame.seat = 1 - s.initiative
        return
    pop(s)
    if task == Task.RANSOM:
        run_dashboard(s, rules, effect, villain, here)
    elif task == Task.CYCLE:
        refill_plan_hand(s, rules)
    elif task == Task.PEEK:
        emit(log, Event.PLAN_KEPT, NONE, rules.plan_deck[top(s.plans)])


@kernel
def answer(s: UnitedState, rules: UnitedRules, frame: Work, choice: int, log: Log) -> None:
    if kind_of(choice) == Choice.DONE:
        _decline(s, rules, frame, log)
    elif frame.kind < Task.SEARCH:
        _answer_on_board(s, rules, frame, first(choice), second(choice), log)
    elif frame.kind < Task.CHOOSE_PLAN:
        _answer_on_cards(s, rules, frame, first(choice), second(choice), log)
    elif frame.kind < Task.SEIZE:
        _answer_on_plans(s, rules, frame, first(choice), log)
    else:
        _answer_on_table(s, rules, frame, first(choice), second(choice), log)
