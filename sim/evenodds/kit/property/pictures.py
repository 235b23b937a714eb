"""The board as a heat map."""

import textwrap
from typing import TYPE_CHECKING

import numpy as np

from evenodds.engine.game import Observed
from evenodds.kit.pictures import leader

if TYPE_CHECKING:
    from matplotlib.figure import Figure

BOARD_PICTURES = (f"{__name__}:landings", f"{__name__}:returns")


def _ring(size: int) -> tuple[int, list[tuple[int, int]]]:
    """The side of the square, and each space's cell, clockwise from GO at the bottom right."""
    side = -(-size // 4)
    edges = [[(side - at, 0), (0, at), (at, side), (side, side - at)] for at in range(side)]
    return side, [edges[position % side][position // side] for position in range(size)]


def _board(figure: "Figure", names: list[str], values: np.ndarray, label: str, shown: str) -> None:
    side, cells = _ring(len(names))
    figure.set_size_inches(7, 7.4)
    axes = figure.subplots()
    grid = np.full((side + 1, side + 1), np.nan)
    for (x, y), value in zip(cells, values, strict=True):
        grid[y, x] = value
    image = axes.pcolormesh(grid, cmap="viridis", vmin=0, edgecolors="white", linewidth=1)
    for (x, y), name, value in zip(cells, names, values, strict=True):
        ink = "black" if value > 0.6 * values.max() else "white"
        text = "\n".join([*textwrap.wrap(name, 12, max_lines=2, placeholder="."), format(value, shown)])
        axes.text(x + 0.5, y + 0.5, text, ha="center", va="center", color=ink, fontsize=min(8, 52 / side))
    axes.set_axis_off()
    axes.set_aspect("equal")
    figure.colorbar(image, cax=axes.inset_axes((0.25, 0.5, 0.5, 0.03)), orientation="horizontal", label=label)


def _by_space(observed: Observed, values: np.ndarray) -> dict[str, float]:
    """Spaces can share a name."""
    names = list(observed.names["space"])
    told = [name if names.count(name) == 1 else f"{name} (space {at})" for at, name in enumerate(names)]
    return dict(zip(told, values.tolist(), strict=True))


def _landings(observed: Observed) -> dict[str, float]:
    counts = observed.tallies["landings"].counts
    return _by_space(observed, 100 * counts / max(counts.sum(), 1))


def _returns(observed: Observed) -> dict[str, float]:
    return _by_space(observed, observed.tallies["returns"].totals / observed.games)


def landings(figure: "Figure", observed: Observed) -> str:
    shares = np.array(list(_landings(observed).values()))
    _board(figure, list(observed.names["space"]), shares, "Share of rolls that end here (%)", ".1f")
    title = "{name} is landed on most: {value:.1f}% of rolls ({low:.1f}% to {high:.1f}%)"
    return leader(observed, _landings, title, "No one space is clearly landed on most")


def returns(figure: "Figure", observed: Observed) -> str | None:
    earned = np.array(list(_returns(observed).values()))
    if not earned.any():
        return None
    _board(figure, list(observed.names["space"]), earned, "Paid to its owner, per game", ".0f")
    title = "{name} earns most: {value:,.0f} a game ({low:,.0f} to {high:,.0f})"
    return leader(observed, _returns, title, "No one space clearly earns most")
