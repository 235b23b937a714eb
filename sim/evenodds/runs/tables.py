"""Result rows as columns: for metrics, Parquet and pandas."""

from collections.abc import Sequence
from functools import cache
from typing import TYPE_CHECKING, Any, NamedTuple

import numpy as np

from evenodds.engine.game import Array
from evenodds.engine.loop import OUTCOMES
from evenodds.engine.records import dtype_of
from evenodds.engine.state import UNFINISHED
from evenodds.runs.drama import WHOLE
from evenodds.runs.setup import Setup

if TYPE_CHECKING:
    import pandas as pd

Fields = dict[str, Array]  # of result rows
COMMON_COLUMNS = {
    "index": "The game's number within its seed, as `replay --index` takes it.",
    "rounds": "Rounds begun.",
    "turns": "Turns begun, by all seats together.",
    "decisions": "Choices that a strategy made.",
    "ending": "How the game ended, or `unfinished`.",
    "strategy_N": "Who played seat N.",
    "share_N": "Seat N's share of the win: 1, a fraction in a tie, or 0.",
}


@cache
def side_shares() -> Array:
    """For each value of `winners`, each side's share in parts of WHOLE."""
    bits = np.arange(OUTCOMES)[:, None] >> np.arange(OUTCOMES.bit_length() - 1) & 1
    return np.asarray(bits * (WHOLE // np.maximum(bits.sum(1), 1))[:, None], np.float64)


def is_draw() -> Array:
    """For each value of `winners`, whether several sides share the win."""
    return np.asarray((side_shares() > 0).sum(1) > 1)


def seat_shares(setup: Setup) -> Array:
    return side_shares()[:, setup.rules.side[: setup.seats]]


def ending_names(setup: Setup) -> list[str]:
    endings = {UNFINISHED: "unfinished", **setup.game.endings}
    return [endings.get(number, str(number)) for number in range(max(endings) + 1)]


def entries_of(setup: Setup, per: str) -> Sequence[str]:
    return [str(seat + 1) for seat in range(setup.seats)] if per == "seat" else setup.names[per]


class Labels(NamedTuple):
    codes: Array  # -1 for none
    names: list[str]


def _labels(codes: Array, names: Sequence[str]) -> Labels:
    if codes.ndim == 2:  # a list of names in one cell, such as a squad
        lists, codes = np.unique(codes, axis=0, return_inverse=True)
        names = [", ".join(names[code] for code in each if code >= 0) for each in lists.tolist()]
    unique = {name: code for code, name in enumerate(dict.fromkeys(names))}
    merged = np.array([*(unique[name] for name in names), -1], np.min_scalar_type(-1 - len(unique)))
    return Labels(merged.take(codes), list(unique))


def _columns(setup: Setup, rows: Array | Fields, label: str | None = None) -> dict[str, Array | Labels]:
    def repeated(name: str) -> Labels:
        return Labels(np.zeros(len(rows["index"]), np.int8), [name])

    columns: dict[str, Array | Labels] = {"variant": repeated(label)} if label else {}
    columns |= {name: rows[name] for name in ("index", "rounds", "turns", "decisions")}
    columns["ending"] = _labels(rows["ending"], ending_names(setup))
    shares = seat_shares(setup) / WHOLE
    for seat, player in enumerate(setup.players):
        columns[f"strategy_{seat + 1}"] = repeated(str(player))
        columns[f"share_{seat + 1}"] = shares[:, seat][rows["winners"]]
    for name, column in setup.game.columns.items():
        entries = enumerate(entries_of(setup, column.per)) if column.per else ()
        cells = (
            {f"{name}_{entry}": rows[name][:, at] for at, entry in entries}
            if column.per
            else {name: rows[name]}
        )
        for heading, values in cells.items():
            columns[heading] = _labels(values, setup.names[column.names]) if column.names else values
    return columns


def to_arrow(setup: Setup, rows: Array, label: str | None = None) -> Any:
    import pyarrow as pa

    def converted(column: Array | Labels) -> Any:
        if not isinstance(column, Labels):
            return np.ascontiguousarray(column)
        codes = pa.array(column.codes.astype(np.int32), mask=column.codes < 0)
        return pa.DictionaryArray.from_arrays(codes, pa.array(column.names, pa.string()), safe=False)

    return pa.table({name: converted(each) for name, each in _columns(setup, rows, label).items()})


def empty_fields(row: Any, count: int) -> Fields:
    """Room for rows, laid out so that each column of the table is one stretch of memory."""
    fields = dtype_of(row)
    return {
        name: np.empty((count, *fields[name].shape), fields[name].base, order="F")
        for name in fields.names or ()
    }


def to_frame(setup: Setup, pieces: Sequence[Fields]) -> "pd.DataFrame":
    """The frame takes over the memory of a single piece."""
    import pandas as pd

    joined = pieces[0]
    if len(pieces) > 1:
        joined = {name: np.concatenate([each[name] for each in pieces]) for name in joined}
    columns = {
        name: pd.Categorical.from_codes(each.codes, pd.Index(each.names, dtype=str), validate=False)
        if isinstance(each, Labels)
        else each
        for name, each in _columns(setup, joined).items()
    }
    return pd.DataFrame(columns, copy=False)
