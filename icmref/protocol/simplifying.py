"""Simpler lists, tables and spots to try in place of one that fails. Each function yields the boldest change first."""

from collections.abc import Iterable, Iterator, Sequence
from decimal import Decimal
from typing import TypeVar

from icmref.formats.exact_json import Numeral
from icmref.protocol.messages import Input

Item = TypeVar("Item")

# A longer list is only cut at its ends, and has no single value changed, since there would be too much to try.
_SHORT_LIST = 12
# An amount is counted down one at a time only from here.
_COUNTED_DOWN_FROM = Decimal(100)
# Leaving out any other key of a spot would make the reference's job larger.
_DISPENSABLE_KEYS = (
    "other_stacks",
    "levels",
    "ante",
    "bb_ante",
    "odd_chip",
    "bb_ante_order",
    "max_all_in",
    "payouts",
    "calls",
    "raises",
)


def shorter(items: list[Item]) -> Iterator[list[Item]]:
    """The list without one block: a half, then a quarter, and so on down to one item. Later blocks go first."""
    size = len(items) // 2
    while size:
        starts: Sequence[int] = range(0, len(items), size)
        if len(items) > _SHORT_LIST:
            starts = [0, len(items) - size]
        for start in reversed(starts):
            yield items[:start] + items[start + size :]
        size //= 2


def _ranks(amounts: Sequence[Decimal]) -> list[Decimal]:
    """The smallest whole numbers that are in the same order, and on the same side of zero."""
    in_order = sorted({Decimal(0), *amounts})
    rank_of_zero = in_order.index(Decimal(0))
    return [Decimal(in_order.index(each) - rank_of_zero) for each in amounts]


def _stand_ins(amount: Decimal) -> Iterable[Decimal]:
    """Positive amounts that may be plainer than this one."""
    if amount <= 1:
        return []
    one_digit = Decimal(f"{amount:.0e}")
    options = [Decimal(1), one_digit, amount // 10, amount // 2, min(amount - 1, _COUNTED_DOWN_FROM)]
    return dict.fromkeys(option for option in options if option > 0)


def _changed(amounts: list[Decimal]) -> Iterator[list[Decimal]]:
    """The list with all of its amounts changed, and then with one at a time."""
    yield _ranks(amounts)
    yield [each // 10 for each in amounts]
    if len(amounts) > _SHORT_LIST:
        return
    for at, amount in enumerate(amounts):
        for stand_in in _stand_ins(amount):
            yield [*amounts[:at], stand_in, *amounts[at + 1 :]]


def _smaller(numerals: Sequence[str]) -> Iterator[list[Numeral]]:
    """Lists of the same length with a smaller total, and with no new zero, which would be another kind of case."""
    amounts = [Decimal(each) for each in numerals]
    for changed in _changed(amounts):
        saved = sum(abs(float(old)) - abs(float(new)) for old, new in zip(amounts, changed, strict=True))
        if saved > 0 and changed.count(Decimal(0)) == amounts.count(Decimal(0)):
            yield [Numeral(f"{each:f}") for each in changed]


def simpler_tables(asked: Input) -> Iterator[Input]:
    """The input with fewer players, then with one list shorter, and then with smaller amounts."""
    keys = [key for key in ("stacks", "payouts") if key in asked]
    for stacks in shorter(asked["stacks"]):
        fewer_players = asked | {"stacks": stacks}
        if "payouts" in asked:
            fewer_players["payouts"] = asked["payouts"][: len(stacks)]
        yield fewer_players
    for key in keys:
        for amounts in shorter(asked[key]):
            yield asked | {key: amounts}
    for key in keys:
        for amounts in _smaller(asked[key]):
            yield asked | {key: amounts}


def simpler_spots(asked: Input) -> Iterator[Input]:
    """The input with fewer hands, and then without one of its keys."""
    for hands in shorter(asked.get("hands", [])):
        yield asked | {"hands": hands}
    for dropped in _DISPENSABLE_KEYS:
        if dropped in asked:
            yield {key: value for key, value in asked.items() if key != dropped}
