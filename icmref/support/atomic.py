"""Writes that are all or nothing."""

import os
import uuid
from collections.abc import Iterable
from pathlib import Path

from icmref.support.errors import InputError
from icmref.support.wording import printable


def write_atomically(path: Path, data: bytes | Iterable[bytes]) -> None:
    """Replace the file in one step, so that a reader or a crash never meets half of it."""
    temporary = path.parent / f".{uuid.uuid4().hex}.part"
    try:
        path.parent.mkdir(parents=True, exist_ok=True)
        try:
            with open(temporary, "xb") as file:
                file.writelines([data] if isinstance(data, bytes) else data)
                file.flush()
                os.fsync(file.fileno())
            os.replace(temporary, path)
        finally:
            temporary.unlink(missing_ok=True)
    except OSError as error:
        raise InputError(f"cannot write {printable(str(path))}: {error.strerror or error}") from None
