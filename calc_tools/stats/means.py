"""Tests of means and spreads, from exact sums of squares."""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from fractions import Fraction

import numpy as np

from calc_tools.model.decimals import Floats, Ints, scaled
from calc_tools.stats.exact import Moments, deviations, moments, root
from calc_tools.stats.studentized_range import range_95, range_p
from calc_tools.stats.tails import ALPHA, f_p, t_95, t_p


@dataclass(frozen=True)
class TTest:
    estimate: float
    error: float  # the standard error; over zero
    df: float

    @property
    def t(self) -> float:
        return self.estimate / self.error

    @property
    def p(self) -> float:
        return float(t_p(self.t, self.df))

    @property
    def interval(self) -> tuple[float, float]:
        margin = float(t_95(self.df)) * self.error
        return self.estimate - margin, self.estimate + margin


@dataclass(frozen=True)
class FTest:
    f: float
    df: tuple[float, float]

    @property
    def p(self) -> float:
        return f_p(self.f, *self.df)


def differences(first: Floats, second: Floats) -> Floats:
    """Of the decimals as typed: 10.3 − 10.1 is 0.2."""
    if found := scaled(np.concatenate([first, second])):
        whole, places = found
        return (whole[: len(first)] - whole[len(first) :]) / 10.0**places
    return first - second


def one_sample(sample: Moments, target: Fraction = Fraction(0)) -> TTest:
    return TTest(float(sample.exact_mean - target), root(sample.variance() / sample.n), sample.n - 1)


def welch(first: Moments, second: Moments) -> TTest:
    a, b = first.variance() / first.n, second.variance() / second.n
    df = (a + b) ** 2 / (a * a / (first.n - 1) + b * b / (second.n - 1))
    return TTest(float(first.exact_mean - second.exact_mean), root(a + b), float(df))


def variance_ratio(first: Moments, second: Moments) -> tuple[float, float, tuple[float, float]]:
    """F, its two-sided p, and the 95% interval of the ratio of the variances."""
    from scipy.special import fdtri

    f, above, below = float(first.variance() / second.variance()), first.n - 1, second.n - 1
    p = min(1.0, 2 * min(f_p(f, above, below), f_p(1 / f, below, above)))
    return f, p, (f / float(fdtri(above, below, 1 - ALPHA / 2)), f / float(fdtri(above, below, ALPHA / 2)))


@dataclass(frozen=True)
class OneWay:
    between: Fraction
    within: Fraction
    df: tuple[int, int]

    @property
    def test(self) -> FTest:
        return FTest(float(self.between * self.df[1] / (self.within * self.df[0])), self.df)

    @property
    def share(self) -> float:
        """Of the total sum of squares, that between the groups."""
        return float(self.between / (self.between + self.within))


def one_way(groups: Sequence[Moments]) -> OneWay:
    n, total = sum(each.n for each in groups), sum((each.total for each in groups), Fraction(0))
    between = sum((each.total**2 / each.n for each in groups), Fraction(0)) - total**2 / n
    return OneWay(between, sum((each.squares for each in groups), Fraction(0)), (len(groups) - 1, n - len(groups)))


def _arrays(groups: Sequence[Moments]) -> tuple[Floats, Floats, Floats]:
    """Sizes, means less the first mean, and sums of squares."""
    rows = [(each.n, float(each.exact_mean - groups[0].exact_mean), float(each.squares)) for each in groups]
    sizes, means, squares = np.array(rows).T
    return sizes, means, squares


def welch_anova(groups: Sequence[Moments]) -> FTest:
    """Every group needs some spread."""
    (sizes, means, squares), k = _arrays(groups), len(groups)
    weights = sizes * (sizes - 1) / squares
    between = (weights * (means - np.average(means, weights=weights)) ** 2).sum() / (k - 1)
    doubt = ((1 - weights / weights.sum()) ** 2 / (sizes - 1)).sum() / (k * k - 1)
    return FTest(float(between / (1 + 2 * (k - 2) * doubt)), (k - 1, float(1 / (3 * doubt))))


def levene(groups: Sequence[Floats]) -> FTest | None:
    """Brown and Forsythe's form: the ANOVA of distances from each group's median. Two values tell it nothing."""
    centred = [deviations(values) for values in groups if len(values) > 2]
    if len(centred) < 2:
        return None
    table = one_way([moments(np.abs(values - np.median(values))) for values in centred])
    return table.test if table.within > table.between / 10**20 else None


@dataclass(frozen=True)
class Pairs:
    """Every pair of groups, as the later less the earlier. Intervals and p allow for the number of pairs."""

    earlier: Ints
    later: Ints
    difference: Floats
    p: Floats
    margin: Floats | None = None


def tukey(groups: Sequence[Moments], equal_spreads: bool = True) -> Pairs:
    """Tukey–Kramer, or Games–Howell where the spreads differ."""
    (sizes, means, squares), k = _arrays(groups), len(groups)
    i, j = np.triu_indices(k, 1)
    if equal_spreads:
        df = np.full(len(i), sizes.sum() - k)
        variance = squares.sum() / df * (1 / sizes[i] + 1 / sizes[j])
    else:
        own = squares / (sizes * (sizes - 1))
        variance = own[i] + own[j]
        df = 1 / ((own[i] / variance) ** 2 / (sizes[i] - 1) + (own[j] / variance) ** 2 / (sizes[j] - 1))
    error, difference = np.sqrt(variance / 2), means[j] - means[i]
    return Pairs(i, j, difference, range_p(np.abs(difference) / error, k, df), range_95(k, df) * error)


def among_lots(lot: Moments, others: Sequence[Moments]) -> TTest:
    """A lot's mean against the scatter of three or more other lots' means, which holds the usual lot-to-lot shifts."""
    sizes, means, squares = _arrays([lot, *others])
    count, within_df = len(others), sizes.sum() - len(sizes)
    within, usual = squares.sum() / max(within_df, 1), float((1 / sizes[1:]).mean())
    # Means cannot truly scatter less than sampling alone makes them, and a small lot's mean scatters more.
    scatter = max(float(means[1:].var(ddof=1)), within * usual)
    variance = scatter * (1 + 1 / count) + within * max(0, 1 / lot.n - usual)
    return TTest(-float(means[1:].mean()), math.sqrt(variance), count - 1)
