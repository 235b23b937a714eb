"""Compiles ability lines into the nodes and abilities of a rules record."""

from collections.abc import Iterable, Mapping, Sequence
from functools import lru_cache
from typing import Any

from lark import Tree

from evenodds.engine.editing import ContentError
from evenodds.engine.records import Vec
from evenodds.errors import InputError, squash
from evenodds.kit.grammar import lines, parse
from evenodds.kit.needs import NeedsCheck
from evenodds.kit.programs import END, FAILS, Control, Script
from evenodds.kit.vocabulary import Phrase, Reader, Vocabulary

MAX_REPEATS = 20


@lru_cache(maxsize=64)
def _known(
    vocabulary: Vocabulary, names: tuple[tuple[str, tuple[str, ...]], ...]
) -> tuple[Any, dict[Any, Phrase]]:
    """Name indexes, and the phrases read so far: the variants of a study share both."""
    indexes = {
        kind: {squash(name): index for index, name in reversed(list(enumerate(each)))} for kind, each in names
    }
    return indexes, {}


class Compiler:
    """Fills `rules.nodes` and `rules.abilities`. `names` has a list for each name slot, such as "card"."""

    def __init__(
        self, vocabulary: Vocabulary, rules: Any, names: Mapping[str, Iterable[str]] | None = None
    ) -> None:
        self.vocabulary, self.rules = vocabulary, rules
        self.names, self._read = _known(
            vocabulary, tuple((kind, tuple(each)) for kind, each in (names or {}).items())
        )
        self.origins = [""]  # the place of each node: return it from `pack` as the names "node"
        self.ability_count = 1
        self._effects: list[int] = []
        self.problems: list[str] = []
        self._where, self._owner = "", 0
        self._needs = NeedsCheck(vocabulary, self._phrase_of)

    def script(
        self, script: Script, text: str, where: str, owner: int = 0, default_trigger: int | None = None
    ) -> None:
        """Compile a card's abilities. A line with no trigger gets `default_trigger`.

        `where` is the cell's dotted key. Problems are collected until `finish`.
        """
        self._where, self._owner = where, owner
        script.first = script.end = self._reserve(len(lines(text)))
        for line in lines(text):
            try:
                tree = parse(line)
                if tree.data != "ability" and default_trigger is None:
                    raise InputError(f"{line!r} needs a trigger and a colon before its effects.")
                self._ability(script.end, tree, default_trigger or 0)
                self._needs.line(tree, default_trigger)
                script.triggers |= 1 << self.rules.abilities[script.end].trigger
            except (InputError, RecursionError) as error:
                self._problem(error)
            script.end += 1

    def program(self, text: str, where: str, trigger: int | None = None) -> int:
        """Compile effects that name no trigger, and return their first node (END for no text).

        `trigger` is the moment at which the game plays them, if it is one of the vocabulary's.
        """
        self._where, first, trees = where, END, list[Any]()
        for line in reversed(lines(text)):
            try:
                tree = parse(line)
                if tree.data == "ability":
                    raise InputError(f"{line!r} has a trigger, and only effects belong here.")
                first = self._effect(tree, first)
                trees.insert(0, tree)
            except (InputError, RecursionError) as error:
                self._problem(error)
        try:
            self._needs.line(Tree("effects", trees), trigger)
        except InputError as error:
            self._problem(error)
        return first

    def index_listeners(self, first_listener: Vec[int]) -> None:
        """Link the abilities of each trigger in order, from `first_listener[trigger]`."""
        for index in range(self.ability_count - 1, 0, -1):
            ability = self.rules.abilities[index]
            ability.next_listener, first_listener[ability.trigger] = first_listener[ability.trigger], index

    def effect_nodes(self, first: int = 1) -> list[int]:
        """The game's own effects from this node on, for checks that a pattern cannot express."""
        return [at for at in self._effects if at >= first]

    def finish(self) -> Sequence[str]:
        """Refuse all the cards that could not be read, or return `origins`."""
        if self.problems:
            raise ContentError(self.problems)
        return self.origins

    def _problem(self, error: Exception) -> None:
        if isinstance(error, ContentError):
            raise error
        message = "its effects are nested too deeply." if isinstance(error, RecursionError) else error
        self.problems.append(f"{self._where}: {message}")

    def _full(self, what: str, limit: int) -> ContentError:
        return ContentError(
            [*self.problems, f"{self._where}: the content has over {limit:,} {what}, the game's limit."]
        )

    def _reserve(self, count: int) -> int:
        first, self.ability_count = self.ability_count, self.ability_count + count
        if self.ability_count > len(self.rules.abilities):
            raise self._full("abilities", len(self.rules.abilities) - 1)
        return first

    def _ability(self, index: int, tree: Tree[Any], default_trigger: int = 0) -> int:
        ability = self.rules.abilities[index]
        ability.owner = self._owner
        if tree.data == "ability":
            trigger, condition, costs, tree = tree.children
            ability.when = self._phrase(trigger)
            ability.condition = self._condition(condition, END, FAILS) if condition else END
            for cost in reversed(costs.children if costs else []):
                ability.cost = self._phrase(cost, ability.cost)
        else:
            ability.when = self._node(default_trigger)
        ability.trigger = self.rules.nodes[ability.when].op
        ability.effect = self._effect(tree, END)
        return index

    def _effect(self, tree: Tree[Any], then: int) -> int:
        """Programs are built from their end: each node is made knowing what follows it."""
        parts = tree.children
        match tree.data:
            case "effects" | "block":
                for part in reversed(parts):
                    then = self._effect(part, then)
                return then
            case "when":
                condition, holds, *otherwise = filter(None, parts)
                other = self._effect(otherwise[0], then) if otherwise else then
                test = self._condition(condition, END, FAILS)
                return self._node(Control.IF, self._effect(holds, then), other, a=test, b=then)
            case "may" | "either":
                declined = tree.data == "may" and self._node(
                    Control.BRANCH, self._node(Control.NOTHING, then), a=1
                )
                branch = declined or END
                for part in reversed(parts):
                    branch = self._node(Control.BRANCH, self._effect(part, then), branch)
                return self._node(Control.EITHER, then, a=branch, b=then)
            case "repeat":
                times, block = str(parts[0]), parts[1]
                if not (times.isdecimal() and 1 <= int(times) <= MAX_REPEATS):
                    raise InputError(f"repeat takes a number from 1 to {MAX_REPEATS}, not {times!r}.")
                for _ in range(int(times)):
                    then = self._effect(block, then)
                return then
        if [str(part).lower() for part in parts] == ["nothing"]:
            return self._node(Control.NOTHING, then)
        self._effects.append(self._phrase(tree, then))
        return self._effects[-1]

    def _condition(self, tree: Tree[Any], holds: int, fails: int) -> int:
        parts = tree.children
        match tree.data:
            case "any":
                return self._condition(parts[0], holds, self._condition(parts[1], holds, fails))
            case "both":
                return self._condition(parts[0], self._condition(parts[1], holds, fails), fails)
            case "negation":
                return self._condition(parts[0], fails, holds)
        return self._phrase(tree, holds, fails)

    def _phrase(self, tree: Tree[Any], then: int = END, other: int = END) -> int:
        return self._emit(self._phrase_of(tree), then, other)

    def _phrase_of(self, tree: Tree[Any]) -> Phrase:
        group = str(tree.data)
        items = tuple(part.lower() if isinstance(part, str) else part for part in tree.children)
        if (group, items) not in self._read:
            self._read[group, items] = Reader(self.vocabulary, self.names, items).read(group)
        return self._read[group, items]

    def _emit(self, phrase: Phrase, then: int = END, other: int = END) -> int:
        return self._node(
            phrase.op, then, other, **{name: self._slot(value) for name, value in phrase.slots.items()}
        )

    def _slot(self, value: Any) -> int:
        if isinstance(value, int):
            return value
        if isinstance(value, Phrase):
            return self._emit(value)
        if isinstance(value, list):
            first = END
            for phrase in reversed(value):
                first = self._emit(phrase, first)
            return first
        if value.data == "ability":
            return self._ability(self._reserve(1), value)
        return (
            self._condition(value.children[0], END, FAILS)
            if value.data == "guard"
            else self._effect(value, END)
        )

    def _node(self, op: int, then: int = END, other: int = END, **slots: int) -> int:
        index = len(self.origins)
        if index >= len(self.rules.nodes):
            raise self._full("phrases in its effects", len(self.rules.nodes) - 1)
        self.origins.append(self._where)
        node = self.rules.nodes[index]
        node.op, node.next, node.other = op, then, other
        for name, value in slots.items():
            setattr(node, name, value)
        return index
