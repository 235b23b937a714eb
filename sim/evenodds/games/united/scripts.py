"""Compiling the cards' lines, and refusing words that make no sense on that kind of card."""

from collections.abc import Sequence
from functools import lru_cache
from typing import Any, NamedTuple

from evenodds.engine.records import copy_first, new
from evenodds.games.united.state import Abilities, Nodes
from evenodds.games.united.symbols import SPELLINGS, from_letters
from evenodds.games.united.words import VOCABULARY, Do, Term, When
from evenodds.kit.compiler import Compiler
from evenodds.kit.programs import END, Ability, Script

MOST = 20  # of anything that one phrase counts
ANSWERS = (When.ARRIVAL, *(each for each in When if each >= When.PLAN))
HERO_ANSWERS = tuple(each for each in ANSWERS if each != When.LAST_HEALTH)


class Kind(NamedTuple):
    """A kind of card."""

    name: str
    triggers: tuple[When, ...]  # the first is that of a line with none
    lasting: tuple[Do, ...] = ()
    hero: bool = False  # it has a Hero to call "you"


SPECIAL = Kind(
    "a Hero's special",
    (When.PLAYED, When.ALWAYS, *HERO_ANSWERS),
    (Do.REACH_ADJACENT, Do.REACH_ANYWHERE, Do.HEROICS_ATTACK, Do.ARMOUR, Do.DRAW_BONUS),
    hero=True,
)
LOCATION = Kind("a Location", (When.USED,), hero=True)
PLAN = Kind("a Master Plan card", (When.PLAYED,))
THREAT = Kind(
    "a Threat",
    (When.ALWAYS, When.BAM, When.ARRIVAL, When.TURN_START),
    (Do.THUG_HEALTH, Do.RESCUE_COST, Do.LEAVE_COST, Do.IGNORED_SYMBOLS),
)
DASHBOARD = Kind("a dashboard", (When.ALWAYS,), (Do.CRISIS_ACTIONS, Do.SHIELDED))
SUPER_HERO = Kind("a Super Hero card", (*HERO_ANSWERS, When.USED), hero=True)
SUPER_VILLAIN = Kind("a Super Villain card", (*ANSWERS, When.USED))

NEEDS_HERO = {*(each for each in Do if Do.SMASH <= each < Do.PEEK), Do.TAKE_DAMAGE}
NEEDS_HERO |= {Do.SCORE_UNPLACED, Do.WEAKEN_THREAT}
NEEDS_VILLAIN_PLAYER = {Do.SEIZE, Do.SPLIT, Do.BAM_ADJACENT}
NEEDS_TRIGGER = {
    Do.ALL_WILD: {When.PLAYED},
    Do.LEAP: {When.PLAYED},
    Do.NEW_HERO: {When.USED},
    Do.CANCEL: {When.USED, When.OVERFLOW, When.DAMAGE, When.LAST_HEALTH},
    Do.SPARE: {When.DAMAGE},
    Do.TAKE_DAMAGE: {When.DAMAGE},
    Do.SPILL: {When.OVERFLOW},
    Do.SCORE_UNPLACED: {When.OVERFLOW},
    Do.MOVE_THREAT: {When.USED, When.OVERFLOW, When.ARRIVAL},
    Do.WEAKEN_THREAT: {When.THREAT_PLACED},
    Do.SET_MOVE: {When.PLAN},
    Do.SPLIT: {When.PLAN},
    Do.BAM_ADJACENT: {When.PLAN},
}
# The effects whose first slot is a plain number, and the least that it may be.
COUNTS = {
    Do(op): 0 if op == Do.CANCEL else 1
    for op, patterns in VOCABULARY.groups["effect"].items()
    if any("{number}" in pattern for pattern in patterns)
}
TAKES_ONE_ANYWAY = (Do.THUG_HEALTH, Do.RESCUE_COST, Do.LEAVE_COST)


class Line(NamedTuple):
    where: str  # the cell's dotted key
    text: str
    kind: Kind
    trigger: When | None = None  # for a dashboard's cell that holds only effects


class Programs:
    abilities: Abilities
    nodes: Nodes


class Library:
    """Compiled lines, by their keys."""

    def __init__(self, lines: Sequence[Line]) -> None:
        self.programs = new(Programs)
        self.scripts: dict[str, Script] = {}
        self.lasting: dict[str, dict[str, int]] = {}  # a card's lasting effects, as the fields they set
        self.effects: dict[str, int] = {}  # a dashboard cell's first node
        self._compiler = Compiler(VOCABULARY, self.programs, {"symbols": SPELLINGS})
        for line in lines:
            if line.trigger is None:
                self._card(line.kind, line.text, line.where)
            else:
                self._dashboard(line.trigger, line.text, line.where)
        self.origins = self._compiler.finish()

    def copy_to(self, rules: Any) -> None:
        copy_first(rules.abilities, self.programs.abilities, self._compiler.ability_count)
        copy_first(rules.nodes, self.programs.nodes, len(self.origins))

    def _card(self, kind: Kind, text: str, where: str) -> None:
        compiler, known = self._compiler, len(self._compiler.problems)
        script = self.scripts[where] = new(Script)
        self.lasting[where] = {}
        compiler.script(script, text, where, default_trigger=kind.triggers[0])
        if len(compiler.problems) > known:
            return
        abilities = [self.programs.abilities[index] for index in range(script.first, script.end)]
        ends = [*(ability.when for ability in abilities[1:]), len(compiler.origins)]
        for ability, end in zip(abilities, ends, strict=False):
            trigger = When(ability.trigger)
            if trigger not in kind.triggers:
                self._refuse(where, f"the trigger {_said('trigger', trigger)} does not belong on {kind.name}")
            elif ability.cost != END and (not kind.hero or trigger == When.ALWAYS):
                self._refuse(where, "only an ability that a Hero chooses to use can have a cost")
            elif trigger == When.ALWAYS:
                self._fold(kind, ability, end, where)
            else:
                self._check(kind, trigger, ability.when + 1, end, where)

    def _dashboard(self, trigger: When, text: str, where: str) -> None:
        start = len(self._compiler.origins)
        self.effects[where] = self._compiler.program(text, where, trigger)
        self._check(DASHBOARD, trigger, start, len(self._compiler.origins), where)

    def _refuse(self, where: str, why: str) -> None:
        self._compiler.problems.append(f"{where}: {why}.")

    def _check(self, kind: Kind, trigger: When, start: int, end: int, where: str) -> None:
        has_hero = kind.hero or trigger == When.TURN_START
        for at in range(start, end):
            node = self.programs.nodes[at]
            if node.op == Term.NUMBER and not 0 <= node.a <= MOST:
                self._refuse(where, f"an amount must be from 0 to {MOST}, not {node.a}")
            elif node.op == Term.YOU and not has_hero:
                self._refuse(where, f"there is no 'you' on {kind.name}")
            elif 0 < node.op <= len(Do):
                op = Do(node.op)
                if fault := _misplaced(op, kind, trigger, has_hero):
                    self._refuse(where, f"{_said('effect', op)} {fault}")
                self._check_count(op, node.a, where)

    def _check_count(self, op: Do, count: int, where: str) -> bool:
        fits = op not in COUNTS or COUNTS[op] <= count <= MOST
        if not fits:
            self._refuse(where, f"{_said('effect', op)} takes a number from 1 to {MOST}, not {count}")
        return fits

    def _fold(self, kind: Kind, ability: Ability, end: int, where: str) -> None:
        fields = self.lasting[where]
        for at in range(ability.when + 1, end):
            node = self.programs.nodes[at]
            if node.op not in kind.lasting:
                allowed = ", ".join(_said("effect", each) for each in kind.lasting)
                self._refuse(where, f"with no other trigger than 'always', {kind.name} takes only {allowed}")
                return
            op = Do(node.op)
            if not self._check_count(op, node.a, where):
                continue
            if op == Do.CRISIS_ACTIONS:
                letters = SPELLINGS[node.a].replace("W", "MAH").replace("none", "")
                fields.update(crisis_actions=from_letters(letters), crisis_needs_empty=bool(node.b))
            elif op == Do.SHIELDED:
                fields["shielded"] = True
            else:
                fields[op.name.lower()] = node.a - (op in TAKES_ONE_ANYWAY)


@lru_cache(maxsize=4)
def library(lines: tuple[Line, ...]) -> Library:
    """The variants of a study mostly share their lines."""
    return Library(lines)


def _misplaced(op: Do, kind: Kind, trigger: When, has_hero: bool) -> str:
    if op >= Do.THUG_HEALTH:
        return "is lasting, and needs the trigger 'always'"
    if (op in NEEDS_HERO and not has_hero) or (op in NEEDS_VILLAIN_PLAYER and kind is not SUPER_VILLAIN):
        return f"does not belong on {kind.name}"
    if trigger not in NEEDS_TRIGGER.get(op, When) or (op == Do.CANCEL and kind in (LOCATION, DASHBOARD)):
        return f"cannot follow {_said('trigger', trigger)} here"
    return ""


def _said(group: str, op: int) -> str:
    return repr(VOCABULARY.groups[group][op][0])
