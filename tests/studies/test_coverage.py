"""On a game of known truth, all the intervals of a study's table hold together at least 94 times in 100."""

import itertools
import math

import numpy as np
import pytest

import evenodds
from raffles import RAFFLE, bidders, content

PROMISED = 0.94
TIE, STALL = 150, 200
MESSY = {"tie": TIE, "stall": STALL}
pytestmark = pytest.mark.slow


def assert_covers(study, trials=400):
    """`study(seed)` yields (low, high, truth). An unknown bound is no claim.

    A few hundred trials cannot tell 95% from 94%, so a miss is judged on five times as many.
    """

    def holds(seed):
        return all(not (low > truth + 1e-9 or high < truth - 1e-9) for low, high, truth in list(study(seed)))

    held = list(map(holds, range(trials)))
    if np.mean(held) < PROMISED:
        held += map(holds, range(trials, 5 * trials))
    assert np.mean(held) >= PROMISED


def ask(verb, seed, **options):
    return getattr(evenodds, verb)(RAFFLE, seed=seed, progress=False, jobs=1, **options)


def bounds(rows, truths, prefix=""):
    return zip(rows[f"{prefix}low"], rows[f"{prefix}high"], truths, strict=True)


def share(tickets, seats, tie=TIE):
    return tie / 1000 / seats + (1 - tie / 1000) * tickets


def seat_shares(seats, edge):
    tickets = np.array([edge, *[100] * (seats - 1)])
    return share(tickets / tickets.sum(), seats)


def field(weights, seats):
    """Each level's wins by seat, over every even mix of levels, from a large sample of them."""
    rng, weights, draws = np.random.default_rng(0), np.array(weights, float), 300_000
    rings = rng.random((draws, len(weights))).argsort(1)[:, np.arange(seats) % len(weights)]
    tickets = weights[rings]
    wins = share(tickets / tickets.sum(1, keepdims=True), seats)
    return np.bincount(rings.ravel(), wins.ravel()) / np.bincount(rings.ravel())


@pytest.mark.parametrize("seats", [2, 3, 8])
@pytest.mark.parametrize("games", [40, 2000])
def test_seats(seats, games):
    def study(seed):
        result, truths = (
            ask("seats", seed, players=seats, games=games, set=MESSY | {"edge": 150}),
            seat_shares(seats, 150),
        )
        yield from (
            (each["low"], each["high"], truth) for each, truth in zip(result.judged, truths, strict=True)
        )

    def run(seed):
        rows = ask("run", seed, players=seats, games=games, set=MESSY | {"edge": 150}).seats
        return bounds(rows, seat_shares(seats, 150) * (1 - STALL / 1000))

    assert_covers(study)
    assert_covers(run)


def test_seats_when_it_stops_early():
    def study(seed):
        judged = ask("seats", seed, tolerance=2, speeds="300", set=MESSY | {"edge": 110}).judged
        return (
            (each["low"], each["high"], truth)
            for each, truth in zip(judged, seat_shares(2, 110), strict=True)
        )

    assert_covers(study, 200)


@pytest.mark.parametrize(
    ("levels", "seats", "games", "trials"),
    [
        (2, 2, 200, 400),
        (2, 6, 30, 300),
        (3, 8, 3, 100),
        (16, 2, 10, 100),
        (9, 4, 4, 100),
        (60, 2, 10, 50),
        (60, 8, 10, 50),
    ],
)
def test_matchups_of_strategies(levels, seats, games, trials):
    bids = np.linspace(1, 60, levels).round().astype(int)
    truths = dict(zip(bidders(bids), field(bids, seats), strict=True))

    def study(seed):
        rows = ask(
            "matchups", seed, factor="strategy", strategy=list(truths), players=seats, games=games, set=MESSY
        ).rows
        return bounds(rows, rows.strategy.map(truths))

    assert_covers(study, trials)


@pytest.mark.parametrize(
    ("factor", "levels", "seats", "games", "trials"),
    [
        ("hero", 2, 2, 300, 400),
        ("hero", 60, 8, 3000, 150),
        ("hero", 60, 2, 600, 100),
        ("cast", 8, 4, 200, 100),
    ],
)
def test_matchups_of_heroes(tmp_path, factor, levels, seats, games, trials):
    weights = np.geomspace(10, 1000, levels).round()
    path, truths = (
        content(tmp_path, weights, **MESSY),
        {f"h{at}": each for at, each in enumerate(field(weights, seats))},
    )

    def study(seed):
        rows = ask("matchups", seed, factor=factor, content=path, players=seats, games=games).rows
        yield from bounds(rows, rows[factor].map(truths))
        odds = rows[factor].map(truths) / (1 - rows[factor].map(truths)) * (seats - 1)
        yield from bounds(rows, 400 * np.log10(odds), "rating_")

    assert_covers(study, trials)


@pytest.mark.parametrize(
    ("bids", "seats", "games"), [((10, 20), 6, 30), ((5, 10, 20, 40), 2, 20), ((5, 10, 20, 40), 3, 8)]
)
def test_the_matrix(bids, seats, games):
    def study(seed):
        chart = ask(
            "matchups", seed, factor="strategy", strategy=bidders(bids), players=seats, games=games
        ).charts[1]
        bid = dict(zip(bidders(bids), bids, strict=True))
        for name, row in chart.series.items():
            for rival, (_, low, high) in zip(chart.labels, row, strict=True):
                yield low, high, bid[name] / (bid[name] + bid[rival])

    assert_covers(study, 300)


def test_heroes_by_seat_and_by_player_count(tmp_path):
    weights = [40, 60, 80, 100, 120, 140, 160, 300]
    path = content(tmp_path, weights, **MESSY)
    truths = {str(seats): field(weights, seats) for seats in range(2, 9)}

    def by_count(seed):
        rows = ask("matchups", seed, factor=["hero", "players"], content=path, games=300).rows
        return bounds(
            rows, [truths[count][int(hero[1:])] for hero, count in zip(rows.hero, rows.players, strict=True)]
        )

    def by_seat(seed):
        rows = ask("matchups", seed, factor=["hero", "seat"], content=path, players=4, games=1000).rows
        return bounds(rows, [truths["4"][int(hero[1:])] for hero in rows.hero])

    assert_covers(by_count, 150)
    assert_covers(by_seat, 300)


@pytest.mark.parametrize(("factor", "seats", "games"), [("hero", 2, 400), ("hero", 3, 5000), ("cast", 2, 40)])
def test_a_teams_heroes_and_their_synergy(tmp_path, factor, seats, games):
    weights = np.array([50, 80, 110, 140, 170, 200])
    path, teams = (
        content(tmp_path, weights, team=True, pair=200, stall=STALL),
        list(itertools.combinations(range(6), seats)),
    )
    chance = {team: (weights[list(team)].sum() + 200 * (team[:2] == (0, 1))) / 1000 for team in teams}

    def mean(present, absent=()):
        return np.mean(
            [rate for team, rate in chance.items() if {*present} <= {*team} and not {*absent} & {*team}]
        )

    def synergy(one, other):
        return mean([one, other]) - mean([one], [other]) - mean([other], [one]) + mean([], [one, other])

    def rated(seed):
        return ask("matchups", seed, factor=factor, content=path, players=seats, games=games, pairs=True)

    def heroes(seed):
        rows = rated(seed).rows
        return bounds(rows, [mean([int(hero[1:])]) for hero in rows[factor]])

    def pairs(seed):
        rows = rated(seed).pairs
        return bounds(
            rows,
            [
                synergy(int(one[1:]), int(other[1:]))
                for one, other in zip(rows[factor], rows.partner, strict=True)
            ],
        )

    assert_covers(heroes, 200)
    assert_covers(pairs, 200)


@pytest.mark.parametrize(("seats", "games"), [(2, 30), (2, 1500), (8, 300)])
@pytest.mark.parametrize(
    ("metric", "change"),
    [
        ("win", "edge=130"),
        ("win", "stall=600"),
        ("unfinished", "stall=210"),
        ("rounds", "again=750"),
        ("rounds:p75", "again=750"),
        ("margin", "tie=160"),
        ("draws", "tie=400"),
    ],
)
def test_compare(seats, games, metric, change):
    def rounds(again, wanted):
        return math.ceil(math.log(1 - wanted / (1 - STALL / 1000)) / math.log(again / 1000))

    truth = {
        "win": seat_shares(seats, 130)[0] - 1 / seats if "edge" in change else 0,
        "unfinished": 0.01,
        "rounds": rounds(750, 0.5) - rounds(600, 0.5),
        "rounds:p75": rounds(750, 0.75) - rounds(600, 0.75),
        "margin": -0.01 * 5.5,
        "draws": 0.25 * (1 - STALL / 1000),
    }[metric]

    def study(seed):
        options = MESSY | {"again": 600, "max_rounds": 100}
        result = ask("compare", seed, players=seats, games=games, set=options, change=change, metric=metric)
        yield result.low, result.high, truth

    assert_covers(study, 300)


@pytest.mark.parametrize("games", [20, 1000])
def test_a_mean_length(games):
    def study(seed):
        rows = ask(
            "sweep", seed, vary="again=500,900", metric="rounds", games=games, set="max_rounds=1000"
        ).rows
        return bounds(rows, [2, 10])

    def change(seed):
        result = ask(
            "compare",
            seed,
            change="again=905",
            metric="rounds",
            games=games,
            set=["max_rounds=1000", "again=900"],
        )
        yield result.low, result.high, 1 / 0.095 - 10

    assert_covers(study)
    assert_covers(change)


@pytest.mark.parametrize("seats", [2, 8])
def test_sweep(seats):
    edges = range(20, 620, 20)
    truths = [seat_shares(seats, edge)[0] for edge in edges]
    assert_covers(
        lambda seed: bounds(
            ask("sweep", seed, vary={"edge": edges}, players=seats, games=100, set=MESSY).rows, truths
        ),
        150,
    )


@pytest.mark.parametrize("seats", [2, 5])
def test_ladder(seats):
    bids = np.array([5, 10, 30])
    bid, elos = dict(zip(bidders(bids), bids, strict=True)), 400 * (np.log10(bids) - np.log10(bids).mean())

    def climbed(seed):
        return ask("ladder", seed, strategy=list(bid), players=seats, games=60, set={"stall": STALL})

    def pairings(seed):
        result = climbed(seed)
        own, rest = result.pairings.strategy.map(bid), result.pairings.against.map(bid)
        yield from bounds(result.pairings, own / (own + (seats - 1) * rest))
        yield result.skill_low, result.skill_high, (30 / (30 + (seats - 1) * 5) - 1 / seats) / (1 - 1 / seats)

    def ratings(seed):
        rows = climbed(seed).rows
        return bounds(rows, rows.strategy.map(dict(zip(bid, elos, strict=True))))

    assert_covers(pairings, 300)
    assert_covers(ratings, 300)


@pytest.mark.parametrize("seats", [2, 6])
def test_impact(tmp_path, seats):
    percents = {"great": 300, "slight": 110, "idle": 100}
    path = content(tmp_path, charms={name: {"percent": each} for name, each in percents.items()}, **MESSY)
    truths = {
        f"charms.{name}": 1 / seats - seat_shares(seats, 10_000 / each)[0] for name, each in percents.items()
    }

    def study(seed):
        rows = ask("impact", seed, content=path, players=seats, games=200).rows
        return bounds(rows, rows.part.map(truths))

    assert_covers(study, 300)


def test_sensitivity():
    def rate(edge, bonus):
        return share(edge / (edge + 100 + bonus), 2)

    edges, bonuses = [100, 200, 300, 400], [0, 100, 200, 300]
    truths = {
        "edge": np.mean(
            [rate(edges[at + 2], bonus) - rate(edges[at], bonus) for at in (0, 1) for bonus in bonuses]
        ),
        "bonus": np.mean(
            [rate(edge, bonuses[at + 2]) - rate(edge, bonuses[at]) for at in (0, 1) for edge in edges]
        ),
    }

    def study(seed):
        rows = ask("sensitivity", seed, vary=["edge=100:400", "bonus=0:300"], games=300, set=MESSY).rows
        return bounds(rows, rows.key.map(truths))

    assert_covers(study, 300)


def test_tune():
    def study(seed):
        result = ask("tune", seed, set=MESSY | {"edge": 180}, games=150, trials=0)
        first = share(180 / (280 + result.best["bonus"]), 2)
        return bounds(result.rows[:2], [first, 1 - first])

    assert_covers(study, 300)


def test_conditions():
    def study(seed):
        rows = ask(
            "seats", seed, players=3, games=300, set=MESSY | {"edge": 300}, under=["players", "rulings"]
        ).conditions[1:]
        for row in rows.itertuples():
            seats = int(row.condition.removeprefix("players=")) if "players" in row.condition else 3
            truths = seat_shares(seats, 300)[:: 1 if "players" in row.condition else -1]
            yield row.low, row.high, truths[int(row.about.removeprefix("seat ")) - 1]

    assert_covers(study, 200)
