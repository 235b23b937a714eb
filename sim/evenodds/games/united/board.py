"""What happens on the Locations: tokens, Crisis, the track, Threats, and damage to enemies."""

from evenodds.engine.compiling import inline, kernel
from evenodds.engine.events import Log, emit
from evenodds.engine.primitives import clear, count_bits
from evenodds.games.united.cards import tell
from evenodds.games.united.events import Event
from evenodds.games.united.frames import begin
from evenodds.games.united.missions import complete, credit, lose, open_mission, score, win
from evenodds.games.united.ring import clockwise, room
from evenodds.games.united.state import (
    NONE,
    RING,
    Ending,
    Goal,
    Mode,
    Task,
    UnitedRules,
    UnitedState,
)
from evenodds.games.united.symbols import held, one, total
from evenodds.kit.limits import MOST, outgrow
from evenodds.kit.piles import put_on_top


@kernel
def fill_slots(
    s: UnitedState, rules: UnitedRules, at: int, thugs: int, civilians: int, log: Log
) -> tuple[int, int]:
    """Place what fits, Thugs first, and return what does not."""
    place = s.places[at]
    new_thugs = min(thugs, room(place))
    new_civilians = min(civilians, room(place) - new_thugs)
    place.thugs += new_thugs
    place.civilians += new_civilians
    if new_thugs + new_civilians:
        emit(log, Event.ADDED, NONE, place.location, new_thugs, new_civilians)
    if rules.overruns:
        free = 0
        for each in range(RING):
            free += room(s.places[each])
        if free == 0:
            lose(s, rules, Ending.OVERRUN)
    return thugs - new_thugs, civilians - new_civilians


@kernel
def add_tokens(s: UnitedState, rules: UnitedRules, at: int, thugs: int, civilians: int, log: Log) -> None:
    thugs, civilians = fill_slots(s, rules, at, thugs, civilians, log)
    if thugs + civilians:
        emit(log, Event.OVERFLOW, NONE, s.places[at].location, thugs + civilians)
        frame = begin(s, Task.OVERFLOW, 0, NONE, thugs + civilians)
        frame.here, frame.thugs, frame.civilians = at, thugs, civilians


@kernel
def spill(s: UnitedState, rules: UnitedRules, at: int, thugs: int, civilians: int, log: Log) -> None:
    for steps in range(1, RING):
        if thugs + civilians:
            thugs, civilians = fill_slots(s, rules, clockwise(at, steps), thugs, civilians, log)


@kernel
def move_track(s: UnitedState, rules: UnitedRules, steps: int, log: Log) -> None:
    if steps and rules.track_limit:
        s.track = min(max(s.track + steps, 0), MOST)
        emit(log, Event.TRACK, NONE, s.track)
        if s.track >= rules.track_limit:
            lose(s, rules, Ending.TRACK)


@kernel
def _take_crisis(s: UnitedState, rules: UnitedRules, count: int) -> int:
    """As many as the pool can give. Needing more than it has loses the game."""
    left = (rules.crisis_pool if rules.crisis_pool else MOST) - s.crisis_on_locations - s.crisis_on_heroes
    if count > left and rules.crisis_pool:
        lose(s, rules, Ending.CRISIS_POOL)
    elif count > left:
        outgrow(s)
    return min(count, left)


@kernel
def place_crisis(s: UnitedState, rules: UnitedRules, at: int, count: int, log: Log) -> None:
    count = _take_crisis(s, rules, count)
    if count > 0:
        s.places[at].crisis += count
        s.crisis_on_locations += count
        emit(log, Event.CRISIS_PLACED, NONE, s.places[at].location, count)
        if 0 < rules.crisis_limit <= s.crisis_on_locations:
            lose(s, rules, Ending.CRISIS)


@kernel
def give_crisis(s: UnitedState, rules: UnitedRules, hero: int, count: int, log: Log) -> None:
    count = _take_crisis(s, rules, count)
    if count > 0:
        s.heroes[hero].crisis += count
        s.crisis_on_heroes += count
        tell(s, rules, log, Event.CRISIS_GIVEN, hero, 0, count)


@kernel
def remove_crisis(s: UnitedState, rules: UnitedRules, team: int, at: int, log: Log) -> None:
    s.places[at].crisis -= 1
    s.crisis_on_locations -= 1
    emit(log, Event.CRISIS_REMOVED, NONE, s.places[at].location)
    credit(s, rules, team, Goal.CRISIS, 1, log)


@kernel
def defeat_thugs(s: UnitedState, rules: UnitedRules, hero: int, at: int, count: int, log: Log) -> None:
    s.places[at].thugs -= count
    s.efforts[at].one_thug = 0
    tell(s, rules, log, Event.DEFEATS, hero, s.places[at].location, count)
    credit(s, rules, rules.team_of[hero], Goal.THUGS, count, log)


@kernel
def rescue(s: UnitedState, rules: UnitedRules, hero: int, at: int, count: int, log: Log) -> None:
    s.places[at].civilians -= count
    s.efforts[at].rescue = 0
    tell(s, rules, log, Event.RESCUES, hero, s.places[at].location, count)
    credit(s, rules, rules.team_of[hero], Goal.CIVILIANS, count, log)


@inline
def thug_health_left(s: UnitedState, at: int) -> int:
    """Of the most wounded Thug there."""
    return max(1 + s.places[at].hindrances.thug_health - s.efforts[at].every_thug - s.efforts[at].one_thug, 1)


@kernel
def hit_thug(s: UnitedState, rules: UnitedRules, hero: int, at: int, damage: int, log: Log) -> None:
    if damage >= thug_health_left(s, at):
        defeat_thugs(s, rules, hero, at, 1, log)
    else:
        s.efforts[at].one_thug += damage
        emit(log, Event.THREAT_ACTS, NONE, s.places[at].threat)


@inline
def lift_threat(s: UnitedState, at: int) -> None:
    place = s.places[at]
    place.threat, place.needs = NONE, 0
    clear(place.hindrances)


@inline
def henchman_in(s: UnitedState, rules: UnitedRules, at: int) -> bool:
    return s.places[at].threat != NONE and rules.threats[s.places[at].threat].henchman


@kernel
def work_on_threat(
    s: UnitedState, rules: UnitedRules, hero: int, at: int, symbol: int, count: int, log: Log
) -> None:
    """Fill slots of a Threat, or damage a Henchman."""
    place, team = s.places[at], rules.team_of[hero]
    threat, count = place.threat, min(count, held(place.needs, symbol))
    place.needs -= count * one(symbol)
    mission = NONE
    if rules.threats[threat].henchman:
        tell(s, rules, log, Event.HENCHMAN_HIT, hero, threat, total(place.needs))
        mission = open_mission(s, rules, team, Goal.HENCHMAN, threat)
        if mission != NONE and rules.mode == Mode.GALACTUS:
            score(s, rules, team, count, log)
    else:
        tell(s, rules, log, Event.THREAT_WORKED, hero, threat, total(place.needs))
    if place.needs == 0:
        lift_threat(s, at)
        put_on_top(s, s.cleared_threats, threat)
        emit(log, Event.THREAT_CLEARED, NONE, threat)
        if mission != NONE:
            complete(s, rules, team, mission, log)
        if mission == NONE or rules.mode != Mode.GALACTUS:
            credit(s, rules, team, Goal.THREATS, 1, log)


@kernel
def fell_villain(s: UnitedState, rules: UnitedRules, villain: int, team: int, log: Log) -> None:
    """A Herald's token leaves its slot at once. The last Villain stays for a team's Overkill."""
    s.villains[villain].health = 0
    emit(log, Event.VILLAIN_FALLS, NONE, rules.foes[villain].row)
    if count_bits(s.alive) > 1:
        s.alive &= ~(1 << villain)
        kept = 0
        for slot in range(count_bits(s.alive) + 1):
            if s.lineup[slot] != villain:
                s.lineup[kept] = s.lineup[slot]
                kept += 1
    elif rules.teams:
        s.last_blow = team
    else:
        win(s, rules, Ending.VILLAIN_DEFEATED, team)


@kernel
def hit_villain(s: UnitedState, rules: UnitedRules, hero: int, villain: int, damage: int, log: Log) -> None:
    foe, team = s.villains[villain], rules.team_of[hero]
    lost = min(damage, foe.health)
    foe.health -= lost
    tell(s, rules, log, Event.HITS, hero, rules.foes[villain].row, foe.health)
    score(s, rules, team, damage if rules.teams and count_bits(s.alive) == 1 else lost, log)
    if lost and foe.health == 0:
        if rules.villain_seat == NONE or s.villain_turn:
            fell_villain(s, rules, villain, team, log)
        else:
            begin(s, Task.LAST_HEALTH, 0, hero, 1).villain = villain


@kernel
def burn_villain(s: UnitedState, rules: UnitedRules, villain: int, damage: int, log: Log) -> None:
    """Damage from another Villain needs no Missions, and scores for nobody."""
    foe = s.villains[villain]
    foe.health = max(foe.health - damage, 0)
    emit(log, Event.BURNS, NONE, rules.foes[villain].row, foe.health)
    if foe.health == 0:
        fell_villain(s, rules, villain, s.initiative, log)


@kernel
def relocate(s: UnitedState, rules: UnitedRules, hero: int, to: int, log: Log) -> None:
    s.efforts[s.heroes[hero].at].leaving = 0
    s.heroes[hero].at = to
    tell(s, rules, log, Event.MOVES, hero, s.places[to].location)
