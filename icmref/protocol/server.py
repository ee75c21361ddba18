"""JSON Lines: one reply for each request, whatever the request holds."""

from collections.abc import Iterator
from typing import IO, Any

from icmref.formats import exact_json, files
from icmref.protocol.operation import Side
from icmref.protocol.registry import perform
from icmref.support.errors import InputError, UnsupportedError
from icmref.support.limits import MAX_BYTES

_MEGABYTE = 2**20


def _decoded(line: bytes) -> Any:
    """The JSON document on a line."""
    if len(line) > MAX_BYTES:
        raise InputError(f"the line is longer than {MAX_BYTES // _MEGABYTE} MB")
    return exact_json.loads(files.decode_request(line))


def _is_request(document: object) -> bool:
    # A JSON number is read as a subclass of str, and is no op.
    return isinstance(document, dict) and type(document.get("op")) is str and "input" in document


def reply(line: bytes, side: Side) -> dict[str, Any]:
    """The reply to one line. Its id is null if the line is too broken to show one."""
    identifier = None
    try:
        request = _decoded(line)
        if isinstance(request, dict):
            identifier = request.get("id")
        if not _is_request(request):
            raise InputError('a request is an object with "id", "op" and "input"')
        return {"id": identifier, "result": perform(request["op"], request["input"], side)}
    except UnsupportedError as error:
        return {"id": identifier, "unsupported": str(error)}
    except InputError as error:
        return {"id": identifier, "rejected": str(error)}


def _skip_rest_of_line(requests: IO[bytes]) -> None:
    while piece := requests.readline(_MEGABYTE):
        if piece.endswith(b"\n"):
            return


def replies(requests: IO[bytes], side: Side) -> Iterator[str]:
    """One line for each line that is not blank, each as soon as its request has arrived."""
    while line := requests.readline(MAX_BYTES + 1):
        if len(line) > MAX_BYTES and not line.endswith(b"\n"):
            _skip_rest_of_line(requests)
        if line.strip():
            yield exact_json.dumps(reply(line, side))
