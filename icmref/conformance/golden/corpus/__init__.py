"""The questions of the golden corpus. Their answers are generated, never written here."""

from collections.abc import Callable, Iterable

from icmref.conformance.golden.corpus import (
    fields,
    icm,
    money,
    places,
    published,
    pushfold,
    ruin,
    ruin_sampled,
    showdown,
    trees,
)
from icmref.conformance.golden.corpus.case import Case

# Each golden file's name, and what makes its cases.
FILES: dict[str, Callable[[], Iterable[Case]]] = {
    "icm.json": icm.cases,
    "icm-large.json": icm.large_cases,
    "places.json": places.cases,
    "ruin.json": ruin.cases,
    "showdown.json": showdown.cases,
    "pushfold.json": pushfold.cases,
    "bounties-and-deals.json": money.cases,
    "published.json": published.cases,
    "published-ruin.json": published.ruin_cases,
    "trees.json": trees.cases,
}
# The same for the files whose answers are sampled.
SAMPLED_FILES: dict[str, Callable[[], Iterable[Case]]] = {"ruin-sampled.json": ruin_sampled.cases}
# And for those whose answers are doubles with a proven bound.
BOUNDED_FILES: dict[str, Callable[[], Iterable[Case]]] = {"icm-fields.json": fields.cases}


def questions() -> dict[str, list[Case]]:
    """Each golden file's name and its cases, without answers."""
    return {name: list(cases()) for name, cases in FILES.items()}
