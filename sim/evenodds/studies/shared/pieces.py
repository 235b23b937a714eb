"""The cards and powers that can be taken away, and who uses them."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from evenodds.engine.editing import places
from evenodds.engine.events import STANDING
from evenodds.engine.game import Array, Parts
from evenodds.engine.state import MAX_SEATS, NOBODY
from evenodds.runs.chunks import Sums
from evenodds.runs.setup import Setup
from evenodds.studies.shared.metrics import Metric, level_metric, seat_win
from evenodds.studies.shared.study import Study

ONE_SIDED = 0.9  # of a part's uses, for it to count as one side's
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


def event_kinds(pieces: Sequence[Piece]) -> tuple[int, ...]:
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
        [setup], reduce=Usage(tuple(unowned)), events=event_kinds(unowned), seed=study.fresh_seed(1)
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
