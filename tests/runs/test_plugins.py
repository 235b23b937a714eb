"""Plug-in strategies: the good, the broken and the cheating."""

import os

import pytest

import evenodds
from commands import ROOT, answer, cli
from evenodds import GameError, InputError
from evenodds.engine import compiling
from evenodds.engine.compiling import INTERPRETED
from evenodds.plugins import below

compiled_only = pytest.mark.skipif(INTERPRETED, reason="nothing compiles")
TEMPLATE = """from evenodds.games.pig.game import Choice
from evenodds.plugins import *

@strategy({options})
def mine(s, rules, legal, mind, scratch):
    {body}
"""
HOLD = "return Choice.HOLD if s.turn_total >= {} else Choice.ROLL"


@pytest.fixture
def plug_in(tmp_path):
    def write(body, options=""):
        (tmp_path / "mine.py").write_text(TEMPLATE.format(body=body, options=options))
        return str(tmp_path / "mine.py")

    return write


def pig(strategy, games=300):
    return evenodds.run("pig", strategy=strategy, games=games, seed=1)


def test_an_edit_takes_effect_on_the_next_run(plug_in):
    for limit in (10, 30):
        assert pig(plug_in(HOLD.format(limit))).digest == pig(f"hold:at={limit}").digest


def test_parameters_are_data(plug_in):
    assert pig(plug_in(HOLD.format("mind.at"), "at=20") + ":at=12").digest == pig("hold:at=12").digest


def test_plain_python_plays_the_same_games(plug_in):
    path = plug_in(HOLD.format("len({str(n) for n in range(17)})"), "python=True")
    assert pig(path, 50).digest == pig("hold:at=17", 50).digest


def test_an_exception_in_plain_python_names_its_line(plug_in):
    with pytest.raises(GameError, match=r"mine\.py, line 6: division by zero"):
        pig(plug_in("return 1 // 0", "python=True"))


@compiled_only
@pytest.mark.parametrize(
    ("body", "message"),
    [
        (HOLD.format("s.turn_totl"), r"mine\.py, line 6.*Did you mean 'turn_total'"),
        ("s.turn_totl = 1; return 1", r"mine\.py, line 6.*turn_totl"),
        ("return int(open('x').read())", r"mine\.py, line 6(.|\n)*python=True"),
        ("return 1.7", "must return one of the legal choices"),
        ("return (", r"mine\.py, line 6: SyntaxError"),
    ],
)
def test_what_cannot_compile_gets_a_short_message(plug_in, body, message):
    with pytest.raises(InputError, match=message) as caught:
        pig(plug_in(body))
    assert len(str(caught.value)) < 600


@pytest.mark.parametrize(
    ("body", "message"),
    [
        ("return Choice.HOLD if s.dice[s.seat].counter & 64 else Choice.ROLL", "peeks"),
        ("s.scores[s.seat] += 1; return Choice.HOLD", "wrote to the state"),
        ("return 9", "illegal choice"),
    ],
)
def test_a_cheat_fails_the_check_and_never_runs(plug_in, body, message):
    for verb in (evenodds.check, evenodds.run):
        with pytest.raises(GameError, match=message):
            verb("pig", strategy=plug_in(body), games=5)


def test_looking_at_the_top_card_is_peeking():
    @evenodds.strategy
    def nosy(s, rules, legal, mind, scratch):
        return legal.choices[s.decks[1].cards[s.decks[1].count - 1] % legal.count]

    with pytest.raises(GameError, match="peeks"):
        evenodds.check("avengers", strategy=nosy, seed=1)


def test_a_rare_illegal_choice_stops_the_run_with_its_replay(plug_in):
    path = plug_in(f"if s.rounds == 25: return 77\n    {HOLD.format(20)}")
    done = cli("run", "pig", "--strategy", path, "--games", "1e6", "--seed", 1)
    assert done.returncode == 1 and "mine.py in seat" in done.err

    replayed = cli(*(word.strip("\"'") for word in done.err.strip().split("evenodds ")[-1].split()))
    assert replayed.returncode == 1 and "illegal choice" in replayed.out and "rolls" in replayed.out


@pytest.mark.parametrize("options", ["", "python=True"])
def test_a_late_slip_of_a_strategy_stops_the_run_with_its_line(plug_in, options):
    path = plug_in(f"limit = 20 + 0 // (s.rounds - 19)\n    {HOLD.format('limit')}", options)
    done = cli(
        "run", "pig", "--strategy", path, "--games", "1e6", "--seed", 1, env={"NUMBA_BOUNDSCHECK": "0"}
    )
    assert done.returncode == 1 and "mine.py, line 6: division by zero" in done.err and "--seed 1" in done.err


@pytest.mark.parametrize("backend", ["threads", "processes"])
def test_a_strategy_given_as_an_object_has_the_checks_too(monkeypatch, backend):
    monkeypatch.setattr(compiling, "_checking_all", [False])

    @evenodds.strategy
    def backwards(s, rules, legal, mind, scratch):
        return legal.choices[-1 if below(mind.rng, 50_000) == 0 else below(mind.rng, legal.count)]

    with pytest.raises(GameError, match=r"test_plugins\.py, line \d+: index -1 .*call evenodds\.replay"):
        evenodds.run("pig", strategy=backwards, games=20_000, seed=1, backend=backend, jobs=2)


def test_a_strategy_with_dice_of_its_own_is_not_called_a_cheat(plug_in):
    with pytest.raises(GameError, match="answers one position in several ways"):
        pig(plug_in("import random; return random.choice([1, 2])", "python=True"))


def test_installed_entry_points_are_found(plug_in, tmp_path):
    plug_in(HOLD.format(11))
    (tmp_path / "mine-1.dist-info").mkdir()
    (tmp_path / "mine-1.dist-info" / "METADATA").write_text("Name: mine\nVersion: 1\n")
    points = "[evenodds.strategies]\neleven = mine:mine\n[evenodds.games]\nfour = connect_four:GAME\n"
    (tmp_path / "mine-1.dist-info" / "entry_points.txt").write_text(points)
    env = {"PYTHONPATH": os.pathsep.join([str(tmp_path), str(ROOT / "benchmarks")])}

    assert (
        answer("run", "pig", "--strategy", "eleven", "--games", 300, "--seed", 1, env=env)["digest"]
        == pig("hold:at=11").digest
    )
    assert answer("run", "four", "--games", 10, "--strategy", "random", env=env)["game"] == "connect-four"
