"""Pictures of ICM beside gambler's ruin. They need the `plot` extra."""

import io
import warnings
from collections.abc import Sequence
from importlib.util import find_spec
from itertools import combinations, permutations
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np

from icmref.engine.arrays import Floats, Integers
from icmref.formats import files
from icmref.model.ruin import Comparison, Scan
from icmref.support.atomic import write_atomically
from icmref.support.errors import InputError

_FORMATS = ("png", "svg", "pdf")
_BLUE = "#2166ac"
_ORANGE = "#e08214"
_BAR_WIDTH = 0.4
# Where each of three players has all the chips, as [player][x or y]. The first player's corner is at the top.
_CORNERS = np.array([[0.5, 3**0.5 / 2], [0, 0], [1, 0]])
# The gap between a corner and its name, in sides of the triangle.
_NAME_GAP = 0.015
# A heat map of a larger game is drawn from every few states, since the picture has no more pixels than this.
_MAX_STEPS = 600
# Up to this many chips, the states are too few to blend, and each is a hexagon of its own.
_MAX_HEXAGON_CHIPS = 20
# The hexagons along one side of the triangle share this width, in points.
_HEXAGONS_WIDTH = 230
# The colour scale reaches at least this far, so that it does not show rounding as a difference.
_LEAST_REACH = 1e-12


def _format(path: Path) -> str:
    return path.suffix.removeprefix(".").lower()


def check(path: Path) -> None:
    """Refuse, before any work is done, a picture that could not be saved."""
    if _format(path) not in _FORMATS:
        raise InputError(f"{files.label(path)}: a picture's name ends in .png, .svg or .pdf")
    if not find_spec("matplotlib"):
        raise InputError("plots need the plot extra: pip install matplotlib")


def _figure(width: float, height: float) -> Any:
    """An empty figure of this size in inches."""
    from matplotlib.figure import Figure

    return Figure(figsize=(width, height), dpi=120, layout="constrained")


def _save(figure: Any, path: Path) -> None:
    data = io.BytesIO()
    with warnings.catch_warnings():
        # A player's name may be in any script.
        warnings.filterwarnings("ignore", "Glyph .* missing from font")
        figure.savefig(data, format=_format(path))
    write_atomically(path, data.getvalue())


def _draw_triangle(axes: Any, names: Sequence[str]) -> None:
    """Outline the triangle of three stacks, and name its corners."""
    axes.set(aspect="equal", xlim=(-0.08, 1.08), ylim=(-0.07, 0.93))
    axes.axis("off")
    axes.fill(*_CORNERS.T, fill=False, linewidth=0.8)
    for (x, y), name in zip(_CORNERS, names, strict=True):
        if y > 0:
            axes.text(x, y + _NAME_GAP, name, ha="center", va="bottom", fontsize=9)
        else:
            axes.text(x, y - _NAME_GAP, name, ha="center", va="top", fontsize=9)


class _Slice(NamedTuple):
    """Three stacks at each state, as [state][player], and the first player's ICM minus ruin equity there."""

    stacks: Integers
    difference: Floats


def _peak(scan: Scan) -> tuple[int, ...]:
    """The stacks at which the models' equities differ most."""
    for extreme in scan.extremes:
        if extreme.measure == "equity":
            return extreme.stacks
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


def _heat_map_title(scan: Scan, peak: tuple[int, ...]) -> str:
    details = ["prizes " + "/".join(f"{prize:,.10g}" for prize in scan.prizes)]
    if len(peak) > 3:
        details.append("the others hold " + "/".join(str(stack) for stack in peak[3:]))
    details.append("○ largest at " + "/".join(str(stack) for stack in peak))
    return "How far ICM is from gambler's ruin for player A\n" + "; ".join(details)


def heat_map(scan: Scan, path: Path) -> None:
    """Draw the first player's ICM equity minus their ruin equity, over the triangle of the first three stacks."""
    peak = _peak(scan)
    stacks, difference = _thinned(_slice_through(scan, peak), sum(peak))
    chips = sum(peak[:3])
    x, y = (stacks / chips @ _CORNERS).T
    reach = max(float(np.abs(difference).max()), _LEAST_REACH)
    style = {"cmap": "RdBu_r", "vmin": -reach, "vmax": reach, "rasterized": True}

    figure = _figure(6.8, 5.4)
    axes = figure.subplots()
    if chips > _MAX_HEXAGON_CHIPS:
        picture = axes.tripcolor(x, y, difference, shading="gouraud", **style)
    else:
        area = (_HEXAGONS_WIDTH / chips) ** 2
        picture = axes.scatter(x, y, s=area, c=difference, marker="h", edgecolors="0.7", **style)
    _draw_triangle(axes, [f"{player} has all {chips:,}" for player in "ABC"])
    peak_x, peak_y = np.array(peak[:3]) / chips @ _CORNERS
    axes.plot(peak_x, peak_y, "o", color="black", markerfacecolor="white", markersize=5)
    axes.set_title(_heat_map_title(scan, peak), fontsize=11)
    figure.colorbar(picture, ax=axes, shrink=0.8, label="A's equity: ICM minus ruin")
    _save(figure, path)


def bars(comparison: Comparison, labels: Sequence[str], path: Path) -> None:
    """Draw each player's equity under both models, and below it the difference with its error."""
    gaps = comparison.equities
    seats = np.arange(len(labels))
    figure = _figure(max(6.4, 0.9 * len(labels)), 6)
    upper, lower = figure.subplots(2, sharex=True, height_ratios=[3, 2])

    upper.bar(seats - _BAR_WIDTH / 2, [gap.icm for gap in gaps], _BAR_WIDTH, label="ICM", color=_BLUE)
    upper.bar(seats + _BAR_WIDTH / 2, [gap.ruin for gap in gaps], _BAR_WIDTH, label="gambler's ruin", color=_ORANGE)
    upper.set(ylabel="equity", title=f"ICM and gambler's ruin (method: {comparison.solution.method})")
    upper.margins(y=0.15)
    upper.legend(ncols=2, frameon=False)

    lower.bar(seats, [gap.difference for gap in gaps], width=0.5, yerr=[gap.error for gap in gaps], color="0.6")
    lower.axhline(0, color="black", linewidth=0.8)
    lower.set_ylabel("ICM minus ruin")
    lower.set_xticks(seats, labels, rotation=30, ha="right", parse_math=False)

    for axes in (upper, lower):
        axes.yaxis.set_major_formatter("{x:z,.10g}")
    _save(figure, path)


def _draw_face(axes: Any, cells: Floats, face: Sequence[int], names: Sequence[str]) -> None:
    """Draw the cells' edges that lie where the three players in `face` hold all the chips."""
    from matplotlib.collections import LineCollection

    corners = range(cells.shape[1])
    # This is [edge][end][player's share].
    edges = np.concatenate([cells[:, ends] for ends in combinations(corners, 2)])
    other_shares = np.delete(edges, face, axis=2)
    on_face = edges[(other_shares == 0).all(axis=(1, 2))]
    axes.add_collection(LineCollection(on_face[:, :, face] @ _CORNERS, colors=_BLUE, linewidths=0.6))
    _draw_triangle(axes, [f"{names[player]} wins" for player in face])


def mesh(cells: Floats, shares: Sequence[float], degree: int, path: Path) -> None:
    """Draw a mesh that is given as [cell][corner][player's share]. A tetrahedron is shown by its four faces."""
    if len(shares) == 3:
        figure = _figure(6, 5.6)
        axes = figure.subplots()
        _draw_face(axes, cells, (0, 1, 2), "123")
        x, y = shares @ _CORNERS
        axes.plot(x, y, "o", color=_ORANGE)
        about = "the dot is this table"
    else:
        figure = _figure(8.5, 7.6)
        for axes, face in zip(figure.subplots(2, 2).flat, combinations(range(4), 3), strict=True):
            _draw_face(axes, cells, face, "ABCD")
        about = "the four faces, for the order in which A is out first and D wins"
    figure.suptitle(f"The mesh: {len(cells):,} cells of degree {degree}\n{about}", fontsize=11)
    _save(figure, path)
