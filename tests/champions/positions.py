"""Set-up positions: a quiet table at the first turn, on which a test lays out only what matters."""

from functools import cache

from evenodds.engine.choices import OPTION
from evenodds.engine.editing import overlay
from evenodds.engine.state import NOBODY
from evenodds.engine.table import Table
from evenodds.games.champions import zones
from evenodds.games.champions.game import GAME
from evenodds.games.champions.reading import SEAT_PILES
from evenodds.games.champions.state import Work
from evenodds.games.champions.terms import PLAYER_CARD, Choice, Condition, Ending, Kind, Stat, Zone
from evenodds.kit.agenda import PROGRAM

QUIET = "quiet"  # a treachery that does nothing, with no boost icons
FILLER = "filler"  # a resource card with no icons
TEST_CARDS = {
    "encounters": {QUIET: {"kind": "treachery", "set": "tests", "abilities": "when revealed: nothing"}},
    "cards": {FILLER: {"kind": "resource"}},
}


@cache
def _content(preset, changes):
    return overlay(GAME.configured(preset, dict(changes)), TEST_CARDS)


class Position(Table):
    """`quiet` empties the hands, removes tough cards and puts harmless cards on top of the decks."""

    def __init__(self, preset="unus", quiet=True, index=0, layer=None, **changes):
        changes.setdefault("players", len(changes.get("heroes", "one").split(",")))
        content = _content(preset, tuple(changes.items()))
        super().__init__(GAME, overlay(content, layer) if layer else content, index=index)
        self.board, self.keys = self.state.board, self.names["face-key"]
        self.to_turn()
        if quiet:
            for seat in range(self.rules.players):
                for card in self.cards(Zone.HAND, seat) + self.cards(Zone.DEALT, seat):
                    self.move(card, Zone.REMOVED)
                self.stack(*[FILLER] * 12, seat=seat)
            for card in self.cards(Zone.PLAY):
                self[card].status[Condition.TOUGH] = 0
            self.stack_encounters(*[QUIET] * 16)
            self.story()

    def __getitem__(self, card):
        return self.board.cards[self.number(card)]

    def number(self, card):
        """A card's number. For a key, the newest copy, preferring play and then the hand."""
        if isinstance(card, int):
            return card
        found = [n for n in range(1, self.board.card_count + 1) if self.key_of(n) == card]
        return max(
            found, key=lambda n: (self[n].zone in (Zone.PLAY, Zone.MISSION), self[n].zone == Zone.HAND, n)
        )

    def key_of(self, card):
        return self.keys[self.board.cards[card].face]

    def cards(self, zone, seat=0):
        cards = self.board.piles[zone - Zone.PLAY + (seat * SEAT_PILES if zone >= Zone.DECK else 0)]
        return list(cards.cards[: cards.count])

    def held(self, zone=Zone.HAND, seat=0):
        return [self.key_of(card) for card in self.cards(zone, seat)]

    def you(self, seat=0):
        return self.board.players[seat].identity

    def stat(self, card, which):
        return self[card].stats.numbers[which]

    def hp(self, card):
        return self.stat(card, Stat.HP) - self[card].tokens

    @property
    def villain(self):
        return self.board.villain

    @property
    def threat(self):
        return self[self.board.main_scheme].tokens

    @property
    def asked(self):
        kind = self.state.frames[self.state.depth - 1].kind
        return PROGRAM if kind == PROGRAM else Work(kind)

    def settle(self):
        """Go on after an edit, by declining a reward. Calling `resolve` would compile the rules twice."""
        self.board.stale, self.state.frames[self.state.depth].kind = True, Work.REWARD
        self.state.depth += 1
        self._step(Choice.PASS)

    def create(self, key, zone, seat=0):
        face = self.keys.index(key)
        mine = self.rules.faces[face].kind & PLAYER_CARD or zone == Zone.DECK
        shared = zone < Zone.DECK and not (
            zone == Zone.PLAY and (mine or self.rules.faces[face].kind == Kind.MINION)
        )
        return zones.create(
            self.state, self.rules, face, seat if mine else NOBODY, int(zone), NOBODY if shared else seat
        )

    def move(self, card, zone, seat=NOBODY):
        zones.move(self.state, self.rules, self.number(card), int(zone), seat)

    def give(self, *keys, seat=0):
        return [self.create(key, Zone.HAND, seat) for key in keys][-1]

    def put(self, key, seat=0, on=None, zone=Zone.PLAY, **fields):
        """Into play, with nothing triggered."""
        card = self.create(key, zone, seat)
        self[card].tokens = self.rules.faces[self[card].face].threat
        if on:
            self[card].host, self[on].laden = self.number(on), True
        self.edit(card, **fields)
        return card

    def edit(self, card, **fields):
        for name, value in fields.items():
            if name.upper() in Condition.__members__:
                self[card].status[Condition[name.upper()]] = value
            else:
                setattr(self[card], name, value)
        self.settle()

    def status(self, card, status):
        return self[card].status[Condition[status.upper()]]

    def stack(self, *keys, seat=0):
        """On top of a player's deck, the first key topmost."""
        for key in reversed(keys):
            self.create(key, Zone.DECK, seat)
        self.settle()

    def stack_encounters(self, *keys):
        for key in reversed(keys):
            self.create(key, Zone.ENCOUNTER_DECK)

    def hero(self, *seats):
        for seat in seats or range(self.rules.players):
            zones.show(self.state, self.rules, self.you(seat), self.rules.heroes[seat].face)
        self.settle()
        return self

    def reveal(self, key, seat=0):
        """As in step 4 of the villain phase."""
        card = self.create(key, Zone.DEALT, seat)
        frame = self.state.frames[self.state.depth]
        frame.kind, frame.seat = Work.ENCOUNTERS, seat
        self.state.depth += 1
        self.settle()
        return card

    def offered(self, kind, *cards):
        """The legal choices of a kind whose first arguments are these cards, or copies of them."""

        def fits(argument, card):
            return argument == card if isinstance(card, int) else self.key_of(argument) == card

        return [each for each in self.choices() if each.kind == kind and all(map(fits, each[1:], cards))]

    def do(self, kind, *cards, nth=0):
        self.play(*self.offered(kind, *cards)[nth])

    def buy(self, key, *payment):
        self.do(Choice.PLAY, key)
        for each in payment:
            self.do(Choice.SPEND, each)

    def pick(self, card):
        self.do(Choice.PICK, card)

    def option(self, number):
        self.play(*next(each for each in self.choices() if each.kind == OPTION and each.b == number))

    def decline(self):
        self.play(*self.choices()[0])

    def until(self, asked):
        """Pass, or take the first choice, until that question comes."""
        while self.playing and self.asked != asked:
            self.decline()

    def to_turn(self):
        self.until(Work.TURN)

    def end_turns(self):
        """End every turn that is left, and stop at the next question after the player phase."""
        turns = self.state.rounds
        while self.playing and self.state.rounds == turns and self.asked in (Work.TURN, Work.DISCARDING):
            self.decline()

    def next_round(self):
        self.end_turns()
        self.to_turn()

    def win_scenario(self):
        self.board.result = Ending.VILLAIN_DEFEATED
        self.settle()

    def lose_scenario(self):
        self.board.result = Ending.SCHEME_COMPLETED
        self.settle()
