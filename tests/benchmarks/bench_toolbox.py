"""Comparisons, models, gauges and plans: from a table in memory to a finished report."""

from collections.abc import Iterable
from functools import partial
from pathlib import Path

import numpy as np

from calc_tools.analyses.engine import run
from calc_tools.model.request import Request
from calc_tools.model.table import Table, table_of
from tests.benchmarks.timing import Timing, best_of

MANY_ROWS = {
    "pareto": ("pareto", {"category": "lot", "value": "defects"}),
    "histogram by line": ("histogram", {"value": "y", "group": "line"}),
    "box_plot by line": ("box_plot", {"value": "y", "group": "line"}),
    "trend by day": ("trend", {"value": "y"}),
    "scatter": ("scatter", {"x": "x", "y": "y"}),
    "correlation_matrix of 4": ("correlation_matrix", {"columns": ["x", "y", "z", "life"]}),
    "cross_table": ("cross_table", {"rows": "line", "columns": "shift"}),
    "compare 2 groups": ("compare", {"value": "y", "group": "shift"}),
    "compare 2 groups by ranks": ("compare", {"value": "life", "group": "shift", "method": "ranks"}),
    "compare 25 groups, 300 pairs": ("compare", {"value": "y", "group": "lot"}),
    "compare one lot": ("compare", {"value": "y", "group": "lot", "focus": "L12"}),
    "compare rates": ("compare", {"value": "defects", "group": "line", "size": "seen", "inspected": "each_row"}),
    "regression on 2": ("regression", {"response": "y", "predictors": ["x", "z"]}),
    "regression of degree 2": ("regression", {"response": "y", "predictors": ["x"], "degree": 2}),
    "anova of 3 factors": ("anova", {"value": "y", "factors": ["line", "shift", "lot"]}),
    "drivers among 6": ("drivers", {"response": "y", "candidates": ["x", "z", "line", "shift", "lot", "day"]}),
    "tolerance_interval": ("tolerance_interval", {"value": "y"}),
    "weibull": ("weibull", {"time": "life", "failed": "a"}),
}
FEW_ROWS = {
    "factorial": ("factorial", {"response": "y", "factors": ["a", "b", "shift"]}),
    "gage_rr": ("gage_rr", {"value": "y", "part": "lot", "operator": "shift", "tolerance": 9}),
    "gage_type1": ("gage_type1", {"value": "y", "reference": 10, "tolerance": 9}),
    "gage_linearity": ("gage_linearity", {"value": "y", "reference": "seen"}),
    "attribute_agreement": ("attribute_agreement", {"rating": "a", "part": "lot", "operator": "shift"}),
    "sample_size": ("sample_size", {"difference": 0.1, "sd": 1}),
    "sampling_plan": ("sampling_plan", {"aql": 0.1, "ltpd": 0.3, "lot_size": 100_000}),
}


def plant(rows: int) -> Table:
    rng, row = np.random.default_rng(1), np.arange(rows)
    x, z = rng.normal(50, 5, (2, rows)).round(2)
    return table_of(
        "plant",
        {
            "day": np.datetime64("2025-01-01") + row * 200 // rows,
            "lot": [f"L{each}" for each in row * 25 // rows],
            "line": rng.choice(list("ABCD"), rows).tolist(),
            "shift": ["day", "night"] * (rows // 2),
            "x": x,
            "z": z,
            "y": (5 + x / 10 + rng.normal(size=rows)).round(3),
            "life": (1 + 1000 * rng.weibull(2, rows)).round(1),
            "defects": rng.poisson(2, rows),
            "seen": 100 * rng.integers(1, 6, rows),
            "a": rng.integers(0, 2, rows),
            "b": rng.integers(0, 2, rows),
        },
    )


def timings(folder: Path) -> Iterable[Timing]:
    sizes = (1000, MANY_ROWS | FEW_ROWS, 0.05, "under 50 ms"), (1_000_000, MANY_ROWS, 2, "under 2 s")
    for rows, jobs, limit, target in sizes:
        table = plant(rows)
        for job, (analysis, params) in jobs.items():
            seconds = best_of(partial(run, [table], Request(analysis=analysis, params=params)), 3 if rows < 1e6 else 2)
            yield Timing(f"{job}, {rows:,} rows", seconds, target, seconds < limit)
