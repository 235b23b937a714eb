"""Missions, the teams' scores, and the end of the game."""

from evenodds.engine.compiling import inline, kernel
from evenodds.engine.events import Log, emit
from evenodds.engine.primitives import copy, lowest_bit
from evenodds.engine.state import finish
from evenodds.games.united.cards import draw_cards
from evenodds.games.united.events import Event
from evenodds.games.united.frames import announce
from evenodds.games.united.ring import first_without_threat, ledger
from evenodds.games.united.state import (
    NONE,
    RING,
    VILLAIN_SIDE,
    Ending,
    Goal,
    Mode,
    UnitedRules,
    UnitedState,
)
from evenodds.games.united.symbols import ATTACK, one
from evenodds.games.united.words import When
from evenodds.kit.limits import limited
from evenodds.kit.piles import take
from evenodds.kit.sets import has


@kernel
def lose(s: UnitedState, rules: UnitedRules, ending: int) -> None:
    if s.last_blow == NONE:
        finish(s, ending, 0 if rules.villain_seat == NONE else 1 << VILLAIN_SIDE)


@kernel
def win(s: UnitedState, rules: UnitedRules, ending: int, team: int) -> None:
    """Between teams the higher score wins, and a tie goes to the team that ended the game."""
    if rules.teams and s.teams[1 - team].score > s.teams[team].score:
        team = 1 - team
    finish(s, ending, 1 << team)


@inline
def score(s: UnitedState, rules: UnitedRules, team: int, points: int, log: Log) -> None:
    s.teams[team].score = limited(s, s.teams[team].score + points)
    if rules.teams:
        emit(log, Event.SCORES, NONE, team + 1, points, s.teams[team].score)


@kernel
def place_threat(s: UnitedState, rules: UnitedRules, at: int, threat: int, needs: int, log: Log) -> None:
    place = s.places[at]
    place.threat, place.needs = threat, needs
    copy(place.hindrances, rules.threats[threat].hindrances)
    emit(log, Event.THREAT_PLACED, NONE, threat, place.location)


@kernel
def open_mission(s: UnitedState, rules: UnitedRules, team: int, goal: int, henchman: int = NONE) -> int:
    """The position of an active Mission with this goal, or NONE."""
    missions = ledger(s, rules, team).open_missions
    while missions:
        at = lowest_bit(missions)
        mission = rules.missions[s.missions[at]]
        if mission.goal == goal and mission.henchman == henchman:
            return at
        missions &= missions - 1
    return NONE


@kernel
def credit(s: UnitedState, rules: UnitedRules, team: int, goal: int, count: int, log: Log) -> None:
    """Put tokens on the Mission that counts them. With none active, they are only discarded."""
    at = open_mission(s, rules, team, goal)
    if at == NONE:
        return
    progress, size = ledger(s, rules, team).progress, rules.missions[s.missions[at]].count
    count = min(count, size - progress[at])
    progress[at] += count
    if rules.mode == Mode.GALACTUS:
        score(s, rules, team, 2 * count if goal == Goal.PAIRS else count, log)
    if progress[at] == size:
        complete(s, rules, team, at, log)


@kernel
def _mark_done(s: UnitedState, rules: UnitedRules, team: int, at: int, log: Log) -> None:
    book = ledger(s, rules, team)
    book.open_missions &= ~(1 << at)
    book.missions_done += 1
    emit(log, Event.MISSION_DONE, NONE, s.missions[at], s.rounds)
    if book.missions_done >= rules.pressure_after and not s.under_pressure:
        s.under_pressure = True
        emit(log, Event.PRESSURE, NONE)


@kernel
def complete(s: UnitedState, rules: UnitedRules, team: int, at: int, log: Log) -> None:
    _mark_done(s, rules, team, at, log)
    if rules.mode == Mode.GALACTUS:
        reveal_mission(s, rules, team, log)
        return
    if s.teams[team].missions_done == rules.vulnerable_after:
        emit(log, Event.VULNERABLE, NONE)
    if s.teams[team].missions_done == rules.draw_after:
        for hero in range(rules.hero_count):
            if has(s.standing & rules.members[team], hero):
                draw_cards(s, rules, hero, 1, log)


@kernel
def _recall_herald(s: UnitedState, rules: UnitedRules, threat: int, health: int, log: Log) -> bool:
    """See that a Mission's Herald is in play. False if it was defeated and cannot return."""
    for at in range(RING):
        if s.places[at].threat == threat:
            if not rules.heralds_keep_damage:
                s.places[at].needs = rules.threats[threat].needs
            return True
    at = first_without_threat(s)
    if at == NONE or not rules.heralds_return:
        return False
    take(s.cleared_threats, threat)
    place_threat(s, rules, at, threat, health * one(ATTACK), log)
    announce(s, rules, When.THREAT_PLACED, NONE, at)
    return True


@kernel
def reveal_mission(s: UnitedState, rules: UnitedRules, team: int, log: Log) -> None:
    """Turn up the next Stop Galactus Mission. With none left, he is stopped."""
    book = s.teams[0]
    while book.missions_done < rules.mission_count:
        at = book.missions_done
        mission = rules.missions[s.missions[at]]
        book.open_missions = 1 << at
        emit(log, Event.MISSION_REVEALED, NONE, s.missions[at])
        if mission.goal != Goal.HENCHMAN or _recall_herald(
            s, rules, mission.henchman, mission.return_health, log
        ):
            return
        _mark_done(s, rules, team, at, log)
    score(s, rules, team, rules.last_mission_bonus, log)
    win(s, rules, Ending.GALACTUS_STOPPED, team)
