"""Effect programs as kernels see them: linked nodes, and the abilities that lead into them.

A game's rules record has `nodes: Annotated[Vec[Node], N]` and `abilities: Annotated[Vec[Ability], M]`.
Index 0 of each is unused, so that zeroed memory means "none".
"""

from collections.abc import Callable
from enum import IntEnum
from typing import Any

from evenodds.engine.choices import OPTION, Legal, first, offer
from evenodds.engine.compiling import inline, kernel
from evenodds.engine.events import Log
from evenodds.engine.records import I16, I64
from evenodds.kit.agenda import Frame, ask, pop

END = 0  # of a program or a list; as a condition, it holds
FAILS = -1


class Control(IntEnum):
    """The kit's own operations. A game's count from 1."""

    NOTHING = 0
    IF = -1  # `a` is the condition; go to `next` if it holds, else to `other`; both meet again at `b`
    EITHER = -2  # `a` is the first BRANCH; all branches meet again at `b`, which is also `next`
    BRANCH = -3  # `next` is its first effect, `other` the next BRANCH, and `a` is 1 for declining a "may"


class Node:
    """One phrase: a trigger, a test, a cost, an effect or a term. Its slots are `a` to `e`."""

    op: I16
    a: I16
    b: I16
    c: I16
    d: I16
    e: I16
    next: I16  # the next effect, cost or term of a list; for a test, where to go if it holds
    other: I16  # for a test, where to go if it does not


class Ability:
    trigger: I16
    when: I16  # the trigger's own node, for its slots
    condition: I16
    cost: I16
    effect: I16
    owner: I16  # as given to `Compiler.script`
    next_listener: I16  # the next ability with this trigger, on any card


class Script:
    """The abilities of one card, which lie side by side."""

    triggers: I64  # a bit for each trigger that the card listens to
    first: I16
    end: I16


@inline
def listens(script: Script, trigger: int) -> bool:
    return script.triggers >> trigger & 1 != 0


def condition_reader(test: Callable[[Any, Any, Any, Node], bool]) -> Callable[[Any, Any, Any, int], bool]:
    """The kernel `holds(s, rules, frame, condition)`, given the game's `test(s, rules, frame, node)`."""

    @kernel
    def holds(s: Any, rules: Any, frame: Frame, condition: int) -> bool:
        while condition > END:
            node = rules.nodes[condition]
            condition = node.next if test(s, rules, frame, node) else node.other
        return condition == END

    return holds


def program_runner(
    holds: Callable[[Any, Any, Any, int], bool], perform: Callable[[Any, Any, Any, int, Log], None]
) -> Callable[[Any, Any, Any, Log], None]:
    """The kernel that advances a PROGRAM frame by one node.

    `perform(s, rules, frame, at, log)` does the game's effect at `rules.nodes[at]`. The frame has
    already moved on, so an effect that needs a choice pushes a frame of its own to ask it.
    """

    @kernel
    def run_program(s: Any, rules: Any, frame: Frame, log: Log) -> None:
        at = frame.at
        if at <= END:
            pop(s)
            return
        node = rules.nodes[at]
        if node.op == Control.EITHER:
            ask(s, frame.seat)
        elif node.op == Control.IF:
            frame.at = node.next if holds(s, rules, frame, node.a) else node.other
        else:
            # A finished program keeps its last node, negated, so that a fault can name the card.
            frame.at = node.next if node.next != END else -at
            if node.op != Control.NOTHING:
                perform(s, rules, frame, at, log)

    return run_program


def branch_lister(possible: Callable[[Any, Any, Any, int], bool]) -> Callable[[Any, Any, Any, Legal], None]:
    """The kernel that offers an OPTION for each branch, when a PROGRAM frame has asked.

    `possible(s, rules, frame, at)` says whether the branch that starts at that node can do anything.
    The choice's first argument is the BRANCH node; its second counts the branches from 0.
    """

    @kernel
    def offer_branches(s: Any, rules: Any, frame: Frame, legal: Legal) -> None:
        branch, number = rules.nodes[frame.at].a, 0
        while branch != END:
            node = rules.nodes[branch]
            last_resort = node.other == END and legal.count == 0
            if (
                last_resort
                or rules.nodes[node.next].op <= Control.NOTHING
                or possible(s, rules, frame, node.next)
            ):
                offer(legal, OPTION, branch, number)
            branch, number = node.other, number + 1

    return offer_branches


@inline
def take_branch(rules: Any, frame: Frame, choice: int) -> None:
    frame.at = rules.nodes[first(choice)].next


@kernel
def every_branch(s: Any, rules: Any, frame: Frame, at: int) -> bool:
    """For `branch_lister`, in a game where any branch may be chosen."""
    return True


@kernel
def always(s: Any, rules: Any, frame: Frame, condition: int) -> bool:
    """For `program_runner`, in a game whose vocabulary has no conditions."""
    return True
