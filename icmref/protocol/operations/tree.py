"""The operation `tree`: `pushfold` by another name, under which `check` asks about any no-limit betting tree.

Code that answers `pushfold` may know only pushes and folds, and at most three all in. The name of its own keeps the
questions about raises, calls and larger pots away from such code.
"""

from collections.abc import Iterator, Sequence
from random import Random
from typing import TYPE_CHECKING

import numpy as np

from icmref.engine.arrays import Floats
from icmref.model.lines import COUNTED_HANDS, hands_that_count, lines
from icmref.model.spot_keys import parse_spot
from icmref.protocol import drawing
from icmref.protocol.grading import WIDEST_ERROR, Attempt, Numbers, excused, is_sampled
from icmref.protocol.messages import Input, Result, flat
from icmref.protocol.operations.pushfold import PushOrFold
from icmref.support.wording import counted

if TYPE_CHECKING:
    from icmref.verify.claims import Claimed
    from icmref.verify.verdict import Cause

_BIG_BLIND = 100
_DRAWN_STACKS = (7 * _BIG_BLIND, 30 * _BIG_BLIND)


class Tree(PushOrFold):
    """The input and the result are those of `pushfold`."""

    name = "tree"
    draw_share = 0.02
    drawn_flags = frozenset(["raise", "checked-down", "side-pot"])
    # Its answer has a value for a raise, which no code for push/fold gives by chance.
    trial = "tree/raise-and-re-shove"

    def draw(self, random: Random) -> Input:
        """A raise, a call and the big blind's answer, with one hand each, which leaves the reference one deal."""
        hero, button, small_blind = drawing.draw_cards(random, players=3).hands
        total = random.randint(2 * _BIG_BLIND, 6 * _BIG_BLIND)
        raised = f"BTN:{total}"
        called = f"{raised} SB:{total}"
        return {
            "stacks": [random.randint(*_DRAWN_STACKS) for _ in range(3)],
            "blinds": [_BIG_BLIND // 2, _BIG_BLIND],
            "ante": random.choice([0, 10]),
            "payouts": [50, 30, 20],
            "decision": f"BB vs {called}",
            "ranges": {
                "BTN": {str(total): button},
                f"SB vs {raised}": {"call": small_blind},
                f"BB vs {called}": {"call": hero, "push": "none"},
                "other": {"call": "random:0.5"},
            },
            "hands": [hero],
        }

    def agrees(self, attempt: Attempt, numbers: Numbers) -> bool:
        """Whether every value is within the tolerance, to which a result that says it is sampled adds its error."""
        if is_sampled(attempt.result):
            attempt = attempt.allowing(excused(attempt.result["error"], attempt.pool))
        return super().agrees(attempt, numbers)

    def imitated(self, attempt: Attempt, claimed: "Claimed", true: Floats) -> Iterator["Cause"]:
        """Where the engine would sample, its values fit no claim. Then only the bounties are tried, exactly."""
        from icmref.verify.diagnosis import BOUNTIES_IGNORED

        spot = parse_spot(self.parse(attempt.asked).spot)
        if all(hands_that_count(spot, line) <= COUNTED_HANDS for line in lines(spot)):
            yield from super().imitated(attempt, claimed, true)
        elif any(spot.bounties):
            without = self.expected({key: value for key, value in attempt.asked.items() if key != "bounties"})
            if claimed.fit(np.array(flat(without["hands"], like=attempt.expected["hands"]))):
                yield BOUNTIES_IGNORED

    def remarks(self, results: Sequence[Result]) -> list[str]:
        sampled = sum(map(is_sampled, results))
        if not sampled:
            return []
        allowance = f"its own error, up to {WIDEST_ERROR:.0%} of the pool"
        return [f"{self.name} was sampled in {counted(sampled, 'case')}, and each answer was allowed {allowance}"]


TREE_OP = Tree()
