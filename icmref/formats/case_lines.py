"""Telling a JSON Lines file of cases from any other by its first lines, and streaming it."""

import os
import re
from collections.abc import Iterator, Sequence
from contextlib import ExitStack
from itertools import chain
from typing import IO, NamedTuple, TypeAlias

from icmref.formats import files
from icmref.support.errors import UnsupportedError
from icmref.support.limits import MAX_BYTES


class CaseLine(NamedTuple):
    """A line that holds a case, with its number from 1 and how much of the file has been read, for progress."""

    number: int
    bytes_read: int
    line: bytes


# The lines of a file of cases, or the whole of a file of another kind.
Contents: TypeAlias = bytes | Iterator[CaseLine]

SUFFIXES = (".jsonl", ".ndjson")
# A second case is sought in this many lines, so that a file of blank lines is not held in memory.
_MAX_HEAD_LINES = 10
_ONE_OBJECT = re.compile(
    rb"""
    (?: \xef\xbb\xbf )?   # UTF-8's byte-order mark
    \s* \{ .* \} \s*
    """,
    re.DOTALL | re.VERBOSE,
)
# Open Hand History may have an object on each line too, and those are hands.
_OPEN_HAND_HISTORY = re.compile(rb'[^{]*\{\s*"ohh"\s*:')


def sniff(source: str) -> Contents | None:
    """The source's contents, read only once so that it may be a pipe, or None for a folder."""
    if source != "-" and os.path.isdir(source):
        return None
    with ExitStack() as stack:
        file = stack.enter_context(files.opened(source))
        head = _read_head(source, file)
        if _holds_cases(source, head):
            return _stream(head, file, closing=stack.pop_all())
        return files.read_rest(source, file, b"".join(head))


def _read_line(file: IO[bytes]) -> bytes:
    """The next line, cut one byte past the limit so that a longer one shows. It is empty at the end of the file."""
    return file.readline(MAX_BYTES + 1)


def _read_head(source: str, file: IO[bytes]) -> list[bytes]:
    """The first line, and those after it down to the next that is not blank."""
    head: list[bytes] = []
    while len(head) < _MAX_HEAD_LINES:
        line = _read_line(file)
        files.check_size(source, len(line))
        head.append(line)
        if len(head) > 1 and not line.isspace():
            break
    return head


def _holds_cases(source: str, head: Sequence[bytes]) -> bool:
    """Whether a file with this name and these first lines is JSON Lines."""
    first = head[0]
    if source.lower().endswith(SUFFIXES) and first.strip():
        return True
    if not _ONE_OBJECT.fullmatch(first) or _OPEN_HAND_HISTORY.match(first):
        return False
    # One object alone is a table or a spot, unless it has the `input` of a protocol case.
    more_follows = bool(head[-1].strip())
    return more_follows or b'"input"' in first


def _stream(head: Sequence[bytes], file: IO[bytes], closing: ExitStack) -> Iterator[CaseLine]:
    """The lines that are not blank, from the head and then from the rest of the file, which is closed at the end."""
    rest = iter(lambda: _read_line(file), b"")
    bytes_read = 0
    with closing:
        for number, line in enumerate(chain(head, rest), 1):
            if len(line) > MAX_BYTES:
                raise UnsupportedError(f"line {number} is longer than {files.SIZE_LIMIT}")
            bytes_read += len(line)
            if line.strip():
                yield CaseLine(number, bytes_read, line)
