"""The search behind `tune`: candidates, their losses, and how the next ones are picked."""

import logging
import math
import warnings
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from typing import Any, NamedTuple

import numpy as np

from evenodds.engine.editing import Change
from evenodds.engine.game import Array
from evenodds.errors import InputError
from evenodds.runs.setup import Setup
from evenodds.studies.shared.aims import Aim, with_changes
from evenodds.studies.shared.finding import Finding
from evenodds.studies.shared.ranges import Knob
from evenodds.studies.shared.study import Study

Point = tuple[float, ...]
FINALISTS, NEWTON_STEPS, MOST_NEWTON_KNOBS, WORST_LEVELS = 4, 3, 12, 3
FINAL_GAMES = 3  # times the games of a trial
COST_OF_A_CHANGE, COST_OF_A_DIGIT, COST_OF_A_RANGE, COST_OF_UNFINISHED = 0.15, 0.1, 0.5, 100
SMALL = 25  # any whole number up to this is round enough
UNKNOWN_MISS = 50.0  # in tolerances, for a figure that a candidate's games do not give


def unroundness(value: float) -> float:
    """Digits after the first that matter, a last 5 counting half: 0 for 600, a half for 650, 1 for 570."""
    digits = f"{abs(value):.9f}".replace(".", "").strip("0")
    if len(digits) <= 1 or (abs(value) <= SMALL and value == int(value)):
        return 0.0
    return len(digits) - 1 - 0.5 * digits.endswith("5")


def _rounder(knob: Knob, value: float) -> list[float]:
    """The present value, and the rounder ones nearest to this one, the roundest first."""
    power = 10 ** math.floor(math.log10(abs(value))) if value else 1
    near = (knob.snapped(round(value / unit) * unit) for unit in (power, power / 2, power / 10))
    return list(
        dict.fromkeys([knob.current, *(each for each in near if unroundness(each) < unroundness(value))])
    )


@contextmanager
def _quiet_optuna() -> Iterator[Any]:
    """It logs each trial, and has one setting for the whole process."""
    with warnings.catch_warnings(action="ignore"):  # about a notebook progress bar that we do not use
        import optuna

    logger = logging.getLogger(optuna.__name__)
    level = logger.level
    logger.setLevel(logging.ERROR)
    try:
        yield optuna
    finally:
        logger.setLevel(level)


class Score(NamedTuple):
    loss: float
    misses: Array  # in tolerances


class Search:
    """`study` sizes each question of a trial. `setups` are the conditions that are aimed at together."""

    def __init__(
        self,
        study: Study,
        knobs: Sequence[Knob],
        aims: Sequence[Aim],
        setups: Sequence[Setup],
        maximise: bool,
    ) -> None:
        self.study, self.maximise, self.asked, first = study, maximise, [], []
        for setup in setups:
            for aim in aims:
                try:
                    first.append(aim.question(study.on(setup)))
                    self.asked.append((aim, setup))
                except InputError:
                    if setup is study.setup:
                        raise
        if not any(math.isfinite(each.estimate.value) for finding in first for each in finding.readings):
            raise InputError(
                "too few games finish, or are won, for the target to be measured. See `run` for the endings."
            )
        self._keys = [[each.key for each in finding.readings] for finding in first]
        self._unfinished, self._weight = self._unfinished_in(first), 1 / len(setups)
        self.knobs = self._worst_only(knobs, first) if all(aim.factor for aim in aims) else knobs
        self.start: Point = tuple(knob.current for knob in self.knobs)
        self.spans = np.array([knob.high - knob.low for knob in self.knobs], float)
        self.tried = {self.start: self._score(self.start, first)}

    @staticmethod
    def _worst_only(knobs: Sequence[Knob], found: Sequence[Finding]) -> Sequence[Knob]:
        """Of too many levers to search at once, those of the levels that are furthest out."""
        readings = sorted(
            (each for finding in found for each in finding.readings), key=lambda each: -abs(each.miss)
        )
        worst = list(dict.fromkeys(level for each in readings for level in each.labels.values()))[
            :WORST_LEVELS
        ]
        theirs = [knob for knob in knobs if knob.key.partition(".")[2].rpartition(".")[0] in worst]
        return theirs if theirs and len(knobs) > MOST_NEWTON_KNOBS else knobs

    @staticmethod
    def _unfinished_in(found: Sequence[Finding]) -> float:
        return max(each.among.share(each.among.unfinished) for each in found)

    def changes(self, point: Point) -> list[Change]:
        return [
            knob.at(value) for knob, value in zip(self.knobs, point, strict=True) if value != knob.current
        ]

    def _score(self, point: Point, found: Sequence[Finding]) -> Score:
        readings = [
            finding.reading(key) for finding, keys in zip(found, self._keys, strict=True) for key in keys
        ]
        measured = [each if each and math.isfinite(each.estimate.value) else None for each in readings]
        known = [each for each in measured if each]
        misses = np.array([each.miss if each else 0.0 for each in measured])
        noise = np.nansum(
            [(each.estimate.error / (each.band.high - each.band.centre)) ** 2 for each in known]
        )
        moved = np.abs(np.subtract(point, self.start)) / self.spans
        cost = sum(
            COST_OF_A_CHANGE + COST_OF_A_DIGIT * unroundness(each.value) for each in self.changes(point)
        )
        cost += COST_OF_A_RANGE * moved.sum()
        cost += COST_OF_UNFINISHED * max(self._unfinished_in(found) - self._unfinished, 0)
        lost = UNKNOWN_MISS**2 * (len(readings) - len(known))
        loss = (
            -misses.sum() * self._weight if self.maximise else (misses @ misses - noise) * self._weight + cost
        )
        return Score(float(loss + lost), misses * math.sqrt(self._weight))

    def score(self, point: Point, study: Study) -> Score:
        try:
            found = [
                with_changes(aim.question, self.changes(point))(study.on(setup)) for aim, setup in self.asked
            ]
        except InputError:  # values that are legal alone, and not together
            return Score(math.inf, np.zeros(sum(map(len, self._keys))))
        return self._score(point, found)

    def attempt(self, point: Point) -> Score:
        if point not in self.tried:
            self.tried[point] = self.score(point, self.study)
        return self.tried[point]

    def snapped(self, values: Any) -> Point:
        pairs = zip(self.knobs, values, strict=True)
        return tuple(
            knob.current if abs(value - knob.current) < knob.step / 2 else knob.snapped(value)
            for knob, value in pairs
        )

    def leaders(self, count: int) -> list[Point]:
        return sorted(self.tried, key=lambda point: self.tried[point].loss)[:count]

    def follow_slopes(self) -> None:
        """Balance is close to linear in most levers, so a few Newton steps give the sampler a good start."""
        from scipy.optimize import lsq_linear

        low, high = np.array([[knob.low, knob.high] for knob in self.knobs], float).T
        here, misses = self.start, self.tried[self.start].misses
        slopes = np.zeros((len(misses), len(self.knobs)))
        for at, knob in enumerate(self.knobs):
            reach = max(self.spans[at] / 4, knob.step)
            probe = _with(
                here, at, knob.snapped(here[at] + (reach if here[at] + reach <= knob.high else -reach))
            )
            if probe != here and math.isfinite(self.attempt(probe).loss):
                slopes[:, at] = (self.tried[probe].misses - misses) / (probe[at] - here[at])
        pull = np.diag(math.sqrt(COST_OF_A_RANGE) / self.spans)
        for _ in range(NEWTON_STEPS):
            wanted = np.r_[slopes @ here - misses, pull @ self.start]
            ahead = self.snapped(lsq_linear(np.vstack([slopes, pull]), wanted, (low, high)).x)
            if ahead == here or not math.isfinite(self.attempt(ahead).loss):
                return
            step = np.subtract(ahead, here)
            slopes += np.outer(self.tried[ahead].misses - misses - slopes @ step, step) / (
                step @ step
            )  # Broyden
            here, misses = ahead, self.tried[ahead].misses

    def sample(self, trials: int) -> None:
        def steps_to(knob: Knob, value: float) -> int:
            return round((knob.snapped(value) - knob.low) / knob.step)

        with _quiet_optuna() as optuna:
            steps = {
                knob.name: optuna.distributions.IntDistribution(0, steps_to(knob, knob.high))
                for knob in self.knobs
            }
            sampler = optuna.samplers.TPESampler(seed=self.study.seed % 2**32, n_startup_trials=4)
            search = optuna.create_study(sampler=sampler)
            for point, score in self.tried.items():
                values = {
                    knob.name: steps_to(knob, value) for knob, value in zip(self.knobs, point, strict=True)
                }
                search.add_trial(
                    optuna.trial.create_trial(params=values, distributions=dict(steps), value=score.loss)
                )
            for _ in range(trials):
                trial = search.ask(dict(steps))
                point = self.snapped([knob.low + knob.step * trial.params[knob.name] for knob in self.knobs])
                search.tell(trial, self.attempt(point).loss)

    def simplify(self) -> None:
        """Drop or round each of the best point's changes, the smallest first, where that costs less than it saves."""
        (best,) = self.leaders(1)
        for at in np.argsort(np.abs(np.subtract(best, self.start)) / self.spans, kind="stable").tolist():
            for value in _rounder(self.knobs[at], best[at]) if best[at] != self.start[at] else ():
                if self.attempt(simpler := _with(best, at, value)).loss < self.tried[best].loss:
                    best = simpler
                    break

    def choose(self) -> Point:
        final = self.study.larger(FINAL_GAMES, seed=self.study.fresh_seed(1))
        return min(
            dict.fromkeys([self.start, *self.leaders(FINALISTS)]),
            key=lambda point: self.score(point, final).loss,
        )


def _with(point: Point, at: int, value: float) -> Point:
    return (*point[:at], value, *point[at + 1 :])


class Tuned(NamedTuple):
    knobs: Sequence[Knob]
    best: Point
    changes: list[Change]
    candidates: int
    trial: Study  # as it sized each question

    @property
    def at_an_end(self) -> list[tuple[Knob, float]]:
        """The changes that went as far as their range allows."""
        ends = zip(self.knobs, self.best, strict=True)
        return [
            (knob, value)
            for knob, value in ends
            if value != knob.current and value in (knob.low, knob.snapped(knob.high))
        ]


def tuned(
    study: Study,
    knobs: Sequence[Knob],
    aims: Sequence[Aim],
    trials: int,
    others: Sequence[Setup] = (),
    *,
    maximise: bool = False,
) -> Tuned:
    """Search on one seed, and pick among the best few on a second, all within `study.seconds`."""
    newton = not maximise and (len(knobs) <= MOST_NEWTON_KNOBS or all(aim.factor for aim in aims))
    moved = min(len(knobs), MOST_NEWTON_KNOBS)
    candidates = (
        1
        + trials
        + newton * (moved + NEWTON_STEPS)
        + 2 * moved * (not maximise)
        + FINAL_GAMES * (FINALISTS + 1)
    )
    questions = candidates * len(aims) * (1 + len(others))
    usual = max(round((1.25 / min(study.precision or 1, study.tolerance())) ** 2), 20_000)
    trial = study.on(seconds=study.seconds / questions, usual=usual)
    study.refuse_if_too_long(questions * trial.size(1))
    search = Search(trial, knobs, aims, [study.setup, *others], maximise)
    if newton:
        search.follow_slopes()
    if trials:
        search.sample(trials)
    if not maximise:
        search.simplify()
    best = search.choose()
    return Tuned(search.knobs, best, search.changes(best), len(search.tried), trial)
