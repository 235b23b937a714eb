"""The search tree. A node stands for a sequence of choices, whatever the dice and the hidden cards did."""

import math

from evenodds.engine.choices import Legal
from evenodds.engine.compiling import inline, kernel
from evenodds.engine.records import F64, I32, I64, Span
from evenodds.engine.streams import Stream, below

NO_NODE = 0
SEAT_SHIFT = 56  # above a choice's arguments


class Node:
    move: I64  # the choice, and the seat that made it
    reward: F64  # summed, for that seat's side
    visits: I32
    offered: I32  # times that the choice was legal at its parent
    child: I32
    sibling: I32


class Tree:
    nodes: Span[Node]
    used: I64
    room: I64


@inline
def grow(tree: Tree, move: int) -> int:
    node = tree.nodes[tree.used]
    node.move, node.reward, node.visits, node.offered, node.child, node.sibling = (
        move,
        0.0,
        0,
        0,
        NO_NODE,
        NO_NODE,
    )
    tree.used += 1
    return tree.used - 1


@inline
def _child(tree: Tree, parent: int, previous: int, move: int) -> int:
    """The child for a move, made if it is new. Children keep the order of offer, so the next is usually it."""
    likely = tree.nodes[previous].sibling if previous else tree.nodes[parent].child
    if likely and tree.nodes[likely].move == move:
        return likely
    return _find_child(tree, parent, move)


@kernel
def _find_child(tree: Tree, parent: int, move: int) -> int:
    index, last = tree.nodes[parent].child, NO_NODE
    while index and tree.nodes[index].move != move:
        index, last = tree.nodes[index].sibling, index
    if index == NO_NODE:
        index = grow(tree, move)
        if last:
            tree.nodes[last].sibling = index
        else:
            tree.nodes[parent].child = index
    return index


@inline
def select(
    tree: Tree,
    parent: int,
    seat: int,
    legal: Legal,
    advised: int,
    patience: int,
    exploration: float,
    rng: Stream,
) -> int:
    """The child with the best upper confidence bound among those that are legal in this deal.

    With an `advised` choice, that one comes first, and each other must wait `patience` more visits.
    """
    visits = tree.nodes[parent].visits
    scale = exploration * math.sqrt(math.log(visits + 1.0))
    best, highest, fresh, untried, index = NO_NODE, -1.0, NO_NODE, 0, NO_NODE
    for position in range(legal.count):
        choice = legal.choices[position]
        index = _child(tree, parent, index, choice | seat << SEAT_SHIFT)
        node = tree.nodes[index]
        node.offered += 1
        if node.visits == 0:
            if choice == advised:
                return index
            untried += 1
            if untried == 1 or below(rng, untried) == 0:
                fresh = index
            continue
        share = 1.0 / node.visits
        weight = 1.0 if advised == 0 or choice == advised else 0.25
        bound = node.reward * share + weight * scale * math.sqrt(share * node.offered / visits)
        if bound > highest:
            best, highest = index, bound
    waiting = advised != 0 and visits < patience * (legal.count - untried + 1)
    return fresh if untried and (best == NO_NODE or not waiting) else best
