"""Tables, spots and strategies as JSON or TOML, in the keys of the protocol."""

import tomllib
from collections.abc import Mapping
from fractions import Fraction
from typing import Any

from icmref.formats import exact_json, files
from icmref.formats.sheet import SHARED_KEYS, Sheet
from icmref.model import frames
from icmref.model.claim import Unjudged
from icmref.model.fields import fields
from icmref.model.numbers import amount, amounts, is_left_out, listed
from icmref.model.spot_keys import OPTIONAL_KEYS
from icmref.model.table import parse_zero_stacks
from icmref.support.errors import InputError

_TABLE_KEYS = (*SHARED_KEYS, "claimed", "players", "zero_stacks", "version")
_KEYS = tuple(dict.fromkeys([*_TABLE_KEYS, "blinds", *OPTIONAL_KEYS]))
_SOLVER_FIGURES = ("equities", "gains", "exploitability")


def load_toml(text: str) -> dict[str, Any]:
    """The document, with floats kept as the text that they were written in."""
    try:
        return tomllib.loads(text, parse_float=lambda number: exact_json.Numeral(number.replace("_", "")))
    except (ValueError, RecursionError) as error:
        raise InputError(f"not valid TOML: {error}") from None


def _amounts(given: Mapping[str, Any], key: str, noun: str) -> tuple[Fraction, ...]:
    return () if is_left_out(given.get(key)) else amounts(given[key], noun)


def _names(given: Mapping[str, Any], players: int) -> list[str]:
    names: list[str] = frames.as_list(given.get("players", [""] * players), "the players")
    if not isinstance(names, list) or len(names) != players or not all(isinstance(name, str) for name in names):
        raise InputError(f'"players" must list one name for each of the {players:,} stacks')
    return names


def read_document(document: object) -> Sheet:
    """A table or a spot. The keys that only a spot has are checked when it is used as one."""
    given = fields(document, [], _KEYS)
    if "ranges" in given:
        given["ranges"] = frames.as_filled_mapping(given["ranges"], "ranges")
    stacks = amounts(given["stacks"], "stack") if "stacks" in given else ()
    return Sheet(
        stacks=stacks,
        names=_names(given, len(stacks)),
        payouts=_amounts(given, "payouts", "payout"),
        other_stacks=_amounts(given, "other_stacks", "other stack"),
        bounties=_amounts(given, "bounties", "bounty"),
        claims=listed(given["claimed"], "claim") if "claimed" in given else (),
        zero_stacks=parse_zero_stacks(given["zero_stacks"]) if "zero_stacks" in given else None,
        progressive=amount(given.get("progressive", 0), "progressive"),
        spot={key: value for key, value in given.items() if key not in _TABLE_KEYS},
    )


def _numbers_in(value: object) -> int:
    return len(value) if isinstance(value, list) else 1


def read_strategy(source: str) -> tuple[dict[str, Any], tuple[Unjudged, ...]]:
    """A strategy as JSON: bare, in a `nash` result, or in a whole reply; and the solver's own figures beside it."""
    text = files.read_text(source)
    with files.named(source):
        result = exact_json.unwrapped(exact_json.loads(text), "result")
        strategy = exact_json.unwrapped(result, "strategy")
        if not isinstance(strategy, dict):
            raise InputError('it holds no strategy, such as {"SB": {"AA": 1}, "BB vs SB": "22+,A2s+"}')
    figures = [key for key in _SOLVER_FIGURES if key in result and result is not strategy]
    if not figures:
        return strategy, ()
    count = sum(_numbers_in(result[key]) for key in figures)
    return strategy, (Unjudged(count, f"that the solver gives beside its strategy ({', '.join(figures)})"),)
