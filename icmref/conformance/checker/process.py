"""One run of another program: its pipes, read and written against a deadline, and its end."""

import os
import re
import select
import signal
import subprocess
import sys
import threading
import time
from collections.abc import Iterator, Sequence
from contextlib import contextmanager, suppress
from typing import IO

from icmref.formats import files
from icmref.protocol.messages import brief
from icmref.support.errors import InputError
from icmref.support.wording import quote

_READ_BYTES = 2**16
# POSIX lets a pipe that is ready take this much without blocking.
_WRITE_BYTES = 512
# The end of standard error, which is enough for the last lines of a traceback.
_KEPT_ERROR_BYTES = 2000
# How long a program that has closed its output gets to exit, and then to finish what it says on standard error.
_GRACE_SECONDS = 0.5
_TELLS_OF_A_CRASH = re.compile("error|exception|panic|abort", re.IGNORECASE)


def _wait(deadline: float, *, to_read: Sequence[IO[bytes]] = (), to_write: Sequence[IO[bytes]] = ()) -> None:
    """Return when a pipe is ready, or raise TimeoutError. On Windows, see `Process.ended_after`."""
    seconds = deadline - time.monotonic()
    if seconds <= 0:
        raise TimeoutError
    if sys.platform != "win32":
        readable, writable, _ = select.select(to_read, to_write, [], seconds)
        if not readable and not writable:
            raise TimeoutError


class Process:
    """A running program. Deadlines are readings of `time.monotonic`."""

    def __init__(self, command: Sequence[str]) -> None:
        try:
            self._popen = subprocess.Popen(
                command,
                bufsize=0,
                stdin=subprocess.PIPE,
                stdout=subprocess.PIPE,
                stderr=subprocess.PIPE,
                start_new_session=True,  # This lets `stop` reach whatever it starts in turn.
            )
        except (OSError, ValueError) as error:
            reason = error.strerror if isinstance(error, OSError) else error
            raise InputError(f"cannot run {quote(command[0])}: {reason}") from None
        assert self._popen.stdin
        assert self._popen.stdout
        self._stdin = self._popen.stdin
        self._stdout = self._popen.stdout
        self._errors = b""
        # Standard error is drained all the time, so that a talkative program never blocks on it.
        self._listener = threading.Thread(target=self._keep_errors, args=[self._popen.stderr], daemon=True)
        self._listener.start()

    def _keep_errors(self, stream: IO[bytes]) -> None:
        with stream:
            while data := stream.read(_READ_BYTES):
                self._errors = (self._errors + data)[-_KEPT_ERROR_BYTES:]

    def write(self, data: bytes, deadline: float) -> None:
        """Send all of the data. Raises OSError, of which TimeoutError is one."""
        for start in range(0, len(data), _WRITE_BYTES):
            _wait(deadline, to_write=[self._stdin])
            self._stdin.write(data[start : start + _WRITE_BYTES])

    def read(self, deadline: float) -> bytes:
        """The next bytes that it prints. Raises TimeoutError, or EOFError once it has closed its output."""
        _wait(deadline, to_read=[self._stdout])
        data = self._stdout.read(_READ_BYTES)
        if not data:
            raise EOFError
        return data

    @contextmanager
    def ended_after(self, seconds: float) -> Iterator[None]:
        """Windows cannot wait on a pipe, so there a timer ends the program if the block takes too long."""
        timer = None
        if sys.platform == "win32":
            timer = threading.Timer(seconds, self._kill)
            timer.start()
        try:
            yield
        finally:
            if timer is not None:
                timer.cancel()

    def _kill(self) -> None:
        pid = self._popen.pid
        with suppress(OSError):
            if sys.platform == "win32":
                subprocess.run(["taskkill", "/F", "/T", "/PID", str(pid)], capture_output=True, check=False)
            else:
                os.killpg(pid, signal.SIGKILL)
        self._popen.kill()

    def stop(self) -> None:
        """End the program and everything that it started. A second call does nothing."""
        if self._stdout.closed:
            return
        self._kill()
        self._popen.wait()
        self._stdin.close()
        self._stdout.close()

    def ends_within(self, seconds: float) -> bool:
        """Whether it exits by itself in this time."""
        with suppress(subprocess.TimeoutExpired):
            self._popen.wait(seconds)
        return self._popen.returncode is not None

    def last_words(self) -> str:
        """Stop a program that has broken off, and say how it ended, with its most telling line of standard error."""
        try:
            ending = f"exited with status {self._popen.wait(_GRACE_SECONDS)}"
        except subprocess.TimeoutExpired:
            ending = "closed its output"
        self.stop()
        self._listener.join(_GRACE_SECONDS)
        errors = files.decode_output(self._errors)
        lines = [line.strip() for line in errors.splitlines() if line.strip()]
        if not lines:
            return ending
        telling = [line for line in lines if _TELLS_OF_A_CRASH.search(line)] or lines
        return f"{ending}: {brief(telling[-1])}"


@contextmanager
def unwinding_on_signals() -> Iterator[None]:
    """Treat the signals that end this process like Ctrl-C, since they do not reach a program's own session."""
    earlier = {}
    for name in ("SIGTERM", "SIGHUP"):
        if hasattr(signal, name):
            number = getattr(signal, name)
            earlier[number] = signal.signal(number, signal.default_int_handler)
    try:
        yield
    finally:
        for number, handler in earlier.items():
            signal.signal(number, handler)
