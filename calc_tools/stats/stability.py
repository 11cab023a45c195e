"""Whether a whole period was stable. Any long chart has signals by chance, so the bar rises with its length."""

import math
from dataclasses import dataclass
from statistics import NormalDist

import numpy as np

from calc_tools.model.decimals import Floats

SPIKE_RISK = 0.015  # to each side, over all points
SPREAD_RISK = 0.005
_CLIP = 3.0  # a single wild point is a spike, and is not to count as a shift too
_FEWEST_FOR_SHIFT = 6
_SPREAD_ALLOWANCE = 2  # a change of spread may raise this many times fewer false alarms than one of level
_ENOUGH_FOR_SCATTER = 10_000
_LEAST_OFFSET = 0.25  # sigmas: a long chart would show shifts too small to matter, or the rounding of a centre line


@dataclass(frozen=True)
class Shift:
    point: int  # the first one at the new level; 0 where all lie off a given centre
    upward: bool
    of_spread: bool = False


def spike_limit(points: int, risk: float = SPIKE_RISK) -> float:
    """The z that some point of a stable process exceeds with this risk."""
    return max(3.0, -NormalDist().inv_cdf(risk / points))


def _shift_limit(points: int, stages: int) -> float:
    """Set by simulation: 3.1 at 25 points, 3.4 at 1,000 and 3.6 at 100,000."""
    alone = max(3.05, 2.57 + 0.42 * math.log(math.log(points)))
    return math.sqrt(alone * alone + 2 * math.log(stages))


def find_shift(z: Floats, stages: int = 1, *, centre_given: bool = False) -> Shift | None:
    """The likeliest change of level, if the largest standardised cumulative sum is more than chance."""
    n = len(z)
    if n < _FEWEST_FOR_SHIFT:
        return None
    sums = np.clip(z, -_CLIP, _CLIP)
    offset, limit = float(sums.mean()), _shift_limit(n, stages)
    # In place throughout: on a million points, new arrays cost more than the arithmetic.
    sums -= offset
    sums = np.cumsum(sums, out=sums)[:-1]
    steps = np.arange(1.0, n)
    steps *= steps[::-1]
    np.divide(sums, steps, out=steps)  # the fall in level at each point, over n
    large = (steps > _LEAST_OFFSET / n) | (steps < -_LEAST_OFFSET / n)
    candidates = np.flatnonzero(large)
    squares = sums[candidates] * steps[candidates] * n
    if squares.max(initial=0) > limit * limit:
        best = int(candidates[squares.argmax()])
        return Shift(best + 1, bool(sums[best] < 0))
    if centre_given and abs(offset) > max(_LEAST_OFFSET, limit / math.sqrt(n)):
        return Shift(0, offset > 0)
    return None


def find_spread_change(scores: Floats, stages: int = 1, *, sigma_given: bool = False) -> Shift | None:
    """A lasting change in scores of spread, of which NaN are subgroups of one. It has a higher bar than the level."""
    known = np.isfinite(scores)
    own = scores if known.all() else scores[known]
    if len(own) < _FEWEST_FOR_SHIFT:
        return None
    # A coarse gauge or a skewed process scatters the scores more than 1.
    steps = np.diff(own[:: len(own) // _ENOUGH_FOR_SCATTER + 1])
    scatter = max(1.0, math.sqrt(float(steps @ steps) / (2 * len(steps))))
    shift = find_shift(own / scatter, stages * _SPREAD_ALLOWANCE, centre_given=sigma_given)
    if shift is None or (shift.point == 0 and not shift.upward):  # less spread than was known is no trouble
        return None
    return Shift(shift.point and int(np.flatnonzero(known)[shift.point]), shift.upward, of_spread=True)


def distance_scores(values: Floats, mean: float, sigma: float) -> Floats:
    """The spread that each single reading shows, as a z (Hawkins)."""
    scores = np.abs(values - mean)
    np.sqrt(scores, out=scores)
    scores *= 1 / (0.349 * math.sqrt(sigma))
    scores -= 0.822 / 0.349
    return scores


def spread_scores(sds: Floats, freedom: Floats, sigma: float) -> Floats:
    """How surprising each subgroup's spread is, as a z (Wilson and Hilferty)."""
    variance = 2 / (9 * freedom)
    scores: Floats = (np.cbrt((sds / sigma) ** 2) - 1 + variance) / np.sqrt(variance)
    return scores


def count_scores(counts: Floats, expected: Floats, sizes: Floats | None) -> Floats:
    """The size of each count's surprise as a z, by its deviance: small counts are too skewed for a plain z.

    With `sizes` the counts are binomial, and otherwise Poisson.
    """

    def term(seen: Floats, due: Floats) -> Floats:
        result: Floats = seen * np.log(np.where(seen > 0, seen / due, 1)) - (seen - due)
        return result

    deviance = term(counts, expected) + (0 if sizes is None else term(sizes - counts, sizes - expected))
    scores: Floats = np.sqrt(2 * np.maximum(deviance, 0))
    return scores
