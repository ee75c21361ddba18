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

# UTF-32's little-endian mark begins with UTF-16's, so it comes first.
_MARKS = (
    (codecs.BOM_UTF32_LE, "utf-32"),
    (codecs.BOM_UTF32_BE, "utf-32"),
    (codecs.BOM_UTF16_LE, "utf-16"),
    (codecs.BOM_UTF16_BE, "utf-16"),
    (codecs.BOM_UTF8, "utf-8-sig"),
)
_SNIFFED_BYTES = 200


def label(source: str | Path) -> str:
    """How messages name this file."""
    return "standard input" if source == "-" else printable(str(source))


@contextmanager
def opened(source: str | Path) -> Iterator[IO[bytes]]:
    """A file, or standard input for "-". A failure to open or read it is bad input."""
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
        raise UnsupportedError(f"{label(source)}: larger than {MAX_BYTES // 2**20} MB")


def read_rest(source: str | Path, file: IO[bytes], head: bytes = b"") -> bytes:
    """The whole of an open file, of which `head` has been read already."""
    rest = file.read(max(0, MAX_BYTES + 1 - len(head)))
    check_size(source, len(head) + len(rest))
    return head + rest


def read_bytes(source: str | Path) -> bytes:
    """A whole file, or standard input for "-"."""
    with opened(source) as file:
        return read_rest(source, file)


def decode(data: bytes) -> str:
    """Text from UTF-8, UTF-16, UTF-32 or Windows-1252, with every kind of line end as a newline."""
    encodings = [encoding for mark, encoding in _MARKS if data.startswith(mark)][:1] or ["utf-8", "cp1252"]
    head = data[:_SNIFFED_BYTES]
    if len(encodings) > 1 and head.count(0) * 4 > len(head):
        encodings = ["utf-16-le" if head[1::2].count(0) > head[::2].count(0) else "utf-16-be"]
    for encoding in encodings:
        try:
            text = data.decode(encoding)
        except UnicodeDecodeError:
            continue
        if "\0" not in text:
            return text.lstrip("\ufeff").rstrip("\x1a").replace("\r\n", "\n").replace("\r", "\n")
    raise InputError("not text in UTF-8, UTF-16 or Windows-1252; save it as CSV")


@contextmanager
def named(source: str | Path) -> Iterator[None]:
    """Put the file's name in front of any InputError."""
    try:
        yield
    except InputError as error:
        raise type(error)(f"{label(source)}{',' if str(error).startswith('row ') else ':'} {error}") from None


def read_text(source: str | Path) -> str:
    """A whole file as text."""
    data = read_bytes(source)
    with named(source):
        return decode(data)
