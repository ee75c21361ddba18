"""The report of `icmref compare --results`."""

import math
from dataclasses import asdict
from typing import Any

from icmref.model.models import ICM, MODELS
from icmref.model.scores import CONFIDENCE, Band, Lead, Mean, Score, Scores
from icmref.report import text
from icmref.support.wording import counted, fixed_text, quote

_MSE_DECIMALS = 8
# Of a bias, which is shown as a percentage of the pool.
_BIAS_DECIMALS = 2


def band_title(band: Band) -> str:
    """The band as multiples of the average stack, such as `0.5 to 1`."""
    if not band.least:
        return f"under {band.under:g}"
    if math.isinf(band.under):
        return f"{band.least:g} or more"
    return f"{band.least:g} to {band.under:g}"


def mse_text(mse: Mean, noise: float = 0.0) -> str:
    """A mean squared error, to the digits that the model's own error and its sampling noise support."""
    # Noise enters each square times twice the miss, which averages out over the tables.
    scatter = 2 * math.sqrt(mse.value * noise / mse.tables)
    return text.supported(mse.value, mse.error + scatter, _MSE_DECIMALS)


def _is_only_error(difference: Mean) -> bool:
    """Whether the models agree to within their own errors, as most do heads-up."""
    return max(abs(difference.value), difference.standard_error or 0.0) <= difference.error


def difference_text(difference: Mean) -> str:
    """A difference of mean squared errors, and its standard error if it has one."""
    if _is_only_error(difference):
        return "0"
    if difference.standard_error is None:
        return f"{difference.value:+.2e}"
    return f"{difference.value:+.2e} ± {difference.standard_error:.1e}"


def _fit(difference: Mean) -> str:
    if _is_only_error(difference):
        return "the same"
    if not difference.differs_from_zero:
        return "cannot tell"
    return "better" if difference.value < 0 else "worse"


def _errors_table(found: Scores) -> str:
    rows = []
    for name, score in found.models.items():
        own = [MODELS[name].title, f"{score.mse.tables:,}", f"{score.mse.players:,}", mse_text(score.mse, score.noise)]
        beside_icm = [mse_text(score.icm_mse), difference_text(score.difference), _fit(score.difference)]
        rows.append([*own, "", "", ""] if name == ICM.name else [*own, *beside_icm])
    header = ["model", "tables", "players", "mse", "ICM's there", "minus ICM's", "fit"]
    return text.columns(header, rows, left=(0, 6))


def _bias_text(bias: Mean | None) -> str:
    if bias is None:
        return ""
    value = f"{100 * bias.value:+z.{_BIAS_DECIMALS}f}"
    if bias.standard_error is None:
        return value
    return f"{value} ± {fixed_text(100 * bias.standard_error, _BIAS_DECIMALS)}"


def _bias_table(found: Scores) -> str:
    """A row for each model. One that refuses tables is followed by a row for ICM on those that it takes."""
    bands = list(found.models[ICM.name].bias)

    def row(title: str, tables: int, bias: dict[Band, Mean]) -> list[str]:
        return [title, f"{tables:,}", *(_bias_text(bias.get(band)) for band in bands)]

    rows = []
    for name, score in found.models.items():
        rows.append(row(MODELS[name].title, score.mse.tables, score.bias))
        if name in found.refusals:
            rows.append(row("  ICM there", score.mse.tables, score.icm_bias))
    return text.columns(["stack / average", "tables", *map(band_title, bands)], rows)


def _conclusion(lead: Lead) -> str:
    best = MODELS[lead.best].title
    runner_up = MODELS[lead.runner_up].title
    where = f"On the {counted(lead.difference.tables, 'table')} that every scored model takes"
    if _is_only_error(lead.difference):
        return f"{where}, {best} and {runner_up} share the least mse."
    sureness = "more than luck explains" if lead.difference.differs_from_zero else "which may be luck"
    difference = difference_text(lead.difference)
    return f"{where}, {best} has the least mse.\nIt differs from the next, {runner_up}, by {difference}, {sureness}."


def _how(score: Score) -> str:
    how = text.accuracy(score.method, score.accuracy, score.equity_error)
    line = f"As shares of the pool, equities under {MODELS[score.model].title} are {how}."
    if score.noise:
        line += f" Sampling adds at most {text.error_text(score.noise)} to its mse, in expectation."
    return line


def omissions(found: Scores) -> list[str]:
    """Lines that account for every table that some or all of the models are not scored on."""
    lines = [f"Left out event {quote(each.event)}: {each.reason}." for each in found.left_out]
    if found.too_large:
        lines.append(f"Left out {counted(found.too_large, 'table')} with more players than --max-players.")
    for name, reason in found.refusals.items():
        taken = found.models[name].mse.tables if name in found.models else 0
        lines.append(f"Not scored under {MODELS[name].title}: {counted(found.tables - taken, 'table')}; {reason}.")
    return lines


def readable(found: Scores) -> str:
    """The mean squared errors, the biases, which model fits best, and how each figure was obtained."""
    size = f"{counted(found.tables, 'table')} and {counted(found.players, 'player')}"
    meaning = (
        f"± is one standard error, with each table as one observation. Fits are judged at {CONFIDENCE:.0%} confidence."
    )
    if found.tables == 1:
        meaning = "One table gives no standard error."
    return text.paragraphs(
        [f"Mean squared error (mse) of equity against the prize won, in shares of the pool, over {size}:"],
        _errors_table(found),
        ["Bias: equity minus the prize won, in % of the pool. Above zero, the model overvalues the stack."],
        _bias_table(found),
        _conclusion(found.lead) if found.lead else "",
        [meaning, *map(_how, found.models.values()), *omissions(found), *text.notes(found.notes)],
    )


def _bias_json(score: Score) -> list[dict[str, Any]]:
    bands = []
    for band, bias in score.bias.items():
        bands.append(
            {
                "stack_from": band.least,
                "stack_under": None if math.isinf(band.under) else band.under,
                "tables": bias.tables,
                "players": bias.players,
                "bias": bias.value,
                "bias_error": bias.standard_error,
                "icm_bias": score.icm_bias[band].value,
                "icm_bias_error": score.icm_bias[band].standard_error,
            }
        )
    return bands


def _score_json(score: Score) -> dict[str, Any]:
    return {
        "tables": score.mse.tables,
        "players": score.mse.players,
        "mse": score.mse.value,
        "mse_error": score.mse.standard_error,
        "icm_mse": score.icm_mse.value,
        "difference": score.difference.value,
        "difference_error": score.difference.standard_error,
        "bias": _bias_json(score),
        "method": score.method,
        "accuracy": score.accuracy,
        "equity_error": score.equity_error,
        "noise": score.noise,
    }


def _lead_json(lead: Lead) -> dict[str, Any]:
    return {
        "best": lead.best,
        "runner_up": lead.runner_up,
        "tables": lead.difference.tables,
        "difference": lead.difference.value,
        "difference_error": lead.difference.standard_error,
    }


def as_json(found: Scores) -> dict[str, Any]:
    """The scores with the fields that docs/results.md lists."""
    return {
        "tables": found.tables,
        "players": found.players,
        "models": {name: _score_json(score) for name, score in found.models.items()},
        "lead": _lead_json(found.lead) if found.lead else None,
        "refusals": found.refusals,
        "left_out": [asdict(each) for each in found.left_out],
        "too_large": found.too_large,
        "rising_prizes": found.rising_prizes,
        "notes": found.notes,
    }
