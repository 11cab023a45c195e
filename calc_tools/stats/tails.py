"""Tail areas and critical values of the common distributions, for numbers or arrays."""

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
