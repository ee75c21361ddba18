"""Figures that others have printed, each with its source and at its printed precision."""

from collections.abc import Iterator
from typing import Any

from icmref.conformance.golden.corpus import cards, ruin
from icmref.conformance.golden.corpus.case import Case, case, numbers
from icmref.conformance.golden.corpus.icm import shape

_ICMIZER = '"How ICMIZER Makes Calculations", icmpoker.com'
_WIKIPEDIA = '"Independent Chip Model", Wikipedia'
_MARFIL = "Marfil and David, Matimyas Matematika 43(1), 2020"
_WSOP = "the 2016 WSOP final nine, hochgepokert.com, 2016-07-29"

_WSOP_STACKS = "74600000 67925000 49375000 43325000 31600000 27300000 26175000 10175000 6150000"
_WSOP_PRIZES = "8000000 4658452 3451175 2574808 1934579 1463906 1250000 1100000 1000000"
_WSOP_VALUES = "4089787 3918533 3375798 3172393 2729587 2547844 2498299 1677554"


def _figure(path: list[Any], printed: str, status: str = "rounded", note: str | None = None) -> dict[str, Any]:
    """`path` leads to the true value in the case's result."""
    return {"path": path, "printed": printed, "status": status} | ({"note": note} if note else {})


def _case(op: str, name: str, source: str, stacks: str, payouts: str | None, *figures: dict[str, Any]) -> Case:
    question = {"stacks": numbers(stacks)} | ({"payouts": numbers(payouts)} if payouts else {})
    misprint = "misprint" if any(figure["status"] == "misprint" for figure in figures) else ""
    return case(op, name, f"published {misprint} {shape(stacks, payouts)}", source, question, published=list(figures))


def _icmizer() -> Iterator[Case]:
    button = ["equities", 0]
    for name, stacks, printed in (
        ("win", "6125 2875 0", "55.42"),
        ("tie", "4063 2875 2062", "41.46"),
        ("fold", "3975 2875 2150", "40.82"),
        ("steal", "4350 2875 1775", "43.51"),
        ("loss", "2000 2875 4125", "24.68"),
    ):
        yield _case("icm", f"icmizer-{name}", _ICMIZER, stacks, "65 35", _figure(button, printed))
    note = "the article misprints the stacks; its figure belongs to icm/icmizer-loss"
    misprint = _figure(button, "24.68", "misprint", note)
    yield _case("icm", "icmizer-loss-as-printed", _ICMIZER, "1975 2875 4150", "65 35", misprint)


def _icmizer_trees() -> Iterator[Case]:
    # The article gives no ranges for the blinds after a fold, and values that fold as a walk.
    ranges = {"SB vs BTN": "TT+,AQs+,AKo", "BB vs BTN": "66+,A8s+,A9o+", "BB vs BTN SB": "AA", "SB": "none"}
    aces = cards.spot("4000 3000 2000", "100 200", "65 35", {"ante": 25, "ranges": ranges, "hands": ["AA"]})
    figures = [_figure(["hands", "AA", "push"], "44.30"), _figure(["hands", "AA", "fold"], "40.82")]
    yield case("pushfold", "icmizer-button-aces", "published overcall card-removal", _ICMIZER, aces, published=figures)
    fold = cards.spot("1500*4", "50 100", "", {"decision": "BB vs SB", "ranges": {"SB": "AcAs"}, "hands": ["KhQd"]})
    figures = [_figure(["hands", "KhQd", "fold"], "1400")]
    yield case("pushfold", "icmizer-chip-ev-fold", "published", _ICMIZER, fold, published=figures)


def _wikipedia() -> Iterator[Case]:
    worked = (_figure(["equities", seat], printed) for seat, printed in enumerate(("45", "32", "22")))
    *rounded, last = worked
    yield _case("icm", "wikipedia-50-30-20", _WIKIPEDIA, "50 30 20", "70 30", *rounded, last | {"status": "truncated"})
    for stacks, equity, second, third, statuses in (
        ("25 87 88", "25.69", "0.1944", "0.6806", ("truncated", "rounded up")),
        ("21 89 90", "24.85", "0.1701", "0.7249", ("rounded", "rounded")),
        ("198 1 1", "49.80", "0.009950", "0.000050", ("rounded", "rounded")),
    ):
        name = f"wikipedia-{stacks.replace(' ', '-')}"
        yield _case("icm", name, _WIKIPEDIA, stacks, "50 30 20", _figure(["equities", 0], equity))
        places = _figure(["places", 0, 1], second, statuses[0]), _figure(["places", 0, 2], third, statuses[1])
        yield _case("places", name, _WIKIPEDIA, stacks, None, *places)


def cases() -> Iterator[Case]:
    yield from _icmizer()
    yield from _icmizer_trees()
    yield from _wikipedia()
    figures = (_figure(["equities", seat], printed) for seat, printed in enumerate(_WSOP_VALUES.split()))
    yield _case("icm", "wsop-2016", _WSOP, _WSOP_STACKS, _WSOP_PRIZES, *figures)


def ruin_cases() -> Iterator[Case]:
    for source, method, stacks, seat, chances in (
        (_MARFIL, "exact", "3 2 1", 1, "0.3333 0.4078 0.2589"),
        (_MARFIL, "exact", "4 3 2 1", 3, "0.1000 0.1159 0.1841 0.6000"),
        (_MARFIL, "markov", "20 15 10 5", 3, "0.1000 0.1160 0.1808 0.6032"),
        (_WIKIPEDIA, "markov", "25 87 88", 0, "0.125 0.1584 0.7166"),
        (_WIKIPEDIA, "markov", "21 89 90", 0, "0.105 0.1346 0.7604"),
        (_WIKIPEDIA, "markov", "198 1 1", 0, "0.99 0.009999 0.000001"),
    ):
        name = f"{'marfil-david' if source == _MARFIL else 'wikipedia'}-{stacks.replace(' ', '-')}"
        figures = [_figure(["places", seat, place], printed) for place, printed in enumerate(chances.split())]
        yield ruin.question(method, stacks, name, "published", source) | {"published": figures}
