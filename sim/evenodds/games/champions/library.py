"""Compiling the abilities of all the cards. Variants and runs that change no card's text share the result."""

import ctypes
import re
from bisect import bisect
from collections.abc import Collection, Sequence
from functools import lru_cache
from pathlib import Path
from typing import NamedTuple

from evenodds import errors, kit
from evenodds.engine import cache
from evenodds.engine.primitives import copy
from evenodds.engine.records import Vec, address, as_numpy, layout, new, signature
from evenodds.games.champions.roster import queue_of
from evenodds.games.champions.state import ChampionsRules, Face
from evenodds.games.champions.terms import (
    IDENTITY,
    Do,
    Filter,
    Kind,
    Label,
    Mode,
    Stat,
    Target,
    Trigger,
    Watch,
)
from evenodds.games.champions.vocabulary import VOCABULARY
from evenodds.kit.compiler import Compiler
from evenodds.kit.grammar import lines
from evenodds.kit.programs import Ability, Control, Node, Script
from evenodds.kit.walking import steps_of

LABELS: dict[int, int] = {Do.ATTACK: Label.ATTACK, Do.THWART: Label.THWART, Do.DEFEND: Label.DEFENSE}
LASTING = (Do.MODIFY, Do.GRANT, Do.GRANT_TRAIT)
FICKLE = (Filter.STATUS, Filter.EXHAUSTED, Filter.DAMAGED, Filter.STANDING)
DAMAGE_CUES = "damage|remaining|standing|least-hp"
CUES = {
    Watch.DAMAGE: DAMAGE_CUES,
    Watch.SIDE_THREAT: f"threat|{DAMAGE_CUES}",  # threat and damage are the same tokens
    Watch.DECKS: r"\btop\b",
    Watch.ANYTHING: r"\b(in|at|among)\s+(?!least)|hand size|exhausted|stunned|confused|tough\b|counters|first|mission",
}


class Text(NamedTuple):
    """What is written on one face."""

    key: str
    kind: int
    where: str  # its cell
    abilities: str


class Library(NamedTuple):
    tables: dict[str, bytes]  # the filled part of each of these fields of the rules
    origins: Sequence[str]  # of each node
    abilities: Sequence[str]  # the name of each
    programs: Sequence[int]

    def copy_to(self, rules: ChampionsRules) -> None:
        rules.ability_count, rules.node_count = len(self.abilities), len(self.origins)
        for name, filled in self.tables.items():
            ctypes.memmove(address(getattr(rules, name)), filled, len(filled))


def _watched(line: str, side_schemes: Collection[str]) -> int:
    """The Watch bits of a constant ability."""
    line = line.lower()
    bits = {bit for bit, cues in CUES.items() if re.search(cues, line)}
    rest = re.sub(r"threat on (\S+)", lambda found: "" if found[1] in side_schemes else found[0], line)
    if re.search(CUES[Watch.SIDE_THREAT], rest):
        bits.add(Watch.MAIN_THREAT)
    return sum(bits)


def _is_early(effect: Node) -> bool:
    """Traits and hit points come first, since other constants read them."""
    return effect.op == Do.GRANT_TRAIT or (effect.op == Do.MODIFY and effect.c == Stat.HP)


def _is_fickle(nodes: Vec[Node], target: Node) -> bool:
    """Whether a card can join or leave the group without any card moving."""
    lists = (target.a, target.e) if target.op == Target.EACH else ()
    return any(each.op in FICKLE for first in lists for each in steps_of(nodes, first, {}))


def _queue(trigger: int, mode: int, early: bool) -> int:
    """The queue that an ability joins while its card is in play, or 0."""
    if trigger == Trigger.CONSTANT:
        return queue_of(trigger, early)
    if trigger == Trigger.RESOURCE:
        return queue_of(trigger, False)
    return queue_of(trigger, mode == Mode.FORCED) if _is_timed(trigger) and mode != Mode.FROM_HAND else 0


def _is_timed(trigger: int) -> bool:
    return trigger == Trigger.ACTION or trigger >= Trigger.WOULD_ATTACK


def _flaw(nodes: Vec[Node], kind: int, ability: Ability, effects: Sequence[Node]) -> str | None:
    """What the grammar allows and the rules cannot play."""
    chain, trigger = list(steps_of(nodes, ability.effect, {})), ability.trigger
    if trigger == Trigger.CONSTANT:
        if ability.cost or any(each.op not in LASTING or each.d for each in chain):
            return 'a constant ability has no cost, and only effects with "gets" or "gains" and no "until".'
    elif any(each.op in LASTING and not each.d for each in effects):
        return 'outside a constant ability, "gets" and "gains" need "until end-of-phase".'
    elif (trigger == Trigger.RESOURCE) != any(each.op == Do.GENERATE for each in effects):
        return '"generate" belongs in a resource ability, and every resource ability needs it.'
    elif trigger == Trigger.RESOURCE and chain[0].op != Do.GENERATE:
        return 'a resource ability begins with "generate".'
    elif kind == Kind.EVENT and trigger not in (Trigger.WHEN_DRAWN, Trigger.WHEN_PLAYED):
        if nodes[ability.when].e or not _is_timed(trigger):
            return "an event's ability is an action, or an interrupt or response that is not forced."
    return None


class Librarian:
    def __init__(self, texts: Sequence[Text], traits: Sequence[str]) -> None:
        self.rules = new(ChampionsRules)
        names = {"card": ["", *(text.key for text in texts)], "trait": traits}
        self.compiler = Compiler(VOCABULARY, self.rules, names)
        self.side_schemes = {text.key for text in texts if text.kind == Kind.SIDE_SCHEME}
        self.kinds = [0, *(text.kind for text in texts)]
        self.twins: dict[str, Script] = {}

    def compile(self, script: Script, text: Text) -> None:
        """Cards with the same text share nodes, unless it has options: a choice names its option by node."""
        compiler, abilities, twin = self.compiler, self.rules.abilities, self.twins.get(text.abilities)
        first, start = compiler.ability_count, len(compiler.origins)
        if twin is None or compiler.problems or first + twin.end - twin.first > len(abilities):
            compiler.script(script, text.abilities, text.where)
            if all(self.rules.nodes[at].op != Control.EITHER for at in range(start, len(compiler.origins))):
                self.twins[text.abilities] = script
            return
        script.first, script.triggers = first, twin.triggers
        script.end = compiler.ability_count = first + twin.end - twin.first
        for index, original in enumerate(range(twin.first, twin.end), first):
            copy(abilities[index], abilities[original])

    def index(self, face: Face, text: Text, effect_nodes: Sequence[int]) -> None:
        """Note what the rules would otherwise look for in the abilities' nodes."""
        rules = self.rules
        for index, line in enumerate(lines(text.abilities), face.script.first):
            ability = rules.abilities[index]
            trigger, mode, entry = ability.trigger, rules.nodes[ability.when].e, rules.nodes[ability.effect]
            # An ability's effects lie between its trigger and its first effect, which is compiled last.
            own = effect_nodes[bisect(effect_nodes, ability.when) : bisect(effect_nodes, ability.effect)]
            effects = [rules.nodes[at] for at in own]
            labels = {each.c if each.op == Do.LABEL else LABELS.get(each.op, 0) for each in effects}
            rules.labels[index], rules.early[index] = sum(labels), any(map(_is_early, effects))
            rules.queues[index] = _queue(trigger, mode, rules.early[index])
            if flaw := _flaw(rules.nodes, text.kind, ability, effects):
                self.compiler.problems.append(f"{text.where}: {flaw}")
            for effect in effects:
                if effect.op == Do.CREATE and self.kinds[effect.c] & (
                    IDENTITY | Kind.VILLAIN | Kind.MAIN_SCHEME
                ):
                    self.compiler.problems.append(
                        f"{text.where}: a hero, a villain or a main scheme has no copies."
                    )
                if effect.op in LASTING and _is_fickle(rules.nodes, rules.nodes[effect.a]):
                    effect.e = Watch.ANYTHING
            if _is_timed(trigger) and (text.kind == Kind.EVENT or mode == Mode.FROM_HAND):
                face.hand_triggers |= 1 << trigger
            if trigger == Trigger.CONSTANT:
                face.watches |= _watched(line, self.side_schemes)
            elif trigger == Trigger.ACTION:
                face.action = face.action or index
            elif trigger == Trigger.WHEN_PLAYED:
                face.entry = face.entry or index
                if entry.op == Do.ATTACH:
                    host = rules.nodes[entry.a]
                    face.for_allies = host.op == Target.ONE and host.d & Kind.ALLY != 0


def _compiled(texts: Sequence[Text], traits: Sequence[str], programs: Sequence[tuple[str, str]]) -> Library:
    librarian = Librarian(texts, traits)
    rules, compiler = librarian.rules, librarian.compiler
    for number, text in enumerate(texts, 1):
        librarian.compile(rules.faces[number].script, text)
    entries = [compiler.program(text, where) for where, text in programs]
    compiler.finish()
    effect_nodes = compiler.effect_nodes()
    for number, text in enumerate(texts, 1):
        librarian.index(rules.faces[number], text, effect_nodes)
    origins = compiler.finish()
    names = ["", *(f"{text.where}:{at + 1}" for text in texts for at in range(len(lines(text.abilities))))]
    sizes = dict.fromkeys(("abilities", "labels", "early", "queues"), len(names))
    sizes.update(faces=len(texts) + 1, nodes=len(origins))
    tables = {name: as_numpy(getattr(rules, name))[:size].tobytes() for name, size in sizes.items()}
    return Library(tables, origins, names, entries)


@lru_cache(maxsize=8)
def library(
    texts: tuple[Text, ...], traits: tuple[str, ...], programs: tuple[tuple[str, str], ...]
) -> Library:
    """The faces count from 1. `programs` has the place and the text of each that belongs to no card."""
    folders = (Path(__file__).parent, Path(kit.__file__).parent, Path(errors.__file__).parent)
    code = [path.read_bytes() for folder in folders for path in sorted(folder.glob("*.py"))]
    key = cache.digest(*code, signature(layout(ChampionsRules)), texts, traits, programs)
    return cache.kept(key, lambda: _compiled(texts, traits, programs))
