"""Tables as JSON or TOML, in the keys of the protocol's `icm` input."""

import tomllib
from typing import Any

from icmref.formats import exact_json
from icmref.formats.sheet import Sheet
from icmref.model.errors import InputError
from icmref.model.fields import fields
from icmref.model.numbers import amounts, listed
from icmref.model.table import parse_zero_stacks


def load_toml(text: str) -> dict[str, Any]:
    """The document, with floats kept as the text that they were written in."""
    try:
        return tomllib.loads(text, parse_float=lambda number: exact_json.Numeral(number.replace("_", "")))
    except (ValueError, RecursionError) as error:
        raise InputError(f"not valid TOML: {error}") from None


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
