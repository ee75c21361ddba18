"""Golden questions for `ruin`. Each names its method, since the one-chip walk and the limit of small bets differ."""

from collections.abc import Iterator

from icmref.conformance.golden.corpus.case import OWN, Case, case, table, table_case
from icmref.conformance.golden.corpus.stacks import as_name, small_tables

# The methods that give no fractions answer to this many digits.
_DIGITS = 30

_SMALL_TABLES = (
    *small_tables(players=3, largest=5),
    *small_tables(players=4, largest=3),
    *small_tables(players=2, largest=3),
)
# The walk, unlike ICM and the limit, depends on the number of chips and not only on the shares.
_WITH_A_COMMON_FACTOR = ("4 2 2", "8 4 4", "6 4 2 2")
_TABLES_BY_METHOD = {
    "exact": (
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
    ),
    "markov": ("25 87 88", "21 89 90", "198 1 1", "37 1 1 1", "20 15 10 5", "2 3 4 5 6"),
    "conformal": (
        "2 1 1",
        "3 2 1",
        "25 87 88",
        "998 1 1",
        "16900000 30100000 81700000",
        "1 1000000 1000000",
        "0.001 0.499 0.5",
    ),
}


def ruin_case(method: str, stacks: str, *, name: str | None = None, flags: str = "", source: str = OWN) -> Case:
    """One table under one method, by default named for both."""
    name = name or f"{method}/{as_name(stacks)}"
    game = "small-bets" if method == "conformal" else "one-chip-walk"
    question = table_case("ruin", name, table(stacks) | {"method": method}, flags=f"{game} {flags}", source=source)
    if method != "exact":
        question["digits"] = _DIGITS
    return question


def cases() -> Iterator[Case]:
    """The small tables, larger ones for each method, and invalid input."""
    for stacks in _SMALL_TABLES:
        yield ruin_case("exact", stacks)
    for stacks in _WITH_A_COMMON_FACTOR:
        yield ruin_case("exact", stacks, flags="walk-scale")
    for method, tables in _TABLES_BY_METHOD.items():
        for stacks in tables:
            yield ruin_case(method, stacks)
    yield case("ruin", "negative-stack", table("5 3 -2"), flags="invalid")
    yield case("ruin", "no-chips", table("0 0 0"), flags="invalid")
