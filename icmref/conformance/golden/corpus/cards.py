"""Golden questions for `showdown` and `pushfold`. Ranges are narrow, so that the reference can visit every board."""

from collections.abc import Iterator
from typing import Any

from icmref.conformance.golden.corpus.case import FAULT, OWN, Case, case, draws, numbers
from icmref.model.cards import cards_text

# Name, flags, source, ranges parted by spaces, board, dead cards.
_SHOWDOWNS = (
    ("aces-kings", "ties mirror", FAULT, "AcAs KhKd", "", ""),
    ("kings-aces", "ties mirror", FAULT, "KhKd AcAs", "", ""),
    ("same-ranks", "ties", OWN, "AsKh AdKc", "", ""),
    ("three-way", "ties second-place", FAULT, "AsKs QsQh 7h6h", "", ""),
    ("three-way-chop", "ties second-place", OWN, "AsKh AdKc AhKs", "", ""),
    ("four-way", "ties second-place", OWN, "AsKs QhQd 7h6h JcTc", "", ""),
    ("five-way", "board second-place", OWN, "AsKs QhQd 7h6h JcTc 9d8s", "8h 9h 2s", ""),
    ("six-way", "board second-place", OWN, "AsKs QhQd 7h6h JcTc 9d8s 2c2d", "Qs Ts 5h", ""),
    ("weights", "weights", FAULT, "AA QQ@1,22", "", ""),
    ("kicker-plus", "range-notation card-removal", FAULT, "AJo+ 22", "", ""),
    ("blockers", "card-removal", FAULT, "AKs AA,QQ", "", ""),
    ("dashes", "range-notation board", OWN, "99-77,AQs-ATs KQ,T9s", "Kd 9s 4d", ""),
    ("three-ranges", "card-removal second-place board", OWN, "AK QQ+ JTs", "Qh Th 3c 9d", ""),
    ("dead-outs", "dead-cards board", OWN, "AhKh QsQd", "2h 7h 9c", "3h 4h As"),
    ("wheel", "ranking board", OWN, "As2d 7c6c KhKd", "3h 4s 5d", ""),
    ("no-wraparound", "ranking board", OWN, "2d3c 9s9h", "Qh Ks Ad", ""),
    ("steel-wheel", "ranking board", OWN, "Ah2h 5s5d", "3h 4h 5c", ""),
    ("counterfeit", "ranking board", OWN, "3c3d Ah7s", "9h 9s Kd", ""),
    ("two-sets-of-trips", "ranking board", OWN, "8c8d KhQs", "8h Kd Ks 2c", ""),
    ("quads-on-board", "ranking ties board", OWN, "KsKd Ah2c QhJh", "7c 7d 7h 7s", ""),
    ("sixth-flush-card", "ranking ties board", OWN, "3s2d 4sAd", "As Qs 9s 7s", ""),
    ("board-plays", "ranking ties board", OWN, "AsAd KhKd 7c2d", "Tc Jc Qc Kc Ac", ""),
    ("card-twice", "invalid", OWN, "AsKs AsQd", "", ""),
    ("card-on-board", "invalid", OWN, "AsKs QhQd", "As 7d 2c", ""),
    ("six-aces", "invalid", OWN, "AA AA AA", "", ""),
    ("unknown-token", "invalid", OWN, "AA KZs", "", ""),
)

_THREE = {"BTN": "AsKs", "SB vs BTN": "QsQh", "BB vs BTN": "7h6h", "BB vs BTN SB": "7h6h"}
_OVERCALL: dict[str, Any] = {"decision": "BB vs BTN SB", "ranges": _THREE, "hands": ["7h6h", "AdKd"]}
_SMALL_BLIND_FOLDS: dict[str, Any] = {"decision": "BB vs BTN", "ranges": {"BTN": "9d9c"}, "hands": ["9s9h"]}
_BUTTON: dict[str, Any] = {
    "decision": "BTN",
    "hands": ["AsKs"],
    "ranges": {"SB vs BTN": "QQ", "BB vs BTN": "AA", "BB vs BTN SB": "AA", "SB": "AQs", "BB vs SB": "KK"},
}


def _call(pusher: str, *hands: str) -> dict[str, Any]:
    return {"decision": "BB vs SB", "ranges": {"SB": pusher}, "hands": list(hands)}


# Name, flags, source, stacks, blinds, payouts, and the other keys.
_SPOTS: tuple[tuple[str, str, str, str, str, str, dict[str, Any]], ...] = (
    ("tie-under-icm", "ties", FAULT, "1000*4", "50 100", "50 30 20", _call("AdKc", "AsKh")),
    ("mirror", "mirror", FAULT, "1000 1500", "50 100", "", _call("AcAs", "KhKd")),
    ("mirror-back", "mirror", FAULT, "1000 1500", "50 100", "", _call("KhKd", "AcAs")),
    ("weighted-call", "weights", FAULT, "900 1200 700", "50 100", "65 35", _call("QQ@1,22", "AA")),
    (
        "blockers",
        "card-removal",
        FAULT,
        "1000 1000",
        "50 100",
        "",
        {"ranges": {"BB vs SB": "AA,KK"}, "hands": ["AA", "72s"]},
    ),
    ("odd-pot", "ties odd-chip", FAULT, "800 1000 1200", "50 100", "", _call("AdKc", "AsKh") | {"ante": 25}),
    (
        "odd-chip-whole",
        "ties odd-chip",
        OWN,
        "800 1000 1200",
        "50 100",
        "",
        _call("AdKc", "AsKh") | {"ante": 25, "odd_chip": "whole"},
    ),
    (
        "three-way-split",
        "ties three-way-split",
        FAULT,
        "10100*3",
        "100 200",
        "",
        {"decision": "BB vs BTN SB", "ranges": {"BTN": "AsKh", "SB vs BTN": "AdKc"}, "hands": ["AhKs"]},
    ),
    ("odd-pot-icm", "ties odd-chip", OWN, "800 1000 1200", "50 100", "65 35", _call("QdJc", "QsJh") | {"ante": 25}),
    ("odd-pot-small-blind", "ties odd-chip", OWN, "900 700 500", "25 50", "", _SMALL_BLIND_FOLDS),
    ("odd-pot-small-blind-icm", "ties odd-chip", OWN, "900 700 500", "25 50", "50 30 20", _SMALL_BLIND_FOLDS),
    ("side-pot", "side-pot second-place", FAULT, "500 2000 3000", "50 100", "", _OVERCALL),
    ("side-pot-icm", "side-pot second-place", FAULT, "2500 900 1700", "50 100", "50 30 20", _OVERCALL),
    ("double-bust", "same-hand-busts side-pot", OWN, "3000 700 1000", "50 100", "50 30 20", _OVERCALL),
    ("double-bust-equal", "same-hand-busts", OWN, "3000 1000 1000", "50 100", "50 30 20", _OVERCALL),
    (
        "overcalls",
        "overcall after-fold card-removal",
        FAULT,
        "4000 3000 2000",
        "100 200",
        "65 35",
        _BUTTON | {"ante": 25},
    ),
    ("two-all-in", "max-all-in", OWN, "4000 3000 2000", "100 200", "65 35", _BUTTON | {"max_all_in": 2}),
    (
        "other-tables",
        "other-stacks",
        OWN,
        "900 1200",
        "50 100",
        "40 25 15 12 8",
        _call("QsQh", "AsKs") | {"other_stacks": [400, 2500, 700, 300]},
    ),
    ("bb-ante", "bb-ante", OWN, "900 600 1500", "50 100", "65 35", _call("QsQh", "AsKs") | {"bb_ante": 100}),
    ("impossible-hand", "card-removal", OWN, "1000 1000", "50 100", "", _call("AcAs", "AsKs", "AhKh")),
    ("missing-range", "invalid", OWN, "1000 1000", "50 100", "", {"decision": "SB", "hands": ["AA"]}),
    ("negative-stack", "invalid", OWN, "1000 -5", "50 100", "", _call("AcAs", "KK")),
)

# A seat that posting puts all in holds any two cards, so these spots shrink the deck to 16 high cards.
_LOW_CARDS = "".join(rank + suit for rank in "23456789" for suit in "cdhs") + "TcTdJcJd"
_SHORT: dict[str, Any] = {"dead": _LOW_CARDS, "hands": ["AsKs"], "decision": "SB"}
_SHORT_SPOTS: tuple[tuple[str, str, str, str, str, str, dict[str, Any]], ...] = (
    ("short-of-the-ante", "side-pot", FAULT, "19 1000 800", "50 100", "", {"ante": 20, "ranges": {"BB vs SB": "QhQd"}}),
    ("short-of-the-blind", "side-pot", FAULT, "1000 70", "50 100", "", {}),
    ("blind-first", "bb-ante", OWN, "1000 170", "50 100", "", {"bb_ante": 100}),
    ("ante-first", "bb-ante", OWN, "1000 170", "50 100", "", {"bb_ante": 100, "bb_ante_order": "ante first"}),
)


def spot(stacks: str, blinds: str, payouts: str, keys: dict[str, Any]) -> dict[str, Any]:
    """A `pushfold` input."""
    return (
        {"stacks": numbers(stacks), "blinds": numbers(blinds)}
        | ({"payouts": numbers(payouts)} if payouts else {})
        | keys
    )


def showdown_cases() -> Iterator[Case]:
    for name, flags, source, ranges, board, dead in _SHOWDOWNS:
        cards = {key: held.replace(" ", "") for key, held in (("board", board), ("dead", dead)) if held}
        yield case("showdown", name, flags, source, {"ranges": ranges.split(), **cards})
    for number in range(60):
        # Half are dealt from the eights and higher, where straights, full houses and ties are common.
        lowest, players, shown = 24 * (number % 2), 2 + number % 5, 3 + number % 3
        deck = [card for _, card in sorted(zip(draws(f"showdown-{number}"), range(lowest, 52), strict=False))]
        hands = [cards_text(tuple(deck[2 * player : 2 * player + 2])) for player in range(players)]
        question = {"ranges": hands, "board": cards_text(tuple(deck[-shown:]))}
        yield case("showdown", f"drawn-{number}", "board" + " second-place" * (players > 2), OWN, question)


def push_fold_cases() -> Iterator[Case]:
    for name, flags, source, *table, keys in _SPOTS:
        yield case("pushfold", name, flags, source, spot(table[0], table[1], table[2], keys))
    for name, flags, source, *table, keys in _SHORT_SPOTS:
        yield case(
            "pushfold",
            name,
            f"{flags} short-stack dead-cards",
            source,
            spot(table[0], table[1], table[2], _SHORT | keys),
        )
    shrunk = _BUTTON | {"dead": _LOW_CARDS, "card_removal": "full"}
    yield case(
        "pushfold",
        "full-card-removal",
        "full-card-removal dead-cards",
        OWN,
        spot("4000 3000 2000", "100 200", "65 35", shrunk),
    )
