"""Is it in spec, is the process stable, and is it capable?"""

from calc_tools.analyses.control.capability import CAPABILITY
from calc_tools.analyses.control.control_chart import CONTROL_CHART
from calc_tools.analyses.control.normality import NORMALITY
from calc_tools.analyses.control.outliers import OUTLIERS
from calc_tools.analyses.control.screen import SCREEN
from calc_tools.analyses.control.spec_check import SPEC_CHECK
from calc_tools.analyses.control.why_different import WHY_DIFFERENT
from calc_tools.analyses.declaration import AnyAnalysis

ANALYSES: tuple[AnyAnalysis, ...] = (SCREEN, SPEC_CHECK, CONTROL_CHART, CAPABILITY, NORMALITY, OUTLIERS, WHY_DIFFERENT)
