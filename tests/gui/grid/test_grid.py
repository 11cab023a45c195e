import pytest
from PySide6.QtCore import QPoint, Qt
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication

SHIFT, CTRL = Qt.KeyboardModifier.ShiftModifier, Qt.KeyboardModifier.ControlModifier
EXCEL = 'application/x-qt-windows-mime;value="XML Spreadsheet"'


def excel_cells(*values):
    rows = "".join(f'<Row><Cell><Data ss:Type="Number">{value}</Data></Cell></Row>' for value in values)
    space = '"urn:schemas-microsoft-com:office:spreadsheet"'
    sheet = f'<Worksheet ss:Name="S"><Table>{rows}</Table></Worksheet>'
    return f'<?xml version="1.0"?><Workbook xmlns={space} xmlns:ss={space}>{sheet}</Workbook>'.encode()


def select(user, top, left, bottom, right):
    user.click_cell(user.bench.data.grid, top, left)
    user.click_cell(user.bench.data.grid, bottom, right, SHIFT)


def column_menu(user, section, text):
    user.bench.data.grid.columns.menu_wanted.emit(section, QPoint())
    user.pick(text)


def test_an_edit_brings_the_cards_up_to_date_and_can_be_undone(filled):
    filled.ask("mean of Weight")
    filled.type_in_cell(0, 3, "１１")
    assert filled.report().values["mean"] == 7.5
    assert filled.bench.data.grid.currentIndex().row() == 1
    filled.press("Ctrl+Z")
    assert filled.report().values["mean"] == 6.5
    filled.press("Ctrl+Y")
    assert filled.report().values["mean"] == 7.5


def test_typing_fast_into_an_empty_table_loses_nothing(user):
    user.choose("blank")
    for value in ("90", "70", "40", "65"):
        for letter in value:
            QTest.keyClick(QApplication.focusWidget(), letter)
        QTest.keyClick(QApplication.focusWidget(), Qt.Key.Key_Return)
        QApplication.processEvents()
    user.settle()
    assert user.column("A") == [90, 70, 40, 65]
    user.ask("mean")
    assert user.report().values["mean"] == 66.25


def test_names_typed_into_an_empty_column_make_it_a_text_column(user):
    user.choose("blank")
    user.type_in_cell(0, 0, "Line 1")
    assert user.column("A")[0] == "Line 1"


def test_a_sheet_typed_as_in_excel_with_headings_and_tab(user):
    user.choose("blank")
    for line in (("Lot", "Mass"), ("A1", "5"), ("A2", "7")):
        for text, key in zip(line, ("Tab", "Return"), strict=True):
            QTest.keyClick(QApplication.focusWidget(), text[0])
            QTest.keyClicks(QApplication.focusWidget(), text[1:])
            user.press(key)
    user.click("Make it the headings")
    assert (user.column("Lot"), user.column("Mass")) == (["A1", "A2"], [5, 7])
    assert len(user.session.tables) == 1


def test_typing_past_the_end_adds_rows_and_columns(filled):
    filled.type_in_cell(7, 3, "12")
    filled.type_in_cell(0, 4, "3")
    assert filled.column("Weight")[5:] == [4, None, 12]
    assert filled.bench.data.table.columns[4].value(0) == 3


def test_a_range_is_copied_and_pasted(filled):
    select(filled, 0, 2, 1, 3)
    filled.press("Ctrl+C")
    assert QApplication.clipboard().text().split() == ["10.1", "5", "10.4", "6"]
    filled.click_cell(filled.bench.data.grid, 5, 2)
    filled.press("Ctrl+V")
    assert filled.column("Diameter")[4:] == [10.0, 10.1, 10.4]
    filled.press("Ctrl+Z")
    assert filled.column("Diameter")[4:] == [10.0, 10.5]


def test_a_paste_takes_excels_full_digits_both_as_a_table_and_into_cells(user):
    user.paste("10.05\r\n10.06\r\n", **{EXCEL: excel_cells(10.054, 10.061)})
    name = user.bench.data.table.columns[0].name
    assert user.column(name) == [10.054, 10.061]
    user.click_cell(user.bench.data.grid, 1, 0)
    user.paste("9.99\r\n", **{EXCEL: excel_cells(9.9876)})
    assert user.column(name) == [10.054, 9.9876]


def test_a_second_paste_never_overwrites_cells_that_the_user_did_not_go_to(filled):
    filled.paste("x\n1\n2\n3")
    assert [len(table) for table in filled.session.tables] == [6, 3]


def test_one_value_fills_the_selection_and_delete_clears_it(filled):
    select(filled, 1, 3, 3, 3)
    filled.paste("1")
    assert filled.column("Weight") == [5, 1, 1, 1, 9, 4]
    filled.press("Del")
    assert filled.column("Weight") == [5, None, None, None, 9, 4]


def test_the_selection_is_summed_and_limits_the_question(filled):
    select(filled, 0, 3, 2, 3)
    assert filled.window.status.totals.text().split("     ") == ["Mean: 6.00", "Cells with values: 3", "Sum: 18"]
    assert "Only the 3 selected rows" in filled.reads()
    filled.ask("mean")
    assert filled.report().values["mean"] == 6
    assert "the selected rows only (3)" in filled.reads(filled.card())


def test_sorting_changes_the_view_alone_and_edits_go_to_the_row_shown(filled):
    before = filled.session.workspace
    column_menu(filled, 3, "Sort descending")
    model = filled.bench.data.grid.grid
    assert [model.cell(row, 3).text for row in range(6)] == list("987654")
    assert filled.session.workspace is before
    filled.type_in_cell(0, 3, "1")
    assert filled.column("Weight") == [5, 6, 7, 8, 1, 4]


def test_a_filter_limits_nothing_until_its_rows_are_selected(filled):
    filled.right_click_cell(1, 1)
    filled.pick("Show only rows with this value")
    assert "3 of 6 rows are shown" in filled.reads()
    filled.ask("mean of Diameter")
    assert filled.report().values["n"] == 6
    filled.click("Select these rows")
    filled.ask("mean of Diameter")
    assert filled.report().values["mean"] == 10.4


def test_rows_are_inserted_and_deleted(filled):
    select(filled, 1, 0, 2, 0)
    filled.choose("delete_rows")
    assert filled.column("Weight") == [5, 8, 9, 4]
    assert filled.bench.data.selected_rows() == ()
    filled.click_cell(filled.bench.data.grid, 1, 0)
    filled.choose("insert_rows")
    assert filled.column("Weight") == [5, None, 8, 9, 4]


def test_ctrl_and_arrows_jump_to_the_ends_of_the_data(filled):
    filled.type_in_cell(3, 3, "")
    grid = filled.bench.data.grid
    filled.click_cell(grid, 0, 3)
    stops = []
    for keys in ("Ctrl+Down", "Ctrl+Down", "Ctrl+Down", "Ctrl+Left", "Ctrl+Home", "Ctrl+End"):
        filled.press(keys)
        stops.append((grid.currentIndex().row(), grid.currentIndex().column()))
    assert stops == [(2, 3), (4, 3), (5, 3), (5, 0), (0, 0), (5, 3)]


def test_limits_set_on_a_column_mark_its_cells_and_reach_the_overview(filled):
    column_menu(filled, 2, "Spec and in-house limits…")
    dialog = filled.dialog()
    dialog.spec.written.setText("10.2±0.2")
    dialog.house.upper_limit.setText("10.35")
    dialog.reason.setText("drawing B")
    filled.click("Apply")
    states = [filled.bench.data.grid.grid.cell(row, 2).state.name.lower() for row in range(6)]
    assert states == ["plain", "house", "under", "plain", "plain", "over"]
    assert filled.report(0).level == "bad"
    assert [(each.kind, each.reason) for each in filled.session.workspace.changes] == [
        ("spec", "drawing B"),
        ("house_limits", "drawing B"),
    ]
    filled.choose("failing")
    assert len(filled.bench.data.grid.grid.order) == 2


@pytest.mark.parametrize(
    ("fields", "cause"),
    [
        ({"lower_limit": "11", "upper_limit": "9"}, "wrong way round"),
        ({"upper_limit": "ten"}, "must be a number"),
        ({"written": "φ10H7"}, "could not be read"),
    ],
)
def test_bad_limits_keep_the_dialog_open_and_name_the_cause(filled, fields, cause):
    column_menu(filled, 2, "Spec and in-house limits…")
    for name, text in fields.items():
        getattr(filled.dialog().spec, name).setText(text)
    filled.click("Apply")
    assert cause in filled.dialog().problem.text()
    assert not filled.session.workspace.limits


def test_a_reason_of_ones_own_is_required_and_the_point_can_be_put_back(filled):
    filled.right_click_cell(0, 3)
    filled.pick("Leave out: Another reason…")
    filled.click("Leave out")
    assert "Give a reason" in filled.dialog().problem.text()
    filled.dialog().reason.setText("dropped")
    filled.click("Leave out")
    assert "Left out: dropped" in filled.window.status.totals.text()
    filled.right_click_cell(0, 3)
    filled.pick("Put back")
    assert not filled.bench.data.table.left_out


def test_cards_follow_a_renamed_column(filled):
    filled.ask("mean of Weight")
    column_menu(filled, 3, "Name, unit and use…")
    filled.dialog().name.setText("Mass")
    filled.dialog().unit.setText("g")
    filled.click("Apply")
    assert "Mass" in filled.card().title.text()
    assert "6.50 g" in filled.reads(filled.card())


def test_a_calculated_column_appears_and_cannot_be_typed_over(filled):
    filled.ask("Weight * 2")
    assert filled.bench.data.table.columns[4].value(0) == 10
    filled.type_in_cell(0, 4, "1")
    assert "is calculated" in filled.reads()
    filled.type_in_cell(0, 5, "7")
    assert filled.session.workspace.tables[0].columns[-1].value(0) == 7
    assert len(filled.bench.data.table.columns) == 6


def test_a_paste_over_values_can_be_made_a_table_instead(filled):
    filled.click_cell(filled.bench.data.grid, 0, 3)
    filled.paste("x\n1\n2")
    assert "replaced the values of 3 cells" in filled.reads()
    filled.click("Paste it as a new table instead")
    assert filled.column("x") == [1, 2]
    assert filled.session.tables[0].column("Weight").value(0) == 5


def test_a_correction_keeps_its_reason(filled):
    filled.right_click_cell(0, 3)
    filled.pick("Correct with a reason…")
    filled.dialog().value.setText("5.5")
    filled.dialog().reason.setText("measured again")
    filled.click("Apply")
    [change] = filled.session.workspace.changes
    assert (change.old, change.new, change.reason) == ("5", "5.5", "measured again")
