"""A page as one self-contained HTML file, as Markdown with figures, and as CSV tables."""

import base64
import pkgutil
import re
from collections.abc import Iterator, Sequence
from functools import cache, partial
from typing import Any, NamedTuple

import numpy as np
from jinja2 import Environment, PackageLoader, select_autoescape

from evenodds.charts.drawing import Picture, draw, styled
from evenodds.engine.game import Observed, Tallied
from evenodds.errors import InputError, slug
from evenodds.report.page import Page
from evenodds.runs.setup import Setup, restore
from evenodds.studies.shared.result import Result
from evenodds.studies.wording.numbers import sentences

ENTITIES = {"<": "&lt;", ">": "&gt;", "&": "&amp;"}
MOST_SHOWN_ROWS, MOST_SHOWN_COLUMNS = 80, 14


class Drawn(NamedTuple):
    title: str
    file: str
    encoded: str


def markdown_text(text: object) -> str:
    """Text that no Markdown reader takes for markup, mathematics or HTML."""
    line = re.sub(r"[<>&]", lambda mark: ENTITIES[mark[0]], " ".join(str(text).split()))
    return re.sub(r"([\\`*_\[\]|$~#])", r"\\\1", line)


def fenced(lines: list[str]) -> str:
    text = "\n".join(lines)
    fence = "`" * max([3, *(len(run) + 1 for run in re.findall("`+", text))])
    return f"{fence}text\n{text}\n{fence}"


@cache
def _templates() -> Environment:
    templates = Environment(
        loader=PackageLoader("evenodds.report"),
        autoescape=select_autoescape(["html"]),
        trim_blocks=True,
        lstrip_blocks=True,
    )
    templates.filters |= {"md": markdown_text, "fenced": fenced}
    return templates


def _observed(setup: Setup, games: int, tallies: dict[str, Any]) -> Observed:
    arrays = {name: Tallied(*map(np.asarray, each)) for name, each in tallies.items()}
    return Observed(setup.content, setup.names, games, arrays)


def _figures(result: Result, plug_ins: Sequence[Any]) -> Iterator[tuple[Picture, str | None]]:
    yield from ((draw(chart), chart.title) for chart in result.charts)
    if stored := result.kept.get("observed"):
        try:
            setup = restore(stored["setup"] | {"strategies": ["random"]}, plug_ins)  # pictures need no player
        except InputError as error:
            result.finding = sentences(result.finding, f"the game's own pictures are left out: {error}")
            return
        stretches = [_observed(setup, each["games"], each["tallies"]) for each in stored.get("stretches", ())]
        observed = _observed(setup, result.data["games"], stored["tallies"])._replace(stretches=stretches)
        for name in setup.game.pictures:
            yield styled(partial(lambda paint, figure: paint(figure, observed), pkgutil.resolve_name(name)))


def _numbered(files: dict[str, bytes], folder: str, name: str) -> str:
    return f"{folder}/{sum(each.startswith(folder) for each in files) + 1:02}-{slug(name)[:50]}"


def render(page: Page, plug_ins: Sequence[Any]) -> dict[str, bytes]:
    """The report's files, by their path within its folder."""
    files: dict[str, bytes] = {}
    sections = []
    for section in page.sections:
        blocks = []
        for result in section.results:
            figures, tables = [], list[dict[str, Any]]()
            for figure, title in _figures(result, plug_ins):
                if title:
                    name = _numbered(files, "figures", section.heading) + ".png"
                    files[name] = figure.png()
                    figures.append(Drawn(title, name, base64.b64encode(files[name]).decode()))
            for key, sheet in result.sheets.items():
                if sheet.rows:
                    name = _numbered(files, "tables", f"{section.heading[:30]} {key}") + ".csv"
                    files[name], (headings, rows) = sheet.csv(), sheet.shown()
                    if "observed" not in result.kept and len(headings) <= MOST_SHOWN_COLUMNS:
                        more = max(len(rows) - MOST_SHOWN_ROWS, 0)
                        tables.append(
                            {
                                "title": sheet.title,
                                "headings": headings,
                                "rows": rows[:MOST_SHOWN_ROWS],
                                "more": more,
                            }
                        )
            blocks.append({"result": result, "figures": figures, "tables": tables})
        sections.append({"heading": section.heading, "about": section.about, "blocks": blocks})
    for name in ("report.html", "report.md"):
        files[name] = _templates().get_template(name).render(page=page, sections=sections).encode()
    return files
