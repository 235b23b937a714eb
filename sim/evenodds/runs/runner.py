"""Cuts batches into chunks of a few hundredths of a second, and adds up what comes back.

Chunks go out in waves of bounded size, so memory stays flat however many games are played. How a
run is cut never shows in its results.
"""

import math
import time
from collections import deque
from collections.abc import Sequence
from contextlib import ExitStack
from dataclasses import replace
from typing import Any, NamedTuple

from evenodds.engine.compiling import core_counters
from evenodds.errors import GameError, InputError
from evenodds.runs.backends import Task, open_backend
from evenodds.runs.chunks import DRAMA_GAMES, Batch, Chunk, Sums, add, play_chunk
from evenodds.runs.folder import Folder
from evenodds.runs.parts import Parts
from evenodds.runs.progress import Progress
from evenodds.runs.setup import Setup
from evenodds.runs.tables import Fields, empty_fields
from evenodds.runs.vetting import has_plug_in, vet

CHUNKS_PER_WAVE = 40  # for each job
ROWS_PER_WAVE = 1_000_000  # for each job
SECONDS_PER_VARIANT = 0.01  # in a chunk, to outweigh the Python around each
TRIAL_SECONDS, SLOW_GAME = 0.02, 25  # a trial goes on for a few games, unless one takes so many trials
GROWTH = 30  # a chunk is at most this many times the games that were timed


class Played(NamedTuple):
    sums: Sums
    rows: Fields  # of the first set-up, if the batch keeps them


class Pace:
    """The measured cost of one kind of game."""

    def __init__(self) -> None:
        self.games, self.seconds = 0, 0.0

    @property
    def per_game(self) -> float:
        return max(self.seconds / self.games, 1e-12) if self.games else math.inf


class Runner:
    def __init__(
        self, stack: ExitStack, backend: str | None, jobs: int | None, scheduler: str | None, progress: bool
    ) -> None:
        self.backend = open_backend(backend, jobs, scheduler, stack)
        self.progress = Progress(progress)
        self.folder: Folder | None = None
        self.chunk_games: int | None = None  # a fixed size, in place of one that follows the pace
        self.play_seconds = self.kernel_seconds = 0.0
        self.resumed_games = 0
        self._paces: dict[Any, Pace] = {}
        self._compiled: set[Any] = set()
        stack.callback(self.progress.close)
        core_counters.append(lambda: self.backend.jobs)
        stack.callback(core_counters.remove, core_counters[-1])

    def compile(self, setup: Setup) -> None:
        kind = (setup.game, tuple((each.name, each.strategy.choose) for each in setup.lineup))
        if kind not in self._compiled:
            if self.backend.name == "cuda" and has_plug_in(setup) and not setup.unchecked:
                raise InputError(
                    "a GPU cannot check a plug-in's indexes, stores and divisions. "
                    "Once it has had a long run without --backend cuda, add --unchecked."
                )
            with self.progress.compiling(setup.game.name):
                self.backend.aside.call(vet, setup)
                self.backend.compile(setup)
            self._compiled.add(kind)

    def _pace(self, batch: Batch) -> Pace:
        kinds = {(each.preset, each.seats, *sorted(set(map(str, each.lineup)))) for each in batch.setups}
        return self._paces.setdefault((batch.setups[0].game, frozenset(kinds)), Pace())

    def seconds_per_game(self, setup: Setup, trial: float = TRIAL_SECONDS) -> float:
        """On one job, from a short trial that is no part of any result."""
        pace, folder, counted = self._pace(Batch((setup,), 0, 0)), self.folder, self.play_seconds
        self.folder = None
        while pace.seconds < trial or (pace.games < 4 and pace.seconds < SLOW_GAME * trial):
            self.play([Batch((setup,), 0, 4 * pace.games + 1, pace.games)])
        self.folder, self.play_seconds = folder, counted
        return pace.per_game

    def play(self, batches: Sequence[Batch]) -> list[Played]:
        stored = self.folder.parts_of(batches, self._play) if self.folder else [None] * len(batches)
        return self._play(batches, stored)

    def _play(self, batches: Sequence[Batch], stored: Sequence[Parts | None]) -> list[Played]:
        results = [
            Played({}, empty_fields(each.setups[0].game.row, each.end - each.first) if each.keep_rows else {})
            for each in batches
        ]
        todo: deque[tuple[int, int, int]] = deque()
        for number, (batch, parts) in enumerate(zip(batches, stored, strict=True)):
            missing = parts.take_over(results[number].sums) if parts else [(batch.first, batch.end)]
            left = sum(end - first for first, end in missing)
            self.resumed_games += (batch.end - batch.first - left) * len(batch.setups)
            self.progress.total += left * len(batch.setups)
            todo.extend((number, first, end) for first, end in missing if end > first)
            for setup in batch.setups if left else ():
                self.compile(setup)
        sent = [
            replace(batch, keep_rows=True) if parts and parts.has_rows else batch
            for batch, parts in zip(batches, stored, strict=True)
        ]
        paces, began = [self._pace(batch) for batch in batches], time.perf_counter()
        try:
            while todo:
                numbers, tasks, seconds = self._wave(sent, paces, todo)
                for number, chunk in zip(numbers, self.backend.play(tasks, seconds), strict=True):
                    self._receive(batches[number], paces[number], chunk, results[number])
                    if parts := stored[number]:
                        parts.add(chunk)
        except BaseException:
            self.backend.stop[0] = True
            raise
        finally:
            for parts in filter(None, stored):
                parts.flush()
        self.play_seconds += time.perf_counter() - began
        return results

    def _receive(self, batch: Batch, pace: Pace, chunk: Chunk, result: Played) -> None:
        if fault := chunk.fault:
            setup = batch.setups[fault.variant]
            if not setup.findable:  # an object's code reaches a worker without the name of its file
                alone = (Batch((setup,), batch.seed, 0), fault.game, fault.game + 1)
                fault = self.backend.aside.call(play_chunk, *alone).fault or fault
            raise GameError(fault.told(setup, batch.seed))
        games = (chunk.end - chunk.first) * len(batch.setups)
        pace.games, pace.seconds = pace.games + games, pace.seconds + chunk.seconds
        self.kernel_seconds += chunk.seconds
        add(result.sums, chunk.sums)
        if chunk.rows:
            for name, field in result.rows.items():
                field[chunk.first - batch.first : chunk.end - batch.first] = chunk.rows[0][name]
        self.progress.advance(games)

    def _wave(
        self, batches: Sequence[Batch], paces: Sequence[Pace], todo: deque[tuple[int, int, int]]
    ) -> tuple[list[int], list[Task], float]:
        numbers, tasks, seconds, rows = list[int](), list[Task](), 0.0, 0
        while todo:
            number, first, end = todo.popleft()
            batch, pace, variants = batches[number], paces[number], len(batches[number].setups)
            size, settled = self._chunk_size(batch, pace, end - first)
            if batch.watches(first):
                size = min(size, DRAMA_GAMES - first)
            if first + size < end:
                todo.appendleft((number, first + size, end))
            numbers.append(number)
            tasks.append((batch, first, first + size))
            seconds += size * variants * pace.per_game
            rows += size * variants * batch.keep_rows
            if not todo or not pace.games or (not settled and seconds < self.backend.chunk_seconds):
                break
            jobs = self.backend.jobs
            if len(tasks) >= jobs * (CHUNKS_PER_WAVE if settled else 1) or (
                len(tasks) % jobs == 0 and rows >= jobs * ROWS_PER_WAVE
            ):
                break
        return numbers, tasks, seconds

    def _chunk_size(self, batch: Batch, pace: Pace, left: int) -> tuple[int, bool]:
        """The games for the next chunk, and whether the pace is known well enough to plan a whole wave."""
        if self.chunk_games:
            return min(self.chunk_games, left), True
        variants = len(batch.setups)
        wanted = max(self.backend.chunk_seconds / variants, SECONDS_PER_VARIANT) / pace.per_game
        if batch.keep_rows or batch.reduce:
            wanted = min(wanted, max(self.backend.most_rows * min(variants, 8) // variants, 1))
        trusted = GROWTH * pace.games / variants
        return min(max(int(min(wanted, trusted)), self.backend.fewest_games), left), min(
            wanted, left
        ) <= trusted
