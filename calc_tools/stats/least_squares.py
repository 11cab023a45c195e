"""Linear regression from exact cross-products, solved in whole numbers. Floating-point QR loses half the digits."""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from fractions import Fraction
from functools import cached_property
from typing import Any

import numpy as np
from numpy.typing import NDArray

from calc_tools.model.decimals import Floats, Ints, scaled
from calc_tools.stats.exact import exact_dot, root

Term = tuple[int, int]  # a predictor's index and its power
CONSTANT: Term = (0, 0)
_NOISE = 10**18  # a predictor is a copy when the others leave only one part in this many of its squares


class Redundant(Exception):
    """The term follows from those before it."""

    def __init__(self, term: Term) -> None:
        self.term = term


def as_whole(values: Floats) -> tuple[Ints, Fraction]:
    """Whole numbers and their unit: the typed decimals, or else the floats to 60 bits of the largest."""
    if found := scaled(values):
        return found[0], Fraction(1, 10 ** found[1])
    exponent = math.frexp(max(values.max(), -values.min()))[1] - 60
    return np.rint(np.ldexp(values, -exponent)).astype(np.int64), Fraction(2) ** exponent


@dataclass(frozen=True, eq=False)
class Variable:
    """value = (whole + centre) × unit"""

    whole: Ints
    centre: int
    unit: Fraction

    @classmethod
    def of(cls, values: Floats, centred: bool = True) -> Variable:
        whole, unit = as_whole(values)
        centre = round(float(whole.mean())) if centred else 0
        return cls(whole - centre, centre, unit)

    def power(self, power: int) -> NDArray[Any]:
        fits = int(np.abs(self.whole).max()) ** power < 2**62
        return (self.whole if fits else self.whole.astype(object)) ** power


def _dot(first: NDArray[Any], second: NDArray[Any]) -> int:
    return int(first @ second) if object in (first.dtype, second.dtype) else exact_dot(first, second)


def _inverse(gram: list[list[int]], terms: Sequence[Term]) -> tuple[list[list[int]], int]:
    """The adjugate and the determinant, by Bareiss's elimination, in which every division is exact."""
    size, previous = len(gram), 1
    rows = [list(row) for row in gram]
    for k in range(size):
        pivot, top = rows[k][k], rows[k]
        if pivot * (_NOISE if terms[k][1] == 1 else 1) <= (gram[k][k] * previous if terms[k][1] == 1 else 0):
            raise Redundant(terms[k])
        for i, row in enumerate(rows):
            if i != k:
                rows[i] = [(pivot * own - row[k] * above) // previous for own, above in zip(row, top, strict=True)]
                rows[i][k] = -row[k]
        top[k], previous = previous, pivot
    return rows, previous


class Fit:
    """y on the powers 1 … degree of each predictor. Predictors are centred inside, and results are for the raw ones."""

    def __init__(self, y: Floats, xs: Sequence[Floats], degrees: Sequence[int], intercept: bool = True) -> None:
        self.intercept, self.n = intercept, len(y)
        self._y, self._xs = Variable.of(y, intercept), [Variable.of(x, intercept) for x in xs]
        self.terms = [CONSTANT] * intercept + [(i, k) for i, top in enumerate(degrees) for k in range(1, top + 1)]
        columns = [self._xs[i].power(power) for i, power in self.terms]
        lower = [[_dot(a, b) for b in columns[: i + 1]] for i, a in enumerate(columns)]
        self._gram = [[lower[max(i, j)][min(i, j)] for j in range(len(lower))] for i in range(len(lower))]
        self._adjugate, self._det = _inverse(self._gram, self.terms)
        products = [_dot(column, self._y.whole) for column in columns]
        self._solution = [sum(a * b for a, b in zip(row, products, strict=True)) for row in self._adjugate]
        squares = exact_dot(self._y.whole, self._y.whole)
        fitted = Fraction(sum(a * b for a, b in zip(self._solution, products, strict=True)), self._det)
        self.residual_ss = (squares - fitted) * self._y.unit**2
        self.total_ss = (squares - (Fraction(products[0] ** 2, self.n) if intercept else 0)) * self._y.unit**2
        self.model_df, self.residual_df = len(self.terms) - intercept, self.n - len(self.terms)

    @property
    def variance(self) -> Fraction:
        return self.residual_ss / self.residual_df

    @property
    def r2(self) -> float:
        return float(1 - self.residual_ss / self.total_ss)

    @property
    def adjusted_r2(self) -> float:
        return float(1 - self.variance * (self.n - self.intercept) / self.total_ss)

    @property
    def f(self) -> float:
        explained = (self.total_ss - self.residual_ss) / self.model_df
        return float(explained / self.variance) if self.residual_ss else math.inf

    def _combination(self, weights: Sequence[Fraction | int], with_level: bool) -> tuple[float, float]:
        """A weighted sum of the inner coefficients, and its standard error."""
        used = [(i, weight) for i, weight in enumerate(weights) if weight]
        estimate = Fraction(sum(weight * self._solution[i] for i, weight in used), self._det)
        leverage = Fraction(sum(a * sum(b * self._adjugate[i][j] for j, b in used) for i, a in used), self._det)
        return float((estimate + with_level * self._y.centre) * self._y.unit), root(leverage * self.variance)

    def coefficient(self, term: Term) -> tuple[float, float]:
        """The estimate and its standard error."""
        if term == CONSTANT:
            return self.mean_at([Fraction(0)] * len(self._xs))
        x, power = self._xs[term[0]], term[1]
        weights = [
            math.comb(k, power) * (-x.centre) ** (k - power) / x.unit**power if i == term[0] and k >= power else 0
            for i, k in self.terms
        ]
        return self._combination(weights, with_level=False)

    def mean_at(self, point: Sequence[Fraction]) -> tuple[float, float]:
        """The fitted mean at these values of the predictors, and its standard error."""
        weights = [(point[i] / self._xs[i].unit - self._xs[i].centre) ** power for i, power in self.terms]
        return self._combination(weights, with_level=True)

    def vif(self, term: Term) -> float:
        """Of a fit with a constant. Powers are of the centred predictor, so that they do not raise a false alarm."""
        k = self.terms.index(term)
        squares = self._gram[k][k] - Fraction(self._gram[0][k] ** 2, self.n)
        return float(squares * self._adjugate[k][k] / self._det)

    @cached_property
    def _floats(self) -> tuple[Floats, list[int]]:
        """The design matrix with every column within ±1, and what each was divided by."""
        spans = [int(np.abs(x.whole).max()) for x in self._xs]
        design = np.array([(self._xs[i].whole / spans[i]) ** power for i, power in self.terms])
        return design, [spans[i] ** power for i, power in self.terms]

    @cached_property
    def residuals(self) -> Floats:
        design, spans = self._floats
        inner = np.array([each * span / self._det for each, span in zip(self._solution, spans, strict=True)])
        residuals: Floats = (self._y.whole - inner @ design) * float(self._y.unit)
        return residuals

    def leverages(self) -> Floats:
        design, spans = self._floats
        inverse = np.array(
            [[each * a * b / self._det for each, b in zip(row, spans, strict=True)]
             for row, a in zip(self._adjugate, spans, strict=True)]
        )  # fmt: skip
        return np.clip(np.einsum("ij,ij->j", inverse @ design, design), 0, 1)
