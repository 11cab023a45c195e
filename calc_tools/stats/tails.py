"""Tail areas and critical values of the common distributions, for numbers or arrays."""

import math
from typing import Any

import numpy as np

from calc_tools.model.decimals import Floats

ALPHA = 0.05
Z_95 = 1.959963984540054


def t_p(t: Any, df: Any) -> Any:
    """Two-sided."""
    from scipy.special import stdtr

    return 2 * stdtr(df, -np.abs(t))


def t_95(df: Any) -> Any:
    """How many standard errors a two-sided 95% interval reaches."""
    from scipy.special import stdtrit

    return stdtrit(df, 1 - ALPHA / 2)


def whole_t_95(df: int) -> float:
    """`t_95` for whole degrees of freedom, without scipy, whose import would take longer than a whole summary."""
    z = Z_95
    if df > 500:  # the expansion in 1 / df (Abramowitz and Stegun 26.7.5)
        terms = ((1, 1), (5, 16, 3), (3, 19, 17, -15), (79, 776, 1482, -1920, -945))
        scales = (4 * df, 96 * df**2, 384 * df**3, 92160 * df**4)
        return z + z * sum(float(np.polyval(term, z * z)) / scale for term, scale in zip(terms, scales, strict=True))
    # With t = √df tan θ, the area is an integral of cos^(df − 1) θ, which reduces by parts. Newton's method solves it.
    angle = math.atan(z / math.sqrt(df))
    for _ in range(8):
        sine, cosine = math.sin(angle), math.cos(angle)
        part, whole = (angle, math.pi / 2) if df % 2 else (sine, 1.0)
        for power in range(3 - df % 2, df, 2):
            part = (cosine ** (power - 1) * sine + (power - 1) * part) / power
            whole *= (power - 1) / power
        angle += ((1 - ALPHA) * whole - part) / cosine ** (df - 1)
    return math.sqrt(df) * math.tan(angle)


def f_p(f: float, df_above: float, df_below: float) -> float:
    from scipy.special import fdtrc

    return float(fdtrc(df_above, df_below, f))


def chi_square_p(statistic: float, df: float) -> float:
    from scipy.special import chdtrc

    return float(chdtrc(df, statistic))


def holm(p: Floats) -> Floats:
    """p-values adjusted so that a whole family of tests raises a false alarm no more often than one test does."""
    order = np.argsort(p)
    adjusted = np.empty(len(p))
    adjusted[order] = np.minimum(1, np.maximum.accumulate(p[order] * np.arange(len(p), 0, -1)))
    return adjusted
