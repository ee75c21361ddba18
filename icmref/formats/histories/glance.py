"""What is done to every file before the readers of hands are loaded, which takes longer than reading a table does."""

import re

from icmref.formats import files

# A history shows what it is within this many characters, so a table of a million rows is not searched to its end.
OPENING = 50_000

# Every history and summary has one of these. So do some tables, which only costs them the loading.
_WORDS = re.compile(r'hand|game|tournament|button|folds|starting_stacks|"ohh"|<', re.IGNORECASE)
_ZIP_SIGNATURE = b"PK\x03\x04"
_OLD_PARTYPOKER = b"***** Hand History for Game "


def is_zip(data: bytes) -> bool:
    """Whether these bytes start as a zip does."""
    return data.startswith(_ZIP_SIGNATURE)


def may_be_history(text: str) -> bool:
    """Whether the text is worth showing to the readers of hands and summaries."""
    return _WORDS.search(text, 0, OPENING) is not None


def decode(data: bytes) -> str:
    """The text of a file. partypoker's old client writes a zero after each hand, which would make it no text."""
    return files.decode(data.replace(b"\0", b"") if _OLD_PARTYPOKER in data else data)
