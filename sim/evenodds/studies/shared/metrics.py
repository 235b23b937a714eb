"""What a study measures: a ratio of two sums over games, such as wins over appearances, or a percentile."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np

from evenodds.engine.editing import Change, places
from evenodds.engine.game import Array
from evenodds.engine.records import dtype_of
from evenodds.engine.state import UNFINISHED
from evenodds.errors import InputError, match, squash
from evenodds.runs.drama import WHOLE
from evenodds.runs.margins import margin_column, margins
from evenodds.runs.setup import SETUP_KEYS, Setup
from evenodds.runs.tables import ending_names, entries_of, is_draw, seat_shares

LENGTHS = ("rounds", "turns", "decisions")
RATES = ("win", "unfinished", "draws", "no_winner", "ending")
SEAT, MARGIN, MEAN, MEDIAN = "seat", "margin", "mean", "median"


@dataclass(frozen=True)
class Metric:
    name: str
    by: str | None = None  # SEAT, or a result column of names; with no `level`, a column that holds a seat
    level: str | None = None
    statistic: str | None = None  # of a length or a margin: MEAN, MEDIAN, or a percentile such as "p90"

    @property
    def is_rate(self) -> bool:
        return self.name in RATES

    @property
    def is_ranked(self) -> bool:
        return self.name in (*LENGTHS, MARGIN)

    @property
    def follows_the_limit(self) -> bool:
        """A mean that takes in unfinished games, and so grows with `max_rounds`."""
        return not self.is_rate and self.name != MARGIN and self.percentile is None

    @property
    def percentile(self) -> float | None:
        if self.statistic in (None, MEAN):
            return None
        return 0.5 if self.statistic == MEDIAN else float(str(self.statistic).removeprefix("p")) / 100

    @property
    def unit(self) -> str:
        return "percent" if self.is_rate else "number"

    @property
    def change_unit(self) -> str:
        return "points" if self.is_rate else "change"

    def __str__(self) -> str:
        selector = f"{self.by}={self.level}" if self.by and self.level else self.level or self.by
        return ":".join(filter(None, [self.name, selector, self.statistic]))

    def given(self, unfinished: bool) -> "Metric":
        """Once a game is unfinished, a mean length only follows the round limit, and the median stands in."""
        stands_in = unfinished and self.name in LENGTHS and not self.statistic
        return replace(self, statistic=MEDIAN) if stands_in else self

    def values(self, setup: Setup, rows: Array) -> tuple[Array, Array]:
        """Each game's numerator and denominator, as whole numbers so that sums are exact in any order."""
        if self.name == MARGIN:
            return margins(setup, rows)
        counted = counts_for_wins(setup, rows) if self.name == "win" else np.ones(len(rows), bool)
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
            return np.asarray(is_draw()[rows["winners"]])
        if self.name == "no_winner":
            return np.asarray((rows["winners"] == 0) & (rows["ending"] != UNFINISHED))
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


ROUNDS, UNFINISHED_GAMES = Metric("rounds"), Metric("unfinished")


def counts_for_wins(setup: Setup, rows: Array) -> Array:
    """Rivals are compared in the games that somebody won. An unfinished game is never a loss."""
    return np.asarray(rows["winners"] > 0 if setup.competitive else rows["ending"] != UNFINISHED)


def seat_win(seat: int) -> Metric:
    return Metric("win", SEAT, str(seat + 1))


def order_wins(setup: Setup) -> list[Metric]:
    """The wins of whoever holds each kind of priority, where that and not the seat is the turn order."""
    return [Metric("win", order.column) for order in setup.game.orders if setup.competitive]


def numeric_columns(setup: Setup) -> list[str]:
    seats = {order.column for order in setup.game.orders}
    return [name for name, column in setup.game.columns.items() if not column.names and name not in seats]


def metric_names(setup: Setup) -> list[str]:
    return [*RATES, *LENGTHS, *[MARGIN] * bool(margin_column(setup)), *numeric_columns(setup)]


def game_metrics(setup: Setup) -> list[Metric]:
    """The game's own metrics, for seat 1 where each seat has one."""
    columns, layout = setup.game.columns, dtype_of(setup.game.row)
    return [Metric(MARGIN)] * bool(margin_column(setup)) + [
        Metric(name, SEAT, "1") if columns[name].per else Metric(name)
        for name in numeric_columns(setup)
        if columns[name].per in (None, SEAT) and layout[name].ndim <= 1
    ]


def parse_metric(setup: Setup, text: str | None) -> Metric:
    """From `win`, `win:seat=2`, `win:hero=hulk`, `rounds:p90`, `ending:NAME`, `score:seat=1` and the like."""
    given, _, selector = (text or "win").partition(":")
    columns = setup.game.columns
    name = match(given, metric_names(setup), "metric")
    if name == "ending":
        return Metric(name, None, match(selector, ending_names(setup), "ending"))
    if Metric(name).is_ranked and selector and "=" not in selector:
        return Metric(name, statistic=_statistic(name, selector))
    per = SEAT if name == "win" else columns[name].per if name in columns else None
    if not selector:
        return Metric(name, per, entries_of(setup, per)[0]) if per else Metric(name)
    by, equals, level = selector.partition("=")
    if not equals and name == "win" and setup.game.orders:
        return Metric(name, match(by, [order.column for order in setup.game.orders], "kind of priority"))
    if not equals:
        raise InputError(f"the metric {text!r} needs a value, as in {name}:seat=1.")
    if name == MARGIN:
        raise InputError(
            f"{text!r}: a margin is the winner's, so it takes only mean, median or a percentile."
        )
    by = match(
        by,
        [*filter(None, [per]), *(each for each, column in columns.items() if column.names)],
        f"selector of {name}",
    )
    levels = entries_of(setup, by) if by == per else setup.names[columns[by].names or ""]
    return Metric(name, by, match(level, levels, by))


def _statistic(name: str, text: str) -> str:
    wanted = text.strip().lower()
    if wanted not in (MEAN, MEDIAN) and not re.fullmatch(r"p[1-9][0-9]?(\.[0-9]+)?", wanted):
        raise InputError(
            f"{name}:{text} is not known. Use {name}:mean, {name}:median, or one from {name}:p1 to p99."
        )
    return wanted


def level_metric(setup: Setup, table: str, row: str) -> Metric | None:
    """The win rate of the hero, character or villain that a row of content stands for."""
    for name, factor in setup.game.factors.items():
        column = setup.game.columns.get(name)
        if factor.table == table and column and row in setup.names[column.names or ""]:
            return Metric("win", name, row)
    return None


def default_metric(setup: Setup, changes: Sequence[Change], metric: str | None) -> Metric:
    """Seat 1's win rate; but a change to one hero defaults to that hero's, and one to priority to its holder's."""
    keys = [each.key for each in changes if each.key.lower().partition(".")[0] not in SETUP_KEYS]
    rows = {place[:2] for key in keys for place in places(setup.content, key)}
    if metric is None and len(rows) == 1:
        (table, row), levers = (
            rows.pop(),
            {squash(each.key) for each in setup.game.levers if each.aim == "seats"},
        )
        by_priority = order_wins(setup) if table == "options" and squash(row) in levers else []
        return level_metric(setup, table, row) or next(iter(by_priority), seat_win(0))
    return parse_metric(setup, metric)
