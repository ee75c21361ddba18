"""One golden question, and the flags that say what it hunts."""

from collections.abc import Iterator
from hashlib import sha256
from typing import Any

from icmref.formats.exact_json import Numeral

Case = dict[str, Any]

OWN = "icmref"
FAULT = "a fault seen in public code"

FLAGS = {
    "invalid": "the input is invalid, and must be refused",
    "uneven": "distinct stacks with three or more places paid, where a wrong recursion shows",
    "equal-stacks": "players with the same stack must get the same answer",
    "unsorted": "stacks are not in order of size, so results must be returned by seat",
    "heads-up": "two players",
    "one-player": "one player has all the chips",
    "zero-stack": "a player without chips has just busted and takes a prize",
    "several-zero-stacks": "players without chips share their places equally",
    "surplus-prizes": "more prizes than players; the surplus is dropped",
    "fewer-prizes": "fewer prizes than players; the rest get nothing",
    "rising-prizes": "a lower place pays more; prizes are taken by position",
    "satellite": "equal prizes",
    "not-chip-share": "chip share and chip chop are far from ICM here",
    "cancellation": "subtracting a stack from the total loses its digits",
    "overflow": "the chips overflow a 32-bit integer",
    "bit-mask": "more players than a machine word has bits",
    "underflow": "several stacks are tiny beside the total, where samplers underflow and subtractions cancel",
    "chip-unit": "fractional stacks; the answer must not depend on the unit",
    "large-field": "more than 12 players",
    "quadrature": "too few integration nodes give a wrong answer here",
    "one-chip-walk": "gambler's ruin with flips for one chip",
    "small-bets": "gambler's ruin in the limit of small bets",
    "walk-scale": "the stacks have a common factor, which the walk must not divide out",
    "ties": "split pots are common; a tie is neither a win nor half of one",
    "mirror": "one of a pair of cases with the players swapped",
    "second-place": "the order of the losers matters",
    "ranking": "an edge of hand ranking",
    "board": "some of the board is given",
    "dead-cards": "some cards are out of the deck",
    "weights": "hands in a range have weights",
    "range-notation": "a range with a plus or a dash",
    "card-removal": "one hand's cards change the odds of another's",
    "full-card-removal": "folded ranges count too",
    "overcall": "a third player may go all in",
    "max-all-in": "at most two players go all in",
    "after-fold": "the others play on after a fold",
    "three-way-split": "three players can split one pot",
    "side-pot": "all-in stacks differ",
    "odd-chip": "a split pot has an odd chip",
    "same-hand-busts": "two players can bust in one hand",
    "short-stack": "posting puts a player all in",
    "bb-ante": "the big blind pays the ante",
    "other-stacks": "there are players at other tables",
    "bounties": "players have bounties, which are valued in proportion to chips",
    "lock": "a decision is held to a given range",
    "deal-rounding": "shares rounded one by one do not sum to the pool",
    "published": "holds a figure that someone else printed",
    "misprint": "a published figure is wrong",
}


def numbers(text: str) -> list[Numeral]:
    """`"5 3*2"` -> [5, 3, 3], as JSON numbers."""
    items = (item.partition("*") for item in text.split())
    return [Numeral(value) for value, _, count in items for _ in range(int(count or 1))]


def case(op: str, name: str, flags: str, source: str, question: dict[str, Any], **more: Any) -> Case:
    """A case without its answer. An id is permanent: never rename one, and never change its input."""
    return {
        "id": f"{op}/{name}",
        "op": op,
        "flags": sorted(set(flags.split())),
        "source": source,
        "input": question,
    } | more


def draws(seed: str) -> Iterator[int]:
    """Endless 64-bit numbers that depend on the seed alone, on any platform and in any release."""
    digest = seed.encode()
    while True:
        digest = sha256(digest).digest()
        yield int.from_bytes(digest[:8], "big")
