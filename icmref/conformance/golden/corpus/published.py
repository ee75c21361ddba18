"""Figures that others have printed, each with its source and at its printed precision."""

from collections.abc import Iterator
from typing import Any

from icmref.conformance.golden.corpus.case import Case, table, table_case
from icmref.conformance.golden.corpus.pushfold import call, spot_case
from icmref.conformance.golden.corpus.ruin import ruin_case
from icmref.conformance.golden.corpus.stacks import as_name
from icmref.protocol.messages import Input

Figure = dict[str, Any]

_ICMIZER = '"How ICMIZER Makes Calculations", icmpoker.com'
_WIKIPEDIA = '"Independent Chip Model", Wikipedia'
_MARFIL = "Marfil and David, Matimyas Matematika 43(1), 2020"
_WSOP = "the 2016 WSOP final nine, hochgepokert.com, 2016-07-29"
# How the id of a ruin case starts, for each source.
_ID_PREFIXES = {_MARFIL: "marfil-david", _WIKIPEDIA: "wikipedia"}


def _figure(path: list[str | int], printed: str, status: str = "rounded") -> Figure:
    """A printed number. `path` leads to the true value in the case's result."""
    return {"path": path, "printed": printed, "status": status}


def _equity(printed: str, *, seat: int = 0, status: str = "rounded") -> Figure:
    """A printed equity. Seats and places count from 0, as in a path."""
    return _figure(["equities", seat], printed, status)


def _chance(printed: str, *, seat: int = 0, place: int, status: str = "rounded") -> Figure:
    """A printed chance of finishing in a place."""
    return _figure(["places", seat, place], printed, status)


def _table_case(op: str, name: str, asked: Input, source: str, figures: list[Figure]) -> Case:
    has_misprint = any(figure["status"] == "misprint" for figure in figures)
    flags = "published misprint" if has_misprint else "published"
    return table_case(op, name, asked, flags=flags, source=source) | {"published": figures}


def _icmizer_ending(name: str, *, stacks: str, button: Figure) -> Case:
    """The stacks after one ending of the article's hand, and the button's equity there."""
    return _table_case("icm", f"icmizer-{name}", table(stacks, "65 35"), _ICMIZER, [button])


def _icmizer_endings() -> Iterator[Case]:
    yield _icmizer_ending("win", stacks="6125 2875 0", button=_equity("55.42"))
    yield _icmizer_ending("tie", stacks="4063 2875 2062", button=_equity("41.46"))
    yield _icmizer_ending("fold", stacks="3975 2875 2150", button=_equity("40.82"))
    yield _icmizer_ending("steal", stacks="4350 2875 1775", button=_equity("43.51"))
    yield _icmizer_ending("loss", stacks="2000 2875 4125", button=_equity("24.68"))
    misprint = _equity("24.68", status="misprint")
    misprint["note"] = "the article misprints the stacks; its figure belongs to icm/icmizer-loss"
    yield _icmizer_ending("loss-as-printed", stacks="1975 2875 4150", button=misprint)


def _icmizer_spots() -> Iterator[Case]:
    aces = spot_case(
        "icmizer-button-aces",
        stacks="4000 3000 2000",
        blinds="100 200",
        payouts="65 35",
        ante=25,
        # The article gives no ranges for the blinds after a fold, and values that fold as a walk.
        ranges={"SB vs BTN": "TT+,AQs+,AKo", "BB vs BTN": "66+,A8s+,A9o+", "BB vs BTN SB": "AA", "SB": "none"},
        hands=["AA"],
        flags="published overcall card-removal",
        source=_ICMIZER,
    )
    aces["published"] = [_figure(["hands", "AA", "push"], "44.30"), _figure(["hands", "AA", "fold"], "40.82")]
    yield aces
    fold = spot_case(
        "icmizer-chip-ev-fold", stacks="1500*4", **call("KhQd", against="AcAs"), flags="published", source=_ICMIZER
    )
    fold["published"] = [_figure(["hands", "KhQd", "fold"], "1400")]
    yield fold


def _wikipedia_table(*, stacks: str, equity: str, chances: list[Figure]) -> Iterator[Case]:
    """Two cases, for the first player's equity and for their chances."""
    name = f"wikipedia-{as_name(stacks)}"
    yield _table_case("icm", name, table(stacks, "50 30 20"), _WIKIPEDIA, [_equity(equity)])
    yield _table_case("places", name, table(stacks), _WIKIPEDIA, chances)


def _wikipedia() -> Iterator[Case]:
    worked = [_equity("45", seat=0), _equity("32", seat=1), _equity("22", seat=2, status="truncated")]
    yield _table_case("icm", "wikipedia-50-30-20", table("50 30 20", "70 30"), _WIKIPEDIA, worked)
    yield from _wikipedia_table(
        stacks="25 87 88",
        equity="25.69",
        chances=[_chance("0.1944", place=1, status="truncated"), _chance("0.6806", place=2, status="rounded up")],
    )
    yield from _wikipedia_table(
        stacks="21 89 90", equity="24.85", chances=[_chance("0.1701", place=1), _chance("0.7249", place=2)]
    )
    yield from _wikipedia_table(
        stacks="198 1 1", equity="49.80", chances=[_chance("0.009950", place=1), _chance("0.000050", place=2)]
    )


def _wsop() -> Case:
    stacks = "74600000 67925000 49375000 43325000 31600000 27300000 26175000 10175000 6150000"
    payouts = "8000000 4658452 3451175 2574808 1934579 1463906 1250000 1100000 1000000"
    equities = "4089787 3918533 3375798 3172393 2729587 2547844 2498299 1677554"
    figures = [_equity(printed, seat=seat) for seat, printed in enumerate(equities.split())]
    return _table_case("icm", "wsop-2016", table(stacks, payouts), _WSOP, figures)


def cases() -> Iterator[Case]:
    """The figures that the reference checks."""
    yield from _icmizer_endings()
    yield from _icmizer_spots()
    yield from _wikipedia()
    yield _wsop()


def _ruin_row(source: str, *, method: str, stacks: str, seat: int, chances: str) -> Case:
    """One player's printed chance of each place."""
    name = f"{_ID_PREFIXES[source]}-{as_name(stacks)}"
    figures = [_chance(printed, seat=seat, place=place) for place, printed in enumerate(chances.split())]
    return ruin_case(method, stacks, name=name, flags="published", source=source) | {"published": figures}


def ruin_cases() -> Iterator[Case]:
    """The figures that fem/ checks."""
    yield _ruin_row(_MARFIL, method="exact", stacks="3 2 1", seat=1, chances="0.3333 0.4078 0.2589")
    yield _ruin_row(_MARFIL, method="exact", stacks="4 3 2 1", seat=3, chances="0.1000 0.1159 0.1841 0.6000")
    yield _ruin_row(_MARFIL, method="markov", stacks="20 15 10 5", seat=3, chances="0.1000 0.1160 0.1808 0.6032")
    yield _ruin_row(_WIKIPEDIA, method="markov", stacks="25 87 88", seat=0, chances="0.125 0.1584 0.7166")
    yield _ruin_row(_WIKIPEDIA, method="markov", stacks="21 89 90", seat=0, chances="0.105 0.1346 0.7604")
    yield _ruin_row(_WIKIPEDIA, method="markov", stacks="198 1 1", seat=0, chances="0.99 0.009999 0.000001")
