"""`run`: who wins, how often, and how long does it take?"""

from collections.abc import Callable
from contextlib import ExitStack
from typing import TYPE_CHECKING, Any

from evenodds.charts import Chart
from evenodds.engine.game import Observed
from evenodds.engine.records import dtype_of
from evenodds.runs.chunks import Batch, tallies_of
from evenodds.runs.folder import stored_games
from evenodds.runs.runner import Runner
from evenodds.runs.tables import to_frame
from evenodds.studies.shared.result import Result, Sheet, number, percent, plain, spread, triples
from evenodds.studies.shared.standings import Standings
from evenodds.studies.shared.study import Sample, Study
from evenodds.studies.shared.verb import Verb

if TYPE_CHECKING:
    import pandas as pd

KEPT_BYTES = 100_000_000  # a larger table is played again when it is asked for
SHOWN_ITEMS = 12


def play(
    study: Study, table: bool | None, settled: Callable[[Standings, float], bool]
) -> tuple[Result, Standings, float]:
    """The games behind `run` and `seats`, and all that the two report alike."""
    setup, games = study.setup, study.size(1)
    if table is None:
        table = not study.runner.folder and games * dtype_of(setup.game.row).itemsize <= KEPT_BYTES
    always = tuple(name for name, tally in setup.game.tallies.items() if tally.always)
    keep = table and not study.runner.folder
    batch = study.batch([setup], [""], tallies=always, drama=setup.competitive, keep_rows=keep)

    def read(sample: Sample) -> tuple[Standings, float]:
        standings = Standings(setup, sample.sums[0])
        return standings, sample.z(standings.comparisons)

    sample = study.sample([batch], games, lambda sample: settled(*read(sample)))
    standings, z = read(sample)
    totals = standings.totals
    data = {
        "games": standings.games,
        "draws": standings.draws,
        "unfinished": standings.unfinished,
        "turns": int(totals["turns"]),
        "decisions": int(totals["decisions"]),
        "digest": f"{int(totals['digest']):016x}",
        "precision": 100 * max(each.half_width for each in standings.rates(z)),
        "rounds": standings.length(),
        "drama": standings.drama(),
    }
    sheets = {"seats": standings.seats(z), "endings": standings.endings()}
    if setup.game.summary:
        extra = plain(
            dict(
                setup.game.summary(
                    Observed(setup.content, setup.names, sample.games, tallies_of(sample.sums[0]))
                )
            )
        )
        rows = [
            {"figure": name.replace("_", " "), "value": text}
            for name, value in extra.items()
            if (text := _told(value))
        ]
        data, sheets["figures"] = data | extra, Sheet("More figures", rows)
    charts = [*standings.length_chart(), *standings.drama_chart(), *standings.endings_chart()]
    result = Result(
        "", data, sheets, charts, _health(standings, study, sample), fetch_games=_fetcher(study, sample)
    )
    return result, standings, z


def _told(value: Any) -> str:
    if isinstance(value, dict):
        return (
            ", ".join(f"{name} {_told(each)}" for name, each in value.items())
            if len(value) <= SHOWN_ITEMS
            else ""
        )
    if isinstance(value, list):
        return ", ".join(map(_told, value)) if len(value) <= SHOWN_ITEMS else ""
    return (
        number(value)
        if isinstance(value, float)
        else f"{value:,}"
        if isinstance(value, int)
        else str(value or "?")
    )


def _health(standings: Standings, study: Study, sample: Sample) -> list[str]:
    notes = []
    if standings.unfinished:
        share = percent(standings.unfinished / standings.games)
        notes.append(
            f"{standings.unfinished:,} games ({share}) were unfinished at {study.setup.content.options.max_rounds:,} "
            f"rounds. They count as nobody's win, so a seat's true rate could be up to {share} higher."
        )
    if standings.draws:
        notes.append(
            f"{standings.draws:,} games ({percent(standings.draws / standings.games)}) were draws, shared equally."
        )
    if sample.may_stop:
        notes.append(f"Stopped after {sample.games:,} games. The intervals allow for stopping early.")
    return notes


def _fetcher(study: Study, sample: Sample) -> "Callable[[], pd.DataFrame]":
    setup, seed, folder, jobs = study.setup, study.seed, study.runner.folder, study.runner.backend.asked_jobs
    path = folder.path.absolute() if folder else None

    def fetch() -> "pd.DataFrame":
        if path:
            return stored_games(path)
        with ExitStack() as stack:
            again = Batch((setup,), seed, sample.games, keep_rows=True)
            return to_frame(
                setup, sample.rows or [Runner(stack, None, jobs, None, True).play([again])[0].rows]
            )

    return fetch


@Verb
def run(study: Study, table: bool | None = None) -> Result:
    """Who wins, how often, and how long does it take?

    `result.table` has one row per game. A table over 100 MB is not kept unless `table=True`, but is
    played again, or read from `out`, on first use.
    """

    def settled(standings: Standings, z: float) -> bool:
        return all(each.half_width <= (study.precision or study.tolerance) for each in standings.rates(z))

    result, standings, z = play(study, table, settled)
    rates = standings.rates(z)
    best = max(range(len(rates)), key=lambda side: rates[side].value)
    best = best if rates[best].low > standings.fair else 0
    wins = f"{standings.side_name(best)} wins {'most, ' * bool(best)}{spread(rates[best])} of {standings.games:,} games"
    wins = wins if standings.decided else f"Nobody wins any of {standings.games:,} games"
    result.finding = f"{wins}. {standings.length_sentence()}. {standings.drama_sentence()}".strip()
    names = [standings.side_name(side) for side in range(len(rates))]
    result.charts.insert(
        0, Chart("intervals", wins, list(names), {"wins": triples(rates)}, "Win rate (%)", percent=True)
    )
    return result
