"""Cards, combos and the 169 classes of starting hands.

A card is 4 * rank + suit, with ranks from 0 (deuce) to 12 (ace). A combo is two cards, the higher number first.
"""

import re
from itertools import combinations

from icmref.model import frames
from icmref.support.errors import InputError
from icmref.support.wording import quote

RANKS = "23456789TJQKA"
SUITS = "cdhs"
DECK = range(len(RANKS) * len(SUITS))
BOARD_CARDS = 5
ACE = RANKS.index("A")

Combo = tuple[int, int]

COMBOS: tuple[Combo, ...] = tuple((high, low) for low, high in combinations(DECK, 2))

_SUIT_LETTERS = str.maketrans("♣♦♥♠", SUITS)
# U+FE0F follows a suit's symbol where it is drawn as an emoji.
_CARD = re.compile(r"(?P<rank>10|[2-9TJQKA])(?P<suit>[CDHS♣♦♥♠])[\ufe0f\s,]*", re.IGNORECASE | re.ASCII)


def rank_of(card: int) -> int:
    """The card's position in RANKS."""
    return card // len(SUITS)


def suit_of(card: int) -> int:
    """The card's position in SUITS."""
    return card % len(SUITS)


def card_of(rank: int, suit: int) -> int:
    """The card with this rank and suit."""
    return len(SUITS) * rank + suit


def _grid_name(row: int, column: int) -> str:
    ranks = RANKS[ACE - min(row, column)] + RANKS[ACE - max(row, column)]
    if row == column:
        return ranks
    return f"{ranks}s" if row < column else f"{ranks}o"


# Row by row through the usual grid: aces first, and suited hands above the diagonal.
CLASSES = tuple(_grid_name(row, column) for row in range(len(RANKS)) for column in range(len(RANKS)))


def class_of(combo: Combo) -> int:
    """The combo's position in CLASSES."""
    high, low = combo
    row, column = ACE - rank_of(high), ACE - rank_of(low)
    if suit_of(high) != suit_of(low):
        row, column = column, row
    return len(RANKS) * row + column


def _class_combos() -> dict[str, list[Combo]]:
    combos: dict[str, list[Combo]] = {name: [] for name in CLASSES}
    for combo in COMBOS:
        combos[CLASSES[class_of(combo)]].append(combo)
    return combos


CLASS_COMBOS = _class_combos()


def cards_text(cards: tuple[int, ...]) -> str:
    """The cards as text, such as `AsKd`."""
    return "".join(RANKS[rank_of(card)] + SUITS[suit_of(card)] for card in cards)


def _matched_card(match: re.Match[str]) -> int:
    rank = match["rank"].replace("10", "T").upper()
    suit = match["suit"].lower().translate(_SUIT_LETTERS)
    return card_of(RANKS.index(rank), SUITS.index(suit))


def parse_cards(text: object, place: str) -> tuple[int, ...]:
    """Distinct cards from `AsKd`, `[As Kd]`, `10h,9h` or a list of such texts."""
    text = frames.as_list(text, place)
    if isinstance(text, list | tuple) and all(isinstance(card, str) for card in text):
        text = " ".join(text)
    if not isinstance(text, str):
        raise InputError(f'{place} must be cards as text, such as "As Kd"')
    if text.lstrip().startswith("[") and text.rstrip().endswith("]"):  # As a hand history has them.
        text = text.replace("[", " ").replace("]", " ")
    cards: list[int] = []
    at = len(text) - len(text.lstrip())
    while at < len(text):
        match = _CARD.match(text, at)
        if not match:
            raise InputError(f"{place}: {quote(text[at : at + 2])} at position {at + 1} is not a card")
        card = _matched_card(match)
        if card in cards:
            raise InputError(f"{place}: {cards_text((card,))} is used twice")
        cards.append(card)
        at = match.end()
    return tuple(cards)
