"""The two-parameter Weibull distribution by maximum likelihood, with lives that have not ended yet."""

import math
from dataclasses import dataclass

import numpy as np

from calc_tools.model.decimals import Floats, Ints, Mask
from calc_tools.stats.tails import Z_95


@dataclass(frozen=True)
class Weibull:
    shape: float
    scale: float
    loglik: float
    covariance: Floats  # of ln scale and ln shape

    def _margin(self, by_log_scale: float, by_log_shape: float) -> float:
        slope = np.array([by_log_scale, by_log_shape])
        return Z_95 * math.sqrt(slope @ self.covariance @ slope)

    @property
    def shape_interval(self) -> tuple[float, float]:
        return _about(self.shape, self._margin(0, 1))

    @property
    def scale_interval(self) -> tuple[float, float]:
        return _about(self.scale, self._margin(1, 0))

    def life(self, share: float) -> tuple[float, tuple[float, float]]:
        """The time by which this share has failed, and its 95% interval."""
        log_ratio = math.log(-math.log1p(-share)) / self.shape
        life = self.scale * math.exp(log_ratio)
        return life, _about(life, self._margin(1, -log_ratio))

    def failed_by(self, time: float) -> tuple[float, tuple[float, float]]:
        z = self.shape * math.log(time / self.scale)
        margin = self._margin(-self.shape, z)
        share, low, high = (-math.expm1(-math.exp(min(each, 10))) for each in (z, z - margin, z + margin))
        return share, (low, high)


def _about(value: float, log_margin: float) -> tuple[float, float]:
    return value * math.exp(-log_margin), value * math.exp(min(log_margin, 600))


def fit_weibull(times: Floats, failed: Mask | None = None) -> Weibull:
    """Times are over zero, and some failure comes before the longest time."""
    longest = float(times.max())
    logs = np.log(times / longest)  # so that no power overflows, whatever the unit
    ended = logs if failed is None else logs[failed]
    count, centre = len(ended), float(ended.mean())
    shape = 1 / max(float(logs.std()), -centre / 4)
    for _ in range(200):  # Newton's method on ln shape; the score rises throughout
        weights = np.exp(shape * logs)
        mean = float(weights @ logs / weights.sum())
        variance = float(weights @ (logs - mean) ** 2 / weights.sum())
        step = (mean - centre - 1 / shape) / (shape * variance + 1 / shape)
        shape *= math.exp(-max(-1, min(1, step)))
        if abs(step) < 1e-10:
            break
    log_scale = math.log(np.exp(shape * logs).sum() / count) / shape
    z = shape * (logs - log_scale)
    weights = np.exp(z)
    first, second = float(weights @ z), float(weights @ (z * z))
    information = np.array([[shape**2 * count, -shape * first], [-shape * first, count + second]])
    loglik = count * (math.log(shape / longest) - centre + shape * (centre - log_scale) - 1)
    return Weibull(shape, longest * math.exp(log_scale), loglik, np.linalg.inv(information).astype(float))


def median_ranks(times: Floats, failed: Mask) -> tuple[Ints, Floats]:
    """The failures in order of time, and the share failed at each: Johnson's adjusted ranks in Benard's formula."""
    order, n = np.lexsort((~failed, times)), len(times)
    still_running = (n - np.arange(n))[failed[order]]
    ranks = (n + 1) * (1 - np.cumprod(still_running / (still_running + 1)))
    return order[failed[order]], (ranks - 0.3) / (n + 0.4)
