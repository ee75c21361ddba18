"""Golden questions for `ruin` in the limit of small bets with five to nine players, where only a sample answers."""

from collections.abc import Iterator
from typing import NamedTuple

from icmref.conformance.golden.corpus.case import Case, table, table_case
from icmref.formats.exact_json import Numeral

# What a request asks of an implementation that samples. It takes ours a fraction of a second.
_ASKED_ERROR = Numeral("0.005")
# Not the default seed, so that `icmref serve` answers from other games than those of the stored values.
_SEED = 2011


class _Table(NamedTuple):
    """`error` is what the stored chances are sampled to. It is set so that no table takes over ten seconds."""

    name: str
    stacks: str
    payouts: str | None
    error: str


_TABLES = (
    _Table("five-in-steps", "5000 4000 3000 2000 1000", "50 30 20", "0.00015"),
    _Table("five-unpaid", "2300 9100 700 4400 3500", None, "0.00015"),
    _Table("five-equal", "1000*5", "50 30 20", "0.0003"),
    _Table("five-very-uneven", "1000000 1000 900 50 1", "50 30 20", "0.0001"),
    _Table("five-and-a-bust", "3000 0 1200 5100 800 1900", "40 25 15 10 6 4", "0.0002"),
    _Table("six-satellite", "3000 2500 2000 1500 700 300", "1000*4", "0.0002"),
    _Table("six-one-leader", "1000*5 15000", "65 35", "0.0003"),
    _Table("seven-steep", "1850 12400 6300 900 22750 4100 9700", "1000 600 400 280 200 150 120", "0.0003"),
    _Table("eight-very-uneven", "640000 160000 40000 10000 2500 600 150 40", "40 24 15 9 6 3 2 1", "0.0002"),
    _Table(
        "nine-final-table",
        "74600000 67925000 49375000 43325000 31600000 27300000 26175000 10175000 6150000",
        "8000000 4658452 3451175 2574808 1934579 1463906 1250000 1100000 1000000",
        "0.0004",
    ),
)


def cases() -> Iterator[Case]:
    """Each table, with the `sample` that its stored answer comes from."""
    for each in _TABLES:
        asked = table(each.stacks, each.payouts) | {"method": "sampled", "error": _ASKED_ERROR}
        question = table_case("ruin", f"sampled/{each.name}", asked, flags="small-bets sampled")
        yield question | {"sample": {"error": Numeral(each.error), "seed": _SEED}}
