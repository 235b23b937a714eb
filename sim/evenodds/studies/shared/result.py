"""What a study returns: a finding, tables and charts, as plain data that shows itself."""

import html
from collections.abc import Callable
from dataclasses import asdict, dataclass, field
from functools import cached_property
from typing import TYPE_CHECKING, Any

from evenodds.charts import Chart
from evenodds.studies.shared.sheets import Sheet, plain

if TYPE_CHECKING:
    import pandas as pd

    from evenodds.charts.drawing import Picture


@dataclass(repr=False)
class Result:
    """A study's answer. Each key of its `--json` output is an attribute, and each table a DataFrame."""

    finding: str
    data: dict[str, Any] = field(default_factory=dict)
    sheets: dict[str, Sheet] = field(default_factory=dict)  # the first is the main one
    charts: list[Chart] = field(default_factory=list)
    notes: list[str] = field(default_factory=list)
    lines: list[str] = field(default_factory=list)  # running text, such as a narrated game
    command: str = ""  # that repeats it
    failed: bool = False
    files: dict[str, bytes] = field(default_factory=dict)  # more for `--out`
    kept: dict[str, Any] = field(default_factory=dict)  # stored with it for a report, and not shown
    fetch_games: "Callable[[], pd.DataFrame] | None" = None

    def __getattr__(self, name: str) -> Any:
        if name in vars(self).get("sheets", ()):
            return self.sheets[name].frame()
        if name in vars(self).get("data", ()):
            return self.data[name]
        raise AttributeError(f"this result has no {name!r}")

    @cached_property
    def table(self) -> "pd.DataFrame":
        """For `run` and `seats`, one row per game. For any other study, its main table."""
        return self.fetch_games() if self.fetch_games else next(iter(self.sheets.values())).frame()

    def plot(self, which: int = 0) -> "Picture":
        """A matplotlib figure of one of `charts`."""
        from evenodds.charts.drawing import draw

        return draw(self.charts[which])

    def json(self) -> dict[str, Any]:
        tables = {name: sheet.rows for name, sheet in self.sheets.items()}
        told = {"finding": self.finding, "notes": self.notes, "command": self.command}
        return dict(plain({**tables, **self.data, **told}))

    def stored(self) -> dict[str, Any]:
        kept = {
            name: getattr(self, name)
            for name in ("finding", "data", "notes", "lines", "command", "failed", "kept")
        }
        sheets = {name: asdict(sheet) for name, sheet in self.sheets.items()}
        return dict(plain({**kept, "sheets": sheets, "charts": [asdict(chart) for chart in self.charts]}))

    @classmethod
    def restored(cls, stored: dict[str, Any]) -> "Result":
        sheets = {name: Sheet(**sheet) for name, sheet in stored["sheets"].items()}
        return cls(**{**stored, "sheets": sheets, "charts": [Chart(**chart) for chart in stored["charts"]]})

    def text(self) -> str:
        blocks = [
            "\n".join(self.lines),
            *(str(sheet) for sheet in self.sheets.values() if sheet.rows),
            self.finding,
        ]
        return "\n\n".join(filter(None, blocks))

    def __repr__(self) -> str:
        return "\n".join([self.text(), *self.notes])

    def _repr_html_(self) -> str:
        def row(tag: str, texts: list[str]) -> str:
            return "<tr>" + "".join(f"<{tag}>{html.escape(text)}</{tag}>" for text in texts) + "</tr>"

        parts = [f"<pre>{html.escape(chr(10).join(self.lines))}</pre>"] if self.lines else []
        parts.append(f"<p><strong>{html.escape(self.finding)}</strong></p>")
        for sheet in self.sheets.values():
            headings, rows = sheet.shown()
            body = row("th", headings) + "".join(row("td", texts) for texts in rows)
            parts.append(f"<table><caption>{html.escape(sheet.title)}</caption>{body}</table>")
        parts += [f"<p><small>{html.escape(note)}</small></p>" for note in self.notes]
        return f'<div class="tex2jax_ignore mathjax_ignore">{"".join(parts)}</div>'
