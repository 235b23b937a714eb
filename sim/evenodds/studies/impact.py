"""`impact`: what is each card or power worth?"""

import math
from collections.abc import Sequence
from typing import Any

from evenodds.errors import InputError
from evenodds.runs.setup import listed
from evenodds.studies.shared import figures
from evenodds.studies.shared.finding import Finding
from evenodds.studies.shared.metrics import default_metric, parse_metric
from evenodds.studies.shared.pieces import by_user, pieces_of
from evenodds.studies.shared.reporting import add_pairs, add_trial
from evenodds.studies.shared.result import Result
from evenodds.studies.shared.sheets import Sheet, cells
from evenodds.studies.shared.study import Study
from evenodds.studies.shared.synergy import value_pairs
from evenodds.studies.shared.trials import Trial
from evenodds.studies.shared.verb import Verb
from evenodds.studies.shared.worth import Valued, value_parts
from evenodds.studies.wording import findings, parts, trials
from evenodds.studies.wording.numbers import sentences

MOST_PAIRED = 40


@Verb
def impact(study: Study, part: Any = None, metric: str | None = None, pairs: bool | None = None) -> Result:
    """The metric with each part, minus without it. `part` limits it to some tables or rows.

    `pairs` adds what each two of them are worth together, beyond what each is worth alone.
    """
    base, asked = study.setup, parse_metric(study.setup, metric) if metric else None
    pieces = pieces_of(base, listed(part), asked)
    if not pieces:
        if part:
            raise InputError(f"none of those parts is in play in this set-up of {base.game.name}.")
        return Result(
            f"{base.game.name} has no cards or powers to switch off.", {}, {"rows": Sheet("Parts", [])}
        )
    if pairs and not 2 <= len(pieces) <= MOST_PAIRED:
        raise InputError(
            f"--pairs takes from 2 to {MOST_PAIRED} parts, not {len(pieces)}. Name them with --part."
        )
    if pairs and asked and asked.percentile is not None:
        raise InputError(f"--pairs needs a rate or a mean, and {asked} is a percentile.")
    pieces = pieces if asked else by_user(study, pieces)
    result = told(*value_parts(study, pieces), None)
    if not pairs:
        return result
    own = {each.metric for each in pieces}
    together = (len(own) == 1 and own.pop()) or default_metric(base, [], metric)
    return add_pairs(result, value_pairs(study.on(), pieces, together))


def told(finding: Finding, valued: Sequence[Valued], trial: Trial | None) -> Result:
    valued = sorted(
        valued,
        key=lambda each: (
            math.inf if math.isnan(each.reading.estimate.value) else -each.reading.estimate.value
        ),
    )
    drawn, denied = (
        any(each.piece.held for each in valued),
        any(each.piece.denied is not None for each in valued),
    )
    rows = [
        {"part": each.piece.key, **cells(each.reading.estimate, "value"), "to": each.reading.whose}
        | (
            {"by": "blanking it" if each.piece.denied is None else "denying it to that side"}
            if denied
            else {}
        )
        | {"uses_per_game": each.uses}
        | ({"draws_per_game": each.draws, "drawn_not_played": each.unplayed} if drawn else {})
        | {"rounds": each.rounds, "reading": parts.reading(finding, each)}
        for each in valued
    ]
    claim, games, unit = parts.claim(finding, valued), finding.among.games, finding.lead.unit
    text = sentences(
        claim + trials.where(trial),
        *parts.remarks(finding, valued),
        *findings.health(finding.among._replace(draws=0)),
    )
    sheet = Sheet(
        f"With each part, minus without ({games:,} pairs of games)",
        rows,
        {"value": unit, "drawn_not_played": "percent"},
    )
    axis = "Worth (percentage points)" if unit == "points" else f"Change in {finding.lead.whose}"
    shown = [each.reading for each in valued if not each.reading.withheld]
    result = Result(text, {"games": games, "precision": 100 * finding.precision}, {"rows": sheet})
    result.charts.append(figures.of_finding(finding, axis, claim, shown))
    return add_trial(result, trial)
