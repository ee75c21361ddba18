"""One golden question, and the shorthand in which the corpus writes it."""

from collections.abc import Iterator
from hashlib import sha256
from itertools import islice
from typing import Any

from icmref.formats.exact_json import Numeral
from icmref.protocol.messages import Input
from icmref.protocol.table_flags import table_flags

Case = dict[str, Any]

# Where a question comes from, unless it names a publication.
OWN = "icmref"
FAULT = "a fault seen in public code"

_BYTES_A_DRAW = 8


def numbers(text: str) -> list[Numeral]:
    """A list of JSON numbers, in which a star repeats one.

    >>> numbers("5 3*2")
    ['5', '3', '3']
    """
    values = []
    for item in text.split():
        value, _, count = item.partition("*")
        values += [Numeral(value)] * int(count or 1)
    return values


def table(stacks: str, payouts: str | None = None) -> Input:
    """An input with these stacks and, if there are any, these payouts."""
    asked = {"stacks": numbers(stacks)}
    if payouts is not None:
        asked["payouts"] = numbers(payouts)
    return asked


def case(op: str, name: str, asked: Input, *, flags: str = "", source: str = OWN) -> Case:
    """A case without its answer. `flags` are parted by spaces.

    An id is permanent: never rename one, and never change its input.
    """
    return {"id": f"{op}/{name}", "op": op, "flags": sorted(set(flags.split())), "source": source, "input": asked}


def table_case(op: str, name: str, asked: Input, *, flags: str = "", source: str = OWN) -> Case:
    """A case about a valid table. It also gets the flags that the table shows by itself."""
    return case(op, name, asked, flags=" ".join([flags, *table_flags(asked)]), source=source)


def _endless_draws(seed: str) -> Iterator[int]:
    digest = seed.encode()
    while True:
        digest = sha256(digest).digest()
        yield int.from_bytes(digest[:_BYTES_A_DRAW], "big")


def draws(seed: str, count: int) -> list[int]:
    """Random 64-bit numbers that depend on the seed alone, on any platform and in any release."""
    return list(islice(_endless_draws(seed), count))
