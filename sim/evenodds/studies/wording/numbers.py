"""Numbers and lists as a person reads them."""

import math
import re
from collections.abc import Callable, Sequence

from evenodds.stats.intervals import Estimate

MOST_LISTED = 3


def percent(rate: float) -> str:
    return "?" if math.isnan(rate) else f"{rate:.2%}" if 0 < min(rate, 1 - rate) < 0.005 else f"{rate:.1%}"


def points(difference: float) -> str:
    return "?" if math.isnan(difference) else f"{100 * difference:+.2f}"


def number(value: float) -> str:
    if not math.isfinite(value):
        return "?" if math.isnan(value) else "past the limit" if value > 0 else "far less"
    return f"{value:,.0f}" if abs(value) >= 1000 else f"{value:.4g}"


def change(value: float) -> str:
    return f"+{number(value)}" if 0 < value < math.inf else "far more" if value > 0 else number(value)


FORMATS: dict[str, Callable[[float], str]] = {
    "percent": percent,
    "points": points,
    "number": number,
    "change": change,
}


def shown(value: float, unit: str) -> str:
    return FORMATS[unit](value) + " points" * (unit == "points")


def spread(estimate: Estimate, unit: str = "percent") -> str:
    if math.isnan(estimate.low):
        return f"{shown(estimate.value, unit)} (from too few games for an interval)"
    return f"{shown(estimate.value, unit)} ({FORMATS[unit](estimate.low)} to {FORMATS[unit](estimate.high)})"


def in_points(share: float) -> str:
    size = f"{100 * share:.2g}" if share < 0.1 else f"{100 * share:.0f}"
    return f"{size} point{'s' * (size != '1')}"


def counted(count: int, noun: str) -> str:
    return f"{count:,} {noun}{'s' * (count != 1)}"


def listing(items: Sequence[str], most: int = MOST_LISTED) -> str:
    """As in "a, b and c", or "a, b, c and 4 more"."""
    named = [*items[:most], f"{len(items) - most} more"] if len(items) > most + 1 else list(items)
    return " and ".join(filter(None, [", ".join(named[:-1]), *named[-1:]]))


def capital(text: str) -> str:
    """A key, such as hold:at=20, stays as it is typed."""
    return text if re.match(r"\w*[:=_.][\w*]", text) else text[:1].upper() + text[1:]


def sentences(*parts: str) -> str:
    return " ".join(f"{capital(each)}{'.' * (each[-1] not in '.?!')}" for each in parts if each)
