"""Cards whose effects are more than a line of damage or threat."""

import pytest

from champions.positions import FILLER, QUIET, Position
from evenodds.errors import InputError
from evenodds.games.champions.state import Work
from evenodds.games.champions.terms import Choice, Stat, Zone


def playing(heroes, **changes):
    p = Position(heroes=heroes, **changes).hero()
    p.edit("gene-pool", tokens=0)
    return p


def test_bishop_absorbs_attack_damage_and_his_uniform_heals():
    p = playing("bishop")
    p.put("bishops-uniform"), p.give(*["cable"] * 5)
    p.stack("energy", "clobber", "genius")
    p.end_turns()
    p.decline()
    p.do(Choice.USE, p.you())
    p.do(Choice.USE, "bishops-uniform")
    assert (p.held()[5:], p.held(Zone.DISCARD), p.hp(p.you())) == (["energy"], ["clobber"], 11)


def test_super_charged_stops_at_eight():
    p = playing("bishop")
    p.put("super-charged", counters=3), p.give("energy")
    p.do(Choice.USE, "super-charged")
    p.do(Choice.ATTACK, p.you(), p.villain)
    p.do(Choice.USE, "super-charged")
    assert p.hp(p.villain) == 2


@pytest.mark.parametrize(("payment", "exhausted"), [(("energy", "cable"), False), (("cable",) * 3, True)])
def test_concussive_blast_readies_if_paid_with_a_resource_card(payment, exhausted):
    p = playing("bishop")
    p.edit(p.you(), exhausted=True)
    p.give("concussive-blast", *payment)
    p.buy("concussive-blast", *payment)
    assert (p.hp(p.villain), p[p.you()].exhausted) == (6, exhausted)


def test_energy_conversion_caps_the_damage_and_bars_allies_from_defending():
    p = playing("bishop")
    p.put("x-23"), p.give("energy-conversion"), p.create("genius", Zone.DISCARD)
    p.stack_encounters("prelate-sidearm")
    p.end_turns()
    p.buy("energy-conversion")
    assert not p.offered(Choice.PICK, "x-23")
    p.to_turn()
    assert (p.hp(p.you()), p.held(Zone.DISCARD)) == (9, ["energy-conversion"])


def test_randall_readies_once_a_phase_and_heals_on_energy():
    p = playing("bishop")
    p.put("randall"), p.give("energy", "energy")
    p.do(Choice.ATTACK, "randall")
    p.do(Choice.USE, "randall")
    p.pick("energy")
    assert (p.hp("randall"), p["randall"].exhausted) == (3, False)
    p.do(Choice.ATTACK, "randall")
    assert not p.offered(Choice.USE, "randall")


def test_side_by_side_needs_an_exhausted_sidekick():
    p = playing("bishop")
    p.put("malcolm"), p.put("sidekick", on="malcolm"), p.give("side-by-side", "energy")
    assert not p.offered(Choice.PLAY, "side-by-side")
    p.do(Choice.ATTACK, "malcolm")
    p.buy("side-by-side", "energy")
    p.option(1)
    assert (p.stat("malcolm", Stat.ATK), p.stat(p.you(), Stat.THW), p.hp("malcolm")) == (3, 3, 4)
    p.next_round()
    assert p.stat("malcolm", Stat.ATK) == 2


def test_magik_plays_her_top_card_for_one_less_once_a_phase():
    p = playing("magik")
    p.stack("soul-strike", "clobber")
    p.give("energy", "genius")
    p.buy("soul-strike", "energy")
    assert (p.hp(p.villain), p.status(p.villain, "stunned")) == (8, 1)  # Clobber, now on top, is physical
    assert not p.offered(Choice.PLAY, "clobber")


def test_magiks_top_card_sets_her_bonuses():
    p = playing("magik")
    p.put("soulsword"), p.put("magiks-crown"), p.put("limbo"), p.give("bloodgem")
    p.stack("clobber")
    assert (p.stat(p.you(), Stat.ATK), p.stat(p.you(), Stat.THW)) == (3, 1)
    p.do(Choice.USE, "limbo")
    assert (p.stat(p.you(), Stat.ATK), p.stat(p.you(), Stat.THW), p.held()) == (3, 2, ["clobber"])


def test_colossus_is_played_as_a_ready_defender():
    p = playing("magik")
    p.give("colossus", "energy", "genius")
    p.end_turns()
    p.buy("colossus", "energy", "genius")
    p.to_turn()
    assert (p.hp(p.you()), p.hp("colossus"), p.status("colossus", "tough"), p["colossus"].exhausted) == (
        10,
        3,
        0,
        False,
    )


def test_scrying_draws_one_discards_one_and_leaves_one():
    p = playing("magik")
    p.give("scrying")
    p.stack("limbo", "clobber", "triage")
    p.buy("scrying")
    p.pick("triage")
    p.pick("limbo")
    assert (p.held(), p.held(Zone.DISCARD), p.held(Zone.DECK)[-1]) == (
        ["triage"],
        ["limbo", "scrying"],
        "clobber",
    )


def test_clobber_returns_only_as_the_first_card():
    p = playing("magik")
    p.give("clobber", "energy", "genius")
    p.buy("clobber", "energy")
    p.buy("clobber", "genius")
    assert (p.hp(p.villain), p.held()) == (6, [])


def test_tempus_cancels_a_scheme_for_an_encounter_card():
    p = Position(heroes="magik")
    p.put("tempus")
    p.end_turns()
    p.do(Choice.USE, "tempus")
    assert (p.threat, p.held(Zone.ENCOUNTER_DISCARD)) == (1, [QUIET, QUIET])


def test_the_cuckoos_swap_a_treachery_for_another_card():
    p = playing("magik,bishop")
    p.put("stepford-cuckoos", counters=3)
    p.stack_encounters("hound")
    p.reveal("culling-the-weak", seat=1)
    p.do(Choice.USE, "stepford-cuckoos")
    assert (p["gene-pool"].tokens, p["hound"].seat, p["stepford-cuckoos"].counters) == (0, 1, 2)


def test_bloodgem_costs_damage_and_so_is_barred_by_tough():
    p = playing("magik")
    p.put("bloodgem"), p.give("blood-rage")
    p.edit(p.you(), tough=1)
    assert not p.offered(Choice.PLAY, "blood-rage")
    p.edit(p.you(), tough=0)
    p.buy("blood-rage", "bloodgem")
    assert p.hp(p.you()) == 8


def test_webbed_up_replaces_an_attack_with_a_stun():
    p = playing("spider-man")
    p.put("webbed-up", on=p.villain)
    p.next_round()
    assert (p.hp(p.you()), p.status(p.villain, "stunned"), p.held(Zone.DISCARD)) == (10, 1, ["webbed-up"])


def test_backflip_prevents_all_of_an_attack():
    p = playing("spider-man")
    p.give("backflip")
    p.end_turns()
    p.decline(), p.decline()
    p.buy("backflip")
    assert p.hp(p.you()) == 10


def test_energy_channel_counts_every_energy_spent():
    p = playing("captain-marvel")
    p.put("energy-channel"), p.give("energy-absorption")
    p.do(Choice.USE, "energy-channel")
    p.do(Choice.SPEND, "energy-absorption")
    p.do(Choice.USE, "energy-channel")
    assert p.hp(p.villain) == 6


def test_iron_mans_hand_grows_with_tech_to_seven():
    p = playing("iron-man")
    sizes = []
    for _ in range(7):
        p.put("rocket-boots")
        sizes.append(p.stat(p.you(), Stat.HAND_SIZE))
    assert (sizes, p.hp(p.you())) == ([2, 3, 4, 5, 6, 7, 7], 16)


def test_pepper_potts_copies_the_discard_from_before_the_payment():
    p = playing("iron-man")
    p.put("pepper-potts"), p.create("energy", Zone.DISCARD), p.give("uppercut", "clobber")
    p.buy("uppercut", "clobber", "pepper-potts")
    assert p.hp(p.villain) == 7


def test_repulsor_blast_counts_printed_energy():
    p = playing("iron-man")
    p.give("repulsor-blast", "clobber")
    p.stack("energy", "bloodgem", "haymaker", FILLER, FILLER, "energy")
    p.buy("repulsor-blast", "clobber")
    assert p.hp(p.villain) == 5


def test_wakanda_forever_doubles_its_last_step_and_spares_killmonger():
    p = playing("black-panther")
    (
        p.put("panther-claws"),
        p.put("energy-daggers"),
        p.put("killmonger"),
        p.give("wakanda-forever-wild", "clobber"),
    )
    p.buy("wakanda-forever-wild", "clobber")
    p.pick("energy-daggers")
    p.pick("panther-claws")
    p.pick(p.villain)
    assert (p.hp(p.villain), p.hp("killmonger")) == (7, 5)


def test_make_the_call_buys_from_any_discard_pile():
    p = playing("captain-marvel,bishop")
    p.create("x-23", Zone.DISCARD, 1), p.give("make-the-call", "the-power-of-leadership", "clobber")
    p.buy("make-the-call", "the-power-of-leadership", "clobber")
    assert (p["x-23"].zone, p["x-23"].seat, p["x-23"].owner) == (Zone.PLAY, 0, 1)


def test_legal_practice_removes_a_threat_for_each_card():
    p = Position(heroes="she-hulk")
    p.give("legal-practice", "clobber", "cable", "energy")
    p.buy("legal-practice")
    assert not p.offered(Choice.PASS)
    p.pick("clobber"), p.pick("cable"), p.decline()
    assert (p["gene-pool"].tokens, p.held()) == (2, ["energy"])


def test_great_responsibility_takes_threat_as_damage():
    p = playing("spider-man")
    p.give("great-responsibility")
    p.reveal("culling-the-weak")
    p.buy("great-responsibility")
    assert (p["gene-pool"].tokens, p.hp(p.you())) == (0, 6)


def test_titania_hits_for_her_remaining_hit_points():
    p = playing("she-hulk")
    p.put("titania", tokens=2), p.put("genetically-enhanced", on="titania")
    assert p.stat("titania", Stat.ATK) == 7


def test_highway_robbery_holds_a_card_until_it_is_defeated():
    p = playing("spider-man")
    p.give("clobber")
    p.edit(p.reveal("highway-robbery"), tokens=1)
    assert p.held() == []
    p.do(Choice.THWART, p.you(), "highway-robbery")
    assert p.held() == ["clobber"]


def test_abyss_grows_with_the_cards_under_him():
    p = Position(heroes="magik")
    p.put("abyss")
    p.next_round()
    assert p.hp("abyss") == 7


def test_a_card_whose_costs_cannot_all_be_paid_has_no_effect():
    card = {"kind": "event", "cost": 1, "abilities": "action pay spend energy: deal 5 damage to a villain"}
    p = playing("magik", layer={"cards": {"surge-bolt": card}})
    p.give("surge-bolt", "haymaker")
    p.buy("surge-bolt", "haymaker")
    p.decline()
    assert (p.asked, p.hp(p.villain), p.held(Zone.DISCARD)) == (Work.TURN, 12, ["haymaker", "surge-bolt"])


def test_a_card_that_is_off_keeps_its_place_and_does_nothing():
    p = playing("magik", **{"cards.clobber.enabled": False, "encounters.hound.enabled": False})
    p.give("clobber", "energy")
    p.reveal("hound")
    assert (p.offered(Choice.PLAY, "clobber"), p.held(Zone.ENCOUNTER_DISCARD), p.asked) == (
        [],
        ["hound"],
        Work.TURN,
    )
    assert p.held(Zone.DECK).count("clobber") > 0


def with_card(abilities, kind="upgrade", **columns):
    return {"layer": {"cards": {"mine": {"kind": kind, "abilities": abilities, **columns}}}}


def test_lead_from_the_front_covers_an_ally_who_arrives_later_in_the_phase():
    p = playing("bishop")
    p.give("lead-from-the-front", "energy")
    p.buy("lead-from-the-front", "energy")
    ally = p.put("x-23")
    assert (p.stat(ally, Stat.ATK), p.stat(ally, Stat.THW)) == (4, 2)
    p.next_round()
    assert (p.stat(ally, Stat.ATK), p.stat(ally, Stat.THW)) == (3, 1)


def test_a_lasting_effect_on_a_group_follows_who_is_in_it():
    text = "action pay exhaust self: each exhausted ally gets +2 thw until end-of-phase"
    p = playing("bishop", **with_card(text))
    first, second = p.put("cable", exhausted=True), p.put("x-23")
    p.put("mine")
    p.do(Choice.USE, "mine")
    assert p.stat(second, Stat.THW) == 1
    p.do(Choice.ATTACK, second, p.villain)
    p.to_turn()
    assert (p.stat(first, Stat.THW), p.stat(second, Stat.THW)) == (4, 3)


@pytest.mark.parametrize(
    ("trigger", "power", "amount"),
    [
        ("after you attack", (Choice.ATTACK, "bishop", "unus-1"), 2),
        ("after you thwart", (Choice.THWART, "bishop", "gene-pool"), 1),  # all that there is
        ("after you take damage", None, 2),
        ("after the villain attacks", None, 2),
        ("after the villain activates", None, 2),
        ("after threat is placed on the main scheme", None, 1),
    ],
)
def test_that_much_is_the_amount_of_the_trigger(trigger, power, amount):
    p = playing("bishop", **with_card(f"forced {trigger}: place that much counters on self"))
    p.put("mine"), p.edit("gene-pool", tokens=1)
    p.do(*power) if power else p.next_round()
    assert p["mine"].counters == amount


@pytest.mark.parametrize(("trigger", "amount"), [("after the villain schemes", 1), ("after you recover", 3)])
def test_that_much_for_an_alter_ego(trigger, amount):
    p = Position(heroes="bishop", **with_card(f"forced {trigger}: place that much counters on self"))
    p.put("mine"), p.edit(p.you(), tokens=3)
    p.do(Choice.RECOVER), p.next_round()
    assert p["mine"].counters == amount


@pytest.mark.parametrize(
    ("abilities", "message"),
    [
        ("action: draw that many", "'that much' needs"),
        ("after an ally enters play: heal that much damage from you", "'that much' needs"),
        ("when the villain attacks if that much is at least 2: prevent 1", "'that much' needs"),
        ("action pay exhaust self: draw the resources spent", "needs the cost 'spend'"),
        ("action: stun the attacker", "answers something"),
        ("after you take damage: prevent 1", "an interrupt"),
        ("after you change form: cancel it", "an interrupt"),
        ("when you would take damage: take at most 1 from this attack", "interrupt of an attack"),
        ("action: surge", "being revealed"),
    ],
)
def test_a_word_that_would_stand_for_nothing_is_refused(abilities, message):
    with pytest.raises(InputError, match=f"cards.mine.abilities: .*{message}"):
        Position(**with_card(abilities))


@pytest.mark.parametrize("stunned", ["bishop", "mine"])
def test_an_allys_attack_is_its_own(stunned):
    p = playing("bishop", **with_card("action pay exhaust self: attack an enemy for 3", "ally", hp=4))
    p.put("mine"), p.edit(stunned, stunned=1), p.edit("gene-pool", tokens=3)  # Unus retaliates
    p.do(Choice.USE, "mine")
    after = (p.hp(p.villain), p.hp("mine"), p.hp(p.you()), p.status(stunned, "stunned"))
    assert after == ((9, 3, 12, 1) if stunned == "bishop" else (12, 4, 12, 0))


def test_an_allys_thwart_is_its_own():
    p = playing("bishop", **with_card("action pay exhaust self: thwart gene-pool for 2", "ally", hp=4))
    p.put("mine"), p.edit(p.you(), confused=1), p.edit("gene-pool", tokens=2)
    p.do(Choice.USE, "mine")
    assert (p["gene-pool"].tokens, p.status(p.you(), "confused")) == (0, 1)


def test_a_heros_attack_can_be_cancelled():
    p = playing("bishop", **with_card("forced when you attack: cancel it"))
    p.put("mine")
    p.do(Choice.ATTACK, p.you(), p.villain)
    assert p.hp(p.villain) == 12


@pytest.mark.parametrize(("cancelled", "reveals"), [(True, 1), (False, 2)])
def test_cancelling_a_when_revealed_cancels_surge(cancelled, reveals):
    p = playing("spider-man")
    p.give("enhanced-spider-sense", "energy")
    p.reveal("exhaustion")
    p.buy("enhanced-spider-sense", "energy") if cancelled else p.decline()
    p.to_turn()
    assert (len(p.cards(Zone.ENCOUNTER_DISCARD)), p[p.you()].exhausted) == (reveals, not cancelled)


@pytest.mark.parametrize(
    ("effects", "usable"),
    [
        ("either (heal 1 damage from you; draw 1) or (ready you)", True),
        ("either (heal 1 damage from you) or (if hero then ready you else draw 1)", False),
        ("may heal 1 damage from you", False),
    ],
)
def test_an_ability_can_be_used_if_any_part_of_any_option_can_resolve(effects, usable):
    p = playing("bishop", **with_card(f"action: {effects}"))
    p.put("mine")
    assert bool(p.offered(Choice.USE, "mine")) == usable
