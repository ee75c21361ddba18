"""`icmref verify`."""

from collections.abc import Iterator, Sequence
from concurrent.futures import ProcessPoolExecutor
from contextlib import ExitStack
from dataclasses import replace
from multiprocessing import get_context
from pathlib import Path

import click

from icmref.cli.choices import ChoiceOrTotal
from icmref.cli.options import Command, json_option, output_path, ruin_options, spot_options, table_options_without_file
from icmref.cli.output import echo_notes
from icmref.cli.progress import progress
from icmref.formats import case_lines, exact_json, played
from icmref.formats.flags import RuinFlags, SpotFlags, TableFlags, Typed
from icmref.formats.sheet import Sheet
from icmref.report import conclusion, node_page, verdict_json
from icmref.report.verdict import readable
from icmref.support.atomic import write_atomically
from icmref.support.errors import InputError
from icmref.verify.case import Case
from icmref.verify.judging import asks_about_the_play, is_played, judge_case, quantities

_SUMMARY_KEYS = {"agrees": "agree", "disagrees": "disagree", "undecided": "undecided", "bad": "bad"}


def _typed(flag: str | None) -> Typed | None:
    return None if flag is None else Typed(flag)


def _play(case: Case, jobs: int, html: Path | None, as_json: bool) -> int:
    from icmref.cli.played import run

    return run(case, jobs, html, as_json)


def _history(sources: Sequence[str], table_flags: TableFlags, data: bytes | None) -> played.History:
    """Every hand of these histories, once it has been said how the payouts were read."""
    if table_flags.columns is not None:
        raise InputError("--columns is for a table without a header, and this is a hand history")
    changes = replace(table_flags, file=sources[0]).changes()
    echo_notes(changes.over(Sheet(())))
    return played.history(sources, changes, data)


def _one(case: Case, table_flags: TableFlags, data: bytes | None, html: Path | None, as_json: bool) -> int:
    if table_flags.file or table_flags.stacks is not None or table_flags.payouts is not None:
        sheet = table_flags.sheet(data)
        # The verdict itself names the columns that are not read.
        echo_notes(replace(sheet, other_columns=()))
        case = replace(case, sheet=sheet)
    elif table_flags.changes().fields:
        raise InputError("give a table: a file, or --stacks 4000,3000,2000 --payouts 65,35")
    if is_played(case):
        return _play(case, 1, html, as_json)
    with progress("Verifying"):
        judged = judge_case(case)
    if html:
        write_atomically(html, node_page.of_export(judged))
    click.echo(exact_json.dumps(verdict_json.of_verdict(judged.verdict)) if as_json else readable(judged))
    return 0 if judged.verdict.agrees else 1


def _many(
    sources: Sequence[str],
    opened: case_lines.Contents | None,
    case: Case,
    table_flags: TableFlags,
    jobs: int,
    as_json: bool,
) -> int:
    """Print a line for each case as it is ready, and then a summary."""
    from icmref.protocol import batches

    options = batches.options_of(case, table_flags)
    if options.changes.payouts:
        echo_notes(options.changes.payouts)
    counts = dict.fromkeys(_SUMMARY_KEYS.values(), 0)
    in_part = 0
    with progress("Verifying"), ExitStack() as cleanup:
        pool = ProcessPoolExecutor(jobs, get_context("spawn")) if jobs > 1 else None
        if pool:
            cleanup.callback(pool.shutdown, cancel_futures=True)
        for item in batches.judge_named(batches.cases_in(sources, opened), options, pool):
            counts[_SUMMARY_KEYS[item.status]] += 1
            if item.verdict and item.verdict.unjudged:
                in_part += 1
            click.echo(exact_json.dumps(verdict_json.of_item(item)) if as_json else conclusion.of_item(item))
    click.echo(exact_json.dumps({"summary": counts}) if as_json else f"\n{conclusion.of_batch(counts, in_part)}")
    if counts["bad"]:
        return 2
    return 1 if counts["disagree"] or counts["undecided"] else 0


@click.command(cls=Command)
@click.argument("sources", nargs=-1, metavar="[FILE]...")
@table_options_without_file
@spot_options
@ruin_options
@click.option("--claim", metavar="LIST|FILE", help="Claimed values in order; _ skips one. Or a file of hands or rows.")
@click.option(
    "--of", type=ChoiceOrTotal(quantities()), help="What is claimed, if not equities or a push. Or a raise's total."
)
@click.option("--percent", is_flag=True, help="The claims are percent of the pool or pot, as a % sign also says.")
@click.option("--tolerance", metavar="X", help="Allow this much, in the claims' unit, not the printed precision.")
@click.option("--exact", is_flag=True, help="Take the true values from the reference, however slow it is.")
@click.option("--strict", is_flag=True, help="The verdict is undecided unless every number was judged.")
@click.option("--deal", is_flag=True, help="The claims are a deal, and must sum exactly to what is shared.")
@click.option("--keep", metavar="AMOUNT", help="For a deal: money left to play for, taken from first prize.")
@click.option("--board", metavar="CARDS", help="For a showdown: the board so far.")
@click.option("--hand", "hands", multiple=True, metavar="HAND", help="For a spot: the hand that each claim is for.")
@click.option("--claim-range", metavar="RANGE", help="For a spot: the range that is claimed to be best.")
@click.option("--strategy", metavar="FILE", help="For a spot: a solver's answer as JSON, in place of the ranges.")
@click.option("--samples", type=int, metavar="N", help="For a sampled spot: the most deals a hand (default 3,200,000).")
@click.option("--unit", metavar="UNIT", help="Money or percent; for a spot, chips or bb too. A deal's smallest coin.")
@click.option("--max-stack", metavar="BB", help="For played hands: the deepest effective stack to judge (default 20).")
@click.option("--jobs", type=click.IntRange(1, 256), default=1, metavar="N", help="Processes for many cases or hands.")
@click.option("--html", type=output_path, help="For an export or played hands: write the verdict as one page.")
@json_option
def command(
    sources: tuple[str, ...],
    table_flags: TableFlags,
    spot_flags: SpotFlags,
    ruin_flags: RuinFlags,
    claim: str | None,
    percent: bool,
    tolerance: str | None,
    exact: bool,
    strict: bool,
    deal: bool,
    keep: str | None,
    board: str | None,
    hands: tuple[str, ...],
    of: str | None,
    claim_range: str | None,
    strategy: str | None,
    samples: int | None,
    unit: str | None,
    max_stack: str | None,
    jobs: int,
    html: Path | None,
    as_json: bool,
) -> int:
    """Judge a claimed number, range or strategy.

    FILE is a table, a spot or an HRC export, or - for standard input. Many files, or JSON Lines, are a batch.
    A --range for each player, without a table, is a showdown. A spot with ranges and no claim is audited as a strategy.
    Hand histories with no claim have the hero's all-ins and folds judged.
    Exit status: 0 agrees, 1 disagrees or is undecided, 2 bad input.

    \b
    Example:
      icmref verify --stacks 2000,2875,4125 --payouts 65,35 --claim 24.68
      icmref verify --stacks 169,301,817 --payouts 10M,6M,4M --model ruin --claim 5.270M
      icmref verify --stacks 2,1,1 --of places --claim "0.5,0.333,0.167"
      icmref verify --range AcAs --range KhKd --claim 81.26%
      icmref verify docs/examples/button-aces.toml --hand AA --claim 44.30
      icmref verify docs/examples/button-aces.toml --claim docs/examples/button-aces.csv
      icmref verify docs/examples/final-hands.txt --payouts 65,35
      icmref verify --stacks 1000,1000 --blinds 50,100 --range SB=22+,Tx+ --range "BB vs SB=22+,Ax"

    The values claimed for button-aces are icmref's own, and only show the format.
    """
    ruin = {key: value for key, value in ruin_flags.keywords(table_flags.decimal).items() if value is not None}
    seed = ruin.pop("seed")
    case = Case(
        spot_flags=spot_flags,
        decimal=table_flags.decimal,
        board=board,
        claim=_typed(claim),
        hands=hands,
        of=of,
        claim_range=claim_range,
        strategy=_typed(strategy),
        deal=deal,
        keep=_typed(keep),
        percent=percent,
        unit=unit,
        tolerance=_typed(tolerance),
        exact=exact,
        strict=strict,
        ruin=ruin,
        samples=samples,
        seed=seed,
        max_stack=_typed(max_stack),
    )
    contents = case_lines.sniff(sources[0]) if len(sources) == 1 else None
    data = contents if isinstance(contents, bytes) else None
    may_be_played = asks_about_the_play(case) and table_flags.pick is None and not isinstance(contents, Iterator)
    if may_be_played and played.are_histories(sources, data):
        return _play(replace(case, history=_history(sources, table_flags, data)), jobs, html, as_json)
    if len(sources) > 1 or isinstance(contents, Iterator):
        if html:
            raise InputError("--html shows one export, and this is a batch")
        return _many(sources, contents, case, table_flags, jobs, as_json)
    return _one(case, replace(table_flags, file=sources[0] if sources else None), contents, html, as_json)
