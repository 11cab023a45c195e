"""The everyday tools as plain functions, for programmers. What is undefined raises ValueError."""

import math
from collections.abc import Iterable

import numpy as np

from calc_tools.model.decimals import Floats
from calc_tools.stats.angles import cosine
from calc_tools.stats.exact import deviations, moments


def _numbers(values: Iterable[float], at_least: int) -> Floats:
    numbers = np.asarray(values if isinstance(values, np.ndarray) else list(values), dtype=np.float64)
    if numbers.ndim != 1 or len(numbers) < at_least:
        raise ValueError(f"a flat sequence of at least {at_least} numbers is needed")
    if not np.isfinite(numbers).all():
        raise ValueError(f"the value at index {np.argmin(np.isfinite(numbers))} is missing or not finite")
    return numbers


def mean(values: Iterable[float]) -> float:
    """The exact mean of the decimals as typed, rounded once."""
    return moments(_numbers(values, 1)).mean


def standard_deviation(values: Iterable[float], *, population: bool = False) -> float:
    """As STDEV.S, or with `population` as STDEV.P."""
    return moments(_numbers(values, 1 if population else 2)).sd(population)


def deviation_scores(values: Iterable[float], *, population: bool = True) -> list[float]:
    """偏差値: 50 + 10 (x − mean) / standard deviation."""
    numbers = _numbers(values, 2)
    if not (spread := moments(numbers).sd(population)):
        raise ValueError("all values are the same, so they have no deviation scores")
    scores: list[float] = (50 + 10 * (deviations(numbers) / spread)).tolist()
    return scores


def cosine_degrees(angle: float) -> float:
    """Exactly 0 at 90° and exactly 0.5 at 60°."""
    if not math.isfinite(angle):
        raise ValueError("the angle is not finite")
    return float(cosine(np.array([angle], np.float64))[0])
