"""Zip files, read in memory under a limit."""

import io
import zipfile
import zlib
from collections.abc import Iterator
from contextlib import contextmanager

from icmref.support.errors import InputError, UnsupportedError
from icmref.support.limits import MAX_BYTES


@contextmanager
def opened(data: bytes) -> Iterator[zipfile.ZipFile]:
    """The archive. Any fault in it, met while it is open, is bad input."""
    try:
        with zipfile.ZipFile(io.BytesIO(data)) as archive:
            yield archive
    except InputError:
        raise
    except (zipfile.BadZipFile, zlib.error, RuntimeError, EOFError, OSError, ValueError) as error:
        raise InputError(f"the zip cannot be read: {error}") from None


def check_size(archive: zipfile.ZipFile, names: list[str]) -> None:
    """Refuse members that unpack to more than the limit. zipfile never returns more than a member declares."""
    members = [archive.getinfo(name) for name in names]
    if sum(member.file_size for member in members) > MAX_BYTES:
        raise UnsupportedError(f"it unpacks to more than {MAX_BYTES // 2**20} MB")
    if any(member.compress_type not in (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED) for member in members):
        raise UnsupportedError("the zip uses an unusual compression; unpack it first")


def member(archive: zipfile.ZipFile, name: str) -> bytes:
    """One member's bytes."""
    check_size(archive, [name])
    with archive.open(name) as file:
        return file.read(MAX_BYTES)
