"""Exact numbers from what callers pass."""

import re
from collections.abc import Iterable, Mapping, Set
from decimal import Decimal
from fractions import Fraction
from itertools import islice
from math import lcm
from numbers import Integral, Rational, Real
from typing import TypeAlias

from icmref.model import frames, repeats
from icmref.support.errors import InputError, UnsupportedError
from icmref.support.limits import MAX_DENOMINATOR_DIGITS, MAX_DIGITS, MAX_EXPONENT, MAX_PLAYERS
from icmref.support.wording import quote

Number: TypeAlias = int | float | str | Decimal | Fraction

_DECIMAL = re.compile(r"[+-]?(?:[0-9]+(?:\.[0-9]*)?|\.[0-9]+)(?:[eE](?P<exponent>[+-]?[0-9]+))?")
# Decimals that are sure to be within the limits.
_PLAIN = re.compile(r"(?P<whole>[0-9]{1,20})(?:\.|\Z)(?P<part>[0-9]{0,20})")
_RATIO = re.compile(r"(?P<top>[+-]?[0-9]+)/(?P<bottom>[0-9]+)")
_NOT_FINITE = re.compile(r"[+-]?(s?nan|inf|infinity)", re.IGNORECASE)
_LARGEST = 10**MAX_EXPONENT
_DENOMINATOR_LIMIT = 10**MAX_DENOMINATOR_DIGITS
_RANGE = f"nonzero amounts lie between 1e-{MAX_EXPONENT} and 1e{MAX_EXPONENT}"
# Past a double's own range. Checked on the text, since 1e999999999 would take minutes to expand.
_WRITTEN_EXPONENT = 400
_DIGITS_A_BIT = Fraction(3, 10)


def _from_rational(value: Rational, place: str, digits: int) -> Decimal | Fraction:
    top, bottom = int(value.numerator), int(value.denominator)
    if top.bit_length() + bottom.bit_length() > digits / _DIGITS_A_BIT:
        raise InputError(f"{place} has more than {digits:,} digits")
    return Decimal(top) if isinstance(value, Integral) else Fraction(top, bottom)


def _from_text(text: str, place: str, digits: int) -> Decimal | Fraction:
    if len(text) > digits:
        raise InputError(f"{place} is longer than {digits:,} characters")
    if decimal := _DECIMAL.fullmatch(text):
        if abs(Decimal(decimal["exponent"] or 0)) > _WRITTEN_EXPONENT:
            raise InputError(f"{place} is out of range: {quote(text)}; {_RANGE}")
        return Decimal(text)
    if ratio := _RATIO.fullmatch(text):
        # Decimal is the way round Python's limit on reading long ints.
        top, bottom = int(Decimal(ratio["top"])), int(Decimal(ratio["bottom"]))
        if bottom == 0:
            raise InputError(f"{place} divides by zero: {quote(text)}")
        return Fraction(top, bottom)
    wanted = "a finite number" if _NOT_FINITE.fullmatch(text) else "a number"
    raise InputError(f"{place} is not {wanted}: {quote(text)}")


def as_written(value: object, place: str, digits: int = MAX_DIGITS) -> Decimal | Fraction:
    """The exact value: a Decimal, which remembers its printed precision, unless it was given as a ratio.

    A float stands for the shortest decimal that prints it, so 0.1 is 1/10.
    """
    if isinstance(value, bool) or not isinstance(value, str | Decimal | Real):
        kind = "empty" if value is None else f"a {type(value).__name__}"
        raise InputError(f"{place} is not a number but {kind}")
    if isinstance(value, Rational):
        return _from_rational(value, place, digits)
    text = repr(float(value)) if isinstance(value, Real) else str(value).strip()
    return _from_text(text, place, digits)


def amount(value: object, place: str) -> Fraction:
    """A stack or a prize: exact, not negative, and within the limits."""
    # The first three cases are short cuts, for a million stacks at a time.
    if type(value) is Fraction and value.denominator == 1 and 0 <= value.numerator <= _LARGEST:
        return value
    if type(value) is int and 0 <= value <= _LARGEST:
        return Fraction(value)
    if isinstance(value, str) and (plain := _PLAIN.fullmatch(value)):
        return Fraction(int(plain["whole"] + plain["part"]), 10 ** len(plain["part"]))
    exact = Fraction(as_written(value, place))
    top, bottom = exact.numerator, exact.denominator
    if top < 0:
        raise InputError(f"{place} is negative")
    if top and (top > bottom * _LARGEST or top * _LARGEST < bottom):
        raise InputError(f"{place} is out of range; {_RANGE}")
    return exact


def whole(value: object, place: str, least: int, most: int) -> int:
    """A whole number within these limits."""
    exact = Fraction(as_written(value, place))
    if exact.denominator != 1 or not least <= exact <= most:
        raise InputError(f"{place} must be a whole number from {least:,} to {most:,}")
    return exact.numerator


def listed(values: object, noun: str) -> list[object]:
    """The items of an ordered, nonempty collection of at most MAX_PLAYERS."""
    values = frames.as_list(values, f"the {noun}s")
    if isinstance(values, str | bytes | Mapping | Set) or not isinstance(values, Iterable):
        raise InputError(f"the {noun}s must be a list of numbers")
    try:
        items = list(islice(values, MAX_PLAYERS + 1))
    except TypeError:  # A zero-dimensional array claims to be iterable, and is not.
        raise InputError(f"the {noun}s must be a list of numbers") from None
    check_count(len(items), noun)
    return items


def parse_seed(seed: object) -> int:
    """The seed of a sample."""
    return whole(seed, "the seed", 0, 2**64 - 1)


def is_row(value: object) -> bool:
    """Whether an item of a list is itself a list."""
    return isinstance(value, Iterable) and not isinstance(value, str | bytes)


def is_left_out(values: object) -> bool:
    """Whether an optional list is missing or empty. An array or a Series has a size, and no truth value."""
    size = getattr(values, "size", None)
    return not values if size is None else bool(size == 0)


def check_count(count: int, noun: str) -> None:
    """Refuse an empty list, and one past the limit."""
    if count == 0:
        raise InputError(f"there are no {noun}s")
    if count > MAX_PLAYERS:
        raise UnsupportedError(f"there are more than {MAX_PLAYERS:,} {noun}s")


def check_denominators(values: Iterable[Fraction], noun: str) -> None:
    """Refuse fractions so unlike each other that their exact sum would take time in the square of their count."""
    common = 1
    for denominator in {value.denominator for value in values}:
        common = lcm(common, denominator)
        if common >= _DENOMINATOR_LIMIT:
            raise UnsupportedError(
                f"the {noun} list is too large to sum exactly, with a common denominator of more than "
                f"{MAX_DENOMINATOR_DIGITS:,} digits; give decimals in place of fractions"
            )


def amounts(values: object, noun: str) -> tuple[Fraction, ...]:
    """Each item as an `amount`, with any repeats written out. Errors count from 1, as in "stack 3 is negative"."""
    items = listed(values, noun)
    if str in map(type, items):
        items = repeats.written_out(items)
        check_count(len(items), noun)
    parsed = tuple(amount(value, f"{noun} {index}") for index, value in enumerate(items, 1))
    check_denominators(parsed, noun)
    return parsed
