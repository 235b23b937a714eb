"""What a study returns: a finding, tables and charts, as plain data that shows itself."""

import csv
import html
import io
import math
from collections.abc import Callable, Sequence
from dataclasses import asdict, dataclass, field
from functools import cached_property
from typing import TYPE_CHECKING, Any

from evenodds.charts import Chart
from evenodds.runs.files.cells import guarded
from evenodds.stats.intervals import Estimate

if TYPE_CHECKING:
    import pandas as pd

    from evenodds.charts.drawing import Picture


def percent(rate: float) -> str:
    return "?" if math.isnan(rate) else f"{rate:.2%}" if 0 < min(rate, 1 - rate) < 0.005 else f"{rate:.1%}"


def points(difference: float) -> str:
    return "?" if math.isnan(difference) else f"{100 * difference:+.2f}"


def number(value: float) -> str:
    return "?" if math.isnan(value) else f"{value:,.0f}" if abs(value) >= 1000 else f"{value:.4g}"


FORMATS: dict[str, Callable[[float], str]] = {"percent": percent, "points": points, "number": number}


def spread(estimate: Estimate, unit: str = "percent") -> str:
    show = FORMATS[unit]
    return f"{show(estimate.value)}{' points' * (unit == 'points')} ({show(estimate.low)} to {show(estimate.high)})"


def cells(estimate: Estimate, name: str, prefix: str = "") -> dict[str, float]:
    return {name: estimate.value, f"{prefix}low": estimate.low, f"{prefix}high": estimate.high}


def triples(estimates: Sequence[Estimate]) -> list[Any]:
    return [list(each[:3]) for each in estimates]


def plain(value: Any) -> Any:
    """As JSON holds it: no NumPy types, and null for a number that is not known."""
    if isinstance(value, dict):
        return {str(key): plain(each) for key, each in value.items()}
    if hasattr(value, "tolist"):
        return plain(value.tolist())
    if isinstance(value, list | tuple):
        return [plain(each) for each in value]
    return None if isinstance(value, float) and not math.isfinite(value) else value


@dataclass
class Sheet:
    """A table. `units` says how a column is shown; a row's own `unit` goes before it.

    A pair of columns `low` and `high`, or `x_low` and `x_high`, is the interval of the one before.
    """

    title: str
    rows: list[dict[str, Any]]
    units: dict[str, str] = field(default_factory=dict)

    def frame(self) -> "pd.DataFrame":
        import pandas as pd

        return pd.DataFrame(self.rows)

    def csv(self) -> bytes:
        text = io.StringIO()
        writer = csv.DictWriter(text, list(dict.fromkeys(name for row in self.rows for name in row)))
        writer.writerow({name: guarded(name) for name in writer.fieldnames})
        writer.writerows({name: guarded(value) for name, value in row.items()} for row in plain(self.rows))
        return text.getvalue().encode()

    def shown(self) -> tuple[list[str], list[list[str]]]:
        """Headings and cells, as a person reads them."""
        names = list(dict.fromkeys(name for row in self.rows for name in row))
        names = [name for name in names if name != "unit" and name.rpartition("_")[2] != "high"]
        headings = [
            "95% interval" if name.rpartition("_")[2] == "low" else name.replace("_", " ") for name in names
        ]
        return headings, [self._shown_row(row, names) for row in self.rows]

    def _shown_row(self, row: dict[str, Any], names: list[str]) -> list[str]:
        texts, show = [], FORMATS["number"]
        for name in names:
            value = row.get(name)
            if name.rpartition("_")[2] != "low":
                unit = self.units.get(name, "number")
                show = FORMATS[
                    row["unit"] if unit == "row" else unit if unit != "change" else _change(row["unit"])
                ]
            if value is None or value != value:
                texts.append("")
            elif name.rpartition("_")[2] == "low":
                texts.append(f"{show(value)} to {show(row[name.removesuffix('low') + 'high'])}")
            elif isinstance(value, bool):
                texts.append("yes" if value else "no")
            else:
                texts.append(
                    show(value)
                    if isinstance(value, float)
                    else f"{value:,}"
                    if isinstance(value, int)
                    else str(value)
                )
        return texts

    def __str__(self) -> str:
        headings, rows = self.shown()
        widths = [max(map(len, column)) for column in zip(headings, *rows, strict=True)]
        lines = ["  ".join(map(str.ljust, row, widths)).rstrip() for row in [headings, *rows]]
        return "\n".join([self.title, *(f"  {line}" for line in lines)])


def _change(unit: str) -> str:
    return "points" if unit == "percent" else unit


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
