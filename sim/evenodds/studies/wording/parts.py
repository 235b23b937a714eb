"""What `impact` says of cards and powers."""

from collections.abc import Sequence

from evenodds.stats.verdicts import Place
from evenodds.studies.shared.finding import WORTH, Finding
from evenodds.studies.shared.worth import Valued
from evenodds.studies.wording.findings import figure
from evenodds.studies.wording.numbers import counted, listing, percent

NEVER_PLAYED = "never played"


def reading(finding: Finding, part: Valued) -> str:
    found = finding.place(part.reading)
    if part.stalls is not None:
        return "changes how many games end"
    if part.uses == 0 and not found.outside:
        return NEVER_PLAYED
    return "cannot tell, as every side has it" if part.reading.withheld else WORTH.word(found)


def claim(finding: Finding, parts: Sequence[Valued]) -> str:
    if finding.standing.outside:
        lead = finding.lead
        least = min(abs(lead.estimate.low), abs(lead.estimate.high))
        others = [each.estimate for each in finding.readings if each is not lead and not each.withheld]
        most = others and all(not max(abs(each.low), abs(each.high)) > least for each in others)
        return (
            figure(finding, lead)
            + ", the most of any part" * bool(most)
            + " (it is a stand-in)" * lead.stand_in
        )
    if all(reading(finding, each) == NEVER_PLAYED for each in parts):
        return f"{listing([each.reading.name for each in parts])} {'is' if len(parts) == 1 else 'are'} never played"
    if finding.standing is Place.INSIDE:
        return "no part's worth is beyond the tolerance"
    return f"no part is shown to matter in {finding.among.games:,} games each"


def remarks(finding: Finding, parts: Sequence[Valued]) -> list[str]:
    readings = [reading(finding, each) for each in parts]
    counts = (
        f"parts that matter: {readings.count(WORTH.above)} of {len(parts)}; too small to matter: "
        f"{readings.count(WORTH.inside)}; undecided: {readings.count(WORTH.word(Place.UNCLEAR))}"
    )
    idle = [each for each, word in zip(parts, readings, strict=True) if word == NEVER_PLAYED]
    names = [
        f"{each.reading.name}, drawn {counted(round(each.draws * finding.among.games), 'time')}"
        if each.draws > 0
        else each.reading.name
        for each in sorted(idle, key=lambda each: not each.draws > 0)
    ]
    before = percent(finding.among.share(finding.among.unfinished))
    stalls = [
        f"{percent(each.stalls)} without {each.reading.name}" for each in parts if each.stalls is not None
    ]
    return [
        counts * (len(parts) > 1),
        f"unfinished games go from {before} to {listing(stalls)}" * bool(stalls),
        f"never played, and so untested: {listing(names)}" * bool(idle),
    ]
