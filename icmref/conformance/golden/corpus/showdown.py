"""Golden questions for `showdown`. Ranges are narrow, so that the reference can visit every board."""

from collections.abc import Iterator

from icmref.conformance.golden.corpus.case import FAULT, OWN, Case, case, draws
from icmref.model.cards import DECK, cards_text
from icmref.protocol.messages import Input

_DRAWN_CASES = 60
# The four suits of the twos to the sevens come first in the deck.
_CARDS_BELOW_EIGHT = 24


def _case(name: str, *, ranges: str, board: str = "", dead: str = "", flags: str, source: str = OWN) -> Case:
    """The ranges are parted by spaces. So may the cards be."""
    asked: Input = {"ranges": ranges.split()}
    if board:
        asked["board"] = board.replace(" ", "")
    if dead:
        asked["dead"] = dead.replace(" ", "")
    return case("showdown", name, asked, flags=flags, source=source)


def _named_cases() -> Iterator[Case]:
    yield _case("aces-kings", ranges="AcAs KhKd", flags="ties mirror", source=FAULT)
    yield _case("kings-aces", ranges="KhKd AcAs", flags="ties mirror", source=FAULT)
    yield _case("same-ranks", ranges="AsKh AdKc", flags="ties")
    yield _case("three-way", ranges="AsKs QsQh 7h6h", flags="ties second-place", source=FAULT)
    yield _case("three-way-chop", ranges="AsKh AdKc AhKs", flags="ties second-place")
    yield _case("four-way", ranges="AsKs QhQd 7h6h JcTc", flags="ties second-place")
    yield _case("five-way", ranges="AsKs QhQd 7h6h JcTc 9d8s", board="8h 9h 2s", flags="board second-place")
    yield _case("six-way", ranges="AsKs QhQd 7h6h JcTc 9d8s 2c2d", board="Qs Ts 5h", flags="board second-place")
    yield _case("weights", ranges="AA QQ@1,22", flags="weights", source=FAULT)
    yield _case("kicker-plus", ranges="AJo+ 22", flags="range-notation card-removal", source=FAULT)
    yield _case("blockers", ranges="AKs AA,QQ", flags="card-removal", source=FAULT)
    yield _case("dashes", ranges="99-77,AQs-ATs KQ,T9s", board="Kd 9s 4d", flags="range-notation board")
    yield _case("three-ranges", ranges="AK QQ+ JTs", board="Qh Th 3c 9d", flags="card-removal second-place board")
    yield _case("dead-outs", ranges="AhKh QsQd", board="2h 7h 9c", dead="3h 4h As", flags="dead-cards board")
    yield _case("wheel", ranges="As2d 7c6c KhKd", board="3h 4s 5d", flags="ranking board")
    yield _case("no-wraparound", ranges="2d3c 9s9h", board="Qh Ks Ad", flags="ranking board")
    yield _case("steel-wheel", ranges="Ah2h 5s5d", board="3h 4h 5c", flags="ranking board")
    yield _case("counterfeit", ranges="3c3d Ah7s", board="9h 9s Kd", flags="ranking board")
    yield _case("two-sets-of-trips", ranges="8c8d KhQs", board="8h Kd Ks 2c", flags="ranking board")
    yield _case("quads-on-board", ranges="KsKd Ah2c QhJh", board="7c 7d 7h 7s", flags="ranking ties board")
    yield _case("sixth-flush-card", ranges="3s2d 4sAd", board="As Qs 9s 7s", flags="ranking ties board")
    yield _case("board-plays", ranges="AsAd KhKd 7c2d", board="Tc Jc Qc Kc Ac", flags="ranking ties board")
    yield _case("card-twice", ranges="AsKs AsQd", flags="invalid")
    yield _case("card-on-board", ranges="AsKs QhQd", board="As 7d 2c", flags="invalid")
    yield _case("six-aces", ranges="AA AA AA", flags="invalid")
    yield _case("unknown-token", ranges="AA KZs", flags="invalid")


def _shuffled(cards: list[int], seed: str) -> tuple[int, ...]:
    draw_of = dict(zip(cards, draws(seed, len(cards)), strict=True))
    return tuple(sorted(cards, key=lambda card: draw_of[card]))


def _drawn_case(number: int) -> Case:
    """Single hands and a board. The number cycles through 2 to 6 players, and through flop, turn and river."""
    players = 2 + number % 5
    shown = 3 + number % 3
    cards = list(DECK)
    # Half are dealt from the eights and higher, where straights, full houses and ties are common.
    if number % 2:
        cards = cards[_CARDS_BELOW_EIGHT:]
    deck = _shuffled(cards, f"showdown-{number}")
    hands = [cards_text(deck[2 * seat : 2 * seat + 2]) for seat in range(players)]
    flags = "board second-place" if players > 2 else "board"
    return _case(f"drawn-{number}", ranges=" ".join(hands), board=cards_text(deck[-shown:]), flags=flags)


def cases() -> Iterator[Case]:
    """The cases that each hunt a fault, and then random ones."""
    yield from _named_cases()
    for number in range(_DRAWN_CASES):
        yield _drawn_case(number)
