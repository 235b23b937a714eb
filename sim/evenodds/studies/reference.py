"""A game's reference page, from its declarations: every option, column, phrase and parameter."""

import re
from collections.abc import Iterable, Iterator, Sequence
from typing import Any

from evenodds.engine.content import notes, value_fields
from evenodds.kit.vocabulary import Vocabulary
from evenodds.runs.setup import Setup
from evenodds.runs.tables import COMMON_COLUMNS
from evenodds.studies.games import allowed
from evenodds.studies.shared.ranges import typed

GROUPS = {"trigger": "Triggers", "test": "Conditions", "cost": "Costs", "effect": "Effects"}
FILLERS = {"number": "2", "block": "(nothing)", "ability": "[TRIGGER: EFFECT]", "condition": "{CONDITION}"}
LONGEST_EXAMPLE = 60


def _code(value: Any) -> str:
    return f"`{' '.join(typed(value).split())}`" if typed(value) else ""


def _table(
    title: str, headings: Sequence[str], rows: Iterable[Sequence[Any]], level: int = 2
) -> Iterator[str]:
    lines = ["| " + " | ".join(str(cell).replace("|", r"\|") for cell in row) + " |" for row in rows]
    if lines:
        yield from (
            f"\n{'#' * level} {title}\n",
            f"| {' | '.join(headings)} |",
            "|" + "---|" * len(headings),
            *lines,
        )


def example(setup: Setup, words: Vocabulary, pattern: str) -> str:
    """The pattern without its optional parts, and with the simplest phrase in each slot."""

    def filled(slot: re.Match[str]) -> str:
        kind = slot[1]
        if slot[2] == "*" or re.fullmatch(r"-?\d+", kind):
            return ""
        if kind in words.terms:
            simplest = min(
                (each for group in words.groups[kind].values() for each in group),
                key=lambda each: (each != "{number}", each.count("{")),
            )
            return example(setup, words, simplest)
        table = next(
            (name for name in setup.content.table_models() if name.startswith(kind.rstrip("y"))), None
        )
        known = words.words.get(kind) or (setup.content.table(table) if table else ())
        return FILLERS.get(kind) or next(iter(known), kind.upper())

    while (shorter := re.sub(r"\[[^\[\]]*\]", "", pattern)) != pattern:
        pattern = shorter
    return " ".join(re.sub(r"\{(?:\w=)?(.+?)([*+]?)\}", filled, re.sub(r"\S+/", "", pattern)).split())


def _lines(setup: Setup) -> Iterator[str]:
    game, content = setup.game, setup.content
    yield f"# {game.title}: reference\n\nWritten by `evenodds export {game.name} FILE.md`."
    fields = type(content.options).model_fields
    options = [
        (
            _code(name),
            _code(getattr(content.options, name)),
            allowed(fields[name]),
            f"{'Ruling. ' * notes(fields[name]).ruling}{fields[name].description}",
        )
        for name in value_fields(type(content.options))
    ]
    yield from _table("Options", ("Option", "Default", "Allowed", "Meaning"), options)
    levers = [
        (_code(each.key), f"{each.low} to {each.high}, by {each.step}", each.aim) for each in game.levers
    ]
    yield from _table("Levers", ("Key", "Range", "Evens out"), levers)
    for table, model in content.table_models().items():
        rows = []
        for name in value_fields(model):
            field = model.model_fields[name]
            values = (getattr(row, name) for row in content.table(table).values())
            shown = next(
                (each for each in values if each != field.default and len(typed(each)) < LONGEST_EXAMPLE),
                "" if field.is_required() else field.default,
            )
            rows.append(
                (
                    _code(name),
                    "required" if field.is_required() else _code(field.default),
                    allowed(field),
                    _code(shown),
                    field.description,
                )
            )
        yield from _table(f"Table `{table}`", ("Column", "Default", "Allowed", "Example", "Meaning"), rows)
    if words := game.vocabulary:
        for group, patterns in words.groups.items():
            phrases = [
                (_code(each), _code(example(setup, words, each)))
                for forms in patterns.values()
                for each in forms
            ]
            yield from _table(GROUPS.get(group, f"Slot `{group}`"), ("Pattern", "Example"), phrases)
        yield from _table(
            "Slots of one word",
            ("Slot", "Words"),
            [(_code(kind), ", ".join(each)) for kind, each in words.words.items()],
        )
    columns = [(_code(name), help) for name, help in COMMON_COLUMNS.items()]
    columns += [
        (_code(name + {None: "", "seat": "_N"}.get(each.per, "_NAME")), each.help)
        for name, each in game.columns.items()
    ]
    yield from _table("Result columns", ("Column", "Meaning"), columns)
    for name, strategy in game.strategies.items():
        weights = [
            (_code(key), f"{each.default:g}", f"{each.low} to {each.high}", each.help)
            for key, each in strategy.parameters.items()
        ]
        yield from _table(f"Strategy `{name}`", ("Parameter", "Default", "Allowed", "Meaning"), weights)


def reference(setup: Setup) -> str:
    return "\n".join(_lines(setup)) + "\n"
