"""The values that a study moves: lists for a grid, and ranges for a search."""

import math
import re
from typing import Any, NamedTuple

from evenodds.engine.editing import Change, dotted, notes_at, parse_changes, places, value_at
from evenodds.engine.game import Lever
from evenodds.errors import InputError, match
from evenodds.runs.setup import SETUP_KEYS, Setup

MAX_POINTS = 1_000_000
MULTIPLIER_STEP = 0.05
LISTS = re.compile(r"\s*\[[^][]*\]\s*(,\s*\[[^][]*\]\s*)*")


def tidy(value: float) -> float:
    value = round(value, 9)
    return int(value) if value == int(value) else value


def typed(value: Any) -> str:
    """A value as `--set` takes it."""
    return (
        ",".join(map(typed, value))
        if isinstance(value, tuple | list)
        else str(value).lower()
        if isinstance(value, bool)
        else str(value)
    )


def _number(text: Any) -> Any:
    try:
        return text if isinstance(text, bool) or not math.isfinite(float(text)) else tidy(float(text))
    except (ValueError, TypeError):
        return text


def _span(given: Change) -> list[float]:
    parts = [
        _number(each) for each in (given.value.split(":") if isinstance(given.value, str) else given.value)
    ]
    numbers = all(isinstance(each, int | float) for each in parts)
    if not (numbers and len(parts) in (2, 3) and parts[0] < parts[1] and min(parts[2:], default=1) > 0):
        raise InputError(
            f"{given}: a range is LOW:HIGH or LOW:HIGH:STEP, with LOW under HIGH and STEP over 0."
        )
    return parts


def _refuse_split_list(setup: Setup, given: Change) -> None:
    if given.key.lower().partition(".")[0] in SETUP_KEYS or "," not in given.value or ";" in given.value:
        return
    if any(notes_at(setup.content, place).together for place in places(setup.content, given.key)):
        raise InputError(
            f"{given} would try each name alone, and {given.key} is a list. "
            f"Put each list in brackets, as in '{given.key}=[{given.value}],[...]'."
        )


def grid_text(values: Any) -> str:
    """Python's values as `--vary` takes them."""
    lists = any(isinstance(each, list | tuple) or "," in str(each) for each in values)
    return ",".join(f"[{typed(each)}]" if lists else typed(each) for each in values)


def grid_values(setup: Setup | None, given: Change) -> list[Any]:
    """From `A,B,C`, from `[A,B],[C,D]`, from `LOW:HIGH[:STEP]`, or from a Python sequence."""
    if not isinstance(given.value, str):
        return [typed(each) if isinstance(each, list | tuple) else _number(each) for each in given.value]
    if LISTS.fullmatch(given.value):
        return [each.strip() for each in re.findall(r"\[(.*?)\]", given.value)]
    if setup:
        _refuse_split_list(setup, given)
    if ":" in given.value and isinstance(_number(given.value.partition(":")[0]), int | float):
        low, high, step = [*_span(given), 1][:3]
        if (high - low) / step > MAX_POINTS:
            raise InputError(f"{given} has over {MAX_POINTS:,} values, which is the limit.")
        return [tidy(low + at * step) for at in range(math.floor((high - low) / step + 1e-9) + 1)]
    return [_number(each.strip()) for each in given.value.split(",") if each.strip()]


def current_value(setup: Setup, key: str, operator: str = "=") -> Any:
    """The value that leaves the set-up as it is, or None if there is no single one."""
    head, *path = key.lower().split(".")
    if operator != "=":
        return int(operator == "*=")
    if head == "strategy" and path and not path[-1].isdecimal():
        player = setup.by_seat[setup.seat_number(path[0]) if path[0].isdecimal() else 0]
        declared = player.strategy.parameters
        name = match(path[-1], declared, f"parameter of {player.name}")
        return player.values.get(name, declared[name].default)
    if head in SETUP_KEYS:
        return None
    values = {value_at(setup.content, place) for place in places(setup.content, key)}
    return values.pop() if len(values) == 1 else None


class Knob(NamedTuple):
    key: str
    operator: str
    low: float
    high: float
    step: float
    current: float

    @property
    def name(self) -> str:
        return self.key + self.operator.rstrip("=")

    def snapped(self, value: float) -> float:
        steps = math.floor((self.high - self.low) / self.step + 1e-9)
        return tidy(self.low + self.step * min(max(round((value - self.low) / self.step), 0), steps))

    def at(self, value: float) -> Change:
        return Change(self.key, self.operator, tidy(value))


def knobs_for(setup: Setup, given: Change) -> list[Knob]:
    """A wildcard with `=` moves each value on its own; with `*=` or `+=` it moves them together."""
    low, high, *step = _span(given)
    if given.operator != "=" or given.key.lower().startswith("strategy"):
        current = current_value(setup, given.key, given.operator)
        whole = isinstance(current, int) and given.operator != "*="
        usual = 1 if whole else MULTIPLIER_STEP if given.operator == "*=" else (high - low) / 20
        found = [Knob(given.key, given.operator, low, high, step[0] if step else usual, current)]
    else:
        found = []
        for place in places(setup.content, given.key):
            usual = notes_at(setup.content, place).step or 1
            found.append(
                Knob(
                    dotted(place),
                    "=",
                    low,
                    high,
                    step[0] if step else min(usual, high - low),
                    value_at(setup.content, place),
                )
            )
    for knob in found:
        if isinstance(knob.current, bool) or not isinstance(knob.current, int | float):
            raise InputError(
                f"{knob.key} is not a number, so it has no range. `sweep` takes a list of values."
            )
    return found


def lever_knobs(setup: Setup, lever: Lever) -> list[Knob]:
    table = lever.key.partition(".")[0]
    if table in setup.content.table_models() and not setup.content.table(table):
        return []
    return knobs_for(setup, Change(lever.key, "=", (lever.low, lever.high, lever.step)))


def parse_knobs(setup: Setup, vary: Any) -> list[Knob]:
    """By name, so that the order of the options changes nothing."""
    knobs = sorted(knob for given in parse_changes(vary) for knob in knobs_for(setup, given))
    for knob in knobs:
        for end in (knob.low, knob.high):
            setup.changed([knob.at(end)])
    return knobs
