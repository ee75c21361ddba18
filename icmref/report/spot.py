"""A spot in words, as it was understood: the seats, the money and the ranges."""

from collections.abc import Sequence
from fractions import Fraction

from icmref.model.cards import cards_text
from icmref.model.plays import Play, action_phrase
from icmref.model.range_text import range_size, range_text
from icmref.model.ranges import Range
from icmref.model.spot import RangeKey, Spot
from icmref.report import text
from icmref.support.wording import printable


def amounts_text(values: Sequence[Fraction]) -> str:
    """The amounts, as in `50 / 30 / 20`. A long list is cut short, and ends with its length."""
    listed = [text.given(value) for value in values[: text.AMOUNTS_LISTED]]
    if len(values) > text.AMOUNTS_LISTED:
        listed.append(f"... ({len(values):,})")
    return " / ".join(listed)


def blinds_text(spot: Spot) -> str:
    """The blinds and any ante, as in `100 / 200, ante 25`."""
    blinds = [amounts_text(spot.blinds)]
    if spot.ante:
        blinds.append(f"ante {text.given(spot.ante)}")
    if spot.bb_ante:
        blinds.append(f"BB ante {text.given(spot.bb_ante)}")
    return ", ".join(blinds)


def _stacks_and_blinds(spot: Spot) -> str:
    stacks = [f"{seat} {text.given(stack)}" for seat, stack in zip(spot.seats, spot.stacks, strict=True)]
    return f"Stacks: {', '.join(stacks)}. Blinds: {blinds_text(spot)}."


def _offered(spot: Spot) -> list[str]:
    """A line for the actions that `raises` and `calls` offer at every decision, if they offer any."""
    offers = []
    for number, sizes in enumerate(spot.raises, 1):
        multiples = " or ".join(text.given(size) for size in sizes)
        offers.append(f"raise {number} to {multiples} times the {'big blind' if number == 1 else 'bet'}")
    if spot.calls:
        offers.append("limps and calls")
    return [f"Offered beside a push: {'; '.join(offers)}."] if offers else []


def describe_table(spot: Spot, names: Sequence[str] = ()) -> list[str]:
    """Lines for the seats and the money, as they were understood. The first has the stacks and the blinds."""
    lines = [_stacks_and_blinds(spot)]
    if any(names):
        players = [f"{seat} {printable(name)}" for seat, name in zip(spot.seats, names, strict=False)]
        lines.append(f"Players: {', '.join(players)}.")
    if spot.payouts:
        lines.append(f"Prizes: {amounts_text(spot.payouts)}.")
    if spot.other_stacks:
        lines.append(f"Other stacks: {amounts_text(spot.other_stacks)}.")
    if spot.bounties:
        lines.append(f"Bounties: {amounts_text(spot.bounties)}.")
    if spot.dead:
        lines.append(f"Dead: {cards_text(spot.dead)}.")
    return [*lines, *_offered(spot)]


def _key_name(spot: Spot, key: RangeKey) -> str:
    """The name of the decision or the stand-in that a range is for."""
    return key if isinstance(key, str) else spot.name(key)


def range_with_size(hands: Range) -> str:
    """The range, and how many combos it holds."""
    return f"{range_text(hands)} ({range_size(hands)})"


def _play_text(play: Play) -> str:
    if isinstance(play, Range):
        return range_with_size(play)
    return "; ".join(f"{action_phrase(action)} with {range_with_size(hands)}" for action, hands in play.items())


def locks_of(spot: Spot) -> list[str]:
    """A line for each lock."""
    return [f"{_key_name(spot, key)} is locked to {_play_text(play)}" for key, play in spot.locks.items()]


def describe(spot: Spot, names: Sequence[str] = ()) -> list[str]:
    """Lines for the whole spot, as it was understood. The first has the decision, the stacks and the blinds."""
    stacks_and_blinds, *details = describe_table(spot, names)
    first = f"Decision: {spot.name(spot.decision)}. {stacks_and_blinds}"
    ranges = [f"{_key_name(spot, key)}: {_play_text(play)}" for key, play in spot.ranges.items()]
    return [first, *details, *ranges, *locks_of(spot)]
