"""What a hand's claim can be of at one decision, an action or a difference, and the headings that name each."""

import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from fractions import Fraction

from icmref.model.betting import tree_of
from icmref.model.lines import turn_at
from icmref.model.plays import is_action, parse_action
from icmref.model.spot import Spot
from icmref.model.tree import CALL, CHECK, FOLD, PUSH, passive_action, path_to
from icmref.support.errors import InputError
from icmref.support.wording import amount_text, quote

# Where there are two actions: the value of the bet, minus that of the fold or the check.
DIFFERENCE = "difference"
# Two names that only a heading has. Each stands for a quantity at some decisions.
_PUSH_MINUS_FOLD = "push minus fold"
_RAISE = "raise"

# The headings, as `bare_word` leaves them.
_WORDS = {
    PUSH: re.compile(r"(?:ev)?(?:push|shove|allin)(?:ev)?"),
    CALL: re.compile(r"(?:ev)?call(?:ev)?"),
    CHECK: re.compile(r"(?:ev)?check(?:ev)?"),
    FOLD: re.compile(r"(?:ev)?fold(?:ev)?"),
    _RAISE: re.compile(r"(?:ev)?raise(?:ev)?"),
    DIFFERENCE: re.compile(r"(?:ev)?(?:diff|difference|delta)(?:ev)?"),
    _PUSH_MINUS_FOLD: re.compile(r"(?:ev)?pushminusfold(?:ev)?"),
}
_DECORATION = re.compile(
    r"""
      \( (?! push | fold | call ) .* \)   # a unit in brackets, but not the action in `EV (push)`
    | [\W_]                               # anything but a letter or a digit
    """,
    re.VERBOSE,
)
_MARKS = re.compile(r"[\W_]")
_TOTAL = re.compile(
    r"""
    (?: ev [\s_(]+ )?
    (?: raise [\s_(]* (?: to [\s_]* )? )?
    (?P<total> [1-9] \d{0,2} (?: ,\d{3} )+ | \d+ (?: \.\d+ )? )
    [\s_)]* (?: ev )?
    \s* (?: % | \( \D* \) )?              # the unit of the values
    """,
    re.VERBOSE,
)
_SIZED_RAISE = re.compile(r"(?:ev)?raise(?:to)?\d.*")


def bare_word(heading: str) -> str:
    """The heading without case, spaces, marks or units: `EV Push (%)` becomes `evpush`."""
    return _DECORATION.sub("", heading.lower())


def name_in_key(key: object) -> str | None:
    """The action or the difference that a key of a mapping names, or None. pandas calls a nameless column 0."""
    if str(key).strip().lower() == DIFFERENCE:
        return DIFFERENCE
    action = parse_action(key, "the key") if is_action(key) else None
    return None if action == "0" else action


def _name_in_heading(heading: str) -> str | None:
    """The action or the difference that a heading speaks of, be it one of the decision's or not."""
    text = heading.strip().lower()
    if found := _TOTAL.fullmatch(text):
        return name_in_key(found["total"].replace(",", ""))
    with_brackets = _MARKS.sub("", text)
    if _SIZED_RAISE.fullmatch(with_brackets):
        return text  # Its size is in another unit than chips, as in `raise 2.5x`, so it matches no action.
    for word in (bare_word(text), with_brackets):
        for name, pattern in _WORDS.items():
            if pattern.fullmatch(word):
                return name
    return None


def listing(names: Sequence[str]) -> str:
    """Two or more names as a phrase, such as `push, 200 and fold`."""
    return f"{', '.join(names[:-1])} and {names[-1]}"


def _push_only_calls(spot: Spot) -> bool:
    """Whether a call would put in all the chips that the decider has, or that any rival can match."""
    seat = spot.decision.seat
    path = path_to(tree_of(spot), spot.decision)
    assert path is not None
    taken, _ = path
    folded = {turn.decision.seat for turn, branch in taken if branch.bet is None}
    rivals = [chips for other, chips in enumerate(spot.in_play) if other != seat and other not in folded]
    wagers = [spot.in_play[bet.seat] if bet.total is None else spot.ante + bet.total for bet in spot.decision.bets]
    to_match: Fraction = max([spot.ante + spot.blinds[1], *wagers])
    return min(spot.in_play[seat], max(rivals)) <= to_match


@dataclass(frozen=True)
class Quantities:
    """What can be claimed at one decision."""

    # From each action's name to the first name of its bet, from the largest bet down. Two names may make one bet.
    actions: Mapping[str, str]
    # Other names that the push has here.
    names_of_the_push: Sequence[str] = (CALL,)
    is_push_fold: bool = True

    @classmethod
    def at(cls, spot: Spot) -> "Quantities":
        """The quantities at the spot's decision."""
        actions = {name: branch.action for branch in turn_at(spot).branches for name in branch.names}
        names_of_the_push = [amount_text(spot.in_play[spot.decision.seat] - spot.ante)]
        if spot.is_push_fold or _push_only_calls(spot):
            names_of_the_push.append(CALL)
        return cls(actions, names_of_the_push, spot.is_push_fold)

    @property
    def passive(self) -> str:
        """The fold, or the check where that is free."""
        return passive_action(self.actions)

    @property
    def only_bet(self) -> str | None:
        """The action that is weighed against the passive one, or None if the decision is not between two such."""
        others = set(self.actions.values()) - {self.passive}
        return others.pop() if len(others) == 1 and FOLD not in others else None

    @property
    def names(self) -> list[str]:
        """Every quantity."""
        return [*self.actions, DIFFERENCE] if self.only_bet else list(self.actions)

    @property
    def in_words(self) -> str:
        """The actions, as a message states them."""
        return f"the actions here are {listing(list(self.actions))}"

    def weights(self, quantity: str) -> dict[str, int]:
        """The quantity as a sum of the values of actions, each by the first name of its bet."""
        if quantity == DIFFERENCE:
            assert self.only_bet
            return {self.only_bet: 1, self.passive: -1}
        return {self.actions[quantity]: 1}

    def is_the_only_bet(self, name: str | None) -> bool:
        """Whether this is a name of `only_bet`."""
        return name is not None and name in self.actions and self.actions[name] == self.only_bet

    def _stood_for(self, name: str) -> str | None:
        """The quantity that a name stands for which is none itself, if there is just one."""
        if name in self.names_of_the_push and PUSH in self.actions:
            return PUSH
        if name == _PUSH_MINUS_FOLD and self.is_the_only_bet(PUSH):
            return DIFFERENCE
        totals = [action for action in self.actions if action[0].isdigit()]
        return totals[0] if name == _RAISE and len(totals) == 1 else None

    def asked(self, name: str | None) -> str:
        """The quantity that a flag or a title names or, without one, that a bare value is of."""
        if name is None:
            if self.only_bet is None:
                raise InputError(f"{self.in_words}; say with --of which of them is claimed")
            return self.only_bet
        quantity = name if name in self.names else self._stood_for(name)
        if quantity is None:
            raise InputError(f"{quote(name)} cannot be claimed at this decision: {self.in_words}")
        return quantity

    def spoken_of(self, heading: str) -> str | None:
        """The action or the difference that a heading or a title speaks of, be it one of the decision's or not."""
        name = _name_in_heading(heading)
        # A push/fold calculator may call its push a raise, or may have a column for a smaller one.
        return None if name == _RAISE and self.is_push_fold else name

    def of_columns(self, names: Sequence[str | None]) -> list[str | None]:
        """The quantity in each of the columns with these names, or None where it has none at this decision."""
        found = []
        for name in names:
            if name is None or name in self.names:
                found.append(name)
            else:
                stood_for = self._stood_for(name)
                found.append(None if stood_for in names else stood_for)
        has_another_action = any(name and not quantity for name, quantity in zip(names, found, strict=True))
        if has_another_action and not any(map(self.is_the_only_bet, found)):
            # The difference may well be that other action's.
            return [None if quantity == DIFFERENCE else quantity for quantity in found]
        return found


PUSH_OR_FOLD = Quantities({PUSH: PUSH, FOLD: FOLD})
