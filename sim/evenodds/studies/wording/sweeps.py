"""What `sweep` says of its points."""

import math
from collections.abc import Sequence

from evenodds.stats.intervals import Estimate
from evenodds.stats.verdicts import Place
from evenodds.studies.shared.finding import Finding
from evenodds.studies.wording.findings import MANY_UNFINISHED
from evenodds.studies.wording.numbers import listing, percent, shown


def span(what: str, unit: str, labels: Sequence[str], estimates: Sequence[Estimate]) -> str:
    known = [
        (each, label) for each, label in zip(estimates, labels, strict=True) if not math.isnan(each.value)
    ]
    if not known:
        return f"{what} is not known at any point"
    (low, low_at), (high, high_at) = min(known), max(known)
    if len(known) == 1:
        return f"{what} is {shown(low.value, unit)} at {low_at}"
    if low.high >= high.low:
        return f"{what} is from {shown(low.value, unit)} to {shown(high.value, unit)}, which may be chance"
    return f"{what} runs from {shown(low.value, unit)} at {low_at} to {shown(high.value, unit)} at {high_at}"


def verdicts(subject: str, labels: Sequence[str], found: Sequence[Finding]) -> str:
    if all(each.withheld for each in found):
        return "for the retail game we cannot tell without the real values"
    good = found[0].scale.inside.replace("-", " ")
    fine = [label for label, each in zip(labels, found, strict=True) if each.standing is Place.INSIDE]
    unclear = sum(each.standing is Place.UNCLEAR for each in found)
    rest = f" ({unclear} undecided)" * bool(unclear)
    if fine:
        return f"{subject} is {good} at {len(fine)} of {len(found)} points{rest}: {listing(fine)}"
    words = listing(sorted({each.verdict.replace("-", " ") for each in found if each.standing.outside}))
    return (
        f"{subject} is {words} at every point"
        if not unclear
        else f"{subject} is not shown to be {good} at any point{rest}"
    )


def unfinished(labels: Sequence[str], found: Sequence[Finding]) -> str:
    most, label = max(
        (each.among.share(each.among.unfinished), label) for each, label in zip(found, labels, strict=True)
    )
    return f"at {label}, {percent(most)} of games do not end within the round limit" * (
        most >= MANY_UNFINISHED
    )
