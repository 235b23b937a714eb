"""A game's words: the phrases of its triggers, conditions, costs, effects and terms.

A pattern is words and slots, such as `deal {amount} damage [to {target}]`:

- `card/cards` is either word, and `[...]` may be left out.
- `{number}` is a whole number; `{block}` is `(effects)`; `{ability}` is `[trigger: effects]`;
  `{condition}` is `{a condition}`. The last three give the index of a node or an ability.
- A slot named after a group of `terms` gives that term's node, and `{filter*}` or `{filter+}` the
  first of a linked list. A term may hold further slots, but may not begin with its own group.
- A slot named after a group of `words` gives that word's value. Any other slot is a name from the
  content, such as `{card}`, and gives its index in the list that the compiler was given.
- Slots fill the node's fields `a` to `e` in order. `{c=target}` picks the field, and `{a=1}` sets
  one without reading a word. A slot that is left out is 0, or -1 for a name.
"""

import difflib
import re
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any, NamedTuple

from evenodds.errors import InputError, nearest, squash

FIELDS = "abcde"
NESTED = {"block": "effects", "ability": "ability", "condition": "guard"}
Patterns = Mapping[Any, str | Sequence[str]]


class Slot(NamedTuple):
    field: str
    kind: str
    repeat: str  # "", "*" or "+"


class Form(NamedTuple):
    """A pattern with its optional parts decided."""

    op: int
    items: tuple[frozenset[str] | Slot, ...]
    preset: dict[str, int]


class Phrase(NamedTuple):
    """A phrase that was read. A slot holds a number, a phrase, a list of phrases or a parse tree."""

    op: int
    slots: dict[str, Any]


@dataclass(frozen=True, eq=False)
class Need:
    """Words that stand for nothing unless something has come before them. Each list is of enum members."""

    words: Sequence[Any]
    reason: str  # shown when the need is not met
    after: Sequence[Any] = ()  # the triggers, costs and effects that meet it from there on
    inside: Sequence[Any] = ()  # the effects that meet it in their own slots and blocks
    lost_inside: Sequence[Any] = ()  # the effects whose block is played at another moment


@dataclass(frozen=True, eq=False)
class Vocabulary:
    """Each mapping goes from a member of the game's own enum (from 1) to one pattern or several."""

    triggers: Patterns
    effects: Patterns
    conditions: Patterns = field(default_factory=dict)
    costs: Patterns = field(default_factory=dict)
    terms: Mapping[str, Patterns] = field(default_factory=dict)
    words: Mapping[str, Mapping[str, int]] = field(default_factory=dict)
    needs: Sequence[Need] = ()
    largest: int = 32_767  # number in a phrase; a node holds no more than this default

    @cached_property
    def groups(self) -> dict[str, dict[Any, Sequence[str]]]:
        clauses = {
            "trigger": self.triggers,
            "test": self.conditions,
            "cost": self.costs,
            "effect": self.effects,
        }
        return {
            group: {op: [each] if isinstance(each, str) else each for op, each in patterns.items()}
            for group, patterns in {**clauses, **self.terms}.items()
        }

    @cached_property
    def forms(self) -> dict[str, dict[str | None, list[Form]]]:
        """Each group's forms by their first word; those that begin with a slot are under None."""
        found: dict[str, dict[str | None, list[Form]]] = {}
        for group, patterns in self.groups.items():
            by_word = found[group] = {None: []}
            for op, alternatives in patterns.items():
                for form in (form for pattern in alternatives for form in self._expand(op, pattern)):
                    opening = form.items[0]
                    for word in opening if isinstance(opening, frozenset) else [None]:
                        by_word.setdefault(word, []).append(form)
        return found

    def is_name(self, kind: str) -> bool:
        return kind != "number" and not any(kind in each for each in (NESTED, self.terms, self.words))

    def _expand(self, op: int, pattern: str) -> list[Form]:
        tokens = re.findall(r"[\[\]]|[^\s\[\]]+", pattern)
        free = [name for name in FIELDS if f"{{{name}=" not in pattern]
        preset: dict[str, int] = {}
        levels: list[list[tuple[Any, ...]]] = [[()]]
        for token in tokens:
            if token == "[":
                levels.append([()])
            elif token == "]":
                optional = [*levels.pop(), ()]
                levels[-1] = [before + after for before in levels[-1] for after in optional]
            else:
                item: Any = frozenset(token.lower().split("/"))
                if slot := re.fullmatch(r"\{(?:(\w)=)?(.+?)([*+]?)\}", token):
                    item = Slot(slot[1] or free.pop(0), slot[2], slot[3])
                    preset[item.field] = -1 if self.is_name(item.kind) and not _is_number(item.kind) else 0
                levels[-1] = [(*before, item) for before in levels[-1]]
        forms = []
        for items in levels[0]:
            fixed = [item for item in items if isinstance(item, Slot) and _is_number(item.kind)]
            read = tuple(item for item in items if item not in fixed)
            forms.append(Form(op, read, preset | {item.field: int(item.kind) for item in fixed}))
        return forms


def _is_number(word: str) -> bool:
    return re.fullmatch(r"[+-]?[0-9]{1,18}", word) is not None


class Reader:
    """Reads one phrase: a list of lower-case words and of parse trees for its bracketed parts."""

    def __init__(
        self, vocabulary: Vocabulary, names: Mapping[str, Mapping[str, int]], items: Sequence[Any]
    ) -> None:
        self.vocabulary, self.names, self.items = vocabulary, names, items
        self.found: dict[tuple[str, int], dict[int, Phrase]] = {}
        self.furthest, self.expected = 0, set[str]()

    def read(self, group: str) -> Phrase:
        ends = self._phrases(group, 0)
        if len(self.items) in ends:
            return ends[len(self.items)]
        said = " ".join(each if isinstance(each, str) else "(...)" for each in self.items)
        patterns = [each for alternatives in self.vocabulary.groups[group].values() for each in alternatives]
        close = difflib.get_close_matches(said, patterns, n=1, cutoff=0)
        hint = f"The nearest is {close[0]!r}." if close else "This game has none."
        if (
            0 < self.furthest < len(self.items)
            and self.expected
            and isinstance(self.items[self.furthest], str)
        ):
            word = self.items[self.furthest]
            hint = f"It goes wrong at {word!r}. {nearest(word, sorted(self.expected))} {hint}"
        raise InputError(f"{said!r} is not a known {'condition' if group == 'test' else group}. {hint}")

    def _missed(self, at: int, expected: Any) -> None:
        if at > self.furthest:
            self.furthest, self.expected = at, set()
        if at == self.furthest:
            self.expected.update(expected)

    def _word(self, at: int) -> str:
        return self.items[at] if at < len(self.items) and isinstance(self.items[at], str) else ""

    def _phrases(self, group: str, start: int) -> dict[int, Phrase]:
        """The group's phrases from `start`, by where they end. The first pattern to fit wins."""
        if (group, start) not in self.found:
            ends = self.found[group, start] = {}
            forms = self.vocabulary.forms[group]
            if self._word(start) not in forms:
                self._missed(start, filter(None, forms))
            for form in forms.get(self._word(start), []) + forms[None]:
                for end, slots in list(self._rest(form.items, start)):
                    ends.setdefault(end, Phrase(form.op, form.preset | slots))
        return self.found[group, start]

    def _rest(self, items: tuple[Any, ...], at: int) -> Iterator[tuple[int, dict[str, Any]]]:
        if not items:
            yield at, {}
        elif isinstance(items[0], Slot):
            slot = items[0]
            for after, value in self._list(slot, at) if slot.repeat else self._values(slot.kind, at):
                for end, slots in self._rest(items[1:], after):
                    yield end, {slot.field: value, **slots}
        elif self._word(at) in items[0]:
            yield from self._rest(items[1:], at + 1)
        else:
            self._missed(at, items[0])

    def _list(self, slot: Slot, start: int) -> list[tuple[int, list[Phrase]]]:
        reached: dict[int, list[Phrase]] = {start: []}
        for at in range(start, len(self.items)):
            if at in reached:
                for end, phrase in self._phrases(slot.kind, at).items():
                    reached.setdefault(end, [*reached[at], phrase])
        return [
            (end, found)
            for end, found in sorted(reached.items(), reverse=True)
            if found or slot.repeat == "*"
        ]

    def _values(self, kind: str, at: int) -> Iterator[tuple[int, Any]]:
        word = self._word(at)
        if kind in self.vocabulary.terms:
            yield from list(self._phrases(kind, at).items())
        elif kind in NESTED:
            if at < len(self.items) and getattr(self.items[at], "data", None) == NESTED[kind]:
                yield at + 1, self.items[at]
        elif kind == "number":
            if _is_number(word):
                if abs(int(word)) > self.vocabulary.largest:
                    raise InputError(
                        f"{word} is too large for an effect; the limit is {self.vocabulary.largest:,}."
                    )
                yield at + 1, int(word)
            else:
                self._missed(at, ["a whole number"])
        elif kind in self.vocabulary.words:
            if word in self.vocabulary.words[kind]:
                yield at + 1, int(self.vocabulary.words[kind][word])
            else:
                self._missed(at, self.vocabulary.words[kind])
        elif word and squash(word) in self.names[kind]:
            yield at + 1, self.names[kind][squash(word)]
        else:
            self._missed(at, self.names[kind])
