"""The Coming of Galactus, alone and Team vs Team."""

import pytest

from evenodds.games.united.game import GAME
from evenodds.games.united.state import CIVILIAN, NONE, THREAT, THUG, Choice, Ending
from evenodds.games.united.symbols import from_letters
from united.positions import Position, dealt

CONTINENTS = ["asia", "africa", "europe", "south-america", "north-america", "oceania"]
CONVINCE, NULLIFIER = "convince-galactus", "steal-the-ultimate-nullifier"


def keys(table, name, rows):
    return [table.names[name][row] for row in rows]


def ring(table):
    return keys(table, "locations", [place.location for place in table.state.places])


def test_eight_missions_are_shuffled_with_convince_galactus_last_and_one_revealed():
    decks = {tuple(keys(t, "missions", t.state.missions[:8])) for t in map(dealt, ["galactus"] * 4, range(4))}
    assert len(decks) == 4
    assert {(len(set(deck)), deck[-1]) for deck in decks} == {(8, CONVINCE)}
    assert dealt().state.teams[0].open_missions == 1


def test_the_continents_lie_in_order_unless_shuffled():
    assert ring(dealt()) == CONTINENTS
    shuffled = ring(dealt(shuffle_ring=True))
    assert shuffled != CONTINENTS
    assert sorted(shuffled) == sorted(CONTINENTS)


def test_six_threats_are_dealt_and_the_two_new_heralds_set_aside():
    table = dealt()
    assert table.rules.dealt_threats.count == 6
    assert NONE not in [place.threat for place in table.state.places]
    assert keys(table, "threats", table.state.spare_threats.cards[:2]) == ["new-herald"] * 2


@pytest.mark.parametrize(("preset", "removed"), [("galactus", 6), ("galactus-teams", 12)])
def test_master_plans_are_removed_unseen(preset, removed):
    s = dealt(preset).state
    assert (s.removed_plans.count, s.plans.count + 1) == (removed, 24 - removed)


def test_the_heroes_start_on_their_continent_and_galactus_faces_it():
    starts = [line for line in dealt(continent="South America").story() if " starts in " in line]
    assert len(starts) == 4
    assert all(line.endswith("South America.") for line in starts)


def test_galactus_cannot_be_damaged():
    p = Position("galactus")
    p.mission_deck(CONVINCE, done=7)
    p.stand(3)
    p.turn("A")
    assert not p.can_hit()


def test_galactus_turns_clockwise_and_is_in_the_location_that_he_faces():
    p = Position("galactus")
    p.put(5, threat="world-engine")
    p.stand(0, 5, 3)
    p.villain_turn("galactus-4")
    assert (p.state.villains[0].at, p.state.places[5].crisis, p.damage_taken()) == (5, 2, [0, 1, 0])


def test_tokens_count_only_while_their_mission_is_active_and_the_next_is_revealed_at_once():
    p = Position("galactus")
    p.mission_deck("contain-riots", "calm-down-civilians")
    p.state.teams[0].progress[0] = 5
    p.put(0, thugs=2, civilians=2)
    p.turn("AAHH")
    p.heroic(CIVILIAN)
    p.attack(THUG, 2)
    p.heroic(CIVILIAN)
    assert (p.state.teams[0].missions_done, p.state.teams[0].progress[:2]) == (1, [6, 1])


def test_a_pair_spends_both_linked_actions_of_one_turn_and_does_nothing_else():
    p = Position("galactus")
    p.mission_deck(NULLIFIER)
    p.put(0, civilians=1)
    p.turn("MMH")
    p.do(Choice.PAIR)
    assert (p.state.teams[0].progress[0], p.here(), p.state.places[0].civilians) == (1, 0, 1)
    assert not p.can(Choice.PAIR)
    p.turn("H", hero=1)
    assert not p.can(Choice.PAIR)


@pytest.mark.parametrize("ruling", [True, False])
def test_wilds_and_tokens_may_pay_for_a_pair(ruling):
    p = Position("galactus", wilds_pay_pairs=ruling)
    p.mission_deck(NULLIFIER)
    p.player(0).tokens = from_letters("M")
    p.turn("W")
    assert p.can(Choice.PAIR) == ruling
    if ruling:
        p.do(Choice.PAIR)
        assert (p.tokens(0), p.frame.symbols) == ("", 0)


def test_three_pairs_on_the_last_mission_win():
    p = Position("galactus")
    p.mission_deck(CONVINCE, done=7)
    p.turn("AAAHHH")
    for _ in range(3):
        assert p.playing
        p.do(Choice.PAIR)
    assert (p.state.ending, p.state.winners) == (Ending.GALACTUS_STOPPED, 1)


def test_defeating_a_herald_completes_its_mission_and_the_third_brings_pressure():
    p = Position("galactus")
    p.mission_deck("defeat-terrax", "contain-riots", done=2)
    p.put(0, threat="terrax", left="A")
    p.turn("A")
    p.attack(THREAT)
    assert (p.state.teams[0].missions_done, p.state.under_pressure, p.hands) == (3, True, [3, 3, 3])


def test_a_new_herald_goes_to_the_first_location_without_a_threat_from_the_one_faced():
    p = Position("galactus")
    p.put(3, threat="guard-robots")
    for _ in range(3):
        p.villain_turn("galactus-9")
    assert [p.left(at) for at in range(6)] == [0, 0, 0, 3, 4, 4]
    p.villain_turn("galactus-2")
    assert p.left(4) == 4


def test_no_new_herald_comes_while_every_location_has_a_threat():
    p = Position("galactus")
    for at in range(6):
        p.put(at, threat="guard-robots")
    p.villain_turn("galactus-9")
    assert p.state.spare_threats.count == 2


def test_silver_surfer_replaces_one_heralds_threat_and_mission():
    table = dealt("galactus-surfer", surfer_replaces="terrax")
    threats = keys(table, "threats", [place.threat for place in table.state.places])
    missions = keys(table, "missions", table.state.missions[: table.rules.mission_count])
    assert ("silver-surfer" in threats, "terrax" in threats) == (True, False)
    assert ("defeat-silver-surfer" in missions, "defeat-terrax" in missions, len(missions)) == (
        True,
        False,
        8,
    )


def before_the_surfers_mission(**options):
    p = Position("galactus-surfer", **options)
    p.mission_deck("contain-riots", "defeat-silver-surfer", NULLIFIER)
    p.state.teams[0].progress[0] = 5
    p.put(3, threat="guard-robots")
    p.put(0, thugs=1)
    p.turn("A")
    return p


def test_a_defeated_silver_surfer_returns_with_three_health():
    p = before_the_surfers_mission()
    p.attack(THUG)
    assert (p.state.places[4].threat, p.left(4)) == (p.number("threats", "silver-surfer"), 3)


def test_a_herald_that_cannot_return_gives_its_mission_away():
    crowded, ruled = before_the_surfers_mission(), before_the_surfers_mission(heralds_return=False)
    for at in range(6):
        crowded.put(at, thugs=1, threat="world-engine")
    for p in (crowded, ruled):
        p.attack(THUG)
        assert p.state.teams[0].missions_done == 2


def test_too_much_crisis_loses():
    p = Position("galactus")
    p.put(0, crisis=17)
    p.villain_turn("galactus-1")
    assert p.state.ending == Ending.CRISIS


def test_teams_start_two_locations_from_galactus_on_either_side():
    starts = [line.partition(" starts in ")[2] for line in dealt("galactus-teams", continent="asia").story()]
    galactus, *heroes = filter(None, starts)
    assert galactus == "Asia."
    assert {tuple(heroes[::2]), tuple(heroes[1::2])} == {("Europe.",) * 2, ("North America.",) * 2}


def scores(p):
    return [team.score for team in p.state.teams]


@pytest.mark.parametrize(
    ("mission", "points"),
    [("contain-riots", 1), ("calm-down-civilians", 2), ("defeat-nova", 3), (NULLIFIER, 0)],
)
def test_a_team_scores_only_what_the_active_mission_asks_for(mission, points):
    p = Position("galactus-teams")
    p.mission_deck(mission)
    p.put(0, thugs=1, civilians=2, threat="nova")
    p.turn("AAAAHH", hero=1)
    p.attack(THUG)
    p.heroic(CIVILIAN, 2)
    p.attack(THREAT, 3)
    assert scores(p) == [0, points]


@pytest.mark.parametrize(("rival", "winner"), [(6, 0), (5, 1), (4, 1)])
def test_a_pair_scores_two_the_last_mission_three_and_a_tie_goes_to_its_team(rival, winner):
    p = Position("galactus-teams")
    p.mission_deck(CONVINCE, done=7)
    p.state.teams[0].progress[7], p.state.teams[0].score = 2, rival
    p.turn("AH", hero=1)
    p.do(Choice.PAIR)
    assert (scores(p), p.state.winners) == ([rival, 5], 1 << winner)


@pytest.mark.parametrize("ruling", [True, False])
def test_a_herald_keeps_the_damage_from_before_its_mission(ruling):
    p = Position("galactus", heralds_keep_damage=ruling)
    p.mission_deck("contain-riots", "defeat-terrax")
    p.state.teams[0].progress[0] = GAME.built_in.missions["contain-riots"].count - 1
    p.put(0, thugs=1), p.put(2, threat="terrax", left="A")
    p.turn("A")
    p.attack(THUG)
    assert p.left(2) == (1 if ruling else GAME.built_in.threats["terrax"].health)
