"""Comparisons, and what a characteristic goes with."""

from calc_tools.analyses.causes.anova import ANOVA
from calc_tools.analyses.causes.compare import COMPARE
from calc_tools.analyses.causes.drivers import DRIVERS
from calc_tools.analyses.causes.factorial import FACTORIAL
from calc_tools.analyses.causes.regression import REGRESSION
from calc_tools.analyses.declaration import AnyAnalysis

ANALYSES: tuple[AnyAnalysis, ...] = (COMPARE, DRIVERS, REGRESSION, ANOVA, FACTORIAL)
