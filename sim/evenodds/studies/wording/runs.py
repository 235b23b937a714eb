"""What a run's games were like: their length, their margins and their drama."""

from typing import Any

from evenodds.runs.margins import margin_column
from evenodds.stats.intervals import critical
from evenodds.studies.shared.standings import Standings
from evenodds.studies.wording.findings import MANY_UNFINISHED, MOSTLY_DRAWN
from evenodds.studies.wording.names import side_name, words
from evenodds.studies.wording.numbers import counted, number, percent, spread

SHOWN_ITEMS = 12


def winner(standings: Standings, z: float) -> str:
    setup, rates = standings.setup, standings.rates(z)
    if not standings.decided:
        return f"nobody wins any of {counted(standings.games, 'game')}"
    best = max(range(len(rates)), key=lambda side: rates[side].value)
    clear = len(rates) > 1 and all(rates[best].low > each.high for each in rates if each is not rates[best])
    side = best if clear else setup.rules.side[0]
    told = f"{side_name(setup, side)} wins {'most, ' * clear}{spread(rates[side])} of {counted(standings.games, 'game')}"
    if standings.unfinished >= MANY_UNFINISHED * standings.games:
        finished = standings.games - standings.unfinished
        told += f", which is {percent(standings.wins[side] / finished)} of the {finished:,} that finished"
    return told


def outright(standings: Standings) -> str:
    """Many draws pull every share towards fair, and can hide who wins the rest."""
    if standings.draws < MOSTLY_DRAWN * standings.games or standings.draws == standings.decided:
        return ""
    shares = standings.outright(critical(standings.comparisons))
    best = max(range(len(shares)), key=lambda side: shares[side].value)
    side = best if shares[best].low > 1 / len(shares) else 0
    return f"of the games with one winner, {side_name(standings.setup, side)} wins {spread(shares[side])}"


def length(standings: Standings) -> str:
    found = standings.length()
    if found["median"] is None:
        if 2 * standings.unfinished >= standings.games:
            return f"most games are still going after {standings.setup.content.options.max_rounds:,} rounds"
        return f"games last {'at least ' * bool(standings.unfinished)}{found['mean']:,.0f} rounds on average"
    upper = found["p90"] if found["p90"] is not None else "past the limit"
    return f"a typical game lasts {found['median']} round{'s' * (found['median'] != 1)}; 8 in 10 last {found['p10']} to {upper}"


def margin(standings: Standings) -> str:
    if not (found := standings.margin()):
        return ""
    what = "" if standings.setup.competitive else f" {words(str(margin_column(standings.setup)))}"
    return (
        f"a typical win is by {found['median']:,}{what}; 8 in 10 are by {found['p10']:,} to {found['p90']:,}"
    )


def drama(standings: Standings) -> str:
    if not (found := standings.drama()):
        return ""
    return (
        f"the lead changes {found['lead_changes']:.1f} times a game, the side that is last at half-time wins "
        f"{percent(found['comeback'])}, and the winner leads for good from {found['decided_at']:.0%} of the way "
        f"through (from {counted(found['games'], 'game')})"
    )


def footnotes(standings: Standings) -> list[str]:
    notes = []
    if standings.unfinished:
        share = percent(standings.unfinished / standings.games)
        notes.append(
            f"{standings.unfinished:,} games ({share}) were unfinished at {standings.setup.content.options.max_rounds:,} "
            f"rounds. The table of seats counts them as nobody's win, so a true rate could be up to {share} higher."
        )
    if standings.draws:
        notes.append(
            f"{standings.draws:,} games ({percent(standings.draws / standings.games)}) were draws, shared equally."
        )
    return notes


def extra_figure(value: Any) -> str:
    """One of the game's own summary figures; nothing if it is too long to show."""
    if isinstance(value, dict | list) and len(value) > SHOWN_ITEMS:
        return ""
    if isinstance(value, dict):
        return ", ".join(f"{name} {extra_figure(each)}" for name, each in value.items())
    if isinstance(value, list):
        return ", ".join(map(extra_figure, value))
    if isinstance(value, int | float):
        return number(value) if isinstance(value, float) else f"{value:,}"
    return str(value or "?")
