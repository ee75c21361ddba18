"""Golden questions for `icm` that are shaped like real fields: 14 to 10,000 players, no two with the same stack."""

from collections.abc import Iterator, Sequence
from decimal import Context, Decimal
from itertools import count

from icmref.conformance.golden.corpus.case import OWN, Case, draws, table, table_case
from icmref.conformance.golden.corpus.stacks import spaced

# The 24 prizes of a 180-player tournament, from the exports that docs/published.md names.
_REAL_PRIZES = "617*2 467 354 268 203 154 106 87*2 71*3 58*4 47*7"
_REAL_SOURCE = "icmref; the prizes are from an export in github.com/pokergodsoftware/gtowizardprivate"

# Decimal arithmetic gives the same stacks on every platform.
_CONTEXT = Context(prec=20)
_DRAW_RANGE = 2**64
# The sum of so many uniform numbers is close to normal, with a variance of 1.
_UNIFORMS = 12
_MEDIAN_STACK = 60_000
# The standard deviation of the logarithms of the stacks, as in the middle of a tournament.
_SPREAD = Decimal("0.8")
_FINAL_TABLE = 9


def _distinct(stacks: Iterator[Decimal]) -> str:
    """The stacks in whole chips. One that is there already gets as many more as make it new."""
    taken: dict[int, None] = {}
    for stack in stacks:
        taken[next(chips for chips in count(int(stack)) if chips not in taken)] = None
    return spaced(taken)


def _uniform(whole: int) -> Decimal:
    return _CONTEXT.divide(whole, _DRAW_RANGE)


def _lognormal(seed: str, players: int) -> str:
    found = draws(seed, players * _UNIFORMS)
    sums = (sum(found[seat::players]) - _DRAW_RANGE * _UNIFORMS // 2 for seat in range(players))
    factors = (_CONTEXT.exp(_CONTEXT.multiply(_SPREAD, _uniform(each))) for each in sums)
    return _distinct(_CONTEXT.multiply(_MEDIAN_STACK, factor) for factor in factors)


def _over_decades(seed: str, players: int, decades: int) -> str:
    """Stacks from 1 up, with as many in each power of ten."""
    return _distinct(_CONTEXT.power(10, _uniform(decades * draw)) for draw in draws(seed, players))


def _ladder(places: int) -> str:
    """Prizes that fall like 1 / place towards a least cash, in ever longer steps after the final table."""
    prizes: list[int] = []
    while len(prizes) < places:
        step = 1 if len(prizes) < _FINAL_TABLE else len(prizes) // 3
        prizes += [100 + 60 * places // (len(prizes) + step)] * step
    return spaced(prizes[:places])


def _case(name: str, stacks: str, payouts: str, source: str = OWN) -> Case:
    return table_case("icm", f"field/{name}", table(stacks, payouts), flags="real-field", source=source)


def _on_ladders(shape: str, sizes: Sequence[tuple[int, int]]) -> Iterator[Case]:
    for players, paid in sizes:
        name = f"{shape}-{players}-players-{paid}-paid"
        yield _case(name, _lognormal(name, players), _ladder(paid))


def cases() -> Iterator[Case]:
    """The cases of each shape, from the smallest field up."""
    yield from _on_ladders("early", [(14, 5), (18, 4), (27, 5), (45, 7), (90, 12)])
    yield from _on_ladders("early", [(500, 72), (2000, 300), (10_000, 1500)])
    yield from _on_ladders("bubble", [(16, 15), (28, 27), (151, 150)])
    yield from _on_ladders("in-the-money", [(15, 15), (20, 20), (50, 50), (300, 300)])
    for players in (18, 25, 40, 180):
        name = f"real-prizes-{players}-players"
        yield _case(name, _lognormal(name, players), _REAL_PRIZES, _REAL_SOURCE)
    for players, seats in [(16, 4), (31, 30), (60, 10), (300, 50), (1000, 100)]:
        name = f"satellite-{players}-players-{seats}-seats"
        yield _case(name, _lognormal(name, players), f"1000*{seats}")
    for players, paid, decades in [(20, 9, 6), (100, 15, 12), (1000, 150, 9)]:
        name = f"{decades}-decades-{players}-players"
        yield _case(name, _over_decades(name, players, decades), _ladder(paid))
