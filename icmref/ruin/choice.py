"""Which method solves a game: what each one takes, and which is best among those that fit."""

import math
from collections.abc import Mapping
from dataclasses import dataclass
from fractions import Fraction

from icmref.support.errors import UnsupportedError

# A full table, which is what the sampler has weights for.
MAX_PLAYERS = 10
# The most that the finite elements take.
ELEMENT_PLAYERS = 4
# These solve the walk with bets of a given size. The others solve the limit of small bets.
WALK_METHODS = ("exact", "markov")
_MOST_ACCURATE_FIRST = ("exact", "markov", "conformal", "fem", "sampled")

# For each number of live players, the most bets in play. These keep a job to seconds and under 1 GB.
_EXACT_BETS = {3: 80, 4: 36, 5: 24, 6: 21, 7: 20, 8: 20, 9: 20, 10: 20}
_EXACT_BETS_WITH_ORDERS = {3: 60, 4: 24}
_MARKOV_BETS = {3: 3000, 4: 300, 5: 80, 6: 40}
# Where `markov` fits too, the exact method is used unasked only up to these, which take about a second.
_QUICK_EXACT_BETS = {3: 60, 4: 30, 5: 22, 6: 20}
# Orders cost the exact method about as much as a game with this many times the bets.
_COST_OF_ORDERS = 1.5
# Digits times states, which is what `markov` pays for: 50 digits at its largest game.
_MARKOV_WORK = 250_000_000
# `conformal` finds orders by quadrature, which is slow at many digits.
_CONFORMAL_ORDER_DIGITS = 60


@dataclass(frozen=True)
class Question:
    """What a method is asked. `stacks` holds the live players' stacks, counted in bets.

    `walk_only` rules out the limit of small bets. `digits` is None where a double's precision will do.
    """

    stacks: tuple[Fraction, ...]
    walk_only: bool
    digits: int | None
    orders: bool

    @property
    def players(self) -> int:
        return len(self.stacks)

    @property
    def has_whole_stacks(self) -> bool:
        return all(stack.denominator == 1 for stack in self.stacks)

    @property
    def bets(self) -> int:
        """How many bets are in play, where the stacks are whole."""
        return int(sum(self.stacks))


def _walk_obstacle(question: Question, most_bets: Mapping[int, int]) -> str | None:
    """Why a method that solves the walk up to these sizes cannot take the question, or None if it can."""
    players = question.players
    if not question.has_whole_stacks:
        return "needs every stack to be a whole number of bets"
    if players not in most_bets:
        return f"takes at most {max(most_bets)} players"
    if question.bets > most_bets[players]:
        return f"takes {players} players to {most_bets[players]:,} chips, not {question.bets:,}"
    return None


def _exact_obstacle(question: Question) -> str | None:
    return _walk_obstacle(question, _EXACT_BETS_WITH_ORDERS if question.orders else _EXACT_BETS)


def _markov_obstacle(question: Question) -> str | None:
    if obstacle := _walk_obstacle(question, _MARKOV_BETS):
        return obstacle
    states = math.comb(question.bets + question.players - 1, question.players - 1)
    if question.digits and question.digits * states > _MARKOV_WORK:
        return f"cannot give {question.digits} digits at this size"
    return None


def _conformal_obstacle(question: Question) -> str | None:
    if question.players != 3:
        return "takes 3 players"
    if question.orders and question.digits and question.digits > _CONFORMAL_ORDER_DIGITS:
        return f"gives orders to at most {_CONFORMAL_ORDER_DIGITS} digits"
    return None


def _digits_obstacle(question: Question) -> str | None:
    """The obstacle of a method that works in doubles."""
    if question.digits:
        return "cannot give a chosen number of digits"
    return None


def _fem_obstacle(question: Question) -> str | None:
    if obstacle := _digits_obstacle(question):
        return obstacle
    if question.players > ELEMENT_PLAYERS:
        return "takes 3 or 4 players"
    return None


# For each method: why it cannot take a question, as the rest of a sentence about it, or None if it can.
_OBSTACLES = {
    "exact": _exact_obstacle,
    "markov": _markov_obstacle,
    "conformal": _conformal_obstacle,
    "fem": _fem_obstacle,
    "sampled": _digits_obstacle,
}


def _prefers_markov(question: Question) -> bool:
    """Whether `markov`, which fits the question, suits it better than the exact method."""
    if question.digits:
        return True
    size = question.bets * _COST_OF_ORDERS if question.orders else question.bets
    return size > _QUICK_EXACT_BETS[question.players]


def _fitting(question: Question) -> list[str]:
    """The methods that can take the question, the best first."""
    fitting = [method for method in _MOST_ACCURATE_FIRST if _OBSTACLES[method](question) is None]
    if "markov" in fitting and _prefers_markov(question):
        fitting.remove("markov")
        fitting.insert(0, "markov")
    return fitting


def _refusal(method: str, question: Question, way_out: str) -> UnsupportedError:
    return UnsupportedError(f"method {method} {_OBSTACLES[method](question)}; {way_out}")


def choose(method: str | None, question: Question) -> str:
    """The method asked for, or else the best that fits. One that does not fit is refused, with a way out."""
    if question.players <= 2:
        return "exact"
    fitting = _fitting(question)
    if method in fitting:
        return method
    if question.walk_only and set(fitting).isdisjoint(WALK_METHODS):
        way_out = "choose a larger bet that divides every stack"
        if fitting:
            way_out += f", or no bet: method {fitting[0]} fits"
        raise _refusal(method or "markov", question, way_out)
    if method is not None:
        way_out = f"method {fitting[0]} fits" if fitting else "ask for no digits"
        raise _refusal(method, question, way_out)
    if not fitting:
        raise UnsupportedError(
            f"no method gives {question.digits} digits for this table; ask for none, or choose a larger bet"
        )
    return fitting[0]
