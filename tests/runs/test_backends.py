"""One seed gives one digest, however and wherever it is played."""

import importlib.util
import os
import signal
import subprocess
import sys
import threading
import time

import numpy as np
import pytest

import evenodds
from commands import CONNECT_FOUR, ROOT, answer, cli, posix_only, start
from evenodds.games import built_in_games
from evenodds.runs.tables import _labels

needs_cuda = pytest.mark.skipif(not importlib.util.find_spec("numba_cuda"), reason="needs the cuda extra")
SIMULATOR = {"NUMBA_ENABLE_CUDASIM": "1"}


def digest(game="avengers", games=3000, **options):
    return evenodds.run(game, games=games, seed=7, **options).digest


@pytest.mark.parametrize(
    "options", [{"jobs": 2}, {"jobs": 3, "chunk": 7}, {"jobs": 2, "backend": "processes"}]
)
def test_any_split_gives_the_same_digest(options):
    assert digest(**options) == digest(jobs=1)


def test_seeds_and_games_differ():
    result = evenodds.run("avengers", games=300, seed=8)
    assert result.digest != digest(games=300)
    assert len(result.table.drop(columns="index").drop_duplicates()) == 300


@pytest.mark.parametrize("game", built_in_games())
def test_interpreted_rules_play_the_same_games(game):
    interpreted = answer("run", game, "--games", 3, "--seed", 7, env={"NUMBA_DISABLE_JIT": "1"})
    assert interpreted["digest"] == digest(game, 3)


def test_a_table_that_was_not_kept_is_played_again():
    kept, again = (evenodds.run("avengers", games=500, seed=1, table=each).table for each in (True, False))
    assert kept.equals(again)
    assert (kept.filter(like="share").sum(axis=1).round(9) == 1).all()


@pytest.mark.parametrize("stored", [False, True])
def test_a_table_can_be_edited(tmp_path, stored):
    table = evenodds.run("avengers", games=5, out=tmp_path if stored else None).table
    table.iloc[0] = table.iloc[1]
    assert table.iloc[0].equals(table.iloc[1])


@pytest.mark.parametrize("kind", [np.int8, np.uint8, bool])
def test_a_column_of_any_width_indexes_a_long_list_of_names(kind):
    codes, names = _labels(np.array([1, 0], kind), ["twin", "twin", *map(str, range(300))])
    assert [names[code] for code in codes] == ["twin", "twin"]


def test_replay_tells_the_game_of_that_row():
    row = evenodds.run("avengers", games=50, seed=3).table.iloc[37]
    told = evenodds.replay("avengers", seed=3, index=37)
    assert told.row == row.to_dict()
    assert any(f"for a score of {row.score_2}." in line for line in told.lines)


def test_plug_ins_travel_to_worker_processes():
    @evenodds.strategy(limit=15)
    def local(s, rules, legal, mind, scratch):
        return legal.choices[0 if s.turn_total >= mind.limit else 1]

    assert digest("pig", strategy=local, backend="processes", jobs=2) == digest("pig", strategy="hold:at=15")
    assert digest(CONNECT_FOUR, strategy="random", backend="processes", jobs=2) == digest(
        CONNECT_FOUR, strategy="random"
    )


@posix_only
@pytest.mark.parametrize("jobs", [1, 2])
def test_ctrl_c_stops_with_status_130(jobs):
    process = start(
        "run",
        "pig",
        "--games",
        "1e11",
        "--jobs",
        jobs,
        preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL),
    )
    next(line for line in process.stderr if line.startswith("Playing"))
    process.send_signal(signal.SIGINT)
    assert process.wait(timeout=60) == 130
    assert "Traceback" not in process.communicate()[1]


@pytest.mark.slow
def test_a_local_dask_cluster_plays_runs_and_studies():
    assert digest(backend="dask", jobs=2) == digest()
    ours, theirs = (
        evenodds.compare("pig", change="goal=50", games=5000, seed=1, backend=each)
        for each in ("threads", "dask")
    )
    assert ours.difference == theirs.difference


@pytest.fixture
def cluster(tmp_path):
    """A real scheduler, and workers that start in an empty folder."""
    from distributed import Client, LocalCluster

    with LocalCluster(
        n_workers=0,
        host="127.0.0.1",
        dashboard_address=None,
        scheduler_kwargs={"dashboard_address": "127.0.0.1:0"},
    ) as scheduler:
        workers = []

        def add_worker(prelude=""):
            arguments = [
                scheduler.scheduler_address,
                "--host",
                "127.0.0.1",
                "--nthreads",
                "1",
                "--no-nanny",
                "--no-dashboard",
                "--dashboard-address",
                "127.0.0.1:0",
            ]
            code = f"{prelude}\nfrom distributed.cli.dask_worker import main; main({arguments})"
            workers.append(
                subprocess.Popen([sys.executable, "-c", code], cwd=tmp_path, stderr=subprocess.DEVNULL)
            )
            with Client(scheduler, set_as_default=False) as client:
                client.wait_for_workers(len(workers), timeout=120)
            return workers[-1]

        yield scheduler, add_worker
        for worker in workers:
            worker.kill()
            worker.wait()


@pytest.mark.slow
def test_a_run_survives_a_killed_dask_worker(cluster, monkeypatch):
    scheduler, add_worker = cluster
    victim, _ = add_worker(), add_worker()
    monkeypatch.chdir(ROOT)
    options = {"game": "benchmarks/connect_four.py", "strategy": "random", "games": 8_000_000, "table": False}

    def kill_once_busy():
        while (
            not victim.poll()
            and len([key for key in list(scheduler.scheduler.tasks) if "play_chunk" in str(key)]) < 4
        ):
            time.sleep(0.01)
        victim.kill()

    threading.Thread(target=kill_once_busy, daemon=True).start()
    # A fixed chunk, as a fast machine would otherwise make too few tasks to count as busy.
    assert digest(scheduler=scheduler.scheduler_address, chunk=250_000, **options) == digest(**options)
    assert victim.poll() == -signal.SIGKILL


@pytest.mark.slow
def test_a_dask_worker_of_another_version_is_refused(cluster):
    scheduler, add_worker = cluster
    add_worker("import evenodds; evenodds.__version__ = '0.0.1'")
    with pytest.raises(evenodds.InputError, match=r"has evenodds 0\.0\.1"):
        digest("pig", scheduler=scheduler.scheduler_address)


def test_without_a_gpu_cuda_gives_one_message():
    done = cli("run", "pig", "--backend", "cuda", env={"CUDA_VISIBLE_DEVICES": ""})
    assert done.returncode == 2 and done.err.count("\n") == 1 and "NVIDIA GPU" in done.err


@needs_cuda
@pytest.mark.parametrize(
    "words",
    [
        ["run", "pig", "--strategy", "hold:at=20", "--strategy", "random"],
        pytest.param(["run", "avengers"], marks=pytest.mark.slow),
        pytest.param(["run", "rivals"], marks=pytest.mark.slow),
        pytest.param(["run", "classic", "--preset", "no-building"], marks=pytest.mark.slow),
        pytest.param(["run", "united"], marks=pytest.mark.slow),
        pytest.param(["compare", "pig", "--change", "goal=30"], marks=pytest.mark.slow),
    ],
    ids=lambda words: "-".join(words[:2]),
)
def test_the_cuda_simulator_plays_the_same_games(words):
    words = [*words, "--games", 2600, "--seed", 1]
    cpu, gpu = answer(*words), answer(*words, "--backend", "cuda", env=SIMULATOR)
    same = [key for key in cpu if not key.endswith("seconds")]
    assert [gpu[key] for key in same] == [cpu[key] for key in same]


@needs_cuda
@pytest.mark.parametrize("game", ["pig", pytest.param("avengers", marks=pytest.mark.slow)])
def test_the_rules_compile_for_a_gpu(game):
    line = [sys.executable, str(ROOT / "benchmarks" / "gpu.py"), "--ptx", game]
    assert "bytes of PTX for sm_90" in subprocess.check_output(
        line, text=True, env=os.environ | {"NUMBA_BOUNDSCHECK": "0"}
    )
