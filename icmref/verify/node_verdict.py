"""What was found at one node of an export. Values are in the export's unit: percent of the table's equity."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Literal

from icmref.support.reprs import ShortRepr

Status = Literal["agrees", "disagrees", "undecided"]
# What became of one hand's value for one action. `none` is for one that is not claimed, or that play never meets.
HandOutcome = Literal["agrees", "wrong", "bracketed", "open", "none"]


@dataclass(frozen=True)
class ActionVerdict:
    """One action's values: how many are claimed, judged and wrong, and how many were too wide to judge.

    Those are `bracketed` by play that is left out, or still `open` when the sampling ended. `error` covers all of ours.
    `shift` is the mean of claimed minus true, and `worst_gap` is that of the judged hand which is furthest off.
    `outcomes` has one entry for each of the 169 hands, in the order of the grid.
    """

    action: str
    claimed: int
    judged: int
    wrong: int
    bracketed: int
    open: int
    error: float
    shift: float
    worst_hand: str | None
    worst_gap: float
    shift_error: float = 0.0  # Brackets included.
    outcomes: tuple[HandOutcome, ...] = field(default=(), repr=False)


@dataclass(frozen=True, repr=False)
class NodeVerdict(ShortRepr):
    """The verdict on one node of a HoldemResources export. A node is the file for one decision.

    `decision` is None if the file is no part of the export's tree, and `reach` is the share of hands that get there.
    `evs` maps each hand to our values, `errors` to how far each may be off, and `claims` to the export's, all for the
    actions in `order`. `cost` is what is known to be lost, per hand dealt, by playing as the claims advise.
    """

    node: int
    decision: str | None
    reach: float
    claimed: int
    order: tuple[str, ...] = ()
    actions: tuple[ActionVerdict, ...] = ()
    allowance: float = 0.0
    cost: float = 0.0
    evs: Mapping[str, tuple[float, ...]] = field(default_factory=dict)
    errors: Mapping[str, tuple[float, ...]] = field(default_factory=dict)
    claims: Mapping[str, tuple[float, ...]] = field(default_factory=dict)
    mean_allowance: float = 0.0  # For an action's `shift`, as `allowance` is for one value.

    @property
    def judged(self) -> int:
        """How many of its values were judged."""
        return sum(action.judged for action in self.actions)

    @property
    def wrong(self) -> int:
        """How many of them are wrong."""
        return sum(action.wrong for action in self.actions)

    @property
    def error(self) -> float:
        """How far any of `evs` may be from the truth, brackets included."""
        return max((action.error for action in self.actions), default=0.0)

    @property
    def worst(self) -> ActionVerdict | None:
        """The action that has the judged value which is furthest off, among those that are wrong if any is."""
        judged = [action for action in self.actions if action.judged]
        return max(judged, key=lambda action: (action.wrong > 0, abs(action.worst_gap)), default=None)

    @property
    def status(self) -> Status:
        """`disagrees` if a value is wrong, `agrees` if any was judged, and otherwise `undecided`."""
        if self.wrong:
            return "disagrees"
        return "agrees" if self.judged else "undecided"

    def _first_in_repr(self) -> list[str]:
        return ["status"]
