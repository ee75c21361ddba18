"""What the last digit of each claim is worth, once any trailing zeros that its printer dropped are put back.

One source prints with one precision. Printers differ in what they keep the same, so a list has several readings.
"""

import math
from collections.abc import Sequence
from dataclasses import replace
from fractions import Fraction
from typing import NamedTuple

from icmref.model.claim import Claim

# A source that prints this many significant digits is taken to print doubles in full.
DOUBLE_DIGITS = range(14, 18)
# From one suffix to the next: k, M, bn.
_SUFFIX_STEP = 1000
# Compact notation, as in 1.6M and 560K, rounds to a whole number of the suffix, but keeps at least this many digits.
_COMPACT_DIGITS = 2


class _Printed(NamedTuple):
    """A claim that has a last digit, and whether it is further from zero than the value that was being printed."""

    claim: Claim
    is_rounded_up: bool

    @property
    def suffix(self) -> Fraction:
        """What the claim's suffix or exponent stands for, which is 1 if it has none."""
        return self.claim.unit * Fraction(10) ** self.claim.decimals


def _is_power_of(base: int, value: Fraction) -> bool:
    """Whether the size of a nonzero value is the base to a whole power, which may be negative."""
    smaller, larger = sorted((abs(value.numerator), value.denominator))
    return smaller == 1 and larger == int(base ** round(math.log(larger, base)))


def _finest(printed: Sequence[_Printed]) -> Fraction:
    return min(each.claim.unit for each in printed)


def _by_significant_digits(printed: Sequence[_Printed], digits: int) -> list[Fraction]:
    """The last digits where every claim has this many significant ones. A zero has the finest that is printed."""
    finest = _finest(printed)
    units = []
    for claim, is_rounded_up in printed:
        unit = claim.unit * Fraction(10) ** (claim.digits - digits) if claim.value else finest
        if is_rounded_up and _is_power_of(10, claim.value):
            unit /= 10  # Just under a power of ten, the same count of digits reaches one place further.
        units.append(unit)
    return units


def _has_suffixes(printed: Sequence[_Printed]) -> bool:
    """Whether some claims end in k, M or bn, and none has any other exponent."""
    suffixes = [each.suffix for each in printed]
    return max(suffixes) > 1 and all(suffix >= 1 and _is_power_of(_SUFFIX_STEP, suffix) for suffix in suffixes)


def _suffixes_before_rounding(printed: Sequence[_Printed]) -> list[Fraction]:
    """Each claim's suffix. A value just under 1M was rounded as a number of k, if the source writes smaller ones."""
    smallest = min(each.suffix for each in printed)
    suffixes = []
    for each in printed:
        has_stepped_up = each.is_rounded_up and abs(each.claim.value) == each.suffix and each.suffix > smallest
        suffixes.append(each.suffix / _SUFFIX_STEP if has_stepped_up else each.suffix)
    return suffixes


def _by_suffixes(printed: Sequence[_Printed]) -> list[Fraction]:
    """The last digits where the claims with one suffix all have the same decimals."""
    decimals: dict[Fraction, int] = {}
    for each in printed:
        decimals[each.suffix] = max(each.claim.decimals, decimals.get(each.suffix, 0))
    units = []
    for each, suffix in zip(printed, _suffixes_before_rounding(printed), strict=True):
        units.append(suffix / 10 ** decimals.get(suffix, decimals[each.suffix]))
    return units


def _in_compact_notation(printed: Sequence[_Printed]) -> list[Fraction] | None:
    """The last digits in compact notation, or None if some claim shows a finer digit than that has."""
    units = list(map(min, _by_significant_digits(printed, _COMPACT_DIGITS), _suffixes_before_rounding(printed)))
    fits = all(unit <= each.claim.unit for unit, each in zip(units, printed, strict=True))
    return units if fits else None


def _at_their_own(printed: Sequence[_Printed], small_digit: Fraction) -> list[Fraction]:
    """Each claim's own last digit if that is small, and otherwise the coarsest small one beside it."""
    own = [each.claim.unit for each in printed]
    coarsest = max((unit for unit in own if unit <= small_digit), default=min(own))
    return [min(unit, coarsest) for unit in own]


def _last_digits(printed: Sequence[_Printed], digits: int, small_digit: Fraction) -> list[list[Fraction]]:
    """The worth of each claim's last digit, as [kind of printer][claim]."""
    found = [[_finest(printed)] * len(printed), _by_significant_digits(printed, digits)]
    if _has_suffixes(printed):
        found.append(_by_suffixes(printed))
        if compact := _in_compact_notation(printed):
            found.append(compact)
    return [*found, _at_their_own(printed, small_digit)]


def _have_one_reading(claims: Sequence[Claim], true: Sequence[Fraction] | None) -> bool:
    """Whether the claims are so alike, as many lists are, that every kind of printer meant them as they stand."""
    first = claims[0]
    shape = (first.unit, first.digits, first.decimals)
    if any((claim.unit, claim.digits, claim.decimals) != shape for claim in claims):
        return False
    has_an_exponent = first.unit != Fraction(1, 10**first.decimals)
    # A power of ten may have been rounded up from a true value that has a finer last digit.
    may_have_stepped_up = true is not None and any(claim.value and _is_power_of(10, claim.value) for claim in claims)
    return not has_an_exponent and not may_have_stepped_up


def _read_with(claim: Claim, unit: Fraction, digits: int) -> Claim:
    """The claim with this last digit, from a source that prints up to this many significant ones."""
    # Among doubles that are printed in full, a short one is a double too.
    own_digits = digits if digits in DOUBLE_DIGITS else claim.digits
    if own_digits == claim.digits and unit == claim.unit:
        return claim
    return replace(claim, unit=unit, digits=own_digits)


def finest_reading(claims: Sequence[Claim]) -> list[Claim]:
    """The first of the `readings`, in which every claim but a fraction has the finest last digit."""
    finest = min((claim.unit for claim in claims if claim.unit), default=Fraction(0))
    digits = max(claim.digits for claim in claims)
    return [_read_with(claim, finest, digits) if claim.unit else claim for claim in claims]


def readings(
    claims: Sequence[Claim], small_digit: Fraction = Fraction(0), true: Sequence[Fraction] | None = None
) -> list[list[Claim]]:
    """The claims as each kind of printer meant them, as [reading][claim]. In the first, all have the finest last digit.

    A last digit of at most `small_digit` may stand as it is, whatever the others are. A fraction is exact by itself,
    and says nothing of the others. `true` holds the values that were being printed.
    """
    positions = [at for at, claim in enumerate(claims) if claim.unit]
    if not positions or _have_one_reading(claims, true):
        return [list(claims)]
    values = true or [claim.value for claim in claims]
    printed = [_Printed(claims[at], abs(claims[at].value) > abs(values[at])) for at in positions]
    digits = max(claim.digits for claim in claims)

    found: list[list[Claim]] = []
    for units in _last_digits(printed, digits, small_digit):
        reading = list(claims)
        for at, unit in zip(positions, units, strict=True):
            reading[at] = _read_with(claims[at], unit, digits)
        if reading not in found:
            found.append(reading)
    return found
