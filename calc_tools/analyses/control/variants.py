"""The figures that other tools and habits would give for the same readings."""

import math
from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any, Literal

import numpy as np

from calc_tools.analyses.control.samples import SIGMA_METHODS, Sample, fitting_chart, options_for
from calc_tools.analyses.control.specs import sides_of
from calc_tools.model.conventions import Conventions
from calc_tools.model.decimals import Floats
from calc_tools.model.display import as_decimal, round_decimal
from calc_tools.model.message import Message, Text, msg
from calc_tools.model.spec import Spec
from calc_tools.model.table import Status
from calc_tools.stats.constants import c4, d2
from calc_tools.stats.exact import deviations, moments
from calc_tools.stats.subgroups import SigmaMethod, Subgroups, pooled_sd, single_readings, within_sigma
from calc_tools.stats.variable_charts import location_factor

Statistic = Literal["cpk", "cp", "sd", "variance", "mean", "ucl", "lcl"]
_MEDIAN_MOVING_RANGE = 0.954  # in sigmas
_SAMPLE_SD = msg("the standard deviation of all readings, with n − 1 (STDEV.S)")


@dataclass(frozen=True)
class Variant:
    """One way to arrive at a mean and a sigma."""

    how: Text
    mean: float
    sigma: float
    kind: Literal["overall", "within", "other", "rows"] = "other"  # the first two are Kenzan's own
    size: float = 1  # of the subgroups whose means the limits are for


def figure_of(statistic: Statistic, mean: Any, sigma: Any, size: float, spec: Spec | None) -> Any:
    """For numbers or arrays. None where the spec does not allow it."""
    lower, upper = sides_of(spec) if spec else (None, None)
    match statistic:
        case "cp":
            return None if lower is None or upper is None else (upper - lower) / (6 * sigma)
        case "cpk":
            room = np.minimum(np.inf if upper is None else upper - mean, np.inf if lower is None else mean - lower)
            return room / (3 * sigma) if spec else None
        case "ucl" | "lcl":
            return mean + (3 if statistic == "ucl" else -3) * sigma / math.sqrt(size)
    return mean if statistic == "mean" else sigma if statistic == "sd" else sigma * sigma


def _within(groups: Subgroups, own: SigmaMethod | None, printed_is_own: bool) -> Iterator[Variant]:
    mean, size = groups.moments.mean, float(groups.sizes[-1])
    methods: tuple[SigmaMethod, ...] = ("mr",) if groups.single else ("rbar", "sbar", "pooled", "mvlue")
    for method in methods:
        for printed in (printed_is_own, not printed_is_own):
            how = (
                msg("{formula} with constants from printed tables")
                if printed
                else msg("{formula} with unrounded constants")
            )
            if method == "pooled":
                how = msg(
                    "{how}, as Minitab’s capability analysis does", how=how.fill(formula=SIGMA_METHODS[method].label)
                )
            if sigma := within_sigma(groups, method, printed):
                is_own = method == own and printed == printed_is_own
                yield Variant(
                    how.fill(formula=SIGMA_METHODS[method].label), mean, sigma, "within" if is_own else "other", size
                )
    if groups.single:
        if len(ranges := groups.moving_ranges[np.isfinite(groups.moving_ranges)]):
            yield Variant(msg("the median moving range / 0.954"), mean, float(np.median(ranges)) / _MEDIAN_MOVING_RANGE)
            yield Variant(msg("the mean moving range with the factor 2.66"), mean, float(ranges.mean()) * 2.66 / 3)
        return
    yield Variant(msg("the pooled standard deviation without c4"), mean, pooled_sd(groups), size=size)
    yield Variant(
        msg("the mean of the subgroups’ standard deviations, without c4"),
        mean,
        float(np.nanmean(groups.sds)),
        size=size,
    )
    if size > 1 and np.ptp(groups.sizes) == 0:
        for places in (3, 2):
            factor = round(location_factor(int(size), d2), places)
            sigma = factor * float(groups.ranges.mean()) * math.sqrt(size) / 3
            yield Variant(msg("R̄ with A2 = {factor}", factor=factor), mean, sigma, size=size)
    elif sigma := within_sigma(groups, "rbar"):
        yield Variant(
            msg("the mean of the subgroup means, whatever their sizes"), float(groups.means.mean()), sigma, size=size
        )
    if len(groups) > 1:
        yield Variant(msg("the standard deviation of the subgroup means"), mean, moments(groups.means).sd())


def _other_rows(sample: Sample) -> Iterator[tuple[Message, Floats]]:
    values, column = sample.readings.values, sample.column
    if len(sample.left_out):
        yield msg("the left-out readings included"), np.concatenate([values, sample.left_out])
    if blanks := int(np.isin(column.status, (Status.MISSING, Status.TEXT, Status.BELOW, Status.ABOVE)).sum()):
        yield msg("blank and text cells counted as zero"), np.concatenate([values, np.zeros(blanks)])
    if column.bounds is not None and np.isfinite(column.bounds).any():
        yield (
            msg("readings such as <0.01 taken at their bound"),
            np.concatenate([values, column.bounds[np.isfinite(column.bounds)]]),
        )
    yield msg("the first reading missed"), values[1:]
    yield msg("the last reading missed"), values[:-1]
    if (size := int(sample.groups.sizes[-1])) > 1:
        yield msg("the last subgroup missed"), sample.groups.values[:-size]


def variants(sample: Sample, conventions: Conventions) -> list[Variant]:
    """Kenzan's own ways first, then other conventions, then other rows."""
    groups, summary = sample.groups, sample.groups.moments
    mean, sd = summary.mean, summary.sd()
    options = options_for(fitting_chart(groups), groups, conventions)
    found = [
        Variant(_SAMPLE_SD, mean, sd, "overall"),
        Variant(msg("the standard deviation with n (STDEV.P)"), mean, summary.sd(population=True)),
        *_within(groups, options.method, options.printed),
        Variant(msg("STDEV.S divided by c4, as Minitab 14 did"), mean, sd / c4(summary.n)),
    ]
    if not groups.single:
        found += [
            Variant(msg("{how}, with the subgroups ignored", how=each.how), each.mean, each.sigma)
            for each in _within(single_readings(sample.readings.values), None, False)
        ]
    for places in range(sample.column.decimals + 2, sample.column.decimals - 1, -1):
        rounded = [float(round_decimal(as_decimal(each), places)) for each in (mean, sd)]
        how = msg("the mean and STDEV.S rounded to {places} decimals before use", places=places)
        found.append(Variant(how, rounded[0], rounded[1], "rows"))
    for how, values in _other_rows(sample):
        if len(values) > 1:
            other = moments(values)
            found.append(Variant(how, other.mean, other.sd(), "rows"))
    return sorted((each for each in found if each.sigma), key=lambda each: each.kind not in ("overall", "within"))


def without_each(values: Floats) -> tuple[Floats, Floats]:
    """The mean and STDEV.S that remain when each one of three or more readings is missed."""
    summary, away, n = moments(values), deviations(values), len(values)
    squares = np.maximum(float(summary.squares) - away * away * n / (n - 1), 0)
    return summary.mean - away / (n - 1), np.sqrt(squares / (n - 2))
