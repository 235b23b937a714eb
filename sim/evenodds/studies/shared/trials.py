"""Trying a finding under other conditions: the one way in which every study says where it holds."""

import math
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from enum import Enum
from functools import partial
from typing import NamedTuple

from evenodds.errors import InputError
from evenodds.stats.verdicts import Place
from evenodds.studies.shared.conditions import PLAYERS, SEARCH_SHARE, Condition, Conditions
from evenodds.studies.shared.finding import Finding, Reading
from evenodds.studies.shared.study import Study

Question = Callable[[Study], Finding]
MUCH = 0.5  # of a reading's distance from its target
FOREGONE = 0.05
CONDITION_GAMES = 20_000
MOST_RETRIED, RETRY_SHARE, RETRY_GAMES, RETRY_SEED = 2, 0.25, 8, 9
FEW_SECONDS = 0.1  # in which a slow condition can play all the games that were asked for


class Outcome(Enum):
    """The gravest first."""

    WORSE = "worse than no fix"
    FAILS = "fails"
    FLIPS = "flips"
    MOVES = "holds, at another size"
    DECIDES = "settled here"
    HOLDS = "holds"
    UNSETTLED = "not settled"

    @property
    def breaks(self) -> bool:
        return self in (Outcome.WORSE, Outcome.FAILS, Outcome.FLIPS, Outcome.MOVES)


Judge = Callable[[Condition, Finding], tuple[Outcome, Reading]]


class Tried(NamedTuple):
    condition: Condition
    finding: Finding
    outcome: Outcome
    reading: Reading  # that shows it


@dataclass(frozen=True)
class Trial:
    base: Finding
    tried: tuple[Tried, ...]
    left_out: tuple[str, ...] = ()
    is_fix: bool = False

    @property
    def base_name(self) -> str:
        return "with the fix" if self.is_fix else "as it is"

    @property
    def findings(self) -> dict[Condition, Finding]:
        return {each.condition: each.finding for each in self.tried}

    @property
    def broken_by(self) -> list[str]:
        """The kinds of condition that change the verdict, or its size."""
        return list(dict.fromkeys(each.condition.kind for each in self.tried if each.outcome.breaks))

    @property
    def rests_on(self) -> list[str]:
        """For an undecided finding, the kinds of condition that settle it in different ways."""
        settled = [each for each in self.tried if each.outcome is Outcome.DECIDES]
        ways = {
            (each.finding.standing, each.finding.standing.outside and each.reading.key) for each in settled
        }
        return (
            list(dict.fromkeys(each.condition.kind for each in settled)) if len(ways) > 1 else self.broken_by
        )


def _clearly_apart(one: Reading, other: Reading) -> float:
    """How far apart two readings are, measured from their targets, beyond what chance explains."""
    return abs(one.offset - other.offset) - one.estimate.half_width - other.estimate.half_width


def _verdict_outcome(base: Finding, condition: Condition, other: Finding) -> tuple[Outcome, Reading]:
    """A verdict includes who is favoured: one that is unbalanced for somebody else has flipped."""
    lead = base.lead
    same = other.reading(lead.key) if base.standing.outside else None
    found = other.place(same) if same else other.standing
    reading = same or other.lead
    # Heroes all look alike when the team nearly always wins, or nearly always loses.
    foregone = reading.band.slack and not FOREGONE < reading.band.centre < 1 - FOREGONE
    if found is Place.UNCLEAR or (foregone and found is Place.INSIDE):
        return Outcome.UNSETTLED, reading
    if base.standing is Place.UNCLEAR:
        return Outcome.DECIDES, reading
    if found is not base.standing:
        return Outcome.FLIPS, reading
    far = _clearly_apart(lead, reading) > max(MUCH * abs(lead.offset), 2 * lead.band.tolerance)
    return Outcome.MOVES if same and far and condition.kind != PLAYERS else Outcome.HOLDS, reading


def is_closer(before: Finding, after: Finding) -> bool:
    """Whether the worst miss is smaller, beyond chance."""
    old, new = before.worst, after.worst
    chance = math.hypot(old.estimate.half_width, new.estimate.half_width)
    return (abs(old.miss) - abs(new.miss)) * (old.band.high - old.band.centre) > chance


def _fix_outcome(unfixed: Finding | None, fixed: Finding) -> tuple[Outcome, Reading]:
    if not fixed.standing.outside:
        return Outcome.HOLDS if fixed.standing is Place.INSIDE else Outcome.UNSETTLED, fixed.worst
    worse = unfixed is not None and is_closer(fixed, unfixed)
    return Outcome.WORSE if worse else Outcome.FAILS, fixed.worst if worse else fixed.lead


def answers(study: Study, question: Question, under: Conditions) -> Iterator[tuple[Condition, Finding]]:
    """The time is shared among the conditions, and their intervals hold together."""
    slow = sum(each.slow for each in under.each)
    seconds = study.seconds * (1 - SEARCH_SHARE * slow) / max(len(under.each) - slow, 1)
    for condition in under.each:
        usual = study.usual or CONDITION_GAMES
        inner = study.on(condition.setup, seconds=seconds, usual=usual, family=len(under.each) + MOST_RETRIED)
        if condition.slow:
            games = study.games if study.games and study.games < FEW_SECONDS * inner.speed() else None
            inner = inner.on(seconds=study.seconds * SEARCH_SHARE, games=games, usual=study.games or usual)
        try:
            yield condition, question(inner)
        except InputError:  # this question cannot be put under this condition
            continue


def _tried(
    study: Study, question: Question, base: Finding, under: Conditions, judge: Judge
) -> tuple[Tried, ...]:
    """The unsettled conditions that look most unlike `base` are played again, at length and on another seed."""
    first = study.on(seconds=study.seconds * (1 - RETRY_SHARE))
    tried = {each: Tried(each, found, *judge(each, found)) for each, found in answers(first, question, under)}
    doubtful = [
        each
        for each in tried.values()
        if each.outcome is Outcome.UNSETTLED and not each.condition.slow and not each.condition.drawn
        if _looks_unlike(base, each.reading)
    ]
    doubtful = sorted(doubtful, key=lambda each: -abs(each.reading.offset - base.lead.offset))[:MOST_RETRIED]
    for condition, *_ in doubtful if len(tried) * RETRY_SHARE > len(doubtful) or study.games else ():
        longer = study.on(usual=study.usual or CONDITION_GAMES).larger(
            RETRY_GAMES, seed=study.fresh_seed(RETRY_SEED)
        )
        seconds, family = study.seconds * RETRY_SHARE / len(doubtful), len(under.each) + MOST_RETRIED
        found = question(longer.on(condition.setup, seconds=seconds, family=family))
        tried[condition] = Tried(condition, found, *judge(condition, found))
    return tuple(tried.values())


def _looks_unlike(base: Finding, reading: Reading) -> bool:
    """Whether its value alone, with no interval, falls on the other side of the band's edge."""
    return base.standing is not Place.UNCLEAR and (abs(reading.miss) > 1) != base.standing.outside


def _left_out(under: Conditions, tried: Sequence[Tried]) -> tuple[str, ...]:
    done = {each.condition for each in tried}
    return (*under.left_out, *(each.key for each in under.each if each not in done and not each.drawn))


def try_verdict(study: Study, question: Question, base: Finding, under: Conditions) -> Trial:
    """A verdict that is withheld is tried as it was measured."""
    ask = (lambda other: question(other).as_measured()) if base.withheld else question
    base = base.as_measured() if base.withheld else base
    tried = _tried(study, ask, base, under, partial(_verdict_outcome, base))
    return Trial(base, tried, _left_out(under, tried))


def try_fix(
    study: Study, fixed: Question, base: Finding, under: Conditions, unfixed: Mapping[Condition, Finding]
) -> Trial:
    tried = _tried(
        study, fixed, base, under, lambda condition, found: _fix_outcome(unfixed.get(condition), found)
    )
    return Trial(base, tried, _left_out(under, tried), is_fix=True)
