"""Tables that a web page gives up one cell to a line: a name, then its chips, then the next name."""

from collections.abc import Sequence
from itertools import groupby

from icmref.formats.chip_counts import is_figure
from icmref.formats.tables.lines import Line


def folded(lines: Sequence[Line]) -> list[Line]:
    """The lines, with the cells of each row joined into one. Any block that is not wholly of such rows is kept."""
    joined: list[Line] = []
    for _, group in groupby(lines, lambda line: line.block):
        block = list(group)
        joined += _folded_block(block) or block
    return joined


def _folded_block(block: Sequence[Line]) -> list[Line] | None:
    """The block's headings, and then two or more rows of a label and a number, each perhaps after its rank."""
    if not is_figure(block[-1].text):
        return None
    first_number = next(index for index, line in enumerate(block) if is_figure(line.text))
    for start, width in ((first_number, 3), (first_number - 1, 2)):
        if start < 0 or (len(block) - start) % width:
            continue
        rows = [block[index : index + width] for index in range(start, len(block), width)]
        if len(rows) > 1 and all(_is_a_row(cells, rank) for rank, cells in enumerate(rows, 1)):
            return [*block[:start], *map(_joined, rows)]
    return None


def _is_a_row(cells: Sequence[Line], rank: int) -> bool:
    *ranks, label, number = (cell.text for cell in cells)
    return all(text.strip("#.") == str(rank) for text in ranks) and not is_figure(label) and is_figure(number)


def _joined(cells: Sequence[Line]) -> Line:
    *ranks, label, number = (cell.text for cell in cells)
    rank = "".join(f"{text.strip('#.')}. " for text in ranks)
    return cells[-1]._replace(text=f"{rank}{label}: {number}")
