"""LibreOffice computes every 検算 formula from scratch."""

from dataclasses import replace
from datetime import date

import openpyxl
import pytest

from calc_tools.analyses.registry import ANALYSES
from calc_tools.export.files import ExportOptions, export
from calc_tools.export.xlsx import listing
from calc_tools.model.report import Figure, ResultColumn, ResultTable
from calc_tools.model.table import table_of
from tests.export.office import needs_office, recalculated, row_of, rows_by_sheet
from tests.export.plant import FAILING_ROW, LEFT_OUT_ROW, example_report, plant_reports, report_of

pytestmark = needs_office
FIRST_READING_ROW, OUTER_COLUMN, VALUE, FORMULA, MARK = 6, 5, 1, 3, 4


def by_groups():
    report = report_of("compare", table_of("t", {"x": [1, 10, 2, 30, 6], "g": list("ababa")}), value="x", group="g")
    table = ResultTable(
        "t", "t", (ResultColumn("m", "m", [3, 20], row_excel=["AVERAGE({group1})", "AVERAGE({group2})"]),)
    )
    figures = (Figure("quoted", "quoted", 10, excel='LEN("{x}T.INV(")+COUNTIF({x2},"b")-1'),)
    return replace(report, figures=figures, tables=(table,), subgroups=report.origin.uses[1].column.values)


def counts():
    table = table_of(
        "log",
        {
            "day": [date(2027, 1, 4 + row // 2) for row in range(8)],
            "defect": ['5" cut', "dent", "d*", "dent", "dent", '5" cut', None, "dent"],
            "bad": [1, 2, 3, 4, 5, 6, 7, 8],
            "n": [100, 100, 200, 200, 300, 300, 400, 400],
        },
    )
    tests = [("defect", "is", ['5" cut', "d*"]), ("defect", "is_not", ["dent"]), ("bad", "not_between", ["2", "5"])]
    return [
        report_of("count", table, matching=[{"column": column, "op": op, "values": values}], **more)
        for column, op, values in (*tests, ("bad", "over", ["6"]))
        for more in ({}, {"value": "bad"}, {"value": "bad", "size": "n"})
    ]


@pytest.fixture(scope="module")
def books(tmp_path_factory, drawing):
    """For each case: the workbook as Kenzan wrote it, and its values as LibreOffice computed them."""
    folder, plant = tmp_path_factory.mktemp("office"), plant_reports()

    def write(name, reports):
        plain = [replace(report, charts=()) for report in reports]  # LibreOffice is slow with charts
        export(folder / f"{name}.xlsx", plain, ExportOptions("en"), drawing)

    write("examples", [example_report(analysis) for analysis in ANALYSES])
    write("plant", [*plant.values(), by_groups()])
    write("counts", counts())
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(listing, "SHEET_ROWS", 45)
        write("split", [report_of("describe", value="全長")])
    for name, row in (("changed", FAILING_ROW), ("changed_left_out", LEFT_OUT_ROW)):
        write(name, [plant["describe"], plant["scores"], plant["imr"]])
        book = openpyxl.load_workbook(folder / f"{name}.xlsx")
        book["Data"].cell(FIRST_READING_ROW + row, OUTER_COLUMN).value += 0.001
        book.save(folder / f"{name}.xlsx")
    paths = sorted(folder.glob("*.xlsx"))
    values = recalculated(paths, folder)
    return {path.stem: (rows_by_sheet(path), values[path.stem]) for path in paths}


def marks(written, computed):
    return {
        (sheet, number, column, row[0]): computed[sheet][number][column]
        for sheet, rows in written.items()
        for number, row in enumerate(rows)
        for column, value in enumerate(row)
        if str(value).startswith("=IF(ISNUMBER(")
    }


@pytest.mark.parametrize(
    ("name", "fewest"), [("examples", 80), ("plant", 300), ("split", 10), ("counts", 36), ("changed_left_out", 100)]
)
def test_every_formula_agrees(books, name, fewest):
    found = marks(*books[name])
    assert len(found) >= fewest
    assert {place: mark for place, mark in found.items() if mark != "○"} == {}
    summary = [cell for row in books[name][1]["Summary"] for cell in row]
    assert "○ Excel agrees" in summary and "× Excel differs" not in summary


def test_every_figure_that_has_a_formula_gets_one(books):
    sheets = [sheet for sheet, *_ in marks(*books["examples"])]
    for number, analysis in enumerate(ANALYSES, 1):
        figures = example_report(analysis).figures
        wanted = sum(bool(each.excel) and isinstance(each.value, int | float) for each in figures)
        assert sum(sheet.startswith(f"{number} ") for sheet in sheets) >= wanted, analysis.name


def test_one_digit_changed_in_one_reading_turns_the_marks(books):
    _, computed = books["changed"]
    described = {row[0]: row for row in list(computed.values())[1]}
    assert [described[label][MARK] for label in ("Mean", "Maximum", "Minimum")] == ["×", "×", "○"]
    assert (described["Maximum"][VALUE], described["Maximum"][FORMULA]) == (10.062, 10.063)
    summary = [cell for row in computed["Summary"] for cell in row]
    assert summary.count("× Excel differs") == 3


def test_data_past_the_last_row_goes_on_further_sheets(books):
    written, _ = books["split"]
    sheets = [rows for name, rows in written.items() if name.startswith("Data")]
    numbers = [row[0] for rows in sheets for row in rows[FIRST_READING_ROW - 1 :]]
    assert len(sheets) == 3 and numbers == list(range(1, 101))


def test_no_result_of_a_formula_is_saved(drawing, tmp_path):
    """A saved ○ would show in Protected View without anything having been checked."""
    export(tmp_path / "out.xlsx", [report_of("describe", value="外径")], ExportOptions(), drawing)
    mean = row_of(openpyxl.load_workbook(tmp_path / "out.xlsx", data_only=True).worksheets[1], "Mean")
    assert mean[VALUE].value > 10 and (mean[FORMULA].value, mean[MARK].value) == (None, None)
