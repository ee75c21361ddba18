"""Lines from another program: which of them are replies, and what those hold."""

import re
from typing import Any

from icmref.conformance.checker.judging import REPLY_KEYS, Kind
from icmref.formats import exact_json, files
from icmref.protocol.messages import brief
from icmref.support.errors import InputError

# Single quotes count too, so that a printed Python dict is reported as malformed instead of being waited on.
_MENTIONS_A_REPLY_KEY = re.compile(rf"""\s*\{{.*["'](?:{"|".join(REPLY_KEYS)})["']\s*:""".encode())
# How C, Go and Rust print what JSON has no word for.
_NOT_FINITE = re.compile(
    r"""
    (?<=[\[,:\s])                                # where a value starts
    [+-]? (?: nan(?:\(\w*\))? | inf | infinity)  # as in -nan(ind) or +Inf
    (?=[\],}\s])                                 # where a value ends
    """,
    re.IGNORECASE | re.VERBOSE,
)


class NoReplyError(Exception):
    """The program gave no usable reply, and has been stopped."""

    def __init__(self, kind: Kind, detail: str) -> None:
        super().__init__(detail)
        self.kind: Kind = kind


def is_reply(line: bytes) -> bool:
    """Whether a line is meant as a reply, be it a malformed one."""
    if not _MENTIONS_A_REPLY_KEY.match(line):
        return False
    if line.startswith(b'{"id"'):  # Nearly every reply, which is then parsed only once.
        return True
    try:
        document = exact_json.loads(files.decode_output(line))
    except InputError:
        return True
    # A structured log may have such a key deeper down.
    return any(key in document for key in REPLY_KEYS)


def _loads_leniently(line: str) -> Any:
    try:
        return exact_json.loads(line)
    except InputError:
        return exact_json.loads(_NOT_FINITE.sub("NaN", line))


def parse_reply(line: str) -> dict[str, Any]:
    """A reply's object, in which `nan` and its like count as numbers that are not finite."""
    try:
        reply = _loads_leniently(line)
    except InputError as error:
        raise NoReplyError("malformed reply", f"{error}: {brief(line.strip())}") from None
    if not isinstance(reply, dict):
        raise NoReplyError("malformed reply", f"not an object: {brief(line.strip())}")
    return reply
