"""What a game declares. Every command, study and page works from these declarations alone."""

import tomllib
from collections.abc import Callable, Collection, Mapping, Sequence
from dataclasses import dataclass, field
from enum import IntEnum
from functools import cached_property
from pathlib import Path
from typing import Any, NamedTuple, cast

import numpy as np

from evenodds.engine.compiling import kernel
from evenodds.engine.content import Content
from evenodds.engine.editing import Changes, change, overlay
from evenodds.engine.records import fill, layout, new_array
from evenodds.engine.slips import blamed
from evenodds.engine.state import Row, Rules, State
from evenodds.engine.strategy import Strategy
from evenodds.errors import InputError, match

Names = Mapping[str, Sequence[str]]
Array = np.ndarray[Any, Any]


@dataclass(frozen=True)
class Column:
    """A field that the game adds to its result row. One that holds a number is also a metric.

    With `names`, the field indexes that list from `pack`, and -1 is none. With `per`, it is a `Vec`
    with an entry for each "seat", or for each name in that list, and gives a column for each. An
    entry may itself be a `Vec` of names, such as a squad.
    """

    help: str
    names: str | None = None
    per: str | None = None


@dataclass(frozen=True)
class Factor:
    """Something that `matchups` rates: a hero, a scenario, a villain.

    Either the game draws the levels itself under the options `mixed`, and reports them in the
    result column that has the factor's name; or `pin(content, levels)` gives the options that set
    one level (for a per-seat factor: one for each seat that has it), and `levels(content)` lists them.
    """

    per_seat: bool
    mixed: Mapping[str, Any] | None = None
    pin: Callable[[Any, Sequence[str]], Mapping[str, Any]] | None = None
    levels: Callable[[Any], Sequence[str]] | None = None
    table: str | None = None  # a change to a row of this table is a change to that level
    pooled: Callable[[Any, str], str] | None = (
        None  # (content, pinned level): the name that it is rated under
    )
    reported: bool = True  # false leaves it to `matchups`


@dataclass(frozen=True)
class Lever:
    """A number that a designer could print as a fix. `aim` is "seats", "difficulty" or a factor."""

    key: str  # wildcards allowed
    low: float
    high: float
    step: float
    aim: str


@dataclass(frozen=True)
class Tally:
    """Counts events of one kind by their `a`, and sums their `b`. One tally to a kind of event."""

    event: int
    bins: int | str  # how many values `a` takes, or the list of names that it indexes
    help: str
    always: bool = False  # `run` collects it for `summary`; otherwise only reports and studies do


class Tallied(NamedTuple):
    counts: Array
    totals: Array


@dataclass(frozen=True)
class Parts:
    """A table of `Part` rows. `used` names a tally of their use, over names "row" or "table.row"."""

    table: str
    used: str | None = None
    drawn: bool = False  # from a deck that rivals share: its draw is reported even when it is off
    held: str | None = None  # a tally of its draws, where a draw is not always a use
    chosen: bool = True  # its use is a player's choice, so that one side can be denied it

    def reported(
        self, tally: str | None, row: str, game: "Game", content: Any, names: Names
    ) -> tuple[int, int] | None:
        """The kind of event that a tally counts, and the row's number in it."""
        if not tally:
            return None
        event, bins = game.tallies[tally].event, game.tallies[tally].bins
        known = list(names[bins] if isinstance(bins, str) else content.table(self.table))
        return next(
            ((event, known.index(each)) for each in (f"{self.table}.{row}", row) if each in known), None
        )


@dataclass(frozen=True)
class Order:
    """A meaning of "going first" other than the seat: the result column with the seat that holds it."""

    column: str
    help: str
    options: Mapping[str, Any] = field(default_factory=dict)  # those that assign it at random


class Observed(NamedTuple):
    """What a game's summary and pictures draw on."""

    content: Any
    names: Names
    games: int
    tallies: Mapping[str, Tallied]
    stretches: Sequence["Observed"] = ()  # the same games in a few parts, which show how much is chance


@kernel
def _nothing_hidden(s: State, rules: Rules, seat: int) -> None:
    pass


@kernel
def _no_more_columns(s: State, rules: Rules, row: Row) -> None:
    pass


@dataclass(frozen=True, eq=False)
class Game:
    """A game: its records, its kernels, its content and what can be asked of it."""

    name: str
    title: str

    state: type[State]
    rules: type[Rules]
    setup: Callable[..., None]  # (s, rules, log): deal, and run to the first decision
    legal: Callable[..., None]  # (s, rules, legal): offer the choices of `s.seat`
    apply: Callable[..., None]  # (s, rules, choice, log): make one, and run to the next decision
    evaluate: Callable[..., float]  # (s, rules, seat): the seat's prospects, from 0 to 1
    choices: type[IntEnum]
    endings: Mapping[Any, str]  # from 1, each a short phrase
    # (s, rules, seat): from the new `s.key`, deal again all that the seat cannot know. The result must
    # not depend on the hidden order that it replaces. The engine has restarted a plug-in's streams.
    redeal: Callable[..., None] = _nothing_hidden
    row: type[Row] = Row
    outcome: Callable[..., None] = _no_more_columns  # (s, rules, row)
    columns: Mapping[str, Column] = field(default_factory=dict)

    content: type[Content] = Content
    folder: Path | None = None  # its content files are read in order of name
    # (content, rules): fill the rules, and return the lists of names that events and columns index.
    pack: Callable[[Any, Any], Names | None] = lambda content, rules: None
    presets: Mapping[str, Mapping[str, Any]] = field(
        default_factory=lambda: {"standard": {}}
    )  # first: default
    in_play: Callable[[Any], Collection[str]] | None = None  # the "table.row"s that this set-up can use
    vocabulary: Any = None  # a `kit.vocabulary.Vocabulary`, for the reference page
    # "deck" or "roster": (content, paths by seat, substitutes) -> the content with those lists in it
    readers: Mapping[str, Callable[[Any, Sequence[Path], Mapping[str, str]], Any]] = field(
        default_factory=dict
    )

    strategies: Mapping[str, Strategy] = field(default_factory=dict)
    # For `rollout` and `search`: "iterations", "depth" (decisions before `evaluate` cuts in), and so on.
    search_defaults: Mapping[str, float] = field(default_factory=dict)
    events: Mapping[Any, str] = field(default_factory=dict)  # "{seat} saves {a:square} for {b}."
    identity: str | None = None  # the per-seat column that narration calls a seat by
    standing: str = "score"  # what STANDING events measure
    margin: str | None = None  # the column with what a lone side had to spare; rivals compare their "score"

    factors: Mapping[str, Factor] = field(default_factory=dict)
    levers: Sequence[Lever] = ()
    parts: Sequence[Parts] = ()
    orders: Sequence[Order] = ()  # the first is what going first usually means
    tallies: Mapping[str, Tally] = field(default_factory=dict)
    alike: Callable[[Any], bool] = lambda content: True  # false when sides play different roles
    # True when the stand-ins were chosen to make the game winnable, so that its difficulty only echoes them.
    circular: Callable[[Any], bool] = lambda content: False
    summary: Callable[[Observed], Mapping[str, Any]] | None = None  # more keys for `run`
    notes: Callable[[Any], Sequence[str]] = lambda content: ()  # shown with every result
    # "module:function" of (figure, observed) -> a title that states the finding, or None to skip it
    pictures: Sequence[str] = ()
    draw_replay: str | None = None  # "module:function" of (figure, content, names, events)

    def __post_init__(self) -> None:
        for given, base in ((self.state, State), (self.rules, Rules), (self.row, Row)):
            if not issubclass(given, base):
                raise InputError(
                    f"{given.__name__} must extend {base.__name__}: class {given.__name__}({base.__name__})."
                )

    @property
    def kernels(self) -> tuple[Callable[..., Any], ...]:
        return self.setup, self.legal, self.apply, self.evaluate, self.redeal, self.outcome

    @property
    def layout(self) -> Any:
        """The ctypes class of its state."""
        return layout(cast(Any, self.state))

    @property
    def redeals(self) -> bool:
        return self.redeal is not _nothing_hidden

    def blank(self) -> Any:
        """Content with default options and no rows."""
        empty: dict[str, Any] = {name: {} for name in self.content.table_models()}
        return self.content.model_construct(options=self.content.options_model()(), **empty)

    @cached_property
    def built_in(self) -> Any:
        """The content as shipped, before any preset. The catalog reads a plug-in's, which may be in sheets."""
        content = self.blank()
        for path in sorted(self.folder.rglob("*.toml")) if self.folder else ():
            content = overlay(content, tomllib.loads(path.read_text("utf-8")), by_user=False)
        return content

    def preset_name(self, preset: str | None) -> str:
        return match(preset, self.presets, f"preset of {self.name}") if preset else next(iter(self.presets))

    def configured(self, preset: str | None = None, changes: Changes | None = None) -> Any:
        return change(change(self.built_in, self.presets[self.preset_name(preset)], by_user=False), changes)

    def packed(self, content: Content) -> tuple[Any, Names]:
        rules, options = new_array(self.rules, 1)[0], content.options  # its spare room costs no memory
        fill(rules, players=options.players, max_rounds=options.max_rounds, side=list(range(options.players)))
        with blamed(self.pack):
            return rules, self.pack(content, rules) or {}

    def stand_ins(self, content: Content) -> list[str]:
        """The dotted keys of the invented values that this set-up rests on."""
        used = self.in_play(content) if self.in_play else None
        return content.options.stand_ins() + [
            f"{table}.{key}.{name}"
            for table in content.table_models()
            for key, row in content.table(table).items()
            if used is None or f"{table}.{key}" in used
            for name in row.stand_ins()
        ]
