"""Golden questions for `ruin`. Each names its method, since the one-chip walk and the limit of small bets differ."""

from collections.abc import Iterator

from icmref.conformance.golden.corpus.case import OWN, Case, case, numbers
from icmref.conformance.golden.corpus.icm import shape, small_tables

DIGITS = 30

_EXACT = (
    "1 7 12",
    "13 6 11",
    "1 1 28",
    "3 1 5 7",
    "1 1 1 9",
    "2 1 3 4 2",
    "1 1 1 1 4",
    "1 2 1 3 1 2",
    "3 0 1",
    "2 1 0 1",
)
_MARKOV = ("25 87 88", "21 89 90", "198 1 1", "37 1 1 1", "20 15 10 5", "2 3 4 5 6")
_CONFORMAL = (
    "2 1 1",
    "3 2 1",
    "25 87 88",
    "998 1 1",
    "16900000 30100000 81700000",
    "1 1000000 1000000",
    "0.001 0.499 0.5",
)


def question(method: str, stacks: str, name: str | None = None, flags: str = "", source: str = OWN) -> Case:
    """One table under one method."""
    name = name or f"{method}/{stacks.replace(' ', '-').replace('.', 'p')}"
    game = "small-bets" if method == "conformal" else "one-chip-walk"
    asked = case("ruin", name, f"{game} {flags} {shape(stacks)}", source, {"stacks": numbers(stacks), "method": method})
    return asked | ({} if method == "exact" else {"digits": DIGITS})


def cases() -> Iterator[Case]:
    for players, largest in ((3, 5), (4, 3), (2, 3)):
        yield from (question("exact", stacks) for stacks in small_tables(players, largest))
    # The walk, unlike ICM and the limit, depends on the number of chips and not only on the shares.
    yield from (question("exact", stacks, flags="walk-scale") for stacks in ("4 2 2", "8 4 4", "6 4 2 2"))
    for method, tables in (("exact", _EXACT), ("markov", _MARKOV), ("conformal", _CONFORMAL)):
        yield from (question(method, stacks) for stacks in tables)
    yield case("ruin", "negative-stack", "invalid", OWN, {"stacks": numbers("5 3 -2")})
    yield case("ruin", "no-chips", "invalid", OWN, {"stacks": numbers("0 0 0")})
