"""What `ladder` says of skill."""

import math

from evenodds.studies.shared.rungs import Ladder
from evenodds.studies.wording.findings import figure
from evenodds.studies.wording.numbers import percent


def claim(ladder: Ladder) -> str:
    if not ladder.skill.low > 0:
        return "no strategy is shown to do better than another"
    if not ladder.ratings:
        known = [each for each in ladder.finding.readings if not math.isnan(each.estimate.value)]
        ends = min(known, key=lambda each: each.estimate.high), max(known, key=lambda each: each.estimate.low)
        return "skill takes the win rate from {} to {}".format(
            *(f"{percent(each.estimate.value)} with {each.name}" for each in ends)
        )
    best, high = max(ladder.ratings.items(), key=lambda each: each[1].low)
    worst, low = min(ladder.ratings.items(), key=lambda each: each[1].high)
    return f"{best} is rated {high.value - low.value:.0f} Elo above {worst}"


def luck(ladder: Ladder) -> str:
    if not ladder.ratings or not ladder.skill.low > 0:
        return ""
    widest, skill = max(ladder.finding.readings, key=lambda each: each.estimate.low), ladder.skill
    return (
        f"{figure(ladder.finding, widest)} against a fair {percent(widest.band.centre)}: at that gap, skill decides "
        f"about {skill.value:.0%} of games ({skill.low:.0%} to {skill.high:.0%}) and luck the rest"
    )
