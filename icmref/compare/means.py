"""Means over players, with standard errors that take each table as one observation.

The players at a table share one pool, so their errors are not independent. With a sum s and a count n at each of T
tables, the mean is m = Σs / Σn, and its variance is T / (T - 1) · Σ(s - m n)² / (Σn)². See docs/results.md.
"""

import math

import numpy as np

from icmref.engine.arrays import Floats, Integers
from icmref.model.scores import Mean


def mean_by_table(values: Floats, errors: Floats, tables: Integers) -> Mean:
    """The mean of one value for each player, given the most that each is off by, and the number of each one's table."""
    _, table_of = np.unique(tables, return_inverse=True)
    sums = np.bincount(table_of, weights=values)
    counts = np.bincount(table_of)
    mean = float(values.mean())
    standard_error = None
    if len(counts) > 1:
        squares = float(((sums - mean * counts) ** 2).sum())
        standard_error = math.sqrt(squares * len(counts) / (len(counts) - 1)) / len(values)
    return Mean(mean, standard_error, float(errors.mean()), tables=len(counts), players=len(values))
