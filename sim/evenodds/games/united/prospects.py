"""How a game stands: for search, for the record of standings, and for the result row."""

from evenodds.engine.compiling import kernel
from evenodds.games.united.ring import ledger, room
from evenodds.games.united.state import (
    HEROES,
    NONE,
    RING,
    SOLO_HEROES,
    Goal,
    Mode,
    UnitedRow,
    UnitedRules,
    UnitedState,
)
from evenodds.games.united.symbols import total
from evenodds.kit.sets import has

WHOLE = 1000
MISSION_SHARE = 700  # of the way to beating a Villain; damage is the rest
FREE_SLOTS_AT_EASE = 14
EVEN_ODDS_WIDTH = 150.0
POINT = 60.0  # of a team's lead, against EVEN_ODDS_WIDTH


@kernel
def _mission_share(s: UnitedState, rules: UnitedRules, team: int, at: int) -> int:
    mission = rules.missions[s.missions[at]]
    if mission.goal == Goal.HENCHMAN:
        for each in range(RING):
            if s.places[each].threat == mission.henchman:
                return WHOLE - WHOLE * total(s.places[each].needs) // total(
                    rules.threats[mission.henchman].needs
                )
    return WHOLE * ledger(s, rules, team).progress[at] // mission.count


@kernel
def progress(s: UnitedState, rules: UnitedRules, team: int) -> int:
    """Thousandths of the way to winning."""
    book = ledger(s, rules, team)
    best = second = 0
    for at in range(rules.mission_count):
        if has(book.open_missions, at):
            share = _mission_share(s, rules, team, at)
            best, second = max(best, share), max(second, min(best, share))
    done = WHOLE * book.missions_done + best + second
    if rules.mode == Mode.GALACTUS:
        return done // rules.mission_count
    needed = WHOLE * max(rules.vulnerable_after, 1)
    if book.missions_done == rules.vulnerable_after - 1:
        done -= second
    health = full = 0
    for villain in range(rules.foe_count):
        health += s.villains[villain].health
        full += rules.foes[villain].health
    return MISSION_SHARE * min(done, needed) // needed + (WHOLE - MISSION_SHARE) * (full - health) // full


@kernel
def peril(s: UnitedState, rules: UnitedRules) -> int:
    """Thousandths of the way to the nearest loss."""
    plans = rules.plan_count - rules.plans_removed
    worst = WHOLE * (plans - s.plans.count - s.plan_hand.count) // (plans + 1)
    if rules.track_limit:
        worst = max(worst, WHOLE * s.track // rules.track_limit)
    if rules.crisis_limit:
        worst = max(worst, WHOLE * s.crisis_on_locations // rules.crisis_limit)
    if rules.crisis_pool:
        worst = max(worst, WHOLE * (s.crisis_on_locations + s.crisis_on_heroes) // (rules.crisis_pool + 1))
    if rules.overruns:
        free = 0
        for at in range(RING):
            free += room(s.places[at])
        worst = max(worst, WHOLE - WHOLE * free // FREE_SLOTS_AT_EASE)
    return worst


@kernel
def _odds(lead: float) -> float:
    return 0.5 + 0.5 * lead / (abs(lead) + EVEN_ODDS_WIDTH)


@kernel
def evaluate(s: UnitedState, rules: UnitedRules, seat: int) -> float:
    """The race between the Heroes' progress and the Villain's, and between teams their scores."""
    team = rules.side[seat] if rules.teams else 0
    ahead = progress(s, rules, team)
    rival = progress(s, rules, 1 - team) if rules.teams else 0
    heroes = _odds(max(ahead, rival) - peril(s, rules) + EVEN_ODDS_WIDTH)
    if rules.teams:
        return heroes * _odds(POINT * (s.teams[team].score - s.teams[1 - team].score) + ahead - rival)
    return 1.0 - heroes if seat == rules.villain_seat else heroes


@kernel
def standing(s: UnitedState, rules: UnitedRules, seat: int) -> int:
    """A team's score; otherwise the percentage of the way to that side's win."""
    if rules.teams:
        return s.teams[rules.side[seat]].score
    return (peril(s, rules) if seat == rules.villain_seat else progress(s, rules, 0)) // 10


@kernel
def outcome(s: UnitedState, rules: UnitedRules, row: UnitedRow) -> None:
    row.villain, row.kos, row.track = rules.villain, s.kos, s.track
    row.missions = max(s.teams[0].missions_done, s.teams[1].missions_done)
    row.crisis, row.plans_left = s.crisis_on_locations + s.crisis_on_heroes, s.plans.count + s.plan_hand.count
    row.initiative = s.first_initiative
    for villain in range(rules.foe_count):
        row.villain_health += s.villains[villain].health
    for seat in range(HEROES):
        plays_hero = seat < rules.players and seat != rules.villain_seat
        row.hero[seat] = s.heroes[seat].first_row if plays_hero else NONE
        row.score[seat] = standing(s, rules, seat) if seat < rules.players else 0
    row.second_hero = s.heroes[1].first_row if rules.solo else NONE
    row.third_hero = s.heroes[SOLO_HEROES - 1].first_row if rules.solo else NONE
