"""`icmref nash`."""

from dataclasses import asdict, replace
from pathlib import Path

import click

from icmref import engine
from icmref.cli.main import INTERRUPTED
from icmref.cli.options import Command, json_option, output_path, seated_table_options, spot_options, unit_option
from icmref.cli.output import echo_json, read_sheet
from icmref.cli.progress import progress
from icmref.formats.chip_counts import in_chips
from icmref.formats.flags import SpotFlags, TableFlags, typed_amount
from icmref.formats.numerals import Mark
from icmref.model.betting import check_decision, decisions
from icmref.model.equilibrium import METHOD, STEPS, Interrupted
from icmref.model.strategy import with_strategy
from icmref.model.units import InUnit, in_unit
from icmref.protocol.operations.nash import NASH_OP
from icmref.report import nash as report
from icmref.report import page
from icmref.report.view import View
from icmref.support.atomic import write_atomically
from icmref.support.errors import InputError

_CHART_FLAGS = {"blinds", "ante", "bb_ante"}


def _echo_chart(spot_flags: SpotFlags, decimal: Mark | None, top: int | None, as_json: bool) -> None:
    given = {key: value for key, value in spot_flags.keys(decimal).items() if value is not None}
    if given and "blinds" not in given:
        raise InputError("an ante needs the blinds beside it; pass --blinds 100,200")
    for key in given.keys() - {"blinds"}:
        (given[key],) = in_chips([given[key]], given["blinds"][-1])
    if top is not None:
        given["top"] = top
    with progress("Solving each stack"):
        chart = engine.nash_chart(**given)
    if as_json:
        echo_json(asdict(chart) | {"method": METHOD, "accuracy": "estimated"})
    else:
        click.echo(report.chart(chart, click.style))


def _solve(shown: InUnit, tolerance: str | None, decimal: Mark | None, steps: int) -> report.Solved:
    """The equilibrium or, after Ctrl-C, the best strategy so far."""
    spot, scale, unit_title = shown
    margin = typed_amount(tolerance, "the tolerance", decimal)
    try:
        with progress("Solving"):
            found = engine.nash(spot, tolerance=None if margin is None else margin / scale, steps=steps)
    except Interrupted as stop:
        solved_for = spot if stop.model == spot.model else spot.under(stop.model)
        return report.Solved(solved_for, stop.best, scale, unit_title, spot.names, interrupted=True)
    return report.Solved(spot, found, scale, unit_title, spot.names)


def _page(solved: report.Solved) -> bytes:
    from icmref.engine.tree.whole_hand import at_every_decision

    spot = with_strategy(solved.spot, solved.found.strategy)
    views = [
        View(replace(spot, decision=decision), met.found, solved.scale, solved.unit)
        for decision, met in at_every_decision(spot).items()
    ]
    return page.of_equilibrium(solved, views)


def _echo_solved(solved: report.Solved, every_grid: bool, as_json: bool) -> None:
    if not as_json:
        own = solved.spot.name(solved.spot.decision)
        grids = [name for name in solved.found.strategy if every_grid or name == own]
        click.echo(report.equilibrium(solved, grids, click.style))
        return
    echo_json(NASH_OP.result(solved.found), solved.found.notes)
    if solved.interrupted or not solved.found.converged:
        click.echo(solved.conclusion(), err=True)


@click.command(cls=Command)
@seated_table_options
@spot_options
@unit_option
@click.option("--tolerance", metavar="X", help="Stop at this exploitability, in the unit that is shown.")
@click.option("--steps", type=int, default=STEPS, metavar="N", help=f"Try at most this many strategies ({STEPS:,}).")
@click.option("--grids", is_flag=True, help="Print every decision's grid, and not only that of --decision.")
@click.option("--html", type=output_path, help="Write every decision's grid and trees as one page.")
@click.option("--chart", is_flag=True, help="The heads-up table of the stacks at which each hand pushes or calls.")
@click.option("--top", type=int, metavar="BB", help="The chart's largest stack (default 20).")
@json_option
def command(
    table_flags: TableFlags,
    spot_flags: SpotFlags,
    unit: str | None,
    tolerance: str | None,
    steps: int,
    grids: bool,
    html: Path | None,
    chart: bool,
    top: int | None,
    as_json: bool,
) -> int:
    """A push/fold equilibrium, with its exploitability.

    FILE and the flags describe a spot, as for pushfold. Ctrl-C prints the best strategy so far. Exit status: 0 solved,
    1 stopped short of the tolerance, 2 bad input.

    \b
    Example:
      icmref nash --stacks 4000,3000,2000 --blinds 100,200 --payouts 65,35
      icmref nash --stacks 1000,1000 --blinds 50,100 --lock "BB vs SB=22+,Ax"
      icmref nash --chart
    """
    decimal = table_flags.decimal
    if chart:
        has_table = table_flags != TableFlags(decimal=decimal)
        has_spot = not spot_flags.given().keys() <= _CHART_FLAGS
        if has_table or has_spot or any((unit, tolerance, grids, html, steps != STEPS)):
            raise InputError("--chart is heads-up in chip EV; it takes --blinds, --ante, --bb-ante, --top and --json")
        _echo_chart(spot_flags, decimal, top, as_json)
        return 0
    if top is not None:
        raise InputError("--top goes with --chart")
    shown = in_unit(spot_flags.over(read_sheet(table_flags), decimal), unit)
    if spot_flags.decision is not None:
        check_decision(shown.spot, shown.spot.decision)
    if "%" in (tolerance or "") and unit != "percent":
        raise InputError("--tolerance is in the unit that is shown; for percent of the pool, add --unit percent")
    if html and not decisions(shown.spot):
        raise InputError("nobody has a decision in this hand, so there is no page to write")
    solved = _solve(shown, tolerance, decimal, steps)
    both_fit_a_screen = len(shown.spot.stacks) == 2 and spot_flags.decision is None
    _echo_solved(solved, grids or both_fit_a_screen, as_json)
    if html:
        with progress("Writing the page"):
            write_atomically(html, _page(solved))
    if solved.interrupted:
        return INTERRUPTED
    return 0 if solved.found.converged else 1
