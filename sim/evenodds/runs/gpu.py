"""The CUDA back end: one game to a thread, with the rules, the strategies and the play loop of the CPU."""

import ctypes
import time
from collections.abc import Callable, Iterator, Sequence
from contextlib import ExitStack
from functools import cache
from importlib.util import find_spec
from typing import Annotated, Any, NamedTuple

import numpy as np

from evenodds.engine.choices import Legal
from evenodds.engine.compiling import announce, inline, kernel
from evenodds.engine.events import Bin, Log
from evenodds.engine.game import Array, Game
from evenodds.engine.internals import device
from evenodds.engine.internals.device import cuda
from evenodds.engine.logs import Listener
from evenodds.engine.loop import Job, Totals, count_row, one_game
from evenodds.engine.primitives import View, clear, copy
from evenodds.engine.records import I64, Flag, Span, Vec, as_numpy, dtype_of, layout, new
from evenodds.engine.state import NOBODY, Rules, State
from evenodds.engine.strategy import Mind, Strategy
from evenodds.errors import GameError, InputError
from evenodds.runs.backends import Task, Threads
from evenodds.runs.chunks import Batch, Chunk, Fault, Sums, finish_chunk, play_chunk
from evenodds.runs.setup import Setup

WORD = 8
BLOCK, BLOCKS_PER_PROCESSOR, SIMULATED_THREADS = 128, 8, 4
MOST_SEAT_BYTES = 64_000
NO_FAULT = 2**62
Kinds = tuple[tuple[Callable[..., int], type, type], ...]  # each strategy's function, mind and scratch


class Program(NamedTuple):
    launch: Callable[..., None]
    plan: type  # the record that the host fills
    sum_words: int


def _record(name: str, **fields: Any) -> type:
    return type(name, (), {"__annotations__": fields})


def _seat_record(mind: type, scratch: type) -> type:
    return _record("Seat", mind=mind, scratch=scratch)


def _asker(kinds: Kinds, number: int = 0) -> Callable[..., int]:
    """A chain of direct calls, as a GPU has no use for the address of a strategy."""
    choose, as_seat = kinds[number][0], View(_seat_record(*kinds[number][1:]))

    @inline
    def ask_this(s: State, rules: Rules, legal: Legal, mind: Mind) -> int:
        seat = as_seat(mind)
        return choose(s, rules, legal, seat.mind, seat.scratch)

    if number == len(kinds) - 1:
        return ask_this
    ask_another = _asker(kinds, number + 1)

    @inline
    def ask(s: State, rules: Rules, legal: Legal, mind: Mind) -> int:
        return (
            ask_this(s, rules, legal, mind) if mind.function == number else ask_another(s, rules, legal, mind)
        )

    return ask


@cache
def program(game: Game, kinds: Kinds, seats: int, bins: int) -> Program:
    seat_words = max(ctypes.sizeof(layout(_seat_record(*each[1:]))) for each in kinds) // WORD
    minds = Annotated[Vec[Annotated[Vec[I64], seat_words]], seats]
    plan_record = _record("Plan", job=Job, log=Log, minds=minds, rules=game.rules)
    sums_record = _record("Sums", totals=Totals, bins=Annotated[Vec[Bin], bins])
    # The sums come first, so that the launch can add them up as plain words.
    own = _record(
        "Own", sums=sums_record, s=game.state, row=game.row, job=Job, log=Log, minds=minds, legal=Legal
    )
    sum_words, own_words = (ctypes.sizeof(layout(each)) // WORD for each in (sums_record, own))
    as_plan, as_own, as_rows = View(plan_record), View(own), View(Span[game.row])  # type: ignore[name-defined]
    as_mind, as_bins, as_flag = View(Span[Mind]), View(Span[Bin]), View(Span[Flag])
    play_one = one_game(game, _asker(kinds))

    @kernel
    def play_share(plan: Any, own: Any, rows: Any, thread: int, threads: int) -> int:
        """Play every `threads`th game, and return the index of one that faulted."""
        job = own.job
        clear(own.sums)
        copy(job, plan.job)
        copy(own.log, plan.log)
        copy(own.minds, plan.minds)
        job.stop, own.log.bins = as_flag(plan.job.minds), as_bins(own.sums.bins)  # zeros: never stopped
        for seat in range(seats):
            job.minds[seat] = as_mind(own.minds[seat])
        for done in range(thread, job.count, threads):
            if not play_one(job, job.first + done, own.s, plan.rules, own.legal, own.log, own.row):
                return int(job.first + done)
            count_row(own.sums.totals, own.row)
            if job.keep_rows:
                copy(rows[done], own.row)
        return NOBODY

    def launch(plan: Any, rows: Any, sums: Any) -> None:
        memory = cuda.local.array(own_words, np.int64)
        faulted = play_share(as_plan(plan), as_own(memory), as_rows(rows), cuda.grid(1), cuda.gridsize(1))
        for word in range(sum_words):
            if memory[word]:
                cuda.atomic.add(sums, word, memory[word])
        if faulted != NOBODY:
            cuda.atomic.min(sums, sum_words, faulted)

    return Program(launch, plan_record, sum_words)


def _points_elsewhere(ctype: Any) -> bool:
    if issubclass(ctype, ctypes.Structure):
        return any(_points_elsewhere(field[1]) for field in ctype._fields_ if field[1] is not layout(Log))
    return hasattr(ctype, "contents") or (issubclass(ctype, ctypes.Array) and _points_elsewhere(ctype._type_))


def _kind(strategy: Strategy) -> tuple[Callable[..., int], type, type]:
    return strategy.choose, strategy.mind, strategy.scratch


def program_for(setup: Setup, bins: int = 1) -> tuple[Program, Kinds]:
    for player in setup.lineup:
        scratch = layout(player.strategy.scratch)
        if player.strategy.python or _points_elsewhere(scratch) or ctypes.sizeof(scratch) > MOST_SEAT_BYTES:
            raise InputError(f"the strategy {player.name} cannot run on a GPU. Use --backend threads.")
    kinds = tuple(dict.fromkeys(_kind(player.strategy) for player in setup.lineup))
    return program(setup.game, kinds, setup.seats, bins), kinds


def _words(record: Any) -> Array:
    return np.frombuffer(record, np.int64)


class Cuda(Threads):
    name = "cuda"
    chunk_seconds = 0.25
    most_rows = 4_000_000

    def __init__(self, jobs: int | None, stack: ExitStack, scheduler: str | None) -> None:
        if not device.SIMULATED and not (find_spec("numba_cuda") and cuda.is_available()):
            raise InputError(
                "--backend cuda needs an NVIDIA GPU with its driver, Python 3.11 to 3.14, "
                'and the cuda extra: pip install ".[cuda]".'
            )
        super().__init__(1, stack, scheduler)
        self.launchable = cache(device.launchable)
        if device.SIMULATED:
            self.blocks, self.block = 1, SIMULATED_THREADS
        else:
            self.blocks, self.block = (
                cuda.get_current_device().MULTIPROCESSOR_COUNT * BLOCKS_PER_PROCESSOR,
                BLOCK,
            )
        self.fewest_games = self.blocks * self.block

    def compile(self, setup: Setup) -> None:
        always = tuple(name for name, tally in setup.game.tallies.items() if tally.always)
        with announce():
            self.aside.call(self._chunk, Batch((setup,), 0, 0, tallies=always), 0, 0)

    def play(self, tasks: Sequence[Task], seconds: float) -> Iterator[Chunk]:
        for batch, first, end in tasks:
            # Events in order have no room on a GPU. The CPU plays those same games instead.
            in_order = batch.events or batch.watches(first)
            if in_order:
                yield self.aside.call(play_chunk, batch, first, end, self.stop)
            else:
                yield self.aside.call(self._chunk, batch, first, end)

    def _chunk(self, batch: Batch, first: int, end: int) -> Chunk:
        began, totals, tables, sums = time.perf_counter(), [], [], Sums()
        for variant, setup in enumerate(batch.setups):
            always = [name for name, tally in setup.game.tallies.items() if tally.always]
            listener = Listener(setup.game, setup.names, tallies=batch.tallies or always)
            words, rows = self._launch(setup, listener, batch, first, end)
            if words[-1] != NO_FAULT:
                fault = play_chunk(Batch((setup,), batch.seed, 0), int(words[-1]), int(words[-1]) + 1).fault
                return Chunk(
                    first,
                    end,
                    {},
                    None,
                    fault=Fault(variant, int(words[-1]), fault.message if fault else "the GPU alone faulted"),
                )
            totals.append(words[: dtype_of(Totals).itemsize // WORD])
            if totals[-1].view(dtype_of(Totals))["games"][0] != end - first:
                raise GameError("the GPU did not play all the games that it was given.")
            if variant == 0 and batch.tallies:
                as_numpy(listener.bins).view(np.int64)[:] = words[len(totals[0]) : -1]
                sums |= {f"tally:{name}": np.stack(each) for name, each in listener.take_tallies().items()}
            tables.append(rows)
        return finish_chunk(batch, first, end, np.stack(totals), tables, sums, time.perf_counter() - began)

    def _launch(
        self, setup: Setup, listener: Listener, batch: Batch, first: int, end: int
    ) -> tuple[Array, Array]:
        code, kinds = program_for(setup, len(listener.bins))
        plan: Any = new(code.plan)
        plan.rules, plan.log, keep = setup.rules, listener.log, bool(batch.keep_rows or batch.reduce)
        plan.job.seed, plan.job.first, plan.job.count, plan.job.keep_rows = (
            batch.seed,
            first,
            end - first,
            keep,
        )
        for number, player in enumerate(setup.players):
            seat = View(_seat_record(*_kind(player.strategy)[1:]))(plan.minds[number])
            player.equip(setup.rules, seat.mind, seat.scratch)
            seat.mind.function = kinds.index(_kind(player.strategy))
        row = dtype_of(setup.game.row)
        rows = cuda.device_array(max((end - first) * keep, 1) * row.itemsize // WORD, np.int64)
        sums = cuda.to_device(np.r_[np.zeros(code.sum_words, np.int64), NO_FAULT])
        self.launchable(code.launch)[self.blocks, self.block](cuda.to_device(_words(plan)), rows, sums)
        return sums.copy_to_host(), rows.copy_to_host().view(row)
