"""`icmref golden`."""

from pathlib import Path

import click

from icmref.conformance import golden
from icmref.formats.files import label


@click.group()
def command() -> None:
    """Verify or export the golden files.

    \b
    Example:
      icmref golden export vectors
    """


@command.command()
@click.argument("folder", required=False, type=click.Path(path_type=Path))
def verify(folder: Path | None) -> int:
    """Regenerate the corpus and compare byte for byte.

    With FOLDER, check an export in place of the shipped corpus. Exit status: 0 identical, 1 different.

    \b
    Example:
      icmref golden verify
    """
    problems = list(golden.problems(folder))
    if problems:
        click.echo("\n".join(problems))
        return 1
    click.echo(f"All {len(golden.load(folder)):,} golden cases regenerate byte for byte.")
    return 0


@command.command()
@click.argument("folder", type=click.Path(path_type=Path))
@click.option("--regenerate", is_flag=True, help="Compute the files afresh instead of copying them.")
def export(folder: Path, regenerate: bool) -> None:
    """Copy the corpus, its schema and its manifest to FOLDER.

    \b
    Example:
      icmref golden export vectors
    """
    names = golden.export(folder, regenerate)
    click.echo(f"Wrote {', '.join(names)} to {label(folder)}.")
