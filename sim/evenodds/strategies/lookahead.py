"""`greedy`, `rollout` and `search`: one kernel that tries each choice on redealt copies of the game.

Every choice meets the same deals and dice, so luck cancels between them. `search` spends its budget
by halving the field of choices, and grows an information-set tree under each.
"""

import math
from collections.abc import Callable
from typing import Annotated, Any, cast

from evenodds.engine.choices import MAX_CHOICES, Legal, any_choice
from evenodds.engine.compiling import inline, kernel
from evenodds.engine.events import Log
from evenodds.engine.game import Game
from evenodds.engine.guards import moves
from evenodds.engine.loop import MAX_DECISIONS, by_address, lister
from evenodds.engine.players import Player, Seated
from evenodds.engine.primitives import copy, count_bits
from evenodds.engine.records import F64, I32, I64, U64, Span, Vec, new_array
from evenodds.engine.state import MAX_SEATS, Fault, Rules, State, Status, fail
from evenodds.engine.strategy import Mind, Strategy, parameter
from evenodds.engine.streams import STRATEGY_PURPOSE, below, derive, next_key, start
from evenodds.strategies.tree import NO_NODE, SEAT_SHIFT, Node, Tree, grow, select

MAX_PATH = 128
NODES_PER_ITERATION = 24
TO_THE_END = 1_000_000


class Thinking(Mind):
    iterations: I32 = parameter(
        200, "Simulations for each decision; at least one for each choice.", 1, 2_000_000
    )
    depth: I32 = parameter(TO_THE_END, "Decisions to play on before the position is judged.", 0, TO_THE_END)
    guided: I32 = parameter(
        1, "1: the heuristic plays the simulations and advises. 0: they are random.", 0, 1
    )
    confidence: F64 = parameter(1.0, "Standard errors by which a choice must beat the heuristic's.", 0, 10)
    tree: I32 = parameter(1, "1: halve the field and grow a tree. 0: try every choice equally.", 0, 1)
    exploration: F64 = parameter(0.7, "The weight of curiosity in the tree.", 0, 10)
    patience: I32 = parameter(24, "Visits for each choice that the tree tries against advice.", 1, 10_000)


class Candidate:
    choice: I64
    node: I32
    tries: I32
    gain: F64  # over the advised choice on the same deals, summed
    squares: F64


class Workspace:
    game: State  # each game's workspace has its own state here
    legal: Legal
    log: Log
    tree: Tree
    policy: Span[Mind]
    horizon: I64  # the turn at which simulations stop, once known
    path: Annotated[Vec[I32], MAX_PATH]
    values: Annotated[Vec[F64], MAX_SEATS]
    candidates: Annotated[Vec[Candidate], MAX_CHOICES]


def _simulator(game: Game) -> Callable[..., float]:
    (_, apply, redeal), evaluate, list_choices = moves(game), game.evaluate, lister(game)

    @inline
    def worth(s: State, rules: Rules, seat: int) -> float:
        if s.status != Status.OVER:
            return evaluate(s, rules, seat)
        return 1.0 / count_bits(s.winners) if s.winners >> rules.side[seat] & 1 else 0.0

    @kernel
    def simulate(
        live: State, rules: Rules, mind: Thinking, space: Workspace, tried: Candidate, key: U64
    ) -> float:
        s, legal, tree, policy = space.game, space.legal, space.tree, space.policy[0]
        copy(s, live)
        s.key = key
        redeal(s, rules, live.seat)
        start(policy.rng, key, STRATEGY_PURPOSE)
        choice, node, length, decisions = tried.choice, tried.node, 1, 0
        space.path[0] = node
        for _ in range(MAX_DECISIONS):
            apply(s, rules, choice, space.log)
            if decisions >= mind.depth and space.horizon == 0:
                space.horizon = s.turns + 1  # the same for every choice, however many steps each takes
            too_deep = mind.depth == 0 or decisions > 4 * mind.depth + 200 or 0 < space.horizon <= s.turns
            if s.status != Status.DECIDING or too_deep or not list_choices(s, rules, legal):
                break
            choice = legal.choices[0]
            if legal.count == 1:
                continue
            decisions += 1
            advised = by_address(s, rules, legal, policy) if mind.guided else 0
            settled = node != NO_NODE and tree.nodes[node].visits >= (mind.patience if mind.guided else 1)
            if settled and length < MAX_PATH and tree.used + legal.count < tree.room:
                node = select(tree, node, s.seat, legal, advised, mind.patience, mind.exploration, policy.rng)
                choice = tree.nodes[node].move & ((1 << SEAT_SHIFT) - 1)
                space.path[length] = node
                length += 1
            else:
                node, choice = NO_NODE, advised if mind.guided else any_choice(legal, policy.rng)
        else:
            fail(s, Fault.ENDLESS_GAME)
        if s.status == Status.FAULTED:
            fail(live, s.fault, s.detail)
            return 0.0
        judged = 0
        for index in range(length):
            visited = tree.nodes[space.path[index]]
            seat = visited.move >> SEAT_SHIFT if index else live.seat
            if not judged >> seat & 1:
                judged |= 1 << seat
                space.values[seat] = worth(s, rules, seat)
            visited.visits += 1
            visited.reward += space.values[seat]
        return space.values[live.seat]

    return simulate


@kernel
def _line_up(s: State, rules: Rules, legal: Legal, mind: Thinking, space: Workspace) -> None:
    """The choices in random order, so that ties are fair, with the advised one first."""
    space.tree.used, space.horizon = 1, 0
    start(space.policy[0].rng, next_key(mind.rng), STRATEGY_PURPOSE)
    advised = by_address(s, rules, legal, space.policy[0]) if mind.guided else 0
    field = space.candidates
    for index in range(legal.count):
        other = below(mind.rng, index + 1)
        field[index].choice = field[other].choice
        field[other].choice = legal.choices[index]
    for index in range(legal.count):
        if field[index].choice == advised:
            field[index].choice, field[0].choice = field[0].choice, advised
        field[index].node = grow(space.tree, 0) if mind.tree else NO_NODE
        field[index].tries, field[index].gain, field[index].squares = 0, 0.0, 0.0


@kernel
def _rank(space: Workspace, first: int, end: int) -> None:
    field, spare = space.candidates, space.candidates[MAX_CHOICES - 1]
    for index in range(first + 1, min(end, MAX_CHOICES - 1)):
        copy(spare, field[index])
        at = index
        while at > first and field[at - 1].gain < spare.gain:
            copy(field[at], field[at - 1])
            at -= 1
        copy(field[at], spare)


def _chooser(game: Game) -> Callable[..., int]:
    simulate = _simulator(game)

    @kernel
    def look_ahead(s: State, rules: Rules, legal: Legal, mind: Thinking, space: Workspace) -> int:
        _line_up(s, rules, legal, mind, space)
        field, key, left, budget = space.candidates, next_key(mind.rng), legal.count, mind.iterations
        kept = mind.guided  # the advised choice stays to the end, as the one to beat
        while left > 1:
            rounds = math.ceil(math.log2(left)) if mind.tree else 1
            repeats = max(budget // (rounds * left), 1)
            for _ in range(repeats):
                deal, reference = derive(key, field[0].tries), 0.0
                for index in range(left):
                    value = simulate(s, rules, mind, space, field[index], deal)
                    if s.status == Status.FAULTED:
                        return field[0].choice
                    if index < kept:
                        reference = value
                    field[index].tries += 1
                    field[index].gain += value - reference
                    field[index].squares += (value - reference) ** 2
            budget -= repeats * left
            _rank(space, kept, left)
            left = (left + 1) // 2 if mind.tree and budget > 0 else 1
        best = field[kept]
        noise = math.sqrt(max(best.squares - best.gain**2 / best.tries, 0.0))
        return best.choice if best.gain > mind.confidence * noise else field[0].choice

    return look_ahead


def lookahead_strategies(game: Game, policy: Strategy) -> dict[str, Strategy]:
    choose = _chooser(game)
    workspace = type("Workspace", (Workspace,), {"__annotations__": {"game": game.state}})

    def prepare(rules: Any, mind: Thinking, space: Workspace) -> Seated:
        space.tree.room = mind.tree * mind.iterations * NODES_PER_ITERATION + MAX_CHOICES + 2
        space.tree.nodes = new_array(Node, space.tree.room)
        adviser = Seated(game, rules, Player("heuristic", policy, {"mistakes": 0 if mind.guided else 1}))
        space.policy = cast(Any, adviser.pointer)
        return adviser

    def strategy(about: str, **defaults: float) -> Strategy:
        usual = {"guided": "heuristic" in game.strategies, **game.search_defaults}
        return Strategy(choose, about, Thinking, workspace, prepare, usual | defaults)

    return {
        "greedy": strategy("Takes what looks best one step ahead.", iterations=8, depth=0, guided=0, tree=0),
        "rollout": strategy("Plays every choice out on the same redeals (flat Monte Carlo).", tree=0),
        "search": strategy("Information-set Monte Carlo tree search."),
    }
