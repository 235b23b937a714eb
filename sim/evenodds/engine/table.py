"""One game played from Python, a choice at a time: for tests, debugging and the conformance check."""

from itertools import groupby
from typing import Any, NamedTuple

from evenodds.engine.choices import ARGUMENT, MAX_CHOICES, OPTION, Legal, any_choice
from evenodds.engine.events import MAX_EVENT_KINDS
from evenodds.engine.game import Game, Names
from evenodds.engine.guards import is_plug_in, places_that_use
from evenodds.engine.logs import Listener, narrate
from evenodds.engine.loop import LOOK, SET_UP, bind, by_address, game_key
from evenodds.engine.players import Seated
from evenodds.engine.records import new
from evenodds.engine.state import Fault, Status
from evenodds.engine.streams import STRATEGY_PURPOSE, happens, start
from evenodds.errors import GameError

FAULTS = {
    Fault.NO_CHOICE: "the rules asked seat {seat} to decide, and offered no choice",
    Fault.TOO_MANY_CHOICES: "the rules offered more choices than the {most} that the engine holds",
    Fault.ENDLESS_GAME: "the game neither ended nor reached its round limit",
    Fault.ENDLESS_EFFECT: "{effect} never finished resolving",
    Fault.FULL_AGENDA: "{effect} set off more nested effects than the game's `frames` hold",
    Fault.TOO_LARGE: "{effect} took a number or a count past what the game can hold",
    Fault.FULL_ARRAY: "the game ran out of room in its state (detail {detail})",
    Fault.BROKEN_RULE: "the rules reached a position that they cannot play (detail {detail})",
    Fault.ILLEGAL_CHOICE: "the strategy {strategy} in seat {seat} returned an illegal choice, {choice}",
    Fault.NO_SUCH_SEAT: "`seat` is {detail} when a choice is due, but that seat is not at the table (they count from 0)",
    Fault.NO_SUCH_ENDING: "the game's `ending` is {detail}, which is not declared in its `endings`",
    Fault.NO_SUCH_SIDE: "`winners` is {detail}, which has a bit for a side that does not exist (use 1 << side)",
    Fault.UNRESOLVED: "the rules stopped with no seat asked and the game not over: after `resume`, they must resolve",
}
# The fields and functions through which a plug-in's own lines bring each fault about.
SUSPECTS = {
    Fault.NO_CHOICE: ("offer", "offer_if"),
    Fault.TOO_MANY_CHOICES: ("offer", "offer_if"),
    Fault.ENDLESS_GAME: ("begin_round", "finish"),
    Fault.NO_SUCH_SEAT: ("seat", "ask"),
    Fault.NO_SUCH_ENDING: ("ending", "finish"),
    Fault.NO_SUCH_SIDE: ("winners", "finish"),
    Fault.UNRESOLVED: ("status", "resume"),
}


class Choice(NamedTuple):
    kind: int
    a: int = 0
    b: int = 0
    c: int = 0

    @classmethod
    def unpack(cls, packed: int) -> "Choice":
        return cls(packed & 0xFF, packed >> 8 & ARGUMENT, packed >> 24 & ARGUMENT, packed >> 40 & ARGUMENT)

    @property
    def packed(self) -> int:
        return self.kind | self.a << 8 | self.b << 24 | self.c << 40

    def told(self, game: Game) -> str:
        kinds = {OPTION: "OPTION", **{each.value: each.name for each in game.choices}}
        return f"{kinds.get(self.kind, self.kind)}({self.a}, {self.b}, {self.c})"


def describe_fault(game: Game, names: Names, s: Any, strategy: str = "") -> str:
    nodes = names.get("node", ())
    effect = f"the effect of {nodes[s.detail]}" if 0 < s.detail < len(nodes) else "an effect"
    choice = f"{s.detail}, that is {Choice.unpack(s.detail).told(game)}"
    words = FAULTS[Fault(s.fault)].format(
        seat=s.seat + 1, effect=effect, detail=s.detail, strategy=strategy, choice=choice, most=MAX_CHOICES
    )
    places = places_that_use(game, SUSPECTS.get(s.fault, ())) if is_plug_in(game) else []
    by_file = [
        (file, [str(each.line) for each in lines]) for file, lines in groupby(places, lambda each: each.file)
    ]
    see = "; ".join(f"{file}, line{'s' * (len(lines) > 1)} {', '.join(lines)}" for file, lines in by_file)
    return f"{words}; see {see}" if see else words


class Table:
    """Game `index` of `seed`, at its first decision. `state` and `rules` may be edited freely."""

    def __init__(
        self, game: Game, content: Any = None, seed: int = 1, index: int = 0, packed: Any = None
    ) -> None:
        self.game, self.content = game, content or game.configured()
        self.names: Names
        self.rules, self.names = packed or game.packed(self.content)
        self.state: Any = new(game.state)
        self.legal = new(Legal)
        self.listener = Listener(game, self.names, record=range(MAX_EVENT_KINDS))
        self.key = self.state.key = game_key(seed, index)
        self._step(SET_UP)

    def _step(self, choice: int) -> None:
        bind(self.game).step(self.state, self.rules, choice, self.legal, self.listener.log)
        if self.state.status == Status.FAULTED:
            raise GameError(describe_fault(self.game, self.names, self.state))

    @property
    def playing(self) -> bool:
        return bool(self.state.status == Status.DECIDING)

    def choices(self) -> list[Choice]:
        self._step(LOOK)
        return [Choice.unpack(self.legal.choices[index]) for index in range(self.legal.count)]

    def play(self, kind: int, a: int = 0, b: int = 0, c: int = 0) -> None:
        """Make one legal choice. Unlike the play loop, this stops at a decision with one answer."""
        choice, legal = Choice(kind, a, b, c), self.choices()
        if choice not in legal:
            offered = ", ".join(each.told(self.game) for each in legal) or "none, as the game is over"
            raise GameError(f"{choice.told(self.game)} is not legal. The choices are: {offered}.")
        self._step(choice.packed)

    def seat(self, player: Seated, seat: int) -> Seated:
        """Start the player's random stream as the play loop does."""
        start(player.mind.rng, self.key, STRATEGY_PURPOSE, seat)
        return player

    def ask(self, player: Seated) -> Choice:
        """What the player would choose now."""
        self._step(LOOK)
        if self.legal.count == 1:
            return Choice.unpack(self.legal.choices[0])
        if happens(player.mind.rng, player.mind.slips):
            return Choice.unpack(any_choice(self.legal, player.mind.rng))
        return Choice.unpack(by_address(self.state, self.rules, self.legal, player.pointer[0]))

    def row(self) -> Any:
        """The game's own result columns, as they stand."""
        row = new(self.game.row)
        self.game.outcome(self.state, self.rules, row)
        return row

    def story(self) -> list[str]:
        """What happened since the last call, in words."""
        seats = [f"Seat {seat + 1}" for seat in range(self.rules.players)]
        return narrate(self.game.events, self.names, seats, self.listener.take_events())
