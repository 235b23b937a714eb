"""Exact and published answers for Pig and Connect Four, and each game against the protocol."""

import runpy

import pytest

import evenodds
from commands import CONNECT_FOUR, ROOT, near
from evenodds.games import built_in_games

OPTIMAL = str(ROOT / "strategies" / "pig_optimal.py")


@pytest.mark.parametrize(
    ("strategy", "games", "first_wins", "turns"),
    [
        ("hold:at=20", 4_000_000, 0.534698326, 19.86662),  # enough to tell it from banking late, 0.5326
        (["hold:at=20", "hold:at=25"], 300_000, 0.520033916, 19.460675),
        (["hold:at=25", "hold:at=20"], 300_000, 0.543482422, 19.437226),
        ("random", 300_000, 0.512658154, None),
        (OPTIMAL, 500_000, 0.530592725, None),
    ],
)
def test_pig_gives_the_exact_values(strategy, games, first_wins, turns):
    result = evenodds.run("pig", strategy=strategy, games=games, seed=1, table=False)
    assert near(result.seats.win_rate[0], first_wins, games)
    assert turns is None or result.turns / games == pytest.approx(turns, abs=0.05)


def test_pig_with_four_players():
    rates = evenodds.run("pig", players=4, strategy="hold", games=300_000, seed=2).seats.win_rate
    exact = [0.289514501, 0.260930333, 0.235827779, 0.213727387]
    assert all(near(rate, truth, 300_000) for rate, truth in zip(rates, exact, strict=True))


def test_value_iteration_solves_pig():
    assert runpy.run_path(OPTIMAL)["solve"](100, 6).wins[0][0] == pytest.approx(0.530592725, abs=1e-8)


def test_random_connect_four_agrees_with_openspiel():
    result = evenodds.run(CONNECT_FOUR, strategy="random", games=1_000_000, seed=1)
    assert near((result.table.share_1 == 1).mean(), 0.55594, result.games, 0.000248)
    assert near(result.draws / result.games, 0.002557, result.games, 0.000025)
    assert result.turns / result.games == pytest.approx(21.3138, abs=0.04)


def test_each_look_ahead_beats_the_one_before_in_connect_four():
    rungs = ["random", "greedy", "rollout:iterations=100", "search:iterations=1000"]
    assert list(evenodds.ladder(CONNECT_FOUR, strategy=rungs, games=60, seed=1).rows.strategy) == rungs[::-1]


def test_mistakes_make_a_player_weaker():
    result = evenodds.compare("pig", change="strategy.1.mistakes=0.2", games=5000, seed=1)
    assert result.high < -0.1


@pytest.mark.parametrize("game", [*built_in_games(), CONNECT_FOUR])
def test_every_game_keeps_to_the_protocol(game):
    assert evenodds.check(game, games=3, seed=1).decisions > 0


@pytest.mark.slow
@pytest.mark.parametrize("game", [*built_in_games(), CONNECT_FOUR])
def test_search_keeps_to_the_protocol_in_every_game(game):
    assert evenodds.check(game, strategy="search:iterations=4,depth=3", games=1, seed=1).decisions > 0
