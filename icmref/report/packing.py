"""A figure for each hand, packed for a page. As JSON, the chances of a nine-seat hand would take over 20 MB.

`unpack` in shared.js reads what is written here.
"""

import base64
from typing import NamedTuple

import numpy as np

from icmref.engine.arrays import Floats


class Packed(NamedTuple):
    """Whole numbers. Each is `least` plus the next `width` bits of `bits`, which is Base64, the highest bit first."""

    least: int
    width: int
    bits: str


def packed(numbers: Floats) -> Packed:
    """These numbers, rounded to whole ones, in as few bits each as their range needs."""
    whole = np.rint(numbers).astype(np.int64)
    least = int(whole.min())
    excess = whole - least
    width = int(excess.max()).bit_length()
    bits = (excess[:, None] >> np.arange(width)[::-1]) & 1
    encoded = base64.b64encode(np.packbits(bits.ravel()).tobytes())
    return Packed(least, width, encoded.decode().rstrip("="))
