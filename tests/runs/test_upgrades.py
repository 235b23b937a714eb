"""What was stored by an earlier version, or on another system, opens whole and can be continued."""

import json
import re
import shutil
import warnings

import openpyxl
import pandas as pd
import pytest

import evenodds
from commands import ROOT
from evenodds import InputError
from evenodds.engine.texts import FileNote
from evenodds.runs import parts
from evenodds.runs.folder import Folder
from evenodds.runs.runner import Runner

RELEASED = ROOT / "tests" / "released"
VERSIONS = ["0.1.0", "0.2.0"]


@pytest.fixture
def released(tmp_path):
    return lambda name: shutil.copytree(RELEASED / name, tmp_path / name)


def files(folder):
    return {path: path.read_bytes() for path in folder.rglob("*") if path.is_file() and path.name != ".lock"}


def rows(folder):
    return pd.read_parquet(folder / "games")


def edit_manifest(folder, edit):
    manifest = json.loads((folder / "run.json").read_text())
    edit(manifest)
    (folder / "run.json").write_text(json.dumps(manifest))


def pig(out=None, games=3000, **options):
    return evenodds.run("pig", games=games, seed=7, out=out, **{"set": "goal=50", **options})


@pytest.mark.parametrize("version", VERSIONS)
def test_a_released_run_is_continued(released, version):
    folder = released(f"{version}/run")
    longer, unbroken = pig(folder), pig()
    assert (longer.resumed_games, longer.digest) == (2500, unbroken.digest)
    assert rows(folder).astype(str).equals(unbroken.table.astype(str))
    assert json.loads((folder / "run.json").read_text())["version"] == evenodds.__version__
    assert not [*folder.glob("earlier*"), *folder.glob(".waiting")]
    assert pig(folder).resumed_games == 3000


@pytest.mark.parametrize(
    "name",
    ["0.1.0/run", "0.1.0/experiment", *(f"0.2.0/{each}" for each in ("run", "matchups", "sweep", "tune"))],
)
def test_a_released_folder_is_drawn_again(released, name):
    folder = released(name)
    finding = json.loads((folder / "result.json").read_text())["finding"]
    assert evenodds.report(folder).finding.startswith(finding)
    assert (folder / "report.html").exists()


@pytest.mark.parametrize("version", VERSIONS)
def test_a_released_game_is_replayed(released, version):
    folder = released(f"{version}/run")
    assert evenodds.replay(folder, index=400).row.items() >= rows(folder).iloc[400].to_dict().items()


@pytest.mark.parametrize("version", VERSIONS)
def test_a_released_experiment_runs_again_into_its_folder(released, version):
    folder = released(version)
    before = rows(folder / "experiment" / "1-seats-pig")
    result = evenodds.experiment(folder / "experiment.toml", out=folder / "experiment")
    assert not result.failed
    assert [each.resumed_games for each in result.results.values()] == [200, 200]
    assert rows(folder / "experiment" / "1-seats-pig")[before.columns].equals(before)


@pytest.mark.parametrize("path", sorted(RELEASED.glob("workbooks/*.xlsx")), ids=lambda path: path.stem)
def test_every_cell_of_a_released_workbook_is_read(path, tmp_path):
    def cells(book):
        return {
            (sheet.title, row[0], heading): re.sub(r"\.0\b", "", str(cell))
            for sheet in openpyxl.load_workbook(book)
            for row in sheet.iter_rows(min_row=2, values_only=True)
            for heading, cell in zip(next(sheet.values), row, strict=True)
            if not row[0].startswith("#") and heading not in ("source", "sources", "help")
        }

    evenodds.export(path.stem, tmp_path / "again.xlsx", content=path)
    assert cells(path).items() - cells(tmp_path / "again.xlsx").items() == set()


@pytest.mark.filterwarnings("ignore::evenodds.engine.texts.FileNote")
@pytest.mark.parametrize(
    ("study", "options"),
    [
        ("sweep", {"vary": ["goal=20,40"]}),
        ("matchups", {"factor": ["strategy"], "strategy": ["random", "hold"]}),
    ],
)
def test_a_released_study_ends_with_the_rows_of_a_new_one_and_loses_none(released, tmp_path, study, options):
    folder, fresh = released(f"0.2.0/{study}"), tmp_path / "fresh"
    before = rows(folder)
    for out in (folder, fresh):
        getattr(evenodds, study)("pig", games=80, seed=7, out=out, **options)

    def told(*tables):
        return sorted(
            row for table in tables for row in table[before.columns].astype(str).to_numpy().tolist()
        )

    assert told(rows(folder)) == told(rows(fresh))
    kept = told(rows(folder), *map(pd.read_parquet, folder.glob("earlier-*/games")))
    assert all(row in kept for row in told(before))


def test_results_with_no_rows_to_check_are_kept(released):
    folder = released("0.2.0/tune")
    (folder / "tuned.toml").write_text("goal = 33 # mine")
    edit_manifest(folder, lambda manifest: manifest.update(code="other"))
    before = (folder / "result.json").read_bytes()
    with pytest.warns(FileNote, match="earlier-1"):
        evenodds.tune("pig", vary=["goal=20:60:20"], games=50, seed=7, out=folder)
    assert (folder / "earlier-1" / "result.json").read_bytes() == before
    assert (folder / "earlier-1" / "tuned.toml").read_text() == "goal = 33 # mine"


def test_other_games_are_refused_and_left_as_they_are(released):
    folder = released("0.1.0/run")
    edit_manifest(folder, lambda manifest: manifest["setup"]["content"]["options"].update(goal=60))
    before = files(folder)
    with pytest.raises(InputError, match=r"other games.*in game \d+, \w+ was \w+, and is now.*0\.1\.0"):
        pig(folder, set="goal=60")
    with pytest.raises(InputError, match="goal was 60, and is now 50"):
        pig(folder)
    assert files(folder) == before


@pytest.fixture
def elsewhere(tmp_path, monkeypatch):
    """A run of 60 parts that other code stored, and the number of games played from then on."""
    with monkeypatch.context() as other:
        other.setattr(parts, "__version__", "other")
        other.setattr(parts, "PART_ROWS", 1000)
        pig(tmp_path, 60_000, chunk=1000)
    edit_manifest(tmp_path, lambda manifest: manifest.update(code="other"))
    played, receive = [], Runner._receive

    def counted(self, batch, pace, chunk, result):
        played.append(chunk.end - chunk.first)
        receive(self, batch, pace, chunk, result)

    monkeypatch.setattr(Runner, "_receive", counted)
    return played


def test_only_some_parts_are_played_again(tmp_path, elsewhere):
    result = pig(tmp_path, 60_000)
    assert (result.resumed_games, sum(elsewhere)) == (60_000, 6000)
    assert result.digest == pig(games=60_000).digest
    assert list(rows(tmp_path)["index"]) == list(range(60_000))


def test_a_built_in_value_that_changed_has_every_game_checked(tmp_path, elsewhere):
    edit_manifest(tmp_path, lambda manifest: manifest["setup"]["content"]["options"].update(max_rounds=999))
    assert (pig(tmp_path, 60_000).resumed_games, sum(elsewhere)) == (60_000, 60_000)


def test_an_option_that_a_release_added_is_no_difference(tmp_path, elsewhere):
    edit_manifest(tmp_path, lambda manifest: manifest["setup"]["content"]["options"].pop("max_rounds"))
    assert pig(tmp_path, 60_000).resumed_games == 60_000


def test_a_broken_upgrade_to_other_sums_mixes_nothing_and_goes_on(tmp_path, elsewhere, monkeypatch):
    monkeypatch.setattr(parts, "_stored_alike", lambda old, new: False)
    before, store = files(tmp_path), Folder.store

    def interrupted(self, part, *more):
        if part.first == 30_000:
            raise KeyboardInterrupt
        return store(self, part, *more)

    with monkeypatch.context() as broken, pytest.raises(KeyboardInterrupt):
        broken.setattr(Folder, "store", interrupted)
        pig(tmp_path, 61_000)
    assert {path: data for path, data in files(tmp_path).items() if ".waiting" not in path.parts} == before

    with warnings.catch_warnings(action="error", category=FileNote):
        assert pig(tmp_path, 61_000).digest == pig(games=61_000).digest
    assert list(rows(tmp_path)["index"]) == list(range(61_000))


def test_parts_that_no_batch_asks_for_are_set_aside(tmp_path):
    def sweep(out, vary):
        evenodds.sweep("pig", vary=vary, games=50, seed=1, out=tmp_path / out)
        return tmp_path / out

    folder, other = sweep("run", "goal=20,40"), sweep("other", "goal=30,50")
    shutil.copytree(other / "games", folder / "games", dirs_exist_ok=True)
    with pytest.warns(FileNote, match="earlier-1"):
        sweep("run", "goal=20,40")
    assert rows(folder).variant.value_counts().to_dict() == {"goal=20": 50, "goal=40": 50}
    assert rows(folder / "earlier-1").equals(rows(other))


def test_a_plug_in_may_move_and_be_reworded(tmp_path):
    source = (ROOT / "benchmarks" / "connect_four.py").read_text()

    def run(place, text, games):
        (tmp_path / place).mkdir()
        (tmp_path / place / "game.py").write_text(text)
        return evenodds.run(
            tmp_path / place / "game.py", games=games, strategy="random", out=tmp_path / "run"
        )

    run("here", source, 10)
    assert run("there", source.replace("COLUMNS", "FILES"), 20).resumed_games == 10
