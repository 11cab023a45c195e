"""Whole processes, from start to printed answer or written file. The sheet has a date, a lot, a line and 4 readings."""

import sys

import numpy as np
import pandas as pd

from calc_tools.model.request import Request
from calc_tools.model.table import table_of
from calc_tools.workspace.cards import add_card, add_overview
from calc_tools.workspace.opening import add_reading, read_known_file
from calc_tools.workspace.project import open_project, save_project
from calc_tools.workspace.state import Workspace
from tests.benchmarks.timing import KENZAN, Timing, best_of, whole_process

SPEC = ["--value=Bore", "--lsl=24.9", "--usl=25.1"]
SMALL_PEER = """
import sys, pandas
from scipy import stats
x = pandas.read_excel(sys.argv[1])["Bore"]
print(x.describe(), x.skew(), x.kurt(), stats.t.interval(0.95, len(x) - 1, x.mean(), x.sem()))
"""
LARGE_PEER = """
import sys, pandas, mfgqc
frame = pandas.read_csv(sys.argv[1])
data = mfgqc.load(frame, measure="Bore", subgroup="Lot").spec(lower=24.9, upper=25.1)
data.control_chart(), data.capability()
"""


def plant_sheet(rows, columns=4, seed=5):
    random, lots = np.random.default_rng(seed), np.arange(rows) // 5
    names = ["Bore", "Width", "Height", "Weight", *(f"Size {n}" for n in range(5, columns + 1))]
    labels = {
        "Date": np.datetime64("2020-01-01") + (lots // 100).astype("m8[D]"),
        "Lot": np.char.add("L", lots.astype(str)),
        "Line": np.array(list("ABC"))[lots % 3],
    }
    return pd.DataFrame(labels | {name: random.normal(25, 0.02, rows).round(3) for name in names})


def commands(path, folder):
    return {
        "`run describe`": ["run", "describe", path, "--value=Bore"],
        "`run screen`": ["run", "screen", path],
        "`run capability`": ["run", "capability", path, *SPEC],
        "`run compare`": ["run", "compare", path, "--value=Bore", "--group=Line"],
        "`ask`, a mean by line": ["ask", "average bore by line", path, "--no-model"],
        "`run control_chart` to PDF": ["run", "control_chart", path, "--value=Bore", "--export", folder / "out.pdf"],
    }


def timings(folder):
    plant_sheet(120).to_excel(folder / "small.xlsx", index=False)
    own, _ = whole_process([*KENZAN, "ask", "mean and sd of bore", folder / "small.xlsx", "--no-model"], 5)
    peer, _ = whole_process([sys.executable, "-c", SMALL_PEER, folder / "small.xlsx"], 5)
    yield Timing("small workbook, question to answer", own, "2 times", 2 * own <= peer, "pandas + scipy", peer)

    runs = {}
    for rows, columns in ((100, 4), (100_000, 4), (1_000_000, 4), (100, 1000)):
        path = folder / f"{rows}x{columns}.csv"
        plant_sheet(rows, columns).to_csv(path, index=False)
        for job, words in commands(path, folder).items():
            seconds, megabytes = runs[job, rows] = whole_process([*KENZAN, *words], 2)
            timing = Timing(f"{job}, {rows:,} rows" + f" × {columns:,}" * (columns > 4), seconds, megabytes=megabytes)
            if rows == 1_000_000:
                timing.target = "at most 12 times the 100,000 rows"
                timing.met = all(
                    large <= 12 * small for large, small in zip(runs[job, rows], runs[job, 100_000], strict=True)
                )
            yield timing

    large = folder / "1000000x4.csv"
    own, _ = whole_process([*KENZAN, "ask", "Xbar-R chart of bore by lot and its Cpk, spec 24.9 to 25.1", large], 2)
    peer, _ = whole_process([sys.executable, "-c", LARGE_PEER, large], 1)
    yield Timing(
        "a million rows to control chart and capability", own, "30 times", 30 * own <= peer, "pandas + mfgqc", peer
    )
    yield from projects(folder)


def projects(folder):
    (folder / "days").mkdir()
    for day in range(200):
        plant_sheet(50, seed=day).to_excel(folder / "days" / f"{day}.xlsx", index=False)
    work = add_reading(Workspace(), read_known_file(folder / "days" / "0.xlsx"))
    name, spec = work.tables[0].name, {"value": "Bore", "lsl": "24.9", "usl": "25.1"}
    work = add_card(add_overview(work, name), Request(analysis="capability", table=name, params=spec))
    save_project(work, folder / "daily.kenzan")
    words = ["repeat", folder / "daily.kenzan", folder / "days", "--export", folder / "all.xlsx"]
    seconds, megabytes = whole_process([*KENZAN, *words], 1)
    yield Timing(
        "`repeat` on 200 workbooks, with an xlsx for each", seconds, "under 20 s", seconds < 20, megabytes=megabytes
    )

    readings = {f"x{n}": np.random.default_rng(n).normal(25, 0.02, 10**6).round(3) for n in range(12)}
    large, path = Workspace((table_of("t", readings),)), folder / "large.kenzan"
    yield Timing("save a project of 1,000,000 × 12 (in one process)", best_of(lambda: save_project(large, path), 2))
    yield Timing("open it", best_of(lambda: open_project(path), 2))
