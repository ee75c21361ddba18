"""The keys of a question that is given as a mapping."""

from collections.abc import Collection, Mapping
from typing import Any

from icmref.model import frames
from icmref.support.errors import InputError, UnsupportedError
from icmref.support.wording import quote

# Of tables, spots and cases that users store. One without a `version` is in version 1.
VERSION = 1


def _check_version(version: object) -> None:
    if str(version) not in (f"{VERSION}", f"{VERSION}.0"):
        raise UnsupportedError(f"it is not in format version {VERSION}; a newer icmref may read it")


def fields(document: object, required: Collection[str], optional: Collection[str] = ()) -> dict[str, Any]:
    """The document's keys and values. An unknown key is refused, since ignoring it could change the answer."""
    known = [*required, *optional]
    document = frames.as_filled_mapping(document, "the Series")
    if not isinstance(document, Mapping):
        raise InputError(f"expected an object with {', '.join(required or known[:2])}")
    # Looked at first, since a later version may well have other keys.
    if "version" in known and document.get("version") is not None:
        _check_version(document["version"])
    for key in document:
        if key not in known:
            raise InputError(f"unknown key {quote(str(key))}; the keys are {', '.join(known)}")
    present = {key: value for key, value in document.items() if value is not None}
    for key in required:
        if key not in present:
            raise InputError(f"{quote(key)} is missing")
    return present
