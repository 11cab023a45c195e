"""Pictures of the data: Pareto, strata, trends and pairs."""

from calc_tools.analyses.declaration import AnyAnalysis

ANALYSES: tuple[AnyAnalysis, ...] = ()
