"""The studies behind a designer's report, each within its share of the time."""

from collections.abc import Sequence
from dataclasses import replace
from typing import Any

from evenodds.charts import Chart
from evenodds.errors import InputError
from evenodds.runs.setup import Setup
from evenodds.stats.verdicts import UNDECIDED
from evenodds.strategies import strategies_of
from evenodds.studies.aims import DIFFICULTY, lever_knobs
from evenodds.studies.impact import impact, pieces_of
from evenodds.studies.ladder import ladder
from evenodds.studies.matchups import matchups
from evenodds.studies.observe import observe
from evenodds.studies.robustness import robustness
from evenodds.studies.seats import seats
from evenodds.studies.sensitivity import screen, usual_knobs
from evenodds.studies.shared.metrics import parse_metric
from evenodds.studies.shared.result import Result, Sheet, cells, percent, triples
from evenodds.studies.shared.standings import Standings
from evenodds.studies.shared.study import Study, round_down
from evenodds.studies.tune import tune

# Seconds of one job's play, at quick effort.
SECONDS = {
    "seats": 6,
    "skill": 12,
    "table": 4,
    "factors": 14,
    "parts": 14,
    "ladder": 8,
    "robustness": 8,
    "numbers": 6,
    "fix": 3,
    "tallies": 2,
}
EFFORTS = {"quick": 1, "standard": 8, "thorough": 50}
CASUAL = "heuristic:mistakes=0.2"
FEWEST_SEARCH_GAMES, FEWEST_ITERATIONS, FEWEST_TO_SCREEN, SKILL_GAMES = 100, 16, 200, 100_000
QUICK_TRIALS, QUICK_SETS, QUICK_PATHS = 8, 24, 6


class Survey:
    def __init__(self, study: Study, effort: str) -> None:
        self.study, self.setup, self.quick, self.scale = (
            study,
            study.setup,
            effort == "quick",
            EFFORTS[effort],
        )
        self.undecided: list[str] = []
        self.seats = seats.within(replace(self.part("seats"), stores_rows=True), table=False)
        self.search = self._affordable_search()

    def part(self, name: str, share: float = 1, setup: Setup | None = None) -> Study:
        self.study.runner.progress.label = f"Studying {name}"
        return self.study.on(setup, seconds=SECONDS[name] * self.scale * share, usual_scale=self.scale)

    def _affordable_search(self) -> list[str]:
        """`search` at the strength that the time allows. A decision costs about iterations times depth."""
        usual = strategies_of(self.setup.game)["search"].parameters
        decisions = self.seats.data["decisions"] / self.seats.data["games"]
        depth = max(min(usual["depth"].default * 1.5, decisions / 2), 1)

        def pick() -> int:
            each = self.study.runner.seconds_per_game(self.setup.played_by(["heuristic"])) * depth
            return min(
                round_down(SECONDS["skill"] * self.scale / 2 / FEWEST_SEARCH_GAMES / each),
                int(usual["iterations"].default),
            )

        iterations = self.study.remembered(pick)
        if iterations < FEWEST_ITERATIONS or self.study.runner.backend.name == "cuda":
            self.undecided.append("how stronger players would do, as search is too slow for this effort")
            return []
        return ["search" if iterations == usual["iterations"].default else f"search:iterations={iterations}"]

    def _judge_each(self, name: str, column: str, setups: dict[str, Setup]) -> Result:
        rows: list[dict[str, Any]] = []
        series, found, band = {}, [], None
        for label, setup in setups.items():
            study = self.part(name, 1 / len(setups), setup)
            sample = study.sample([study.batch([setup])], study.size(1, SKILL_GAMES))
            standings = Standings(setup, sample.sums[0])
            z = sample.z(standings.comparisons)
            series[label], band = standings.judged(z), standings.band(study)
            found.append("stand-ins only" if setup.circular else standings.verdict(study, z))
            fair = {"fair": standings.fair} if setup.competitive else {}
            rows.append(
                {
                    column: label,
                    "games": sample.games,
                    **cells(series[label][0], "seat_1"),
                    **fair,
                    "verdict": found[-1],
                }
            )
        who = "The team" if len(self.setup.sides) == 1 else "Seat 1"
        told = "; ".join(f"{percent(row['seat_1'])} with {row[column]} ({row['verdict']})" for row in rows)
        sheet = Sheet(f"{who} by {column}", rows, {"seat_1": "percent", "fair": "percent"})
        result = Result(f"{who} wins {told}.", {"verdicts": found}, {"rows": sheet})
        ends = " to ".join(percent(pick(row["seat_1"] for row in rows)) for pick in (min, max))
        if column == "skill" and band:
            names = [f"Seat {seats[0] + 1}" for seats in self.setup.sides]
            points = {label: triples(each) for label, each in series.items()}
            result.charts.append(
                Chart(
                    "intervals",
                    f"Seat 1 wins from {ends}, by the players' skill",
                    list(names),
                    points,
                    "Share of wins (%)",
                    percent=True,
                    band=list(band),
                )
            )
        return result

    def by_skill(self) -> list[Result]:
        levels = {
            "random play": "random",
            "casual play": CASUAL,
            "practised play": "heuristic",
            **dict(zip(["look-ahead play"], self.search, strict=False)),
        }
        setups = {label: self.setup.played_by([strategy]) for label, strategy in levels.items()}
        return [self._judge_each("skill", "skill", setups)] if self.setup.competitive else []

    def by_table_size(self) -> list[Result]:
        setups = {}
        for count in range(1, 9) if len(self.setup.lineup) == 1 else ():
            try:
                setups[f"{count} player{'s' * (count > 1)}"] = self.setup.changed({"players": count})
            except InputError:  # a size that this game or set-up does not allow
                continue
        return [self._judge_each("table", "players", setups)] if len(setups) > 1 else []

    def factors(self) -> list[Result]:
        names = list(self.setup.game.factors)
        by_game = [name for name in names if not self.setup.game.factors[name].per_seat]
        grid = (
            []
            if self.setup.competitive or len(names) < 2
            else [by_game[:2] if len(by_game) > 1 else names[:2]]
        )
        found, asked = [], [[name] for name in names] + grid
        for factor in asked:
            try:
                found.append(matchups.within(self.part("factors", 1 / len(asked)), factor))
            except InputError as error:
                self.undecided.append(f"wins by {' and '.join(factor)} ({str(error).rstrip('.')})")
        return found

    def parts(self) -> list[Result]:
        return [impact.within(self.part("parts"))] if pieces_of(self.setup) else []

    def ladder(self) -> Result:
        return ladder.within(
            self.part("ladder" if self.setup.competitive else "skill"),
            ["random", CASUAL, "heuristic", *self.search],
        )

    def robustness(self) -> Result:
        return robustness(self.part("robustness"), *[QUICK_SETS] * self.quick)

    def numbers(self) -> list[Result]:
        study, knobs = self.part("numbers"), usual_knobs(self.setup)
        if not knobs:
            return []
        if not study.games and study.size((len(knobs) + 1) * QUICK_PATHS) < FEWEST_TO_SCREEN:
            self.undecided.append("which numbers matter most")
            return []
        return [screen(study, knobs, parse_metric(self.setup, None), *[QUICK_PATHS] * self.quick)]

    def tallies(self) -> list[Result]:
        game = self.setup.game
        return [observe.within(self.part("tallies"))] if game.pictures and self.setup.reference else []

    def fix(self, aims: Sequence[str]) -> Result | None:
        """The game's levers, tuned and confirmed; None where it has none for this."""
        factor = None if aims[0] == DIFFICULTY else self.setup.game.factors.get(aims[0])
        setup = self.setup.changed(factor.mixed or {}, by_user=False) if factor else self.setup
        if (factor and not (setup.competitive and aims[0] in setup.game.columns)) or not lever_knobs(
            setup, aims
        ):
            return None
        result = tune.within(
            self.part("fix", setup=setup), target=list(aims), trials=QUICK_TRIALS if self.quick else None
        )
        if result.data["improved"] and result.data["verdict"] == UNDECIDED:
            self.undecided.append(f"whether the fix for {aims[0]} is enough")
        return result
