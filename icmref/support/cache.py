"""Exact tables and solved games: made on first need, kept in the user's cache folder, and trusted only by digest."""

import os
import threading
from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass, field
from hashlib import sha256
from math import prod
from pathlib import Path

import numpy as np
import platformdirs
from numpy.typing import NDArray

from icmref.support import progress
from icmref.support.atomic import write_atomically
from icmref.support.errors import InputError

Counts = NDArray[np.uint32]

# Little-endian on every machine, so that a table has one digest.
_STORED = np.dtype("<u4")
_DIGEST_IN_NAME = 12


def folder() -> Path:
    """Where the tables are kept."""
    return Path(os.environ.get("ICMREF_CACHE") or platformdirs.user_cache_path("icmref", appauthor=False))


def _keep(path: Path, data: bytes, what: str) -> None:
    try:
        write_atomically(path, data)
    except InputError as error:
        progress.remark(f"The {what} was not kept ({error}); set ICMREF_CACHE to a writable folder.")


def solved_once(name: str, question: str, solve: Callable[[], bytes]) -> bytes:
    """What `solve` gives for this question, from its file if that is sound.

    No digest is known beforehand, so the file opens with that of the question and the answer together. A file that is
    damaged, or is another question's, is then solved again.
    """
    asked = sha256(question.encode())
    path = folder() / f"{name}-{asked.hexdigest()[: 2 * _DIGEST_IN_NAME]}.bin"

    def sealed(answer: bytes) -> bytes:
        return sha256(asked.digest() + answer).digest() + answer

    with suppress(OSError):
        stored = path.read_bytes()
        if stored == sealed(stored[asked.digest_size :]):
            return stored[asked.digest_size :]
    answer = solve()
    _keep(path, sealed(answer), f"solved {name}")
    return answer


@dataclass
class Stored:
    """One table. Its file is the bare counts, and `seconds` is roughly what building it takes."""

    name: str
    digest: str
    shape: tuple[int, ...]
    make: Callable[[], Counts]
    seconds: float
    _counts: Counts | None = None
    _lock: threading.Lock = field(default_factory=threading.Lock)

    @property
    def path(self) -> Path:
        return folder() / f"{self.name}-{self.digest[:_DIGEST_IN_NAME]}.u32"

    def at_hand(self) -> bool:
        """Whether it is likely to need no build."""
        return self._counts is not None or os.path.isfile(self.path)

    def _read(self) -> bytes | None:
        """The stored bytes, or None if they are missing or damaged."""
        size = prod(self.shape) * _STORED.itemsize
        try:
            with open(self.path, "rb") as file:
                data = file.read(size + 1)  # One byte more shows a file that is too long.
        except OSError:
            return None
        return data if sha256(data).hexdigest() == self.digest else None

    def _build(self) -> bytes:
        """Build and store the table. Two processes may both do so, and each then writes the same bytes."""
        data = self.make().astype(_STORED).tobytes()
        if sha256(data).hexdigest() != self.digest:
            raise ArithmeticError(f"the {self.name} table was built wrongly: its digest does not match")
        _keep(self.path, data, f"{self.name} table")
        return data

    def counts(self) -> Counts:
        """The table, which is read or built on the first call."""
        with self._lock:
            if self._counts is None:
                stored = np.frombuffer(self._read() or self._build(), _STORED)
                self._counts = stored.astype(np.uint32, copy=False).reshape(self.shape)
            return self._counts
