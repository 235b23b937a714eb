"""Two-player Pig played perfectly, by value iteration (Neller and Presser, 2004).

evenodds run pig --strategy strategies/pig_optimal.py
"""

from functools import cache
from typing import Annotated

import numpy as np

from evenodds import InputError
from evenodds.games.pig.game import Choice, PigRules, PigState
from evenodds.plugins import Flag, Legal, Mind, Vec, as_numpy, strategy

MAX_GOAL = 128


class Policy:
    rolls: Annotated[Vec[Flag], MAX_GOAL**3]  # by own score, rival's score and turn total


@cache
def solve(goal: int, sides: int) -> tuple[np.ndarray, np.ndarray]:
    """The mover's chance of winning at the start of a turn, and whether to roll at each turn total.

    Banked scores never fall, so each sum of the two scores depends only on itself and higher sums.
    """
    wins = np.zeros((goal, 2 * goal))
    rolls = np.zeros((MAX_GOAL,) * 3, bool)
    for both in range(2 * goal - 2, -1, -1):
        mine = np.arange(max(both - goal + 1, 0), min(both, goal - 1) + 1)
        rival, change = both - mine, 1.0
        while change > 1e-11:
            value, bust = np.ones((goal + sides, len(mine))), 1 - wins[rival, mine]
            for total in range(goal - 1 - mine[0], -1, -1):
                roll = (bust + value[total + 2 : total + sides + 1].sum(0)) / sides
                hold = 1 - wins[rival, mine + total]
                value[total] = np.where(mine + total < goal, np.maximum(roll, hold) if total else roll, 1)
                rolls[mine, rival, total] = (roll > hold) | (total == 0)
            change = np.abs(value[0] - wins[mine, rival]).max()
            wins[mine, rival] = value[0]
    return wins, rolls


def look_up(rules: PigRules, mind: Mind, policy: Policy) -> None:
    if rules.players != 2 or rules.goal > MAX_GOAL:
        raise InputError(f"pig_optimal plays two-player Pig to a goal of at most {MAX_GOAL}.")
    as_numpy(policy.rolls)[:] = solve(rules.goal, rules.sides)[1].ravel()


@strategy(scratch=Policy, prepare=look_up)
def optimal(s: PigState, rules: PigRules, legal: Legal, mind: Mind, policy: Policy) -> int:
    """Takes the action with the higher chance of winning against a perfect rival."""
    mine, rival = s.scores[s.seat], min(s.scores[1 - s.seat], MAX_GOAL - 1)
    return Choice.ROLL if policy.rolls[(mine * MAX_GOAL + rival) * MAX_GOAL + s.turn_total] else Choice.HOLD
