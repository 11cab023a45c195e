"""Capability indices, their intervals and the expected share out of spec. A limit that is None is open."""

import math
from dataclasses import dataclass

from calc_tools.stats.tails import Z_95


@dataclass(frozen=True)
class Indices:
    """Cp and Cpk, or Pp and Ppk, according to the sigma that they were made from."""

    potential: float | None  # needs both limits
    lower: float | None
    upper: float | None

    @property
    def actual(self) -> float:
        return min(side for side in (self.lower, self.upper) if side is not None)


def indices(mean: float, sigma: float, lower: float | None, upper: float | None) -> Indices:
    return percentile_indices(mean, 3 * sigma, 3 * sigma, lower, upper)


def percentile_indices(middle: float, down: float, up: float, lower: float | None, upper: float | None) -> Indices:
    """`down` and `up` reach from the median to the 0.135% and 99.865% points."""
    return Indices(
        None if lower is None or upper is None else (upper - lower) / (down + up),
        None if lower is None else (middle - lower) / down,
        None if upper is None else (upper - middle) / up,
    )


def potential_interval(index: float, freedom: float) -> tuple[float, float]:
    """The 95% chi-square interval of Cp or Pp."""
    from scipy.special import chdtri

    return index * math.sqrt(chdtri(freedom, 0.975) / freedom), index * math.sqrt(chdtri(freedom, 0.025) / freedom)


def actual_interval(index: float, n: int) -> tuple[float, float]:
    """Bissell's 95% interval of Cpk or Ppk."""
    margin = Z_95 * math.sqrt(1 / (9 * n) + index * index / (2 * (n - 1)))
    return index - margin, index + margin


def cpm(off_target: float, sigma: float, tolerance: float, n: int) -> tuple[float, tuple[float, float]]:
    """Cpm and Boyles's 95% interval."""
    index, shift = tolerance / (6 * math.hypot(sigma, off_target)), (off_target / sigma) ** 2
    return index, potential_interval(index, n * (1 + shift) ** 2 / (1 + 2 * shift))


def ppm_beyond(z: float | None) -> float:
    """Parts per million of a normal process that lie more than z sigmas to one side."""
    return 0.0 if z is None else 5e5 * math.erfc(z / math.sqrt(2))


def expected_ppm(found: Indices) -> float:
    """Of a normal process, on both sides together."""
    return sum(ppm_beyond(3 * side) for side in (found.lower, found.upper) if side is not None)
