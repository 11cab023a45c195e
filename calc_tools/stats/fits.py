"""The normal distribution, and those for readings that are over zero and skewed, such as flatness and roughness."""

import math
from collections.abc import Callable
from dataclasses import dataclass

import numpy as np

from calc_tools.model.decimals import Floats
from calc_tools.stats.weibull import fit_weibull

_WIDEST_POWER = 5.0


@dataclass(frozen=True)
class Fit:
    parameters: dict[str, float]
    scores: Callable[[Floats], Floats]  # the standard normal values that have the same shares below them
    at_score: Callable[[float], float] | None  # the reverse, where every score has a reading

    def score(self, value: float) -> float:
        return float(self.scores(np.array([value]))[0])


def normal(mean: float, sigma: float) -> Fit:
    return Fit({}, lambda x: (x - mean) / sigma, lambda z: mean + sigma * z)


def lognormal(values: Floats) -> Fit:
    """By maximum likelihood, so σ divides by n."""
    logs = np.log(values)
    mu, sigma = float(logs.mean()), float(logs.std())
    return Fit(
        {"log_mean": mu, "log_sd": sigma}, lambda x: (np.log(x) - mu) / sigma, lambda z: math.exp(mu + sigma * z)
    )


def weibull(values: Floats) -> Fit:
    from scipy.special import log_ndtr, ndtri_exp

    fit = fit_weibull(values)

    def scores(x: Floats) -> Floats:
        found: Floats = -ndtri_exp(-np.exp(np.clip(fit.shape * np.log(x / fit.scale), -600, 600)))
        return found

    return Fit(
        {"shape": fit.shape, "scale": fit.scale}, scores, lambda z: fit.scale * float(-log_ndtr(-z)) ** (1 / fit.shape)
    )


def box_cox(values: Floats) -> Fit:
    """The power from -5 to 5 with the greatest likelihood."""
    from scipy.optimize import minimize_scalar
    from scipy.special import boxcox

    # Over their geometric mean, the likeliest power is the one that leaves the least variance.
    unit = math.exp(np.log(values).mean())
    relative = values / unit
    power = float(
        minimize_scalar(
            lambda power: np.log(boxcox(relative, power).var()),
            bounds=(-_WIDEST_POWER, _WIDEST_POWER),
            method="bounded",
            options={"xatol": 1e-8},
        ).x
    )
    transformed = boxcox(relative, power)
    mean, sd = float(transformed.mean()), float(transformed.std(ddof=1))
    return Fit({"power": power}, lambda x: (boxcox(x / unit, power) - mean) / sd, None)


FITS = {"lognormal": lognormal, "weibull": weibull, "box_cox": box_cox}
