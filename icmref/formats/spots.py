"""A push/fold spot from a file or from flags, as the keys that `parse_spot` takes."""

import re
from collections.abc import Sequence
from typing import Any

from icmref.formats import exact_json
from icmref.formats.documents import load_toml
from icmref.model.errors import InputError, quote

_BLINDS_KEY = re.compile(r"(^|[{,])\s*[\"']?blinds[\"']?\s*[=:]", re.MULTILINE)


def is_spot(text: str) -> bool:
    """Whether a file holds a spot rather than a table."""
    return bool(_BLINDS_KEY.search(text))


def spot_keys(text: str) -> dict[str, Any]:
    """The keys of a spot in TOML or JSON."""
    keys: dict[str, Any] = exact_json.loads(text) if text.lstrip().startswith("{") else load_toml(text)
    return keys


def named_ranges(flags: Sequence[str]) -> dict[str, str]:
    """Ranges from flags such as `BB vs SB=22+,A2s+`."""
    ranges: dict[str, str] = {}
    for flag in flags:
        name, _, hands = (part.strip() for part in flag.partition("="))
        if not hands:
            raise InputError(f'--range {quote(flag)} needs a decision and hands, as in "BB vs SB=22+,A2s+" or SB=none')
        if name in ranges:
            raise InputError(f"the range for {quote(name)} is given twice")
        ranges[name] = hands
    return ranges
