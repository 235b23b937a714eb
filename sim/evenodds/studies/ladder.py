"""`ladder`: how much does skill matter?"""

from typing import Any

from evenodds.runs import catalog
from evenodds.runs.setup import listed
from evenodds.stats.intervals import Estimate
from evenodds.studies.shared import figures
from evenodds.studies.shared.result import Result
from evenodds.studies.shared.rungs import against_each_other, against_the_game
from evenodds.studies.shared.sheets import Sheet, cells
from evenodds.studies.shared.study import Study
from evenodds.studies.shared.verb import Verb
from evenodds.studies.wording import findings, ladders
from evenodds.studies.wording.numbers import sentences

RUNGS = ("random", "greedy", "heuristic", "search")


@Verb
def ladder(study: Study, strategy: Any = None) -> Result:
    """Each strategy against a table of each other one, in every seat. `strategy` lists the rungs."""
    game = study.setup.game
    given = {
        str(player): player
        for player in (catalog.find_player(game, each) for each in listed(strategy) or RUNGS)
    }
    if len(given) == 1:
        given = {name: catalog.find_player(game, name) for name in ("random", "heuristic")} | given
    players = [given[name] for name in sorted(given)]
    found = (against_each_other if study.setup.competitive else against_the_game)(study, players)
    finding, claim = found.finding, ladders.claim(found)
    readings = sorted(finding.readings, key=lambda each: each.offset)
    rates = [{**each.labels, "games": each.games, **cells(each.estimate, "win_rate")} for each in readings]
    if found.ratings:
        rows = [
            {"strategy": name, **cells(Estimate(*(round(end, 1) for end in each)), "rating")}
            for name, each in found.ratings.items()
        ]
        pairings = Sheet("One against a table of the other, in every seat", rates, {"win_rate": "percent"})
        sheets = {"rows": Sheet("Ratings", rows), "pairings": pairings}
        chart = figures.intervals(claim, found.ratings, "Rating (Elo)", reference=0)
    else:
        sheets = {"rows": Sheet("Wins at each level of skill", rates, {"win_rate": "percent"})}
        chart = figures.of_finding(finding, "Win rate (%)", claim, readings)
    data = cells(found.skill, "skill", "skill_") | {"precision": 100 * finding.precision}
    return Result(
        sentences(claim, ladders.luck(found), *findings.health(finding.among)), data, sheets, [chart]
    )
