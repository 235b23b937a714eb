"""What every study starts from: the set-up, the seed, the runner, and how many games to play."""

import math
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field, replace
from typing import Any, NamedTuple

from evenodds.errors import InputError
from evenodds.runs.chunks import Batch, Sums, add
from evenodds.runs.runner import TRIAL_SECONDS, Played, Runner
from evenodds.runs.setup import Setup
from evenodds.runs.tables import Fields
from evenodds.stats.intervals import critical
from evenodds.stats.verdicts import Band

MAX_GAMES, MAX_SEED = 10**12, 2**63 - 1
TOLERANCE, BAND = 0.02, (0.4, 0.7)
TOLERATED_SHARE = 0.08  # of a fair share, which is TOLERANCE at four sides
USUAL_GAMES, FEWEST_GAMES, FIRST_LOOK, LOOK_GROWTH = 100_000, 20, 1000, 1.25
USUAL_SECONDS, STOPPING_SECONDS, STOPPING_GAMES, MAX_MINUTES = 20.0, 120.0, 100_000_000, 60.0
GLANCE_SECONDS = 0.0002
WORTH_STORING = 0.25  # seconds of one job's play in a batch


def round_down(count: float) -> int:
    """To a round figure, so that a small change of speed seldom changes it."""
    power = 10 ** int(math.log10(max(count, 1)))
    return int(max(step * power for step in (1, 2, 3, 5, 7) if step * power <= max(count, 1)))


def duration(seconds: float) -> str:
    for unit, size in (("years", 31_557_600), ("days", 86_400), ("hours", 3600), ("minutes", 60)):
        if seconds >= 2 * size:
            return f"{seconds / size:,.0f} {unit}"
    return f"{seconds:.0f} seconds"


def _kind(setup: Setup) -> tuple[Any, ...]:
    """Equal for set-ups that play about as fast."""
    return setup.preset, setup.seats, *sorted(set(map(str, setup.lineup)))


class Sample(NamedTuple):
    sums: list[Sums]  # of each batch
    played: list[int]  # games of each batch
    may_stop: bool
    family: int
    rows: list[Fields]  # of the first batch, a piece for each look, if it keeps them

    @property
    def games(self) -> int:
        return max(self.played)

    def z(self, comparisons: int = 1, games: float | None = None) -> float:
        """For so many intervals that are read together, each from `games`."""
        looked_at = max(round(games or self.games), 1) if self.may_stop else None
        return critical(comparisons * self.family, looked_at)


@dataclass
class Shared:
    """What a study has in common with the studies within it."""

    given_speeds: Sequence[float] = ()
    speeds: dict[Any, float] = field(default_factory=dict)  # games a second, by kind of game, as first needed
    sizes: list[int] = field(default_factory=list)
    baseline: dict[str, Sums] = field(
        default_factory=dict
    )  # by identity: what a report shows only one figure for


@dataclass
class Study:
    setup: Setup
    runner: Runner
    seed: int
    games: int | None = None
    asked_tolerance: float | None = None
    band: tuple[float, float] = BAND
    precision: float | None = None
    stops_early: bool = False
    seconds: float = USUAL_SECONDS  # of one job's time, for a study that picks its own size
    usual: int | None = None  # in place of each study's usual size
    usual_scale: int = 1  # times that size
    family: int = 1  # so many findings are read together
    max_minutes: float = MAX_MINUTES
    stores_rows: bool = True
    shared: Shared = field(default_factory=Shared)

    def on(self, setup: Setup | None = None, **changes: Any) -> "Study":
        """A study within this one."""
        inner: dict[str, Any] = {"stores_rows": False, "stops_early": False, "precision": None}
        return replace(self, setup=setup or self.setup, **(inner | changes))

    def larger(self, times: int, **changes: Any) -> "Study":
        games, scale = self.games and self.games * times, self.usual_scale * times
        return self.on(games=games, seconds=self.seconds * times, usual_scale=scale, **changes)

    def fresh_seed(self, number: int) -> int:
        return (self.seed + number * 0x9E3779B97F4A7C15) % MAX_SEED if number else self.seed

    def tolerance(self, setup: Setup | None = None) -> float:
        """As asked. Otherwise it shrinks with the fair share, of which it would be too much at a large table."""
        setup = setup or self.setup
        usual = min(TOLERANCE, TOLERATED_SHARE / len(setup.sides)) if setup.competitive else TOLERANCE
        return self.asked_tolerance or usual

    def wanted(self, setup: Setup | None = None) -> Band:
        """Where a side's win rate should be."""
        setup = setup or self.setup
        if setup.competitive:
            return Band.around(1 / len(setup.sides), self.tolerance(setup))
        return Band.between(*self.band)

    def speed(self, setup: Setup | None = None) -> float:
        """Games a second on one job. Sizes follow from these alone, so a folder and "To repeat" keep them."""
        setup, shared, folder = setup or self.setup, self.shared, self.runner.folder
        kind = _kind(setup)
        if kind not in shared.speeds:
            known = (folder and folder.manifest.get("speeds")) or shared.given_speeds
            at = len(shared.speeds)
            timed = known[at] if at < len(known) else 1 / self.runner.seconds_per_game(setup)
            shared.speeds[kind] = float(f"{timed:.2g}")
            if folder and at >= len(folder.manifest.get("speeds", ())):
                folder.manifest["speeds"] = [*shared.speeds.values(), *known[at + 1 :]]
                folder.remember(folder.manifest["sizes"])
        return shared.speeds[kind]

    def size(self, variants: float, usual: int = USUAL_GAMES, setup: Setup | None = None) -> int:
        """Games for each of so many variants: as asked, or as many as suit the game's speed."""
        if self.games:
            return self.games
        seconds, usual = self.seconds, (self.usual or usual) * self.usual_scale
        if self.stops_early:
            seconds, usual = STOPPING_SECONDS, STOPPING_GAMES
        size = min(usual, max(round_down(seconds / variants * self.speed(setup)), FEWEST_GAMES))
        if (folder := self.runner.folder) and not self.shared.sizes:
            size = next(iter(folder.manifest["sizes"]), size)
            folder.remember([size])
        self.shared.sizes.append(size)
        return size

    def refuse_if_too_long(self, games: float, setup: Setup | None = None, overhead: float = 0.0) -> None:
        for trial in (GLANCE_SECONDS, TRIAL_SECONDS):  # a glance errs on the slow side, and mostly settles it
            each = self.runner.seconds_per_game(setup or self.setup, trial)
            if (seconds := games * each / self.runner.backend.jobs + overhead) <= 60 * self.max_minutes:
                return
        raise InputError(
            f"this would play {games:,.0f} games and take about {duration(seconds)}. "
            f"Ask for less, or allow it with --max-minutes {math.ceil(seconds / 50)}."
        )

    def batch(self, setups: Sequence[Setup], labels: Sequence[str] | None = None, **wanted: Any) -> Batch:
        stored = tuple(labels) if labels is not None and self.stores_rows else None
        return Batch(tuple(setups), wanted.pop("seed", self.seed), 0, labels=stored, **wanted)

    def sample(
        self,
        batches: Sequence[Batch],
        games: int,
        settled: Callable[[Sample], bool | Sequence[bool]] | None = None,
        first_look: int = FIRST_LOOK,
    ) -> Sample:
        """Play `games` of each batch, or stop at a look where it is `settled`: all together, or each by itself.

        The looks are fixed in advance.
        """
        may_stop = self.stops_early and settled is not None
        sample = Sample([{} for _ in batches], [0] * len(batches), may_stop, self.family, [])
        going = list(range(len(batches)))
        while going and (first := sample.games) < games:
            end = min(max(first_look, round(first * LOOK_GROWTH), first + 1), games) if may_stop else games
            played = self.play([replace(batches[at], first=first, end=end) for at in going])
            for at, more in zip(going, played, strict=True):
                add(sample.sums[at], more.sums)
                sample.played[at] = end
            sample.rows.extend(filter(None, [played[0].rows]))
            if may_stop and settled:
                done = settled(sample)
                going = [at for at in going if not (done if isinstance(done, bool) else done[at])]
        return sample

    def play(self, batches: Sequence[Batch]) -> list[Played]:
        """Small side studies are quicker to play again than to store."""
        folder, batch = self.runner.folder, batches[0]
        games = (batch.end - batch.first) * len(batch.setups)
        speed = self.shared.speeds.get(_kind(batch.setups[0]), 0)
        if not self.stores_rows and games < WORTH_STORING * speed:
            self.runner.folder = None
        try:
            return self.runner.play(batches)
        finally:
            self.runner.folder = folder

    def precise(self, half_widths: Sequence[float]) -> bool:
        return all(each <= (self.precision or self.tolerance()) for each in half_widths)
