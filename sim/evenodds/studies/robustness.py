"""Whether a verdict belongs to the rules, or only to our stand-in numbers and our reading of them."""

from collections import Counter
from collections.abc import Iterator
from typing import Any, get_args

import numpy as np

from evenodds.charts import Chart
from evenodds.engine.content import notes, value_fields
from evenodds.engine.editing import Change, holder, places, value_at
from evenodds.errors import InputError
from evenodds.runs.setup import Setup
from evenodds.stats.intervals import Estimate
from evenodds.stats.verdicts import UNDECIDED
from evenodds.studies.games import typed
from evenodds.studies.shared.ranges import tidy
from evenodds.studies.shared.result import Result, Sheet, cells, percent, triples
from evenodds.studies.shared.standings import Standings
from evenodds.studies.shared.study import Study

STAND_IN_SETS = 100
USUAL_RANGE = (0.5, 1.5)
OWN_SHARE = 0.5  # of a value's range that it may move against the rest of its column
ROBUSTNESS_GAMES = 20_000


def plausible(setup: Setup, place: tuple[str, ...]) -> tuple[float, float, float] | None:
    """The low, high and step of a number's plausible range; None for anything that is no quantity."""
    value, declared = (
        value_at(setup.content, place),
        notes(type(holder(setup.content, place)).model_fields[place[-1]]),
    )
    if isinstance(value, bool) or not isinstance(value, int | float) or not declared.step:
        return None
    stated = declared.plausible if place[0] == "options" else None
    low, high = stated or sorted(value * each for each in declared.plausible or USUAL_RANGE)
    low = low if declared.low is None else max(low, declared.low)
    high = high if declared.high is None else min(high, declared.high)
    low, high = (
        tidy(declared.step * rounded(each / declared.step))
        for rounded, each in ((np.ceil, low - 1e-9), (np.floor, high + 1e-9))
    )
    return (low, high, declared.step) if low < high else None


def other_readings(setup: Setup) -> Iterator[tuple[Change, Setup]]:
    options = setup.content.options
    for name in value_fields(type(options)):
        field = type(options).model_fields[name]
        for value in (get_args(field.annotation) or (False, True)) if notes(field).ruling else ():
            if value != getattr(options, name):
                change = Change(name, "=", typed(value))
                try:
                    yield change, setup.changed([change], by_user=False)
                except InputError:  # a reading that this set-up does not allow
                    continue


def stand_in_sets(setup: Setup, count: int, seed: int) -> list[Setup]:
    """Complete sets of stand-ins, by Latin hypercube. A column moves together, as a wrong guess would."""
    from scipy.stats import qmc

    found = [(key, places(setup.content, key)[0]) for key in setup.stand_ins]
    ranges = [(key, (place[0], place[-1]), span) for key, place in found if (span := plausible(setup, place))]
    columns = list(dict.fromkeys(column for _, column, _ in ranges))
    if not columns:
        return []
    rng, setups = np.random.default_rng(seed), []
    for draw in qmc.LatinHypercube(len(columns), seed=rng).random(count):
        values = {}
        for key, column, (low, high, step) in ranges:
            at = draw[columns.index(column)] + (column[0] != "options") * OWN_SHARE * (rng.random() - 0.5)
            values[key] = tidy(min(low + step * int(np.clip(at, 0, 1) * ((high - low) / step + 1)), high))
        try:
            setups.append(setup.changed(values, by_user=False))
        except InputError:  # numbers that do not make a legal game together
            continue
    return setups


def robustness(study: Study, sets: int = STAND_IN_SETS) -> Result:
    base, readings = study.setup, list(other_readings(study.setup))
    drawn = stand_in_sets(base, sets, study.seed)
    setups = [base, *(setup for _, setup in readings), *drawn]
    games = study.size(len(setups), ROBUSTNESS_GAMES)
    study.refuse_if_too_long(games * len(setups))
    seeds = [study.seed] * (1 + len(readings)) + [study.fresh_seed(1 + at) for at in range(len(drawn))]
    sample = study.sample(
        [study.batch([setup], seed=seed) for setup, seed in zip(setups, seeds, strict=True)], games
    )
    standings = [Standings(setup, sums) for setup, sums in zip(setups, sample.sums, strict=True)]
    found = [each.verdict(study, sample.z(each.comparisons)) for each in standings]
    shares = [each.judged(sample.z(each.comparisons))[0] for each in standings]
    who = standings[0].side_name(base.rules.side[0])
    names = ["as it is", *(str(change) for change, _ in readings)]
    rows: list[dict[str, Any]] = [
        {"condition": name, **cells(share, "seat_1"), "verdict": verdict}
        for name, share, verdict in zip(names, shares, found, strict=False)
    ]
    points, spread = shares[: len(names)], ""
    if drawn:
        low, middle, high = np.nanquantile(
            [each.value for each in shares[len(names) :]], (0.05, 0.5, 0.95)
        ).tolist()
        told = ", ".join(
            f"{verdict} in {count}" for verdict, count in Counter(found[len(names) :]).most_common()
        )
        points.append(Estimate(middle, low, high))
        rows.append(
            {
                "condition": f"{len(drawn)} other sets of stand-ins (5% to 95%)",
                **cells(points[-1], "seat_1"),
                "verdict": told,
            }
        )
        spread = f" Across {len(drawn)} other sets of stand-ins, {who.lower()} wins {percent(low)} to {percent(high)} ({told})."
    label = _label(found[0], found[1 : len(names)], found[len(names) :])
    claim = {
        "robust": f"The verdict, {found[0]}, survives all {len(setups) - 1} other rulings and sets of stand-ins tried",
        UNDECIDED: f"At {sample.games:,} games a condition, it is undecided whether the verdict survives",
    }.get(label, f"The verdict {label}")
    if len(setups) == 1:
        return Result(
            "No stand-in or open ruling bears on the verdict.",
            {"robustness": "robust"},
            {"conditions": Sheet("Conditions", [])},
        )
    band = list(standings[0].band(study))
    chart = Chart(
        "intervals",
        claim,
        [row["condition"] for row in rows],
        {"wins": triples(points)},
        f"{who}'s wins (%)",
        percent=True,
        band=band,
    )
    sheet = Sheet(
        f"The verdict under other rulings and stand-ins ({sample.games:,} games each)",
        rows,
        {"seat_1": "percent"},
    )
    return Result(f"{claim}.{spread}", {"robustness": label}, {"conditions": sheet}, [chart])


def _label(verdict: str, by_ruling: list[str], by_data: list[str]) -> str:
    causes = {"a ruling": by_ruling, "the stand-ins": by_data}
    if found := [what for what, others in causes.items() if len({verdict, *others} - {UNDECIDED}) > 1]:
        return f"depends on {' and '.join(found)}"
    everything = [verdict, *by_ruling, *by_data]
    return (
        "robust"
        if verdict != UNDECIDED and everything.count(UNDECIDED) <= len(everything) / 10
        else UNDECIDED
    )
