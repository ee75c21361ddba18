"""The hands' trees as the data of a page, which page.html draws.

Where a tree is counted and of moderate size, the page holds each hand's chances and the script works out the rows. A
sampled or a larger one is abridged, and its rows are written out as text.
"""

from collections.abc import Hashable, Sequence
from typing import Generic, NamedTuple, TypedDict, TypeVar

import numpy as np

from icmref.engine.arrays import Floats
from icmref.engine.tree.faced import ratio
from icmref.model.pushfold import Leaf
from icmref.report import outcomes, text, tree
from icmref.report.abridging import abridged
from icmref.report.packing import Packed, packed
from icmref.report.tree_rows import figures, label_of, stack_texts
from icmref.report.view import View

# Either kind of tree stays under 3 MB at its limit. Push/fold at ten seats has 1,705 endings.
_MOST_LEAVES_PACKED = 2000
_MOST_ROWS_WRITTEN = 260
# An equity sums the rounded shares of a few levels, each of up to 13 branches, and their errors mostly cancel.
_ROUNDINGS_IN_AN_EQUITY = 10
# An equity is kept to so many more decimals than are shown, so that rounding it twice does no harm.
_SPARE_DECIMALS = 4

_Item = TypeVar("_Item", bound=Hashable)


class Row(NamedTuple):
    """A branch, with its depth and the positions of its parts in the lists that all of a page's decisions share.

    Only a single ending has an `ending`, and only a packed tree has `shares`.
    """

    depth: int
    label: int
    ending: int | None
    shares: int | None


class Ending(NamedTuple):
    """Every seat's stack as text and its equity, and the seats that have no chips left."""

    stacks: tuple[str, ...]
    equities: tuple[float, ...]
    busted: tuple[int, ...]


class WrittenHand(TypedDict):
    """The positions of the rows that a hand reaches, and the figures of each as text."""

    reached: list[int]
    rows: list[list[str]]


class TreeData(TypedDict):
    """One decision's tree, each row before those beneath it. `hands` is empty where the tree is packed.

    `decimals` are those of an equity, and are negative for whole tens, hundreds and so on.
    """

    seat: int
    tree: list[Row]
    hands: dict[str, WrittenHand]
    decimals: int
    left_out: str


class _Listed(Generic[_Item]):
    """A list that holds each item once."""

    def __init__(self) -> None:
        self.positions: dict[_Item, int] = {}

    def position(self, item: _Item) -> int:
        return self.positions.setdefault(item, len(self.positions))


def _chances(view: View) -> Floats:
    """Every chance, as [hand][leaf]. A hand that cannot occur has zeros."""
    nothing = np.zeros(len(view.found.leaves))
    return np.array([nothing if value is None else value.chances for value in view.found.hands.values()], float)


def _summed_chances(view: View) -> Floats:
    """Each leaf's chances, summed over the hands, without a copy of them all."""
    summed = np.zeros(len(view.found.leaves))
    for value in view.found.hands.values():
        if value is not None:
            summed += np.asarray(value.chances, float)
    return summed


class Trees:
    """Gathers the trees of a page. A branch's share of its parent is kept in `steps` parts of 1."""

    def __init__(self, steps: int) -> None:
        self._steps = steps
        self._labels: _Listed[str] = _Listed()
        self._endings: _Listed[Ending] = _Listed()
        self._shares: _Listed[Packed] = _Listed()

    def shared(self) -> dict[str, object]:
        """What the rows refer to, once every decision has been added."""
        return {
            "steps": self._steps,
            "labels": list(self._labels.positions),
            "endings": list(self._endings.positions),
            "shares": list(self._shares.positions),
        }

    def _ending(self, view: View, leaf: Leaf) -> int:
        equities = tuple(round(float(equity * view.scale), view.decimals + _SPARE_DECIMALS) for equity in leaf.equities)
        busted = tuple(seat for seat, stack in enumerate(leaf.stacks) if not stack)
        return self._endings.position(Ending(tuple(stack_texts(leaf.stacks)), equities, busted))

    def _row(self, view: View, depth: int, branch: tree.Branch, shares: int | None = None) -> Row:
        ending = None if branch.stacks is None else self._ending(view, view.found.leaves[branch.leaves[0]])
        return Row(depth, self._labels.position(label_of(branch)), ending, shares)

    def _share_of_parent(self, chances: Floats, of_parent: Floats) -> int:
        shares = ratio(chances, of_parent) * self._steps
        # A branch that can be reached never reads as one that cannot.
        return self._shares.position(packed(np.where(shares > 0, np.maximum(shares, 1), 0)))

    def _packed(self, view: View, shape: Sequence[tree.Branch]) -> TreeData:
        chances = _chances(view)
        rows = []
        above = [np.ones(len(chances))]  # The chances of the branches that the next one lies under.
        for depth, branch in tree.in_order(shape):
            here = chances[:, branch.leaves].sum(axis=1)
            rows.append(self._row(view, depth, branch, self._share_of_parent(here, above[depth])))
            above[depth + 1 :] = [here]
        seat = view.spot.decision.seat
        equities = [float(leaf.equities[seat] * view.scale) for leaf in view.found.leaves]
        of_rounding = _ROUNDINGS_IN_AN_EQUITY * (max(equities) - min(equities)) / self._steps
        decimals = text.supported_decimals(view.error + of_rounding, view.decimals)
        return TreeData(seat=seat, tree=rows, hands={}, decimals=decimals, left_out="")

    def _written(self, view: View, shape: Sequence[tree.Branch]) -> TreeData:
        shorter = abridged(shape, _summed_chances(view), _MOST_ROWS_WRITTEN)
        if shorter.left_out:
            shape = shorter.shape
        position = {branch: at for at, (_, branch) in enumerate(tree.in_order(shape))}
        on_the_tree = outcomes.Outcomes(view.spot, view.found)
        hands = {}
        for hand, value in view.found.hands.items():
            if value is not None:
                reached = [outcome for _, outcome in outcomes.in_order(on_the_tree.of(value, shape))]
                hands[hand] = WrittenHand(
                    reached=[position[outcome.branch] for outcome in reached],
                    rows=[figures(view, outcome) for outcome in reached],
                )
        return TreeData(
            seat=view.spot.decision.seat,
            tree=[self._row(view, depth, branch) for depth, branch in tree.in_order(shape)],
            hands=hands,
            decimals=text.supported_decimals(view.error, view.decimals),
            left_out=f"{shorter.left_out}. icmref pushfold --hand HAND --json lists all." if shorter.left_out else "",
        )

    def add(self, view: View) -> TreeData:
        """The data of this decision's tree."""
        shape = tree.branches(view.spot, view.found)
        if view.found.sample or len(view.found.leaves) > _MOST_LEAVES_PACKED:
            return self._written(view, shape)
        return self._packed(view, shape)
