"""Further hands as rows of arrays, and the shapes of their trees.

Chips are counted in whole parts, so that a bust, an equal stack and a blind that takes the last chip are all exact.
A row has its live seats first, in acting order, and is filled up with zeros.
"""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass, replace
from fractions import Fraction
from typing import NamedTuple

import numpy as np

from icmref.engine.arrays import Flags, Floats, Integers
from icmref.engine.hands.sketch import Outline, outline_of
from icmref.engine.solver.game import first_guess
from icmref.engine.solver.plan import Plan, plan_of
from icmref.engine.tree.endings import endings_of
from icmref.engine.tree.pots import Ending, from_button
from icmref.model.spot import Level, Spot

# Counts of parts stay under this, so that doubles hold them exactly too.
MOST_PARTS = 2**53


def in_parts(chips: Fraction, part: Fraction) -> int:
    """An amount in whole parts. One that is not whole is rounded, but never to nothing."""
    return min(MOST_PARTS, max(1, round(chips / part))) if chips else 0


class Hands(NamedTuple):
    """The stacks and the bounties before some hands, each as [hand][seat]."""

    stacks: Integers
    bounties: Floats

    def take(self, rows: Integers) -> "Hands":
        return Hands(self.stacks[rows], self.bounties[rows])

    @property
    def seats(self) -> Integers:
        """How many seats each hand has."""
        return np.asarray(np.count_nonzero(self.stacks, axis=1))


def next_seats(stacks: Integers | Floats) -> Integers:
    """Which seat of the last hand each seat of the next one is, as [position][seat]. The busted come last.

    The big blind moves to the next seat with chips, so the first of those now acts last.
    """
    width = stacks.shape[1]
    turn = np.where(stacks > 0, np.arange(width), 2 * width)
    turn[np.arange(len(stacks)), (stacks > 0).argmax(axis=1)] = width
    return np.argsort(turn, axis=1, kind="stable")


class Posts(NamedTuple):
    """What posting does to hands with equally many seats. The fields are those of `Spot`, as [hand] and then [seat]."""

    dead_ante: Integers
    in_play: Integers
    posted: Integers


@dataclass(frozen=True)
class Shape:
    """What hands with the same tree share."""

    seats: int
    plan: Plan
    outline: Outline
    first_guess: Floats
    endings: list[Ending]
    places: Integers  # [ending][seat]: its place at the showdown, or 0 if it has folded.
    from_button: Integers
    has_full_removal: bool


def _shape_of(spot: Spot) -> Shape:
    planned = plan_of(spot)
    endings = endings_of(planned.ends)
    places = np.zeros((len(endings), len(spot.stacks)), np.int64)
    for row, ending in zip(places, endings, strict=True):
        row[list(ending.end.players)] = ending.places
    return Shape(
        seats=len(spot.stacks),
        plan=planned.plan,
        outline=outline_of(planned),
        first_guess=first_guess(spot, planned.choices),
        endings=endings,
        places=places,
        from_button=np.array(from_button(spot)),
        has_full_removal=spot.card_removal == "full" and len(spot.stacks) > 2,
    )


class Stakes:
    """The rules of the hands that are played so many hands after a spot, with chips in parts of this size."""

    def __init__(self, spot: Spot, hands_on: int, part: Fraction) -> None:
        self.part = part
        self.in_parts = [in_parts(chips, part) for chips in spot.level(hands_on)]
        level = Level(*(part * parts for parts in self.in_parts))
        # Whole chips need no rule of their own, since the part is then a chip.
        self.spot = replace(spot, levels=(level,), odd_chip="split")
        self._shapes: dict[tuple[int, int], Shape] = {}

    def hand(self, stacks: Integers) -> Spot:
        """One row's hand as a spot, without bounties."""
        return self.spot.further_hand(tuple(self.part * int(parts) for parts in stacks if parts))

    def posts(self, stacks: Integers) -> Posts:
        """Post the blinds and antes of hands in which every seat has chips."""
        small, big, ante = self.in_parts
        in_play = stacks.copy()
        dead_ante = np.zeros(len(stacks), np.int64)
        owed = np.zeros(stacks.shape[1], np.int64)
        owed[-2:] = small, big
        if self.spot.bb_ante:
            posted_first = big if self.spot.bb_ante_order == "blind first" else 0
            dead_ante = np.clip(stacks[:, -1] - posted_first, 0, ante)
            in_play[:, -1] -= dead_ante
        else:
            owed += ante
        return Posts(dead_ante, in_play, np.minimum(in_play, owed))

    def are_played(self, hands: Hands) -> Flags:
        """Whether each hand is played. It needs two seats, and posting must not put more all in than may be."""
        seats = hands.seats
        played = np.zeros(len(seats), np.bool_)
        for count in range(2, hands.stacks.shape[1] + 1):
            posts = self.posts(hands.stacks[seats == count, :count])
            played[seats == count] = (posts.posted == posts.in_play).sum(axis=1) <= self.spot.further_cap
        return played

    def _kinds(self, stacks: Integers) -> Integers:
        """All that each hand's tree depends on, as a number: who is all in from posting, and whom the last covers."""
        posts = self.posts(stacks)
        is_forced = posts.posted == posts.in_play
        last_to_act = stacks.shape[1] - 1 - is_forced[:, ::-1].argmin(axis=1)
        is_covered = posts.in_play <= posts.posted[np.arange(len(stacks)), last_to_act, None]
        return np.asarray((is_forced + 2 * is_covered) @ 4 ** np.arange(stacks.shape[1]))

    def by_shape(self, hands: Hands) -> Iterator[tuple[Shape, Integers]]:
        """Each shape with the rows that have it. A row in which no hand is played is in none."""
        seats = np.where(self.are_played(hands), hands.seats, 0)
        for count in np.unique(seats[seats > 0]):
            rows = np.flatnonzero(seats == count)
            kinds = self._kinds(hands.stacks[rows, :count])
            for kind in np.unique(kinds).tolist():
                alike = rows[kinds == kind]
                if (count, kind) not in self._shapes:
                    self._shapes[count, kind] = _shape_of(self.hand(hands.stacks[alike[0]]))
                yield self._shapes[count, kind], alike


def in_pieces(shapes: Iterable[tuple[Shape, Integers]], endings: int) -> list[tuple[Shape, Integers]]:
    """Shapes with their rows, cut into pieces of work that have about so many endings at most."""
    pieces = []
    for shape, rows in shapes:
        count = min(len(rows), len(rows) * len(shape.places) // endings + 1)
        pieces += [(shape, part) for part in np.array_split(rows, count)] if count else []
    return pieces
