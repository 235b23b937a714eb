"""What every game and strategy must do, each property under its own name."""

from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

from evenodds.engine.advice import place_of
from evenodds.engine.choices import Legal
from evenodds.engine.compiling import is_foreign, source_of
from evenodds.engine.fields import WORD
from evenodds.engine.game import Game
from evenodds.engine.guards import is_plug_in, moves, stream_offsets
from evenodds.engine.players import Seated
from evenodds.engine.primitives import copy
from evenodds.engine.records import clone, raw
from evenodds.engine.slips import told
from evenodds.engine.state import UNFINISHED, State, Status
from evenodds.engine.streams import derive
from evenodds.engine.table import Choice, Table, describe_fault
from evenodds.errors import GameError, InputError
from evenodds.runs.chunks import Batch, Fault, play_chunk, totals_of
from evenodds.runs.setup import Setup
from evenodds.shell import joined
from evenodds.strategies.lookahead import Thinking

REDEALS = 2
DEALS = 8  # that are compared, to see whether a game's set-up is random
REPEATED_QUESTIONS = 20
MOST_FORCED_MOVES = 20_000  # in a row; whether such a game ends is for the compiled loop to find
OWN_DICE = "all its chance must come from a `Stream` in the state, and none from `random`"


class NonconformingError(GameError):
    """A game or strategy broke the protocol."""


class _Referee:
    """Plays one game from Python, trying at each decision what must not make a difference."""

    def __init__(self, setup: Setup, seed: int, index: int, seated: list[Seated]) -> None:
        self.setup, self.seed, self.index, self.seated = setup, seed, index, seated
        self.table = Table(setup.game, setup.content, seed, index, packed=(setup.rules, setup.names))
        self.decisions = 0
        for seat, player in enumerate(seated):
            self.table.seat(player, seat)

    def require(self, holds: bool, otherwise: str, role: str = "") -> None:
        """`role` is the game's kernel that `otherwise` speaks of."""
        if not holds:
            otherwise = f"{_named(self.setup.game, role)} {otherwise}" if role else otherwise
            raise NonconformingError(Fault(0, self.index, otherwise).told(self.setup, self.seed))

    def play(self, most_decisions: int) -> None:
        table, forced = self.table, 0
        while table.playing and self.decisions < most_decisions and forced < MOST_FORCED_MOVES:
            self.require(0 <= table.state.seat < self.setup.seats, "the seat to move is not at the table")
            before = raw(table.state)
            choices = table.choices()
            self.require(raw(table.state) == before, "changed the state", "legal")
            choice, forced = choices[0], forced + 1
            if len(choices) > 1:
                self.decisions, forced = self.decisions + 1, 0
                self.position_is_valued()
                choice = self.strategy_plays_fair(choices)
            self.move_repeats(choice)
        if table.state.status == Status.OVER:
            self.require(table.state.ending in self.setup.game.endings, "the game's ending is not declared")
            self.require(table.state.winners < 1 << len(self.setup.sides), "a side that does not exist won")

    def move_repeats(self, choice: Choice) -> None:
        table = self.table
        if is_plug_in(table.game):
            before, rules = clone(table.state), raw(table.rules)
            table.play(*choice)
            self.require(raw(table.rules) == rules, "wrote to the rules", "apply")
            after = raw(table.state)
            copy(table.state, before)
            table.play(*choice)
            self.require(raw(table.state) == after, f"does not repeat: {OWN_DICE}", "apply")
        else:
            table.play(*choice)
        table.listener.take_events()

    def position_is_valued(self) -> None:
        s = self.table.state
        value = self.setup.game.evaluate(s, self.table.rules, s.seat)
        self.require(
            value is not None and 0 <= value <= 1, f"gave {value}, which is not from 0 to 1", "evaluate"
        )

    def redealt(self, s: Any, number: int) -> Any:
        s = clone(s)
        s.key = derive(self.table.key, REDEALS * self.decisions + number)
        moves(self.setup.game).redeal(s, self.table.rules, s.seat)
        return s

    def strategy_plays_fair(self, choices: list[Choice]) -> Choice:
        table = self.table
        live, seat = clone(table.state), table.state.seat
        who, player = f"the strategy {self.setup.players[seat]} in seat {seat + 1}", self.seated[seat]
        thoughts, rules = player.mind.rng.counter, raw(table.rules)
        choice = table.ask(player)
        self.require(not player.raised, player.raised or "")
        if table.state.status == Status.FAULTED:  # a look-ahead met it, and passed it on
            raise GameError(describe_fault(table.game, table.names, table.state))
        if is_plug_in(table.game) and issubclass(self.setup.players[seat].strategy.mind, Thinking):
            self.require(raw(table.rules) == rules, "wrote to the rules", "apply")  # in a look-ahead
        self.require(
            raw(table.state) == raw(live) and raw(table.rules) == rules,
            f"{who} wrote to the state or the rules",
        )
        self.require(choice in choices, f"{who} returned an illegal choice, {choice.told(table.game)}")
        self.require(_listed(table.legal) == choices, f"{who} wrote to the list of choices")
        for number in range(REDEALS):
            other = self.redealt(live, number)
            forgets = raw(self.redealt(other, REDEALS)) == raw(self.redealt(live, REDEALS))
            self.require(forgets, "leaves a trace of the hidden order that it replaced", "redeal")
            copy(table.state, other)
            self.require(table.choices() == choices, "changed the choices of the seat to move", "redeal")
            after, player.mind.rng.counter = player.mind.rng.counter, thoughts
            again = table.ask(player)
            if table.state.status == Status.FAULTED:
                raise GameError(describe_fault(table.game, table.names, table.state))
            if again != choice:
                self.answer_repeats(player, thoughts, who)
                self.require(False, f"{who} peeks: its choice changed with what its seat cannot know")
            player.mind.rng.counter = after
        copy(table.state, live)
        return choice

    def answer_repeats(self, player: Seated, thoughts: int, who: str) -> None:
        answers = set()
        for _ in range(REPEATED_QUESTIONS):
            player.mind.rng.counter = thoughts
            answers.add(self.table.ask(player))
        self.require(
            len(answers) == 1,
            f"{who} answers one position in several ways: it must remember nothing, and draw from `mind.rng`",
        )


def _named(game: Game, role: str) -> str:
    function = getattr(game, role)
    return f"`{role}` ({place_of(source_of(function))})" if is_foreign(function) else f"`{role}`"


def _listed(legal: Legal) -> list[Choice]:
    return [Choice.unpack(legal.choices[index]) for index in range(legal.count)]


@contextmanager
def _refereeing(setup: Setup, seed: int, index: int) -> Iterator[None]:
    """Tell of a game that breaks down as a run would, if it breaks down in a run too."""
    try:
        yield
    except (NonconformingError, InputError):
        raise
    except Exception as error:
        if fault := play_chunk(Batch((setup,), seed, 0), index, index + 1).fault:
            raise NonconformingError(fault.told(setup, seed)) from None
        again = f"evenodds check {setup.arguments()} {joined(['--seed', seed, '--games', index + 1])}"
        raise NonconformingError(
            f"while game {index} was refereed, {told(error)}. To see it: {again}"
        ) from None


def _dealt(setup: Setup, index: int) -> dict[str, bytes]:
    """Each of the game's own fields after `setup`, but for its streams."""
    with _refereeing(setup, 0, index):
        state = Table(setup.game, setup.content, 0, index, packed=(setup.rules, setup.names)).state
    memory, kind = bytearray(raw(state)), type(state)
    for offset in stream_offsets(kind):
        memory[offset : offset + WORD] = bytes(WORD)
    fields = {name: getattr(kind, name) for name in kind._kinds_ if name not in State.__annotations__}
    return {name: bytes(memory[field.offset : field.offset + field.size]) for name, field in fields.items()}


def check_deal(setup: Setup) -> None:
    """A plug-in's deal repeats, and if it is random the game says what of it is hidden."""
    if not is_plug_in(setup.game):
        return
    with _refereeing(setup, 0, 0):  # before a look-ahead is compiled on the strength of it
        if (referee := _Referee(setup, 0, 0, [])).table.playing:
            referee.position_is_valued()
    deals, named = [_dealt(setup, index) for index in range(DEALS)], _named(setup.game, "setup")
    if any(_dealt(setup, index) != deal for index, deal in enumerate(deals)):
        raise NonconformingError(f"{named} does not repeat: {OWN_DICE}.")
    random = [f"`{name}`" for name in deals[0] if any(deal[name] != deals[0][name] for deal in deals)]
    if random and not setup.game.redeals:
        raise NonconformingError(
            f"{named} deals {', '.join(random)} at random, and the game has no `redeal`, so its players would see "
            "every hidden card. Give it one that deals again what a seat cannot know, or does nothing if all is in view."
        )


def check_play(setup: Setup, games: int, seed: int, most_decisions: int = 20_000) -> int:
    """Referee some games, and return how many decisions were tried."""
    seated, decisions = [Seated(setup.game, setup.rules, player) for player in setup.players], 0
    for index in range(games):
        with _refereeing(setup, seed, index):
            referee = _Referee(setup, seed, index, seated)
            referee.play(most_decisions - decisions)
        decisions += referee.decisions
        if decisions >= most_decisions:
            break
    return decisions


def check_repeats(setup: Setup, games: int, seed: int) -> int:
    """The same games in one chunk, and one at a time backwards: no fault, and one digest. Returns how many finished."""
    batch, totals = Batch((setup,), seed, games), []
    for first, end in [(0, games), *((at, at + 1) for at in reversed(range(games)))]:
        chunk = play_chunk(batch, first, end)
        if chunk.fault:
            raise NonconformingError(chunk.fault.told(setup, seed))
        totals.append(totals_of(chunk.sums))
    whole, *singles = totals
    if int(whole["digest"]) != sum(int(each["digest"]) for each in singles) % (1 << 64):
        raise NonconformingError("games do not repeat: one depends on the games played before it.")
    return games - int(whole["endings"][UNFINISHED])
