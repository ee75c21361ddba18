"""Golden questions about bounties and deals."""

from collections.abc import Iterator
from typing import Any

from icmref.conformance.golden.corpus.cards import spot
from icmref.conformance.golden.corpus.case import FAULT, OWN, Case, case, numbers
from icmref.conformance.golden.corpus.icm import shape

_BOUNTIES = (
    ("hrc-knockout", "a HoldemResources Calculator export", "17280000 9600000 74240000", "566 566 429", "188 134 328"),
    ("equal-bounties", OWN, "5 3 2", "50 30 20", "10 10 10"),
    ("one-bounty", OWN, "2 7 1 4", "65 35", "0 0 40 0"),
    ("collected-bounty", OWN, "3 0 1", "50 30 20", "10 25 10"),
)
# No two shares have the same remainder, so every sound way of adding up by largest remainders agrees.
_DEALS: tuple[tuple[str, str, str, str, dict[str, Any]], ...] = (
    ("570", FAULT, "5200 3100 1450 950 400", "210 140 100 70 50", {}),
    ("cents", OWN, "5000 3000 2000", "50 30 20", {}),
    ("four-players", OWN, "11 7 5 2", "400 300 200 100", {}),
    ("whole-units", OWN, "9 7 4 2 1", "400 250 150 120 80", {"unit": 1}),
    ("kept", OWN, "5000 3000 2000", "500 300 200", {"keep": 50, "unit": 5}),
)
_THREE_WAY = {"decision": "BB vs BTN SB", "ranges": {"BTN": "AsKh", "SB vs BTN": "AdKc"}, "hands": ["AhKs", "QsQh"]}


def cases() -> Iterator[Case]:
    for name, source, stacks, payouts, bounties in _BOUNTIES:
        question = {"stacks": numbers(stacks), "payouts": numbers(payouts), "bounties": numbers(bounties)}
        yield case("icm", name, f"bounties {shape(stacks, payouts)}", source, question)
    for name, stacks, share in (("knockout", "500 900 2000", "0"), ("progressive", "2000 900 500", "0.5")):
        keys = _THREE_WAY | {"bounties": [30, 20, 50], "progressive": numbers(share)[0]}
        yield case("pushfold", name, "bounties", OWN, spot(stacks, "50 100", "50 30 20", keys))
    for name, source, stacks, payouts, keys in _DEALS:
        yield case(
            "deal", name, "deal-rounding", source, {"stacks": numbers(stacks), "payouts": numbers(payouts), **keys}
        )
    yield case("deal", "keep-too-much", "invalid", OWN, {"stacks": [3, 1], "payouts": [70, 30], "keep": 80})
