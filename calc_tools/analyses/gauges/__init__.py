"""Can the measuring system be trusted?"""

from calc_tools.analyses.declaration import AnyAnalysis

ANALYSES: tuple[AnyAnalysis, ...] = ()
