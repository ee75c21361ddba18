"""The flags that several commands share. Each group reaches a command as one argument, a dataclass of formats.flags."""

import dataclasses
from collections import Counter
from collections.abc import Callable
from functools import partial, wraps
from pathlib import Path
from typing import Any

import click

from icmref.cli import loose_lists
from icmref.formats.flags import RuinFlags, SpotFlags, TableFlags
from icmref.model.models import MODELS
from icmref.model.ruin import METHODS
from icmref.model.spot_keys import CHOICES
from icmref.model.units import UNITS
from icmref.support.errors import InputError

Decorator = Callable[[Callable[..., Any]], Callable[..., Any]]

# A later flag may override an earlier one, as scripts rely on. With these, a claim would go unjudged.
_CLAIM_FLAGS = ("--claim", "--claim-range", "--strategy")
# These take a list, which may be typed with spaces and without quotes.
_LIST_FLAGS = ("--stacks", "--payouts", "--bounties", "--blinds", "--levels", "--other-stacks", "--claim", "--seats")

output_path = click.Path(dir_okay=False, path_type=Path)
json_option = click.option("--json", "as_json", is_flag=True, help="Print one JSON object and nothing else.")
unit_option = click.option(
    "--unit", type=click.Choice(list(UNITS)), help="What values are shown in; chips and bb mean chip EV."
)


class Flag(click.Option):
    """A flag that several commands share, and that --help lists under a heading of its own."""

    def __init__(self, *names: Any, heading: str, **settings: Any) -> None:
        super().__init__(*names, **settings)
        self.heading = heading


class Command(click.Command):
    """A command that never drops a repeated flag in silence, and whose help lists each shared group under a heading."""

    def parse_args(self, ctx: click.Context, args: list[str]) -> list[str]:
        lists = [flag.opts[0] for flag in self.get_params(ctx) if flag.opts[0] in _LIST_FLAGS]
        args = loose_lists.joined(args, lists)
        _, _, given = self.make_parser(ctx).parse_args(list(args))
        for flag, times in Counter(given).items():
            takes_one_value = isinstance(flag, click.Option) and not flag.multiple and not flag.is_flag
            if times > 1 and takes_one_value:
                repeated = f"{flag.opts[0]} is given {times} times"
                if flag.opts[0] in _CLAIM_FLAGS:
                    raise InputError(f"{repeated}; give it once, with all of the claims")
                click.echo(f"Warning: {repeated}, and only the last counts.", err=True)
        return super().parse_args(ctx, args)

    def format_options(self, ctx: click.Context, formatter: click.HelpFormatter) -> None:
        sections: dict[str, list[tuple[str, str]]] = {"Options": []}
        for flag in self.get_params(ctx):
            record = flag.get_help_record(ctx) if isinstance(flag, click.Option) else None
            if record:
                heading = flag.heading if isinstance(flag, Flag) else "Options"
                sections.setdefault(heading, []).append(record)
        for heading, records in sections.items():
            with formatter.section(heading):
                formatter.write_dl(records, col_max=24)


def group(argument: str, holder: type[Any], *flags: Decorator) -> Decorator:
    """These flags as one decorator. The command gets them under `argument`, as the fields of a `holder`."""

    def decorate(command: Callable[..., Any]) -> Callable[..., Any]:
        @wraps(command)
        def gather(**given: Any) -> Any:
            names = [field.name for field in dataclasses.fields(holder) if field.name in given]
            held = holder(**{name: given.pop(name) for name in names})
            return command(**given, **{argument: held})

        decorated: Callable[..., Any] = gather
        for flag in reversed(flags):
            decorated = flag(decorated)
        return decorated

    return decorate


_table = partial(click.option, cls=Flag, heading="The table")
_FILE = click.argument("file", required=False)
_TABLE_FLAGS = (
    _table("--stacks", metavar="LIST", help="Chips in seat order, such as 4000,3000,2000 or 20bb,2x15bb."),
    _table("--payouts", metavar="LIST|FILE", help="Prizes from first place down; replaces those of the file."),
    _table("--field", metavar="N", help="The players left at all tables. The others' stacks are assumed."),
    _table("--average", metavar="CHIPS", help="The average stack of that field."),
    _table("--bounties", metavar="LIST", help="Each player's bounty, in seat order."),
    _table("--progressive", metavar="SHARE", help="The part of a bounty that goes onto the winner's head, as 0.5."),
    _table("--decimal", type=click.Choice([".", ","]), help="The decimal mark, where 1.500 is ambiguous."),
    _table("--columns", metavar="NAMES", help="For a file without a header, such as player,_,chips."),
    _table("--pick", metavar="NAME|N", help="One of the file's hands, sheets or payout structures."),
)
_ZERO_STACKS = _table(
    "--zero-stacks",
    type=click.Choice(["busted", "paid"]),
    help="A zero stack has just busted and takes its prize (default), or has been paid already.",
)
table_options = group("table_flags", TableFlags, _FILE, *_TABLE_FLAGS, _ZERO_STACKS)
# For a command that takes its files in another way.
table_options_without_file = group("table_flags", TableFlags, *_TABLE_FLAGS, _ZERO_STACKS)
# For a command that takes only spots, in which no stack is zero.
seated_table_options = group("table_flags", TableFlags, _FILE, *_TABLE_FLAGS)

_spot = partial(click.option, cls=Flag, heading="A spot")
spot_options = group(
    "spot_flags",
    SpotFlags,
    _spot("--blinds", metavar="SB,BB", help="The blinds, such as 100,200."),
    _spot("--ante", metavar="CHIPS", help="An ante from each player."),
    _spot("--bb-ante", metavar="CHIPS", help="One ante from the big blind."),
    _spot(
        "--decision",
        metavar="NAME",
        help='Who decides, after which bets: BTN, "BB vs BTN SB", "SB vs BTN:200". In a hand history, hero or a name.',
    ),
    _spot(
        "--range",
        "ranges",
        multiple=True,
        metavar="NAME=RANGE",
        help='Who pushes what, "BB vs BTN=66+", or does what else: "BTN to 200=66+", "BB vs BTN:200 to call=22+".',
    ),
    _spot(
        "--lock",
        "locks",
        multiple=True,
        metavar="NAME[=RANGE]",
        help="Hold a decision to this range, or to the spot's.",
    ),
    _spot("--model", type=click.Choice(list(MODELS)), help="What the stacks after the hand are worth."),
    _spot("--depth", type=int, metavar="N", help="The further hands that fgs plays (default 1)."),
    _spot(
        "--levels",
        metavar="LIST",
        help="The blinds and ante of each further hand, such as 3x100/200,200/400/50. The last repeats.",
    ),
    _spot("--every-hand/--no-every-hand", default=None, help="Have fgs solve every further hand in full, slowly."),
    _spot("--other-stacks", metavar="LIST|FILE", help="Players at other tables."),
    _spot("--dead", metavar="CARDS", help="Cards that are out of the deck."),
    _spot(
        "--card-removal",
        type=click.Choice(CHOICES["card_removal"]),
        help="Count the hands in the pot (default), or folded ranges too.",
    ),
    _spot(
        "--raises",
        metavar="LIST",
        help="Offer a first raise to so many big blinds, and each next to so many times the bet: 2,3 or 2+2.5,3.",
    ),
    _spot("--calls/--no-calls", default=None, help="Offer limps and flat calls."),
    _spot("--max-all-in", type=int, metavar="N", help="How many may enter the pot (3 in pure push/fold)."),
    _spot(
        "--odd-chip",
        type=click.Choice(CHOICES["odd_chip"]),
        help="Split an odd chip exactly (default), or not at all.",
    ),
    _spot("--bb-ante-order", type=click.Choice(CHOICES["bb_ante_order"]), help="What a short big blind posts first."),
)

_ruin = partial(click.option, cls=Flag, heading="Gambler's ruin")
ruin_options = group(
    "ruin_flags",
    RuinFlags,
    _ruin("--method", type=click.Choice(METHODS), help="By default, the best that fits."),
    _ruin("--bet", metavar="CHIPS", help="What changes hands in one flip (default 1); it must divide every stack."),
    _ruin("--error", metavar="X", help="For method sampled: the half-width of the 99.9% interval of every chance."),
    _ruin("--equity-error", metavar="X", help="The same for every equity: an amount, or a percentage of the pool."),
    _ruin("--seed", type=int, default=0, metavar="N", help="For method sampled (default 0)."),
)
