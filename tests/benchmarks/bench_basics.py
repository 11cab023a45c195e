"""In one process, on a million readings with three decimals."""

import numpy as np

from calc_tools import mean, standard_deviation
from calc_tools.analyses.engine import run
from calc_tools.model.request import Request
from calc_tools.model.table import table_of
from calc_tools.stats.exact import moments
from tests.benchmarks.timing import Timing, best_of


def timings(folder):
    random = np.random.default_rng(11)
    values, angles = random.normal(25, 0.02, 10**6).round(3), random.uniform(0, 90, 10**6).round(1)
    peer = best_of(lambda: np.std(values), 9)
    own = best_of(lambda: moments(values).sd(), 9)
    yield Timing("exact mean and standard deviation", own, "within 20 times", own < 20 * peer, "`np.std`", peer)
    yield Timing("`mean`, then `standard_deviation`", best_of(lambda: (mean(values), standard_deviation(values))))
    table = table_of("t", {"x": values, "angle": angles})
    for analysis, params in (
        ("describe", {"value": "x"}),
        ("deviation_scores", {"value": "x"}),
        ("rank", {"value": "x"}),
        ("count", {"matching": [{"column": "x", "op": "over", "values": ["25"]}]}),
        ("calculate", {"expression": "x * cos(angle)"}),
    ):
        request = Request(analysis=analysis, params=params)
        yield Timing(f"`{analysis}`", best_of(lambda request=request: run([table], request)))
