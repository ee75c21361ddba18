"""The account that a reader gives of what it did not use, and its refusal of a line that has two readings."""

from collections.abc import Iterable, Sequence
from fractions import Fraction
from typing import NamedTuple

from icmref.formats.tables import labels
from icmref.model.notes import UnreadNote, WarningNote
from icmref.support.errors import InputError
from icmref.support.wording import counted, quote

# Two signs that a line is no entry, in a list and in a table alike.
APART = "it stands apart from the list"
WORDING = "its wording suggests the first"

# More notes of one kind than this would bury the answer, so the rest are counted.
_MOST_NAMED = 20
# An ante or a blind is seldom more than this share of an average stack.
_LARGEST_BET = Fraction(1, 5)
# A total that is out of date misses the sum by about this share at most.
_NEARLY_THE_SUM = Fraction(1, 10)
# One stack is often the sum of two others, so a likeness to a total counts only from this many.
_FEWEST_SUMMED = 3
# A stack this many times smaller or larger than all the others may well be some other figure.
_FAR_FACTOR = 10


class LeftOut(NamedTuple):
    """A line that is not read, and what it was taken for, such as "a title"."""

    row: int
    text: str
    taken_for: str


def notes_of(left_out: Iterable[LeftOut]) -> list[str]:
    """A note for each line that is left out, from the top down."""
    lines = sorted(left_out)
    notes: list[str] = [
        UnreadNote(f"row {line.row}, {quote(line.text)}, was taken for {line.taken_for} and left out")
        for line in lines[:_MOST_NAMED]
    ]
    if rest := lines[_MOST_NAMED:]:
        notes.append(UnreadNote(f"{counted(len(rest), 'more row')} left out, from row {rest[0].row} to {rest[-1].row}"))
    return notes


def read_in_doubt(doubts: dict[int, str]) -> list[str]:
    """A warning for each row that is read as a player although something speaks against it, which `doubts` says."""
    rows = sorted(doubts)
    notes: list[str] = [
        WarningNote(f"row {row} is read as a player, though {doubts[row]}") for row in rows[:_MOST_NAMED]
    ]
    if rest := rows[_MOST_NAMED:]:
        notes.append(WarningNote(f"so it is with {counted(len(rest), 'more row')}, from row {rest[0]} to {rest[-1]}"))
    return notes


def two_readings(row: int, text: str, taken_for: str, sign: str) -> InputError:
    """The refusal of a line that could be an entry or something else. `sign` says what sets it apart."""
    way_out = "rename it" if sign == WORDING else "write it like the others and next to them"
    return InputError(
        f"row {row}: {quote(text)} could be {taken_for} or an entry, since {sign}; remove it, or {way_out}"
    )


def is_far_from(values: Iterable[Fraction], least: Fraction, most: Fraction) -> bool:
    """Whether all of these values are far below `least`, or far above `most`."""
    return all(value * _FAR_FACTOR < least or value > most * _FAR_FACTOR for value in values)


def doubts_of_names(names: Sequence[str], stacks: Sequence[Fraction], rows: Sequence[int]) -> dict[int, str]:
    """By row, the doubt about a first or last player who is called Ante, Sum or BB, or who could be a total.

    One of those names whose number could well be an ante, a sum or a blind is refused. Between other players, such a
    name is a name.
    """
    doubts = {}
    if len(stacks) > _FEWEST_SUMMED and stacks[-1] == sum(stacks[:-1]):
        doubts[rows[-1]] = "it is the sum of the others, and so could be their total"
    for index in {0, len(names) - 1}:
        name = names[index]
        if len(names) == 1 or not labels.is_also_a_name(name) or labels.are_seats(names):
            continue
        total = sum(stacks, Fraction(0)) - stacks[index]
        if labels.is_total(name):
            is_plausible = index > 0 and abs(stacks[index] - total) <= total * _NEARLY_THE_SUM
        else:
            is_plausible = stacks[index] <= _LARGEST_BET * total / (len(stacks) - 1)
        if is_plausible:
            raise two_readings(rows[index], name, "a figure of the tournament", WORDING)
        doubts[rows[index]] = f"{quote(name)} could also name a figure of the tournament"
    return doubts
