"""Sums, means and variances of typed decimals: exact, then rounded once."""

import math
from dataclasses import dataclass
from fractions import Fraction

import numpy as np

from calc_tools.model.decimals import Floats, Ints, scaled

_LIMB_BITS = 17  # products of two limbs can be summed 2**29 times in an int64


def _limbs(whole: Ints) -> list[Ints]:
    bits = int(max(whole.max(), -whole.min())).bit_length()
    shifts = range(0, max(bits, 1), _LIMB_BITS)
    return [whole >> shift if shift == shifts[-1] else (whole >> shift) & (2**_LIMB_BITS - 1) for shift in shifts]


def exact_sum(whole: Ints) -> int:
    return sum(int(limb.sum()) << (_LIMB_BITS * i) for i, limb in enumerate(_limbs(whole))) if len(whole) else 0


def exact_dot(first: Ints, second: Ints) -> int:
    """The sum of products of two arrays of whole numbers, without overflow."""
    if not len(first):
        return 0
    left = _limbs(first)
    right = left if second is first else _limbs(second)
    return sum(int(a @ b) << (_LIMB_BITS * (i + j)) for i, a in enumerate(left) for j, b in enumerate(right))


def root(square: Fraction) -> float:
    """The square root, taken before rounding to a float."""
    shift = max(0, 128 - (square.numerator.bit_length() - square.denominator.bit_length()) // 2)
    return float(Fraction(math.isqrt((square.numerator << (2 * shift)) // square.denominator), 1 << shift))


@dataclass(frozen=True)
class Moments:
    n: int
    total: Fraction
    squares: Fraction  # the sum of squared deviations from the mean

    @property
    def exact_mean(self) -> Fraction:
        return self.total / self.n

    @property
    def mean(self) -> float:
        return float(self.exact_mean)

    def variance(self, population: bool = False) -> Fraction:
        return self.squares / (self.n if population else self.n - 1)

    def sd(self, population: bool = False) -> float:
        return root(self.variance(population))


def moments(values: Floats) -> Moments:
    """Of one or more finite values."""
    n = len(values)
    if found := scaled(values):
        whole, places = found
        origin = int(whole[0])
        whole -= origin
        total = exact_sum(whole)
        squares = Fraction(n * exact_dot(whole, whole) - total * total, n * 100**places)
        return Moments(n, Fraction(total + n * origin, 10**places), squares)
    centred, centre, unit = _centred(values)
    rest = Fraction(float(centred.sum()))
    squares = max(Fraction(float(np.square(centred).sum())) - rest * rest / n, Fraction(0))
    return Moments(n, (n * Fraction(centre) + rest) * unit, squares * unit * unit)


def _centred(values: Floats) -> tuple[Floats, float, Fraction]:
    """Values about their rough mean, in a power of two as the unit so that no square overflows."""
    exponent = math.frexp(max(values.max(), -values.min()))[1]
    small = np.ldexp(values, -exponent)
    centre = float(np.clip(small.mean(), small.min(), small.max()))
    return small - centre, centre, Fraction(2) ** exponent


def deviations(values: Floats) -> Floats:
    """Each value less the mean, without the digits that a plain subtraction loses."""
    if found := scaled(values):
        whole, places = found
        floor, rest = divmod(exact_sum(whole), len(whole))
        if int(np.ptp(whole)) * len(whole) < 2**53:
            return ((whole - floor) * len(whole) - rest) / (len(whole) * 10.0**places)
        return ((whole - floor) - rest / len(whole)) / 10.0**places
    centred, _, _ = _centred(values)
    exponent = math.frexp(max(values.max(), -values.min()))[1]
    result: Floats = np.ldexp(centred - centred.mean(), exponent)
    return result
