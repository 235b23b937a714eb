"""What cards and powers are worth, as a finding. Each is taken away in turn, in paired games."""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from evenodds.engine.game import Array
from evenodds.engine.state import NOBODY
from evenodds.runs.chunks import Sums
from evenodds.runs.drama import WHOLE
from evenodds.runs.setup import Setup
from evenodds.runs.tables import seat_shares
from evenodds.stats.intervals import Moments
from evenodds.stats.verdicts import Band, Place, place
from evenodds.studies.shared.finding import WORTH, Finding, Reading
from evenodds.studies.shared.measure import Measure, products, scale_of
from evenodds.studies.shared.metrics import UNFINISHED_GAMES, counts_for_wins
from evenodds.studies.shared.pieces import Events, Piece, Usage, event_kinds
from evenodds.studies.shared.standings import Standings, typical_rounds
from evenodds.studies.shared.study import Sample, Study
from evenodds.studies.wording.names import metric_name, part_name

SLIPPED = 0.25  # of its usual uses: a side that still has more was not really denied a part


def _first_drawers(piece: Piece, setup: Setup, rows: Array, events: Events) -> tuple[Array, Array]:
    """Each variant has its own first drawer, so nothing is selected even if the two games part before the draw."""
    games, seats = events.of(piece.held or piece.used)
    drawer = np.full(len(rows), NOBODY)
    drawn_in, first = np.unique(games, return_index=True)
    drawer[drawn_in] = seats[first]
    counted = (drawer != NOBODY) & counts_for_wins(setup, rows)
    return seat_shares(setup)[rows["winners"], drawer] * counted, WHOLE * counted


@dataclass(frozen=True)
class Worth:
    """The first set-up has every part, and each later one lacks one piece."""

    pieces: tuple[Piece, ...]

    @staticmethod
    def measure(piece: Piece) -> Measure:
        return Measure.of([*filter(None, [piece.metric]), UNFINISHED_GAMES], paired=True)

    def __call__(self, setups: Sequence[Setup], tables: Sequence[Array], events: Sequence[Array]) -> Sums:
        heard = [Events(*each) for each in zip(events, [None, *self.pieces], strict=False)]
        heard += [Events(None)] * (len(setups) - len(events))
        sums = Usage(self.pieces).of(heard[0], len(tables[0]))
        sums["uses without"] = np.stack(
            [own.by_seat(each.used) for each, own in zip(self.pieces, heard[1:], strict=True)]
        )
        for at, piece in enumerate(self.pieces, 1):
            pair = (at, 0)
            own = self.measure(piece)([setups[each] for each in pair], [tables[each] for each in pair], ())
            if not piece.metric:
                values = (
                    _first_drawers(piece, setups[each], tables[each], heard[each]) for each in reversed(pair)
                )
                own["drawers"] = products([part for each in values for part in each])
            sums |= {f"{at} {name}": each for name, each in own.items()}
        return sums


class Valued(NamedTuple):
    piece: Piece
    reading: Reading
    uses: float  # in a game
    draws: float
    unplayed: float  # of its draws
    rounds: float  # that it adds
    stalls: float | None  # the share of games that are unfinished without it, where that clearly differs


def _valued(study: Study, pieces: Sequence[Piece], setups: Sequence[Setup], sample: Sample) -> list[Valued]:
    (sums,), z, found = sample.sums, sample.z(len(pieces)), []
    base, whole = setups[0], Standings(setups[0], sums)
    own_sums: dict[str, Sums] = {}
    for name, values in sums.items():
        number, _, key = name.partition(" ")
        own_sums.setdefault(number, {})[key] = values
    for at, piece in enumerate(pieces):
        own, measure, without = (
            own_sums[str(at + 1)],
            Worth.measure(piece),
            Standings(setups[at + 1], sums, at + 1),
        )
        metric, tolerance = (
            piece.metric and piece.metric.given(whole.unfinished + without.unfinished > 0),
            study.tolerance(),
        )
        if metric:
            value, whose = measure.difference(own, metric, z), metric_name(base, metric)
            tolerance *= scale_of(metric, measure.estimate(own, metric, 0, 1).value)
        else:
            value, whose = (
                Moments(own["drawers"]).difference((1, 2), (3, 4), z, is_rate=True),
                "its first drawer's win rate",
            )
        stalls = place(
            measure.difference(own, UNFINISHED_GAMES, z), Band.around(0, study.tolerance())
        ).outside
        uses, draws = sums["uses"][at], int(sums["draws"][at])
        seats = base.sides[piece.denied] if piece.denied is not None else []
        slipped = sums["uses without"][at][seats].sum() > SLIPPED * uses[seats].sum()
        reading = Reading(
            piece.key, part_name(base, piece.key), value, Band.around(0, tolerance), whose,
            metric.change_unit if metric else "points", withheld=bool(stalls or slipped or piece.shared),
            stand_in=any(key.startswith(f"{piece.key}.") for key in base.stand_ins),
        )  # fmt: skip
        with_it, without_it = typical_rounds([whole, without])
        found.append(
            Valued(
                piece,
                reading,
                float(uses.sum()) / sample.games if piece.used else math.nan,
                draws / sample.games if piece.held else math.nan,
                int(sums["unplayed"][at]) / draws if draws else math.nan,
                with_it - without_it,
                without.unfinished / without.games if stalls else None,
            )
        )
    return found


def value_parts(study: Study, pieces: Sequence[Piece]) -> tuple[Finding, list[Valued]]:
    # Those that need their own game's events come first.
    pieces = sorted(pieces, key=lambda each: bool(each.metric) and each.denied is None)
    listening = 1 + sum(not each.metric or each.denied is not None for each in pieces)
    games = study.size(len(pieces) + 1)
    study.refuse_if_too_long(games * (len(pieces) + 1))
    setups = [study.setup, *(piece.taken_from(study.setup) for piece in pieces)]
    labels = ["as it is", *(f"without {piece.key}" for piece in pieces)]

    def read(sample: Sample) -> tuple[Finding, list[Valued]]:
        valued, among = _valued(study, pieces, setups, sample), Standings(study.setup, sample.sums[0]).among
        return Finding("parts", WORTH, tuple(each.reading for each in valued), among), valued

    def settled(sample: Sample) -> bool:
        finding, valued = read(sample)
        known = [
            each
            for each in valued
            if math.isfinite(each.reading.estimate.value) and not each.reading.withheld
        ]
        if study.precision:
            return study.precise(
                [
                    each.reading.estimate.half_width * study.tolerance() / each.reading.band.tolerance
                    for each in known
                ]
            )
        return all(
            finding.place(each.reading) is not Place.UNCLEAR or each.reading.on_the_edge for each in known
        )

    batch = study.batch(
        setups, labels, reduce=Worth(tuple(pieces)), events=event_kinds(pieces), events_of=listening
    )
    return read(study.sample([batch], games, settled))
