"""Sample sizes, sampling plans, tolerance intervals and lives."""

from calc_tools.analyses.declaration import AnyAnalysis

ANALYSES: tuple[AnyAnalysis, ...] = ()
