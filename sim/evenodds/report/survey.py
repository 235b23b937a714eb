"""The studies behind a designer's report, each within its share of the time."""

from dataclasses import replace
from typing import NamedTuple

from evenodds.errors import InputError
from evenodds.studies import impact, matchups, seats, sensitivity
from evenodds.studies.ladder import ladder
from evenodds.studies.observe import observe
from evenodds.studies.shared.aims import SEATS, Aim, named_aim
from evenodds.studies.shared.conditions import SKILL, casual, conditions
from evenodds.studies.shared.finding import Finding
from evenodds.studies.shared.levels import rate_levels
from evenodds.studies.shared.pieces import by_user, pieces_of
from evenodds.studies.shared.result import Result
from evenodds.studies.shared.screening import screen, usual_knobs
from evenodds.studies.shared.study import Study
from evenodds.studies.shared.trials import Question, Trial, try_verdict
from evenodds.studies.shared.turn_order import turn_order
from evenodds.studies.shared.worth import value_parts

# Seconds of one job's play, at quick effort.
SECONDS = {
    "seats": 5,
    "conditions": 7,
    "factors": 10,
    "factors' conditions": 4.5,
    "parts": 9,
    "parts' conditions": 2,
    "ladder": 3,
    "numbers": 3,
    "a fix": 4.5,
    "the fixes together": 1.5,
    "the fixes' conditions": 3.5,
    "tallies": 1,
}
EFFORTS = {"quick": 1, "standard": 8, "thorough": 50}
HEADLINED_FACTORS, FEWEST_TO_SCREEN, PART_GAMES = 2, 200, 25_000
QUICK_SETS, USUAL_SETS, QUICK_PATHS = 4, 48, 6


class Headline(NamedTuple):
    finding: Finding
    trial: Trial | None
    result: Result
    aim: Aim | None = None  # if it is a problem when it misses its band


class Survey:
    def __init__(self, study: Study, effort: str) -> None:
        self.study, self.setup, self.quick, self.scale = (
            study,
            study.setup,
            effort == "quick",
            EFFORTS[effort],
        )
        self.undecided: list[str] = []
        self.judged = seats.judge(replace(self.part("seats"), stores_rows=True), table=False)
        study.shared.baseline[self.setup.identity] = self.judged.standings.sums
        self.conditions = conditions(self.part("conditions"), sets=QUICK_SETS if self.quick else USUAL_SETS)
        self.undecided += self.conditions.left_out

    def part(self, name: str, share: float = 1) -> Study:
        self.study.runner.progress.label = f"Studying {name}"
        return self.study.on(seconds=SECONDS[name] * self.scale * share, usual_scale=self.scale)

    def _tried(self, name: str, question: Question, finding: Finding) -> Trial:
        return try_verdict(self.part(name), question, finding, self.conditions)

    def turn_order(self) -> Headline:
        finding = self.judged.finding
        trial = self._tried("conditions", turn_order, finding)
        return Headline(finding, trial, seats.told(self.judged, trial), named_aim(self.setup, SEATS))

    def factors(self) -> list[Headline]:
        """Each factor alone and, in a co-operative game, a table of two."""
        declared = {name: each for name, each in self.setup.game.factors.items() if each.reported}
        by_game = [name for name, each in declared.items() if not each.per_seat]
        grid = (
            []
            if self.setup.competitive or len(declared) < 2
            else [(by_game if len(by_game) > 1 else [*declared])[:2]]
        )
        found, asked = list[Headline](), [[name] for name in declared] + grid
        for names in asked:
            study = self.part("factors", 1 / len(asked))
            try:
                rated = rate_levels(study, names)
            except InputError as error:
                self.undecided.append(f"wins by {' and '.join(names)} ({str(error).rstrip('.')})")
                continue
            aim, trial = named_aim(self.setup, names[0]), None
            # Villains and levels of difficulty are meant to differ.
            should_be_even = len(names) == 1 and (self.setup.competitive or declared[names[0]].per_seat)
            if len(names) == 1 and (
                len(found) < HEADLINED_FACTORS or (should_be_even and rated.finding.standing.outside)
            ):

                def question(other: Study, names: list[str] = names) -> Finding:
                    return rate_levels(other, names).finding

                trial = self._tried("factors' conditions", question, rated.finding)
            found.append(
                Headline(
                    rated.finding, trial, matchups.told(study, rated, trial), aim if should_be_even else None
                )
            )
        return found

    def parts(self) -> list[Headline]:
        study = self.part("parts").on(usual=PART_GAMES)
        if not (pieces := pieces_of(self.setup)):
            return []
        finding, valued = value_parts(study, by_user(study, pieces))
        trial = None
        if finding.standing.outside:
            top = next(each.piece for each in valued if each.reading is finding.lead)

            def question(other: Study) -> Finding:
                if top.denied is not None and top.denied >= len(other.setup.sides):
                    raise InputError("this table has no such side.")
                return value_parts(other, [top])[0]

            trial = self._tried("parts' conditions", question, finding)
        return [Headline(finding, trial, impact.told(finding, valued, trial))]

    def ladder(self) -> Result:
        """The user's own strategy is a rung too."""
        setup = self.setup
        skills = [each.setup for each in self.conditions.each if each.kind == SKILL]
        rungs = [setup.played_by(["random"]), casual(setup.played_by(["heuristic"])), setup, *skills]
        players = {str(player): player for each in rungs for player in each.lineup}
        own_casual = {str(player) for player in casual(setup).lineup if player.name != "heuristic"}
        own_casual -= set(map(str, setup.lineup))
        try:
            return ladder.within(
                self.part("ladder"), [player for name, player in players.items() if name not in own_casual]
            )
        except InputError:
            return Result("No game was won by anybody, so skill cannot be rated.")

    def numbers(self) -> list[Result]:
        study, knobs = self.part("numbers"), usual_knobs(self.setup)
        if not knobs:
            return []
        if not study.games and study.size((len(knobs) + 1) * QUICK_PATHS) < FEWEST_TO_SCREEN:
            self.undecided.append("which numbers matter most")
            return []
        try:
            found = screen(study, knobs, sensitivity.usual_metric(study), *[QUICK_PATHS] * self.quick)
        except InputError:  # too few of the paths are legal games
            self.undecided.append("which numbers matter most")
            return []
        return [sensitivity.told(found)]

    def tallies(self) -> list[Result]:
        game = self.setup.game
        return [observe.within(self.part("tallies"))] if game.pictures and self.setup.reference else []
