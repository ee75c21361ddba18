"""Golden questions about bounties and deals."""

from collections.abc import Iterator

from icmref.conformance.golden.corpus.case import FAULT, OWN, Case, case, numbers, table, table_case
from icmref.conformance.golden.corpus.pushfold import spot_case


def _equities(name: str, *, stacks: str, payouts: str, bounties: str, source: str = OWN) -> Case:
    return table_case("icm", name, table(stacks, payouts) | {"bounties": numbers(bounties)}, source=source)


def _three_way_knockout(name: str, *, stacks: str, progressive: float) -> Case:
    return spot_case(
        name,
        stacks=stacks,
        payouts="50 30 20",
        decision="BB vs BTN SB",
        ranges={"BTN": "AsKh", "SB vs BTN": "AdKc"},
        hands=["AhKs", "QsQh"],
        bounties=[30, 20, 50],
        progressive=progressive,
        flags="bounties",
    )


def _deal(
    name: str, *, stacks: str, payouts: str, flags: str = "deal-rounding", source: str = OWN, **keys: int
) -> Case:
    return case("deal", name, table(stacks, payouts) | keys, flags=flags, source=source)


def cases() -> Iterator[Case]:
    """Equities with bounties, spots with bounties, and deals."""
    yield _equities(
        "hrc-knockout",
        stacks="17280000 9600000 74240000",
        payouts="566 566 429",
        bounties="188 134 328",
        source="a HoldemResources Calculator export",
    )
    yield _equities("equal-bounties", stacks="5 3 2", payouts="50 30 20", bounties="10 10 10")
    yield _equities("one-bounty", stacks="2 7 1 4", payouts="65 35", bounties="0 0 40 0")
    yield _equities("collected-bounty", stacks="3 0 1", payouts="50 30 20", bounties="10 25 10")

    yield _three_way_knockout("knockout", stacks="500 900 2000", progressive=0)
    yield _three_way_knockout("progressive", stacks="2000 900 500", progressive=0.5)

    # No two shares have the same remainder, so every sound way of adding up by largest remainders agrees.
    yield _deal("570", stacks="5200 3100 1450 950 400", payouts="210 140 100 70 50", source=FAULT)
    yield _deal("cents", stacks="5000 3000 2000", payouts="50 30 20")
    yield _deal("four-players", stacks="11 7 5 2", payouts="400 300 200 100")
    yield _deal("whole-units", stacks="9 7 4 2 1", payouts="400 250 150 120 80", unit=1)
    yield _deal("kept", stacks="5000 3000 2000", payouts="500 300 200", keep=50, unit=5)
    yield _deal("keep-too-much", stacks="3 1", payouts="70 30", keep=80, flags="invalid")
