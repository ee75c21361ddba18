"""What all the pictures share: their style, their captions, and how they are saved."""

import io
import textwrap
import warnings
from collections.abc import Iterator
from contextlib import contextmanager
from importlib.util import find_spec
from pathlib import Path
from typing import Any

from icmref.formats import files
from icmref.support.atomic import write_atomically
from icmref.support.errors import InputError

# One is dark and one light, so that they differ in greyscale too.
BLUE = "#1b4f8a"
ORANGE = "#fdb863"
SMALL_FONT = 8

# For each format, the metadata to leave out so that the same picture is the same file.
_FORMATS: dict[str, dict[str, None]] = {"png": {}, "svg": {"Date": None}, "pdf": {"CreationDate": None}}
_DOTS_AN_INCH = 200
# Of a caption, in the small font.
_CHARACTERS_AN_INCH = 16
# matplotlib's own font has no Chinese, Japanese or Korean. Those of these that are installed fill in.
_FALLBACK_FONTS = ("Noto Sans CJK JP", "Arial Unicode MS", "Microsoft YaHei", "Malgun Gothic", "WenQuanYi Zen Hei")
_STYLE: dict[Any, Any] = {
    "font.size": 9,
    "axes.titlesize": 10,
    "figure.titlesize": 11,
    "axes.axisbelow": True,
    "grid.color": "0.88",
    "legend.frameon": False,
    # A name is text, even if it holds dollar signs.
    "text.parse_math": False,
    "text.usetex": False,
    # Text stays text that can be searched and edited. Publishers refuse the default Type 3 fonts.
    "svg.fonttype": "none",
    "pdf.fonttype": 42,
    "svg.hashsalt": "icmref",
}


def _format(path: Path) -> str:
    return path.suffix.removeprefix(".").lower()


def check(path: Path) -> None:
    """Refuse, before any work is done, a picture that could not be saved."""
    if _format(path) not in _FORMATS:
        raise InputError(f"{files.label(path)}: a picture's name ends in .png, .svg or .pdf")
    if not find_spec("matplotlib"):
        raise InputError("plots need the plot extra: pip install matplotlib")


def _fonts() -> list[str]:
    from matplotlib.font_manager import get_font_names

    installed = get_font_names()
    return ["DejaVu Sans", *(name for name in _FALLBACK_FONTS if name in installed), "sans-serif"]


@contextmanager
def picture(path: Path, width: float, height: float) -> Iterator[Any]:
    """An empty figure of this size in inches, which is saved once it has been drawn."""
    from matplotlib import rc_context
    from matplotlib.figure import Figure

    data = io.BytesIO()
    style: dict[Any, Any] = _STYLE | {"font.family": _fonts()}
    with rc_context(style), warnings.catch_warnings():
        # A player's name may be in any script.
        warnings.filterwarnings("ignore", "Glyph .* missing from font")
        figure = Figure(figsize=(width, height), dpi=_DOTS_AN_INCH, layout="constrained")
        yield figure
        figure.savefig(data, format=_format(path), metadata=_FORMATS[_format(path)])
    write_atomically(path, data.getvalue())


def caption(figure: Any, words: str) -> None:
    """Put these sentences under the figure."""
    lines = textwrap.fill(words, int(figure.get_figwidth() * _CHARACTERS_AN_INCH))
    figure.supxlabel(lines, x=0.01, ha="left", fontsize=SMALL_FONT)


def tick_text(value: float, _position: int | None = None) -> str:
    """A round number on an axis, kept short.

    >>> tick_text(2500), tick_text(-40_000), tick_text(1_500_000), tick_text(3e-7)
    ('2,500', '−40k', '1.5M', '3e−07')
    """
    size = abs(value)
    if 1e6 <= size < 1e12:
        shown = f"{value / 1e6:,.6g}M"
    elif 1e4 <= size < 1e6:
        shown = f"{value / 1e3:.6g}k"
    else:
        shown = f"{value:z,.6g}"
    return shown.replace("-", "−")
