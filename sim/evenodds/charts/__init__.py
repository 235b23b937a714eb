"""Figures as plain data, so that a result can be stored and drawn again. `drawing` draws them."""

from dataclasses import dataclass, field
from typing import Any, Literal


@dataclass(frozen=True)
class Chart:
    """`series` maps a name to a (value, low, high) for each label; a heat map has a series for each row."""

    kind: Literal["intervals", "curve", "bars", "heat"]
    title: str  # states the finding
    labels: list[Any]
    series: dict[str, list[Any]]
    value_axis: str
    label_axis: str = ""
    series_axis: str = ""
    percent: bool = False
    reference: float | None = None  # a fair share, or zero
    band: list[float] = field(default_factory=list)
    mark: Any = None  # the label of the printed value
