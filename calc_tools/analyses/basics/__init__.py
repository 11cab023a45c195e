"""Everyday arithmetic: summaries, deviation scores, formulas, rankings and counts."""

from calc_tools.analyses.basics.calculate import CALCULATE
from calc_tools.analyses.basics.count import COUNT
from calc_tools.analyses.basics.describe import DESCRIBE
from calc_tools.analyses.basics.deviation_scores import DEVIATION_SCORES
from calc_tools.analyses.basics.rank import RANK
from calc_tools.analyses.declaration import AnyAnalysis

ANALYSES: tuple[AnyAnalysis, ...] = (DESCRIBE, DEVIATION_SCORES, CALCULATE, RANK, COUNT)
