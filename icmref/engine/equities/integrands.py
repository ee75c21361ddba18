"""The integrand of the clock integral, three ways.

Player i has a clock that rings at rate s_i. With a = exp(-s t), b = 1 - a, and N_i(t) the number of other clocks rung,

    equity_i / s_i = ∫ a_i E[prize[N_i(t)]] dt,      E[z ** N_i] = Π_{j≠i} (a_j + b_j z).

`by_passes` expands the product, `by_modes` evaluates it at a few roots of unity, and `by_division` gives every place.
Derived in docs/icm-methods.md, "Clocks" and "Modes".
"""

import math

import numpy as np

from icmref.engine.arrays import Floats
from icmref.engine.equities.quadrature import PANEL_NODES, TAIL
from icmref.engine.jit import kernel

# ln 2 in two parts, the first short enough that its multiples are exact.
_LN2_HIGH = math.ldexp(round(math.ldexp(math.log(2), 32)), -32)
_LN2_LOW = -4.2009150726810846e-11
_TAYLOR = tuple(1 / math.factorial(power) for power in range(13, 0, -1))
# Past this, exp(-x) is taken as 0, which keeps slow subnormal numbers out of most products.
_SILENT_UNTIL = 120.0
# Terms of log(1 + c w) that are summed, and the largest |c w| at which a real player takes that route.
_SERIES_TERMS = 24
_SERIES_RADIUS = 0.125
# The prizes' transform is taken in blocks of this many places.
_BLOCK = 64


@kernel("contract")
def _silent_and_rung(x: float) -> tuple[float, float]:
    """exp(-x) and 1 - exp(-x), each to full relative precision. Unlike libm's, this one vectorises."""
    bounded = min(x, _SILENT_UNTIL)
    halvings = np.int32(bounded * (1 / math.log(2)) + 0.5)
    rest = (halvings * _LN2_HIGH - bounded) + halvings * _LN2_LOW
    growth = 0.0
    for coefficient in _TAYLOR:
        growth = (growth + coefficient) * rest
    scale = float(np.int64((1023 - np.int64(halvings)) << 52).view(np.float64)) if x < _SILENT_UNTIL else 0.0
    return scale + scale * growth, (1 - scale) - scale * growth


@kernel("contract")
def _all_silent_and_rung(factor: float, values: Floats, silent: Floats, rung: Floats) -> None:
    for i in range(len(values)):
        silent[i], rung[i] = _silent_and_rung(factor * values[i])


@kernel("contract", "reassoc")
def by_passes(stacks: Floats, prizes: Floats, times: Floats, weights: Floats) -> Floats:
    """Equity per chip, by a backward pass of prizes and a forward pass of counts. No term is negative."""
    players, places, lanes = len(stacks), len(prizes), min(len(times), PANEL_NODES)
    silent, rung = np.empty((players, lanes)), np.empty((players, lanes))
    # value[i, m]: the expected prize if m of the players before i have rung. count[m]: the chance of that.
    value, count = np.empty((players, places + 1, lanes)), np.empty((places + 1, lanes))
    expected, carry, per_chip = np.empty(lanes), np.empty(lanes), np.zeros(players)
    for place in range(places):
        value[players - 1, place] = prizes[place]
    value[:, places] = 0.0
    for first in range(0, len(times), lanes):
        for player in range(players):
            _all_silent_and_rung(stacks[player], times[first : first + lanes], silent[player], rung[player])
        for player in range(players - 1, 0, -1):
            for place in range(min(player, places)):
                for lane in range(lanes):
                    value[player - 1, place, lane] = (
                        silent[player, lane] * value[player, place, lane]
                        + rung[player, lane] * value[player, place + 1, lane]
                    )
        count[:] = 0.0
        for lane in range(lanes):
            count[0, lane] = weights[first + lane]
        for player in range(players):
            expected[:], carry[:] = 0.0, 0.0
            for place in range(min(player + 1, places)):
                for lane in range(lanes):
                    chance = count[place, lane]
                    expected[lane] += chance * value[player, place, lane]
                    count[place, lane] = silent[player, lane] * chance + carry[lane]
                    carry[lane] = rung[player, lane] * chance
            total = 0.0
            for lane in range(lanes):
                count[min(player + 1, places), lane] = carry[lane]
                total += silent[player, lane] * expected[lane]
            per_chip[player] += total
    return per_chip


@kernel()
def _window(mean: float, variance: float, least: int, most: int) -> tuple[int, int]:
    """The counts of other clocks outside which Bennett's inequality leaves a chance under exp(-TAIL)."""
    variance = max(variance, 1e-12)
    reach = TAIL / 3 + math.sqrt(TAIL**2 / 9 + 2 * TAIL * variance)
    for _ in range(3):  # Newton's method stays above the root, so stopping early is safe.
        slope = math.log1p(reach / variance)
        reach -= ((variance + reach) * slope - reach - TAIL) / slope
    return max(least, math.ceil(mean - reach) - 1), min(most, math.floor(mean + reach))


@kernel("contract", "reassoc")
def _spread(counts: Floats, silent: Floats, rung: Floats) -> tuple[float, float]:
    mean = variance = 0.0
    for point in range(len(counts)):
        mean += counts[point] * rung[point]
        variance += counts[point] * rung[point] * silent[point]
    return mean, variance


@kernel("contract", "reassoc")
def _log_product(counts: Floats, odds: Floats, real: Floats, steps: Floats, power: Floats, out: Floats) -> None:
    """Π (1 + c w) ** count over the points, for each w in `steps`, as a logarithm (rows 0, 1) times rows 2, 3.

    Real players whose c is large are multiplied in. The rest go through the power sums of c.
    """
    modes = steps.shape[1]
    radius = _SERIES_RADIUS / max(1e-300, math.hypot(steps[0, modes - 1], steps[1, modes - 1]))
    out[:], out[2] = 0.0, 1.0
    for point in range(len(odds)):
        c = odds[point]
        power[point] = counts[point]
        if real[point] and c > radius:
            power[point] = 0.0
            for mode in range(modes):
                x, y = 1 + c * steps[0, mode], c * steps[1, mode]
                out[2, mode], out[3, mode] = out[2, mode] * x - out[3, mode] * y, out[2, mode] * y + out[3, mode] * x
    sums = np.empty(_SERIES_TERMS)
    for term in range(_SERIES_TERMS):
        total = 0.0
        for point in range(len(odds)):
            power[point] *= -odds[point]
            total += power[point]
        sums[term] = -total / (term + 1)
    for term in range(_SERIES_TERMS - 1, -1, -1):
        for mode in range(modes):
            x, y = out[0, mode] + sums[term], out[1, mode]
            out[0, mode], out[1, mode] = (
                x * steps[0, mode] - y * steps[1, mode],
                x * steps[1, mode] + y * steps[0, mode],
            )


@kernel("contract", "reassoc")
def _transform(prizes: Floats, roots: Floats, block: Floats, mode: int) -> complex:
    """Σ prizes[m] z ** -m at one root z, where `block` holds the first powers of z."""
    total = 0j
    for first in range(0, len(prizes), _BLOCK):
        part, x, y = prizes[first : first + _BLOCK], 0.0, 0.0
        for place in range(len(part)):
            x += part[place] * block[0, place]
            y += part[place] * block[1, place]
        turn = first * mode % len(roots)
        total += complex(x, -y) * complex(roots[turn, 0], -roots[turn, 1])
    return total


@kernel("contract")
def _leave_out(odds: Floats, step: complex, term: complex, expected: Floats) -> None:
    """Add the real part of term / (1 + c * step) for each point's c."""
    for point in range(len(odds)):
        x, y = 1 + odds[point] * step.real, odds[point] * step.imag
        expected[point] += (term.real * x + term.imag * y) / (x * x + y * y)


@kernel()
def _roots(length: int) -> tuple[Floats, Floats]:
    """The roots of unity, and the first powers of those that can matter."""
    roots = np.empty((length, 2))
    for turn in range(length // 2 + 1):
        angle = 2 * math.pi * turn / length
        roots[turn, 0], roots[turn, 1] = math.cos(angle), math.sin(angle)
        roots[-turn, 0], roots[-turn, 1] = roots[turn, 0], -roots[turn, 1]
    blocks = np.empty((min(length // 2 + 1, 128), 2, _BLOCK))
    for mode in range(len(blocks)):
        turn = 0
        for place in range(min(length, _BLOCK)):
            blocks[mode, 0, place], blocks[mode, 1, place] = roots[turn, 0], roots[turn, 1]
            turn += mode - length if turn + mode >= length else mode
    return roots, blocks


@kernel()
def by_modes(
    sizes: Floats, counts: Floats, floors: Floats, ahead: Floats, prizes: Floats, times: Floats, weights: Floats
) -> Floats:
    """Equity per chip at the points of a crowd, from the few Fourier modes that the count of rung clocks has."""
    points, players = len(sizes), round(ahead[-1])
    silent, rung, power, expected = np.empty(points), np.empty(points), np.empty(points), np.empty(points)
    real, per_chip, lost = np.zeros(points), np.zeros(points), np.zeros(points)
    for point in range(points):
        real[point] = sizes[point] == floors[point]
    roots, blocks = _roots(1)
    done = half = 0  # Points before `done` have all but surely rung, and those before `half` more likely than not.
    for node, time in enumerate(times):
        while done < points and floors[done] * time > TAIL + math.log(players):
            done += 1
        while half < points and sizes[half] * time > math.log(2):
            half += 1
        _all_silent_and_rung(time, sizes[done:], silent[done:], rung[done:])
        mean, variance = _spread(counts[done:], silent[done:], rung[done:])
        low, high = _window(ahead[done] + mean, variance, round(ahead[done]), players - 1)
        if low >= len(prizes):
            break
        # An odd length keeps every factor from zero, and a short ladder of lengths lets nodes share their roots.
        grain = max(2, 1 << max(0, int(math.log2(high - low + 1)) - 2))
        length = (high - low + grain - 1) // grain * grain + 1
        if length != len(roots):
            roots, blocks = _roots(length)
        modes = 1
        while modes < len(blocks) and (variance - 0.25) * (1 - roots[modes, 0]) < TAIL:
            modes += 1
        steps, early, late = np.empty((2, modes)), np.empty((4, modes)), np.empty((4, modes))
        for mode in range(modes):
            steps[0, mode], steps[1, mode] = -2 * math.sin(math.pi * mode / length) ** 2, roots[mode, 1]
        # a + b z is z (1 + a (1/z - 1)) for the early points and 1 + b (z - 1) for the late: c is never above 1/2.
        _log_product(counts[done:half], silent[done:half], real[done:half], steps, power, early)
        _log_product(counts[half:], rung[half:], real[half:], steps, power, late)
        expected[done:] = 0.0
        for mode in range(modes):
            phase = late[1, mode] - early[1, mode] + (ahead[half] - low) * (2 * math.pi * mode / length)
            size = math.exp(early[0, mode] + late[0, mode]) * (2 if mode else 1) / length
            term = complex(size * math.cos(phase), size * math.sin(phase))
            term *= complex(early[2, mode], -early[3, mode]) * complex(late[2, mode], late[3, mode])
            term *= _transform(prizes[low : low + length], roots, blocks[mode], mode)
            step, back = complex(steps[0, mode], steps[1, mode]), complex(roots[mode, 0], -roots[mode, 1])
            _leave_out(silent[done:half], step.conjugate(), term * back, expected[done:half])
            _leave_out(rung[half:], step, term, expected[half:])
        _accumulate(weights[node], silent[done:], expected[done:], per_chip[done:], lost[done:])
    return per_chip


@kernel()
def _accumulate(weight: float, silent: Floats, expected: Floats, sums: Floats, lost: Floats) -> None:
    """Add one node's terms, compensated because a large field takes thousands of nodes."""
    for point in range(len(sums)):
        term = weight * silent[point] * expected[point] - lost[point]
        total = sums[point] + term
        lost[point], sums[point] = (total - sums[point]) - term, total


@kernel("contract")
def by_division(stacks: Floats, times: Floats, weights: Floats) -> Floats:
    """Chance per chip as [place][player], for stacks in falling order: the whole product, divided by each factor.

    Division runs up from the lowest count where b <= a and down from the highest elsewhere, so errors never grow.
    """
    players = len(stacks)
    silent, rung, ones = np.empty(players), np.empty(players), np.ones(players)
    gain, fade, scale, quotient = np.empty(players), np.empty(players), np.empty(players), np.empty(players)
    count, before, per_chip = np.empty(players + 2), np.empty(players + 2), np.zeros((players, players))
    for node, time in enumerate(times):
        _all_silent_and_rung(time, stacks, silent, rung)
        mean, variance = _spread(ones, silent, rung)
        low, high = _window(mean, variance, 0, players - 1)
        count[:], before[:], count[1], half = 0.0, 0.0, 1.0, 0  # count[m + 1] is the chance that m clocks have rung.
        for player in range(players):
            count, before, a, b = before, count, silent[player], rung[player]
            for place in range(min(player, high) + 2):
                chance = a * before[place + 1] + b * before[place]
                count[place + 1] = chance if chance > 1e-200 else 0.0
            half += b > a
            gain[player], fade[player] = 1 / max(a, b), min(a, b) / max(a, b)
            scale[player], quotient[player] = weights[node] * a, 0.0
        for step in range(high - low + 1):
            down, up = high - step, low + step
            _divide(count[down + 2], gain[:half], fade[:half], scale[:half], quotient[:half], per_chip[down][:half])
            _divide(count[up + 1], gain[half:], fade[half:], scale[half:], quotient[half:], per_chip[up][half:])
    return per_chip


@kernel("contract")
def _divide(chance: float, gain: Floats, fade: Floats, scale: Floats, quotient: Floats, sums: Floats) -> None:
    for player in range(len(sums)):
        quotient[player] = chance * gain[player] - fade[player] * quotient[player]
        sums[player] += scale[player] * quotient[player]
