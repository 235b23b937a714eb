"""Superpowers, leaderships and tactics that bend the usual order of play."""

import pytest

from crisis_protocol.positions import Position, duel
from evenodds.engine.editing import overlay
from evenodds.errors import InputError
from evenodds.games.crisis_protocol.game import GAME
from evenodds.games.crisis_protocol.scene import card_of
from evenodds.games.crisis_protocol.state import Choice, Task


def test_charge_gives_a_move_and_an_attack_for_one_action_once_a_turn():
    game = duel("baron-zemo", apart=9)
    game["baron-zemo"].power = 4
    game.use("Charge")
    game.move_toward(9, 30)
    game.attack("baron-zemo-sword-strike", "xan", "hit fail fail fail fail", "blank")
    assert (game["xan"].damage, game.s.actions, game["baron-zemo"].power, game.uses("Charge")) == (
        1,
        1,
        3,
        [],
    )


def test_counter_strike_rolls_four_dice_with_no_bonus():
    game = duel(second="black-widow")
    game["black-widow"].power = 2
    game.attack("ann-punch", "black-widow", "fail fail", "fail fail fail")
    game.dice(1, "crit wild hit block crit")
    game.use("Counter-Strike")
    assert game["ann"].damage == 2


def test_a_bodyguard_becomes_the_target_and_can_then_defend_himself():
    game = Position({"ann": (2, 30)}, {"xan": (4, 30), "captain-america": (7, 30)})
    game["captain-america"].power = 4
    game.activate("ann")
    game.attack("ann-punch", "xan", "hit hit", "fail fail fail fail fail block")
    game.use("Bodyguard")
    game.use("Vibranium Shield")
    assert (game["xan"].damage, game["captain-america"].damage) == (0, 1)


def test_a_lasting_bonus_ends_with_its_attack_and_does_not_stack():
    game = duel("iron-man", rows={"characters": {"xan": {"stamina": 20}}})
    game["iron-man"].power = 4
    game.use("Friday AI")
    assert not game.uses("Friday AI")
    for _ in range(2):
        game.attack("iron-man-repulsor-blast", "xan", "hit hit hit hit hit hit", "blank")
    assert game["xan"].damage == 6 + 4


def test_a_shield_ricochets_once():
    game = Position({"captain-america": (2, 30)}, {"xan": (10, 30), "yul": (16, 30)})
    game.activate("captain-america")
    game.attack("captain-america-shield-throw", "xan", "wild fail fail fail fail", "blank")
    game.attack("captain-america-shield-throw", "yul", "wild fail fail fail fail", "blank")
    assert (game["yul"].damage, game.task, game.s.actions) == (1, Task.ACTIVATION, 1)


@pytest.mark.parametrize(("leader_is", "power"), [("standing", 1), ("dazed", 1), ("knocked out", 0)])
def test_a_leadership_works_while_the_leader_is_dazed_and_ends_with_a_knock_out(leader_is, power):
    game = Position({"iron-man": (2, 30), "captain-america": (2, 2)}, {"xan": (30, 30)})
    game.s.dazed |= (leader_is == "dazed") << game.index("captain-america")
    game.s.on_table ^= (leader_is == "knocked out") << game.index("captain-america")
    game["iron-man"].power = 2
    game.activate("iron-man")
    game.use("Friday AI")
    assert game["iron-man"].power == power


def test_a_tactic_is_played_once_and_between_actions():
    game = Position({"ann": (2, 30), "ben": (4, 30)}, {"xan": (30, 30)}, tactics_1=["patch-up"])
    game["ann"].power, game["ben"].damage = 4, 3
    game.use("Patch Up", by="ann", paid=2)
    assert (game["ann"].power, game["ben"].damage, game.uses("Patch Up")) == (2, 1, [])


def test_a_hammers_holder_pays_one_more_for_a_tactic_and_rolls_one_more_die():
    game = Position(
        {"ann": (18, 10), "ben": (20, 10)},
        {"xan": (16, 10)},
        tactics_1=["patch-up"],
        extract="fear-grips-world-as-worthy-terrorize-cities",
    )
    game["ann"].power, game["ben"].damage = 3, 3
    game.activate("ann")
    game.interact(18, 10)
    game.use("Patch Up", by="ann")
    game.attack("ann-punch", "xan", "hit hit hit", "blank")
    assert (game["ann"].power, game["ben"].damage, game["xan"].damage) == (0, 2, 3)


def test_escort_to_safety_cancels_an_attack_and_gives_the_action_back():
    game = Position({"ann": (2, 30)}, {"xan": (5, 30), "yul": (12, 30)}, tactics_2=["escort-to-safety"])
    game["yul"].power = 3
    game.activate("ann")
    game.attack("ann-punch", "xan", "hit hit", "blank")
    game.use("Escort to Safety")
    game.aim(1, 0)
    assert (game["xan"].damage, game.s.actions) == (0, 2)


def test_a_sacrifice_takes_the_attack_and_may_not_reroll():
    game = Position({"ann": (2, 30)}, {"xan": (5, 30), "spider-man": (7, 30)}, tactics_2=["sacrifice"])
    game.activate("ann")
    game.attack("ann-punch", "xan", "hit hit", "blank blank blank block block")
    game.use("Sacrifice")
    assert (game["xan"].damage, game["spider-man"].damage) == (0, 2)


def test_follow_me_activates_an_ally_before_the_opponents_turn():
    game = Position({"ann": (2, 30), "ben": (4, 30)}, {"xan": (30, 30)}, tactics_1=["follow-me"])
    game["ann"].power = 6
    game.activate("ann")
    game.done()
    game.use("Follow Me")
    assert game.s.active == game.index("ben")


def test_activating_next_gives_nobody_a_second_activation():
    rows = {"tactics": {"follow-me": {"effect": "activation end: actor activates next"}}}
    game = Position({"ann": (2, 30)}, {"xan": (30, 30)}, tactics_1=["follow-me"], rows=rows)
    game.activate("ann")
    game.done()
    game.use("Follow Me")
    assert game.s.active != game.index("ann")


def test_cosmic_invigoration_readies_an_ally_and_hurts_it_for_no_power():
    game = Position(
        {"red-skull": (2, 30), "ultron": (5, 30)}, {"xan": (30, 30)}, tactics_1=["cosmic-invigoration"]
    )
    game["red-skull"].power = game["ultron"].power = 2
    game.s.activated |= 1 << game.index("ultron")
    game.dice(0, "hit crit blank")
    game.use("Cosmic Invigoration")
    assert (len(game.offered(Choice.ACTIVATE)), game["ultron"].damage, game["ultron"].power) == (2, 2, 0)


def test_drop_off_carries_an_ally_who_then_attacks():
    game = Position({"iron-man": (4, 30), "ann": (2, 30)}, {"xan": (15, 30)}, tactics_1=["drop-off"])
    game.activate("iron-man")
    game.move_toward(15, 30)
    game.use("Drop Off")
    game.move_toward(15, 30)
    game.attack("ann-punch", "xan", "hit hit", "blank")
    assert (game["xan"].damage, game.s.active, game.s.actions) == (2, game.index("iron-man"), 1)


def test_ricochet_blast_is_measured_from_captain_america():
    game = Position(
        {"iron-man": (2, 30), "captain-america": (10, 30)}, {"xan": (18, 30)}, tactics_1=["ricochet-blast"]
    )
    game.activate("iron-man")
    game.use("Ricochet Blast")
    assert (len(game.attacks("ricochet-blast", "xan")), game.s.actions) == (1, 1)


def test_the_age_of_ultron_returns_him_healthy():
    game = duel(second="ultron", tactics_2=["the-age-of-ultron"])
    game["ultron"].injured, game["ultron"].damage, game["ultron"].power = 1, 6, 7
    game.attack("ann-punch", "ultron", "hit hit", "fail fail fail fail")
    game.use("The Age of Ultron")
    game.move_toward(20, 30)
    assert (game.on_table("ultron"), game["ultron"].injured, game["ultron"].damage, game.dazed("ultron")) == (
        True,
        0,
        0,
        False,
    )


def test_binary_form_comes_with_six_power_and_can_go_below_four():
    marvel = "captain-marvel-cosmic-avenger"
    game = Position({marvel: (2, 30)}, {"xan": (4, 30)})
    game[marvel].power = 6
    game.give(marvel, "stagger")
    game.activate(marvel)
    game.done()  # she stays where she is
    assert game.conditions(marvel) == set() and not game.attacks(f"{marvel}-photon-blast", "xan")
    game.attack(f"{marvel}-warbird", "xan")
    game.use("I Don't Need a Powerup to Kick Your Butt")
    assert game[marvel].transformed == 0


def test_the_master_of_the_world_pays_with_the_power_of_allies_in_range():
    skull = "red-skull-master-of-the-world"
    game = Position({skull: (2, 30), "ann": (2, 24), "ben": (2, 2)}, {"xan": (6, 30)})
    game["ann"].power, game["ben"].power = 2, 9
    game.activate(skull)
    assert not game.uses("Nothing is Beyond My Reach")
    game["ann"].power = 4
    game.use("Nothing is Beyond My Reach")
    assert [game[name].power for name in (skull, "ann", "ben")] == [0, 1, 9]


def test_glory_of_ultron_lets_each_enemy_pay_or_suffer():
    game = Position({"ultron": (5, 30)}, {"xan": (2, 30), "yul": (8, 30)}, tactics_1=["glory-of-ultron"])
    game.activate("ultron")
    game.use("Glory of Ultron")
    game.table.play(Choice.SPEND, 1)
    game.done()
    assert (game["ultron"].power, game["xan"].power, game["yul"].damage) == (2, 0, 1)


def test_the_sinister_six_gain_power_when_attacked_once_a_turn():
    game = duel(second="doc-ock-sinister-scientist")
    for _ in range(2):
        game.attack("ann-punch", "doc-ock-sinister-scientist", "fail fail", "fail fail fail fail")
    assert game["doc-ock-sinister-scientist"].power == 2


def test_a_designers_own_superpower_is_played():
    power = {
        "character": "ann",
        "name": "Jolt",
        "effect": "use pay 1 power: each enemy within 2 (it gains shock)",
    }
    game = duel(rows={"powers": {"jolt": power}})
    game.use("Jolt")
    assert game.conditions("xan") == {"shock"}


def test_a_superpower_that_is_switched_off_does_nothing():
    game = duel("iron-man", rows={"powers": {"iron-man-friday-ai": {"enabled": False}}})
    game["iron-man"].power = 2
    assert not game.uses("Friday AI")


@pytest.mark.parametrize(
    ("rows", "message"),
    [
        (
            {"powers": {"jolt": {"character": "ann", "effect": "self gains shok"}}},
            "powers.jolt.effect.*'shock'",
        ),
        (
            {"powers": {"jolt": {"character": "iron-mann", "effect": "self heals 1"}}},
            "jolt.character.*'iron-man'",
        ),
        (
            {"attacks": {"ann-punch": {"effect": "cleanup: self heals 1"}}},
            "ann-punch.effect.*step of the attack",
        ),
        ({"terrain": {"car-1": {"x": 9, "y": 9}}}, "terrain.truck-1: it overlaps terrain.car-1"),
        ({"terrain": {"car-1": {"x": 35}}}, "terrain.car-1: it hangs over"),
        ({"terrain": {f"car-{n}": {"remove": True} for n in (1, 2, 3)}}, "11 terrain features"),
    ],
)
def test_content_that_cannot_be_played_is_refused_by_name(rows, message):
    with pytest.raises(InputError, match=message):
        duel(rows=rows)


def with_power(effect, character="ann"):
    return {"powers": {"mine": {"name": "Mine", "character": character, "effect": effect}}}


def holders(game, card):
    """Those who keep a lasting effect of the card."""
    cards, listeners = game.table.names["card"], game.s.listeners[1 : game.s.listener_count + 1]
    return [each for each in listeners if each.granted and cards[card_of(each.scene)] == card]


def test_reserve_members_goes_to_one_chosen_character():
    squad = ("captain-america", "iron-man", "black-widow", "crossbones", "baron-zemo")
    first = {name: (2 + 3 * index, 2) for index, name in enumerate(squad)}
    game = Position(first, {"xan": (2, 34)}, tactics_1=["reserve-members"])
    assert len(holders(game, "Reserve Members")) == 1


@pytest.mark.parametrize(("rolls", "power"), [("hit blank", 0), ("hit wild", 0), ("hit hit", 3)])
def test_an_icon_that_is_listed_twice_needs_two_dice(rolls, power):
    game = duel(rows=with_power("after attack if shows hit hit: self gains 3 power"))
    game["ann"].power = 0
    game.attack("ann-punch", "xan", rolls, "blank")
    assert game["ann"].power == power


def test_heavy_firepower_waits_for_an_attack_that_it_fits():
    first = {"ann": (2, 30), "ben": (4, 32)}
    game = Position(first, {"xan": (4, 30), "yul": (2, 21)}, tactics_1=["heavy-firepower"])
    game["ann"].power = 2
    game.activate("ann")
    game.use("Heavy Firepower")
    game.attack("ann-shot", "xan", "hit hit hit hit", "blank")
    game.attack("ann-shot", "yul", "hit hit hit blank", "blank")
    assert (game["xan"].damage, game["yul"].damage) == (2, 3)


def test_a_compulsory_ability_resolves_though_its_first_effect_cannot():
    game = duel(rows=with_power("activation start: self heals 1; self gains 2 power"))
    assert game["ann"].power == 3


def test_that_many_is_what_its_own_ability_counted():
    text = "use pay 0 power: self loses 1 power; self suffers that many damage|lost power: self gains 3 power"
    game = duel(rows=with_power(text))
    game.use("Mine")
    assert game["ann"].damage == 1


def test_that_many_is_0_if_the_effect_that_counts_was_skipped():
    game = duel(rows=with_power("after attack: if dodging then self heals 1; self suffers that many damage"))
    game.attack("ann-punch", "xan", "hit hit", "blank")
    assert (game["xan"].damage, game["ann"].damage) == (2, 0)


@pytest.mark.parametrize(
    ("effect", "message"),
    [
        ("damaged: self gains that many power", "an earlier effect that counts"),
        ("use: self heals successes", "an earlier 'roll'"),
        ("use: self heals paid", "a cost in Power"),
        ("before damage: self gains dealt power", "'after attack'"),
        ("pool if shows wild: add 1 die", "after they are rolled"),
        ("use: self heals size of terrain", "chosen first"),
        ("use: roll 1 die for hit; self keeps [pool: add successes dice] until round", "an earlier 'roll'"),
    ],
)
def test_an_amount_that_would_stand_for_nothing_is_refused(effect, message):
    with pytest.raises(InputError, match=f"powers.mine.effect: .*{message}"):
        duel(rows=with_power(effect))


def test_a_result_names_a_character_with_no_attack():
    row = {"threat": 2, "physical": 1, "energy": 1, "mystic": 1, "stamina": 4}
    notes = GAME.notes(overlay(GAME.configured(), {"characters": {"bystander": row}}))
    assert [note for note in notes if "no attack" in note] == [notes[1]] and "Bystander" in notes[1]
