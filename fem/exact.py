"""The one-chip walk in rationals: each state's value is the mean of its neighbours' values."""

from collections.abc import Callable, Iterator, Sequence
from fractions import Fraction
from functools import lru_cache
from itertools import combinations, pairwise, permutations
from typing import Any

from flint import fmpq_mat

from fem.outcome import Order, Outcome

State = tuple[int, ...]
Values = dict[State, list[Any]]


def _states(players: int, chips: int) -> Iterator[State]:
    """Every way to give each player at least one chip."""
    for cuts in combinations(range(1, chips), players - 1):
        yield tuple(upper - lower for lower, upper in pairwise((0, *cuts, chips)))


def _moves(state: State) -> Iterator[State]:
    """The equally likely states after one flip."""
    for winner, loser in permutations(range(len(state)), 2):
        yield tuple(stack + (player == winner) - (player == loser) for player, stack in enumerate(state))


def _harmonic(
    players: int, chips: int, name: Callable[[State], State], after_bust: Callable[[State], list[Any]]
) -> Values:
    """The expectation of `after_bust` at the first bust. States with the same `name` have the same value."""
    index = {state: row for row, state in enumerate(sorted({name(state) for state in _states(players, chips)}))}
    system, known = fmpq_mat(len(index), len(index)), []
    for state, row in index.items():
        system[row, row] = players * (players - 1)
        busts = [after_bust(move) for move in _moves(state) if 0 in move]
        for move in _moves(state):
            if 0 not in move:
                system[row, index[name(move)]] -= 1
        known.append([sum(column) for column in zip(*busts, strict=True)])
    width = max(map(len, known))
    solution = system.solve(fmpq_mat([row or [0] * width for row in known]), algorithm="dixon")
    return dict(zip(index, solution.tolist(), strict=True))


def _first_and_rest(state: State) -> State:
    """The first player's chances do not depend on which opponent holds which stack."""
    return (state[0], *sorted(stack for stack in state[1:] if stack))


@lru_cache(maxsize=8)
def _places(players: int, chips: int) -> Values:
    """For each state, the first player's chance of each place."""
    if players == 1:
        return {(chips,): [1]}
    smaller = _places(players - 1, chips)

    def after_bust(state: State) -> list[Any]:
        return [*smaller[_first_and_rest(state)], 0] if state[0] else [0] * (players - 1) + [1]

    return _harmonic(players, chips, _first_and_rest, after_bust)


@lru_cache(maxsize=4)
def _in_order(players: int, chips: int) -> Values:
    """For each state, the chance that the players go out in the order in which they are listed."""
    if players == 1:
        return {(chips,): [1]}
    smaller = _in_order(players - 1, chips)
    return _harmonic(players, chips, tuple, lambda state: [0] if state[0] else smaller[state[1:]])


def _fraction(value: Any) -> Fraction:
    return Fraction(int(value.numerator), int(value.denominator))


def solve(stacks: Sequence[int], orders: bool = False) -> Outcome:
    """The exact places and, on request, the elimination orders."""
    players, chips = len(stacks), sum(stacks)
    views = (_first_and_rest((stack, *stacks[:seat], *stacks[seat + 1 :])) for seat, stack in enumerate(stacks))
    places = [[_fraction(chance) for chance in _places(players, chips)[view]] for view in views]

    def chance(order: Order) -> Fraction:
        return _fraction(_in_order(players, chips)[tuple(stacks[player] for player in order)][0])

    each_order = {order: chance(order) for order in permutations(range(players))} if orders else None
    return Outcome(places, "exact", Fraction(0), each_order)
