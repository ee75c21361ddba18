"""Pictures of ICM beside gambler's ruin. They need the `plot` extra."""

import io
import warnings
from collections.abc import Sequence
from importlib.util import find_spec
from itertools import combinations
from pathlib import Path
from typing import Any

import numpy as np

from icmref.formats import files
from icmref.model.ruin import Comparison, Scan
from icmref.support.atomic import write_atomically
from icmref.support.errors import InputError

_FORMATS = ("png", "svg", "pdf")
_ICM, _RUIN = "#2166ac", "#e08214"
# The first player's corner is at the top.
_CORNERS = np.array([[0.5, 3**0.5 / 2], [0, 0], [1, 0]])
# A heat map of a larger game is drawn from every few states, since the picture has no more pixels than this.
_MAX_STEPS = 600


def check(path: Path) -> None:
    """Refuse, before any work is done, a picture that could not be saved."""
    if path.suffix[1:].lower() not in _FORMATS:
        raise InputError(f"{files.label(path)}: a picture's name ends in .png, .svg or .pdf")
    if not find_spec("matplotlib"):
        raise InputError("plots need the plot extra: pip install matplotlib")


def _figure(width: float, height: float) -> Any:
    from matplotlib.figure import Figure

    return Figure(figsize=(width, height), dpi=120, layout="constrained")


def _save(figure: Any, path: Path) -> None:
    data = io.BytesIO()
    with warnings.catch_warnings():
        warnings.filterwarnings("ignore", "Glyph .* missing from font")
        figure.savefig(data, format=path.suffix[1:].lower())
    write_atomically(path, data.getvalue())


def _triangle(axes: Any, names: Sequence[str]) -> None:
    axes.set(aspect="equal", xlim=(-0.08, 1.08), ylim=(-0.07, 0.93))
    axes.axis("off")
    axes.fill(*_CORNERS.T, fill=False, linewidth=0.8)
    for (x, y), name in zip(_CORNERS, names, strict=True):
        axes.text(x, y + (0.015 if y else -0.015), name, ha="center", va="bottom" if y else "top", fontsize=9)


def _slice(scan: Scan) -> tuple[Any, Any, tuple[int, ...]]:
    """Three stacks and the equity difference at each state. Any later stacks are held where the difference peaks."""
    peak = next((extreme.stacks for extreme in scan.extremes if extreme.measure == "equity"), None)
    if not peak:
        raise InputError(
            "there is nothing to draw: with equal prizes after first place, the models' equities are equal"
        )
    difference, found = (scan.icm - scan.ruin) @ scan.prizes, []
    for pair in combinations(range(1, len(peak)), 2):
        rest = [seat for seat in range(1, len(peak)) if seat not in pair]
        held = (scan.stacks[:, rest] == peak[3:]).all(axis=1)
        found += [
            np.column_stack([scan.stacks[held][:, [0, *seats]], difference[held]]) for seats in (pair, pair[::-1])
        ]
    states = np.concatenate(found)
    stride = sum(peak) // (_MAX_STEPS + 1) + 1
    states = states[((states[:, :2] - 1) % stride == 0).all(axis=1)]
    states = states[np.unique(states[:, :3], axis=0, return_index=True)[1]]
    return states[:, :3], states[:, 3], peak


def heat_map(scan: Scan, path: Path) -> None:
    """The first player's ICM equity minus their ruin equity, over the triangle of stacks."""
    stacks, difference, peak = _slice(scan)
    figure, chips = _figure(6.8, 5.4), sum(peak[:3])
    axes, (x, y) = figure.subplots(), (stacks / chips @ _CORNERS).T
    reach = max(float(np.abs(difference).max()), 1e-12)
    style = {"cmap": "RdBu_r", "vmin": -reach, "vmax": reach, "rasterized": True}
    if chips > 20:
        picture = axes.tripcolor(x, y, difference, shading="gouraud", **style)
    else:
        picture = axes.scatter(x, y, (230 / chips) ** 2, difference, marker="h", edgecolors="0.7", **style)
    _triangle(axes, [f"{player} has all {chips:,}" for player in "ABC"])
    axes.plot(*(np.array(peak[:3]) / chips @ _CORNERS), "o", color="black", markerfacecolor="white", markersize=5)
    held = f"; the others hold {'/'.join(map(str, peak[3:]))}" if peak[3:] else ""
    prizes = "/".join(f"{prize:,.10g}" for prize in scan.prizes)
    details = f"prizes {prizes}{held}; ○ largest at {'/'.join(map(str, peak))}"
    axes.set_title(f"How far ICM is from gambler's ruin for player A\n{details}", fontsize=11)
    figure.colorbar(picture, ax=axes, shrink=0.8, label="A's equity: ICM minus ruin")
    _save(figure, path)


def bars(comparison: Comparison, labels: Sequence[str], path: Path) -> None:
    """Each player's equity under both models, and the difference with its error."""
    figure, seats = _figure(max(6.4, 0.9 * len(labels)), 6), np.arange(len(labels))
    upper, lower = figure.subplots(2, sharex=True, height_ratios=[3, 2])
    gaps = comparison.equities
    upper.bar(seats - 0.2, [gap.icm for gap in gaps], 0.4, label="ICM", color=_ICM)
    upper.bar(seats + 0.2, [gap.ruin for gap in gaps], 0.4, label="gambler's ruin", color=_RUIN)
    upper.set(ylabel="equity", title=f"ICM and gambler's ruin (method: {comparison.solution.method})")
    upper.margins(y=0.15)
    upper.legend(ncols=2, frameon=False)
    lower.bar(seats, [gap.difference for gap in gaps], 0.5, yerr=[gap.error for gap in gaps], color="0.6")
    lower.axhline(0, color="black", linewidth=0.8)
    lower.set_ylabel("ICM minus ruin")
    lower.set_xticks(seats, labels, rotation=30, ha="right", parse_math=False)
    for axes in (upper, lower):
        axes.yaxis.set_major_formatter("{x:z,.10g}")
    _save(figure, path)


def mesh(cells: Any, shares: Sequence[float], degree: int, path: Path) -> None:
    """A mesh given as [cell][corner][share]. A tetrahedron is shown by its four faces."""
    from matplotlib.collections import LineCollection

    players = len(shares)
    faces = list(combinations(range(players), 3))
    figure = _figure(6, 5.6) if players == 3 else _figure(8.5, 7.6)
    edges = np.concatenate([cells[:, pair] for pair in combinations(range(players), 2)])
    for axes, face in zip(figure.subplots(players - 2, players - 2, squeeze=False).flat, faces, strict=True):
        on_face = ~np.delete(edges, face, axis=2).any(axis=(1, 2))
        axes.add_collection(LineCollection(edges[on_face][:, :, face] @ _CORNERS, colors=_ICM, linewidths=0.6))
        _triangle(axes, [f"{player + 1} wins" if players == 3 else f"{'ABCD'[player]} wins" for player in face])
        if players == 3:
            axes.plot(*(shares @ _CORNERS), "o", color=_RUIN)
    about = (
        "the dot is this table" if players == 3 else "the four faces, for the order in which A is out first and D wins"
    )
    figure.suptitle(f"The mesh: {len(cells):,} cells of degree {degree}\n{about}", fontsize=11)
    _save(figure, path)
