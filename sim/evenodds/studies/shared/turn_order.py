"""The first question of every game: is turn order fair or, with no equal rival, how hard is it?"""

from dataclasses import replace

from evenodds.runs.chunks import Sums
from evenodds.stats.intervals import Estimate
from evenodds.stats.verdicts import Place
from evenodds.studies.shared.finding import BALANCE, DIFFICULTY, Among, Finding, Reading
from evenodds.studies.shared.measure import Measure
from evenodds.studies.shared.metrics import Metric, order_wins, seat_win
from evenodds.studies.shared.standings import Standings
from evenodds.studies.shared.study import Sample, Study
from evenodds.studies.wording.names import owner_name


def win_finding(study: Study, standings: Standings, wins: dict[Metric, Estimate]) -> Finding:
    """Some win rates of one set-up, against a fair share or else against the band of difficulty."""
    setup, among = standings.setup, standings.among
    readings = tuple(
        Reading(
            str(metric),
            owner_name(setup, metric),
            estimate,
            study.wanted(setup),
            games=among.counted,
            unfinished=among.share(among.unfinished),
            withheld=setup.circular,
        )
        for metric, estimate in wins.items()
    )
    subject, scale = ("turn order", BALANCE) if setup.competitive else ("difficulty", DIFFICULTY)
    return Finding(subject, scale, readings, among, standings.median_rounds)


def by_seat(study: Study, standings: Standings, z: float) -> Finding:
    setup, shares = standings.setup, standings.shares(z)
    sides = range(len(setup.sides)) if setup.competitive else [setup.rules.side[0]]
    return win_finding(study, standings, {seat_win(setup.sides[side][0]): shares[side] for side in sides})


def by_priority(study: Study, standings: Standings, measure: Measure, z: float) -> Finding:
    wins = {each: measure.estimate(standings.sums, each, z) for each in order_wins(standings.setup)}
    return win_finding(study, standings, wins)


def is_settled(study: Study, finding: Finding) -> bool:
    if study.precision:
        return study.precise([each.estimate.half_width for each in finding.readings])
    return finding.as_measured().standing is not Place.UNCLEAR or not finding.among.counted


def turn_order(study: Study) -> Finding:
    """Where the game has kinds of priority, each is dealt at random, and its holder's wins are counted."""
    setup, metrics = study.setup, order_wins(study.setup)
    dealt = [setup.changed(order.options, by_user=False) for order in setup.game.orders if metrics] or [setup]
    setups, measure = {each.identity: each for each in dealt}, Measure.of(metrics) if metrics else None

    def read(sample: Sample) -> Finding:
        sums: dict[str, Sums] = dict(zip(setups, sample.sums, strict=True))
        standings = [Standings(each, sums[each.identity]) for each in dealt]
        if not measure:
            if study.shared.baseline:
                study.shared.baseline.setdefault(setup.identity, standings[0].sums)
            return by_seat(study, standings[0], sample.z(standings[0].comparisons))
        found = [by_priority(study, each, measure, sample.z(len(metrics))) for each in standings]
        among = Among.total({each.setup.identity: each.among for each in standings}.values())
        return replace(
            found[0], readings=tuple(each.readings[at] for at, each in enumerate(found)), among=among
        )

    batches = [study.batch([each], reduce=measure) for each in setups.values()]
    return read(
        study.sample(batches, study.size(len(batches)), lambda sample: is_settled(study, read(sample)))
    )
