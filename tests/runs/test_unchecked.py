"""`--unchecked` drops a plug-in's checks, and nothing else."""

from importlib.util import find_spec

import pytest

from commands import CONNECT_FOUR, answer, cli
from evenodds.engine.compiling import INTERPRETED

pytestmark = pytest.mark.skipif(INTERPRETED, reason="plain Python always has the checks")
AS_A_USER = {"NUMBA_BOUNDSCHECK": "0"}
WRAPS_LATE = """from evenodds.games.pig.game import Choice
from evenodds.plugins import I8, strategy

class Notes:
    small: I8

@strategy(scratch=Notes)
def mine(s, rules, legal, mind, scratch):
    scratch.small = 108 + s.rounds
    return Choice.HOLD if s.turn_total >= 20 else Choice.ROLL
"""


@pytest.mark.parametrize("backend", ["threads", "processes"])
def test_a_slip_passes_only_when_asked(tmp_path, backend):
    (path := tmp_path / "mine.py").write_text(WRAPS_LATE)
    words = (
        "run",
        "pig",
        "--strategy",
        path,
        "--games",
        "1e5",
        "--seed",
        1,
        "--backend",
        backend,
        "--jobs",
        2,
    )
    assert "128 does not fit in `small`" in cli(*words, env=AS_A_USER).err
    assert answer(*words, "--unchecked", env=AS_A_USER)["games"] == 100_000


def test_the_games_are_the_same():
    words = ("run", CONNECT_FOUR, "--strategy", "search:iterations=30", "--games", 40, "--seed", 1)
    assert answer(*words, env=AS_A_USER)["digest"] == answer(*words, "--unchecked", env=AS_A_USER)["digest"]


@pytest.mark.skipif(not find_spec("numba_cuda"), reason="needs the cuda extra")
def test_a_gpu_plays_a_plug_in_only_unchecked():
    words = ("run", CONNECT_FOUR, "--strategy", "random", "--games", 2100, "--seed", 1)
    simulator = AS_A_USER | {"NUMBA_ENABLE_CUDASIM": "1"}
    refused = cli(*words, "--backend", "cuda", env=simulator)
    assert refused.returncode == 2 and "--unchecked" in refused.err
    assert (
        answer(*words, "--backend", "cuda", "--unchecked", env=simulator)["digest"]
        == answer(*words)["digest"]
    )


def test_check_takes_jobs():
    assert answer("check", "pig", "--games", 2, "--jobs", 1)["ok"]
