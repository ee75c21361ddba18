"""The blinds of further hands, as they are typed in --levels: `200/400/50,300/600/75`."""

import re
from fractions import Fraction

from icmref.formats import chip_counts
from icmref.formats.numerals import Mark, is_fragment
from icmref.support.errors import InputError
from icmref.support.wording import quote

_MOST_HANDS = 1000

# Where one list in brackets ends and the next begins, as in a file's `[[200, 400], [300, 600]]`.
_BETWEEN_BRACKETS = re.compile(r"\]\s*,?\s*\[")
# An ante as lobbies write it: `200/400 (50)`, `200/400 ante 50`, `200/400 (ante 50)` and `200/400+50`.
_ANTE_IN_BRACKETS = re.compile(r" ?\((?:ante:? ?)?([^()]*)\)", re.IGNORECASE)
_BEFORE_AN_ANTE = re.compile(r" ?(?:\+|ante:?) ?", re.IGNORECASE)
_SPACED_SIGN = re.compile(r" ?([/xX×-]) ?")
_SPACED_UNIT = re.compile(r" (?=bb)", re.IGNORECASE)
_BETWEEN_SPACED_LEVELS = re.compile(r" ?, | ,?")
_BETWEEN_AMOUNTS = re.compile(r"/|(?<=\w)-")
_REPEAT = re.compile(r"(?P<hands>[0-9]{1,9})[xX×](?P<level>.+)")


def _entries(text: str, decimal: Mark | None) -> list[str]:
    """Each level's text, parted by the strongest separator: brackets, semicolons, spaces and then commas."""
    text = " ".join(text.split())
    if text.startswith("[") and "/" not in text:
        return [entry.replace(",", "/") for entry in _BETWEEN_BRACKETS.split(text.strip("[] "))]
    text = _BEFORE_AN_ANTE.sub("/", _ANTE_IN_BRACKETS.sub(r"/\1", text.strip("[],; ")))
    text = _SPACED_UNIT.sub("", _SPACED_SIGN.sub(r"\1", text))
    if ";" in text:
        # In `200,400; 300,600` the commas are those of --blinds.
        commas_part_amounts = not _BETWEEN_AMOUNTS.search(text)
        return (text.replace(",", "/") if commas_part_amounts else text).split(";")
    if " " in text:
        return _BETWEEN_SPACED_LEVELS.split(text)
    return [text] if decimal == "," else text.split(",")


def _level(entry: str, number: int, decimal: Mark | None) -> list[Fraction]:
    cells = [cell.strip() for cell in _BETWEEN_AMOUNTS.split(entry)]
    if len(cells) not in (2, 3) or any(map(is_fragment, cells)):
        raise InputError(
            f"--levels: {quote(entry)} is not small/big or small/big/ante; write 200/400/50,300/600/75, "
            'or with semicolons if the amounts have commas, as in "500/1,000; 1,000/2,000"'
        )
    return chip_counts.read(cells, lambda index: f"amount {index + 1} of level {number}", decimal, likely=".")


def read_levels(text: str, decimal: Mark | None) -> list[list[Fraction]]:
    """The blinds and any ante of each further hand. `3x200/400` is three hands, and the word none is no levels."""
    if text.strip().lower() == "none":
        return []
    levels: list[list[Fraction]] = []
    for entry in map(str.strip, _entries(text, decimal)):
        repeat = _REPEAT.fullmatch(entry)
        hands = int(repeat["hands"]) if repeat else 1
        if not 1 <= hands <= _MOST_HANDS - len(levels):
            raise InputError(f"--levels takes 1 to {_MOST_HANDS:,} hands; a count comes first, as in 3x200/400")
        levels += [_level(repeat["level"] if repeat else entry, len(levels) + 1, decimal)] * hands
    return levels
