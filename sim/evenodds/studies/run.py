"""`run`: who wins, how often, and how long does it take?"""

from collections.abc import Callable
from contextlib import ExitStack
from typing import TYPE_CHECKING

from evenodds.engine.game import Observed
from evenodds.engine.records import dtype_of
from evenodds.runs.chunks import Batch, tallies_of
from evenodds.runs.folder import stored_games
from evenodds.runs.margins import margin_column
from evenodds.runs.runner import Runner
from evenodds.runs.tables import to_frame
from evenodds.studies.shared import figures
from evenodds.studies.shared.result import Result
from evenodds.studies.shared.sheets import Sheet, cells, plain
from evenodds.studies.shared.standings import Standings
from evenodds.studies.shared.study import Sample, Study
from evenodds.studies.shared.verb import Verb
from evenodds.studies.wording import findings, runs
from evenodds.studies.wording.names import side_name, words
from evenodds.studies.wording.numbers import capital, counted, sentences

if TYPE_CHECKING:
    import pandas as pd

KEPT_BYTES = 100_000_000  # a larger table is played again when it is asked for


def seats_sheet(standings: Standings, z: float) -> Sheet:
    rates, side = standings.rates(z), standings.setup.rules.side
    rows = [
        {"seat": seat + 1, "strategy": str(player), **cells(rates[side[seat]], "win_rate")}
        for seat, player in enumerate(standings.setup.players)
    ]
    return Sheet(f"Wins in {counted(standings.games, 'game')}", rows, {"win_rate": "percent"})


def play(
    study: Study, table: bool | None, settled: Callable[[Standings, float], bool]
) -> tuple[Result, Standings, float]:
    """The games behind `run` and `seats`, and all that the two report alike."""
    setup, games = study.setup, study.size(1)
    if table is None:
        table = not study.runner.folder and games * dtype_of(setup.game.row).itemsize <= KEPT_BYTES
    always = tuple(name for name, tally in setup.game.tallies.items() if tally.always)
    keep, margins = table and not study.runner.folder, bool(margin_column(setup))
    batch = study.batch(
        [setup], [""], tallies=always, drama=setup.competitive, margins=margins, keep_rows=keep
    )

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
        "margin": standings.margin(),
        "drama": standings.drama(),
    }
    endings = [
        {"ending": name, "games": count, "share": count / standings.games}
        for name, count in standings.endings().items()
    ]
    sheets = {"seats": seats_sheet(standings, z), "endings": Sheet("Endings", endings, {"share": "percent"})}
    if setup.game.summary:
        observed = Observed(setup.content, setup.names, sample.games, tallies_of(sample.sums[0]))
        extra = plain(dict(setup.game.summary(observed)))
        rows = [
            {"figure": words(name), "value": text}
            for name, value in extra.items()
            if (text := runs.extra_figure(value))
        ]
        data, sheets["figures"] = data | extra, Sheet("More figures", rows)
    notes = runs.footnotes(standings)
    notes += [
        f"Stopped after {sample.games:,} games. The intervals allow for stopping early."
    ] * sample.may_stop
    return (
        Result("", data, sheets, figures.of_games(standings), notes, fetch_games=_fetcher(study, sample)),
        standings,
        z,
    )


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
        return study.precise([each.half_width for each in standings.rates(z)])

    result, standings, z = play(study, table, settled)
    wins = runs.winner(standings, z)
    health = [*findings.health(standings.among._replace(unfinished=0)), runs.outright(standings)]
    result.finding = sentences(
        wins, *health, runs.length(standings), runs.margin(standings), runs.drama(standings)
    )
    rates = {capital(side_name(study.setup, side)): each for side, each in enumerate(standings.rates(z))}
    result.charts.insert(0, figures.intervals(wins, rates, "Win rate (%)", percent=True))
    return result
