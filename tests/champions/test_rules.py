"""The core rules, with numbers worked out by hand."""

import pytest

from champions.positions import FILLER, QUIET, Position
from evenodds.games.champions.state import Work
from evenodds.games.champions.terms import Choice, Ending, Stat, Zone


def calm(**changes):
    """Heroes against Unus, with Gene Pool empty so that he has no keywords."""
    p = Position(**changes).hero()
    p.edit("gene-pool", tokens=0)
    return p


def test_players_begin_as_alter_egos_with_full_hands():
    p = Position(quiet=False, heroes="bishop,magik")
    assert [p.key_of(p.you(seat)) for seat in (0, 1)] == ["bishop-alter-ego", "magik-alter-ego"]
    assert (len(p.held()), len(p.held(Zone.DECK)), p.hp(p.villain), p.status(p.villain, "tough")) == (
        6,
        34,
        24,
        1,
    )


def test_form_changes_once_a_turn_and_keeps_damage():
    p = Position()
    p.edit(p.you(), tokens=3)
    p.do(Choice.CHANGE_FORM)
    assert (p.key_of(p.you()), p.hp(p.you()), p.offered(Choice.CHANGE_FORM)) == ("bishop", 9, [])


def test_recovery_needs_damage_and_stops_at_full_health():
    p = Position()
    assert not p.offered(Choice.RECOVER)
    p.edit(p.you(), tokens=3)
    p.do(Choice.RECOVER)
    assert (p.hp(p.you()), p[p.you()].exhausted) == (12, True)


def test_a_card_cannot_pay_for_itself_and_excess_is_lost():
    p = calm()
    p.give("x-23", "energy")
    assert not p.offered(Choice.PLAY, "x-23")
    p.give("genius")
    p.buy("x-23", "energy", "genius")
    assert (p["x-23"].zone, p.held(), p.asked) == (Zone.PLAY, [], Work.TURN)


def test_a_power_card_counts_twice_only_for_its_aspect():
    p = calm()
    p.give("the-power-of-leadership", "team-training", "marrow")
    p.move("marrow", Zone.REMOVED)
    assert p.offered(Choice.PLAY, "team-training")
    p.move("team-training", Zone.REMOVED)
    p.give("marrow")
    assert not p.offered(Choice.PLAY, "marrow")


def test_typed_costs_take_their_icons_or_wild():
    p = calm()
    p.put("prelate-sidearm", on=p.villain)
    p.give("genius", "energy", "sidekick")
    p.do(Choice.ATTACK, p.you(), p.villain)
    p.do(Choice.USE, "prelate-sidearm")
    assert not p.offered(Choice.SPEND, "genius")
    p.do(Choice.SPEND, "energy")
    p.do(Choice.SPEND, "sidekick")
    assert p.stat(p.villain, Stat.ATK) == 2


def test_a_fourth_ally_makes_the_player_discard_one():
    p = calm()
    for ally in ("cable", "legion", "malcolm"):
        p.put(ally)
    p.give("x-23", "energy", "genius")
    p.buy("x-23", "energy", "genius")
    p.pick("legion")
    assert "legion" in p.held(Zone.DISCARD)
    assert p["gene-pool"].tokens == 0  # a discarded ally is not defeated


def test_a_third_restricted_card_makes_the_player_discard_one():
    p = calm(layer={"cards": {"club": {"kind": "upgrade", "keywords": ["restricted"]}}})
    p.put("club"), p.put("club"), p.give("club")
    p.buy("club")
    p.pick("club")
    assert p.held(Zone.PLAY).count("club") == 2


def test_a_unique_card_in_play_bars_its_match_and_max_bars_a_second():
    p = calm()
    p.put("x-23"), p.put("blood-rage"), p.give("x-23", "blood-rage", "energy", "genius")
    assert not p.offered(Choice.PLAY)


def test_a_second_unique_minion_is_discarded_for_another_card():
    p = calm()
    p.put("tusk")
    second = p.reveal("tusk")
    assert (p[second].zone, p.held(Zone.ENCOUNTER_DISCARD)) == (Zone.ENCOUNTER_DISCARD, ["tusk", QUIET])


def test_consequential_damage_comes_after_responses():
    p = calm()
    p.put("x-23", tokens=2), p.put("hound")
    p.do(Choice.ATTACK, "x-23", "hound")
    assert p.offered(Choice.USE, "x-23")
    p.do(Choice.USE, "x-23")
    assert ("x-23" in p.held(Zone.DISCARD), p["gene-pool"].tokens) == (True, 0)


def test_guard_shields_the_villain_from_attacks_but_not_from_other_damage():
    p = calm()
    p.put("hound"), p.give("marrow", "energy")
    assert not p.offered(Choice.ATTACK, p.you(), p.villain)
    p.buy("marrow", "energy")
    p.do(Choice.USE, "marrow")
    p.pick(p.villain)
    assert p.hp(p.villain) == 10


@pytest.mark.parametrize("card", ["magistrate", "targeted-for-extermination"])
def test_patrol_and_crisis_shield_the_main_scheme(card):
    p = calm()
    p.edit(p.board.main_scheme, tokens=3)
    assert p.offered(Choice.THWART, p.you(), p.board.main_scheme)
    p.put(card)
    assert not p.offered(Choice.THWART, p.you(), p.board.main_scheme)


def test_a_basic_defense_subtracts_def_and_leaves_the_hero_exhausted():
    p = calm(heroes="magik")
    p.stack_encounters("hunted")
    p.end_turns()
    p.pick(p.you())
    p.to_turn()
    assert (p.hp(p.you()), p[p.you()].exhausted) == (8, True)  # 2 ATK + 2 boost - 2 DEF


def test_another_players_ally_may_defend_and_takes_it_all():
    p = calm(heroes="bishop,magik")
    p.put("luke-cage", seat=1)
    p.end_turns()
    p.decline()
    assert p.state.seat == 1
    p.pick("luke-cage")
    assert (p.hp("luke-cage"), p.hp(p.you(0))) == (3, 12)


def test_the_villain_schemes_against_an_alter_ego():
    p = Position()
    p.stack_encounters("hunted")
    p.next_round()
    assert p.threat == 4  # 1 in step one, 1 SCH and 2 boost


def test_amplify_adds_an_icon_to_each_boost_card():
    p = Position()
    p.put("the-specter-of-death")
    p.next_round()
    assert p.threat == 3


def test_hazard_deals_one_more_card_and_acceleration_one_more_threat():
    p = calm(heroes="bishop,magik")
    p.put("the-ravages-of-war"), p.put("a-time-of-famine")
    p.next_round()
    assert (p.threat, sum("reveals" in line for line in p.story())) == (3, 3)


def test_heroic_levels_deal_more_cards():
    p = calm(heroic=2)
    p.next_round()
    assert sum("reveals" in line for line in p.story()) == 3


def test_a_stun_cancels_a_whole_attack_event_after_its_cost():
    p = calm()
    p.edit(p.you(), stunned=1, exhausted=True)
    p.give("concussive-blast", "energy", "genius")
    p.buy("concussive-blast", "energy", "genius")
    assert (p.hp(p.villain), p.status(p.you(), "stunned"), p[p.you()].exhausted) == (12, 0, True)


def test_a_stunned_villain_gets_no_boost_card():
    p = calm()
    p.edit(p.villain, stunned=1)
    p.next_round()
    assert (p.hp(p.you()), p.status(p.villain, "stunned"), p.held(Zone.ENCOUNTER_DISCARD)) == (12, 0, [QUIET])


def test_stalwart_removes_and_bars_stun():
    p = calm()
    p.edit(p.villain, stunned=1)
    p.edit("gene-pool", tokens=6)
    assert p.status(p.villain, "stunned") == 0


def test_piercing_discards_tough_first():
    p = calm(heroes="magik")
    p.put("soulsword")
    p.edit(p.villain, tough=1)
    p.do(Choice.ATTACK, p.you(), p.villain)
    assert p.hp(p.villain) == 10


def test_retaliate_answers_an_attack_unless_it_is_ranged():
    p = Position().hero()
    p.put("bishops-rifle"), p.give("energy")
    p.do(Choice.USE, "bishops-rifle")
    assert (p.hp(p.villain), p.hp(p.you())) == (11, 12)
    p.do(Choice.ATTACK, p.you(), p.villain)
    assert p.hp(p.you()) == 11


def test_overkill_passes_from_a_minion_to_the_villain():
    p = calm(heroes="magik")
    p.edit(p.you(), tokens=6)
    p.put("hound"), p.give("full-body-charge", "energy", "genius")
    p.buy("full-body-charge", "energy", "genius")
    assert p.hp(p.villain) == 6


def test_overkill_passes_from_an_ally_to_its_hero():
    p = calm(heroes="magik")
    p.put("biomorphing", on=p.villain), p.put("triage")
    p.end_turns()
    p.pick("triage")
    assert p.hp(p.you()) == 9


@pytest.mark.parametrize(("hero", "hit_points"), [(True, 7), (False, 10)])
def test_quickstrike_attacks_only_a_hero(hero, hit_points):
    p = calm(heroes="magik") if hero else Position(heroes="magik")
    p.reveal("vulture")
    p.to_turn()
    assert p.hp(p.you()) == hit_points


def test_teamwork_as_in_the_rulebook():
    p = calm(heroes="bishop,magik")
    p.put("tusk", seat=0)
    p.reveal("gauntlet", seat=1)
    p.to_turn()
    assert (p.hp(p.you(0)), p.hp(p.you(1))) == (12, 8)


def test_teamwork_needs_a_team_mate():
    p = calm()
    p.reveal("gauntlet")
    assert (p.asked, p.hp(p.you())) == (Work.TURN, 12)


def test_a_villainous_minion_gets_a_boost_card():
    p = Position()
    p.put("belasco")
    p.stack_encounters(QUIET, "hunted")
    p.next_round()
    assert p.threat == 5  # 1 in step one, 1 from Unus, and 1 + 2 from Belasco


def test_hinder_adds_threat_for_each_player():
    p = Position(heroes="bishop,magik")
    assert p[p.reveal("police-state")].tokens == 4


def test_a_permanent_scheme_stays_at_no_threat():
    p = Position().hero()
    p.edit("gene-pool", tokens=2)
    p.do(Choice.THWART, p.you(), "gene-pool")
    assert (p["gene-pool"].zone, p["gene-pool"].tokens) == (Zone.PLAY, 0)


def test_a_card_with_uses_goes_with_its_last_counter():
    p = calm()
    p.put("tac-team", counters=1)
    p.do(Choice.USE, "tac-team")
    assert (p.hp(p.villain), p.held(Zone.DISCARD)) == (10, ["tac-team"])


def test_losing_hit_points_can_defeat():
    p = calm()
    p.put("team-training"), p.put("x-23", tokens=3)
    p.reveal("caught-off-guard")
    assert "x-23" in p.held(Zone.DISCARD)


def test_an_activation_waits_for_the_one_under_way():
    p = Position("four-horsemen", heroes="she-hulk").hero()
    p.stack_encounters("horseman-of-death")
    p.board.villain = p.number("war")
    p.next_round()
    lines = [line for line in p.story() if "attacks" in line or "boost card" in line]
    assert [line.split()[0] for line in lines] == ["War", "The", "Death"]


def test_forced_responses_come_before_optional_ones():
    p = calm(heroes="she-hulk")
    p.put("superhuman-strength"), p.give("one-two-punch", "energy")
    p.do(Choice.ATTACK, p.you(), p.villain)
    assert (p.status(p.villain, "stunned"), len(p.offered(Choice.PLAY, "one-two-punch"))) == (1, 1)


def test_an_obligation_goes_to_its_hero_whoever_draws_it():
    p = Position(heroes="bishop,magik")
    p.move("darkchilde", Zone.DEALT, 0)
    p.reveal(QUIET)
    assert p.state.seat == 1
    p.option(0)
    assert (p["darkchilde"].zone, p[p.you(1)].exhausted) == (Zone.REMOVED, True)


def test_shadow_of_the_past_brings_in_the_nemesis_set():
    p = Position(heroes="magik")
    p.reveal("shadow-of-the-past")
    assert {"belasco", "ruler-of-limbo"} <= set(p.held(Zone.PLAY))
    assert {"sym", "witchfire", "battle-for-limbo"} <= set(p.held(Zone.ENCOUNTER_DECK))
    assert p["limbo"].zone == Zone.TUCKED


def test_find_looks_everywhere_but_at_dealt_cards():
    p = Position(heroes="bishop,magik")
    p.reveal("bantam")
    assert p["portal-through-time"].zone == Zone.PLAY
    p.move("portal-through-time", Zone.BOOST)
    p.move("bantam", Zone.REMOVED)
    p.reveal("bantam")
    assert p["portal-through-time"].zone == Zone.BOOST


def test_an_empty_deck_is_reshuffled_for_an_encounter_card():
    p = calm()
    for card in p.cards(Zone.DECK)[1:]:
        p.move(card, Zone.DISCARD)
    p.put("focused-rage")
    p.do(Choice.USE, "focused-rage")
    assert (len(p.held()), p.held(Zone.DISCARD), p.held(Zone.DEALT)) == (1, [], [QUIET])


def test_the_hand_is_cut_to_size_at_the_end_of_the_phase():
    p = calm()
    p.give(*[FILLER] * 6)
    p.decline()
    assert (p.asked, p.offered(Choice.PASS)) == (Work.DISCARDING, [])


def test_an_eliminated_players_minions_and_token_pass_on():
    p = calm(heroes="magik,bishop")
    p.put("hound"), p.put("x-23")
    p.edit(p.you(), tokens=10)
    assert (p.board.players[0].out, p["hound"].seat, p["x-23"].zone, p.board.first) == (
        True,
        1,
        Zone.REMOVED,
        1,
    )
    assert (p.playing, p.state.seat) == (True, 1)


def test_the_players_lose_with_the_last_hero_or_the_main_scheme():
    fallen, late = calm(), calm()
    fallen.edit(fallen.you(), tokens=12)
    late.edit(late.board.main_scheme, tokens=10)
    late.next_round()
    assert (fallen.state.ending, late.state.ending) == (Ending.HEROES_DEFEATED, Ending.SCHEME_COMPLETED)
    assert fallen.state.winners == late.state.winners == 0


def test_defeating_the_last_stage_wins():
    p = calm(difficulty="skirmish")
    p.edit(p.villain, tokens=10)
    p.do(Choice.ATTACK, p.you(), p.villain)
    assert (p.state.ending, p.state.winners) == (Ending.VILLAIN_DEFEATED, 1)


# Cases that other implementations got wrong.


def test_a_conditional_surge_reveals_one_more_card():
    for card in ("assault", "gang-up"):
        p = Position()
        p.reveal(card)
        assert (p.hp(p.you()), p.held(Zone.ENCOUNTER_DISCARD)) == (12, [card, QUIET])


def test_a_new_stage_keeps_statuses_and_attachments():
    p = calm()
    p.edit("gene-pool", tokens=2)
    p.edit(p.villain, tokens=10, stunned=1)
    p.put("prelate-sidearm", on=p.villain), p.give("concussive-blast", "energy", "genius")
    p.buy("concussive-blast", "energy", "genius")
    assert (p.hp(p.villain), p.status(p.villain, "stunned"), p.status(p.villain, "tough")) == (15, 1, 1)
    assert p["prelate-sidearm"].host == p.villain


def test_an_empty_encounter_deck_is_reshuffled_for_an_acceleration_token():
    p = calm(heroes="bishop,magik")
    for card in p.cards(Zone.ENCOUNTER_DECK):
        p.move(card, Zone.REMOVED)
    for zone in [Zone.ENCOUNTER_DISCARD] * 10 + [Zone.ENCOUNTER_DECK] * 3:  # two are boost cards first
        p.create(QUIET, zone)
    p.next_round()
    assert (len(p.cards(Zone.ENCOUNTER_DECK)), p.board.acceleration, p.threat) == (11, 1, 2)
    p.next_round()
    assert p.threat == 5


def test_a_minion_with_toughness_enters_tough():
    p = calm()
    mech = p.reveal("genoshan-mech")
    p.give("concussive-blast", "uppercut", "energy", "genius", "strength", "stored-energy")
    p.buy("concussive-blast", "energy", "genius")
    assert p.hp(mech) == 5
    p.buy("uppercut", "strength", "stored-energy")
    assert p[mech].zone == Zone.ENCOUNTER_DISCARD


def test_an_attachment_gives_no_bonus_as_a_boost_card():
    p = Position(heroes="magik").hero()
    p.stack_encounters("prelate-sidearm")
    p.next_round()
    assert (p.hp(p.you()), p.held(Zone.ENCOUNTER_DISCARD)[0]) == (5, "prelate-sidearm")


@pytest.mark.parametrize(("attacker", "offers"), [("goldballs", 0), ("magik", 1)])
def test_an_allys_attack_is_not_yours(attacker, offers):
    p = calm(heroes="magik")
    p.put("blood-rage"), p.put("goldballs"), p.put("hound", tokens=1)
    p.do(Choice.ATTACK, attacker, "hound")
    if attacker == "goldballs":
        p.decline()
    assert len(p.offered(Choice.USE, "blood-rage")) == offers


@pytest.mark.parametrize(("confused", "threat", "left"), [(1, 3, 1), (2, 4, 0)])
def test_steady_takes_two_status_cards(confused, threat, left):
    p = Position(heroes="magik").hero()
    p.put("magiks-crown")
    p.edit(p.you(), confused=confused)
    p.do(Choice.THWART, p.you())
    assert (p["gene-pool"].tokens, p.status(p.you(), "confused"), p[p.you()].exhausted) == (
        threat,
        left,
        True,
    )
    assert any("steady" in line for line in p.story()) == (confused == 1)
