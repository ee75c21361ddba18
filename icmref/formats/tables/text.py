"""The sheet in a text that is a table with named columns, a pasted list, or one of those above or below its prizes."""

import re
from dataclasses import replace
from itertools import islice

from icmref.formats import lists
from icmref.formats.numerals import Mark
from icmref.formats.sheet import Hints, Sheet
from icmref.formats.tables import account, pasted_prizes, pasted_stacks, sections, shapes
from icmref.formats.tables.delimited import read_delimited
from icmref.formats.tables.header import find_header
from icmref.formats.tables.lines import as_player, whole_lines
from icmref.support.errors import InputError

# One letter may be the k of `4k`, and two may be a unit. Any others make a word.
_WORD = re.compile(r"(?!bbs?\b|bn\b)\b[^\W\d_]{2}|[^\W\d_]{4}|[0-9](?:st|nd|rd|th)", re.IGNORECASE)
# Where one line holds several prizes, each starts with a place that is marked as one: `1st`, `2nd-3rd` or `4)`.
_BEFORE_A_PLACE = re.compile(
    r"""
    (?<! [-–\s] ) (?<! \bto ) (?: \s*[,;/|]\s* | \s+ )
    (?= [0-9]{1,7} (?: [-–] [0-9]{1,7} )? (?: st | nd | rd | th | \)\s | \.\s | :\s ) )
    """,
    re.IGNORECASE | re.VERBOSE,
)
_STACKS_IN_A_LINE = re.compile(
    r"^[ *]{0,4}(?:stacks|chips|chip counts)\**[:,;\t]\** *(?P<list>[^0-9\n]{0,4}[0-9].*)$",
    re.IGNORECASE | re.MULTILINE,
)
_FIRST_PLACE = re.compile(r"\s*1(?:st|[.):]\s)", re.IGNORECASE)


def read(text: str, hints: Hints, needed: str) -> Sheet:
    """The sheet in the text. `needed` is the column that the caller is after: "chips" or "prize"."""
    if needed == "prize":
        return read_delimited(text, hints, needed) or _listed_prizes(text, hints.decimal)
    parts = None if hints.columns or _has_a_prize_column(text) else sections.split(text)
    if parts is None:
        return read_delimited(text, hints, needed) or _listed_stacks(text, hints.decimal)

    players = read_delimited(parts.players, hints, needed) or _listed_stacks(parts.players, hints.decimal)
    if players.payouts:
        raise InputError(f"row {parts.first_row} starts a list of prizes, and the table has a prize column; keep one")
    sheet = players.with_payouts_of(read(parts.prizes, hints, "prize"))
    rows = f"rows {parts.first_row} to {parts.last_row}"
    if parts.first_row == parts.last_row:
        rows = f"row {parts.first_row}"
    return replace(sheet, notes=[f"read the prizes from {rows}", *sheet.notes])


def typed_prizes(flag: str, decimal: Mark | None) -> Sheet:
    """The prizes in a flag, which may be a plain list, or have its places as a pasted one does."""
    if _FIRST_PLACE.match(flag):
        return _listed_prizes(flag, decimal)
    return _plain_prizes(flag, "--payouts", decimal)


def _has_a_prize_column(text: str) -> bool:
    header = find_header(text, "chips")
    return header is not None and "prize" in header.positions


def _is_one_line(text: str) -> bool:
    return "\n" not in text.strip()


def _listed_stacks(text: str, decimal: Mark | None) -> Sheet:
    if _is_one_line(text) and not _WORD.search(text):
        stacks = lists.read_stacks(text, "the list", "stack", decimal)
        return Sheet(stacks=stacks, notes=lists.warnings(text, "the list", decimal))
    named = list(islice(_STACKS_IN_A_LINE.finditer(text), 2))
    if len(named) == 1 and not sections.is_one_number(named[0]["list"]) and not _WORD.search(named[0]["list"]):
        return _stacks_in_a_line(text, named[0], decimal)
    return pasted_stacks.read_stacks(text, decimal)


def _stacks_in_a_line(text: str, found: re.Match[str], decimal: Mark | None) -> Sheet:
    """The stacks in a line such as `Stacks: 5000, 3000, 2000`. Any other line is a title or a footer, or is refused."""
    row = text.count("\n", 0, found.start()) + 1
    lines = [as_player(line, has_bare_ranks=False) for line in whole_lines(text)]
    own = next(line for line in lines if line.row == row)
    left_out = []
    for line in lines:
        if line is not own:
            signs = ["it is outside the list of stacks"]
            if line.block != own.block and not line.value:
                signs.append(account.APART)
            left_out.append(shapes.left_out(line, signs, own, own))
    sheet = _listed_stacks(found["list"], decimal)
    return replace(sheet, notes=[*sheet.notes, *account.notes_of(left_out)])


def _listed_prizes(text: str, decimal: Mark | None) -> Sheet:
    if _is_one_line(text) and _FIRST_PLACE.match(text):
        text = _BEFORE_A_PLACE.sub("\n", text.strip().rstrip(",;."))
    elif _is_one_line(text) and not _WORD.search(text):
        return _plain_prizes(text, "the list", decimal)
    return pasted_prizes.read_prizes(text, decimal)


def _plain_prizes(text: str, name: str, decimal: Mark | None) -> Sheet:
    payouts = lists.read_amounts(text, name, "payout", decimal)
    notes = lists.warnings(text, name, decimal, should_fall=True)
    return Sheet(stacks=(), payouts=payouts, percent_payouts="%" in text, notes=notes)
