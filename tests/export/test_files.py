import csv
import re
from dataclasses import replace
from datetime import datetime
from zipfile import ZipFile

import numpy as np
import openpyxl
import pytest

from calc_tools.analyses.engine import run
from calc_tools.export import document
from calc_tools.export.files import FORMATS, ExportOptions, export
from calc_tools.export.options import CUSTOMER_COPY, TitleBlock
from calc_tools.export.outline import made_with
from calc_tools.export.text import report_text
from calc_tools.model.change import Change
from calc_tools.model.message import Translator, msg
from calc_tools.model.problem import Cancelled, Problem
from calc_tools.model.report import Report, ResultColumn, ResultTable
from calc_tools.model.request import Condition, Request
from calc_tools.model.table import table_of
from calc_tools.sheets.reading import read_file
from gui.output import blocks
from tests.export.office import cells_of
from tests.export.plant import HOUSE_LIMITS, REASON, REMARK, plant_reports, plant_table, report_of

HOSTILE = ["=1+1", "+A1", "-2+3", "@SUM(A1)", "\t=1", "<script>alert(1)</script>", "<r>x</r>", "a\x01_x0041_", "Q!A1"]


def change(kind, column, old, new, table="検査"):
    return Change(kind=kind, table=table, column=column, old=old, new=new, user="QA", time=datetime(2025, 5, 21, 9))


CHANGES = (
    change("edit", "外径", "100.12", "10.012"),
    change("edit", "備考", "", REMARK),
    change("house_limits", "外径", "", str(HOUSE_LIMITS.upper)),
    change("edit", "幅", "", "OTHER-PART", table="別の客先"),
)


@pytest.fixture
def text_of(drawing, tmp_path, monkeypatch):
    """All the text that an export holds, seen or not."""

    def exported(kind, reports, options):
        path, printed, set_text = tmp_path / f"out.{kind}", [], blocks.Type.set
        with monkeypatch.context() as patch:
            patch.setattr(
                blocks.Type, "set", lambda self, text, *rest: printed.append(text) or set_text(self, text, *rest)
            )
            export(path, reports, options, drawing)
        if kind == "xlsx":
            with ZipFile(path) as archive:
                return "".join(archive.read(name).decode() for name in archive.namelist() if name.endswith(".xml"))
        return "\n".join(printed) if kind == "pdf" else path.read_text("utf-8")

    return exported


@pytest.mark.parametrize("kind", FORMATS)
def test_every_export_says_where_it_came_from(text_of, kind):
    text = text_of(kind, [report_of("describe", value="外径")], ExportOptions("ja", changes=CHANGES))
    for wanted in ("検査記録.xlsx [5月]", "D2:D101", "STDEV.S", "10.091（規格外）", REASON, made_with(), "100.12"):
        assert wanted in text
    assert "客先A" not in text  # the folder


@pytest.mark.parametrize("kind", FORMATS)
def test_a_customers_copy_holds_no_remark_house_limit_or_other_table(text_of, kind):
    reports = [plant_reports()[name] for name in ("spec_check", "capability", "imr", "screen", "by_machine")]
    secrets = (REMARK, str(HOUSE_LIMITS.upper), "OTHER-PART", "n-house")
    own = text_of(kind, reports, ExportOptions(changes=CHANGES))
    theirs = text_of(kind, reports, ExportOptions(changes=CHANGES, withheld=CUSTOMER_COPY))
    assert [each for each in secrets if each not in own] == []
    assert [each for each in secrets if each in theirs] == []
    assert "10.091" in theirs and "100.12" in theirs  # what was left out or edited is owed to the customer


def test_a_customers_charts_and_workbook_hold_no_secret_or_reading(drawing, tmp_path):
    reports = [report_of("control_chart", value="外径", chart="imr"), report_of("deviation_scores", value="外径")]
    options = ExportOptions(withheld=CUSTOMER_COPY)
    chart = document.prepare(reports, options).reports[0].charts[0]
    assert {"house_limit", "change_point"} & {mark.role for mark in chart.marks} == set()
    export(tmp_path / "out.xlsx", reports, options, drawing)
    values = {cell.value for cell in cells_of(openpyxl.load_workbook(tmp_path / "out.xlsx"))}
    assert len(values & set(plant_table().column("外径").values)) <= 2  # the signals that the result names
    with ZipFile(tmp_path / "out.xlsx") as archive:
        assert not any("charts/" in name for name in archive.namelist())
        assert any(name.endswith(".png") for name in archive.namelist())


def test_a_customers_copy_has_the_same_rows_and_figures():
    where = (Condition(column="設備", values=("1号機",)),)
    report = run([plant_table()], Request(analysis="capability", params={"value": "外径"}, where=where))
    (copy,) = document.prepare([report], ExportOptions(withheld=CUSTOMER_COPY)).reports
    assert copy.values == {each.key: each.value for each in report.figures if not each.in_house}
    assert copy.origin.understood == report.origin.understood


def test_a_chart_whose_limits_are_the_house_limits_is_refused_and_not_given_others():
    report = report_of("control_chart", value="外径", chart="imr", house_as_control=True)
    with pytest.raises(Problem, match="cannot go into a customer's copy"):
        document.prepare([report], ExportOptions(withheld=CUSTOMER_COPY))


def hostile_report():
    table = table_of("=t", {"=HYPERLINK(1)": list(range(len(HOSTILE))), "name": HOSTILE})
    return report_of("deviation_scores", table, value="=HYPERLINK(1)")


def test_text_is_no_formula_in_a_workbook(drawing, tmp_path):
    export(tmp_path / "out.xlsx", [hostile_report()], ExportOptions(title_block=TitleBlock("=2+2", "=3+3")), drawing)
    cells = cells_of(openpyxl.load_workbook(tmp_path / "out.xlsx"))
    texts = {cell.value.rstrip() for cell in cells if cell.data_type == "s"}
    assert {*HOSTILE[:7], "=2+2", "=3+3", "=HYPERLINK(1)"} <= texts
    assert not [cell.value for cell in cells if cell.data_type == "f" and re.match(r"=(HYPER|\d\+\d$)", cell.value)]


def test_text_is_no_formula_in_csv(drawing, tmp_path):
    export(tmp_path / "out.csv", [hostile_report()], ExportOptions(), drawing)
    assert (tmp_path / "out.csv").read_bytes().startswith(b"\xef\xbb\xbf")
    with (tmp_path / "out.csv").open(encoding="utf-8-sig", newline="") as file:
        fields = [field for row in csv.reader(file) for field in row]
    assert "'=1+1" in fields and "-4" in fields
    assert [field for field in fields if re.match(r"\s*[=+@-]", field) and not re.fullmatch(r"-[\d.]+", field)] == []


def test_a_long_table_is_whole_in_csv(drawing, tmp_path):
    values = np.append(np.arange(45_000) / 8, np.nan)
    table = ResultTable("t", "t", (ResultColumn("x", "x", values, 1), ResultColumn("n", "n", ["a"] * len(values))))
    export(tmp_path / "out.csv", [Report(msg("Mean"), tables=(table,))], ExportOptions(), drawing)
    lines = [line for line in (tmp_path / "out.csv").read_text("utf-8").splitlines() if line.endswith(",a")]
    assert [float(line[:-2]) for line in lines[:-1]] == values[:-1].tolist() and lines[-1] == ",a"


def test_text_is_no_markup_in_html_and_nothing_is_fetched(text_of):
    page = text_of("html", [hostile_report()], ExportOptions(title_block=TitleBlock("</title><script>")))
    assert "&lt;script&gt;alert(1)" in page and "<script" not in page
    assert not re.search(r"(src|href)=\"(?!data:|#)", page)


def test_text_cannot_steer_the_terminal():
    report = report_of("deviation_scores", table_of("t", {"x": [1, 2], "name": ["\x1b[2J", "b"]}), value="x")
    assert "\x1b" not in report_text(report, Translator())


def test_the_title_block_comes_from_the_data():
    block = document.suggested_title_block([report_of("describe", value="外径")], "en", "Sato")
    assert replace(block, date="") == TitleBlock(
        "", "シャフト SH-1050", "L001 to L020 (20 lots)", "2025-05-01 to 2025-05-20", "Sato"
    )


def test_of_very_many_parts_the_worst_are_shown_in_full(monkeypatch):
    monkeypatch.setattr(document, "MOST_DETAILED_PARTS", 3)
    report = report_of("spec_check", by=["ロット"], value="外径")
    summary, *parts = document.prepare([report], ExportOptions()).sections
    assert len(parts) == 3 and "L016" in [part.origin.scope for part in parts]
    assert "all 20 results" in Translator()(summary.checks[-1].text)


@pytest.mark.parametrize("kind", FORMATS)
def test_stopping_leaves_the_old_file_whole(drawing, tmp_path, kind):
    def stop(done):
        raise Cancelled

    path = tmp_path / f"out.{kind}"
    path.write_text("old")
    with pytest.raises(Cancelled):
        export(path, [report_of("describe", value="外径")], ExportOptions(), drawing, stop)
    assert path.read_text() == "old" and list(tmp_path.iterdir()) == [path]


def test_the_source_file_is_never_overwritten(drawing, tmp_path):
    path = tmp_path / "readings.csv"
    path.write_text("x\n1\n2\n")
    with pytest.raises(Problem, match="is the source"):
        export(path, [report_of("describe", read_file(path).tables[0], value="x")], ExportOptions(), drawing)
    assert path.read_text() == "x\n1\n2\n"


def test_an_unknown_ending_and_no_results_are_refused(drawing, tmp_path):
    with pytest.raises(Problem, match=r"\.xlsx, \.pdf"):
        export(tmp_path / "out.xls", [report_of("describe", value="外径")], ExportOptions(), drawing)
    with pytest.raises(Problem, match="no results"):
        export(tmp_path / "out.xlsx", [], ExportOptions(), drawing)
