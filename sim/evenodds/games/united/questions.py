"""The choices that each question on the agenda offers. With none, the only answer is DONE."""

from evenodds.engine.choices import MAX_CHOICES, Legal, choice_of, is_legal, offer
from evenodds.engine.compiling import kernel
from evenodds.engine.primitives import count_bits, lowest_bit
from evenodds.games.united.actions import targets_in
from evenodds.games.united.board import henchman_in
from evenodds.games.united.cards import all_tokens, player_of, special_of
from evenodds.games.united.effects import may_replace_location
from evenodds.games.united.frames import here_of, parent
from evenodds.games.united.hero_turn import offer_cards
from evenodds.games.united.pools import MASK_BITS, nth_row
from evenodds.games.united.ring import heroes_in, opposite, room
from evenodds.games.united.state import (
    CIVILIAN,
    CRISIS,
    EVERYWHERE,
    HERO_SIDE,
    MAX_CARDS,
    NONE,
    RING,
    THREAT,
    THUG,
    Cards,
    Choice,
    Task,
    Threats,
    UnitedRules,
    UnitedState,
    Work,
)
from evenodds.games.united.symbols import ATTACK, KINDS, held
from evenodds.kit.piles import position
from evenodds.kit.sets import has


@kernel
def _offer_bits(mask: int, legal: Legal, second: int = 0) -> None:
    while mask:
        offer(legal, Choice.PICK, lowest_bit(mask), second)
        mask &= mask - 1


@kernel
def _offer_symbols(symbols: int, legal: Legal) -> None:
    for symbol in range(KINDS):
        if held(symbols, symbol):
            offer(legal, Choice.PICK, symbol)


@kernel
def _offer_deck(deck: Cards, legal: Legal) -> None:
    """In the order of the rules, which says nothing of the deck's."""
    start = 0
    while start < MAX_CARDS:
        found, following = 0, MAX_CARDS
        for index in range(deck.count):
            offset = deck.cards[index] - start
            found |= 1 << offset if 0 <= offset < MASK_BITS else 0
            following = min(following, start + offset) if offset >= MASK_BITS else following
        while found:
            offer(legal, Choice.PICK, start + lowest_bit(found))
            found &= found - 1
        start = following


@kernel
def _offer_swaps(s: UnitedState, rules: UnitedRules, frame: Work, legal: Legal) -> None:
    hand = s.players[frame.seat].hand
    for at in range(s.story_length):
        played = s.storyline[at]
        if played.facedown or played.hero != frame.hero:
            continue
        if frame.kind == Task.LEAP:
            if special_of(rules, played) != special_of(rules, s.storyline[s.story_length - 1]):
                offer(legal, Choice.PICK, at)
            continue
        for index in range(hand.count):
            card = hand.cards[index]
            if card != played.card and position(hand, card) == index and legal.count < MAX_CHOICES - 1:
                offer(legal, Choice.PICK, at, card)


@kernel
def _offer_locations(s: UnitedState, rules: UnitedRules, at: int, legal: Legal) -> None:
    """Those that could hold what stands in this place."""
    for index in range(s.spare_locations.count if may_replace_location(s, rules, at) else 0):
        row = nth_row(s.spare_locations, index)
        if rules.locations[row].slots >= s.places[at].thugs + s.places[at].civilians:
            offer(legal, Choice.PICK, row)


@kernel
def payers(s: UnitedState, rules: UnitedRules, frame: Work) -> int:
    """The Heroes who would pay a ransom, or none if any of them cannot."""
    heroes = rules.members[rules.side[frame.seat]] & s.standing
    owed = frame.amount * (count_bits(heroes) if rules.solo else 1)
    for hero in range(rules.hero_count):
        if has(heroes, hero) and player_of(s, rules, hero).hand.count < owed:
            return 0
    return heroes


@kernel
def _offer_on_board(s: UnitedState, rules: UnitedRules, frame: Work, legal: Legal) -> None:
    task, here = frame.kind, here_of(s, frame)
    team = HERO_SIDE if frame.seat == rules.villain_seat else rules.side[frame.seat]
    if task == Task.DISCARD:
        offer_cards(s.players[frame.seat].hand, Choice.PICK, legal)
    elif task == Task.IGNORE:
        _offer_symbols(parent(s).symbols, legal)
    elif task == Task.PLACE:
        _offer_bits(frame.there, legal)
    elif task == Task.HERO:
        _offer_bits(frame.them, legal)
    elif task == Task.SHARE:
        _offer_bits(1 if rules.solo else rules.members[team] & s.standing, legal)
    elif task == Task.BRING:
        offer(legal, Choice.DONE)
        _offer_bits(heroes_in(s, rules, 1 << here) & rules.members[team] & ~(1 << frame.hero), legal)
    elif task == Task.STRIKE:
        targets = targets_in(s, rules, team, here, ATTACK) & ~(1 << CRISIS)
        if not henchman_in(s, rules, here):
            targets &= ~(1 << THREAT)
        if frame.target > THUG:
            targets &= ~(1 << frame.target)
        offer(legal, Choice.DONE)
        _offer_bits(targets, legal)
    elif task == Task.MIX:
        for thugs in range(frame.amount + 1):
            offer(legal, Choice.PICK, thugs)
    elif task == Task.SHIFT:
        offer(legal, Choice.DONE)
        for at in range(RING):
            if at != here and room(s.places[at]):
                if s.places[here].thugs:
                    offer(legal, Choice.PICK, at, THUG)
                if s.places[here].civilians:
                    offer(legal, Choice.PICK, at, CIVILIAN)
    else:
        for at in range(RING):
            if s.places[at].crisis:
                offer(legal, Choice.PICK, at)
        for hero in range(rules.hero_count):
            if s.heroes[hero].crisis and has(rules.members[team] & s.standing, hero):
                offer(legal, Choice.PICK, RING + hero)


@kernel
def _offer_on_cards(s: UnitedState, rules: UnitedRules, frame: Work, legal: Legal) -> None:
    task = frame.kind
    if task == Task.SEARCH:
        _offer_deck(s.players[frame.seat].deck, legal)
    elif task == Task.SWAP or task == Task.LEAP:
        offer(legal, Choice.DONE)
        _offer_swaps(s, rules, frame, legal)
    elif task == Task.NEW_HERO:
        for index in range(0 if rules.solo else s.spare_heroes.count):
            offer(legal, Choice.PICK, nth_row(s.spare_heroes, index))
    elif task == Task.NEW_LOCATION:
        _offer_locations(s, rules, s.heroes[frame.hero].at, legal)
    else:
        offer(legal, Choice.DONE)
        if task == Task.PEEK or payers(s, rules, frame):
            offer(legal, Choice.PICK)


@kernel
def _offer_held_plans(s: UnitedState, rules: UnitedRules, legal: Legal) -> None:
    for index in range(s.plan_hand.count):
        row = rules.plan_deck[s.plan_hand.cards[index]]
        if not is_legal(legal, choice_of(Choice.PICK, row)):
            offer(legal, Choice.PICK, row)


@kernel
def _offer_threats(pile: Threats, places: int, legal: Legal) -> None:
    for index in range(pile.count):
        if position(pile, pile.cards[index]) == index:
            _offer_bits(places, legal, pile.cards[index])


@kernel
def _offer_on_villain(s: UnitedState, rules: UnitedRules, frame: Work, legal: Legal) -> None:
    task, threatened = frame.kind, 0
    for at in range(RING):
        threatened |= int(s.places[at].threat != NONE) << at
    if task == Task.CHOOSE_PLAN or task == Task.CYCLE:
        _offer_held_plans(s, rules, legal)
        if task == Task.CYCLE:
            offer(legal, Choice.DONE)
    elif task == Task.SET_MOVE:
        _offer_bits((2 << min(frame.amount, RING - 1)) - 1, legal)
    elif task == Task.SPLIT:
        _offer_bits((1 << len(s.plan_adds)) - 1 if frame.thugs + frame.civilians else 0, legal)
    elif task == Task.SEIZE:
        _offer_symbols(all_tokens(s, rules), legal)
    elif task == Task.FLIP:
        for at in range(s.story_length):
            played = s.storyline[at]
            if not played.facedown and played.hero != NONE and has(s.standing, played.hero):
                offer(legal, Choice.PICK, at)
    elif task == Task.RETURN_THREAT:
        _offer_threats(s.cleared_threats, EVERYWHERE & ~threatened, legal)
    elif task == Task.MOVE_THREAT:
        _offer_bits(0 if has(threatened, frame.spot) else threatened, legal)
    elif task == Task.START_THREAT:
        _offer_threats(s.cleared_threats, 1 << s.heroes[frame.hero].at, legal)
    elif rules.teams or frame.hero == 0:
        _offer_bits(EVERYWHERE, legal)
    else:
        _offer_bits(1 << s.heroes[0].at | 1 << opposite(s.heroes[0].at), legal)


@kernel
def offer_answers(s: UnitedState, rules: UnitedRules, frame: Work, legal: Legal) -> None:
    if frame.kind < Task.SEARCH:
        _offer_on_board(s, rules, frame, legal)
    elif frame.kind < Task.CHOOSE_PLAN:
        _offer_on_cards(s, rules, frame, legal)
    else:
        _offer_on_villain(s, rules, frame, legal)
    if legal.count == 0:
        offer(legal, Choice.DONE)
