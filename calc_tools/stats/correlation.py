"""Correlation coefficients with their tests."""

import math
from dataclasses import dataclass

import numpy as np

from calc_tools.model.decimals import Floats
from calc_tools.stats.exact import deviations
from calc_tools.stats.ranks import midranks
from calc_tools.stats.tails import Z_95, t_p


@dataclass(frozen=True)
class Correlation:
    r: float
    n: int

    @property
    def p(self) -> float:
        rest = 1 - self.r**2
        return float(t_p(self.r * math.sqrt((self.n - 2) / rest), self.n - 2)) if rest > 0 else 0.0

    @property
    def interval(self) -> tuple[float, float] | None:
        """95%, by Fisher's z."""
        if self.n < 4 or abs(self.r) == 1:
            return None
        z, margin = math.atanh(self.r), Z_95 / math.sqrt(self.n - 3)
        return math.tanh(z - margin), math.tanh(z + margin)


def direction(values: Floats) -> Floats:
    """Deviations from the mean, scaled to length 1. The values must differ."""
    centred = deviations(values)
    centred /= np.abs(centred).max()
    return centred / math.sqrt(centred @ centred)


def between(first: Floats, second: Floats) -> Correlation:
    """Of two directions."""
    r = float(first @ second)
    return Correlation(math.copysign(1, r) if abs(r) > 1 - 1e-15 else r, len(first))


def pearson(x: Floats, y: Floats) -> Correlation:
    return between(direction(x), direction(y))


def spearman(x: Floats, y: Floats) -> Correlation:
    return pearson(midranks(x), midranks(y))


def serial_correlation(residuals: Floats) -> float:
    """Of each residual with the next."""
    squares = float(residuals @ residuals)
    return float(residuals[1:] @ residuals[:-1]) / squares if squares else 0.0
