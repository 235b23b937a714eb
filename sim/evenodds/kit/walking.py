"""Reading a program without running it: what it is worth, and whether any part of it applies.

Whatever reads ahead in a program goes through here, so that no `else`, `either` or `may` is overlooked.
"""

from collections.abc import Callable, Iterator, Mapping
from typing import Any

from evenodds.engine.compiling import inline, kernel
from evenodds.engine.records import Vec
from evenodds.kit.programs import END, Control, Node

SURE = 12  # the chance of a condition that holds; halves, thirds and quarters of it are whole
DEEPEST = 4  # choices, blocks and doubtful conditions that are read inside each other
UNBOUNDED = 1 << 62

# Each of these begins with `(s, rules, mind, scratch, context)`. The context is one integer that an effect may
# change for those after it, such as the card that was chosen. The rest is only handed on.
Chance = Callable[[Any, Any, Any, Any, int, int], int]  # of a condition, from 0 to SURE
Worth = Callable[[Any, Any, Any, Any, int, int], tuple[int, int]]  # of one effect, and the context after it
Walk = Callable[[Any, Any, Any, Any, int, int, int], tuple[int, int]]  # likewise, from one node up to another


def walker(worth: Callable[[Walk], Worth], chance: Chance, enough: int = UNBOUNDED, unread: int = 0) -> Walk:
    """The kernel that adds up a program's effects, taking the best branch of each choice.

    Kernels cannot recurse, so each depth has its own, and `worth(inner)` is given the one for an effect's block.
    The walk stops once it has `enough`. What lies too deep counts as `unread`.
    """

    @kernel
    def too_deep(
        s: Any, rules: Any, mind: Any, scratch: Any, context: int, at: int, stop: int
    ) -> tuple[int, int]:
        return unread, context

    walk: Walk = too_deep
    for _ in range(DEEPEST + 1):
        walk = _around(walk, worth(walk), chance, enough)
    return walk


def _around(inner: Walk, worth: Worth, chance: Chance, enough: int) -> Walk:
    @kernel
    def walk(
        s: Any, rules: Any, mind: Any, scratch: Any, context: int, at: int, stop: int
    ) -> tuple[int, int]:
        total = 0
        while at > END and at != stop and total < enough:
            node, gain = rules.nodes[at], 0
            following = node.next
            if node.op > Control.NOTHING:
                gain, context = worth(s, rules, mind, scratch, context, at)
            elif node.op == Control.IF:
                likely = chance(s, rules, mind, scratch, context, node.a)
                if likely == 0:
                    following = node.other
                elif likely < SURE:
                    holds, _ = inner(s, rules, mind, scratch, context, node.next, node.b)
                    fails, _ = inner(s, rules, mind, scratch, context, node.other, node.b)
                    gain, following = (likely * holds + (SURE - likely) * fails) // SURE, node.b
            elif node.op == Control.EITHER:
                gain, before, branch = -UNBOUNDED, context, node.a
                while branch != END:
                    offered, after = inner(s, rules, mind, scratch, before, rules.nodes[branch].next, node.b)
                    if offered > gain:
                        gain, context = offered, after
                    branch = rules.nodes[branch].other
            total, at = total + gain, following
        return total, context

    return walk


def finder(
    wanted: Callable[[Any, Any, int, int], bool], holds: Callable[[Any, Any, int, int], bool]
) -> Callable[[Any, Any, int, int, int], bool]:
    """The kernel `finds(s, rules, context, at, stop)`: whether a wanted effect lies on any way through.

    It is given `wanted(s, rules, context, at)` and `holds(s, rules, context, condition)`.
    """

    @inline
    def worth(s: Any, rules: Any, mind: int, scratch: int, context: int, at: int) -> tuple[int, int]:
        return int(wanted(s, rules, context, at)), context

    @inline
    def chance(s: Any, rules: Any, mind: int, scratch: int, context: int, condition: int) -> int:
        return SURE * int(holds(s, rules, context, condition))

    walk = walker(lambda _: worth, chance, enough=1, unread=1)

    @inline
    def finds(s: Any, rules: Any, context: int, at: int, stop: int) -> bool:
        return walk(s, rules, 0, 0, context, at, stop)[0] > 0

    return finds


@inline
def no_conditions(s: Any, rules: Any, mind: Any, scratch: Any, context: int, condition: int) -> int:
    """For `walker`, in a game whose vocabulary has none."""
    return SURE


def steps_of(nodes: Vec[Node], at: int, blocks: Mapping[int, str], stop: int = END) -> Iterator[Node]:
    """For Python: each effect and fork of a program, down every branch, in the order written.

    `blocks` names the slot of each effect that holds a block.
    """
    while at > END and at != stop:
        node = nodes[at]
        yield node
        at = node.b if node.op in (Control.IF, Control.EITHER) else node.next
        if node.op == Control.IF:
            yield from steps_of(nodes, node.next, blocks, at)
            yield from steps_of(nodes, node.other, blocks, at)
        elif node.op == Control.EITHER:
            branch = node.a
            while branch != END:
                yield from steps_of(nodes, nodes[branch].next, blocks, at)
                branch = nodes[branch].other
        elif node.op in blocks:
            yield from steps_of(nodes, getattr(node, blocks[node.op]), blocks)
