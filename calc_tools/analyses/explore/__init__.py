"""Pictures of the data: Pareto, strata, trends and pairs."""

from calc_tools.analyses.declaration import AnyAnalysis
from calc_tools.analyses.explore.cross_table import CROSS_TABLE
from calc_tools.analyses.explore.pareto import PARETO
from calc_tools.analyses.explore.scatter import SCATTER

ANALYSES: tuple[AnyAnalysis, ...] = (PARETO, SCATTER, CROSS_TABLE)
