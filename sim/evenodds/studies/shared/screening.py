"""Morris screening: how far each number moves a metric, over many random paths through all their ranges."""

import math
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from evenodds.engine.content import notes, value_fields
from evenodds.engine.editing import notes_at
from evenodds.engine.game import Array
from evenodds.errors import InputError
from evenodds.runs.chunks import Batch
from evenodds.runs.setup import Setup
from evenodds.stats.intervals import UNKNOWN, Estimate, mean_of
from evenodds.stats.verdicts import Band
from evenodds.studies.shared.finding import WORTH, Among, Finding, Reading
from evenodds.studies.shared.measure import Measure, scale_of
from evenodds.studies.shared.metrics import ROUNDS, Metric
from evenodds.studies.shared.ranges import Knob, lever_knobs
from evenodds.studies.shared.stand_ins import USUAL_RANGE, plausible
from evenodds.studies.shared.standings import Standings
from evenodds.studies.shared.study import Study
from evenodds.studies.wording.names import metric_name

PATHS, LEVELS = 12, 4
SCREENING_GAMES = 10_000
STEPS_FROM_ZERO = 6  # the range of a number that is 0, where the game states none
NOT_CONTENT = ("players", "max_rounds")


def _candidates(setup: Setup) -> list[Knob]:
    """Each numeric option, each numeric column scaled as a whole, and each lever that no scaling would move."""
    content = setup.content
    found = {
        knob.key: knob
        for lever in setup.game.levers
        for knob in lever_knobs(setup, lever)
        if knob.current == 0
    }
    for name in value_fields(type(content.options)):
        value, declared = getattr(content.options, name), notes_at(content, ("options", name))
        if name in NOT_CONTENT or name in found:
            continue
        if span := plausible(setup, ("options", name)):
            found[name] = Knob(name, "=", *span, value)
        elif value == 0 and not isinstance(value, bool) and declared.step and not declared.plausible:
            high = min(STEPS_FROM_ZERO * declared.step, math.inf if declared.high is None else declared.high)
            found[name] = Knob(name, "=", 0, high, declared.step, 0)
    for table, model in content.table_models().items():
        for name in value_fields(model):
            if any(plausible(setup, (table, row, name)) for row in content.table(table)):
                key, (low, high) = (
                    f"{table}.*.{name}",
                    notes(model.model_fields[name]).plausible or USUAL_RANGE,
                )
                found[key] = Knob(key, "*=", low, high, (high - low) / (LEVELS - 1), 1)
    return list(found.values())


def _allowed(setup: Setup, knob: Knob) -> Knob | None:
    """The knob, less any end of its range that the rules refuse. None if it changes nothing here."""
    ends, changes = [], False
    for end in (knob.low, knob.high):
        try:
            changes |= setup.changed([knob.at(end)], by_user=False).identity != setup.identity
            ends.append(end)
        except InputError:
            ends.append(knob.current)
    return knob._replace(low=ends[0], high=ends[1]) if changes and ends[0] < ends[1] else None


def usual_knobs(setup: Setup) -> list[Knob]:
    return [knob for each in _candidates(setup) if (knob := _allowed(setup, each))]


class Effects(NamedTuple):
    """On one metric. A reading is the mean change when a number rises by two thirds of its range."""

    metric: Metric
    finding: Finding
    sizes: list[Estimate]  # whatever the direction, so that one that helps here and harms there is not missed
    noise: float  # the mean size of a step that changes nothing but the luck

    def matters(self, at: int) -> bool | None:
        """None if the games do not tell."""
        reading, size = self.finding.readings[at], self.sizes[at]
        if (reading.estimate.excludes_zero or size.low > self.noise) and size.value > reading.band.tolerance:
            return True
        return False if size.high <= reading.band.tolerance else None


class Screening(NamedTuple):
    knobs: Sequence[Knob]
    main: Effects
    length: Effects
    paths: int
    games: int


def _steps(paths: Array, values: Array) -> Array:
    """Paths by knobs: the change in the value at the step that raises or lowers each knob, as for a rise."""
    with np.errstate(invalid="ignore"):
        moved, changes = np.diff(paths, axis=1), np.diff(values, axis=1)
    step = np.abs(moved).argmax(1)
    return np.asarray(np.take_along_axis(changes, step, 1) * np.sign(moved.sum(1)))


def screen(study: Study, knobs: Sequence[Knob], asked: Metric, paths: int = PATHS) -> Screening:
    from SALib.sample.morris import sample as morris_sample

    base, points = study.setup, len(knobs) + 1
    games = study.size(points * paths, SCREENING_GAMES)
    study.refuse_if_too_long(games * points * paths)
    problem = {
        "num_vars": len(knobs),
        "names": [knob.name for knob in knobs],
        "bounds": [[0, 1]] * len(knobs),
    }
    design = morris_sample(problem, paths, num_levels=LEVELS, seed=study.seed % 2**32).reshape(
        paths, points, -1
    )
    measure, batches, kept = Measure.of([asked, ROUNDS]), list[Batch](), []
    for number, path in enumerate(design):
        values = [
            [
                knob.at(knob.snapped(knob.low + at * (knob.high - knob.low)))
                for knob, at in zip(knobs, point, strict=True)
            ]
            for point in path
        ]
        try:
            setups = [base.changed(each, by_user=False) for each in values]
        except InputError:  # values that are legal alone, and not together
            continue
        # One seed along a path, so that a value which changes nothing scores exactly zero.
        batches += [study.batch([setup], reduce=measure, seed=study.fresh_seed(number)) for setup in setups]
        kept.append(path)
    if len(kept) < 2:
        raise InputError("too few combinations of these ranges make a legal game. Narrow them with --vary.")
    sample = study.sample(batches, games)
    among = Among.total(
        Standings(each.setups[0], sums).among for each, sums in zip(batches, sample.sums, strict=True)
    )

    def effects(metric: Metric) -> Effects:
        estimates = [measure.estimate(sums, metric, 1) for sums in sample.sums]
        values = np.array([each.value for each in estimates]).reshape(len(kept), points)
        known = [each for each in estimates if math.isfinite(each.value + each.half_width)] or [UNKNOWN]
        noise = 2 / math.sqrt(math.pi) * float(np.mean([each.half_width for each in known]))
        band = Band.around(
            0, study.tolerance() * scale_of(metric, float(np.mean([each.value for each in known])))
        )
        z, least, readings, sizes = sample.z(len(knobs)), metric.is_rate / (games * len(kept)), [], []
        for knob, steps in zip(knobs, _steps(np.array(kept), values).T, strict=True):
            steps = steps[np.isfinite(steps)]
            signed, size = (
                mean_of(each, z, least) if len(each) > 1 else UNKNOWN for each in (steps, np.abs(steps))
            )
            readings.append(
                Reading(knob.name, knob.name, signed, band, metric_name(base, metric), metric.change_unit)
            )
            sizes.append(size)
        return Effects(metric, Finding("numbers", WORTH, tuple(readings), among), sizes, noise)

    main, length = (effects(each.given(among.unfinished > 0)) for each in (asked, ROUNDS))
    return Screening(knobs, main, length, len(kept), sample.games)
