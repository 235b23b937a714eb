"""`compare`: what does this change do?"""

import math
from collections.abc import Sequence
from typing import Any

from evenodds.engine.editing import Change, parse_changes
from evenodds.errors import InputError, squash
from evenodds.runs.setup import Setup
from evenodds.studies.shared import figures
from evenodds.studies.shared.conditions import PLAYERS, SKILL
from evenodds.studies.shared.differences import Difference, compared
from evenodds.studies.shared.finding import Finding
from evenodds.studies.shared.metrics import (
    ROUNDS,
    UNFINISHED_GAMES,
    Metric,
    default_metric,
    game_metrics,
    order_wins,
    seat_win,
)
from evenodds.studies.shared.reporting import add_trial, on_request
from evenodds.studies.shared.result import Result
from evenodds.studies.shared.sheets import Sheet, cells
from evenodds.studies.shared.study import Study
from evenodds.studies.shared.verb import Verb
from evenodds.studies.wording import differences, trials
from evenodds.studies.wording.findings import MANY_UNFINISHED
from evenodds.studies.wording.names import metric_axis
from evenodds.studies.wording.numbers import counted, sentences


def _side_effects(before: Setup, after: Setup) -> list[Metric]:
    """The metrics that both variants have."""
    found = [
        [
            *(seat_win(seats[0]) for seats in setup.sides),
            *order_wins(setup),
            ROUNDS,
            UNFINISHED_GAMES,
            *[Metric("draws"), Metric("no_winner")] * setup.competitive,
            *game_metrics(setup),
        ]
        for setup in (before, after)
    ]
    return [each for each in found[0] if each in found[1]]


def _is_telling(side_effect: Difference) -> bool:
    metric, among = side_effect.metric, side_effect.finding.among
    if metric.name in ("draws", "no_winner"):
        return bool(side_effect.before.value or side_effect.after.value)
    return not (metric.follows_the_limit and MANY_UNFINISHED <= among.share(among.unfinished) < 1)


def _varied(changes: Sequence[Change]) -> list[str]:
    """The kinds of condition that the change itself would undo."""
    keys = {squash(each.key) for each in changes}
    return [SKILL] * ("strategy" in keys) + [PLAYERS] * ("players" in keys)


@Verb
def compare(study: Study, change: Any = None, metric: str | None = None, under: Any = None) -> Result:
    """A paired test of `change`: the metric with it, minus without it."""
    changes = parse_changes(change)
    if not changes:
        raise InputError("compare needs a change, as in --change KEY=VALUE.")
    before, after = study.setup, study.setup.changed(changes)
    asked = default_metric(min(before, after, key=lambda setup: setup.seats), changes, metric)
    found = compared(study, changes, [asked, *_side_effects(before, after)])
    main, gain = found.main, found.pairing_gain

    def question(other: Study) -> Finding:
        if other.setup.changed(changes).identity == other.setup.identity:
            raise InputError("this condition is the change itself.")
        default_metric(other.setup, changes, str(main.metric))  # refuses a seat that this table lacks
        return compared(other, changes, [main.metric]).main.finding

    trial = on_request(study, under, question, main.finding, *_varied(changes))
    rows = [
        {
            "metric": str(each.metric),
            "unit": each.metric.unit,
            "without": each.before.value,
            "with": each.after.value,
        }
        | cells(each.estimate, "difference")
        for each in found.differences
        if each is main or _is_telling(each)
    ]
    saved = round(2 * found.games * (gain - 1)) if math.isfinite(gain) else None
    data = {"metric": str(main.metric), **cells(main.estimate, "difference"), "verdict": main.finding.verdict}
    data |= {
        "games": found.games,
        "pairing_gain": gain,
        "games_saved": saved,
        "precision": 100 * main.precision,
    }
    sheet = Sheet(
        f"{counted(found.games, 'pair')} of games",
        rows,
        {"without": "row", "with": "row", "difference": "change"},
    )
    points, axis = {"without": main.before, "with": main.after}, metric_axis(before, main.metric)
    chart = figures.intervals(differences.movement(main), points, axis, percent=main.metric.is_rate)
    notes = ["The two variants are identical."] * (before.identity == after.identity) + differences.pairing(
        saved, gain
    )
    text = differences.comparison_told(found, changes, trials.where(trial))
    if before.competitive != after.competitive:
        text = sentences(text, differences.UNLIKE_QUESTIONS)
    return add_trial(Result(text, data, {"rows": sheet}, [chart], notes), trial)
