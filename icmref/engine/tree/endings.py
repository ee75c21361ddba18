"""The endings of a hand, each with its stacks and its equities. This is the engine's one place that values them."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass
from fractions import Fraction
from functools import cached_property
from itertools import groupby

import numpy as np

from icmref.engine import arrays
from icmref.engine.arrays import Floats
from icmref.engine.showdowns.orders import orders
from icmref.engine.tree.brackets import bracket
from icmref.engine.tree.pots import Dealer, Ending, Settled
from icmref.engine.valuation.positions import Position, Valuer, model_values
from icmref.model.answer import Answer
from icmref.model.lines import Line, leaf_of
from icmref.model.pushfold import Leaf
from icmref.model.showdown import Places
from icmref.model.spot import Spot
from icmref.model.tree import End

_CASH_ROUNDINGS = 8


def endings_of(ends: Iterable[End]) -> list[Ending]:
    """Each finishing order of each end's players, in turn. An open end has one ending, without places."""
    return [Ending(end, places) for end in ends for places in ([()] if end.is_open else orders(len(end.players)))]


def settled(spot: Spot, endings: Sequence[Ending]) -> list[Settled]:
    """The chips and the bounties after each ending."""
    dealer = Dealer(spot, (ending.end for ending in endings))
    return [dealer.settle(end, places) for end, places in endings]


def _pay_busts(spot: Spot, position: Position, prizes: Floats, equities: Floats) -> None:
    """Give those who have busted the last prizes. The larger starting stack finishes higher, and equal ones share."""

    def starting_stack(seat: int) -> Fraction:
        return spot.stacks[seat]

    busted = sorted((seat for seat, part in enumerate(position.parts) if not part), key=starting_stack)
    places_left = len(prizes)
    for _, group in groupby(busted, starting_stack):
        level = list(group)
        equities[level] = sum(prizes[places_left - len(level) : places_left]) / len(level)
        places_left -= len(level)


@dataclass(frozen=True)
class Valued:
    """Endings, the position after each, and every seat's equity there as [ending][seat].

    At an open end the equities are the middles of brackets, `spreads` holds their half-widths, and no pot has been won.
    """

    spot: Spot
    endings: Sequence[Ending]
    positions: Sequence[Position]
    equities: Answer[Floats]
    spreads: Mapping[End, Floats]

    @cached_property
    def stacks(self) -> list[list[Fraction]]:
        """Every seat's chips after each ending."""
        # Few amounts are distinct, and a Fraction is slow to make.
        distinct = {part for position in self.positions for part in position.parts}
        chips = {part: Fraction(part, self.positions[0].unit) for part in distinct}
        return [[chips[part] for part in position.parts] for position in self.positions]

    @cached_property
    def _by_ending(self) -> dict[Ending, tuple[list[Fraction], list[float]]]:
        results = zip(self.stacks, self.equities.values.tolist(), strict=True)
        return dict(zip(self.endings, results, strict=True))

    def leaf(self, line: Line, places: Places) -> Leaf:
        """The line's ending with these places."""
        stacks, equities = self._by_ending[Ending(line.end, places)]
        return leaf_of(self.spot, line, places, stacks, equities)

    def leaves(self, lines: Iterable[Line]) -> list[Leaf]:
        """Each line's endings in turn."""
        return [self.leaf(line, ending.places) for line in lines for ending in endings_of([line.end])]


# Values every ending of these ends, as `valued` does.
Valuing = Callable[[Spot, Iterable[End]], Valued]


def valued(spot: Spot, ends: Iterable[End], valuer: Valuer = model_values) -> Valued:
    """Every ending of these ends, valued."""
    return of_endings(spot, endings_of(dict.fromkeys(ends)), valuer)


def of_endings(spot: Spot, endings: Sequence[Ending], valuer: Valuer = model_values) -> Valued:
    """These endings, valued. Many endings lead to the same position, which is valued once."""
    results = settled(spot, endings)
    positions = [result.position for result in results]
    row_of = {position: row for row, position in enumerate(dict.fromkeys(positions))}
    found = valuer(spot, list(row_of))
    prizes = arrays.padded(arrays.floats(spot.payouts), spot.players)
    for position, row in row_of.items():
        _pay_busts(spot, position, prizes, found.values[row])
    cash = np.array([result.cash for result in results])
    equities = found.values[[row_of[position] for position in positions]] + cash
    error = found.error
    if any(spot.bounties):
        error += _CASH_ROUNDINGS * arrays.UNIT_ROUNDOFF * float(spot.pool)
    spreads = {}
    for row, (end, _) in enumerate(endings):
        if end.is_open:
            equities[row], spreads[end] = bracket(spot, end)
    return Valued(spot, endings, positions, Answer(equities, found.method, found.accuracy, error), spreads)
