"""Refusing a word where it would stand for nothing, such as "that much" under a trigger with no amount."""

from collections.abc import Callable, Iterable
from typing import Any

from lark import Tree

from evenodds.errors import InputError
from evenodds.kit.vocabulary import Need, Phrase, Vocabulary

Met = frozenset[Need]


def _among(word: Any, words: Iterable[Any]) -> bool:
    """Members of two enums may have one number."""
    return any(word is each for each in words)


class NeedsCheck:
    """Follows a line in the order that it is played. A need is met if it is met on any way there."""

    def __init__(self, vocabulary: Vocabulary, read: Callable[[Tree[Any]], Phrase]) -> None:
        self.vocabulary, self.read = vocabulary, read

    def line(self, tree: Tree[Any], trigger: int | None) -> None:
        """`trigger` is that of a line that names none."""
        needs = self.vocabulary.needs
        if needs:
            implied = next((each for each in self.vocabulary.triggers if each == trigger), None)
            met = frozenset(need for need in needs if _among(implied, need.after))
            self._follow(tree, frozenset() if tree.data == "ability" else met)

    def _follow(self, tree: Tree[Any], met: Met) -> Met:
        parts = [part for part in tree.children if isinstance(part, Tree)]
        match tree.data:
            case "effect" if [str(part).lower() for part in tree.children] == ["nothing"]:
                return met
            case "trigger" | "test" | "cost" | "effect":
                return self._phrase(self.read(tree), met)
            case "when":
                self._follow(parts[0], met)
                return met.union(*(self._follow(part, met) for part in parts[1:]))
            case "either":
                return met.union(*(self._follow(part, met) for part in parts))
        for part in parts:
            met = self._follow(part, met)
        return met

    def _phrase(self, phrase: Phrase, met: Met) -> Met:
        word, needs = phrase.op, self.vocabulary.needs
        for need in needs:
            if need not in met and _among(word, need.words):
                raise InputError(need.reason)
        inside = frozenset(
            need
            for need in needs
            if _among(word, need.inside) or (need in met and not _among(word, need.lost_inside))
        )
        for value in phrase.slots.values():
            for each in value if isinstance(value, list) else [value]:
                if isinstance(each, Phrase):
                    self._phrase(each, inside)
                elif isinstance(each, Tree):
                    added = self._follow(each, inside) - inside
                    met |= {need for need in added if not _among(word, need.lost_inside)}
        return met | {need for need in needs if _among(word, need.after)}
