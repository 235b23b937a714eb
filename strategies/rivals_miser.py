"""A player who never spends by choice: claims everything, bids nothing, and plays every card at once.

evenodds run rivals --strategy strategies/rivals_miser.py --strategy heuristic
"""

from evenodds.games.rivals.state import Choice
from evenodds.plugins import best_by, first, kernel, kind_of, strategy


@kernel
def worth(s, rules, mind, choice: int) -> int:
    kind = kind_of(choice)
    if kind == Choice.BID:
        return -first(choice)
    if kind == Choice.SELL:
        return 100_000 - rules.spaces[first(choice)].value
    if kind in (Choice.CLAIM, Choice.TARGET):
        return 2 + rules.spaces[first(choice)].value
    return 2 if kind == Choice.PLAY_CARD else 1 if kind == Choice.PASS else 0


best = best_by(worth)


@strategy
def miser(s, rules, legal, mind, scratch):
    """Never bids and never deals."""
    return best(s, rules, legal, mind, scratch)
