"""Prizes in a pasted list: each after its place or places, as in `1st $500`, or all alone and in order."""

import re
from collections.abc import Sequence
from fractions import Fraction

from icmref.formats.chip_counts import is_figure
from icmref.formats.columns import amounts_in
from icmref.formats.numerals import Column, Mark
from icmref.formats.sheet import Sheet
from icmref.formats.tables import account, labels, places, shapes
from icmref.formats.tables.account import APART
from icmref.formats.tables.folding import folded
from icmref.formats.tables.lines import Line, as_prize, whole_lines
from icmref.formats.tables.shapes import ADDS_UP
from icmref.model import repeats
from icmref.model.notes import UnreadNote
from icmref.support.errors import InputError
from icmref.support.wording import quote

# Printed percentages are rounded, so their total may miss their sum by this share.
_TOTAL_TOLERANCE = Fraction(1, 100)
_NOT_A_PLACE = "its label is not a place, such as 3rd or 10-13"
_BETWEEN_WORDS = re.compile(r"[\s;|:=()]+|, ")


def read_prizes(text: str, decimal: Mark | None) -> Sheet:
    """The prizes in a list, with a note of each line that is left out."""
    lines = _lines(text)
    _check_places(lines)
    entries = _entries(lines)
    prizes = _payouts(entries, decimal)
    rows = {line.row for line in entries}
    others = [line for line in lines if line.row not in rows]
    total = _total(others, entries, prizes, decimal)
    left_out = [shapes.left_out(line, _signs(line, entries, line is total), entries[0], entries[-1]) for line in others]
    notes = [*account.notes_of(left_out), *_notes_of_unread_parts(entries)]
    return Sheet(stacks=(), payouts=prizes, notes=notes, percent_payouts=entries[0].unit == "percent")


def _lines(text: str) -> list[Line]:
    whole = folded(whole_lines(text))
    lines = [as_prize(line) for line in whole]
    # Below `1 1000`, the line `2 500` is a place and a prize too.
    if any(line.label.isdecimal() for line in lines):
        return [as_prize(line, needs_label=True) for line in whole]
    return lines


def _check_places(lines: Sequence[Line]) -> None:
    """Refuse a line that starts with a place and is hard to read. It is a prize, wherever it stands."""
    for line in lines:
        if places.starts_with_ordinal(line.label) and not shapes.reads_as_no_entry(line):
            if not line.value:
                raise InputError(f"row {line.row}: {quote(line.text)} has a place, and does not end in a prize")
            if not places.leading_place(line.label):
                raise places.not_a_place(line.label, line.row)


def _entries(lines: Sequence[Line]) -> list[Line]:
    """The lines that have a place and a prize, or else the longest run of bare numbers that no gap parts."""
    numbered = [line for line in lines if line.value]
    if not numbered:
        raise shapes.no_list(lines, "prize")
    if placed := [line for line in numbered if places.leading_place(line.label)]:
        return placed
    bare = [line for line in numbered if not line.label]
    if not bare:
        first = numbered[0]
        if labels.mentions_total(first.label):
            raise InputError(f"row {first.row} is a total with no prizes above it; list the prize for each place")
        raise InputError(f"row {first.row}: {quote(first.label)} is not a place, such as 3rd or 10-13")
    blocks: dict[int, list[Line]] = {}
    for line in bare:
        blocks.setdefault(line.block, []).append(line)
    return bare if len(blocks) == len(bare) else max(blocks.values(), key=len)


def _amounts(lines: Sequence[Line], decimal: Mark | None) -> list[Fraction]:
    cells = [line.value for line in lines]
    column = Column.parse(cells, lambda index: f"row {lines[index].row}, prize", decimal)
    return amounts_in(column, likely=None)


def _payouts(entries: Sequence[Line], decimal: Mark | None) -> list[Fraction]:
    """One prize for each place."""
    prizes = _amounts(entries, decimal)
    if entries[0].label:
        return places.by_place([_place(line) for line in entries], prizes, [line.row for line in entries])
    _check_bare_prizes(entries, prizes)
    repeats.check_total(sum(line.times for line in entries))
    return [prize for line, prize in zip(entries, prizes, strict=True) for _ in range(line.times)]


def _place(line: Line) -> str:
    """The place that the line's label starts with. A name may follow it, but no other number."""
    place = places.leading_place(line.label)
    for word in _BETWEEN_WORDS.split(line.label[len(place) :]):
        if is_figure(word):
            raise InputError(
                f"row {line.row} holds more than one number: the prize could be {quote(line.value)} or {quote(word)}; "
                "add a header row, or pass --columns place,_,prize"
            )
    return place


def _check_bare_prizes(lines: Sequence[Line], prizes: Sequence[Fraction]) -> None:
    """Refuse a list whose thousands count up as places would, one that ends in its sum, and a prize for "each"."""
    if all(line.value.startswith((f"{place} ", f"{place},")) for place, line in enumerate(lines, 1)):
        raise InputError(
            f"row {lines[0].row}: {quote(lines[0].value)} could be a place and a prize; "
            "write 1st, or pass --columns place,prize"
        )
    # Of two prizes, the second is the sum of those above whenever they are equal.
    if len(prizes) > 2 and prizes[-1] == sum(prizes[:-1]) > prizes[0]:
        raise InputError(f"row {lines[-1].row} is the sum of the prizes above it; call it Total, or remove it")
    for line in lines:
        if line.says_each and line.times == 1:
            raise InputError(f"row {line.row}: {quote(line.text)} names no places; write 3rd-4th before it")


def _total(
    others: Sequence[Line], entries: Sequence[Line], prizes: Sequence[Fraction], decimal: Mark | None
) -> Line | None:
    """The first number below the prizes, if it is their sum. One that is called a total and is not, is refused."""
    line = next((line for line in others if line.value and line.row > entries[-1].row), None)
    if line is None or (line.unit == "percent") != (entries[0].unit == "percent"):
        return None
    is_called_total = labels.mentions_total(line.label)
    if line.label and not is_called_total:
        return None
    total = _amounts([*entries, line], decimal)[-1]
    if abs(total - sum(prizes)) <= total * _TOTAL_TOLERANCE:
        return line
    if is_called_total:
        raise InputError(
            f"row {line.row}: the total is not the sum of the prizes, taking a range's prize to be for each place"
        )
    raise account.two_readings(line.row, line.text, "a wrong total", "it has no place, or stands apart")


def _signs(line: Line, entries: Sequence[Line], is_total: bool) -> list[str]:
    """The signs that a line which is not among the entries is no prize."""
    signs = []
    if not line.value:
        signs.append(shapes.NO_NUMBER)
    elif line.label or entries[0].label:
        signs.append(_NOT_A_PLACE)
    if not entries[0].block <= line.block <= entries[-1].block:
        signs.append(APART)
    if is_total:
        signs.append(ADDS_UP)
    return signs


def _notes_of_unread_parts(entries: Sequence[Line]) -> list[str]:
    notes: list[str] = []
    if aside := next((line.aside for line in entries if line.aside and not line.says_each), None):
        notes.append(UnreadNote(f"figures in brackets, such as {quote(aside)}, are not read"))
    rests = (line.label[len(places.leading_place(line.label)) :].strip(" \t-:,|;") for line in entries)
    if name := next((rest for rest in rests if rest), None):
        notes.append(UnreadNote(f"what follows a place, such as {quote(name)}, is not read"))
    return notes
