"""Tables for property tests: ordinary ones, and those that strain floating point."""

import numpy as np
from hypothesis import strategies as st

chips = st.one_of(st.integers(1, 10), st.integers(1, 100_000), st.integers(0, 18).map(lambda power: 10**power))
prize = st.one_of(st.integers(0, 100), st.integers(0, 12).map(lambda power: 10**power))


def stacks(smallest=1, largest=7, busts=True):
    stack = st.one_of(chips, chips, chips, st.just(0)) if busts else chips
    return st.lists(stack, min_size=smallest, max_size=largest).filter(any)


def payouts(largest=9, falling=True):
    drawn = st.lists(prize, min_size=1, max_size=largest)
    return drawn.map(lambda values: sorted(values, reverse=True)) if falling else drawn


@st.composite
def few_sizes(draw, players, sizes=3):
    """This many players in few enough distinct stacks for the reference."""
    values = draw(st.lists(chips, min_size=1, max_size=sizes))
    counts = [draw(st.integers(0, min(3, players // sizes))) for _ in values[1:]]
    field = [value for value, count in zip(values, [players - sum(counts), *counts], strict=True) for _ in range(count)]
    return np.random.default_rng(draw(st.integers(0, 99))).permutation(field).tolist()


@st.composite
def structure(draw, paid):
    """This many positive prizes that do not rise: flat, smooth, or with cliffs of many decades."""
    kind = draw(st.sampled_from(["flat", "linear", "harmonic", "cliffs"]))
    if kind == "cliffs":
        edges = draw(st.lists(st.integers(0, paid), min_size=3, max_size=3))
        return [10 ** (6 * sum(place < edge for edge in edges)) for place in range(paid)]
    return [{"flat": 1, "linear": paid - place, "harmonic": 10**7 // (place + 1)}[kind] for place in range(paid)]


def hard_field(kind, players, seed=0):
    random = np.random.default_rng(seed)
    return {
        "lognormal": lambda: random.lognormal(10, 0.8, players),
        "every scale": lambda: 10 ** random.uniform(0, 18, players),
        "one giant": lambda: np.r_[1e18, random.uniform(1, 2, players - 1)],
        "one crumb": lambda: np.r_[1, random.uniform(1e17, 1e18, players - 1)],
        "two camps": lambda: random.choice([1, 1e15], players) * random.uniform(1, 1.5, players),
        "equal": lambda: np.full(players, 12_345.0),
    }[kind]()


HARD_FIELDS = ["lognormal", "every scale", "one giant", "one crumb", "two camps", "equal"]
