"""Comparisons, and what a characteristic goes with."""

from calc_tools.analyses.declaration import AnyAnalysis

ANALYSES: tuple[AnyAnalysis, ...] = ()
