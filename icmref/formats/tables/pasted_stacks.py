"""Players and their chips in a pasted list, one to a line: `Ada Finch – 97,250,000`."""

import re
from collections.abc import Sequence
from fractions import Fraction

from icmref.formats import chip_counts
from icmref.formats.numerals import Mark
from icmref.formats.sheet import Sheet
from icmref.formats.tables import account, labels, shapes
from icmref.formats.tables.account import WORDING
from icmref.formats.tables.blocks import signs_by_row, stacks_of
from icmref.formats.tables.figures import MOST_SEATS, check_one_number_each
from icmref.formats.tables.folding import folded
from icmref.formats.tables.lines import BARE_RANK, Line, as_player, whole_lines, without_bullet
from icmref.formats.tables.shapes import ADDS_UP, OTHER_MARK
from icmref.model import repeats
from icmref.model.notes import UnreadNote
from icmref.support.errors import InputError
from icmref.support.wording import quote

_UNGROUPED = re.compile(r"[0-9]{4,}")
_GROUPED = re.compile(r"[0-9][,.' ][0-9]{3}")
_ONE_GROUP = re.compile(r"[0-9]+ [0-9]{3}")


def read_stacks(text: str, decimal: Mark | None) -> Sheet:
    """The names and chips in a list, with a note of each line that is left out or is read in doubt."""
    lines = _lines(text)
    if not any(line.value for line in lines):
        raise shapes.no_list(lines, "chips")
    signs, doubts = signs_by_row(lines, decimal)
    plain = [line for line in lines if line.row not in signs]
    if not plain:
        line = next(line for line in lines if line.value)
        raise account.two_readings(line.row, line.text, "a title", min(signs[line.row]))
    check_one_number_each(plain, decimal)
    _weigh_numbers(lines, plain, signs, doubts, decimal)

    players = [line for line in lines if line.row not in signs]
    others = [line for line in lines if line.row in signs]
    left_out = [shapes.left_out(line, signs[line.row], players[0], players[-1]) for line in others]
    if len(players) != len(plain):
        check_one_number_each(players, decimal)
    _check_not_alone(players, others)
    stacks = stacks_of(players, decimal)
    if not players[0].is_ranked:
        doubts |= account.doubts_of_names([line.label for line in players], stacks, [line.row for line in players])
    notes = [*account.notes_of(left_out), *account.read_in_doubt(doubts), *_notes_of_asides(players)]
    return _sheet(players, stacks, notes)


def _check_not_alone(players: Sequence[Line], others: Sequence[Line]) -> None:
    """Refuse to leave a number out beside a single player, who shows no shape that the entries share."""
    if sum(line.times for line in players) > 1:
        return
    for line in others:
        if line.value:
            raise account.two_readings(line.row, line.text, "a title", "only one other line holds a stack")


def _lines(text: str) -> list[Line]:
    whole = folded(whole_lines(text))
    has_bare_ranks = _has_bare_ranks(whole)
    return [as_player(line, has_bare_ranks) for line in whole]


def _has_bare_ranks(lines: Sequence[Line]) -> bool:
    """Whether most lines start with a rank or a seat that has no mark, as `3 Ada 5000` does.

    Before a bare number, the ranks must count up from 1. `1 500`, `2 300` could be two numbers too, and is refused.
    """
    texts = [without_bullet(line.text) for line in lines]
    ranks = [rank for rank in map(BARE_RANK.match, texts) if rank]
    numbers = [int(rank["rank"]) for rank in ranks]
    if len(ranks) < 2 or 2 * len(ranks) < len(lines) or max(numbers) > max(len(lines), MOST_SEATS):
        return False
    if not any(chip_counts.is_figure(rank.string[rank.end() :]) for rank in ranks):
        return len(set(numbers)) > 1
    if numbers != list(range(1, len(ranks) + 1)):
        return False
    if not all(chip_counts.is_figure(rank.string) for rank in ranks):
        return True
    if all(_ONE_GROUP.fullmatch(rank.string) and rank.string[rank.end()] != "0" for rank in ranks):
        first = lines[texts.index(ranks[0].string)]
        raise InputError(
            f"row {first.row}: {quote(first.text)} could be one number, or a rank and a stack; "
            "remove the spaces, or pass --columns _,chips"
        )
    return False


def _weigh_numbers(
    lines: Sequence[Line],
    plain: Sequence[Line],
    signs: dict[int, list[str]],
    doubts: dict[int, str],
    decimal: Mark | None,
) -> None:
    """Change the signs and doubts by what the numbers show: a total adds up, as a player seldom does."""
    _doubt_ungrouped_ends(plain, doubts)
    last = next(line for line in reversed(lines) if line.value)
    may_be_a_total = last.row not in signs and labels.mentions_total(last.label) and len(plain) > 1
    if may_be_a_total and _adds_up(last, plain[:-1], decimal):
        signs[last.row] = [WORDING, ADDS_UP]
        plain = plain[:-1]
    for line in lines:
        is_among_them = plain[0].row < line.row < plain[-1].row
        if is_among_them and signs.get(line.row) == [OTHER_MARK] and not shapes.reads_as_no_entry(line):
            del signs[line.row]
            doubts[line.row] = OTHER_MARK
    _mark_total(lines, signs, decimal)


def _mark_total(lines: Sequence[Line], signs: dict[int, list[str]], decimal: Mark | None) -> None:
    """Add a sign to the first number below the players if it is their sum. One called a total must be."""
    players = [line for line in lines if line.row not in signs]
    below = [line for line in lines if line.value and line.row > players[-1].row and line.unit == players[-1].unit]
    total = next((line for line in below if not line.label or labels.mentions_total(line.label)), None)
    if total is None:
        return
    if _adds_up(total, players, decimal):
        signs[total.row] = [*signs[total.row], ADDS_UP]
    elif labels.is_total(total.label) or not total.label:
        # A line above it that has two readings is the likelier cause.
        for line in lines:
            if line.row in signs and line.row < total.row:
                shapes.left_out(line, signs[line.row], players[0], players[-1])
        raise InputError(f"row {total.row}: the total is not the sum of the rows above it; mend or remove the row")


def _adds_up(total: Line, players: Sequence[Line], decimal: Mark | None) -> bool:
    *stacks, value = stacks_of([*players, total], decimal)
    return value == sum(stack * line.times for stack, line in zip(stacks, players, strict=True))


def _doubt_ungrouped_ends(plain: Sequence[Line], doubts: dict[int, str]) -> None:
    """Doubt a first or last line such as `Main Event 2025`, if it alone does not group its thousands."""
    ungrouped = [line for line in plain if _UNGROUPED.fullmatch(line.value)]
    is_at_an_end = len(ungrouped) == 1 and ungrouped[0] in (plain[0], plain[-1])
    if is_at_an_end and sum(bool(_GROUPED.search(line.value)) for line in plain) > 1:
        doubts[ungrouped[0].row] = f"its number, {ungrouped[0].value}, is not written like the others"


def _notes_of_asides(players: Sequence[Line]) -> list[str]:
    for line in players:
        if line.says_each:
            raise InputError(
                f"row {line.row}: {quote(line.text)} is of several players; give each a line, or write 2x500"
            )
    first = next((line for line in players if line.aside), None)
    return [] if first is None else [UnreadNote(f"figures in brackets, such as {quote(first.aside)}, are not read")]


def _sheet(players: Sequence[Line], values: Sequence[Fraction], notes: list[str]) -> Sheet:
    repeats.check_total(sum(line.times for line in players))
    stacks: list[Fraction] = []
    names: list[str] = []
    for line, stack in zip(players, values, strict=True):
        stacks += [stack] * line.times
        names += [line.label] * line.times
    return Sheet(stacks=stacks, names=names, notes=notes)
