"""Charts of defectives and defects: p, np, c, u and Laney's p′ and u′."""

import math
from dataclasses import dataclass, replace
from functools import partial

import numpy as np

from calc_tools.model.decimals import Floats, Mask
from calc_tools.model.message import msg
from calc_tools.model.problem import Problem
from calc_tools.stats.charting import ChartType, Options, Panel, Process, three_sigma
from calc_tools.stats.exact import moments
from calc_tools.stats.stability import count_scores, spike_limit
from calc_tools.stats.subgroups import moving_ranges, sigma_of_moving_ranges, still_following


@dataclass(frozen=True, eq=False)
class Counts:
    counts: Floats
    sizes: Floats
    follows: Mask

    def __len__(self) -> int:
        return len(self.counts)

    def take(self, chosen: Mask) -> Counts:
        return Counts(self.counts[chosen], self.sizes[chosen], still_following(self.follows, chosen))

    def part(self, start: int, stop: int) -> Counts:
        return Counts(self.counts[start:stop], self.sizes[start:stop], self.follows[start:stop])

    @property
    def rate(self) -> float:
        return float(moments(self.counts).total / moments(self.sizes).total)


def _errors(points: Counts, rate: float, binomial: bool) -> Floats:
    return np.sqrt(rate * (1 - rate if binomial else 1) / points.sizes)


def dispersion(points: Counts, rate: float, binomial: bool, printed: bool = False) -> float | None:
    """Laney's σz: how many times more the rate varies from point to point than sampling alone explains."""
    z = (points.counts / points.sizes - rate) / _errors(points, rate, binomial)
    return sigma_of_moving_ranges(moving_ranges(z, points.follows), printed)


def _estimate(points: Counts, options: Options, *, binomial: bool, as_rate: bool, laney: bool) -> Process:
    """The centre is the rate for one unit, and sigma the factor on its sampling error."""
    rate = options.rate or points.rate
    if options.center is not None:
        rate = options.center / (1 if as_rate else float(points.sizes.mean()))
    if rate <= 0 or (binomial and rate >= 1):
        if options.centre_given:
            raise Problem(msg("The centre line must be over 0, and for a share of defectives under 1 (2% is 0.02)."))
        if options.posted[0]:
            return Process(rate, math.nan)
        if rate > 0:
            raise Problem(msg("Every piece is counted as defective, so limits cannot be set. Check the two columns."))
        raise Problem(msg("Not one defect is counted in this period, so limits cannot be set."))
    factor = options.sigma or dispersion(points, rate, binomial, options.printed) if laney else 1.0
    if not factor:
        raise Problem(msg("The rate does not vary between neighbouring points, so Laney’s limits cannot be set."))
    return Process(rate, factor)


def _panels(points: Counts, process: Process, options: Options, *, binomial: bool, as_rate: bool) -> tuple[Panel, ...]:
    rate, scale = process.center, 1 if as_rate else points.sizes
    values = points.counts / points.sizes if as_rate else points.counts
    found = three_sigma(values, rate * scale, process.sigma * _errors(points, rate, binomial) * scale, math.inf)
    scores = count_scores(points.counts, rate * points.sizes, points.sizes if binomial else None) / process.sigma
    upper = np.minimum(found.upper, scale) if binomial else found.upper
    return (replace(found, lower=np.maximum(found.lower, 0), upper=upper, rare=scores > spike_limit(options.points)),)


def _type(*, binomial: bool, as_rate: bool, laney: bool = False) -> ChartType[Counts]:
    return ChartType(
        partial(_estimate, binomial=binomial, as_rate=as_rate, laney=laney),
        partial(_panels, binomial=binomial, as_rate=as_rate),
    )


COUNT_CHARTS: dict[str, ChartType[Counts]] = {
    "p": _type(binomial=True, as_rate=True),
    "np": _type(binomial=True, as_rate=False),
    "c": _type(binomial=False, as_rate=False),
    "u": _type(binomial=False, as_rate=True),
    "laney_p": _type(binomial=True, as_rate=True, laney=True),
    "laney_u": _type(binomial=False, as_rate=True, laney=True),
}
