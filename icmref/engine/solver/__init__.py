"""Equilibria of a hand. docs/nash-methods.md derives the method.

The functions here load the compiled code only once their input is checked.
"""

from collections.abc import Mapping, Sequence

from icmref.model.equilibrium import STEPS, Chart, Equilibrium, parse_limits
from icmref.model.numbers import Number, parse_seed, whole
from icmref.model.spot import Spot
from icmref.model.spot_keys import parse_spot
from icmref.model.strategy import is_sampled, whole_game
from icmref.support import remembering

_MAX_CHART_STACK = 200


@remembering.one_question()
def nash(
    spot: Mapping[str, object] | Spot, *, tolerance: Number | None = None, steps: int = STEPS, seed: int = 0
) -> Equilibrium:
    """Solve every decision of a hand, and return the `Equilibrium`. Ranges in the spot's `locks` stay fixed.

    The search ends when the exploitability is within `tolerance`, in the payouts' unit or chips, or else after `steps`,
    so check `converged`. A tolerance that any strategy would meet is replaced by the default. Ctrl-C raises
    `Interrupted`, which holds the best strategy so far. Where the cards of more than three players count at once, deals
    are sampled from `seed`.

    >>> found = nash({"stacks": [10, 10], "blinds": [0.5, 1]})
    >>> round(found.equities[0] - 10, 7), found.strategy["BB vs SB"]["K9o"], found.exploitability < 1e-9
    (-0.0453708, 1.0, True)
    """
    game = whole_game(spot)
    margin, most_steps = parse_limits(tolerance, steps)
    if is_sampled(game):
        from icmref.engine.solver import sampled

        return sampled.solve(game, margin, most_steps, parse_seed(seed))
    from icmref.engine.solver import equilibrium

    return equilibrium.solve(game, margin, most_steps)


def nash_chart(blinds: Sequence[Number] = (1, 2), *, ante: Number = 0, bb_ante: Number = 0, top: Number = 20) -> Chart:
    """The heads-up push/fold `Chart` in chip EV: the stacks, up to `top` big blinds, at which each hand goes all in.

    >>> nash_chart(top=8).push["63s"]
    [(1.1, 2.3), (5.1, 5.2), (5.7, 5.7), (6.1, 7.1)]
    """
    spot = parse_spot({"stacks": [1, 1], "blinds": blinds, "ante": ante, "bb_ante": bb_ante})
    largest = whole(top, "the chart's top stack", 2, _MAX_CHART_STACK)
    from icmref.engine.solver import chart

    return chart.solve(spot, largest)
