"""What `tune` aims at, and with which knobs when the user names none."""

from collections.abc import Sequence
from typing import Any, NamedTuple

from evenodds.engine.editing import Change
from evenodds.errors import InputError, find, match
from evenodds.runs.setup import Setup, listed
from evenodds.studies.shared.metrics import Metric, parse_metric, seat_win
from evenodds.studies.shared.ranges import Knob, knobs_for
from evenodds.studies.shared.study import Study
from evenodds.studies.shared.verb import ranged

SEATS, DIFFICULTY, STRENGTH = "seats", "difficulty", "strength"


class Target(NamedTuple):
    metric: Metric
    value: float
    tolerance: float


def _named(study: Study, aim: str) -> list[Target]:
    setup = study.setup
    fair = 1 / len(setup.sides)
    if aim == STRENGTH:
        return [Target(seat_win(0), 1.0, study.tolerance)]
    if aim == DIFFICULTY or (aim == SEATS and not setup.competitive):
        low, high = study.band
        return [Target(seat_win(0), (low + high) / 2, (high - low) / 2)]
    if aim == SEATS:
        orders = [Metric("win", order.column, decided=True) for order in setup.game.orders]
        return [
            Target(metric, fair, study.tolerance)
            for metric in orders or [seat_win(seats[0], decided=True) for seats in setup.sides]
        ]
    if not setup.competitive or aim not in setup.game.columns:
        raise InputError(
            f"equal {aim} is a target only where sides compete. Name a rate, as in --target win=55%."
        )
    levels = dict.fromkeys(setup.names[setup.game.columns[aim].names or ""])
    return [Target(Metric("win", aim, level, decided=True), fair, study.tolerance) for level in levels]


def parse_targets(study: Study, given: Any, metric: str | None) -> tuple[list[str], list[Target]]:
    """The aims by name, which pick the levers, and the targets."""
    setup, aims, targets = study.setup, [], []
    names = [SEATS, DIFFICULTY, STRENGTH, *setup.game.factors]
    texts = (
        [f"{key}={value}" for key, value in given.items()]
        if isinstance(given, dict)
        else map(str, listed(given))
    )
    usual = SEATS if setup.competitive else DIFFICULTY
    for text in list(texts) or [usual]:
        name, equals, value = text.rpartition("=")
        if not equals and not metric:
            aims.append(find(text.removesuffix("es"), names) or match(text, names, "target"))
            targets += _named(study, aims[-1])
            continue
        measured = parse_metric(setup, name or metric)
        wanted = ranged(
            f"the target for {measured}",
            value,
            0 if measured.is_rate else -1e12,
            100 if measured.is_rate else 1e12,
        )
        wanted = wanted / 100 if measured.is_rate and (wanted > 1 or value.endswith("%")) else wanted
        targets.append(
            Target(measured, wanted, study.tolerance * (1 if measured.is_rate else max(abs(wanted), 1)))
        )
        aims.append(measured.by if measured.by and measured.by in setup.game.factors else usual)
    return [usual if aim == SEATS else aim for aim in aims], targets


def lever_knobs(setup: Setup, aims: Sequence[str]) -> list[Knob]:
    """The game's levers for these aims, less those that change nothing in this set-up."""
    knobs = []
    if STRENGTH in aims:
        seat = "strategy" if len(setup.sides) == 1 else "strategy.1"
        for name, each in setup.players[0].strategy.parameters.items():
            if name != "mistakes":
                step = max((each.high - each.low) // 100, 1) if each.whole else (each.high - each.low) / 100
                knobs += knobs_for(setup, Change(f"{seat}.{name}", "=", (each.low, each.high, step)))
        return knobs
    for lever in setup.game.levers:
        if lever.aim in aims:
            knobs += knobs_for(setup, Change(lever.key, "=", (lever.low, lever.high, lever.step)))
    return [knob for knob in knobs if _has_effect(setup, knob)]


def _has_effect(setup: Setup, knob: Knob) -> bool:
    in_play = setup.game.in_play
    if in_play and "." in knob.key and knob.key.rpartition(".")[0] not in in_play(setup.content):
        return False
    try:
        return any(setup.changed([knob.at(end)]).identity != setup.identity for end in (knob.low, knob.high))
    except InputError:
        return False
