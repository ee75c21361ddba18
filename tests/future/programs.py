"""Heads-up push/fold by linear programs, as a check that shares nothing with the solvers."""

import numpy as np
from scipy.optimize import linprog

from icmref.engine.showdowns import tables

EXACT = {"primal_feasibility_tolerance": 1e-10, "dual_feasibility_tolerance": 1e-10}
SCALE = 1e4


def chances():
    """[the small blind's hand][the big blind's][tie, win, loss]"""
    counts = tables.HEADS_UP.counts()
    return counts / counts.sum()


def small_blinds_value(chips, total, level, then):
    """The value of one hand to a small blind with these chips. `then` values its chips after the hand."""
    small, big, ante = level
    stake = min(chips, total - chips)
    called = chances() @ [then(chips), then(chips + stake), then(chips - stake)]
    if stake <= small + ante:  # Neither has anything to call.
        return called.sum()
    deals = chances().sum(axis=2)
    folded = then(chips - small - ante)
    replies = [called]
    if stake > big + ante:
        replies.append(deals * then(chips + big + ante))
    rows = np.block([[-reply.T, np.eye(169)] for reply in replies])
    objective = -np.r_[-folded * deals.sum(axis=1), np.ones(169)]
    bounds = [(0, 1)] * 169 + [(None, None)] * 169
    found = linprog(SCALE * objective, SCALE * rows, np.zeros(len(rows)), bounds=bounds, options=EXACT)
    return folded - found.fun / SCALE


def one_hand_earlier(values, level):
    """The small blind's chance of winning with each whole number of chips, from the same in the next hand."""
    total = len(values) - 1

    def then(chips):
        return 1 - np.interp(total - chips, range(total + 1), values)

    return np.array([0, *(small_blinds_value(chips, total, level, then) for chips in range(1, total)), 1])
