"""A Hero's actions: what they can be aimed at, how they are paid for, and what they do.

An ACT frame holds the `symbols` that are left. The turn's own frame has `at` set to OWN_TURN, and
`amount` 1 while the special is unused. An effect's extra actions are a frame of their own, which may
be fixed on the place in `spot`.
"""

from evenodds.engine.choices import Legal, first, kind_of, offer, offer_if, second, third
from evenodds.engine.compiling import inline, kernel
from evenodds.engine.events import Log, emit
from evenodds.engine.primitives import lowest_bit
from evenodds.games.united import board
from evenodds.games.united.abilities import price, usable, use
from evenodds.games.united.cards import special_of, tell
from evenodds.games.united.events import Event
from evenodds.games.united.frames import announce, begin
from evenodds.games.united.missions import credit, open_mission
from evenodds.games.united.ring import clockwise, exposed, neighbours, villains_in
from evenodds.games.united.state import (
    CIVILIAN,
    CRISIS,
    EVERYWHERE,
    NONE,
    PLACE,
    RING,
    THREAT,
    THUG,
    VILLAIN,
    Choice,
    Goal,
    Task,
    UnitedRules,
    UnitedState,
    Work,
)
from evenodds.games.united.symbols import ATTACK, HEROIC, MOVE, WILD, held, lacking, one
from evenodds.games.united.words import When
from evenodds.kit.agenda import pop
from evenodds.kit.programs import END
from evenodds.kit.sets import has

OWN_TURN = 1
WITH_TOKEN = 1


@inline
def spendable_tokens(s: UnitedState, frame: Work) -> int:
    return s.players[frame.seat].tokens if frame.at == OWN_TURN and not s.tokens_locked else 0


@inline
def acting_place(s: UnitedState, frame: Work) -> int:
    return s.heroes[frame.hero].at if frame.spot == NONE else frame.spot


@inline
def _paying_symbol(s: UnitedState, frame: Work, action: int) -> int:
    """The least flexible of the symbols that can pay for the action, or NONE."""
    able = int(held(frame.symbols, action) > 0) << action | int(held(frame.symbols, WILD) > 0) << WILD
    if action == ATTACK:
        able |= (s.heroes[frame.hero].traits.heroics_attack & int(held(frame.symbols, HEROIC) > 0)) << HEROIC
    return lowest_bit(able) if able else NONE


@kernel
def _pay(s: UnitedState, rules: UnitedRules, frame: Work, action: int, with_token: bool, log: Log) -> None:
    symbol = NONE if with_token else _paying_symbol(s, frame, action)
    if symbol != NONE:
        frame.symbols -= one(symbol)
    else:
        player = s.players[frame.seat]
        symbol = action if held(player.tokens, action) else WILD
        player.tokens -= one(symbol)
        tell(s, rules, log, Event.SPENDS, frame.hero, symbol)


@inline
def reach(s: UnitedState, frame: Work) -> int:
    """The other places in which the Hero can still attack or be heroic."""
    hero = s.heroes[frame.hero]
    if frame.spot != NONE:
        return 0
    if hero.traits.reach_anywhere > s.reached_anywhere:
        return EVERYWHERE & ~(1 << hero.at)
    return neighbours(hero.at) if hero.traits.reach_adjacent > s.reached_adjacent else 0


@inline
def can_calm(s: UnitedState, rules: UnitedRules, at: int, action: int) -> bool:
    if not held(rules.crisis_actions, action):
        return False
    place = s.places[at]
    return (place.crisis > 0) & (not rules.crisis_needs_empty or place.thugs + place.civilians == 0)


@inline
def targets_in(s: UnitedState, rules: UnitedRules, team: int, at: int, action: int) -> int:
    """A mask of what the action can be aimed at there."""
    place = s.places[at]
    targets = int(held(place.needs, action) > 0) << THREAT | int(can_calm(s, rules, at, action)) << CRISIS
    if action == ATTACK:
        targets |= int(place.thugs > 0) << THUG
        if exposed(s, rules, team):
            targets |= villains_in(s, rules, at) << VILLAIN
    elif action == HEROIC:
        targets |= int(place.civilians > 0) << CIVILIAN
    return targets


@inline
def _offer_action(
    s: UnitedState, rules: UnitedRules, frame: Work, action: int, tokens: int, places: int, legal: Legal
) -> None:
    """With few branches, since what can be paid for and what is there are hard to predict."""
    start, kind, symbol = legal.count, action + 1, _paying_symbol(s, frame, action)
    payable = (symbol != NONE) | (held(tokens, action) + held(tokens, WILD) > 0)
    if action == MOVE and frame.spot == NONE:
        offer_if(legal, payable, kind, clockwise(lowest_bit(places), 1), PLACE)
        offer_if(legal, payable, kind, clockwise(lowest_bit(places), RING - 1), PLACE)
    while places:
        at = lowest_bit(places)
        targets = targets_in(s, rules, rules.team_of[frame.hero], at, action) * payable
        if action != MOVE:
            token = THUG if action == ATTACK else CIVILIAN
            offer_if(legal, has(targets, token), kind, at, token)
        offer_if(legal, has(targets, THREAT), kind, at, THREAT)
        targets &= -1 << CRISIS
        while targets:
            offer(legal, kind, at, lowest_bit(targets))
            targets &= targets - 1
        places &= places - 1
    if held(tokens, action) and symbol != NONE and symbol != action:
        for index in range(start, legal.count):
            offer(legal, kind, first(legal.choices[index]), second(legal.choices[index]), WITH_TOKEN)


@inline
def linked_actions(s: UnitedState, rules: UnitedRules, team: int) -> int:
    """What a pair costs, or 0 if no active Mission takes pairs."""
    at = open_mission(s, rules, team, Goal.PAIRS) if rules.takes_pairs else NONE
    return 0 if at == NONE else rules.missions[s.missions[at]].linked


@inline
def can_pair(s: UnitedState, rules: UnitedRules, frame: Work, linked: int) -> bool:
    if not rules.wilds_pay_pairs:
        return lacking(linked, frame.symbols) == 0
    means = frame.symbols + spendable_tokens(s, frame)
    spare = held(means, WILD)
    if s.heroes[frame.hero].traits.heroics_attack:
        spare_heroics = max(held(frame.symbols, HEROIC) - held(linked, HEROIC), 0)
        spare += min(spare_heroics, max(held(linked, ATTACK) - held(means, ATTACK), 0))
    return lacking(linked, means) <= spare


@kernel
def _pay_pair(s: UnitedState, rules: UnitedRules, frame: Work, log: Log) -> None:
    """Matching symbols pay first; matching tokens then pay for as much as the wild symbols cannot."""
    team = rules.team_of[frame.hero]
    at = open_mission(s, rules, team, Goal.PAIRS)
    owed = rules.missions[s.missions[at]].linked
    for action in range(WILD):
        matched = min(held(owed, action), held(frame.symbols, action)) * one(action)
        frame.symbols -= matched
        owed -= matched
    for action in range(WILD):
        while held(owed, action):
            short = lacking(owed, 0) > held(frame.symbols, WILD)
            _pay(s, rules, frame, action, short and held(spendable_tokens(s, frame), action) > 0, log)
            owed -= one(action)
    tell(s, rules, log, Event.PAIR, frame.hero, s.missions[at])
    credit(s, rules, team, Goal.PAIRS, 1, log)


@inline
def ready_special(s: UnitedState, rules: UnitedRules, frame: Work) -> int:
    """The ability of the played card, if it can be used now, or END."""
    if frame.amount == 0:
        return END
    special = special_of(rules, s.storyline[s.story_length - 1])
    return END if special == NONE else usable(s, rules, frame, rules.specials[special].script, When.PLAYED)


@inline
def ready_location(s: UnitedState, rules: UnitedRules, frame: Work) -> int:
    place = s.places[s.heroes[frame.hero].at]
    if place.threat != NONE or s.last_blow != NONE:
        return END
    return usable(s, rules, frame, rules.locations[place.location].script, When.USED)


@kernel
def offer_actions(s: UnitedState, rules: UnitedRules, frame: Work, legal: Legal) -> None:
    """An action is paid with the least flexible means. A matching token may spare a wild symbol."""
    offer(legal, Choice.DONE)
    if not has(s.standing, frame.hero):
        return
    if frame.at == OWN_TURN:
        if ready_location(s, rules, frame) != END:
            offer(legal, Choice.LOCATION)
        if ready_special(s, rules, frame) != END:
            offer(legal, Choice.SPECIAL)
    tokens = spendable_tokens(s, frame)
    if frame.symbols + tokens == 0:
        return
    here = 1 << acting_place(s, frame)
    places = here | reach(s, frame)
    _offer_action(s, rules, frame, MOVE, tokens, here, legal)
    _offer_action(s, rules, frame, ATTACK, tokens, places, legal)
    _offer_action(s, rules, frame, HEROIC, tokens, places, legal)
    linked = linked_actions(s, rules, rules.team_of[frame.hero])
    if linked and frame.spot == NONE and can_pair(s, rules, frame, linked):
        offer(legal, Choice.PAIR)


@kernel
def strike(
    s: UnitedState, rules: UnitedRules, hero: int, at: int, target: int, damage: int, log: Log
) -> None:
    if target == THUG:
        board.hit_thug(s, rules, hero, at, damage, log)
    elif target == THREAT:
        board.work_on_threat(s, rules, hero, at, ATTACK, damage, log)
    else:
        board.hit_villain(s, rules, hero, target - VILLAIN, damage, log)


@kernel
def _perform(
    s: UnitedState, rules: UnitedRules, hero: int, action: int, at: int, target: int, log: Log
) -> None:
    if target == PLACE:
        here = s.heroes[hero].at
        if s.efforts[here].leaving >= s.places[here].hindrances.leave_cost:
            board.relocate(s, rules, hero, at, log)
        else:
            s.efforts[here].leaving += 1
            emit(log, Event.THREAT_ACTS, NONE, s.places[here].threat)
    elif target == CIVILIAN:
        if s.efforts[at].rescue >= s.places[at].hindrances.rescue_cost:
            board.rescue(s, rules, hero, at, 1, log)
        else:
            s.efforts[at].rescue += 1
            emit(log, Event.THREAT_ACTS, NONE, s.places[at].threat)
    elif target == CRISIS:
        board.remove_crisis(s, rules, rules.team_of[hero], at, log)
    elif target == THREAT:
        board.work_on_threat(s, rules, hero, at, action, 1, log)
    else:
        strike(s, rules, hero, at, target, 1, log)


@kernel
def act(s: UnitedState, rules: UnitedRules, frame: Work, choice: int, log: Log) -> None:
    kind, hero = kind_of(choice), frame.hero
    here = acting_place(s, frame)
    if kind <= Choice.HEROIC:
        at, target = first(choice), second(choice)
        _pay(s, rules, frame, kind - 1, third(choice) == WITH_TOKEN, log)
        if target != PLACE and at != here:
            if has(neighbours(here), at) and s.heroes[hero].traits.reach_adjacent > s.reached_adjacent:
                s.reached_adjacent += 1
            else:
                s.reached_anywhere += 1
        _perform(s, rules, hero, kind - 1, at, target, log)
    elif kind == Choice.DONE:
        pop(s)
    elif kind == Choice.PAIR:
        _pay_pair(s, rules, frame, log)
    elif kind == Choice.SPECIAL:
        ability, frame.amount = ready_special(s, rules, frame), 0
        tell(s, rules, log, Event.SPECIAL, hero, special_of(rules, s.storyline[s.story_length - 1]))
        use(s, rules, ability, hero, here)
    else:
        ability, seat = ready_location(s, rules, frame), frame.seat
        pop(s)
        tell(s, rules, log, Event.USES_LOCATION, hero, s.places[here].location)
        begin(s, Task.USE_LOCATION, seat, hero, 1).at = ability
        announce(s, rules, When.USED, hero, here)


@kernel
def advance_location(s: UnitedState, rules: UnitedRules, frame: Work) -> None:
    ability, hero, cancelled = frame.at, frame.hero, frame.amount == 0
    pop(s)
    if not cancelled and has(s.standing, hero) and price(rules, ability) <= s.players[frame.seat].hand.count:
        use(s, rules, ability, hero, s.heroes[hero].at)
