"""Figures: the table round by round, and what many games show about it."""

from collections import defaultdict
from collections.abc import Sequence
from typing import Any

import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.patches import Circle, Rectangle

from evenodds.engine.game import Array, Names, Observed
from evenodds.games.crisis_protocol.components import INCH, SECURE
from evenodds.games.crisis_protocol.lineups import in_play_first
from evenodds.games.crisis_protocol.narration import SQUARES, Event
from evenodds.games.crisis_protocol.packing import MILLIMETRES
from evenodds.games.crisis_protocol.schema import CrisisContent
from evenodds.kit.pictures import by_round, leader, ranked, round_means

PANEL = 4  # inches of figure for one view of the table
COLUMNS = 3
MIDDLE_THIRD = slice(SQUARES // 3, 2 * SQUARES // 3)
KEY = (
    "Diamonds are Secure tokens and stars are Extraction tokens, coloured if controlled or held. "
    "Terrain shows its size.\nA ringed base is injured, and a pale one dazed."
)


def _numbers(deployment: dict[int, list[Any]]) -> dict[tuple[int, int], int]:
    """The number on each base, by seat and character."""
    pieces = sorted((seat, packed // 4) for seat, packed, _, _ in deployment[Event.SHOW_PIECE])
    return {piece: number for number, piece in enumerate(pieces, 1)}


def _draw_table(
    axes: Axes, content: CrisisContent, numbers: dict[tuple[int, int], int], shown: dict[int, list[Any]]
) -> None:
    corners, bases = (
        shown[Event.SHOW_TERRAIN],
        [row.base for row in in_play_first(content).characters.values()],
    )
    for (_, size, left, bottom), (_, _, right, top) in zip(corners[::2], corners[1::2], strict=True):
        axes.add_patch(
            Rectangle((left, bottom), right - left, top - bottom, color=str(0.95 - size / 14), lw=0)
        )
        axes.text((left + right) / 2, (bottom + top) / 2, size, ha="center", va="center", size=5, color="0.3")
    for seat, type_, x, y in shown[Event.SHOW_TOKEN]:
        marker, size = ("D", 4) if type_ == SECURE else ("*", 8)
        colour = f"C{seat}" if seat >= 0 else "white"
        axes.plot(x, y, marker, markersize=size, color=colour, markeredgecolor="black", markeredgewidth=0.5)
    for seat, packed, x, y in shown[Event.SHOW_PIECE]:
        character, dazed, injured = packed // 4, packed & 2, packed & 1
        radius = bases[character] / MILLIMETRES / 2
        look: dict[str, Any] = {"alpha": 0.45 if dazed else 1, "lw": 1.6 if injured else 0}
        axes.add_patch(Circle((x, y), radius, facecolor=f"C{seat}", edgecolor="black", **look))
        axes.text(
            x,
            y,
            str(numbers[seat, character]),
            ha="center",
            va="center_baseline",
            size=6,
            color="white",
            weight="bold",
        )
    ticks = range(0, SQUARES + 1, 12)
    axes.set(xlim=(0, SQUARES), ylim=(0, SQUARES), xticks=ticks, yticks=ticks, aspect="equal")
    axes.tick_params(labelsize=7)
    axes.grid(False)
    axes.spines[:].set_visible(True)


def replay(figure: Figure, content: CrisisContent, names: Names, events: Array) -> None:
    views: list[tuple[str, dict[int, list[Any]]]] = []
    for kind, seat, a, b, c in events.tolist():
        if kind == Event.SHOW_ROUND:
            views.append((f"Round {a}: {b} to {c}" if a else "Deployment", defaultdict(list)))
        elif kind > Event.SHOW_ROUND:
            views[-1][1][kind].append((seat, a, b / INCH, c / INCH))
    rows, numbers = -(-len(views) // COLUMNS), _numbers(views[0][1])
    figure.set_size_inches(PANEL * COLUMNS + 2, PANEL * rows + 0.8)
    for number, (title, shown) in enumerate(views, 1):
        axes = figure.add_subplot(rows, COLUMNS, number)
        _draw_table(axes, content, numbers, shown)
        axes.set_title(title, size=9)
    key = [
        Circle((0, 0), color=f"C{seat}", label=f"{number}. {names['character'][character]} (seat {seat + 1})")
        for (seat, character), number in numbers.items()
    ]
    figure.legend(handles=key, loc="outside right upper", frameon=False, fontsize=8)
    figure.supxlabel(KEY, size=8)


def positions(figure: Figure, observed: Observed) -> str:
    middle, panels = [], {"positions": "Where they stand at Cleanup", "falls": "Where they are dazed or KO'd"}
    for axes, (tally, heading) in zip(figure.subplots(1, 2, sharey=True), panels.items(), strict=True):
        counts = observed.tallies[tally].counts.reshape(SQUARES, SQUARES)
        share = 100 * counts / max(counts.sum(), 1)
        image = axes.imshow(share, origin="lower", extent=(0, SQUARES, 0, SQUARES), cmap="viridis")
        axes.set(xlabel="Inches from the left edge", title=heading)
        figure.colorbar(image, location="bottom", label="Share (%)")
        middle.append(share[MIDDLE_THIRD].sum())
    figure.axes[0].set_ylabel("Inches from the priority edge")
    figure.set_size_inches(7, 5.6)
    return f"The middle third has {middle[0]:.0f}% of bases and {middle[1]:.0f}% of falls"


def race(figure: Figure, observed: Observed) -> str | None:
    lines = {"The side that leads": observed.tallies["leader"], "The other side": observed.tallies["trailer"]}
    if not by_round(figure, lines, "Mean points, in games that reach it"):
        return None
    title = "In games still going, the lead is widest after round {name}: {value:.1f} points ({low:.1f} to {high:.1f})"
    return leader(
        observed, _leads, title, "The race for points; the lead is not clearly widest in any one round"
    )


def _leads(observed: Observed) -> dict[int, float]:
    ahead, behind = (round_means(observed.tallies[name]) for name in ("leader", "trailer"))
    return {each: ahead[each] - behind[each] for each in ahead}


def _per_game(names: Sequence[str], totals: Array, games: Array) -> dict[str, float]:
    """A total for each game that had the character or the crisis."""
    return {names[index]: totals[index] / games[index] for index in np.flatnonzero(games).tolist()}


def _damage(observed: Observed) -> dict[str, float]:
    return _per_game(
        observed.names["character"], observed.tallies["damage"].totals, observed.tallies["fielded"].counts
    )


def damage(figure: Figure, observed: Observed) -> str:
    ranked(figure, _damage(observed), "Damage dealt by attacks in a game")
    title = "{name} deals the most damage: {value:.1f} a game ({low:.1f} to {high:.1f})"
    return leader(observed, _damage, title, "No one character clearly deals the most damage")


def _points(observed: Observed) -> dict[str, float]:
    return _per_game(
        observed.names["crisis"], observed.tallies["points"].totals, observed.tallies["missions"].counts
    )


def points(figure: Figure, observed: Observed) -> str:
    ranked(figure, _points(observed), "Points in a game, for both sides")
    title = "{name} gives the most points: {value:.1f} a game ({low:.1f} to {high:.1f})"
    return leader(observed, _points, title, "No one crisis clearly gives the most points")
