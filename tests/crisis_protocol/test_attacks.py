"""The attack sequence, damage, Power and conditions."""

import pytest

from crisis_protocol.positions import RADIUS, Position, duel
from evenodds.games.crisis_protocol.state import Choice, Task
from evenodds.games.crisis_protocol.words import Condition


def test_damage_is_the_difference_and_gives_the_defender_as_much_power():
    game = duel()
    game.attack("ann-punch", "xan", "hit wild", "block")
    assert (game["xan"].damage, game["xan"].power, game.s.actions) == (1, 2, 1)


def test_only_crits_of_the_first_roll_add_a_die():
    game = duel()
    game.attack("ann-punch", "xan", "crit blank crit hit", "blank")
    assert game["xan"].damage == 2


@pytest.mark.parametrize(("apart", "in_range"), [(4.37, True), (4.378, True), (4.39, False)])
def test_range_is_measured_between_the_nearest_edges(apart, in_range):
    assert bool(duel(apart=apart).attacks("ann-punch", "xan")) == in_range


def test_range_five_reaches_a_gap_of_ten_inches():
    assert duel(apart=10 + 2 * RADIUS).attacks("ann-shot", "xan")
    assert not duel(apart=10.01 + 2 * RADIUS).attacks("ann-shot", "xan")


def test_an_attack_must_be_paid_for():
    game = duel()
    assert not game.attacks("ann-blast", "xan")
    game["ann"].power = 3
    game.attack("ann-blast", "xan")
    assert game["ann"].power == 1


def test_stealth_is_attacked_only_from_within_range_three():
    assert duel(second="black-widow", apart=7.3).attacks("ann-shot", "black-widow")
    assert not duel(second="black-widow", apart=7.5).attacks("ann-shot", "black-widow")


@pytest.mark.parametrize(
    ("feature", "spots", "seen"), [("truck-1", (9.5, 5, 12), False), ("car-1", (13, 14, 22), True)]
)
def test_only_terrain_larger_than_the_target_blocks_sight(feature, spots, seen):
    x, near, far = spots
    game = Position({"ann": (x, near)}, {"xan": (x, far)}, [feature])
    game.activate("ann")
    assert bool(game.attacks("ann-shot", "xan")) == seen


def test_sight_can_be_one_way():
    game = Position({"ann": (24, 5)}, {"ultron": (24, 13)}, ["kiosk-1"])
    game.activate("ann")
    assert game.attacks("ann-shot", "ultron")
    game.done()
    game.activate("ultron")
    assert not game.attacks("ultron-energy-blast", "ann")


def test_standing_on_terrain_adds_its_size_for_sight():
    game = Position({"ann": (9.5, 5.5)}, {"xan": (12, 15)}, ["truck-1", "car-1"], ranges=[1, 3, 6, 8, 14])
    game.activate("ann")
    assert not game.attacks("ann-shot", "xan")
    game.place("xan", 12, 18)
    assert game.attacks("ann-shot", "xan")


@pytest.mark.parametrize(
    ("attacker_y", "defends", "damage"),
    [(12, "blank", 1), (12, "fail", 2), (12, "block", 1), (16, "blank", 2)],
)
def test_cover_turns_a_miss_into_a_block_unless_it_is_a_fail_or_the_attacker_is_close(
    attacker_y, defends, damage
):
    game = Position({"ann": (13, attacker_y)}, {"xan": (13, 20)}, ["car-1"])
    game.activate("ann")
    game.attack("ann-shot", "xan", "hit hit", defends)
    assert game["xan"].damage == damage


def test_a_beam_is_paid_for_once_and_hits_each_enemy_that_it_touches():
    game = Position(
        {"ann": (2, 30), "ben": (4, 30)}, {"xan": (6, 30), "yul": (9, 31.1), "iron-man": (8, 28.7)}
    )
    game["ann"].power = 2
    game.activate("ann")
    game.attack("ann-beam", "xan", "hit hit hit hit", "fail fail")
    assert {each.a for each in game.offered(Choice.PIECE)} == {game.index("xan"), game.index("yul")}
    game.pick("yul")
    assert [game[name].damage for name in ("ben", "xan", "yul", "iron-man")] == [0, 2, 2, 0]
    assert (game["ann"].power, game.s.actions) == (0, 1)


def test_an_area_attack_reaches_every_enemy_in_range():
    game = Position({"ann": (6, 30)}, {"xan": (3, 30), "yul": (9, 30), "iron-man": (6, 25)})
    game["ann"].power = 2
    game.activate("ann")
    game.attack("ann-blast", "xan", "hit hit hit hit", "fail fail")
    game.pick("xan")
    assert [game[name].damage for name in ("xan", "yul", "iron-man")] == [2, 2, 0]


def test_damage_and_the_power_from_it_stop_at_the_stamina_left():
    game = duel("captain-marvel")
    game["xan"].damage, game["xan"].power = 1, 8
    game.attack("captain-marvel-strike", "xan", "hit hit hit hit hit", "blank")
    assert (game["captain-marvel"].power, game["xan"].power, game.dazed("xan")) == (4, 10, True)


def test_a_dazed_character_cannot_be_attacked_thrown_or_strike_back():
    game = duel("captain-america", "black-widow")
    game["captain-america"].power, game["black-widow"].damage = 2, 3
    game.attack("captain-america-shield-slam", "black-widow", "hit hit hit hit hit hit", "fail fail fail")
    game.branch(1)  # all that is left is to decline the throw
    assert (game.dazed("black-widow"), game.task, game.offered(Choice.ATTACK)) == (True, Task.ACTIVATION, [])
    assert game.at("black-widow") == (4, 30)


def test_a_wild_effect_fires_with_or_without_damage():
    game = duel("baron-zemo")
    game.attack("baron-zemo-sword-strike", "xan", "wild fail fail fail fail", "block")
    assert (game["xan"].damage, game.conditions("xan")) == (0, {"bleed"})


def test_immunity_keeps_a_condition_off():
    game = duel("baron-zemo", "ultron")
    game.attack("baron-zemo-sword-strike", "ultron", "wild fail fail fail fail", "block block block block")
    assert (game.conditions("ultron"), game.task) == (set(), Task.ACTIVATION)


def test_a_reroll_takes_no_fail_and_its_crit_adds_no_die():
    game = duel("captain-marvel")
    game.attack("captain-marvel-energy-blast", "xan", "fail fail fail blank crit hit", "blank")
    assert game["xan"].damage == 1


def test_a_roll_of_only_fails_offers_no_reroll():
    game = duel("baron-zemo")
    game.attack("baron-zemo-sword-strike", "xan", "fail fail fail fail fail", "blank")
    assert game.task == Task.ACTIVATION


def test_the_rulebooks_example_of_an_attack():
    marvel, captain = "captain-marvel-cosmic-avenger", "captain-america-first-avenger"
    game = Position(
        {marvel: (2, 30), "invincible-iron-man": (2, 27)},
        {captain: (9, 30)},
        rows={"powers": {"invincible-iron-man-lets-get-you-an-upgrade": {"enabled": False}}},
    )
    game["invincible-iron-man"].power = game[captain].power = 2
    game.activate(marvel)
    game.attack(
        f"{marvel}-photon-blast",
        captain,
        "crit wild blank block fail crit",
        "block block wild blank blank fail",
    )
    game.use("Perfect Block")
    game.dice(0, "hit crit")
    game.use("J.A.R.V.I.S.", paid=2)
    game.branch(1)  # the wild offers an advance, which she declines
    assert (game[captain].damage, game[captain].power, game[marvel].power) == (2, 2, 3)


@pytest.mark.parametrize(
    ("name", "condition", "rolls", "defends", "damage"),
    [
        ("ann", "shock", "hit hit", "blank", 1),
        ("ann", "hex", "crit crit hit hit", "blank", 2),
        ("xan", "hex", "hit hit", "crit block", 1),
        ("xan", "incinerate", "hit hit", "block", 1),  # a pool keeps one die
    ],
)
def test_conditions_that_take_dice_away(name, condition, rolls, defends, damage):
    game = duel()
    game.give(name, condition)
    game.attack("ann-punch", "xan", rolls, defends)
    assert game["xan"].damage == damage


def test_incinerate_takes_one_defence_die():
    game = duel(second="red-skull")
    game.give("red-skull", "incinerate")
    game.attack("ann-punch", "red-skull", "hit hit", "fail fail fail block")
    assert game["red-skull"].damage == 2


@pytest.mark.parametrize(("condition", "power"), [("stun", 2), ("judgment", 1)])
def test_conditions_that_limit_power_from_damage(condition, power):
    game = duel()
    game.give("xan", condition)
    game.attack("ann-punch", "xan", "hit hit", "blank")
    assert game["xan"].power == power


def test_bleed_hurts_at_the_end_of_an_activation_and_gives_no_power():
    game = duel()
    game.give("ann", "bleed")
    game.done()
    assert (game["ann"].damage, game["ann"].power) == (1, 1)


def test_poison_takes_a_power_in_the_power_phase():
    game = duel()
    game.give("ann", "poison")
    game.finish_round()
    assert (game["ann"].power, game["xan"].power) == (1, 2)


def test_stagger_must_be_shaken_with_the_first_action():
    game = duel()
    game.give("ann", "stagger", "slow")
    assert [tuple(each[:2]) for each in game.table.choices()] == [(Choice.SHAKE, Condition.STAGGER)]
    game.table.play(Choice.SHAKE, Condition.STAGGER)
    assert (game.conditions("ann"), game.s.actions) == ({"slow"}, 1)


def test_root_makes_a_superpower_cost_one_more():
    game = duel("iron-man")
    game.give("iron-man", "root")
    game["iron-man"].power = 2
    assert not game.uses("Friday AI")
    game["iron-man"].power = 3
    game.use("Friday AI")
    assert game["iron-man"].power == 0


@pytest.mark.parametrize(("ruling", "power"), [(True, 3), (False, 0)])
def test_a_dazed_character_keeps_its_power(ruling, power):
    game = duel(dazed_keep_power=ruling)
    game["xan"].damage = 2
    game.attack("ann-punch", "xan", "hit hit", "blank")
    assert (game.dazed("xan"), game["xan"].power) == (True, power)
