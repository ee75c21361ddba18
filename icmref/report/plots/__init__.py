"""Pictures that are fit to print. They need the `plot` extra.

Each says what its error bars are, and none relies on colour alone. `canvas` opens and saves a figure, `triangle` draws
the axes of three stacks, and each other file draws one picture.
"""

from icmref.report.plots.canvas import check
from icmref.report.plots.elements import mesh
from icmref.report.plots.results import scores
from icmref.report.plots.scan import heat_map
from icmref.report.plots.search import tables_tried
from icmref.report.plots.table import bars
from icmref.report.plots.tournament import against_tournament

__all__ = ["against_tournament", "bars", "check", "heat_map", "mesh", "scores", "tables_tried"]
