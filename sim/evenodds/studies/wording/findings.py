"""A finding as sentences. They name a winner or a loser only where its interval supports that."""

import math
from collections.abc import Sequence

from evenodds.stats.verdicts import Place, games_needed
from evenodds.studies.shared.finding import BALANCE, CHANGE, DIFFICULTY, WORTH, Among, Finding, Reading
from evenodds.studies.shared.study import round_down
from evenodds.studies.wording.numbers import in_points, listing, percent, sentences, shown, spread

CANNOT_TELL = (
    "For the retail game we cannot tell without the real values: the stand-ins were chosen to be winnable."
)
MANY_UNFINISHED, MANY_DRAWS, MOSTLY_DRAWN = 0.01, 0.05, 0.25
FEWEST_TO_PLAN = 200
SAFETY = 2.5  # times the games that would just settle a verdict


def figure(finding: Finding, reading: Reading, *, interval: bool = True) -> str:
    """As in "Hulk wins 47.9% (47.5% to 48.3%)"."""
    value = (
        spread(reading.estimate, reading.unit) if interval else shown(reading.estimate.value, reading.unit)
    )
    if finding.scale in (CHANGE, WORTH):
        return f"{reading.name} moves {reading.whose} by {value}"
    if finding.scale not in (BALANCE, DIFFICULTY):
        return f"{reading.name} is {value}"
    return (
        f"{reading.whose} wins {value} with {reading.name}"
        if reading.whose
        else f"{reading.name} wins {value}"
    )


def verdict(finding: Finding) -> str:
    """With who is favoured, as in "unbalanced in favour of seat 1"."""
    word, standing = finding.verdict.replace("-", " "), finding.standing
    if not standing.outside or (finding.scale is not BALANCE and len(finding.readings) == 1):
        return word
    names = {
        place: listing([each.name for each in finding.placed(place)]) for place in (Place.ABOVE, Place.BELOW)
    }
    if finding.scale is DIFFICULTY:
        ends = (
            f"{finding.scale.word(place).replace('-', ' ')} with {told}"
            for place, told in names.items()
            if told
        )
        return ", and ".join(ends)
    if finding.scale is not BALANCE:
        return word
    if finding.lead.whose and not finding.lead.band.slack:
        return f"{word} with {listing([each.name for place in names for each in finding.placed(place)])}"
    return (
        f"{word} in favour of {names[standing]}"
        if standing is Place.ABOVE
        else f"{word} against {names[standing]}"
    )


def _yardstick(finding: Finding, reading: Reading) -> str:
    band = reading.band
    if finding.scale is DIFFICULTY:
        return f", against a target of {100 * band.low:g}% to {100 * band.high:g}%"
    if finding.scale is not BALANCE:
        return ""
    if band.reach:
        return f", where the official ones are from {percent(band.centre - band.reach)} to {percent(band.centre + band.reach)}"
    fair = f"an average of {percent(band.centre)}" if band.slack else f"a fair {percent(band.centre)}"
    return f", against {fair} (tolerance {in_points(band.tolerance)})"


def _span(finding: Finding, readings: Sequence[Reading]) -> str:
    """The two ends are named if they really differ."""
    low, high = (pick(readings, key=lambda each: each.estimate.value) for pick in (min, max))
    apart, link = low.estimate.high < high.estimate.low, "with" if low.whose else "for"
    ends = [shown(each.estimate.value, each.unit) + f" {link} {each.name}" * apart for each in (low, high)]
    reach = max(
        abs(end - each.estimate.value) for each in readings for end in (each.estimate.low, each.estimate.high)
    )
    whose = f"{low.whose} wins" if low.whose else "wins run"
    return f"{whose} from {ends[0]} to {ends[1]} (each within {in_points(reach)})"


def claim(finding: Finding) -> str:
    """The figures behind the verdict."""
    lead, among = finding.lead, finding.among
    if math.isnan(lead.estimate.value):
        return "no game finished" if among.unfinished == among.games else "nobody won any game"
    shown_readings = [
        each for each in finding.readings if not each.withheld and not math.isnan(each.estimate.value)
    ]
    if finding.standing.outside or len(shown_readings) <= 2:
        other_end = finding.placed(Place.BELOW if finding.standing is Place.ABOVE else Place.ABOVE)
        named = [lead, *other_end[: len(finding.readings) > 2]]
        first, *rest = (figure(finding, each) for each in named)
        told = ", and ".join([first, *(each.removeprefix(f"{lead.whose} wins ") for each in rest)])
    else:
        told = _span(finding, shown_readings)
    if among.counted < among.games and lead.unit == "percent":
        finished = among.counted + among.unfinished == among.games
        told += " of finished games" if finished else " of the games that somebody wins"
    alike = len({each.band[:2] for each in finding.readings}) == 1
    return told + (_yardstick(finding, lead) if alike or finding.standing.outside else "")


def health(among: Among) -> list[str]:
    """Unfinished games and draws, where they are too many to leave to a footnote."""
    unfinished, draws = among.share(among.unfinished), among.share(among.draws)
    return [f"{percent(unfinished)} of games do not end within the round limit, and are left out"] * (
        unfinished >= MANY_UNFINISHED
    ) + [f"{percent(draws)} of games are drawn, and those wins are shared"] * (draws >= MANY_DRAWS)


def to_settle(finding: Finding) -> str:
    if finding.standing is not Place.UNCLEAR or finding.withheld or not finding.among.counted:
        return ""
    if finding.mostly_unfinished or (
        finding.scale is DIFFICULTY and finding.lead.unfinished >= MANY_UNFINISHED
    ):
        return "the unfinished games could change the verdict; raise max_rounds, or make the game end"
    games = finding.among.games
    needed = games_needed([(each.estimate, each.band) for each in finding.readings], games)
    if (
        games < FEWEST_TO_PLAN
    ):  # their estimates could be anywhere, so plan for an interval as wide as the band
        needed = round(1 / finding.lead.band.tolerance**2)
    return f"about {round_down(SAFETY * max(needed, games)):,} games should settle it" if needed else ""


def headline(finding: Finding, where: str = "") -> str:
    """The verdict, with `where` it holds in the first sentence, then its figures."""
    if finding.withheld:
        measured = finding.as_measured()
        ours = f"on the stand-ins alone it is {verdict(measured)}{where}" if where else ""
        return sentences(f"{finding.subject}: undecided", CANNOT_TELL, f"with ours, {claim(measured)}", ours)
    return sentences(f"{finding.subject}: {verdict(finding)}{where}", claim(finding))
