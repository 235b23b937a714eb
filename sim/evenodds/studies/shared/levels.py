"""Rating the levels of one factor, or of two crossed, as a finding."""

import itertools
import math
from collections.abc import Sequence
from dataclasses import replace
from typing import Any, NamedTuple

import numpy as np

from evenodds.errors import InputError
from evenodds.runs.chunks import Sums
from evenodds.runs.setup import Setup
from evenodds.stats import tables
from evenodds.stats.intervals import Estimate
from evenodds.stats.verdicts import Band, Place
from evenodds.studies.shared.counting import Count, Counts
from evenodds.studies.shared.finding import BALANCE, DIFFICULTY, WORTH, Among, Finding, Reading
from evenodds.studies.shared.lineups import STRATEGY, Lineup, Planner
from evenodds.studies.shared.metrics import SEAT, order_wins, seat_win
from evenodds.studies.shared.standings import Standings
from evenodds.studies.shared.study import FIRST_LOOK, Sample, Study
from evenodds.studies.wording.names import factor_level, owner_name

MATCHUP_GAMES = 300_000
FULL_LINEUPS = 60  # more line-ups than this share the games of so many

Position = tuple[int, int]


def _shared_out(games: int, lineups: int) -> int:
    return max(games * min(lineups, FULL_LINEUPS) // lineups, 1)


def _row_of(setup: Setup, factor: str, level: str, content: Any) -> Any:
    table = setup.game.factors[factor].table if factor in setup.game.factors else None
    return content.table(table).get(level) if table else None


def average(readings: Sequence[Reading], together: int, tolerance: float) -> Band:
    """Of some levels, `together` of which can be in one game."""
    widths = np.array([each.estimate.half_width for each in readings])
    slack = math.sqrt(min(together / len(readings), 1) * float(np.mean(widths**2)))
    return Band.around(float(np.mean([each.estimate.value for each in readings])), tolerance, slack)


def _range(readings: Sequence[Reading], tolerance: float) -> Band:
    low, high = (pick(readings, key=lambda each: each.estimate.value).estimate for pick in (min, max))
    span = Band.between(low.value - tolerance, high.value + tolerance)
    return span._replace(
        slack=max(low.half_width, high.half_width), reach=max((high.value - low.value) / 2, 1e-12)
    )


class Levels(NamedTuple):
    finding: Finding
    difficulty: Finding | None  # of the same readings, where they are judged against each other
    counts: Counts
    sample: Sample
    setup: Setup
    order: list[str]  # the first factor's levels, as `counts` numbers them

    def duels(self) -> dict[str, dict[str, Estimate]]:
        """Each level's wins against each other one."""
        comparisons, found = (
            math.comb(len(self.order), 2),
            {level: dict[str, Estimate]() for level in self.order},
        )
        for one, other in itertools.combinations(range(len(self.order)), 2):
            cell = self.counts.duel(one, other)
            rate = tables.rate(cell, self.sample.z(comparisons, cell.games), self.counts.repeats)
            found[self.order[one]][self.order[other]] = rate
            found[self.order[other]][self.order[one]] = rate.scaled(-1, 1)
        return found

    def synergies(self, tolerance: float) -> Finding:
        """Wins with both of a pair, less those with each alone, plus those with neither."""
        counts, terms = self.counts, {}
        for one, other in itertools.combinations(range(len(self.order)), 2):
            both = counts.cell(one, other)
            alone = [counts.cell(each, each).without(both) for each in (one, other)]
            neither = counts.overall().without(counts.cell(one, one)).without(alone[-1])
            if all(each.games for each in (both, *alone, neither)):
                terms[self.order[one], self.order[other]] = [
                    (1, both),
                    *((-1, each) for each in alone),
                    (1, neither),
                ]
        (factor,) = self.finding.readings[0].labels
        if not terms:
            raise InputError(
                f"--pairs is for a factor of which one side has several, as a team has heroes. No two levels of {factor} "
                "were seen together, each alone and both left out: that takes such a factor, enough levels and enough games."
            )
        readings = []
        for pair, cells in terms.items():
            games = min(cell.games for _, cell in cells)
            rivals = min(len(self.setup.sides), len(cells)) if self.setup.competitive else 1
            estimate = tables.contrast(cells, self.sample.z(len(terms), games), rivals)
            name = " with ".join(factor_level(self.setup, factor, level) for level in pair)
            labels = dict(zip((factor, "partner"), pair, strict=True))
            whose, band = "the win rate, beyond what each adds alone,", Band.around(0, tolerance)
            readings.append(
                Reading("+".join(pair), name, estimate, band, whose, "points", round(games), labels)
            )
        return Finding("pairs", WORTH, tuple(readings), self.finding.among)


class _Rater:
    def __init__(self, study: Study, names: Sequence[str], planner: Planner, lineups: list[Lineup]) -> None:
        self.study, self.names, self.lineups, self.setup = study, names, lineups, lineups[0].setup
        self.levels = [planner.levels[name] for name in names]
        # Team-mates share their result, so a seat by itself is nobody's own.
        self.owned = [
            at
            for at, axis in enumerate(lineups[0].axes)
            if axis.per_seat and (self.setup.competitive or axis.name != SEAT)
        ]
        orders = order_wins(self.setup) if not self.owned else []
        self.judged = next(iter(orders), seat_win(0))
        self.counts = [Count(each.axes, orders[0].by if orders else None) for each in lineups]
        self.setups: dict[Position, Setup] = {}  # one in which each cell is played
        index = [{level: at for at, level in enumerate(each)} for each in self.levels]
        for lineup in lineups:
            for cell in itertools.product(*(axis.levels for axis in lineup.axes)):
                at = [own[level] for own, level in zip(index, cell, strict=True)]
                self.setups.setdefault((at[0], at[-1]), lineup.setup)

    def read(self, sample: Sample, sums: Sequence[Sums]) -> Levels:
        own = zip(self.counts, self.lineups, sums, strict=True)
        counted = [
            each if count.needs_rows else count.of_totals(lineup.setup, each) for count, lineup, each in own
        ]
        counts = Counts(self.levels, self.lineups, counted)
        among = Among.total(
            Standings(lineup.setup, each).among for lineup, each in zip(self.lineups, sums, strict=True)
        )
        played = [cell for cell in sorted(self.setups) if counts.cell(*cell).games]
        if not played:
            cause = "no game finished" if among.unfinished == among.games else "nobody won any game"
            raise InputError(
                f"{cause}, so there is nothing to rate. Raise max_rounds, or see `run` for the endings."
            )
        readings = tuple(self._reading(cell, counts, sample, len(played)) for cell in played)
        finding = Finding(
            " by ".join(self.names), BALANCE if self.setup.competitive else DIFFICULTY, readings, among
        )
        if self.setup.competitive or not self.owned:
            return Levels(finding, None, counts, sample, self.setup, list(self.levels[0]))
        relative = replace(finding, scale=BALANCE, readings=tuple(self._against_each_other(readings)))
        return Levels(relative, finding, counts, sample, self.setup, list(self.levels[0]))

    def _reading(self, at: Position, counts: Counts, sample: Sample, comparisons: int) -> Reading:
        cell, setup = counts.cell(*at), self.setups[at]
        labels = {
            name: list(levels)[index]
            for name, levels, index in zip(self.names, self.levels, at, strict=False)
        }
        circular = setup.circular
        guessed = (
            circular and not self.owned and not self.study.setup.game.factors.keys().isdisjoint(self.names)
        ) or any(
            row.stand_ins()
            for name, level in labels.items()
            if (row := _row_of(setup, name, level, setup.content))
        )
        return Reading(
            "win:" + ",".join(f"{name}={level}" for name, level in sorted(labels.items())),
            " / ".join(factor_level(setup, *each) for each in labels.items()) + " (stand-in)" * guessed,
            tables.rate(cell, sample.z(comparisons, cell.games)),
            self.study.wanted(setup),
            "" if setup.competitive and self.owned else owner_name(setup, self.judged),
            games=round(cell.games),
            labels=labels,
            unfinished=1 - cell.games / counts.games(*at),
            withheld=circular,
            stand_in=guessed,
        )

    def _against_each_other(self, readings: Sequence[Reading]) -> list[Reading]:
        """A team's levels against the average of the official ones, and a user's own against their whole range."""
        factor = min(self.names[at] for at in self.owned)
        tolerance, built_in = self.study.tolerance(), self.setup.game.built_in
        columns: dict[tuple[str, ...], list[Reading]] = {}
        for each in readings:
            columns.setdefault(
                tuple(level for name, level in each.labels.items() if name != factor), []
            ).append(each)
        found = []
        for column in columns.values():
            official = [
                each for each in column if _row_of(self.setup, factor, each.labels[factor], built_in)
            ] or column
            bands = average(official, self.lineups[-1].setup.seats, tolerance), _range(official, tolerance)
            found += [replace(each, band=bands[each not in official], withheld=False) for each in column]
        return found


def _is_settled(study: Study, finding: Finding) -> bool:
    if study.precision:
        return study.precise([each.estimate.half_width for each in finding.readings])
    finding = finding.as_measured()
    unclear = finding.placed(Place.UNCLEAR)
    on_edge = all(each.on_the_edge for each in unclear)
    return not unclear or (finding.standing is not Place.UNCLEAR and on_edge)


def rate_levels(
    study: Study, names: Sequence[str], only: Sequence[Any] = (), strategies: Sequence[Any] = ()
) -> Levels:
    setup = study.setup
    if (
        setup.competitive
        and setup.game.orders
        and not any(
            name in (STRATEGY, SEAT) or (name in setup.game.factors and setup.game.factors[name].per_seat)
            for name in names
        )
    ):
        setup = setup.changed(setup.game.orders[0].options, by_user=False)
    slowest = setup
    if STRATEGY in names:
        slowest = min(
            (setup.played_by([each]) for each in sorted(strategies, key=str)[:FULL_LINEUPS] or ["greedy"]),
            key=_cost,
        )
    total = study.games * FULL_LINEUPS if study.games else study.size(1, MATCHUP_GAMES, slowest)
    planner = Planner(only, strategies, study.seed, total)
    lineups = planner.plan(setup, names)
    games = _shared_out(study.games, len(lineups)) if study.games else max(total // len(lineups), 1)
    study.refuse_if_too_long(games * len(lineups), slowest)
    rater = _Rater(study, names, planner, lineups)
    # A level that is the set-up itself shows the figure that a report has already given.
    known = study.shared.baseline if not rater.owned and not rater.counts[0].needs_rows else {}
    ranked = sorted(range(len(lineups)), key=lambda at: (lineups[at].block, sorted(lineups[at].axes)))
    fresh = [at for at in ranked if not (known and lineups[at].setup.identity in known)] or ranked
    batches = [
        study.batch(
            [lineups[at].setup],
            ["; ".join(",".join(axis.pinned) for axis in lineups[at].axes if axis.pinned)],
            reduce=rater.counts[at] if rater.counts[at].needs_rows else None,
            seed=study.fresh_seed(number),
        )
        for number, at in enumerate(fresh)
    ]

    def read(sample: Sample) -> Levels:
        played = dict(zip(fresh, sample.sums, strict=True))
        return rater.read(
            sample, [played.get(at) or known[each.setup.identity] for at, each in enumerate(lineups)]
        )

    first_look = _shared_out(FIRST_LOOK, len(lineups))
    return read(
        study.sample(batches, games, lambda sample: _is_settled(study, read(sample).finding), first_look)
    )


def _cost(setup: Setup) -> tuple[bool, str]:
    """Least for the strategies that look ahead, which are by far the slowest."""
    player = setup.lineup[0]
    return "iterations" not in player.strategy.parameters, str(player.name == "greedy")
