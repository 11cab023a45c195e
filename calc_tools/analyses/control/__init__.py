"""Is it in spec, is the process stable, and is it capable?"""

from calc_tools.analyses.declaration import AnyAnalysis

ANALYSES: tuple[AnyAnalysis, ...] = ()
