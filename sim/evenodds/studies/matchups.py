"""`matchups`: which hero, squad, scenario or strategy is too strong, or too hard?"""

import math
from collections.abc import Sequence
from dataclasses import replace
from typing import Any

import numpy as np

from evenodds.charts import Chart
from evenodds.errors import InputError, match
from evenodds.runs.chunks import Batch, Sums, add
from evenodds.runs.drama import WHOLE
from evenodds.runs.setup import Setup, listed
from evenodds.stats import ratings, verdicts
from evenodds.stats.intervals import Estimate, wilson
from evenodds.studies.factors import STRATEGY, Axis, Count, plan
from evenodds.studies.shared.result import Result, Sheet, cells, percent, triples
from evenodds.studies.shared.study import Sample, Study
from evenodds.studies.shared.verb import Verb

MATCHUP_GAMES = 200_000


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
    plans = plan(setup, names, listed(level), listed(strategy) or listed(level) * (len(names) == 1))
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
