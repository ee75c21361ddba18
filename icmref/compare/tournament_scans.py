"""Every model beside the solved tournament, at each of its states. It is public as `icmref.scan_tournament`."""

from collections.abc import Callable, Mapping
from dataclasses import replace

import numpy as np

from icmref.compare import lattice_fgs
from icmref.engine.arrays import Floats
from icmref.engine.tournament.solution import solution_of
from icmref.engine.tournament.valuation import from_this_hand
from icmref.engine.valuation.stacks import of_batch
from icmref.model.answer import Accuracy
from icmref.model.conventions import tournament_notes
from icmref.model.lattice import check_tournament
from icmref.model.models import FGS, MODELS, Model
from icmref.model.numbers import whole
from icmref.model.spot import MAX_DEPTH, Spot
from icmref.model.spot_keys import parse_spot
from icmref.model.tournament_scan import Distance, ModelFit, TournamentScan
from icmref.support.errors import InputError
from icmref.support.progress import also_told

# Twice round a table of three, and the deepest that ICMIZER offers.
DEPTH = 6
# FGS is played on the tournament's own lattice.
_FGS_METHOD = "lattice"
# Distances that differ by less than this share of the pool differ only by rounding.
_ROUNDING = 1e-12


def _game_of(spot: Spot) -> Spot:
    """The spot whose further hands are the tournament from this spot's own hand on."""
    check_tournament(spot)
    if not spot.payouts:
        raise InputError("a scan needs payouts, such as --payouts 50,30,20")
    players = len(spot.stacks)
    if len(spot.payouts) >= players and len(set(spot.payouts[:players])) == 1:
        raise InputError("every place pays the same, so no model can err; give prizes that differ")
    return from_this_hand(spot)


def _on_unused_keys(spot: Spot) -> list[str]:
    """A note of what the spot says about its own hand, if it says anything."""
    is_given = {
        "ranges": bool(spot.ranges),
        "locks": bool(spot.locks),
        "raises": bool(spot.raises),
        "calls": spot.calls,
        "dead": bool(spot.dead),
        "odd_chip": spot.odd_chip != "split",
        "depth": bool(spot.depth),
        "every_hand": spot.every_hand,
    }
    unused = [key for key in is_given if is_given[key]]
    return [f"a scan is of the whole push/fold game, and does not use the spot's {', '.join(unused)}"] if unused else []


def _fit(
    game: TournamentScan,
    model: Model,
    depth: int | None,
    values: Floats,
    errors: Floats,
    method: str,
    accuracy: Accuracy,
) -> ModelFit:
    """How far these values, with these errors of their own at each state, are from the game's."""
    distances = np.abs(values - game.solved)
    rounding = _ROUNDING * float(game.spot.pool)
    both_errors = (errors + game.errors + rounding)[:, None]
    # Heads-up, one seat is overvalued by as much as the other is undervalued. The one to name is the former.
    state, seat = np.unravel_index((distances + rounding * (values > game.solved)).argmax(), distances.shape)
    largest = float(distances.max())
    return ModelFit(
        model=model.name,
        depth=depth,
        title=model.title if depth is None else f"{model.title} at depth {depth}",
        mean=Distance(float(distances.mean()), float(both_errors.mean())),
        # Within the errors, another state may be the furthest.
        largest=Distance(largest, float((distances + both_errors).max()) - largest),
        state=int(state),
        seat=int(seat),
        values=values,
        errors=errors,
        method=method,
        accuracy=accuracy,
    )


def _scan(spot: Spot, deepest: int) -> TournamentScan:
    played = _game_of(spot)
    solution = solution_of(played)
    states = solution.states
    # The solver has further states: heads-up after a bust, and with a speck of a chip.
    is_scanned = (states.units > 0).all(axis=1)
    game = TournamentScan(
        fits=(),
        spot=played,
        lattice=states.lattice,
        stacks=states.units[is_scanned].astype(np.float64) * float(states.lattice.unit),
        solved=solution.values[is_scanned],
        lattice_errors=solution.lattice_errors[is_scanned],
        exploitability=solution.exploitability,
        notes=[*tournament_notes(played), *_on_unused_keys(spot)],
    )

    fits = []
    for model in MODELS.values():
        if model.needs_payouts and not model.plays_hands:
            found = of_batch(model, game.stacks, states.prizes)
            errors = np.full(len(game.stacks), float(found.error))
            fits.append(_fit(game, model, None, found.values, errors, found.method, found.accuracy))
    for depth, simulated in lattice_fgs.by_depth(states, deepest).items():
        errors = simulated.errors[is_scanned].max(axis=1)
        fits.append(_fit(game, FGS, depth, simulated.values[is_scanned], errors, _FGS_METHOD, "estimated"))
    return replace(game, fits=tuple(fits))


def scan_tournament(
    spot: Mapping[str, object] | Spot, *, depth: int = DEPTH, progress: Callable[[float], None] | None = None
) -> TournamentScan:
    """Measure each model against the solved push/fold tournament, over every way to share out the spot's chips.

    The spot gives the number of players, the total of the chips, the blinds and antes, the `levels` and the prizes.
    Each set of stacks is valued before a hand at the spot's own blinds. Future game simulation (FGS) is tried at each
    depth from 1 to `depth`. `progress` is called with the share that is done of each part of the work. The result is a
    `TournamentScan`, whose fields docs/scans.md lists.

    >>> found = scan_tournament({"stacks": [5, 5], "blinds": [1, 2], "payouts": [65, 35]}, depth=1)
    >>> len(found.stacks), found.fit("fgs", 1).mean.size < found.fit("icm").mean.size
    (9, True)
    """
    deepest = whole(depth, "the depth", 0, MAX_DEPTH)
    with also_told(progress):
        return _scan(parse_spot(spot), deepest)
