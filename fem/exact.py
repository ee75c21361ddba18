"""The one-chip walk in rationals: each state's value is the mean of its neighbours' values.

Derived in docs/ruin-methods.md, "Exact".
"""

from collections.abc import Callable, Iterator, Sequence
from fractions import Fraction
from functools import lru_cache
from itertools import combinations, pairwise, permutations
from typing import Any

from flint import fmpq_mat

from fem.outcome import Order, Outcome

# The stacks, in seat order.
State = tuple[int, ...]
# Each is an int or one of FLINT's rationals.
Chances = list[Any]


def _states(players: int, chips: int) -> Iterator[State]:
    """Every way to give each player at least one chip."""
    for cuts in combinations(range(1, chips), players - 1):
        yield tuple(upper - lower for lower, upper in pairwise((0, *cuts, chips)))


def _moves(state: State) -> Iterator[State]:
    """The equally likely states after one flip."""
    for winner, loser in permutations(range(len(state)), 2):
        stacks = list(state)
        stacks[winner] += 1
        stacks[loser] -= 1
        yield tuple(stacks)


def _harmonic(
    players: int, chips: int, stand_in: Callable[[State], State], after_bust: Callable[[State], Chances]
) -> dict[State, Chances]:
    """The expectation of `after_bust` at the first bust, from each state in which everyone has chips.

    `stand_in` maps a state to one that has the same value. Only the stand-ins are solved for and returned.
    """
    unknowns = sorted({stand_in(state) for state in _states(players, chips)})
    row_of = {state: row for row, state in enumerate(unknowns)}
    # A state's equation: (moves × its value) - (its live neighbours' values) = (its bust neighbours' values).
    system = fmpq_mat(len(unknowns), len(unknowns))
    bust_sums = []
    for state, row in row_of.items():
        system[row, row] = players * (players - 1)
        at_busts = []
        for move in _moves(state):
            if 0 in move:
                at_busts.append(after_bust(move))
            else:
                system[row, row_of[stand_in(move)]] -= 1
        bust_sums.append([sum(column) for column in zip(*at_busts, strict=True)])
    # A state with no bust neighbour has an empty list of sums, which stands for zeros.
    zeros = [0] * max(len(sums) for sums in bust_sums)
    known = fmpq_mat([sums or zeros for sums in bust_sums])
    solution = system.solve(known, algorithm="dixon")
    return dict(zip(unknowns, solution.tolist(), strict=True))


def _opponents_sorted(state: State) -> State:
    """The first stack, and then the live opponents' in rising order.

    The first player's chances do not depend on which opponent holds which stack.
    """
    opponents = sorted(stack for stack in state[1:] if stack)
    return (state[0], *opponents)


@lru_cache(maxsize=8)
def _places(players: int, chips: int) -> dict[State, Chances]:
    """The first player's chance of each place, at each state whose opponents are sorted."""
    if players == 1:
        return {(chips,): [1]}
    smaller_game = _places(players - 1, chips)

    def after_bust(state: State) -> Chances:
        if state[0] == 0:  # The first player takes last place.
            return [0] * (players - 1) + [1]
        return [*smaller_game[_opponents_sorted(state)], 0]

    return _harmonic(players, chips, _opponents_sorted, after_bust)


@lru_cache(maxsize=4)
def _in_order(players: int, chips: int) -> dict[State, Chances]:
    """The chance that the players go out in the order in which they are listed, as a list of one, at each state."""
    if players == 1:
        return {(chips,): [1]}
    smaller_game = _in_order(players - 1, chips)

    def after_bust(state: State) -> Chances:
        if state[0] == 0:
            return smaller_game[state[1:]]
        return [0]

    return _harmonic(players, chips, lambda state: state, after_bust)


def _fraction(chance: Any) -> Fraction:
    return Fraction(int(chance.numerator), int(chance.denominator))


def _place_chances(stacks: Sequence[int], seat: int) -> list[Fraction]:
    """The chance of each place for the player in this seat."""
    seated_first = (stacks[seat], *stacks[:seat], *stacks[seat + 1 :])
    chances = _places(len(stacks), sum(stacks))[_opponents_sorted(seated_first)]
    return [_fraction(chance) for chance in chances]


def _order_chance(stacks: Sequence[int], order: Order) -> Fraction:
    """The chance that the players go out in this order."""
    seated_in_order = tuple(stacks[player] for player in order)
    (chance,) = _in_order(len(stacks), sum(stacks))[seated_in_order]
    return _fraction(chance)


def solve(stacks: Sequence[int], orders: bool = False) -> Outcome:
    """The exact places and, on request, the elimination orders."""
    seats = range(len(stacks))
    places = [_place_chances(stacks, seat) for seat in seats]
    order_chances = None
    if orders:
        order_chances = {order: _order_chance(stacks, order) for order in permutations(seats)}
    return Outcome(places, "exact", Fraction(0), order_chances)
