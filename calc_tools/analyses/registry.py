"""Every analysis that Kenzan has. Each family lists its own."""

from calc_tools.analyses import basics, causes, control, explore, gauges, planning
from calc_tools.analyses.declaration import AnyAnalysis
from calc_tools.analyses.query.sql import SQL
from calc_tools.model.message import msg
from calc_tools.model.problem import Problem

ANALYSES: tuple[AnyAnalysis, ...] = (
    *basics.ANALYSES,
    SQL,
    *control.ANALYSES,
    *explore.ANALYSES,
    *causes.ANALYSES,
    *gauges.ANALYSES,
    *planning.ANALYSES,
)


def find_analysis(name: str) -> AnyAnalysis:
    for analysis in ANALYSES:
        if analysis.name == name:
            return analysis
    names = tuple(analysis.name for analysis in ANALYSES)
    raise Problem(msg("There is no analysis “{name}”. Choose from: {names}.", name=name, names=names))
