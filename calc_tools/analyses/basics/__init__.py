"""Everyday arithmetic: summaries, deviation scores, formulas, rankings and counts."""

from calc_tools.analyses.basics.describe import DESCRIBE
from calc_tools.analyses.declaration import AnyAnalysis

ANALYSES: tuple[AnyAnalysis, ...] = (DESCRIBE,)
