"""A spot: the seats, what they post, the decision in question and everyone's ranges."""

from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from fractions import Fraction
from functools import cached_property
from typing import NamedTuple, TypeAlias

from icmref.model import seats
from icmref.model.models import CHIPS, ICM, MODELS, Model, model_named
from icmref.model.numbers import whole
from icmref.model.plays import Play, actions_of
from icmref.model.ranges import Range
from icmref.model.tree import PUSH, Decision, End
from icmref.support.errors import InputError
from icmref.support.reprs import ShortRepr

# The names of the ranges that stand in for decisions without one of their own: where nobody, one seat and more seats
# have entered the pot, all of them all in; and for any decision that is left.
ALL_IN_STAND_INS = ("open", "call", "overcall")
OTHER = "other"
STAND_INS = (*ALL_IN_STAND_INS, OTHER)
# A rule of pure push/fold: unless a spot sets `max_all_in`, later seats fold once this many are all in.
DEFAULT_MAX_ALL_IN = 3
MAX_DEPTH = 20

# By the seats, the depth to which FGS has only a few hands to play; and a field in which ICM costs those little.
_QUICK_DEPTHS = {2: 4, 3: 1}
_FEW_PLAYERS = 100

_FIRST_TO_ACT = Decision(0)

# A decision, or the name of a stand-in.
RangeKey: TypeAlias = Decision | str


class Level(NamedTuple):
    """What a further hand posts. The ante is the big blind's in a spot that has `bb_ante`, and else each seat's."""

    small: Fraction
    big: Fraction
    ante: Fraction


class Unstated:
    """Marks a field's default where it has to be told from the same value given outright, as a missing key is."""


class _UnstatedName(Unstated, str):
    pass


class _UnstatedCount(Unstated, int):
    pass


_NO_MODEL = _UnstatedName(ICM.name)
_NO_DEPTH = _UnstatedCount(0)


def stand_in(decision: Decision) -> str:
    """The name of the range that stands in for this decision."""
    if any(bet.total is not None for bet in decision.bets):
        return OTHER
    return ALL_IN_STAND_INS[min(len(decision.bets), len(ALL_IN_STAND_INS) - 1)]


@dataclass(frozen=True, repr=False)
class Spot(ShortRepr):
    """One hand before the flop: the stacks, blinds and payouts, a decision to look at, and the players' ranges.

    The fields are the keys of a spot's file, which docs/pushfold.md lists, and may be given in the same forms. `names`
    are the players'. Stacks are in acting order and before posting, the big blind last. Without payouts, values are
    chips. `leaves_out_play`, `source_notes` and `reopens_betting` are no keys, but come from an export or a history.
    """

    stacks: tuple[Fraction, ...]
    blinds: tuple[Fraction, ...]
    ante: Fraction = Fraction(0)
    bb_ante: Fraction = Fraction(0)
    payouts: tuple[Fraction, ...] = ()
    other_stacks: tuple[Fraction, ...] = ()
    bounties: tuple[Fraction, ...] = ()  # For the seats, and then the other tables.
    progressive: Fraction = Fraction(0)
    dead: tuple[int, ...] = ()
    max_all_in: int | None = None  # See `cap`.
    bb_ante_order: str = "blind first"
    odd_chip: str = "split"
    card_removal: str = "active"
    decision: Decision = _FIRST_TO_ACT
    ranges: Mapping[RangeKey, Play] = field(default_factory=dict, hash=False)
    locks: Mapping[RangeKey, Play] = field(default_factory=dict, hash=False)
    model: str = _NO_MODEL
    depth: int = _NO_DEPTH  # The further hands that are played, under a model that plays any.
    names: tuple[str, ...] = field(default=(), compare=False)
    # No key of a file: whether decisions without a range, and play after a flop, are unknown, as in an HRC export.
    leaves_out_play: bool = False
    dead_small_blind: bool = False  # See `has_a_small_blind_seat`.
    # No key of a file: what its source adds to the notes of any answer, such as a hand's real action.
    source_notes: tuple[str, ...] = field(default=(), compare=False)
    # For the first raise, the second and so on: the multiples of the bet that are offered at every decision.
    raises: tuple[tuple[Fraction, ...], ...] = ()
    calls: bool = False  # Whether limps and flat calls are offered too.
    # No key of a file: whether any all-in lets a seat raise again, as in HRC's trees. `leaves_out_play` implies it.
    reopens_betting: bool = False
    levels: tuple[Level, ...] = ()  # For each further hand in turn. The last one repeats.
    every_hand: bool = False  # Whether FGS solves every further hand in full, however long that takes.

    # The players and the money.

    @cached_property
    def seats(self) -> tuple[str, ...]:
        """The seats' names."""
        return seats.seat_names(len(self.stacks), dead_small_blind=not self.has_a_small_blind_seat)

    @property
    def has_a_small_blind_seat(self) -> bool:
        """Whether a seat is called SB. None is where the small blind is 0 and is said to be dead."""
        return bool(self.blinds[0]) or not self.dead_small_blind

    @property
    def players(self) -> int:
        """How many players are left, at this table and the others."""
        return len(self.stacks) + len(self.other_stacks)

    @cached_property
    def pool(self) -> Fraction:
        """What is left to win."""
        return sum(self.payouts[: self.players], Fraction(0)) + sum(self.bounties)

    # Posting.

    @cached_property
    def dead_ante(self) -> Fraction:
        """The big blind's ante as paid. It is no part of their bet, and any player in the hand can win all of it."""
        spare = self.stacks[-1]
        if self.bb_ante_order == "blind first":
            spare -= min(spare, self.blinds[1])
        return min(self.bb_ante, spare)

    @cached_property
    def in_play(self) -> tuple[Fraction, ...]:
        """What each seat wagers when it is all in: its stack, less any dead ante."""
        *others, big_blind = self.stacks
        return (*others, big_blind - self.dead_ante)

    @cached_property
    def posted(self) -> tuple[Fraction, ...]:
        """What each seat wagers before anyone acts: its ante and blind, or all that it has."""
        no_blinds = [Fraction(0)] * (len(self.stacks) - len(self.blinds))
        owed = [self.ante + blind for blind in (*no_blinds, *self.blinds)]
        return tuple(min(chips, due) for chips, due in zip(self.in_play, owed, strict=True))

    @cached_property
    def forced(self) -> tuple[int, ...]:
        """The seats that posting has put all in."""
        return tuple(seat for seat, posted in enumerate(self.posted) if posted == self.in_play[seat])

    def wagers(self, end: End) -> list[Fraction]:
        """What each seat has wagered when the betting ends in this way, its ante included."""
        wagers = list(self.posted)
        for seat, total in end.bets:
            wagers[seat] = self.in_play[seat] if total is None else self.ante + total
        return wagers

    def is_checked_down(self, end: End) -> bool:
        """Whether the hand reaches a flop with two or more players who have chips behind."""
        return not end.is_open and sum(bet.seat in end.players and bet.total is not None for bet in end.bets) > 1

    # The game.

    @cached_property
    def is_push_fold(self) -> bool:
        """Whether no decision has an action but a push."""
        if self.raises or self.calls:
            return False
        return all(isinstance(play, Range) for play in (*self.ranges.values(), *self.locks.values()))

    @cached_property
    def cap(self) -> int:
        """How many seats may enter the pot."""
        if self.max_all_in is not None:
            return self.max_all_in
        return DEFAULT_MAX_ALL_IN if self.is_push_fold else seats.MAX_SEATS

    # The model.

    @cached_property
    def valuation(self) -> Model:
        """The model that values the stacks after the hand."""
        return model_named(self.model)

    @cached_property
    def plain_model(self) -> Model:
        """The model that it has unless it names another."""
        return ICM if self.payouts else CHIPS

    @cached_property
    def model_title(self) -> str:
        """The model as a report names it, such as `ICM` or `FGS at depth 2`."""
        title = self.valuation.title
        return f"{title} at depth {self.depth}" if self.valuation.has_depth else title

    def under(self, name: object, depth: object = None) -> "Spot":
        """The same spot under the model with this name. Chip EV sets the payouts aside."""
        model = model_named(name)
        if depth is not None and not model.has_depth:
            playing = " or ".join(each.name for each in MODELS.values() if each.has_depth)
            raise InputError(f"a depth goes with the model {playing}, and the model is {model.name}")
        if model.needs_payouts and not self.payouts:
            raise InputError(f"the model {model.name} needs payouts")
        hands: int = _NO_DEPTH
        if model.has_depth:
            hands = 1 if depth is None else whole(depth, "the depth", 0, MAX_DEPTH)
        return replace(self, model=model.name, depth=hands, payouts=() if model is CHIPS else self.payouts)

    # Further hands.

    @property
    def has_further_hands(self) -> bool:
        """Whether its model plays any hand after this one."""
        return self.depth > 0 if self.valuation.has_depth else self.valuation.plays_hands

    @cached_property
    def further_cap(self) -> int:
        """How many seats may be all in at once in a further hand."""
        return min(self.cap, DEFAULT_MAX_ALL_IN)

    @property
    def solves_every_hand(self) -> bool:
        """Whether FGS solves every further hand in full. It does so unasked where that takes about a second."""
        is_plain = self.players <= _FEW_PLAYERS and (self.card_removal == "active" or len(self.stacks) == 2)
        return self.every_hand or (is_plain and self.depth <= _QUICK_DEPTHS.get(len(self.stacks), 0))

    def level(self, hands_on: int) -> Level:
        """What is posted so many hands after this one."""
        if hands_on and self.levels:
            return self.levels[min(hands_on, len(self.levels)) - 1]
        small, big = self.blinds
        return Level(small, big, self.ante or self.bb_ante)

    def further_hand(self, stacks: tuple[Fraction, ...], bounties: tuple[Fraction, ...] = ()) -> "Spot":
        """The push/fold hand after this one, with these stacks and bounties in its acting order."""
        small, big, ante = self.level(1)
        return replace(
            self,
            stacks=stacks,
            bounties=(*bounties, *self.bounties[len(self.stacks) :]) if bounties else (),
            blinds=(small, big),
            ante=Fraction(0) if self.bb_ante else ante,
            bb_ante=ante if self.bb_ante else Fraction(0),
            levels=self.levels[1:],
            depth=max(0, self.depth - 1),
            card_removal=self.card_removal if len(stacks) <= DEFAULT_MAX_ALL_IN else "active",
            decision=_FIRST_TO_ACT,
            dead=(),
            ranges={},
            locks={},
            raises=(),
            calls=False,
            max_all_in=self.further_cap,
            leaves_out_play=False,
        )

    # Decisions and their ranges.

    def name(self, key: RangeKey) -> str:
        """The name of a decision, such as `BB vs BTN SB`, or of a stand-in."""
        return key if isinstance(key, str) else seats.decision_name(self.seats, key)

    def parse_decision(self, text: object) -> Decision:
        """A decision from its name."""
        if isinstance(text, Decision):
            return text
        chips = [each - self.ante for each in self.in_play]
        return seats.parse_decision(self.seats, self.forced, chips, str(text))

    def parse_key(self, name: object) -> RangeKey:
        """The decision or the stand-in with this name."""
        return str(name) if name in STAND_INS else self.parse_decision(name)

    @cached_property
    def given_ranges(self) -> list[Range]:
        """The ranges and the locks."""
        plays = [*self.ranges.values(), *self.locks.values()]
        return [hands for play in plays for hands in actions_of(play).values()]

    def lock_for(self, decision: Decision) -> Play | None:
        """The play that this decision is held to, if any."""
        return looked_up(self.locks, decision)

    def play_for(self, decision: Decision) -> Play | None:
        """What the hands do at this decision, if that is given. A lock comes before a range."""
        return self.lock_for(decision) or looked_up(self.ranges, decision)

    def range_flag(self, decision: Decision, action: str) -> str:
        """The flag that gives the range for this action, as a message shows it."""
        name = self.name(decision) if action == PUSH else f"{self.name(decision)} to {action}"
        return f'--range "{name}=…"'

    def needed_play(self, decision: Decision) -> Play:
        """What the hands do at this decision, which is an error if it is not given."""
        if found := self.play_for(decision):
            return found
        way_out = f'add it, or a default range "{stand_in(decision)}"'
        missing = InputError(f'the range for "{self.name(decision)}" is missing; {way_out}')
        # The message is the protocol's too, which has no flags. Only the command line prints a note.
        missing.add_note(f"as in {self.range_flag(decision, PUSH)}")
        raise missing

    def range_for(self, decision: Decision) -> Range:
        """The hands that go all in at a decision of pure push/fold."""
        hands = self.needed_play(decision)
        assert isinstance(hands, Range)
        return hands


def looked_up(plays: Mapping[RangeKey, Play], key: RangeKey) -> Play | None:
    """The play under this key or else, for a decision, that of its stand-in, or that of `other`."""
    if key in plays or isinstance(key, str):
        return plays.get(key)
    return plays.get(stand_in(key)) or plays.get(OTHER)
