"""Advancing, climbing, placing, pushing and throwing."""

import math

import pytest

from crisis_protocol.positions import RADIUS, Position, duel
from evenodds.games.crisis_protocol.state import Choice

SHORT, MEDIUM = 3.375 + 2 * RADIUS, 5 + 2 * RADIUS


def furthest(game, x, y):
    return pytest.approx(max(math.dist((x, y), spot[:2]) for spot in game.spots()), abs=0.01)


def mover(name, spot, terrain=(), foe=(34, 34)):
    game = Position({name: spot}, {"xan": foe}, terrain)
    game.activate(name)
    return game


@pytest.mark.parametrize(("name", "inches"), [("ann", 6.378), ("black-widow", 8.628), ("ultron", 6.969)])
def test_an_advance_goes_the_tool_and_a_base_further(name, inches):
    assert furthest(mover(name, (18, 3)), 18, 3) == inches


def test_slow_advances_with_the_short_tool():
    game = mover("black-widow", (18, 3))
    game.give("black-widow", "slow")
    assert furthest(game, 18, 3) == 4.753


def test_larger_terrain_is_climbed_at_short_speed_or_walked_round():
    spots = mover("ann", (9.5, 6.3), ["truck-1"]).spots()
    beyond = [(x, y, climbs) for x, y, climbs in spots if y > 7.25 and 8 < x < 11]
    assert beyond
    assert all(climbs and math.dist((x, y), (9.5, 6.3)) <= SHORT for x, y, climbs in beyond)


def test_the_tool_bends_round_a_corner():
    game = mover("ann", (23, 6.3), ["kiosk-1"], foe=(23.2, 20))
    behind = [(x, y) for x, y, climbs in game.spots() if not climbs and y > 11.2 and x > 22.3]
    assert behind
    assert all(math.dist(spot, (23, 6.3)) < MEDIUM for spot in behind)


def test_flight_crosses_any_terrain_at_full_speed():
    game = mover("iron-man", (10, 6.3), ["truck-1"])
    game.move_toward(10, 13)
    assert game.at("iron-man") == (10, 12.68)


def test_a_move_can_end_in_range_of_an_objective_or_an_enemy_or_in_cover():
    spots = mover("ann", (13, 11), ["car-1"], foe=(13, 26)).spots()
    assert any(math.dist(spot[:2], (18, 10)) <= 1.5 + RADIUS for spot in spots)
    assert any(9.9 < math.dist(spot[:2], (13, 26)) - 2 * RADIUS <= 10 for spot in spots)
    assert any(spot[:2] == pytest.approx((12.75, 17 - RADIUS), abs=0.05) for spot in spots)
    assert any(y < 5 for _, y, _ in spots)


def test_only_the_active_character_acts():
    game = Position({"ann": (2, 2), "ben": (30, 2)}, {"xan": (32, 2)})
    game.activate("ann")
    assert not game.offered(Choice.ACTIVATE) and not game.offered(Choice.ATTACK)
    assert furthest(game, 2, 2) == MEDIUM


def test_a_place_reaches_its_range_and_a_base_further_over_anything():
    game = mover("spectacular-spider-man", (10, 6.3), ["truck-1"])
    game["spectacular-spider-man"].power = 2
    game.use("Web-Slinger")
    assert furthest(game, 10, 6.3) == 6 + 2 * RADIUS


def pushed(target, others=None, terrain=()):
    game = Position({"iron-man": (target[0] - 3, target[1])}, {"xan": target, **(others or {})}, terrain)
    game.activate("iron-man")
    game.attack("iron-man-repulsor-blast", "xan", "wild blank blank blank", "block")
    return game


def test_a_push_away_keeps_within_the_wedge_and_goes_the_whole_tool():
    game = pushed((5, 30))
    assert len(game.offered(Choice.AIM)) == 3
    game.aim(1, 0)
    assert game.at("xan") == (5 + SHORT, 30)


@pytest.mark.parametrize(
    ("start", "others", "terrain", "end"),
    [
        ((5, 30), {"yul": (8, 30)}, (), 8 - 2 * RADIUS),
        ((12, 11), None, ["lamppost-1"], 14.625 - RADIUS),
        ((33, 30), None, (), 36 - RADIUS),
    ],
)
def test_a_push_stops_unhurt_at_a_base_terrain_or_the_edge(start, others, terrain, end):
    game = pushed(start, others, terrain)
    game.aim(1, 0)
    assert (game.at("xan"), game["xan"].damage) == ((end, start[1]), 0)


def thrown(target, others=None, terrain=(), **options):
    game = Position(
        {"captain-marvel": (target[0], target[1] - 2)}, {"xan": target, **(others or {})}, terrain, **options
    )
    game["captain-marvel"].power = 3
    game.activate("captain-marvel")
    game.use("Danvers' Special")
    game.branch(0)
    return game


@pytest.mark.parametrize(("dodge", "damage"), [("blank", 3), ("block", 2), ("crit wild", 1)])
def test_a_thrown_character_takes_one_and_the_character_it_hits_dodges_three(dodge, damage):
    game = thrown((5, 30), {"yul": (10, 30)})
    game.dice(1, dodge)
    game.aim(1, 0)
    assert (game["xan"].damage, game["yul"].damage, game["yul"].power) == (1, damage, 1 + damage)


def test_the_older_collision_rule_goes_by_size():
    game = thrown(
        (5, 30), {"yul": (10, 30)}, rows={"characters": {"xan": {"size": 1}}}, collision_by_size=True
    )
    game.dice(1, "blank")
    game.aim(1, 0)
    assert game["yul"].damage == 2


@pytest.mark.parametrize(
    ("feature", "start", "stands"), [("lamppost-1", (11, 11), False), ("car-1", (7, 18), True)]
)
def test_a_thrown_character_destroys_only_smaller_terrain(feature, start, stands):
    game = thrown(start, terrain=[feature])
    game.aim(1, 0)
    assert (game["xan"].damage, bool(game.s.standing_terrain)) == (1, stands)


def test_a_throw_passes_over_the_thrower_and_the_edge_does_no_damage():
    game = thrown((5, 5))
    game.aim(0, -1)
    assert (game.at("xan"), game["xan"].damage) == ((5, RADIUS), 0)


def test_thrown_terrain_is_destroyed_and_whoever_stood_on_it_drops_unhurt():
    game = Position({"ultron": (13, 14)}, {"xan": (13, 18), "yul": (18, 14)}, ["car-1"])
    game["ultron"].power = 3
    game.activate("ultron")
    game.use("Kinetic Field Generator")
    game.table.play(*game.offered(Choice.TERRAIN)[0])
    game.dice(1, "block")
    game.aim(1, 0)
    assert (game.s.standing_terrain, game["xan"].on, game["xan"].damage, game["yul"].damage) == (0, -1, 0, 2)


def test_brace_for_impact_spares_both_colliding_characters():
    game = thrown((5, 30), {"yul": (10, 30)}, tactics_2=["brace-for-impact"])
    game.aim(1, 0)
    game.use("Brace for Impact")
    game.use("Brace for Impact")
    assert [(game[name].damage, game[name].power) for name in ("xan", "yul")] == [(0, 0), (0, 0)]


def test_metal_mind_is_not_pushed_by_an_enemy_superpower():
    game = duel("spider-man", "ultron-metal-tyrant", apart=6)
    game.place("ultron-drones", 30, 2)
    game["spider-man"].power = 2
    assert not game.uses("Web Line")
