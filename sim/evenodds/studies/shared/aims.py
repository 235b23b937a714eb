"""What `tune` aims at, as questions, and with which knobs when the user names none."""

from collections.abc import Sequence
from dataclasses import replace
from typing import Any, NamedTuple

from evenodds.engine.editing import Change
from evenodds.errors import InputError, find, match
from evenodds.runs.setup import Setup, listed
from evenodds.stats.verdicts import Band
from evenodds.studies.shared.finding import TARGET, Finding, Reading
from evenodds.studies.shared.levels import rate_levels
from evenodds.studies.shared.measure import Measure
from evenodds.studies.shared.metrics import Metric, parse_metric, seat_win
from evenodds.studies.shared.ranges import Knob, knobs_for, lever_knobs
from evenodds.studies.shared.standings import Standings
from evenodds.studies.shared.study import Study
from evenodds.studies.shared.trials import Question
from evenodds.studies.shared.turn_order import turn_order
from evenodds.studies.shared.verb import ranged
from evenodds.studies.wording.names import metric_name

SEATS, DIFFICULTY, STRENGTH = "seats", "difficulty", "strength"


class Aim(NamedTuple):
    name: str  # which picks the levers
    question: Question
    factor: bool = False  # whether it is about all the levels of one


def _rate(study: Study, wanted: dict[Metric, float | Band]) -> Finding:
    setup, measure = study.setup, Measure.of(list(wanted))
    for metric in wanted:
        parse_metric(setup, str(metric))  # refuses a seat that this table lacks
    sample = study.sample([study.batch([setup], reduce=measure)], study.size(1))
    standings, readings = Standings(setup, sample.sums[0]), []
    for asked, value in wanted.items():
        metric, scale = (
            asked.given(standings.unfinished > 0),
            1 if asked.is_rate or isinstance(value, Band) else max(abs(value), 1),
        )
        band = value if isinstance(value, Band) else Band.around(value, study.tolerance() * scale)
        estimate = measure.estimate(sample.sums[0], metric, sample.z(len(wanted)))
        readings.append(Reading(str(asked), metric_name(setup, metric), estimate, band, unit=metric.unit))
    return Finding("the target", TARGET, tuple(readings), standings.among, standings.median_rounds)


def named_aim(setup: Setup, name: str) -> Aim:
    if name == STRENGTH:
        return Aim(name, lambda study: _rate(study, {seat_win(0): 1.0}))
    if name == DIFFICULTY and setup.competitive:
        return Aim(name, lambda study: _rate(study, {seat_win(0): Band.between(*study.band)}))
    if name in (SEATS, DIFFICULTY):
        return Aim(SEATS if setup.competitive else DIFFICULTY, lambda study: turn_order(study).as_measured())
    return Aim(name, lambda study: rate_levels(study, [name]).finding.as_measured(), factor=True)


def parse_aims(setup: Setup, given: Any, metric: str | None) -> list[Aim]:
    """In an order of their own, so that that of the options changes nothing."""
    names, usual = (
        [SEATS, DIFFICULTY, STRENGTH, *setup.game.factors],
        SEATS if setup.competitive else DIFFICULTY,
    )
    texts = (
        [f"{key}={value}" for key, value in given.items()]
        if isinstance(given, dict)
        else map(str, listed(given))
    )
    aims, wanted = {}, dict[str, dict[Metric, float | Band]]()
    for text in sorted(texts) or [usual]:
        name, equals, value = text.rpartition("=")
        if not equals and (not metric or find(text, names)):
            aim = named_aim(setup, find(text.removesuffix("es"), names) or match(text, names, "target"))
            aims[aim.name] = aim
            continue
        measured = parse_metric(setup, name or metric)
        limits = (0, 100) if measured.is_rate else (-1e12, 1e12)
        target = ranged(f"the target for {measured}", value, *limits)
        target = target / 100 if measured.is_rate and (target > 1 or value.endswith("%")) else target
        wanted.setdefault(measured.by if measured.by and measured.by in setup.game.factors else usual, {})[
            measured
        ] = target

    def stated(targets: dict[Metric, float | Band]) -> Question:
        return lambda study: _rate(study, targets)

    return [*aims.values(), *(Aim(name, stated(targets)) for name, targets in wanted.items())]


def with_changes(question: Question, changes: Sequence[Change]) -> Question:
    return lambda study: question(replace(study, setup=study.setup.changed(changes, by_user=False)))


def levers_for(setup: Setup, aims: Sequence[Aim]) -> list[Knob]:
    """The game's levers for these aims, less those that change nothing in this set-up."""
    knobs = []
    if any(aim.name == STRENGTH for aim in aims):
        seat = "strategy" if len(setup.sides) == 1 else "strategy.1"
        for name, each in setup.by_seat[0].strategy.parameters.items():
            if name != "mistakes":
                step = max((each.high - each.low) // 100, 1) if each.whole else (each.high - each.low) / 100
                knobs += knobs_for(setup, Change(f"{seat}.{name}", "=", (each.low, each.high, step)))
        return knobs
    in_play = setup.game.in_play(setup.content) if setup.game.in_play else None
    for lever in setup.game.levers:
        if matching := [aim for aim in aims if aim.name == lever.aim]:
            # A factor brings each of its levels into play.
            every = any(aim.factor for aim in matching)
            knobs += [
                knob for knob in lever_knobs(setup, lever) if every or _has_effect(setup, knob, in_play)
            ]
    return knobs


def _has_effect(setup: Setup, knob: Knob, in_play: Any) -> bool:
    if in_play is not None and "." in knob.key and knob.key.rpartition(".")[0] not in in_play:
        return False
    try:
        return any(setup.changed([knob.at(end)]).identity != setup.identity for end in (knob.low, knob.high))
    except InputError:
        return False
