"""What a study measures. Every metric is a ratio of two sums over games, such as wins over appearances."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from evenodds.engine.game import Array
from evenodds.engine.records import dtype_of
from evenodds.errors import InputError, match
from evenodds.runs.chunks import Sums
from evenodds.runs.drama import WHOLE
from evenodds.runs.setup import Setup
from evenodds.runs.tables import ending_names, entries_of, seat_shares, side_shares
from evenodds.stats.intervals import Estimate, Moments
from evenodds.studies.wording import level_name

LENGTHS = ("rounds", "turns", "decisions")
RATES = ("win", "unfinished", "draws", "ending")
SEAT = "seat"


@dataclass(frozen=True)
class Metric:
    name: str
    by: str | None = None  # SEAT, or a result column of names; with no `level`, a column that holds a seat
    level: str | None = None
    decided: bool = False  # only among games that some side won

    @property
    def is_rate(self) -> bool:
        return self.name in RATES

    @property
    def unit(self) -> str:
        return "percent" if self.is_rate else "number"

    @property
    def change_unit(self) -> str:
        return "points" if self.is_rate else "number"

    def __str__(self) -> str:
        return (
            f"{self.name}:{self.by}={self.level}"
            if self.by and self.level
            else f"{self.name}:{self.level or self.by}".removesuffix(":None")
        )

    def told(self, setup: Setup) -> str:
        what = {"win": "win rate", "unfinished": "share of unfinished games", "draws": "share of draws"}
        what["ending"] = f"share of games that end with {self.level}"
        noun = what.get(self.name, f"mean {self.name.replace('_', ' ')}")
        if self.name == "win" and self.by == SEAT and len(setup.sides) == 1:
            return "the team's win rate"
        whose = (
            f"seat {self.level}"
            if self.by == SEAT
            else level_name(setup, self.level or f"the {self.by} holder".replace("_", " "))
        )
        return f"{whose}'s {noun}" if self.by and self.name != "ending" else f"the {noun}"

    def axis(self, setup: Setup) -> str:
        told = self.told(setup).removeprefix("the ")
        return f"{told[0].upper()}{told[1:]}{' (%)' * self.is_rate}"

    def values(self, setup: Setup, rows: Array) -> tuple[Array, Array]:
        """Each game's numerator and denominator, as whole numbers so that sums are exact in any order."""
        counted = rows["winners"] > 0 if self.decided else np.ones(len(rows), bool)
        if self.name == "win" and self.by == SEAT:
            return seat_shares(setup)[:, int(self.level or 1) - 1][rows["winners"]], WHOLE * counted
        scale, values = (
            (WHOLE, seat_shares(setup)[rows["winners"]])
            if self.name == "win"
            else (1, self._read(setup, rows))
        )
        if self.by is None or self.name == "ending":
            return values, counted
        if self.level is None:
            chosen = rows[self.by][:, None] == np.arange(setup.seats)
        elif self.by == getattr(setup.game.columns.get(self.name), "per", None):
            return values[:, list(entries_of(setup, self.by)).index(self.level)], counted
        else:
            chosen = self._seats_with_level(setup, rows)
        values = values[:, None] if values.ndim == 1 else values[:, : chosen.shape[1]]
        return (values * chosen).sum(1), scale * chosen.sum(1) * counted

    def _read(self, setup: Setup, rows: Array) -> Array:
        if self.name == "draws":
            return np.asarray(((side_shares() > 0).sum(1) > 1)[rows["winners"]])
        if self.name in ("unfinished", "ending"):
            return np.asarray(rows["ending"] == ending_names(setup).index(self.level or "unfinished"))
        return np.asarray(rows[self.name])

    def _seats_with_level(self, setup: Setup, rows: Array) -> Array:
        assert self.by
        column = setup.game.columns[self.by]
        names, codes = list(setup.names[column.names or ""]), rows[self.by]
        found = codes == (names.index(self.level) if self.level in names else len(names))
        if column.per == SEAT:
            return np.asarray(found.reshape(*found.shape[:2], -1).any(2)[:, : setup.seats])
        return np.asarray(found.reshape(len(rows), -1).any(1)[:, None])


def seat_win(seat: int, *, decided: bool = False) -> Metric:
    return Metric("win", SEAT, str(seat + 1), decided)


def numeric_columns(setup: Setup) -> list[str]:
    seats = {order.column for order in setup.game.orders}
    return [name for name, column in setup.game.columns.items() if not column.names and name not in seats]


def game_metrics(setup: Setup) -> list[Metric]:
    """The game's own metrics, for seat 1 where each seat has one."""
    columns, layout = setup.game.columns, dtype_of(setup.game.row)
    return [
        Metric(name, SEAT, "1") if columns[name].per else Metric(name)
        for name in numeric_columns(setup)
        if columns[name].per in (None, SEAT) and layout[name].ndim <= 1
    ]


def parse_metric(setup: Setup, text: str | None) -> Metric:
    """From `win`, `win:seat=2`, `win:hero=hulk`, `rounds`, `ending:NAME`, `score:seat=1` and the like."""
    given, _, selector = (text or "win").partition(":")
    columns = setup.game.columns
    name = match(given, [*RATES, *LENGTHS, *numeric_columns(setup)], "metric")
    if name == "ending":
        return Metric(name, None, match(selector, ending_names(setup), "ending"))
    per = SEAT if name == "win" else columns[name].per if name in columns else None
    if not selector:
        return Metric(name, per, entries_of(setup, per)[0]) if per else Metric(name)
    by, equals, level = selector.partition("=")
    if not equals and name == "win" and setup.game.orders:
        return Metric(name, match(by, [order.column for order in setup.game.orders], "kind of priority"))
    if not equals:
        raise InputError(f"the metric {text!r} needs a value, as in {name}:seat=1.")
    by = match(
        by,
        [*filter(None, [per]), *(each for each, column in columns.items() if column.names)],
        f"selector of {name}",
    )
    levels = entries_of(setup, by) if by == per else setup.names[columns[by].names or ""]
    return Metric(name, by, match(level, levels, by))


@dataclass(frozen=True)
class Measure:
    """Reduces rows to the moments of some metrics. If `paired`, each set-up is also set beside the first."""

    metrics: tuple[Metric, ...]
    paired: bool = False

    def __call__(self, setups: Sequence[Setup], tables: Sequence[Array], events: Array | None) -> Sums:
        values = [
            [part for metric in self.metrics for part in metric.values(*each)]
            for each in zip(setups, tables, strict=True)
        ]
        return {
            "moments": np.stack([products([*own, *(values[0] if self.paired else ())]) for own in values])
        }

    def _rows(self, metric: Metric, baseline: bool = False) -> tuple[int, int]:
        top = 1 + 2 * (self.metrics.index(metric) + baseline * len(self.metrics))
        return top, top + 1

    def estimate(self, sums: Sums, metric: Metric, z: float, variant: int = 0) -> Estimate:
        return Moments(sums["moments"][variant]).ratio(*self._rows(metric), z, is_rate=metric.is_rate)

    def difference(self, sums: Sums, metric: Metric, z: float, variant: int = 1) -> Estimate:
        moments = Moments(sums["moments"][variant])
        return moments.difference(self._rows(metric), self._rows(metric, True), z, is_rate=metric.is_rate)

    def pairing_gain(self, sums: Sums, metric: Metric, variant: int = 1) -> float:
        return Moments(sums["moments"][variant]).pairing_gain(self._rows(metric), self._rows(metric, True))


def products(values: Sequence[Array]) -> Array:
    stacked = np.empty((len(values) + 1, len(values[0])))
    stacked[0] = 1
    for row, each in enumerate(values, 1):
        stacked[row] = each
    return np.asarray(stacked @ stacked.T)


def relative_half_width(metric: Metric, estimate: Estimate, scale: float | None = None) -> float:
    """What `--precision` bounds: points for a rate, and percent of the mean for anything else."""
    return (
        estimate.half_width
        if metric.is_rate
        else estimate.half_width / max(abs(scale or estimate.value), 1e-12)
    )
