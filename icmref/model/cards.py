"""Cards, combos and the 169 classes of starting hands.

A card is 4 * rank + suit, with ranks from 0 (deuce) to 12 (ace). A combo is two cards, the higher number first.
"""

import re
from itertools import combinations

from icmref.support.errors import InputError
from icmref.support.wording import quote

RANKS = "23456789TJQKA"
SUITS = "cdhs"
DECK = range(52)

Combo = tuple[int, int]

COMBOS: tuple[Combo, ...] = tuple((high, low) for low, high in combinations(DECK, 2))

_CARD = re.compile(r"(10|[2-9TJQKA])([CDHS♣♦♥♠])[\ufe0f\s,]*", re.IGNORECASE | re.ASCII)


def _grid_name(row: int, column: int) -> str:
    ranks = RANKS[12 - min(row, column)] + RANKS[12 - max(row, column)]
    return ranks if row == column else ranks + ("s" if row < column else "o")


# Row by row through the usual grid: aces first, and suited hands above the diagonal.
CLASSES = tuple(_grid_name(row, column) for row in range(13) for column in range(13))


def class_of(combo: Combo) -> int:
    """The combo's position in CLASSES."""
    high, low = 12 - combo[0] // 4, 12 - combo[1] // 4
    return 13 * high + low if combo[0] % 4 == combo[1] % 4 else 13 * low + high


CLASS_COMBOS: dict[str, list[Combo]] = {name: [] for name in CLASSES}
for _combo in COMBOS:
    CLASS_COMBOS[CLASSES[class_of(_combo)]].append(_combo)


def cards_text(cards: tuple[int, ...]) -> str:
    """`AsKd`."""
    return "".join(RANKS[card // 4] + SUITS[card % 4] for card in cards)


def parse_cards(text: object, place: str) -> tuple[int, ...]:
    """Distinct cards from `AsKd`, `As Kd`, `10h,9h` or a list of such texts."""
    if isinstance(text, list | tuple) and all(isinstance(card, str) for card in text):
        text = " ".join(text)
    if not isinstance(text, str):
        raise InputError(f'{place} must be cards as text, such as "As Kd"')
    cards: list[int] = []
    at = len(text) - len(text.lstrip())
    while at < len(text):
        if not (match := _CARD.match(text, at)):
            raise InputError(f"{place}: {quote(text[at : at + 2])} at position {at + 1} is not a card")
        card = 4 * RANKS.index(match[1].replace("10", "T").upper()) + "cdhs♣♦♥♠".index(match[2].lower()) % 4
        if card in cards:
            raise InputError(f"{place}: {cards_text((card,))} is used twice")
        cards.append(card)
        at = match.end()
    return tuple(cards)
