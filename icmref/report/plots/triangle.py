"""The triangle of three stacks with a fixed sum: where a state lies in it, and an axis of chips along each side."""

import math
from collections.abc import Sequence
from typing import Any

import numpy as np

from icmref.engine.arrays import Floats
from icmref.report.plots.canvas import SMALL_FONT, tick_text

# Where each of three players has all the chips, as [player][x or y]. The first player's corner is at the top.
CORNERS = np.array([[0.5, 3**0.5 / 2], [0, 0], [1, 0]])
_CENTRE = CORNERS.mean(axis=0)
# These lengths are in sides of the triangle.
_TICK_LENGTH = 0.02
_TICK_LABEL_GAP = 0.03
_AXIS_TITLE_GAP = 0.15
_TOP_NAME_GAP = 0.03
# The names of the lower corners stand below the ticks' labels.
_LOWER_NAME_GAP = 0.075
# An axis has at most this many steps between its ticks.
_MOST_STEPS = 6
# A tick closer to a corner than this share of the side would run into the corner's name.
_CLEAR_OF_CORNERS = 0.06
# For each player's axis, how its title is turned in degrees, and which edges of a tick's label face the tick.
_TITLE_ANGLES = (-60, 60, 0)
_LABEL_ALIGNMENTS = ({"ha": "left", "va": "center"}, {"ha": "right", "va": "bottom"}, {"ha": "center", "va": "top"})


def _ticks(chips: float) -> list[float]:
    """Round counts between none and all of these chips. They are whole, unless the chips are not."""
    from matplotlib.ticker import MaxNLocator

    locator = MaxNLocator(_MOST_STEPS, steps=[1, 2, 2.5, 5, 10], integer=chips == math.floor(chips))
    return [tick for tick in locator.tick_values(0, chips) if _CLEAR_OF_CORNERS < tick / chips < 1 - _CLEAR_OF_CORNERS]


def _draw_axis(axes: Any, player: int, chips: float, title: str, has_grid: bool) -> None:
    """Mark the player's chips along the side that runs anticlockwise into their corner.

    Each tick carries on the line along which the player's stack is constant.
    """
    own = CORNERS[player]
    start = CORNERS[player - 1]
    third = CORNERS[player - 2]
    outward = start - third
    for tick in _ticks(chips):
        on_side = start + (own - start) * tick / chips
        axes.plot(*np.transpose([on_side, on_side + _TICK_LENGTH * outward]), color="black", linewidth=0.8)
        label_at = on_side + _TICK_LABEL_GAP * outward
        axes.text(*label_at, tick_text(tick), fontsize=SMALL_FONT, **_LABEL_ALIGNMENTS[player])
        if has_grid:
            across = third + (own - third) * tick / chips
            axes.plot(*np.transpose([on_side, across]), color="black", alpha=0.18, linewidth=0.4)
    middle = (start + own) / 2
    away = (middle - _CENTRE) / np.linalg.norm(middle - _CENTRE)
    title_at = middle + _AXIS_TITLE_GAP * away
    axes.text(*title_at, title, rotation=_TITLE_ANGLES[player], ha="center", va="center", rotation_mode="anchor")


def draw(axes: Any, chips: float, titles: Sequence[str], corners: Sequence[str], *, has_grid: bool) -> None:
    """Outline the triangle of these chips, with a title for each player's axis and a name for their corner."""
    axes.set(aspect="equal", xlim=(-0.14, 1.14), ylim=(-0.19, 0.95))
    axes.axis("off")
    axes.fill(*CORNERS.T, fill=False, linewidth=0.8)
    for player, (x, y) in enumerate(CORNERS):
        _draw_axis(axes, player, chips, titles[player], has_grid)
        if y > 0:
            axes.text(x, y + _TOP_NAME_GAP, corners[player], ha="center", va="bottom", fontsize=SMALL_FONT)
        else:
            axes.text(x, y - _LOWER_NAME_GAP, corners[player], ha="center", va="top", fontsize=SMALL_FONT)


def mark(axes: Any, shares: Floats) -> None:
    """Ring the state at which the three players hold these shares of the chips."""
    x, y = shares @ CORNERS
    axes.plot(x, y, "o", color="black", markerfacecolor="white", markersize=6, zorder=5)
