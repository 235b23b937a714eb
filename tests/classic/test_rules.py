"""Classic Monopoly on set-up positions, and against published figures."""

import numpy as np
import pytest

import evenodds
from boards import Board, random_positions
from commands import ROOT
from evenodds.engine.primitives import clear
from evenodds.engine.state import NOBODY, Status
from evenodds.games.classic.estate import note_new_owner, set_level
from evenodds.games.classic.game import GAME
from evenodds.games.classic.state import HOTEL, Choice, Work
from evenodds.kit.property.offers import NO_SPACE
from rigging import rig

BROWNS, ORANGES, BLUES, RAILROADS = (1, 3), (16, 18, 19), (37, 39), (5, 15, 25, 35)
TO_FREE_PARKING = {"at": 17}


def position(players=2, money=None, owners=None, levels=None, mortgaged=(), **settings):
    board = Board(
        GAME, {"players": players, "trades": False, **settings}, "properties", Work.TURN, Work.MANAGE
    )
    s = board.s
    for field in (s.hands, s.jail_turn, s.rent, s.auction):
        clear(field)
    s.money[:players], s.mortgaged = money or [1500] * players, sum(1 << space for space in mortgaged)
    for seat, spaces in (owners or {}).items():
        board.own(seat, *spaces)
    for space in (space for spaces in (owners or {}).values() for space in spaces):
        note_new_owner(s, board.rules, space)
    for space, level in (levels or {}).items():
        set_level(s, board.rules, space, level)
    return board


def test_go_pays_and_a_property_can_be_bought():
    board = position()
    s = board.roll(1, 2, at=38)
    board.play(Choice.BUY, 1)
    assert (s.money[1], s.deeds.owner[1]) == (1640, 1)


def test_the_third_double_jails():
    s = position().roll(5, 5, 5, 5, 1, 1)
    assert (s.position[1], s.jail_turn[1]) == (10, 1)


@pytest.mark.parametrize(
    ("limits", "owner", "price"), [((30, 60, 45), 0, 46), ((45, 45, 0), 2, 45), ((0, 0, 0), NOBODY, 0)]
)
def test_a_declined_property_is_auctioned_among_all(limits, owner, price):
    board = position(3)
    s = board.roll(1, 2)
    board.play(Choice.PASS)
    for limit in limits:
        board.play(Choice.BID, limit)
    assert (s.deeds.owner[3], sum(s.money)) == (owner, 4500 - price)


@pytest.mark.parametrize(
    ("owned", "levels", "mortgaged", "start", "rent"),
    [
        ([3], {}, [], 0, 4),
        (BROWNS, {}, [1], 0, 8),
        (BROWNS, {}, [3], 0, 0),
        (BROWNS, {1: 2, 3: 3}, [], 0, 180),
        (RAILROADS[:2], {}, [15], 2, 50),
        (RAILROADS, {}, [], 2, 200),
        ([12], {}, [], 9, 12),
        ([12, 28], {}, [], 9, 30),
    ],
)
def test_rent(owned, levels, mortgaged, start, rent):
    board = position(owners={0: owned}, levels=levels, mortgaged=mortgaged)
    board.s.jail_turn[0] = 1
    assert board.roll(1, 2, at=start).money[:2] == [1500 + rent, 1500 - rent]


def test_bankruptcy_on_a_double_is_recorded_and_ends_the_rolling():
    s = position(money=[1500, 100], owners={0: BLUES}, levels=dict.fromkeys(BLUES, HOTEL)).roll(2, 2, at=35)
    assert (s.status, s.winners, s.position[1], s.money[0]) == (Status.OVER, 0b01, 39, 1600)


def test_a_bankrupt_player_pays_no_birthday_money():
    board = position(3, money=[1500, 0, 1500])
    board.s.solvent = 0b101
    board.stack("community_chest.birthday")
    assert board.roll(1, 2, at=14).money[:3] == [1490, 0, 1510]
    assert not [line for line in board.story() if "bankrupt" in line]


def test_railroads_take_no_houses():
    board = position(owners={1: RAILROADS})
    board.roll(1, 2, **TO_FREE_PARKING)
    assert not board.playing


def test_one_hotel_does_not_block_its_group():
    board = position(money=[1500, 200], owners={1: ORANGES}, levels={16: HOTEL, 18: 4, 19: 4})
    s = board.roll(1, 2, **TO_FREE_PARKING)
    houses, hotels = s.houses, s.hotels
    assert board.offered(Choice.BUILD) == [18, 19]
    board.play(Choice.BUILD, 18)
    board.play(Choice.BUILD, 19)
    assert (s.money[1], s.houses - houses, hotels - s.hotels) == (0, 8, 2)


def test_bankruptcy_creates_no_money():
    assert position(money=[1500, 30], owners={0: RAILROADS}).roll(2, 3).money[:2] == [1530, 0]


@pytest.mark.parametrize(("tax", "survives"), [(150, True), (161, False)])
def test_houses_and_mortgages_go_before_bankruptcy(tax, survives):
    board = position(
        money=[1500, 0], owners={1: BROWNS}, levels={1: 2, 3: 2}, **{"spaces.income-tax.tax": tax}
    )
    s = board.roll(1, 3)
    while board.playing and board.s.frames[s.depth - 1].kind == Work.DEBT:
        board.play(*board.choices()[0])
    assert (s.solvent == 0b11, s.money[1]) == (survives, 10 * survives)


@pytest.mark.parametrize(
    ("levels", "mortgaged", "houses", "sites"),
    [({16: 1}, [], 32, [18, 19]), ({}, [16], 32, []), ({16: 1}, [], 1, [])],
    ids=["even", "mortgaged", "shortage"],
)
def test_building(levels, mortgaged, houses, sites):
    board = position(owners={1: ORANGES}, levels=levels, mortgaged=mortgaged, houses=houses)
    board.roll(1, 2, **TO_FREE_PARKING)
    assert board.offered(Choice.BUILD) == sites


def test_in_a_shortage_a_sold_hotel_drops_its_group_evenly():
    board = position(money=[1500, 0], owners={1: BLUES}, levels=dict.fromkeys(BLUES, HOTEL), houses=3)
    s = board.roll(1, 3)
    board.play(Choice.SELL_BUILDING, 39)
    assert (sorted(s.level[space] for space in BLUES), s.houses, s.money[1]) == ([1, 2], 0, 500)


def test_lifting_costs_a_tenth_more_rounded_up():
    board = position(owners={1: [12]}, mortgaged=[12])
    board.roll(1, 2, **TO_FREE_PARKING)
    board.play(Choice.LIFT, 12)
    assert (board.s.money[1], board.s.mortgaged) == (1417, 0)


def test_a_creditor_takes_deeds_and_cards_and_pays_interest_on_mortgages():
    board = position(3, money=[1500, 1500, 10], owners={0: RAILROADS, 2: [39]}, mortgaged=[39])
    board.keep(2, "chance.get-out-of-jail")
    s = board.roll(2, 3)
    assert (s.seat, s.deeds.owner[39], s.hands[0].count) == (0, 0, 1)
    board.play(Choice.PASS)
    assert (s.money[0], s.mortgaged) == (1490, 1 << 39)


def test_the_bank_auctions_a_bankrupts_deeds_unmortgaged():
    board = position(3, money=[1500, 1500, 10], owners={2: [39]}, mortgaged=[39])
    s = board.roll(1, 3)
    board.play(Choice.BID, 0)
    board.play(Choice.BID, 200)
    assert (s.deeds.owner[39], s.mortgaged, s.money[1]) == (1, 0, 1499)


@pytest.mark.parametrize(
    ("turn", "answer", "dice", "space", "money"),
    [
        (1, Choice.PASS, (4, 6), 10, 1500),
        (1, Choice.PASS, (5, 5), 20, 1500),
        (3, Choice.PASS, (4, 6), 20, 1450),
        (1, Choice.PAY_FINE, (4, 6), 20, 1450),
        (1, Choice.USE_CARD, (4, 6), 20, 1500),
    ],
)
def test_jail(turn, answer, dice, space, money):
    board = position()
    board.s.jail_turn[1] = turn
    board.keep(1, "chance.get-out-of-jail")
    s = board.roll(*dice, at=10)
    board.play(answer, *board.offered(answer))
    assert (s.position[1], s.money[1], board.playing, s.decks[0].count) == (
        space,
        money,
        False,
        15 + (answer == Choice.USE_CARD),
    )


@pytest.mark.parametrize(
    ("card", "start", "space", "money"),
    [
        ("nearest-railroad", 33, 5, 1650),
        ("nearest-utility", 4, 12, 1390),
        ("back-three", 4, 4, 1300),
        ("chairman", 4, 7, 1450),
        ("repairs", 4, 7, 1300),
    ],
)
def test_chance(card, start, space, money):
    board = position(owners={0: [5, 12], 1: BROWNS}, levels={1: 4, 3: HOTEL})
    board.stack(f"chance.{card}")
    rig(board.s.utility_dice, 5, 6)
    s = board.roll(1, 2, at=start)
    assert (s.position[1], s.money[1]) == (space, money)


def test_a_trade_is_offered_once_a_lap():
    board = position(owners={0: [3], 1: [1]}, trades=True)
    s = board.roll(1, 2, at=37)
    board.play(Choice.TRADE, 3, NO_SPACE, 240)
    board.play(Choice.ACCEPT)
    assert (s.money[:2], s.rent[3], board.offered(Choice.TRADE)) == ([1740, 1460], 8, [])


def test_house_rules():
    assert position(double_salary_on_go=True).roll(1, 2, at=37).money[1] == 1900
    assert position(free_parking_jackpot=True).roll(2, 2, 3, 3, 4, 6).money[1] == 1500
    board = position(auctions=False)
    board.roll(1, 2)
    board.play(Choice.PASS)
    assert not board.playing


@pytest.mark.parametrize("players", [2, 5, 8])
def test_buildings_are_conserved_and_even(players):
    for table in random_positions(GAME, 4, players=players, max_rounds=80, houses=14, hotels=3):
        s, levels = table.state, list(table.state.level)
        assert min(s.money) >= 0 and min(s.houses, s.hotels) >= 0
        assert (sum(level % HOTEL for level in levels) + s.houses, levels.count(HOTEL) + s.hotels) == (14, 3)
        assert all(np.ptp([levels[space] for space in group]) <= 1 for group in (BROWNS, ORANGES, BLUES))
        assert sum(s.deeds.held) + s.deeds.unowned == table.rules.properties and not s.built & s.mortgaged


# Truman Collins's table for leaving jail at once, in percent, with jail and just visiting added.
COLLINS = [
    3.0961, 2.1314, 1.8849, 2.1624, 2.3285, 2.9631, 2.2621, 0.8650, 2.3210, 2.3003, 6.2194, 2.7017, 2.6040, 2.3721,
    2.4649, 2.9200, 2.7924, 2.5945, 2.9356, 3.0852, 2.8836, 2.8358, 1.0480, 2.7357, 3.1858, 3.0659, 2.7072, 2.6789,
    2.8074, 2.5861, 0.0000, 2.6774, 2.6252, 2.3661, 2.5006, 2.4326, 0.8669, 2.1864, 2.1799, 2.6260,
]  # fmt: skip


def test_landings_match_the_published_table():
    result = evenodds.run("classic", preset="movement-only", games=1700, seed=1)
    assert result.rolls > 40_000_000 and np.abs(100 * np.array(result.landings) - COLLINS).max() < 0.02


def test_four_sided_dice_give_project_eulers_squares():
    landings = evenodds.run("classic", preset="movement-only", set="dice_sides=4", games=100, seed=1).landings
    assert list(np.argsort(landings)[::-1][:3]) == [10, 15, 24]


def test_about_one_two_player_game_in_eight_never_ends():
    rules = {"trades": False, "auctions": False}
    result = evenodds.run("classic", players=2, strategy="cautious", set=rules, games=20_000, seed=1)
    assert 0.11 < result.unfinished / result.games < 0.14 and result.draws == 0


def test_earlier_seats_do_better():
    assert evenodds.run("classic", games=10_000, seed=1).seats.win_rate.is_monotonic_decreasing


def test_the_heuristic_beats_random_and_a_hoarder():
    rungs = ["random", str(ROOT / "strategies" / "classic_hoarder.py"), "heuristic"]
    pairings = evenodds.ladder("classic", players=2, strategy=rungs, games=1500, seed=1).pairings.set_index(
        ["strategy", "against"]
    )
    assert pairings.low["heuristic", "random"] > 0.75 and pairings.low["heuristic", rungs[1]] > 0.5
