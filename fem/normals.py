"""Normal draws in bulk, by Marsaglia and Tsang's ziggurat.

Drawing is much of the sampler's work, and docs/benchmarks.md shows how much slower the whole is on numpy's draws.

The ziggurat covers the normal density with horizontal layers of equal area. A draw picks a layer and a point along it.
Nearly always that point is in the layer's core, the part under the layer above, and is accepted at once.
"""

import math

import numpy as np
from numpy.typing import NDArray

from fem.jit import kernel
from fem.lattice import Floats

# Of a draw's 32 random bits, the lowest pick its layer. The rest, with their sign, pick its point.
_LAYER_BITS = 8
_LAYERS = 2**_LAYER_BITS
_LAYER_MASK = _LAYERS - 1
_POINT_UNIT = 2.0 ** -(31 - _LAYER_BITS)
# Where the lowest layer gives way to the tail. With this value, the highest of 256 layers ends at the density's peak.
_TAIL = 3.6541528853610088
# The words that a freshly seeded SFC64 drops.
_WARM_UP = 12


def _widths() -> Floats:
    """Each layer's width, from the lowest up, and then a zero. The lowest is widened to hold the tail's area too."""
    height_at_tail = math.exp(-(_TAIL**2) / 2)
    tail_area = math.sqrt(math.pi / 2) * math.erfc(_TAIL / math.sqrt(2))
    layer_area = _TAIL * height_at_tail + tail_area
    widths = [layer_area / height_at_tail, _TAIL]
    while len(widths) < _LAYERS:
        width = widths[-1]
        bottom = math.exp(-(width**2) / 2)
        top = bottom + layer_area / width
        widths.append(math.sqrt(-2 * math.log(top)))
    return np.array([*widths, 0.0])


_WIDTHS = _widths()


@kernel
def _random_words(random: np.random.Generator, count: int) -> NDArray[np.uint64]:
    """This many words from Doty-Humphrey's generator SFC64, seeded from `random`. The shifts are its definition."""
    a = np.uint64(random.integers(0, 2**63))
    b = np.uint64(random.integers(0, 2**63))
    c = np.uint64(random.integers(0, 2**63))
    words = np.empty(_WARM_UP + count, np.uint64)
    for at in range(len(words)):
        counter = np.uint64(at + 1)
        word = a + b + counter
        a = b ^ (b >> np.uint64(11))
        b = c + (c << np.uint64(3))
        rotated = (c << np.uint64(24)) | (c >> np.uint64(40))
        c = rotated + word
        words[at] = word
    return words[_WARM_UP:]


@kernel
def _from_tail(random: np.random.Generator) -> float:
    """A normal draw, given that it is beyond _TAIL."""
    while True:
        beyond = random.standard_exponential() / _TAIL
        if 2 * random.standard_exponential() > beyond * beyond:
            return _TAIL + beyond


@kernel
def _outside_core(x: float, layer: int, random: np.random.Generator) -> float:
    """The draw that results from a point x that is outside its layer's core."""
    if layer == 0:
        return math.copysign(_from_tail(random), x)
    bottom = math.exp(-(_WIDTHS[layer] ** 2) / 2)
    top = math.exp(-(_WIDTHS[layer + 1] ** 2) / 2)
    height = bottom + random.random() * (top - bottom)
    if height < math.exp(-x * x / 2):
        return x
    # A rejected point starts afresh, so any normal draw can take its place.
    return random.standard_normal()


@kernel
def fill(random: np.random.Generator, out: Floats) -> None:
    """Fill `out` with standard normal draws. Its length must be even, since each random word makes two."""
    bits = _random_words(random, len(out) // 2).view(np.int32)
    outside = np.empty(len(out) + 1, np.int64)
    outside_count = 0
    for at in range(len(out)):
        # Unsigned indices spare the loop a check for negative ones.
        layer = np.uint64(bits[at] & _LAYER_MASK)
        # The added half makes the points symmetric about zero, between -1 and 1.
        point = ((bits[at] >> _LAYER_BITS) + 0.5) * _POINT_UNIT
        x = point * _WIDTHS[layer]
        out[at] = x
        # Every position is noted, and the next overwrites it unless it counts. That spares the loop a branch.
        outside[np.uint64(outside_count)] = at
        outside_count += abs(x) >= _WIDTHS[layer + np.uint64(1)]
    for at in outside[:outside_count]:
        out[at] = _outside_core(out[at], bits[at] & _LAYER_MASK, random)
