"""Factors k such that mean ± k s holds a share of a normal process with a stated confidence."""

import math

import numpy as np

from calc_tools.stats.power import smallest


def one_sided_factor(n: int, coverage: float, confidence: float) -> float:
    from scipy.special import nctdtrit, ndtri

    return float(nctdtrit(n - 1, ndtri(coverage) * math.sqrt(n), confidence)) / math.sqrt(n)


def howe_factor(n: int, coverage: float, confidence: float) -> float:
    """Howe's approximation of the two-sided factor, which many tables print."""
    from scipy.special import chdtri, ndtri

    return float(ndtri((1 + coverage) / 2)) * math.sqrt((n - 1) * (1 + 1 / n) / chdtri(n - 1, confidence))


def two_sided_factor(n: int, coverage: float, confidence: float) -> float:
    """Exact: the chance that s is large enough, averaged over where the sample's mean may have fallen."""
    from scipy.special import chdtrc, chndtrix

    z = (np.arange(160) + 0.5) / 20
    weights = np.exp(-z * z / 2)
    needed = (n - 1) * chndtrix(coverage, 1, z * z / n)
    near = howe_factor(n, coverage, confidence)
    low, high = near / 2, near * 2
    for _ in range(50):
        k = (low + high) / 2
        low, high = (low, k) if weights @ chdtrc(n - 1, needed / k**2) >= confidence * weights.sum() else (k, high)
    return high


def order_confidence(n: int, excluded: int, coverage: float) -> float:
    """That the span between ordered readings holds the share. `excluded` is the ranks of its ends, from outside."""
    from scipy.special import betaincc

    return float(betaincc(n - excluded + 1, excluded, coverage)) if excluded <= n else 0.0


def order_rank(n: int, sides: int, coverage: float, confidence: float) -> int:
    """The rank from each end that bounds the share whatever the distribution, or 0 if n is too small."""
    return (smallest(lambda rank: order_confidence(n, sides * rank, coverage) < confidence, 1, n + 1) or 1) - 1
