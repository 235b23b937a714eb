"""Set-up positions: pinned squads on a table that holds only the terrain asked for."""

from pathlib import Path

import pytest

from evenodds.engine.editing import overlay
from evenodds.engine.table import Table
from evenodds.games.crisis_protocol.battlefield import put
from evenodds.games.crisis_protocol.components import INCH
from evenodds.games.crisis_protocol.game import GAME
from evenodds.games.crisis_protocol.geometry import UNIT
from evenodds.games.crisis_protocol.state import MAX_PIECES, Choice, Task
from evenodds.games.crisis_protocol.words import Condition
from rigging import rig

REFERENCE = Path(__file__).parents[3] / "shared" / "games" / "crisis-protocol"
needs_reference = pytest.mark.skipif(not REFERENCE.is_dir(), reason="the reference data is not here")
PIPS = {"crit": 1, "wild": 2, "hit": 3, "block": 5, "blank": 6, "fail": 8}
RADIUS = 0.689
RIOTS, CUBE = "riots-spark-over-extremis-30", "struggle-for-the-cube-continues"

# Four characters with no superpowers, one die for every roll, and attacks that do nothing more.
EXTRAS = ("ann", "ben", "xan", "yul")
PLAIN = {
    "characters": {
        name: {"threat": 2, "physical": 1, "energy": 1, "mystic": 1, "stamina": 4, "injured_stamina": 3}
        for name in EXTRAS
    },
    "attacks": {
        f"{name}-{attack}": {"character": name, "type": "physical", "strength": 2, **columns}
        for name in EXTRAS
        for attack, columns in {
            "punch": {"range": 2},
            "shot": {"range": 5},
            "beam": {"range": 4, "shape": "beam", "cost": 2},
            "blast": {"range": 2, "shape": "area", "cost": 2},
        }.items()
    },
}


class Position:
    """The first turn of round 1, with seat 1 to move. Characters are given as `name=(x, y)`."""

    def __init__(self, first, second, terrain=(), rows=None, **options):
        pinned = {"squad_1": [*first], "squad_2": [*second], "threat": 40, "secure": RIOTS, "extract": CUBE}
        order = {"draft_priority": "seat-1", "round_priority": "seat-1"}
        content = overlay(overlay(GAME.configured(), PLAIN), rows or {})
        self.table = Table(GAME, overlay(content, {"options": pinned | order | options}))
        self.s, self.content = self.table.state, self.table.content
        while self.s.rounds == 0:
            choices = self.table.choices()
            self.table.play(*choices[-1 if choices[0].kind == Choice.TACTIC else 0])
        self.s.standing_terrain = sum(1 << list(content.terrain).index(key) for key in terrain)
        for name, (x, y) in (first | second).items():
            self.place(name, x, y)

    def index(self, name):
        character = list(self.content.characters).index(name)
        return next(at for at in range(self.s.piece_count) if self.s.pieces[at].character == character)

    def __getitem__(self, name):
        return self.s.pieces[self.index(name)]

    def at(self, name):
        return pytest.approx((self[name].x / INCH, self[name].y / INCH), abs=0.03)

    def place(self, name, x, y):
        put(self.s, self.table.rules, self.index(name), round(x * INCH), round(y * INCH))

    def give(self, name, *conditions):
        self[name].conditions |= sum(1 << Condition[each.upper()] for each in conditions)

    def conditions(self, name):
        return {each.name.lower() for each in Condition if self[name].conditions >> each & 1}

    def dazed(self, name):
        return bool(self.s.dazed >> self.index(name) & 1)

    def on_table(self, name):
        return bool(self.s.on_table >> self.index(name) & 1)

    @property
    def task(self):
        return self.s.frames[self.s.depth - 1].kind

    @property
    def points(self):
        return self.s.sides[0].points, self.s.sides[1].points

    def offered(self, kind):
        return [each for each in self.table.choices() if each.kind == kind]

    def dice(self, seat, faces):
        if faces:
            rig(self.s.dice[seat], *(PIPS[face] for face in faces.split()), sides=8)

    def activate(self, name):
        self.table.play(Choice.ACTIVATE, self.index(name))

    def done(self):
        self.table.play(Choice.DONE)

    def pick(self, name):
        self.table.play(Choice.PIECE, self.index(name))

    def branch(self, number):
        self.table.play(*next(each for each in self.table.choices() if each.b == number))

    def attacks(self, attack, target):
        card = list(self.content.attacks).index(attack)
        return [each for each in self.offered(Choice.ATTACK) if each[1:3] == (card, self.index(target))]

    def attack(self, attack, target, rolls="", defends=""):
        self.dice(self.s.seat, rolls)
        self.dice(1 - self.s.seat, defends)
        self.table.play(*self.attacks(attack, target)[0])

    def uses(self, card):
        abilities, cards = self.table.rules.abilities, self.table.names["card"]
        return [
            each
            for each in self.offered(Choice.USE)
            if cards[abilities[self.s.listeners[each.a].ability].owner] == card
        ]

    def use(self, card, by=None, paid=None):
        ways = [each for each in self.uses(card) if by is None or each.b % MAX_PIECES == self.index(by)]
        self.table.play(*next(each for each in ways if paid in (None, each.c)))

    def aim(self, dx, dy):
        self.table.play(*max(self.offered(Choice.AIM), key=lambda c: (c.a - UNIT) * dx + (c.b - UNIT) * dy))

    def spots(self):
        return [(each.a / INCH, each.b / INCH, bool(each.c)) for each in self.offered(Choice.MOVE)]

    def move_toward(self, x, y):
        spots = self.offered(Choice.MOVE)
        self.table.play(*min(spots, key=lambda c: (c.a - x * INCH) ** 2 + (c.b - y * INCH) ** 2))

    def token_at(self, x, y):
        tokens = self.s.tokens
        return max(
            at for at in range(self.s.token_count) if (tokens[at].x, tokens[at].y) == (x * INCH, y * INCH)
        )

    def interact(self, x, y):
        self.table.play(Choice.INTERACT, self.token_at(x, y))

    def finish_round(self):
        """Everyone who has not acted does nothing."""
        round_ = self.s.rounds
        while self.table.playing and self.s.rounds == round_:
            idle = self.offered(Choice.ACTIVATE) if self.task == Task.TURN else self.offered(Choice.DONE)
            self.table.play(*(idle or self.offered(Choice.DONE) or self.table.choices())[0])


def duel(first="ann", second="xan", apart=2, **options):
    """Two characters in an empty corner of the table, with the first one activating."""
    position = Position({first: (2, 30)}, {second: (2 + apart, 30)}, **options)
    position.activate(first)
    return position
