"""ICM beside gambler's ruin at every state of a game. It is public as `icmref.ruin.scan`."""

from collections.abc import Callable, Iterable

import numpy as np

from icmref.engine import arrays
from icmref.engine.arrays import Floats, Integers
from icmref.engine.equities import numpy_subsets
from icmref.model.numbers import Number, amounts, whole
from icmref.model.ruin import Extreme, Gap, Scan
from icmref.ruin.running import WholeGame, whole_game
from icmref.support.errors import InputError
from icmref.support.progress import also_told

# For each number of players, the most chips. A scan keeps a row for every state, and this bounds its memory.
_MOST_CHIPS = {3: 3000, 4: 200, 5: 50}
# ICM gives every player's places, of which a scan keeps the first's, so it is asked for this many states at a time.
_STATES_AT_ONCE = 100_000


def _icm_places(stacks: Integers) -> Floats:
    """The first player's chance of each place under ICM, as [state][place]."""
    parts = np.array_split(stacks.astype(float), len(stacks) // _STATES_AT_ONCE + 1)
    return np.concatenate([numpy_subsets.place_chances(part)[:, 0] for part in parts])


def _differences(icm: Floats, ruin: Floats, prizes: Floats) -> dict[str, Floats]:
    """For each measure, how far the models are apart at each state."""
    in_places = np.abs(icm - ruin)
    sizes = {"chance": in_places.max(axis=1)}
    # Both models give first place by chip share, so their equities are equal if the later prizes are.
    if len(set(prizes[1:])) > 1:
        in_equity = np.abs((icm - ruin) @ prizes)
        sizes["equity"] = in_equity
        sizes["relative equity"] = in_equity / (ruin @ prizes)
    sizes["relative chance"] = (in_places / ruin).max(axis=1)
    return sizes


def _extremes(game: WholeGame, icm: Floats, prizes: Floats) -> list[Extreme]:
    """The state at which the models differ most, for each measure."""
    ruin = game.places

    def gap(by_icm: float, by_ruin: float) -> Gap:
        return Gap(float(by_icm), float(by_ruin), game.relative_error * float(by_icm + by_ruin))

    extremes = []
    for measure, sizes in _differences(icm, ruin, prizes).items():
        state = int(sizes.argmax())
        extreme = Extreme(
            measure=measure,
            size=float(sizes[state]),
            stacks=tuple(game.stacks[state].tolist()),
            places=[gap(by_icm, by_ruin) for by_icm, by_ruin in zip(icm[state], ruin[state], strict=True)],
            equity=gap(icm[state] @ prizes, ruin[state] @ prizes),
        )
        extremes.append(extreme)
    return extremes


def scan(
    players: int, chips: int, payouts: Iterable[Number], *, progress: Callable[[float], None] | None = None
) -> Scan:
    """Compare the one-chip walk with ICM at every state of a game, and find where they differ most.

    `progress` is called with the share of the work done.

    >>> [extreme.stacks for extreme in scan(3, 200, [50, 30, 20]).extremes]
    [(25, 87, 88), (25, 87, 88), (21, 89, 90), (198, 1, 1)]
    """
    players = whole(players, "the players in a scan", min(_MOST_CHIPS), max(_MOST_CHIPS))
    chips = whole(chips, f"the chips in a scan of {players} players", players, _MOST_CHIPS[players])
    prizes = arrays.padded(arrays.floats(amounts(payouts, "payout")), players)
    if not prizes.any():
        raise InputError("no place pays anything")
    with also_told(progress):
        game = whole_game(players, chips)
    icm = _icm_places(game.stacks)
    error = game.error + numpy_subsets.relative_bound(players)
    return Scan(game.stacks, icm, game.places, prizes.tolist(), error, _extremes(game, icm, prizes))
