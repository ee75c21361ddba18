"""`icmref nash`."""

from collections.abc import Sequence
from dataclasses import asdict, replace
from pathlib import Path

import click

from icmref import engine
from icmref.cli.main import INTERRUPTED
from icmref.cli.options import Command, json_option, output_path, seated_table_options, spot_options, unit_option
from icmref.cli.output import echo_json, read_sheet
from icmref.cli.progress import progress
from icmref.cli.pushfold import with_trees
from icmref.formats.chip_counts import in_chips
from icmref.formats.flags import SpotFlags, TableFlags, typed_amount
from icmref.formats.numerals import Mark
from icmref.model.betting import check_decision, decisions
from icmref.model.equilibrium import METHOD, STEPS, Interrupted
from icmref.model.hands import parse_hands
from icmref.model.numbers import parse_seed
from icmref.model.strategy import is_sampled, whole_game, with_strategy
from icmref.model.units import InUnit, in_unit
from icmref.protocol.operations.nash import NASH_OP
from icmref.report import nash as report
from icmref.report import page
from icmref.report.pushfold import hand_trees
from icmref.report.view import View
from icmref.support import remembering
from icmref.support.atomic import write_atomically
from icmref.support.errors import InputError
from icmref.support.wording import quote

_CHART_FLAGS = {"blinds", "ante", "bb_ante"}
# Heads-up, every grid is printed while there are at most this many, which is about a screen.
_GRIDS_THAT_FIT = 4
# The trees on a larger game's page have at most this many endings together, which bounds its size and its time.
_ENDINGS_ON_A_PAGE = 2000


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


def _is_cards(text: str) -> bool:
    try:
        parse_hands([text])
    except InputError:
        return False
    return True


def _cards_and_pick(hands: Sequence[str], table_flags: TableFlags) -> tuple[list[str], str | None]:
    """The values of --hand that are cards, and the hand of a history that is picked, by --pick or by another value."""
    cards = [text for text in hands if _is_cards(text)]
    numbers = [text for text in hands if text not in cards]
    if not numbers:
        return cards, table_flags.pick
    if table_flags.file is None:
        parse_hands(numbers)  # It says what is wrong with them as cards.
    if len(numbers) > 1 or table_flags.pick is not None:
        raise InputError(f"--hand {quote(numbers[-1])} is not cards, such as AA or AsKh, and a hand is picked already")
    return cards, numbers[0]


def _solve(shown: InUnit, tolerance: str | None, decimal: Mark | None, steps: int, seed: int) -> report.Solved:
    """The equilibrium or, after Ctrl-C, the best strategy so far."""
    spot, scale, unit_title = shown
    margin = typed_amount(tolerance, "the tolerance", decimal)
    try:
        with progress("Solving"):
            found = engine.nash(spot, tolerance=None if margin is None else margin / scale, steps=steps, seed=seed)
    except Interrupted as stop:
        solved_for = spot if stop.model == spot.model else spot.under(stop.model)
        return report.Solved(solved_for, stop.best, scale, unit_title, spot.names, interrupted=True)
    return report.Solved(spot, found, scale, unit_title, spot.names)


def _page(solved: report.Solved) -> bytes:
    from icmref.engine.tree.whole_hand import at_every_decision, within_budget

    if is_sampled(solved.spot):
        return page.of_larger_game(solved, [])
    spot = with_strategy(solved.spot, solved.found.strategy if solved.spot.is_push_fold else solved.found.actions)
    among = None
    if not solved.spot.is_push_fold:
        among = within_budget(spot, [spot.parse_decision(name) for name in page.most_met(solved)], _ENDINGS_ON_A_PAGE)
        if not among:
            return page.of_larger_game(solved, [])
    views = [
        View(replace(spot, decision=decision), met.found, solved.scale, solved.unit)
        for decision, met in at_every_decision(spot, among).items()
    ]
    return page.of_equilibrium(solved, views) if among is None else page.of_larger_game(solved, views)


def _default_grids(solved: report.Solved, is_asked_for: bool) -> list[str]:
    """The spot's own decision or, heads-up and unless one `is_asked_for`, all that are met if they fit."""
    reach = solved.found.reach
    met = [name for name in reach if reach[name] or solved.spot.is_push_fold]
    if len(solved.spot.stacks) == 2 and not is_asked_for and len(met) <= _GRIDS_THAT_FIT:
        return met
    return [name for name in reach if name == solved.own_decision]


def _hands_view(solved: report.Solved, hands: Sequence[str], seed: int) -> View | None:
    """These hands' values and trees at the spot's decision, or None if the equilibrium never meets it."""
    if not hands or solved.interrupted or not solved.found.reach.get(solved.own_decision):
        return None
    spot = with_strategy(solved.spot, solved.found.strategy if solved.spot.is_push_fold else solved.found.actions)
    with progress("Valuing the hands"):
        return View(spot, engine.push_fold(spot, hands, seed=seed), solved.scale, solved.unit, solved.names)


def _echo_json(solved: report.Solved, of_hands: View | None, further_fields: dict[str, object]) -> None:
    output = NASH_OP.result(solved.found) | further_fields
    if of_hands:
        output["hands"] = with_trees(of_hands.spot, of_hands.found)["hands"]
    echo_json(output, solved.found.notes)
    if solved.interrupted or not solved.found.converged:
        click.echo(solved.conclusion(), err=True)


@click.command(cls=Command)
@seated_table_options
@spot_options
@unit_option
@click.option(
    "--hand",
    "hands",
    multiple=True,
    metavar="HAND",
    help="Print these cards' values and tree at --decision, such as AA or AsKh. Or a history's hand, such as 1001.",
)
@click.option("--tolerance", metavar="X", help="Stop at this exploitability, in the unit that is shown.")
@click.option("--steps", type=int, default=STEPS, metavar="N", help=f"Try at most this many strategies ({STEPS:,}).")
@click.option("--seed", type=int, default=0, metavar="N", help="For the deals, where they are sampled (default 0).")
@click.option("--all", "list_all", is_flag=True, help="List a large tree's rare decisions too.")
@click.option("--grids", is_flag=True, help="Print every listed decision's grid, and not only that of --decision.")
@click.option("--html", type=output_path, help="Write the decisions' grids and trees as one page.")
@click.option("--own-tree", is_flag=True, help="Solve an HRC export's own tree, and audit its strategy beside ours.")
@click.option("--samples", type=int, metavar="N", help="For --own-tree: an audit's deals a seat (default 400,000).")
@click.option("--chart", is_flag=True, help="The heads-up table of the stacks at which each hand pushes or calls.")
@click.option("--top", type=int, metavar="BB", help="The chart's largest stack (default 20).")
@json_option
@remembering.one_question()
def command(
    table_flags: TableFlags,
    spot_flags: SpotFlags,
    unit: str | None,
    hands: tuple[str, ...],
    tolerance: str | None,
    steps: int,
    seed: int,
    list_all: bool,
    grids: bool,
    html: Path | None,
    own_tree: bool,
    samples: int | None,
    chart: bool,
    top: int | None,
    as_json: bool,
) -> int:
    """An equilibrium of a hand, with its exploitability.

    FILE and the flags describe a spot, as for pushfold. Seats go all in or fold, unless --raises, --calls, a lock, a
    range or --decision names other bets. Ctrl-C prints the best strategy so far. Exit status: 0 solved, 1 stopped
    short of the tolerance, 2 bad input.

    \b
    Example:
      icmref nash --stacks 4000,3000,2000 --blinds 100,200 --payouts 65,35
      icmref nash --stacks 1000,1000 --blinds 50,100 --lock "BB vs SB=22+,Ax"
      icmref nash --stacks 2000,2000 --blinds 50,100 --raises 2,3 --calls
      icmref nash --stacks 2000,1500,1800 --blinds 50,100 --decision "SB vs BTN:200"
      icmref nash docs/examples/final-hands.txt --hand 1001 --decision hero --payouts 65,35
      icmref nash --chart
    """
    decimal = table_flags.decimal
    if samples is not None and not own_tree:
        raise InputError("--samples goes with --own-tree")
    if chart:
        has_table = table_flags != TableFlags(decimal=decimal)
        has_spot = not spot_flags.given().keys() <= _CHART_FLAGS
        has_others = any((unit, hands, tolerance, grids, list_all, html, seed, own_tree, steps != STEPS))
        if has_table or has_spot or has_others:
            raise InputError("--chart is heads-up in chip EV; it takes --blinds, --ante, --bb-ante, --top and --json")
        _echo_chart(spot_flags, decimal, top, as_json)
        return 0
    if top is not None:
        raise InputError("--top goes with --chart")
    cards, pick = _cards_and_pick(hands, table_flags)
    sheet = read_sheet(replace(table_flags, pick=pick))
    if len(cards) < len(hands) and sheet.hand is None:
        parse_hands(list(hands))  # Only a history has numbered hands, so this says what is wrong with the cards.
    export = None
    if own_tree:
        from icmref.cli.own_tree import read_own_tree

        export = read_own_tree(sheet, table_flags, spot_flags, unit, samples)
    shown = in_unit(whole_game(export.exported if export else spot_flags.over(sheet, decimal)), unit)
    cards = cards or list(sheet.known_hands(shown.spot, spot_flags.decision))
    if spot_flags.decision is not None:
        check_decision(shown.spot, shown.spot.decision)
    if "%" in (tolerance or "") and unit != "percent":
        raise InputError("--tolerance is in the unit that is shown; for percent of the pool, add --unit percent")
    if html and not decisions(shown.spot):
        raise InputError("nobody has a decision in this hand, so there is no page to write")
    solved = _solve(shown, tolerance, decimal, steps, parse_seed(seed))
    of_hands = _hands_view(solved, cards, parse_seed(seed))
    to_audit = None if solved.interrupted else export
    if as_json:
        _echo_json(solved, of_hands, to_audit.json(solved, seed) if to_audit else {})
    else:
        listed = list(solved.found.reach) if list_all else solved.worth_listing()
        with_grids = listed if grids else _default_grids(solved, is_asked_for=spot_flags.decision is not None)
        trees = hand_trees(of_hands) if of_hands else []
        click.echo(report.equilibrium(solved, with_grids, click.style, listed, trees))
        if to_audit:
            click.echo(to_audit.text(solved, seed))
    if html:
        with progress("Writing the page"):
            write_atomically(html, _page(solved))
    if solved.interrupted:
        return INTERRUPTED
    return 0 if solved.found.converged else 1
