"""Result rows as columns: for metrics, Parquet and pandas."""

from collections.abc import Mapping, Sequence
from functools import cache
from typing import TYPE_CHECKING, Any

import numpy as np

from evenodds.engine.game import Array
from evenodds.engine.loop import OUTCOMES
from evenodds.engine.state import UNFINISHED
from evenodds.runs.drama import WHOLE
from evenodds.runs.setup import Setup

if TYPE_CHECKING:
    import pandas as pd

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


def seat_shares(setup: Setup) -> Array:
    return side_shares()[:, setup.rules.side[: setup.seats]]


def ending_names(setup: Setup) -> list[str]:
    endings = {UNFINISHED: "unfinished", **setup.game.endings}
    return [endings.get(number, str(number)) for number in range(max(endings) + 1)]


def entries_of(setup: Setup, per: str) -> Sequence[str]:
    return [str(seat + 1) for seat in range(setup.seats)] if per == "seat" else setup.names[per]


def _labels(codes: Array, names: Sequence[str]) -> Any:
    import pyarrow as pa

    width = np.int16 if codes.ndim == 1 else np.int32
    if codes.ndim == 2:  # a list of names in one cell, such as a squad
        lists, codes = np.unique(codes, axis=0, return_inverse=True)
        names = [", ".join(names[code] for code in each if code >= 0) for each in lists.tolist()]
    unique = {name: code for code, name in enumerate(dict.fromkeys(names))}
    indexes = np.array([*(unique[name] for name in names), 0], width).take(codes)
    return pa.DictionaryArray.from_arrays(
        pa.array(indexes, mask=codes < 0 if codes.min(initial=0) < 0 else None),
        pa.array(list(unique), pa.string()),
    )


def to_arrow(setup: Setup, rows: Array | Mapping[str, Array], label: str | None = None) -> Any:
    import pyarrow as pa

    same = np.zeros(len(rows["index"]), np.int8)
    columns = {"variant": _labels(same, [label])} if label else {}
    columns |= {name: np.ascontiguousarray(rows[name]) for name in ("index", "rounds", "turns", "decisions")}
    columns["ending"] = _labels(rows["ending"], ending_names(setup))
    shares = seat_shares(setup) / WHOLE
    for seat, player in enumerate(setup.players):
        columns[f"strategy_{seat + 1}"] = _labels(same, [str(player)])
        columns[f"share_{seat + 1}"] = shares[:, seat].take(rows["winners"])
    for name, column in setup.game.columns.items():
        entries = enumerate(entries_of(setup, column.per)) if column.per else ()
        cells = (
            {f"{name}_{entry}": rows[name][:, at] for at, entry in entries}
            if column.per
            else {name: rows[name]}
        )
        for heading, values in cells.items():
            columns[heading] = (
                _labels(values, setup.names[column.names]) if column.names else np.ascontiguousarray(values)
            )
    return pa.table(columns)


def to_frame(setup: Setup, pieces: Sequence[Array]) -> "pd.DataFrame":
    joined = {name: np.concatenate([each[name] for each in pieces]) for name in pieces[0].dtype.names or ()}
    frame: pd.DataFrame = to_arrow(setup, joined).to_pandas(split_blocks=True)
    return frame
