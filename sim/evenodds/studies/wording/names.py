"""Keys, sides and metrics as a designer would say them."""

from collections.abc import Sequence

from evenodds.engine.content import Entry, printed_name, printed_names
from evenodds.engine.editing import Change, is_numeral, numeral_told, places
from evenodds.runs.setup import SETUP_KEYS, Setup
from evenodds.studies.shared.metrics import LENGTHS, MARGIN, MEAN, SEAT, Metric
from evenodds.studies.wording.numbers import capital, listing

NOUNS = {
    "win": "win rate",
    "unfinished": "share of unfinished games",
    "draws": "share of draws",
    "no_winner": "share of games that everybody loses",
}


def words(key: str) -> str:
    return key.replace("_", " ")


def _distinct_name(setup: Setup, table: str, key: str) -> str:
    rows = setup.content.table(table)
    name = printed_name(key, rows[key])
    return name if printed_names(rows).count(name) == 1 else printed_name(key, Entry())


def level_name(setup: Setup, level: str, table: str | None = None) -> str:
    """A hero, scenario or other level by its printed name."""
    for each in [*filter(None, [table]), *setup.content.table_models()]:
        if level in setup.content.table(each):
            return f"seat {level}" if each == "seats" else _distinct_name(setup, each, level)
    return printed_name(level, Entry())


def factor_level(setup: Setup, factor: str, level: str) -> str:
    if factor in setup.game.factors:
        return level_name(setup, level, setup.game.factors[factor].table)
    return {SEAT: f"seat {level}", "players": f"{level} player{'s' * (level != '1')}"}.get(factor, level)


def part_name(setup: Setup, key: str) -> str:
    table, _, row = key.partition(".")
    return f"{_distinct_name(setup, table, row)} ({words(table)})"


def side_name(setup: Setup, side: int) -> str:
    seats = [str(seat + 1) for seat in setup.sides[side]]
    if len(setup.sides) == 1:
        return "the team"
    return f"seat {seats[0]}" if len(seats) == 1 else f"the team in seats {'+'.join(seats)}"


def owner_name(setup: Setup, metric: Metric) -> str:
    """Whose figure a metric is."""
    if metric.by == SEAT:
        seat = int(metric.level or 1) - 1
        return side_name(setup, setup.rules.side[seat]) if metric.name == "win" else f"seat {seat + 1}"
    if metric.level is None:
        told = next(order.help for order in setup.game.orders if order.column == metric.by).rstrip(".")
        return told[:1].lower() + told[1:]
    factor = setup.game.factors.get(metric.by or "")
    return level_name(setup, metric.level, factor.table if factor else None)


def metric_name(setup: Setup, metric: Metric) -> str:
    if metric.name == "ending":
        return f"the share of games that end with {metric.level}"
    statistic = metric.statistic or MEAN
    what = {MARGIN: "margin of victory"}.get(
        metric.name, "number of " * (metric.name in LENGTHS) + words(metric.name)
    )
    noun = (
        f"{what} that {statistic[1:]}% of games stay within"
        if statistic.startswith("p")
        else f"{statistic} {what}"
    )
    noun = NOUNS.get(metric.name, noun)
    if metric.by and metric.level is None:
        return f"the {noun} of {owner_name(setup, metric)}"
    return f"{owner_name(setup, metric)}'s {noun}" if metric.by else f"the {noun}"


def metric_axis(setup: Setup, metric: Metric) -> str:
    return capital(metric_name(setup, metric).removeprefix("the ")) + " (%)" * metric.is_rate


def changes_told(setup: Setup, changes: Sequence[Change]) -> str:
    """As in "extra power to 120 for seat 2 and 190 for seat 3"."""
    by_column: dict[str, list[str]] = {}
    for each in changes:
        column, whose = each.key + each.operator[:-1], ""
        if each.operator == "=" and "*" not in each.key and each.key.partition(".")[0] not in SETUP_KEYS:
            place = places(setup.content, each.key)[0]
            table, row, *_ = place
            column = (
                f"the number in {numeral_told(setup.content, place)!r}"
                if is_numeral(place)
                else words(place[-1])
            )
            whose = f" for {level_name(setup, row, table)}" if table != "options" else ""
        by_column.setdefault(column, []).append(f"{each.value:,}{whose}")
    return ", and ".join(
        f"{column} to {listing(values, len(values))}" for column, values in by_column.items()
    )
