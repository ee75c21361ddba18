"""The rules by which printed numbers are judged. docs/verify.md, "How a claim is judged", states them.

One source prints with one precision and rounds one way. Its claims agree if they are what it would print for the truth.
"""

import math
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, replace
from fractions import Fraction
from typing import NamedTuple

from icmref.model.claim import Claim
from icmref.verify.verdict import Outcome

# A source that prints this many significant digits is taken to print doubles in full...
DOUBLE_DIGITS = range(14, 18)
# ...whose last digits may carry this much rounding, relative.
DOUBLE_NOISE = Fraction(1, 10**12)
# An interval that is wider than this share of the whole, and than the claim's precision, judges nothing.
WIDEST_INTERVAL = Fraction(1, 10_000)
# A stray last digit is less than a unit off, but rounded another way than the rest. As a share of the typical value, it
# is allowed up to the first size, and up to the second if no other answer prints the very same claims.
ALWAYS_SMALL = Fraction(1, 1000)
SMALL = Fraction(1, 100)
# From one suffix to the next: k, M, bn.
_SUFFIX_STEP = 1000


class Figure(NamedTuple):
    """A claim, and the true value to within an error."""

    claim: Claim
    true: Fraction
    error: Fraction

    @property
    def gap(self) -> Fraction:
        return abs(self.claim.value - self.true)


@dataclass(frozen=True)
class Rule:
    """How one source's claims are judged. Amounts are in the claims' unit."""

    whole: Fraction  # The pool, the pot or a certainty.
    typical: Fraction  # The average of the true values.
    tolerance: Fraction | None = None  # An absolute margin, which replaces the printed precision.
    adds_up: bool = False  # Whether the claims were rounded so as to keep their sum, as a deal's are.


def outcome_of(claim: Claim, true: Fraction, error: Fraction, tolerance: Fraction | None) -> Outcome:
    """How one claim stands to a true value. It is called wrong only if it is wrong for every value within `error`."""
    gap = abs(claim.value - true)
    if not gap and not error:
        return "equal"
    if tolerance is not None:
        if gap + error <= tolerance:
            return "within tolerance"
        return "unresolved" if gap - error <= tolerance else "wrong"
    if gap + error < claim.unit:
        if gap - error <= claim.unit / 2:
            return "rounded"
        return "truncated" if abs(claim.value) < abs(true) else "rounded up"
    if gap <= error or gap - error < claim.unit:
        return "unresolved"
    if claim.digits in DOUBLE_DIGITS and gap - error <= DOUBLE_NOISE * abs(true):
        return "float noise"
    return "wrong"


def is_open(figure: Figure, tolerance: Fraction | None) -> bool:
    """Whether a better knowledge of the truth could change this claim's outcome."""
    if outcome_of(*figure, tolerance) == "unresolved":
        return True
    half = figure.claim.unit / 2
    return tolerance is None and figure.gap - figure.error < half < figure.gap + figure.error


# One precision.


def _is_power_of(base: int, value: Fraction) -> bool:
    whole = abs(value) if abs(value) >= 1 else 1 / abs(value)
    return whole.denominator == 1 and whole == base ** round(math.log(whole.numerator, base))


def _by_significant_digits(claims: Sequence[Claim], rounded_up: Sequence[bool], finest: Fraction) -> list[Fraction]:
    digits = max(claim.digits for claim in claims)
    units = []
    for claim, is_rounded_up in zip(claims, rounded_up, strict=True):
        unit = claim.unit / 10 ** (digits - claim.digits) if claim.value else finest
        # Just under a power of ten, the same count of digits reaches one place further.
        units.append(unit / 10 if is_rounded_up and _is_power_of(10, claim.value) else unit)
    return units


def _by_suffixes(claims: Sequence[Claim], rounded_up: Sequence[bool]) -> list[Fraction] | None:
    """The last digits where every claim has as many decimals before its k or M, or None if they are not so written."""
    scales = [claim.unit * 10**claim.decimals for claim in claims]
    if not all(_is_power_of(_SUFFIX_STEP, scale) and scale >= 1 for scale in scales if scale):
        return None
    decimals = max(claim.decimals for claim in claims)
    smallest_scale = min(scale for scale in scales if scale)
    units = []
    for claim, scale, is_rounded_up in zip(claims, scales, rounded_up, strict=True):
        # Just under 1M, a source that also writes k would have done so.
        has_stepped_up = is_rounded_up and abs(claim.value) == scale > smallest_scale
        units.append((scale / _SUFFIX_STEP if has_stepped_up else scale) / 10**decimals)
    return units


def readings(claims: Sequence[Claim], true: Sequence[Fraction] | None = None) -> list[list[Claim]]:
    """The claims as each kind of printer meant them, with any trailing zeros that were lost put back.

    A printer keeps the last digit's worth, or the significant digits, or the decimals before a suffix such as k or M.
    A fraction is exact by itself, and says nothing of the others. `true` holds the values that are being printed.
    """
    if not any(claim.unit for claim in claims):
        return [list(claims)]
    finest = min(claim.unit for claim in claims if claim.unit)
    digits = max(claim.digits for claim in claims)
    values = true or [claim.value for claim in claims]
    rounded_up = [abs(claim.value) > abs(value) for claim, value in zip(claims, values, strict=True)]

    def read(claim: Claim, unit: Fraction) -> Claim:
        # Among doubles that are printed in full, a short one is a double too.
        is_short_double = digits in DOUBLE_DIGITS and claim.digits not in DOUBLE_DIGITS
        return replace(claim, unit=unit, digits=digits if is_short_double else claim.digits) if claim.unit else claim

    found: list[list[Claim]] = []
    same_decimals = [finest] * len(claims)
    for units in (same_decimals, _by_significant_digits(claims, rounded_up, finest), _by_suffixes(claims, rounded_up)):
        reading = list(map(read, claims, units or ()))
        if reading and reading not in found:
            found.append(reading)
    return found


# One way of rounding.


def _can_be_nearest(figure: Figure) -> bool:
    return figure.gap - figure.error <= figure.claim.unit / 2


def _can_be_floor(figure: Figure) -> bool:
    return figure.claim.value <= figure.true + figure.error


def _can_be_ceiling(figure: Figure) -> bool:
    return figure.claim.value >= figure.true - figure.error


def _can_be_toward_zero(figure: Figure) -> bool:
    return _can_be_floor(figure) if figure.true >= 0 else _can_be_ceiling(figure)


def _can_be_away_from_zero(figure: Figure) -> bool:
    return _can_be_ceiling(figure) if figure.true >= 0 else _can_be_floor(figure)


_WAYS = (_can_be_nearest, _can_be_floor, _can_be_ceiling, _can_be_toward_zero, _can_be_away_from_zero)


def _are_largest_remainders(figures: Sequence[Figure]) -> bool:
    """Whether no claim was rounded down that lost more than one which was rounded up would have."""
    lost = [each.gap - each.error for each in figures if not _can_be_ceiling(each)]
    spared = [each.claim.unit - each.gap + each.error for each in figures if not _can_be_floor(each)]
    return not lost or not spared or max(lost) <= min(spared)


def _round_one_way(figures: Sequence[Figure], rule: Rule) -> bool:
    """Whether these claims, each less than a unit off, were all rounded by one rule."""
    return any(all(map(way, figures)) for way in _WAYS) or (rule.adds_up and _are_largest_remainders(figures))


def prints(claims: Sequence[Claim], values: Iterable[float], rule: Rule, error: Fraction = Fraction(0)) -> bool:
    """Whether a source whose answer is these values, each within `error`, would print these very claims."""
    figures = []
    for claim, value in zip(claims, values, strict=True):
        if value != value:
            return False
        figure = Figure(claim, Fraction(value), error + DOUBLE_NOISE * abs(Fraction(value)))
        if outcome_of(*figure, rule.tolerance) == "wrong":
            return False
        figures.append(figure)
    return rule.tolerance is not None or _round_one_way(figures, rule)


# Stray digits.

# The other answers that are known, each with a value for every claim.
Others = Callable[[], Iterable[Sequence[float]]]


def _in_the_claims_order(figures: Sequence[Figure]) -> list[float]:
    """The true values, handed out again so that the largest goes to the largest claim."""
    rising = iter(sorted(figure.true for figure in figures))
    values = [0.0] * len(figures)
    for at in sorted(range(len(figures)), key=lambda at: (figures[at].claim.value, figures[at].true)):
        values[at] = float(next(rising))
    return values


def _strays_are_harmless(figures: Sequence[Figure], digit: Fraction, rule: Rule, others: Others) -> bool:
    """Whether a last digit of this size is too small to hide another model, or another order of the values."""
    if digit <= ALWAYS_SMALL * rule.typical:
        return True
    if digit > SMALL * rule.typical:
        return False
    claims = [figure.claim for figure in figures]
    return not any(prints(claims, values, rule) for values in (_in_the_claims_order(figures), *others()))


def _is_undecided(figure: Figure, outcome: Outcome, rule: Rule) -> bool:
    """Whether a claim that is not wrong passes only because the test is too weak to fail it."""
    if outcome == "within tolerance":
        assert rule.tolerance is not None
        return rule.tolerance >= rule.whole and figure.gap >= max(figure.claim.unit, WIDEST_INTERVAL * rule.whole)
    precision = figure.claim.unit if rule.tolerance is None else rule.tolerance
    return outcome != "wrong" and 2 * figure.error > max(precision, WIDEST_INTERVAL * rule.whole)


def _under_one_reading(figures: Sequence[Figure], rule: Rule, others: Others) -> list[Outcome]:
    outcomes = [outcome_of(*figure, rule.tolerance) for figure in figures]
    close = [at for at, outcome in enumerate(outcomes) if outcome not in ("wrong", "float noise")]
    if rule.tolerance is None and not _round_one_way([figures[at] for at in close], rule):
        strays = [at for at in close if not _can_be_nearest(figures[at])]
        if not _strays_are_harmless(figures, max(figures[at].claim.unit for at in strays), rule, others):
            for at in strays:
                outcomes[at] = "wrong"
    pairs = zip(figures, outcomes, strict=True)
    return ["undecided" if _is_undecided(figure, outcome, rule) else outcome for figure, outcome in pairs]


def judge_source(figures: Sequence[Figure], rule: Rule, others: Others) -> tuple[list[Outcome], list[Claim]]:
    """The outcomes of one source's claims, under the reading that leaves fewest wrong, and that reading."""
    claims = [figure.claim for figure in figures]
    results = []
    true = [figure.true for figure in figures]
    for reading in readings(claims, true) if rule.tolerance is None else [claims]:
        as_read = [figure._replace(claim=claim) for figure, claim in zip(figures, reading, strict=True)]
        results.append((_under_one_reading(as_read, rule, others), reading))
    return min(results, key=lambda result: result[0].count("wrong"))
