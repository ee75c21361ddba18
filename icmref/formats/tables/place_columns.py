"""Which column says the place that each prize is for. Its cells show that, whatever its heading is."""

import re
from collections.abc import Iterator, Sequence
from fractions import Fraction
from itertools import pairwise, permutations
from typing import NamedTuple

from icmref.formats.tables import places
from icmref.formats.tables.header import Header, names_places, names_standings
from icmref.formats.tables.rows import Row
from icmref.support.errors import InputError
from icmref.support.wording import quote

# No table of prizes has more columns of whole numbers, and each pair of them is tried as a first and a last place.
_MOST_PAIRED = 8
_UP_TO = re.compile(r"\b(?:to|last|end|until|through|max|bis)\b", re.IGNORECASE)


class Placed(NamedTuple):
    """One prize for each place, and the positions of the columns that gave the places."""

    payouts: list[Fraction]
    positions: tuple[int, ...]


def placed(prizes: list[Fraction], paid: Sequence[Row], header: Header) -> Placed:
    """The prizes of these rows by place. Columns that disagree on it are refused."""
    if not paid:
        return Placed([], ())
    rows = [row.number for row in paid]
    readings = [
        Placed(places.by_place(labels, prizes, rows), positions)
        for labels, positions in _place_labels(prizes, paid, header)
    ]
    for one, other in pairwise(readings):
        if one.payouts != other.payouts:
            first, second = (quote(header.row.cell(each.positions[0])) for each in (one, other))
            raise InputError(f"the columns {first} and {second} could both give the prizes' places; remove one")
    positions = tuple(position for reading in readings for position in reading.positions)
    return Placed(readings[0].payouts if readings else prizes, positions)


def _place_labels(
    prizes: list[Fraction], paid: Sequence[Row], header: Header
) -> Iterator[tuple[list[str], tuple[int, ...]]]:
    """The place of each row under each column, or pair of columns, that says more than the order of the rows does."""
    taken = {position for role, position in header.positions.items() if role != "place"}
    free = [position for position in range(len(header.row.cells)) if position not in taken]
    if header.is_given:
        free = [position for position in free if position == header.positions.get("place")]
    columns = {position: [row.cell(position) for row in paid] for position in free}
    whole = [position for position, cells in columns.items() if cells[0].isdecimal()]
    for start, end in permutations(whole[:_MOST_PAIRED], 2):
        if runs := _runs(columns[start], columns[end], header.row.cell(end)):
            yield runs, (start, end)
            return

    is_said = False
    for position, cells in columns.items():
        if _gives_places(cells, header.row.cell(position), prizes, "chips" in header.positions):
            is_said = True
            yield cells, (position,)
    if not is_said and "chips" not in header.positions and "place" not in header.positions:
        for position in whole:
            _check_no_counts(columns[position], header.row.cell(position))


def _runs(firsts: Sequence[str], lasts: Sequence[str], last_heading: str) -> list[str]:
    """The ranges of places in two columns such as From and To, where each starts after the one before. Else none."""
    runs = []
    next_place = 1
    for first, last in zip(firsts, lasts, strict=True):
        run = f"{first}-{last or first}"
        span = places.span(run)
        if span is None or span[0] != next_place or span[1] < span[0]:
            return []
        runs.append(run)
        next_place = span[1] + 1
    # Ranks of 1, 2, 3 beside seats of 1, 2, 7 fit too. A range with another row after it is no such accident.
    evidence = runs if _UP_TO.search(last_heading) else runs[:-1]
    return runs if any(map(places.is_range, evidence)) else []


def _gives_places(cells: Sequence[str], heading: str, prizes: list[Fraction], is_beside_chips: bool) -> bool:
    """Whether the column is meant to give the places. A cell of it that is none is then refused, not passed over."""
    if all(cell == str(number) for number, cell in enumerate(cells, 1)):
        return False  # It only counts the rows.
    is_named = names_places(heading)
    if not is_named and not any(span and span[0] == 1 for span in map(places.span, (cells[0], cells[-1]))):
        return False
    if not any(map(places.span, cells)):
        # It holds something else, such as positions at the table.
        return is_named and not is_beside_chips
    if any(places.is_range(cell) or places.is_date(cell) for cell in cells):
        return True
    if not is_named:
        return all(map(places.starts_with_ordinal, cells))
    if not is_beside_chips:
        return True
    # Beside prizes that already run from first down, bare numbers are the players' ranks or seats, and may be tied.
    has_ties = names_standings(heading) and not all(map(places.span, cells))
    are_ranks = has_ties or all(cell.isdecimal() for cell in cells)
    return not (are_ranks and prizes == sorted(prizes, reverse=True))


def _check_no_counts(cells: Sequence[str], heading: str) -> None:
    """Refuse a column such as 1, 2, 3, 5, 9 or 1, 1, 2, 4, which a row for several places may well have."""
    spans = [places.span(cell) for cell in cells]
    numbers = [span[0] for span in spans if span]
    if len(numbers) < len(cells) or numbers[0] != 1 or numbers != sorted(numbers):
        return
    if numbers[-1] > 1 and numbers != list(range(1, len(numbers) + 1)):
        raise InputError(
            f"the column {quote(heading)} could hold the places of each prize, or how many get it; "
            'head it "Place" and write ranges such as 5-8, or remove it'
        )
