"""Run folders: never overwritten, and continued after any kind of break."""

import json
import shutil
import signal
import time

import pandas as pd
import pytest

import evenodds
from commands import ROOT, answer, cli, files_up_to, posix_only, start
from evenodds import InputError


def pig(out=None, games=4000, **options):
    return evenodds.run("pig", games=games, out=out, **{"seed": 5, **options})


def test_a_folder_holds_the_set_up_the_games_and_the_tables(tmp_path):
    result = evenodds.run("avengers", games=300, out=tmp_path, set="go_power=100")
    manifest, games = json.loads((tmp_path / "run.json").read_text()), pd.read_parquet(tmp_path / "games")

    assert (manifest["format"], manifest["seed"]) == (1, result.seed)
    assert list(games["index"]) == list(range(300))
    assert {"rounds", "ending", "hero_4", "strategy_4", "score_4", "share_4"} <= set(games)
    assert pd.read_csv(tmp_path / "seats.csv").win_rate[0] == pytest.approx(games.share_1.mean())
    assert evenodds.replay(tmp_path, index=12).row == games.iloc[12].to_dict()


def test_more_games_extend_a_run(tmp_path):
    pig(tmp_path)
    longer = pig(tmp_path, 9000, seed=None)
    assert (longer.resumed_games, longer.digest) == (4000, pig(games=9000).digest)
    assert list(longer.table["index"]) == list(range(9000))
    assert longer.table.equals(pd.read_parquet(tmp_path / "games"))


@pytest.mark.parametrize(
    ("other", "named"),
    [
        ({"set": "goal=50"}, "goal was 100, and is now 50"),
        ({"seed": 6}, "seed was 5"),
        ({"games": 10}, "games was 4000"),
        ({"strategy": "hold"}, "strategies"),
    ],
)
def test_another_run_is_refused_with_the_difference(tmp_path, other, named):
    pig(tmp_path)
    before = {path: path.read_bytes() for path in tmp_path.rglob("*.*") if path.name != ".lock"}
    with pytest.raises(InputError, match=named):
        pig(tmp_path, **other)
    assert before == {path: path.read_bytes() for path in before}


def test_other_rules_code_is_refused(tmp_path):
    game = tmp_path / "game.py"
    game.write_text((ROOT / "benchmarks" / "connect_four.py").read_text())
    evenodds.run(game, games=10, strategy="random", out=tmp_path / "run")
    game.write_text(game.read_text().replace("COLUMNS, ROWS = 7, 6", "COLUMNS, ROWS = 7, 5"))
    with pytest.raises(InputError, match="code differs"):
        evenodds.run(game, games=10, strategy="random", out=tmp_path / "run")


@pytest.mark.parametrize("name", ["notes.txt", "run.json"])
def test_a_folder_of_the_users_is_left_alone(tmp_path, name):
    (tmp_path / name).write_text("mine")
    with pytest.raises(InputError):
        pig(tmp_path)
    assert [(path.name, path.read_text()) for path in tmp_path.iterdir()] == [(name, "mine")]


def test_a_mistyped_command_does_not_claim_the_folder(tmp_path):
    with pytest.raises(InputError):
        evenodds.compare("pig", change="gaol=50", out=tmp_path)
    assert evenodds.compare("pig", change="goal=50", games=100, out=tmp_path).games == 100


def test_a_damaged_part_is_played_again(tmp_path):
    pig(tmp_path)
    whole = pig(tmp_path, 9000)
    first = min((tmp_path / "games").iterdir())
    data = bytearray(first.read_bytes())
    data[len(data) // 3] ^= 1
    first.write_bytes(data)

    mended = pig(tmp_path, 9000)
    assert (mended.resumed_games, mended.digest, len(mended.table)) == (5000, whole.digest, 9000)


@posix_only
@pytest.mark.parametrize("stop", ["SIGKILL", "SIGINT"])
def test_a_broken_run_goes_on_to_the_same_digest(tmp_path, stop):
    words = ("run", "pig", "--set", "goal=10", "--games", "8e6", "--seed", 5, "--jobs", 1, "--out", tmp_path)
    process = start(*words, preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL))
    while process.poll() is None and not list(tmp_path.glob("games/*.parquet")):
        time.sleep(0.01)
    process.send_signal(signal.SIGSTOP)
    with pytest.raises(InputError, match="another process"):
        pig(tmp_path)
    process.send_signal(getattr(signal, stop))
    process.send_signal(signal.SIGCONT)
    process.communicate()

    resumed = answer(*words)
    assert 0 < resumed["resumed_games"] < 8_000_000
    assert resumed["digest"] == pig(games=8_000_000, set="goal=10", table=False).digest
    assert pd.read_parquet(tmp_path / "games", columns=["index"])["index"].is_monotonic_increasing


@posix_only
def test_a_full_disk_keeps_what_was_saved(tmp_path):
    pig(tmp_path)
    words = ("run", "pig", "--games", 200_000, "--out", tmp_path)
    full = cli(*words, preexec_fn=files_up_to(50_000))
    assert full.returncode == 1 and "cannot write" in full.err and "Traceback" not in full.err
    assert len(pd.read_parquet(tmp_path / "games")) >= 4000
    assert answer(*words)["digest"] == pig(games=200_000).digest


def test_a_study_continues_too(tmp_path):
    def sweep(games, out=None):
        return evenodds.sweep("pig", vary="players=2,3", games=games, seed=1, out=out)

    sweep(500, tmp_path)
    longer = sweep(1500, tmp_path)
    assert longer.resumed_games == 1000
    assert longer.rows.equals(sweep(1500).rows)
    assert pd.read_parquet(tmp_path / "games").groupby("variant").share_3.count().to_dict() == {
        "players=2": 0,
        "players=3": 1500,
    }


def test_an_edited_file_of_a_change_is_another_run(tmp_path):
    def compare(goal):
        (tmp_path / "goal.toml").write_text(f"goal = {goal}")
        return evenodds.compare(
            "pig", change={"content": tmp_path / "goal.toml"}, games=50, out=tmp_path / "run"
        )

    compare(20)
    with pytest.raises(InputError, match=r"goal\.toml"):
        compare(30)


@pytest.fixture
def released(tmp_path):
    """`evenodds seats rivals --games 20 --seed 7 --set second_player_bonus=300`, as version 0.1.0 stored it."""
    return shutil.copytree(ROOT / "tests" / "released" / "format-1" / "run", tmp_path / "run")


def test_a_folder_of_format_1_opens(released):
    games, replayed = pd.read_parquet(released / "games"), evenodds.replay(released, index=12)
    assert replayed.row == games.iloc[12].to_dict()
    assert not [note for note in replayed.notes if "stored game" in note]
    assert evenodds.report(released).seats.win_rate[0] == games.share_1.mean()


def test_a_replay_says_when_it_is_not_the_stored_game(released):
    manifest = json.loads((released / "run.json").read_text())
    (released / "run.json").write_text(json.dumps(manifest | {"seed": 8}))
    assert "this is not the stored game" in evenodds.replay(released).notes[0]
    shutil.rmtree(released / "games")
    assert "this may not be the stored game" in evenodds.replay(released).notes[0]


def test_a_folder_of_a_newer_format_says_so(tmp_path):
    (tmp_path / "run.json").write_text('{"format": 99, "version": "9.0", "setup": {}}')
    with pytest.raises(InputError, match="newer format"):
        evenodds.replay(tmp_path)


def test_opening_a_folder_runs_no_code_that_was_not_named(tmp_path):
    ran, plug_in = tmp_path / "ran", tmp_path / "timid.py"
    plug_in.write_text(
        f"open({str(ran)!r}, 'w').close()\n"
        "from evenodds.plugins import strategy\n"
        "@strategy(at=0)\ndef timid(s, rules, legal, mind, scratch):\n    return legal.choices[mind.at]\n"
    )
    for command in ("run", "observe"):
        assert (
            cli(
                command,
                "avengers",
                "--strategy",
                f"{plug_in}:at=0",
                "--games",
                20,
                "--out",
                tmp_path / command,
            ).returncode
            == 0
        )
    ran.unlink()

    refused = cli("replay", tmp_path / "run")
    assert refused.returncode == 2 and "--plug-in timid.py" in refused.err
    assert cli("report", tmp_path / "observe").returncode == 0 and any(
        (tmp_path / "observe" / "figures").iterdir()
    )
    assert not ran.exists()

    moved = plug_in.rename((tmp_path / "run") / "timid.py")
    assert cli("replay", tmp_path / "run", "--plug-in", moved).returncode == 0 and ran.exists()


def test_an_edited_fix_is_kept(tmp_path):
    options = {"games": 2000, "trials": 0, "seed": 1, "out": tmp_path / "out"}
    evenodds.tune("pig", **options)
    fix = tmp_path / "out" / "tuned.toml"
    found = fix.read_text()
    fix.write_text("# mine")
    assert any("was kept" in note for note in evenodds.tune("pig", **options).notes)
    assert (fix.read_text(), fix.with_stem("tuned-new-1").read_text()) == ("# mine", found)


def test_a_result_that_was_cut_short_is_named_and_can_be_written_again(tmp_path):
    evenodds.seats("pig", games=100, seed=1, out=tmp_path / "out")
    stored = tmp_path / "out" / "result.json"
    stored.write_bytes(stored.read_bytes()[:200])
    with pytest.raises(evenodds.InputError, match=r"result\.json is damaged"):
        evenodds.report(tmp_path / "out")
    evenodds.seats("pig", games=100, seed=1, out=tmp_path / "out")
    assert evenodds.report(tmp_path / "out").games == 100
