"""The set-ups that cover a factor's levels, and the counting of wins by level."""

import itertools
import random
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any, NamedTuple

import numpy as np

from evenodds.engine.game import Array, Factor
from evenodds.errors import InputError, match, squash
from evenodds.runs import catalog
from evenodds.runs.chunks import Sums
from evenodds.runs.setup import Setup
from evenodds.runs.tables import side_shares
from evenodds.studies.wording import level_name

STRATEGY = "strategy"
USUAL_STRATEGIES = ("random", "greedy", "heuristic")
MOST_LINEUPS = 60


class Axis(NamedTuple):
    """A factor and its levels. `pinned` holds one line-up's levels, unless the game draws them."""

    name: str
    levels: tuple[str, ...]
    per_seat: bool
    pinned: tuple[str, ...] | None = None

    def printed(self, setup: Setup) -> list[str]:
        return [level if self.name == STRATEGY else level_name(setup, level) for level in self.levels]

    def presence(self, setup: Setup, rows: Array) -> Array:
        """1 where a game's side has the level: games by sides by levels."""
        found = np.zeros((len(rows), len(setup.sides), len(self.levels) + 1))
        if self.pinned is None:
            names = setup.names[setup.game.columns[self.name].names or ""]
            codes = np.array(
                [*(self.levels.index(name) if name in self.levels else -1 for name in names), -1]
            )[rows[self.name]]
        else:
            codes = np.tile([self.levels.index(level) for level in self.pinned], (len(rows), 1))
        by_seat = self.per_seat and (self.pinned is not None or setup.game.columns[self.name].per == "seat")
        games = np.arange(len(rows))[:, None]
        for seat in range(min(setup.seats, codes.shape[1]) if by_seat else setup.seats):
            found[
                games, setup.rules.side[seat], (codes[:, seat] if by_seat else codes).reshape(len(rows), -1)
            ] = 1
        return found[:, :, :-1]


@dataclass(frozen=True)
class Count:
    """Wins and appearances by level, by pair of levels of two factors, and against each rival level."""

    axes: tuple[Axis, ...]

    def __call__(self, setups: Sequence[Setup], tables: Sequence[Array], events: Array | None) -> Sums:
        setup, rows = setups[0], tables[0]
        shares = side_shares()[rows["winners"], : len(setup.sides), None]
        present = [axis.presence(setup, rows) for axis in self.axes]
        if setup.competitive:
            present[0] *= (rows["winners"] > 0)[:, None, None]
        if not setup.competitive or not any(axis.per_seat for axis in self.axes):
            present[0] *= (np.arange(len(setup.sides)) == setup.rules.side[0])[:, None]
        won = present[0] * shares
        first, second = present[0], present[1] if len(present) > 1 else np.ones_like(shares)
        sums = {"wins": _pairs(won, second), "seen": _pairs(first, second)}
        if len(present) == 1:
            sums["beats"] = _pairs(won, first.sum(1, keepdims=True) - first)
        return sums


def _pairs(one: Array, other: Array) -> Array:
    return np.asarray(one.reshape(-1, one.shape[2]).T @ other.reshape(-1, other.shape[2]))


def _lineups(levels: Sequence[str], seats: int, rivals: bool, most: int) -> list[tuple[str, ...]]:
    """Shuffled line-ups, each with all its rotations, so that no level keeps a seat or a neighbour."""
    shuffler = random.Random(0)
    if not rivals:
        teams = list(itertools.islice(itertools.combinations(levels, seats), 10_000))
        return shuffler.sample(teams, min(len(teams), most))
    pool = list(levels) * -(-seats // len(levels))
    found: dict[tuple[str, ...], None] = {}
    for _ in range(20 * most):
        drawn = shuffler.sample(pool, seats)
        if len(set(drawn)) > 1 and len(found) < most:
            found |= dict.fromkeys(tuple(drawn[turn:] + drawn[:turn]) for turn in range(seats))
    return list(found)


def _designs(setup: Setup, name: str, only: Sequence[Any], most: int) -> list[tuple[Setup, Axis]]:
    """The set-ups that cover a factor's levels."""
    if name == STRATEGY:
        players = {
            str(player): player
            for player in (catalog.find_player(setup.game, each) for each in only or USUAL_STRATEGIES)
        }
        axis, sides = Axis(name, tuple(players), True), setup.rules.side[: setup.seats]
        if not setup.competitive:
            fixed = [
                None if side == sides[0] else player
                for side, player in zip(sides, setup.players, strict=True)
            ]
            return [
                (
                    setup.played_by([each or player for each in fixed]),
                    axis._replace(pinned=(level,), per_seat=False),
                )
                for level, player in players.items()
            ]
        lineups = [
            [each[side] for side in sides] for each in _lineups(axis.levels, len(setup.sides), True, most)
        ]
        return [
            (setup.played_by([players[level] for level in each]), axis._replace(pinned=tuple(each)))
            for each in lineups
        ]
    factor: Factor = setup.game.factors[name]
    if factor.pin is None or factor.levels is None:
        setup = setup.changed(factor.mixed or {}, by_user=False)
        known = list(dict.fromkeys(setup.names[setup.game.columns[name].names or ""]))
        return [(setup, Axis(name, _chosen(known, only), factor.per_seat))]
    axis = Axis(name, _chosen(factor.levels(setup.content), only), factor.per_seat)
    seats = setup.seats if setup.game.alike(setup.content) else len(setup.sides[setup.rules.side[0]])
    found, refused = [], InputError(f"there are too few levels of {name} for {seats} seats.")
    for lineup in (
        _lineups(axis.levels, seats, setup.competitive, most)
        if factor.per_seat
        else [(each,) for each in axis.levels]
    ):
        try:
            found.append(
                (
                    setup.changed(factor.pin(setup.content, lineup), by_user=False),
                    axis._replace(pinned=lineup),
                )
            )
        except InputError as error:  # levels that the rules do not allow together
            refused = error
    if not found:
        raise refused
    return found


def _chosen(levels: Sequence[str], only: Sequence[str]) -> tuple[str, ...]:
    wanted = set(map(squash, only))
    return tuple(level for level in levels if squash(level) in wanted) or tuple(levels)


def plan(
    setup: Setup, names: Sequence[str], only: Sequence[Any], strategies: Sequence[Any]
) -> list[tuple[Setup, tuple[Axis, ...]]]:
    plans: list[tuple[Setup, tuple[Axis, ...]]] = [(setup, ())]
    for name in names:
        levels, most = strategies if name == STRATEGY else only, MOST_LINEUPS // len(names) ** 2
        plans = [
            (each, (*axes, axis)) for base, axes in plans for each, axis in _designs(base, name, levels, most)
        ]
    if not plans:
        raise InputError("matchups needs at least two different levels.")
    for level in only if STRATEGY not in names else ():
        match(level, [each for axis in plans[0][1] for each in axis.levels], "level")
    return plans
