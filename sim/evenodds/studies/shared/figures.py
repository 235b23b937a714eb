"""Findings as charts. Titles come from `wording`, and `evenodds.charts` draws them."""

from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np

from evenodds.charts import Chart
from evenodds.runs.drama import STAGES
from evenodds.stats.intervals import UNKNOWN, Estimate, critical, wilson
from evenodds.stats.quantiles import quantile
from evenodds.stats.verdicts import Band
from evenodds.studies.shared.conditions import PLAYERS
from evenodds.studies.shared.finding import DIFFICULTY, Finding, Reading
from evenodds.studies.shared.standings import Standings
from evenodds.studies.shared.trials import Trial
from evenodds.studies.wording import runs
from evenodds.studies.wording.findings import claim
from evenodds.studies.wording.numbers import capital, percent

MOST_BARS = 60


def triples(estimates: Sequence[Estimate]) -> list[Any]:
    """What lies past the round limit is left undrawn."""
    return [[value if np.isfinite(value) else np.nan for value in each[:3]] for each in estimates]


def guides(bands: Sequence[Band], *, centre: bool = True) -> dict[str, Any]:
    """The shaded band and its line, if all the points have the same."""
    if len({band[:3] for band in bands}) != 1 or not np.isfinite(bands[0][:3]).all():
        return {}
    return {"band": [bands[0].low, bands[0].high], "reference": bands[0].centre if centre else None}


def intervals(title: str, points: Mapping[str, Estimate], axis: str, **more: Any) -> Chart:
    return Chart(
        "intervals", capital(title), list(points), {"measured": triples(list(points.values()))}, axis, **more
    )


def of_finding(finding: Finding, axis: str, title: str = "", readings: Sequence[Reading] = ()) -> Chart:
    readings = readings or finding.readings
    labels = [
        capital(each.name) if each.name.startswith(("seat", "the ", "prior")) else each.name
        for each in readings
    ]
    bands = [each.band for each in readings if not each.band.reach]
    return Chart(
        "intervals",
        capital(title or claim(finding.as_measured() if finding.withheld else finding)),
        list(labels),
        {"measured": triples([each.estimate for each in readings])},
        axis,
        percent=readings[0].unit != "number" and readings[0].unit != "change",
        **guides(bands, centre=finding.scale is not DIFFICULTY),
    )


def before_and_after(title: str, before: Finding, after: Finding, *, band: bool = True) -> Chart:
    shown = [each for each in after.readings if each.unit == after.worst.unit]
    earlier = [old.estimate if (old := before.reading(each.key)) else UNKNOWN for each in shown]
    series = {"before": triples(earlier), "after": triples([each.estimate for each in shown])}
    is_rate = after.worst.unit == "percent"
    bands = guides([each.band for each in shown], centre=False) if band else {}
    labels = [each.name for each in shown]
    return Chart(
        "intervals",
        capital(title),
        list(labels),
        series,
        "Rate (%)" if is_rate else "Value",
        percent=is_rate,
        **bands,
    )


def of_trial(trial: Trial, title: str) -> Chart:
    """The same reading under each named condition. A fair share differs by player count, so gaps are drawn."""
    lead = trial.base.lead
    named = {trial.base_name: lead} | {
        each.condition.key: each.reading for each in trial.tried if not each.condition.drawn
    }
    several = len({each.key for each in named.values()}) > 1
    gaps = any(
        each.condition.kind == PLAYERS and each.reading.band.centre != lead.band.centre
        for each in trial.tried
    )
    points = {
        key + f": {each.name}" * several: each.estimate.scaled(1, -each.band.centre * gaps)
        for key, each in named.items()
    }
    is_rate = lead.unit in ("percent", "points")
    axis = (
        "Points above a fair share"
        if gaps
        else {"percent": "Win rate (%)", "points": "Points"}.get(lead.unit, "Value")
    )
    band = Band.around(0, lead.band.tolerance) if gaps else lead.band
    return intervals(
        title, points, axis, percent=is_rate, **guides([band], centre=trial.base.scale is not DIFFICULTY)
    )


def heat(
    title: str, rows: Mapping[str, Sequence[Estimate]], columns: Sequence[Any], axis: str, **more: Any
) -> Chart:
    return Chart(
        "heat",
        capital(title),
        list(columns),
        {name: triples(row) for name, row in rows.items()},
        axis,
        **more,
    )


def _lengths(standings: Standings) -> list[Chart]:
    counts = standings.totals["lengths"][:-1]
    if not counts.any():
        return []
    first, last = int(np.flatnonzero(counts)[0]), int(quantile(np.append(counts, 0), 0.995).value)
    width = (last - first) // MOST_BARS + 1
    starts = range(first, last + 1, width)
    z = critical(len(starts))
    shares = [wilson(counts[at : at + width].sum() / standings.games, standings.games, z) for at in starts]
    title, series = capital(runs.length(standings)), {"games": triples(shares)}
    return [Chart("bars", title, list(starts), series, "Share of games (%)", "Rounds", percent=True)]


def _drama(standings: Standings) -> list[Chart]:
    if not (drama := standings.drama()):
        return []
    shares = [wilson(share, drama["games"], critical(STAGES)) for share in drama["leader_wins"]]
    title = f"The leader at half-time goes on to win {shares[STAGES // 2 - 1].value:.0%} of {drama['games']:,} games"
    stages = [100 * (stage + 1) // STAGES for stage in range(STAGES)]
    axes = f"Wins by the leader in {standings.setup.game.standing} (%)", "Full rounds played (% of the game)"
    fair = 1 / len(standings.setup.sides)
    return [Chart("curve", title, stages, {"leader": triples(shares)}, *axes, percent=True, reference=fair)]


def _endings(standings: Standings) -> list[Chart]:
    counts = standings.endings()
    z = critical(len(counts))
    shares = {name: wilson(count / standings.games, standings.games, z) for name, count in counts.items()}
    if len(shares) == 1:
        return []
    (name, first), (_, second), *_ = shares.items()
    title = f"The commonest ending, in {percent(first.value)} of games: {name}"
    title = title if first.low > second.high else "No ending is clearly the commonest"
    return [intervals(title, shares, "Share of games (%)", percent=True)]


def of_games(standings: Standings) -> list[Chart]:
    return [*_lengths(standings), *_drama(standings), *_endings(standings)]
