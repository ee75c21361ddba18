"""`icmref nash`."""

from dataclasses import replace
from pathlib import Path
from typing import Any

import click

from icmref import engine
from icmref.cli.main import INTERRUPTED
from icmref.cli.options import Command, TableSource, json_option, json_text, output_path, source_options
from icmref.cli.progress import progress
from icmref.cli.spots import spot_of, spot_options, take_spot_flags, unit_option
from icmref.formats import lists
from icmref.model.betting import check_decision, decisions
from icmref.model.equilibrium import METHOD, STEPS, Interrupted
from icmref.model.strategy import with_strategy
from icmref.model.units import in_unit
from icmref.protocol.operations import nash_result
from icmref.report import nash as report
from icmref.report import page
from icmref.report.pushfold import View
from icmref.support.atomic import write_atomically
from icmref.support.errors import InputError


def _chart(source: TableSource, flags: dict[str, Any], top: int | None, as_json: bool) -> str:
    antes = {key: source.number(flags[key], key) or 0 for key in ("ante", "bb_ante") if key in flags}
    if antes and "blinds" not in flags:
        raise InputError("an ante needs the blinds beside it; pass --blinds 100,200")
    blinds = lists.read_amounts(flags.get("blinds", "1,2"), "--blinds", "blind", source.decimal)
    with progress("Solving each stack"):
        found = engine.nash_chart(blinds, top=20 if top is None else top, **antes)
    return (
        json_text(vars(found) | {"method": METHOD, "accuracy": "estimated"})
        if as_json
        else report.chart(found, click.style)
    )


def _page(solved: report.Solved) -> bytes:
    from icmref.engine.tree.values import at_every_decision

    spot = with_strategy(solved.spot, solved.found.strategy)
    views = [
        View(replace(spot, decision=decision), found, solved.scale, solved.unit)
        for decision, (found, _) in at_every_decision(spot).items()
    ]
    return page.of_equilibrium(solved, views)


@click.command(cls=Command)
@source_options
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
    unit: str | None,
    tolerance: str | None,
    steps: int,
    grids: bool,
    html: Path | None,
    chart: bool,
    top: int | None,
    as_json: bool,
    **flags: Any,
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
    spot_flags = take_spot_flags(flags)
    source = TableSource(**flags)
    if chart:
        others = (
            source.file,
            source.stacks,
            source.payouts,
            source.bounties,
            source.progressive,
            source.pick,
            source.columns,
        )
        if any((*others, unit, tolerance, grids, html, steps != STEPS)) or spot_flags.keys() - {
            "blinds",
            "ante",
            "bb_ante",
        }:
            raise InputError("--chart is heads-up in chip EV; it takes --blinds, --ante, --bb-ante, --top and --json")
        click.echo(_chart(source, spot_flags, top, as_json))
        return 0
    if top is not None:
        raise InputError("--top goes with --chart")
    sheet = source.sheet()
    spot, scale, unit_name = in_unit(spot_of(source, sheet, spot_flags), unit)
    if "decision" in spot_flags:
        check_decision(spot, spot.decision)
    if "%" in (tolerance or "") and unit != "percent":
        raise InputError("--tolerance is in the unit that is shown; for percent of the pool, add --unit percent")
    if html and not decisions(spot):
        raise InputError("nobody has a decision in this hand, so there is no page to write")
    margin, interrupted = source.number(tolerance, "the tolerance"), False
    with progress("Solving"):
        try:
            found = engine.nash(spot, tolerance=margin and margin / scale, steps=steps)
        except Interrupted as stop:
            found, interrupted, spot = stop.best, True, spot if stop.model == spot.model else spot.under(stop.model)
    solved = report.Solved(spot, found, scale, unit_name, sheet.names, interrupted)
    every = grids or (len(spot.stacks) == 2 and "decision" not in spot_flags)
    shown = [name for name in found.strategy if every or name == spot.name(spot.decision)]
    if as_json:
        click.echo(json_text(nash_result(found)))
        if interrupted or not found.converged:
            click.echo(solved.conclusion(), err=True)
    else:
        click.echo(report.equilibrium(solved, shown, click.style))
    if html:
        with progress("Writing the page"):
            write_atomically(html, _page(solved))
    return INTERRUPTED if interrupted else int(not found.converged)
