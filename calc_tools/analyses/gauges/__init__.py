"""Can the measuring system be trusted?"""

from calc_tools.analyses.declaration import AnyAnalysis
from calc_tools.analyses.gauges.attribute_agreement import ATTRIBUTE_AGREEMENT
from calc_tools.analyses.gauges.gage_linearity import GAGE_LINEARITY
from calc_tools.analyses.gauges.gage_rr import GAGE_RR
from calc_tools.analyses.gauges.gage_type1 import GAGE_TYPE1

ANALYSES: tuple[AnyAnalysis, ...] = (GAGE_RR, GAGE_TYPE1, GAGE_LINEARITY, ATTRIBUTE_AGREEMENT)
