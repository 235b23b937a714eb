"""Compiling the abilities of all the cards. Variants that change no card's text share the result."""

import re
from collections.abc import Collection, Sequence
from functools import lru_cache
from typing import NamedTuple

from evenodds.engine.primitives import copy
from evenodds.engine.records import Vec, fill, new
from evenodds.games.champions.roster import queue_of
from evenodds.games.champions.state import ChampionsRules, Face
from evenodds.games.champions.terms import Do, Kind, Label, Mode, Stat, Target, Trigger, Watch
from evenodds.games.champions.vocabulary import VOCABULARY
from evenodds.kit.compiler import Compiler
from evenodds.kit.grammar import lines
from evenodds.kit.programs import END, Ability, Node, Script

LABELS: dict[int, int] = {Do.ATTACK: Label.ATTACK, Do.THWART: Label.THWART, Do.DEFEND: Label.DEFENSE}
LASTING = (Do.MODIFY, Do.GRANT, Do.GRANT_TRAIT)
DAMAGE_CUES = "damage|remaining|standing|least-hp"
CUES = {
    Watch.DAMAGE: DAMAGE_CUES,
    Watch.SIDE_THREAT: f"threat|{DAMAGE_CUES}",  # threat and damage are the same tokens
    Watch.COUNTERS: "counters",
    Watch.DECKS: r"\btop\b",
    Watch.ANYTHING: r"\b(in|at|among)\s+(?!least)|hand size|exhausted|stunned|confused|tough\b",
}


class Text(NamedTuple):
    """What is written on one face."""

    key: str
    kind: int
    where: str  # its cell
    abilities: str
    off: bool = False


class Library(NamedTuple):
    rules: ChampionsRules  # with the nodes, the abilities and what each face draws from them
    origins: Sequence[str]  # of each node
    abilities: Sequence[str]  # the name of each
    programs: Sequence[int]

    def copy_to(self, rules: ChampionsRules) -> None:
        for name in (
            "face_count",
            "ability_count",
            "node_count",
            "faces",
            "labels",
            "queues",
            "abilities",
            "nodes",
        ):
            setattr(rules, name, getattr(self.rules, name))


def _watched(line: str, side_schemes: Collection[str]) -> int:
    """The Watch bits of a constant ability."""
    line = line.lower()
    bits = {bit for bit, cues in CUES.items() if re.search(cues, line)}
    if Watch.ANYTHING in bits:
        bits |= {Watch.MAIN_THREAT, Watch.SIDE_THREAT, Watch.COUNTERS}
    rest = re.sub(r"threat on (\S+)", lambda found: "" if found[1] in side_schemes else found[0], line)
    if re.search(CUES[Watch.SIDE_THREAT], rest):
        bits.add(Watch.MAIN_THREAT)
    return sum(bits)


def _is_early(effect: Node) -> bool:
    """Traits and hit points come first, since other constants read them."""
    return effect.op == Do.GRANT_TRAIT or (effect.op == Do.MODIFY and effect.c == Stat.HP)


def _queue(trigger: int, mode: int, effects: Sequence[Node]) -> int:
    """The queue that an ability joins while its card is in play, or 0."""
    if trigger == Trigger.CONSTANT:
        return queue_of(trigger, any(map(_is_early, effects)))
    if trigger == Trigger.RESOURCE:
        return queue_of(trigger, False)
    return queue_of(trigger, mode == Mode.FORCED) if _is_timed(trigger) and mode != Mode.FROM_HAND else 0


def _is_timed(trigger: int) -> bool:
    return trigger == Trigger.ACTION or trigger >= Trigger.WOULD_ATTACK


def _flaw(nodes: Vec[Node], kind: int, ability: Ability, effects: Sequence[Node]) -> str | None:
    """What the grammar allows and the rules cannot play."""
    chain, at, trigger = [], ability.effect, ability.trigger
    while at != END:
        chain.append(nodes[at])
        at = nodes[at].next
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
        self.abilities = [""]
        self.compiled: dict[str, int] = {}  # each text's first ability
        self.effects: dict[int, list[Node]] = {}  # by the node of each trigger

    def shelve(self, face: Face, text: Text) -> None:
        script, written = face.script, lines(text.abilities)
        self._compile(script, text, len(written))
        self.abilities += [f"{text.where}:{line + 1}" for line in range(len(written))]
        for index, line in enumerate(() if self.compiler.problems else written, script.first):
            self._index(face, text, index, line)
        if text.off:
            script.end, script.triggers = script.first, 0
            face.hand_triggers = face.entry = face.action = 0

    def _compile(self, script: Script, text: Text, count: int) -> None:
        """Cards with the same text have abilities of their own, which lead into the same nodes."""
        compiler, abilities = self.compiler, self.rules.abilities
        first, twin = compiler.ability_count, self.compiled.get(text.abilities)
        if twin is None or compiler.problems or first + count > len(abilities):
            compiler.script(script, text.abilities, text.where)
            self.compiled[text.abilities] = first
            return
        script.first, script.end = first, first + count
        compiler.ability_count = script.end
        for line in range(count):
            copy(abilities[first + line], abilities[twin + line])
            script.triggers |= 1 << abilities[twin + line].trigger

    def _index(self, face: Face, text: Text, index: int, line: str) -> None:
        """Note what the rules would otherwise look for in the ability's nodes."""
        rules, ability = self.rules, self.rules.abilities[index]
        trigger, mode, entry = ability.trigger, rules.nodes[ability.when].e, rules.nodes[ability.effect]
        effects = self._effects(ability)
        rules.labels[index] = sum(
            {each.c if each.op == Do.LABEL else LABELS.get(each.op, 0) for each in effects}
        )
        rules.queues[index] = _queue(trigger, mode, effects)
        if flaw := _flaw(rules.nodes, text.kind, ability, effects):
            self.compiler.problems.append(f"{text.where}: {flaw}")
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

    def _effects(self, ability: Ability) -> list[Node]:
        """They lie between its trigger and its first effect, which is compiled last."""
        if ability.when not in self.effects:
            places = self.compiler.effect_nodes(ability.when)
            self.effects[ability.when] = [self.rules.nodes[at] for at in places if at <= ability.effect]
        return self.effects[ability.when]


@lru_cache(maxsize=8)
def library(
    texts: tuple[Text, ...], traits: tuple[str, ...], programs: tuple[tuple[str, str], ...]
) -> Library:
    """The faces count from 1. `programs` has the place and the text of each that belongs to no card."""
    librarian = Librarian(texts, traits)
    rules, compiler = librarian.rules, librarian.compiler
    for number, text in enumerate(texts, 1):
        librarian.shelve(rules.faces[number], text)
    entries = [compiler.program(text, where) for where, text in programs]
    origins = compiler.finish()
    fill(rules, face_count=len(texts) + 1, ability_count=compiler.ability_count, node_count=len(origins))
    return Library(rules, origins, librarian.abilities, entries)
