"""What `compare` says of a change."""

import math
from collections.abc import Sequence

from evenodds.engine.editing import Change
from evenodds.stats.verdicts import Place, place
from evenodds.studies.shared.differences import Comparison, Difference
from evenodds.studies.wording.findings import MANY_UNFINISHED
from evenodds.studies.wording.numbers import FORMATS, percent, sentences, spread

WORTH_TELLING = 1.1
UNLIKE_QUESTIONS = (
    "only one of the two has equal rivals who share the wins, so their win rates do not mean the same"
)
ENDINGS = ("unfinished", "draws", "no_winner")  # a large change in these goes before any other


def movement(difference: Difference) -> str:
    show, reading = FORMATS[difference.metric.unit], difference.finding.lead
    return f"{reading.whose} goes from {show(difference.before.value)} to {show(difference.after.value)}"


def _matters(difference: Difference) -> bool:
    return place(difference.estimate, difference.finding.lead.band).outside


def _main(comparison: Comparison) -> str:
    main, unfinished = comparison.main, comparison.of("unfinished")
    many = max(unfinished.before.value, unfinished.after.value) >= MANY_UNFINISHED
    if not math.isfinite(main.estimate.value):
        cause = "too few games finish" if many else "no game has it"
        return f"{main.finding.lead.whose} cannot be compared, as {cause}"
    among = " among finished games" * (many and main.metric.name == "win")
    among += ", counting unfinished games as they stood at the round limit" * (
        many and main.metric.follows_the_limit
    )
    return f"{movement(main)}{among}, a change of {spread(main.estimate, main.metric.change_unit)}"


def comparison_told(comparison: Comparison, changes: Sequence[Change], where: str) -> str:
    main, unfinished = comparison.main, comparison.of("unfinished")
    upheavals = [
        each for each in comparison.differences[1:] if each.metric.name in ENDINGS and _matters(each)
    ]
    parts = [
        *(f"{movement(each)}, a change of {spread(each.estimate, 'points')}" for each in upheavals),
        _main(comparison) + where,
    ]
    if where:  # the first sentence says where it holds
        parts = [", and ".join(parts)]
    size = {Place.INSIDE: "that is within the tolerance", Place.UNCLEAR: "that may be chance"}.get(
        main.finding.standing
    )
    if size is None and not _matters(main):
        size = "that is more than chance, but may be within the tolerance"
    left_out = unfinished not in (main, *upheavals) and unfinished.after.value >= MANY_UNFINISHED
    return sentences(
        f"with {', '.join(map(str, changes))}, {parts[0]}",
        *parts[1:],
        size if size and math.isfinite(main.estimate.value) else "",
        f"{percent(unfinished.after.value)} of games do not end within the round limit" * left_out,
    )


def pairing(saved: int | None, gain: float) -> list[str]:
    if not saved or gain < WORTH_TELLING:
        return []
    return [f"Pairing saved about {saved:,} games: unpaired, this precision takes {gain:.1f} times as many."]


def side_effects(comparison: Comparison) -> str:
    length, unfinished = comparison.main, comparison.of("unfinished")
    moved = f"they move {length.finding.lead.whose} by {spread(length.estimate, 'change')}"
    return sentences(f"as a side effect, {moved}", movement(unfinished) * _matters(unfinished))
