"""Tells a JSON Lines file of cases from any other by its first lines, and streams it."""

import os
import re
from collections.abc import Iterator
from contextlib import ExitStack
from itertools import chain
from typing import IO, TypeAlias

from icmref.formats import files
from icmref.support.errors import UnsupportedError
from icmref.support.limits import MAX_BYTES

# A whole file of another kind, or each case's line number, the bytes read so far, and the line.
Contents: TypeAlias = bytes | Iterator[tuple[int, int, bytes]]

_BLANK_LINES = 10
_OBJECT = re.compile(rb"(?:\xef\xbb\xbf)?\s*\{.*\}\s*", re.DOTALL)


def _stream(head: list[bytes], file: IO[bytes], closing: ExitStack) -> Iterator[tuple[int, int, bytes]]:
    done = 0
    with closing:
        for number, line in enumerate(chain(head, iter(lambda: file.readline(MAX_BYTES + 1), b"")), 1):
            if len(line) > MAX_BYTES:
                raise UnsupportedError(f"line {number} is longer than {MAX_BYTES // 2**20} MB")
            done += len(line)
            if line.strip():
                yield number, done, line


def sniff(source: str) -> Contents | None:
    """The source's contents, read only once so that it may be a pipe. None for a folder."""
    if source != "-" and os.path.isdir(source):
        return None
    with ExitStack() as stack:
        file = stack.enter_context(files.opened(source))
        head: list[bytes] = []
        while len(head) < 2 or (head[-1].isspace() and len(head) < _BLANK_LINES):
            head.append(file.readline(MAX_BYTES + 1))
            files.check_size(source, len(head[-1]))
        named = source.lower().endswith((".jsonl", ".ndjson")) and head[0].strip()
        if named or (_OBJECT.fullmatch(head[0]) and (head[-1].strip() or b'"input"' in head[0])):
            return _stream(head, file, stack.pop_all())
        return files.read_rest(source, file, b"".join(head))
