"""Exact showdowns between hands and ranges. docs/showdown-methods.md derives the methods.

From the cards up: `deck`, `orders` and `strength`; `runouts` and `known_hands` count one deal's boards; `enumeration`
sums over the deals of any ranges; `build` makes the `tables` between classes, with `suit_types` and `type_triples`;
`table_sums` weighs those by ranges, as `classes` gives them; and `counts` chooses between table and enumeration.

The functions here load the compiled code only once their input is checked.
"""

from collections.abc import Sequence

from icmref.model.showdown import Matchup, Showdown


def solve_matchup(matchup: Matchup) -> Showdown:
    """The showdown of a matchup that is already parsed."""
    from icmref.engine.showdowns import counts

    return counts.solve(matchup)


def showdown(ranges: Sequence[str], *, board: str = "", dead: str = "") -> Showdown:
    """Exact pot shares and finishing orders for 2 to 6 hands or ranges.

    >>> showdown(["AcAs", "KhKd"]).orderings
    {(1, 1): 6538, (1, 2): 1388072, (2, 1): 317694}
    """
    return solve_matchup(Matchup.parse(ranges, board, dead))
