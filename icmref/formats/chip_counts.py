"""Stacks and bets, which may be written in chips or in big blinds: `4000`, `10bb`, `12.5 BB`."""

import re
from collections.abc import Callable, Iterable, Sequence
from fractions import Fraction

from icmref.formats.columns import amounts_in
from icmref.formats.numerals import Column, Mark, is_number, tidy
from icmref.model import repeats
from icmref.model.numbers import amounts, listed

BIG_BLINDS_UNIT = r"(?:bbs?|big[ ]blinds?)"
_IN_BIG_BLINDS = re.compile(rf"(?P<number>[0-9.,' ]{{0,40}}[0-9]) ?{BIG_BLINDS_UNIT}", re.IGNORECASE)


class BigBlinds(Fraction):
    """An amount that counts big blinds. It keeps this type until the size of the big blind is known."""

    __slots__ = ()


def is_in_big_blinds(text: str) -> bool:
    """Whether a text that is already tidy is a number of big blinds."""
    return _IN_BIG_BLINDS.fullmatch(text) is not None


def is_figure(text: str) -> bool:
    """Whether the text is a number in some style, or a number of big blinds."""
    return is_number(without_unit(text))


def without_unit(text: str) -> str:
    """The number in `10bb`. Any other text is returned as it is."""
    if text[-1:].isdecimal():  # A short cut for most cells.
        return text
    match = _IN_BIG_BLINDS.fullmatch(tidy(text))
    return match["number"] if match else text


def with_units(values: Sequence[Fraction], cells: Sequence[str]) -> list[Fraction]:
    """The amounts that were read from these cells, each as BigBlinds if its cell says so."""
    pairs = zip(values, cells, strict=True)
    return [BigBlinds(amount) if without_unit(cell) != cell else amount for amount, cell in pairs]


def read(
    cells: Sequence[str], place: Callable[[int], str], decimal: Mark | None, likely: Mark | None
) -> list[Fraction]:
    """The chip counts in these cells, which share one style of number. `place` names a cell by its index."""
    column = Column.parse([without_unit(cell) for cell in cells], place, decimal)
    return with_units(amounts_in(column, likely), cells)


def in_document(values: object, noun: str) -> list[Fraction]:
    """The chip counts in a list of JSON or TOML, whose numbers are plain but for `"10bb"` and repeats."""
    items = listed(values, noun)
    if not any(isinstance(item, str) and item.rstrip().lower().endswith("bb") for item in items):
        return list(amounts(items, noun))
    items = repeats.written_out(items)
    cells = [item if isinstance(item, str) else "" for item in items]
    numbers = [without_unit(item) if isinstance(item, str) else item for item in items]
    return with_units(amounts(numbers, noun), cells)


def any_in_big_blinds(values: Iterable[object]) -> bool:
    """Whether some amount counts big blinds."""
    return BigBlinds in map(type, values)


def in_chips(values: Iterable[Fraction], big_blind: Fraction) -> list[Fraction]:
    """The amounts, with those in big blinds turned into chips."""
    return [amount * big_blind if type(amount) is BigBlinds else amount for amount in values]
