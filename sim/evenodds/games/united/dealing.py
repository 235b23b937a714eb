"""Setting the table."""

from evenodds.engine.compiling import kernel
from evenodds.engine.events import Log, emit
from evenodds.engine.primitives import clear, copy
from evenodds.engine.streams import Stream, below
from evenodds.games.united.cards import draw_quietly, player_of, stream_for, tell
from evenodds.games.united.events import Event
from evenodds.games.united.frames import begin
from evenodds.games.united.missions import place_threat, reveal_mission
from evenodds.games.united.plans import refill_plan_hand
from evenodds.games.united.pools import draw_row, nth_row, put_row, take_row
from evenodds.games.united.ring import clockwise, opposite
from evenodds.games.united.state import (
    BOARD,
    CAST,
    EVERYWHERE,
    HERALD_PLACES,
    HERO_DECKS,
    MISSIONS,
    NONE,
    PLANS,
    RING,
    SUPER_CARDS,
    TEAMS,
    THREATS,
    Cards,
    Mode,
    Task,
    UnitedRules,
    UnitedState,
)
from evenodds.kit.piles import draw, put_on_top, shuffle, shuffle_range, take_at
from evenodds.kit.sets import any_member

TEAM_DISTANCE = 2  # from the Villain, at the start


@kernel
def add_hero_cards(s: UnitedState, rules: UnitedRules, deck: Cards, row: int) -> None:
    for index in range(rules.heroes[row].count):
        put_on_top(s, deck, rules.heroes[row].cards[index])


@kernel
def deal_hand(s: UnitedState, rules: UnitedRules, seat: int, stream: Stream, log: Log) -> None:
    """Cards that start in the hand go on top of the shuffled deck."""
    player = s.players[seat]
    shuffle(player.deck, stream)
    for index in range(player.deck.count - 1, -1, -1):
        special = rules.cards[player.deck.cards[index]].special
        if special != NONE and rules.specials[special].starts_in_hand:
            put_on_top(s, player.deck, take_at(player.deck, index))
    draw_quietly(s, rules, seat, rules.starting_hand, log)


@kernel
def _cast_heroes(s: UnitedState, rules: UnitedRules, log: Log) -> None:
    copy(s.spare_heroes, rules.hero_pool)
    for hero in range(rules.hero_count):
        row = rules.cast[hero]
        if row == NONE:
            row = draw_row(s.spare_heroes, stream_for(s, CAST, hero))
        s.heroes[hero].row = s.heroes[hero].first_row = row
        add_hero_cards(s, rules, player_of(s, rules, hero).deck, row)
        tell(s, rules, log, Event.JOINS, hero, rules.seat_of[hero] + 1)
    for seat in range(rules.seat_of[rules.hero_count - 1] + 1):
        deal_hand(s, rules, seat, stream_for(s, HERO_DECKS, seat), log)
    s.standing = (1 << rules.hero_count) - 1


@kernel
def _lay_locations(s: UnitedState, rules: UnitedRules, stream: Stream, log: Log) -> None:
    pool = s.spare_locations
    copy(pool, rules.location_pool)
    for at in range(RING):
        row = draw_row(pool, stream) if rules.shuffle_ring else take_row(pool, nth_row(pool, 0))
        place, location = s.places[at], rules.locations[row]
        place.location, place.threat, place.slots = row, NONE, location.slots
        place.thugs, place.civilians = location.thugs, location.civilians
        emit(log, Event.LOCATION_DEALT, NONE, row, place.thugs, place.civilians)


@kernel
def deal_threats(s: UnitedState, rules: UnitedRules, log: Log) -> None:
    """Until they are dealt, the Threats wait in the pile that will hold the cleared ones."""
    shuffle(s.cleared_threats, stream_for(s, THREATS))
    for at in range(RING):
        if s.places[at].threat == NONE and s.cleared_threats.count:
            threat = draw(s.cleared_threats)
            place_threat(s, rules, at, threat, rules.threats[threat].needs, log)
    clear(s.cleared_threats)


@kernel
def _deal_villain_cards(s: UnitedState, rules: UnitedRules) -> None:
    for card in range(rules.plan_count):
        put_on_top(s, s.plans, card)
    shuffle(s.plans, stream_for(s, PLANS))
    for _ in range(rules.plans_removed):
        put_on_top(s, s.removed_plans, draw(s.plans))
    copy(s.missions, rules.mission_deck)
    shuffle_range(s.missions, 0, rules.shuffled_missions, stream_for(s, MISSIONS))
    copy(s.cleared_threats, rules.dealt_threats)
    copy(s.spare_threats, rules.spare_threats)
    if rules.villain_seat != NONE:
        refill_plan_hand(s, rules)
        copy(s.unspent_super_cards, rules.super_pools)
        for side in range(TEAMS):
            deal_super_cards(s, rules, side)


@kernel
def deal_super_cards(s: UnitedState, rules: UnitedRules, side: int) -> None:
    """A card stays among the unspent until it is played, so that it can be dealt again."""
    pool, hand, stream = s.unspent_super_cards[side], s.super_hands[side], stream_for(s, SUPER_CARDS, side)
    for slot in range(rules.super_counts[side]):
        if hand[slot] != NONE:
            hand[slot] = draw_row(pool, stream)
    for slot in range(rules.super_counts[side]):
        if hand[slot] != NONE:
            put_row(pool, hand[slot])


@kernel
def _place_figures(s: UnitedState, rules: UnitedRules, start: int) -> None:
    for at in range(RING):
        if s.places[at].location == rules.continent:
            start = at
    s.villains[0].at = start
    for hero in range(rules.hero_count):
        if rules.teams:
            steps = TEAM_DISTANCE if rules.team_of[hero] == s.initiative else RING - TEAM_DISTANCE
            s.heroes[hero].at = clockwise(start, steps)
        else:
            s.heroes[hero].at = start if rules.mode == Mode.GALACTUS else opposite(start)


@kernel
def set_table(s: UnitedState, rules: UnitedRules, log: Log) -> None:
    """Everything up to the players' own set-up choices, which it puts on the agenda."""
    s.last_blow, s.alive = NONE, (1 << rules.foe_count) - 1
    _cast_heroes(s, rules, log)
    _deal_villain_cards(s, rules)
    for team in range(TEAMS):
        s.teams[team].last_played, s.teams[team].next_hero = NONE, team
        s.teams[team].open_missions = (1 << rules.mission_count) - 1
    for villain in range(rules.foe_count):
        s.villains[villain].health, s.lineup[villain] = rules.foes[villain].health, villain
    stream = stream_for(s, BOARD)
    _lay_locations(s, rules, stream, log)
    shuffle_range(s.lineup, 0, rules.foe_count, stream)
    start = below(stream, RING)
    s.initiative = s.first_initiative = below(stream, TEAMS) if rules.teams else 0
    if rules.mode != Mode.HERALDS:
        _place_figures(s, rules, start)
    if not (rules.mode == Mode.HERALDS and rules.teams):
        deal_threats(s, rules, log)
    begin(s, Task.ROUND, 0)
    if rules.starting_tokens:
        begin(s, Task.SHARE, 0).symbols = rules.starting_tokens
    begin(s, Task.SETUP, 0)
    if rules.mode == Mode.HERALDS and rules.teams:
        begin(s, Task.START_THREAT, 1 - s.initiative, 1 - s.initiative)
        begin(s, Task.START_THREAT, s.initiative, s.initiative)
        begin(s, Task.START, s.initiative, s.initiative)
    elif rules.mode == Mode.HERALDS:
        for hero in range(rules.hero_count - 1, -1, -1):
            begin(s, Task.START, rules.seat_of[hero], hero)


@kernel
def finish_setup(s: UnitedState, rules: UnitedRules, log: Log) -> None:
    if rules.mode == Mode.HERALDS:
        if rules.teams:
            deal_threats(s, rules, log)
        free = EVERYWHERE & ~(1 << s.heroes[0].at | 1 << opposite(s.heroes[0].at))
        stream = stream_for(s, HERALD_PLACES)
        for villain in range(rules.foe_count):
            s.villains[villain].at = any_member(free, stream)
            free &= ~(1 << s.villains[villain].at)
    for villain in range(rules.foe_count):
        s.villain_starts |= 1 << s.villains[villain].at
        location = s.places[s.villains[villain].at].location
        emit(log, Event.VILLAIN_STARTS, NONE, rules.foes[villain].row, location)
    for hero in range(rules.hero_count):
        tell(s, rules, log, Event.STARTS, hero, s.places[s.heroes[hero].at].location)
    if rules.mode == Mode.GALACTUS:
        reveal_mission(s, rules, 0, log)
