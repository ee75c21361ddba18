"""The answer to a push/fold spot, and the hands that it is asked for."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from fractions import Fraction
from typing import NamedTuple

from icmref.model.answer import Accuracy
from icmref.model.cards import CLASS_COMBOS, CLASSES, cards_text
from icmref.model.lines import Line
from icmref.model.notes import WarningNote
from icmref.model.range_text import range_text
from icmref.model.ranges import Range, parse_range
from icmref.model.showdown import Places
from icmref.model.spot import MAX_ALL_IN, Spot
from icmref.model.table import bounty_note
from icmref.support.errors import InputError
from icmref.support.wording import quote

UNITS = {"money": "money", "percent": "percent of the pool", "chips": "chips", "bb": "big blinds"}
NO_HAND = "this decision cannot arise: the ranges of those who have acted cannot be dealt together"


@dataclass(frozen=True)
class Leaf:
    """One ending: who was all in, their places at the showdown, and every seat's stack and equity afterwards."""

    push: bool
    all_in: tuple[int, ...]
    places: Places
    stacks: Sequence[Fraction]
    equities: Sequence[Fraction | float]


@dataclass(frozen=True)
class HandValue:
    """What one hand is worth if it goes all in and if it folds. `chances[i]` is that of leaf i, given its action."""

    push: Fraction | float
    fold: Fraction | float
    chances: Sequence[Fraction | float]

    @property
    def difference(self) -> Fraction | float:
        return self.push - self.fold


@dataclass(frozen=True)
class PushFold:
    """Values in the payouts' unit, or in chips. A hand that cannot occur at the decision maps to None.

    `error` is absolute, on any push or fold value.
    """

    hands: Mapping[str, HandValue | None]
    leaves: Sequence[Leaf]
    method: str
    accuracy: Accuracy
    error: float
    notes: Sequence[str]


def in_unit(spot: Spot, unit: str | None) -> tuple[Spot, Fraction, str]:
    """The spot to solve for this unit, what to multiply its values by, and the unit's name. Chips mean chip EV."""
    unit = unit or ("money" if spot.payouts else "chips")
    if unit not in UNITS:
        raise InputError(f"the unit must be one of {', '.join(UNITS)}")
    if unit in ("chips", "bb"):
        if spot.payouts and spot.model != "icm":
            raise InputError(f"values in {UNITS[unit]} are chip EV, and the model is {spot.model}")
        in_chips = spot if spot.model == "fgs" else spot.under("chips")
        return in_chips, 1 / spot.blinds[1] if unit == "bb" else Fraction(1), UNITS[unit]
    if not spot.payouts:
        raise InputError(f"values in {UNITS[unit]} need payouts, and a model other than chips")
    return spot, 100 / spot.pool if unit == "percent" else Fraction(1), UNITS[unit]


def best_range(found: PushFold) -> Range:
    """The hands that are known to gain by going all in."""
    gaining = [name for name, value in found.hands.items() if value and value.difference > 2 * found.error]
    return parse_range(",".join(gaining))


def parse_hands(hands: object) -> dict[str, Range]:
    """Classes such as `AKs` and combos such as `AsKh`, by name. A range stands for its hands, and None for all 169."""
    if hands is None:
        return {name: Range.of(CLASS_COMBOS[name]) for name in CLASSES}
    hands = [hands] if isinstance(hands, str) else hands
    if not isinstance(hands, list | tuple) or not hands:
        raise InputError('hands must be a list, such as ["AA", "AsKh"]')
    found = {}
    for text in hands:
        asked = parse_range(text, "a hand")
        if not asked.weights or set(asked.weights.values()) != {asked.scale}:
            raise InputError(f"{quote(text)} is not a hand or a plain range of hands")
        if len(asked.weights) == 1:
            # Named as it was asked, so that the caller finds it.
            name = range_text(asked)
            found[text if text == name[2:] + name[:2] else name] = asked
            continue
        for name, combos in CLASS_COMBOS.items():
            held = [combo for combo in combos if combo in asked.weights]
            found |= {name: Range.of(held)} if held == combos else {cards_text(one): Range.of([one]) for one in held}
    return found


def notes(spot: Spot, lines: Sequence[Line], leaves: Sequence[Leaf]) -> list[str]:
    """The conventions that affect the answer at this spot's decision."""
    capped = any(len(line.all_in) == spot.max_all_in and line.steps and not line.steps[-1].all_in for line in lines)
    three_after_fold = any(not line.push and len(line.all_in) == MAX_ALL_IN for line in lines)
    ties = [leaf for leaf in leaves if len(set(leaf.places)) < len(leaf.places)]
    odd_chips = any(chips.denominator > 1 for leaf in ties for chips in leaf.stacks)
    double_bust = any(sum(not stack for stack in leaf.stacks) > 1 for leaf in leaves)
    return conventions(spot, Met(capped, three_after_fold, bool(ties), odd_chips, double_bust))


class Met(NamedTuple):
    """What can happen in a hand."""

    cap: bool
    three_way_after_a_fold: bool
    tie: bool
    odd_chip: bool
    double_bust: bool


def conventions(spot: Spot, met: Met) -> list[str]:
    """Those that affect a hand in which these things can happen."""
    seats, players = len(spot.stacks), spot.players
    active = spot.card_removal == "active"
    short = spot.bb_ante and spot.stacks[-1] < spot.bb_ante + spot.blinds[1]
    holds = {
        "card removal is active: the deciding hand and all-in hands count, and other folded hands do not": (
            active and seats > 2
        ),
        "card removal is full: folded ranges count too": not active and seats > 2,
        "after a fold, the folded hand stops counting at the third all-in, since at most three count at once": (
            active and met.three_way_after_a_fold
        ),
        f"at most {spot.max_all_in} players are all in at once; later seats fold, even with nothing to call": met.cap,
        f"posting puts {' and '.join(spot.seats[seat] for seat in spot.forced)} all in, with any hand": spot.forced,
        f"the big blind cannot cover both blind and ante, and posts the {spot.bb_ante_order}": short,
        bounty_note(spot.progressive): any(spot.bounties) and spot.payouts,
        "bounties count for nothing in chip EV": any(spot.bounties) and not spot.payouts,
        "odd chips are split exactly": spot.odd_chip == "split" and met.odd_chip,
        "odd chips go one each to the first winners left of the button, pot by pot": (
            spot.odd_chip == "whole" and met.tie
        ),
        "of those who bust together, the larger starting stack finishes higher; equal ones share": (
            any(spot.payouts[players - 2 : players]) and met.double_bust
        ),
        "in each further hand the big blind moves to the next seat with chips, and the blinds stay the same": (
            spot.depth
        ),
        "the error covers the further hands' exploitability; another equilibrium of theirs could give other values": (
            spot.depth and seats > 2
        ),
        f"the prizes after place {players:,} count as paid out": any(spot.payouts[players:]),
        WarningNote("a lower place pays more than a higher one; prizes are taken by position"): (
            list(spot.payouts) != sorted(spot.payouts, reverse=True)
        ),
    }
    of_ranges = [note for hands in spot.given_ranges for note in hands.notes]
    return [note for note, applies in holds.items() if applies] + list(dict.fromkeys(of_ranges))
