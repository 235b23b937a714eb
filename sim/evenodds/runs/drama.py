"""How tense games are, from each seat's standing at the end of each round."""

from typing import Annotated

import numpy as np

from evenodds.engine.compiling import kernel
from evenodds.engine.events import Event, Log
from evenodds.engine.game import Array
from evenodds.engine.primitives import clear, count_bits
from evenodds.engine.records import I64, Span, Vec, as_numpy, new, new_array
from evenodds.engine.state import MAX_SEATS, NOBODY, Rules

STAGES = 10
WHOLE = 840  # divisible by every count of sides, so that split shares stay whole numbers


class Drama:
    """Of one game that somebody won after at least one full round."""

    games: I64
    lead_changes: I64
    comeback: I64  # the winner was last at half-time; this and the next two are in parts of WHOLE
    decided_at: I64  # the part of the game after which the winner always led alone
    leader_wins: Annotated[Vec[I64], STAGES]  # the share won by the leader at each tenth of the game
    deficit: I64  # the furthest that the winner fell behind


class Standings:
    of_side: Annotated[Vec[I64], MAX_SEATS]


@kernel
def _one_game(events: Span[Event], first: int, end: int, rules: Rules, now: Standings, drama: Drama) -> None:
    winners, rounds = events[end].a, 0
    for at in range(first, end):
        rounds += at + 1 == end or events[at + 1].a != events[at].a
    if winners == 0 or rounds == 0:
        return
    drama.games = 1
    done, sides, leader, safe_from, stage = 0, 0, 0, 0, 0
    for at in range(first, end):
        side = rules.side[events[at].seat]
        now.of_side[side] = events[at].b
        sides |= 1 << side
        if at + 1 < end and events[at + 1].a == events[at].a:
            continue
        done += 1
        best, worst, winner = -1 << 62, 1 << 62, -1 << 62
        for side in range(MAX_SEATS):
            if sides >> side & 1:
                best, worst = max(best, now.of_side[side]), min(worst, now.of_side[side])
                if winners >> side & 1:
                    winner = max(winner, now.of_side[side])
        leaders = last = 0
        for side in range(MAX_SEATS):
            if sides >> side & 1:
                leaders |= (now.of_side[side] == best) << side
                last |= (now.of_side[side] == worst) << side
        if count_bits(leaders) == 1:
            drama.lead_changes += leader != 0 and leader != leaders
            leader = leaders
        if leaders & ~winners:
            safe_from = done
        if winners & sides:
            drama.deficit = max(drama.deficit, best - winner)
        while stage < STAGES and (stage + 1) * rounds <= done * STAGES:
            drama.leader_wins[stage] = (
                WHOLE * count_bits(leaders & winners) // count_bits(leaders) // count_bits(winners)
            )
            if stage == STAGES // 2 - 1:
                drama.comeback = WHOLE * count_bits(last & winners) // count_bits(last) // count_bits(winners)
            stage += 1
    drama.decided_at = WHOLE * (safe_from + 1) // (rounds + 1)


@kernel
def _all_games(log: Log, rules: Rules, now: Standings, dramas: Span[Drama]) -> None:
    first = game = 0
    for at in range(min(log.count, log.capacity)):
        if log.events[at].seat == NOBODY:
            clear(dramas[game])
            _one_game(log.events, first, at, rules, now, dramas[game])
            first, game = at + 1, game + 1


def dramas(log: Log, rules: Rules, games: int) -> Array:
    """A `Drama` for each game whose standings the log recorded."""
    found = new_array(Drama, games)
    _all_games(log, rules, new(Standings), found)
    return as_numpy(found)


def summed(per_game: Array) -> Array:
    return np.asarray(per_game.view(np.int64).reshape(len(per_game), per_game.itemsize // 8).sum(0))
