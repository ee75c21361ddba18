"""`icmref verify`."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any

import click

from icmref.cli import batches, claims
from icmref.cli.options import Command, TableSource, json_option, names_a_file, table_flags
from icmref.cli.progress import progress
from icmref.cli.spots import spot_of, spot_options, take_spot_flags
from icmref.formats import case_lines, documents, exact_json
from icmref.model.showdown import Matchup
from icmref.report import verdict as report
from icmref.support.errors import InputError
from icmref.verify.batches import Options
from icmref.verify.pushfolds import QUANTITIES


@dataclass(frozen=True)
class _Kind:
    """The flags that tell what kind of thing is claimed."""

    is_deal: bool
    keep: str | None
    board: str | None
    hands: tuple[str, ...]
    of: str | None
    claim_range: str | None
    strategy: str | None


def _judge(given: claims.Claims, kind: _Kind, spot_flags: dict[str, Any]) -> claims.Judged:
    source, of_a_decision = given.source, kind.hands or kind.of or kind.claim_range is not None
    for_spots = of_a_decision or kind.strategy or given.unit not in (None, "percent")
    no_table = source.file is None and source.stacks is None and source.payouts is None
    if no_table and set(spot_flags) - {"dead"} == {"ranges"} and not for_spots:
        return claims.of_showdown(given, Matchup.parse(spot_flags["ranges"], kind.board, spot_flags.get("dead")))
    if kind.board is not None:
        raise InputError("--board goes with a showdown: a --range for each player, and no table")
    sheet = source.sheet()
    has_ranges = {"ranges", "locks"} & {*spot_flags, *sheet.spot}
    audited = not (of_a_decision or given.typed is not None or kind.is_deal)
    if kind.strategy and not audited:
        raise InputError("--strategy is a claim of its own, so it takes no other")
    if audited and kind.strategy:
        return claims.of_strategy(given, spot_of(source, sheet, spot_flags), documents.read_strategy(kind.strategy))
    # With a flag that changes the game or the unit, an export's strategy is judged alone.
    exported = sheet.printed.strategy if sheet.printed and "ranges" not in spot_flags else None
    if audited and (has_ranges or (exported and (spot_flags or given.exact or given.unit))):
        return claims.of_strategy(given, spot_of(source, sheet, spot_flags), exported or None)
    if not (spot_flags or for_spots or (has_ranges and names_a_file(given.typed or ""))):
        return claims.of_table(given, sheet, kind.is_deal, kind.keep)
    if kind.is_deal:
        raise InputError("a deal is of a table, so it takes none of a spot's flags")
    if kind.claim_range is None:
        return claims.of_values(given, spot_of(source, sheet, spot_flags), kind.hands, kind.of or "push")
    if kind.hands or kind.of:
        raise InputError("--claim-range judges every hand, so it takes no --hand or --of")
    return claims.of_range(given, spot_of(source, sheet, spot_flags), kind.claim_range)


@click.command(cls=Command)
@click.argument("sources", nargs=-1, metavar="[FILE]...")
@table_flags
@spot_options
@click.option("--claim", metavar="LIST|FILE", help="Claimed values in order; _ skips one. For a spot, a file of hands.")
@click.option("--percent", is_flag=True, help="The claims are percent of the pool or pot, as a % sign also says.")
@click.option("--tolerance", metavar="X", help="Allow this much, in the claims' unit, not the printed precision.")
@click.option("--exact", is_flag=True, help="Take the true values from the reference, however slow it is.")
@click.option("--deal", "is_deal", is_flag=True, help="The claims are a deal, and must sum exactly to what is shared.")
@click.option("--keep", metavar="AMOUNT", help="For a deal: money left to play for, taken from first prize.")
@click.option("--board", metavar="CARDS", help="For a showdown: the board so far.")
@click.option("--hand", "hands", multiple=True, metavar="HAND", help="For a spot: the hand that each claim is for.")
@click.option("--of", type=click.Choice(list(QUANTITIES)), help="For a spot: what is claimed (default push).")
@click.option("--claim-range", metavar="RANGE", help="For a spot: the range that is claimed to be best.")
@click.option("--strategy", metavar="FILE", help="For a spot: a solver's answer as JSON, in place of the ranges.")
@click.option("--unit", metavar="UNIT", help="For a spot: money, percent, chips or bb. For a deal: its smallest coin.")
@click.option("--jobs", type=click.IntRange(1, 256), default=1, metavar="N", help="Processes for many files or cases.")
@json_option
def command(
    sources: tuple[str, ...],
    claim: str | None,
    percent: bool,
    tolerance: str | None,
    exact: bool,
    unit: str | None,
    jobs: int,
    as_json: bool,
    **flags: Any,
) -> int:
    """Judge a claimed number, range or strategy.

    FILE is a table, a spot or an HRC export, or - for standard input. Many files, or JSON Lines, are a batch.
    A --range for each player, without a table, is a showdown. A spot with ranges and no claim is audited as a strategy.
    Exit status: 0 agrees, 1 disagrees, 2 bad input.

    \b
    Example:
      icmref verify --stacks 2000,2875,4125 --payouts 65,35 --claim 24.68
      icmref verify --range AcAs --range KhKd --claim 81.26%
      icmref verify docs/examples/button-aces.toml --hand AA --claim 44.30
      icmref verify docs/examples/button-aces.toml --claim docs/examples/button-aces.csv
      icmref verify --stacks 1000,1000 --blinds 50,100 --range SB=22+,Tx+ --range "BB vs SB=22+,Ax"
    """
    flags["is_deal"] |= flags["keep"] is not None
    kind, spot_flags = _Kind(*map(flags.pop, _Kind.__annotations__)), take_spot_flags(flags)
    contents = case_lines.sniff(sources[0]) if len(sources) == 1 else None
    source = TableSource(
        sources[0] if sources else None, data=contents if isinstance(contents, bytes) else None, **flags
    )
    if kind.is_deal:  # An amount that was rounded to a unit is less than one from its share.
        tolerance, unit = tolerance or unit, None
    if percent and unit not in (None, "percent"):
        raise InputError(f"--percent contradicts --unit {unit}")
    given = claims.Claims(source, claim, "percent" if percent else unit, tolerance, exact)
    if len(sources) > 1 or isinstance(contents, Iterator):
        if any((*vars(kind).values(), spot_flags, claim, exact, source.stacks, unit not in (None, "percent"))):
            raise InputError("in a batch, each file or case holds its own table and claims")
        options = Options(given.percent, given.margin(), source.hints, source.overrides())
        return batches.run(sources, contents, options, jobs, as_json)
    with progress("Verifying"):
        verdict, shown = _judge(given, kind, spot_flags)
    click.echo(exact_json.dumps(report.as_json(verdict)) if as_json else shown)
    return 0 if verdict.agrees else 1
