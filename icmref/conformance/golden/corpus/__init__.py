"""The questions of the golden corpus. Their answers are generated, never written here."""

from icmref.conformance.golden.corpus import cards, icm, money, published, ruin
from icmref.conformance.golden.corpus.case import Case


def questions() -> dict[str, list[Case]]:
    """Each golden file's name and its cases, without answers."""
    return {
        "icm.json": list(icm.equity_cases()),
        "icm-large.json": list(icm.large_cases()),
        "places.json": list(icm.place_cases()),
        "ruin.json": list(ruin.cases()),
        "showdown.json": list(cards.showdown_cases()),
        "pushfold.json": list(cards.push_fold_cases()),
        "bounties-and-deals.json": list(money.cases()),
        "published.json": list(published.cases()),
        "published-ruin.json": list(published.ruin_cases()),
    }
