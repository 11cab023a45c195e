"""The daily jobs, through the widgets, in Japanese, each within its number of actions."""

import re
import statistics

import numpy as np
import openpyxl
import pytest
from PySide6.QtCore import QPointF
from PySide6.QtWidgets import QApplication

from gui.cards.table import ResultGrid

READINGS = [10.02, 9.98, 10.01, 9.99, 10.0, 10.03, 9.97, 10.01, 100.2, 10.0, 9.99, 10.02]


def write_day(path, day, shift=0.0):
    values = np.round(np.random.default_rng(day).normal(10 + shift, 0.01, 30), 3).tolist()
    book = openpyxl.Workbook()
    for line in [["日付", "外径"], *([f"2025-04-{day:02}", value] for value in values)]:
        book.active.append(line)
    book.save(path)
    return values


def numbers_in_book(path):
    book = openpyxl.load_workbook(path, data_only=True)
    return [cell for sheet in book for line in sheet.values for cell in line if isinstance(cell, int | float)]


def overview_rows(user):
    return user.card(0).findChildren(ResultGrid)[-1]


def test_the_whole_job(visit, tmp_path):
    user = visit("ja")
    user.paste("氏名\t点数\nA氏\t90\nB氏\t70\nC氏\t40\nD氏\t65\n")
    user.ask("点数の偏差値を求めて")
    cells = user.card().findChild(ResultGrid).cells
    shown = {cells.cell(row, at)[0] for row in range(4) for at in range(cells.columnCount())}
    assert {"A氏", "63.34", "52.11", "35.26", "49.30"} <= shown
    assert "17.81" in user.reads(user.card())

    user.click("この結果をExcelに出力", user.card())
    user.name_file(tmp_path / "結果.xlsx")
    assert pytest.approx(50 + 10 * 23.75 / statistics.pstdev([90, 70, 40, 65])) in numbers_in_book(
        tmp_path / "結果.xlsx"
    )
    assert "結果.xlsx を保存しました。" in user.reads()


def test_a_pasted_column_shows_its_mean_sigma_and_histogram(visit):
    user = visit("ja")
    user.paste("90\r\n70\r\n40\r\n65\r\n")
    assert not re.search("[A-Za-z]{2}", user.bench.data.tabs.tabText(0))
    assert "66.25" in user.reads(user.card())
    assert "20.56" in user.reads(user.card())
    assert any(mark.shape == "bars" for view in user.card().body.charts for mark in view.chart.marks)
    assert user.actions == 1


def test_a_dropped_report_shows_the_worst_dimension_and_that_goes_to_a_one_page_pdf(visit, sample, tmp_path):
    user = visit("ja")
    user.drop(sample("inspection"))
    rows = overview_rows(user)
    assert (rows.cells.cell(0, 0)[0], rows.cells.level(0)) == ("外径", "bad")
    assert rows.cells.level(rows.cells.rowCount() - 1) == "good"
    assert user.actions == 1

    user.actions = 0
    user.click_cell(rows, 0, 0)
    roles = {mark.role for view in user.card().body.charts for mark in view.chart.marks}
    assert {"control_limit", "spec"} <= roles
    assert "Cpk" in user.reads(user.card())
    user.click("この結果をPDFに出力", user.card())
    user.name_file(tmp_path / "外径.pdf")
    assert len(re.findall(rb"/Type /Page\b", (tmp_path / "外径.pdf").read_bytes())) == 1
    assert user.actions <= 4


@pytest.mark.parametrize("where", ["chart", "grid"])
def test_leaving_out_a_mistyped_point_and_undoing_it(visit, where):
    user = visit("ja")
    user.choose("larger")  # charts grow with the text, and a click must still find its point
    user.paste("\n".join(["外径", *map(str, READINGS)]))
    user.ask("外径の平均")
    user.ask("外径の管理図")
    user.actions = 0
    if where == "chart":
        view = user.card().body.charts[0]
        point = QPointF(view.plot.x.pixel(8), view.plot.y(view.chart.marks[0]).pixel(100.2))
        user.click(view, at=(point * view.magnification).toPoint())
        model = user.bench.data.grid.grid
        assert [row for row in range(12) if model.is_highlighted(row, 0)] == [8]
        assert user.bench.data.selected_rows() == ()
        user.click("入力ミス")
    else:
        user.right_click_cell(8, 0)
        user.pick("除外する：入力ミス")
    assert user.report(1).values["mean"] == pytest.approx(statistics.mean(READINGS[:8] + READINGS[9:]))
    assert [each.reason for each in user.report(2).origin.left_out] == ["入力ミス"]
    assert user.bench.data.grid.grid.cell(8, 0).state.name == "LEFT_OUT"

    user.press("Ctrl+Z")
    assert user.report(1).values["mean"] == pytest.approx(statistics.mean(READINGS))
    assert user.actions == 3


def test_asking_whether_two_machines_differ_and_copying_the_chart(visit, sample):
    user = visit("ja", [sample("inspection")])
    user.ask("1号機と2号機で外径に差はある？")
    assert user.report().origin.request.analysis == "compare"
    user.click("このグラフを図としてコピー", user.card().body.charts[0])
    assert QApplication.clipboard().image().width() > 600
    assert user.actions + 1 <= 3  # the last is the paste in the report


def test_running_yesterdays_project_on_todays_file(visit, tmp_path):
    write_day(tmp_path / "昨日.xlsx", 1)
    today = write_day(tmp_path / "今日.xlsx", 2, shift=0.02)
    first = visit("ja", [tmp_path / "昨日.xlsx"])
    first.ask("外径の工程能力 規格 10±0.05")
    first.press("Ctrl+S")
    first.name_file(tmp_path / "日報")
    saved = (tmp_path / "日報.kenzan").read_bytes()
    first.window.close()

    user = visit("ja")
    user.drop(tmp_path / "今日.xlsx", tmp_path / "日報.kenzan")
    ppk = (10.05 - statistics.mean(today)) / 3 / statistics.stdev(today)
    assert user.report().values["ppk"] == pytest.approx(ppk)
    user.press("Ctrl+E")
    user.name_file(tmp_path / "今日の結果.xlsx")
    assert pytest.approx(ppk) in numbers_in_book(tmp_path / "今日の結果.xlsx")
    assert user.actions == 3

    user.press("Ctrl+S")  # asks for a name, so that yesterday's readings are not written over
    assert user.dialog()
    assert (tmp_path / "日報.kenzan").read_bytes() == saved
