"""Pictures of the data: Pareto, strata, trends and pairs."""

from calc_tools.analyses.declaration import AnyAnalysis
from calc_tools.analyses.explore.box_plot import BOX_PLOT
from calc_tools.analyses.explore.correlation_matrix import CORRELATION_MATRIX
from calc_tools.analyses.explore.cross_table import CROSS_TABLE
from calc_tools.analyses.explore.histogram import HISTOGRAM
from calc_tools.analyses.explore.pareto import PARETO
from calc_tools.analyses.explore.scatter import SCATTER
from calc_tools.analyses.explore.trend import TREND

ANALYSES: tuple[AnyAnalysis, ...] = (PARETO, HISTOGRAM, BOX_PLOT, TREND, SCATTER, CORRELATION_MATRIX, CROSS_TABLE)
