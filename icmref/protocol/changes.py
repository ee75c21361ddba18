"""Changes that take one feature out of a valid input, and leave the rest of it as alike as they can.

`check` names a feature as the cause of a failure only if the failure goes away with such a change. Nearly every feature
is a flag of the golden cases.
"""

from collections.abc import Callable, Mapping
from decimal import Decimal
from functools import partial
from math import ceil
from typing import NamedTuple

from icmref.formats.exact_json import Numeral
from icmref.model.cards import cards_text
from icmref.model.range_notation import parse_hand_or_range
from icmref.protocol.messages import Input
from icmref.protocol.table_flags import SIGNED_32_BIT_LIMIT, WORD_BITS
from icmref.support.limits import LARGEST_SMALL_FIELD

# The features that are no flags.
ALL_PLACES_PAID = "all-places-paid"
FIELD_SIZE = "field-size"

# Few enough for any rule of integration.
_EASY_FIELD = 100
# No stack is tiny beside another that is only so many times larger.
_MILD_RATIO = 1000


class _Table(NamedTuple):
    stacks: list[Decimal]
    # Empty where only the places are asked for.
    payouts: list[Decimal]


def _with_busts_revived(table: _Table, spared: int) -> _Table:
    """Every bust but the first `spared` gets the largest stack."""
    revived = [seat for seat, stack in enumerate(table.stacks) if not stack][spared:]
    largest = max(table.stacks)
    return table._replace(stacks=[largest if seat in revived else stack for seat, stack in enumerate(table.stacks)])


def _with_players(table: _Table, players: int) -> _Table:
    """The first so many players, or copies of the last. Too few prizes stay too few, and a surplus stays as large."""
    stacks = (table.stacks + table.stacks[-1:] * players)[:players]
    surplus = len(table.payouts) - len(table.stacks)
    if surplus < 0:
        return _Table(stacks, table.payouts[: players - 1])
    return _Table(stacks, (table.payouts + table.payouts[-1:] * players)[: players + surplus])


def _with_a_second_player(table: _Table) -> _Table:
    seated = _with_players(table, len(table.stacks) + 1)
    return seated._replace(stacks=[*table.stacks, max(table.stacks)])


def _with_distinct_stacks(table: _Table) -> _Table:
    """The stacks in a finer unit, with a few chips more for each, so that sorted ones stay sorted."""
    players = len(table.stacks)
    extras = range(players) if table.stacks == sorted(table.stacks) else range(players, 0, -1)
    pairs = zip(table.stacks, extras, strict=True)
    return table._replace(stacks=[stack and stack * players + extra for stack, extra in pairs])


def _without_an_uneven_third_place(table: _Table) -> _Table:
    if table.payouts:
        return table._replace(payouts=table.payouts[:2])
    return table._replace(stacks=[stack and max(table.stacks) for stack in table.stacks])


def _with_tiny_stacks_raised(table: _Table, spared: int) -> _Table:
    """No live stack is tiny, but for the smallest `spared`."""
    least = Decimal(ceil(max(table.stacks) / _MILD_RATIO))
    live = sorted((seat for seat, stack in enumerate(table.stacks) if stack), key=table.stacks.__getitem__)
    stacks = list(table.stacks)
    for seat in live[spared:]:
        stacks[seat] = max(stacks[seat], least)
    return table._replace(stacks=stacks)


def _with_fewer_chips(table: _Table) -> _Table:
    divisor = 2 * sum(table.stacks, Decimal(0)) / SIGNED_32_BIT_LIMIT
    return table._replace(stacks=[Decimal(ceil(stack / divisor)) for stack in table.stacks])


def _in_whole_chips(table: _Table) -> _Table:
    stacks = table.stacks
    while any(stack != int(stack) for stack in stacks):
        stacks = [stack * 10 for stack in stacks]
    return table._replace(stacks=stacks)


def _with_every_place_paid(table: _Table) -> _Table:
    unpaid = len(table.stacks) - len(table.payouts)
    return table._replace(payouts=table.payouts + table.payouts[-1:] * unpaid)


_OF_TABLES: Mapping[str, Callable[[_Table], _Table]] = {
    "zero-stack": partial(_with_busts_revived, spared=0),
    "several-zero-stacks": partial(_with_busts_revived, spared=1),
    "one-player": _with_a_second_player,
    "equal-stacks": _with_distinct_stacks,
    "uneven": _without_an_uneven_third_place,
    "unsorted": lambda table: table._replace(stacks=sorted(table.stacks, reverse=True)),
    "cancellation": partial(_with_tiny_stacks_raised, spared=0),
    "underflow": partial(_with_tiny_stacks_raised, spared=1),
    "overflow": _with_fewer_chips,
    "chip-unit": _in_whole_chips,
    "surplus-prizes": lambda table: table._replace(payouts=table.payouts[: len(table.stacks)]),
    ALL_PLACES_PAID: lambda table: table._replace(payouts=table.payouts[: len(table.stacks) - 1]),
    "fewer-prizes": _with_every_place_paid,
    "rising-prizes": lambda table: table._replace(payouts=sorted(table.payouts, reverse=True)),
    "satellite": lambda table: table._replace(payouts=[2 * prize for prize in table.payouts[:1]] + table.payouts[1:]),
    "heads-up": partial(_with_players, players=3),
    "large-field": partial(_with_players, players=LARGEST_SMALL_FIELD),
    "bit-mask": partial(_with_players, players=WORD_BITS),
    "quadrature": partial(_with_players, players=_EASY_FIELD),
    FIELD_SIZE: lambda table: _with_players(table, len(table.stacks) - 1),
}

# The features of a spot that go away with one of its keys.
_KEYS_OF_SPOTS = {
    "bb-ante": ("bb_ante", "bb_ante_order"),
    "bounties": ("bounties", "progressive"),
    "other-stacks": ("other_stacks",),
    "max-all-in": ("max_all_in",),
    "entry-limit": ("max_all_in",),
    "full-card-removal": ("card_removal",),
    "lock": ("locks",),
}


def _numerals(amounts: list[Decimal]) -> list[Numeral]:
    return [Numeral(f"{amount.normalize():f}") for amount in amounts]


def _without_keys(asked: Input, keys: tuple[str, ...]) -> Input:
    return {key: value for key, value in asked.items() if key not in keys}


def of_table(feature: str, asked: Input) -> Input | None:
    """An input with `stacks`, and perhaps `payouts`, without this feature."""
    if "bounties" in asked:  # They would have to follow their seats through any other change.
        return _without_keys(asked, _KEYS_OF_SPOTS[feature]) if feature == "bounties" else None
    if feature not in _OF_TABLES:
        return None
    table = _Table(list(map(Decimal, asked["stacks"])), list(map(Decimal, asked.get("payouts", ()))))
    changed = _OF_TABLES[feature](table)
    return asked | {key: _numerals(amounts) for key, amounts in changed._asdict().items() if key in asked}


def of_spot(feature: str, asked: Input) -> Input | None:
    """A spot without this feature."""
    if feature in _KEYS_OF_SPOTS:
        return _without_keys(asked, _KEYS_OF_SPOTS[feature])
    stacks = list(map(Decimal, asked["stacks"]))
    most_posted = Decimal(asked["blinds"][1]) + Decimal(asked.get("ante", 0)) + Decimal(asked.get("bb_ante", 0))
    if feature == "short-stack":
        return asked | {"stacks": _numerals([stack + most_posted for stack in stacks])}
    if feature == "side-pot" and min(stacks) > most_posted:
        return asked | {"stacks": _numerals([max(stacks)] * len(stacks))}
    return None


def of_showdown(feature: str, asked: Input) -> Input | None:
    """A showdown without this feature. Listing a range's combos takes away both its notation and its weights."""
    if feature not in ("range-notation", "weights"):
        return None
    ranges = [parse_hand_or_range(text, "a range") for text in asked["ranges"]]
    return asked | {"ranges": [",".join(map(cards_text, each.weights)) for each in ranges]}
