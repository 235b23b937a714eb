"""Set-up positions for the property games, in which the last seat takes the game's last turn."""

from evenodds.engine.primitives import clear
from evenodds.engine.records import as_numpy, fill
from evenodds.engine.state import Status
from evenodds.engine.table import Table
from evenodds.kit.property.holdings import BANK
from rigging import rig


class Board(Table):
    """Clears what set-up played, and waits on a question whose answer `PASS` starts the turn."""

    def __init__(self, game, settings, for_sale, turn, waiting, preset=None):
        super().__init__(game, game.configured(preset, {"max_rounds": 1, **settings}))
        s = self.s = self.state
        self.me = s.mover = s.seat = self.rules.players - 1
        s.status, s.rounds, s.depth, s.winners, s.ending = Status.DECIDING, 1, 2, 0, 0
        for field in (s.frames, s.position, s.deeds):
            clear(field)
        s.frames[0].kind, s.frames[1].kind = turn, waiting
        s.deeds.unowned, as_numpy(s.deeds.owner)[:] = getattr(self.rules, for_sale), BANK
        for deck in range(2):
            s.decks[deck] = self.rules.printed.decks[deck]
        self.story()

    def own(self, seat, *spaces):
        for space in spaces:
            self.s.deeds.owner[space] = seat
            self.s.deeds.held[seat] |= 1 << space
            self.s.deeds.unowned &= ~(1 << space)

    def card(self, key):
        return self.names["card"].index(key)

    def stack(self, *keys):
        """Put one copy of each on top of its deck, the first uppermost."""
        for card in map(self.card, reversed(keys)):
            deck = self.s.decks[self.rules.printed.home[card]]
            cards = list(deck.cards[: deck.count])
            cards.remove(card)
            fill(deck, cards=[*cards, card])

    def keep(self, seat, key):
        self.stack(key)
        self.s.decks[self.rules.printed.home[self.card(key)]].count -= 1
        hand = self.s.hands[seat]
        hand.cards[hand.count], hand.count = self.card(key), hand.count + 1
        hand.triggers |= 1 << self.rules.printed.kept_for[self.card(key)]

    def roll(self, *faces, at=None):
        if at is not None:
            self.s.position[self.me] = at
        cup, dice = self.s.dice[self.me], 1 if self.game.name == "rivals" else 2
        cup.one, cup.other = faces[0], faces[dice - 1]
        rig(cup.stream, *faces[dice:])
        self.play(self.game.choices.PASS)
        return self.s

    def offered(self, kind):
        return [choice.a for choice in self.choices() if choice.kind == kind]


def random_positions(game, games, preset=None, **settings):
    """Every position of some games played by `random` and `heuristic` in turn."""
    from evenodds.engine.players import Seated
    from evenodds.runs.catalog import find_player

    content = game.configured(preset, settings)
    packed = game.packed(content)
    players = [Seated(game, packed[0], find_player(game, name)) for name in ("random", "heuristic")]
    for index in range(games):
        table = Table(game, content, index=index, packed=packed)
        while table.playing:
            table.play(*table.ask(players[(table.state.seat + index) % 2]))
            yield table
