"""The notations that a range is read from. docs/ranges.md lists them."""

import re
from collections.abc import Iterable, Iterator, Sequence
from fractions import Fraction
from math import lcm
from typing import NamedTuple

from icmref.model.cards import ACE, CLASS_COMBOS, COMBOS, RANKS, Combo, parse_cards
from icmref.model.notes import WarningNote
from icmref.model.ranges import Range
from icmref.model.ranking import top_classes
from icmref.support.errors import InputError
from icmref.support.wording import quote

# Every combo with its own 18-digit weight fits.
MAX_RANGE_LENGTH = 50_000

_NUMBER = r"(?:[0-9]{1,3}(?:\.[0-9]{0,18})?|\.[0-9]{1,18})"
_WEIGHT_DECIMALS = 18
# Solvers print a tiny weight as a float does: 4e-7.
_WEIGHT = rf"{_NUMBER}(?:e[+-]?[0-9]{{1,3}})?%?"
_WORD = r"[^\s,;:@()\[\]-]+"
_END_OF_TOKEN = r"(?![^\s,;)\[])"
_TOKEN = re.compile(
    rf"""
      (?P<open> \[(?P<percent>{_NUMBER})%?\] | (?P<factor>{_NUMBER}%?)\s*\( )  # a group starts: [50] or 0.5(
    | (?P<close> \[/{_NUMBER}%?\] | \) )                                       # a group ends: [/50] or )
    | (?P<hands> any\s+two | {_WORD}(?:\s*-\s*{_WORD})? )                      # AKs, 77+ or AQs-A8s...
      (?: \s*(?P<mark>[:@])\s*(?P<weight>{_WEIGHT}) )?                         # ...and perhaps :0.5 or @50
      {_END_OF_TOKEN}
    """,
    re.IGNORECASE | re.VERBOSE,
)
# A percentage that holds for the hands after it, as in `100: KK, 40: AJs`. `22:0.5` is a pair and its weight.
_LEADING_WEIGHT = re.compile(
    rf"(?!(?:[2-9]{{2}}|10[2-9]|100(?:\.0)?%)\s*:\s*-?{_WEIGHT}{_END_OF_TOKEN})(?P<percent>{_NUMBER}%?)\s*:"
)
_TOP_SHARE = re.compile(rf"\s*(?:top\s*)?(?P<percent>{_NUMBER})\s*%\s*", re.IGNORECASE)
# A list as a program prints it: `[QQ, 22]` or `['QQ', '22']`.
_IN_BRACKETS = re.compile(r"\s*\[[^\[\]]*\]\s*")
_LIST_MARKS = str.maketrans("[]'\"", "    ")
_CARD = r"(?:10|[2-9TJQKA])(?P<suit>[CDHS♣♦♥♠])\ufe0f?"
_TWO_CARDS = re.compile(rf"\s*{_CARD}[\s,]*{_CARD.replace('suit', 'other_suit')}\s*", re.IGNORECASE)
_GAP = re.compile(r"[\s,;]*")
# HoldemResources puts the range's size in front of it, as in `12.5%, 22+`. 100% is a range by itself.
_SIZE_PREFIX = re.compile(rf"\s*(?!100(?:\.0*)?%)(?P<percent>{_NUMBER})%,\s*(?=[^\s(])")
_DECIMAL_COMMA = re.compile(rf":\s*0,[0-9]+{_END_OF_TOKEN}")
_SHAPE = re.compile(r"(?P<first>[2-9TJQKA])(?P<second>[2-9TJQKAX])(?P<suits>[SO]?)")
_COMBO = re.compile(r"(?:(?:10|[2-9TJQKA])[CDHS♣♦♥♠]){2}")
_EVERYTHING = ("RANDOM", "ANYTWO", "ANY", "100%", "100.0%")


class _Shape(NamedTuple):
    """Two ranks, and `s`, `o` or nothing. The lower rank is None for the `x` in `Kx`."""

    high: int
    low: int | None
    suits: str


class _Token(NamedTuple):
    text: str
    combos: Iterable[Combo]
    weight: Fraction
    may_be_a_share: bool  # Whether its weight is read as a percentage, and is at most 1.


def _shape(text: str) -> _Shape | None:
    match = _SHAPE.fullmatch(text.upper())
    if not match or (match["first"] == match["second"] and match["suits"]):
        return None
    first, suits = RANKS.index(match["first"]), match["suits"].lower()
    if match["second"] == "X":
        return _Shape(first, None, suits)
    low, high = sorted((first, RANKS.index(match["second"])))
    return _Shape(high, low, suits)


def _alone(shape: _Shape) -> list[_Shape]:
    """What `AKs` or `Kx` stands for."""
    kickers = range(shape.high) if shape.low is None else [shape.low]
    return [shape._replace(low=kicker) for kicker in kickers]


def _and_better(shape: _Shape) -> list[_Shape]:
    """What `Kx+`, `77+` or `A8s+` stands for."""
    higher_ranks = range(shape.high, ACE + 1)
    if shape.low is None:
        return [each for high in higher_ranks for each in _alone(shape._replace(high=high))]
    if shape.low == shape.high:
        return [shape._replace(high=rank, low=rank) for rank in higher_ranks]
    return [shape._replace(low=kicker) for kicker in range(shape.low, shape.high)]


def _between(first: _Shape, last: _Shape) -> list[_Shape] | None:
    """What `99-66`, `T9s-65s` or `AQs-A8s` stands for. Its ends must have the same gap or the same top card."""
    if first.low is None or last.low is None or first.suits != last.suits:
        return None
    kickers = range(min(first.low, last.low), max(first.low, last.low) + 1)
    gap = first.high - first.low
    if gap == last.high - last.low:
        return [first._replace(high=kicker + gap, low=kicker) for kicker in kickers]
    if first.high == last.high and first.high not in kickers:
        return [first._replace(low=kicker) for kicker in kickers]
    return None


def _shapes(text: str) -> list[_Shape] | None:
    """The hands that a token of ranks stands for, or None if it is no such token."""
    start, dash, end = text.partition("-")
    if dash:
        first, last = _shape(start), _shape(end)
        return _between(first, last) if first and last else None
    shape = _shape(text.removesuffix("+"))
    if not shape:
        return None
    return _and_better(shape) if text.endswith("+") else _alone(shape)


def _shape_combos(shape: _Shape) -> list[Combo]:
    assert shape.low is not None
    ranks = RANKS[shape.high] + RANKS[shape.low]
    if shape.high == shape.low:
        return CLASS_COMBOS[ranks]
    return [combo for suits in shape.suits or "so" for combo in CLASS_COMBOS[ranks + suits]]


def _combos(token: str, place: str) -> Iterable[Combo] | None:
    """The combos that a token stands for, or None if it is unknown."""
    text = "".join(token.upper().split())
    if text in _EVERYTHING:
        return COMBOS
    if text == "NONE":
        return ()
    if _COMBO.fullmatch(text):
        low, high = sorted(parse_cards(text, place))
        return [(high, low)]
    shapes = _shapes(text.replace("10", "T"))
    return None if shapes is None else [combo for shape in shapes for combo in _shape_combos(shape)]


def _weight(text: str, is_percent: bool, place: str) -> Fraction:
    # A float may have more decimals than a weight can be written with.
    weight = round(Fraction(text.rstrip("%")), _WEIGHT_DECIMALS)
    if is_percent or text.endswith("%"):
        weight /= 100
    if weight > 1:
        raise InputError(f"{place}: the weight {text} is more than the whole; write AKs:0.5 or AKs@50 for a half")
    return weight


def _may_be_a_share(percent: str) -> bool:
    return not percent.endswith("%") and 0 < Fraction(percent) <= 1


def _unknown(text: str, at: int, place: str) -> InputError:
    token = re.split(r"[\s,;]", text[at:], maxsplit=1)[0]
    message = f"{place}: unknown token {quote(token)} at position {at + 1}"
    if re.fullmatch(rf"{_NUMBER}%", token):
        message += "; a top share must be the whole range, so for other hands list them"
    return InputError(message)


def _after_gap(text: str, at: int) -> int:
    gap = _GAP.match(text, at)
    return gap.end() if gap else at


def _tokens(text: str, start: int, place: str) -> Iterator[_Token]:
    """Each token of hands from `start` on, with the weight that it and its group give it. Groups do not nest."""
    group_weight = Fraction(1)
    leading_weight = Fraction(1)
    leads_with_a_share = False
    closer = None
    at = _after_gap(text, start)
    while at < len(text):
        match = _TOKEN.match(text, at)
        if not closer and (leading := _LEADING_WEIGHT.match(text, at)):
            leading_weight = _weight(leading["percent"], True, place)
            leads_with_a_share = _may_be_a_share(leading["percent"])
            at = _after_gap(text, leading.end())
            if at == len(text):
                raise InputError(f"{place}: no hands follow the weight {quote(leading.group())}")
            continue
        if match and match["open"] and not closer:
            group_weight = _weight(match["percent"] or match["factor"], bool(match["percent"]), place)
            closer = "]" if match["percent"] else ")"
        elif match and match["close"] and match["close"][-1] == closer:
            group_weight = Fraction(1)
            closer = None
        elif match and match["hands"]:
            combos = _combos(match["hands"], place)
            if combos is None:
                raise _unknown(text, at, place)
            own_weight = _weight(match["weight"], match["mark"] == "@", place) if match["mark"] else 1
            may_be_a_share = leads_with_a_share or (match["mark"] == "@" and _may_be_a_share(match["weight"]))
            yield _Token(match["hands"], combos, leading_weight * group_weight * own_weight, may_be_a_share)
        else:
            raise _unknown(text, at, place)
        at = _after_gap(text, match.end())
    if closer:
        raise InputError(f"{place}: a weighted group is never closed")


def _connector_notes(tokens: Iterable[_Token]) -> Iterator[str]:
    """Tools differ on what a plus means after connectors, as in `76s+`."""
    for token in tokens:
        hand = token.text.removesuffix("+")
        shape = _shape(hand.replace("10", "T")) if hand != token.text else None
        if shape and shape.low == shape.high - 1 and shape.high < ACE:
            yield f"{token.text} is read as {hand} alone; some tools add the higher connectors"


def _percent_notes(tokens: Sequence[_Token]) -> Iterator[str]:
    """Some tools write shares where others write percentages. That is likely if no weight is above 1%."""
    doubtful = [token for token in tokens if token.may_be_a_share]
    if doubtful and all(token.may_be_a_share or token.weight in (0, 1) for token in tokens):
        first = doubtful[0]
        yield WarningNote(
            f"the weight of {first.text} is read as {float(100 * first.weight):g}%; "
            f"write {first.text}:{float(100 * first.weight):g} if it is a share of 1"
        )


def _top_share(percent: str, place: str) -> Range:
    """The best hands, up to this percentage of all."""
    share = Fraction(percent) / 100
    if share > 1:
        raise InputError(f"{place}: {percent}% is more than all hands")
    classes = top_classes(share)
    hands = Range.of(combo for name in classes for combo in CLASS_COMBOS[name])
    if share in (0, 1):
        return hands
    if not classes:
        raise InputError(f"{place}: {percent}% is less than half of AA; a share is in percent, as 20% is")
    note = (
        f"{percent}% is read as the best {len(hands.weights):,} combos by all-in equity against a random hand, "
        f"down to {classes[-1]}; other tools rank hands differently"
    )
    return Range(hands.weights, notes=(note,))


def _two_cards(text: str, place: str) -> Range:
    low, high = sorted(parse_cards(text, place))
    return Range.of([(high, low)])


def _size_notes(headed: str, hands: Range) -> Iterator[str]:
    listed = 100 * hands.combos / len(COMBOS)
    if abs(Fraction(headed) - listed) >= 1:
        yield WarningNote(f"a range is headed {headed}%, and the hands that it lists are {float(listed):.1f}%")


def _unwrapped(text: str) -> str:
    """The text with spaces for the brackets and quotes of a list, so that positions in messages still hold."""
    return text.translate(_LIST_MARKS) if _IN_BRACKETS.fullmatch(text) else text


def parse_hand_or_range(text: object, place: str) -> Range:
    """A range where one hand is as likely to be meant, so that `As Ks` is two cards."""
    if isinstance(text, str) and len(text) <= MAX_RANGE_LENGTH and _TWO_CARDS.fullmatch(_unwrapped(text)):
        return _two_cards(_unwrapped(text), place)
    return parse_range(text, place)


def parse_range(text: object, place: str = "the range") -> Range:
    """A range in any notation. Where tokens overlap, the last one's weight holds."""
    if not isinstance(text, str):
        raise InputError(f'{place} must be text, such as "TT+,AQs+"')
    if len(text) > MAX_RANGE_LENGTH:
        raise InputError(f"{place} is longer than {MAX_RANGE_LENGTH:,} characters")
    if comma := _DECIMAL_COMMA.search(text):
        raise InputError(f"{place}: {quote(comma[0])} at position {comma.start() + 1} could be a weight; use a point")
    text = _unwrapped(text)
    if top := _TOP_SHARE.fullmatch(text):
        return _top_share(top["percent"], place)
    # In a range, `As Ks` may as well mean the suited aces and the suited kings.
    cards = _TWO_CARDS.fullmatch(text)
    if cards and (cards["suit"] + cards["other_suit"]).lower() != "ss":
        return _two_cards(text, place)
    prefix = _SIZE_PREFIX.match(text)
    tokens = list(_tokens(text.replace("–", "-"), prefix.end() if prefix else 0, place))
    scale = lcm(*(token.weight.denominator for token in tokens))
    weights: dict[Combo, int] = {}
    for token in tokens:
        weights |= dict.fromkeys(token.combos, int(token.weight * scale))
    played = {combo: weight for combo, weight in weights.items() if weight}
    notes = [*_connector_notes(tokens), *_percent_notes(tokens)]
    if prefix:
        notes += _size_notes(prefix["percent"], Range(played, scale))
    return Range(played, scale, tuple(notes))
