"""The reports of `icmref compare --scan --model tournament`."""

from collections.abc import Sequence
from typing import Any

from icmref.model.models import TOURNAMENT
from icmref.model.tournament_scan import Distance, ModelFit, TournamentScan
from icmref.report import text
from icmref.report.ruin import WITHIN_ERROR
from icmref.report.spot import amounts_text, blinds_text
from icmref.support.wording import counted

_ERROR_DIGITS = 2


def game_text(found: TournamentScan) -> str:
    """The players, the chips, the first hand's posts and the prizes, as sentences."""
    spot = found.spot
    chips = text.given(found.lattice.units * found.lattice.unit)
    changing = " at first" if len(found.lattice.levels) > 1 else ""
    game = f"{len(spot.stacks)} players with {chips} chips"
    return f"{game}. Blinds{changing}: {blinds_text(spot)}. Prizes: {amounts_text(spot.payouts)}."


def _chips_text(chips: float) -> str:
    return text.to_digits(chips, 12) if chips.is_integer() else text.to_digits(chips, 6)


def _decimals(found: TournamentScan) -> int:
    return text.equity_decimals(found.spot.pool, len(found.spot.stacks))


def _distance_cells(distance: Distance, everyone: Sequence[Distance], decimals: int) -> list[str]:
    """The size, its error and its rank."""
    best, worst = distance.ranks_among(everyone)
    mark = WITHIN_ERROR if distance.size <= distance.error else ""
    return [
        f"{mark}{text.supported(distance.size, distance.error / 10, decimals)}",
        text.rounded_up(max(distance.error, 10.0**-decimals), _ERROR_DIGITS),
        str(best) if best == worst else f"{best}-{worst}",
    ]


def _row(found: TournamentScan, fit: ModelFit) -> list[str]:
    decimals = _decimals(found)
    is_over = fit.values[fit.state, fit.seat] > found.solved[fit.state, fit.seat]
    stacks = "/".join(_chips_text(chips).replace(",", "") for chips in found.stacks[fit.state].tolist())
    place = f"{'over' if is_over else 'under'}values {found.spot.seats[fit.seat]} at {stacks}"
    return [
        fit.title,
        *_distance_cells(fit.mean, [each.mean for each in found.fits], decimals),
        *_distance_cells(fit.largest, [each.largest for each in found.fits], decimals),
        place if fit.largest.size > fit.largest.error else "",
    ]


def _legend(found: TournamentScan, rows: Sequence[Sequence[str]]) -> list[str]:
    seats = "/".join(found.spot.seats)
    states = counted(len(found.stacks), "state")
    lines = [
        f"An error is a seat's equity minus the solved game's, without its sign, over {states}. Stacks are {seats}.",
        "Each ± is an estimate of what the solved game's own error and the model's can have moved the figure.",
    ]
    measures = ([fit.mean for fit in found.fits], [fit.largest for fit in found.fits])
    if any(len(set(distance.ranks_among(everyone))) > 1 for everyone in measures for distance in everyone):
        lines.append("Where a rank is a range, models differ by no more than their ±, and cannot be told apart.")
    if any(cell.startswith(WITHIN_ERROR) for row in rows for cell in row):
        lines.append(f"A figure marked {WITHIN_ERROR} is within its ±, so it shows no difference from the solved game.")
    return lines


def _on_solution(found: TournamentScan) -> list[str]:
    on_average = text.error_text(float(found.lattice_errors.mean()))
    at_most = text.error_text(float(found.lattice_errors.max()))
    cost = f"{on_average} on average and {at_most} at most" if found.lattice_errors.any() else "nothing"
    return [
        f"Lattice: interpolating between its states is estimated to cost {cost}.",
        f"Certificate: no player gains more than {text.error_text(found.exploitability)} by any deviation on it.",
    ]


def readable(found: TournamentScan) -> str:
    """Each model's mean and largest error, and how well the game itself is known."""
    header = ["model", "mean error", "±", "rank", "largest", "±", "rank", "where it"]
    rows = [_row(found, fit) for fit in found.fits]
    return text.paragraphs(
        game_text(found),
        text.columns(header, rows, left=(0, len(header) - 1)),
        [*_legend(found, rows), *_on_solution(found)],
        text.notes(found.notes),
    )


def _distance_json(distance: Distance, everyone: Sequence[Distance]) -> dict[str, Any]:
    return {"size": distance.size, "error": distance.error, "ranks": distance.ranks_among(everyone)}


def _fit_json(found: TournamentScan, fit: ModelFit) -> dict[str, Any]:
    place = {
        "stacks": found.stacks[fit.state].tolist(),
        "seat": found.spot.seats[fit.seat],
        "value": float(fit.values[fit.state, fit.seat]),
        "solved": float(found.solved[fit.state, fit.seat]),
    }
    return {
        "model": fit.model,
        "depth": fit.depth,
        "mean": _distance_json(fit.mean, [each.mean for each in found.fits]),
        "largest": _distance_json(fit.largest, [each.largest for each in found.fits]) | place,
        "method": fit.method,
        "accuracy": fit.accuracy,
        "error": float(fit.errors.max()),
    }


def as_json(found: TournamentScan) -> dict[str, Any]:
    """The same as `--json` prints it."""
    return {
        "models": [_fit_json(found, fit) for fit in found.fits],
        "seats": found.spot.seats,
        "states": len(found.stacks),
        "lattice": {
            "unit": float(found.lattice.unit),
            "is_coarse": found.lattice.is_coarse,
            "mean_error": float(found.lattice_errors.mean()),
            "largest_error": float(found.lattice_errors.max()),
        },
        "tournament_exploitability": found.exploitability,
        "method": TOURNAMENT.name,
        "accuracy": "estimated",
        "error": float(found.errors.max()),
        "notes": found.notes,
    }
