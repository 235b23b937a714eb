"""Reading a run's totals: who won, how long games took, and how tense they were."""

from typing import Any

import numpy as np

from evenodds.charts import Chart
from evenodds.engine.records import dtype_of
from evenodds.runs.chunks import Sums, totals_of
from evenodds.runs.drama import STAGES, WHOLE, Drama
from evenodds.runs.setup import Setup
from evenodds.runs.tables import ending_names, side_shares
from evenodds.stats import verdicts
from evenodds.stats.intervals import Estimate, critical, quantile, wilson
from evenodds.studies.shared.result import Sheet, cells, percent, triples
from evenodds.studies.shared.study import Study

MOST_BARS = 60


class Standings:
    def __init__(self, setup: Setup, sums: Sums, variant: int = 0) -> None:
        self.setup, self.sums, self.totals = setup, sums, totals_of(sums, variant)
        winners = self.totals["winners"]
        self.games = int(self.totals["games"])
        self.unfinished = int(self.totals["endings"][0])
        self.decided = int(winners[1:].sum())
        self.draws = int(winners[(side_shares() > 0).sum(1) > 1].sum())
        self.wins = (winners @ side_shares() / WHOLE)[: len(setup.sides)].tolist()
        self.comparisons = len(setup.sides) if len(setup.sides) > 2 else 1
        self.fair = 1 / len(setup.sides)
        self.mean_rounds = int(self.totals["rounds"]) / self.games

    def rates(self, z: float, *, decided: bool = False) -> list[Estimate]:
        """By side. Shared wins vary less than whole ones, so Wilson's interval errs on the wide side."""
        games = self.decided if decided else self.games
        return [wilson(wins / max(games, 1), games, z) for wins in self.wins]

    def judged(self, z: float) -> list[Estimate]:
        """What the verdict rests on: each side's share of the wins, or else seat 1's side's win rate."""
        return (
            self.rates(z, decided=True)
            if self.setup.competitive
            else [self.rates(z)[self.setup.rules.side[0]]]
        )

    def band(self, study: Study) -> tuple[float, float]:
        return (
            (self.fair - study.tolerance, self.fair + study.tolerance)
            if self.setup.competitive
            else study.band
        )

    def verdict(self, study: Study, z: float) -> str:
        if self.setup.competitive:
            return verdicts.balance(self.judged(z), self.fair, study.tolerance)
        return verdicts.difficulty(self.judged(z)[0], *study.band)

    def side_name(self, side: int) -> str:
        seats = [str(seat + 1) for seat in self.setup.sides[side]]
        return (
            "The team"
            if len(self.wins) == 1
            else f"Seat {seats[0]}"
            if len(seats) == 1
            else f"The team in seats {'+'.join(seats)}"
        )

    def seats(self, z: float) -> Sheet:
        rates, side = self.rates(z), self.setup.rules.side
        rows = [
            {"seat": seat + 1, "strategy": str(player), **cells(rates[side[seat]], "win_rate")}
            for seat, player in enumerate(self.setup.players)
        ]
        return Sheet(f"Wins in {self.games:,} games", rows, {"win_rate": "percent"})

    def endings(self) -> Sheet:
        counts = zip(ending_names(self.setup), self.totals["endings"].tolist(), strict=False)
        rows = [
            {"ending": name, "games": count, "share": count / self.games} for name, count in counts if count
        ]
        return Sheet("Endings", sorted(rows, key=lambda row: -row["games"]), {"share": "percent"})

    def endings_chart(self) -> list[Chart]:
        rows = self.endings().rows
        shares = [wilson(row["share"], self.games, critical(len(rows))) for row in rows]
        title = f"The commonest ending, in {percent(shares[0].value)} of games: {rows[0]['ending']}"
        chart = Chart(
            "intervals",
            title,
            [row["ending"] for row in rows],
            {"games": triples(shares)},
            "Share of games (%)",
            percent=True,
        )
        return [chart] * (len(rows) > 1)

    def length(self) -> dict[str, Any]:
        """A quantile is None where it falls among games that did not finish."""
        shares = {"p10": 0.1, "median": 0.5, "p90": 0.9}
        found = {
            name: quantile(self.totals["lengths"], share, self.unfinished) for name, share in shares.items()
        }
        return {"mean": self.mean_rounds, **found}

    def length_sentence(self) -> str:
        length = self.length()
        if length["median"] is None:
            return f"Games last {'at least ' * bool(self.unfinished)}{length['mean']:,.0f} rounds on average"
        upper = length["p90"] if length["p90"] is not None else "past the limit"
        return f"A typical game lasts {length['median']} rounds; 8 in 10 last {length['p10']} to {upper}"

    def length_chart(self) -> list[Chart]:
        counts = self.totals["lengths"][:-1]
        if not counts.any():
            return []
        first, last = int(np.flatnonzero(counts)[0]), quantile(np.append(counts, 0), 0.995) or 1
        width = (last - first) // MOST_BARS + 1
        starts = range(first, last + 1, width)
        shares = [wilson(counts[at : at + width].sum() / self.games, self.games, critical()) for at in starts]
        series = {"games": triples(shares)}
        return [
            Chart(
                "bars",
                self.length_sentence(),
                list(starts),
                series,
                "Share of games (%)",
                "Rounds",
                percent=True,
            )
        ]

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

    def drama_sentence(self) -> str:
        if not (drama := self.drama()):
            return ""
        return (
            f"The lead changes {drama['lead_changes']:.1f} times a game, the side that is last at half-time wins "
            f"{percent(drama['comeback'])}, and the winner leads for good from {drama['decided_at']:.0%} of the way "
            f"through (from {drama['games']:,} games)."
        )

    def drama_chart(self) -> list[Chart]:
        if not (drama := self.drama()):
            return []
        shares = [wilson(share, drama["games"], critical(STAGES)) for share in drama["leader_wins"]]
        title = f"The leader at half-time goes on to win {shares[STAGES // 2 - 1].value:.0%} of games"
        stages = [100 * (stage + 1) // STAGES for stage in range(STAGES)]
        axis = f"Wins by the leader in {self.setup.game.standing} (%)"
        series = {"leader": triples(shares)}
        return [
            Chart(
                "curve",
                title,
                stages,
                series,
                axis,
                "Full rounds played (% of the game)",
                percent=True,
                reference=self.fair,
            )
        ]
