"""Rank tests, and the shifts that go with them."""

import math
from collections.abc import Callable, Sequence
from dataclasses import dataclass

import numpy as np

from calc_tools.model.decimals import Floats, Ints
from calc_tools.stats.least_squares import as_whole
from calc_tools.stats.means import Pairs
from calc_tools.stats.tails import Z_95, chi_square_p, holm

_EXACT_UP_TO = 50  # values without ties


@dataclass(frozen=True)
class Shift:
    """The Hodges–Lehmann estimate. Too few values have no 95% interval."""

    estimate: float
    interval: tuple[float, float] | None
    p: float


def midranks(values: Floats) -> Floats:
    """Ranks from 1; ties share their mean rank."""
    _, inverse, counts = np.unique(values, return_inverse=True, return_counts=True)
    ranks: Floats = (np.cumsum(counts) - (counts - 1) / 2)[inverse]
    return ranks


def _sums_up_to(first: Ints, second: Ints) -> Callable[[int], int]:
    """Counts the pairs whose sum is at most a limit, without listing them."""
    distinct, counts = np.unique(-first, return_counts=True)
    ordered = np.sort(second)
    return lambda limit: int(counts @ np.searchsorted(ordered, limit + distinct, side="right"))


def _shift(up_to: Callable[[int], int], span: tuple[int, int], sd: float, unit: float, p: float) -> Shift:
    """The median of the counted sums, and the two that stand 1.96 sd of the rank statistic from it."""

    def sum_at(rank: int) -> float:
        low, high = span
        while high - low > (span[1] - span[0]) >> 44:
            middle = (low + high) // 2
            low, high = (low, middle) if up_to(middle) >= rank else (middle + 1, high)
        return high * unit

    count = up_to(span[1])
    middle = [sum_at(rank) for rank in {(count + 1) // 2, count // 2 + 1}]
    edge = math.floor(count / 2 - Z_95 * sd + 0.5)
    return Shift(sum(middle) / len(middle), (sum_at(edge), sum_at(count + 1 - edge)) if edge > 0 else None, p)


def mann_whitney(first: Floats, second: Floats) -> Shift:
    from scipy.stats import mannwhitneyu

    both, m, n = np.concatenate([first, second]), len(first), len(second)
    exact = max(m, n) <= _EXACT_UP_TO and len(np.unique(both)) == m + n
    p = float(mannwhitneyu(first, second, method="exact" if exact else "asymptotic").pvalue)
    whole, unit = as_whole(both)
    a, b = whole[:m], -whole[m:]
    span = int(a.min() + b.min()), int(a.max() + b.max())
    return _shift(_sums_up_to(a, b), span, math.sqrt(m * n * (m + n + 1) / 12), float(unit), p)


def signed_rank(differences: Floats) -> Shift:
    """Wilcoxon's test against zero. Zeros count in the estimate, but not in the test."""
    from scipy.stats import wilcoxon

    moved, n = differences[differences != 0], len(differences)
    exact = len(moved) <= _EXACT_UP_TO and len(np.unique(np.abs(moved))) == len(moved)
    p = float(wilcoxon(moved, correction=True, method="exact" if exact else "asymptotic").pvalue)
    whole, unit = as_whole(differences)
    pairs, doubled = _sums_up_to(whole, whole), 2 * np.sort(whole)

    def up_to(limit: int) -> int:
        return (pairs(limit) + int(np.searchsorted(doubled, limit, side="right"))) // 2

    span = int(doubled[0]), int(doubled[-1])
    return _shift(up_to, span, math.sqrt(n * (n + 1) * (2 * n + 1) / 24), float(unit / 2), p)


def kruskal_wallis(groups: Sequence[Floats]) -> tuple[float, float, Pairs]:
    """H and its p, and Dunn's test of each pair with Holm's adjustment. The differences are of medians."""
    from scipy.special import ndtr

    sizes = np.array([len(values) for values in groups])
    ranks = midranks(np.concatenate(groups))
    means, variance = np.add.reduceat(ranks, np.cumsum(sizes) - sizes) / sizes, ranks.var(ddof=1)
    h = float((sizes * (means - ranks.mean()) ** 2).sum() / variance)
    i, j = np.triu_indices(len(groups), 1)
    z = np.abs(means[j] - means[i]) / np.sqrt(variance * (1 / sizes[i] + 1 / sizes[j]))
    medians = np.array([np.median(values) for values in groups])
    return h, chi_square_p(h, len(groups) - 1), Pairs(i, j, medians[j] - medians[i], holm(2 * ndtr(-z)))
