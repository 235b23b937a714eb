"""Two-player Pig played perfectly, by value iteration (Neller and Presser, 2004).

evenodds run pig --strategy strategies/pig_optimal.py
"""

from functools import cache
from typing import Annotated

from evenodds import InputError
from evenodds.games.pig.game import Choice, PigRules, PigState
from evenodds.plugins import F64, Flag, Legal, Mind, Vec, as_numpy, kernel, new_array, strategy

MAX_GOAL = 128
SETTLED = 1e-11


class Policy:
    rolls: Annotated[Vec[Flag], MAX_GOAL**3]  # by own score, rival's score and turn total


class Solution(Policy):
    wins: Annotated[Vec[Annotated[Vec[F64], MAX_GOAL]], MAX_GOAL]  # the mover's chance as a turn starts
    so_far: Annotated[Vec[F64], MAX_GOAL]  # likewise by turn total, in the turn that is being solved


@kernel
def solve_turn(solution: Solution, goal: int, sides: int, mine: int, rival: int) -> float:
    """From the highest turn total down. Returns how far the chance at the turn's start moved."""
    for total in range(goal - 1 - mine, -1, -1):
        roll = 1 - solution.wins[rival][mine]
        for after in range(total + 2, total + sides + 1):
            roll += solution.so_far[after] if mine + after < goal else 1.0
        hold = 1 - solution.wins[rival][mine + total] if total else -1.0
        solution.so_far[total] = max(roll / sides, hold)
        solution.rolls[(mine * MAX_GOAL + rival) * MAX_GOAL + total] = roll / sides > hold
    before, solution.wins[mine][rival] = solution.wins[mine][rival], solution.so_far[0]
    return abs(solution.so_far[0] - before)


@kernel
def solve_game(solution: Solution, goal: int, sides: int) -> None:
    """Banked scores never fall, so a pair of scores depends only on its mirror image and on higher pairs."""
    for high in range(goal - 1, -1, -1):
        for low in range(high, -1, -1):
            moved = 1.0
            while moved > SETTLED:
                moved = solve_turn(solution, goal, sides, high, low)
                moved += solve_turn(solution, goal, sides, low, high)


@cache
def solve(goal: int, sides: int) -> Solution:
    solution = new_array(Solution, 1)[0]
    solve_game(solution, goal, sides)
    return solution


def look_up(rules: PigRules, mind: Mind, policy: Policy) -> None:
    if rules.players != 2 or rules.goal > MAX_GOAL:
        raise InputError(f"pig_optimal plays two-player Pig to a goal of at most {MAX_GOAL}.")
    as_numpy(policy.rolls)[:] = as_numpy(solve(rules.goal, rules.sides).rolls)


@strategy(scratch=Policy, prepare=look_up)
def optimal(s: PigState, rules: PigRules, legal: Legal, mind: Mind, policy: Policy) -> int:
    """Takes the action with the higher chance of winning against a perfect rival."""
    mine, rival = s.scores[s.seat], min(s.scores[1 - s.seat], MAX_GOAL - 1)
    return Choice.ROLL if policy.rolls[(mine * MAX_GOAL + rival) * MAX_GOAL + s.turn_total] else Choice.HOLD
