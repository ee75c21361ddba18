"""ICM beside gambler's ruin over a whole game, walked here or left to `search`. It is public as `icmref.ruin.scan`."""

from collections.abc import Callable, Iterable

import numpy as np

from icmref.compare import shapes
from icmref.compare.search import search
from icmref.engine import arrays
from icmref.engine.arrays import Floats, Integers
from icmref.engine.equities import numpy_subsets
from icmref.model.numbers import Number, amounts, parse_seed, whole
from icmref.model.ruin import Extreme, Gap, Scan
from icmref.ruin.choice import MAX_PLAYERS
from icmref.ruin.running import WholeGame, whole_game
from icmref.support.errors import InputError
from icmref.support.progress import also_told

# For each number of players, the most chips. A scan keeps a row for every state, and this bounds its memory.
_MOST_CHIPS = {3: 3000, 4: 200, 5: 50}
# A smaller game is always walked.
_FEWEST_SEARCHED = 5
# The chips of a search are only a unit. Up to this many, a double holds every whole stack.
_MOST_SHOWN_CHIPS = 10**15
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


def is_searched(players: int, chips: int | None) -> bool:
    """Whether a scan samples and searches this game, as it does where the walk would have too many states."""
    if players == _FEWEST_SEARCHED and chips is not None:
        return chips > _MOST_CHIPS[players]
    return players >= _FEWEST_SEARCHED


def _parse_chips(chips: int | None, players: int) -> int | None:
    if chips is not None:
        most = _MOST_CHIPS[players] if players < _FEWEST_SEARCHED else _MOST_SHOWN_CHIPS
        return whole(chips, f"the chips in a scan of {players} players", players, most)
    if players < _FEWEST_SEARCHED:
        raise InputError(f"a scan takes a number of chips for {players} players, since it walks every state")
    return None


def _walk(chips: int, prizes: Floats) -> Scan:
    players = len(prizes)
    game = whole_game(players, chips)
    icm = _icm_places(game.stacks)
    error = game.error + numpy_subsets.relative_bound(players)
    return Scan(game.stacks, icm, game.places, prizes.tolist(), error, _extremes(game, icm, prizes))


def scan(
    players: int,
    chips: int | None,
    payouts: Iterable[Number],
    *,
    seed: int = 0,
    progress: Callable[[float], None] | None = None,
) -> Scan:
    """Find where ICM and gambler's ruin differ most in a game. `progress` is called with the share of the work done.

    For 3 or 4 players, or 5 with up to 50 chips, it solves the one-chip walk at every state.

    >>> [extreme.stacks for extreme in scan(3, 200, [50, 30, 20]).extremes]
    [(25, 87, 88), (25, 87, 88), (21, 89, 90), (198, 1, 1)]

    Any other game of 5 to 10 players is sampled and searched from `seed`, in the limit of small bets, which is no proof
    that there is no larger difference. `chips` then only sets the unit of the stacks, and None stands for 100,000.
    """
    players = whole(players, "the players in a scan", min(_MOST_CHIPS), MAX_PLAYERS)
    chips = _parse_chips(chips, players)
    prizes = arrays.padded(arrays.floats(amounts(payouts, "payout")), players)
    if not prizes.any():
        raise InputError("no place pays anything")
    with also_told(progress):
        if chips is not None and not is_searched(players, chips):
            return _walk(chips, prizes)
        return search(prizes.tolist(), chips or shapes.CHIPS, parse_seed(seed))
