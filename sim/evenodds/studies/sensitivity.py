"""`sensitivity`: which numbers matter at all? Morris screening, and the verdict's robustness."""

import math
from typing import Any

import numpy as np

from evenodds.charts import Chart
from evenodds.engine.content import notes, value_fields
from evenodds.errors import InputError
from evenodds.runs.chunks import Batch
from evenodds.runs.setup import Setup
from evenodds.stats.intervals import Estimate
from evenodds.studies.robustness import USUAL_RANGE, plausible, robustness
from evenodds.studies.shared.metrics import Measure, Metric, parse_metric
from evenodds.studies.shared.ranges import Knob, parse_knobs
from evenodds.studies.shared.result import FORMATS, Result, Sheet, cells, triples
from evenodds.studies.shared.study import Study
from evenodds.studies.shared.verb import Verb

TRAJECTORIES, LEVELS = 12, 4
JUMP = LEVELS / (2 * (LEVELS - 1))  # of a range, in one Morris step
SCREENING_GAMES, CHARTED = 10_000, 15
NOT_CONTENT = ("players", "max_rounds")
ROUNDS = Metric("rounds")


def _candidates(setup: Setup) -> list[Knob]:
    """Each numeric option, and each numeric column scaled as a whole."""
    content, found = setup.content, []
    for name in value_fields(type(content.options)):
        if name not in NOT_CONTENT and (span := plausible(setup, ("options", name))):
            found.append(Knob(name, "=", *span, getattr(content.options, name)))
    for table, model in content.table_models().items():
        for name in value_fields(model):
            if any(plausible(setup, (table, row, name)) for row in content.table(table)):
                low, high = notes(model.model_fields[name]).plausible or USUAL_RANGE
                found.append(Knob(f"{table}.*.{name}", "*=", low, high, (high - low) / (LEVELS - 1), 1))
    return found


def _allowed(setup: Setup, knob: Knob) -> Knob | None:
    """The knob, less any end of its range that the rules refuse."""
    ends = []
    for end in (knob.low, knob.high):
        try:
            setup.changed([knob.at(end)], by_user=False)
            ends.append(end)
        except InputError:
            ends.append(knob.current)
    return knob._replace(low=ends[0], high=ends[1]) if ends[0] < ends[1] else None


def screen(study: Study, knobs: list[Knob], main: Metric, trajectories: int = TRAJECTORIES) -> Result:
    from SALib.analyze.morris import analyze
    from SALib.sample.morris import sample as morris_sample

    base, points = study.setup, len(knobs) + 1
    games = study.size(points * trajectories, SCREENING_GAMES)
    study.refuse_if_too_long(games * points * trajectories)
    problem = {
        "num_vars": len(knobs),
        "names": [knob.name for knob in knobs],
        "bounds": [[0, 1]] * len(knobs),
    }
    design = morris_sample(problem, trajectories, num_levels=LEVELS, seed=study.seed % 2**32).reshape(
        trajectories, points, -1
    )
    measure, batches, kept = Measure(tuple(dict.fromkeys([main, ROUNDS]))), list[Batch](), []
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
    sample, found = study.sample(batches, games), {}
    for metric in measure.metrics:
        estimates = [measure.estimate(sums, metric, 0) for sums in sample.sums]
        outputs = np.nan_to_num([each.value for each in estimates])
        indices = analyze(problem, np.concatenate(kept), outputs, num_levels=LEVELS, seed=1)
        # The mean size of a step that changes nothing but the luck.
        noise = 2 / math.sqrt(math.pi) * float(np.nanmean([each.error for each in estimates]))
        found[metric] = (
            JUMP * np.asarray(indices["mu_star"]),
            JUMP * np.asarray(indices["mu_star_conf"]),
            noise,
        )
    (effect, margin, noise), (length, length_margin, length_noise) = found[main], found[ROUNDS]
    order = np.argsort(-effect, kind="stable").tolist()
    effects = {
        at: Estimate(
            float(effect[at]), float(max(effect[at] - margin[at], 0)), float(effect[at] + margin[at])
        )
        for at in order
    }
    rows = [
        {
            "key": knobs[at].name,
            "range": f"{knobs[at].low:.3g} to {knobs[at].high:.3g}",
            **cells(effects[at], "effect"),
        }
        | {
            "matters": bool(effects[at].low > noise),
            "rounds": float(length[at]),
            "moves_length": bool(length[at] - length_margin[at] > length_noise),
        }
        for at in order
    ]
    show, told = FORMATS[main.unit], main.told(base)
    top = next((at for at in order if effects[at].low > noise), None)
    claim = f"No number moves {told} clearly beyond the noise of {show(noise)}"
    if top is not None:
        size = f"{100 * effect[top]:.1f} points" if main.is_rate else show(effect[top])
        claim = f"{knobs[top].name} moves {told} most, by about {size} over two thirds of its range"
    longest = int(length.argmax())
    finding = f"{claim}." + (
        f" {knobs[longest].name} moves length most, by about {length[longest]:.1f} rounds."
        if length[longest] > length_noise
        else ""
    )
    axis = f"Mean change in {told}{' (points)' * main.is_rate}; the line is the noise"
    chart = Chart(
        "intervals",
        claim,
        [row["key"] for row in rows[:CHARTED]],
        {"effect": triples(list(effects.values())[:CHARTED])},
        axis,
        percent=main.is_rate,
        reference=noise,
    )
    sheet = Sheet(
        f"Mean size of each number's effect ({len(kept)} paths, {sample.games:,} games a point)",
        rows,
        {"effect": main.unit},
    )
    return Result(
        finding, {"metric": str(main), "games": sample.games, "noise": noise}, {"rows": sheet}, [chart]
    )


def usual_knobs(setup: Setup) -> list[Knob]:
    return [knob for each in _candidates(setup) if (knob := _allowed(setup, each))]


@Verb
def sensitivity(study: Study, vary: Any = None, metric: str | None = None) -> Result:
    """Screen the keys of `vary` (`KEY=LOW:HIGH`), or else every number and the verdict's robustness."""
    base = study.setup
    knobs, main = parse_knobs(base, vary) or usual_knobs(base), parse_metric(base, metric)
    result = Result("This game has no numbers to vary.", {}, {"rows": Sheet("Effects", [])})
    if knobs:
        result = screen(study.on(seconds=study.seconds * (1 if vary else 0.5)), knobs, main)
    if not vary:
        survives = robustness(study.on(seconds=study.seconds / 2))
        result.finding += f" {survives.finding}"
        result.data |= survives.data
        result.sheets |= survives.sheets
        result.charts += survives.charts
    return result
