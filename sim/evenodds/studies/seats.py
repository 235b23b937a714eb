"""`seats`: does turn order matter? Where the sides are not rivals on equal terms: how hard is it?"""

from evenodds.charts import Chart
from evenodds.stats import verdicts
from evenodds.stats.intervals import Estimate
from evenodds.studies.run import play
from evenodds.studies.shared.metrics import Measure, Metric
from evenodds.studies.shared.result import Result, Sheet, cells, percent, spread, triples
from evenodds.studies.shared.standings import Standings
from evenodds.studies.shared.study import Sample, Study, round_down
from evenodds.studies.shared.verb import Verb

CANNOT_TELL = (
    "For the retail game we cannot tell without the real values: the stand-ins were chosen to be winnable."
)


def band_text(study: Study) -> str:
    return f"{100 * study.band[0]:g}% to {100 * study.band[1]:g}%"


def _priorities(study: Study, standings: Standings) -> tuple[list[str], list[Estimate]]:
    """Each kind of priority is dealt at random, and its holder's wins are counted."""
    orders, games = study.setup.game.orders, standings.games
    metrics = [Metric("win", order.column, decided=True) for order in orders]
    measure, setups = (
        Measure(tuple(metrics)),
        [study.setup.changed(order.options, by_user=False) for order in orders],
    )
    batches = {setup.identity: study.batch([setup], reduce=measure) for setup in setups}

    def read(sample: Sample) -> list[Estimate]:
        sums, z = dict(zip(batches, sample.sums, strict=True)), sample.z(len(orders))
        return [
            measure.estimate(sums[setup.identity], metric, z)
            for setup, metric in zip(setups, metrics, strict=True)
        ]

    def settled(sample: Sample) -> bool:
        if study.precision:
            return study.precise([each.half_width for each in read(sample)])
        return verdicts.balance(read(sample), standings.fair, study.tolerance) != verdicts.UNDECIDED

    cap = study.size(len(batches)) if study.stops_early else games
    return [order.help.rstrip(".") for order in orders], read(
        study.sample(list(batches.values()), cap, settled)
    )


@Verb
def seats(study: Study, table: bool | None = None) -> Result:
    """Does turn order matter? Judges each side's share of the wins against `tolerance`.

    With one side, or unlike sides, it judges seat 1's win rate against `band`.
    """

    def settled(standings: Standings, z: float) -> bool:
        if study.precision:
            return study.precise([each.half_width for each in standings.judged(z)])
        return standings.verdict(study, z) != verdicts.UNDECIDED

    setup = study.setup
    result, standings, z = play(study, table, settled)
    judged, band, verdict = standings.judged(z), standings.band(study), standings.verdict(study, z)
    names = [standings.side_name(side) for side in range(len(judged))]
    if not setup.competitive:
        names = [standings.side_name(setup.rules.side[0])]
        claim = f"{names[0]} wins {spread(judged[0])}, against a target of {band_text(study)}"
    else:
        if setup.game.orders:
            orders, holders = _priorities(study, standings)
            rows = [
                {"priority": name, **cells(each, "win_rate")}
                for name, each in zip(orders, holders, strict=True)
            ]
            result.sheets["priorities"] = Sheet("Wins by whoever is dealt it", rows, {"win_rate": "percent"})
            names, judged, verdict = (
                orders,
                holders,
                verdicts.balance(holders, standings.fair, study.tolerance),
            )
        worst = max(range(len(judged)), key=lambda at: round(abs(judged[at].value - standings.fair), 9))
        among = " of the games that somebody wins" if standings.decided < standings.games else ""
        claim = (
            f"{names[worst]} wins {spread(judged[worst])}{among}, against a fair {percent(standings.fair)}"
        )
        claim = claim if standings.decided else "Nobody won any game"
    verdict = verdicts.UNDECIDED if setup.circular else verdict
    within = f" (tolerance {100 * study.tolerance:g} points)" if setup.competitive else ""
    result.finding = f"{'Turn order' if setup.competitive else 'Difficulty'}: {verdict.replace('-', ' ')}{within}. {claim}."
    if setup.circular:
        result.finding += f" {CANNOT_TELL}"
    elif verdict == verdicts.UNDECIDED and (needed := verdicts.games_needed(judged, *band, standings.games)):
        result.finding += f" About {round_down(2.5 * max(needed, standings.games)):,} games should settle it."
    if len(set(map(str, setup.lineup))) > 1:
        result.notes.append(
            "The seats have different strategies, so this mixes skill with turn order. `ladder` rotates them."
        )
    result.notes[:0] = [f"{standings.length_sentence()}. {standings.drama_sentence()}".strip()]
    result.data |= {"verdict": verdict, "claim": claim, "band": band}
    result.data["judged"] = [
        {"name": name, **cells(each, "share")} for name, each in zip(names, judged, strict=True)
    ]
    fair = standings.fair if setup.competitive else None
    chart = Chart(
        "intervals",
        claim,
        list(names),
        {"wins": triples(judged)},
        "Share of wins (%)",
        percent=True,
        reference=fair,
        band=list(band),
    )
    result.charts.insert(0, chart)
    return result
