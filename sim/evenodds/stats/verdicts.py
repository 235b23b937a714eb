"""Verdicts compare intervals with a band that the designer chose, never with a p-value."""

from collections.abc import Sequence

from evenodds.stats.intervals import Estimate

UNDECIDED = "undecided"


def balance(estimates: Sequence[Estimate], target: float, tolerance: float) -> str:
    low, high = target - tolerance, target + tolerance
    if any(each.low > high or each.high < low for each in estimates):
        return "unbalanced"
    return "balanced" if all(low <= each.low and each.high <= high for each in estimates) else UNDECIDED


def difficulty(estimate: Estimate, low: float, high: float) -> str:
    if estimate.low > high:
        return "too-easy"
    if estimate.high < low:
        return "too-hard"
    return "on-target" if low <= estimate.low and estimate.high <= high else UNDECIDED


def direction(difference: Estimate, tolerance: float) -> str:
    if -tolerance <= difference.low and difference.high <= tolerance:
        return "equivalent"
    return "higher" if difference.low > 0 else "lower" if difference.high < 0 else UNDECIDED


def games_needed(estimates: Sequence[Estimate], low: float, high: float, games: int) -> int | None:
    """Roughly how many games would settle an undecided verdict, if the estimates stay where they are."""
    inside, outside = list[float](), list[float]()
    for each in estimates:
        margin = min(abs(each.value - low), abs(each.value - high))
        if not margin > 0:
            return None
        (inside if low < each.value < high else outside).append(games * (each.half_width / margin) ** 2)
    return round(min(outside) if outside else max(inside))
