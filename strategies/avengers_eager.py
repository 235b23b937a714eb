"""A young player, who uses a superpower at the first chance and then picks anything.

evenodds run avengers --strategy strategies/avengers_eager.py:eagerness=50
"""

from evenodds.games.avengers.state import Choice
from evenodds.plugins import any_choice, below, kind_of, parameter, strategy


@strategy(eagerness=parameter(100, "The percentage of chances that are taken.", 0, 100))
def eager(s, rules, legal, mind, scratch):
    """Uses a superpower as soon as it can."""
    for index in range(legal.count):
        if kind_of(legal.choices[index]) == Choice.USE_POWER:
            return legal.choices[index] if below(mind.rng, 100) < mind.eagerness else Choice.PASS
    return any_choice(legal, mind.rng)
