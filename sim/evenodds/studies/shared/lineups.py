"""The set-ups that cover a factor's levels: a full round robin, or else balanced blocks drawn from it."""

import itertools
import math
import random
from collections.abc import Iterator, Sequence
from typing import Any, NamedTuple

from evenodds.engine.game import Factor
from evenodds.errors import InputError, match, squash
from evenodds.runs import catalog
from evenodds.runs.setup import Setup
from evenodds.studies.shared.conditions import PLAYERS, table_sizes
from evenodds.studies.shared.metrics import SEAT

STRATEGY = "strategy"
USUAL_STRATEGIES = ("random", "greedy", "heuristic")
MOST_LEVELS, FEWEST_BLOCKS = 500, 8
MOST_LINEUPS, MOST_PACKED = 4000, 250  # of strategies, and of those that each need their own rules
GAMES_TO_PACK = 100  # for a line-up to be worth packing
ROUND_ROBIN = 0  # in place of a block's number


class Axis(NamedTuple):
    """A factor in one line-up. `pinned` has the level of each seat, or of the game, unless the game draws them."""

    name: str
    levels: tuple[str, ...]
    per_seat: bool
    pinned: tuple[str, ...] | None = None

    @classmethod
    def fixed(cls, name: str, pinned: Sequence[str], *, per_seat: bool) -> "Axis":
        return cls(name, tuple(dict.fromkeys(pinned)), per_seat, tuple(pinned))


class Lineup(NamedTuple):
    setup: Setup
    axes: tuple[Axis, ...] = ()
    block: int = ROUND_ROBIN

    def extended(self, setup: Setup, axis: Axis, block: int = ROUND_ROBIN) -> "Lineup":
        return Lineup(setup, (*self.axes, axis), block or self.block)


def factor_names(setup: Setup) -> list[str]:
    return list(dict.fromkeys([*setup.game.factors, STRATEGY, SEAT, PLAYERS]))


def _even_mixes(levels: int, seats: int) -> int:
    """How many line-ups there are in which no level sits twice more often than another."""
    each, extra = divmod(seats, levels)
    orders = math.factorial(seats) // (math.factorial(each) ** levels * (each + 1) ** extra)
    return int(math.comb(levels, extra) * orders)


def seatings(
    levels: Sequence[str], seats: int, most: int, seed: int
) -> Iterator[tuple[int, tuple[str, ...]]]:
    """Line-ups, each with its block. In a block every level has every seat once, among rivals drawn at random."""
    if _even_mixes(len(levels), seats) <= max(most, FEWEST_BLOCKS * len(levels)):
        each, extra = divmod(seats, len(levels))
        for more in itertools.combinations(levels, extra):
            orders = set(itertools.permutations([*levels] * each + [*more]))
            yield from ((ROUND_ROBIN, order) for order in sorted(orders))
        return
    shuffler = random.Random(seed)
    for block in range(1, max(most // len(levels), FEWEST_BLOCKS) + 1):
        ring, places = shuffler.sample(levels, len(levels)), shuffler.sample(range(seats), seats)
        for turn in range(len(ring)):
            yield block, tuple(ring[(turn + place) % len(ring)] for place in places)


def _chosen(name: str, levels: Sequence[str], only: Sequence[str]) -> list[str]:
    wanted = set(map(squash, only))
    found = [level for level in dict.fromkeys(levels) if squash(level) in wanted] or list(
        dict.fromkeys(levels)
    )
    if len(found) > MOST_LEVELS:
        raise InputError(
            f"{name} has {len(found):,} levels, and the limit is {MOST_LEVELS}. Pick some with --level."
        )
    return found


class Planner:
    """Lays one factor after another over a set-up."""

    def __init__(self, only: Sequence[Any], strategies: Sequence[Any], seed: int, games: int) -> None:
        self.only, self.strategies, self.seed, self.games = only, strategies, seed, games
        self.levels: dict[str, dict[str, None]] = {}

    def plan(self, setup: Setup, names: Sequence[str]) -> list[Lineup]:
        """The axes come in the order of `names`, which changes nothing else."""

        def rank(name: str) -> tuple[int, str]:
            factor = setup.game.factors.get(name)
            return (1 + factor.per_seat if factor else 0 if name == PLAYERS else 3 + (name == SEAT), name)

        lineups, order = [Lineup(setup)], sorted(names, key=rank)
        for name in order:
            bases, self.levels[name] = max(sum(each.block <= 1 for each in lineups), 1), {}
            lineups = [each for base in lineups for each in self._laid_over(base, name, bases)]
            if not lineups:
                raise InputError(f"there are too few levels of {name} to compare.")
            self.levels[name] = {level: None for each in lineups for level in each.axes[-1].levels}
        for level in self.only if self.only is not self.strategies else ():
            match(str(level), [each for levels in self.levels.values() for each in levels], "level")
        return [each._replace(axes=tuple(each.axes[order.index(name)] for name in names)) for each in lineups]

    def _laid_over(self, base: Lineup, name: str, bases: int) -> Iterator[Lineup]:
        setup = base.setup
        if factor := setup.game.factors.get(name):
            yield from self._declared(base, name, factor, bases)
        elif name == STRATEGY:
            yield from self._strategies(base, bases)
        elif name == SEAT:
            yield base.extended(
                setup, Axis.fixed(name, [str(seat + 1) for seat in range(setup.seats)], per_seat=True)
            )
        else:
            sizes = {str(count): each for count, each in table_sizes(setup).items()}
            for count in _chosen(name, list(sizes), list(map(str, self.only))):
                yield base.extended(sizes[count], Axis.fixed(name, [count], per_seat=False))

    def _seatings(
        self, base: Lineup, levels: Sequence[str], seats: int, most: int
    ) -> Iterator[tuple[int, tuple[str, ...]]]:
        found = seatings(levels, seats, most, self.seed + len(base.axes))
        return (each for each in found if not (base.block and each[0]) or each[0] == base.block)

    def _strategies(self, base: Lineup, bases: int) -> Iterator[Lineup]:
        setup, sides = base.setup, base.setup.rules.side[: base.setup.seats]
        found = (catalog.find_player(setup.game, each) for each in self.strategies or USUAL_STRATEGIES)
        players = dict(sorted({str(player): player for player in found}.items()))
        if not setup.competitive:
            for level, player in players.items():
                seated = [
                    player if side == sides[0] else own
                    for side, own in zip(sides, setup.by_seat, strict=True)
                ]
                yield base.extended(setup.played_by(seated), Axis.fixed(STRATEGY, [level], per_seat=False))
        elif len(_chosen(STRATEGY, list(players), ())) > 1:
            most = min(MOST_LINEUPS, self.games) // bases
            for block, by_side in self._seatings(base, list(players), len(setup.sides), most):
                pinned = [by_side[side] for side in sides]
                seated = [players[level] for level in pinned]
                yield base.extended(
                    setup.played_by(seated), Axis.fixed(STRATEGY, pinned, per_seat=True), block
                )

    def _declared(self, base: Lineup, name: str, factor: Factor, bases: int) -> Iterator[Lineup]:
        setup, only = base.setup, list(map(str, self.only))
        if factor.pin is None or factor.levels is None:
            setup = setup.changed(factor.mixed or {}, by_user=False)
            known = _chosen(name, setup.names[setup.game.columns[name].names or ""], only)
            yield from [base.extended(setup, Axis(name, tuple(known), factor.per_seat))] if known else ()
            return
        rated_as = {
            level: factor.pooled(setup.content, level) if factor.pooled else level
            for level in factor.levels(setup.content)
        }
        wanted = _chosen(name, list(rated_as.values()), only)
        levels = [level for level, rated in rated_as.items() if rated in wanted]
        seats = setup.seats if setup.game.alike(setup.content) else len(setup.sides[setup.rules.side[0]])
        most, refused, found = min(MOST_PACKED, self.games // GAMES_TO_PACK) // bases, None, False
        for block, pinned in (
            self._seatings(base, levels, seats if factor.per_seat else 1, most) if levels else ()
        ):
            try:
                other = setup.changed(factor.pin(setup.content, pinned), by_user=False)
            except InputError as error:  # levels that the rules do not allow together
                refused = error
                continue
            found = True
            yield base.extended(
                other, Axis.fixed(name, [rated_as[each] for each in pinned], per_seat=factor.per_seat), block
            )
        if refused and not found and bases == 1:
            raise refused
