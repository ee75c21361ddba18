"""Solve a hand under ICM and under ruin, and list the hands whose play changes."""

from icmref import engine

spot = {"stacks": [4000, 3000, 2000], "blinds": [100, 200], "payouts": [65, 35]}
under_icm = engine.nash(spot)
under_ruin = engine.nash(spot | {"model": "ruin"})


def all_in(equilibrium, decision):
    """The hands that go all in at least half the time."""
    frequencies = equilibrium.strategy[decision]
    return {hand for hand in frequencies if frequencies[hand] >= 0.5}


for decision in ("BTN", "BB vs BTN"):
    before = all_in(under_icm, decision)
    after = all_in(under_ruin, decision)
    print(decision)
    print("  only under ICM: ", *sorted(before - after))
    print("  only under ruin:", *sorted(after - before))
