"""`observe`: every tally that a game declares, such as landings by space and cards played."""

from evenodds.engine.game import Observed
from evenodds.runs.chunks import tallies_of
from evenodds.studies.shared.result import Result
from evenodds.studies.shared.sheets import Sheet
from evenodds.studies.shared.study import Study
from evenodds.studies.shared.verb import Verb

OBSERVED_GAMES = 20_000


@Verb
def observe(study: Study) -> Result:
    """Count the game's declared events. `result.tallies[name]` has `counts` and `totals` by bin."""
    setup = study.setup
    sample = study.sample(
        [study.batch([setup], tallies=tuple(setup.game.tallies))], study.size(1, OBSERVED_GAMES)
    )
    observed, sheets = Observed(setup.content, setup.names, sample.games, tallies_of(sample.sums[0])), {}
    for name, tally in setup.game.tallies.items():
        counts, totals = observed.tallies[name]
        bins = setup.names[tally.bins] if isinstance(tally.bins, str) else range(tally.bins)
        rows = zip(bins, counts.tolist(), totals.tolist(), strict=True)
        sheets[name] = Sheet(
            tally.help,
            [{"bin": each, "count": count, "total": total} for each, count, total in rows if count],
        )
    result = Result(f"Counted over {sample.games:,} games.", {"games": sample.games}, sheets)
    result.kept["observed"] = {"setup": setup.describe(), "tallies": observed.tallies}
    vars(result).update(observed._asdict())
    return result
