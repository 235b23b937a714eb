"""The commands and code in the manual and the notebooks run as written, only with fewer games."""

import itertools
import re
import shlex
import subprocess
import sys

import pytest

import evenodds
from commands import ROOT
from evenodds.cli.commands import app
from evenodds.games import built_in_games

PAGES = [
    ROOT / "README.md",
    *sorted((ROOT / "docs").glob("*.md")),
    *sorted((ROOT / "docs" / "games").glob("*.md")),
]
BLOCK = re.compile(r"^```(\w+)\n(.*?)^```", re.MULTILINE | re.DOTALL)
TAKE_GAMES = (
    "run",
    "seats",
    "ladder",
    "matchups",
    "compare",
    "sweep",
    "sensitivity",
    "impact",
    "tune",
    "report",
    "experiment",
    "check",
)


def run_line(line, folder):
    words = shlex.split(line, comments=True)[1:]
    placeholder = any(re.fullmatch(r"(\w+=)?[A-Z]+", word) for word in words)
    readers = itertools.pairwise(words)
    if placeholder or any(
        option in ("--deck", "--roster", "--content") and not (folder / path).exists()
        for option, path in readers
    ):
        return  # it stands for the reader's own values or files
    if words[0] in TAKE_GAMES and not (folder / words[1]).is_dir() and not words[1].endswith(".toml"):
        words += ["--games", "1" if "search" in line else "40" if "--pairs" in line else "4"]
    assert not app(words, standalone_mode=False), line


@pytest.mark.parametrize(
    "page",
    [page if page.name == "plugins.md" else pytest.param(page, marks=pytest.mark.slow) for page in PAGES],
    ids=lambda page: page.stem,
)
def test_a_page_works_as_written(page, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    for name in ("strategies", "benchmarks", "experiments"):
        (tmp_path / name).symlink_to(ROOT / name)
    for language, code in BLOCK.findall(page.read_text()):
        if name := re.match(r"# ([\w-]+\.(?:py|toml))\n", code):
            (tmp_path / name[1]).write_text(code)
        elif language == "python":
            exec(code, {})
        elif language == "sh":
            for line in code.replace("\\\n", " ").splitlines():
                if line.startswith("evenodds "):
                    run_line(line, tmp_path)


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.stem)
def test_links_lead_somewhere(page):
    targets = re.findall(r"\]\((?!https?:)([^)#]+)[^)]*\)", BLOCK.sub("", page.read_text()))
    assert [target for target in targets if not (page.parent / target).exists()] == []


@pytest.mark.parametrize("game", built_in_games())
def test_the_reference_page_is_current(game, tmp_path):
    evenodds.export(game, tmp_path / "page.md")
    assert (tmp_path / "page.md").read_text() == (ROOT / "docs" / "reference" / f"{game}.md").read_text()


@pytest.mark.slow
@pytest.mark.parametrize("notebook", sorted((ROOT / "notebooks").glob("*.ipynb")), ids=lambda path: path.stem)
def test_a_notebook_runs(notebook):
    import nbformat
    from nbclient import NotebookClient

    stored = nbformat.read(notebook, as_version=4)
    sizes = next(cell for cell in stored.cells if "GAMES = " in cell.source)
    sizes.source = re.sub(r"GAMES = [\d_]+", "GAMES = 100", sizes.source)
    done = NotebookClient(stored, timeout=1200, resources={"metadata": {"path": notebook.parent}}).execute()
    assert any(
        "image/png" in output.get("data", {}) for cell in done.cells for output in cell.get("outputs", [])
    )


@pytest.mark.slow
def test_the_wheel_works_outside_the_checkout(tmp_path):
    subprocess.run(
        [sys.executable, "-m", "pip", "install", "--quiet", "--no-deps", "--target", tmp_path, ROOT],
        check=True,
    )
    code = "import evenodds as e; assert e.__file__.startswith(__import__('os').getcwd()); e.report('avengers', games=5, seed=1)"
    subprocess.run([sys.executable, "-c", code], cwd=tmp_path, check=True)
    assert (tmp_path / "avengers-report" / "report.html").exists()
