"""`icmref icm`."""

import re
from contextlib import suppress
from fractions import Fraction
from typing import Any

import click

from icmref import reference
from icmref.budgeted.formulas import is_name
from icmref.budgeted.tables import bubble_factors_of, icm_of
from icmref.cli.options import Command, TableSource, json_option, json_text, table_options
from icmref.engine import arrays
from icmref.engine.equities import bubble, equity, places
from icmref.formats import lists
from icmref.model.answer import Answer
from icmref.model.table import Table, check_matrix_size
from icmref.protocol.operations import result
from icmref.report import icm as report
from icmref.report import text
from icmref.support.errors import InputError, UnsupportedError
from icmref.support.wording import quote

# Up to one poker table, the matrices fit a screen and are shown unasked.
_ONE_TABLE = 10


def _equities(table: Table, exact: bool, digits: int | None) -> Answer[Any]:
    if exact:
        return Answer(icm_of(table), "subsets", "exact")
    if digits is not None:
        return reference.icm_digits(table.stacks, table.payouts_with_bounties, digits, zero_stacks=table.zero_stacks)
    return equity.answer(
        arrays.floats(table.stacks), arrays.floats(table.payouts_with_bounties), table.zero_stacks, compiled=False
    )


def _places(table: Table, exact: bool) -> Answer[Any]:
    if exact:
        return Answer(reference.finish_probabilities(table.stacks), "subsets", "exact")
    return places.answer(arrays.floats(table.stacks))


def _seats(listing: str, players: int) -> list[int]:
    seats: list[int] = []
    for item in lists.split(listing, "--seats"):
        match = re.fullmatch(r"([0-9]{1,7})(?:-([0-9]{1,7}))?", item)
        if not match or not 1 <= int(match[1]) <= int(match[2] or match[1]) <= players:
            raise InputError(f"--seats: {quote(item)} is not a seat or a range of seats from 1 to {players:,}")
        seats += range(int(match[1]) - 1, int(match[2] or match[1]))
        bubble.check_seats(len(seats))
    return list(dict.fromkeys(seats))


def _bubble_factors(table: Table, seats: list[int], exact: bool) -> list[list[Any]]:
    """Exact where that is asked for and within the reference's reach. The report shows which it got."""
    if exact:
        with suppress(UnsupportedError):
            factors = bubble_factors_of(table)
            return [[factors[row][column] for column in seats] for row in seats]
    values = bubble.of_table(table, seats)
    return [[None if value != value else value for value in row] for row in values.tolist()]


def _risk_premium(factor: Any) -> Any:
    """The chance of winning that a call needs, over the half that it needs in chips."""
    return None if factor is None or factor == -1 else factor / (1 + factor) - Fraction(1, 2)


def _symbolic(source: TableSource, as_json: bool) -> str:
    """Formulas in the names that the lists hold. With numbers alone, every stack and paying prize gets a name."""
    stacks = lists.split(source.stacks, "--stacks") if source.stacks is not None else []
    payouts = lists.split(source.payouts, "--payouts") if source.payouts is not None else []
    if source.bounties is not None:
        raise InputError("--symbolic takes no bounties; add their sum to the first prize")
    if source.zero_stacks == "paid":
        raise InputError("--symbolic takes a zero stack as just busted; leave out those who have been paid")
    if source.file is not None or not any(map(is_name, stacks + payouts)):
        table = source.sheet().table()
        stacks = [f"s{seat}" if stack else "0" for seat, stack in enumerate(table.stacks, 1)]
        payouts = [f"p{place}" if prize else "0" for place, prize in enumerate(table.prizes, 1)]
    formulas = [str(formula) for formula in reference.icm_symbolic(stacks, payouts)]
    if as_json:
        return json_text(result("equities", Answer(formulas, "symbolic", "exact")))
    lines = [f"equity {seat} = {formula}" for seat, formula in enumerate(formulas, 1)]
    return text.paragraphs(lines, f"Stacks: {', '.join(stacks)}. Prizes: {', '.join(payouts)}. The formulas are exact.")


@click.command(cls=Command)
@table_options
@click.option("--exact", is_flag=True, help="Use the reference, and print fractions.")
@click.option("--digits", type=int, metavar="N", help="Equities to N digits, for a field with few distinct stacks.")
@click.option("--symbolic", is_flag=True, help="Print formulas. Stacks and payouts may be names, such as a,b,c.")
@click.option("--places", "all_places", is_flag=True, help="Print the place matrix for more than 10 players too.")
@click.option("--seats", metavar="LIST", help="Bubble factors among these seats of a larger field, such as 1-9.")
@click.option("--decimals", type=click.IntRange(0, 100), metavar="N", help="Decimals shown for each equity.")
@json_option
def command(
    exact: bool,
    digits: int | None,
    symbolic: bool,
    all_places: bool,
    seats: str | None,
    decimals: int | None,
    as_json: bool,
    **table_flags: Any,
) -> None:
    """Equities, places, bubble factors and risk premiums.

    FILE is a table, a spot, an HRC export or a hand history, or - for standard input.

    \b
    Example:
      icmref icm --stacks 5000,3000,2000 --payouts 50,30,20
    """
    source = TableSource(**table_flags)
    if exact + symbolic + (digits is not None) > 1:
        raise InputError("choose one of --exact, --digits and --symbolic")
    if symbolic:
        click.echo(_symbolic(source, as_json))
        return
    sheet = source.sheet()
    table = sheet.table()
    players = len(table.stacks)
    small = players <= _ONE_TABLE
    chosen = (
        _seats(seats, players)
        if seats is not None
        else list(range(len(sheet.stacks)))
        if len(sheet.stacks) <= _ONE_TABLE
        else []
    )
    if all_places:
        check_matrix_size(players)
    equities = _equities(table, exact, digits)
    chances = _places(table, exact) if small or all_places else None
    factors = _bubble_factors(table, chosen, exact) if len(chosen) > 1 else []
    premiums = [[_risk_premium(factor) for factor in row] for row in factors]
    if as_json:
        output = result("equities", equities) | {"notes": table.notes()}
        if chances:
            output |= {"places": chances.values, "places_accuracy": chances.accuracy, "places_error": chances.error}
        if factors:
            output |= {"seats": [seat + 1 for seat in chosen], "bubble_factors": factors, "risk_premiums": premiums}
        click.echo(json_text(output))
        return
    labels = text.labels(sheet.names, players)
    click.echo(
        text.paragraphs(
            report.equities(table, labels, equities, decimals),
            report.places(labels, chances) if chances else "",
            report.bubble(labels, chosen, factors, premiums) if factors else "",
            "" if chances or factors else "--places adds the place matrix, and --seats 1-9 the bubble factors.",
        )
    )
