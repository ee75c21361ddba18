"""A showdown between ranges: the question and its answer."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from fractions import Fraction

from icmref.model import frames
from icmref.model.answer import Accuracy
from icmref.model.cards import BOARD_CARDS, DECK, cards_text, parse_cards
from icmref.model.numbers import listed
from icmref.model.range_notation import parse_hand_or_range
from icmref.model.ranges import Range
from icmref.support.errors import InputError, UnsupportedError
from icmref.support.reprs import ShortRepr

MAX_HANDS = 6

# Each player's place, from 1. Tied players share the better one, as in (1, 1, 3).
Places = tuple[int, ...]

# Of the counts between two classes, as [class][class][tie, win, loss]. The engine and the reference each build them.
HEADS_UP_DIGEST = "331b934b88ec54aa4e9b03ebe423a280bd5c9ad7108df8609ab3969139036795"

NO_DEAL = "the ranges cannot be dealt together: every way to do so uses a card twice"


@dataclass(frozen=True)
class Matchup:
    """Ranges that play to the river, with the board so far and the cards that are out of the deck."""

    ranges: tuple[Range, ...]
    board: tuple[int, ...] = ()
    dead: tuple[int, ...] = ()

    @classmethod
    def parse(cls, ranges: object, board: object = "", dead: object = "") -> "Matchup":
        """A valid matchup from text."""
        ranges = frames.as_list(ranges, "the ranges")
        board = frames.as_list(board, "the board")
        dead = frames.as_list(dead, "the dead cards")
        if not isinstance(ranges, list | tuple):
            raise InputError('the ranges must be a list, such as ["AA", "TT+,AQs+"]')
        texts = listed(ranges, "range")
        if not 2 <= len(texts) <= MAX_HANDS:
            refusal = InputError if len(texts) < 2 else UnsupportedError
            raise refusal(f"a showdown takes 2 to {MAX_HANDS} ranges")
        parsed = tuple(parse_hand_or_range(text, f"range {player}") for player, text in enumerate(texts, 1))
        matchup = cls(parsed, parse_cards(board or "", "the board"), parse_cards(dead or "", "the dead cards"))
        matchup._check_sizes()
        matchup._check_known_cards()
        return matchup

    def _check_sizes(self) -> None:
        if len(self.board) > BOARD_CARDS:
            raise InputError(f"the board has {len(self.board)} cards; it holds at most {BOARD_CARDS}")
        if len(self.dead) + BOARD_CARDS + 2 * len(self.ranges) > len(DECK):
            raise InputError(f"{len(self.dead)} dead cards leave too few for {len(self.ranges)} hands and a board")
        for player, hands in enumerate(self.ranges, 1):
            if not hands.weights:
                raise InputError(f"range {player} is empty")

    def _known_cards(self) -> Iterator[tuple[str, tuple[int, ...]]]:
        """The cards whose place is certain, each group with the name of what holds it."""
        yield "the board", self.board
        yield "the dead cards", self.dead
        for player, hands in enumerate(self.ranges, 1):
            if len(hands.weights) == 1:
                (combo,) = hands.weights
                yield f"range {player}", combo

    def _check_known_cards(self) -> None:
        holders: dict[int, str] = {}
        for holder, cards in self._known_cards():
            for card in cards:
                if card in holders:
                    raise InputError(f"{cards_text((card,))} is used twice: in {holders[card]} and in {holder}")
                holders[card] = holder

    def notes(self) -> list[str]:
        """What the ranges' notation leaves open, each note once."""
        return list(dict.fromkeys(note for hands in self.ranges for note in hands.notes))


@dataclass(frozen=True, repr=False)
class Showdown(ShortRepr):
    """The result of `showdown`: `equities[player]` is each player's share of the pot, as a Fraction.

    `orderings` maps the players' places to the number of deals × boards that end so: `(1, 1, 3)` is a tie between the
    first two. A deal counts as the product of its hands' weights, so counts are whole unless the ranges are weighted.
    Orders that never happen are left out.
    """

    equities: list[Fraction]
    orderings: Mapping[Places, int | Fraction]
    method: str
    accuracy: Accuracy = "exact"
    error: float = 0.0
