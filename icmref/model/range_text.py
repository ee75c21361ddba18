"""A range in its canonical short form."""

from collections.abc import Iterator
from fractions import Fraction
from itertools import groupby

from icmref.model.cards import CLASS_COMBOS, COMBOS, RANKS, cards_text
from icmref.model.ranges import Range
from icmref.support.wording import fixed_text

# A weight has up to 18 decimals of a percent, and so has the group that it stands in.
_WEIGHT_DECIMALS = 40


def _ladders() -> Iterator[list[str]]:
    """The classes that a `+` or a dash runs along: the pairs, and then each top card's suited and offsuit hands."""
    downward = RANKS[::-1]
    yield [rank + rank for rank in downward]
    for suits in "so":
        for below, top in enumerate(downward[:-1], 1):
            yield [top + kicker + suits for kicker in downward[below:]]


_LADDERS = list(_ladders())


def _plain(value: Fraction, decimals: int) -> str:
    return fixed_text(value, decimals, grouped=True).rstrip("0").rstrip(".")


def _class_weight(hands: Range, name: str) -> int | None:
    """The weight that all combos of a class have, or None if they differ."""
    weights = {hands.weights.get(combo, 0) for combo in CLASS_COMBOS[name]}
    return weights.pop() if len(weights) == 1 else None


def _run_text(run: list[str], ladder: list[str]) -> str:
    if len(run) == 1:
        return run[0]
    return f"{run[-1]}+" if run[0] == ladder[0] else f"{run[0]}-{run[-1]}"


def _tokens(hands: Range) -> Iterator[tuple[str, int]]:
    """Each token with its weight, which may be zero."""
    weights = set(hands.weights.values())
    if len(hands.weights) == len(COMBOS) and len(weights) == 1:
        yield "random", weights.pop()
        return
    for ladder in _LADDERS:
        for weight, run in groupby(ladder, lambda name: _class_weight(hands, name)):
            if weight is not None:
                yield _run_text(list(run), ladder), weight
                continue
            for name in run:
                for combo in reversed(CLASS_COMBOS[name]):
                    yield cards_text(combo), hands.weights.get(combo, 0)


def range_text(hands: Range) -> str:
    """The range as text, such as `TT+,AQs+,AKo:0.5`. It reads back as the same range."""
    parts = []
    for token, weight in _tokens(hands):
        if weight == hands.scale:
            parts.append(token)
        elif weight:
            parts.append(f"{token}:{_plain(Fraction(weight, hands.scale), _WEIGHT_DECIMALS)}")
    return ",".join(parts) or "none"


def range_size(hands: Range) -> str:
    """The range's size, such as `50 combos, 3.8%`."""
    count = _plain(hands.combos, 2)
    noun = "combo" if count == "1" else "combos"
    return f"{count} {noun}, {fixed_text(100 * hands.combos / len(COMBOS), 1)}%"
