"""What each effect does. One that needs a choice pushes a question."""

from evenodds.engine.compiling import kernel
from evenodds.engine.events import Log, emit
from evenodds.engine.primitives import lowest_bit
from evenodds.games.united import board
from evenodds.games.united.cards import all_tokens, draw_cards, gain, player_of
from evenodds.games.united.damage import hurt
from evenodds.games.united.events import Event
from evenodds.games.united.frames import announce, begin, here_of
from evenodds.games.united.missions import credit, place_threat
from evenodds.games.united.plans import see_held_plans, skip_plans
from evenodds.games.united.reading import amount_of, heroes_of, holds, places_of
from evenodds.games.united.ring import (
    distance,
    exposed,
    first_without_threat,
    heroes_in,
    neighbours,
    opposite,
    villains_in,
)
from evenodds.games.united.state import (
    CIVILIAN,
    NONE,
    RING,
    THUG,
    Goal,
    Mode,
    Task,
    UnitedRules,
    UnitedState,
    Work,
)
from evenodds.games.united.symbols import ATTACK, MOST_SYMBOLS, WILD, first_of, one, spelled, total
from evenodds.games.united.words import EITHER_KIND, Do, Term, When
from evenodds.kit.limits import limited
from evenodds.kit.piles import draw
from evenodds.kit.programs import Node, branch_lister, program_runner
from evenodds.kit.sets import has

MOST_IN_A_BYTE = 120
MOST_TEMPO = 100  # leaves room for the interval in the count of cards played


@kernel
def _damage_heroes(s: UnitedState, rules: UnitedRules, frame: Work, amount: int, who: int) -> None:
    heroes = heroes_of(s, rules, frame, who)
    if rules.nodes[who].op == Term.HEROES:
        frame.there = places_of(s, rules, frame, rules.nodes[who].a)
    if heroes:
        begin(s, Task.KO_EFFECTS, 0)
        for hero in range(rules.hero_count - 1, -1, -1):
            if has(heroes, hero):
                hurt(s, hero, amount_of(s, rules, frame, amount, hero))


@kernel
def _remove_tokens(s: UnitedState, rules: UnitedRules, frame: Work, node: Node, log: Log) -> None:
    most, kind, scored = amount_of(s, rules, frame, node.a), node.b, node.d != 0
    frame.there, frame.amount = places_of(s, rules, frame, node.c), 0
    for at in range(RING):
        if has(frame.there, at):
            place = s.places[at]
            thugs = 0 if kind == CIVILIAN else min(most, place.thugs)
            civilians = 0 if kind == THUG else min(most - thugs, place.civilians)
            frame.amount += thugs + civilians
            if scored and frame.hero != NONE:
                if thugs:
                    board.defeat_thugs(s, rules, frame.hero, at, thugs, log)
                if civilians:
                    board.rescue(s, rules, frame.hero, at, civilians, log)
            elif thugs + civilians:
                place.thugs -= thugs
                place.civilians -= civilians
                emit(log, Event.DISCARDED, NONE, place.location, thugs, civilians)


@kernel
def _add_tokens(s: UnitedState, rules: UnitedRules, frame: Work, node: Node) -> None:
    count, kind = limited(s, amount_of(s, rules, frame, node.a), MOST_IN_A_BYTE), node.b
    frame.there = places_of(s, rules, frame, node.c)
    if count and frame.there:
        adding = begin(s, Task.MIX if kind == EITHER_KIND else Task.ADD, frame.seat, frame.hero, count)
        adding.there, adding.here = frame.there, here_of(s, frame)
        adding.thugs = count if kind == THUG else 0


@kernel
def _on_board(s: UnitedState, rules: UnitedRules, frame: Work, node: Node, log: Log) -> None:
    op = node.op
    if op == Do.DAMAGE:
        _damage_heroes(s, rules, frame, node.a, node.b)
    elif op == Do.PLACE_CRISIS:
        frame.there = places_of(s, rules, frame, node.b)
        for at in range(RING):
            if has(frame.there, at):
                board.place_crisis(s, rules, at, amount_of(s, rules, frame, node.a), log)
    elif op == Do.TRACK:
        board.move_track(s, rules, node.b * amount_of(s, rules, frame, node.a), log)
    elif op == Do.ADD:
        _add_tokens(s, rules, frame, node)
    elif op == Do.REMOVE:
        _remove_tokens(s, rules, frame, node, log)
    elif op == Do.GIVE_CRISIS or op == Do.GIVE:
        heroes = heroes_of(s, rules, frame, node.b)
        for hero in range(rules.hero_count):
            if has(heroes, hero) and op == Do.GIVE:
                gain(s, rules, hero, spelled(node.a), log)
            elif has(heroes, hero):
                board.give_crisis(s, rules, hero, amount_of(s, rules, frame, node.a, hero), log)
    elif op == Do.BURN:
        others = villains_in(s, rules, here_of(s, frame)) & ~(1 << frame.villain)
        for villain in range(rules.foe_count):
            if has(others, villain):
                board.burn_villain(s, rules, villain, node.a, log)
    elif op == Do.CALM:
        begin(s, Task.CALM, frame.seat, frame.hero, node.a)
    elif op == Do.CHOOSE_PLACE:
        places, frame.there = places_of(s, rules, frame, node.a), 0
        begin(s, Task.PLACE, frame.seat, frame.hero).there = places
    elif op == Do.CHOOSE_HERO:
        heroes, frame.them = heroes_of(s, rules, frame, node.a), 0
        begin(s, Task.HERO, frame.seat, frame.hero).them = heroes
    else:
        asking = begin(s, Task.RANSOM, rules.seat_of[s.initiative], NONE, node.a)
        asking.at, asking.here, asking.villain = node.b, here_of(s, frame), frame.villain


@kernel
def _smash(s: UnitedState, rules: UnitedRules, hero: int, damage: int, log: Log) -> None:
    """Everything is hit at once: a Mission completed by this blow does not expose the Villain to it."""
    at = s.heroes[hero].at
    villains = villains_in(s, rules, at) if exposed(s, rules, rules.team_of[hero]) else 0
    others, henchman = heroes_in(s, rules, 1 << at) & ~(1 << hero), board.henchman_in(s, rules, at)
    begin(s, Task.KO_EFFECTS, 0)
    for other in range(rules.hero_count - 1, -1, -1):
        if has(others, other):
            hurt(s, other, damage)
    place, effort = s.places[at], s.efforts[at]
    if place.thugs and effort.every_thug + damage > place.hindrances.thug_health:
        board.defeat_thugs(s, rules, hero, at, place.thugs, log)
    elif place.thugs:
        if damage >= board.thug_health_left(s, at):
            board.defeat_thugs(s, rules, hero, at, 1, log)
        effort.every_thug += damage
    if henchman:
        board.work_on_threat(s, rules, hero, at, ATTACK, damage, log)
    for villain in range(rules.foe_count):
        if has(villains, villain):
            board.hit_villain(s, rules, hero, villain, damage, log)


@kernel
def acting_frame(s: UnitedState) -> Work:
    """The actions of the turn under way, or outside them the top frame."""
    depth = 0
    while depth < s.depth - 1 and s.frames[depth].kind != Task.ACT:
        depth += 1
    return s.frames[depth]


@kernel
def _extra_actions(s: UnitedState, frame: Work, symbols: int, place: int) -> None:
    acting = begin(s, Task.ACT, frame.seat, frame.hero)
    acting.symbols, acting.spot = symbols, place


@kernel
def _steps_toward(s: UnitedState, hero: int, villain: int) -> int:
    here, goal, places = s.heroes[hero].at, s.villains[villain].at, 0
    for at in range(RING):
        if has(neighbours(here), at) and distance(at, goal) < distance(here, goal):
            places |= 1 << at
    return places


@kernel
def _hero_acts(s: UnitedState, rules: UnitedRules, frame: Work, node: Node, log: Log) -> None:
    op, hero, seat = node.op, frame.hero, frame.seat
    there = lowest_bit(frame.there) if frame.there else NONE
    if op == Do.SMASH:
        _smash(s, rules, hero, node.a, log)
    elif op == Do.ACT:
        remote = node.b != 0
        if there != NONE or not remote:
            _extra_actions(s, frame, spelled(node.a), there if remote else NONE)
    elif op == Do.STRIKE:
        another = node.b != 0
        begin(s, Task.STRIKE, seat, hero, node.a).target = frame.target if another else NONE
    elif op == Do.TEAMWORK:
        team = s.teams[rules.team_of[hero]]
        _extra_actions(s, frame, team.teamwork, NONE)
        team.teamwork += spelled(node.a)
        limited(s, total(team.teamwork), MOST_SYMBOLS)
    elif op == Do.ALL_WILD:
        acting = acting_frame(s)
        acting.symbols = total(acting.symbols) * one(WILD)
    elif op == Do.SHARE:
        begin(s, Task.SHARE, seat, hero).symbols = spelled(node.a)
    elif op == Do.GAIN_DISCARDED:
        gain(s, rules, hero, player_of(s, rules, hero).discarded, log)
    elif op == Do.CHASE:
        places = _steps_toward(s, hero, frame.villain)
        asking = begin(s, Task.PLACE, seat, hero)
        asking.there, asking.target = places, 1  # the answer is walked to at once
    elif op == Do.SHIFT:
        begin(s, Task.SHIFT, seat, hero, node.a)
    elif there != NONE and there != s.heroes[hero].at:
        if op == Do.GO:
            board.relocate(s, rules, hero, there, log)
        else:
            begin(s, Task.BRING, seat, hero).spot = there


@kernel
def _hero_cards(s: UnitedState, rules: UnitedRules, frame: Work, node: Node, log: Log) -> None:
    op, hero, seat, count = node.op, frame.hero, frame.seat, node.a
    if op == Do.DRAW:
        draw_cards(s, rules, hero, count, log)
    elif op == Do.REFILL:
        draw_cards(s, rules, hero, count - s.players[seat].hand.count, log)
    elif op == Do.DISCARD:
        begin(s, Task.DISCARD, seat, hero, count)
    elif op == Do.SEARCH:
        begin(s, Task.SEARCH, seat, hero).target = node.a
    elif op == Do.SWAP:
        begin(s, Task.SWAP, seat, hero)
    elif op == Do.LEAP:
        begin(s, Task.LEAP, seat, hero)
    elif op == Do.INVULNERABLE:
        s.heroes[hero].invulnerable = True
    elif op == Do.FACEDOWN:
        s.heroes[hero].plays_facedown = True
    elif op == Do.AT_RANDOM:
        s.players[seat].plays_at_random = True
    elif op == Do.NEW_HERO:
        begin(s, Task.NEW_HERO, seat, hero)
    else:
        begin(s, Task.NEW_LOCATION, seat, hero)


@kernel
def _on_villain(s: UnitedState, rules: UnitedRules, frame: Work, node: Node, log: Log) -> None:
    op, seat, count = node.op, frame.seat, node.a
    foe, row = s.villains[frame.villain], rules.foes[frame.villain].row
    if op == Do.PEEK:
        if s.plans.count:
            s.teams[rules.side[seat]].plans_seen |= 1 << s.plans.cards[s.plans.count - 1]
            begin(s, Task.PEEK, seat, frame.hero)
    elif op == Do.CYCLE:
        see_held_plans(s, rules.side[seat])
        begin(s, Task.CYCLE, seat, frame.hero, count)
    elif op == Do.SKIP_PLANS:
        skip_plans(s, count, log)
    elif op == Do.NEW_THREAT:
        at = first_without_threat(s)
        if at != NONE and s.spare_threats.count:
            threat = draw(s.spare_threats)
            place_threat(s, rules, at, threat, rules.threats[threat].needs, log)
            announce(s, rules, When.THREAT_PLACED, NONE, at)
    elif op == Do.RETURN_THREAT:
        begin(s, Task.RETURN_THREAT, seat)
    elif op == Do.HEAL:
        most = foe.health + count if node.b else max(rules.foes[frame.villain].health, foe.health)
        if foe.health:
            foe.health = limited(s, min(foe.health + count, most), MOST_IN_A_BYTE)
            emit(log, Event.HEALS, NONE, row, foe.health)
    elif op == Do.TEMPO:
        s.tempo = limited(s, s.tempo + node.b * count, MOST_TEMPO)
        emit(log, Event.TEMPO, NONE, node.b * count)
    elif op == Do.FLEE:
        foe.at = opposite(foe.at)
        emit(log, Event.VILLAIN_MOVES, NONE, s.places[foe.at].location, row)
    elif op == Do.LOCK_TOKENS:
        s.tokens_locked = True
    elif op == Do.SEIZE:
        begin(s, Task.SEIZE, seat)
    else:
        begin(s, Task.FLIP, seat).symbols = spelled(node.a)


@kernel
def _on_event(s: UnitedState, rules: UnitedRules, frame: Work, node: Node, log: Log) -> None:
    op, count, event = node.op, node.a, s.frames[frame.source]
    if op == Do.CANCEL:
        event.amount = max(event.amount - count, 0) if count else 0
        emit(log, Event.CANCELS if count else Event.PREVENTS, NONE, count)
    elif op == Do.SPARE:
        event.amount = min(event.amount, max(player_of(s, rules, frame.subject).hand.count - count, 0))
    elif op == Do.TAKE_DAMAGE:
        hurt(s, frame.hero, event.amount)
        event.amount = 0
    elif op == Do.SPILL:
        board.spill(s, rules, event.here, event.thugs, event.civilians, log)
    elif op == Do.SCORE_UNPLACED:
        event.amount = 0
        credit(s, rules, rules.team_of[frame.hero], Goal.THUGS, event.thugs, log)
        credit(s, rules, rules.team_of[frame.hero], Goal.CIVILIANS, event.civilians, log)
    elif op == Do.MOVE_THREAT:
        begin(s, Task.MOVE_THREAT, frame.seat).spot = frame.spot
    elif op == Do.WEAKEN_THREAT:
        place = s.places[frame.spot]
        if place.threat != NONE:
            board.work_on_threat(s, rules, frame.hero, frame.spot, first_of(place.needs), count, log)
    elif op == Do.SET_MOVE:
        begin(s, Task.SET_MOVE, frame.seat, NONE, count)
    elif op == Do.SPLIT:
        s.splits_tokens = True
    else:
        s.bams_adjacent = True


@kernel
def _perform(s: UnitedState, rules: UnitedRules, frame: Work, at: int, log: Log) -> None:
    node = rules.nodes[at]
    if node.op < Do.SMASH:
        _on_board(s, rules, frame, node, log)
    elif node.op < Do.DRAW:
        _hero_acts(s, rules, frame, node, log)
    elif node.op < Do.PEEK:
        _hero_cards(s, rules, frame, node, log)
    elif node.op < Do.CANCEL:
        _on_villain(s, rules, frame, node, log)
    else:
        _on_event(s, rules, frame, node, log)


@kernel
def may_replace_location(s: UnitedState, rules: UnitedRules, at: int) -> bool:
    return rules.mode != Mode.GALACTUS and not has(s.villain_starts, at)


@kernel
def possible(s: UnitedState, rules: UnitedRules, frame: Work, at: int) -> bool:
    """False if the effect that starts at this node plainly can do nothing, so that it is not offered."""
    node = rules.nodes[at]
    op = node.op
    if op == Do.CHOOSE_PLACE:
        return places_of(s, rules, frame, node.a) != 0
    if op == Do.CHOOSE_HERO:
        return heroes_of(s, rules, frame, node.a) != 0
    if op == Do.CALM:
        return s.crisis_on_locations + s.crisis_on_heroes > 0
    if op == Do.REFILL:
        return s.players[frame.seat].hand.count < node.a
    if op == Do.NEW_HERO:
        return not rules.solo and s.spare_heroes.count > 0
    if op == Do.NEW_LOCATION:
        return may_replace_location(s, rules, here_of(s, frame))
    if op == Do.SEIZE:
        return all_tokens(s, rules) != 0
    if op == Do.RETURN_THREAT:
        return s.cleared_threats.count > 0 and first_without_threat(s) != NONE
    return True


run_program = program_runner(holds, _perform)
offer_branches = branch_lister(possible)
