"""Super Villain mode and its cards."""

import pytest

from evenodds.games.united.state import NONE, VILLAIN, Choice, Ending, Task
from evenodds.games.united.symbols import WILD, count_letters, from_letters
from united.positions import Position, dealt

VILLAIN_SEAT = 3


def holding(card, preset="red-skull", hero=0, **options):
    p = Position(preset, super_villain=True, players=4, **options)
    p.deal_super(card, hero)
    return p


def answer(card, plan="quiet", stand=(0, 0, 0), **options):
    """The card is played in answer to a Villain turn."""
    p = holding(card, **options)
    p.stand(*stand)
    p.villain_turn(plan)
    p.pick()
    return p


def test_the_heroes_share_out_the_dashboards_tokens_and_the_villain_holds_two_plans():
    table = dealt("red-skull", super_villain=True, players=4)
    for hero in (0, 1, 1, 1):
        table.play(Choice.PICK, hero)
    s = table.state
    assert [count_letters(player.tokens) for player in s.players[:3]] == [1, 3, 0]
    assert (s.seat, s.plan_hand.count, list(table.rules.super_counts)) == (VILLAIN_SEAT, 2, [3, 3])
    table.play(*table.choices()[0])
    assert (s.plan_hand.count, s.plans.count) == (2, 9)


def test_the_villains_seat_wins_when_the_heroes_lose():
    p = holding("get-ready")
    p.state.track = 19
    p.villain_turn("red-skull-1")
    assert (p.state.ending, p.state.winners, p.rules.side[VILLAIN_SEAT]) == (Ending.TRACK, 0b10, 1)


def test_cards_about_health_are_left_out_against_galactus():
    pools = [
        dealt(each, super_villain=True, players=4).rules.super_pools[1] for each in ("galactus", "ultron")
    ]
    assert [pool.count for pool in pools] == [15, 18]


def test_a_card_is_optional_and_used_once_and_the_villain_answers_first():
    p = holding("get-ready")
    p.deal_super("caught-alone")
    p.stand(3)
    p.villain_turn()
    assert p.state.seat == VILLAIN_SEAT
    p.do(Choice.DONE)
    p.pick()
    assert (p.tokens(0), p.state.super_hands[0][0]) == ("W", NONE)
    p.villain_turn()
    p.pick()
    assert (p.damage_taken()[0], p.tokens(0)) == (2, "W")


@pytest.mark.parametrize(("card", "scored"), [("crowd-control", 0), ("surprise-move", 2)])
def test_an_overflow_can_be_cancelled_or_scored(card, scored):
    p = holding(card)
    p.put(4, civilians=4)
    p.stand(4)
    p.villain_turn("red-skull-3")
    p.pick()
    assert (p.state.track, p.state.teams[0].progress[0]) == (0, scored)


def test_shake_it_off_cancels_damage():
    assert answer("shake-it-off", "red-skull-1", (3, 3, 0)).damage_taken() == [0, 1, 0]


def test_to_the_rescue_takes_anothers_damage():
    p = answer("to-the-rescue", "red-skull-1", (0, 3, 0))
    assert (p.damage_taken(), p.tokens(0)) == ([1, 0, 0], "H")


def test_doesnt_hurt_so_bad_plays_the_next_card_unasked():
    p = answer("doesnt-hurt-so-bad", "red-skull-1", (3, 0, 0))
    assert (p.frame.kind, p.tokens(0), p.damage_taken()[0]) == (Task.ACT, "W", 0)


def knocked_out(card):
    p = holding(card, hero=1 if card != "your-time-will-come" else 0)
    p.stand(0, 3)
    p.hand_size(1, 1)
    p.player(1).hand.cards[0] = p.card(1, "MA")
    p.villain_turn("red-skull-1")
    return p


def test_cards_that_answer_a_ko():
    delaying, storing = knocked_out("taking-you-with-me"), knocked_out("comeback-is-coming")
    delaying.pick()
    storing.pick()
    assert (delaying.state.tempo, storing.tokens(1)) == (1, "MA")


def test_getting_up_stronger_adds_a_chosen_card_to_the_four():
    p = knocked_out("getting-up-stronger")
    p.start_turn(1)
    p.pick()
    p.pick(p.picks()[0])
    assert p.hands[1] == 5


def test_your_time_will_come_spares_the_hero_and_burns_two_plans():
    p = knocked_out("your-time-will-come")
    plans = p.state.plans.count
    p.pick()
    assert (p.hands[1], p.state.kos, plans - p.state.plans.count, p.state.tempo) == (1, 0, 2, 1)


def test_chasing_the_bad_guy_takes_one_step():
    assert answer("chasing-the-bad-guy", stand=(5, 0, 0)).state.heroes[0].at == 4


def test_crisis_averted_may_lower_the_track():
    assert answer("crisis-averted", "red-skull-1").state.track == 1


def test_thwart_the_plan_shows_the_villains_hand_and_replaces_a_card():
    p = answer("thwart-the-plan", stand=(3, 0, 0))
    held = p.state.plan_hand.cards[:2]
    p.pick(p.picks()[0])
    assert (p.state.plans.cards[0], p.state.plan_hand.count) == (held[0], 2)
    assert p.state.teams[0].plans_seen == sum(1 << card for card in held)


def test_preemptive_strike_weakens_a_new_herald():
    assert answer("preemptive-strike", "galactus-9", preset="galactus").left(3) == 2


def test_misdirection_splits_the_tokens_freely():
    p = answer("misdirection", "red-skull-3")
    for _ in range(4):
        p.pick(2)
    assert p.each("thugs") == [0, 0, 0, 0, 0, 4]


def test_flexible_plans_changes_the_move_and_now_you_see_me_the_bam():
    moving, aiming = answer("flexible-plans"), answer("now-you-see-me", "red-skull-1", (2, 3, 4))
    moving.pick(4)
    aiming.pick(4)
    assert (moving.state.villains[0].at, aiming.damage_taken()) == (1, [0, 0, 1])


def test_saw_that_coming_locks_tokens_until_the_next_villain_turn():
    p = answer("saw-that-coming")
    p.player(0).tokens = from_letters("M")
    p.turn()
    assert not p.can(Choice.MOVE, 1)
    p.villain_turn()
    p.turn()
    assert p.can(Choice.MOVE, 1)


def test_sabotage_discards_a_token_and_reassigns_the_rest():
    p = holding("sabotage")
    p.player(0).tokens, p.player(1).tokens = from_letters("W"), from_letters("M")
    p.villain_turn()
    p.pick()
    p.pick(WILD)
    p.pick(2)
    assert [p.tokens(hero) for hero in range(3)] == ["", "", "M"]


def test_the_secret_escape_device_leaves_one_health():
    p = holding("secret-escape-device")
    p.missions_done(2)
    p.state.villains[0].health = 1
    p.stand(3)
    p.turn("A")
    p.attack(VILLAIN)
    p.pick()
    assert (p.playing, p.state.villains[0].health, p.state.villains[0].at) == (True, 1, 0)


def test_lost_your_power_flips_a_card_before_it_is_inherited():
    p = holding("lost-your-power")
    p.missions_done(1)
    p.turn(card="WW")
    p.end()
    p.pick()
    p.play_card("M")
    assert (p.frame.symbols, p.tokens(0)) == (from_letters("M"), "W")


def test_i_own_this_place_cancels_a_locations_effect_and_covers_it():
    p = holding("i-own-this-place")
    p.put(2, civilians=1, location="times-square")
    p.put(5, threat="crossbones", left="AA")
    p.stand(2)
    p.turn()
    p.do(Choice.LOCATION)
    p.pick()
    assert (p.state.places[2].civilians, p.left(2), p.state.places[5].threat) == (1, 2, NONE)


def test_outside_a_villain_turn_the_owner_picks_the_herald():
    p = holding("getting-stronger-me-too", "heralds-basic")
    p.hand_size(1, 4)
    p.turn()
    p.end()
    assert p.picks() == [0, 1, 2, 3]
    p.pick(2)
    assert [villain.health for villain in p.state.villains] == [4, 4, 6, 4]
