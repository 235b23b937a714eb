"""The house hoarder: buys everything and stops at four houses, so that the bank runs out for its rivals.

evenodds run classic --players 2 --strategy strategies/classic_hoarder.py --strategy heuristic
"""

from evenodds.games.classic.state import Choice
from evenodds.plugins import first, kind_of, parameter, strategy


@strategy(reserve=parameter(150, "Money to keep after building.", 0, 2000))
def hoarder(s, rules, legal, mind, scratch):
    """Buys all that it can, and never turns houses into a hotel."""
    spare = s.money[s.seat] - mind.reserve
    for index in range(legal.count):
        choice = legal.choices[index]
        kind, space = kind_of(choice), first(choice)
        if kind == Choice.BUY or (kind == Choice.LIFT and rules.spaces[space].price <= spare):
            return choice
        if kind == Choice.BUILD and s.level[space] < 4 and rules.spaces[space].house_cost <= spare:
            return choice
    return legal.choices[0]  # passes, bids nothing, or mortgages before it sells
