"""Writes that are all or nothing."""

import os
import uuid
from collections.abc import Iterable
from pathlib import Path

from icmref.support.errors import InputError
from icmref.support.wording import printable


def _replace(path: Path, pieces: Iterable[bytes]) -> None:
    """Write a new file beside the path, and then move it there."""
    temporary = path.parent / f".{uuid.uuid4().hex}.part"
    path.parent.mkdir(parents=True, exist_ok=True)
    try:
        with open(temporary, "xb") as file:
            file.writelines(pieces)
            file.flush()
            os.fsync(file.fileno())
        os.replace(temporary, path)
    finally:
        temporary.unlink(missing_ok=True)


def write_atomically(path: Path, data: bytes | Iterable[bytes]) -> None:
    """Replace the file in one step, so that a reader or a crash never meets half of it.

    A device or a pipe, such as /dev/null, is written to and stays what it is.
    """
    pieces = [data] if isinstance(data, bytes) else data
    try:
        if path.is_char_device() or path.is_fifo():
            with open(path, "wb") as stream:
                stream.writelines(pieces)
        else:
            _replace(path, pieces)
    except BrokenPipeError:
        raise  # A reader that has had enough is no fault of the input.
    except OSError as error:
        raise InputError(f"cannot write {printable(str(path))}: {error.strerror or error}") from None
