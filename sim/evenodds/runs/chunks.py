"""Playing a stretch of games on one thread, and boiling it down to sums."""

import threading
import time
import weakref
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Any, NamedTuple

import numpy as np

from evenodds.engine import cache
from evenodds.engine.choices import Legal
from evenodds.engine.compiling import checking_plug_ins, prepare
from evenodds.engine.events import MAX_EVENT_KINDS, STANDING
from evenodds.engine.game import Array, Tallied
from evenodds.engine.logs import Listener
from evenodds.engine.loop import Job, Totals, bind
from evenodds.engine.players import Seated
from evenodds.engine.records import Flag, as_numpy, dtype_of, new, new_array
from evenodds.engine.slips import told
from evenodds.engine.state import ENDLESS, Status
from evenodds.engine.table import describe_fault
from evenodds.errors import InputError
from evenodds.runs import drama
from evenodds.runs.cycles import Cycle, cycle_in
from evenodds.runs.margins import margins
from evenodds.runs.setup import Setup
from evenodds.shell import joined
from evenodds.stats.quantiles import histogram

Sums = dict[str, Array]  # each array adds up across chunks
Reducer = Callable[
    [Sequence[Setup], Sequence[Array], Sequence[Array]], Sums
]  # set-ups, their rows, their events
DRAMA_GAMES = 2000


@dataclass(frozen=True)
class Batch:
    """Games `first` to `end` of a seed, played once under each set-up."""

    setups: tuple[Setup, ...]
    seed: int
    end: int
    first: int = 0
    reduce: Reducer | None = None  # from every set-up's rows; its repr is part of the batch's key
    tallies: tuple[str, ...] = ()  # these and the next two come from the first set-up
    drama: bool = False
    margins: bool = False
    events: tuple[int, ...] = ()  # kinds for `reduce`; STANDING comes too, as it closes each game
    events_of: int = 1  # so many of the set-ups
    keep_rows: bool = False
    labels: tuple[str, ...] | None = None  # of the set-ups, if a run folder should store their rows

    @property
    def key(self) -> str:
        return cache.digest(
            [each.identity for each in self.setups],
            self.seed,
            self.reduce,
            self.tallies,
            self.drama,
            self.events,
        )

    def watches(self, game: int) -> bool:
        """Drama and margins come from the first games alone, which keeps a long run at full speed."""
        return (self.drama or self.margins) and game < DRAMA_GAMES


class Fault(NamedTuple):
    variant: int
    game: int
    message: str

    def told(self, setup: Setup, seed: int) -> str:
        if setup.findable:
            again = replay_command(setup, seed, self.game)
        else:  # a command cannot name an object
            again = (
                f"call evenodds.replay with this game and these options, and seed={seed}, index={self.game}"
            )
        return f"in game {self.game}, {self.message}. To see it: {again}"


def replay_command(setup: Setup, seed: int, index: int) -> str:
    return f"evenodds replay {setup.arguments()} {joined(['--seed', seed, '--index', index])}"


class Witnessed(NamedTuple):
    rows: Array  # just the one
    events: Array
    dropped: bool  # there were more events than a log holds
    fault: str | None
    cycle: Cycle | None


class Chunk(NamedTuple):
    first: int
    end: int
    sums: Sums
    rows: list[Array] | None
    seconds: float = 0.0  # in kernels
    fault: Fault | None = None


def add(into: Sums, more: Sums) -> Sums:
    for name, values in more.items():
        into[name] = into[name] + values if name in into else values
    return into


def totals_of(sums: Sums, variant: int = 0) -> Any:
    """A set-up's `Totals`, as a NumPy record."""
    return np.ascontiguousarray(sums["totals"][variant]).view(dtype_of(Totals))[0]


def tallies_of(sums: Sums) -> dict[str, Tallied]:
    return {
        name.removeprefix("tally:"): Tallied(*each)
        for name, each in sums.items()
        if name.startswith("tally:")
    }


class Machine:
    """One thread's memory for playing one set-up."""

    def __init__(self, setup: Setup) -> None:
        self.game, self.rules, self.names = setup.game, setup.rules, setup.names
        self.state, self.legal, self.job = new(self.game.state), new(Legal), new(Job)
        self.quiet = Listener(self.game, self.names)
        self.players = setup.players
        self.seated: list[Seated] = []
        self.slip: str | None = None
        self.checked = not setup.unchecked
        for seat, player in enumerate(self.players):
            twin = self.seated[-1] if seat and player is self.players[seat - 1] else None
            with checking_plug_ins(self.checked):
                self.seated.append(Seated(self.game, self.rules, player, twin))
            self.job.minds[seat] = self.seated[seat].pointer

    def compile(self) -> None:
        records = (self.job, self.state, self.rules, self.legal, self.quiet.log)
        with checking_plug_ins(self.checked):
            prepare(bind(self.game).play, *records, new_array(self.game.row, 1), new(Totals))

    def play(
        self, seed: int, first: int, count: int, totals: Any, rows: Any, listener: Listener, stop: Any
    ) -> int:
        """Into `rows` if there are any. Returns how many games were played."""
        job = self.job
        job.seed, job.first, job.count, job.keep_rows, job.stop = seed, first, count, rows is not None, stop
        rows = new_array(self.game.row, 1) if rows is None else rows
        self.slip, before = None, int(totals.games)
        for each in self.seated:
            each.raised = None
        try:
            with checking_plug_ins(self.checked):
                return bind(self.game).play(
                    job, self.state, self.rules, self.legal, listener.log, rows, totals
                )
        except InputError:
            raise
        except Exception as error:
            self.slip = told(error)
            return int(totals.games) - before

    def fault(self) -> str | None:
        """Why the last game broke down, if it did."""
        if raised := self.slip or next(filter(None, (each.raised for each in self.seated)), None):
            return raised
        if self.state.status != Status.FAULTED:
            return None
        player = self.players[self.state.seat % len(self.players)]
        return describe_fault(self.game, self.names, self.state, str(player))

    def witness(self, seed: int, index: int, stop: Any = None) -> "Witnessed":
        """Play one game, listening to everything."""
        listener, rows = Listener(self.game, self.names, range(MAX_EVENT_KINDS)), new_array(self.game.row, 1)
        self.play(seed, index, 1, new(Totals), rows, listener, stop or new_array(Flag, 1))
        dropped, events, fault = (
            listener.log.count > listener.log.capacity,
            listener.take_events(),
            self.fault(),
        )
        turns = 0 if self.state.fault in ENDLESS else max(self.state.turns, self.state.rounds)
        cycle = cycle_in(self.game, self.names, events, turns) if fault else None
        return Witnessed(as_numpy(rows), events, dropped, f"{cycle.told}: {fault}" if cycle else fault, cycle)


_local = threading.local()


def machine_for(setup: Setup) -> Machine:
    if not hasattr(_local, "machines"):
        _local.machines = weakref.WeakKeyDictionary()
    if setup not in _local.machines:
        _local.machines[setup] = Machine(setup)
    machine: Machine = _local.machines[setup]
    return machine


def play_chunk(batch: Batch, first: int, end: int, stop: Any = None) -> Chunk:
    stop, count, seconds = stop or new_array(Flag, 1), end - first, 0.0
    totals, tables, sums = new_array(Totals, len(batch.setups)), [], Sums()
    events, watched = [], batch.watches(first)
    for variant, setup in enumerate(batch.setups):
        machine = machine_for(setup)
        rows = new_array(setup.game.row, count) if batch.keep_rows or batch.reduce or watched else None
        listener = machine.quiet
        if variant < batch.events_of and (batch.tallies or batch.events or watched):
            recorded = [STANDING, *batch.events] if batch.events or (watched and batch.drama) else []
            listener = Listener(setup.game, setup.names, recorded, batch.tallies)
        began = time.perf_counter()
        played = machine.play(batch.seed, first, count, totals[variant], rows, listener, stop)
        seconds += time.perf_counter() - began
        if played < count:
            message = machine.fault()
            if message and not stop[0]:
                message = machine.witness(batch.seed, first + played, stop).fault or message
            return Chunk(first, end, {}, None, fault=Fault(variant, first + played, message or "stopped"))
        if variant == 0:
            sums |= {f"tally:{name}": np.stack(each) for name, each in listener.take_tallies().items()}
            if watched and batch.drama:
                sums["drama"] = drama.summed(drama.dramas(listener.log, setup.rules, count))
            if watched and batch.margins:
                margin, won = margins(setup, as_numpy(rows))
                sums["margins"] = histogram(margin[won])
        if batch.events and variant < batch.events_of:
            events.append(listener.take_events())
        if rows is not None:
            tables.append(as_numpy(rows))
    return finish_chunk(batch, first, end, as_numpy(totals), tables, sums, seconds, events)


def finish_chunk(
    batch: Batch,
    first: int,
    end: int,
    totals: Array,
    tables: list[Array],
    sums: Sums,
    seconds: float,
    events: Sequence[Array] = (),
) -> Chunk:
    sums["totals"] = totals.view(np.int64).reshape(len(batch.setups), -1)
    if batch.reduce:
        sums |= batch.reduce(batch.setups, tables, events)
    return Chunk(first, end, sums, tables if batch.keep_rows else None, seconds)
