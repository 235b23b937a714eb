"""A game's numbers as a designer sees them: options, and tables of named rows."""

import re
from collections.abc import Mapping
from dataclasses import dataclass
from functools import cache
from typing import Any, Literal, get_args, get_origin

from pydantic import BaseModel, ConfigDict, Field, model_validator
from pydantic.fields import FieldInfo

from evenodds.errors import find

Source = Literal["rulebook", "public", "stand-in", "user"]
STAND_IN: Source = "stand-in"
REQUIRED: Any = ...
PROVENANCE = ("source", "sources")


@dataclass(frozen=True)
class Notes:
    low: float | None = None
    high: float | None = None
    step: float = 1
    source: Source | None = None
    ruling: bool = False
    plausible: tuple[float, float] | None = None
    together: bool = False


def setting(
    default: Any,
    help: str,
    low: float | None = None,
    high: float | None = None,
    *,
    step: float = 1,
    source: Source | None = None,
    ruling: bool = False,
    plausible: tuple[float, float] | None = None,
    together: bool = False,
) -> Any:
    """Declare an option, or a column of a table. `default` is REQUIRED if there is none.

    `step` is the smallest change that could be printed, or 0 for a number that is only a label.
    `ruling` marks a true/false or `Literal` option that reads the rules another way.
    `source` is for an option whose value is a stand-in.
    `plausible` is a stand-in's range: as values for an option, and as multiples of the value for a
    column, where it is a half to one and a half unless stated.
    `together` marks a list that is seldom meant to have one item, such as a squad.
    """
    field = Field(default, description=help, ge=low, le=high)
    field.metadata.append(Notes(low, high, step, source, ruling, plausible, together))
    return field


def notes(field: FieldInfo) -> Notes:
    return next((each for each in field.metadata if isinstance(each, Notes)), Notes())


class Values(BaseModel):
    """Flat values, each of which fits a spreadsheet cell: a number, a flag, text or a tuple of those."""

    model_config = ConfigDict(extra="forbid", frozen=True, defer_build=True, allow_inf_nan=False)

    sources: dict[str, Source] = setting({}, "Values that come from elsewhere than the rest: cost=user.")

    @model_validator(mode="before")
    @classmethod
    def _as_typed(cls, given: Any) -> Any:
        if not isinstance(given, Mapping):
            return given
        kinds = _annotations(cls)
        return {name: _typed(value, kinds.get(name)) for name, value in given.items()}

    def source_of(self, name: str) -> Source | None:
        return self.sources.get(name) or notes(type(self).model_fields[name]).source

    def stand_ins(self) -> list[str]:
        return [name for name in value_fields(type(self)) if self.source_of(name) == STAND_IN]


@cache
def _annotations(model: type[Values]) -> dict[str, Any]:
    return {name: field.annotation for name, field in model.model_fields.items()}


def _items(text: str) -> list[str]:
    return [each for each in map(str.strip, re.split(r"[,;\n]", text)) if each]


def _typed(value: Any, kind: Any) -> Any:
    """Read what a person types in a cell or after `--set`."""
    if kind in (int, float) and isinstance(value, bool):
        return str(value).lower()  # to be refused, where pydantic would count it as 0 or 1
    if kind in (int, bool, float) and not isinstance(value, str):
        return value
    origin = get_origin(kind)
    if origin is tuple:
        if isinstance(value, str):
            value = _items(value)
        return [
            _typed(each, get_args(kind)[0])
            for each in (value if isinstance(value, list | tuple) else [value])
        ]
    if origin is dict and isinstance(value, str):
        pairs = (each.partition("=") for each in _items(value))
        return {name.strip().lower(): _typed(text, get_args(kind)[1]) for name, _, text in pairs}
    if origin is Literal and isinstance(value, str):
        return find(value, map(str, get_args(kind))) or value
    if kind is str and isinstance(value, int | float) and not isinstance(value, bool):
        return str(value)
    return value.strip() if isinstance(value, str) else value


class Options(Values):
    """A game's options. A subclass declares these two again, with its own defaults and limits."""

    players: int = setting(2, "Seats at the table.", 1, 8)
    max_rounds: int = setting(1000, "A game still going after this many rounds is unfinished.", 1, 1_000_000)


class Entry(Values):
    """A row of a table. Its key is what options and effects call it."""

    name: str = setting("", "The name as printed, if that is not just the key with capitals.")
    source: Source = setting("user", "Where the values are from: rulebook, public, stand-in or user.")

    def source_of(self, name: str) -> Source | None:
        """A value that is left at its column's default is nobody's guess."""
        field = type(self).model_fields[name]
        stated = field.is_required() or getattr(self, name) != field.default
        return self.sources.get(name) or (self.source if stated and name != "enabled" else None)

    def stand_ins(self) -> list[str]:
        if STAND_IN not in (self.source, *self.sources.values()):
            return []
        return [name for name in super().stand_ins() if name != "name"]


class Part(Entry):
    """A card or power that can be switched off, to see what it is worth."""

    enabled: bool = setting(True, "When false, it keeps its place and does nothing.")


class Content(BaseModel):
    """A subclass narrows `options` and adds a field `dict[str, SomeEntry]` for each table."""

    model_config = ConfigDict(extra="forbid", frozen=True, defer_build=True)

    options: Options

    @classmethod
    def table_models(cls) -> dict[str, type[Entry]]:
        return {
            name: get_args(field.annotation)[1]
            for name, field in cls.model_fields.items()
            if name != "options"
        }

    @classmethod
    def options_model(cls) -> type[Options]:
        model: Any = cls.model_fields["options"].annotation
        return model  # type: ignore[no-any-return]

    def table(self, name: str) -> dict[str, Entry]:
        rows: dict[str, Entry] = getattr(self, name)
        return rows


def value_fields(model: type[Values]) -> tuple[str, ...]:
    return tuple(name for name in model.model_fields if name not in PROVENANCE)


@cache
def text_fields(model: type[Values]) -> tuple[str, ...]:
    """The columns that could hold an ability."""
    return tuple(name for name in value_fields(model) if _annotations(model)[name] is str and name != "name")


def printed_name(key: str, row: Entry) -> str:
    return row.name or (key.replace("-", " ").title() if re.fullmatch(r"[a-z0-9-]+", key) else key)


def printed_names(table: Mapping[str, Entry]) -> list[str]:
    return [printed_name(key, row) for key, row in table.items()]
