"""What two cards or powers are worth together, beyond what each is worth alone."""

import itertools
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from evenodds.engine.game import Array
from evenodds.runs.chunks import Sums
from evenodds.runs.setup import Setup
from evenodds.stats.intervals import Estimate, Moments
from evenodds.stats.verdicts import Band
from evenodds.studies.shared.finding import WORTH, Finding, Reading
from evenodds.studies.shared.measure import products, scale_of
from evenodds.studies.shared.metrics import Metric
from evenodds.studies.shared.pieces import Piece
from evenodds.studies.shared.standings import Standings
from evenodds.studies.shared.study import Study
from evenodds.studies.wording.names import metric_name, part_name

BOTH, SECOND_ALONE, FIRST_ALONE, NEITHER = (1, 2), (3, 4), (5, 6), (7, 8)  # rows of a pair's moments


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
    terms, readings = [(1, *BOTH), (-1, *SECOND_ALONE), (-1, *FIRST_ALONE), (1, *NEITHER)], []
    for pair, summed in zip(pairs, sample.sums[0]["moments"], strict=True):
        moments = Moments(summed)
        estimate: Estimate = moments.contrast(terms, sample.z(len(pairs)), is_rate=metric.is_rate)
        band = Band.around(
            0, study.tolerance() * scale_of(metric, moments.ratio(*BOTH, 0, is_rate=False).value)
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
