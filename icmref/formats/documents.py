"""Tables, spots and strategies as JSON or TOML, in the keys of the protocol."""

import re
import tomllib
from collections import Counter
from collections.abc import Collection, Mapping
from fractions import Fraction
from typing import Any

from icmref.formats import chip_counts, exact_json, files
from icmref.formats.numerals import is_number
from icmref.formats.sheet import SHARED_KEYS, Sheet
from icmref.model import frames, repeats
from icmref.model.claim import Unjudged
from icmref.model.fields import fields
from icmref.model.numbers import amount, amounts, is_left_out, listed
from icmref.model.spot_keys import OPTIONAL_KEYS
from icmref.model.table import parse_zero_stacks
from icmref.model.tree import FOLD, PUSH
from icmref.support.errors import InputError, UnsupportedError
from icmref.support.limits import MAX_PLAYERS
from icmref.support.wording import quote, shortened

_TABLE_KEYS = (*SHARED_KEYS, "claimed", "players", "zero_stacks", "version")
_KEYS = tuple(dict.fromkeys([*_TABLE_KEYS, "blinds", *OPTIONAL_KEYS]))
# The keys of a reply or a result whose numbers claim nothing: they say which answer it is, or how it was found.
_ABOUT_AN_ANSWER = ("id", "version", "seed", "samples", "steps", "tolerance", "bet", "notes")
_LONGEST_LIST_OF_KEYS = 100

# tomllib's time and memory grow with the square of the parts of a key such as `a.b.c`, so a deep one is sought first.
_PART_OF_A_KEY = r"""
    \. [ \t]*+
    (?: [A-Za-z0-9_-]++                   # bare,
      | " (?: [^"\\\n]++ | \\. )*+ "      # in double quotes, with escapes,
      | ' [^'\n]*+ '                      # or in single quotes
    ) [ \t]*+
"""
# The first part stands apart, since the search is much quicker for a pattern that opens with a fixed character.
_DEEP_KEY = re.compile(f"{_PART_OF_A_KEY} (?: {_PART_OF_A_KEY} ){{{exact_json.MAX_DEPTH}}}", re.VERBOSE)
_TOO_DEEP = f"TOML is nested more than {exact_json.MAX_DEPTH} deep"


def load_toml(text: str) -> dict[str, Any]:
    """The document, with floats kept as the text that they were written in."""
    if _DEEP_KEY.search(text):
        raise InputError(_TOO_DEEP)
    try:
        document = tomllib.loads(text, parse_float=lambda number: exact_json.Numeral(number.replace("_", "")))
        exact_json.check_depth(document)
    except ValueError as error:
        raise InputError(f"not valid TOML: {error}") from None
    except RecursionError:
        raise InputError(_TOO_DEEP) from None
    return document


def _amounts(given: Mapping[str, Any], key: str, noun: str) -> tuple[Fraction, ...]:
    return () if is_left_out(given.get(key)) else amounts(given[key], noun)


def _other_stacks(given: Mapping[str, Any]) -> tuple[Fraction, ...]:
    others = given.get("other_stacks")
    return () if is_left_out(others) else tuple(chip_counts.in_document(others, "other stack"))


def _names(given: Mapping[str, Any], players: int) -> list[str]:
    names: list[str] = frames.as_list(given.get("players", [""] * players), "the players")
    if not isinstance(names, list) or len(names) != players or not all(isinstance(name, str) for name in names):
        raise InputError(f'"players" must list one name for each of the {players:,} stacks')
    return names


def _check_players(given: Mapping[str, Any]) -> None:
    """Refuse two lists that are too long together before they are parsed, which takes seconds at that size."""
    stacks = given.get("stacks")
    others = given.get("other_stacks")
    if isinstance(stacks, list) and isinstance(others, list) and len(stacks) + len(others) > MAX_PLAYERS:
        raise UnsupportedError(f"there are more than {MAX_PLAYERS:,} players")


def read_document(document: object) -> Sheet:
    """A table or a spot. The keys that only a spot has are checked when it is used as one."""
    given = fields(document, [], _KEYS)
    _check_players(given)
    if "ranges" in given:
        given["ranges"] = frames.as_filled_mapping(given["ranges"], "ranges")
    stacks = tuple(chip_counts.in_document(given["stacks"], "stack")) if "stacks" in given else ()
    return Sheet(
        stacks=stacks,
        names=_names(given, len(stacks)),
        payouts=_amounts(given, "payouts", "payout"),
        other_stacks=_other_stacks(given),
        bounties=_amounts(given, "bounties", "bounty"),
        claims=repeats.written_out(listed(given["claimed"], "claim")) if "claimed" in given else (),
        zero_stacks=parse_zero_stacks(given["zero_stacks"]) if "zero_stacks" in given else None,
        progressive=amount(given.get("progressive", 0), "progressive"),
        spot={key: value for key, value in given.items() if key not in _TABLE_KEYS},
    )


def _count_numbers(value: object) -> int:
    """How many numbers a JSON value holds at any depth, be they written as text."""
    if isinstance(value, dict):
        return sum(map(_count_numbers, value.values()))
    if isinstance(value, list):
        return sum(map(_count_numbers, value))
    return int(isinstance(value, str) and is_number(value))


def _counts_beside(document: Mapping[str, object], read: Collection[str]) -> dict[str, int]:
    """How many numbers each key holds that is not read and could be a claim."""
    counts = {}
    for key, value in document.items():
        is_about_the_answer = key in _ABOUT_AN_ANSWER or key == "error" or key.endswith("_error")
        if key not in read and not is_about_the_answer and (count := _count_numbers(value)):
            counts[key] = count
    return counts


def _as_unjudged(counts: Mapping[str, int]) -> list[Unjudged]:
    return [Unjudged(count, f"under the key {quote(key)}, which is not read") for key, count in counts.items()]


def unread_keys(document: Mapping[str, object], read: Collection[str]) -> list[Unjudged]:
    """The numbers under a JSON object's keys, but for those that are `read`."""
    return _as_unjudged(_counts_beside(document, read))


def _unwrapped(document: Any, key: str) -> tuple[Any, Counter[str]]:
    """What is under `key` in a reply or a result, or else the document; and each other key's count of numbers."""
    counts: Counter[str] = Counter()
    for wrapper in ("result", key):
        if isinstance(document, dict) and wrapper in document:
            counts.update(_counts_beside(document, [wrapper]))
            document = document[wrapper]
    return document, counts


def claim_in(document: Any, key: str) -> tuple[Any, list[Unjudged]]:
    """The claim in a JSON document, be it bare or under `key` of a reply or a result; and the numbers beside it."""
    claim, counts = _unwrapped(document, key)
    return claim, _as_unjudged(counts)


def _only_pushes(actions: Mapping[str, Any]) -> bool:
    """Whether a result's `actions` are those of pure push/fold."""
    return all(isinstance(play, dict) and play.keys() <= {PUSH, FOLD} for play in actions.values())


def _repeats_the_pushes(strategy: object, actions: Mapping[str, Any]) -> bool:
    """Whether a result's `strategy` says what its `actions` say of going all in."""
    if not isinstance(strategy, dict) or strategy.keys() != actions.keys():
        return False
    for name, pushes in strategy.items():
        play = actions[name]
        if not isinstance(play, dict) or not isinstance(pushes, dict):
            return False
        expected = play[PUSH] if PUSH in play else dict.fromkeys(pushes, "0.0")
        if pushes != expected:
            return False
    return True


def _strategy_in(document: Any) -> tuple[Any, Counter[str]]:
    """The strategy in a JSON document, and each other key's count of numbers.

    A tree's is under `actions`, since `strategy` holds only its pushes. Numbers that both keys hold count once.
    """
    result = document.get("result", document) if isinstance(document, dict) else None
    actions = result.get("actions") if isinstance(result, dict) else None
    if not isinstance(result, dict) or not isinstance(actions, dict):
        return _unwrapped(document, "strategy")
    read, other = ("strategy", "actions") if "strategy" in result and _only_pushes(actions) else ("actions", "strategy")
    strategy, counts = _unwrapped(document, read)
    if _repeats_the_pushes(result.get("strategy"), actions):
        del counts[other]
    return strategy, counts


def read_strategy(source: str) -> tuple[dict[str, Any], tuple[Unjudged, ...]]:
    """A strategy as JSON: bare, in a `nash` result, or in a whole reply; and the solver's own figures beside it."""
    text = files.read_text(source)
    with files.named(source):
        strategy, counts = _strategy_in(exact_json.loads(text))
        if not isinstance(strategy, dict):
            raise InputError('it holds no strategy, such as {"SB": {"AA": 1}, "BB vs SB": "22+,A2s+"}')
    if not counts:
        return strategy, ()
    keys = shortened(", ".join(counts), _LONGEST_LIST_OF_KEYS)
    return strategy, (Unjudged(counts.total(), f"that the solver gives beside its strategy ({keys})"),)
