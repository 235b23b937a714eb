"""Reading a run's totals: who won, how long games took, by how much, and how tense they were."""

import math
from collections.abc import Sequence
from typing import Any

import numpy as np

from evenodds.engine.records import dtype_of
from evenodds.engine.state import UNFINISHED
from evenodds.runs.chunks import Sums, totals_of
from evenodds.runs.drama import WHOLE, Drama
from evenodds.runs.setup import Setup
from evenodds.runs.tables import ending_names, is_draw, side_shares
from evenodds.stats.intervals import Array, Estimate, wilson
from evenodds.stats.quantiles import quantile
from evenodds.studies.shared.finding import Among

PERCENTILES = {"p10": 0.1, "p25": 0.25, "median": 0.5, "p75": 0.75, "p90": 0.9, "p99": 0.99}


def _percentiles(counts: Array) -> dict[str, int | None]:
    """None where one falls among games that did not finish."""
    found = {name: quantile(counts, share).value for name, share in PERCENTILES.items()}
    return {name: int(value) if math.isfinite(value) else None for name, value in found.items()}


class Standings:
    def __init__(self, setup: Setup, sums: Sums, variant: int = 0) -> None:
        self.setup, self.sums, self.totals = setup, sums, totals_of(sums, variant)
        winners = self.totals["winners"]
        self.games = int(self.totals["games"])
        self.unfinished = int(self.totals["endings"][UNFINISHED])
        self.decided = int(winners[1:].sum())
        self.draws = int(winners[is_draw()].sum())
        self.counted = self.decided if setup.competitive else self.games - self.unfinished
        self.among = Among(self.games, self.counted, self.unfinished, self.draws)
        self.wins = (winners @ side_shares() / WHOLE)[: len(setup.sides)].tolist()
        self.comparisons = len(setup.sides) if len(setup.sides) > 2 else 1
        self.mean_rounds = int(self.totals["rounds"]) / self.games

    def rates(self, z: float) -> list[Estimate]:
        """By side, over all games. Shared wins vary less than whole ones, so these err on the wide side."""
        return [wilson(wins / self.games, self.games, z) for wins in self.wins]

    def shares(self, z: float) -> list[Estimate]:
        """By side, over the games that count for wins."""
        return [wilson(wins / max(self.counted, 1), self.counted, z) for wins in self.wins]

    def outright(self, z: float) -> list[Estimate]:
        """By side, over the games that one side won alone."""
        wins = [int(self.totals["winners"][1 << side]) for side in range(len(self.wins))]
        return [wilson(each / max(sum(wins), 1), sum(wins), z) for each in wins]

    def endings(self) -> dict[str, int]:
        counts = zip(ending_names(self.setup), self.totals["endings"].tolist(), strict=False)
        return dict(sorted(((name, count) for name, count in counts if count), key=lambda each: -each[1]))

    @property
    def lengths(self) -> Array:
        """Games by their rounds; the last bin has the longest, and the unfinished."""
        counts: Array = self.totals["lengths"].copy()
        counts[-1] += self.unfinished
        return counts

    @property
    def median_rounds(self) -> float:
        return quantile(self.lengths, 0.5).value

    def length(self) -> dict[str, Any]:
        return {"mean": self.mean_rounds, **_percentiles(self.lengths)}

    def margin(self) -> dict[str, Any] | None:
        counts = self.sums.get("margins")
        return (
            {"games": int(counts.sum()), **_percentiles(counts)}
            if counts is not None and counts.any()
            else None
        )

    def drama(self) -> dict[str, Any] | None:
        if "drama" not in self.sums:
            return None
        summed = np.ascontiguousarray(self.sums["drama"]).view(dtype_of(Drama))[0]
        if not (games := int(summed["games"])):
            return None
        return {
            "games": games,
            "lead_changes": summed["lead_changes"] / games,
            "comeback": summed["comeback"] / WHOLE / games,
            "decided_at": summed["decided_at"] / WHOLE / games,
            "leader_wins": (summed["leader_wins"] / WHOLE / games).tolist(),
        }


def typical_rounds(variants: Sequence[Standings]) -> list[float]:
    """Means, or medians once any game is unfinished, as with the metric `rounds`."""
    unfinished = any(each.unfinished for each in variants)
    return [each.median_rounds if unfinished else each.mean_rounds for each in variants]
