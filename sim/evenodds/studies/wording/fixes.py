"""What `tune` and a report say of a fix."""

from collections.abc import Sequence

from evenodds.stats.verdicts import Place
from evenodds.studies.shared.candidates import Tuned
from evenodds.studies.shared.finding import TARGET, Finding
from evenodds.studies.wording.findings import figure
from evenodds.studies.wording.numbers import listing, number, shown

OUTLOOKS = {"met": "every target is met", "missed": "a target is still missed", "stronger": "the gain holds"}


def subject(finding: Finding) -> str:
    """The figure that was furthest from its target."""
    worst = finding.worst
    if finding.scale is TARGET:
        return worst.name
    if worst.whose:
        return f"{worst.whose}'s win rate with {worst.name}"
    return f"the win rate of {worst.name}" if worst.key.count("=") == 0 else f"{worst.name}'s win rate"


def movement(before: Finding, after: Finding) -> str:
    old = before.worst
    new = after.reading(old.key) or after.worst
    return f"{subject(before)} from {shown(old.estimate.value, old.unit)} to {shown(new.estimate.value, new.unit)}"


def outlook(verdict: str) -> str:
    return OUTLOOKS.get(verdict, "it is undecided whether that is enough")


def still_out(after: Sequence[Finding]) -> str:
    missed = [figure(each, each.lead) for each in after if each.standing.outside]
    return f": {listing(missed)}" if missed else ""


def at_an_end(found: Tuned, after: Sequence[Finding]) -> str:
    ends = [f"{knob.name}={number(value)}" for knob, value in found.at_an_end]
    wider = ", so a wider range may do better" * any(each.standing is not Place.INSIDE for each in after)
    return (
        f"{listing(ends)} {'is' if len(ends) == 1 else 'are'} at the end of the range tried{wider}"
        if ends
        else ""
    )
