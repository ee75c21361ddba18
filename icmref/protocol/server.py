"""JSON Lines: one reply for each request, whatever the request holds."""

from collections.abc import Iterator
from typing import IO, Any

from icmref.formats import exact_json
from icmref.protocol.operations import Side, perform
from icmref.support.errors import InputError, UnsupportedError
from icmref.support.limits import MAX_BYTES


def reply(line: bytes, side: Side) -> dict[str, Any]:
    """The reply to one line. Its id is null if the line is too broken to show one."""
    identifier = None
    try:
        if len(line) > MAX_BYTES:
            raise InputError(f"the line is longer than {MAX_BYTES // 2**20} MB")
        try:
            request = exact_json.loads(line.decode("utf-8-sig"))
        except UnicodeDecodeError:
            raise InputError("the line is not UTF-8") from None
        if isinstance(request, dict):
            identifier = request.get("id")
        if not isinstance(request, dict) or type(request.get("op")) is not str or "input" not in request:
            raise InputError('a request is an object with "id", "op" and "input"')
        return {"id": identifier, "result": perform(request["op"], request["input"], side)}
    except UnsupportedError as error:
        return {"id": identifier, "unsupported": str(error)}
    except InputError as error:
        return {"id": identifier, "rejected": str(error)}


def replies(requests: IO[bytes], side: Side) -> Iterator[str]:
    """One line for each line that is not blank, each as soon as its request has arrived."""
    while line := requests.readline(MAX_BYTES + 1):
        rest = line
        while len(line) > MAX_BYTES and rest and not rest.endswith(b"\n"):
            rest = requests.readline(2**20)
        if line.strip():
            yield exact_json.dumps(reply(line, side))
