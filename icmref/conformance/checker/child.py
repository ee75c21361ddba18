"""Another program on the end of a pipe: one request at a time, within bounded time and memory."""

import os
import re
import select
import signal
import subprocess
import sys
import threading
import time
from collections.abc import Sequence
from contextlib import suppress
from typing import IO, Any

from icmref.conformance.checker.judging import Kind, brief
from icmref.formats import exact_json
from icmref.support.errors import InputError
from icmref.support.wording import quote

# All that a program may print for one request. The largest golden answer is under a fortieth of this.
MAX_OUTPUT = 16 * 2**20
_KEPT_ERRORS = 2000
_READ = 1 << 16
# POSIX lets a pipe that is ready take this much without blocking.
_WRITE = 512
_LOOKS_LIKE_A_REPLY = re.compile(rb"""\s*\{.*["'](result|rejected|unsupported|crashed)["']\s*:""")
# How C, Go and Rust print what JSON has no word for.
_NOT_FINITE = re.compile(r"(?<=[\[,:\s])[+-]?(?:nan(?:\(\w*\))?|inf|infinity)(?=[\],}\s])", re.IGNORECASE)


class NoReplyError(Exception):
    """The program gave no usable reply, and has been stopped."""

    def __init__(self, kind: Kind, detail: str) -> None:
        super().__init__(detail)
        self.kind: Kind = kind


def _is_log(line: bytes) -> bool:
    """Whether a line is sound JSON that only mentions a reply's keys, as a structured log may."""
    if line.startswith(b'{"id"'):
        return False
    with suppress(InputError):
        return not exact_json.loads(line.decode(errors="replace")).keys() & {
            "result",
            "rejected",
            "unsupported",
            "crashed",
        }
    return False


class Child:
    """Starts the program when it is needed, and again after it has been stopped. Use it in a `with`."""

    def __init__(self, command: Sequence[str], timeout: float, startup: float) -> None:
        self.command, self.timeout, self.startup = list(command), timeout, startup
        self.stray_lines, self.first_stray = 0, ""
        self._process: subprocess.Popen[bytes] | None = None
        self._listener: threading.Thread | None = None
        self._unread, self._errors, self._requests = bytearray(), b"", 0

    def __enter__(self) -> "Child":
        return self

    def __exit__(self, *exception: object) -> None:
        self.stop()

    def _start(self) -> "subprocess.Popen[bytes]":
        pipes: dict[str, Any] = dict.fromkeys(("stdin", "stdout", "stderr"), subprocess.PIPE)
        try:
            # A session of its own lets `stop` reach whatever it starts in turn.
            self._process = process = subprocess.Popen(self.command, bufsize=0, start_new_session=True, **pipes)
        except (OSError, ValueError) as error:
            raise InputError(f"cannot run {quote(self.command[0])}: {getattr(error, 'strerror', error)}") from None
        self._unread, self._errors = bytearray(), b""
        self._listener = threading.Thread(target=self._keep_errors, args=(process.stderr,), daemon=True)
        self._listener.start()
        return process

    def _keep_errors(self, stream: IO[bytes]) -> None:
        with stream:
            while data := stream.read(_READ):
                self._errors = (self._errors + data)[-_KEPT_ERRORS:]

    def _kill(self, process: "subprocess.Popen[bytes]") -> None:
        with suppress(OSError):
            if sys.platform != "win32":
                os.killpg(process.pid, signal.SIGKILL)
            else:
                subprocess.run(["taskkill", "/F", "/T", "/PID", str(process.pid)], capture_output=True, check=False)
        process.kill()

    def stop(self) -> None:
        """End the program and everything that it started."""
        if process := self._process:
            self._process = None
            self._kill(process)
            process.wait()
            for stream in (process.stdin, process.stdout):
                if stream:
                    stream.close()

    def _wait(self, stream: IO[bytes], deadline: float, writing: bool) -> None:
        left = deadline - time.monotonic()
        waits = ([], [stream]) if writing else ([stream], [])
        if left <= 0 or (sys.platform != "win32" and not any(select.select(*waits, [], left))):
            raise TimeoutError

    def _reply_line(self, stream: IO[bytes], deadline: float) -> bytes:
        received, searched = len(self._unread), 0
        while True:
            while (end := self._unread.find(b"\n", searched)) < 0:
                searched = len(self._unread)
                self._wait(stream, deadline, writing=False)
                if not (data := stream.read(_READ)):
                    raise EOFError
                self._unread += data
                if (received := received + len(data)) > MAX_OUTPUT:
                    raise NoReplyError("malformed reply", f"it printed over {MAX_OUTPUT // 2**20} MB without a reply")
            line, searched = bytes(self._unread[: end + 1]).removeprefix(b"\xef\xbb\xbf"), 0
            del self._unread[: end + 1]
            if _LOOKS_LIKE_A_REPLY.match(line) and not _is_log(line):
                return line
            if line.strip():
                self.stray_lines += 1
                self.first_stray = self.first_stray or brief(line.decode(errors="replace").strip())

    def _last_words(self, process: "subprocess.Popen[bytes]") -> str:
        with suppress(subprocess.TimeoutExpired):
            process.wait(0.5)
        status = "closed its output" if process.returncode is None else f"exited with status {process.returncode}"
        self.stop()
        if self._listener:
            self._listener.join(0.5)
        lines = [line.strip() for line in self._errors.decode(errors="replace").splitlines() if line.strip()]
        telling = [line for line in lines if re.search("error|exception|panic|abort", line, re.IGNORECASE)]
        return status + (f": {brief((telling or lines)[-1])}" if lines else "")

    def _exchange(self, request: bytes) -> bytes:
        seconds = self.timeout + (0 if self._process else self.startup)
        process, strays = self._process or self._start(), self.stray_lines
        assert process.stdin
        assert process.stdout
        deadline = time.monotonic() + seconds
        # Windows cannot wait on a pipe, so there a timer ends the program instead.
        timer = threading.Timer(seconds, self._kill, [process]) if sys.platform == "win32" else None
        try:
            if timer:
                timer.start()
            for start in range(0, len(request), _WRITE):
                self._wait(process.stdin, deadline, writing=True)
                process.stdin.write(request[start : start + _WRITE])
            return self._reply_line(process.stdout, deadline)
        except (OSError, EOFError) as error:
            if not isinstance(error, TimeoutError) and time.monotonic() < deadline:
                raise NoReplyError("crashed", self._last_words(process)) from None
            printed = ", though it printed something else" * bool(self.stray_lines > strays or self._unread)
            raise NoReplyError(
                "timed out", f"no reply in {seconds:g} s{printed}; end a reply's line, and flush"
            ) from None
        finally:
            if timer:
                timer.cancel()

    def ask(self, op: str, asked: object) -> dict[str, Any]:
        """The reply to one request."""
        self._requests += 1
        request = exact_json.dumps({"id": self._requests, "op": op, "input": asked}) + "\n"
        try:
            line = self._exchange(request.encode()).decode(errors="replace")
            reply = parse_reply(line)
            if reply.get("id") not in (str(self._requests), f"{self._requests}.0"):
                raise NoReplyError("malformed reply", f"expected id {self._requests}: {brief(line.strip())}")
        except NoReplyError:
            self.stop()
            raise
        return reply


def parse_reply(line: str) -> dict[str, Any]:
    """A reply's object, in which `nan` and its like count as numbers that are not finite."""
    try:
        try:
            reply = exact_json.loads(line)
        except InputError:
            reply = exact_json.loads(_NOT_FINITE.sub("NaN", line))
    except InputError as error:
        raise NoReplyError("malformed reply", f"{error}: {brief(line.strip())}") from None
    if not isinstance(reply, dict):
        raise NoReplyError("malformed reply", f"not an object: {brief(line.strip())}")
    return reply
