"""Counting wins and appearances by level, for one line-up and then for all."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass

import numpy as np

from evenodds.engine.game import Array
from evenodds.engine.state import MAX_SEATS, UNFINISHED
from evenodds.runs.chunks import Sums, totals_of
from evenodds.runs.drama import WHOLE
from evenodds.runs.setup import Setup
from evenodds.runs.tables import seat_shares
from evenodds.stats.tables import Cell
from evenodds.studies.shared.lineups import Axis, Lineup
from evenodds.studies.shared.metrics import SEAT, counts_for_wins


def _presence(axis: Axis, setup: Setup, rows: Array) -> Array:
    """1 where a seat has the level: games by seats by levels."""
    found = np.zeros((len(rows), setup.seats, len(axis.levels) + 1))
    if axis.pinned is None:
        column = setup.game.columns[axis.name]
        names = setup.names[column.names or ""]
        codes = np.array([*(axis.levels.index(name) if name in axis.levels else -1 for name in names), -1])
        codes, by_seat = codes[rows[axis.name]], axis.per_seat and column.per == SEAT
    else:
        codes = np.tile([axis.levels.index(level) for level in axis.pinned], (len(rows), 1))
        by_seat = axis.per_seat
    games = np.arange(len(rows))[:, None]
    for seat in range(min(setup.seats, codes.shape[1]) if by_seat else setup.seats):
        found[games, seat, (codes[:, seat] if by_seat else codes).reshape(len(rows), -1)] = 1
    return found[:, :, :-1]


def _pairs(one: Array, other: Array) -> Array:
    return np.asarray(one.reshape(-1, one.shape[2]).T @ other.reshape(-1, other.shape[2]))


@dataclass(frozen=True)
class Count:
    """By level, or by pair of levels of two factors; and for one factor, against and beside each other level."""

    axes: tuple[Axis, ...]
    holder: str | None = None  # the column of the seat whose wins count, where no level belongs to a seat

    @property
    def needs_rows(self) -> bool:
        return bool(self.holder) or any(axis.pinned is None for axis in self.axes)

    def __call__(self, setups: Sequence[Setup], tables: Sequence[Array], events: Sequence[Array]) -> Sums:
        rows = tables[0]
        return self._count(setups[0], rows, np.ones(len(rows)), counts_for_wins(setups[0], rows))

    def of_totals(self, setup: Setup, sums: Sums) -> Sums:
        """With every level pinned, games differ only in who won."""
        totals = totals_of(sums)
        outcomes = np.flatnonzero(totals["winners"])
        rows = np.zeros(len(outcomes) + 1, [("winners", int), ("ending", int)])
        rows["winners"][1:], rows["ending"][1:] = outcomes, 1  # row 0 stands for the unfinished games
        games = np.r_[totals["endings"][UNFINISHED], totals["winners"][outcomes]].astype(float)
        return self._count(setup, rows, games, counts_for_wins(setup, rows))

    def _count(self, setup: Setup, rows: Array, games: Array, counted: Array) -> Sums:
        present, shares = (
            [_presence(axis, setup, rows) for axis in self.axes],
            seat_shares(setup)[rows["winners"]],
        )
        sides = np.array(setup.rules.side[: setup.seats])
        if not setup.competitive or not any(axis.per_seat for axis in self.axes):
            judged = sides[rows[self.holder]][:, None] if self.holder else sides[0]
            present[0] *= np.broadcast_to(sides == judged, shares.shape)[:, :, None]
        if len(setup.sides) < setup.seats and all(axis.name != SEAT for axis in self.axes):
            present = [np.stack([each[:, seats].max(1) for seats in setup.sides], 1) for each in present]
            shares = shares[:, [seats[0] for seats in setup.sides]]
        first, second = present[0], present[-1]
        seen = first * (games * counted)[:, None, None]
        won = seen * shares[:, :, None]
        sums = {"wins": _pairs(won, second), "seen": _pairs(seen, second)}
        if not setup.competitive:
            sums["all"] = _pairs(first * games[:, None, None], second)
        if len(present) == 1:
            anybody, at_table = first.max(2), first.sum(1, keepdims=True)
            sums["beats"] = _pairs(won, at_table - first)
            sums["overall"] = (games * counted) @ np.stack([(anybody * shares).sum(1), anybody.sum(1)], 1)
            sums["repeats"] = np.bincount([int(at_table.max())], minlength=MAX_SEATS + 1)
        return sums


class Counts:
    """All the line-ups' counts, block by block. With one factor, a level's own are on the diagonal."""

    def __init__(
        self, levels: Sequence[Mapping[str, None]], lineups: Sequence[Lineup], sums: Sequence[Sums]
    ) -> None:
        index = [{level: at for at, level in enumerate(each)} for each in levels]
        blocks = max(each.block for each in lineups) + 1
        shape = (blocks, len(index[0]), len(index[-1]))
        self._tables = {name: np.zeros(shape) for name in ("wins", "seen", "all", "beats")}
        self._overall, self.repeats = np.zeros((blocks, 2)), 1
        for lineup, own in zip(lineups, sums, strict=True):
            down, across = ([index[at][level] for level in lineup.axes[at].levels] for at in (0, -1))
            for name in self._tables.keys() & own.keys():
                self._tables[name][lineup.block][np.ix_(down, across)] += own[name]
            if "repeats" in own:
                self._overall[lineup.block] += own["overall"]
                self.repeats = max(self.repeats, int(np.flatnonzero(own["repeats"])[-1]))

    def cell(self, row: int, column: int) -> Cell:
        return Cell(self._tables["wins"][:, row, column] / WHOLE, self._tables["seen"][:, row, column])

    def overall(self) -> Cell:
        wins, seen = self._overall.T
        return Cell(wins / WHOLE, seen)

    def duel(self, level: int, rival: int) -> Cell:
        """Of the games that one of the two wins."""
        won, lost = (
            self._tables["beats"][:, one, other] / WHOLE for one, other in ((level, rival), (rival, level))
        )
        return Cell(won, won + lost)

    def games(self, row: int, column: int) -> float:
        """Whether they count for wins or not."""
        return float(max(self._tables[name][:, row, column].sum() for name in ("all", "seen")))
