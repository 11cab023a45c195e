"""Tukey's distribution for many pairs at once. scipy integrates each pair anew, which takes seconds for 25 lots."""

import math
from functools import lru_cache

import numpy as np

from calc_tools.model.decimals import Floats
from calc_tools.stats.tails import ALPHA

_STEP = 0.025
_WIDEST = 30  # a range of normal values exceeds this with a chance under 1e-90


@lru_cache(maxsize=16)
def _log_range_tail(groups: int) -> Floats:
    """ln P(range of so many standard normal values > w), on a grid of w from 0."""
    from scipy.special import ndtr

    width = np.arange(0, _WIDEST + 3 * _STEP, _STEP)[:, None]
    top = width / 2 + np.linspace(-8, 8, 97)
    below_top = ndtr(top)
    with np.errstate(divide="ignore"):
        some_far_below = -np.expm1((groups - 1) * np.log1p(-np.minimum(1, ndtr(top - width) / below_top)))
    density = groups * np.exp(-top * top / 2) / math.sqrt(2 * math.pi) * below_top ** (groups - 1)
    tail: Floats = np.log((density * some_far_below).sum(axis=1) / 6)
    return tail


def _range_tail(width: Floats, groups: int) -> Floats:
    """By cubic interpolation in the table."""
    table, place = _log_range_tail(groups), np.minimum(width, _WIDEST) / _STEP
    at = np.clip(place.astype(np.int64), 1, len(table) - 3)
    u = place - at
    outer = u * (u - 1) * ((u + 1) * table[at + 2] - (u - 2) * table[at - 1]) / 6
    inner = (u + 1) * (u - 2) * ((u - 1) * table[at] - u * table[at + 1]) / 2
    tail: Floats = np.exp(outer + inner)
    return tail


def range_p(q: Floats, groups: int, df: Floats) -> Floats:
    """P(Q > q): the range's tail, averaged over the distribution of the logarithm of the estimated sigma."""
    df = df[:, None]
    lowest, highest = -(7 / np.sqrt(df) + 24 / df), np.minimum(2.2, 6 / np.sqrt(df))
    log_s = lowest + (highest - lowest) * np.linspace(0, 1, 400 if df.min() < 8 else 100)
    weights = np.exp(df * (log_s - np.expm1(2 * log_s) / 2))
    tail = (weights * _range_tail(q[:, None] * np.exp(log_s), groups)).sum(axis=1) / weights.sum(axis=1)
    return np.minimum(1.0, tail)


def range_95(groups: int, df: Floats) -> Floats:
    """The q that is exceeded one time in twenty, by Newton's method on logarithms."""
    distinct, inverse = np.unique(df, return_inverse=True)
    log_q, nudge = np.full(len(distinct), math.log(5)), 1e-5
    for _ in range(30):
        here, near = (np.log(range_p(np.exp(each), groups, distinct)) for each in (log_q, log_q + nudge))
        step = np.clip((math.log(ALPHA) - here) * nudge / (near - here), -0.5, 0.5)
        log_q += step
        if np.abs(step).max() < 1e-7:
            break
    critical: Floats = np.exp(log_q)[inverse]
    return critical
