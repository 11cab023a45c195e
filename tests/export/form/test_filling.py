from zipfile import ZipFile

import openpyxl
import pytest
import xlsxwriter

from calc_tools.export.document import prepare
from calc_tools.export.form.filling import fill_form
from calc_tools.export.form.placeholders import Placeholders
from calc_tools.export.options import ExportOptions, TitleBlock
from calc_tools.model.chart import Chart
from calc_tools.model.message import Translator
from calc_tools.model.problem import Problem
from calc_tools.model.table import table_of
from tests.export.office import needs_office, recalculated
from tests.export.plant import report_of

OPTIONS = ExportOptions("ja", TitleBlock(part="=SH-1050", lot="001"))


@pytest.fixture(scope="module")
def reports():
    return [report_of("capability", value=["外径", "全長"])]


def simple_form(path, cells):
    with xlsxwriter.Workbook(path) as book:
        sheet = book.add_worksheet("様式")
        for address, text in cells.items():
            sheet.write(address, text)
    return path


def inspection_form(path, logo):
    """With the things that a customer's form has around its placeholders."""
    logo_path = path.with_suffix(".png")
    logo_path.write_bytes(logo)
    with xlsxwriter.Workbook(path) as book:
        sheet, other = book.add_worksheet("成績 書"), book.add_worksheet("表紙")
        boxed = book.add_format({"border": 1})
        sheet.write_row("A1", ["{{part}}", "ロット {{ lot }} です", "｛｛外径．ＣＰＫ｝｝"])
        sheet.write_row("A3", ["特性", "", "平均", "Ppk", "判定", "X1"], boxed)
        sheet.merge_range("A4:B4", "{{*.name}}", boxed)
        sheet.write("C4", "{{*.mean}}", book.add_format({"border": 1, "num_format": "0.0", "bold": True}))
        sheet.write_row("D4", ["{{*.ppk}}", '=IF(D4>=$B$6,"合格","D4")', "{{*.x1}}"], boxed)
        sheet.set_row(3, 30)
        sheet.write_row("C5", ["最小", "=MIN(D4:D4)"])
        sheet.write_row("A6", ["基準", 1.5])
        sheet.merge_range("A8:F20", "{{外径.chart1}}")
        sheet.write_comment("B6", "note")
        sheet.conditional_format("D4", {"type": "cell", "criteria": "<", "value": "$B$6", "format": boxed})
        sheet.data_validation("B6", {"validate": "decimal", "criteria": ">", "value": 0})
        sheet.insert_image("H1", logo_path, {"x_scale": 0.3, "y_scale": 0.3})
        sheet.insert_textbox("A22", "社外秘")
        sheet.print_area("A1:H30")
        other.write("A1", "='成績 書'!D5+D5")
        other.write("A3", "{{全長.chart1}}")
    return path


@pytest.fixture(scope="module")
def filled(tmp_path_factory, reports, drawing):
    folder = tmp_path_factory.mktemp("form")
    form = inspection_form(folder / "form.xlsx", drawing.png(Chart("logo", ()), Translator(), (200, 100)))
    before = form.read_bytes()
    copy = fill_form(form, reports, OPTIONS, drawing)
    copy.save(folder / "copy.xlsx")
    assert copy.losses == () and form.read_bytes() == before
    return folder / "copy.xlsx"


def test_values_are_numbers_in_the_forms_own_formats_and_text_stays_text(filled, reports):
    sheet, outer = openpyxl.load_workbook(filled)["成績 書"], reports[0].parts[0].values
    assert [(cell.value, cell.data_type) for cell in sheet[1][:2]] == [("=SH-1050", "s"), ("ロット 001 です", "s")]
    assert (sheet["C1"].value, sheet["C1"].number_format) == (outer["cpk"], "0.00")
    assert (sheet["C4"].value, sheet["C4"].number_format, sheet["C4"].font.b) == (outer["mean"], "0.0", True)
    assert sheet["D4"].border.left.style == "thin"


def test_a_row_repeats_for_each_characteristic_and_all_below_follows(filled):
    book = openpyxl.load_workbook(filled)
    sheet = book["成績 書"]
    assert [sheet[f"A{row}"].value for row in (4, 5, 7)] == ["外径", "全長", "基準"]
    assert sheet["E5"].value == '=IF(D5>=$B$7,"合格","D4")' and sheet["D6"].value == "=MIN(D4:D5)"
    assert book["表紙"]["A1"].value == "='成績 書'!D6+D5"
    assert {str(each) for each in sheet.merged_cells.ranges} == {"A4:B4", "A5:B5", "A9:F21"}
    assert sheet.row_dimensions[5].height == 30 and sheet["B7"].comment.text == "note"
    (rule,) = sheet.conditional_formatting
    assert (str(rule.sqref), rule.rules[0].formula) == ("D4 D5", ["$B$7"])
    assert str(sheet.data_validations.dataValidation[0].sqref) == "B7" and sheet.print_area.endswith("$H$31")


def test_logo_and_shapes_stay_and_charts_are_placed(filled):
    with ZipFile(filled) as archive:
        shapes = archive.read("xl/drawings/drawing1.xml").decode()
        assert sum(name.endswith(".png") for name in archive.namelist()) == 3
    assert "社外秘" in shapes and "<xdr:row>22</xdr:row>" in shapes and "<row>8</row>" in shapes


def test_the_copy_names_its_source(filled):
    assert "検査記録.xlsx [5月]" in [cell.value for cell in openpyxl.load_workbook(filled)["Kenzan"]["B"]]


@needs_office
def test_the_forms_formulas_work_on_the_filled_values(filled, reports, tmp_path):
    rows = recalculated([filled], tmp_path)["copy"]["成績 書"]
    assert [rows[3][4], rows[4][4]] == ["D4", "合格"]
    assert rows[5][3] == pytest.approx(reports[0].parts[0].values["ppk"])


def test_a_block_of_two_rows_repeats_whole(reports, drawing, tmp_path):
    form = simple_form(tmp_path / "f.xlsx", {"A1": "{{*.no}}", "B1": "{{*.usl}}", "B2": "{{*.lsl}}", "A3": "end"})
    fill_form(form, [report_of("screen")], OPTIONS, drawing).save(tmp_path / "copy.xlsx")
    rows = list(openpyxl.load_workbook(tmp_path / "copy.xlsx").active.values)
    assert rows == [(1, 10.05), (None, 9.95), (2, 50.2), (None, 49.8), ("end", None)]


def test_any_reading_can_be_placed_and_a_result_without_a_row_is_told_of(drawing, tmp_path):
    report = report_of("describe", table_of("t", {"a": [*range(7)], "b": [float("nan")] * 7}), value=["a", "b"])
    copy = fill_form(simple_form(tmp_path / "f.xlsx", {"A1": "{{*.x7}}", "B1": "{{a.x8}}"}), [report], OPTIONS, drawing)
    copy.save(tmp_path / "copy.xlsx")
    assert list(openpyxl.load_workbook(tmp_path / "copy.xlsx").active.values) == [(6, None)]
    assert "could not be calculated (1)" in Translator()(copy.losses)


def test_a_characteristic_keeps_its_name_beside_a_column_of_subgroup_numbers():
    table = table_of("t", {"群": [1, 1, 2, 2, 3, 3], "幅": [1, 2, 4, 3, 2, 5]})
    report = report_of("capability", table, value="幅", subgroup="群", usl="9")
    assert Placeholders(prepare([report], OPTIONS)).find("幅.cpk").value == report.values["cpk"]


def test_every_listed_placeholder_can_be_filled(reports):
    placeholders = Placeholders(prepare([*reports, report_of("screen"), report_of("describe", value="外径")], OPTIONS))
    listed = dict(placeholders.listed())
    assert {"{{外径.mean}}", "{{*.ppk}}", "{{外径.describe.chart1}}"} <= listed.keys()
    for name, entry in listed.items():
        if "*" in name:
            assert all(placeholders.find(name[2:-2], each) != name for each in placeholders.characteristics)
        else:
            assert placeholders.find(name[2:-2]) == entry.value


def test_what_would_be_lost_is_said_first(reports, drawing, tmp_path):
    with xlsxwriter.Workbook(tmp_path / "f.xlsx") as book:
        sheet = book.add_worksheet("S")
        sheet.write_rich_string("A1", "Lot ", book.add_format({"bold": True}), "{{lot}}")
        sheet.write("A2", "{{*.name}}")
        sheet.insert_textbox("C2", "{{part}}")
    losses = Translator()(fill_form(tmp_path / "f.xlsx", reports, OPTIONS, drawing).losses)
    assert all(
        each in losses for each in ("S!A1 has text in several fonts", "row 2 will not be repeated", "text boxes")
    )


@pytest.mark.parametrize(
    ("cells", "said"),
    [
        ({"A1": "{{*.name}}", "B7": "{{内径.cpk}}"}, r"様式!B7: \{\{内径.cpk\}\} is not among"),
        ({"A1": "{{*.cpkk}}"}, "様式!A1"),
        ({"A1": "{{外径.mean}}"}, "fits several results"),
        ({"A1": "nothing"}, "no placeholders"),
    ],
)
def test_a_placeholder_is_never_guessed(reports, drawing, tmp_path, cells, said):
    other = report_of("describe", table_of("t", {"外径": [1, 2]}), value="外径")
    with pytest.raises(Problem, match=said):
        fill_form(simple_form(tmp_path / "f.xlsx", cells), [*reports, other], OPTIONS, drawing)


def test_a_bad_form_is_named_and_the_form_is_never_overwritten(reports, drawing, tmp_path):
    (tmp_path / "text.xlsx").write_text("not a workbook")
    with pytest.raises(Problem, match=r"text\.xlsx cannot be used as a form"):
        fill_form(tmp_path / "text.xlsx", reports, OPTIONS, drawing)
    with pytest.raises(Problem, match=r"gone\.xlsx could not be opened"):
        fill_form(tmp_path / "gone.xlsx", reports, OPTIONS, drawing)
    form = simple_form(tmp_path / "f.xlsx", {"A1": "{{lot}}"})
    with pytest.raises(Problem, match="another name"):
        fill_form(form, reports, OPTIONS, drawing).save(form)
