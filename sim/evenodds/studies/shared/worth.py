"""What cards and powers are worth, as a finding. Each is taken away in turn, in paired games."""

import itertools
import math
from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from evenodds.engine.editing import places
from evenodds.engine.events import STANDING
from evenodds.engine.game import Array, Parts
from evenodds.engine.state import MAX_SEATS, NOBODY
from evenodds.runs.chunks import Sums
from evenodds.runs.drama import WHOLE
from evenodds.runs.setup import Setup
from evenodds.runs.tables import seat_shares
from evenodds.stats.intervals import Estimate, Moments
from evenodds.stats.verdicts import Band, Place, place
from evenodds.studies.shared.finding import WORTH, Finding, Reading
from evenodds.studies.shared.measure import Measure, products, scale_of
from evenodds.studies.shared.metrics import UNFINISHED_GAMES, Metric, counts_for_wins, level_metric, seat_win
from evenodds.studies.shared.standings import Standings, typical_rounds
from evenodds.studies.shared.study import Sample, Study
from evenodds.studies.wording.names import metric_name, part_name

ONE_SIDED = 0.9  # of a part's uses, for it to count as one side's
SLIPPED = 0.25  # of its usual uses: a side that still has more was not really denied a part
PILOT_GAMES, PILOT_SHARE = 1000, 0.03
USERS = MAX_SEATS + 1  # the last is NOBODY
Report = tuple[int, int]  # the kind of event, and its number for the part


class Piece(NamedTuple):
    key: str  # table.row
    metric: Metric | None  # None: the win rate of whoever draws it first
    used: Report | None
    held: Report | None
    chosen: bool
    denied: int | None = None  # the side that goes without it; otherwise it is blank for all
    shared: bool = False  # every side has it and none can be denied it, so no win rate shows its worth

    def taken_from(self, setup: Setup) -> Setup:
        if self.denied is None:
            return setup.changed({f"{self.key}.enabled": False}, by_user=False)
        seats = enumerate(setup.by_seat)
        return setup.played_by(
            [
                each.tuned({"without": self.key}) if seat in setup.sides[self.denied] else each
                for seat, each in seats
            ]
        )


class Events:
    """The game and the seat of each event, in order, by report: of all parts, or `only` of one."""

    def __init__(self, events: Array | None, only: Piece | None = None) -> None:
        self._found: dict[Report, tuple[Array, Array]] = {}
        if events is None:
            return
        is_standing = events["kind"] == STANDING
        ends = np.flatnonzero(is_standing & (events["seat"] == NOBODY))
        own = [report[1] for report in (only.used, only.held) if report] if only else None
        used = np.flatnonzero(
            ~is_standing if own is None else ~is_standing & np.isin(events["a"], own, kind="sort")
        )
        codes = events["kind"][used].astype(np.int64) << 32 | events["a"][used]
        order = codes.argsort(kind="stable")
        found, starts = np.unique(codes[order], return_index=True)
        for code, at in zip(found.tolist(), np.split(used[order], starts[1:]), strict=False):
            self._found[code >> 32, code & 0xFFFFFFFF] = np.searchsorted(ends, at), events["seat"][at]

    def of(self, report: Report | None) -> tuple[Array, Array]:
        return self._found.get(report or (STANDING, 0), (np.zeros(0, int), np.zeros(0, int)))

    def by_seat(self, report: Report | None) -> Array:
        return np.bincount(self.of(report)[1] % USERS, minlength=USERS)

    def by_game(self, report: Report | None, games: int) -> Array:
        return np.bincount(self.of(report)[0], minlength=games)


def _first_drawers(piece: Piece, setup: Setup, rows: Array, events: Events) -> tuple[Array, Array]:
    """Each variant has its own first drawer, so nothing is selected even if the two games part before the draw."""
    games, seats = events.of(piece.held or piece.used)
    drawer = np.full(len(rows), NOBODY)
    drawn_in, first = np.unique(games, return_index=True)
    drawer[drawn_in] = seats[first]
    counted = (drawer != NOBODY) & counts_for_wins(setup, rows)
    return seat_shares(setup)[rows["winners"], drawer] * counted, WHOLE * counted


@dataclass(frozen=True)
class Usage:
    """Uses by seat, draws, and draws that were not played."""

    pieces: tuple[Piece, ...]

    def of(self, events: Events, games: int) -> Sums:
        held = [[events.by_game(report, games) for report in (each.held, each.used)] for each in self.pieces]
        return {
            "uses": np.stack([events.by_seat(each.used) for each in self.pieces]),
            "draws": np.array([drawn.sum() for drawn, _ in held]),
            "unplayed": np.array([np.maximum(drawn - used, 0).sum() for drawn, used in held]),
        }

    def __call__(self, setups: Sequence[Setup], tables: Sequence[Array], events: Sequence[Array]) -> Sums:
        return self.of(Events(events[0] if events else None), len(tables[0]))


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


def _piece(setup: Setup, parts: Parts, row: str, asked: Metric | None) -> Piece:
    used, held = (
        parts.reported(each, row, setup.game, setup.content, setup.names) for each in (parts.used, parts.held)
    )
    shared = parts.drawn and setup.competitive and used is not None
    metric = asked or level_metric(setup, parts.table, row) or (None if shared else seat_win(0))
    return Piece(f"{parts.table}.{row}", metric, used, held, parts.chosen and not parts.drawn)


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


def _kinds(pieces: Sequence[Piece]) -> tuple[int, ...]:
    return tuple(sorted({report[0] for each in pieces for report in (each.used, each.held) if report}))


def by_user(study: Study, pieces: Sequence[Piece]) -> list[Piece]:
    """Between rivals, a few games on another seed show who uses each part, and so whose wins measure it."""
    setup = study.setup
    unowned = [each for each in pieces if each.metric == seat_win(0) and each.used]
    if len(setup.sides) == 1 or not unowned:
        return list(pieces)
    pilot = study.on(games=None, usual=None, seconds=study.seconds * PILOT_SHARE, usual_scale=1)
    games = min(study.games, PILOT_GAMES) if study.games else pilot.size(1, PILOT_GAMES)
    batch = pilot.batch(
        [setup], reduce=Usage(tuple(unowned)), events=_kinds(unowned), seed=study.fresh_seed(1)
    )
    found = {}
    for piece, by_seat in zip(unowned, pilot.sample([batch], games).sums[0]["uses"], strict=True):
        uses = np.array([by_seat[seats].sum() for seats in setup.sides])
        if uses.max() > ONE_SIDED * uses.sum():
            found[piece] = piece._replace(metric=seat_win(setup.sides[int(uses.argmax())][0]))
        elif uses.any() and setup.competitive:
            side = int(np.flatnonzero(uses >= (1 - ONE_SIDED) * uses.sum())[0])
            denied = piece._replace(metric=seat_win(setup.sides[side][0]), denied=side)
            found[piece] = denied if piece.chosen else piece._replace(shared=True)
    return [found.get(each, each) for each in pieces]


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
        setups, labels, reduce=Worth(tuple(pieces)), events=_kinds(pieces), events_of=listening
    )
    return read(study.sample([batch], games, settled))


@dataclass(frozen=True)
class Together:
    """The set-ups are: as it is, without each part, and then without each pair."""

    metric: Metric
    parts: int

    def __call__(self, setups: Sequence[Setup], tables: Sequence[Array], events: Sequence[Array]) -> Sums:
        values = [self.metric.values(*each) for each in zip(setups, tables, strict=True)]
        pairs = enumerate(itertools.combinations(range(1, self.parts + 1), 2), self.parts + 1)
        groups = [(0, one, other, neither) for neither, (one, other) in pairs]
        return {
            "moments": np.stack([products([part for at in group for part in values[at]]) for group in groups])
        }


def value_pairs(study: Study, pieces: Sequence[Piece], metric: Metric) -> Finding:
    """The metric with both of a pair, less with each alone, plus with neither. All copies are blank for all."""
    pairs, base = list(itertools.combinations(pieces, 2)), study.setup
    games = study.size(1 + len(pieces) + len(pairs))
    study.refuse_if_too_long(games * (1 + len(pieces) + len(pairs)))
    blanks = [(), *((each,) for each in pieces), *pairs]
    setups = [
        base.changed({f"{each.key}.enabled": False for each in blank}, by_user=False) for blank in blanks
    ]
    sample = study.sample([study.batch(setups, reduce=Together(metric, len(pieces)))], games)
    terms, readings = [(1, 1, 2), (-1, 3, 4), (-1, 5, 6), (1, 7, 8)], []
    for pair, summed in zip(pairs, sample.sums[0]["moments"], strict=True):
        moments = Moments(summed)
        estimate: Estimate = moments.contrast(terms, sample.z(len(pairs)), is_rate=metric.is_rate)
        band = Band.around(
            0, study.tolerance() * scale_of(metric, moments.ratio(1, 2, 0, is_rate=False).value)
        )
        labels = dict(zip(("part", "partner"), (each.key for each in pair), strict=True))
        name, whose = (
            " with ".join(part_name(base, each.key) for each in pair),
            f"{metric_name(base, metric)}, beyond what each adds alone,",
        )
        readings.append(
            Reading(
                "+".join(labels.values()),
                name,
                estimate,
                band,
                whose,
                metric.change_unit,
                sample.games,
                labels,
            )
        )
    return Finding("pairs", WORTH, tuple(readings), Standings(base, sample.sums[0]).among)
