"""Charts of measurements: each type is its statistic, its sigma and its limits."""

import math
from collections.abc import Callable

import numpy as np

from calc_tools.model.decimals import Floats
from calc_tools.model.message import msg
from calc_tools.model.problem import Problem
from calc_tools.stats.charting import ChartType, Options, Panel, Process, panel, three_sigma
from calc_tools.stats.constants import c4, d2, d3, for_sizes, m3
from calc_tools.stats.histogram import measuring_unit
from calc_tools.stats.stability import SPREAD_RISK, distance_scores, spike_limit, spread_scores
from calc_tools.stats.subgroups import Subgroups, within_sigma

_COARSE = 0.8  # sigmas in one step of the gauge
_FEWEST_FOR_STEP, _ENOUGH_FOR_STEP = 15, 2000
_FEWEST_FREEDOM = 8
_PRINTED_E2 = 2.66  # tables derive it from the rounded d2


def _estimate(groups: Subgroups, options: Options) -> Process:
    sigma = options.sigma or within_sigma(groups, options.method, options.printed)
    if not sigma and options.posted[0]:
        sigma = math.nan  # posted limits need none
    if sigma is None and options.method == "mr":
        raise Problem(msg("No two readings stand next to each other, so there is no moving range to set limits from."))
    if sigma is None:
        raise Problem(msg("Every subgroup has one reading, so there is no range. Use the individuals chart."))
    if sigma == 0:
        raise Problem(
            msg(
                "The readings show no short-term spread, so limits cannot be set. Check that the gauge reads finely "
                "enough."
            )
        )
    step = measuring_unit(groups.values[:_ENOUGH_FOR_STEP]) or 0
    return Process(
        groups.moments.mean if options.center is None else options.center,
        sigma,
        step if step > _COARSE * sigma and len(groups.values) >= _FEWEST_FOR_STEP else 0,
        math.inf if options.sigma or groups.single else len(groups.values) - len(groups),
    )


def _far(groups: Subgroups, process: Process, options: Options) -> float:
    """The z of a rare point, allowing for the error of sigma (as Student's t does) and for the gauge's steps."""
    z = spike_limit(options.points)
    z *= 1 + (z * z + 1) / (4 * max(process.freedom, _FEWEST_FREEDOM))
    return (z * process.cautious_sigma + process.step / (2 if groups.single else 4)) / process.sigma


def location_factor(n: int, unit: Callable[[int], float], median: bool = False) -> float:
    """A2 where the unit is d2, A3 where it is c4, and m3·A2 for medians."""
    return 3 * (m3(n) if median else 1) / (unit(n) * math.sqrt(n))


def spread_factor(n: int, by_range: bool, side: int) -> float:
    """D3 and D4, or B3 and B4, for the sides -1 and 1."""
    return max(0, 1 + side * 3 * (d3(n) / d2(n) if by_range else math.sqrt(1 - c4(n) ** 2) / c4(n)))


def _each_size(constant: Callable[[int], float], groups: Subgroups) -> Floats | float:
    return constant(int(groups.sizes[0])) if np.ptp(groups.sizes) == 0 else for_sizes(constant, groups.sizes)


def _location(groups: Subgroups, process: Process, options: Options, *, median: bool = False) -> Panel:
    def error(n: int) -> float:
        """The statistic's own sigma, in sigmas of the readings."""
        if not options.printed or options.sigma or options.method in ("pooled", "mvlue"):
            return (m3(n) if median else 1) / math.sqrt(n)
        if n == 1:
            return _PRINTED_E2 * d2(2, True) / 3 if options.method == "mr" else 1.0
        unit = c4 if options.method == "sbar" else d2
        return round(location_factor(n, unit, median), 3) * unit(n, True) / 3

    statistic = groups.medians if median else groups.means
    return three_sigma(
        statistic, process.center, process.sigma * _each_size(error, groups), _far(groups, process, options)
    )


def _spread_lines(n: int, by_range: bool, printed: bool) -> tuple[float, ...]:
    """The centre, lower and upper line, in sigmas."""
    if n < 2:
        return (math.nan,) * 3
    center = (d2 if by_range else c4)(n, printed)
    factors = [spread_factor(n, by_range, side) for side in (-1, 1)]
    return center, *(center * (round(factor, 3) if printed else factor) for factor in factors)


def _spread(groups: Subgroups, process: Process, options: Options, *, by_range: bool) -> Panel:
    def line(index: int) -> Floats | float:
        return process.sigma * _each_size(lambda n: _spread_lines(n, by_range, options.printed)[index], groups)

    rare = _spread_scores(groups, process) > spike_limit(options.points, SPREAD_RISK)
    return panel(groups.ranges if by_range else groups.sds, line(0), line(1), line(2), rare)


def _moving_range(groups: Subgroups, process: Process, options: Options) -> Panel:
    center, lower, upper = (process.sigma * line for line in _spread_lines(2, True, options.printed))
    return panel(groups.moving_ranges, center, lower, upper)


def _scores(groups: Subgroups, process: Process) -> Floats:
    return (groups.means - process.center) * np.sqrt(groups.sizes) / process.sigma


def _decaying_sum(values: Floats, keep: float) -> Floats:
    """y[i] = values[i] + keep · y[i - 1], in a few passes that each double the reach."""
    sums, reach = values.copy(), 1
    while reach < len(sums) and keep**reach > 1e-18:
        sums[reach:] += keep**reach * sums[:-reach]
        reach *= 2
    return sums


def _ewma(groups: Subgroups, process: Process, options: Options) -> tuple[Panel, ...]:
    weight, center = options.weight, process.center
    offsets = _decaying_sum(weight * (groups.means - center), 1 - weight)
    sigma = process.sigma * np.sqrt(_decaying_sum(weight**2 / groups.sizes, (1 - weight) ** 2))
    rare = np.abs(offsets) > spike_limit(options.points) * sigma
    return (panel(center + offsets, center, center - options.width * sigma, center + options.width * sigma, rare),)


def _cusum(groups: Subgroups, process: Process, options: Options) -> tuple[Panel, ...]:
    z, k = _scores(groups, process), options.k
    # By Siegmund's run length, a stable process reaches this sum on 2% of charts.
    rare_from = math.log(max(200 * options.points * k * k, 1)) / (2 * k) - 1.166

    def side(steps: Floats) -> Panel:
        running = np.cumsum(steps - k)
        sums = np.round(running - np.minimum(np.minimum.accumulate(running), 0), 12)
        return panel(sums, 0, np.nan, options.h, sums > rare_from)

    return side(z), side(-z)


def _spread_scores(groups: Subgroups, process: Process) -> Floats:
    if groups.single:
        return distance_scores(groups.values, groups.moments.mean, process.cautious_sigma)
    return spread_scores(groups.sds, np.maximum(groups.sizes - 1.0, 1), process.cautious_sigma)


def _shewhart(panels: Callable[[Subgroups, Process, Options], tuple[Panel, ...]]) -> ChartType[Subgroups]:
    return ChartType(_estimate, panels, spreads=_spread_scores)


VARIABLE_CHARTS: dict[str, ChartType[Subgroups]] = {
    "xbar_r": _shewhart(lambda *given: (_location(*given), _spread(*given, by_range=True))),
    "xbar_s": _shewhart(lambda *given: (_location(*given), _spread(*given, by_range=False))),
    "median_r": _shewhart(lambda *given: (_location(*given, median=True), _spread(*given, by_range=True))),
    "imr": _shewhart(lambda *given: (_location(*given), _moving_range(*given))),
    "ewma": ChartType(_estimate, _ewma, _scores),
    "cusum": ChartType(_estimate, _cusum, _scores),
}
