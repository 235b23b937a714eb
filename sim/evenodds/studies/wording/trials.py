"""Where a finding holds, and where it flips."""

import math
from collections import Counter
from collections.abc import Mapping, Sequence

from evenodds.stats.verdicts import UNDECIDED, Place
from evenodds.studies.shared.conditions import ASKED, PLAYERS, RULINGS, SKILL, STAND_INS
from evenodds.studies.shared.finding import CHANGE, WORTH
from evenodds.studies.shared.trials import Outcome, Trial, Tried
from evenodds.studies.wording.findings import figure, verdict
from evenodds.studies.wording.numbers import listing, shown

# One of a kind, several, and what a finding then rests on.
NOUNS = {
    SKILL: ("level of skill", "levels of skill", "the players' skill"),
    PLAYERS: ("player count", "player counts", "the player count"),
    RULINGS: ("ruling", "rulings", "a ruling"),
    STAND_INS: ("stand-in value", "stand-in values", "a guessed number"),
    ASKED: ("condition", "conditions", "a condition"),
}
MOSTLY = 0.9  # of the random sets of stand-ins must be settled for a verdict to be robust
MUCH_LONGER, MOST_EXAMPLES = 0.2, 2
ROBUST = "robust"


def _gravity(trial: Trial, tried: Tried) -> tuple[bool, int, float]:
    """Least for the gravest. A named guess goes before a random set of them."""
    moved = abs(tried.reading.offset - trial.base.lead.offset)
    return tried.condition.drawn, list(Outcome).index(tried.outcome), -moved


def _example(tried: Tried) -> str:
    finding, reading, told = tried.finding, tried.reading, tried.condition.told
    value = figure(finding, reading, interval=False)
    value = shown(reading.estimate.value, reading.unit) if finding.scale in (CHANGE, WORTH) else value
    if tried.outcome is Outcome.MOVES:
        return f"{told}, {value}"
    if tried.outcome is Outcome.DECIDES:
        return f"{verdict(finding)} {told}"
    if tried.outcome is not Outcome.FLIPS:
        return f"{told} it {'is ' * (tried.outcome is Outcome.WORSE)}{tried.outcome.value}: {value}"
    others = [each.name for each in finding.favoured if each is not reading]
    now = f"in favour of {others[0]}" if others else f"to {finding.scale.word(finding.place(reading))}"
    return f"{told} it flips {now.replace('too-', 'too ').replace('on-', 'on ')}: {value}"


def _holds(by_kind: Mapping[str, Sequence[Tried]]) -> str:
    whole, partly = [], []
    for kind, tried in by_kind.items():
        (one, several, _), held = NOUNS[kind], sum(each.outcome is Outcome.HOLDS for each in tried)
        if held == len(tried):
            whole.append(one)
        elif held:
            partly.append(f"{held} of {len(tried)} other {several}")
    parts = [f"every other {listing(whole, len(whole))} tried"] * bool(whole) + partly
    unsettled = " (the rest are not settled)" * bool(partly)
    return f"holds for {', and for '.join(parts)}{unsettled}" if parts else ""


def where(trial: Trial | None) -> str:
    """The rest of a verdict's first sentence."""
    if trial is None or not trial.tried:
        return ""
    by_kind: dict[str, list[Tried]] = {}
    for each in sorted(trial.tried, key=lambda each: _gravity(trial, each)):
        by_kind.setdefault(each.condition.kind, []).append(each)
    broken = [
        found
        for tried in by_kind.values()
        if (found := next((each for each in tried if each.outcome.breaks), None))
    ]
    causes = [
        NOUNS[each.condition.kind][-1] + f" ({_example(each)})" * (at < MOST_EXAMPLES)
        for at, each in enumerate(sorted(broken, key=lambda each: _gravity(trial, each)))
    ]
    rest = {kind: by_kind[kind] for kind in NOUNS if kind in by_kind and kind not in trial.broken_by}
    outcomes = {kind: {each.outcome for each in tried} for kind, tried in rest.items()}
    settled = [
        next(each for each in rest[kind] if each.outcome is Outcome.DECIDES)
        for kind in rest
        if Outcome.DECIDES in outcomes[kind]
    ]
    unsettled = [NOUNS[kind][1] for kind in rest if outcomes[kind] == {Outcome.UNSETTLED}]
    clauses = [
        ", but ".join(
            filter(None, [_holds(rest), f"rests on {listing(causes, len(causes))}" * bool(causes)])
        ),
        f"is {listing([_example(each) for each in settled], len(settled))}" * bool(settled),
        f"is not settled for other {listing(unsettled, len(unsettled))}" * bool(unsettled),
    ]
    named = trial.base.favoured or trial.base.placed(Place.ABOVE) + trial.base.placed(Place.BELOW)
    about_one = len(named) > 1 and trial.base.scale is not WORTH and not trial.is_fix
    return f"; {f'for {trial.base.lead.name}, ' * about_one}it {', and '.join(filter(None, clauses))}"


def label(trial: Trial) -> str:
    """In a word, for a program."""
    causes = {**{kind: nouns[-1] for kind, nouns in NOUNS.items()}, STAND_INS: "the stand-ins"}
    if trial.rests_on:
        return f"depends on {listing([causes[kind] for kind in trial.rests_on], len(NOUNS))}"
    named, drawn = (
        [each.outcome is Outcome.HOLDS for each in trial.tried if each.condition.drawn == wanted]
        for wanted in (False, True)
    )
    return ROBUST if all(named) and sum(drawn) >= MOSTLY * len(drawn) else UNDECIDED


def left_out(trial: Trial | None) -> list[str]:
    if trial and not trial.tried and not trial.left_out:
        return [
            "No other condition was tried: the game has none of that kind, or this question already fixes it."
        ]
    return [f"Not tried: {listing(trial.left_out)}."] if trial and trial.left_out else []


def title(trial: Trial) -> str:
    told = {
        ROBUST: "holds under the other conditions",
        UNDECIDED: "is not settled under every condition",
    }
    what = "the fix for" if trial.is_fix else "the verdict on"
    return f"{what} {trial.base.subject} {told.get(label(trial), label(trial))}"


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
