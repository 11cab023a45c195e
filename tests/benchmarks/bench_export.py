"""Exports beside pandas, and the time that a chart of a million points takes for a frame."""

import os
from dataclasses import replace
from decimal import Decimal

import numpy as np

from calc_tools.analyses.engine import run
from calc_tools.export.files import ExportOptions, export
from calc_tools.model.chart import Chart, Mark
from calc_tools.model.message import Translator
from calc_tools.model.request import Request
from calc_tools.model.spec import Spec
from calc_tools.model.table import number_column, table_of
from tests.benchmarks.timing import Timing, best_of


def _sheet(rows):
    """A date, a lot and ten measurements with specs."""
    random = np.random.default_rng(0)
    columns = {
        "date": np.datetime64("2024-01-01") + np.arange(rows) // 300,
        "lot": [f"L{row // 50:05}" for row in range(rows)],
        **{f"x{number}": random.normal(10, 0.015, rows).round(3) for number in range(10)},
    }
    columns["x9"][::97] = np.nan  # gaps make the formulas longer
    spec = Spec(Decimal("9.95"), Decimal("10.05"))
    measured = {name: replace(number_column(name, columns[name]), spec=spec) for name in list(columns)[2:]}
    return columns, table_of("sheet", columns | measured), list(measured)


def _exports(folder, drawing):
    import pandas

    def seconds(kind, report, repeats):
        return best_of(lambda: export(folder / f"out.{kind}", [report], ExportOptions("ja"), drawing), repeats)

    for rows, repeats in ((100, 5), (100_000, 1)):
        columns, table, names = _sheet(rows)
        frame = pandas.DataFrame(columns)
        peer = best_of(
            lambda frame=frame: frame.to_excel(folder / "peer.xlsx", engine="openpyxl", index=False), repeats
        )
        for analysis, params in (("screen", {}), ("capability", {"value": names})):
            if analysis == "screen" or rows > 100:
                own = seconds("xlsx", run([table], Request(analysis=analysis, params=params)), repeats)
                job = f"Export {rows:,} × 12 to xlsx, with `{analysis}` of all ten measurements"
                target, met = ("twice the peer's speed", own * 2 <= peer) if rows > 100 else ("", None)
                yield Timing(job, own, target, met, "DataFrame.to_excel (openpyxl), the data alone", peer)
        report = run([table], Request(analysis="capability", params={"value": "x0"}))
        for kind in ("pdf", "html"):
            yield Timing(f"Export `capability` of {rows:,} readings to {kind}", seconds(kind, report, 3))


def _frames():
    from PySide6.QtCore import QPointF

    from gui.charts.view import ChartView

    random = np.random.default_rng(0)
    x, y = random.normal(size=(2, 1_000_000))
    request = Request(analysis="control_chart", params={"value": "x", "chart": "imr", "rule_set": "nelson"})
    charts = {
        "control chart with all eight rules": run([table_of("t", {"x": y.round(3)})], request).charts[0],
        "scatter plot": Chart("", (Mark("points", "data", x, y),)),
    }
    for name, chart in charts.items():
        view = ChartView(chart, Translator("ja"))
        view.resize(1200, 500)
        view.grab()
        frames = []
        for factor in (0.9, 0.1, 0.1, 0.2, 0.3, 0.3):  # each depth of zoom is painted in its own way
            view.zoom(factor)
            frames.append(best_of(lambda view=view: (view.pan(QPointF(3, 0)), view.grab()), 7))
        job = f"Pan a {name}, 1,000,000 points, 1200 × 500: a frame at the slowest of six depths of zoom"
        yield Timing(job, max(frames), "under 50 ms", max(frames) < 0.05)


def timings(folder):
    os.environ.setdefault("QT_QPA_PLATFORM", "offscreen")
    from gui.output.drawing import QtDrawing

    drawing = QtDrawing()
    yield from _frames()
    yield from _exports(folder, drawing)
