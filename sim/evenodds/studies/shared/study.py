"""What every study starts from: the set-up, the seed, the runner, and how many games to play."""

import math
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field, replace
from typing import Any, NamedTuple

from evenodds.errors import InputError
from evenodds.runs.chunks import Batch, Sums, add
from evenodds.runs.runner import Runner
from evenodds.runs.setup import Setup
from evenodds.runs.tables import Fields
from evenodds.stats.intervals import critical

MAX_GAMES, MAX_SEED = 10**12, 2**63 - 1
TOLERANCE, BAND = 2.0, (40.0, 70.0)  # in percentage points
USUAL_GAMES, FEWEST_GAMES, FIRST_LOOK, LOOK_GROWTH = 100_000, 20, 1000, 1.25
USUAL_SECONDS, STOPPING_SECONDS, STOPPING_GAMES, MAX_MINUTES = 20.0, 120.0, 100_000_000, 60.0


def round_down(count: float) -> int:
    """To a round figure, so that a small change of speed seldom changes it."""
    power = 10 ** int(math.log10(max(count, 1)))
    return int(max(step * power for step in (1, 2, 3, 5, 7) if step * power <= max(count, 1)))


def duration(seconds: float) -> str:
    for unit, size in (("years", 31_557_600), ("days", 86_400), ("hours", 3600), ("minutes", 60)):
        if seconds >= 2 * size:
            return f"{seconds / size:,.0f} {unit}"
    return f"{seconds:.0f} seconds"


class Sample(NamedTuple):
    sums: list[Sums]  # of each batch
    games: int  # of each batch
    may_stop: bool
    rows: list[Fields]  # of the first batch, a piece for each look, if it keeps them

    def z(self, comparisons: int = 1) -> float:
        return critical(comparisons, self.games if self.may_stop else None)


@dataclass
class Study:
    setup: Setup
    runner: Runner
    seed: int
    games: int | None = None
    tolerance: float = TOLERANCE / 100
    band: tuple[float, float] = (BAND[0] / 100, BAND[1] / 100)
    precision: float | None = None
    stops_early: bool = False
    seconds: float = USUAL_SECONDS  # of one job's time, for a study that picks its own size
    usual_scale: int = 1  # times each study's usual size
    max_minutes: float = MAX_MINUTES
    stores_rows: bool = True
    sizes: list[int] = field(default_factory=list)  # those picked so far, shared with studies within this one

    def on(self, setup: Setup | None = None, **changes: Any) -> "Study":
        """A study within this one."""
        inner: dict[str, Any] = {"stores_rows": False, "stops_early": False, "precision": None}
        return replace(self, setup=setup or self.setup, **(inner | changes))

    def fresh_seed(self, number: int) -> int:
        return (self.seed + number * 0x9E3779B97F4A7C15) % MAX_SEED if number else self.seed

    def remembered(self, pick: Callable[[], int]) -> int:
        """A number that follows this machine's speed. A run folder keeps it, so that a rerun agrees."""
        folder = self.runner.folder
        known: list[int] = folder.manifest["sizes"] if folder else []
        if len(known) <= len(self.sizes):
            self.sizes.append(pick())
            if folder:
                folder.remember(self.sizes)
        else:
            self.sizes.append(known[len(self.sizes)])
        return self.sizes[-1]

    def size(self, variants: float, usual: int = USUAL_GAMES, setup: Setup | None = None) -> int:
        """Games for each of so many variants: as asked, or as many as suit the game's speed."""
        if self.games:
            return self.games
        seconds, usual = (
            (STOPPING_SECONDS, STOPPING_GAMES)
            if self.stops_early
            else (self.seconds, usual * self.usual_scale)
        )

        def pick() -> int:
            affordable = seconds / variants / self.runner.seconds_per_game(setup or self.setup)
            return min(usual, max(round_down(affordable), FEWEST_GAMES))

        return self.remembered(pick)

    def refuse_if_too_long(self, games: float, setup: Setup | None = None, overhead: float = 0.0) -> None:
        seconds = (
            games * self.runner.seconds_per_game(setup or self.setup) / self.runner.backend.jobs + overhead
        )
        if seconds > 60 * self.max_minutes:
            raise InputError(
                f"this would play {games:,.0f} games and take about {duration(seconds)}. "
                f"Ask for less, or allow it with --max-minutes {math.ceil(seconds / 50)}."
            )

    def batch(self, setups: Sequence[Setup], labels: Sequence[str] | None = None, **wanted: Any) -> Batch:
        stored = tuple(labels) if labels is not None and self.stores_rows else None
        return Batch(tuple(setups), wanted.pop("seed", self.seed), 0, labels=stored, **wanted)

    def sample(
        self, batches: Sequence[Batch], games: int, settled: Callable[[Sample], bool] | None = None
    ) -> Sample:
        """Play `games` of each batch, or stop at a look where it is `settled`. The looks are fixed in advance."""
        may_stop = self.stops_early and settled is not None
        sample = Sample([{} for _ in batches], 0, may_stop, [])
        while sample.games < games:
            end = min(max(FIRST_LOOK, round(sample.games * LOOK_GROWTH)), games) if may_stop else games
            played = self.runner.play([replace(each, first=sample.games, end=end) for each in batches])
            for sums, more in zip(sample.sums, played, strict=True):
                add(sums, more.sums)
            sample.rows.extend(filter(None, [played[0].rows]))
            sample = sample._replace(games=end)
            if may_stop and settled and settled(sample):
                break
        return sample

    def precise(self, half_widths: Sequence[float]) -> bool:
        return self.precision is not None and all(each <= self.precision for each in half_widths)
