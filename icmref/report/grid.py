"""The usual 13 by 13 grid of starting hands, for the terminal. Suited hands are above the diagonal."""

from collections.abc import Callable, Mapping
from typing import Literal, NamedTuple, TypeAlias

from icmref.model.cards import CLASSES, RANKS

# Takes some text and a colour's name, and returns the text in that colour.
Paint: TypeAlias = Callable[[str, str], str]
# What a hand's colour says of it. page.html has a style for each of these names.
Side: TypeAlias = Literal["push", "raise", "call", "check", "fold", "close", "impossible"]

COLOURS: Mapping[Side, str] = {
    "push": "green",
    "raise": "magenta",
    "call": "cyan",
    "check": "red",
    "fold": "red",
    "close": "yellow",
    "impossible": "white",
}
# Stands in for the value of a hand that cannot occur.
NO_VALUE = "n/a"
# A grid shows this many decimals fewer than the rest of its report, so that 13 values fit across.
DECIMALS_DROPPED = 2


class Cell(NamedTuple):
    """What one class of hands shows, and the name of its colour."""

    text: str
    colour: str


def hand_grid(cells: Mapping[str, Cell], paint: Paint) -> list[str]:
    """The grid's lines, from the cell of each class: the ranks, and then a row for each rank from the ace down."""
    ranks = RANKS[::-1]
    width = max(len(cell.text) for cell in cells.values())
    header = [" ", *(rank.rjust(width) for rank in ranks)]
    lines = [" ".join(header)]
    for row, rank in enumerate(ranks):
        # CLASSES lists the grid row by row.
        start = row * len(ranks)
        in_row = [cells[hand] for hand in CLASSES[start : start + len(ranks)]]
        # Padded before it is painted, since a colour's codes count towards a string's length.
        painted = [paint(cell.text.rjust(width), cell.colour) for cell in in_row]
        lines.append(" ".join([rank, *painted]))
    return lines
