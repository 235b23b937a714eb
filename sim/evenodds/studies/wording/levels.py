"""What `matchups` says of heroes, scenarios and other levels."""

import math
from collections.abc import Mapping

from evenodds.stats.intervals import Estimate
from evenodds.stats.verdicts import Place
from evenodds.studies.shared.finding import STRENGTH, Finding, Reading
from evenodds.studies.wording.findings import figure
from evenodds.studies.wording.numbers import MOST_LISTED, listing, percent

CANNOT_TELL = "cannot tell without the real values"


def _own_level(finding: Finding, reading: Reading) -> str:
    word = {Place.INSIDE: "in line with", Place.UNCLEAR: "not yet told apart from"}.get(
        finding.place(reading)
    )
    word = word or f"{STRENGTH.word(finding.place(reading)).replace('-', ' ')} beside"
    shown = "" if reading is finding.lead else f": {figure(finding, reading)}"
    return f"{reading.name} is {word} the official ones{shown}"


def remarks(finding: Finding) -> list[str]:
    """On a user's own levels, and on those that only echo stand-ins."""
    own = [
        _own_level(finding, each) for each in finding.readings if each.band.reach and len(each.labels) == 1
    ]
    withheld = list(
        dict.fromkeys(each.name.removesuffix(" (stand-in)") for each in finding.readings if each.withheld)
    )
    told = f"for {listing(withheld)} we {CANNOT_TELL}" if withheld and not finding.withheld else ""
    return [*own[:MOST_LISTED], told]


def mismatch(factor: str, duels: Mapping[tuple[str, str], Estimate], tolerance: float) -> str:
    known = {pair: each for pair, each in duels.items() if not math.isnan(each.value)}
    pair = max(known, key=lambda pair: (known[pair].low, pair), default=None)
    if pair is None or known[pair].low <= 0.5 + tolerance:
        return f"no {factor} is shown to beat another"
    return f"the clearest mismatch: {pair[0]} beats {pair[1]} {percent(known[pair].value)} of the time"


def synergy(pairs: Finding) -> str:
    if pairs.standing.outside:
        clear = len(pairs.placed(Place.ABOVE) + pairs.placed(Place.BELOW))
        return f"{figure(pairs, pairs.lead)}; that is beyond the tolerance for {clear} of {len(pairs.readings)} pairs"
    if pairs.standing is Place.INSIDE:
        return "every pair is worth what its two add alone, within the tolerance"
    return "no pair is shown to be worth more or less than its two add alone"
