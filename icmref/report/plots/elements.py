"""The mesh of the finite elements."""

from collections.abc import Sequence
from fractions import Fraction
from itertools import combinations
from pathlib import Path
from typing import Any

import numpy as np

from icmref.engine.arrays import Floats, floats
from icmref.report import text
from icmref.report.plots import canvas, triangle

# The four players of a tetrahedron are roles, since one mesh serves every order of elimination.
_ROLES = "ABCD"


def _draw_face(axes: Any, cells: Floats, face: Sequence[int], names: Sequence[str], chips: float) -> None:
    """Draw the cells' edges that lie where the three players in `face` hold all the chips."""
    from matplotlib.collections import LineCollection

    corners = range(cells.shape[1])
    # This is [edge][end][player's share].
    edges = np.concatenate([cells[:, ends] for ends in combinations(corners, 2)])
    other_shares = np.delete(edges, face, axis=2)
    on_face = edges[(other_shares == 0).all(axis=(1, 2))]
    axes.add_collection(LineCollection(on_face[:, :, face] @ triangle.CORNERS, colors=canvas.BLUE, linewidths=0.5))
    titles = [f"chips of {names[player]}" for player in face]
    triangle.draw(axes, chips, titles, [f"{names[player]} wins" for player in face], has_grid=False)


def mesh(cells: Floats, stacks: Sequence[Fraction], labels: Sequence[str], degree: int, path: Path) -> None:
    """Draw a mesh that is given as [cell][corner][player's share]. A tetrahedron is shown by its four faces."""
    chips = float(sum(stacks))
    title = f"The mesh: {len(cells):,} cells of degree {degree}"
    players = [f"player {label.strip()}" for label in labels]
    holdings = "; ".join(f"{player} has {text.given(stack)}" for player, stack in zip(players, stacks, strict=True))
    if len(stacks) == 3:
        with canvas.picture(path, 6, 5.9) as figure:
            axes = figure.subplots()
            seats = [f"player {label.split()[0]}" for label in labels]
            _draw_face(axes, cells, (0, 1, 2), seats, chips)
            triangle.mark(axes, floats(stacks) / chips)
            figure.suptitle(title)
            canvas.caption(figure, f"○ is this table, in chips: {holdings}.")
        return
    with canvas.picture(path, 7.5, 7.5) as figure:
        for axes, face in zip(figure.subplots(2, 2).flat, combinations(range(4), 3), strict=True):
            _draw_face(axes, cells, face, _ROLES, chips)
        figure.suptitle(title)
        about = "The four faces of the tetrahedron, for the order in which A is out first and D wins."
        canvas.caption(figure, f"{about} This table lies inside it, in chips: {holdings}.")
