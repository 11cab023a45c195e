import os

from calc_tools.workspace.project import open_project
from gui.cards.table import ResultGrid
from tests.gui.user import wait_until


def write(path, day, *values):
    path.write_text("\n".join(["Date,Weight", *(f"2025-04-{day:02},{value}" for value in values)]))
    return path


def saved_project(user, tmp_path):
    user.drop(write(tmp_path / "one.csv", 1, 1, 2, 3))
    user.ask("mean of Weight")
    user.press("Ctrl+S")
    user.name_file(tmp_path / "daily.kenzan")
    return tmp_path / "daily.kenzan"


def test_bad_input_names_its_cause_and_what_is_open_stays(filled, tmp_path):
    before = filled.session.workspace
    filled.paste("")
    assert "The clipboard holds no cells" in filled.reads()
    for name in ("broken.xlsx", "broken.kenzan"):
        (tmp_path / name).write_bytes(b"PK\x03\x04 cut off")
        filled.drop(tmp_path / name)
        assert "damaged" in filled.reads(filled.window.notices)
        assert name in filled.reads(filled.window.notices)
    assert filled.session.workspace is before


def test_a_project_opens_from_the_recent_files_without_its_source(visit, tmp_path):
    saved_project(visit("en"), tmp_path)
    (tmp_path / "one.csv").unlink()
    user = visit("en")
    user.click("daily.kenzan")
    assert user.report().values["mean"] == 2
    assert user.window.windowTitle() == "daily.kenzan — Kenzan"
    assert user.window.ask_box.earlier == ["mean of Weight"]


def test_a_file_dropped_on_a_project_is_repeated_or_else_added_to_the_history(user, tmp_path):
    project = saved_project(user, tmp_path)
    user.bench.data.grid.select_block(range(2), range(1))
    user.drop(write(tmp_path / "two.csv", 2, 7, 8, 9))
    assert user.report().values["mean"] == 8
    assert user.bench.data.selected_rows() == ()
    user.click("Add its rows to the history")
    assert user.report().values["mean"] == 5
    assert "3 rows were added" in user.reads()
    user.press("Ctrl+S")
    assert len(open_project(project).tables[0]) == 6


def test_unsaved_work_is_not_set_aside_by_a_drop(user, tmp_path):
    saved_project(user, tmp_path)
    user.type_in_cell(0, 1, "4")
    user.drop(write(tmp_path / "two.csv", 2, 7, 8, 9))
    assert len(user.session.tables) == 2
    user.ask("max of Weight")
    assert "Add its rows to the history" not in user.reads()  # it would now undo the question


def test_closing_asks_only_when_work_would_be_lost(visit, tmp_path):
    user = visit("en", [write(tmp_path / "one.csv", 1, 1, 2, 3)])
    assert user.window.close()
    user = visit("en", [tmp_path / "one.csv"])
    user.type_in_cell(0, 1, "4")
    assert not user.window.close()
    user.click("Save")
    user.name_file(tmp_path / "kept")
    wait_until(lambda: not user.window.isVisible())
    assert open_project(tmp_path / "kept.kenzan").changes[0].new == "4"


def test_a_failed_save_says_why_and_keeps_the_window_open(filled, tmp_path):
    filled.type_in_cell(0, 3, "4")
    filled.bench.project.path = tmp_path / "gone" / "work.kenzan"
    filled.window.close()
    filled.click("Save")
    assert filled.window.isVisible()
    assert "work.kenzan" in filled.reads(filled.window.notices)


def test_work_comes_back_after_a_crash_and_an_open_window_is_left_alone(filled, visit, kenzan_home):
    filled.type_in_cell(0, 3, "42")
    filled.bench.project.keep()
    wait_until(lambda: not filled.bench.project.keeper.jobs)
    assert "recovery" not in visit("en").window.notices.told

    [copy] = (kenzan_home / "recovery").glob("*.kenzan")
    copy.with_stem("crashed").write_bytes(copy.read_bytes())  # as a window that died leaves it: with no lock
    user = visit("en")
    user.click("Bring it back")
    assert user.column("Weight")[0] == 42
    assert not user.window.close()
    user.click("Do not save")
    wait_until(lambda: not user.window.isVisible())
    assert list((kenzan_home / "recovery").glob("*.kenzan")) == [copy]


def test_a_source_that_was_saved_again_is_offered_and_read(user, tmp_path):
    path = write(tmp_path / "one.csv", 1, 1, 2, 3)
    user.drop(path)
    user.ask("mean of Weight")
    os.utime(write(path, 1, 1, 2, 6), ns=(1, 1))
    user.bench.sources.look_for_changes()
    wait_until(lambda: "has been saved again" in user.reads())
    assert user.report().values["mean"] == 2
    user.click("Read it again")
    assert user.report().values["mean"] == 3


def test_reloading_asks_before_it_replaces_edits(user, tmp_path):
    user.drop(write(tmp_path / "one.csv", 1, 1, 2, 3))
    user.type_in_cell(0, 1, "4")
    user.press("F5")
    assert user.column("Weight") == [4, 2, 3]
    user.click("Read it again")
    assert user.column("Weight") == [1, 2, 3]


def test_a_doubt_about_the_sheet_is_settled_by_a_click(user):
    user.paste("Date\tx\n01/02/2025\t1\n03/04/2025\t2\n")
    [banner] = [user.bench.data.notes_place.itemAt(0).widget()]
    user.click(banner.offers[0])
    assert user.column("Date")[0].year == 2025
    assert user.session.workspace.files[0].corrections.date_order


def test_the_list_of_changes_has_the_old_and_new_value(filled):
    filled.type_in_cell(0, 3, "42")
    filled.choose("changes")
    cells = filled.dialog().findChild(ResultGrid).cells
    assert {"D2", "5", "42"} <= {cells.cell(0, at)[0] for at in range(cells.columnCount())}


def test_files_of_one_form_are_joined_with_their_left_out_points(user, tmp_path):
    user.drop(write(tmp_path / "one.csv", 1, 1, 2, 30), write(tmp_path / "two.csv", 2, 7, 8, 9))
    assert "2 open tables have the same form" in user.reads()
    user.bench.data.tabs.setCurrentIndex(0)
    user.right_click_cell(2, 1)
    user.pick("Leave out: Typing error")
    user.choose("combine")
    user.ask("mean of Weight")
    assert user.report().values["mean"] == 5.4


def test_enter_saves_unless_the_user_has_gone_to_another_button(filled):
    filled.type_in_cell(0, 3, "42")
    filled.press("Ctrl+Q")
    assert filled.dialog().focusWidget().text() == "Save"
    filled.press("Tab")
    filled.press("Return")
    assert not filled.dialog()
    assert filled.window.isVisible()


def test_redo_cannot_bring_back_a_repeat_that_save_would_write_over_the_project(user, tmp_path):
    saved_project(user, tmp_path)
    user.drop(write(tmp_path / "part.csv", 1, 1, 2))
    user.click("Add its rows to the history")  # which adds none
    user.press("Ctrl+Y")
    assert user.column("Weight") == [1, 2, 3]
