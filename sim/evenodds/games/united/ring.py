"""The ring of Locations, and who stands where. Nothing here changes the game."""

from evenodds.engine.compiling import inline, kernel
from evenodds.games.united.state import (
    NONE,
    RING,
    TEAMS,
    Mode,
    Place,
    Team,
    UnitedRules,
    UnitedState,
)
from evenodds.kit.sets import has


@inline
def clockwise(place: int, steps: int) -> int:
    """For 0 to RING steps."""
    return place + steps - RING if place + steps >= RING else place + steps


@inline
def beside(place: int, side: int) -> int:
    """The three places of a Master Plan card's tokens: counter-clockwise of this one, itself, and clockwise."""
    return clockwise(clockwise(place, RING - 1), side)


@inline
def opposite(place: int) -> int:
    return clockwise(place, RING // 2)


@inline
def neighbours(place: int) -> int:
    return 1 << clockwise(place, 1) | 1 << clockwise(place, RING - 1)


@inline
def distance(start: int, end: int) -> int:
    gap = abs(start - end)
    return min(gap, RING - gap)


@inline
def room(place: Place) -> int:
    return place.slots - place.thugs - place.civilians


@inline
def heroes_in(s: UnitedState, rules: UnitedRules, places: int) -> int:
    """The standing Heroes in these places."""
    found = 0
    for hero in range(rules.hero_count):
        found |= (places >> s.heroes[hero].at & 1) << hero
    return found & s.standing


@inline
def villains_in(s: UnitedState, rules: UnitedRules, place: int) -> int:
    found = 0
    for villain in range(rules.foe_count):
        if s.villains[villain].at == place:
            found |= 1 << villain
    return found & s.alive


@inline
def villains_places(s: UnitedState, rules: UnitedRules) -> int:
    places = 0
    for villain in range(rules.foe_count):
        places |= int(has(s.alive, villain)) << s.villains[villain].at
    return places


@kernel
def first_without_threat(s: UnitedState) -> int:
    """Clockwise from the Villain's Location, or NONE."""
    for steps in range(RING):
        place = clockwise(s.villains[s.lineup[0]].at, steps)
        if s.places[place].threat == NONE:
            return place
    return NONE


@inline
def ledger(s: UnitedState, rules: UnitedRules, team: int) -> Team:
    """Where a team's Missions are kept. Against Galactus both teams work on the same ones."""
    return s.teams[0 if rules.mode == Mode.GALACTUS else team]


@inline
def exposed(s: UnitedState, rules: UnitedRules, team: int) -> bool:
    """Whether this team can damage Villains."""
    return (
        rules.mode != Mode.GALACTUS
        and s.teams[team].missions_done >= rules.vulnerable_after
        and not (rules.shielded and s.crisis_on_locations > 0)
    )


@inline
def next_hero(rules: UnitedRules, hero: int) -> int:
    """The team-mate who plays after this Hero. Teams sit alternately."""
    following = hero + (TEAMS if rules.teams else 1)
    return following if following < rules.hero_count else rules.team_of[hero]


@inline
def cards_until_villain(s: UnitedState, rules: UnitedRules) -> int:
    """Hero turns that are still to start before the Villain's next."""
    interval = rules.pressure_interval if s.under_pressure else rules.interval
    return interval * (TEAMS if rules.teams else 1) + s.tempo - s.played
