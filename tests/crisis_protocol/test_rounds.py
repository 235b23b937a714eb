"""Turns, objectives, Cleanup and the ends of the game."""

import math

import pytest

from crisis_protocol.positions import RADIUS, Position, duel
from evenodds.games.crisis_protocol.components import INCH
from evenodds.games.crisis_protocol.state import Choice, Ending

TWO_EACH = {"ann": (2, 2), "ben": (4, 2)}, {"xan": (2, 34), "yul": (4, 34)}


def test_everyone_gains_one_power_a_round_up_to_ten():
    game = duel()
    game["xan"].power = 10
    game.finish_round()
    assert (game["ann"].power, game["xan"].power) == (2, 10)


def test_an_activation_has_two_actions_and_then_the_turn_passes():
    game = Position(*TWO_EACH)
    game.activate("ann")
    game.move_toward(2, 9)
    game.move_toward(2, 16)
    assert [each.kind for each in game.table.choices()] == [Choice.DONE]
    game.done()
    assert game.s.seat == 1


def test_a_player_may_pass_only_with_fewer_characters_to_activate():
    game = Position(*TWO_EACH)
    assert not game.offered(Choice.DONE)
    game = Position({"ann": (2, 2)}, TWO_EACH[1])
    game.done()
    game.activate("xan")
    game.done()
    assert game.offered(Choice.ACTIVATE) and not game.offered(Choice.DONE)


@pytest.mark.parametrize(("second", "holder"), [(TWO_EACH[1], 0), ({"xan": (2, 34)}, 1)])
def test_priority_passes_if_its_holder_activated_last(second, holder):
    game = Position(TWO_EACH[0], second)
    game.finish_round()
    assert (game.s.priority, game.s.seat) == (holder, holder)


def test_the_dazed_lose_their_activation_and_turn_to_the_injured_side():
    game = duel()
    game["xan"].damage = 3
    game.give("xan", "bleed")
    game.attack("ann-punch", "xan", "hit hit", "blank")
    game.done()
    assert game.s.rounds == 2
    assert (game["xan"].injured, game["xan"].damage, game["xan"].power, game.conditions("xan")) == (
        1,
        0,
        3,
        set(),
    )


def test_knocking_out_the_last_character_wins_at_once():
    game = duel()
    game["xan"].injured, game["xan"].damage, game.s.sides[1].points = 1, 2, 15
    game.attack("ann-punch", "xan", "hit hit", "blank")
    assert (game.s.ending, game.s.winners) == (Ending.WIPED_OUT, 0b01)


def test_points_decide_if_both_sides_are_wiped_out_together():
    game = duel("invincible-iron-man")
    iron_man = game["invincible-iron-man"]
    iron_man.injured, iron_man.damage, iron_man.power = 1, 6, 4
    game["xan"].injured, game.s.sides[1].points = 1, 2
    game.attack("invincible-iron-man-focused-unibeam", "xan", "crit hit hit hit hit", "blank")
    assert (game.s.ending, game.s.winners) == (Ending.WIPED_OUT, 0b10)


@pytest.mark.parametrize(
    ("injured", "points"),
    [((), (0, 1)), (("xan",), (0, 0)), (("xan", "yul"), (1, 0)), (("ann", "xan", "yul"), (0, 1))],
)
def test_the_most_healthy_contestants_secure_and_the_injured_count_only_without_them(injured, points):
    game = Position({"ann": (6, 16)}, {"xan": (6, 20), "yul": (4, 18)})
    for name in injured:
        game[name].injured = 1
    game.finish_round()
    assert game.points == points


@pytest.mark.parametrize(("distance", "points"), [(2.189, 1), (2.2, 0)])
def test_contesting_reaches_range_one_of_the_token(distance, points):
    game = Position({"ann": (6, 18 - distance)}, {"xan": (2, 34)})
    game.finish_round()
    assert game.points == (points, 0)


def test_the_dazed_do_not_contest():
    game = Position({"ann": (6, 16)}, {"xan": (6, 20)})
    game["xan"].damage = 3
    game.activate("ann")
    game.attack("ann-punch", "xan", "hit hit", "blank")
    game.done()
    assert game.points == (1, 0)


def holder(extract="struggle-for-the-cube-continues", spot=(10, 13), rolls="", name="ann", **options):
    game = Position({name: spot}, {"xan": (spot[0] + 3, spot[1])}, extract=extract, **options)
    game.activate(name)
    game.dice(0, rolls)
    game.interact(*spot)
    return game


def test_interacting_costs_a_power_and_no_action_and_a_held_token_scores():
    game = holder()
    assert (game["ann"].power, game.s.actions) == (0, 2)
    game.finish_round()
    assert (game.points, game["ann"].damage, game["ann"].power) == ((1, 0), 1, 2)  # the Cube burns, and pays


def test_a_dazed_holder_drops_its_token_where_the_opponent_chooses_within_range_two():
    game = holder()
    game["ann"].damage = 3
    game.done()
    game.activate("xan")
    game.attack("xan-punch", "ann", "hit hit", "blank")
    drops = game.offered(Choice.DROP)
    assert game.s.seat == 1
    assert max(math.dist((each.a / INCH, each.b / INCH), (10, 13)) for each in drops) == pytest.approx(
        3.5 + RADIUS, abs=0.01
    )
    game.table.play(*drops[0])
    assert (game["ann"].tokens, len(game.offered(Choice.INTERACT))) == (0, 1)


def test_a_character_holds_one_civilian_at_most():
    game = holder("skrulls-infiltrate-world-leadership", (18, 16), "wild")
    game["ann"].power = 5
    game.place("ann", 18, 20)
    assert not game.offered(Choice.INTERACT)


def test_a_skrull_lets_the_opponent_push_a_character_who_rolls_no_crit_or_wild():
    game = holder("skrulls-infiltrate-world-leadership", (18, 16), "hit")
    assert (game.s.seat, len(game.offered(Choice.AIM))) == (1, 8)


def test_a_senators_holder_moves_once():
    game = holder("mutant-extremists-target-us-senators", (13, 16))
    game.move_toward(13, 2)
    assert game.s.actions == 1 and not game.spots()


def test_three_cures_score_six_and_knock_their_holder_out():
    game = Position({"ann": (6, 18), "ben": (2, 2)}, {"xan": (2, 34)}, extract="deadly-legacy-virus-cured")
    game["ann"].power = 6
    game.activate("ann")
    for x in (6, 18, 30):
        game.place("ann", x, 18)
        game.interact(x, 18)
    assert game["ann"].power == 0  # 1, 2 and 3
    game.finish_round()
    assert (game.points, game.on_table("ann")) == ((6, 0), False)


@pytest.mark.parametrize(
    ("enemy", "rolls", "points"), [((2, 34), "hit", 1), ((12, 20), "hit", 0), ((2, 34), "fail", 0)]
)
def test_control_needs_more_successes_than_healthy_enemies_and_stays_when_left(enemy, rolls, points):
    game = Position({"ann": (10, 20)}, {"xan": enemy}, secure="deadly-meteors-mutate-civilians")
    game["ann"].power = 2
    game.activate("ann")
    game.dice(0, rolls)
    game.interact(10, 20)
    assert not game.offered(Choice.INTERACT)  # once for each token in an activation
    game.place("ann", 2, 2)
    game.finish_round()
    assert (game.points, game["ann"].damage) == ((points, 0), rolls == "fail")


def test_the_far_gamma_shelter_scores_two_and_those_outside_are_hurt():
    game = Position({"ann": (18, 26)}, {"xan": (2, 34)}, secure="gamma-wave-sweeps-across-midwest")
    game.finish_round()
    assert (game.points, game["ann"].damage, game["xan"].damage, game["xan"].power) == ((2, 0), 0, 1, 2)


@pytest.mark.parametrize(
    ("round_", "before", "ending", "winners"),
    [
        (3, (15, 3), Ending.POINTS, 0b01),
        (3, (15, 16), Ending.POINTS, 0b10),
        (3, (15, 15), 0, 0),
        (5, (2, 1), 0, 0),
        (6, (2, 1), Ending.LAST_ROUND, 0b01),
        (6, (2, 2), 0, 0),
        (7, (2, 3), Ending.TIE_BROKEN, 0b10),
        (12, (2, 2), Ending.DRAW, 0b11),
    ],
)
def test_the_ways_to_end_on_points(round_, before, ending, winners):
    game = Position({"ann": (6, 18)}, {"xan": (30, 18)})
    game.s.rounds, (game.s.sides[0].points, game.s.sides[1].points) = round_, before
    game.finish_round()
    assert (game.s.ending, game.s.winners) == (ending, winners)


def with_drones():
    game = Position({"ultron-metal-tyrant": (2, 26), "ann": (30, 2)}, {"xan": (9, 19)})
    game.place("ultron-drones", 6, 18)
    return game


def test_a_grunt_acts_just_before_its_parent_and_has_no_power_or_objectives():
    game = with_drones()
    assert len(game.offered(Choice.ACTIVATE)) == 2
    game.activate("ultron-metal-tyrant")
    assert game.s.active == game.index("ultron-drones")
    game.done()
    assert game.s.active == game.index("ultron-metal-tyrant")
    game.finish_round()
    assert (game["ultron-drones"].power, game.points) == (0, (0, 0))


def test_a_grunt_has_no_injured_side_and_its_parent_can_bring_it_back():
    game = with_drones()
    game["ultron-drones"].damage, game["ultron-metal-tyrant"].power = 2, 2
    game.activate("ann")
    game.done()
    game.activate("xan")
    game.attack("xan-punch", "ultron-drones", "hit hit", "fail fail")
    game.use("Rough Around the Edges")
    assert (game.on_table("ultron-drones"), game["xan"].damage, game["ultron-metal-tyrant"].power) == (
        False,
        1,
        3,
    )
    game.done()
    game.s.standing_terrain = 1 << list(game.content.terrain).index("car-4")
    game.activate("ultron-metal-tyrant")
    game.use("Kinetic Field Generator")
    game.table.play(*game.offered(Choice.TERRAIN)[0])
    game.aim(0, 1)
    game.branch(0)
    game.move_toward(2, 36)
    assert (game.on_table("ultron-drones"), game.conditions("ultron-drones")) == (True, {"stagger"})


def test_a_grunt_leaves_with_its_parent():
    game = with_drones()
    game["ultron-metal-tyrant"].injured, game["ultron-metal-tyrant"].damage = 1, 6
    game.give("ultron-metal-tyrant", "bleed")
    game.activate("ultron-metal-tyrant")
    game.done()
    game.done()
    assert not game.on_table("ultron-drones")
