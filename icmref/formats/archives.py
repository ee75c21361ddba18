"""Zip files, read in memory under a limit."""

import io
import zipfile
import zlib
from collections.abc import Iterator
from contextlib import contextmanager

from icmref.formats.files import SIZE_LIMIT
from icmref.support.errors import InputError, UnsupportedError
from icmref.support.limits import MAX_BYTES

# zipfile unpacks these in bounded steps. With bzip2 or LZMA, one step can fill the memory.
_SAFE_COMPRESSIONS = (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED)
# What zipfile raises for an archive that is damaged, cut short or encrypted.
_ZIP_ERRORS = (zipfile.BadZipFile, zlib.error, RuntimeError, EOFError, OSError, ValueError)


@contextmanager
def _faults_as_bad_input() -> Iterator[None]:
    try:
        yield
    except _ZIP_ERRORS as error:
        raise InputError(f"the zip cannot be read: {error}") from None


def opened(data: bytes) -> zipfile.ZipFile:
    """The archive in these bytes. It holds no file open, so it need not be closed."""
    with _faults_as_bad_input():
        return zipfile.ZipFile(io.BytesIO(data))


def check_size(archive: zipfile.ZipFile, names: list[str]) -> None:
    """Refuse members that unpack to more than the limit. zipfile never returns more than a member declares."""
    members = [archive.getinfo(name) for name in names]
    if sum(member.file_size for member in members) > MAX_BYTES:
        raise UnsupportedError(f"it unpacks to more than {SIZE_LIMIT}")
    if any(member.compress_type not in _SAFE_COMPRESSIONS for member in members):
        raise UnsupportedError("the zip uses an unusual compression; unpack it first")


def member(archive: zipfile.ZipFile, name: str) -> bytes:
    """The unpacked bytes of the member with this name."""
    check_size(archive, [name])
    with _faults_as_bad_input(), archive.open(name) as file:
        return file.read(MAX_BYTES)
