import pytest

from calc_tools.workspace.settings import load_site_settings


def test_site_settings_go_from_one_pc_to_another_in_one_file(visit, tmp_path, monkeypatch):
    manager = visit("en")
    manager.choose("site")
    form = manager.dialog().form
    form.picks["rule_set"].choose("nelson")
    form.lengths[2].setText("７")
    form.grades[2].setText("2")
    manager.dialog().remote.setChecked(False)
    manager.click("Export to a file…")
    manager.name_file(tmp_path / "plant.json")
    manager.click("Cancel")

    monkeypatch.setenv("KENZAN_HOME", str(tmp_path / "other"))
    user = visit("en")
    user.choose("site")
    user.click("Import…")
    user.name_file(tmp_path / "plant.json")
    user.click("Save")
    site = load_site_settings()
    assert (site.conventions.rule_lengths, site.conventions.capability_grades) == ({2: 7}, (1, 1.33, 2))
    assert not site.allow_remote_models
    assert user.session.workspace.conventions == site.conventions


def test_conventions_for_one_project_change_its_figures_and_not_the_site(filled):
    filled.ask("summary statistics of Weight")
    assert filled.report().values["q1"] == 5.25
    filled.choose("conventions")
    filled.dialog().form.picks["quartiles"].choose("exclusive")
    filled.click("Apply")
    assert filled.report().values["q1"] == 4.75
    assert load_site_settings().conventions.quartiles == "inclusive"


def test_thresholds_out_of_order_are_refused(user):
    user.choose("site")
    user.dialog().form.grades[0].setText("1.5")
    user.click("Save")
    assert "rising order" in user.dialog().problem.text()


def test_a_damaged_site_file_is_never_passed_over_in_silence(visit, kenzan_home):
    (kenzan_home / "site.json").write_text('{"conventions": {"rounding": "up"}}')
    assert "conventions.rounding" in visit("en").reads()


def test_a_formula_saved_under_a_name_is_a_tool_in_later_work(filled, visit):
    filled.ask("pi * (Diameter / 2)^2")
    filled.click("More actions", filled.card())
    filled.pick("Save this formula…")
    assert filled.dialog().inputs.text() == "Diameter"
    filled.dialog().name.setText("area")
    filled.click("Save")
    user = visit("en")
    user.ask("area(2)")
    assert user.report().values["result"] == pytest.approx(3.14159265359)
