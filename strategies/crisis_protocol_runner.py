"""A player who runs for the objectives and never attacks. If it wins often, a crisis rewards running away.

evenodds run crisis-protocol --strategy strategies/crisis_protocol_runner.py --strategy heuristic
"""

from evenodds.games.crisis_protocol.heuristic import play_for_points
from evenodds.games.crisis_protocol.outlook import Thoughts, Weights, prepare
from evenodds.games.crisis_protocol.state import Choice
from evenodds.plugins import Legal, Strategy, kernel, kind_of


class Plans(Thoughts):
    peaceful: Legal


@kernel
def run_for_points(s, rules, legal, mind, scratch):
    """Hand the heuristic every choice but the attacks."""
    peaceful = scratch.peaceful
    peaceful.count = 0
    for index in range(legal.count):
        if kind_of(legal.choices[index]) != Choice.ATTACK:
            peaceful.choices[peaceful.count] = legal.choices[index]
            peaceful.count += 1
    return play_for_points(s, rules, peaceful, mind, scratch)


runner = Strategy(
    run_for_points,
    "Takes objectives and keeps away from enemies.",
    Weights,
    Plans,
    prepare,
    {"damage": 0, "caution": 30},
)
