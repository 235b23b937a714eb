"""Strategies against each other, and against a co-operative game."""

import itertools
import math
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from evenodds.engine.players import Player
from evenodds.errors import InputError
from evenodds.runs.setup import Setup
from evenodds.stats import ratings
from evenodds.stats.intervals import Estimate, critical, wilson
from evenodds.stats.verdicts import Band
from evenodds.studies.shared.finding import BALANCE, DIFFICULTY, Among, Finding, Reading
from evenodds.studies.shared.standings import Standings
from evenodds.studies.shared.study import Sample, Study
from evenodds.studies.wording.names import side_name

LADDER_GAMES = 10_000
Seating = tuple[Setup, int]  # and the side whose wins count


class Ladder(NamedTuple):
    finding: Finding  # a reading for each pairing, or for each strategy against the game
    skill: Estimate
    ratings: dict[str, Estimate]  # the highest first; none in a co-operative game


def _seated(setup: Setup, side: int, player: Player, others: Sequence[Player]) -> Setup:
    return setup.played_by(
        [player if setup.rules.side[seat] == side else others[seat] for seat in range(setup.seats)]
    )


def _play(study: Study, groups: Sequence[Sequence[Seating]]) -> list[tuple[Estimate, Among]]:
    """The win rate of the marked sides in each group."""
    sizes = [study.size(len(groups) * len(group), LADDER_GAMES, group[0][0]) for group in groups]
    for group, games in zip(groups, sizes, strict=True):
        study.refuse_if_too_long(games * len(group), group[0][0])
    found, seeds = [], itertools.count()
    for group, games in zip(groups, sizes, strict=True):

        def read(sample: Sample, group: Sequence[Seating] = group) -> tuple[Estimate, Among]:
            each = [
                (Standings(setup, sums), side) for (setup, side), sums in zip(group, sample.sums, strict=True)
            ]
            wins, among = (
                sum(played.wins[side] for played, side in each),
                Among.total(played.among for played, _ in each),
            )
            return wilson(
                wins / max(among.counted, 1), among.counted, sample.z(len(groups), among.counted)
            ), among

        batches = [
            study.batch([setup], [" v ".join(map(str, setup.players))], seed=study.fresh_seed(next(seeds)))
            for setup, _ in group
        ]
        if len(group) == 1 and (known := study.shared.baseline.get(group[0][0].identity)):
            found.append(read(Sample([known], [games], False, 1, [])))
        else:
            found.append(
                read(study.sample(batches, games, lambda sample: study.precise([read(sample)[0].half_width])))
            )
    if not any(among.counted for _, among in found):
        raise InputError(
            "no game was won by anybody, so there is nothing to rate. See `run` for the endings."
        )
    return found


def _largest(estimates: Sequence[Estimate]) -> Estimate:
    """Intervals that hold together also hold the largest of their values. The value given is the surest."""
    known = [each for each in estimates if not math.isnan(each.value)]
    surest = max(known, key=lambda each: (each.low, each.value))
    ends = surest.value, surest.low, max(each.high for each in known)
    return Estimate(*(min(max(each, 0.0), 1.0) for each in ends))


def against_the_game(study: Study, players: Sequence[Player]) -> Ladder:
    setup, side = study.setup, study.setup.rules.side[0]
    played = _play(study, [[(_seated(setup, side, player, setup.by_seat), side)] for player in players])
    readings = tuple(
        Reading(
            str(player), str(player), rate, study.wanted(), side_name(setup, side), games=among.counted,
            labels={"strategy": str(player)}, unfinished=among.share(among.unfinished), withheld=setup.circular,
        )
        for player, (rate, among) in zip(players, played, strict=True)
    )  # fmt: skip
    gaps = [one.minus(other) for (one, _), (other, _) in itertools.product(played, repeat=2)]
    among = Among.total(among for _, among in played)
    return Ladder(Finding("skill", DIFFICULTY, readings, among), _largest(gaps), {})


def against_each_other(study: Study, players: Sequence[Player]) -> Ladder:
    """One among a table of another is not the reverse of it, so with over two sides both are played."""
    setup, sides, names = study.setup, len(study.setup.sides), list(map(str, players))
    pairs = list((itertools.permutations if sides > 2 else itertools.combinations)(range(len(players)), 2))
    groups = [
        [(_seated(setup, side, players[one], [players[rest]] * setup.seats), side) for side in range(sides)]
        for one, rest in pairs
    ]
    played, wins, readings = _play(study, groups), np.zeros((len(players), len(players))), []
    for (one, rest), (rate, among) in zip(pairs, played, strict=True):
        if among.counted:  # one against many, as the duels that would give the same odds with the same error
            share = (rate.value * among.counted + 0.5) / (among.counted + 1)
            duel = share * (sides - 1) / (share * (sides - 1) + 1 - share)
            duels = among.counted * share * (1 - share) / (duel * (1 - duel))
            wins[one, rest] += duels * duel
            wins[rest, one] += duels * (1 - duel)
        if sides == 2 and rate.value < 0.5:
            one, rest, rate = rest, one, rate.scaled(-1, 1)
        labels = {"strategy": names[one], "against": names[rest]}
        name, band = f"among {names[rest]} players, {names[one]}", Band.around(1 / sides, study.tolerance())
        readings.append(Reading(name, name, rate, band, games=among.counted, labels=labels))
    looked_at = max(among.counted for _, among in played) if study.stops_early else None
    elos = dict(zip(names, ratings.bradley_terry(wins, critical(len(players), looked_at)), strict=True))
    fair = 1 / sides
    gaps = [each.estimate.scaled(1 / (1 - fair), -fair / (1 - fair)) for each in readings]
    gaps += [each.scaled(-1) for each in gaps] * (sides == 2)
    finding = Finding("skill", BALANCE, tuple(readings), Among.total(among for _, among in played))
    return Ladder(finding, _largest(gaps), dict(sorted(elos.items(), key=lambda each: -each[1].value)))
