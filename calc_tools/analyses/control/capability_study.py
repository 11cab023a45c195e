"""The numbers of a capability study, and the names and grades of its indices."""

from dataclasses import dataclass
from typing import Literal

import numpy as np

from calc_tools.analyses.control.samples import Sample, fitting_chart, options_for
from calc_tools.analyses.control.signals import STATISTICS, Signals
from calc_tools.analyses.control.specs import sides_of
from calc_tools.analyses.control.timeline import Timeline
from calc_tools.model.conventions import Conventions
from calc_tools.model.display import Num, decimals_against
from calc_tools.model.message import Message, Text, msg
from calc_tools.model.problem import Problem
from calc_tools.model.report import Level
from calc_tools.model.spec import Spec
from calc_tools.stats.capability import Indices, indices, percentile_indices, ppm_beyond
from calc_tools.stats.charting import Options, Plot, plot
from calc_tools.stats.fits import FITS, Fit, normal
from calc_tools.stats.subgroups import SigmaMethod, Subgroups, within_sigma
from calc_tools.stats.variable_charts import VARIABLE_CHARTS

Distribution = Literal["normal", "lognormal", "weibull", "box_cox"]
GRADE_LEVELS: tuple[Level, ...] = ("bad", "warning", "good", "good")


def grade(index: float, conventions: Conventions) -> int:
    """How many of the thresholds it reaches. An index that is 1 on paper may be a float's last digit short of it."""
    return sum(round(index, 10) >= threshold for threshold in conventions.capability_grades)


def shown_index(index: float, conventions: Conventions) -> Num:
    return Num(index, decimals_against(round(index, 10), 2, *conventions.capability_grades))


def index_name(suffix: str, overall: bool, conventions: Conventions) -> Text:
    """Of the indices with the suffix "", "k", "l" or "u"."""
    if conventions.index_names == "standard":
        return ("Pp" if overall else "Cp") + suffix
    return "Cp" + suffix if overall else msg("{index} (within σ)", index="Cp" + suffix)


@dataclass(frozen=True, eq=False)
class Stability:
    """The chart that Kenzan would choose for these subgroups. There is no plot where limits cannot be set."""

    chart: str
    options: Options
    sigma: float | None
    plot: Plot | None
    why_not: Message | None = None

    def signals(self, timeline: Timeline) -> Signals | None:
        return Signals(self.plot, timeline, self.options.rules, STATISTICS[self.chart]) if self.plot else None


def stability_of(groups: Subgroups, conventions: Conventions, method: SigmaMethod | None = None) -> Stability:
    chart = "xbar_s" if method in ("sbar", "mvlue") and not groups.single else fitting_chart(groups)
    options = options_for(chart, groups, conventions, method)
    if len(groups) < 2:
        sigma = within_sigma(groups, options.method, options.printed) or None
        return Stability(chart, options, sigma, None, msg("A control chart needs at least two points."))
    try:
        found = plot(VARIABLE_CHARTS[chart], groups, options)
    except Problem as problem:
        return Stability(chart, options, None, None, problem.message)
    return Stability(chart, options, found.stages[0].process.sigma, found)


@dataclass(frozen=True, eq=False)
class Study:
    fit: Fit
    stability: Stability  # of the normal scores, unless the fit is normal
    overall: Indices
    within: Indices | None
    ppm: float  # expected of the overall fit

    def deciding(self, conventions: Conventions) -> tuple[Indices, bool]:
        """The indices that the verdict goes by, and whether they are the overall ones."""
        return (self.within, False) if self.within and conventions.verdict_sigma == "within" else (self.overall, True)


def study(
    groups: Subgroups,
    spec: Spec,
    conventions: Conventions,
    distribution: Distribution = "normal",
    method: SigmaMethod | None = None,
) -> Study:
    """The readings have some spread, and for a skewed distribution they and the limits are over zero."""
    lower, upper = sides_of(spec)
    if distribution == "normal":
        mean, sd = groups.moments.mean, groups.moments.sd()
        fit, stability = normal(mean, sd), stability_of(groups, conventions, method)
        overall = indices(mean, sd, lower, upper)
        within = indices(mean, stability.sigma, lower, upper) if stability.sigma else None
    else:
        fit = FITS[distribution](groups.values)
        stability = stability_of(
            Subgroups(fit.scores(groups.values), groups.sizes, groups.follows), conventions, method
        )
    below, above = (None if side is None else fit.score(side) for side in (lower, upper))
    if fit.at_score is None:
        overall = indices(0, 1, below, above)
        within = indices(0, stability.sigma, below, above) if stability.sigma else None
    elif distribution != "normal":
        middle, within = fit.at_score(0), None
        overall = percentile_indices(middle, middle - fit.at_score(-3), fit.at_score(3) - middle, lower, upper)
    return Study(fit, stability, overall, within, ppm_beyond(None if below is None else -below) + ppm_beyond(above))


def with_left_out(sample: Sample, spec: Spec, conventions: Conventions, distribution: Distribution) -> float | None:
    """The overall index as it would be if nothing had been left out."""
    values = np.concatenate([sample.groups.values, sample.left_out])
    if distribution != "normal" and values.min() <= 0:
        return None
    groups = Subgroups(values, np.array([len(values)]), np.ones(1, bool))
    return study(groups, spec, conventions, distribution).overall.actual
