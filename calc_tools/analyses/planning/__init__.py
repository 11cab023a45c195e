"""Sample sizes, sampling plans, tolerance intervals and lives."""

from calc_tools.analyses.declaration import AnyAnalysis
from calc_tools.analyses.planning.sample_size import SAMPLE_SIZE
from calc_tools.analyses.planning.sampling_plan import SAMPLING_PLAN
from calc_tools.analyses.planning.tolerance_interval import TOLERANCE_INTERVAL
from calc_tools.analyses.planning.weibull import WEIBULL

ANALYSES: tuple[AnyAnalysis, ...] = (SAMPLE_SIZE, TOLERANCE_INTERVAL, SAMPLING_PLAN, WEIBULL)
