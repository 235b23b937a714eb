"""The designer's report: offline, redrawable, and safe with any card name."""

import csv
import os
import shutil

import pytest

import evenodds
from commands import CONNECT_FOUR
from evenodds.charts import Chart
from evenodds.charts.drawing import draw
from evenodds.runs import chunks

NAMES = ["<script>", "=1+1", "$x_$"]


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    place = tmp_path_factory.mktemp("report")
    heroes = "".join(f'[heroes."{name}"]\nsuperpower = "after your roll: collect 50"\n' for name in NAMES)
    cards = "".join(f'[shield."{name}"]\neffect = "collect 70"\n' for name in NAMES)
    (place / "odd.toml").write_text(heroes + cards)
    result = evenodds.report("avengers", content=place / "odd.toml", games=150, seed=1, out=place / "out")
    assert result.path == str(place / "out" / "report.html")
    return place / "out"


def test_the_page_opens_with_verdicts_caveats_and_problems(folder):
    text = (folder / "report.md").read_text()
    headings = [
        "## What would void this",
        "## The largest problems",
        "## Turn order",
        "## Cards and powers",
        "## Games to read",
        "## Method",
    ]
    assert [text.index(each) for each in headings] == sorted(text.index(each) for each in headings)
    assert "stand-in values" in text and "--seed 1" in text
    assert all(figure.name in text for figure in (folder / "figures").iterdir())


def test_odd_names_stay_text(folder):
    markdown, page = ((folder / name).read_text() for name in ("report.md", "report.html"))
    cells = {
        cell
        for table in (folder / "tables").iterdir()
        for row in csv.reader(table.read_text().splitlines())
        for cell in row
    }

    assert "<script>" not in page and "shield.&lt;script&gt;" in page
    assert "| &lt;script&gt; |" in markdown and r"| \$x\_\$ |" in markdown
    assert {"<script>", "'=1+1", "$x_$"} <= cells and "=1+1" not in cells


def test_odd_names_stay_text_in_a_figure():
    figure = draw(Chart("intervals", NAMES[2], NAMES, {"wins": [[0.5, 0.4, 0.6]] * 3}, "Wins"))
    assert figure.png() and [
        (each.get_text(), each.get_parse_math()) for each in figure.axes[0].get_yticklabels()
    ] == [(name, False) for name in NAMES]


def test_a_saved_folder_is_redrawn_without_playing(folder, tmp_path, monkeypatch):
    monkeypatch.setattr(chunks, "Machine", None)
    evenodds.report(folder, out=tmp_path)
    assert (tmp_path / "report.md").read_text() == (folder / "report.md").read_text()


def test_an_experiment_and_a_plain_run_make_pages_too(tmp_path):
    (tmp_path / "e.toml").write_text(
        'title = "Short games"\n[[study]]\ngame = "pig"\ncommand = "sweep"\nvary = "goal=10,20"\ngames = 100'
    )
    evenodds.report(tmp_path / "e.toml", out=tmp_path / "a")
    evenodds.report(evenodds.seats("pig", games=100, out=tmp_path / "b") and tmp_path / "b")
    assert "Short games" in (tmp_path / "a" / "report.html").read_text()
    assert "against a fair 50.0%" in (tmp_path / "b" / "report.md").read_text()


@pytest.mark.skipif(not shutil.which("chromium") and not os.environ.get("CI"), reason="needs chromium")
def test_a_browser_loads_it_with_no_error_and_no_request(folder):
    from playwright.sync_api import sync_playwright

    quiet = [
        "--disable-background-networking",
        "--disable-component-update",
        "--disable-sync",
        "--disable-quic",
    ]
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=shutil.which("chromium"), args=quiet)
        page, errors, requests = browser.new_page(viewport={"width": 375, "height": 700}), [], []
        page.on("console", lambda message: errors.append(message.text))
        page.on("pageerror", errors.append)
        page.on("request", lambda request: requests.append(request.url))
        page.goto((folder / "report.html").as_uri())

        assert not errors and [url for url in requests if not url.startswith("data:")] == [page.url]
        assert page.evaluate(
            "[...document.images].every(image => image.naturalWidth > 0) && document.images.length > 8"
        )
        assert page.evaluate("document.documentElement.scrollWidth <= innerWidth")
        assert all(name in page.text_content("main") for name in NAMES)


@pytest.mark.slow
@pytest.mark.parametrize(
    "game", ["pig", "rivals", "classic", "united", "champions", "crisis-protocol", CONNECT_FOUR]
)
def test_every_game_has_a_report(game, tmp_path):
    assert evenodds.report(game, games=6, seed=1, out=tmp_path).verdicts
    assert len(list((tmp_path / "figures").iterdir())) >= 4
