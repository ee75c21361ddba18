"""The `icmref` command: finds the subcommand, and turns errors into exit statuses."""

import errno
import io
import os
import sys
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from importlib import import_module
from typing import NoReturn, TextIO

import click

from icmref import __version__
from icmref.support.errors import InputError
from icmref.support.wording import printable

COMMANDS = ("icm", "verify", "deal", "ruin", "compare", "equity", "pushfold", "nash", "check", "golden", "serve")

BAD_INPUT = 2
# Python's own status for a crash is 1, which here would say "disagrees".
INTERNAL_ERROR = 3
# A shell reports 128 plus the signal's number: SIGINT, and SIGPIPE.
INTERRUPTED = 130
_READER_GONE = 141

# A full disk, a spent quota, and a cap on the size of files.
_NO_ROOM = (errno.ENOSPC, errno.EDQUOT, errno.EFBIG)


@contextmanager
def _ending_when_the_reader_goes() -> Iterator[None]:
    """End without a word if the reader of a pipe has gone, as `head` does. click would exit with 1."""
    try:
        yield
    except BrokenPipeError:
        raise click.exceptions.Exit(_READER_GONE) from None


class _Commands(click.Group):
    """Loads only the command that runs, so that none pays for another's imports."""

    def list_commands(self, ctx: click.Context) -> list[str]:
        return list(COMMANDS)

    def get_command(self, ctx: click.Context, cmd_name: str) -> click.Command | None:
        if cmd_name not in COMMANDS:
            return None
        command: click.Command = import_module(f"icmref.cli.{cmd_name}").command
        return command

    def parse_args(self, ctx: click.Context, args: list[str]) -> list[str]:
        with _ending_when_the_reader_goes():  # --help and --version print here.
            return super().parse_args(ctx, args)

    def invoke(self, ctx: click.Context) -> object:
        with _ending_when_the_reader_goes():
            return super().invoke(ctx)


@click.group(cls=_Commands, context_settings={"help_option_names": ["-h", "--help"], "max_content_width": 100})
@click.version_option(__version__, prog_name="icmref")
def icmref() -> None:
    """The referee for poker tournament maths.

    Exit status: 0 done or agrees, 1 disagrees, 2 bad input.

    \b
    Example:
      icmref verify --stacks 2000,2875,4125 --payouts 65,35 --claim 24.68
    """


def _refuse(message: str) -> int:
    """Print the one line of an error, and return its exit status."""
    with suppress(OSError):  # Standard error may be on the same full disk.
        click.echo(f"error: {printable(message)}", err=True)
    return BAD_INPUT


def _crash(error: BaseException) -> int:
    """Print the traceback of a fault in icmref, and return its exit status."""
    sys.excepthook(type(error), error, error.__traceback__)
    return INTERNAL_ERROR


def _system_message(error: OSError) -> str:
    """What the system has refused. An error on a stream, such as standard output, carries no file name."""
    reason = error.strerror or str(error)
    if error.filename is not None:
        return f"{error.filename}: {reason}"
    if error.errno in _NO_ROOM:
        return f"cannot write the output: {reason}"
    return f"input or output failed: {reason}"


def run(arguments: list[str] | None = None) -> int:
    """Run one command and return its exit status."""
    try:
        return int(icmref.main(arguments, prog_name="icmref", standalone_mode=False) or 0)
    except click.exceptions.NoArgsIsHelpError as error:
        with suppress(OSError):
            error.show()
        return BAD_INPUT
    except click.ClickException as error:
        return _refuse(error.format_message())
    except InputError as error:
        return _refuse(", ".join([str(error), *getattr(error, "__notes__", ())]))
    except OSError as error:
        return _refuse(_system_message(error))
    except click.Abort as abort:
        # click takes an EOFError for Ctrl-D at a prompt, and icmref has no prompts.
        if isinstance(abort.__cause__, EOFError):
            return _crash(abort.__cause__)
        return INTERRUPTED
    except Exception as error:
        return _crash(error)


def _drop_unwritten(stream: TextIO) -> None:
    """Discard what a failed write has left in the buffer. Python would try it again at exit, and change the status."""
    try:
        stream.flush()
    except OSError:
        os.dup2(os.open(os.devnull, os.O_WRONLY), stream.fileno())


def main() -> NoReturn:
    """The entry point."""
    if isinstance(sys.stdout, io.TextIOWrapper):  # A name may hold what the terminal's encoding lacks.
        sys.stdout.reconfigure(errors="backslashreplace")
    status = run()
    for stream in (sys.stdout, sys.stderr):
        if stream is not None:
            _drop_unwritten(stream)
    sys.exit(status)
