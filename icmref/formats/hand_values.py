"""A push/fold calculator's claim for each hand, from a table of text or from JSON."""

import re
from collections.abc import Sequence
from fractions import Fraction

from icmref.formats import exact_json, files
from icmref.formats.columns import claims_in
from icmref.formats.hand_layouts import find_entries
from icmref.formats.lists import BLANKS
from icmref.formats.numerals import Column, Mark
from icmref.support.errors import InputError, UnsupportedError
from icmref.support.wording import quote

# Every combo on a line of its own, with room to spare. No line may have more characters than this either.
_MAX_LINES = 3000
_MAX_CHARACTERS = 1_000_000

# A line without one is empty, or is a rule.
_LETTER_OR_DIGIT = re.compile(r"\w")


def read_hand_values(source: str, of: str, decimal: Mark | None, ceiling: Sequence[Fraction]) -> dict[str, object]:
    """Each hand's claim in this file, as text.

    `of` is the quantity to take where a hand has several: "push", "fold" or "difference". `ceiling` is the prizes or
    the chips, which show that 44,296 is no number of thousands.
    """
    text = files.read_text(source)
    with files.named(source):
        if len(text) > _MAX_CHARACTERS:
            raise UnsupportedError(f"a table of hands has at most {_MAX_CHARACTERS:,} characters")
        if text.lstrip().startswith("{"):
            return _from_json(text, of)
        return _from_table(text, of, decimal, ceiling)


def _from_json(text: str, of: str) -> dict[str, object]:
    """The claims in an object that maps hands to values, or in a `pushfold` result."""
    document = exact_json.unwrapped(exact_json.loads(text), "hands")
    if not isinstance(document, dict):
        raise InputError('"hands" must map hands to values')
    claims: dict[str, object] = {}
    for hand, value in document.items():
        if not isinstance(value, dict):
            claims[hand] = value
        elif of in value:
            claims[hand] = value[of]
        else:
            raise InputError(f"{quote(hand)} has no {of}; --of names what is claimed")
    return claims


def _from_table(text: str, of: str, decimal: Mark | None, ceiling: Sequence[Fraction]) -> dict[str, object]:
    """The claims in rows or in a grid. A hand whose cell is blank has none."""
    lines = {number: line for number, line in enumerate(text.split("\n"), 1) if _LETTER_OR_DIGIT.search(line)}
    if len(lines) > _MAX_LINES or any(len(line) > _MAX_LINES for line in lines.values()):
        raise UnsupportedError(f"a table of hands has at most {_MAX_LINES:,} rows, and as many characters in each")
    entries = [entry for entry in find_entries(lines, of) if entry.text not in BLANKS]
    if not entries:
        raise InputError("it holds no values")

    def place(index: int) -> str:
        return f"row {entries[index].row}, {entries[index].hand}"

    column = Column.parse([entry.text for entry in entries], place, decimal)
    claims: dict[str, object] = {}
    for entry, claim in zip(entries, claims_in(column, ".", ceiling), strict=True):
        if entry.hand in claims:
            raise InputError(f"row {entry.row}: {entry.hand} is listed twice")
        claims[entry.hand] = claim
    return claims
