"""What a waiting user sees, on standard error: a notice while compiling, and a bar for long work."""

import sys
import time
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

from evenodds.engine import compiling

QUIET_SECONDS = 1.0
LOG_SECONDS = 5.0
BAR_WIDTH = 24


class Progress:
    def __init__(self, shown: bool) -> None:
        self.shown, self.label = shown, "Playing"
        self.done = self.total = 0
        self._began = self._logged = time.monotonic()
        self._bar: Any = None
        self._told = False

    @contextmanager
    def compiling(self, what: str) -> Iterator[None]:
        @contextmanager
        def notice() -> Iterator[None]:
            if self.shown and not self._told:
                print(
                    f"Compiling {what}. This happens once; later runs start at once.",
                    file=sys.stderr,
                    flush=True,
                )
                self._told = True
            yield
            self._began = self._logged = time.monotonic()

        compiling.announcers.append(notice)
        try:
            yield
        finally:
            compiling.announcers.remove(notice)

    def advance(self, games: int) -> None:
        self.done += games
        now = time.monotonic()
        if not self.shown or now - self._began < QUIET_SECONDS:
            return
        if sys.stderr.isatty():
            self._live().update(0, description=self.label, completed=self.done, total=self.total)
        elif now - self._logged > LOG_SECONDS:
            self._logged, filled = now, BAR_WIDTH * self.done // max(self.total, self.done, 1)
            bar = ("#" * filled).ljust(BAR_WIDTH, ".")
            print(f"{self.label} [{bar}] {self.done:,} of {self.total:,} games", file=sys.stderr, flush=True)

    def _live(self) -> Any:
        if self._bar is None:
            from rich import progress
            from rich.console import Console

            self._bar = progress.Progress(console=Console(stderr=True), transient=True)
            self._bar.add_task(self.label)
            self._bar.start()
        return self._bar

    def close(self) -> None:
        if self._bar is not None:
            self._bar.stop()
