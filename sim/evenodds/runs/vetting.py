"""Before a plug-in's first run: a short message if it cannot compile, and a check that it plays fair."""

import linecache
import re
from collections.abc import Iterator
from contextlib import contextmanager

from evenodds.engine import cache
from evenodds.errors import CompileError, InputError
from evenodds.runs.conformance import check_play
from evenodds.runs.setup import Setup
from evenodds.strategies import strategies_of

VETTED_GAMES = 5
VETTED_DECISIONS = 400


@contextmanager
def explained(setup: Setup) -> Iterator[None]:
    try:
        yield
    except CompileError as error:
        plain = re.sub(r"\x1b\[\d*m", "", str(error))
        lines = [
            line.strip() for line in plain.splitlines() if line.strip() and not line.startswith("Failed in")
        ]
        reason = " ".join(lines[:2] if lines[0].endswith(":") else lines[:1])
        source = linecache.getline(error.file, error.line).strip()
        raise InputError(
            f"{error.file}, line {error.line}: cannot compile `{source}`: {reason}\n"
            "A helper needs @kernel. To run a strategy as plain Python, slowly, use @strategy(python=True)."
        ) from None


def vet(setup: Setup) -> None:
    built_in = list(strategies_of(setup.game).values())
    if all(any(player.strategy is each for each in built_in) for player in setup.lineup):
        return
    compiled = not any(player.strategy.python for player in setup.lineup)
    key = f"vetted-{cache.digest(setup.code)}"
    if not (compiled and cache.load(key)):
        check_play(setup, VETTED_GAMES, seed=0, most_decisions=VETTED_DECISIONS)
        cache.save(key, True)
