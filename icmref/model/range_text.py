"""A range in its canonical short form."""

from collections.abc import Iterator
from fractions import Fraction
from itertools import groupby

from icmref.model.cards import CLASS_COMBOS, COMBOS, RANKS, cards_text
from icmref.model.ranges import Range
from icmref.support.wording import fixed_text

# A weight has up to 18 decimals of a percent, and so has the group that it stands in.
_WEIGHT_DECIMALS = 40
_DOWNWARD = RANKS[::-1]
# Classes that a `+` or a dash runs along: the pairs, and then each top card's suited and offsuit hands.
_LADDERS = [
    [rank * 2 for rank in _DOWNWARD],
    *([_DOWNWARD[top] + kicker + suits for kicker in _DOWNWARD[top + 1 :]] for suits in "so" for top in range(12)),
]


def _plain(value: Fraction) -> str:
    return fixed_text(value, _WEIGHT_DECIMALS).rstrip("0").rstrip(".")


def _tokens(hands: Range) -> Iterator[tuple[str, int]]:
    def even_weight(name: str) -> int | None:
        first, *others = {hands.weights.get(combo, 0) for combo in CLASS_COMBOS[name]}
        return None if others else first

    for ladder in _LADDERS:
        for weight, names in groupby(ladder, even_weight):
            run = list(names)
            if weight is None:
                for combo in (combo for name in run for combo in reversed(CLASS_COMBOS[name])):
                    yield cards_text(combo), hands.weights.get(combo, 0)
            elif len(run) == 1:
                yield run[0], weight
            else:
                yield f"{run[-1]}+" if run[0] == ladder[0] else f"{run[0]}-{run[-1]}", weight


def range_text(hands: Range) -> str:
    """`TT+,AQs+,AKo:0.5`. It reads back as the same range."""
    weights = set(hands.weights.values())
    everything = len(hands.weights) == len(COMBOS) and len(weights) == 1
    tokens = [("random", min(weights))] if everything else list(_tokens(hands))
    parts = [
        token if weight == hands.scale else f"{token}:{_plain(Fraction(weight, hands.scale))}"
        for token, weight in tokens
        if weight
    ]
    return ",".join(parts) or "none"


def range_size(hands: Range) -> str:
    """`50 combos, 3.8%`."""
    count = fixed_text(hands.combos, 2, grouped=True).rstrip("0").rstrip(".")
    return f"{count} combo{'s' * (count != '1')}, {fixed_text(100 * hands.combos / len(COMBOS), 1)}%"
