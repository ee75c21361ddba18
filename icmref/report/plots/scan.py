"""A scan of a whole game, as a heat map."""

from itertools import permutations
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np

from icmref.engine.arrays import Floats, Integers
from icmref.model.ruin import Scan
from icmref.report import text
from icmref.report.plots import canvas, triangle
from icmref.support.errors import InputError

# A heat map of a larger game is drawn from every few states, since the picture has no more pixels than this.
_MAX_STEPS = 600
# Up to this many chips, the states are too few to blend, and each is a hexagon of its own.
_MAX_HEXAGON_CHIPS = 20
# The colour scale reaches at least this far, so that it does not show rounding as a difference.
_LEAST_REACH = 1e-12
# The colour scale has at most this many steps between its ticks, and each tick has a contour.
_MOST_STEPS = 8
# The pixels between a contour and its label, so that a minus sign is not taken for a dash.
_LABEL_GAP = 30
# Past this share of the colour scale's reach the map is dark, and what is drawn on it is white.
_DARK = 0.65


class _Slice(NamedTuple):
    """Three stacks at each state, as [state][player], and the first player's ICM minus ruin equity there."""

    stacks: Integers
    difference: Floats


def _peak(scan: Scan) -> tuple[int, ...]:
    """The stacks at which the models' equities differ most."""
    for extreme in scan.extremes:
        if extreme.measure == "equity":
            return tuple(int(stack) for stack in extreme.stacks)
    raise InputError("there is nothing to draw: with equal prizes after first place, the models' equities are equal")


def _slice_through(scan: Scan, peak: tuple[int, ...]) -> _Slice:
    """The states in which any players after the third hold what they hold at the peak. Some may repeat."""
    difference = (scan.icm - scan.ruin) @ scan.prizes
    opponents = range(1, len(peak))
    stacks = []
    differences = []
    # A scan keeps the opponents sorted, so any two of its columns may be the second and third players.
    for second, third in permutations(opponents, 2):
        others = [seat for seat in opponents if seat not in (second, third)]
        in_slice = (scan.stacks[:, others] == peak[3:]).all(axis=1)
        stacks.append(scan.stacks[in_slice][:, [0, second, third]])
        differences.append(difference[in_slice])
    return _Slice(np.concatenate(stacks), np.concatenate(differences))


def _thinned(states: _Slice, chips: int) -> _Slice:
    """Each state once, and of a large game only those on a grid of at most _MAX_STEPS steps."""
    stride = chips // (_MAX_STEPS + 1) + 1
    on_grid = np.flatnonzero(((states.stacks[:, :2] - 1) % stride == 0).all(axis=1))
    _, first_mentions = np.unique(states.stacks[on_grid], axis=0, return_index=True)
    kept = on_grid[first_mentions]
    return _Slice(states.stacks[kept], states.difference[kept])


def _ink(value: float, reach: float) -> str:
    return "white" if abs(value) > _DARK * reach else "black"


def _draw_blend(axes: Any, points: Floats, difference: Floats, levels: Floats, style: dict[str, Any]) -> Any:
    """Draw the states as one surface, with contours that carry the sign in greyscale. Return the surface."""
    from matplotlib.tri import Triangulation

    surface = Triangulation(*points.T)
    drawn = axes.tripcolor(surface, difference, shading="gouraud", rasterized=True, **style)
    crossed = [level for level in levels if difference.min() < level < difference.max()]
    if crossed:
        contours = axes.tricontour(
            surface,
            difference,
            levels=crossed,
            colors=[_ink(level, style["vmax"]) for level in crossed],
            linestyles=["dashed" if level < 0 else "solid" for level in crossed],
            linewidths=0.6,
        )
        axes.clabel(contours, fmt=canvas.tick_text, fontsize=canvas.SMALL_FONT, inline_spacing=_LABEL_GAP)
    return drawn


def _draw_hexagons(axes: Any, points: Floats, difference: Floats, chips: int, style: dict[str, Any]) -> Any:
    """Draw each state as a hexagon that holds its sign. Return the hexagons."""
    from matplotlib.collections import PolyCollection

    angles = np.radians(np.arange(30, 390, 60))
    # Neighbouring states are 1 / chips apart, so hexagons of this radius just meet.
    outline = np.column_stack([np.cos(angles), np.sin(angles)]) / (chips * 3**0.5)
    hexagons = PolyCollection(list(points[:, None] + outline), array=difference, edgecolors="0.6", linewidths=0.4)
    hexagons.set(cmap=style["cmap"], clim=(style["vmin"], style["vmax"]))
    for point, value in zip(points, difference, strict=True):
        if abs(value) > _LEAST_REACH:
            axes.text(*point, "+" if value > 0 else "−", ha="center", va="center", color=_ink(value, style["vmax"]))
    return axes.add_collection(hexagons)


def _caption(scan: Scan, peak: tuple[int, ...], has_contours: bool) -> str:
    game = "Prizes " + "/".join(f"{prize:,.10g}" for prize in scan.prizes)
    if len(peak) > 3:
        game += "; the others hold " + "/".join(f"{stack:,}" for stack in peak[3:]) + " chips"
    sentences = [f"{game}.", "○ marks the largest difference, at " + "/".join(f"{stack:,}" for stack in peak) + "."]
    if has_contours:
        sentences.append("Contours are dashed where ICM gives A less than ruin does.")
    error = text.error_text(scan.error * sum(scan.prizes))
    sentences.append(f"Gambler's ruin is the one-chip walk, and the error is at most {error}.")
    return " ".join(sentences)


def heat_map(scan: Scan, path: Path) -> None:
    """Draw the first player's ICM equity minus their ruin equity, over the triangle of the first three stacks."""
    from matplotlib.ticker import MaxNLocator

    peak = _peak(scan)
    stacks, difference = _thinned(_slice_through(scan, peak), sum(peak))
    chips = sum(peak[:3])
    points = stacks / chips @ triangle.CORNERS
    reach = max(float(np.abs(difference).max()), _LEAST_REACH)
    style = {"cmap": "RdBu_r", "vmin": -reach, "vmax": reach}
    ticks = np.array(MaxNLocator(_MOST_STEPS, steps=[1, 2, 5, 10], symmetric=True).tick_values(-reach, reach))
    levels = ticks[np.abs(ticks) <= reach]
    is_blended = chips > _MAX_HEXAGON_CHIPS

    with canvas.picture(path, 6.8, 5.7) as figure:
        axes = figure.subplots()
        if is_blended:
            drawn = _draw_blend(axes, points, difference, levels, style)
        else:
            drawn = _draw_hexagons(axes, points, difference, chips, style)
        titles = [f"chips of {player}" for player in "ABC"]
        corners = [f"{player} has all {chips:,}" for player in "ABC"]
        triangle.draw(axes, chips, titles, corners, has_grid=is_blended)
        triangle.mark(axes, np.array(peak[:3]) / chips)
        figure.suptitle("How far ICM is from gambler's ruin for player A")
        scale = figure.colorbar(drawn, ax=axes, shrink=0.75, label="A's equity: ICM minus ruin (prize money)")
        scale.set_ticks(levels, labels=[canvas.tick_text(level) for level in levels])
        canvas.caption(figure, _caption(scan, peak, is_blended))
