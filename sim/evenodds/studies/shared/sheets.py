"""A study's tables, as plain data that shows itself."""

import csv
import io
import math
from dataclasses import dataclass, field
from typing import TYPE_CHECKING, Any

from evenodds.runs.files.cells import guarded
from evenodds.stats.intervals import Estimate
from evenodds.studies.wording.numbers import FORMATS

if TYPE_CHECKING:
    import pandas as pd

UNWRAPPED = 100_000  # columns of text


def cells(estimate: Estimate, name: str, prefix: str = "") -> dict[str, float]:
    return {name: estimate.value, f"{prefix}low": estimate.low, f"{prefix}high": estimate.high}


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
    """A table. `units` says how a column is shown: by a unit, by the "row"'s own `unit`, or as a "change" in it.

    A pair of columns `low` and `high`, or `x_low` and `x_high`, is the interval of the one before.
    """

    title: str
    rows: list[dict[str, Any]]
    units: dict[str, str] = field(default_factory=dict)

    def frame(self) -> "pd.DataFrame":
        import pandas as pd

        return pd.DataFrame(self.rows)

    @property
    def columns(self) -> list[str]:
        return list(dict.fromkeys(name for row in self.rows for name in row))

    def csv(self) -> bytes:
        text = io.StringIO()
        writer = csv.DictWriter(text, self.columns)
        writer.writerow({name: guarded(name) for name in writer.fieldnames})
        writer.writerows({name: guarded(value) for name, value in row.items()} for row in plain(self.rows))
        return text.getvalue().encode()

    def shown(self) -> tuple[list[str], list[list[str]]]:
        """Headings and cells, as a person reads them."""
        columns = self.columns
        pairs = {
            name: name.removesuffix("low") + "high" for name in columns if name.rpartition("_")[2] == "low"
        }
        pairs = {low: high for low, high in pairs.items() if high in columns}
        names = [name for name in columns if name != "unit" and name not in pairs.values()]
        headings = ["95% interval" if name in pairs else name.replace("_", " ") for name in names]
        return headings, [self._shown_row(row, names, pairs) for row in self.rows]

    def _unit(self, row: dict[str, Any], name: str) -> str:
        unit = self.units.get(name, "number")
        if unit == "change" and row.get("unit") == "percent":
            return "points"
        return str(row["unit"]) if unit == "row" else unit

    def _shown_row(self, row: dict[str, Any], names: list[str], pairs: dict[str, str]) -> list[str]:
        texts, show = [], FORMATS["number"]
        for name in names:
            value = row.get(name)
            show = show if name in pairs else FORMATS[self._unit(row, name)]
            if value is None or value != value:
                texts.append("")
            elif name in pairs:
                high = row[pairs[name]]
                texts.append(f"{show(value)} to {show(math.inf if high is None else high)}")
            elif isinstance(value, bool):
                texts.append("yes" if value else "no")
            elif isinstance(value, int):
                texts.append(f"{value:,}")
            else:
                texts.append(show(value) if isinstance(value, float) else str(value))
        return texts

    def __str__(self) -> str:
        from rich.console import Console
        from rich.table import Table

        headings, rows = self.shown()
        table, text = Table(*headings, box=None, padding=(0, 0, 0, 2)), io.StringIO()
        for row in rows:
            table.add_row(*row)
        literal: dict[str, Any] = dict.fromkeys(("markup", "emoji", "highlight", "force_jupyter"), False)
        Console(file=text, width=UNWRAPPED, color_system=None, **literal).print(table)
        return "\n".join([self.title, *(line.rstrip() for line in text.getvalue().splitlines())])
