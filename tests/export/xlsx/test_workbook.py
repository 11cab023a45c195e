from dataclasses import replace
from datetime import datetime
from zipfile import ZipFile

import numpy as np
import openpyxl
import pytest

from calc_tools.export.files import ExportOptions, export
from calc_tools.export.xlsx.thinning import MOST_POINTS, thinned
from calc_tools.model.chart import Mark
from calc_tools.model.conventions import Conventions
from calc_tools.model.message import msg
from calc_tools.model.report import Figure, Report, ResultColumn, ResultTable
from calc_tools.model.table import Status, table_of
from tests.export.office import cells_of, row_of
from tests.export.plant import BLANK_ROW, FAILING_ROW, LEFT_OUT_ROW, plant_table, report_of


@pytest.fixture
def written(drawing, tmp_path):
    def write(*reports, **options):
        export(tmp_path / "out.xlsx", reports, ExportOptions(**options), drawing)
        return openpyxl.load_workbook(tmp_path / "out.xlsx")

    return write


def test_figures_are_unrounded_numbers_in_a_fitting_format(written):
    report = report_of("describe", value="外径")
    book = written(report, language="ja", stamp_boxes=True)
    mean = row_of(book.worksheets[1], "平均")
    assert mean[1].value == pytest.approx(report.values["mean"], rel=1e-15) and mean[1].number_format == "0.00000"
    assert {"承認", "確認", "作成", "シャフト SH-1050", "検算"} <= {cell.value for cell in cells_of(book)}
    assert all(sheet.page_setup.paperSize == 9 for sheet in book)


def test_the_data_is_marked(written):
    data = written(report_of("describe", value="外径"))["Data"]
    header, upper, lower, *rows = data.iter_rows(min_row=3)
    assert [cell.value for cell in header] == ["No.", "日付", "ロット", "設備", "外径 (mm)", "備考"]
    assert (upper[4].value, lower[4].value) == (10.05, 9.95)
    assert rows[0][1].value == datetime(2025, 5, 1) and rows[BLANK_ROW][4].value is None
    assert [index for index, row in enumerate(rows) if row[4].font.b] == [LEFT_OUT_ROW, FAILING_ROW]
    assert [index for index, row in enumerate(rows) if row[4].font.strike] == [LEFT_OUT_ROW]


def test_failing_cells_go_by_the_spec_that_the_result_used(written):
    table = table_of("t", {"x": [1.0, 5.0, 9.0]})
    rows = list(written(report_of("spec_check", table, value="x", usl="6"))["Data"].iter_rows(min_row=6))
    assert [bool(row[1].font.b) for row in rows] == [False, False, True]


def test_a_censored_reading_stays_as_it_was_typed(written):
    table = plant_table()
    column, bounds = table.column("外径"), np.full(len(table), np.nan)
    column.status[BLANK_ROW], bounds[BLANK_ROW] = Status.ABOVE, 11
    data = written(report_of("describe", table.with_column(replace(column, bounds=bounds)), value="外径"))["Data"]
    cell = data.cell(6 + BLANK_ROW, 5)
    assert cell.value == ">11" and cell.font.b


def test_results_of_the_same_rows_share_one_data_sheet(written):
    same = written(report_of("describe", value="外径"), report_of("describe", value="全長"))
    other = written(
        report_of("describe", value="外径"), report_of("describe", table_of("検査", {"外径": [1, 2]}), value="外径")
    )
    assert [sum(name.startswith("Data") for name in book.sheetnames) for book in (same, other)] == [1, 2]


@pytest.mark.parametrize(
    ("analysis", "params", "kinds"),
    [
        ("control_chart", {"value": "外径"}, ["lineChart"]),
        ("pareto", {"category": "設備"}, ["barChart", "lineChart"]),
        ("describe", {"value": "外径"}, ["scatterChart"]),
    ],
)
def test_charts_are_excels_own(written, tmp_path, analysis, params, kinds):
    written(report_of(analysis, **params))
    with ZipFile(tmp_path / "out.xlsx") as archive:
        chart = archive.read("xl/charts/chart1.xml").decode()
    assert [kind for kind in ("barChart", "lineChart", "scatterChart") if f"<c:{kind}>" in chart] == kinds
    assert "<c:marker>" not in chart.rpartition("</c:barChart>")[0]  # the schema allows none there
    assert ('"triangle"' in chart and "UCL" in chart) == (analysis == "control_chart")


def test_sheet_names_are_valid_and_distinct(written):
    table = table_of("t", {"x": [1, 2, 3, 4], "g": ["a/b:[c]*?'" + "長" * 40 + tail for tail in "1122"]})
    names = written(report_of("describe", table, by=["g"], value="x")).sheetnames
    assert len(names) == len({name.casefold() for name in names}) >= 5 and max(map(len, names)) <= 31


def test_a_half_is_shown_where_the_plant_rounds_to_even(written):
    origin = replace(report_of("describe", value="外径").origin, conventions=Conventions(rounding="half_even"))
    figures = (Figure("a", "a", 2.665, 2), Figure("b", "b", 2.675, 2), Figure("c", "c", 10**400))
    sheet = written(Report(msg("Mean"), figures=figures, origin=origin)).worksheets[1]
    assert [row_of(sheet, label)[1].number_format for label in "ab"] == ["0.000", "0.00"]
    assert row_of(sheet, "c")[1].value == "1E+400"


def test_a_long_table_gets_a_sheet_of_its_own(written):
    table = ResultTable("t", "Long", (ResultColumn("v", "v", np.append(np.arange(2500.0), np.nan), 1),))
    values = [row[0] for row in written(Report(msg("Mean"), tables=(table,)))["1 Long"].iter_rows(4, values_only=True)]
    assert values == [*range(2500), None]


@pytest.mark.parametrize("shape", ["line", "line_points", "points"])
def test_thinning_keeps_spikes_and_every_signal(shape):
    x, y = np.arange(200_000.0), np.random.default_rng(1).normal(size=200_000)
    y[[7, 123_457]], y[1000:2000] = (40, -40), np.nan
    short = thinned(Mark(shape, "data", x, y))
    assert len(short.x) <= 2 * MOST_POINTS and {7, 123_457} <= set(short.x)
    assert len(thinned(Mark("points", "signal", x[:20_000], y[:20_000])).x) == 20_000
