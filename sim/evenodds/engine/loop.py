"""The one play loop, bound to a game's rules by direct calls."""

from collections.abc import Callable
from functools import cache
from typing import Annotated, Any, NamedTuple

from evenodds.engine.choices import MAX_CHOICES, Legal, any_choice, is_legal
from evenodds.engine.compiling import inline, kernel
from evenodds.engine.events import STANDING, Log, emit
from evenodds.engine.game import Game
from evenodds.engine.guards import moves
from evenodds.engine.primitives import call_compiled, clear, unsigned, word_at, words_in
from evenodds.engine.records import I64, U64, Flag, Span, Vec
from evenodds.engine.state import MAX_ENDINGS, MAX_SEATS, NOBODY, Fault, Row, Rules, State, Status, fail
from evenodds.engine.strategy import Mind
from evenodds.engine.streams import GOLDEN_GAMMA, STRATEGY_PURPOSE, derive, happens, mix, start

MAX_DECISIONS = 20_000_000  # in one game
MAX_IN_A_ROUND = 1 << 18  # rules that pass it have forgotten `begin_round`, or let a choice repeat for ever
COUNTED_ROUNDS = 1024  # longer games share the last bin
OUTCOMES = 1 << MAX_SEATS
SET_UP, LOOK = -1, -2  # in place of a choice, for `step`


class Totals:
    """Sums over games. Any split of a run adds up to the same totals."""

    games: I64
    turns: I64
    decisions: I64
    rounds: I64
    digest: U64
    endings: Annotated[Vec[I64], MAX_ENDINGS]
    winners: Annotated[Vec[I64], OUTCOMES]  # finished games, by the bits of the winning sides
    lengths: Annotated[Vec[I64], COUNTED_ROUNDS]  # finished games, by rounds


class Job:
    """A stretch of games to play."""

    seed: U64
    first: I64
    count: I64
    keep_rows: Flag
    stop: Span[Flag]  # set by another thread
    minds: Annotated[Vec[Span[Mind]], MAX_SEATS]


@inline
def game_key(seed: U64, index: int) -> U64:
    return derive(mix(seed), index)


@inline
def row_hash(row: Row) -> U64:
    hashed = unsigned(0)
    for index in range(words_in(row)):
        hashed = unsigned((hashed ^ word_at(row, index)) * GOLDEN_GAMMA)
        hashed ^= hashed >> 29
    return mix(hashed)


@inline
def count_row(totals: Totals, row: Row) -> None:
    totals.games += 1
    totals.turns += row.turns
    totals.decisions += row.decisions
    totals.rounds += row.rounds
    totals.digest = unsigned(totals.digest + row_hash(row))
    totals.endings[row.ending] += 1
    if row.ending:
        totals.winners[row.winners] += 1
        totals.lengths[min(row.rounds, COUNTED_ROUNDS - 1)] += 1


@inline
def by_address(s: State, rules: Rules, legal: Legal, mind: Mind) -> int:
    return call_compiled(mind.function, s, rules, legal, mind, mind.scratch)


@cache
def lister(game: Game) -> Callable[[Any, Any, Legal], bool]:
    list_legal = game.legal

    @inline
    def list_choices(s: State, rules: Rules, legal: Legal) -> bool:
        """Fill `legal`, or fault the game if it has no choice or too many."""
        legal.count = 0
        list_legal(s, rules, legal)
        if 0 < legal.count <= MAX_CHOICES:
            return True
        fail(s, Fault.TOO_MANY_CHOICES if legal.count else Fault.NO_CHOICE)
        return False

    return list_choices


def one_game(game: Game, ask: Callable[..., int]) -> Callable[..., bool]:
    """The kernel that plays one game into a row. `ask` is how it reaches a seat's strategy."""
    (setup, apply, _), outcome, list_choices = moves(game), game.outcome, lister(game)

    @inline
    def play_one(job: Job, index: int, s: State, rules: Rules, legal: Legal, log: Log, row: Row) -> bool:
        clear(s)
        s.key = game_key(job.seed, index)
        for seat in range(rules.players):
            start(job.minds[seat][0].rng, s.key, STRATEGY_PURPOSE, seat)
        setup(s, rules, log)
        decisions = steps = 0
        last_round = s.rounds
        while s.status == Status.DECIDING and list_choices(s, rules, legal):
            choice = legal.choices[0]
            if legal.count > 1:
                decisions += 1
                mind = job.minds[s.seat][0]
                if mind.slips and happens(mind.rng, mind.slips):
                    choice = any_choice(legal, mind.rng)
                else:
                    choice = ask(s, rules, legal, mind)
                    if job.stop[0] or s.status == Status.FAULTED:  # a look-ahead passes its fault on
                        return False
                    if not is_legal(legal, choice):
                        fail(s, Fault.ILLEGAL_CHOICE, choice)
                        break
            steps += 1
            if steps % MAX_IN_A_ROUND == 0:
                if s.rounds == last_round or steps > MAX_DECISIONS:
                    fail(s, Fault.ENDLESS_GAME)
                    break
                last_round = s.rounds
            apply(s, rules, choice, log)
        if s.status == Status.FAULTED:
            return False
        clear(row)
        row.index, row.rounds, row.turns, row.decisions = index, s.rounds, s.turns, decisions
        row.ending, row.winners = s.ending, s.winners
        outcome(s, rules, row)
        emit(log, STANDING, NOBODY, s.winners, s.ending)  # closes this game's standings
        return True

    return play_one


class Bound(NamedTuple):
    play: Callable[..., int]
    step: Callable[..., None]


@cache
def bind(game: Game) -> Bound:
    play_one, list_choices = one_game(game, by_address), lister(game)
    setup, apply, _ = moves(game)

    @kernel
    def play(
        job: Job, s: State, rules: Rules, legal: Legal, log: Log, rows: Span[Row], totals: Totals
    ) -> int:
        """Play the job's games and return how many: fewer after a fault or a stop."""
        for done in range(job.count):
            row = rows[done if job.keep_rows else 0]
            if job.stop[0] or not play_one(job, job.first + done, s, rules, legal, log, row):
                return done
            count_row(totals, row)
        return job.count

    @kernel
    def step(s: State, rules: Rules, choice: int, legal: Legal, log: Log) -> None:
        """One move at a time, for Python: set up or apply, then list the choices."""
        if choice == SET_UP:
            setup(s, rules, log)
        elif choice != LOOK:
            apply(s, rules, choice, log)
        legal.count = 0
        if s.status == Status.DECIDING:
            list_choices(s, rules, legal)

    return Bound(play, step)
