"""Golden questions for `icm` and `places`, the small uneven ones first."""

from collections.abc import Iterator
from fractions import Fraction
from itertools import combinations_with_replacement, pairwise
from math import gcd

from icmref.conformance.golden.corpus.case import FAULT, OWN, Case, case, draws, numbers

# Name, flags that the input does not show by itself, source, stacks, payouts.
_NAMED = (
    ("third-place", "", FAULT, "2 1 1", "50 30 20"),
    ("chip-share", "not-chip-share", FAULT, "5000 3000 2000", "50 30 20"),
    ("bust-in-the-money", "", FAULT, "3 1 0", "50 30 20"),
    ("two-busts", "", FAULT, "3 1 0 0", "50 30 20"),
    ("surplus-prizes", "", FAULT, "3 1", "50 30 20"),
    ("fewer-prizes", "", FAULT, "5 3 2", "100"),
    ("cancellation", "", FAULT, "1000000000000000 1 2", "50 30 20"),
    ("overflow", "", FAULT, "1500000000 900000000 600000000", "50 30 20"),
    ("underflow", "", FAULT, "1000000000 1 1", "50 30 20"),
    ("chip-unit", "", FAULT, "0.001 0.499 0.5", "50 30 20"),
    ("one-player", "", OWN, "7", "100"),
    ("one-player-left", "", OWN, "0 9 0", "50 30 20"),
    ("bust-in-first-seat", "", OWN, "0 5 3 2", "40 30 20 10"),
    ("bust-on-the-bubble", "", OWN, "5 0 3 2", "50 30 20"),
    ("three-busts", "", OWN, "0 4 0 7 0", "40 25 15 12 8"),
    ("bust-and-surplus", "", OWN, "4 0 1", "40 30 20 10"),
    ("rising-prizes", "", OWN, "5 3 2", "20 30 50"),
    ("unpaid-second", "", OWN, "5 3 2 1", "60 0 40"),
    ("trailing-zero-prizes", "", OWN, "5 3 2 1", "60 40 0 0"),
    ("satellite-bubble", "", OWN, "40 25 20 10 5", "25*4"),
    ("cents", "", OWN, "12.5 7.25 30.75 4.1", "270.15 162.09 108.06"),
    ("two-giants", "", OWN, "1 1000000000000000 3 2000000000000000", "40 30 20 10"),
    ("every-scale", "", OWN, "1 1000 1000000 1000000000 1000000000000 1000000000000000", "6 5 4 3 2 1"),
    ("overflow-in-the-sum", "", OWN, "2000000000 1900000000 1800000000 7", "50 30 20"),
)
_INVALID = (
    ("negative-stack", FAULT, "5 3 -2", "50 30 20"),
    ("negative-total", OWN, "-5 -3 -2", "50 30 20"),
    ("negative-prize", OWN, "5 3 2", "50 30 -20"),
    ("no-chips", OWN, "0 0 0", "50 30 20"),
    ("no-players", OWN, "", "50 30 20"),
)
_LARGE = (
    ("13-players", "", OWN, "13 12 11 10 9 8 7 6 5 4 3 2 1", "30 20 14 10 8 6 5 4 3"),
    ("20-players-all-paid", "", OWN, "9*5 5*5 2*5 1*5", "20 19 18 17 16 15 14 13 12 11 10 9 8 7 6 5 4 3 2 1"),
    ("33-equal", "", OWN, "1000*33", "50 30 20"),
    ("33-uneven", "", OWN, "1*16 5*16 40", "50 30 20"),
    ("65-equal", "", FAULT, "1000*65", "50 30 20"),
    ("65-uneven", "", OWN, "1*32 5*32 40", "50 30 20"),
    *(
        (f"{size}-two-sizes", "", OWN, f"2*{size - 3} 9*3", "50 30 20")
        for size in (17, 25, 31, 32, 40, 64, 66, 70, 80, 129)
    ),
    *((f"{size}-equal", "", OWN, f"500*{size}", f"1*{size * 3 // 20}") for size in (2000, 5000)),
    ("100-all-paid", "", OWN, "7*40 2*60", "900 500 300 100*7 40*20 20*70"),
    ("180-satellite", "", OWN, "30*20 10*60 3*100", "1*27"),
    ("1000-one-giant", "", OWN, "1000000000000 3*499 1*500", "500 300 200 50*7 10*40"),
    ("1000-three-sizes", "", OWN, "200*5 30*195 7*800", "900 500 300 100*7 40*20 20*120"),
    ("10000-equal", "", FAULT, "1000*10000", "1*1500"),
)
# These fields' fractions would fill megabytes, so their answers are decimals with a proven bound.
_TOO_LONG = ("100-all-paid", "180-satellite", "1000-one-giant", "1000-three-sizes")
_STRUCTURES = {"65-35": "65 35", "50-30-20": "50 30 20", "40-30-20-10": "40 30 20 10"}
_FINAL_TABLE = (3000, 2000, 1400, 1000, 800, 600, 500, 400, 300, 250, 200, 150)


def shape(stacks: str, payouts: str | None = None) -> str:
    """The flags that an input shows by itself."""
    chips = [Fraction(value) for value in numbers(stacks)]
    live = [stack for stack in chips if stack]
    prizes = [Fraction(value) for value in numbers(payouts or "")]
    shown = {
        "uneven": len(set(live)) > 1 and len(live) > 2 and (payouts is None or len(prizes) > 2),
        "equal-stacks": len(set(live)) < len(live),
        "unsorted": chips not in (sorted(chips), sorted(chips, reverse=True)),
        "heads-up": len(chips) == 2,
        "one-player": len(live) == 1,
        "zero-stack": len(live) < len(chips),
        "several-zero-stacks": len(live) + 1 < len(chips),
        "surplus-prizes": len(prizes) > len(chips),
        "fewer-prizes": 0 < len(prizes) < len(chips),
        "rising-prizes": any(lower > upper for upper, lower in pairwise(prizes)),
        "satellite": len(prizes) > 1 and len(set(prizes)) == 1,
        "large-field": len(chips) > 12,
        "bit-mask": len(chips) > 32,
        "quadrature": len(chips) >= 500,
        "overflow": sum(chips) >= 2**31,
        "cancellation": max(live) >= 10**6 * min(live),
        "underflow": len(live) > 2 and sorted(live)[1] * 10**6 < sum(live),
        "chip-unit": any(stack.denominator > 1 for stack in live),
    }
    return " ".join(flag for flag, holds in shown.items() if holds)


def _equity(name: str, flags: str, source: str, stacks: str, payouts: str) -> Case:
    question = {"stacks": numbers(stacks), "payouts": numbers(payouts)}
    return case("icm", name, f"{flags} {shape(stacks, payouts)}", source, question)


def small_tables(players: int, largest: int) -> Iterator[str]:
    """Every table of small stacks, up to order and scale."""
    for stacks in combinations_with_replacement(range(largest, 0, -1), players):
        if gcd(*stacks) == 1:
            yield " ".join(map(str, stacks))


def _drawn_table(seed: str, players: int) -> str:
    """Stacks in steps of 500, whose few distinct totals keep the exact fractions short."""
    return " ".join(str(500 * (1 + draw % 24)) for _, draw in zip(range(players), draws(seed), strict=False))


def _turned(stacks: str, turns: int) -> str:
    """The same table from another seat."""
    seats = stacks.split()
    return " ".join(seats[turns % len(seats) :] + seats[: turns % len(seats)])


def _small_cases() -> Iterator[Case]:
    """Every small table, and beyond the smallest, each from a different seat."""
    for players, smallest, largest in ((3, 5, 9), (4, 4, 6), (5, 0, 4), (2, 4, 7)):
        for number, table in enumerate(small_tables(players, largest)):
            stacks = table if int(table.split()[0]) <= smallest else _turned(table, number)
            for name, payouts in list(_STRUCTURES.items())[players // 5 : players - 1]:
                yield _equity(f"{stacks.replace(' ', '-')}/{name}", "", OWN, stacks, payouts)


def _edge_cases() -> Iterator[Case]:
    """Each strain on several tables, so that a fault shows as a pattern."""
    for number, table in enumerate(("3 2 1", "5 2 2", "7 4 3 1", "6 5 2 2", "9 7 4 2 1")):
        stacks, prizes = table.split(), _FINAL_TABLE
        for name, changed, paid in (
            ("bust", [*stacks, "0"], prizes[: len(stacks) + 1]),
            ("busts", ["0", *stacks, "0"], prizes[: len(stacks) + 2]),
            ("unpaid-bust", [*stacks, "0"], prizes[:2]),
            ("surplus", stacks, prizes[: len(stacks) + 2]),
            ("rising", stacks, prizes[len(stacks) - 1 :: -1]),
            ("flat", stacks, [100] * (len(stacks) - 1)),
            ("one-prize", stacks, prizes[:1]),
            ("32-bit", [stack + "00000000" for stack in [*stacks, "19"]], prizes[:3]),
            ("giant", [*stacks, "1" + "0" * 15], prizes[:3]),
            ("fractions", ["0.00" + stack for stack in stacks], prizes[:3]),
        ):
            yield _equity(
                f"{name}/{'-'.join(stacks)}", "", OWN, _turned(" ".join(changed), number), " ".join(map(str, paid))
            )


def equity_cases() -> Iterator[Case]:
    yield from (_equity(*named) for named in _NAMED[:2])
    yield from _small_cases()
    yield from (_equity(*named) for named in _NAMED[2:])
    yield from _edge_cases()
    for players in range(4, 13):
        for paid in sorted({2, 3, players - 1, players}):
            name = f"drawn-{players}-players-{paid}-paid"
            yield _equity(name, "", OWN, _drawn_table(name, players), " ".join(map(str, _FINAL_TABLE[:paid])))
    for name, source, stacks, payouts in _INVALID:
        yield case("icm", name, "invalid", source, {"stacks": numbers(stacks), "payouts": numbers(payouts)})


def large_cases() -> Iterator[Case]:
    for named in _LARGE:
        yield _equity(*named) | ({"digits": 30} if named[0] in _TOO_LONG else {})


def place_cases() -> Iterator[Case]:
    tables = {stacks.replace(" ", "-"): ("", stacks) for size in (3, 4, 2) for stacks in small_tables(size, 4)}
    tables |= {f"drawn-{size}-players": ("", _drawn_table(f"places-{size}", size)) for size in range(5, 10)}
    tables |= {
        "one-bust": ("", "3 0 1"),
        "two-busts": ("", "0 3 0 1"),
        "cancellation": ("cancellation", "1000000000000000 1 2"),
        "chip-unit": ("chip-unit", "0.001 0.499 0.5"),
        "16-players": ("", "5*4 2*6 1*6"),
    }
    for name, (flags, stacks) in tables.items():
        yield case("places", name, f"{flags} {shape(stacks)}", OWN, {"stacks": numbers(stacks)})
    yield case("places", "negative-stack", "invalid", OWN, {"stacks": numbers("5 3 -2")})
    yield case("places", "no-chips", "invalid", OWN, {"stacks": numbers("0 0")})
