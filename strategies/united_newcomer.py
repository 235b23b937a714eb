"""A team on its first evening: it plays its biggest card, and deals with whatever is in front of it.

evenodds run united --preset red-skull --strategy strategies/united_newcomer.py:specials=0
"""

from evenodds.games.united.ring import distance, exposed
from evenodds.games.united.state import PLACE, Choice
from evenodds.games.united.symbols import total
from evenodds.plugins import best_by, first, kernel, kind_of, parameter, second, strategy

ACTING, WALKING = 100, 10


@kernel
def _appeal(s, rules, mind, choice):
    kind, at = kind_of(choice), first(choice)
    if kind == Choice.PLAY:
        return total(rules.cards[at].symbols)
    if kind == Choice.MOVE and second(choice) == PLACE:
        if exposed(s, rules, rules.side[s.seat]):
            return 2 * WALKING - distance(at, s.villains[s.lineup[0]].at)
        place = s.places[at]
        return WALKING + place.thugs + place.civilians + total(place.needs)
    if kind <= Choice.PAIR:
        return ACTING + (ACTING if kind == Choice.PAIR else second(choice))
    if kind == Choice.SPECIAL:
        return ACTING if mind.specials else -1
    return 1 if kind == Choice.PICK else 0


_most_appealing = best_by(_appeal)


@strategy(specials=parameter(1, "1: use each special at once. 0: forget them.", 0, 1))
def newcomer(s, rules, legal, mind, scratch):
    """Acts where it stands, walks toward trouble, and never uses a Location."""
    return _most_appealing(s, rules, legal, mind, scratch)
