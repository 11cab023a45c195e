import os
import statistics
from dataclasses import replace

import openpyxl
import pytest
from PySide6.QtWidgets import QLabel, QPlainTextEdit

from calc_tools.analyses.registry import ANALYSES, find_analysis
from calc_tools.model.message import LANGUAGES
from gui.look.words import use_language
from gui.self_test import checks, dialog, running
from gui.self_test.in_window import SAMPLE_VALUES, wait_until
from gui.self_test.report import fingerprint

DESCRIBE = find_analysis("describe")


@pytest.fixture(autouse=True)
def english_afterwards(qapp):
    yield
    use_language("en")


def run_with(monkeypatch, path, *analyses):
    monkeypatch.setattr(running, "ANALYSES", analyses)
    return running.run_self_test("en", path), path.read_text("utf-8-sig")


def test_it_passes_names_every_analysis_and_leaves_the_users_folder_alone(tmp_path, kenzan_home):
    assert running.run_self_test("en", tmp_path / "report.csv") == 0
    text = (tmp_path / "report.csv").read_text("utf-8-sig")
    assert "checks passed" in text
    assert fingerprint() in text
    assert all(analysis.title.text.rpartition("::")[2] in text for analysis in ANALYSES)
    assert os.environ["KENZAN_HOME"] == str(kenzan_home)
    assert not list(kenzan_home.iterdir())


def test_a_wrong_value_and_a_broken_analysis_fail_while_the_rest_still_runs(tmp_path, monkeypatch, capsys):
    wrong = replace(DESCRIBE, example=replace(DESCRIBE.example, expected={"mean": 66.252}))
    broken = replace(DESCRIBE, name="missing")
    status, text = run_with(monkeypatch, tmp_path / "report.csv", broken, wrong)
    assert status == 1
    assert "2 of " in text
    assert "66.252,66.25" in text
    assert "There is no analysis" in capsys.readouterr().err


def test_an_export_that_lost_its_results_fails(tmp_path, monkeypatch):
    monkeypatch.setattr(checks, "export", lambda path, *_: path.write_text("empty"))
    status, text = run_with(monkeypatch, tmp_path / "report.csv")
    assert status == 1
    assert "4 of " in text


def test_a_report_that_cannot_be_written_is_no_pass(tmp_path, capsys):
    assert running.run_self_test("en", tmp_path / "report.doc") == 2
    assert ".pdf" in capsys.readouterr().err


@pytest.mark.parametrize("language", LANGUAGES)
def test_the_known_values_are_those_of_the_sample(sample, language):
    rows = openpyxl.load_workbook(sample("inspection", language)).active.values
    values = [row[3] for row in rows if isinstance(row[3], int | float)]
    mean, sd = statistics.mean(values), statistics.stdev(values)
    found = {"n": len(values), "mean": mean, "sigma_overall": sd, "ppk": (10.05 - mean) / 3 / sd}
    assert found == pytest.approx({key: SAMPLE_VALUES[key] for key in found}, rel=1e-8)


def test_the_fingerprint_follows_the_source(tmp_path):
    (tmp_path / "main.py").write_text("a = 1")
    before = fingerprint(tmp_path)
    (tmp_path / "main.py").write_text("a = 2")
    assert fingerprint(tmp_path) != before


def shown_after_test(user, path):
    box = dialog.SelfTest(user.window, path)
    box.open()
    wait_until(lambda: box.process.state() == box.process.ProcessState.NotRunning)
    return " ".join(each.text() for each in box.findChildren(QLabel))


def test_from_the_menu_it_leaves_the_open_work_as_it_is(filled, tmp_path):
    before = filled.session.workspace
    assert "All checks passed" in shown_after_test(filled, tmp_path / "報告 書.pdf")
    assert (tmp_path / "報告 書.pdf").read_bytes().startswith(b"%PDF")
    assert filled.session.workspace is before


def test_an_older_report_is_not_taken_for_this_one(user, tmp_path, monkeypatch):
    (tmp_path / "old.pdf").write_text("older")
    python = dialog.own_command()[0]
    monkeypatch.setattr(dialog, "own_command", lambda: [python, "-c", "pass"])
    assert "No report was written" in shown_after_test(user, tmp_path / "old.pdf")


def test_about_shows_the_licences_of_what_kenzan_needs(user):
    user.bench.help.show_licences()
    text = user.dialog().findChild(QPlainTextEdit).toPlainText()
    assert "LGPL-3.0-only" in text
    assert "et_xmlfile" in text  # needed by openpyxl, not by Kenzan itself
    assert "pypi.org/project/pytest/" not in text
