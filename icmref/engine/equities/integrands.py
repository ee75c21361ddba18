"""The integrand of the clock integral, three ways.

Player i has a clock that rings at rate s_i. With a = exp(-s t), b = 1 - a, and N_i(t) the number of other clocks rung,

    equity_i / s_i = ∫ a_i E[prize[N_i(t)]] dt,      E[z ** N_i] = Π_{j≠i} (a_j + b_j z).

`by_passes` expands the product, `by_modes` evaluates it at a few roots of unity, and `by_division` gives every place.
Derived in docs/icm-methods.md, "Clocks" and "Modes". In the code, a is `silent` and b is `rung`. The three share this
file because they share kernels; each has a section, which ends with it.
"""

import math
from typing import NamedTuple

import numpy as np

from icmref.engine.arrays import EXPONENT_BIAS, MANTISSA_BITS, Flags, Floats
from icmref.engine.equities.quadrature import LEAST_VARIANCE, PANEL_NODES, TAIL
from icmref.engine.jit import kernel

# ---- The clocks at one time ----

# ln 2 in two parts, the first short enough that its multiples are exact.
_LN2_HIGH = math.ldexp(round(math.ldexp(math.log(2), 32)), -32)
_LN2_LOW = -4.2009150726810846e-11
# The series of exp(r) - 1, highest power first. For |r| up to ln(2) / 2, the terms past this degree are under rounding.
_TAYLOR_DEGREE = 13
_TAYLOR = tuple(1 / math.factorial(power) for power in range(_TAYLOR_DEGREE, 0, -1))
# Past this, exp(-x) is taken as 0, which keeps slow subnormal numbers out of most products.
_SILENT_UNTIL = 120.0
# Newton's method for a window's edge stays above the root, so stopping this early is safe.
_WINDOW_STEPS = 3


@kernel("contract")
def _silent_and_rung(x: float) -> tuple[float, float]:
    """exp(-x) and 1 - exp(-x), each to full relative precision. Unlike libm's, this one vectorises.

    exp(-x) = 2 ** -halvings * exp(rest), where halvings is the whole number nearest to x / ln 2.
    """
    bounded = min(x, _SILENT_UNTIL)
    halvings = np.int32(bounded * (1 / math.log(2)) + 0.5)
    rest = (halvings * _LN2_HIGH - bounded) + halvings * _LN2_LOW
    growth = 0.0  # exp(rest) - 1.
    for coefficient in _TAYLOR:
        growth = (growth + coefficient) * rest
    # A power of two is a double with nothing but an exponent.
    bits = np.int64((EXPONENT_BIAS - np.int64(halvings)) << MANTISSA_BITS)
    scale = float(bits.view(np.float64)) if x < _SILENT_UNTIL else 0.0
    return scale + scale * growth, (1 - scale) - scale * growth


@kernel("contract")
def _all_silent_and_rung(factor: float, values: Floats, silent: Floats, rung: Floats) -> None:
    """Fill in a and b, for one stack at many times or for one time at many stacks."""
    for i in range(len(values)):
        silent[i], rung[i] = _silent_and_rung(factor * values[i])


@kernel("contract", "reassoc")
def _mean_and_variance(counts: Floats, silent: Floats, rung: Floats) -> tuple[float, float]:
    """Σ b and Σ a b, the mean and variance of the number of clocks that have rung."""
    mean = 0.0
    variance = 0.0
    for point in range(len(counts)):
        mean += counts[point] * rung[point]
        variance += counts[point] * rung[point] * silent[point]
    return mean, variance


@kernel()
def _window(mean: float, variance: float, least: int, most: int) -> tuple[int, int]:
    """The lowest and highest count of other clocks, outside which Bennett's inequality leaves under exp(-TAIL).

    The reach r from the mean solves (variance + r) log(1 + r / variance) - r = TAIL.
    """
    variance = max(variance, LEAST_VARIANCE)
    reach = TAIL / 3 + math.sqrt(TAIL**2 / 9 + 2 * TAIL * variance)  # Bernstein's inequality, which is weaker.
    for _ in range(_WINDOW_STEPS):
        slope = math.log1p(reach / variance)
        reach -= ((variance + reach) * slope - reach - TAIL) / slope
    low = math.ceil(mean - reach) - 1  # One of the clocks that have rung may be the player's own.
    high = math.floor(mean + reach)
    return max(least, low), min(most, high)


# ---- Passes. The nodes of one panel run side by side, as the lanes of every array's last axis. ----


@kernel("contract", "reassoc")
def _backward_pass(silent: Floats, rung: Floats, value: Floats) -> None:
    """value[i - 1, m] = a_i value[i, m] + b_i value[i, m + 1], down from the last player's, which are the prizes.

    So value[i, m] is the prize that player i expects if m of the players before i have rung.
    """
    players, lanes = silent.shape
    places = value.shape[1] - 1
    for player in range(players - 1, 0, -1):
        for place in range(min(player, places)):
            for lane in range(lanes):
                value[player - 1, place, lane] = (
                    silent[player, lane] * value[player, place, lane]
                    + rung[player, lane] * value[player, place + 1, lane]
                )


@kernel("contract", "reassoc")
def _forward_pass(silent: Floats, rung: Floats, value: Floats, weights: Floats, per_chip: Floats) -> None:
    """per_chip[i] += Σ over the nodes of a_i Σ_m count[m] value[i, m].

    count[m] is the node's weight times the chance that m of the players before i have rung. Passing player i makes it
    a_i count[m] + b_i count[m - 1].
    """
    players, lanes = silent.shape
    places = value.shape[1] - 1
    count = np.zeros((places + 1, lanes))
    expected = np.empty(lanes)
    carry = np.empty(lanes)  # b_i count[m - 1].
    for lane in range(lanes):
        count[0, lane] = weights[lane]
    for player in range(players):
        expected[:] = 0.0
        carry[:] = 0.0
        reachable = min(player + 1, places)
        for place in range(reachable):
            for lane in range(lanes):
                chance = count[place, lane]
                expected[lane] += chance * value[player, place, lane]
                count[place, lane] = silent[player, lane] * chance + carry[lane]
                carry[lane] = rung[player, lane] * chance
        total = 0.0
        for lane in range(lanes):
            count[reachable, lane] = carry[lane]
            total += silent[player, lane] * expected[lane]
        per_chip[player] += total


@kernel("contract", "reassoc")
def by_passes(stacks: Floats, prizes: Floats, times: Floats, weights: Floats) -> Floats:
    """Each player's equity per chip, by a backward pass of prizes and a forward pass of counts. No term is negative."""
    players = len(stacks)
    places = len(prizes)
    lanes = min(len(times), PANEL_NODES)
    silent = np.empty((players, lanes))
    rung = np.empty((players, lanes))
    value = np.empty((players, places + 1, lanes))
    for place in range(places):
        value[players - 1, place] = prizes[place]
    value[:, places] = 0.0
    per_chip = np.zeros(players)
    for first in range(0, len(times), lanes):
        for player in range(players):
            _all_silent_and_rung(stacks[player], times[first : first + lanes], silent[player], rung[player])
        _backward_pass(silent, rung, value)
        _forward_pass(silent, rung, value, weights[first : first + lanes], per_chip)
    return per_chip


# ---- Modes. Mode k is the root of unity z = exp(2 π i k / length). ----

# Complex arrays keep their real and imaginary parts in separate rows, so that loops over them vectorise.
_RE = 0
_IM = 1
# Terms of log(1 + c w) that are summed, and the largest |c w| at which a single player takes that route.
_SERIES_TERMS = 24
_SERIES_RADIUS = 0.125
# Stands for |w| where there is only the mode z = 1, at which w is 0.
_TINY_STEP = 1e-300
# The prizes' transform is taken in blocks of this many places.
_BLOCK = 64
# About 30 modes matter in any field, so powers are kept for no more than this many.
_MAX_MODES = 128
# The most that a player's own clock adds to the variance: a b, at a = b = 1/2.
_OWN_VARIANCE = 0.25


class _Circle(NamedTuple):
    """The roots of unity of one length."""

    roots: Floats  # All of them, as [k][part].
    first_powers: Floats  # The first _BLOCK powers of those that can matter, as [mode][part][power].


class _Product(NamedTuple):
    """A complex number at each mode, which is exp(logarithm) * factor. Both are [part][mode]."""

    logarithm: Floats
    factor: Floats


@kernel()
def _circle_length(low: int, high: int) -> int:
    """How many roots of unity are taken for a window of counts: at least as many as it holds.

    An odd length keeps every factor from zero. Rounding up to one of four lengths an octave lets nodes share roots.
    """
    octave = int(math.log2(high - low + 1))
    grain = 1 << max(1, octave - 2)
    grains = (high - low + grain - 1) // grain
    return grains * grain + 1


@kernel()
def _circle(length: int) -> _Circle:
    """The roots of unity of an odd length. Half of them are the conjugates of the others."""
    roots = np.empty((length, 2))
    distinct = length // 2 + 1
    for turn in range(distinct):
        angle = 2 * math.pi * turn / length
        roots[turn, _RE] = math.cos(angle)
        roots[turn, _IM] = math.sin(angle)
        roots[-turn, _RE] = roots[turn, _RE]
        roots[-turn, _IM] = -roots[turn, _IM]
    first_powers = np.empty((min(distinct, _MAX_MODES), 2, _BLOCK))
    for mode in range(len(first_powers)):
        turn = 0
        for power in range(min(length, _BLOCK)):
            first_powers[mode, _RE, power] = roots[turn, _RE]
            first_powers[mode, _IM, power] = roots[turn, _IM]
            turn += mode
            if turn >= length:
                turn -= length
    return _Circle(roots, first_powers)


@kernel()
def _steps(circle: _Circle, variance: float) -> Floats:
    """w = z - 1 at each mode that matters, as [part][mode].

    At z = exp(i θ) the other clocks' product has a modulus of at most exp(-(their variance) (1 - cos θ)).
    """
    roots = circle.roots
    modes = 1
    while modes < len(circle.first_powers) and (variance - _OWN_VARIANCE) * (1 - roots[modes, _RE]) < TAIL:
        modes += 1
    steps = np.empty((2, modes))
    for mode in range(modes):
        steps[_RE, mode] = -2 * math.sin(math.pi * mode / len(roots)) ** 2  # cos θ - 1, without the cancellation.
        steps[_IM, mode] = roots[mode, _IM]
    return steps


@kernel("contract", "reassoc")
def _log_series(counts: Floats, cs: Floats, steps: Floats) -> Floats:
    """Σ count log(1 + c w) = Σ_r -(Σ count (-c) ** r) w ** r / r for each w, as [part][mode].

    The powers are built up in `counts`, which is overwritten.
    """
    coefficients = np.empty(_SERIES_TERMS)
    for term in range(_SERIES_TERMS):
        power_sum = 0.0
        for point in range(len(cs)):
            counts[point] *= -cs[point]
            power_sum += counts[point]
        coefficients[term] = -power_sum / (term + 1)
    logarithm = np.zeros(steps.shape)
    for term in range(_SERIES_TERMS - 1, -1, -1):  # Horner's rule.
        for mode in range(steps.shape[1]):
            x = logarithm[_RE, mode] + coefficients[term]
            y = logarithm[_IM, mode]
            real = x * steps[_RE, mode] - y * steps[_IM, mode]
            imaginary = x * steps[_IM, mode] + y * steps[_RE, mode]
            logarithm[_RE, mode] = real
            logarithm[_IM, mode] = imaginary
    return logarithm


@kernel("contract", "reassoc")
def _product(counts: Floats, cs: Floats, is_single: Flags, steps: Floats) -> _Product:
    """Π (1 + c w) ** count over the points, for each w in `steps`.

    Single players whose c is large are multiplied into the factor. The rest go through the logarithm's series.
    """
    modes = steps.shape[1]
    longest_step = math.hypot(steps[_RE, modes - 1], steps[_IM, modes - 1])
    largest_c = _SERIES_RADIUS / max(_TINY_STEP, longest_step)
    factor = np.zeros((2, modes))
    factor[_RE] = 1.0
    in_series = counts.copy()
    for point in range(len(cs)):
        c = cs[point]
        if is_single[point] and c > largest_c:
            in_series[point] = 0.0
            for mode in range(modes):
                x = 1 + c * steps[_RE, mode]
                y = c * steps[_IM, mode]
                real = factor[_RE, mode] * x - factor[_IM, mode] * y
                imaginary = factor[_RE, mode] * y + factor[_IM, mode] * x
                factor[_RE, mode] = real
                factor[_IM, mode] = imaginary
    return _Product(_log_series(in_series, cs, steps), factor)


@kernel()
def _exponential(early: Floats, late: Floats, shift: float, mode: int, length: int) -> complex:
    """z ** shift * exp(conjugate(early) + late) at one mode, times that mode's weight in the inverse transform."""
    angle = 2 * math.pi * mode / length
    phase = late[_IM, mode] - early[_IM, mode] + shift * angle
    copies = 2 if mode else 1  # Each mode but z = 1 stands for its conjugate too.
    size = math.exp(early[_RE, mode] + late[_RE, mode]) * copies / length
    return complex(size * math.cos(phase), size * math.sin(phase))


@kernel("contract", "reassoc")
def _transform(prizes: Floats, roots: Floats, first_powers: Floats, mode: int) -> complex:
    """Σ prizes[m] z ** -m at one mode, given the first powers of its z."""
    total = 0j
    for first in range(0, len(prizes), _BLOCK):
        block = prizes[first : first + _BLOCK]
        x = 0.0
        y = 0.0
        for place in range(len(block)):
            x += block[place] * first_powers[_RE, place]
            y += block[place] * first_powers[_IM, place]
        turn = (first * mode) % len(roots)
        total += complex(x, -y) * complex(roots[turn, _RE], -roots[turn, _IM])
    return total


@kernel("contract")
def _leave_out(cs: Floats, step: complex, term: complex, expected: Floats) -> None:
    """expected += the real part of term / (1 + c * step), which takes each point's own factor out of the term."""
    for point in range(len(cs)):
        x = 1 + cs[point] * step.real
        y = cs[point] * step.imag
        expected[point] += (term.real * x + term.imag * y) / (x * x + y * y)


@kernel()
def _accumulate(weight: float, silent: Floats, expected: Floats, sums: Floats, lost: Floats) -> None:
    """sums += weight * a * expected, compensated because a large field takes thousands of nodes."""
    for point in range(len(sums)):
        term = weight * silent[point] * expected[point] - lost[point]
        total = sums[point] + term
        lost[point] = (total - sums[point]) - term
        sums[point] = total


class _Clocks(NamedTuple):
    """Some points of a crowd at one time, from the largest stack down."""

    counts: Floats
    is_single: Flags
    silent: Floats
    rung: Floats
    early: int  # This many of the first are "early": they have rung more likely than not. The rest are "late".


@kernel()
def _expected_prizes(clocks: _Clocks, shift: float, prizes: Floats, circle: _Circle, variance: float) -> Floats:
    """E[prize[N]] = Σ_z E[z ** N] (Σ_m prize[m] z ** -m) / length, for each point.

    N and the prizes count from the window's low edge, and N is `shift` if just the early clocks have rung. A factor
    a + b z is written z (1 + a (1/z - 1)) for an early point and 1 + b (z - 1) for a late one, so c is never above 1/2.
    """
    split = clocks.early
    early_cs = clocks.silent[:split]
    late_cs = clocks.rung[split:]
    steps = _steps(circle, variance)
    # 1/z - 1 is the conjugate of z - 1, so the early product is the conjugate of this one.
    early = _product(clocks.counts[:split], early_cs, clocks.is_single[:split], steps)
    late = _product(clocks.counts[split:], late_cs, clocks.is_single[split:], steps)
    roots = circle.roots
    expected = np.zeros(len(clocks.counts))
    for mode in range(steps.shape[1]):
        early_factor = complex(early.factor[_RE, mode], -early.factor[_IM, mode])
        late_factor = complex(late.factor[_RE, mode], late.factor[_IM, mode])
        term = _exponential(early.logarithm, late.logarithm, shift, mode, len(roots))
        term *= early_factor * late_factor
        term *= _transform(prizes, roots, circle.first_powers[mode], mode)
        step = complex(steps[_RE, mode], steps[_IM, mode])
        inverse_root = complex(roots[mode, _RE], -roots[mode, _IM])
        _leave_out(early_cs, step.conjugate(), term * inverse_root, expected[:split])
        _leave_out(late_cs, step, term, expected[split:])
    return expected


@kernel()
def by_modes(
    sizes: Floats, counts: Floats, floors: Floats, ahead: Floats, prizes: Floats, times: Floats, weights: Floats
) -> Floats:
    """The equity per chip at each point of a `crowd.Crowd`, from the few Fourier modes that N has. Times must rise."""
    points = len(sizes)
    players = round(ahead[-1])
    is_single = sizes == floors
    silent = np.empty(points)
    rung = np.empty(points)
    per_chip = np.zeros(points)
    lost = np.zeros(points)
    circle = _circle(1)
    done = 0  # The points before this one have all but surely rung, and take no further part.
    half = 0  # Those before this one have rung more likely than not.
    for node, time in enumerate(times):
        while done < points and floors[done] * time > TAIL + math.log(players):
            done += 1
        while half < points and sizes[half] * time > math.log(2):
            half += 1
        clocks = _Clocks(counts[done:], is_single[done:], silent[done:], rung[done:], half - done)
        _all_silent_and_rung(time, sizes[done:], clocks.silent, clocks.rung)
        mean, variance = _mean_and_variance(clocks.counts, clocks.silent, clocks.rung)
        low, high = _window(ahead[done] + mean, variance, round(ahead[done]), players - 1)
        if low >= len(prizes):
            break
        length = _circle_length(low, high)
        if length != len(circle.roots):
            circle = _circle(length)
        expected = _expected_prizes(clocks, ahead[half] - low, prizes[low : low + length], circle, variance)
        _accumulate(weights[node], clocks.silent, expected, per_chip[done:], lost[done:])
    return per_chip


# ---- Division. P(m) is the chance that m clocks have rung, and Q(m) that m of a player's rivals' have. ----

# A smaller chance is taken as 0, which keeps slow subnormal numbers out of the products.
_NEGLIGIBLE = 1e-200


class _Divisors(NamedTuple):
    """What dividing out the factors of some players takes at one node. Each is an array over those players."""

    gain: Floats  # 1 / max(a, b).
    fade: Floats  # min(a, b) / max(a, b).
    scale: Floats  # The node's weight times a.
    quotient: Floats  # The last Q that was found.


@kernel("contract")
def _expand(silent: Floats, rung: Floats, high: int) -> Floats:
    """P(m) for m up to high + 1: the coefficients of Π (a + b z)."""
    # P(m) is kept at m + 1, after a zero that stands for P(-1).
    count = np.zeros(len(silent) + 2)
    before = np.zeros(len(silent) + 2)
    count[1] = 1.0
    for player in range(len(silent)):
        count, before = before, count
        a = silent[player]
        b = rung[player]
        for place in range(min(player, high) + 2):
            chance = a * before[place + 1] + b * before[place]
            count[place + 1] = chance if chance > _NEGLIGIBLE else 0.0
    return count[1:]


@kernel("contract")
def _divisors(silent: Floats, rung: Floats, weight: float) -> _Divisors:
    """The start of a division by each of these factors."""
    players = len(silent)
    divisors = _Divisors(np.empty(players), np.empty(players), np.empty(players), np.zeros(players))
    for player in range(players):
        a = silent[player]
        b = rung[player]
        divisors.gain[player] = 1 / max(a, b)
        divisors.fade[player] = min(a, b) / max(a, b)
        divisors.scale[player] = weight * a
    return divisors


@kernel("contract")
def _divide(chance: float, divisors: _Divisors, sums: Floats) -> None:
    """Take one step of every player's division, with the next P, and add the Q that it gives to their sums."""
    gain, fade, scale, quotient = divisors
    for player in range(len(sums)):
        quotient[player] = chance * gain[player] - fade[player] * quotient[player]
        sums[player] += scale[player] * quotient[player]


@kernel("contract")
def by_division(stacks: Floats, times: Floats, weights: Floats) -> Floats:
    """The chance per chip of each finish, as [place][player], for stacks in falling order.

    P(m) = a Q(m) + b Q(m - 1) is solved for Q from whichever end keeps errors from growing:

        Q(m) = (P(m + 1) - a Q(m + 1)) / b     downward, for the early players, whose b > a
        Q(m) = (P(m) - b Q(m - 1)) / a         upward, for the late ones
    """
    players = len(stacks)
    silent = np.empty(players)
    rung = np.empty(players)
    ones = np.ones(players)
    per_chip = np.zeros((players, players))
    for node, time in enumerate(times):
        _all_silent_and_rung(time, stacks, silent, rung)
        mean, variance = _mean_and_variance(ones, silent, rung)
        low, high = _window(mean, variance, 0, players - 1)
        chances = _expand(silent, rung, high)
        half = 0
        for player in range(players):
            if rung[player] > silent[player]:
                half += 1
        early = _divisors(silent[:half], rung[:half], weights[node])
        late = _divisors(silent[half:], rung[half:], weights[node])
        for step in range(high - low + 1):
            down = high - step
            up = low + step
            _divide(chances[down + 1], early, per_chip[down][:half])
            _divide(chances[up], late, per_chip[up][half:])
    return per_chip
