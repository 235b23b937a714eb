"""One style for every figure, safe for colour-blind readers. Text is never read as mathematics."""

import io
import math
import textwrap
from collections.abc import Callable
from typing import Any

import matplotlib as mpl
import numpy as np
from matplotlib.figure import Figure
from matplotlib.rcsetup import cycler
from matplotlib.ticker import MaxNLocator

from evenodds.charts import Chart

OKABE_ITO = ["#0072B2", "#D55E00", "#009E73", "#CC79A7", "#E69F00", "#56B4E9", "#000000", "#999999"]
MARKERS = "osD^vPX*"
BAND, INK = "#dcebf5", "#444444"
MOST_LABELS = 30
STYLE: Any = {
    "axes.prop_cycle": cycler(color=OKABE_ITO),
    "axes.spines.top": False,
    "axes.spines.right": False,
    "axes.axisbelow": True,
    "grid.color": "#e6e6e6",
    "font.size": 11,
    "legend.frameon": False,
    "legend.fontsize": 10,
    "text.parse_math": False,
    "axes.formatter.useoffset": False,
}


class Picture(Figure):
    """A figure that shows itself in a notebook without pyplot."""

    def png(self, dpi: int = 130) -> bytes:
        data = io.BytesIO()
        with mpl.rc_context(STYLE):
            self.savefig(data, format="png", dpi=dpi, metadata={"Software": None})
        return data.getvalue()

    def _repr_png_(self) -> bytes:
        return self.png(100)


def styled(paint: Callable[[Figure], str | None]) -> tuple[Picture, str | None]:
    """A figure painted in the house style, under the title that `paint` returns."""
    with mpl.rc_context(STYLE):
        figure = Picture(figsize=(7, 4), layout="constrained")
        title = paint(figure)
        if title:
            wrapped = textwrap.fill(title, int(figure.get_figwidth() * 8.6))
            figure.suptitle(wrapped, x=0.01, ha="left", fontsize=12.5, fontweight="bold")
    return figure, title


def draw(chart: Chart) -> Picture:
    def paint(figure: Figure) -> str:
        {"intervals": _intervals, "curve": _curve, "bars": _bars, "heat": _heat}[chart.kind](figure, chart)
        return chart.title

    return styled(paint)[0]


def _numbers(chart: Chart, points: Any) -> Any:
    return np.array(points, float) * (100 if chart.percent else 1)


def _short(label: Any, width: int = 30) -> str:
    return "\n".join(textwrap.wrap(str(label), width, max_lines=2, placeholder="…")) or " "


def _guides(chart: Chart, span: Any, line: Any) -> None:
    if chart.band:
        span(*_numbers(chart, chart.band), color=BAND, zorder=0, label="target band")
    if chart.reference is not None:
        line(float(_numbers(chart, chart.reference)), color=INK, linewidth=1, linestyle="--")


def _legend(figure: Figure, chart: Chart) -> None:
    if len(chart.series) > 1 or chart.band:
        figure.legend(loc="outside lower center", ncols=3)


def _intervals(figure: Figure, chart: Chart) -> None:
    shown = np.arange(len(chart.labels))
    if len(shown) > MOST_LABELS:  # rows come sorted, so the two ends are the ones that matter
        shown = np.r_[shown[: MOST_LABELS // 2], shown[-MOST_LABELS // 2 :]]
    labels, count = [_short(chart.labels[at]) for at in shown], len(chart.series)
    row = max(0.42 if any("\n" in label for label in labels) else 0.3, 0.16 * count + 0.12)
    figure.set_size_inches(7, 1.9 + row * len(shown))
    axes, places = figure.subplots(), np.arange(len(shown))
    _guides(chart, axes.axvspan, axes.axvline)
    for number, (name, points) in enumerate(chart.series.items()):
        value, low, high = _numbers(chart, points).reshape(-1, 3)[shown].T
        at = places + (number - (count - 1) / 2) * 0.7 / count
        spread = np.clip([value - low, high - value], 0, None)
        axes.errorbar(value, at, xerr=spread, fmt=MARKERS[number % len(MARKERS)], capsize=3, label=name)
    axes.set_yticks(places, labels)
    axes.set_ylim(len(shown) - 0.4, -0.6)
    cut = (
        f"; the top and bottom {MOST_LABELS // 2} of {len(chart.labels)}"
        if len(shown) < len(chart.labels)
        else ""
    )
    axes.set_xlabel(textwrap.fill(chart.value_axis + cut, 50))
    axes.grid(axis="x")
    _legend(figure, chart)


def _curve(figure: Figure, chart: Chart) -> None:
    axes = figure.subplots()
    _guides(chart, axes.axhspan, axes.axhline)
    numeric = all(isinstance(label, int | float) and not isinstance(label, bool) for label in chart.labels)
    places = np.array(chart.labels if numeric else range(len(chart.labels)))
    order = places.argsort()
    for number, (name, points) in enumerate(chart.series.items()):
        value, low, high = _numbers(chart, points)[order].T
        axes.plot(places[order], value, marker=MARKERS[number % len(MARKERS)], markersize=4, label=name)
        axes.fill_between(places[order], low, high, alpha=0.25, linewidth=0)
    if not numeric:
        axes.set_xticks(places, [_short(label, 14) for label in chart.labels])
    elif places.dtype.kind == "i":
        axes.xaxis.set_major_locator(MaxNLocator(integer=True))
    if chart.mark in chart.labels:
        axes.axvline(
            places[chart.labels.index(chart.mark)], color=INK, linewidth=1, linestyle=":", label="as it is"
        )
    axes.set(xlabel=chart.label_axis, ylabel=textwrap.fill(chart.value_axis, 34))
    axes.grid(axis="y")
    _legend(figure, chart)


def _bars(figure: Figure, chart: Chart) -> None:
    axes = figure.subplots()
    width = 0.9 * (chart.labels[1] - chart.labels[0] if len(chart.labels) > 1 else 1)
    for points in chart.series.values():
        value, low, high = _numbers(chart, points).reshape(-1, 3).T
        axes.bar(chart.labels, value, width, yerr=np.clip([value - low, high - value], 0, None), ecolor=INK)
    axes.xaxis.set_major_locator(MaxNLocator(integer=True))
    axes.set(xlabel=chart.label_axis, ylabel=chart.value_axis)
    axes.grid(axis="y")


def _heat(figure: Figure, chart: Chart) -> None:
    cells = _numbers(chart, list(chart.series.values()))
    values, (rows, columns) = cells[..., 0], cells.shape[:2]
    figure.set_size_inches(7, min(2.6 + 0.45 * rows, 8))
    axes, known = figure.subplots(), values[np.isfinite(values)]
    scale: Any = {"cmap": "viridis"}
    if chart.reference is not None and known.size:
        centre = float(_numbers(chart, chart.reference))
        reach = max(float(np.abs(known - centre).max()), 1e-9)
        scale = {"cmap": "PuOr_r", "vmin": centre - reach, "vmax": centre + reach}
    image = axes.imshow(values, aspect="auto", **scale)
    small = max(rows, columns) > 10
    for (row, column), value in np.ndenumerate(values) if not small else ():
        if math.isfinite(value):
            red, green, blue, _ = image.cmap(image.norm(value))
            ink = "white" if 0.3 * red + 0.6 * green + 0.1 * blue < 0.5 else "black"
            half = (cells[row, column, 2] - cells[row, column, 1]) / 2
            axes.text(
                column, row, f"{value:.1f}\n±{half:.1f}", ha="center", va="center", color=ink, fontsize=8.5
            )
    every_row, every_column = -(-rows // MOST_LABELS), -(-columns // MOST_LABELS)
    size, width = (7.5, 60) if small else (10, 18)
    axes.set_yticks(
        range(0, rows, every_row), [_short(name, width) for name in chart.series][::every_row], fontsize=size
    )
    across = [_short(label, width) for label in chart.labels][::every_column]
    axes.set_xticks(
        range(0, columns, every_column),
        across,
        fontsize=size,
        rotation=60 if small else 30,
        ha="right",
        rotation_mode="anchor",
    )
    axes.set(xlabel=chart.label_axis, ylabel=chart.series_axis)
    figure.colorbar(image, label=textwrap.fill(chart.value_axis, 30))
