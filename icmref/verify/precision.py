"""The rules by which printed numbers are judged. docs/verify.md, "How a claim is judged", states them.

One source prints with one precision and rounds one way. Its claims agree if they are what it would print for the truth.
"""

import math
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from fractions import Fraction
from functools import cached_property
from typing import NamedTuple

from icmref.model.claim import Claim
from icmref.support.limits import LEAST_SIZE, MOST_OF_ALL_VALUES, MOST_OF_ONE_VALUE
from icmref.verify.readings import DOUBLE_DIGITS, finest_reading, readings
from icmref.verify.verdict import Outcome

# The last digits of a double that is printed in full may carry this much rounding, relative.
DOUBLE_NOISE = Fraction(1, 10**12)
# An interval that is wider than this share of the whole, and than the claim's precision, judges nothing.
WIDEST_INTERVAL = Fraction(1, 10_000)
# A stray last digit is less than a unit off, but rounded another way than the rest. As a share of the typical value, it
# is allowed up to the first size. If no other answer prints the very same claims, it is allowed up to the second, and
# beyond that where the claims are just what a sum of rounded terms gives.
ALWAYS_SMALL = Fraction(1, 1000)
SMALL = Fraction(1, 100)
# A term in doubles that is within this share of a digit from a half may be exactly a half.
_HAIR = Fraction(1, 10**9)
# A true value is seldom within this share of a digit from a round number, unless it is that number.
_ROUND = Fraction(1, 10**6)


class Figure(NamedTuple):
    """A claim, and the true value to within an error."""

    claim: Claim
    true: Fraction
    error: Fraction

    @property
    def gap(self) -> Fraction:
        return abs(self.claim.value - self.true)

    @property
    def is_off(self) -> bool:
        """Whether the claim is known to differ from the truth."""
        return self.gap > self.error


@dataclass(frozen=True)
class Rule:
    """How one source's claims are judged. Amounts are in the claims' unit."""

    whole: Fraction  # The pool, the pot or a certainty.
    typical: Fraction  # The average of the true values.
    tolerance: Fraction | None = None  # An absolute margin, which replaces the printed precision.
    adds_up: bool = False  # Whether the claims were rounded so as to keep their sum, as a deal's are.
    is_of_a_rough_model: bool = False  # Whether a wide error is a model's own estimate, which may excuse no claim.
    is_of_a_large_field: bool = False  # Whether a tolerance that suits one table may be more than a player has.

    @cached_property
    def small_digit(self) -> Fraction:
        """The largest last digit that is too small to hide another answer."""
        return ALWAYS_SMALL * self.typical

    def is_large(self, digit: Fraction) -> bool:
        """Whether a last digit is worth more than the typical value, or as much as the whole."""
        return digit > self.typical or digit >= self.whole


def outcome_of(claim: Claim, true: Fraction, error: Fraction, tolerance: Fraction | None) -> Outcome:
    """How one claim stands to a true value. It is called wrong only if it is wrong for every value within `error`."""
    if not error and claim.value == true:
        return "equal"
    gap = abs(claim.value - true)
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
    if not figure.error:
        return False
    if outcome_of(*figure, tolerance) == "unresolved":
        return True
    half = figure.claim.unit / 2
    return tolerance is None and figure.gap - figure.error < half < figure.gap + figure.error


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


class Context(NamedTuple):
    """What tells whether stray digits are harmless. Each is computed only if it is needed."""

    # The other answers that are known, as [answer][claim].
    other_answers: Callable[[], Iterable[Sequence[float]]]
    # The terms that each true value is the sum of, as [claim][term], or None if it is no such sum.
    terms: Callable[[], Iterable[Sequence[float]] | None]


def _is_sum_of_rounded(claim: Claim, terms: Sequence[float]) -> bool:
    """Whether the terms, each rounded to the claim's last digit, sum to the claim. A half may go either way."""
    if not claim.unit:
        return True
    half = Fraction(1, 2) + _HAIR
    in_digits = [Fraction(term) / claim.unit for term in terms]
    least = sum(math.ceil(term - half) for term in in_digits)
    most = sum(math.floor(term + half) for term in in_digits)
    return least <= claim.value / claim.unit <= most


def _are_sums_of_rounded_terms(claims: Sequence[Claim], context: Context) -> bool:
    terms = context.terms()
    return terms is not None and all(map(_is_sum_of_rounded, claims, terms))


def _in_the_claims_order(figures: Sequence[Figure]) -> list[float]:
    """The true values, handed out again so that the largest goes to the largest claim."""
    rising = iter(sorted(figure.true for figure in figures))
    values = [0.0] * len(figures)
    for at in sorted(range(len(figures)), key=lambda at: (figures[at].claim.value, figures[at].true)):
        values[at] = float(next(rising))
    return values


def _strays_are_harmless(figures: Sequence[Figure], digit: Fraction, rule: Rule, context: Context) -> bool:
    """Whether stray last digits of this size hide neither another model nor another order of the values."""
    if digit <= rule.small_digit:
        return True
    claims = [figure.claim for figure in figures]
    if digit > SMALL * rule.typical and not _are_sums_of_rounded_terms(claims, context):
        return False
    others = (_in_the_claims_order(figures), *context.other_answers())
    return not any(prints(claims, values, rule) for values in others)


def _harmful_strays(figures: Sequence[Figure], outcomes: Sequence[Outcome], rule: Rule, context: Context) -> list[int]:
    """The positions of the claims that are less than a unit off, and wrong all the same."""
    if all(outcome in ("equal", "rounded") for outcome in outcomes):
        return []
    close = [at for at, outcome in enumerate(outcomes) if outcome not in ("wrong", "float noise")]
    if rule.tolerance is not None or _round_one_way([figures[at] for at in close], rule):
        return []
    strays = [at for at in close if not _can_be_nearest(figures[at])]
    digit = max(figures[at].claim.unit for at in strays)
    return [] if _strays_are_harmless(figures, digit, rule, context) else strays


# Tests that are too weak to fail a claim.


def is_too_wide(figure: Figure, rule: Rule) -> bool:
    """Whether the truth is known too roughly to judge the claim."""
    if not figure.error:
        return False
    precision = figure.claim.unit if rule.tolerance is None else rule.tolerance
    if rule.is_of_a_rough_model and outcome_of(*figure, rule.tolerance) == "unresolved":
        precision = Fraction(0)
    return 2 * figure.error > max(precision, WIDEST_INTERVAL * rule.whole)


def is_a_digit_off(figure: Figure, rule: Rule) -> bool:
    """Whether the claim is one whole last digit from a round true value, and only our tiny error could excuse it."""
    unit = figure.claim.unit
    if rule.tolerance is not None or not figure.error or figure.error > _ROUND * unit:
        return False
    return abs(figure.gap - unit) <= figure.error


def _needs_an_empty_tolerance(figure: Figure, rule: Rule) -> bool:
    """Whether the claim passes only by a tolerance that any value would pass."""
    if rule.tolerance is None or rule.tolerance < rule.whole or not figure.is_off:
        return False
    return rule.is_large(figure.claim.unit) or figure.gap >= max(figure.claim.unit, WIDEST_INTERVAL * rule.whole)


def _are_too_far_off(figures: Sequence[Figure], rule: Rule) -> list[bool]:
    """For each claim, whether only a tolerance that means nothing in so large a field can pass it."""
    if rule.tolerance is None or not rule.is_of_a_large_field:
        return [False] * len(figures)
    sizes = [max(abs(float(figure.true)), LEAST_SIZE * float(rule.typical)) for figure in figures]
    gaps = [float(figure.gap) for figure in figures]
    if sum(gaps) > MOST_OF_ALL_VALUES * sum(sizes):
        return [True] * len(figures)
    return [gap > MOST_OF_ONE_VALUE * size for gap, size in zip(gaps, sizes, strict=True)]


def _say_nothing(figures: Sequence[Figure], rule: Rule) -> bool:
    """Whether the claims with a large last digit are what almost any values would be printed as.

    A deal is paid in whole coins, however large they are, and must still add up.
    """
    if rule.tolerance is not None or rule.adds_up:
        return False
    are_all_zero = not any(figure.claim.value for figure in figures)
    coarse = [figure for figure in figures if rule.is_large(figure.claim.unit) and figure.is_off]
    return any(are_all_zero or figure.claim.unit >= rule.whole or not _can_be_nearest(figure) for figure in coarse)


def _under_one_reading(figures: Sequence[Figure], rule: Rule, context: Context) -> list[Outcome]:
    outcomes = [outcome_of(*figure, rule.tolerance) for figure in figures]
    for at in _harmful_strays(figures, outcomes, rule, context):
        outcomes[at] = "wrong"
    say_nothing = "wrong" not in outcomes and _say_nothing(figures, rule)
    too_far_off = _are_too_far_off(figures, rule)
    for at, figure in enumerate(figures):
        if outcomes[at] == "wrong":
            continue
        is_too_coarse = say_nothing and rule.is_large(figure.claim.unit)
        is_unknown = is_too_wide(figure, rule) or is_a_digit_off(figure, rule)
        if is_too_coarse or is_unknown or too_far_off[at] or _needs_an_empty_tolerance(figure, rule):
            outcomes[at] = "undecided"
    return outcomes


def judge_source(figures: Sequence[Figure], rule: Rule, context: Context) -> tuple[list[Outcome], list[Claim]]:
    """The outcomes of one source's claims, under the reading that leaves fewest wrong, and that reading."""
    claims = [figure.claim for figure in figures]

    def judged(reading: list[Claim]) -> tuple[list[Outcome], list[Claim]]:
        as_read = [Figure(claim, figure.true, figure.error) for figure, claim in zip(figures, reading, strict=True)]
        return _under_one_reading(as_read, rule, context), reading

    if rule.tolerance is not None:
        return judged(claims)
    outcomes, finest = judged(finest_reading(claims))
    if "wrong" not in outcomes:
        return outcomes, finest
    _, *coarser = readings(claims, rule.small_digit, [figure.true for figure in figures])
    return min([(outcomes, finest), *map(judged, coarser)], key=lambda result: result[0].count("wrong"))
