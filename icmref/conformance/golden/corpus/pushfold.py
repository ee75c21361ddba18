"""Golden questions for `pushfold`. Ranges are narrow, so that the reference can visit every board."""

from collections.abc import Iterator

from icmref.conformance.golden.corpus.case import FAULT, OWN, Case, case, numbers
from icmref.protocol.messages import Input

# Decisions that several cases share, each with its ranges and the hands to value.
_OVERCALL: Input = {
    "decision": "BB vs BTN SB",
    "ranges": {"BTN": "AsKs", "SB vs BTN": "QsQh", "BB vs BTN": "7h6h", "BB vs BTN SB": "7h6h"},
    "hands": ["7h6h", "AdKd"],
}
_SMALL_BLIND_FOLDS: Input = {"decision": "BB vs BTN", "ranges": {"BTN": "9d9c"}, "hands": ["9s9h"]}
_BUTTON: Input = {
    "decision": "BTN",
    "hands": ["AsKs"],
    "ranges": {"SB vs BTN": "QQ", "BB vs BTN": "AA", "BB vs BTN SB": "AA", "SB": "AQs", "BB vs SB": "KK"},
}
# A seat that posting puts all in holds any two cards, so such spots shrink the deck to 16 high cards.
_LOW_CARDS = "".join(rank + suit for rank in "23456789" for suit in "cdhs") + "TcTdJcJd"


def spot_case(
    name: str, *, stacks: str, blinds: str = "50 100", payouts: str = "", flags: str, source: str = OWN, **keys: object
) -> Case:
    """A case about a spot, in chips unless it has payouts. `keys` are the other keys of its input, in order."""
    asked: Input = {"stacks": numbers(stacks), "blinds": numbers(blinds)}
    if payouts:
        asked["payouts"] = numbers(payouts)
    return case("pushfold", name, asked | keys, flags=flags, source=source)


def call(*hands: str, against: str) -> Input:
    """The keys of the big blind's decision with these hands, when the small blind pushes the range `against`."""
    return {"decision": "BB vs SB", "ranges": {"SB": against}, "hands": list(hands)}


def _range_cases() -> Iterator[Case]:
    """Two players all in."""
    yield spot_case(
        "tie-under-icm", stacks="1000*4", payouts="50 30 20", **call("AsKh", against="AdKc"), flags="ties", source=FAULT
    )
    yield spot_case("mirror", stacks="1000 1500", **call("KhKd", against="AcAs"), flags="mirror", source=FAULT)
    yield spot_case("mirror-back", stacks="1000 1500", **call("AcAs", against="KhKd"), flags="mirror", source=FAULT)
    yield spot_case(
        "weighted-call",
        stacks="900 1200 700",
        payouts="65 35",
        **call("AA", against="QQ@1,22"),
        flags="weights",
        source=FAULT,
    )
    yield spot_case(
        "blockers",
        stacks="1000 1000",
        ranges={"BB vs SB": "AA,KK"},
        hands=["AA", "72s"],
        flags="card-removal",
        source=FAULT,
    )


def _split_pot_cases() -> Iterator[Case]:
    same_ranks = call("AsKh", against="AdKc")
    odd = "ties odd-chip"
    yield spot_case("odd-pot", stacks="800 1000 1200", **same_ranks, ante=25, flags=odd, source=FAULT)
    yield spot_case("odd-chip-whole", stacks="800 1000 1200", **same_ranks, ante=25, odd_chip="whole", flags=odd)
    yield spot_case(
        "three-way-split",
        stacks="10100*3",
        blinds="100 200",
        decision="BB vs BTN SB",
        ranges={"BTN": "AsKh", "SB vs BTN": "AdKc"},
        hands=["AhKs"],
        flags="ties three-way-split",
        source=FAULT,
    )
    yield spot_case(
        "odd-pot-icm", stacks="800 1000 1200", payouts="65 35", **call("QsJh", against="QdJc"), ante=25, flags=odd
    )
    yield spot_case("odd-pot-small-blind", stacks="900 700 500", blinds="25 50", **_SMALL_BLIND_FOLDS, flags=odd)
    yield spot_case(
        "odd-pot-small-blind-icm",
        stacks="900 700 500",
        blinds="25 50",
        payouts="50 30 20",
        **_SMALL_BLIND_FOLDS,
        flags=odd,
    )


def _three_way_cases() -> Iterator[Case]:
    yield spot_case("side-pot", stacks="500 2000 3000", **_OVERCALL, flags="side-pot second-place", source=FAULT)
    yield spot_case(
        "side-pot-icm",
        stacks="2500 900 1700",
        payouts="50 30 20",
        **_OVERCALL,
        flags="side-pot second-place",
        source=FAULT,
    )
    yield spot_case(
        "double-bust", stacks="3000 700 1000", payouts="50 30 20", **_OVERCALL, flags="same-hand-busts side-pot"
    )
    yield spot_case(
        "double-bust-equal", stacks="3000 1000 1000", payouts="50 30 20", **_OVERCALL, flags="same-hand-busts"
    )
    yield spot_case(
        "overcalls",
        stacks="4000 3000 2000",
        blinds="100 200",
        payouts="65 35",
        **_BUTTON,
        ante=25,
        flags="overcall after-fold card-removal",
        source=FAULT,
    )
    yield spot_case(
        "two-all-in",
        stacks="4000 3000 2000",
        blinds="100 200",
        payouts="65 35",
        **_BUTTON,
        max_all_in=2,
        flags="max-all-in",
    )


def _edge_cases() -> Iterator[Case]:
    """Rarer keys, a hand that cannot occur, and invalid input."""
    race = call("AsKs", against="QsQh")
    yield spot_case(
        "other-tables",
        stacks="900 1200",
        payouts="40 25 15 12 8",
        **race,
        other_stacks=[400, 2500, 700, 300],
        flags="other-stacks",
    )
    yield spot_case("bb-ante", stacks="900 600 1500", payouts="65 35", **race, bb_ante=100, flags="bb-ante")
    yield spot_case("impossible-hand", stacks="1000 1000", **call("AsKs", "AhKh", against="AcAs"), flags="card-removal")
    yield spot_case("missing-range", stacks="1000 1000", decision="SB", hands=["AA"], flags="invalid")
    yield spot_case("negative-stack", stacks="1000 -5", **call("KK", against="AcAs"), flags="invalid")


def _short_stack_case(name: str, *, stacks: str, flags: str, source: str = OWN, **keys: object) -> Case:
    """The small blind decides with AsKs, in a hand where posting puts someone all in."""
    decision: Input = {"dead": _LOW_CARDS, "hands": ["AsKs"], "decision": "SB", **keys}
    return spot_case(name, stacks=stacks, **decision, flags=f"{flags} short-stack dead-cards", source=source)


def _small_deck_cases() -> Iterator[Case]:
    yield _short_stack_case(
        "short-of-the-ante", stacks="19 1000 800", ante=20, ranges={"BB vs SB": "QhQd"}, flags="side-pot", source=FAULT
    )
    yield _short_stack_case("short-of-the-blind", stacks="1000 70", flags="side-pot", source=FAULT)
    yield _short_stack_case("blind-first", stacks="1000 170", bb_ante=100, flags="bb-ante")
    yield _short_stack_case("ante-first", stacks="1000 170", bb_ante=100, bb_ante_order="ante first", flags="bb-ante")
    yield spot_case(
        "full-card-removal",
        stacks="4000 3000 2000",
        blinds="100 200",
        payouts="65 35",
        **_BUTTON,
        dead=_LOW_CARDS,
        card_removal="full",
        flags="full-card-removal dead-cards",
    )


def cases() -> Iterator[Case]:
    """Every spot but those with bounties or published figures, which have files of their own."""
    yield from _range_cases()
    yield from _split_pot_cases()
    yield from _three_way_cases()
    yield from _edge_cases()
    yield from _small_deck_cases()
