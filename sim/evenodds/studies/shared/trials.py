"""Trying a finding under other conditions: the one way in which every study says where it holds."""

import math
from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass
from enum import Enum
from typing import NamedTuple

from evenodds.errors import InputError
from evenodds.stats.verdicts import Place
from evenodds.studies.shared.conditions import PLAYERS, SEARCH_SHARE, Condition, Conditions
from evenodds.studies.shared.finding import Finding, Reading
from evenodds.studies.shared.study import Study

Question = Callable[[Study], Finding]
MUCH = 0.5  # of a reading's distance from its target
CONDITION_GAMES = 30_000


class Outcome(Enum):
    """The gravest first."""

    WORSE = "worse than no fix"
    FAILS = "fails"
    FLIPS = "flips"
    MOVES = "holds, at another size"
    DECIDES = "is settled here"
    HOLDS = "holds"
    UNSETTLED = "not settled"

    @property
    def breaks(self) -> bool:
        return self in (Outcome.WORSE, Outcome.FAILS, Outcome.FLIPS, Outcome.MOVES)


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
    if found is Place.UNCLEAR:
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
        inner = study.on(condition.setup, seconds=seconds, usual=usual, family=len(under.each))
        if condition.slow:
            games = study.games if study.games and study.games * 10 < inner.speed() else None
            inner = inner.on(seconds=study.seconds * SEARCH_SHARE, games=games, usual=study.games or usual)
        try:
            yield condition, question(inner)
        except InputError:  # this question cannot be put under this condition
            continue


def _left_out(under: Conditions, tried: list[Tried]) -> tuple[str, ...]:
    done = {each.condition for each in tried}
    return (*under.left_out, *(each.key for each in under.each if each not in done and not each.drawn))


def try_verdict(study: Study, question: Question, base: Finding, under: Conditions) -> Trial:
    """A verdict that is withheld is tried as it was measured."""
    measured = base.withheld
    base, tried = base.as_measured() if measured else base, []
    for condition, other in answers(study, question, under):
        other = other.as_measured() if measured else other
        tried.append(Tried(condition, other, *_verdict_outcome(base, condition, other)))
    return Trial(base, tuple(tried), _left_out(under, tried))


def try_fix(
    study: Study, fixed: Question, base: Finding, under: Conditions, unfixed: Mapping[Condition, Finding]
) -> Trial:
    tried = [
        Tried(condition, other, *_fix_outcome(unfixed.get(condition), other))
        for condition, other in answers(study, fixed, under)
    ]
    return Trial(base, tuple(tried), _left_out(under, tried), is_fix=True)
