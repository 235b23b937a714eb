"""`impact`: what is each card or power worth? Each is switched off in turn, in paired games."""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any, NamedTuple

import numpy as np

from evenodds.charts import Chart
from evenodds.engine.editing import places
from evenodds.engine.events import STANDING
from evenodds.engine.game import Array, Parts
from evenodds.engine.state import MAX_SEATS, NOBODY
from evenodds.errors import InputError
from evenodds.runs.chunks import Sums
from evenodds.runs.drama import WHOLE
from evenodds.runs.setup import Setup, listed
from evenodds.runs.tables import seat_shares
from evenodds.stats.intervals import Estimate, Moments
from evenodds.studies.compare import level_metric
from evenodds.studies.shared.metrics import Metric, parse_metric, products, seat_win
from evenodds.studies.shared.result import Result, Sheet, cells, spread, triples
from evenodds.studies.shared.study import Sample, Study
from evenodds.studies.shared.verb import Verb
from evenodds.studies.wording import part_name

WITH, WITHOUT, ROUNDS_WITH, ROUNDS_WITHOUT = (1, 2), (3, 4), (5, 0), (6, 0)  # rows of the moments
ONE_SIDED = 0.9  # of a part's uses, for it to count as one side's


class Piece(NamedTuple):
    key: str  # table.row
    metric: Metric | None  # None: the win rate of whoever draws it first
    event: int | None  # that reports its use
    code: int


@dataclass(frozen=True)
class Worth:
    """The first set-up has every part, and each later one lacks one piece."""

    pieces: tuple[Piece, ...]

    def __call__(self, setups: Sequence[Setup], tables: Sequence[Array], events: Array | None) -> Sums:
        base, rows, moments = setups[0], tables[0], []
        uses, by_part = np.zeros((len(self.pieces), MAX_SEATS + 1)), _by_part(events[0] if events else None)
        for number, (piece, setup, without) in enumerate(
            zip(self.pieces, setups[1:], tables[1:], strict=True)
        ):
            games, seats = by_part.get((piece.event, piece.code), (np.zeros(0, int), np.zeros(0, int)))
            uses[number] = np.bincount(seats % (MAX_SEATS + 1), minlength=MAX_SEATS + 1)
            if piece.metric:
                values = [*piece.metric.values(base, rows), *piece.metric.values(setup, without)]
            else:
                # Both games are the same until this draw, so picking its drawer selects nothing.
                drawer = np.full(len(rows), NOBODY)
                drawn_in, first = np.unique(games, return_index=True)
                drawer[drawn_in] = seats[first]
                drawn = drawer != NOBODY
                values = [
                    part
                    for each in (rows, without)
                    for part in (seat_shares(base)[each["winners"], drawer] * drawn, WHOLE * drawn)
                ]
            moments.append(products([*values, rows["rounds"], without["rounds"]]))
        return {"moments": np.stack(moments), "uses": uses}


def _by_part(events: Array | None) -> dict[tuple[int | None, int], tuple[Array, Array]]:
    """The game and the seat of each use, in order, by kind of event and part."""
    if events is None:
        return {}
    game = np.cumsum((events["kind"] == STANDING) & (events["seat"] == NOBODY))
    used = np.flatnonzero(events["kind"] != STANDING)
    codes = events["kind"][used].astype(np.int64) << 32 | events["a"][used]
    order = codes.argsort(kind="stable")
    found, starts = np.unique(codes[order], return_index=True)
    groups = np.split(used[order], starts[1:])
    return {
        (code >> 32, code & 0xFFFFFFFF): (game[at], events["seat"][at])
        for code, at in zip(found.tolist(), groups, strict=False)
    }


def _piece(setup: Setup, parts: Parts, row: str, asked: Metric | None) -> Piece:
    key, event, code = f"{parts.table}.{row}", None, 0
    if parts.used:
        tally = setup.game.tallies[parts.used]
        names = list(
            setup.names[tally.bins] if isinstance(tally.bins, str) else setup.content.table(parts.table)
        )
        if key in names or row in names:
            event, code = tally.event, names.index(key if key in names else row)
    shared = parts.drawn and setup.competitive and event is not None
    return Piece(
        key, asked or level_metric(setup, parts.table, row) or (None if shared else seat_win(0)), event, code
    )


def pieces_of(setup: Setup, only: Sequence[str] = (), asked: Metric | None = None) -> list[Piece]:
    content, game = setup.content, setup.game
    wanted = {
        place[:2] for each in only for place in places(content, f"{each}{'.*' * ('.' not in each)}.enabled")
    }
    in_play = game.in_play(content) if game.in_play else None
    return [
        _piece(setup, parts, row, asked)
        for parts in game.parts
        for row, values in content.table(parts.table).items()
        if values.enabled
        and (in_play is None or f"{parts.table}.{row}" in in_play)
        and (not wanted or (parts.table, row) in wanted)
    ]


@Verb
def impact(study: Study, part: Any = None, metric: str | None = None) -> Result:
    """The metric with each part, minus with all its copies blank. `part` limits it to some tables or rows."""
    base, asked = study.setup, parse_metric(study.setup, metric) if metric else None
    pieces = pieces_of(base, listed(part), asked)
    if not pieces:
        if part:
            raise InputError(f"none of those parts is in play in this set-up of {base.game.name}.")
        return Result(
            f"{base.game.name} has no cards or powers to switch off.", {}, {"rows": Sheet("Parts", [])}
        )
    games = study.size(len(pieces) + 1)
    study.refuse_if_too_long(games * (len(pieces) + 1))
    setups = [base, *(base.changed({f"{piece.key}.enabled": False}, by_user=False) for piece in pieces)]
    kinds = tuple(sorted({piece.event for piece in pieces if piece.event is not None}))
    labels = ["as it is", *(f"without {piece.key}" for piece in pieces)]
    is_rate = asked.is_rate if asked else True

    def read(sample: Sample, rows: tuple[Any, Any] = (WITH, WITHOUT)) -> list[Estimate]:
        rate = is_rate and rows[0] == WITH
        return [
            Moments(each).difference(*rows, sample.z(len(pieces)), is_rate=rate)
            for each in sample.sums[0]["moments"]
        ]

    def settled(sample: Sample) -> bool:
        return not any(each.half_width > (study.precision or study.tolerance) for each in read(sample))

    sample = study.sample(
        [study.batch(setups, labels, reduce=Worth(tuple(pieces)), events=kinds)], games, settled
    )
    rows: list[dict[str, Any]] = []
    for piece, value, rounds, uses in zip(
        pieces, read(sample), read(sample, (ROUNDS_WITH, ROUNDS_WITHOUT)), sample.sums[0]["uses"], strict=True
    ):
        whose = piece.metric.told(base) if piece.metric else "its first drawer's win rate"
        second = base.sides[-1]
        if (
            not asked
            and piece.metric == seat_win(0)
            and len(base.sides) == 2
            and uses[second].sum() > ONE_SIDED * uses.sum()
        ):
            value, whose = Estimate(-value.value, -value.high, -value.low), seat_win(second[0]).told(base)
        used = uses.sum() / sample.games if piece.event is not None else math.nan
        reading = (
            "untested"
            if used == 0 and not value.value
            else "matters"
            if value.excludes_zero
            else "no effect shown"
        )
        rows.append(
            {
                "part": piece.key,
                **cells(value, "value"),
                "to": whose,
                "uses_per_game": used,
                "rounds": rounds.value,
                "reading": reading,
            }
        )
    rows.sort(key=lambda row: math.inf if math.isnan(row["value"]) else -row["value"])
    unit = "points" if is_rate else "number"
    values = [Estimate(row["value"], row["low"], row["high"]) for row in rows]
    clear = [at for at, each in enumerate(values) if each.excludes_zero]
    claim = f"No part's worth stands out from chance in {sample.games:,} games each"
    if clear:
        top = max(clear, key=lambda at: abs(values[at].value))
        claim = f"{part_name(base, rows[top]['part'])} matters most: {spread(values[top], unit)} to {rows[top]['to']}"
    untested = sum(row["reading"] == "untested" for row in rows)
    finding = f"{claim}. {len(clear)} of {len(rows)} parts have a clear effect" + (
        f"; never used: {untested}." if untested else "."
    )
    axis = "Worth (percentage points)" if is_rate else f"Change in {asked}"
    chart = Chart(
        "intervals",
        claim,
        [part_name(base, row["part"]) for row in rows],
        {"worth": triples(values)},
        axis,
        percent=is_rate,
        reference=0,
    )
    sheet = Sheet(
        f"With each part, minus with all its copies blank ({sample.games:,} pairs of games)",
        rows,
        {"value": unit},
    )
    precision = 100 * max((each.half_width for each in values if each.half_width >= 0), default=math.nan)
    return Result(finding, {"games": sample.games, "precision": precision}, {"rows": sheet}, [chart])
