"""The report of `icmref nash` for the terminal."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from fractions import Fraction
from functools import cached_property
from typing import NamedTuple

from icmref.model.betting import actions_before
from icmref.model.cards import CLASSES, COMBOS
from icmref.model.equilibrium import SHOWN_DECIMALS, USUALLY, Equilibrium, shown_range
from icmref.model.played import TRACE, Played
from icmref.model.plays import action_phrase
from icmref.model.range_text import range_text
from icmref.model.spot import Spot
from icmref.model.strategy import is_sampled
from icmref.report import text
from icmref.report.chart import chart as chart  # The command's other report.
from icmref.report.grid import COLOURS, DECIMALS_DROPPED, NO_VALUE, Cell, Paint, Side, hand_grid
from icmref.report.played import GRID_TITLE, PlayedView
from icmref.report.spot import describe_table, locks_of
from icmref.report.view import footer_of
from icmref.support.wording import counted, fixed_text

# A seat's equity is read beside its gain, which is tiny, so it gets more decimals than other values.
_EXTRA_EQUITY_DECIMALS = 2
# A tree may have hundreds of decisions, so its report leaves out those that are met in under this share of hands.
RARELY = 0.005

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

    `spot` is as `whole_game` gives it, `names` are the players', and `interrupted` says that Ctrl-C ended the search.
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

    @property
    def is_counted_push_fold(self) -> bool:
        """Whether the game is pure push/fold on the exact tables, which is small enough to be shown whole."""
        return self.spot.is_push_fold and not is_sampled(self.spot)

    @property
    def own_decision(self) -> str:
        """The name of the decision that the spot asks about."""
        return self.spot.name(self.spot.decision)

    def worth_listing(self) -> list[str]:
        """The decisions that a report lists by default: all in a small game, else its own and the usual ones."""
        reach = self.found.reach
        if self.is_counted_push_fold:
            return list(reach)
        return [name for name, often in reach.items() if often >= RARELY or name == self.own_decision]

    def at(self, decision: str) -> PlayedView:
        """The play at the decision with this name."""
        return PlayedView(Played(self.spot, self.found, decision), self.scale, self.decimals)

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

    def certificate(self) -> list[str]:
        """Under the solved tournament, a line with the most that a player gains over all of its hands."""
        most = self.found.tournament_exploitability
        if most is None:
            return []
        limits = ", with the locks held in this one" if self.spot.locks else ""
        if not self.spot.is_push_fold:
            limits += ", where later hands are push/fold"
        return [
            f"Tournament exploitability: {self.size(most)}. On the lattice, no player gains more by deviating in this "
            f"hand and all that follow{limits}."
        ]

    def footer(self) -> list[str]:
        """The lines that say what the values are."""
        return footer_of(self.spot, self.found, self.scale, self.unit)

    def _standing(self, with_error: bool = True) -> str:
        """The exploitability beside the tolerance, as the end of a sentence."""
        found = self.found
        least, most = found.interval or (found.exploitability, found.exploitability)
        figure = self.size(found.exploitability)
        if found.interval:
            span = f"{text.rounded_down(least * self.scale, 2)} to {text.rounded_up(most * self.scale, 2)}"
            figure += f" ({span} at 99.9% confidence, as audited on fresh deals)"
        elif with_error:
            figure += f" (error {self.size(found.error)})"
        if most <= found.tolerance:
            relation = "within"
        elif least > found.tolerance:
            relation = "above"
        else:
            relation = "not known to be within"
        standing = f"exploitability is {figure}, {relation} the tolerance of {found.tolerance * self.scale:.2g}"
        if most <= found.tolerance and not found.is_within_hand_bound:
            standing += ", but a single hand may give up more than its own bound"
        return standing

    def conclusion(self) -> str:
        """A line that says whether the search reached its tolerance, and how near it came."""
        found = self.found
        if self.interrupted:
            model = self.spot.model_title
            return f"INTERRUPTED: this is the best strategy so far under {model}. Its {self._standing()}."
        if not found.converged:
            way_out = "try another --seed, or a wider --tolerance" if found.interval else "--steps searches for longer"
            return f"NOT SOLVED: after {found.steps:,} steps the {self._standing()}; {way_out}."
        if self.spot.valuation.slow and found.error > found.tolerance:
            return (
                f"SOLVED for the model's estimated values only: with those, the {self._standing(with_error=False)}. "
                f"Their error of {self.size(found.error)} is above it, so the true exploitability may be too."
            )
        return f"SOLVED: the {self._standing()}."


def met_text(reach: float) -> str:
    """How often a decision is met, as a percentage."""
    return fixed_text(100 * reach, 2) if reach else "never"


def _range_columns(found: Equilibrium, listed: Sequence[str]) -> str:
    """A row for each of these decisions: how often it is met, and what goes all in. Nothing if there are none."""
    rows = []
    for decision in listed:
        pushes = found.strategy[decision]
        rows.append(
            [decision, met_text(found.reach[decision]), percent_played(pushes), range_text(shown_range(pushes))]
        )
    if not rows:
        return ""
    header = ["decision", "met %", "all in %", "range"]
    return text.columns(header, rows, left=(header.index("decision"), header.index("range")))


def _action_columns(solved: Solved, listed: Sequence[str]) -> str:
    """A row for each action at each of these decisions of a tree. Nothing if there are none."""
    rows = []
    for decision in listed:
        first, *others = solved.at(decision).rows()
        rows.append([decision, met_text(solved.found.reach[decision]), *first])
        rows += [["", "", *row] for row in others]
    if not rows:
        return ""
    header = ["decision", "met %", "action", "share %", "range"]
    return text.columns(header, rows, left=[header.index(title) for title in ("decision", "action", "range")])


def _left_out(found: Equilibrium, listed: Sequence[str]) -> str:
    """A line on the decisions that are not listed, if there are any."""
    count = len(found.reach) - len(listed)
    if not count:
        return ""
    return (
        f"Left out: {counted(count, 'decision')} of {len(found.reach):,}, each met in under {RARELY:.1%} of hands. "
        "--all lists them, and --decision NAME shows one."
    )


def _cell(solved: Solved, decision: str, hand: str) -> Cell:
    """The hand's push minus fold, or how often it goes all in if it mixes."""
    advantage = solved.found.advantages[decision][hand]
    if advantage is None:
        return Cell(NO_VALUE, COLOURS["impossible"])
    often = solved.found.strategy[decision][hand]
    decimals = solved.decimals - DECIMALS_DROPPED
    error = Played(solved.spot, solved.found, decision).error * solved.scale
    shown = mixed_cell(often) or text.signed(advantage * solved.scale, error, decimals)
    return Cell(shown, COLOURS[side_played(often)])


def _how_to_meet(solved: Solved, decision: str) -> list[str]:
    """A line with the lock that would bring play towards a decision of a tree, if a bet before it is never made."""
    spot = solved.spot
    if spot.is_push_fold:
        return []
    for earlier, action in actions_before(spot, spot.parse_decision(decision)):
        name = spot.name(earlier)
        frequencies = solved.found.actions.get(name, {}).get(action)
        if frequencies is not None and max(frequencies.values()) < TRACE:
            return [f'No hand {action_phrase(action)} at {name}; to say which do, pass --lock "{name} to {action}=…".']
    return []


def _grid(solved: Solved, decision: str, paint: Paint) -> list[str]:
    """The lines of one decision's grid, its title first."""
    if not solved.found.reach[decision]:
        return [f"{decision} is never met, so its hands have no values.", *_how_to_meet(solved, decision)]
    if not solved.spot.is_push_fold:
        view = solved.at(decision)
        by_action = {hand: Cell(view.cell(hand), COLOURS[view.side(hand)]) for hand in CLASSES}
        return [
            f"{decision}: {GRID_TITLE}; suited hands are above the diagonal",
            *hand_grid(by_action, paint),
            view.legend(),
        ]
    title = f"{decision}: push minus fold, or how often a mixed hand goes all in; suited hands are above the diagonal"
    cells = {hand: _cell(solved, decision, hand) for hand in CLASSES}
    return [title, *hand_grid(cells, paint)]


def equilibrium(
    solved: Solved, grids: Sequence[str], paint: Paint, listed: Sequence[str] | None = None, trees: Sequence[str] = ()
) -> str:
    """The whole report: the ranges of the `listed` decisions, the grids of those in `grids`, and each seat's equity.

    `trees` are paragraphs on single hands, which follow the grids.
    """
    if listed is None:
        listed = solved.worth_listing()
    return text.paragraphs(
        solved.heading(),
        _range_columns(solved.found, listed) if solved.spot.is_push_fold else _action_columns(solved, listed),
        _left_out(solved.found, listed),
        *(_grid(solved, decision, paint) for decision in grids),
        *trees,
        text.columns(PLAYER_COLUMNS, solved.players()),
        solved.certificate(),
        solved.footer(),
        solved.conclusion(),
    )
