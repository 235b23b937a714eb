"""Where a finding holds, and where it flips."""

import math
from collections import Counter
from collections.abc import Sequence

from evenodds.stats.verdicts import UNDECIDED, Place
from evenodds.studies.shared.conditions import ASKED, PLAYERS, RULINGS, SKILL, STAND_INS
from evenodds.studies.shared.trials import Outcome, Trial, Tried
from evenodds.studies.wording.findings import figure, verdict
from evenodds.studies.wording.numbers import listing

# One of a kind, several, and what a finding then rests on.
NOUNS = {
    SKILL: ("level of skill", "levels of skill", "the players' skill"),
    PLAYERS: ("player count", "player counts", "the player count"),
    RULINGS: ("ruling", "rulings", "a ruling"),
    STAND_INS: ("stand-in value", "stand-in values", "a guessed number"),
    ASKED: ("condition", "conditions", "a condition"),
}
MOSTLY = 0.9  # of the conditions must be settled for a verdict to be robust
MUCH_LONGER = 0.2
ROBUST = "robust"


def _gravest(trial: Trial, tried: Sequence[Tried]) -> Tried:
    """A named guess goes before a random set of them."""
    order, centre = list(Outcome), trial.base.lead.offset
    return min(
        tried,
        key=lambda each: (
            each.condition.drawn,
            order.index(each.outcome),
            -abs(each.reading.offset - centre),
        ),
    )


def _example(tried: Tried) -> str:
    shown, told = figure(tried.finding, tried.reading, interval=False), tried.condition.told
    if tried.outcome is Outcome.MOVES:
        return f"{shown} {told}"
    if tried.outcome in (Outcome.FLIPS, Outcome.DECIDES):
        turned = tried.finding.standing is not Place.UNCLEAR and len(tried.finding.readings) <= 2
        favoured = [each.name for each in tried.finding.favoured[:1]]
        now = (
            f" to {verdict(tried.finding)}" if turned else f" in favour of {favoured[0]}" if favoured else ""
        )
        return (
            f"it flips{now} {told}: {shown}"
            if tried.outcome is Outcome.FLIPS
            else f"{verdict(tried.finding)} {told}"
        )
    return f"it {'is ' * (tried.outcome is Outcome.WORSE)}{tried.outcome.value} {told}: {shown}"


def where(trial: Trial | None) -> str:
    """The rest of a verdict's sentence, from its comma on."""
    if trial is None or not trial.tried:
        return ""
    whole, partly, rests, settles, unsettled = (list[str]() for _ in range(5))
    for kind, (one, several, cause) in NOUNS.items():
        tried = [each for each in trial.tried if each.condition.kind == kind]
        held, broken, decided = (
            [each for each in tried if wanted(each.outcome)]
            for wanted in (Outcome.HOLDS.__eq__, lambda each: each.breaks, Outcome.DECIDES.__eq__)
        )
        if broken:
            more = f"; {len(broken) - 1} more of the {len(tried)} tried do the like" * (len(broken) > 1)
            rests.append(f"{cause} ({_example(_gravest(trial, broken))}{more})")
        elif decided:
            settles.append(_example(_gravest(trial, decided)))
        elif held:
            (whole if len(held) == len(tried) else partly).append(
                one if len(held) == len(tried) else f"{len(held)} of {len(tried)} other {several}"
            )
        elif tried:
            unsettled.append(several)
    holds = [f"every other {listing(whole, len(whole))} tried"] * bool(whole) + partly
    clauses = [
        f"holds for {listing(holds, len(holds))}{' (the rest are not settled)' * bool(partly)}"
    ] * bool(holds)
    clauses += [f"rests on {' and on '.join(rests)}"] * bool(rests)
    told = ", but ".join(clauses)
    clauses = [told] * bool(told) + [f"is {listing(settles, len(settles))}"] * bool(settles)
    clauses += [f"is not settled for other {listing(unsettled, len(unsettled))}"] * bool(unsettled)
    return f"; it {', and '.join(clauses)}"


def label(trial: Trial) -> str:
    """In a word, for a program."""
    causes = {**{kind: nouns[-1] for kind, nouns in NOUNS.items()}, STAND_INS: "the stand-ins"}
    if trial.rests_on:
        return f"depends on {listing([causes[kind] for kind in trial.rests_on], len(NOUNS))}"
    held = sum(each.outcome is Outcome.HOLDS for each in trial.tried)
    return ROBUST if held >= MOSTLY * len(trial.tried) else UNDECIDED


def left_out(trial: Trial | None) -> list[str]:
    return [f"Not tried: {listing(trial.left_out)}."] if trial and trial.left_out else []


def title(trial: Trial) -> str:
    told = {
        ROBUST: "is the same under the other conditions",
        UNDECIDED: "is not settled under every condition",
    }
    return f"the verdict on {trial.base.subject} {told.get(label(trial), label(trial))}"


def counted(words: Sequence[str]) -> str:
    return ", ".join(f"{word} in {count}" for word, count in Counter(words).most_common())


def lengths(trial: Trial) -> str:
    """How the median length follows the conditions."""
    known = [each for each in trial.tried if math.isfinite(each.finding.rounds) and not each.condition.drawn]
    ends = (
        {pick(known, key=lambda each: each.finding.rounds).condition: None for pick in (min, max)}
        if known
        else {}
    )
    told = [
        f"{each.finding.rounds:,.0f} {each.condition.told}"
        for each in sorted(known, key=lambda each: each.finding.rounds)
        if each.condition in ends
        and abs(each.finding.rounds - trial.base.rounds) > max(1, MUCH_LONGER * trial.base.rounds)
    ]
    return (
        f"it is {listing(told)}"
        if told
        else "that is much the same under every other condition tried" * bool(known)
    )
