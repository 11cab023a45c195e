"""Control charts beside mfgqc, and the overview of a wide table.

`python -m tests.benchmarks.bench_control` prints the rates of the verdict on stability for docs/control.md.
"""

from collections.abc import Iterable
from dataclasses import replace
from pathlib import Path

import numpy as np

from calc_tools.analyses.engine import run
from calc_tools.model.request import Request
from calc_tools.model.spec_text import read_spec
from calc_tools.model.table import date_column, number_column, table_of
from tests.benchmarks.timing import Timing, best_of
from tests.stats.simulation import share_called_unstable

MILLION = 1_000_000


def _readings(count, seed=0):
    return np.round(np.random.default_rng(seed).normal(10, 0.02, count), 3)


def _seconds(table, analysis, repeats=5, **params):
    return best_of(lambda: run([table], Request(analysis=analysis, params=params)), repeats)


def _peer_seconds(columns):
    import mfgqc
    import pandas

    frame = pandas.DataFrame(columns)
    return best_of(lambda: mfgqc.load(frame, measure="x", subgroup="lot").control_chart("xbar_r", rules="nelson"), 1)


def _wide_table(characteristics, rows):
    days = date_column("date", np.datetime64("2024-01-01") + np.arange(rows) // 10)
    columns = [
        replace(number_column(f"x{i}", _readings(rows, i)), spec=read_spec("10±0.08")) for i in range(characteristics)
    ]
    return table_of("wide", {column.name: column for column in (days, *columns)})


def timings(folder: Path) -> Iterable[Timing]:
    columns = {"lot": (np.arange(MILLION) // 5).astype(float), "x": _readings(MILLION)}
    table = table_of("long", columns)
    seconds = _seconds(table, "control_chart", chart="xbar_r", value="x", subgroup="lot", rule_set="nelson")
    peer = _peer_seconds(columns)
    job = "X̄-R chart, a million values, eight rules"
    yield Timing(job, seconds, "200 times the peer's speed", peer >= 200 * seconds, "mfgqc", peer)
    seconds = _seconds(table, "control_chart", chart="imr", value="x", rule_set="nelson")
    yield Timing("Individuals chart, a million values, eight rules", seconds, "under 0.2 s", seconds < 0.2)
    seconds = _seconds(_wide_table(200, 5000), "screen")
    yield Timing("Overview of 200 characteristics × 5,000 rows", seconds, "under 1 s", seconds < 1)
    yield Timing("Capability of a million values", _seconds(table, "capability", 3, value="x", spec="10±0.08"))
    yield Timing("Spec check of a million values", _seconds(table, "spec_check", 3, value="x", spec="10±0.08"))


def print_rates():
    for points, size, runs in ((25, 1, 10_000), (1000, 1, 4000), (100_000, 1, 1000), (25, 5, 4000), (1000, 5, 1000)):
        faults = ({}, {"shift": 2}, {"spike": 10}, {"spread": 2})
        rates = [share_called_unstable(points, runs, size=size, **fault) for fault in faults]
        print(f"| {points:,} | {size} | {runs:,} | " + " | ".join(f"{rate:.1%}" for rate in rates) + " |")


if __name__ == "__main__":
    print_rates()
