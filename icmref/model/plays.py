"""What the hands do at one decision: a range that goes all in, or a table of action to range. Others fold or check."""

from collections.abc import Callable, Mapping
from fractions import Fraction
from typing import TypeAlias

from icmref.model.cards import cards_text
from icmref.model.numbers import amount
from icmref.model.ranges import Range
from icmref.model.tree import CALL, CHECK, FOLD, PUSH
from icmref.support.errors import InputError
from icmref.support.wording import amount_text, quote

Play: TypeAlias = Range | Mapping[str, Range]

_PHRASES = {FOLD: "folds", CHECK: "checks", CALL: "calls", PUSH: "goes all in"}
NAMED_ACTIONS = tuple(_PHRASES)
# A solver's doubles may sum to this much more than 1.
_NOISE = Fraction(1, 10**9)


def actions_of(play: Play) -> Mapping[str, Range]:
    """The range of each action that is listed."""
    return {PUSH: play} if isinstance(play, Range) else play


def action_phrase(action: str) -> str:
    """What a seat does that takes this action, as in `calls` or `raises to 200`."""
    return _PHRASES.get(action, f"raises to {action}")


def parse_action(name: object, place: str) -> str:
    """An action by its usual name: a word, or the total that is raised to."""
    word = str(name).strip().lower()
    if word in NAMED_ACTIONS:
        return word
    try:
        return amount_text(amount(name, place))
    except InputError:
        actions = f"{', '.join(NAMED_ACTIONS)}, or a total to raise to"
        raise InputError(f"{place}: {quote(str(name))} is no action; an action is {actions}") from None


def is_action(name: object) -> bool:
    """Whether this could name an action."""
    try:
        parse_action(name, "")
    except InputError:
        return False
    return True


def _check_total(table: Mapping[str, Range], place: str) -> None:
    total = Range.sum(tuple(table.values()))
    combo, weight = max(total.weights.items(), key=lambda item: item[1], default=((0, 0), 0))
    often = Fraction(weight, total.scale)
    if often > 1 + _NOISE:
        holding = " and ".join(action for action, hands in table.items() if combo in hands.weights)
        raise InputError(f"{place}: the frequencies of {cards_text(combo)} in {holding} sum to {float(often):g}")


def parse_table(given: Mapping[object, object], place: str, parse: Callable[[object, str], Range]) -> Play:
    """A table of action to range, in which no hand acts more often than always. One of a push alone is that range."""
    table = {}
    for name, hands in given.items():
        action = parse_action(name, place)
        if action in table:
            raise InputError(f"{place} lists the action {action} twice")
        table[action] = hands if isinstance(hands, Range) else parse(hands, f"{place}, {action}")
    if not table:
        raise InputError(f'{place} lists no action; write "none" if every hand folds')
    _check_total(table, place)
    return table[PUSH] if table.keys() == {PUSH} else table
