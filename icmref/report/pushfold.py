"""The report of `icmref pushfold` for the terminal."""

import math
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from fractions import Fraction
from functools import cached_property
from typing import Any

from icmref.model.cards import CLASSES, RANKS, cards_text
from icmref.model.pushfold import HandValue, PushFold, best_range
from icmref.model.range_notation import parse_range
from icmref.model.range_text import range_size, range_text
from icmref.model.ranges import Range
from icmref.model.spot import Spot
from icmref.model.tree import Decision
from icmref.report import text, tree
from icmref.support.wording import fixed_text, fraction_text, printable

# Puts a colour's name on some text.
Paint = Callable[[str, str], str]

_LISTED = 12


def describe_table(spot: Spot, names: Sequence[str] = ()) -> list[str]:
    """The seats and the money, as they were understood."""

    def some(values: Sequence[Fraction]) -> str:
        return " / ".join(map(text.given, values[:_LISTED])) + (f" / ... ({len(values):,})" if values[_LISTED:] else "")

    stacks = ", ".join(f"{seat} {text.given(stack)}" for seat, stack in zip(spot.seats, spot.stacks, strict=True))
    antes = [f"{name} {text.given(ante)}" for name, ante in (("ante", spot.ante), ("BB ante", spot.bb_ante)) if ante]
    players = [f"{seat} {printable(name)}" for seat, name in zip(spot.seats, names, strict=False)]
    lists = {"Prizes": spot.payouts, "Other stacks": spot.other_stacks, "Bounties": spot.bounties}
    return [
        f"Stacks: {stacks}. Blinds: {', '.join([some(spot.blinds), *antes])}.",
        *([f"Players: {', '.join(players)}."] if any(names) else []),
        *(f"{name}: {some(values)}." for name, values in lists.items() if values),
        *([f"Dead: {cards_text(spot.dead)}."] if spot.dead else []),
    ]


def _ranges_of(spot: Spot, ranges: Mapping[Decision | str, Range], verb: str = ":") -> list[str]:
    return [
        f"{key if isinstance(key, str) else spot.name(key)}{verb} {range_text(hands)} ({range_size(hands)})"
        for key, hands in ranges.items()
    ]


def locks_of(spot: Spot) -> list[str]:
    """A line for each lock."""
    return _ranges_of(spot, spot.locks, " is locked to")


def describe(spot: Spot, names: Sequence[str] = ()) -> list[str]:
    """The spot as it was understood."""
    first, *rest = describe_table(spot, names)
    ranges = _ranges_of(spot, spot.ranges) + locks_of(spot)
    return [f"Decision: {spot.name(spot.decision)}. {first}", *rest, *ranges]


@dataclass(frozen=True)
class View:
    """An answer in the unit that it is shown in."""

    spot: Spot
    found: PushFold
    scale: Fraction
    unit: str
    names: Sequence[str] = ()

    @cached_property
    def decimals(self) -> int:
        """For values. The grid shows two fewer."""
        largest = max(float(leaf.equities[self.spot.decision[0]]) for leaf in self.found.leaves) * self.scale
        return max(2, 5 - math.floor(math.log10(largest))) if largest else 2

    def number(self, value: Any, decimals: int | None = None) -> str:
        return fixed_text(value * self.scale, self.decimals if decimals is None else decimals, grouped=True)

    def signed(self, value: Any, decimals: int | None = None) -> str:
        return ("-" if value < 0 else "+") + self.number(abs(value), decimals)

    def side(self, value: HandValue | None) -> str:
        """Whether the hand is a push, a fold, too close to call, or impossible."""
        if value is None:
            return "impossible"
        return (
            "close"
            if abs(float(value.difference)) <= 2 * self.found.error
            else "push"
            if value.difference > 0
            else "fold"
        )

    def conclusions(self) -> list[str]:
        """The range that the values imply."""
        best, lines = best_range(self.found), []
        for side, words in (("close", "Too close to call"), ("impossible", "Cannot occur here")):
            if names := [name for name, value in self.found.hands.items() if self.side(value) == side]:
                lines.append(f"{words}: {range_text(parse_range(','.join(names)))}")
        return [f"Go all in with: {range_text(best)} ({range_size(best)})", *lines]

    def footer(self) -> list[str]:
        how = text.accuracy(self.found.method, self.found.accuracy, self.found.error * float(self.scale))
        return [f"Values are {self.spot.model_title} in {self.unit}, and are {how}.", *text.notes(self.found.notes)]


def hand_grid(cells: Sequence[tuple[str, str]], paint: Paint) -> list[str]:
    """The usual 13 by 13 layout, from each class's text and colour."""
    width = max(len(cell) for cell, _ in cells)
    painted = [paint(cell.rjust(width), colour) for cell, colour in cells]
    return [
        " ".join([" ", *(rank.rjust(width) for rank in reversed(RANKS))]),
        *(" ".join([rank, *painted[13 * row : 13 * row + 13]]) for row, rank in enumerate(reversed(RANKS))),
    ]


def grid(view: View, paint: Paint) -> str:
    """Push minus fold for all 169 hands."""
    colours = {"push": "green", "fold": "red", "close": "yellow", "impossible": "white"}
    cells = [
        (view.signed(value.difference, view.decimals - 2) if value else "n/a", colours[view.side(value)])
        for value in map(view.found.hands.__getitem__, CLASSES)
    ]
    lines = ["Push minus fold; suited hands are above the diagonal", *hand_grid(cells, paint)]
    return text.paragraphs(describe(view.spot, view.names), lines, view.conclusions(), view.footer())


def _chance(value: Any) -> str:
    return f"{float(100 * value):.1e}" if 0 < value < 1e-6 else fixed_text(100 * value, 4)


def _rows(view: View, branches: Sequence[dict[str, Any]], depth: int = 0) -> Iterator[list[str]]:
    for branch in branches:
        stacks = [text.given(round(stack, 2)) for stack in branch["stacks"] or ()] or [""] * len(view.spot.stacks)
        chances = [_chance(branch[key]) for key in ("chance", "chance_given_parent")]
        yield [
            "  " * depth + branch["label"],
            *chances,
            view.number(branch["equity"]),
            _chance(branch["bust"]),
            *stacks,
        ]
        yield from _rows(view, branch["branches"], depth + 1)


def trees(view: View) -> str:
    """Each hand's values and outcome tree."""
    parts, shape = [], tree.branches(view.spot, view.found)
    for name, value in view.found.hands.items():
        if value is None:
            parts.append(
                f"{name} cannot occur at this decision: its cards are dead, or needed by those who have acted."
            )
            continue
        lines = [
            f"{name}: push {view.number(value.push)}, fold {view.number(value.fold)}, "
            f"difference {view.signed(value.difference)}"
        ]
        if isinstance(value.push, Fraction) and isinstance(value.fold, Fraction):
            lines += [
                f"push = {fraction_text(value.push * view.scale)}",
                f"fold = {fraction_text(value.fold * view.scale)}",
            ]
        rows = _rows(view, list(tree.for_hand(view.spot, view.found, value, shape)))
        header = ["branch", "chance %", "of parent %", "equity", "bust %", *view.spot.seats]
        parts.append("\n".join([*lines, text.columns(header, rows)]))
    return text.paragraphs(describe(view.spot, view.names), *parts, view.footer())
