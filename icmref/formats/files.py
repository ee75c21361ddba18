"""Files as bytes, and the one place where bytes from outside become text."""

import sys
from collections.abc import Iterator
from contextlib import contextmanager
from functools import lru_cache
from pathlib import Path
from typing import IO

from icmref.support.errors import InputError, UnsupportedError
from icmref.support.limits import MAX_BYTES
from icmref.support.wording import printable

# The limit on a file's size, as messages give it.
SIZE_LIMIT = f"{MAX_BYTES // 2**20} MB"

# All that chardet may choose among. Given a free choice, it takes a short list of names for any of a dozen code pages.
_ENCODINGS = ("ascii", "utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "utf-32", "cp1252")
# The bytes from 0 to 16 are left out, but for white space, since UTF-16 and UTF-32 are known by them.
_PLAIN_BYTES = b"\t\n\v\f\r" + bytes(range(17, 128))
_PLAIN_AS_ONE_LETTER = bytes.maketrans(_PLAIN_BYTES, b"a" * len(_PLAIN_BYTES))
# chardet looks for UTF-16 without a byte order mark only in this many bytes or more.
_LEAST_EVIDENCE = 10
# The answers for samples of up to this many bytes are remembered. Longer ones would hold too much memory.
_LONGEST_REMEMBERED = 4096
_NOT_TEXT = "not text in UTF-8, UTF-16 or Windows-1252; save it as CSV"
# Some programs for DOS and Windows end a file with this character.
_END_OF_FILE = "\x1a"


def label(source: str | Path) -> str:
    """The name by which messages call this file."""
    return "standard input" if source == "-" else printable(str(source))


@contextmanager
def opened(source: str | Path) -> Iterator[IO[bytes]]:
    """Open a file, or standard input for "-". A failure to open or read it is bad input."""
    try:
        if source != "-":
            with open(source, "rb") as file:
                yield file
        elif sys.stdin is None:
            raise OSError("it is closed")
        else:
            yield sys.stdin.buffer
    except OSError as error:
        raise InputError(f"{label(source)}: {error.strerror or error}") from None


def check_size(source: str | Path, size: int) -> None:
    """Refuse a file of which more than the limit has been read."""
    if size > MAX_BYTES:
        raise UnsupportedError(f"{label(source)}: larger than {SIZE_LIMIT}")


def read_rest(source: str | Path, file: IO[bytes], head: bytes = b"") -> bytes:
    """The whole of an open file, of which `head` has been read already."""
    # One byte past the limit is enough to show that the file is too large.
    rest = file.read(max(0, MAX_BYTES + 1 - len(head)))
    check_size(source, len(head) + len(rest))
    return head + rest


def read_bytes(source: str | Path) -> bytes:
    """The bytes of a whole file, or of standard input for "-"."""
    with opened(source) as file:
        return read_rest(source, file)


def _as_prose(data: bytes) -> bytes:
    """Bytes in the same encoding that look like what chardet is made for: letters, and enough of them.

    It would take a list that starts with "BMW" or "OTTO" for a picture or a font, and UTF-16 digits for Chinese in the
    other byte order. Which ASCII character a byte is says nothing of the encoding, so no evidence is lost.
    """
    letters = data.translate(_PLAIN_AS_ONE_LETTER)
    return letters * _LEAST_EVIDENCE if len(letters) < _LEAST_EVIDENCE else letters


def _encoding_of(prose: bytes) -> str | None:
    """The encoding that chardet finds, or None for binary data."""
    import chardet

    # By default it looks only at the start, and the first accent may be in the last row.
    return chardet.detect(prose, max_bytes=MAX_BYTES, include_encodings=_ENCODINGS, compat_names=False)["encoding"]


# A file of cases is decoded line by line, and as prose most of its lines are alike.
_remembered_encoding_of = lru_cache(maxsize=1024)(_encoding_of)


def decode(data: bytes) -> str:
    """The text in UTF-8, UTF-16, UTF-32 or Windows-1252 bytes, with every kind of line end as a newline."""
    encoding_of = _remembered_encoding_of if len(data) <= _LONGEST_REMEMBERED else _encoding_of
    encoding = encoding_of(_as_prose(data))
    if encoding is None:
        raise InputError(_NOT_TEXT)
    try:
        text = data.decode(encoding)
    except UnicodeDecodeError:
        raise InputError(_NOT_TEXT) from None
    if "\0" in text:  # Binary data often decodes without an error.
        raise InputError(_NOT_TEXT)
    text = text.lstrip("\ufeff").rstrip(_END_OF_FILE)
    return text.replace("\r\n", "\n").replace("\r", "\n")


def decode_request(line: bytes) -> str:
    """The text of a line of the protocol, which is always UTF-8."""
    try:
        return line.decode("utf-8-sig")
    except UnicodeDecodeError:
        raise InputError("the line is not UTF-8") from None


def decode_output(data: bytes) -> str:
    """What a program has printed, which may be cut anywhere, with a mark in place of whatever is not UTF-8."""
    return data.decode(errors="replace")


@contextmanager
def named(source: str | Path) -> Iterator[None]:
    """Put the file's name in front of any InputError: `table.csv: it is empty`, or `table.csv, row 4: ...`."""
    try:
        yield
    except InputError as error:
        joint = "," if str(error).startswith("row ") else ":"
        raise type(error)(f"{label(source)}{joint} {error}") from None


def read_text(source: str | Path) -> str:
    """The text of a whole file, or of standard input for "-"."""
    data = read_bytes(source)
    with named(source):
        return decode(data)
