"""Golden questions for `places`."""

from collections.abc import Iterator

from icmref.conformance.golden.corpus.case import Case, case, table, table_case
from icmref.conformance.golden.corpus.stacks import as_name, drawn_table, small_tables


def _case(name: str, *, stacks: str) -> Case:
    return table_case("places", name, table(stacks))


def cases() -> Iterator[Case]:
    """The small tables, a few larger ones, the edges, and invalid input."""
    for players in (3, 4, 2):
        for stacks in small_tables(players=players, largest=4):
            yield _case(as_name(stacks), stacks=stacks)
    for players in range(5, 10):
        yield _case(f"drawn-{players}-players", stacks=drawn_table(f"places-{players}", players))
    yield _case("one-bust", stacks="3 0 1")
    yield _case("two-busts", stacks="0 3 0 1")
    yield _case("cancellation", stacks="1000000000000000 1 2")
    yield _case("chip-unit", stacks="0.001 0.499 0.5")
    yield _case("16-players", stacks="5*4 2*6 1*6")
    yield case("places", "negative-stack", table("5 3 -2"), flags="invalid")
    yield case("places", "no-chips", table("0 0"), flags="invalid")
