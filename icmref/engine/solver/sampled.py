"""An equilibrium where more hands count at once than the exact tables hold."""

from icmref.model.equilibrium import Equilibrium
from icmref.model.spot import Spot
from icmref.support.errors import UnsupportedError


def solve(spot: Spot, tolerance: float | None, steps: int, seed: int) -> Equilibrium:
    raise UnsupportedError('an equilibrium for more than 3 seats needs card_removal = "active", and max_all_in = 3')
