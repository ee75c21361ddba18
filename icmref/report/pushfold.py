"""The report of `icmref pushfold` for the terminal: the spot as it was understood, and a grid or some hands' trees."""

import math
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from fractions import Fraction
from functools import cached_property

from icmref.model.cards import CLASSES, cards_text
from icmref.model.equilibrium import Equilibrium
from icmref.model.plays import Play, action_phrase
from icmref.model.pushfold import HandValue, PushFold, best_range
from icmref.model.range_notation import parse_range
from icmref.model.range_text import range_size, range_text
from icmref.model.ranges import Range
from icmref.model.spot import RangeKey, Spot
from icmref.report import text, tree
from icmref.report.grid import COLOURS, DECIMALS_DROPPED, NO_VALUE, Cell, Paint, Side, hand_grid
from icmref.support.wording import fixed_text, fraction_text, printable

# A chance is a percentage to four decimals. One too small for those gets an exponent, lest it read as impossible.
_CHANCE_DECIMALS = 4
_TINY_CHANCE = 1e-6
# A split pot can leave a third of a chip, so the stacks at an ending are rounded.
_STACK_DECIMALS = 2
# Stands for a sampled figure whose interval supports no digit.
_UNKNOWN = "?"

# The spot as it was understood.


def _amounts(values: Sequence[Fraction]) -> str:
    """The amounts, as in `50 / 30 / 20`. A long list is cut short, and ends with its length."""
    listed = [text.given(value) for value in values[: text.AMOUNTS_LISTED]]
    if len(values) > text.AMOUNTS_LISTED:
        listed.append(f"... ({len(values):,})")
    return " / ".join(listed)


def _stacks_and_blinds(spot: Spot) -> str:
    stacks = [f"{seat} {text.given(stack)}" for seat, stack in zip(spot.seats, spot.stacks, strict=True)]
    blinds = [_amounts(spot.blinds)]
    if spot.ante:
        blinds.append(f"ante {text.given(spot.ante)}")
    if spot.bb_ante:
        blinds.append(f"BB ante {text.given(spot.bb_ante)}")
    return f"Stacks: {', '.join(stacks)}. Blinds: {', '.join(blinds)}."


def describe_table(spot: Spot, names: Sequence[str] = ()) -> list[str]:
    """Lines for the seats and the money, as they were understood. The first has the stacks and the blinds."""
    lines = [_stacks_and_blinds(spot)]
    if any(names):
        players = [f"{seat} {printable(name)}" for seat, name in zip(spot.seats, names, strict=False)]
        lines.append(f"Players: {', '.join(players)}.")
    if spot.payouts:
        lines.append(f"Prizes: {_amounts(spot.payouts)}.")
    if spot.other_stacks:
        lines.append(f"Other stacks: {_amounts(spot.other_stacks)}.")
    if spot.bounties:
        lines.append(f"Bounties: {_amounts(spot.bounties)}.")
    if spot.dead:
        lines.append(f"Dead: {cards_text(spot.dead)}.")
    return lines


def _key_name(spot: Spot, key: RangeKey) -> str:
    """The name of the decision or the stand-in that a range is for."""
    return key if isinstance(key, str) else spot.name(key)


def _range_with_size(hands: Range) -> str:
    return f"{range_text(hands)} ({range_size(hands)})"


def _play_text(play: Play) -> str:
    if isinstance(play, Range):
        return _range_with_size(play)
    return "; ".join(f"{action_phrase(action)} with {_range_with_size(hands)}" for action, hands in play.items())


def locks_of(spot: Spot) -> list[str]:
    """A line for each lock."""
    return [f"{_key_name(spot, key)} is locked to {_play_text(play)}" for key, play in spot.locks.items()]


def describe(spot: Spot, names: Sequence[str] = ()) -> list[str]:
    """Lines for the whole spot, as it was understood. The first has the decision, the stacks and the blinds."""
    stacks_and_blinds, *details = describe_table(spot, names)
    first = f"Decision: {spot.name(spot.decision)}. {stacks_and_blinds}"
    ranges = [f"{_key_name(spot, key)}: {_play_text(play)}" for key, play in spot.ranges.items()]
    return [first, *details, *ranges, *locks_of(spot)]


# The answer.


def footer_of(spot: Spot, found: PushFold | Equilibrium, scale: Fraction, unit: str) -> list[str]:
    """A line with the values' model, unit and accuracy, and then one for each note."""
    how = text.accuracy(found.method, found.accuracy, found.error * float(scale))
    return [f"Values are {spot.model_title} in {unit}, and are {how}.", *text.notes(found.notes)]


@dataclass(frozen=True)
class View:
    """An answer in the unit that it is shown in. Its values times `scale` are in `unit`; `names` are the players'."""

    spot: Spot
    found: PushFold
    scale: Fraction
    unit: str
    names: Sequence[str] = ()

    @cached_property
    def decimals(self) -> int:
        """The most decimals that a value is shown to. The most that the decider can end with sets them."""
        decider = self.spot.decision.seat
        largest = max(float(leaf.equities[decider]) for leaf in self.found.leaves)
        return text.decimals_for(largest * self.scale)

    @cached_property
    def error(self) -> float:
        """The error of any push or fold, in the unit that is shown."""
        return self.found.error * self.scale

    def number(self, value: Fraction | float) -> str:
        """One of the answer's values, in the unit that is shown."""
        return text.supported(value * self.scale, self.error, self.decimals)

    def _difference(self, value: HandValue, decimals: int) -> str:
        """Push minus fold, which has the error of both."""
        return text.signed(value.difference * self.scale, 2 * self.error, decimals)

    def title(self, hand: str, value: HandValue) -> str:
        """The line that heads a hand's tree, in the terminal and on the page."""
        push = self.number(value.push)
        fold = self.number(value.fold)
        return f"{hand}: push {push}, fold {fold}, difference {self._difference(value, self.decimals)}"

    def cell_text(self, value: HandValue | None) -> str:
        """A hand's push minus fold, as a grid shows it."""
        if value is None:
            return NO_VALUE
        return self._difference(value, self.decimals - DECIMALS_DROPPED)

    def side(self, value: HandValue | None) -> Side:
        """Whether the hand is a push, a fold, too close to call, or impossible."""
        if value is None:
            return "impossible"
        doubt = 2 * self.found.error  # That of the push, and that of the fold.
        if abs(float(value.difference)) <= doubt:
            return "close"
        return "push" if value.difference > 0 else "fold"

    def _hands_on(self, side: Side) -> Range:
        hands = [hand for hand, value in self.found.hands.items() if self.side(value) == side]
        return parse_range(",".join(hands))

    def conclusions(self) -> list[str]:
        """Lines for the range that the values imply, and for the hands that they leave open."""
        lines = [f"Go all in with: {_range_with_size(best_range(self.found))}"]
        close = self._hands_on("close")
        if close.weights:
            lines.append(f"Too close to call: {range_text(close)}")
        impossible = self._hands_on("impossible")
        if impossible.weights:
            lines.append(f"Cannot occur here: {range_text(impossible)}")
        return lines

    def footer(self) -> list[str]:
        """The lines that say what the values are."""
        return footer_of(self.spot, self.found, self.scale, self.unit)

    def tree_footer(self) -> list[str]:
        """The footer of a report that has trees."""
        if not self.found.sample:
            return self.footer()
        values, *notes = self.footer()
        digits = f"Each figure in a tree has the digits that its own interval supports; {_UNKNOWN} means too few deals."
        return [values, digits, *notes]


def grid(view: View, paint: Paint) -> str:
    """The report of all 169 hands: push minus fold for each, and the range that follows."""
    cells = {}
    for hand in CLASSES:
        value = view.found.hands[hand]
        cells[hand] = Cell(view.cell_text(value), COLOURS[view.side(value)])
    lines = ["Push minus fold; suited hands are above the diagonal", *hand_grid(cells, paint)]
    return text.paragraphs(describe(view.spot, view.names), lines, view.conclusions(), view.footer())


# The hands' trees.


def stack_texts(stacks: Sequence[Fraction]) -> list[str]:
    """Every seat's stack at an ending, as a tree shows it."""
    return [text.given(round(stack, _STACK_DECIMALS)) for stack in stacks]


def _percent(chance: Fraction | float) -> str:
    if 0 < chance < _TINY_CHANCE:
        return f"{float(100 * chance):.1e}"
    return fixed_text(100 * chance, _CHANCE_DECIMALS)


def _sampled_percent(chance: Fraction | float, error: float) -> str:
    """A sampled chance. One that would read as impossible or as certain, and may not be, is shown by a bound."""
    if not error:
        return _percent(chance)
    percent = 100 * float(chance)
    margin = 100 * error
    decimals = text.supported_decimals(margin, _CHANCE_DECIMALS)
    last_digit = 10.0**-decimals
    least = math.floor((percent - margin) / last_digit) * last_digit
    most = math.ceil((percent + margin) / last_digit) * last_digit
    if least <= 0 and most >= 100:
        return _UNKNOWN
    rounded = round(percent, decimals)
    if rounded == 0:
        return f"<{text.to_decimals(most, decimals)}"
    if rounded == 100:
        return f">{text.to_decimals(least, decimals)}"
    return text.to_decimals(rounded, decimals)


def _sampled_equity(view: View, equity: Fraction | float, error: float) -> str:
    """A branch's equity. A 0 that is only what its error leaves would read as a bust, so it is not shown."""
    shown = text.supported(equity * view.scale, error * view.scale, view.decimals)
    if text.is_zero(shown) and text.supported_decimals(error * view.scale, view.decimals) < view.decimals:
        return _UNKNOWN
    return shown


def figures(view: View, outcome: tree.Outcome) -> list[str]:
    """One row's chance, chance within its parent, equity and chance of busting, as text."""
    errors = outcome.errors
    if errors is None:
        equity = view.number(outcome.equity)
        return [_percent(outcome.chance), _percent(outcome.chance_given_parent), equity, _percent(outcome.bust)]
    return [
        _sampled_percent(outcome.chance, errors.chance),
        _sampled_percent(outcome.chance_given_parent, errors.chance_given_parent),
        _sampled_equity(view, outcome.equity, errors.equity),
        _sampled_percent(outcome.bust, errors.bust),
    ]


def _tree_rows(view: View, outcomes: Sequence[tree.Outcome], indent: str = "") -> Iterator[list[str]]:
    """A row for each outcome, with those of its branches indented beneath it."""
    no_stacks = ["" for _ in view.spot.seats]
    for outcome in outcomes:
        stacks = no_stacks if outcome.stacks is None else stack_texts(outcome.stacks)
        yield [indent + outcome.label, *figures(view, outcome), *stacks]
        yield from _tree_rows(view, outcome.branches, indent + "  ")


def _hand_tree(view: View, hand: str, shape: Sequence[tree.Branch]) -> str:
    """One hand's values, in fractions too where they are exact, and then its tree."""
    value = view.found.hands[hand]
    if value is None:
        return f"{hand} cannot occur at this decision: its cards are dead, or needed by those who have acted."
    lines = [view.title(hand, value)]
    if isinstance(value.push, Fraction) and isinstance(value.fold, Fraction):
        lines.append(f"push = {fraction_text(value.push * view.scale)}")
        lines.append(f"fold = {fraction_text(value.fold * view.scale)}")
    header = ["branch", "chance %", "of parent %", "equity", "bust %", *view.spot.seats]
    outcomes = tree.outcomes(view.spot, view.found, value, shape)
    lines.append(text.columns(header, _tree_rows(view, outcomes)))
    return "\n".join(lines)


def trees(view: View) -> str:
    """The report of the hands that were asked for: each one's values and outcome tree."""
    shape = tree.branches(view.spot, view.found)
    hands = [_hand_tree(view, hand, shape) for hand in view.found.hands]
    return text.paragraphs(describe(view.spot, view.names), *hands, view.tree_footer())
