"""A push/fold spot: the seats, what they post, the decision in question and everyone's ranges."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field, replace
from fractions import Fraction
from functools import cached_property
from typing import Any

from icmref.model.cards import DECK, parse_cards
from icmref.model.fields import fields
from icmref.model.numbers import amount, amounts, whole
from icmref.model.ranges import Range, parse_range
from icmref.model.table import parse_bounties, parse_progressive
from icmref.support.errors import InputError, UnsupportedError
from icmref.support.limits import MAX_PLAYERS
from icmref.support.wording import quote

MAX_SEATS = 10
MAX_ALL_IN = 3
# The ranges that stand in for decisions without one of their own, by how many players are already all in.
DEFAULT_RANGES = ("open", "call", "overcall")
# How the stacks after a hand are valued, and what each model is called in a report.
MODELS = {
    "chips": "chip EV",
    "icm": "ICM",
    "weitzman": "Malmuth-Weitzman",
    "weitzman-shared": "shared Malmuth-Weitzman",
    "ruin": "gambler's ruin",
    "fgs": "FGS",
}
MAX_DEPTH = 20

_LATE_SEATS = ("LJ", "HJ", "CO", "BTN", "SB", "BB")
_EARLY_SEATS = ("UTG", "UTG+1", "UTG+2", "UTG+3")
_ALIASES = {"BU": "BTN", "BUTTON": "BTN"}
_CHOICES = {
    "bb_ante_order": ("blind first", "ante first"),
    "odd_chip": ("split", "whole"),
    "card_removal": ("active", "full"),
}
OPTIONAL_KEYS = (
    "ante",
    "bb_ante",
    "payouts",
    "other_stacks",
    "decision",
    "ranges",
    "locks",
    "model",
    "depth",
    "dead",
    "max_all_in",
    "bounties",
    "progressive",
    "version",
    *_CHOICES,
)

# A seat, and the earlier seats that chose to go all in.
Decision = tuple[int, tuple[int, ...]]


@dataclass(frozen=True)
class Spot:
    """Stacks are in acting order and before posting, the big blind last. Without payouts, values are chips."""

    stacks: tuple[Fraction, ...]
    blinds: tuple[Fraction, ...]
    ante: Fraction = Fraction(0)
    bb_ante: Fraction = Fraction(0)
    payouts: tuple[Fraction, ...] = ()
    other_stacks: tuple[Fraction, ...] = ()
    bounties: tuple[Fraction, ...] = ()  # For the seats, and then the other tables.
    progressive: Fraction = Fraction(0)
    dead: tuple[int, ...] = ()
    max_all_in: int = MAX_ALL_IN
    bb_ante_order: str = "blind first"
    odd_chip: str = "split"
    card_removal: str = "active"
    decision: Decision = (0, ())
    ranges: Mapping[Decision | str, Range] = field(default_factory=dict, hash=False)
    locks: Mapping[Decision | str, Range] = field(default_factory=dict, hash=False)
    model: str = "icm"
    depth: int = 0  # The further hands that the model "fgs" plays.

    @cached_property
    def seats(self) -> tuple[str, ...]:
        """The seats' names."""
        count = len(self.stacks)
        return _EARLY_SEATS[: max(0, count - len(_LATE_SEATS))] + _LATE_SEATS[-count:]

    @cached_property
    def dead_ante(self) -> Fraction:
        """The big blind's ante as paid. It is no part of their bet, and any player in the hand can win all of it."""
        spare = self.stacks[-1] - (self.blinds[1] if self.bb_ante_order == "blind first" else 0)
        return max(Fraction(0), min(self.bb_ante, spare))

    @cached_property
    def reach(self) -> tuple[Fraction, ...]:
        """What each seat has in play when all in."""
        return (*self.stacks[:-1], self.stacks[-1] - self.dead_ante)

    @cached_property
    def posted(self) -> tuple[Fraction, ...]:
        """What each seat has in play before anyone acts: its ante and blind, or all that it has."""
        blinds = (Fraction(0),) * (len(self.stacks) - 2) + self.blinds
        return tuple(min(stack, self.ante + blind) for stack, blind in zip(self.reach, blinds, strict=True))

    @cached_property
    def forced(self) -> tuple[int, ...]:
        """The seats that posting has put all in."""
        return tuple(seat for seat, posted in enumerate(self.posted) if posted == self.reach[seat])

    @property
    def players(self) -> int:
        """At this table and the others."""
        return len(self.stacks) + len(self.other_stacks)

    @cached_property
    def pool(self) -> Fraction:
        """What is left to win."""
        return sum(self.payouts[: self.players], Fraction(0)) + sum(self.bounties)

    @property
    def given_ranges(self) -> list[Range]:
        """The ranges and the locks."""
        return [*self.ranges.values(), *self.locks.values()]

    @property
    def model_name(self) -> str:
        """`ICM`, or `FGS at depth 2`."""
        return MODELS[self.model] + f" at depth {self.depth}" * (self.model == "fgs")

    @property
    def plain_model(self) -> str:
        """The model that it has unless it names another."""
        return "icm" if self.payouts else "chips"

    def under(self, model: object, depth: object = None) -> "Spot":
        """The same spot under this model. Chip EV sets the payouts aside."""
        if not isinstance(model, str) or model not in MODELS:
            raise InputError(f"unknown model {quote(str(model))}; the models are {', '.join(MODELS)}")
        if depth is not None and model != "fgs":
            raise InputError(f"a depth goes with the model fgs, and the model is {model}")
        if not self.payouts and model not in ("chips", "fgs"):
            raise InputError(f"the model {model} needs payouts")
        hands = whole(1 if depth is None else depth, "the depth", 0, MAX_DEPTH) if model == "fgs" else 0
        return replace(self, model=model, depth=hands, payouts=() if model == "chips" else self.payouts)

    def name(self, decision: Decision) -> str:
        """`BB vs BTN SB`."""
        seat, all_in = decision
        return " ".join([self.seats[seat], *["vs"] * bool(all_in), *(self.seats[other] for other in all_in)])

    def parse_decision(self, text: object) -> Decision:
        """A decision from its name. Seats that posting has put all in may be named or not."""
        words = str(text).upper().replace(",", " ").replace("VS.", "VS").split()
        names = [_ALIASES.get(word, word) for word in words[:1] + words[2:]]
        if "UTG" not in self.seats:
            names = [self.seats[0] if name == "UTG" and len(self.seats) > 3 else name for name in names]
        if not names or (len(words) > 1 and (words[1] != "VS" or len(words) < 3)) or not set(names) <= set(self.seats):
            raise InputError(
                f'unknown decision {quote(str(text))}; the seats are {" ".join(self.seats)}, and "BB vs SB" is a call'
            )
        seat, *others = (self.seats.index(name) for name in names)
        all_in = sorted(other for other in others if other not in self.forced)
        if len(set(names)) < len(names) or any(other > seat for other in all_in):
            raise InputError(
                f"decision {quote(str(text))}: those already all in must be earlier seats, each named once"
            )
        if len(all_in) >= MAX_ALL_IN:
            raise InputError(
                f"there is no decision {quote(str(text))}: at most {MAX_ALL_IN} players are all in at once"
            )
        return seat, tuple(all_in)

    def lock_for(self, decision: Decision) -> Range | None:
        """The range that this decision is held to, if any."""
        return self.locks.get(decision) or self.locks.get(DEFAULT_RANGES[len(decision[1])])

    def range_for(self, decision: Decision) -> Range:
        """The hands that go all in at this decision. A lock comes before a range."""
        default = DEFAULT_RANGES[len(decision[1])]
        if found := self.lock_for(decision) or self.ranges.get(decision) or self.ranges.get(default):
            return found
        raise InputError(f'the range for "{self.name(decision)}" is missing; add it, or a default range "{default}"')


def _settings(given: Mapping[str, Any]) -> dict[str, Any]:
    settings: dict[str, Any] = {key: amounts(given[key], key[:-1]) for key in ("stacks", "blinds")}
    settings |= {key: amount(given[key], key) for key in ("ante", "bb_ante") if key in given}
    for key, noun in (("payouts", "payout"), ("other_stacks", "other stack")):
        if key in given and not (isinstance(given[key], list | tuple) and not given[key]):
            settings[key] = amounts(given[key], noun)
    if heads := given.get("bounties"):
        seats, others = len(settings["stacks"]), len(settings.get("other_stacks", ()))
        listed = amounts(heads, "bounty")
        settings["bounties"] = parse_bounties(listed + (Fraction(0),) * others * (len(listed) == seats), seats + others)
    settings["progressive"] = parse_progressive(given.get("progressive", 0))
    for key, choices in _CHOICES.items():
        settings[key] = str(given.get(key, choices[0]))
        if settings[key] not in choices:
            raise InputError(f'{key} must be "{choices[0]}" or "{choices[1]}"')
    settings["max_all_in"] = whole(given.get("max_all_in", MAX_ALL_IN), "max_all_in", 2, MAX_SEATS)
    return settings | {"dead": parse_cards(given.get("dead", ""), "the dead cards")}


def _check(spot: Spot) -> None:
    seats = len(spot.stacks)
    if not 2 <= seats <= MAX_SEATS:
        raise (InputError if seats < 2 else UnsupportedError)(f"a spot has 2 to {MAX_SEATS} seats, not {seats:,}")
    if min(spot.max_all_in, seats) > MAX_ALL_IN:
        raise UnsupportedError(f"max_all_in is at most {MAX_ALL_IN}")
    if spot.players > MAX_PLAYERS:
        raise UnsupportedError(f"there are more than {MAX_PLAYERS:,} players")
    for noun, stacks in (("stack", spot.stacks), ("other stack", spot.other_stacks)):
        if not all(stacks):
            raise InputError(f"{noun} {stacks.index(Fraction(0)) + 1} is zero; leave out a player who has no chips")
    if len(spot.blinds) != 2 or not spot.blinds[0] <= spot.blinds[1] or not spot.blinds[1]:
        raise InputError("blinds must be the small blind and then the big blind, such as [100, 200]")
    if spot.ante and spot.bb_ante:
        raise InputError("give ante or bb_ante, not both")
    if spot.payouts and not spot.pool:
        raise InputError("no place pays anything; leave out the payouts for chip EV")
    if spot.odd_chip == "whole" and any(chips % 1 for chips in (*spot.stacks, *spot.blinds, spot.ante, spot.bb_ante)):
        raise InputError('odd_chip = "whole" needs whole numbers of chips')
    if len(spot.dead) + 5 + 2 * (seats if spot.card_removal == "full" else min(seats, MAX_ALL_IN)) > len(DECK):
        raise InputError(f"{len(spot.dead)} dead cards leave too few for the hands and a board")


def parse_ranges(
    table: Spot, texts: object, noun: str = "range", parse: Callable[[object, str], Range] = parse_range
) -> dict[Decision | str, Range]:
    """Ranges by decision, from a mapping of names to text."""
    if not isinstance(texts, Mapping):
        whole_of = "a strategy" if noun == "strategy" else f"{noun}s"
        raise InputError(f'{whole_of} must map decisions to ranges, such as {{"BB vs SB": "22+,A2s+"}}')
    ranges: dict[Decision | str, Range] = {}
    for name, text in texts.items():
        key = name if name in DEFAULT_RANGES else table.parse_decision(name)
        if key in ranges:
            raise InputError(f"the {noun} for {quote(name)} is given twice")
        ranges[key] = parse(text, f"the {noun} for {quote(name)}")
    return ranges


def parse_spot(document: object) -> Spot:
    """A spot from the keys of its TOML or JSON form."""
    if isinstance(document, Spot):
        return document
    given = fields(document, ["stacks", "blinds"], OPTIONAL_KEYS)
    table = Spot(**_settings(given))
    _check(table)
    table = table.under(given.get("model", table.plain_model), given.get("depth"))
    ranges, locks = (parse_ranges(table, given.get(f"{noun}s", {}), noun) for noun in ("range", "lock"))
    first = next((seat for seat in range(len(table.stacks)) if seat not in table.forced), 0)
    decision = table.parse_decision(given["decision"]) if "decision" in given else (first, ())
    return replace(table, decision=decision, ranges=ranges, locks=locks)
