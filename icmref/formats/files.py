"""Files as bytes, and as text in any common encoding."""

import codecs
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import IO

from icmref.support.errors import InputError, UnsupportedError
from icmref.support.limits import MAX_BYTES
from icmref.support.wording import printable

# The limit on a file's size, as messages give it.
SIZE_LIMIT = f"{MAX_BYTES // 2**20} MB"

# UTF-32's little-endian mark begins with UTF-16's, so it comes first.
_BYTE_ORDER_MARKS = (
    (codecs.BOM_UTF32_LE, "utf-32"),
    (codecs.BOM_UTF32_BE, "utf-32"),
    (codecs.BOM_UTF16_LE, "utf-16"),
    (codecs.BOM_UTF16_BE, "utf-16"),
    (codecs.BOM_UTF8, "utf-8-sig"),
)
# UTF-16 without a mark is known by its first bytes. Latin text makes half of them zero, and other encodings none.
_SNIFFED_BYTES = 200
_UTF16_SHARE_OF_ZEROS = 0.25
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


def _likely_encodings(data: bytes) -> list[str]:
    """The encodings to try, in order."""
    for mark, encoding in _BYTE_ORDER_MARKS:
        if data.startswith(mark):
            return [encoding]
    head = data[:_SNIFFED_BYTES]
    if head.count(0) > _UTF16_SHARE_OF_ZEROS * len(head):
        zeros_first = head[0::2].count(0)
        zeros_second = head[1::2].count(0)
        return ["utf-16-le" if zeros_second > zeros_first else "utf-16-be"]
    return ["utf-8", "cp1252"]


def decode(data: bytes) -> str:
    """The text in UTF-8, UTF-16, UTF-32 or Windows-1252 bytes, with every kind of line end as a newline."""
    for encoding in _likely_encodings(data):
        try:
            text = data.decode(encoding)
        except UnicodeDecodeError:
            continue
        if "\0" in text:
            continue  # Binary data often decodes without an error.
        text = text.lstrip("\ufeff").rstrip(_END_OF_FILE)
        return text.replace("\r\n", "\n").replace("\r", "\n")
    raise InputError("not text in UTF-8, UTF-16 or Windows-1252; save it as CSV")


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
