"""The report of `icmref nash` for the terminal."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from fractions import Fraction
from functools import cached_property
from typing import NamedTuple

from icmref.model.cards import CLASSES, COMBOS
from icmref.model.equilibrium import SHOWN_DECIMALS, USUALLY, Equilibrium, shown_range
from icmref.model.spot import Spot
from icmref.report import text
from icmref.report.chart import chart as chart  # The command's other report.
from icmref.report.grid import COLOURS, DECIMALS_DROPPED, NO_VALUE, Cell, Paint, Side, hand_grid
from icmref.report.spot import describe_table, locks_of
from icmref.report.view import footer_of
from icmref.support.wording import fixed_text

# A seat's equity is read beside its gain, which is tiny, so it gets more decimals than other values.
_EXTRA_EQUITY_DECIMALS = 2

PLAYER_COLUMNS = ("seat", "chips", "equity", "best response gains")


class PlayerRow(NamedTuple):
    """One seat's figures as text, in the order of `PLAYER_COLUMNS`."""

    seat: str
    chips: str
    equity: str
    gain: str


def percent_played(frequencies: Mapping[str, float]) -> str:
    """The percentage of all combos that go all in, from how often each class does."""
    return fixed_text(100 * shown_range(frequencies).combos / len(COMBOS), 1)


def mixed_cell(often: float) -> str | None:
    """How often a hand that mixes goes all in, as a grid shows it. None for one that its range shows as pure."""
    if not 0 < round(often, SHOWN_DECIMALS) < 1:
        return None
    # Never 0% or 100%, which would say that the hand does not mix.
    percent = min(99, max(1, round(100 * often)))
    return f"{percent}%"


def side_played(often: float) -> Side:
    """Whether a hand that goes all in this often is a push, a fold, or so close that it mixes."""
    if mixed_cell(often):
        return "close"
    return "push" if often >= USUALLY else "fold"


@dataclass(frozen=True)
class Solved:
    """An equilibrium in the unit that it is shown in. Its values times `scale` are in `unit`.

    `names` are the players', and `interrupted` says that Ctrl-C ended the search.
    """

    spot: Spot
    found: Equilibrium
    scale: Fraction
    unit: str
    names: Sequence[str] = ()
    interrupted: bool = False

    @cached_property
    def decimals(self) -> int:
        """How many decimals suit the seats' average equity."""
        total = Fraction(sum(self.found.equities)) * self.scale
        return text.equity_decimals(total, len(self.spot.stacks))

    @property
    def error(self) -> float:
        """The error of any equity, gain or push minus fold, in the unit that is shown."""
        return self.found.error * self.scale

    def equity_text(self, value: float) -> str:
        """An equity, or a change in one, in the unit that is shown and with the digits that the error supports."""
        return text.supported(value * self.scale, self.error, self.decimals + _EXTRA_EQUITY_DECIMALS)

    def size(self, value: float) -> str:
        """A gain or an error, rounded up, in the unit that is shown."""
        return text.error_text(value * self.scale) if value else "0"

    def heading(self) -> list[str]:
        """Lines for the table and the locks, as they were understood."""
        return [*describe_table(self.spot, self.names), *locks_of(self.spot)]

    def players(self) -> list[PlayerRow]:
        """A row for each seat."""
        rows = []
        for seat, name in enumerate(self.spot.seats):
            row = PlayerRow(
                seat=name,
                chips=text.given(self.spot.stacks[seat]),
                equity=self.equity_text(self.found.equities[seat]),
                gain=self.size(self.found.gains[seat]),
            )
            rows.append(row)
        return rows

    def footer(self) -> list[str]:
        """The lines that say what the values are."""
        return footer_of(self.spot, self.found, self.scale, self.unit)

    def conclusion(self) -> str:
        """A line that says whether the search reached its tolerance, and how near it came."""
        found = self.found
        exploitability = f"exploitability is {self.size(found.exploitability)} (error {self.size(found.error)})"
        relation = "within" if found.converged else "above"
        standing = f"{exploitability}, {relation} the tolerance of {found.tolerance * self.scale:.2g}"
        if self.interrupted:
            return f"INTERRUPTED: this is the best strategy so far under {self.spot.model_title}. Its {standing}."
        if found.converged:
            return f"SOLVED: the {standing}."
        return f"NOT SOLVED: after {found.steps:,} steps the {standing}; --steps searches for longer."


def _range_columns(found: Equilibrium) -> str:
    """A row for each decision: how often it is met, and what goes all in. Nothing if there are no decisions."""
    rows = []
    for decision, hands in found.ranges.items():
        reach = found.reach[decision]
        met = fixed_text(100 * reach, 2) if reach else "never"
        rows.append([decision, met, percent_played(found.strategy[decision]), hands])
    if not rows:
        return ""
    header = ["decision", "met %", "all in %", "range"]
    return text.columns(header, rows, left=(header.index("decision"), header.index("range")))


def _cell(solved: Solved, decision: str, hand: str) -> Cell:
    """The hand's push minus fold, or how often it goes all in if it mixes."""
    advantage = solved.found.advantages[decision][hand]
    if advantage is None:
        return Cell(NO_VALUE, COLOURS["impossible"])
    often = solved.found.strategy[decision][hand]
    decimals = solved.decimals - DECIMALS_DROPPED
    shown = mixed_cell(often) or text.signed(advantage * solved.scale, solved.error, decimals)
    return Cell(shown, COLOURS[side_played(often)])


def _grid(solved: Solved, decision: str, paint: Paint) -> list[str]:
    """The lines of one decision's grid, its title first."""
    if not solved.found.reach[decision]:
        return [f"{decision} is never met, so its hands have no values."]
    title = f"{decision}: push minus fold, or how often a mixed hand goes all in; suited hands are above the diagonal"
    cells = {hand: _cell(solved, decision, hand) for hand in CLASSES}
    return [title, *hand_grid(cells, paint)]


def equilibrium(solved: Solved, grids: Sequence[str], paint: Paint) -> str:
    """The whole report: every range, the grids of the decisions that `grids` names, and each seat's equity."""
    return text.paragraphs(
        solved.heading(),
        _range_columns(solved.found),
        *(_grid(solved, decision, paint) for decision in grids),
        text.columns(PLAYER_COLUMNS, solved.players()),
        solved.footer(),
        solved.conclusion(),
    )
