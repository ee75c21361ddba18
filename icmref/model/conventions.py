"""The conventions that affect the answer to a spot, as notes. docs/conventions.md states them all."""

from collections.abc import Iterator, Sequence
from fractions import Fraction
from typing import NamedTuple

from icmref.model.betting import cap_binds, cap_in_words, is_decision
from icmref.model.lattice import lattice_of
from icmref.model.lines import COUNTED_HANDS, Line, drops_a_folded_decider
from icmref.model.models import TOURNAMENT
from icmref.model.notes import WarningNote
from icmref.model.pushfold import PushFold
from icmref.model.showdown import Places
from icmref.model.spot import DEFAULT_MAX_ALL_IN, Level, Spot
from icmref.model.table import bounty_note
from icmref.model.tree import FOLD, Decision
from icmref.support.wording import amount_text

_LEVELS_LISTED = 4


class Events(NamedTuple):
    """Whether each thing that a convention is about can happen in a hand."""

    cap: bool
    three_way_after_a_fold: bool
    tie: bool
    odd_chip: bool
    double_bust: bool

    @classmethod
    def of(
        cls, endings: Sequence[tuple[Places, Sequence[Fraction]]], *, cap: bool, three_way_after_a_fold: bool
    ) -> "Events":
        """Those of a hand with these endings, each given by its places at the showdown and the stacks afterwards."""
        after_ties = [stacks for places, stacks in endings if len(set(places)) < len(places)]
        return cls(
            cap=cap,
            three_way_after_a_fold=three_way_after_a_fold,
            tie=bool(after_ties),
            odd_chip=any(chips.denominator > 1 for stacks in after_ties for chips in stacks),
            double_bust=any(sum(not chips for chips in stacks) > 1 for _, stacks in endings),
        )


def _on_cards(spot: Spot, events: Events) -> Iterator[str]:
    if len(spot.stacks) == 2:
        return
    if spot.card_removal == "full":
        yield "card removal is full: folded ranges count too"
        return
    if spot.is_push_fold:
        yield "card removal is active: the deciding hand and all-in hands count, and other folded hands do not"
    else:
        yield "card removal is active: the deciding hand counts, and another from when it enters the pot"
    if events.three_way_after_a_fold:
        yield "after a fold, the folded hand stops counting at the third all-in, since at most three count at once"


def _on_betting(spot: Spot, events: Events) -> Iterator[str]:
    if events.cap:
        yield f"{cap_in_words(spot)}; later seats fold, even with nothing to call"
    if spot.forced:
        yield f"posting puts {' and '.join(spot.seats[seat] for seat in spot.forced)} all in, with any hand"
    if spot.bb_ante and spot.stacks[-1] < spot.bb_ante + spot.blinds[1]:
        yield f"the big blind cannot cover both blind and ante, and posts the {spot.bb_ante_order}"


def _on_pots(spot: Spot, events: Events) -> Iterator[str]:
    if any(spot.bounties):
        yield bounty_note(spot.progressive) if spot.payouts else "bounties count for nothing in chip EV"
    if spot.odd_chip == "split" and events.odd_chip:
        yield "odd chips are split exactly"
    if spot.odd_chip == "whole" and events.tie:
        yield "odd chips go one each to the first winners left of the button, pot by pot"
    last_two_prizes = spot.payouts[spot.players - 2 : spot.players]
    if events.double_bust and any(last_two_prizes):
        yield "of those who bust together, the larger starting stack finishes higher; equal ones share"


def _level_text(spot: Spot, level: Level) -> str:
    blinds = f"{amount_text(level.small)}/{amount_text(level.big)}"
    if not level.ante:
        return blinds
    return f"{blinds} with {'a big-blind ante' if spot.bb_ante else 'an ante'} of {amount_text(level.ante)}"


def _on_lattice(spot: Spot) -> str:
    lattice = lattice_of(spot)
    why = ", which the limit on states makes coarser than the small blind" if lattice.is_coarse else ""
    unit = f"{float(lattice.unit):,.6g} {'chip' if lattice.unit == 1 else 'chips'}{why}"
    return f"the tournament is solved at {lattice.states:,} states with a unit of {unit}; other stacks are interpolated"


def on_further_hands(spot: Spot, with_the_lattice: bool = True) -> Iterator[str]:
    """The notes on the hands that the spot's model plays after this one."""
    if spot.every_hand and not spot.valuation.has_depth:
        yield f"every_hand is a setting of FGS, so it is not used under {spot.model_title}"
    if not spot.has_further_hands:
        if spot.levels:
            yield f"no further hand is played under {spot.model_title}, so the levels are not used"
        return
    blinds = "the blinds stay the same"
    if spot.levels:
        played = spot.levels[: spot.depth or None]
        posts = [_level_text(spot, level) for level in played]
        if len(posts) > _LEVELS_LISTED:
            posts = [posts[0], f"{len(posts) - 2} other levels", posts[-1]]
        blinds = f"the blinds are {', then '.join(posts)}"
    yield f"in each further hand the big blind moves to the next seat with chips, and {blinds}"
    if not spot.is_push_fold or min(spot.cap, len(spot.stacks)) > DEFAULT_MAX_ALL_IN:
        yield f"the further hands are pure push/fold, with at most {spot.further_cap} all in"
    if spot.valuation is TOURNAMENT and with_the_lattice:
        yield _on_lattice(spot)
    if spot.valuation.has_depth and not spot.solves_every_hand:
        yield "the likely further hands are solved closely and the others roughly; --every-hand solves all in full"
    if len(spot.stacks) > 2:
        doubt = "another equilibrium of theirs could give other values"
        yield f"the error covers the further hands' exploitability; {doubt}"


def _on_prizes(spot: Spot) -> Iterator[str]:
    if any(spot.payouts[spot.players :]):
        yield f"the prizes after place {spot.players:,} count as paid out"
    if list(spot.payouts) != sorted(spot.payouts, reverse=True):
        yield WarningNote("a lower place pays more than a higher one; prizes are taken by position")


def _is_unused(spot: Spot, key: object) -> bool:
    """Whether a range is for a decision that the tree lacks, and so may be misspelt.

    A plain one of push/fold is passed over, since one set of ranges may serve tables of several shapes.
    """
    if not isinstance(key, Decision):
        return False
    is_plain = len(key.bets) < DEFAULT_MAX_ALL_IN and all(bet.total is None for bet in key.bets)
    return not (is_plain and spot.is_push_fold) and not is_decision(spot, key)


def _on_unused_ranges(spot: Spot) -> Iterator[str]:
    for key in spot.ranges:
        if _is_unused(spot, key):
            yield WarningNote(f'there is no decision "{spot.name(key)}" in this tree, so its range is not used')


def conventions(spot: Spot, events: Events) -> list[str]:
    """The notes for a hand in which these things can happen."""
    on_ranges = dict.fromkeys(note for hands in spot.given_ranges for note in hands.notes)
    return [
        *_on_cards(spot, events),
        *_on_betting(spot, events),
        *_on_pots(spot, events),
        *on_further_hands(spot),
        *_on_prizes(spot),
        *on_ranges,
        *_on_unused_ranges(spot),
        *spot.source_notes,
    ]


def tournament_notes(spot: Spot) -> list[str]:
    """The notes for all states of the tournament that follows the spot, whatever the spot's own stacks."""
    events = Events(cap=False, three_way_after_a_fold=False, tie=True, odd_chip=True, double_bust=len(spot.stacks) > 2)
    on_posting = f"a big blind who cannot cover both blind and ante posts the {spot.bb_ante_order}"
    return [
        *_on_cards(spot, events),
        *([on_posting] if spot.bb_ante else []),
        *_on_pots(spot, events),
        *on_further_hands(spot),
        *_on_prizes(spot),
        *spot.source_notes,
    ]


def _on_flops(found: PushFold) -> Iterator[str]:
    """How often each action leads to a flop that is checked down: the least and the most over the hands."""
    how_often = []
    for action in found.actions:
        flops = [at for at, leaf in enumerate(found.leaves) if leaf.checked_down and leaf.action == action]
        chances = [sum(float(value.chances[at]) for at in flops) for value in found.hands.values() if value]
        if any(chances):
            about, decimals = ("about ", 0) if found.sample else ("", 1)
            span = dict.fromkeys(f"{chance:.{decimals}%}" for chance in (min(chances), max(chances)))
            how_often.append(f"{about}{' to '.join(span)} of the time after {action}")
    if how_often:
        yield f"a hand that reaches a flop with chips behind is checked down: {', '.join(how_often)}"


def decision_notes(spot: Spot, lines: Sequence[Line], found: PushFold) -> list[str]:
    """The notes for the spot's decision, from which play goes on by these lines to this answer."""
    drops_the_decider = drops_a_folded_decider(spot) and any(
        line.action == FOLD and len({*line.end.entered} - {spot.decision.seat}) == COUNTED_HANDS for line in lines
    )
    events = Events.of(
        [(leaf.places, leaf.stacks) for leaf in found.leaves],
        cap=any(cap_binds(spot, line.end.entered) for line in lines),
        three_way_after_a_fold=drops_the_decider,
    )
    return [*conventions(spot, events), *_on_flops(found)]
