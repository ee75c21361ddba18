"""The models' scores on real results: a row for each model, with its mean squared error and its bias."""

from pathlib import Path
from typing import Any

from icmref.model.models import ICM, MODELS
from icmref.model.scores import BANDS, CONFIDENCE, Band, Mean, Score, Scores
from icmref.report import text
from icmref.report.plots import canvas
from icmref.report.results import band_title, mse_text
from icmref.support.wording import counted

# A model's points and ICM's stand this far to either side of their band's tick, in bands.
_SIDESTEP = 0.1
_OWN_STYLE = {"fmt": "o", "color": canvas.BLUE, "markersize": 4, "capsize": 2.5, "elinewidth": 1}
_ICM_STYLE = _OWN_STYLE | {"fmt": "s", "color": "0.45", "markerfacecolor": "white"}
# An axis of differences reaches this many times as far as the interval on it.
_ROOM = 1.15
# And at least this far, so that it does not show rounding as a difference.
_LEAST_REACH = 1e-9


def _draw_difference(axes: Any, difference: Mean) -> None:
    from matplotlib.ticker import MaxNLocator

    axes.errorbar([difference.value], [0], xerr=difference.margin, **_OWN_STYLE)
    axes.axvline(0, color="black", linewidth=0.8)
    reach = max(_ROOM * (abs(difference.value) + (difference.margin or 0.0)), _LEAST_REACH)
    axes.set(xlim=(-reach, reach), yticks=[])
    axes.xaxis.set_major_locator(MaxNLocator(4, symmetric=True))
    axes.xaxis.set_major_formatter(lambda value, _: f"{value:.1e}".replace("-", "−") if value else "0")
    axes.tick_params(labelsize=canvas.SMALL_FONT)
    axes.spines[["left", "top", "right"]].set_visible(False)
    for x, side, word in ((0, "left", "← better than ICM"), (1, "right", "worse →")):
        axes.text(x, 0.85, word, transform=axes.transAxes, ha=side, fontsize=canvas.SMALL_FONT, color="0.3")


def _draw_points(axes: Any, bias: dict[Band, Mean], sidestep: float, style: dict[str, Any]) -> Any:
    """Draw each band's bias as a percentage of the pool, and return what a legend shows for them."""
    for band, mean in bias.items():
        margin = None if mean.margin is None else 100 * mean.margin
        drawn = axes.errorbar([BANDS.index(band) + sidestep], [100 * mean.value], yerr=margin, **style)
    return drawn


def _draw_bias(axes: Any, score: Score) -> dict[str, Any]:
    """Draw the model's bias beside ICM's, and return the legend's entries by their words."""
    axes.axhline(0, color="black", linewidth=0.8)
    axes.set_xticks(range(len(BANDS)), [band_title(band) for band in BANDS])
    axes.set(xlim=(-0.5, len(BANDS) - 0.5), ylabel="% of the pool")
    axes.tick_params(labelsize=canvas.SMALL_FONT)
    axes.locator_params(axis="y", nbins=5)
    axes.grid(axis="y")
    if score.model == ICM.name:
        return {"ICM, on the row's tables": _draw_points(axes, score.bias, 0, _ICM_STYLE)}
    _draw_points(axes, score.icm_bias, _SIDESTEP, _ICM_STYLE)
    return {"the row's model": _draw_points(axes, score.bias, -_SIDESTEP, _OWN_STYLE)}


def _caption(found: Scores) -> str:
    sentences = [
        f"Error bars are {CONFIDENCE:.0%} confidence intervals (Student's t), with each table as one observation.",
        "The mse is the mean over players of (equity − prize won)², in shares of the table's pool.",
        "Each panel has its own scale.",
    ]
    if any(bias.margin is None for score in found.models.values() for bias in score.bias.values()):
        sentences.append("A point that rests on one table has no interval.")
    for name, score in found.models.items():
        if score.noise:
            sentences.append(f"Sampling adds at most {text.error_text(score.noise)} to that of {MODELS[name].title}.")
    return " ".join(sentences)


def scores(found: Scores, path: Path) -> None:
    """Draw each model's mean squared error against ICM's, and its bias by the size of the stack."""
    with canvas.picture(path, 7.5, 1.4 + 1.45 * len(found.models)) as figure:
        rows = figure.subplots(len(found.models), 2, width_ratios=[2, 3], squeeze=False)
        legend: dict[str, Any] = {}
        for (left, right), score in zip(rows, found.models.values(), strict=True):
            title = f"{MODELS[score.model].title}, {counted(score.mse.tables, 'table')}"
            left.set_title(title, loc="left", fontweight="bold", fontsize="medium")
            if score.model == ICM.name:
                left.axis("off")
                left.text(0, 0.5, f"mean squared error (mse) {mse_text(score.mse)}\nover {score.mse.players:,} players")
                right.set_title("Bias: equity minus prize won")
            else:
                _draw_difference(left, score.difference)
            legend |= _draw_bias(right, score)
        last_left, last_right = rows[-1]
        last_left.set_xlabel("mse minus ICM's (pool²)")
        last_right.set_xlabel("stack (multiples of the table's average)")
        figure.legend(legend.values(), legend.keys(), loc="outside upper right", ncols=2)
        canvas.caption(figure, _caption(found))
