"""The `icmref` command: finds the subcommand, and turns errors into exit statuses."""

import io
import os
import sys
from importlib import import_module
from typing import NoReturn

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


class _Commands(click.Group):
    """Loads only the command that runs, so that none pays for another's imports."""

    def list_commands(self, ctx: click.Context) -> list[str]:
        return list(COMMANDS)

    def get_command(self, ctx: click.Context, cmd_name: str) -> click.Command | None:
        if cmd_name not in COMMANDS:
            return None
        command: click.Command = import_module(f"icmref.cli.{cmd_name}").command
        return command

    def invoke(self, ctx: click.Context) -> object:
        try:
            return super().invoke(ctx)
        except BrokenPipeError:  # The reader has gone, as `head` does. click would exit with 1.
            os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
            return _READER_GONE


@click.group(cls=_Commands, context_settings={"help_option_names": ["-h", "--help"], "max_content_width": 100})
@click.version_option(__version__, prog_name="icmref")
def icmref() -> None:
    """The referee for poker tournament maths.

    Exit status: 0 done or agrees, 1 disagrees, 2 bad input.

    \b
    Example:
      icmref verify --stacks 2000,2875,4125 --payouts 65,35 --claim 24.68
    """


def run(arguments: list[str] | None = None) -> int:
    """Run one command and return its exit status."""
    try:
        return int(icmref.main(arguments, prog_name="icmref", standalone_mode=False) or 0)
    except click.exceptions.NoArgsIsHelpError as error:
        error.show()
        return BAD_INPUT
    except (InputError, click.ClickException) as error:
        message = error.format_message() if isinstance(error, click.ClickException) else str(error)
        click.echo(f"error: {printable(message)}", err=True)
        return BAD_INPUT
    except click.Abort:
        return INTERRUPTED
    except Exception:
        sys.excepthook(*sys.exc_info())
        return INTERNAL_ERROR


def main() -> NoReturn:
    """The entry point."""
    if isinstance(sys.stdout, io.TextIOWrapper):  # A name may hold what the terminal's encoding lacks.
        sys.stdout.reconfigure(errors="backslashreplace")
    sys.exit(run())
