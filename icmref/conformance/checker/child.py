"""Another program that speaks the protocol: one request at a time, within bounded time and memory."""

import time
from codecs import BOM_UTF8
from collections.abc import Iterator, Sequence
from typing import Any

from icmref.conformance.checker.process import Process
from icmref.conformance.checker.replies import NoReplyError, is_reply, parse_reply
from icmref.formats import exact_json, files
from icmref.protocol.messages import brief
from icmref.support.errors import InputError
from icmref.support.wording import quote

# All that a program may print for one request. The largest golden answer is under a fortieth of this.
_MAX_OUTPUT_MEGABYTES = 16
_MAX_OUTPUT = _MAX_OUTPUT_MEGABYTES * 2**20
# A program that ended on its first request is started again, and watched for this many times as long, and a bit.
_SLOWER_START = 2
_SECONDS_TO_END = 0.3


class NotStartedError(InputError):
    """The program ends by itself, which is a mistake in the command."""

    def __init__(self, program: str, last_words: str) -> None:
        super().__init__(f"{quote(program)} ends before it is asked anything: {last_words}")
        self.last_words = last_words


class Child:
    """Starts the program when it is needed, and again after it has been stopped. Use it in a `with`.

    It has `timeout` seconds for each reply, and `startup` more for the first after a start.
    """

    def __init__(self, command: Sequence[str], timeout: float, startup: float) -> None:
        self._command = command
        self._timeout = timeout
        self._startup = startup
        self._process: Process | None = None
        self._unread = bytearray()
        self._requests = 0
        self._can_start = False
        # The lines that were neither blank nor replies.
        self.stray_lines = 0
        self.first_stray = ""

    def __enter__(self) -> "Child":
        return self

    def __exit__(self, *exception: object) -> None:
        self.stop()

    def stop(self) -> None:
        """End the program and everything that it started."""
        if self._process is not None:
            self._process.stop()
        self._process = None
        self._unread.clear()

    def _lines(self, process: Process, deadline: float) -> Iterator[bytes]:
        """Each whole line that the program prints, until it has printed too much."""
        received = len(self._unread)
        searched = 0
        while True:
            end = self._unread.find(b"\n", searched)
            if end >= 0:
                line = bytes(self._unread[: end + 1])
                del self._unread[: end + 1]
                searched = 0
                yield line.removeprefix(BOM_UTF8)
                continue
            searched = len(self._unread)
            data = process.read(deadline)
            self._unread += data
            received += len(data)
            if received > _MAX_OUTPUT:
                return

    def _reply_line(self, process: Process, deadline: float) -> bytes:
        for line in self._lines(process, deadline):
            if is_reply(line):
                return line
            if line.strip():
                self.stray_lines += 1
                self.first_stray = self.first_stray or brief(files.decode_output(line).strip())
        raise NoReplyError("malformed reply", f"it printed over {_MAX_OUTPUT_MEGABYTES} MB without a reply")

    def _check_starts(self, seconds: float) -> None:
        """Refuse a program that ends within so many seconds though it is asked nothing. No case is to blame."""
        process = Process(self._command)
        try:
            if process.ends_within(seconds):
                raise NotStartedError(self._command[0], process.last_words())
        finally:
            process.stop()
        self._can_start = True

    def _exchange(self, request: bytes) -> bytes:
        """Send a request, and return the line of its reply."""
        seconds = self._timeout
        if self._process is None:
            seconds += self._startup
            self._process = Process(self._command)
        process = self._process
        strays_before = self.stray_lines
        start = time.monotonic()
        deadline = start + seconds
        try:
            with process.ended_after(seconds):
                process.write(request, deadline)
                line = self._reply_line(process, deadline)
                self._can_start = True
                return line
        except (OSError, EOFError) as error:
            # A pipe that breaks after the deadline was broken by the timer.
            timed_out = isinstance(error, TimeoutError) or time.monotonic() >= deadline
        if not timed_out:
            lifetime = time.monotonic() - start
            last_words = process.last_words()
            if not self._can_start:
                self._check_starts(_SLOWER_START * lifetime + _SECONDS_TO_END)
            raise NoReplyError("crashed", last_words)
        waited = f"no reply in {seconds:g} s"
        if self.stray_lines > strays_before or self._unread:
            waited += ", though it printed something else"
        raise NoReplyError("timed out", f"{waited}; end a reply's line, and flush")

    def _reply(self, op: str, asked: object) -> dict[str, Any]:
        self._requests += 1
        request = exact_json.dumps({"id": self._requests, "op": op, "input": asked}) + "\n"
        line = files.decode_output(self._exchange(request.encode()))
        reply = parse_reply(line)
        # Some languages read every JSON number as a double, and echo it as one.
        if reply.get("id") not in (f"{self._requests}", f"{self._requests}.0"):
            raise NoReplyError("malformed reply", f"expected id {self._requests}: {brief(line.strip())}")
        return reply

    def ask(self, op: str, asked: object) -> dict[str, Any]:
        """The reply to one request. Raises NoReplyError, after which the next request starts the program afresh."""
        try:
            return self._reply(op, asked)
        except NoReplyError:
            self.stop()
            raise
