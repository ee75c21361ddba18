"""Tables and spots as JSON or TOML, in the keys of the protocol."""

import tomllib
from typing import Any

from icmref.formats import exact_json, files
from icmref.formats.sheet import Sheet
from icmref.model.fields import fields
from icmref.model.numbers import amount, amounts, listed
from icmref.model.spot_keys import OPTIONAL_KEYS
from icmref.model.table import parse_zero_stacks
from icmref.support.errors import InputError


def load_toml(text: str) -> dict[str, Any]:
    """The document, with floats kept as the text that they were written in."""
    try:
        return tomllib.loads(text, parse_float=lambda number: exact_json.Numeral(number.replace("_", "")))
    except (ValueError, RecursionError) as error:
        raise InputError(f"not valid TOML: {error}") from None


_LISTS = {"payouts": "payout", "other_stacks": "other stack", "bounties": "bounty"}
_TABLE_KEYS = ("stacks", *_LISTS, "progressive", "claimed", "players", "zero_stacks", "version")


def read_document(document: object) -> Sheet:
    """A table or a spot. The keys that only a spot has are checked when it is used as one."""
    given = fields(document, [], dict.fromkeys([*_TABLE_KEYS, "blinds", *OPTIONAL_KEYS]))
    stacks = amounts(given["stacks"], "stack") if "stacks" in given else ()
    names = given.get("players", [""] * len(stacks))
    if not isinstance(names, list) or len(names) != len(stacks) or not all(isinstance(name, str) for name in names):
        raise InputError(f'"players" must list one name for each of the {len(stacks):,} stacks')
    payouts, others, bounties = (amounts(given[key], noun) if given.get(key) else () for key, noun in _LISTS.items())
    return Sheet(
        stacks,
        payouts,
        listed(given["claimed"], "claim") if "claimed" in given else (),
        names,
        parse_zero_stacks(given["zero_stacks"]) if "zero_stacks" in given else None,
        others,
        bounties,
        amount(given.get("progressive", 0), "progressive"),
        {key: value for key, value in given.items() if key not in _TABLE_KEYS},
    )


def read_strategy(source: str) -> dict[str, Any]:
    """A strategy as JSON: bare, in a `nash` result, or in a whole reply."""
    text = files.read_text(source)
    with files.named(source):
        document = exact_json.unwrapped(exact_json.loads(text), "strategy")
        if not isinstance(document, dict):
            raise InputError('it holds no strategy, such as {"SB": {"AA": 1}, "BB vs SB": "22+,A2s+"}')
    return document
