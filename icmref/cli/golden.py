"""`icmref golden`."""

from pathlib import Path

import click

from icmref.cli.progress import progress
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
@click.option("--quick", is_flag=True, help="Hold the sampled and bounded cases only to their hash, to save time.")
def verify(folder: Path | None, quick: bool) -> int:
    """Regenerate the corpus and compare byte for byte.

    Sampled and bounded cases are compared within their errors. With FOLDER, check an export instead.
    Exit status: 0 the same, 1 different.

    \b
    Example:
      icmref golden verify
    """
    with progress("Verifying"):
        problems = list(golden.problems(folder, resample=not quick))
    if problems:
        click.echo("\n".join(problems))
        return 1
    click.echo(f"All {len(golden.load(folder)):,} golden cases regenerate byte for byte.")
    sampled = len(golden.load_sampled(folder))
    if sampled:
        how = "were held only to their hash" if quick else "agree with fresh samples, within their intervals"
        click.echo(f"The sampled cases, {sampled:,} more, {how}.")
    bounded = len(golden.load_bounded(folder))
    if bounded:
        how = "were held only to their hash" if quick else "are within their bounds, as fresh answers prove"
        click.echo(f"The bounded cases, {bounded:,} more, {how}.")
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
