"""`observe`: every tally that a game declares, such as landings by space and cards played."""

import itertools
from dataclasses import replace
from functools import reduce

from evenodds.engine.game import Observed
from evenodds.runs.chunks import add, tallies_of
from evenodds.studies.shared.result import Result
from evenodds.studies.shared.sheets import Sheet
from evenodds.studies.shared.study import Study
from evenodds.studies.shared.verb import Verb

OBSERVED_GAMES, STRETCHES = 20_000, 10


@Verb
def observe(study: Study) -> Result:
    """Count the game's declared events. `result.tallies[name]` has `counts` and `totals` by bin."""
    setup = study.setup
    games, batch = study.size(1, OBSERVED_GAMES), study.batch([setup], tallies=tuple(setup.game.tallies))
    ends = sorted({games * at // STRETCHES for at in range(STRETCHES + 1)})
    parts = [replace(batch, first=first, end=end) for first, end in itertools.pairwise(ends)]
    played = [each.sums for each in study.play(parts)]
    stretches = [
        Observed(setup.content, setup.names, part.end - part.first, tallies_of(sums))
        for part, sums in zip(parts, played, strict=True)
    ]
    observed, sheets = (
        Observed(setup.content, setup.names, games, tallies_of(reduce(add, played, {})), stretches),
        {},
    )
    for name, tally in setup.game.tallies.items():
        counts, totals = observed.tallies[name]
        bins = setup.names[tally.bins] if isinstance(tally.bins, str) else range(tally.bins)
        rows = zip(bins, counts.tolist(), totals.tolist(), strict=True)
        sheets[name] = Sheet(
            tally.help,
            [{"bin": each, "count": count, "total": total} for each, count, total in rows if count],
        )
    result = Result(f"Counted over {games:,} games.", {"games": games}, sheets)
    result.kept["observed"] = {"setup": setup.describe(), "tallies": observed.tallies}
    result.kept["observed"]["stretches"] = [
        {"games": each.games, "tallies": each.tallies} for each in stretches
    ]
    vars(result).update(observed._asdict())
    return result
