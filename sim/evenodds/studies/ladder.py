"""`ladder`: how much does skill matter?"""

import itertools
import math
from collections.abc import Sequence
from typing import Any

import numpy as np

from evenodds.charts import Chart
from evenodds.engine.players import Player
from evenodds.errors import InputError
from evenodds.runs import catalog
from evenodds.runs.setup import Setup, listed
from evenodds.stats import ratings
from evenodds.stats.intervals import Estimate, critical, wilson
from evenodds.studies.shared.result import Result, Sheet, cells, percent, spread, triples
from evenodds.studies.shared.standings import Standings
from evenodds.studies.shared.study import Sample, Study
from evenodds.studies.shared.verb import Verb

RUNGS = ("random", "greedy", "heuristic", "search")
LADDER_GAMES = 10_000


def _seated(setup: Setup, side: int, player: Player, others: Sequence[Player]) -> Setup:
    return setup.played_by(
        [player if setup.rules.side[seat] == side else others[seat] for seat in range(setup.seats)]
    )


def _play(study: Study, groups: Sequence[Sequence[tuple[Setup, int]]]) -> list[tuple[float, int, bool]]:
    """For each group of seatings: the wins of the marked sides, their games, and whether it could stop early."""
    sizes = [study.size(len(groups) * len(group), LADDER_GAMES, group[0][0]) for group in groups]
    for group, games in zip(groups, sizes, strict=True):
        study.refuse_if_too_long(games * len(group), group[0][0])
    found, seeds = [], itertools.count()
    for group, games in zip(groups, sizes, strict=True):

        def read(sample: Sample, group: Sequence[tuple[Setup, int]] = group) -> tuple[float, int]:
            each = [
                (Standings(setup, sums), side) for (setup, side), sums in zip(group, sample.sums, strict=True)
            ]
            played = sum(
                standings.decided if standings.setup.competitive else standings.games for standings, _ in each
            )
            return sum(standings.wins[side] for standings, side in each), played

        def settled(sample: Sample) -> bool:
            wins, played = read(sample)
            return wilson(wins / max(played, 1), played, sample.z(len(groups))).half_width <= (
                study.precision or study.tolerance
            )

        batches = [
            study.batch([setup], [" v ".join(map(str, setup.players))], seed=study.fresh_seed(next(seeds)))
            for setup, _ in group
        ]
        sample = study.sample(batches, games, settled)
        found.append((*read(sample), sample.may_stop))
    return found


def _rate(wins: float, games: int, may_stop: bool, comparisons: int) -> Estimate:
    return wilson(wins / max(games, 1), games, critical(comparisons, games if may_stop and games else None))


@Verb
def ladder(study: Study, strategy: Any = None) -> Result:
    """Each strategy against a table of each other one, in every seat. `strategy` lists the rungs."""
    setup = study.setup
    players = list(
        {
            str(each): each
            for each in (catalog.find_player(setup.game, each) for each in listed(strategy) or RUNGS)
        }.values()
    )
    if len(players) == 1:
        players[:0] = [
            each
            for each in (catalog.find_player(setup.game, name) for name in ("random", "heuristic"))
            if str(each) != str(players[0])
        ]
    return (_rivals if setup.competitive else _levels)(study, players)


def _levels(study: Study, players: Sequence[Player]) -> Result:
    setup, side = study.setup, study.setup.rules.side[0]
    played = _play(study, [[(_seated(setup, side, player, setup.players), side)] for player in players])
    rates, names = [_rate(*each, len(players)) for each in played], list(map(str, players))
    rows = [
        {"strategy": name, "games": each[1], **cells(rate, "win_rate")}
        for name, each, rate in zip(names, played, rates, strict=True)
    ]
    worst, best = (pick(range(len(players)), key=lambda at: rates[at].value) for pick in (min, max))
    ends = [f"{percent(rates[at].value)} with {names[at]}" for at in (worst, best)]
    claim = f"Skill takes the win rate from {ends[0]} to {ends[1]}"
    chart = Chart(
        "intervals",
        claim,
        list(names),
        {"wins": triples(rates)},
        "Win rate (%)",
        percent=True,
        band=list(study.band),
    )
    data = {
        "skill": rates[best].value - rates[worst].value,
        "precision": 100 * max(each.half_width for each in rates),
    }
    return Result(
        f"{claim}.",
        data,
        {"rows": Sheet("Wins at each level of skill", rows, {"win_rate": "percent"})},
        [chart],
    )


def _rivals(study: Study, players: Sequence[Player]) -> Result:
    setup, sides, names = study.setup, len(study.setup.sides), list(map(str, players))
    pairs = [(later, earlier) for earlier, later in itertools.combinations(range(len(players)), 2)]
    groups = [
        [(_seated(setup, side, players[one], [players[rest]] * setup.seats), side) for side in range(sides)]
        for one, rest in pairs
    ]
    played = _play(study, groups)
    if not any(games for _, games, _ in played):
        raise InputError("no game was won by anybody, so there is nothing to rate. Raise max_rounds.")
    shares, wins = [_rate(*each, len(pairs)) for each in played], np.zeros((len(players), len(players)))
    for (one, rest), (won, games, _) in zip(pairs, played, strict=True):
        # One against many, as the duels that would give the same odds with the same error.
        share = (won + 0.5) / (games + 1)
        duel = share * (sides - 1) / (share * (sides - 1) + 1 - share)
        duels = games * share * (1 - share) / (duel * (1 - duel))
        wins[one, rest], wins[rest, one] = duels * duel, duels * (1 - duel)
    elos = ratings.bradley_terry(
        wins, critical(len(players), max(each[1] for each in played) if study.stops_early else None)
    )
    order = sorted(range(len(players)), key=lambda at: -elos[at].value)
    rows = [
        {"strategy": names[at], **cells(Estimate(*(round(each, 1) for each in elos[at])), "rating")}
        for at in order
    ]
    duels_told = [
        {"strategy": names[one], "against": names[rest], "games": each[1], **cells(share, "win_rate")}
        for (one, rest), each, share in zip(pairs, played, shares, strict=True)
    ]
    widest = max(
        range(len(pairs)),
        key=lambda at: (
            0
            if math.isnan(shares[at].value)
            else abs(ratings.elo(shares[at].low + shares[at].half_width, 1 / sides))
        ),
    )
    (one, rest), fair = pairs[widest], 1 / sides
    gap = shares[widest].value - fair
    skill = gap / (1 - fair) if gap > 0 else -gap / fair
    claim = f"{names[order[0]]} is rated {elos[order[0]].value - elos[order[-1]].value:.0f} Elo above {names[order[-1]]}"
    finding = (
        f"{claim}. Among {names[rest]} players, {names[one]} wins {spread(shares[widest])} against a fair "
        f"{percent(fair)}: at that gap, skill decides about {skill:.0%} of games and luck the rest."
    )
    chart = Chart(
        "intervals",
        claim,
        [names[at] for at in order],
        {"rating": triples([elos[at] for at in order])},
        "Rating (Elo)",
        reference=0,
    )
    sheets = {
        "rows": Sheet("Ratings", rows),
        "pairings": Sheet(
            "One against a table of the other, in every seat", duels_told, {"win_rate": "percent"}
        ),
    }
    return Result(
        finding, {"skill": skill, "precision": 100 * max(each.half_width for each in shares)}, sheets, [chart]
    )
