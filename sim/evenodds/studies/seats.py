"""`seats`: does turn order matter? Where the sides are not rivals on equal terms: how hard is it?"""

from typing import Any, NamedTuple

from evenodds.studies.run import play
from evenodds.studies.shared import figures
from evenodds.studies.shared.finding import Finding
from evenodds.studies.shared.metrics import order_wins
from evenodds.studies.shared.reporting import add_trial, on_request, verdict_data
from evenodds.studies.shared.result import Result
from evenodds.studies.shared.sheets import Sheet, cells
from evenodds.studies.shared.standings import Standings
from evenodds.studies.shared.study import Study
from evenodds.studies.shared.trials import Trial
from evenodds.studies.shared.turn_order import by_seat, is_settled, turn_order
from evenodds.studies.shared.verb import Verb
from evenodds.studies.wording import findings, runs, trials
from evenodds.studies.wording.numbers import capital, sentences


class Seats(NamedTuple):
    result: Result  # as `run` reports it
    standings: Standings
    finding: Finding


def judge(study: Study, table: bool | None = None) -> Seats:
    result, standings, z = play(
        study, table, lambda standings, z: is_settled(study, by_seat(study, standings, z))
    )
    if not order_wins(study.setup):
        return Seats(result, standings, by_seat(study, standings, z))
    dealt = study.on(stops_early=study.stops_early, precision=study.precision)
    return Seats(
        result, standings, turn_order(dealt if study.stops_early else dealt.on(games=standings.games))
    )


def told(judged: Seats, trial: Trial | None) -> Result:
    result, standings, finding = judged
    setup = standings.setup
    health = [*findings.health(finding.among), runs.outright(standings)]
    result.finding = sentences(
        findings.headline(finding, trials.where(trial)), *health, findings.to_settle(finding)
    )
    if len(set(map(str, setup.lineup))) > 1:
        result.notes.append(
            "The seats have different strategies, so this mixes skill with turn order. `ladder` rotates them."
        )
    result.notes.insert(0, sentences(runs.length(standings), runs.margin(standings), runs.drama(standings)))
    result.data |= verdict_data(finding) | {"band": finding.lead.band[:2]}
    result.data["judged"] = [
        {"name": capital(each.name), **cells(each.estimate, "share")} for each in finding.readings
    ]
    if order_wins(setup):
        rows = [
            {"priority": capital(each.name), **cells(each.estimate, "win_rate")} for each in finding.readings
        ]
        result.sheets["priorities"] = Sheet("Wins by whoever is dealt it", rows, {"win_rate": "percent"})
    result.charts.insert(0, figures.of_finding(finding, "Share of wins (%)"))
    return add_trial(result, trial)


@Verb
def seats(study: Study, table: bool | None = None, under: Any = None) -> Result:
    """Does turn order matter? Judges each side's share of the wins against `tolerance`.

    With one side, or unlike sides, it judges seat 1's win rate against `band`. `under` tries the
    verdict under other conditions: "all", "skill", "players", "rulings", "stand-ins" or `KEY=VALUE`.
    """
    judged = judge(study, table)
    return told(judged, on_request(study, under, turn_order, judged.finding))
