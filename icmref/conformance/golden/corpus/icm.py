"""Golden questions for `icm`, the small uneven ones first."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

from icmref.conformance.golden.corpus.case import FAULT, OWN, Case, case, table, table_case
from icmref.conformance.golden.corpus.stacks import as_name, drawn_table, small_tables, spaced, turned

# The prizes of a final table, from which a case takes as many as it needs.
_PRIZES = (3000, 2000, 1400, 1000, 800, 600, 500, 400, 300, 250, 200, 150)
# Some large fields' fractions would fill megabytes, so their answers are decimals with a proven bound.
_DIGITS = 30


class _Family(NamedTuple):
    """Every table of this many players with stacks up to `largest`, under each of these payouts.

    Those with no stack over `sorted_up_to` stay in order of size. Each of the others starts from a different seat.
    """

    players: int
    largest: int
    sorted_up_to: int
    payouts: tuple[str, ...]


_SMALL_FAMILIES = (
    _Family(players=3, largest=9, sorted_up_to=5, payouts=("65 35", "50 30 20")),
    _Family(players=4, largest=6, sorted_up_to=4, payouts=("65 35", "50 30 20", "40 30 20 10")),
    _Family(players=5, largest=4, sorted_up_to=0, payouts=("50 30 20", "40 30 20 10")),
    _Family(players=2, largest=7, sorted_up_to=4, payouts=("65 35",)),
)


def _case(name: str, *, stacks: str, payouts: str, flags: str = "", source: str = OWN) -> Case:
    return table_case("icm", name, table(stacks, payouts), flags=flags, source=source)


def _invalid(name: str, *, stacks: str, payouts: str, source: str = OWN) -> Case:
    return case("icm", name, table(stacks, payouts), flags="invalid", source=source)


def _to_digits(name: str, *, stacks: str, payouts: str) -> Case:
    return _case(name, stacks=stacks, payouts=payouts) | {"digits": _DIGITS}


def _opening_cases() -> Iterator[Case]:
    """The smallest cases that show the commonest faults."""
    yield _case("third-place", stacks="2 1 1", payouts="50 30 20", source=FAULT)
    yield _case("chip-share", stacks="5000 3000 2000", payouts="50 30 20", flags="not-chip-share", source=FAULT)


def _small_cases(family: _Family) -> Iterator[Case]:
    for number, stacks in enumerate(small_tables(players=family.players, largest=family.largest)):
        largest = int(stacks.split()[0])
        seated = stacks if largest <= family.sorted_up_to else turned(stacks, number)
        for payouts in family.payouts:
            yield _case(f"{as_name(seated)}/{as_name(payouts)}", stacks=seated, payouts=payouts)


def _named_cases() -> Iterator[Case]:
    yield _case("bust-in-the-money", stacks="3 1 0", payouts="50 30 20", source=FAULT)
    yield _case("two-busts", stacks="3 1 0 0", payouts="50 30 20", source=FAULT)
    yield _case("surplus-prizes", stacks="3 1", payouts="50 30 20", source=FAULT)
    yield _case("fewer-prizes", stacks="5 3 2", payouts="100", source=FAULT)
    yield _case("cancellation", stacks="1000000000000000 1 2", payouts="50 30 20", source=FAULT)
    yield _case("overflow", stacks="1500000000 900000000 600000000", payouts="50 30 20", source=FAULT)
    yield _case("underflow", stacks="1000000000 1 1", payouts="50 30 20", source=FAULT)
    yield _case("chip-unit", stacks="0.001 0.499 0.5", payouts="50 30 20", source=FAULT)
    yield _case("one-player", stacks="7", payouts="100")
    yield _case("one-player-left", stacks="0 9 0", payouts="50 30 20")
    yield _case("bust-in-first-seat", stacks="0 5 3 2", payouts="40 30 20 10")
    yield _case("bust-on-the-bubble", stacks="5 0 3 2", payouts="50 30 20")
    yield _case("three-busts", stacks="0 4 0 7 0", payouts="40 25 15 12 8")
    yield _case("bust-and-surplus", stacks="4 0 1", payouts="40 30 20 10")
    yield _case("rising-prizes", stacks="5 3 2", payouts="20 30 50")
    yield _case("unpaid-second", stacks="5 3 2 1", payouts="60 0 40")
    yield _case("trailing-zero-prizes", stacks="5 3 2 1", payouts="60 40 0 0")
    yield _case("satellite-bubble", stacks="40 25 20 10 5", payouts="25*4")
    yield _case("cents", stacks="12.5 7.25 30.75 4.1", payouts="270.15 162.09 108.06")
    yield _case("two-giants", stacks="1 1000000000000000 3 2000000000000000", payouts="40 30 20 10")
    yield _case("every-scale", stacks="1 1000 1000000 1000000000 1000000000000 1000000000000000", payouts="6 5 4 3 2 1")
    yield _case("overflow-in-the-sum", stacks="2000000000 1900000000 1800000000 7", payouts="50 30 20")


def _strained_cases(plain: str, turns: int) -> Iterator[Case]:
    """One table under each kind of strain, seen from this many seats on."""
    stacks = [int(stack) for stack in plain.split()]
    players = len(stacks)

    def strained(name: str, *, stacks: Sequence[object], payouts: Sequence[int]) -> Case:
        return _case(f"{name}/{as_name(plain)}", stacks=turned(spaced(stacks), turns), payouts=spaced(payouts))

    yield strained("bust", stacks=[*stacks, 0], payouts=_PRIZES[: players + 1])
    yield strained("busts", stacks=[0, *stacks, 0], payouts=_PRIZES[: players + 2])
    yield strained("unpaid-bust", stacks=[*stacks, 0], payouts=_PRIZES[:2])
    yield strained("surplus", stacks=stacks, payouts=_PRIZES[: players + 2])
    yield strained("rising", stacks=stacks, payouts=sorted(_PRIZES[:players]))
    yield strained("flat", stacks=stacks, payouts=[100] * (players - 1))
    yield strained("one-prize", stacks=stacks, payouts=_PRIZES[:1])
    yield strained("32-bit", stacks=[stack * 10**8 for stack in [*stacks, 19]], payouts=_PRIZES[:3])
    yield strained("giant", stacks=[*stacks, 10**15], payouts=_PRIZES[:3])
    yield strained("fractions", stacks=[f"0.00{stack}" for stack in stacks], payouts=_PRIZES[:3])


def _drawn_cases() -> Iterator[Case]:
    for players in range(4, len(_PRIZES) + 1):
        for paid in sorted({2, 3, players - 1, players}):
            name = f"drawn-{players}-players-{paid}-paid"
            yield _case(name, stacks=drawn_table(name, players), payouts=spaced(_PRIZES[:paid]))


def _invalid_cases() -> Iterator[Case]:
    yield _invalid("negative-stack", stacks="5 3 -2", payouts="50 30 20", source=FAULT)
    yield _invalid("negative-total", stacks="-5 -3 -2", payouts="50 30 20")
    yield _invalid("negative-prize", stacks="5 3 2", payouts="50 30 -20")
    yield _invalid("no-chips", stacks="0 0 0", payouts="50 30 20")
    yield _invalid("no-players", stacks="", payouts="50 30 20")


def cases() -> Iterator[Case]:
    """The cases of up to 12 players."""
    yield from _opening_cases()
    for family in _SMALL_FAMILIES:
        yield from _small_cases(family)
    yield from _named_cases()
    # Each strain is put on several tables, so that a fault shows as a pattern.
    for turns, plain in enumerate(["3 2 1", "5 2 2", "7 4 3 1", "6 5 2 2", "9 7 4 2 1"]):
        yield from _strained_cases(plain, turns)
    yield from _drawn_cases()
    yield from _invalid_cases()


def large_cases() -> Iterator[Case]:
    """The cases of 13 to 10,000 players. Most have few distinct stacks, which the reference needs."""
    yield _case("13-players", stacks=spaced(range(13, 0, -1)), payouts="30 20 14 10 8 6 5 4 3")
    yield _case("20-players-all-paid", stacks="9*5 5*5 2*5 1*5", payouts=spaced(range(20, 0, -1)))
    yield _case("33-equal", stacks="1000*33", payouts="50 30 20")
    yield _case("33-uneven", stacks="1*16 5*16 40", payouts="50 30 20")
    yield _case("65-equal", stacks="1000*65", payouts="50 30 20", source=FAULT)
    yield _case("65-uneven", stacks="1*32 5*32 40", payouts="50 30 20")
    for players in (17, 25, 31, 32, 40, 64, 66, 70, 80, 129):
        yield _case(f"{players}-two-sizes", stacks=f"2*{players - 3} 9*3", payouts="50 30 20")
    yield _case("2000-equal", stacks="500*2000", payouts="1*300")
    yield _case("5000-equal", stacks="500*5000", payouts="1*750")
    yield _to_digits("100-all-paid", stacks="7*40 2*60", payouts="900 500 300 100*7 40*20 20*70")
    yield _to_digits("180-satellite", stacks="30*20 10*60 3*100", payouts="1*27")
    yield _to_digits("1000-one-giant", stacks="1000000000000 3*499 1*500", payouts="500 300 200 50*7 10*40")
    yield _to_digits("1000-three-sizes", stacks="200*5 30*195 7*800", payouts="900 500 300 100*7 40*20 20*120")
    yield _case("10000-equal", stacks="1000*10000", payouts="1*1500", source=FAULT)
