"""Ranges of starting hands, and the notations that they are read from. docs/ranges.md lists those."""

import re
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass
from fractions import Fraction
from functools import cached_property
from math import lcm

from icmref.model.cards import CLASS_COMBOS, COMBOS, RANKS, Combo, cards_text, parse_cards
from icmref.model.notes import WarningNote
from icmref.support.errors import InputError
from icmref.support.wording import quote

# Every combo with its own 18-digit weight fits.
MAX_RANGE_LENGTH = 50_000

_NUMBER = r"(?:[0-9]{1,3}(?:\.[0-9]{0,18})?|\.[0-9]{1,18})"
_TOKEN = re.compile(
    rf"(?P<open>\[(?P<percent>{_NUMBER})%?\]|(?P<factor>{_NUMBER}%?)\s*\()|(?P<close>\[/{_NUMBER}%?\]|\))"
    rf"|(?P<hands>any\s+two|[^\s,;:@()\[\]-]+(?:\s*-\s*[^\s,;:@()\[\]-]+)?)"
    rf"(?:\s*(?P<mark>[:@])\s*(?P<weight>{_NUMBER}%?))?(?![^\s,;)\[])",
    re.IGNORECASE,
)
_GAP = re.compile(r"[\s,;]*")
# HoldemResources puts the range's size in front of it.
_SIZE_PREFIX = re.compile(rf"\s*(?!100(?:\.0*)?%)({_NUMBER})%,\s*(?=[^\s(])")
_DECIMAL_COMMA = re.compile(r":\s*0,[0-9]+(?![^\s,;)\[])")
_SHAPE = re.compile(r"([2-9TJQKA])([2-9TJQKAX])([SO]?)")
_COMBO = re.compile(r"(?:(?:10|[2-9TJQKA])[CDHS♣♦♥♠]){2}")
_EVERYTHING = ("RANDOM", "ANYTWO", "ANY", "100%", "100.0%")


@dataclass(frozen=True, eq=False)
class Range:
    """A combo is played `weights[combo] / scale` of the time. Those never played are left out."""

    weights: Mapping[Combo, int]
    scale: int = 1
    notes: tuple[str, ...] = ()

    @classmethod
    def of(cls, combos: Iterable[Combo]) -> "Range":
        return cls(dict.fromkeys(combos, 1))

    @classmethod
    def of_classes(cls, frequencies: Mapping[str, Fraction]) -> "Range":
        scale = lcm(*(often.denominator for often in frequencies.values()))
        weights = {name: int(often * scale) for name, often in frequencies.items() if often}
        return cls({combo: weight for name, weight in weights.items() for combo in CLASS_COMBOS[name]}, scale)

    def frequencies(self) -> dict[str, Fraction]:
        """How often each class is played, or each combo of a class that is played unevenly."""
        played: dict[str, Fraction] = {}
        for name, combos in CLASS_COMBOS.items():
            weights = [self.weights.get(combo, 0) for combo in combos]
            names = [name] if len(set(weights)) == 1 else map(cards_text, combos)
            played |= {each: Fraction(weight, self.scale) for each, weight in zip(names, weights, strict=False)}
        return played

    @cached_property
    def combos(self) -> Fraction:
        """How many combos it holds, counted by weight."""
        return Fraction(sum(self.weights.values()), self.scale)

    def complement(self) -> "Range":
        """The hands that are folded."""
        rest = ((combo, self.scale - self.weights.get(combo, 0)) for combo in COMBOS)
        return Range({combo: weight for combo, weight in rest if weight}, self.scale)


ANY_TWO = Range.of(COMBOS)


def _classes(high: int, low: int, suits: str) -> list[str]:
    ranks = RANKS[high] + RANKS[low]
    return [ranks] if high == low else [ranks + suit for suit in suits.lower() or "so"]


def _shape(text: str) -> tuple[int, int, str] | None:
    """The higher rank, the lower (-1 for `x`), and `S`, `O` or nothing."""
    if not (match := _SHAPE.fullmatch(text)) or (match[1] == match[2] and match[3]):
        return None
    low, high = sorted((RANKS.find(match[1]), RANKS.find(match[2])))
    return high, low, match[3]


def _rank_pairs(text: str) -> tuple[list[tuple[int, int]], str] | None:
    """The pairs of ranks that `AKs`, `77+`, `Kx+` or `AQs-A8s` stands for, and its suits."""
    start, dash, end = text.removesuffix("+").partition("-")
    if not (first := _shape(start)):
        return None
    high, low, suits = first
    if dash:
        last = _shape(end)
        if not last or text.endswith("+") or last[2] != suits or min(low, last[1]) < 0:
            return None
        kickers = range(min(low, last[1]), max(low, last[1]) + 1)
        if high - low == last[0] - last[1]:
            return [(kicker + high - low, kicker) for kicker in kickers], suits
        return ([(high, kicker) for kicker in kickers], suits) if high == last[0] > kickers[-1] else None
    if low < 0:
        return [(top, kicker) for top in range(high, 13 if "+" in text else high + 1) for kicker in range(top)], suits
    if not text.endswith("+"):
        return [(high, low)], suits
    return [(rank, rank) for rank in range(high, 13)] if high == low else [(high, k) for k in range(low, high)], suits


def _combos(token: str, place: str) -> Iterable[Combo] | None:
    text = "".join(token.upper().split())
    if text in _EVERYTHING:
        return COMBOS
    if text == "NONE":
        return ()
    if _COMBO.fullmatch(text):
        low, high = sorted(parse_cards(text, place))
        return [(high, low)]
    if not (found := _rank_pairs(text)):
        return None
    return [combo for pair in found[0] for name in _classes(*pair, found[1]) for combo in CLASS_COMBOS[name]]


def _weight(text: str, percent: bool, place: str) -> Fraction:
    weight = Fraction(text.rstrip("%")) / (100 if percent or text.endswith("%") else 1)
    if weight > 1:
        raise InputError(f"{place}: the weight {text} is more than the whole; write AKs:0.5 or AKs@50 for a half")
    return weight


def _unknown(text: str, at: int, place: str) -> InputError:
    token = re.split(r"[\s,;]", text[at : at + 50])[0]
    hint = "; tools rank hands differently, so list them" if re.fullmatch(rf"{_NUMBER}%", token) else ""
    return InputError(f"{place}: unknown token {quote(token)} at position {at + 1}{hint}")


def _tokens(text: str, place: str) -> Iterator[tuple[str, Iterable[Combo], Fraction]]:
    """Each hand token with its combos and weight."""
    at, group, closer = prefix.end() if (prefix := _SIZE_PREFIX.match(text)) else 0, Fraction(1), ""
    while (gap := _GAP.match(text, at)) and (at := gap.end()) < len(text):
        match = _TOKEN.match(text, at)
        if not match or (match["open"] and closer) or (match["close"] and match["close"][-1] != closer):
            raise _unknown(text, at, place)
        if match["open"]:
            group = _weight(match["percent"] or match["factor"], bool(match["percent"]), place)
            closer = "]" if match["percent"] else ")"
        elif match["close"]:
            group, closer = Fraction(1), ""
        elif (combos := _combos(match["hands"], place)) is None:
            raise _unknown(text, at, place)
        else:
            yield (
                match["hands"],
                combos,
                group * _weight(match["weight"], match["mark"] == "@", place) if match["mark"] else group,
            )
        at = match.end()
    if closer:
        raise InputError(f"{place}: a weighted group is never closed")


def parse_range(text: object, place: str = "the range") -> Range:
    """A range in any notation. Where tokens overlap, the last one's weight holds."""
    if not isinstance(text, str):
        raise InputError(f'{place} must be text, such as "TT+,AQs+"')
    if len(text) > MAX_RANGE_LENGTH:
        raise InputError(f"{place} is longer than {MAX_RANGE_LENGTH:,} characters")
    if comma := _DECIMAL_COMMA.search(text):
        raise InputError(f"{place}: {quote(comma[0])} at position {comma.start() + 1} could be a weight; use a point")
    tokens = list(_tokens(text.replace("–", "-"), place))
    scale = lcm(*(weight.denominator for _, _, weight in tokens))
    weights: dict[Combo, int] = {}
    notes = []
    for token, combos, weight in tokens:
        weights |= dict.fromkeys(combos, weight.numerator * scale // weight.denominator)
        shape = _shape(token[:-1].upper()) if token.endswith("+") else None
        if shape and shape[0] - shape[1] == 1 and 0 <= shape[1] < 11:
            notes.append(f"{token} is read as {token[:-1]} alone; some tools add the higher connectors")
    size = Fraction(100 * sum(weights.values()), scale * len(COMBOS))
    if (prefix := _SIZE_PREFIX.match(text)) and abs(Fraction(prefix[1]) - size) >= 1:
        notes.append(WarningNote(f"a range is headed {prefix[1]}%, and the hands that it lists are {float(size):.1f}%"))
    return Range({combo: weight for combo, weight in weights.items() if weight}, scale, tuple(notes))
