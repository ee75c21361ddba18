"""`icmref compare --scan --model tournament`."""

from dataclasses import asdict, replace
from fractions import Fraction
from pathlib import Path

import click

from icmref.cli import csv_flag
from icmref.cli.output import echo_json, echo_notes, read_sheet
from icmref.cli.progress import progress
from icmref.formats.flags import RuinFlags, SpotFlags, TableFlags, names_a_file
from icmref.formats.sheet import Sheet
from icmref.model.lattice import MOST_PLAYERS
from icmref.model.numbers import whole
from icmref.report import plots, text
from icmref.report import tournament_scans as report
from icmref.support.errors import InputError

_TABLE_FLAGS = {"file", "stacks", "payouts", "decimal"}
_FILE_FLAGS = {"columns", "pick"}
_SPOT_FLAGS = {"model", "depth", "blinds", "ante", "bb_ante", "bb_ante_order", "levels", "card_removal"}
# The flags that are not spelt as their fields are.
_SPELLINGS = {"ranges": "range", "locks": "lock"}
# Up to this many, a double holds every whole stack.
_MOST_CHIPS = 10**15


def _check_flags(table_flags: TableFlags, spot_flags: SpotFlags, ruin_flags: RuinFlags) -> None:
    """Refuse the flags that would have no effect."""
    given = [name for name, value in asdict(table_flags).items() if value is not None]
    given += spot_flags.given()
    given += [name for name, value in asdict(ruin_flags).items() if value != getattr(RuinFlags(), name)]
    used = _TABLE_FLAGS | _SPOT_FLAGS
    if table_flags.file or (table_flags.payouts and names_a_file(table_flags.payouts)):
        used |= _FILE_FLAGS
    unused = [f"--{_SPELLINGS.get(name, name).replace('_', '-')}" for name in given if name not in used]
    if unused:
        raise InputError(
            f"a scan of the tournament takes no {' or '.join(unused)}; its game is set by --players, --chips, "
            "--payouts, --blinds, --ante, --bb-ante, --levels and --card-removal"
        )


def _sheet(table_flags: TableFlags, players: int | None, chips: int | None) -> Sheet:
    """The table that was given, or else one at which the players share the chips evenly."""
    if table_flags.file is not None or table_flags.stacks is not None:
        if players is not None or chips is not None:
            raise InputError("give --players and --chips, or a table whose stacks add up to the chips, and not both")
        return read_sheet(table_flags)
    if chips is None:
        raise InputError("a scan of the tournament needs the chips of all players together; pass --chips 13500")
    seats = MOST_PLAYERS if players is None else whole(players, "the players in a solved tournament", 2, MOST_PLAYERS)
    stack = Fraction(whole(chips, "--chips", seats, _MOST_CHIPS), seats)
    sheet = table_flags.changes().over(Sheet([stack] * seats))
    echo_notes(sheet)
    return sheet


def run(
    table_flags: TableFlags,
    spot_flags: SpotFlags,
    ruin_flags: RuinFlags,
    players: int | None,
    chips: int | None,
    plot: Path | None,
    csv: str | None,
    as_json: bool,
) -> None:
    """Scan the game, and print and write what the flags ask for."""
    _check_flags(table_flags, spot_flags, ruin_flags)
    csv_flag.check(csv, table_flags, as_json)
    if plot:
        plots.check(plot)
    # The flag's depth is the scan's, and no key of the spot.
    spot = replace(spot_flags, depth=None).over(_sheet(table_flags, players, chips), table_flags.decimal)
    if spot_flags.bb_ante_order is not None and not spot.bb_ante:
        raise InputError("--bb-ante-order goes with --bb-ante")
    # Here, so that the other forms of `compare` do not wait for the solver to load.
    from icmref.compare.tournament_scans import DEPTH, scan_tournament

    with progress("Scanning"):
        found = scan_tournament(spot, depth=DEPTH if spot_flags.depth is None else spot_flags.depth)
        if plot:
            plots.against_tournament(found, plot)
    csv_flag.write(csv, found)
    if as_json:
        echo_json(report.as_json(found))
    elif csv == csv_flag.STANDARD_OUTPUT:
        for line in text.notes(found.notes):
            click.echo(line, err=True)
    else:
        click.echo(report.readable(found))
