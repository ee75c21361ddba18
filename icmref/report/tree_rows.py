"""The rows of a hand's tree as text. A sampled figure has only the digits that its own interval supports."""

import math
from collections.abc import Sequence
from fractions import Fraction

from icmref.report import text
from icmref.report.outcomes import Outcome
from icmref.report.tree import Branch
from icmref.report.view import UNKNOWN, View
from icmref.support.wording import fixed_text

# A chance is a percentage to four decimals. One too small for those gets an exponent, lest it read as impossible.
CHANCE_DECIMALS = 4
_TINY_CHANCE = 1e-6
# A split pot can leave a third of a chip, so the stacks at an ending are rounded.
_STACK_DECIMALS = 2


def stack_texts(stacks: Sequence[Fraction]) -> list[str]:
    """Every seat's stack at an ending, as a tree shows it."""
    return [text.given(round(stack, _STACK_DECIMALS)) for stack in stacks]


def _percent(chance: Fraction | float) -> str:
    if 0 < chance < _TINY_CHANCE:
        return f"{float(100 * chance):.1e}"
    return fixed_text(100 * chance, CHANCE_DECIMALS)


def percent_text(chance: Fraction | float, error: float) -> str:
    """A chance with this error. One that would wrongly read as impossible or as certain is shown by a bound."""
    if not error:
        return _percent(chance)
    percent = 100 * float(chance)
    margin = 100 * error
    decimals = text.supported_decimals(margin, CHANCE_DECIMALS)
    last_digit = 10.0**-decimals
    least = math.floor((percent - margin) / last_digit) * last_digit
    most = math.ceil((percent + margin) / last_digit) * last_digit
    if least <= 0 and most >= 100:
        return UNKNOWN
    rounded = round(percent, decimals)
    if rounded == 0:
        return f"<{text.to_decimals(most, decimals)}"
    if rounded == 100:
        return f">{text.to_decimals(least, decimals)}"
    return text.to_decimals(rounded, decimals)


def _sampled_equity(view: View, equity: Fraction | float, error: float) -> str:
    """A branch's equity. A 0 that is only what its error leaves would read as a bust, so it is not shown."""
    shown = text.supported(equity * view.scale, error * view.scale, view.decimals)
    if text.is_zero(shown) and text.supported_decimals(error * view.scale, view.decimals) < view.decimals:
        return UNKNOWN
    return shown


def figures(view: View, outcome: Outcome) -> list[str]:
    """One row's chance, chance within its parent, equity and chance of busting, as text."""
    errors = outcome.errors
    if errors is None:
        equity = view.number(outcome.equity)
        return [_percent(outcome.chance), _percent(outcome.chance_given_parent), equity, _percent(outcome.bust)]
    return [
        percent_text(outcome.chance, errors.chance),
        percent_text(outcome.chance_given_parent, errors.chance_given_parent),
        _sampled_equity(view, outcome.equity, errors.equity),
        percent_text(outcome.bust, errors.bust),
    ]


def label_of(branch: Branch) -> str:
    """The branch's label. One whose own branches are left out says how many endings it holds."""
    if branch.is_closed:
        return f"{branch.label} ({branch.endings:,} endings)"
    return branch.label
