"""Spaces: 0 GO, 1-2 cost 60, 3 Villains, 4-5 cost 80, 6-7 cost 100, 8 jail, 9 S.H.I.E.L.D., 16 Free Parking, 24 Go to Jail."""

import pytest

import evenodds
from boards import Board, random_positions
from commands import ROOT
from evenodds.engine.state import NOBODY, Status
from evenodds.engine.table import Table
from evenodds.games.avengers.game import GAME
from evenodds.games.avengers.state import Choice, Event, Work
from rigging import rig

FACES = {name: face for face, name in enumerate(GAME.built_in.heroes, 1)}
LOCATIONS = [each.position for each in GAME.built_in.locations.values()]


def position(heroes="thor,hulk", active=(), **settings):
    """The last hero moves. Only the `active` seats have their superpower."""
    count = heroes.count(",") + 1
    board = Board(GAME, {"players": count, "heroes": heroes, **settings}, "locations", Work.TURN, Work.WINDOW)
    s = board.s
    s.jailed, s.active, s.rerolled = 0, sum(1 << seat for seat in active), False
    s.frames[1].trigger = 6  # one that nothing answers
    for seat in range(count):
        s.power[seat], s.uses[seat] = 1500, seat in active
    return board


def hero_die(board, *heroes):
    rig(board.s.hero_dice[board.me], *(FACES[each] for each in heroes))


def use(board, seat):
    assert board.s.seat == seat
    board.play(Choice.USE_POWER, *board.offered(Choice.USE_POWER))


def test_set_up():
    table = Table(GAME, GAME.configured(changes={"heroes": "hulk", "players": 6}))
    s = table.state
    assert (list(s.power), list(s.position), s.active, s.seat) == ([1500] * 6, [0] * 6, 0b111111, 0)
    assert sorted(s.hero) == list(range(6))
    assert (s.decks[0].count, s.decks[1].count, table.rules.markers) == (16, 20, 12)


def test_play_goes_round_in_seat_order():
    turns = [
        line.split("(seat ")[1][0]
        for line in evenodds.replay("avengers", seed=1).lines
        if "starts a turn" in line
    ]
    assert turns[:8] == list("12341234")


def test_heroes_are_dealt_evenly():
    shares = evenodds.run("avengers", games=6000, seed=1).table.hero_1.value_counts(normalize=True)
    assert len(shares) == 6 and (abs(shares - 1 / 6) < 0.02).all()


@pytest.mark.parametrize("start", [29, 30])
def test_reaching_or_passing_go_pays_and_reactivates(start):
    board = position()
    board.own(1, 1)
    s = board.roll(1, 2, at=start)
    assert (s.position[1], s.power[1], s.active) == (start - 29, 1700, 0b10)


def test_saving_is_forced_and_exactly_the_cost_is_enough():
    board = position()
    board.s.power[1] = 80
    s = board.roll(1, 3)
    assert (s.power[1], s.deeds.owner[4], board.playing) == (0, 1, False)


@pytest.mark.parametrize(
    ("owners", "has", "paid"),
    [
        ({4: 0}, 1500, 80),
        ({4: 0, 5: 0}, 1500, 160),
        ({4: 0, 5: 1}, 1500, 80),
        ({4: 0}, 30, 30),
        ({4: 2}, 1500, 0),
    ],
    ids=["plain", "colour set doubles", "a split set does not", "give what you have", "own location"],
)
def test_power_ups(owners, has, paid):
    board = position("thor,hawkeye,hulk")
    for space, seat in owners.items():
        board.own(seat, space)
    board.s.power[2] = has
    s = board.roll(1, 3)
    assert (s.power[0], s.power[2]) == (1500 + paid, has - paid)


@pytest.mark.parametrize(("jailed", "shout"), [(1, 1.0), (0, 0.0)], ids=["owner in jail", "no shout"])
def test_no_power_up(jailed, shout):
    board = position(shout_probability=shout)
    board.own(0, 4)
    board.s.jailed = jailed
    assert board.roll(1, 3).power[0] == 1500


def test_owners_shout_as_often_as_asked():
    lines = [
        line
        for index in range(60)
        for line in evenodds.replay("avengers", seed=1, index=index, set="shout_probability=0.75").lines
    ]
    missed, paid = (sum(text in line for line in lines) for text in ("forgets", "a power-up of"))
    assert missed / (missed + paid) == pytest.approx(0.25, abs=0.05)


def test_backup_rolls_until_a_hero_can_pay_and_that_hero_does_not_move():
    board = position("thor,hawkeye,hulk")
    board.s.power[0], board.s.power[2] = 10, 70
    hero_die(board, "hulk", "iron-man", "thor", "hawkeye")
    s = board.roll(1, 3)
    assert (list(s.power[:3]), s.deeds.owner[4], s.position[1]) == ([10, 1420, 70], 1, 0)


def test_a_location_stays_unsaved_if_nobody_can_pay():
    board = position()
    board.s.power[0] = board.s.power[1] = 70
    assert board.roll(1, 3).deeds.owner[4] == NOBODY


def test_a_hero_with_no_marker_left_needs_backup():
    board = position()
    board.own(1, *LOCATIONS[-12:])
    assert board.roll(1, 3).deeds.owner[4] == 0


def test_a_board_needs_enough_markers():
    with pytest.raises(evenodds.InputError, match="20 locations, and the players have 18 markers"):
        position(markers=9)


@pytest.mark.parametrize("start", [5, 13], ids=["just visiting", "free parking"])
def test_nothing_happens(start):
    s = position().roll(1, 2, at=start)
    assert (s.position[1], s.power[1], s.jailed) == (start + 3, 1500, 0)


def test_go_to_jail_ends_the_turn_even_after_a_double():
    s = position().roll(2, 2, at=20)
    assert (s.position[1], s.jailed, s.power[1]) == (8, 0b10, 1500)


@pytest.mark.parametrize(("has", "left"), [(1500, 1450), (20, 0)])
def test_breaking_out_costs_50_and_then_one_moves_as_normal(has, left):
    board = position()
    board.s.jailed, board.s.power[1] = 0b10, has
    s = board.roll(3, 5, at=8)
    assert (s.position[1], s.jailed, s.power[1]) == (16, 0, left)


def test_a_double_rolls_again():
    assert position().roll(4, 4, 3, 5).position[1] == 16


def test_the_third_double_jails_without_moving():
    s = position().roll(4, 4, 4, 4, 1, 1)
    assert (s.position[1], s.jailed, s.deeds.held[1]) == (8, 0b10, 0)


def test_a_card_acts_at_once_and_goes_to_the_bottom():
    board = position()
    board.stack("shield.collect-200")
    s = board.roll(4, 5)
    assert (s.power[1], s.decks[0].cards[0], s.decks[0].count) == (1700, board.card("shield.collect-200"), 16)


def test_a_card_move_passes_go_and_resolves_the_space():
    board = position()
    board.own(0, 1)
    board.stack("shield.hunt")
    s = board.roll(1, 2, at=28)
    assert (s.position[1], s.deeds.owner[2], s.power[1]) == (2, 1, 1640)


def test_cards_that_save_take_and_reactivate():
    for card, answer, expected in [
        ("air-strike", (Choice.SAVE_LOCATION, 30), lambda s: (s.deeds.owner[30], s.power[1]) == (1, 1500)),
        ("requisition", (Choice.TAKE_FROM, 0), lambda s: list(s.power[:2]) == [1400, 1600]),
        ("recharge", None, lambda s: s.active == 0b10),
        ("regroup", None, lambda s: (s.position[1], s.power[1]) == (0, 1700)),
    ]:
        board = position()
        board.stack(f"shield.{card}")
        board.roll(4, 5)
        if answer:
            board.play(*answer)
        assert expected(board.s), card


def test_a_hero_rolled_twice_is_hit_once_and_an_absent_one_is_a_miss():
    board = position()
    board.stack("villains.shockwave")
    hero_die(board, "thor", "iron-man", "thor")
    assert list(board.roll(1, 2).power[:2]) == [1450, 1500]


def test_an_absent_hero_may_be_rolled_again():
    board = position(absent_hero="reroll")
    board.stack("villains.ambush")
    hero_die(board, "iron-man", "hulk")
    assert board.roll(1, 2).power[1] == 1350


def test_the_victim_picks_the_location_to_lose_and_power_stops_at_zero():
    board = position()
    board.own(0, 4, 30)
    board.s.power[0] = 40
    board.stack("villains.onslaught")
    hero_die(board, "thor")
    s = board.roll(1, 2)
    assert (s.seat, board.offered(Choice.LOSE_LOCATION)) == (0, [4, 30])
    board.play(Choice.LOSE_LOCATION, 4)
    assert (s.power[0], s.deeds.owner[4], s.deeds.owner[30]) == (0, NOBODY, 0)


@pytest.mark.parametrize(("rival_power", "winners"), [(1419, 0b10), (1420, 0b11), (1421, 0b01)])
def test_the_last_location_ends_the_game_and_markers_score_100(rival_power, winners):
    board = position()
    board.own(0, *LOCATIONS[10:])
    board.own(1, *(space for space in LOCATIONS[:10] if space != 4))
    board.s.power[0] = rival_power
    s = board.roll(2, 2)
    assert (s.status, s.winners, s.position[1], board.row().score[1]) == (Status.OVER, winners, 4, 2420)


def test_a_game_at_the_round_limit_is_unfinished():
    result = evenodds.run("avengers", games=50, set="max_rounds=2", seed=1)
    assert (result.unfinished, result.draws, result.seats.win_rate.sum()) == (50, 0, 0)


def test_black_widow_adds_up_to_six_and_only_the_last_space_counts():
    board = position("thor,black-widow", active=[1])
    s = board.roll(1, 3)
    use(board, 1)
    assert board.offered(Choice.STEPS) == [1, 2, 3, 4, 5, 6]
    board.play(Choice.STEPS, 2)
    assert (s.position[1], s.deeds.held[1], s.active) == (6, 1 << 6, 0)


@pytest.mark.parametrize(("restores", "active"), [(True, 0b10), (False, 0)])
def test_a_power_that_carries_a_hero_past_go_is_restored_under_that_ruling(restores, active):
    board = position("thor,black-widow", active=[1], extra_steps_restore=restores)
    board.roll(1, 2, at=27)
    use(board, 1)
    board.play(Choice.STEPS, 2)
    assert (board.s.position[1], board.s.active) == (0, active)


def test_a_power_may_be_kept():
    board = position("thor,black-widow", active=[1])
    board.roll(1, 3)
    board.play(Choice.PASS)
    assert (board.s.position[1], board.s.active) == (4, 0b10)


def test_thor_rerolls_a_rivals_dice_and_the_old_double_counts_for_nothing():
    board = position(active=[0])
    rig(board.s.rerolls, 3, 5)
    s = board.roll(2, 2)
    use(board, 0)
    assert (s.position[1], s.active, board.playing) == (8, 0, False)


def test_thor_rerolls_the_hero_die_even_from_jail():
    board = position(active=[0])
    board.s.jailed = 0b01
    board.stack("villains.ambush")
    hero_die(board, "thor")
    rig(board.s.rerolls, FACES["hulk"])
    s = board.roll(1, 2)
    board.play(Choice.PASS)
    use(board, 0)
    assert list(s.power[:2]) == [1500, 1350]


def test_hawkeye_draws_two_and_both_go_to_the_bottom_the_played_one_first():
    board = position("thor,hawkeye", active=[1])
    board.stack("villains.raid", "villains.trap")
    s = board.roll(1, 2)
    use(board, 1)
    board.play(Choice.PLAY_CARD, board.card("villains.trap"))
    assert (s.power[1], s.decks[1].cards[:2]) == (
        1400,
        [board.card("villains.raid"), board.card("villains.trap")],
    )


def test_captain_america_cancels_a_card_for_himself_only():
    board = position("captain-america,hulk", active=[0])
    board.stack("villains.crossfire")
    hero_die(board, "captain-america", "hulk")
    s = board.roll(1, 2)
    use(board, 0)
    assert (list(s.power[:2]), s.active) == ([1500, 1400], 0)


def test_captain_america_cancels_his_own_draw():
    board = position("thor,captain-america", active=[1])
    board.stack("villains.trap")
    board.roll(1, 2)
    use(board, 1)
    assert board.s.power[1] == 1500


def test_captain_america_cancels_a_reroll_and_thor_stays_spent():
    board = position("thor,captain-america", active=[0, 1])
    s = board.roll(3, 5)
    use(board, 0)
    use(board, 1)
    assert (s.position[1], s.active) == (8, 0)


@pytest.mark.parametrize("blocks", [False, True])
def test_the_shield_stops_a_power_up_only_under_that_ruling(blocks):
    board = position("thor,captain-america", active=[1], shield_blocks_power_up=blocks)
    board.own(0, 4)
    board.roll(1, 3)
    assert board.playing == blocks
    if blocks:
        use(board, 1)
    assert board.s.power[1] == (1500 if blocks else 1420)


def test_hulk_swaps_two_heroes_with_no_go_and_no_space_effect():
    board = position("thor,hawkeye,iron-man,hulk", active=[3])
    board.s.position[0], board.s.position[1], board.s.jailed = 30, 4, 0b100
    s = board.roll(3, 5)
    use(board, 3)
    assert [(each.a, each.b) for each in board.choices()] == [(0, 1), (0, 3), (1, 3)]
    board.play(Choice.SWAP, 0, 1)
    assert (list(s.position[:2]), list(s.power[:2]), s.deeds.unowned) == (
        [4, 30],
        [1500, 1500],
        board.rules.locations,
    )


def test_captain_america_cancels_a_swap():
    board = position("captain-america,hulk", active=[0, 1])
    board.s.position[0] = 30
    board.roll(3, 5)
    use(board, 1)
    board.play(Choice.SWAP, 0, 1)
    use(board, 0)
    assert list(board.s.position[:2]) == [30, 8]


def test_iron_man_copies_an_active_power_and_flips_only_his_own_card():
    board = position("black-widow,iron-man", active=[0, 1])
    board.roll(1, 3)
    use(board, 1)
    board.play(Choice.STEPS, 4)
    assert (board.s.position[1], board.s.active) == (8, 0b01)


@pytest.mark.parametrize("absent", [False, True])
def test_iron_man_copies_no_spent_power_and_an_absent_one_only_under_that_ruling(absent):
    board = position("black-widow,iron-man", active=[1], copy_absent_heroes=absent)
    board.roll(1, 3)
    assert board.playing == absent


def test_the_levers_add_to_the_printed_numbers():
    levers = {
        "heroes": "hulk,thor",
        "players": 2,
        "seats.2.extra_power": 70,
        "heroes.thor.extra_start_power": 5,
        "heroes.thor.uses": 3,
    }
    s = Table(GAME, GAME.configured(changes=levers)).state
    assert (list(s.power[:2]), list(s.uses[:2])) == ([1500, 1575], [1, 3])
    assert position(**{"heroes.hulk.extra_go_power": 30}).roll(1, 2, at=29).power[1] == 1730


@pytest.mark.parametrize("players", [2, 4, 6])
def test_power_is_never_negative_and_markers_are_conserved(players):
    for table in random_positions(GAME, 25, players=players, start_power=500):
        s = table.state
        assert min(s.power) >= 0 and max(held.bit_count() for held in s.deeds.held) <= 12
        assert sum(s.deeds.held) + s.deeds.unowned == table.rules.locations
        assert all(
            s.deeds.held[s.deeds.owner[space]] >> space & 1
            for space in LOCATIONS
            if s.deeds.owner[space] != NOBODY
        )


@pytest.mark.parametrize("players", [2, 3, 4, 5, 6])
@pytest.mark.parametrize("strategy", ["random", "heuristic"])
def test_every_game_ends(players, strategy):
    result = evenodds.run("avengers", players=players, strategy=strategy, games=5000, seed=1)
    assert result.unfinished == 0 and (result.table.filter(like="locations").sum(axis=1) == 20).all()


def test_the_heuristic_beats_random_and_an_eager_player():
    rungs = ["random", str(ROOT / "strategies" / "avengers_eager.py"), "heuristic"]
    pairings = evenodds.ladder("avengers", strategy=rungs, games=1500, seed=1).pairings
    assert (pairings[pairings.strategy == "heuristic"].low > 0.3).all()


def digest(**changes):
    return evenodds.run("avengers", set={"players": 6, **changes}, games=300, seed=1, progress=False).digest


@pytest.mark.parametrize(
    ("written", "plain"),
    [
        ("if at least 30000 power then collect 1 else lose 200", "lose 200"),
        ("if at least 30000 power then lose 200 else collect 1", "collect 1"),
        (
            "hit 2 rolled heroes (if at least 30000 power then collect 1 else lose 200)",
            "hit 2 rolled heroes (lose 200)",
        ),
    ],
)
def test_a_card_plays_the_same_games_behind_a_condition(written, plain):
    for deck in ("shield", "villains"):
        assert digest(**{f"{deck}.*.effect": written}) == digest(**{f"{deck}.*.effect": plain})


@pytest.mark.parametrize("hero", ["black-widow", "thor", "hawkeye", "captain-america", "hulk"])
def test_the_heuristic_uses_a_superpower_that_lies_in_an_else(hero):
    trigger, effect = GAME.built_in.heroes[hero].superpower.split(":")
    written = f"{trigger}: if at least 30000 power then nothing else {effect}"
    assert digest(**{f"heroes.{hero}.superpower": written}) == digest()


@pytest.mark.parametrize(
    ("effect", "offered"),
    [
        ("either (lose 100) or (lose 1 location)", True),
        ("collect 600; if at least 2000 power then go to jail", True),
        ("collect 100; if at least 2000 power then go to jail", False),
    ],
)
def test_the_shield_is_offered_if_any_way_through_a_card_would_cost(effect, offered):
    board = position("thor,captain-america", active=[1], **{"shield.*.effect": effect})
    board.roll(4, 5)
    assert bool(board.playing and board.offered(Choice.USE_POWER)) == offered


def test_a_card_that_can_do_nothing_says_why():
    board = position(**{"shield.*.effect": "lose 1 location"})
    board.roll(4, 5)
    assert any("has no location to lose" in line for line in board.story())


def test_a_threatened_power_up_keeps_its_whole_amount():
    settings = {"shield_blocks_power_up": True, "locations.*.power_up": 16384}
    board = position("thor,captain-america", active=[1], **settings)
    board.own(0, 4, 5)
    board.s.power[1] = 1_000_000
    assert board.roll(1, 3).at_stake == 32768


def test_hulk_swaps_himself_only_under_that_ruling():
    def swapped(allowed):
        options = {
            "set": {"heroes": "hulk,thor,hawkeye", "swap_self": allowed},
            "players": 3,
            "strategy": "random",
        }
        events = (evenodds.replay("avengers", seed=1, index=index, **options).events for index in range(5))
        return {
            int(seat)
            for each in events
            for swap in each[each["kind"] == Event.SWAPS]
            for seat in (swap["a"], swap["b"])
        }

    assert (swapped(True), swapped(False)) == ({0, 1, 2}, {1, 2})
