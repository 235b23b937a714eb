"""What every game and strategy must do, each property under its own name."""

from typing import Any

from evenodds.engine.choices import Legal
from evenodds.engine.players import Seated
from evenodds.engine.primitives import copy
from evenodds.engine.records import clone, raw
from evenodds.engine.state import Status
from evenodds.engine.streams import derive
from evenodds.engine.table import Choice, Table
from evenodds.errors import GameError
from evenodds.runs.chunks import Batch, play_chunk, totals_of
from evenodds.runs.setup import Setup

REDEALS = 2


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

    def require(self, holds: bool, otherwise: str) -> None:
        if not holds:
            again = f"evenodds replay {self.setup.arguments()} --seed {self.seed} --index {self.index}"
            raise NonconformingError(f"in game {self.index}, {otherwise}. To see the game: {again}")

    def play(self, most_decisions: int) -> None:
        table = self.table
        while table.playing and self.decisions < most_decisions:
            self.require(0 <= table.state.seat < self.setup.seats, "the seat to move is not at the table")
            before = raw(table.state)
            choices = table.choices()
            self.require(raw(table.state) == before, "`legal` changed the state")
            choice = choices[0]
            if len(choices) > 1:
                self.decisions += 1
                self.position_is_valued()
                choice = self.strategy_plays_fair(choices)
            table.play(*choice)
            table.listener.take_events()
        if table.state.status == Status.OVER:
            self.require(table.state.ending in self.setup.game.endings, "the game's ending is not declared")
            self.require(table.state.winners < 1 << len(self.setup.sides), "a side that does not exist won")

    def position_is_valued(self) -> None:
        s = self.table.state
        value = self.setup.game.evaluate(s, self.table.rules, s.seat)
        self.require(0 <= value <= 1, f"`evaluate` gave {value}, which is not from 0 to 1")

    def redealt(self, s: Any, number: int) -> Any:
        s = clone(s)
        s.key = derive(self.table.key, REDEALS * self.decisions + number)
        self.setup.game.redeal(s, self.table.rules, s.seat)
        return s

    def strategy_plays_fair(self, choices: list[Choice]) -> Choice:
        table = self.table
        live, seat = clone(table.state), table.state.seat
        who, player = f"the strategy {self.setup.players[seat]} in seat {seat + 1}", self.seated[seat]
        thoughts, rules = player.mind.rng.counter, raw(table.rules)
        choice = table.ask(player)
        self.require(not player.raised, f"{who} raised {player.raised}")
        self.require(
            raw(table.state) == raw(live) and raw(table.rules) == rules,
            f"{who} wrote to the state or the rules",
        )
        self.require(choice in choices, f"{who} returned an illegal choice, {choice.told(table.game)}")
        self.require(_listed(table.legal) == choices, f"{who} wrote to the list of choices")
        for number in range(REDEALS):
            other = self.redealt(live, number)
            forgets = raw(self.redealt(other, REDEALS)) == raw(self.redealt(live, REDEALS))
            self.require(forgets, "`redeal` leaves a trace of the hidden order that it replaced")
            copy(table.state, other)
            self.require(table.choices() == choices, "`redeal` changed the choices of the seat to move")
            after, player.mind.rng.counter = player.mind.rng.counter, thoughts
            self.require(
                table.ask(player) == choice, f"{who} peeks: its choice changed with what its seat cannot know"
            )
            player.mind.rng.counter = after
        copy(table.state, live)
        return choice


def _listed(legal: Legal) -> list[Choice]:
    return [Choice.unpack(legal.choices[index]) for index in range(legal.count)]


def check_play(setup: Setup, games: int, seed: int, most_decisions: int = 20_000) -> int:
    """Referee some games, and return how many decisions were tried."""
    seated, decisions = [Seated(setup.game, setup.rules, player) for player in setup.players], 0
    for index in range(games):
        referee = _Referee(setup, seed, index, seated)
        referee.play(most_decisions - decisions)
        decisions += referee.decisions
        if decisions >= most_decisions:
            break
    return decisions


def check_repeats(setup: Setup, games: int, seed: int) -> None:
    """The same games in one chunk, and one at a time backwards: no fault, and one digest."""
    batch = Batch((setup,), seed, games)
    chunks = [play_chunk(batch, 0, games), *(play_chunk(batch, at, at + 1) for at in reversed(range(games)))]
    for chunk in chunks:
        if fault := chunk.fault:
            again = f"evenodds replay {setup.arguments()} --seed {seed} --index {fault.game}"
            raise NonconformingError(f"in game {fault.game}, {fault.message}. To see it: {again}")
    whole, *singles = (int(totals_of(chunk.sums)["digest"]) for chunk in chunks)
    if whole != sum(singles) % (1 << 64):
        raise NonconformingError("games do not repeat: one depends on the games played before it.")
