"""Tests of normality, and the everyday check that allows for the gauge and for the size of the departure."""

import math
from dataclasses import dataclass
from typing import Literal

import numpy as np

from calc_tools.model.decimals import Floats, to_significant
from calc_tools.stats.exact import deviations
from calc_tools.stats.tails import ALPHA

FEWEST_TO_TEST = 8
MOST_FOR_SHAPIRO = 5000  # Royston's p value is fitted up to here
_SLIGHT = 0.002  # A² / n of a skewness of about 0.4
_LARGEST_A2 = 13  # the fitted curve of p turns upward further on

Finding = Literal["normal", "slight", "not_normal", "too_few", "too_coarse"]


@dataclass(frozen=True)
class Normality:
    finding: Finding
    p: float | None = None  # of Anderson-Darling, with the gauge's steps allowed for

    @property
    def departs(self) -> bool:
        """Whether the readings are shown to be far enough from normal for it to matter."""
        return self.finding == "not_normal"


def _standardised(values: Floats) -> Floats:
    centred = np.sort(deviations(values))
    centred /= np.abs(centred).max()
    return centred / float(centred.std(ddof=1))


def _a_squared(log_below: Floats, log_above: Floats) -> float:
    n = len(log_below)
    return float(-n - (np.arange(1, 2 * n, 2) * (log_below + log_above[::-1])).sum() / n)


def _p_of(a_squared: float, n: int) -> float:
    a = min(a_squared * (1 + 0.75 / n + 2.25 / n**2), _LARGEST_A2)
    if a >= 0.6:
        return math.exp(1.2937 - 5.709 * a + 0.0186 * a * a)
    if a >= 0.34:
        return math.exp(0.9177 - 4.279 * a - 1.38 * a * a)
    if a >= 0.2:
        return 1 - math.exp(-8.318 + 42.796 * a - 59.938 * a * a)
    return 1 - math.exp(-13.436 + 101.14 * a - 223.73 * a * a)


def anderson_darling(values: Floats) -> tuple[float, float]:
    """The unadjusted A² and its p value. The values must have some spread."""
    from scipy.special import log_ndtr

    z = _standardised(values)
    a_squared = _a_squared(log_ndtr(z), log_ndtr(-z))
    return a_squared, _p_of(a_squared, len(z))


def shapiro_wilk(values: Floats) -> tuple[float, float]:
    """W and its p value, for 3 to MOST_FOR_SHAPIRO values with some spread."""
    from scipy.stats import shapiro

    w, p = shapiro(_standardised(values))
    return float(w), float(p)


def check_normality(values: Floats) -> Normality:
    """Anderson-Darling with tied readings spread over their gauge step, as a normal process would have put them."""
    from scipy.special import ndtr

    n = len(values)
    if n < FEWEST_TO_TEST:
        return Normality("too_few")
    if np.ptp(values) == 0:
        return Normality("too_coarse")
    levels, counts = np.unique(np.round(to_significant(_standardised(values)), 9), return_counts=True)
    if len(levels) < 4:
        return Normality("too_coarse")
    gaps = np.diff(levels)
    step = min(float(np.quantile(gaps, 0.5, method="lower")), 2.0) if len(levels) < n else 0.0
    reach = np.minimum(np.concatenate([[step], gaps, [step]]), step) / 2
    sigma = math.sqrt(1 - step * step / 12)  # Sheppard's correction takes the rounding out of the spread
    low, high = ndtr((levels - reach[:-1]) / sigma), ndtr((levels + reach[1:]) / sigma)
    place_in_tie = (np.arange(n) - np.repeat(np.cumsum(counts) - counts, counts) + 0.5) / np.repeat(counts, counts)
    shares = np.clip(np.repeat(low, counts) + place_in_tie * np.repeat(high - low, counts), 1e-16, 1 - 1e-16)
    a_squared = _a_squared(np.log(shares), np.log1p(-shares))
    p = _p_of(a_squared, n)
    return Normality("normal" if p >= ALPHA else "slight" if a_squared / n < _SLIGHT else "not_normal", p)


def normal_scores(n: int) -> Floats:
    """Where n sorted readings stand on probability paper, by Benard's median ranks."""
    from scipy.special import ndtri

    scores: Floats = ndtri((np.arange(1, n + 1) - 0.3) / (n + 0.4))
    return scores
