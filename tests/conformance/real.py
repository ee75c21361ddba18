"""Functions of stacks and payouts that go wrong as public code has, for `check --python`."""

import numpy as np

from icmref import engine


def _sound(stacks, payouts):
    return engine.icm(stacks, payouts).tolist()


def zeros_above_200(stacks, payouts):
    return _sound(stacks, payouts) if len(stacks) <= 200 else [0] * len(stacks)


def even_split_above_20(stacks, payouts):
    values = _sound(stacks, payouts)
    return values if len(stacks) <= 20 else [sum(values) / len(stacks)] * len(stacks)


def in_cents(stacks, payouts):
    return [round(value, 2) for value in _sound(stacks, payouts)]


def crash_when_all_are_paid(stacks, payouts):
    if len(payouts) >= len(stacks) > 0:
        raise IndexError(f"index {len(payouts)} is out of bounds for {stacks}")
    return _sound(stacks, payouts)


def two_crashes(stacks, payouts):
    values = _sound(stacks, payouts)
    assert len(stacks) == len(payouts)
    return [value * stack / stack for value, stack in zip(values, stacks, strict=True)]


def two_assertions(stacks, payouts):
    values = _sound(stacks, payouts)
    assert all(stacks)
    assert len(payouts) <= len(stacks)
    return values


def crash_on_no_feature(stacks, payouts):
    values = _sound(stacks, payouts)
    assert int(sum(stacks)) % 7 != 3
    return values


def zeros_for_a_bust(stacks, payouts):
    values = _sound(stacks, payouts)
    return values if all(stacks) else [0] * len(stacks)


def first_seat(stacks, payouts):
    return _sound(stacks, payouts)[0]


def one_seat(stacks, payouts, seat):
    return _sound(stacks, payouts)[seat]


def first_seat_by_chips(stacks, payouts):
    return sum(_sound(stacks, payouts)) * stacks[0] / sum(stacks)


def sampler(games, power=1.0, seed=0):
    """Each player draws an exponential clock at the rate of their stack, and the first to ring wins."""
    random = np.random.default_rng(seed)

    def equities(stacks, payouts):
        if min(stacks + payouts, default=0) < 0 or not any(stacks):
            raise ValueError("invalid")
        rates = np.array(stacks, float) ** power
        rates[rates == 0] = rates[rates > 0].min() * 1e-30
        prizes = np.array([*payouts, *[0] * len(stacks)][: len(stacks)], float)
        orders = (random.standard_exponential((games, len(stacks))) / rates).argsort(axis=1)
        return np.bincount(orders.ravel(), np.tile(prizes, games), len(stacks)) / games

    return equities


sound_sampler = sampler(20_000)
biased_sampler = sampler(20_000, power=0.95)


def seeded_sampler(stacks, payouts):
    return sampler(1000)(stacks, payouts)
