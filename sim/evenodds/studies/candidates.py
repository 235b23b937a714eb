"""The search behind `tune`: candidates, their losses, and how the next ones are picked."""

import math
import warnings
from collections.abc import Sequence
from typing import Any

import numpy as np

from evenodds.engine.editing import Change
from evenodds.engine.game import Array
from evenodds.errors import InputError
from evenodds.runs.setup import Setup
from evenodds.studies.aims import Target
from evenodds.studies.shared.metrics import Measure, Metric
from evenodds.studies.shared.ranges import Knob
from evenodds.studies.shared.study import Study

Point = tuple[float, ...]
TRIALS_AT_ONCE, FINALISTS, NEWTON_STEPS = 2, 5, 3
FINAL_GAMES = 3  # times the games of a trial
COST_OF_A_CHANGE, COST_OF_A_RANGE, COST_OF_UNFINISHED = 0.05, 0.5, 100
UNFINISHED, ROUNDS = Metric("unfinished"), Metric("rounds")


class Search:
    def __init__(
        self, study: Study, knobs: Sequence[Knob], targets: Sequence[Target], games: int, maximise: bool
    ) -> None:
        self.study, self.knobs, self.targets, self.games, self.maximise = (
            study,
            knobs,
            targets,
            games,
            maximise,
        )
        self.measure = Measure(tuple(dict.fromkeys([*(each.metric for each in targets), UNFINISHED, ROUNDS])))
        self.start: Point = tuple(knob.current for knob in knobs)
        self.spans = np.array([knob.high - knob.low for knob in knobs], float)
        self.tried: dict[Point, tuple[float, Array]] = {}
        self._unfinished = 0.0
        self.attempt([self.start])

    def changes(self, point: Point) -> list[Change]:
        return [
            knob.at(value) for knob, value in zip(self.knobs, point, strict=True) if value != knob.current
        ]

    def setup(self, point: Point) -> Setup | None:
        try:
            return self.study.setup.changed(self.changes(point))
        except InputError:  # values that are legal alone, and not together
            return None

    def score(self, points: Sequence[Point], games: int, seed: int) -> dict[Point, tuple[float, Array]]:
        """Each point's loss, and its misses in tolerances."""
        setups = {point: setup for point in points if (setup := self.setup(point))}
        found = dict.fromkeys(points, (math.inf, np.zeros(len(self.targets))))
        batches = [self.study.batch([setup], reduce=self.measure, seed=seed) for setup in setups.values()]
        for point, sums in zip(
            setups, self.study.sample(batches, games).sums if batches else (), strict=True
        ):
            estimates = [self.measure.estimate(sums, each.metric, 0) for each in self.targets]
            misses = np.nan_to_num(
                [
                    (got.value - each.value) / each.tolerance
                    for got, each in zip(estimates, self.targets, strict=True)
                ]
            )
            noise = np.nansum(
                [(got.error / each.tolerance) ** 2 for got, each in zip(estimates, self.targets, strict=True)]
            )
            unfinished = self.measure.estimate(sums, UNFINISHED, 0).value
            self._unfinished = unfinished if point == self.start else self._unfinished
            moved = np.abs(np.subtract(point, self.start)) / self.spans
            cost = COST_OF_A_CHANGE * np.count_nonzero(moved) + COST_OF_A_RANGE * moved.sum()
            cost += COST_OF_UNFINISHED * max(unfinished - self._unfinished, 0)
            found[point] = float(-misses.sum() if self.maximise else misses @ misses - noise + cost), misses
        return found

    def attempt(self, points: Sequence[Point]) -> None:
        fresh = [point for point in dict.fromkeys(points) if point not in self.tried]
        self.tried |= self.score(fresh, self.games, self.study.seed)

    def snapped(self, values: Any) -> Point:
        pairs = zip(self.knobs, values, strict=True)
        return tuple(
            knob.current if abs(value - knob.current) < knob.step / 2 else knob.snapped(value)
            for knob, value in pairs
        )

    def leaders(self, count: int) -> list[Point]:
        return sorted(self.tried, key=lambda point: self.tried[point][0])[:count]

    def follow_slopes(self) -> None:
        """Balance is close to linear in most levers, so a few Newton steps give the sampler a good start."""
        from scipy.optimize import lsq_linear

        low, high = np.array([[knob.low, knob.high] for knob in self.knobs], float).T
        here, slopes = self.start, np.zeros((len(self.targets), len(self.knobs)))
        for at, knob in enumerate(self.knobs):
            reach = max(self.spans[at] / 4, knob.step)
            probe = (
                *here[:at],
                knob.snapped(here[at] + (reach if here[at] + reach <= knob.high else -reach)),
                *here[at + 1 :],
            )
            self.attempt([probe])
            if probe != here and math.isfinite(self.tried[probe][0]):
                slopes[:, at] = (self.tried[probe][1] - self.tried[here][1]) / (probe[at] - here[at])
        pull = np.diag(math.sqrt(COST_OF_A_RANGE) / self.spans)
        for _ in range(NEWTON_STEPS):
            wanted = np.r_[slopes @ here - self.tried[here][1], pull @ self.start]
            ahead = self.snapped(lsq_linear(np.vstack([slopes, pull]), wanted, (low, high)).x)
            self.attempt([ahead])
            if ahead == here or not math.isfinite(self.tried[ahead][0]):
                return
            step = np.subtract(ahead, here)
            slopes += np.outer(self.tried[ahead][1] - self.tried[here][1] - slopes @ step, step) / (
                step @ step
            )  # Broyden
            here = ahead

    def sample(self, trials: int) -> None:
        with warnings.catch_warnings(action="ignore"):  # about a notebook progress bar that we do not use
            import optuna

        optuna.logging.set_verbosity(optuna.logging.ERROR)
        steps = {
            knob.name: optuna.distributions.IntDistribution(
                0, round((knob.snapped(knob.high) - knob.low) / knob.step)
            )
            for knob in self.knobs
        }
        search = optuna.create_study(
            sampler=optuna.samplers.TPESampler(seed=self.study.seed % 2**32, n_startup_trials=4)
        )
        for point, (loss, _) in self.tried.items():
            values = {
                knob.name: round((knob.snapped(value) - knob.low) / knob.step)
                for knob, value in zip(self.knobs, point, strict=True)
            }
            search.add_trial(optuna.trial.create_trial(params=values, distributions=dict(steps), value=loss))
        for done in range(0, trials, TRIALS_AT_ONCE):
            asked = [search.ask(dict(steps)) for _ in range(min(TRIALS_AT_ONCE, trials - done))]
            points = [
                self.snapped([knob.low + knob.step * trial.params[knob.name] for knob in self.knobs])
                for trial in asked
            ]
            self.attempt(points)
            for trial, point in zip(asked, points, strict=True):
                search.tell(trial, self.tried[point][0])

    def choose(self) -> Point:
        final = self.score(
            list(dict.fromkeys([self.start, *self.leaders(FINALISTS)])),
            FINAL_GAMES * self.games,
            self.study.fresh_seed(1),
        )
        return min(final, key=lambda point: final[point][0])
