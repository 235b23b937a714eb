"""A few games worth reading: a typical one, the shortest, and the biggest comeback."""

import numpy as np

from evenodds.engine.events import STANDING
from evenodds.engine.logs import Listener
from evenodds.engine.loop import Totals
from evenodds.engine.records import Flag, as_numpy, new, new_array
from evenodds.runs import drama
from evenodds.runs.chunks import Machine
from evenodds.runs.setup import Setup
from evenodds.studies.replay import tell
from evenodds.studies.shared.result import Result

OPENING_LINES, CLOSING_LINES = 160, 80


def stories(setup: Setup, seed: int, games: int) -> list[Result]:
    played, listener = new_array(setup.game.row, games), Listener(setup.game, setup.names, [STANDING])
    Machine(setup).play(seed, 0, games, new(Totals), played, listener, new_array(Flag, 1))
    rows, deficits = as_numpy(played), drama.dramas(listener.log, setup.rules, games)["deficit"]
    by_length = np.lexsort((rows["turns"], rows["rounds"]))
    picks = {"A typical game": by_length[games // 2], f"The shortest of {games:,}": by_length[0]}
    if setup.competitive and deficits.any():
        picks[f"The biggest comeback, from {deficits.max():,} behind in {setup.game.standing}"] = (
            deficits.argmax()
        )
    elif rows["winners"].any():
        picks["The longest win"] = by_length[rows["winners"][by_length] > 0][-1]
    found = []
    for name, index in picks.items():
        told = tell(setup, seed, int(index))
        lines, skipped = told.lines, len(told.lines) - OPENING_LINES - CLOSING_LINES
        if skipped > 1:
            lines = [*lines[:OPENING_LINES], f"[{skipped:,} more lines]", *lines[-CLOSING_LINES:]]
        found.append(Result(f"{name}. {told.finding}", lines=[told.command, "", *lines]))
    return found
