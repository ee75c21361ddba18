"""Telling a table's players and prizes from its totals, averages and footers.

As in a pasted list, a row is left out on two signs, and is then named. The header vouches for a row that has one sign,
so that is read with a warning, unless its wording or the size of its number speaks against it too.
"""

from collections import Counter
from collections.abc import Sequence
from fractions import Fraction
from itertools import pairwise, takewhile
from typing import NamedTuple

from icmref.formats.chip_counts import is_figure
from icmref.formats.columns import amounts_in
from icmref.formats.tables import account, labels, places
from icmref.formats.tables.account import APART, WORDING, LeftOut
from icmref.formats.tables.rows import Layout, Row
from icmref.support.errors import InputError

# A total that does not say so is sought among this many rows at the bottom, which keeps the sums few.
_MOST_SUMMARIES = 5
# More stacks than this are summed only if the last could be their total, since reading them twice takes time.
_LARGE_FIELD = 1000


class Sorted(NamedTuple):
    """The rows that are read, those that are left out, and by row what speaks against some that are read."""

    kept: list[Row]
    left_out: list[LeftOut]
    doubts: dict[int, str]


def _apart(rows: Sequence[Row]) -> set[int]:
    """The rows that an empty row or a rule parts from the longest run. Where all stand alone, none is apart."""
    blocks = [0]
    for above, row in pairwise(rows):
        own_lines = 1 if row.number == above.number + 1 else 1 + sum(cell.count("\n") for cell in row.cells)
        blocks.append(blocks[-1] + (row.number > above.number + own_lines))
    ((main, size),) = Counter(blocks).most_common(1)
    if size == 1:
        return set()
    return {row.number for row, block in zip(rows, blocks, strict=False) if block != main}


def _values(rows: Sequence[Row], role: str, layout: Layout) -> list[Fraction]:
    # Either decimal mark will do where both fit: only sizes are compared here, and the values are read later.
    return amounts_in(layout.numbers(rows, role), likely=",")


def _sums_up(last: Row, above: Sequence[Row], role: str, layout: Layout) -> bool:
    """Whether a row's value in this role's column is the sum of those above."""
    summed = layout.with_value(above, role)
    if not summed or not is_figure(layout.cell(last, role)):
        return False
    *values, total = _values([*summed, last], role, layout)
    return total == sum(values)


def _labels(row: Row, layout: Layout) -> Sequence[str]:
    """The cells in which a row says what it is: its first and its name, or any if it has no name."""
    name = layout.cell(row, "player")
    return (row.cells[0], name) if name else row.cells


def _left_out(row: Row, taken_for: str) -> LeftOut:
    return LeftOut(row.number, row.text, taken_for)


def _shape_signs(rows: Sequence[Row], layout: Layout) -> dict[int, list[str]]:
    """By row, each way in which one with chips is unlike most."""
    signs: dict[int, list[str]] = {}
    nameless = [row for row in rows if not layout.cell(row, "player")]
    if 2 * len(nameless) <= len(rows):
        for row in nameless:
            signs[row.number] = ["it has no name"]
    if 0 not in (layout.positions.get(role) for role in ("player", "chips", "prize", "claimed", "bounty")):
        # Beside prizes the column may be of their places, which stop where the prizes do.
        filled = [row for row in rows if row.cells[0] or not layout.has("prize")]
        unranked = [row for row in filled if not any(map(str.isdecimal, row.cells[0]))]
        if 2 * len(unranked) < len(filled):
            for row in unranked:
                signs.setdefault(row.number, []).append("it has no rank or seat")
    return signs


def of_players(rows: Sequence[Row], layout: Layout) -> Sorted:
    """The rows of a table of players, sorted out. Those kept may end in some that only go on with the prizes."""
    counted = [row for row in rows if is_figure(layout.cell(row, "chips"))]
    found = Sorted([], [], {})
    if not counted:
        return found._replace(kept=list(rows))
    apart = _apart(rows)
    shape_signs = _shape_signs(counted, layout)
    lowest = counted[-_MOST_SUMMARIES:]
    foot = takewhile(lambda row: any(map(labels.is_summary, _labels(row, layout))), reversed(counted))
    closing_summaries = {row.number for row in foot}
    last_paid = next((row for row in reversed(rows) if is_figure(layout.cell(row, "prize"))), None)
    with_chips = {row.number for row in counted}
    # The rows whose only sign is one that their number may outweigh or confirm.
    unsure: dict[int, str] = {}
    for row in rows:
        signs = shape_signs.get(row.number, [])
        if row.number in apart:
            signs = [*signs, APART]
        taken_for: str | None
        if row is last_paid and _is_total_of_prizes(row, found.kept, layout):
            taken_for = "a total"
        elif row.number not in with_chips:
            taken_for = _without_chips(row, layout, row.number in apart, row.number > counted[-1].number)
        elif _is_total(row, found, layout, signs, lowest):
            taken_for = "a total"
        elif row.number in closing_summaries and row.number in apart:
            taken_for = "a summary"
        else:
            taken_for = _with_chips(row, layout, signs, unsure)
        if taken_for:
            found.left_out.append(_left_out(row, taken_for))
        else:
            found.kept.append(row)
    players = layout.with_value(found.kept, "chips")
    ends = layout.cells([*players[:1], *players[-1:]], "player")
    if unsure or any(map(labels.is_also_a_name, ends)) or _may_end_in_a_total(players, layout):
        _weigh(players, unsure, layout, found.doubts)
    return found


def _may_end_in_a_total(players: Sequence[Row], layout: Layout) -> bool:
    """Whether the last stack is the sum of the others. A large field's total has more digits than any stack."""
    if len(players) > _LARGE_FIELD:
        *lengths, of_the_last = map(len, layout.cells(players, "chips"))
        if of_the_last <= max(lengths):
            return False
    return bool(players) and _sums_up(players[-1], players[:-1], "chips", layout)


def _is_total(row: Row, found: Sorted, layout: Layout, signs: Sequence[str], lowest: Sequence[Row]) -> bool:
    """Whether a row with chips is the total of the players above. One that says so and does not add up is refused.

    `lowest` holds the last few rows that have chips.
    """
    above = found.kept
    if not above or any(line.taken_for == "a total" for line in found.left_out[-_MOST_SUMMARIES:]):
        return False
    says_total = any(map(labels.is_total, _labels(row, layout)))
    is_a_name_too = labels.is_also_a_name(layout.cell(row, "player"))
    if says_total and not is_a_name_too:
        if _sums_up(row, above, "chips", layout):
            return True
        raise InputError(f"row {row.number}: the total is not the sum of the chips above it; mend or remove the row")
    # A real player can hold the sum of the others' chips, so that alone does not show a total.
    has_other_shape = any(sign != APART for sign in signs)
    if row is not lowest[-1] and not (has_other_shape and row.number >= lowest[0].number):
        return False
    mentions_total = any(map(labels.mentions_total, row.cells))
    if has_other_shape or mentions_total or (len(above) > 1 and _sums_up(row, above, "prize", layout)):
        return _sums_up(row, above, "chips", layout)
    if signs and not layout.has("player") and _sums_up(row, above, "chips", layout):
        raise account.two_readings(row.number, row.text, "a total", APART)
    return False


def _is_total_of_prizes(row: Row, above: Sequence[Row], layout: Layout) -> bool:
    """Whether the row holds nothing but the sum of two or more prizes above it."""
    holds_only_a_prize = sum(map(bool, row.cells)) == 1
    return holds_only_a_prize and len(layout.with_value(above, "prize")) > 1 and _sums_up(row, above, "prize", layout)


def _with_chips(row: Row, layout: Layout, signs: Sequence[str], unsure: dict[int, str]) -> str | None:
    """What a row with chips is taken for, or None for a player. A player with one sign is added to `unsure`."""
    own_labels = _labels(row, layout)
    if not signs:
        if any(map(labels.is_surely_a_summary, own_labels)):
            raise account.two_readings(row.number, row.text, "a summary", WORDING)
        return None
    has_telling_word = any(map(labels.has_telling_word, own_labels))
    is_summary = any(map(labels.is_surely_a_summary, own_labels))
    if is_summary or (has_telling_word and len(signs) > 1):
        return "a summary"
    if has_telling_word or len(signs) > 1:
        raise account.two_readings(row.number, row.text, "a summary", signs[0])
    unsure[row.number] = signs[0]
    return None


def _without_chips(row: Row, layout: Layout, is_apart: bool, is_below: bool) -> str | None:
    """What a row without chips is taken for. None keeps it: it goes on with the prizes, or is refused later."""
    own_labels = _labels(row, layout)
    name = layout.cell(row, "player")
    if not labels.is_also_a_name(name) or is_apart:
        if any(map(labels.is_total, own_labels)):
            return "a total"
        if is_below and any(map(labels.is_summary, own_labels)):
            return "a summary"
    written = [cell for cell in row.cells if cell]
    if is_figure(layout.cell(row, "prize")):
        return None
    has_telling_word = any(map(labels.has_telling_word, written))
    if not is_below:
        return "a heading" if len(written) == 1 and has_telling_word and (is_apart or not name) else None
    is_unread = not name and layout.is_blank(row, "chips") and layout.is_blank(row, "claimed")
    # A name alone, or beside chips that are badly typed, may be a player's wherever it stands.
    is_prose = has_telling_word or len(row.text.split()) >= labels.WORDS_IN_A_SENTENCE or ":" in row.text
    if is_unread or (is_prose and (is_apart or len(written) == 1)):
        return "a footer"
    return None


def _weigh(players: Sequence[Row], unsure: dict[int, str], layout: Layout, doubts: dict[int, str]) -> None:
    """Refuse each unsure row whose number speaks against it too, and add the others to `doubts`."""
    stacks = _values(players, "chips", layout)
    sure = [stack for row, stack in zip(players, stacks, strict=True) if row.number not in unsure] or stacks
    least = min(sure)
    most = max(sure)
    for index, (row, stack) in enumerate(zip(players, stacks, strict=True)):
        sign = unsure.get(row.number)
        if sign is None:
            continue
        if account.is_far_from([stack], least, most):
            raise account.two_readings(row.number, row.text, "a summary", sign)
        # One warning does for a run of rows that stand apart.
        if index == 0 or sign != APART or unsure.get(players[index - 1].number) != APART:
            doubts[row.number] = sign
    doubts |= account.doubts_of_names(layout.cells(players, "player"), stacks, [row.number for row in players])


def of_prizes(rows: Sequence[Row], layout: Layout) -> Sorted:
    """The rows of a table of prizes alone, sorted out.

    A last row that has no place and is the sum of the others could be a total or a prize, and is refused.
    """
    found = Sorted([], [], {})
    paid = [row for row in rows if is_figure(layout.cell(row, "prize"))]
    if not paid:
        return found._replace(kept=list(rows))
    apart = _apart(rows)
    for row in rows:
        if taken_for := _no_prize(row, layout, row.number in apart, paid[-1]):
            found.left_out.append(_left_out(row, taken_for))
        else:
            found.kept.append(row)
    _check_last_prize(found.kept, layout, apart)
    return found


def _no_prize(row: Row, layout: Layout, is_apart: bool, last_paid: Row) -> str | None:
    """What a row of a table of prizes is taken for, or None for a prize."""
    is_below = row.number > last_paid.number
    is_unpaid = is_below and layout.is_blank(row, "prize")
    first_cell = "" if layout.positions["prize"] == 0 else row.cells[0]
    if places.span(layout.cell(row, "place") or first_cell):
        return "an unpaid place" if is_unpaid else None
    if row.number >= last_paid.number and any(map(labels.is_total, row.cells)):
        return "a total"
    if any(map(labels.is_surely_a_summary, row.cells)):
        # Where the others have places, the lack of one is its second sign.
        if is_apart or is_below or layout.has("place"):
            return "a summary"
        raise account.two_readings(row.number, row.text, "a summary", WORDING)
    if is_unpaid or (is_apart and (is_below or any(map(labels.has_telling_word, row.cells)))):
        return "a footer"
    return None


def _check_last_prize(rows: Sequence[Row], layout: Layout, apart: set[int]) -> None:
    """Refuse a prize without a place that is the sum of those above, or is larger than the one before a gap."""
    # Of two rows, the second is the sum of those above whenever the two prizes are equal.
    if len(rows) > 2 and not layout.cell(rows[-1], "place") and _sums_up(rows[-1], rows[:-1], "prize", layout):
        raise InputError(f"row {rows[-1].number} is the sum of the prizes above it; call it Total, or remove it")
    if not apart or layout.has("place"):
        return
    paid = layout.with_value(rows, "prize")
    for (above, upper), (row, lower) in pairwise(zip(paid, _values(paid, "prize", layout), strict=True)):
        if lower > upper and row.number > above.number + 1:
            raise account.two_readings(row.number, row.text, "a footer", APART)
