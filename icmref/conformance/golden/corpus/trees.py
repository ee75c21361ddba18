"""Golden questions for `tree`: raises, calls, and pots of more than three.

Every hand that reaches a showdown is one of a few known ones, so the reference can visit every board. The blinds are
50 and 100 unless a case gives others.
"""

from collections.abc import Iterator

from icmref.conformance.golden.corpus.case import Case, case, numbers
from icmref.model.seats import seat_names
from icmref.protocol.messages import Input

# A big blind that checks, and a seat whose fold counts, hold almost any two cards. Such spots have a deck of 14.
_LOW_CARDS = "".join(rank + suit for rank in "23456789" for suit in "cdhs") + "TcTdJcJdQcQd"


def _case(name: str, *, stacks: str, blinds: str = "50 100", payouts: str = "", flags: str, **keys: object) -> Case:
    """A case in chips, unless it has payouts. `keys` are the other keys of its input, in order."""
    asked: Input = {"stacks": numbers(stacks), "blinds": numbers(blinds)}
    if payouts:
        asked["payouts"] = numbers(payouts)
    return case("tree", name, asked | keys, flags=flags)


def _after(bets: str, *, seat: str, hands: str, later: Input | None = None) -> Input:
    """The keys of a seat's decision after these bets, for these hands. `later` are the ranges from there on.

    A bet is written as in a decision, and then `=` and the range that makes it, as in `BTN:200=AsKs SB=QsQh`. Its
    action is a call where it repeats the last amount, or is the big blind of 100.
    """
    ranges: Input = {}
    so_far: list[str] = []
    level = "100"
    for item in bets.split():
        bet, _, held = item.partition("=")
        bettor, _, total = bet.partition(":")
        decision = f"{bettor} vs {' '.join(so_far)}" if so_far else bettor
        if total:
            ranges[decision] = {"call" if total == level else total: held}
            level = total
        else:
            ranges[decision] = held
        so_far.append(bet)
    return {"decision": f"{seat} vs {' '.join(so_far)}", "ranges": ranges | (later or {}), "hands": hands.split()}


def _all_in_to_the_big_blind(held: str, hands: str) -> Input:
    """The keys of the big blind's decision when every other seat is all in, with these ranges in turn."""
    ranges = held.split()
    *others, big_blind = seat_names(len(ranges) + 1)
    bets = " ".join(f"{seat}={each}" for seat, each in zip(others, ranges, strict=True))
    return _after(bets, seat=big_blind, hands=hands) | {"max_all_in": len(ranges) + 1}


def _raise_cases() -> Iterator[Case]:
    """The first is the operation's trial, so it needs nothing but one raise."""
    yield _case(
        "raise-and-re-shove",
        stacks="1000 1500",
        ranges={"SB": {"200": "AsKs,7h6h"}, "BB vs SB:200": "QsQh", "SB vs SB:200 BB": "AsKs"},
        hands=["AsKs", "7h6h"],
        flags="raise re-shove dead-money",
    )
    re_shove = _after(
        "BTN:200=AsKs,7h6h",
        seat="SB",
        hands="QsQh",
        later={"BTN vs BTN:200 SB": "AsKs", "other": "none"},
    )
    folding_raiser = "raise re-shove dead-money"
    yield _case("re-shove", stacks="4200 1500 2600", **re_shove, flags=folding_raiser)
    yield _case("re-shove-icm", stacks="4200 1500 2600", payouts="65 35", **re_shove, ante=10, flags=folding_raiser)
    yield _case(
        "re-shove-bb-ante",
        stacks="4200 1500 2600",
        payouts="65 35",
        **re_shove,
        bb_ante=100,
        flags=f"{folding_raiser} bb-ante",
    )
    yield _case(
        "re-shove-other-tables",
        stacks="4200 1500 2600",
        payouts="40 25 15 12 8",
        **re_shove,
        other_stacks=[900, 5000, 2000],
        flags=f"{folding_raiser} other-stacks",
    )
    yield _case(
        "raiser-faces-re-shove",
        stacks="4200 1500 2600",
        payouts="65 35",
        **_after("BTN:200=AsKs,7h6h SB=QsQh", seat="BTN", hands="AsKs 7h6h"),
        flags=folding_raiser,
    )
    yield _case(
        "two-raise-sizes",
        stacks="2000 1700",
        ranges={
            "SB": {"200": "AsKs:0.5", "350": "AsKs:0.25", "push": "AsKs:0.25"},
            "BB vs SB:200": {"call": "7h6h,QsQh:0.25", "push": "QsQh:0.75"},
            "SB vs SB:200 BB": "AsKs:0.5",
            "other": "QsQh",
        },
        hands=["AsKs"],
        flags=f"{folding_raiser} checked-down mixed-actions",
    )
    yield _case(
        "four-bet",
        stacks="5000 4000 3000",
        payouts="65 35",
        **_after(
            "BTN:200=AsKs BB:600=QsQh,7h6h",
            seat="BTN",
            hands="AsKs",
            later={
                "BTN vs BTN:200 BB:600": {"call": "none", "1000": "AsKs", "push": "none"},
                "BB vs BTN:200 BB:600 BTN:1000": {"push": "QsQh", "call": "7h6h:0.5"},
                "other": "AsKs,QsQh",
            },
        ),
        flags=f"{folding_raiser} checked-down least-raise mixed-actions",
    )


def _call_cases() -> Iterator[Case]:
    flat_call = _after("BTN:250=AsKs", seat="BB", hands="QsQh", later={"BB vs BTN:250": {"call": "QsQh"}})
    yield _case("flat-call", stacks="3000 2000 1000", payouts="50 30 20", **flat_call, flags="raise checked-down")
    yield _case(
        "dead-small-blind",
        stacks="3000 2000 1000",
        blinds="0 100",
        **flat_call,
        flags="raise checked-down dead-small-blind",
    )
    yield _case(
        "check-or-raise-a-limp",
        stacks="1500 2000",
        **_after(
            "SB:100=QsQh,7h6h",
            seat="BB",
            hands="AsKs",
            later={"BB vs SB:100": {"300": "AsKs", "push": "none"}, "other": {"call": "QsQh"}},
        ),
        flags="limp raise checked-down dead-money",
    )
    yield _case(
        "limp",
        stacks="1500 2000",
        payouts="50 30 20",
        other_stacks=[800],
        dead=_LOW_CARDS,
        ranges={"SB": {"call": "AK,QQ"}, "BB vs SB:100": {"push": "AA,KK"}, "SB vs SB:100 BB": "AK"},
        hands=["AsKs", "QsQh"],
        flags="limp checked-down dead-money dead-cards other-stacks",
    )
    yield _case(
        "limpers-tie",
        stacks="1500 2000 1200 900",
        ante=10,
        **_after("CO:100=AsKh BTN:100=AdKc", seat="BB", hands="AhKs", later={"other": "none"}),
        flags="limp checked-down ties multi-way-split",
    )
    yield _case(
        "all-in-beside-a-checked-down-pot",
        stacks="3000 300 2000",
        payouts="50 30 20",
        **_after("BTN:600=7h6h SB=AsKs", seat="BB", hands="QsQh", later={"BB vs BTN:600 SB": {"call": "QsQh"}}),
        flags="raise checked-down side-pot second-place",
    )
    yield _case(
        "call-for-all-chips",
        stacks="3000 2000 400",
        **_after("BTN:500=AsKs", seat="BB", hands="QsQh", later={"BB vs BTN:500": {"call": "QsQh", "push": "none"}}),
        flags="raise",
    )
    yield _case(
        "two-may-enter",
        stacks="3000 2000 1000",
        max_all_in=2,
        **_after("BTN:200=AsKs", seat="SB", hands="7h6h", later={"SB vs BTN:200": {"call": "7h6h"}, "other": "QsQh"}),
        flags="raise checked-down entry-limit",
    )
    yield _case(
        "raise-with-full-card-removal",
        stacks="3000 2000 1000",
        payouts="65 35",
        card_removal="full",
        dead=_LOW_CARDS,
        ranges={"BTN": {"200": "AK"}, "SB vs BTN:200": "AA,KK", "BB vs BTN:200": {"call": "QQ,KQ"}, "other": "none"},
        hands=["AsKs"],
        flags="raise checked-down re-shove dead-money full-card-removal dead-cards",
    )


def _short_all_in_cases() -> Iterator[Case]:
    """The button raises by 200. The small blind's all-in is a full raise only if it is for 500 or more."""
    # The stand-in pushes, which is a call for a seat that may not raise.
    answered = _after(
        "BTN:300=AsKs SB=7h6h",
        seat="BB",
        hands="QsQh",
        later={"BB vs BTN:300 SB": {"call": "QsQh"}, "other": "AsKs,QsQh"},
    )
    closed = "raise short-all-in checked-down side-pot"
    yield _case("short-all-in", stacks="3000 499 2000", **answered, flags=closed)
    yield _case("short-all-in-icm", stacks="1800 350 2500", payouts="50 30 20", **answered, flags=closed)
    yield _case("full-all-in", stacks="3000 500 2000", **answered, flags="raise least-raise side-pot")
    yield _case(
        "raise-after-a-short-all-in",
        stacks="3000 499 2000",
        **_after(
            "BTN:300=AsKs SB=7h6h BB:499=QsQh",
            seat="BTN",
            hands="AsKs",
            later={"BB vs BTN:300 SB": {"call": "QsQh"}, "BTN vs BTN:300 SB BB:499": "AsKs", "other": "none"},
        ),
        flags="invalid short-all-in",
    )


def _multi_way_cases() -> Iterator[Case]:
    four = _all_in_to_the_big_blind("AsAh KsKh 8d7d", hands="QcJc")
    five = _all_in_to_the_big_blind("AsAh KsKh 8d7d 5c5h", hands="QcJc")
    side_pots = "multi-way side-pot second-place"
    busts = f"{side_pots} same-hand-busts"
    yield _case("four-way", stacks="400 900 1500 2000", **four, flags=side_pots)
    yield _case("four-way-icm", stacks="1500 400 2000 900", payouts="50 30 20", **four, ante=10, flags=busts)
    yield _case("five-way", stacks="25 50 75 100 125", blinds="1 2", **five, flags=side_pots)
    yield _case("five-way-icm", stacks="700 500 3000 600 2500", payouts="100 60 40", **five, flags=busts)
    yield _case(
        "four-way-ranges",
        stacks="600 1100 800 1500",
        **_all_in_to_the_big_blind("AsAh,KsKh:0.5 AsKs,QsQh 8d7d", hands="JcJd"),
        flags=f"{side_pots} weights card-removal",
    )
    same_ranks = _all_in_to_the_big_blind("AsKh AhKd AdKc", hands="AcKs")
    ties = "multi-way ties multi-way-split"
    yield _case("four-way-tie", stacks="1000*4", **same_ranks, flags=ties)
    yield _case(
        "four-way-tie-icm", stacks="300 700 1200 1000", payouts="50 30 20", **same_ranks, flags=f"{ties} side-pot"
    )
    yield _case(
        "three-of-five-tie",
        stacks="1000*5",
        **_all_in_to_the_big_blind("AsKh AhKd Qs7h Jd2c", hands="AdKs"),
        flags=ties,
    )
    yield _case(
        "four-way-checked-down",
        stacks="3000 250 2000 1500",
        payouts="50 30 20",
        **_after(
            "CO:400=AsAh BTN=KsKh SB:400=8d7d",
            seat="BB",
            hands="QcJc",
            later={"BB vs CO:400 BTN SB:400": {"call": "QcJc"}},
        ),
        flags=f"{side_pots} raise checked-down",
    )


def _bounty_cases() -> Iterator[Case]:
    yield _case(
        "bounty-re-shove",
        stacks="4200 1500 2600",
        payouts="65 35",
        bounties=[10, 40, 20],
        **_after("BTN:200=AsKs SB=QsQh", seat="BTN", hands="AsKs"),
        flags="bounties raise re-shove dead-money",
    )
    yield _case(
        "bounty-in-a-checked-down-pot",
        stacks="3000 300 2000",
        payouts="50 30 20",
        bounties=[10, 40, 20],
        progressive=numbers("0.5")[0],
        **_after("BTN:600=AdKc SB=7h6h", seat="BB", hands="AsKh", later={"BB vs BTN:600 SB": {"call": "AsKh"}}),
        flags="bounties raise checked-down side-pot ties",
    )
    yield _case(
        "bounties-four-way",
        stacks="400 900 1500 2000",
        payouts="50 30 20",
        bounties=[10, 40, 20, 30],
        **_all_in_to_the_big_blind("AsAh KsKh 8d7d", hands="QcJc"),
        flags="bounties multi-way side-pot second-place same-hand-busts",
    )


def _invalid_case(name: str, opening: Input, *, flags: str = "", **keys: object) -> Case:
    """Heads-up, where the small blind's actions are `opening`, and every other decision is a fold."""
    asked: Input = {"ranges": {"SB": opening, "other": "none"}, "hands": ["AsKs"], **keys}
    return _case(name, stacks="1000 1500", **asked, flags=f"invalid {flags}")


def _invalid_cases() -> Iterator[Case]:
    yield _invalid_case("under-the-least-raise", {"199": "AsKs"}, flags="least-raise")
    yield _invalid_case("raise-past-the-stack", {"1001": "AsKs"})
    yield _invalid_case("check-facing-a-bet", {"check": "AsKs"})
    yield _invalid_case("frequencies-over-one", {"200": "AsKs:0.75", "push": "AsKs:0.5"}, flags="mixed-actions")
    yield _invalid_case("decision-off-the-tree", {"200": "QsQh"}, decision="BB vs SB:300")


def cases() -> Iterator[Case]:
    """Every case of the operation."""
    yield from _raise_cases()
    yield from _call_cases()
    yield from _short_all_in_cases()
    yield from _multi_way_cases()
    yield from _bounty_cases()
    yield from _invalid_cases()
