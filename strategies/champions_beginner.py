"""A first game's player, who plays the dearest card, attacks, and thwarts only when the scheme looks full.

evenodds run champions --strategy strategies/champions_beginner.py:worry=40
"""

from evenodds.games.champions.reading import face_of, hp_left, identity, stat
from evenodds.games.champions.state import Work
from evenodds.games.champions.terms import PLAYER_CARD, Choice, Kind, Stat
from evenodds.plugins import below, first, kind_of, parameter, second, strategy


@strategy(
    worry=parameter(50, "Thwart once the main scheme is this percentage full.", 0, 100),
    hurt=parameter(4, "Defend, and rest as alter-ego, at this many hit points.", 0, 15),
)
def beginner(s, rules, legal, mind, scratch):
    """Follows rules of thumb, and reads no card."""
    you, scheme, asked = identity(s, s.seat), s.board.cards[s.board.main_scheme], s.frames[s.depth - 1].kind
    worried, hurt = scheme.tokens * 100 >= mind.worry * stat(scheme, Stat.TARGET), hp_left(you) <= mind.hurt
    best, highest = legal.choices[0], -1000
    for index in range(legal.count):
        choice, liking = legal.choices[index], 0
        kind = kind_of(choice)
        if kind == Choice.RECOVER:
            liking = 90 if hurt else -1
        elif kind == Choice.CHANGE_FORM:
            liking = 80 if you.kind == Kind.ALTER_EGO else 1 if hurt else -1
        elif kind == Choice.PLAY:
            liking = 50 + face_of(s, rules, first(choice)).cost
        elif kind == Choice.THWART:
            liking = 40 if worried and second(choice) == s.board.main_scheme else 10
        elif kind == Choice.ATTACK:
            liking = 20 if second(choice) == s.board.villain else 30
        elif kind == Choice.USE:
            liking = 5
        elif kind == Choice.SPEND:
            liking = -face_of(s, rules, first(choice)).cost
        elif kind == Choice.PICK and asked == Work.DEFENSE:
            liking = 1 if hurt else -1
        elif kind == Choice.PICK and asked == Work.DISCARDING:
            liking = -1
        elif kind == Choice.PICK:
            liking = 1 if s.board.cards[first(choice)].kind & PLAYER_CARD else 2
        liking = liking * 8 + below(mind.rng, 8)
        if liking > highest:
            best, highest = choice, liking
    return best
