"""Tables as JSON or TOML, in the keys of the protocol's `icm` input."""

import tomllib
from collections.abc import Collection
from typing import Any

from icmref.formats import exact_json
from icmref.formats.sheet import Sheet
from icmref.model.errors import InputError, quote
from icmref.model.numbers import amounts, listed
from icmref.model.table import parse_zero_stacks


def load_toml(text: str) -> dict[str, Any]:
    """The document, with floats kept as the text that they were written in."""
    try:
        return tomllib.loads(text, parse_float=lambda number: exact_json.Numeral(number.replace("_", "")))
    except (ValueError, RecursionError) as error:
        raise InputError(f"not valid TOML: {error}") from None


def fields(document: object, required: Collection[str], optional: Collection[str] = ()) -> dict[str, Any]:
    """The document's keys and values. An unknown key is refused, since ignoring it could change the answer."""
    known = [*required, *optional]
    if not isinstance(document, dict):
        raise InputError(f"expected an object with {', '.join(required)}")
    for key in document:
        if key not in known:
            raise InputError(f"unknown key {quote(key)}; the keys are {', '.join(known)}")
    present = {key: value for key, value in document.items() if value is not None}
    for key in required:
        if key not in present:
            raise InputError(f"{quote(key)} is missing")
    return present


def read_document(document: object) -> Sheet:
    """A table from `stacks` and, optionally, `payouts`, `claimed`, `players` and `zero_stacks`."""
    given = fields(document, ["stacks"], ["payouts", "claimed", "players", "zero_stacks"])
    stacks = amounts(given["stacks"], "stack")
    names = given.get("players", [""] * len(stacks))
    if not isinstance(names, list) or len(names) != len(stacks) or not all(isinstance(name, str) for name in names):
        raise InputError(f'"players" must list one name for each of the {len(stacks):,} stacks')
    return Sheet(
        stacks,
        amounts(given["payouts"], "payout") if "payouts" in given else (),
        listed(given["claimed"], "claim") if "claimed" in given else (),
        names,
        parse_zero_stacks(given["zero_stacks"]) if "zero_stacks" in given else None,
    )
