"""Compiling the cards' lines, and refusing words that make no sense on that kind of card."""

from collections.abc import Collection
from typing import Any, NamedTuple

from evenodds.engine.primitives import clear
from evenodds.engine.records import new
from evenodds.games.united.state import UnitedRules
from evenodds.games.united.symbols import SPELLINGS, from_letters
from evenodds.games.united.words import VOCABULARY, Do, Term, When
from evenodds.kit.compiler import Compiler
from evenodds.kit.programs import END, Script

MOST = 20  # of anything that one phrase counts
ANSWERS = (When.ARRIVAL, *(each for each in When if each >= When.PLAN))


class Kind(NamedTuple):
    """A kind of card."""

    name: str
    triggers: Collection[When]  # the first is that of a line with none
    lasting: Collection[Do] = ()
    hero: bool = False  # it has a Hero to call "you"


SPECIAL = Kind(
    "a Hero's special",
    (When.PLAYED, When.ALWAYS, *(each for each in ANSWERS if each != When.LAST_HEALTH)),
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
SUPER_HERO = Kind(
    "a Super Hero card", [each for each in (*ANSWERS, When.USED) if each != When.LAST_HEALTH], (), True
)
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


class Scripts:
    def __init__(self, rules: UnitedRules) -> None:
        self.rules = rules
        self.compiler = Compiler(VOCABULARY, rules, {"symbols": SPELLINGS})

    def card(
        self, script: Script, kind: Kind, text: str, where: str, enabled: bool, into: Any = None
    ) -> None:
        """Compile a card. Its lasting effects become numbers in the record `into`."""
        compiler, known = self.compiler, len(self.compiler.problems)
        compiler.script(script, text, where, default_trigger=next(iter(kind.triggers)))
        if len(compiler.problems) > known:
            return
        abilities = [self.rules.abilities[index] for index in range(script.first, script.end)]
        ends = [*(ability.when for ability in abilities[1:]), len(compiler.origins)]
        for ability, end in zip(abilities, ends, strict=False):
            trigger = When(ability.trigger)
            if trigger not in kind.triggers:
                self._refuse(where, f"the trigger {_said('trigger', trigger)} does not belong on {kind.name}")
            elif ability.cost != END and (not kind.hero or trigger == When.ALWAYS):
                self._refuse(where, "only an ability that a Hero chooses to use can have a cost")
            elif trigger == When.ALWAYS:
                self._fold(kind, ability, end, where, into if enabled else None)
            else:
                self._check(kind, trigger, ability.when + 1, end, where)
        if not enabled:
            clear(script)

    def lasting(self, kind: Kind, text: str, where: str, into: Any) -> None:
        self.card(new(Script), kind, text, where, True, into)

    def dashboard(self, text: str, where: str, trigger: When) -> int:
        start = len(self.compiler.origins)
        effect = self.compiler.program(text, where)
        self._check(DASHBOARD, trigger, start, len(self.compiler.origins), where)
        return effect

    def _refuse(self, where: str, why: str) -> None:
        self.compiler.problems.append(f"{where}: {why}.")

    def _check(self, kind: Kind, trigger: When, start: int, end: int, where: str) -> None:
        has_hero = kind.hero or trigger == When.TURN_START
        for at in range(start, end):
            node = self.rules.nodes[at]
            if node.op == Term.NUMBER and not 0 <= node.a <= MOST:
                self._refuse(where, f"an amount must be from 0 to {MOST}, not {node.a}")
            elif node.op == Term.YOU and not has_hero:
                self._refuse(where, f"there is no 'you' on {kind.name}")
            elif 0 < node.op <= len(Do):
                op = Do(node.op)
                if op >= Do.THUG_HEALTH:
                    self._refuse(where, f"{_said('effect', op)} is lasting, and needs the trigger 'always'")
                elif (op in NEEDS_HERO and not has_hero) or (
                    op in NEEDS_VILLAIN_PLAYER and kind is not SUPER_VILLAIN
                ):
                    self._refuse(where, f"{_said('effect', op)} does not belong on {kind.name}")
                elif trigger not in NEEDS_TRIGGER.get(op, When) or (
                    op == Do.CANCEL and kind in (LOCATION, DASHBOARD)
                ):
                    self._refuse(
                        where, f"{_said('effect', op)} cannot follow {_said('trigger', trigger)} here"
                    )
                self._check_count(op, node.a, where)

    def _check_count(self, op: Do, count: int, where: str) -> bool:
        fits = op not in COUNTS or COUNTS[op] <= count <= MOST
        if not fits:
            self._refuse(where, f"{_said('effect', op)} takes a number from 1 to {MOST}, not {count}")
        return fits

    def _fold(self, kind: Kind, ability: Any, end: int, where: str, into: Any) -> None:
        for at in range(ability.when + 1, end):
            node = self.rules.nodes[at]
            if node.op not in kind.lasting:
                allowed = ", ".join(_said("effect", each) for each in kind.lasting)
                self._refuse(where, f"with no other trigger than 'always', {kind.name} takes only {allowed}")
                return
            op = Do(node.op)
            if not self._check_count(op, node.a, where) or into is None:
                continue
            if op == Do.CRISIS_ACTIONS:
                into.crisis_actions = from_letters(SPELLINGS[node.a].replace("W", "MAH").replace("none", ""))
                into.crisis_needs_empty = bool(node.b)
            elif op == Do.SHIELDED:
                into.shielded = True
            else:
                setattr(into, op.name.lower(), node.a - (op in TAKES_ONE_ANYWAY))


def _said(group: str, op: int) -> str:
    return repr(VOCABULARY.groups[group][op][0])
