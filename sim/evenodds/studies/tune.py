"""`tune`: which values make it fair, or as hard as I want?

It searches on one seed, picks among the best few on a second, and confirms that one choice on a
third. Only the third is reported, since the best of many noisy candidates always flatters itself.
"""

import math
from collections.abc import Sequence
from pathlib import Path
from typing import Any

import numpy as np

from evenodds.charts import Chart
from evenodds.engine.editing import Change, nested, places, value_at
from evenodds.errors import InputError
from evenodds.runs.files.writing import toml_text, write_new
from evenodds.runs.setup import Setup
from evenodds.stats import verdicts
from evenodds.stats.intervals import Estimate, critical
from evenodds.studies.aims import STRENGTH, Target, lever_knobs, parse_targets
from evenodds.studies.candidates import FINAL_GAMES, FINALISTS, NEWTON_STEPS, Point, Search
from evenodds.studies.shared.metrics import Measure, Metric
from evenodds.studies.shared.ranges import Knob, parse_knobs
from evenodds.studies.shared.result import FORMATS, Result, Sheet, cells, triples
from evenodds.studies.shared.standings import Standings
from evenodds.studies.shared.study import Study
from evenodds.studies.shared.verb import Verb, whole
from evenodds.studies.wording import changes_told

TRIALS, MOST_TRIALS, MOST_NEWTON_KNOBS = 30, 10_000, 12
WORST_LEVELS = 3
CONFIRMING_GAMES = 5  # times the games of a trial


@Verb
def tune(
    study: Study,
    vary: Any = None,
    target: Any = None,
    metric: str | None = None,
    trials: Any = None,
    write: Any = None,
) -> Result:
    """Search the ranges of `vary`, or else the game's levers, for the smallest change that meets `target`.

    `target` is `METRIC=VALUE`, "seats" (the default), a factor such as "hero", or "strength", which
    tunes the strategy's parameters. `games` is per trial. `write` names a new content file.
    """
    base, (aims, targets) = study.setup, parse_targets(study, target, metric)
    knobs = parse_knobs(base, vary) or lever_knobs(base, aims)
    if not knobs:
        raise InputError(
            f"{base.game.name} has no lever for {' or '.join(aims)}. Name a value with --vary KEY=LOW:HIGH."
        )
    if write and Path(write).exists():
        raise InputError(f"{write} already exists; --write needs a new file.")
    maximise = STRENGTH in aims or (
        target is None and all(knob.key.lower().startswith("strategy") for knob in knobs)
    )
    targets = parse_targets(study, STRENGTH, None)[1] if maximise else targets
    trials = whole("trials", TRIALS if trials is None else trials, 0, MOST_TRIALS)
    narrow = (
        not vary
        and len(knobs) > MOST_NEWTON_KNOBS
        and all(each.metric.by in base.game.factors for each in targets)
    )
    newton = not maximise and (narrow or len(knobs) <= MOST_NEWTON_KNOBS)
    variants = (
        trials
        + newton * (min(len(knobs), MOST_NEWTON_KNOBS) + NEWTON_STEPS)
        + FINAL_GAMES * (FINALISTS + 1)
        + 2 * CONFIRMING_GAMES
    )
    wanted = min(
        study.precision or 1,
        *(each.tolerance if each.metric.is_rate else study.tolerance for each in targets),
    )
    study = study.on(seconds=3 * study.seconds)
    games = study.size(variants, max(round((1.25 / wanted) ** 2), 20_000))
    study.refuse_if_too_long(games * variants)
    search = Search(study, knobs, targets, games, maximise)
    if narrow:  # too many levers to search at once, so only those of the worst levels
        misses = np.abs(search.tried[search.start][1])
        worst = {targets[at].metric.level for at in np.argsort(-misses)[:WORST_LEVELS]}
        theirs = [knob for knob in knobs if knob.key.partition(".")[2].rpartition(".")[0] in worst]
        search = Search(study, theirs or knobs, targets, games, maximise)
    if newton:
        search.follow_slopes()
    search.sample(trials)
    result = _confirm(search, search.choose())
    if write and "tuned.toml" in result.files:
        write_new(Path(write), result.files["tuned.toml"])
        result.notes.append(f"Written to {write}; play it with --content {write}.")
    return result


def _confirm(search: Search, best: Point) -> Result:
    study, targets, changes = search.study, search.targets, search.changes(best)
    base, tuned = study.setup, study.setup.changed(changes)
    measure = Measure(search.measure.metrics, paired=True)
    batch = study.batch([base, tuned], reduce=measure, seed=study.fresh_seed(2))
    sample = study.sample([batch], CONFIRMING_GAMES * search.games)
    sums, z = sample.sums[0], critical(len(targets))
    before, after = (
        {each: measure.estimate(sums, each, z, variant) for each in measure.metrics} for variant in (0, 1)
    )
    targets = [each for each in targets if not math.isnan(after[each.metric].value)] or targets
    wanted = {each.metric: each.value for each in targets if not search.maximise}
    rows = [
        {
            "metric": str(each),
            "unit": each.unit,
            "target": wanted.get(each),
            "before": before[each].value,
            **cells(after[each], "after"),
        }
        for each in measure.metrics
    ]
    worst = max(targets, key=lambda each: abs(before[each.metric].value - each.value) / each.tolerance)
    show, told = FORMATS[worst.metric.unit], changes_told(base, changes)
    moved = f"{worst.metric.told(base)} from {show(before[worst.metric].value)} to {show(after[worst.metric].value)}"
    gain = measure.difference(sums, worst.metric, z)
    verdict = _verdict(search, after, gain, targets)
    closer = abs(after[worst.metric].value - worst.value) < abs(before[worst.metric].value - worst.value)
    reading = {
        "met": "every target is met", "missed": "a target is still missed", "stronger": "the gain holds",
    }.get(verdict, "it is undecided whether that is enough")  # fmt: skip
    claim = (
        f"Setting {told} moves {moved}"
        if changes
        else f"No change tried does better than the present {show(before[worst.metric].value)}"
    )
    finding = f"{claim}. On {sample.games:,} fresh games, {reading}."
    standings = Standings(tuned, sums, 1)
    data: dict[str, Any] = {
        "best": {knob.name: value for knob, value in zip(search.knobs, best, strict=True)},
        "changes": list(map(str, changes)),
    }
    data |= {
        "verdict": verdict,
        "improved": bool(closer and gain.excludes_zero),
        "games": sample.games,
        "candidates": len(search.tried),
    }
    sheets = {
        "rows": Sheet(
            "Before and after, on fresh games", rows, dict.fromkeys(("target", "before", "after"), "row")
        ),
        "confirmed": standings.seats(critical(standings.comparisons)),
    }
    shown = [each.metric for each in targets if each.metric.is_rate == worst.metric.is_rate]
    series = {
        name: triples([found[each] for each in shown])
        for name, found in (("before", before), ("after", after))
    }
    band = [] if search.maximise else [worst.value - worst.tolerance, worst.value + worst.tolerance]
    labels, axis = [each.told(base) for each in shown], "Rate (%)" if worst.metric.is_rate else "Mean"
    chart = Chart(
        "intervals",
        f"The tuned values move {moved}",
        list(labels),
        series,
        axis,
        percent=worst.metric.is_rate,
        band=band,
    )
    return Result(finding, data, sheets, [chart], files=_content_file(tuned, search.knobs, changes))


def _verdict(search: Search, after: dict[Metric, Estimate], gain: Estimate, targets: Sequence[Target]) -> str:
    if search.maximise:
        return "stronger" if gain.low > 0 else verdicts.UNDECIDED
    found = {verdicts.balance([after[each.metric]], each.value, each.tolerance) for each in targets}
    return "missed" if "unbalanced" in found else "met" if found == {"balanced"} else verdicts.UNDECIDED


def _content_file(tuned: Setup, knobs: Sequence[Knob], changes: Sequence[Change]) -> dict[str, bytes]:
    content_keys = [each.key for each in changes if not each.key.lower().startswith("strategy")]
    layer = nested(
        {
            place: value_at(tuned.content, place)
            for key in content_keys
            for place in places(tuned.content, key)
        }
    )
    only_strategy = all(knob.key.lower().startswith("strategy") for knob in knobs)
    return (
        {}
        if only_strategy
        else {"tuned.toml": toml_text(layer, f"Tuned values for {tuned.game.title}.").encode()}
    )
