"""`matchups`: which hero, squad, scenario or strategy is too strong, or too hard?"""

import itertools
import math
import random
from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Any, NamedTuple

import numpy as np

from evenodds.charts import Chart
from evenodds.engine.game import Array, Factor
from evenodds.errors import InputError, match, squash
from evenodds.runs import catalog
from evenodds.runs.chunks import Batch, Sums, add
from evenodds.runs.drama import WHOLE
from evenodds.runs.setup import Setup, listed
from evenodds.runs.tables import side_shares
from evenodds.stats import ratings, verdicts
from evenodds.stats.intervals import Estimate, wilson
from evenodds.studies.result import Result, Sheet, cells, percent, triples
from evenodds.studies.study import Sample, Study, Verb
from evenodds.studies.wording import level_name

STRATEGY = "strategy"
USUAL_STRATEGIES = ("random", "greedy", "heuristic")
MOST_LINEUPS = 60
MATCHUP_GAMES = 200_000


class Axis(NamedTuple):
    """A factor and its levels. `pinned` holds one line-up's levels, unless the game draws them."""

    name: str
    levels: tuple[str, ...]
    per_seat: bool
    pinned: tuple[str, ...] | None = None

    def printed(self, setup: Setup) -> list[str]:
        return [level if self.name == STRATEGY else level_name(setup, level) for level in self.levels]

    def presence(self, setup: Setup, rows: Array) -> Array:
        """1 where a game's side has the level: games by sides by levels."""
        found = np.zeros((len(rows), len(setup.sides), len(self.levels) + 1))
        if self.pinned is None:
            names = setup.names[setup.game.columns[self.name].names or ""]
            codes = np.array(
                [*(self.levels.index(name) if name in self.levels else -1 for name in names), -1]
            )[rows[self.name]]
        else:
            codes = np.tile([self.levels.index(level) for level in self.pinned], (len(rows), 1))
        by_seat = self.per_seat and (self.pinned is not None or setup.game.columns[self.name].per == "seat")
        games = np.arange(len(rows))[:, None]
        for seat in range(min(setup.seats, codes.shape[1]) if by_seat else setup.seats):
            found[
                games, setup.rules.side[seat], (codes[:, seat] if by_seat else codes).reshape(len(rows), -1)
            ] = 1
        return found[:, :, :-1]


@dataclass(frozen=True)
class Count:
    """Wins and appearances by level, by pair of levels of two factors, and against each rival level."""

    axes: tuple[Axis, ...]

    def __call__(self, setups: Sequence[Setup], tables: Sequence[Array], events: Array | None) -> Sums:
        setup, rows = setups[0], tables[0]
        shares = side_shares()[rows["winners"], : len(setup.sides), None]
        present = [axis.presence(setup, rows) for axis in self.axes]
        if setup.competitive:
            present[0] *= (rows["winners"] > 0)[:, None, None]
        if not setup.competitive or not any(axis.per_seat for axis in self.axes):
            present[0] *= (np.arange(len(setup.sides)) == setup.rules.side[0])[:, None]
        won = present[0] * shares
        first, second = present[0], present[1] if len(present) > 1 else np.ones_like(shares)
        sums = {"wins": _pairs(won, second), "seen": _pairs(first, second)}
        if len(present) == 1:
            sums["beats"] = _pairs(won, first.sum(1, keepdims=True) - first)
        return sums


def _pairs(one: Array, other: Array) -> Array:
    return np.asarray(one.reshape(-1, one.shape[2]).T @ other.reshape(-1, other.shape[2]))


def _lineups(levels: Sequence[str], seats: int, rivals: bool, most: int) -> list[tuple[str, ...]]:
    """Shuffled line-ups, each with all its rotations, so that no level keeps a seat or a neighbour."""
    shuffler = random.Random(0)
    if not rivals:
        teams = list(itertools.islice(itertools.combinations(levels, seats), 10_000))
        return shuffler.sample(teams, min(len(teams), most))
    pool = list(levels) * -(-seats // len(levels))
    found: dict[tuple[str, ...], None] = {}
    for _ in range(20 * most):
        drawn = shuffler.sample(pool, seats)
        if len(set(drawn)) > 1 and len(found) < most:
            found |= dict.fromkeys(tuple(drawn[turn:] + drawn[:turn]) for turn in range(seats))
    return list(found)


def _designs(setup: Setup, name: str, only: Sequence[Any], most: int) -> list[tuple[Setup, Axis]]:
    """The set-ups that cover a factor's levels."""
    if name == STRATEGY:
        players = {
            str(player): player
            for player in (catalog.find_player(setup.game, each) for each in only or USUAL_STRATEGIES)
        }
        axis, sides = Axis(name, tuple(players), True), setup.rules.side[: setup.seats]
        if not setup.competitive:
            fixed = [
                None if side == sides[0] else player
                for side, player in zip(sides, setup.players, strict=True)
            ]
            return [
                (
                    setup.played_by([each or player for each in fixed]),
                    axis._replace(pinned=(level,), per_seat=False),
                )
                for level, player in players.items()
            ]
        lineups = [
            [each[side] for side in sides] for each in _lineups(axis.levels, len(setup.sides), True, most)
        ]
        return [
            (setup.played_by([players[level] for level in each]), axis._replace(pinned=tuple(each)))
            for each in lineups
        ]
    factor: Factor = setup.game.factors[name]
    if factor.pin is None or factor.levels is None:
        setup = setup.changed(factor.mixed or {}, by_user=False)
        known = list(dict.fromkeys(setup.names[setup.game.columns[name].names or ""]))
        return [(setup, Axis(name, _chosen(known, only), factor.per_seat))]
    axis = Axis(name, _chosen(factor.levels(setup.content), only), factor.per_seat)
    seats = setup.seats if setup.game.alike(setup.content) else len(setup.sides[setup.rules.side[0]])
    found, refused = [], InputError(f"there are too few levels of {name} for {seats} seats.")
    for lineup in (
        _lineups(axis.levels, seats, setup.competitive, most)
        if factor.per_seat
        else [(each,) for each in axis.levels]
    ):
        try:
            found.append(
                (
                    setup.changed(factor.pin(setup.content, lineup), by_user=False),
                    axis._replace(pinned=lineup),
                )
            )
        except InputError as error:  # levels that the rules do not allow together
            refused = error
    if not found:
        raise refused
    return found


def _chosen(levels: Sequence[str], only: Sequence[str]) -> tuple[str, ...]:
    wanted = set(map(squash, only))
    return tuple(level for level in levels if squash(level) in wanted) or tuple(levels)


def _plan(
    setup: Setup, names: Sequence[str], only: Sequence[Any], strategies: Sequence[Any]
) -> list[tuple[Setup, tuple[Axis, ...]]]:
    plans: list[tuple[Setup, tuple[Axis, ...]]] = [(setup, ())]
    for name in names:
        levels, most = strategies if name == STRATEGY else only, MOST_LINEUPS // len(names) ** 2
        plans = [
            (each, (*axes, axis)) for base, axes in plans for each, axis in _designs(base, name, levels, most)
        ]
    if not plans:
        raise InputError("matchups needs at least two different levels.")
    for level in only if STRATEGY not in names else ():
        match(level, [each for axis in plans[0][1] for each in axis.levels], "level")
    return plans


@Verb
def matchups(study: Study, factor: Any = None, level: Any = None, strategy: Any = None) -> Result:
    """Rate the levels of one factor, or cross two. In a co-operative game this is the difficulty table.

    For the factor "strategy", `strategy` lists the levels.
    """
    known = [*study.setup.game.factors, STRATEGY]
    names = list(dict.fromkeys(match(each, known, "factor") for each in listed(factor))) or known[:1]
    if len(names) > 2:
        raise InputError("matchups crosses at most two factors.")
    setup = (
        study.setup.asked_again("strategy", [], listed(strategy))
        if strategy and STRATEGY not in names
        else study.setup
    )
    plans = _plan(setup, names, listed(level), listed(strategy) or listed(level) * (len(names) == 1))
    slowest = max(
        plans, key=lambda plan: len({each.name for each in plan[0].lineup} - {"random", "heuristic"})
    )[0]
    games = study.size(len(plans), max(MATCHUP_GAMES // len(plans), 2000), slowest)
    study.refuse_if_too_long(games * len(plans), slowest)
    batches: list[Batch] = []
    for number, (setup, axes) in enumerate(plans):
        label = "; ".join(",".join(axis.pinned) for axis in axes if axis.pinned)
        batches.append(
            replace(study.batch([setup], [label], reduce=Count(axes)), seed=study.fresh_seed(number))
        )
    axes = plans[0][1]

    def read(sample: Sample) -> tuple[Sums, dict[tuple[int, int], Estimate]]:
        sums: Sums = {}
        for each in sample.sums:
            add(sums, each)
        seen = {cell: float(count) for cell, count in np.ndenumerate(sums["seen"]) if count}
        z = sample.z(len(seen))
        return sums, {
            (cell[0], cell[1]): wilson(float(sums["wins"][cell]) / WHOLE / count, count, z)
            for cell, count in seen.items()
        }

    def settled(sample: Sample) -> bool:
        return all(
            each.half_width <= (study.precision or study.tolerance) for each in read(sample)[1].values()
        )

    sample = study.sample(batches, games, settled)
    sums, rates = read(sample)
    if not rates:
        raise InputError(f"no game with a {names[0]} in it was won by anybody, so there is nothing to rate.")
    result = (_rated if len(axes) == 1 else _crossed)(study, plans[0][0], axes, sums, rates, sample)
    _withhold_circular(result, plans)
    result.data |= {"factors": names, "games": sample.games * len(plans)}
    result.data["precision"] = 100 * max(each.half_width for each in rates.values())
    return result


def _withhold_circular(result: Result, plans: Sequence[tuple[Setup, tuple[Axis, ...]]]) -> None:
    """No verdict on a difficulty that only echoes the stand-ins."""
    for setup, axes in plans:
        if setup.circular:
            for row in result.sheets["rows"].rows:
                if all(axis.pinned is None or row[axis.name] in axis.pinned for axis in axes):
                    row["verdict"] = "cannot tell without the real values"


def _rated(
    study: Study,
    setup: Setup,
    axes: Sequence[Axis],
    sums: Sums,
    rates: dict[tuple[int, int], Estimate],
    sample: Sample,
) -> Result:
    axis, order = axes[0], sorted((level for level, _ in rates), key=lambda level: -rates[level, 0].value)
    printed = axis.printed(setup)
    names = [printed[at] for at in order]
    levels, shares = [axis.levels[at] for at in order], [rates[at, 0] for at in order]
    fair = (
        1 / len(setup.sides) if setup.competitive else float(sums["wins"].sum() / WHOLE / sums["seen"].sum())
    )
    rows = [
        {axis.name: level, "games": int(sums["seen"][at, 0]), **cells(share, "win_rate")}
        | cells(
            Estimate(*(float(round(each)) for each in ratings.against_field(share, fair))),
            "rating",
            "rating_",
        )
        | {"tier": tier}
        | ({} if setup.competitive else {"verdict": verdicts.difficulty(share, *study.band)})
        for at, level, share, tier in zip(
            order, levels, shares, ratings.tiers(shares, fair, study.tolerance), strict=True
        )
    ]
    against = f"a fair {percent(fair)}" if setup.competitive else f"{percent(fair)} overall"
    who = (
        "Wins"
        if setup.competitive and axis.per_seat
        else "Seat 1's wins"
        if len(setup.sides) > 1
        else "The team's wins"
    )
    low, high = (f"{percent(shares[at].value)} with {names[at]}" for at in (-1, 0))
    claim = f"{who} by {axis.name} run from {low} to {high}"
    verdict = verdicts.balance(shares, fair, study.tolerance)
    margin = f"each within {100 * max(each.half_width for each in shares):.1f} points"
    judged = f"{axis.name.capitalize()}: {verdict} (tolerance {100 * study.tolerance:g} points). "
    finding = f"{judged * (setup.competitive or axis.per_seat)}{claim} ({margin}), against {against}."
    band = [fair - study.tolerance, fair + study.tolerance] if setup.competitive else list(study.band)
    chart = Chart(
        "intervals",
        claim,
        list(names),
        {"wins": triples(shares)},
        "Win rate (%)",
        percent=True,
        reference=fair,
        band=band,
    )
    data = {"verdict": verdict, "fair": fair, "claim": claim}
    result = Result(
        finding, data, {"rows": Sheet(f"Wins by {axis.name}", rows, {"win_rate": "percent"})}, [chart]
    )
    if setup.competitive and axis.per_seat and len(order) > 1:
        beats, z = sums["beats"][np.ix_(order, order)] / WHOLE, sample.z(math.comb(len(order), 2))
        met = beats + beats.T
        matrix = {
            level: [
                wilson(
                    beats[row, column] / max(met[row, column], 1e-9), met[row, column] * (row != column), z
                )
                for column in range(len(order))
            ]
            for row, level in enumerate(levels)
        }
        wide = [
            {axis.name: level, **{rival: each.value for rival, each in zip(levels, row, strict=True)}}
            for level, row in matrix.items()
        ]
        result.sheets["matrix"] = Sheet(
            "Wins of each row against each column", wide, dict.fromkeys(levels, "percent")
        )
        pair = max(
            ((one, other) for one in levels for other in range(len(levels))),
            key=lambda at: matrix[at[0]][at[1]].low,
        )
        beats_told = f"{names[levels.index(pair[0])]} beats {names[pair[1]]}"
        title = f"The clearest mismatch: {beats_told} {percent(matrix[pair[0]][pair[1]].value)} of the time"
        title = title if matrix[pair[0]][pair[1]].low > 0.5 else f"No {axis.name} is shown to beat another"
        series = {name: triples(row) for name, row in zip(names, matrix.values(), strict=True)}
        result.charts.append(
            Chart(
                "heat",
                title,
                list(names),
                series,
                "Row's wins, of games that one of the two wins (%)",
                percent=True,
                reference=0.5,
            )
        )
    return result


def _crossed(
    study: Study,
    setup: Setup,
    axes: Sequence[Axis],
    sums: Sums,
    rates: dict[tuple[int, int], Estimate],
    sample: Sample,
) -> Result:
    one, other = axes
    rows: list[dict[str, Any]] = [
        {
            one.name: one.levels[row],
            other.name: other.levels[column],
            "games": int(sums["seen"][row, column]),
            **cells(rate, "win_rate"),
        }
        | ({} if setup.competitive else {"verdict": verdicts.difficulty(rate, *study.band)})
        for (row, column), rate in rates.items()
    ]
    down_names, across_names = one.printed(setup), other.printed(setup)
    extremes = (pick(rates, key=lambda cell: rates[cell].value) for pick in (min, max))
    ends = [
        f"{percent(rates[row, column].value)} for {down_names[row]} with {across_names[column]}"
        for row, column in extremes
    ]
    claim = f"Wins run from {ends[0]} to {ends[1]}"
    down, across = (sorted({cell[side] for cell in rates}) for side in (0, 1))
    series = {
        down_names[row]: triples([rates.get((row, column), wilson(0, 0, 0)) for column in across])
        for row in down
    }
    chart = Chart(
        "heat",
        claim,
        [across_names[column] for column in across],
        series,
        "Win rate (%)",
        other.name,
        one.name,
        percent=True,
    )
    return Result(
        f"{claim}.",
        {"claim": claim},
        {"rows": Sheet(f"Wins by {one.name} and {other.name}", rows, {"win_rate": "percent"})},
        [chart],
    )
