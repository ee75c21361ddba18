"""A range of starting hands: how often each combo is played."""

from collections import Counter
from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from fractions import Fraction
from functools import cached_property, lru_cache
from math import lcm

from icmref.model.cards import CLASS_COMBOS, COMBOS, Combo, cards_text

_CLASS_NAMES = {combo: name for name, combos in CLASS_COMBOS.items() for combo in combos}


@dataclass(frozen=True, eq=False, repr=False)
class Range:
    """A combo is played `weights[combo] / scale` of the time. Those never played are left out.

    Ranges compare by identity, which makes them cheap keys for the engine's caches.
    """

    weights: Mapping[Combo, int]
    scale: int = 1
    notes: tuple[str, ...] = ()

    @classmethod
    def of(cls, combos: Iterable[Combo]) -> "Range":
        """The range that always plays these combos."""
        return cls(dict.fromkeys(combos, 1))

    @classmethod
    def of_classes(cls, frequencies: Mapping[str, Fraction]) -> "Range":
        """The range that plays each named class this often."""
        scale = lcm(*(often.denominator for often in frequencies.values()))
        weights: dict[Combo, int] = {}
        for name, often in frequencies.items():
            if often:
                weights |= dict.fromkeys(CLASS_COMBOS[name], int(often * scale))
        return cls(weights, scale)

    @staticmethod
    @lru_cache(maxsize=4096)
    def sum(parts: tuple["Range", ...]) -> "Range":
        """The range that plays each combo as often as these do together."""
        if len(parts) == 1:
            return parts[0]
        scale = lcm(*(part.scale for part in parts))
        weights: dict[Combo, int] = {}
        for part in parts:
            factor = scale // part.scale
            for combo, weight in part.weights.items():
                weights[combo] = weights.get(combo, 0) + weight * factor
        return Range(weights, scale)

    def times(self, other: "Range") -> "Range":
        """The range that plays each combo as often as both of these do, one after the other."""
        return _product(self, other)

    def frequencies(self) -> dict[str, Fraction]:
        """How often each class is played, or each combo of a class that is played unevenly."""
        played: dict[str, Fraction] = {}
        for name, combos in CLASS_COMBOS.items():
            weights = [self.weights.get(combo, 0) for combo in combos]
            if len(set(weights)) == 1:
                played[name] = Fraction(weights[0], self.scale)
                continue
            for combo, weight in zip(combos, weights, strict=True):
                played[cards_text(combo)] = Fraction(weight, self.scale)
        return played

    @cached_property
    def has_whole_classes(self) -> bool:
        """Whether it plays the combos of each class alike."""
        alike = Counter(zip(map(_CLASS_NAMES.__getitem__, self.weights), self.weights.values(), strict=True))
        return all(count == len(CLASS_COMBOS[name]) for (name, _), count in alike.items())

    @cached_property
    def combos(self) -> Fraction:
        """How many combos it holds, counted by weight."""
        return Fraction(sum(self.weights.values()), self.scale)

    @cached_property
    def complement(self) -> "Range":
        """The hands that are not played."""
        rest = {combo: self.scale - self.weights.get(combo, 0) for combo in COMBOS}
        return Range({combo: weight for combo, weight in rest.items() if weight > 0}, self.scale)

    def __repr__(self) -> str:
        return f"<Range of {float(self.combos):,.6g} combos>"


@lru_cache(maxsize=4096)
def _product(first: Range, second: Range) -> Range:
    weights = {
        combo: weight * second.weights[combo] for combo, weight in first.weights.items() if combo in second.weights
    }
    return Range(weights, first.scale * second.scale)


def forget_sums_and_products() -> None:
    """Let go of the ranges that the caches here keep alive."""
    Range.sum.cache_clear()
    _product.cache_clear()


ANY_TWO = Range.of(COMBOS)
NO_HANDS = Range({})
