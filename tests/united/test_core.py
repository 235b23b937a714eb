"""The core game that the expansion assumes, and the cases on which other implementations differ."""

import pytest

from evenodds.games.united.state import CIVILIAN, CRISIS, NONE, THREAT, THUG, VILLAIN, Choice, Ending, Task
from evenodds.games.united.symbols import ATTACK, MOVE, from_letters
from united.positions import Position, dealt


def test_six_different_locations_each_get_a_threat_and_the_heroes_start_opposite_the_villain():
    story = dealt("red-skull").story()
    ring = [line.partition(" is laid out")[0] for line in story if "is laid out" in line]
    starts = [ring.index(line.partition(" starts in ")[2][:-1]) for line in story if " starts in " in line]
    assert len(set(ring)) == 6
    assert sum("is placed in" in line for line in story) == 6
    assert starts[1:] == [(starts[0] + 3) % 6] * 3


@pytest.mark.parametrize(("players", "health"), [(1, 8), (2, 4), (3, 8), (4, 11)])
def test_health_depends_on_the_number_of_heroes(players, health):
    assert dealt("red-skull", players=players).state.villains[0].health == health


@pytest.mark.parametrize(
    ("challenge", "cards"), [("none", 12), ("moderate", 11), ("hard", 11), ("heroic", 10)]
)
def test_challenges_remove_wild_cards(challenge, cards):
    table = dealt("red-skull", challenge=challenge, heroes="iron-man")
    deck = table.rules.heroes[0]
    symbols = [table.rules.cards[card].symbols for card in deck.cards[: deck.count]]
    assert len(symbols) == cards
    assert (from_letters("W") in symbols) == (challenge in ("none", "hard"))
    assert (from_letters("WW") in symbols) == (challenge in ("none", "moderate"))


@pytest.mark.parametrize("seed", range(4))
def test_a_starting_card_is_in_the_first_hand(seed):
    table = dealt("taskmaster", seed, heroes="hulk,wasp,the-thing")
    hand = table.state.players[2].hand
    assert hand.count == 3
    assert "Rock-like Skin (Attack)" in [table.names["card"][card] for card in hand.cards[:3]]


def turns_before_the_villain(p):
    p.start_turn()
    heroes, rounds = [], p.state.rounds
    p.next_plan("quiet")
    while p.state.rounds == rounds:
        heroes.append(p.frame.hero)
        p.play_card("W")
        p.end()
    return heroes


def test_the_villain_plays_after_three_hero_cards_and_after_two_under_pressure():
    p = Position(players=2)
    assert turns_before_the_villain(p) == [0, 1, 0]
    assert p.frame.hero == 1
    p.missions_done(1)
    assert turns_before_the_villain(p) == [0, 1]


def test_pressure_that_comes_on_the_second_card_brings_the_villain_at_once():
    p = Position()
    p.put(0, thugs=1)
    p.state.teams[0].progress[0] = 8
    p.next_plan("quiet")
    p.turn()
    p.end()
    p.play_card("W")
    p.attack(THUG)
    p.end()
    assert p.state.rounds == 2


def test_a_hero_inherits_the_symbols_of_the_last_hero_card_across_a_villain_turn_but_not_its_special():
    p = Position()
    p.turn(hero=1, card="A leadership")
    p.villain_turn()
    p.play_card("MH")
    assert p.frame.symbols == from_letters("MAH")
    assert not p.can(Choice.SPECIAL)


def test_symbols_vanish_but_tokens_last_and_are_spent_last():
    p = Position()
    p.player(0).tokens = from_letters("MW")
    p.turn("MA")
    p.move(1)
    assert p.tokens(0) == "MW"
    p.move(2)
    p.end()
    assert (p.tokens(0), p.tokens(1)) == ("W", "")


def test_a_token_may_pay_in_order_to_spare_a_wild_symbol():
    p = Position()
    p.player(0).tokens = from_letters("M")
    p.turn("W")
    p.do(Choice.MOVE, 1, 0, 1)
    assert (p.tokens(0), p.frame.symbols) == ("", from_letters("W"))


def test_a_wild_is_any_one_action():
    p = Position()
    p.put(0, thugs=1, civilians=1)
    p.turn("W")
    assert all([p.can(Choice.MOVE, 5), p.can(Choice.ATTACK, 0, THUG), p.can(Choice.HEROIC, 0, CIVILIAN)])
    assert not p.can(Choice.MOVE, 2)


def test_progress_on_a_threat_lasts_and_clearing_it_opens_the_location():
    p = Position()
    p.put(0, civilians=1, threat="subversion", location="times-square")
    p.turn("HH")
    p.heroic(THREAT, 2)
    assert not p.can(Choice.LOCATION)
    p.turn("HH", hero=1)
    p.heroic(THREAT)
    p.do(Choice.LOCATION)
    assert (p.state.places[0].threat, p.state.teams[0].progress[:3]) == (NONE, [0, 1, 1])
    assert p.frame.kind == Task.TURN  # the effect ended the turn, with a symbol unused


def test_a_master_plan_moves_then_sets_off_the_arrival_then_each_bam_and_then_adds():
    p = Position()
    p.put(5, thugs=1, threat="subversion")
    p.villain_turn("red-skull-4")
    order = [
        line for line in p.story() if any(word in line for word in ("now in", "effect", "BAM! R", "gets"))
    ]
    assert ["now in" in order[0], "Subversion" in order[1], "BAM!" in order[2]] == [True] * 3
    assert (p.state.track, p.each("civilians")) == (3, [1, 0, 0, 0, 1, 2])


def test_a_threat_answers_the_villains_arrival_even_after_a_move_of_nothing():
    p = Position()
    p.put(3, thugs=2, civilians=1, threat="subversion")
    p.villain_turn()
    assert (p.state.track, p.state.teams[0].progress[:2]) == (3, [0, 0])


def test_threat_bams_go_clockwise_from_the_villain():
    p = Position("galactus")
    p.put(2, threat="terrax")
    p.put(4, threat="air-walker")
    p.villain_turn("galactus-1")
    assert [line.split()[2] for line in p.story() if "takes effect" in line] == ["Air-Walker", "Terrax"]


def test_thugs_fill_the_slots_before_civilians():
    p = Position()
    p.put(2, civilians=1)
    p.villain_turn("red-skull-8")
    assert (p.state.places[2].thugs, p.state.places[2].civilians, p.state.track) == (2, 2, 1)


@pytest.mark.parametrize(("preset", "crisis", "track"), [("taskmaster", 1, 0), ("red-skull", 0, 4)])
def test_overflow_is_per_location(preset, crisis, track):
    p = Position(preset)
    p.put(1, civilians=2)
    p.put(2, thugs=4)
    p.put(3, thugs=4)
    p.villain_turn("taskmaster-8")
    assert (p.each("crisis")[1:4], p.state.track) == ([0, crisis, crisis], track)
    assert (p.state.places[1].thugs, p.state.places[1].civilians) == (1, 3)


def test_taskmasters_shield_is_global():
    p = Position("taskmaster")
    p.missions_done(2)
    p.put(0, crisis=1)
    p.stand(3)
    p.turn("A")
    assert not p.can_hit()
    p.put(0, crisis=0)
    assert p.can_hit()


def test_taskmasters_crisis_comes_off_only_an_empty_location():
    p = Position("taskmaster")
    p.put(0, thugs=1, crisis=2)
    p.turn("AAH")
    assert not p.can(Choice.HEROIC, 0, CRISIS)
    p.attack(THUG)
    p.attack(CRISIS)
    p.heroic(CRISIS)
    assert p.state.crisis_on_locations == 0


def test_copycat_counts_printed_symbols_and_not_wilds():
    p = Position("taskmaster")
    p.turn(card="AA")
    p.turn(hero=1, card="WW")
    p.villain_turn("taskmaster-9")
    assert p.state.places[3].thugs == 2


@pytest.mark.parametrize(("at", "crisis"), [(3, 0), (0, 1)])
def test_dark_schemes_needs_taskmaster_to_be_alone(at, crisis):
    p = Position("taskmaster")
    p.stand(at)
    p.villain_turn("taskmaster-11")
    assert p.state.places[3].crisis == crisis


def test_encephalo_ray_scales_with_each_heros_crisis():
    p = Position("ultron")
    for hero, crisis in enumerate([2, 1, 0]):
        p.hand_size(hero, 4)
        p.state.heroes[hero].crisis = crisis
    p.villain_turn("ultron-8")
    assert p.hands == [2, 3, 4]
    p.pick(2)
    assert [hero.crisis for hero in p.state.heroes[:3]] == [2, 1, 1]


def test_mesmerize_covers_the_board():
    p = Position("ultron")
    p.villain_turn("ultron-9")
    assert (p.each("thugs"), p.state.crisis_on_heroes) == ([0, 1, 1, 1, 1, 1], 0)


def test_ultrons_overflow_spills_clockwise_and_a_full_board_loses():
    p = Position("ultron")
    for at in range(6):
        p.put(at, civilians=2 if at in (0, 3) else 4)
    p.villain_turn("ultron-1")
    assert (p.each("thugs"), p.playing) == ([1, 0, 0, 2, 0, 0], True)
    p.villain_turn("ultron-1")
    assert p.state.ending == Ending.OVERRUN


def test_hail_hydra_needs_both_a_hero_and_civilians():
    p = Position()
    p.stand(0, 1, 0)
    p.put(1, civilians=2)
    p.put(4, civilians=3)
    p.villain_turn("red-skull-9")
    assert (p.damage_taken(), p.each("civilians")) == ([0, 1, 0], [0, 0, 0, 0, 3, 0])
    assert (p.state.track, p.state.teams[0].progress[1]) == (2, 0)


def test_anyone_can_stop_crossbones():
    p = Position()
    p.put(0, threat="crossbones")
    p.stand(0, 0, 2)
    p.villain_turn("red-skull-1")
    p.option(1)
    p.pick(2)
    assert (p.damage_taken(), p.state.heroes[2].crisis, p.state.track) == ([0, 0, 0], 2, 2)


def test_bob_gives_crisis_that_hydra_insurgency_feeds_on():
    p = Position()
    p.put(0, threat="bob-agent-of-hydra")
    p.turn(hero=1)
    p.villain_turn("red-skull-10")
    assert p.state.track == 2 + 1


def test_tough_thugs_heal_between_turns():
    p = Position("taskmaster")
    p.put(0, thugs=1, threat="elite-thugs")
    p.turn("A")
    p.attack(THUG)
    p.end()
    p.play_card("AA")
    p.attack(THUG)
    assert p.state.places[0].thugs == 1
    p.attack(THUG)
    assert p.state.places[0].thugs == 0


def test_traps_double_the_cost_of_rescuing_and_of_leaving():
    p = Position("taskmaster")
    p.put(0, threat="entangling-trap")
    p.put(1, civilians=2, threat="explosive-trap")
    p.turn("MMHHH")
    p.move(1)
    assert p.here() == 0
    p.move(1)
    p.heroic(CIVILIAN, 3)
    assert p.state.places[1].civilians == 1


def test_ultron_virus_takes_a_symbol_of_the_heros_choice():
    p = Position("ultron")
    p.put(0, threat="ultron-virus")
    p.start_turn()
    p.play_card("MA")
    assert p.picks() == [MOVE, ATTACK]
    p.pick(MOVE)
    assert p.frame.symbols == from_letters("A")


def test_the_villain_becomes_vulnerable_in_mid_turn():
    p = Position()
    p.missions_done(1)
    p.state.teams[0].progress[0] = 8
    p.put(3, thugs=1)
    p.stand(3)
    p.turn("AAA")
    assert not p.can_hit()
    p.attack(THUG)
    p.attack(VILLAIN, 2)
    assert p.state.villains[0].health == 6


def test_the_third_mission_gives_each_standing_hero_a_card():
    p = Position()
    p.missions_done(2)
    p.state.teams[0].progress[0] = 8
    p.put(0, thugs=1)
    p.state.standing = 0b011
    p.turn("A")
    p.attack(THUG)
    assert p.hands == [4, 4, 3]


def test_the_last_health_wins_for_every_seat():
    p = Position()
    p.missions_done(2)
    p.stand(3)
    p.state.villains[0].health = 1
    p.turn("A")
    p.attack(VILLAIN)
    assert (p.state.ending, p.state.winners, p.rules.side[:3]) == (Ending.VILLAIN_DEFEATED, 1, [0, 0, 0])


def test_damage_puts_a_card_under_the_deck():
    p = Position()
    p.stand(0, 3)
    card = p.player(1).hand.cards[0]
    p.villain_turn("red-skull-1")
    assert (p.hands[1], p.player(1).deck.cards[0]) == (2, card)


def test_a_ko_sets_off_only_the_dashboard_bam_after_the_step_has_hit_everyone():
    p = Position()
    p.stand(0, 3, 3)
    p.put(0, threat="madame-hydra")
    p.hand_size(1, 1)
    p.villain_turn("red-skull-1")
    assert (p.hands[1:], p.state.kos, p.state.track) == ([0, 1], 1, 4)
    p.option(0)
    assert p.frame.kind == Task.TURN  # Madame Hydra struck once


def test_a_knocked_out_hero_is_ignored_then_skips_the_threat_and_draws_four():
    p = Position()
    p.put(0, threat="bob-agent-of-hydra")
    p.hand_size(1, 0)
    p.state.standing = 0b101
    p.start_turn(1)
    assert (p.hands[1], p.state.heroes[1].crisis, p.state.standing) == (4, 0, 0b111)


@pytest.mark.parametrize(("keeps", "tokens"), [(True, "W"), (False, "")])
def test_ending_a_turn_with_no_cards_is_a_ko(keeps, tokens):
    p = Position(ko_keeps_tokens=keeps)
    p.hand_size(0, 0)
    p.player(0).tokens = from_letters("W")
    p.turn()
    p.end()
    assert (p.state.kos, p.state.track, p.tokens(0)) == (1, 2, tokens)


def test_the_heroes_lose_at_the_end_of_the_track():
    p = Position()
    p.state.track = 18
    p.villain_turn("red-skull-1")
    assert (p.state.ending, p.state.winners) == (Ending.TRACK, 0)


def test_the_heroes_lose_when_a_plan_is_due_and_none_is_left():
    p = Position()
    p.state.plans.count = 1
    p.villain_turn()
    assert p.playing
    for _ in range(3):
        p.play_card("W")
        p.end()
    assert p.state.ending == Ending.OUT_OF_PLANS


def test_the_heroes_lose_when_one_starts_a_turn_with_no_hand_and_no_deck():
    p = Position()
    p.player(0).hand.count = p.player(0).deck.count = 0
    p.start_turn()
    assert p.state.ending == Ending.OUT_OF_CARDS


def test_solo_shares_one_deck_and_any_hero_may_play_again():
    p = Position(players=1)
    assert (p.player(0).hand.count, p.player(0).deck.count) == (5, 31)
    p.start_turn()
    for to in (1, 2):
        p.play_card("M", hero=2)
        p.move(to)
        p.end()
    assert [hero.at for hero in p.state.heroes[:3]] == [0, 0, 2]


def test_solo_damage_is_per_hero_and_the_mansion_draws_up_to_three():
    p = Position(players=1)
    p.stand(3, 3, 3)
    p.put(3, location="avengers-mansion")
    p.villain_turn("red-skull-1")
    assert p.hands[0] == 2 + 1
    p.play_card("W", hero=0)
    p.do(Choice.LOCATION)
    assert p.hands[0] == 3 + 1  # and the next turn's draw


def test_in_solo_a_threat_meets_the_hero_whose_card_is_played():
    p = Position(players=1)
    p.put(1, threat="bob-agent-of-hydra")
    p.stand(0, 1, 1)
    p.turn(hero=2)
    assert [hero.crisis for hero in p.state.heroes[:3]] == [0, 0, 1]


def test_any_ko_loses_a_solo_game():
    p = Position(players=1)
    p.stand(3, 3)
    p.hand_size(0, 2)
    p.villain_turn("red-skull-1")
    assert p.state.ending == Ending.SOLO_KO
