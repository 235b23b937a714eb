"""Each study recovers a truth that was planted, or known exactly."""

import itertools
import subprocess
import sys

import pytest

import evenodds
from commands import CONNECT_FOUR, ROOT, answer, cli
from evenodds import InputError
from evenodds.games import built_in_games
from evenodds.studies.experiment import read_steps


def test_seats_finds_pigs_first_player_advantage():
    assert evenodds.seats("pig", strategy="hold", games=100_000, seed=1).verdict == "unbalanced"
    assert evenodds.seats("pig", strategy="hold", games=100_000, seed=1, tolerance=5).verdict == "balanced"
    assert evenodds.seats("pig", strategy="hold", games=50, seed=1).verdict == "undecided"


def test_stand_ins_that_were_chosen_to_be_winnable_give_no_verdict():
    result = evenodds.seats("united", games=200, seed=1, band="1:99")
    assert (result.verdict, "cannot tell" in result.finding) == ("undecided", True)


def test_stopping_does_not_depend_on_jobs():
    one, two = (evenodds.run("pig", precision=0.5, seed=1, jobs=jobs) for jobs in (1, 2))
    assert (one.games, one.digest) == (two.games, two.digest)
    assert 0.4 < one.precision <= 0.5
    assert evenodds.run("pig", precision=0.01, games=5000, seed=1).games == 5000


def test_a_tolerance_plays_until_the_verdict_is_known():
    result = evenodds.seats("pig", strategy="hold", tolerance=1, seed=1)
    assert result.verdict == "unbalanced" and result.games < 30_000


def test_drama_matches_a_count_from_the_replays():
    changes = 0
    for index in range(40):
        events = evenodds.replay("pig", seed=1, index=index).events
        standings = events["b"][(events["kind"] == 0) & (events["seat"] >= 0)].reshape(-1, 2)
        leaders = [one > two for one, two in standings if one != two]
        changes += sum(a != b for a, b in itertools.pairwise(leaders))
    assert evenodds.run("pig", games=40, seed=1).drama["lead_changes"] == pytest.approx(changes / 40)


def test_compare_matches_the_exact_difference():
    result = evenodds.compare(
        "pig", strategy="hold:at=20", change="strategy.1=hold:at=25", games=400_000, seed=1
    )
    assert result.low <= 0.543482422 - 0.534698326 <= result.high
    assert result.pairing_gain == pytest.approx(4.6, rel=0.1)


def test_identical_variants_differ_by_exactly_zero():
    result = evenodds.compare("avengers", change="go_power=200", games=500, seed=1)
    assert (result.difference, result.low, result.high) == (0, 0, 0)
    assert evenodds.compare("avengers", change="max_rounds=499", games=500, seed=1).difference == 0


def test_a_nerf_shows_as_that_heros_loss():
    result = evenodds.compare("avengers", change="heroes.thor.extra_start_power=-500", games=4000, seed=1)
    assert result.metric == "win:hero=thor" and result.high < -0.02


def test_sweep_over_one_key_and_two():
    curve = evenodds.sweep("pig", vary="head_start=0:20:10", games=5000, seed=1).rows
    assert list(curve.head_start) == [0, 10, 20] and curve.value.is_monotonic_decreasing
    grid = evenodds.sweep(
        "pig", vary={"goal": [20, 100], "sides": [4, 6]}, metric="rounds", games=500, seed=1
    )
    assert grid.rows.set_index(["goal", "sides"]).value.idxmax() == (100, 4) and grid.plot().axes


def test_a_grid_too_large_is_refused_with_its_time():
    with pytest.raises(InputError, match=r"take about .* --max-minutes \d+"):
        evenodds.sweep("pig", vary=["goal=1:1000", "head_start=1:1000"], games=1e6)


def test_matchups_ranks_a_planted_hero_first():
    result = evenodds.matchups(
        "avengers", factor="hero", set="heroes.hawkeye.extra_start_power=3000", games=3000, seed=1
    )
    matrix = result.matrix.set_index("hero")
    assert tuple(result.rows.iloc[0][["hero", "tier"]]) == ("hawkeye", "S")
    assert matrix.loc["hawkeye", "thor"] + matrix.loc["thor", "hawkeye"] == pytest.approx(1)


def test_matchups_rotates_strategies_through_the_seats():
    rows = evenodds.matchups(
        "pig", factor="strategy", level=["hold:at=20", "hold:at=25"], games=100_000, seed=1
    ).rows
    worse = rows.set_index("strategy").loc["hold:at=20"]
    assert worse.low <= 0.488275747 <= worse.high


def test_two_factors_cross():
    rows = evenodds.matchups(
        "avengers", factor=["hero", "strategy"], games=100, seed=1, strategy=["random", "heuristic"]
    ).rows
    assert len(rows) == 12 and rows.loc[rows.win_rate.idxmax()].strategy == "heuristic"


def test_impact_gives_a_blank_zero_and_a_planted_card_first_place(tmp_path):
    (tmp_path / "c.toml").write_text(
        '[shield.blank]\neffect = "nothing"\n[shield.windfall]\neffect = "collect 5000"'
    )
    rows = evenodds.impact("avengers", content=tmp_path / "c.toml", games=1000, seed=1).rows.set_index("part")
    assert rows.index[0] == "shield.windfall" and rows.value["shield.windfall"] > 0.5
    assert rows.value["shield.blank"] == 0 and rows.uses_per_game["shield.blank"] > 0.3


def test_an_inert_value_has_no_sensitivity():
    rows = evenodds.sensitivity(
        "pig", vary=["head_start=0:30", "max_rounds=1000:2000"], games=2000, seed=1
    ).rows.set_index("key")
    assert rows.effect["max_rounds"] == 0 and rows.matters.to_dict() == {
        "head_start": True,
        "max_rounds": False,
    }


def test_sensitivity_tries_each_ruling_and_other_stand_ins():
    conditions = list(evenodds.sensitivity("rivals", games=50, seed=1).conditions.condition)
    assert (
        conditions[1:3] == ["deals=false", "jail_full=newcomer-stays-put"]
        and "100 other sets" in conditions[-1]
    )


def test_tune_evens_the_seats_and_writes_a_content_file(tmp_path):
    result = evenodds.tune("pig", games=20_000, trials=4, seed=1, tolerance=1, write=tmp_path / "fix.toml")
    assert 3 <= result.best["head_start"] <= 5 and result.verdict == "met"
    assert evenodds.seats("pig", content=tmp_path / "fix.toml", games=100_000, seed=99).verdict == "balanced"


def test_tune_hits_a_length_and_leaves_a_fair_game_alone():
    assert (
        45
        <= evenodds.tune("pig", vary="goal=10:200:5", target="rounds=5", games=2000, trials=4, seed=1).best[
            "goal"
        ]
        <= 55
    )
    assert evenodds.tune("pig", tolerance=20, games=5000, trials=4, seed=1).best == {"head_start": 0}


def test_tune_improves_a_strategy():
    result = evenodds.tune(
        "pig", strategy="hold:at=5", vary="strategy.1.at=2:60", games=3000, trials=12, seed=1
    )
    assert 12 <= result.best["strategy.1.at"] <= 30 and result.verdict == "stronger"


@pytest.mark.slow
def test_tune_brings_the_rivals_within_a_point():
    confirmed = answer(
        "tune", "rivals", "--vary", "second_player_bonus=0:1000:10", "--tolerance", 0.3, "--seed", 1
    )["confirmed"]
    assert abs(confirmed[0]["win_rate"] - confirmed[1]["win_rate"]) < 0.01


EXPERIMENT = """
game = "pig"
seed = 1
Games = 20_000
[[study]]
command = "seats"
expect = ["verdict == Unbalanced", "win_rate <= {limit}%"]
[[study]]
command = "compare"
change.goal = 20
expect = "difference > 0"
"""


@pytest.mark.parametrize(("limit", "status"), [(60, 0), (51, 1)])
def test_an_experiments_expectations_set_the_status(tmp_path, limit, status):
    (tmp_path / "e.toml").write_text(EXPERIMENT.format(limit=limit), "utf-8-sig", newline="\r\n")
    assert cli("experiment", tmp_path / "e.toml", "--out", tmp_path / "out").returncode == status
    assert (tmp_path / "out" / "2-compare-pig" / "rows.csv").exists()


def test_a_misspelt_experiment_is_refused_before_anything_is_played(tmp_path):
    (tmp_path / "e.toml").write_text(EXPERIMENT.format(limit=1) + "metrik = 'rounds'")
    with pytest.raises(InputError, match=r"study 2: .*'metrik'.*'metric'"):
        evenodds.experiment(tmp_path / "e.toml")


@pytest.mark.parametrize("file", sorted((ROOT / "experiments").glob("*.toml")), ids=lambda file: file.stem)
def test_the_shipped_experiments_are_valid(file):
    assert read_steps(file)[1]


@pytest.mark.slow
@pytest.mark.parametrize("game", [*built_in_games(), CONNECT_FOUR])
def test_every_study_works_on_every_game(game):
    options = {"games": 12, "seed": 1}
    results = [
        evenodds.seats(game, **options),
        evenodds.compare(game, change="strategy=random", **options),
        evenodds.sweep(game, vary="max_rounds=2,12", **options),
        evenodds.ladder(game, strategy=["random", "heuristic"], **options),
        evenodds.tune(game, vary="strategy.mistakes=0:1", trials=2, **options),
        evenodds.sensitivity(game, games=2, seed=1),
        evenodds.impact(game, games=3, seed=1),
        *(evenodds.matchups(game, factor=factor, **options) for factor in evenodds.games(game).factors),
    ]
    for result in results:
        assert result.finding and "<table>" in result._repr_html_()
        assert all(result.plot(which).png() for which in range(len(result.charts)))


def test_every_path_in_an_experiment_is_relative_to_its_file(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "sub").mkdir()
    for path, goal in (("mine.toml", 200), ("sub/mine.toml", 20), ("sub/other.toml", 40)):
        (tmp_path / path).write_text(f"[options]\ngoal = {goal}")
    (tmp_path / "sub" / "best.py").write_text((ROOT / "strategies" / "pig_optimal.py").read_text())
    (tmp_path / "sub" / "e.toml").write_text(
        'game = "pig"\ngames = 200\nmetric = "rounds"\n'
        '[[study]]\ncommand = "compare"\nchange = "content=mine.toml"\nexpect = "high < 0"\n'
        '[[study]]\ncommand = "compare"\nchange.content = "mine.toml"\nchange.strategy.1 = "best.py"\nexpect = "high < 0"\n'
        '[[study]]\ncommand = "sweep"\nvary = "content=mine.toml,other.toml"\nexpect = "value < 6"\n'
    )
    assert evenodds.experiment("sub/e.toml").finding == "All 3 expectations are met."


def test_a_study_leaves_the_users_logging_and_plotting_alone():
    code = (
        "import logging, matplotlib, optuna, evenodds\n"
        "def now(): return optuna.logging.get_verbosity(), logging.root.handlers[:], dict.copy(matplotlib.rcParams)\n"
        "before = now()\n"
        "evenodds.tune('pig', games=200, trials=2, seed=1).plot().png()\n"
        "assert now() == before"
    )
    assert subprocess.run([sys.executable, "-c", code]).returncode == 0
