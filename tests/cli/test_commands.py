import json
import os
import subprocess
import sys
from pathlib import Path

import openpyxl
import pytest

import main
from calc_tools.analyses.registry import ANALYSES
from calc_tools.model.request import Request
from calc_tools.workspace.cards import add_card
from calc_tools.workspace.opening import add_reading, read_known_file
from calc_tools.workspace.project import open_project, save_project
from calc_tools.workspace.state import Workspace

SHEET = "日付,ライン,外径(mm)\n2027-01-04,A,10.01\n2027-01-05,B,10.05\n2027-02-01,A,10.03\n"


@pytest.fixture
def kenzan(capsys, monkeypatch, tmp_path, qapp):
    monkeypatch.chdir(tmp_path)
    Path("測定.csv").write_text(SHEET, encoding="cp932")

    def call(*words):
        monkeypatch.setattr(sys, "argv", ["kenzan", *words, *([] if "--lang" in words else ["--lang=en"])])
        status, (out, err) = main.main(), capsys.readouterr()
        return status, json.loads(out) if "--json" in words else out, err

    return call


def test_read_gives_values_and_cells(kenzan):
    column = kenzan("read", "測定.csv", "--json")[1]["tables"][0]["columns"][2]
    assert (column["unit"], column["values"], column["cells"]) == ("mm", [10.01, 10.05, 10.03], ["C2", "C3", "C4"])
    assert "外径  (mm)  C2:C4" in kenzan("read", "測定.csv")[1]


def test_run_with_conditions_and_groups(kenzan):
    status, reply, _ = kenzan("run", "describe", "--where", "ライン!=B", "測定.csv", "--json")
    assert (status, reply["status"], reply["results"][0]["values"]["mean"]) == (0, "answered", 10.02)
    parts = kenzan("run", "describe", "測定.csv", "--by", "日付:month", "--json")[1]["results"][0]["parts"]
    assert [(part["scope"], part["values"]["n"]) for part in parts] == [("2027-01", 2), ("2027-02", 1)]


@pytest.mark.parametrize("analysis", ANALYSES, ids=lambda analysis: analysis.name)
def test_every_example_runs_from_its_flags(kenzan, analysis):
    columns, words = analysis.example.columns, []
    if columns:
        rows = [columns, *zip(*columns.values(), strict=True)]
        Path("t.csv").write_text("\n".join(",".join("" if x is None else str(x) for x in row) for row in rows), "utf-8")
        words.append("t.csv")
    for name, given in analysis.example.params.items():
        for value in given if isinstance(given, list) else [given]:
            value = f"{value['column']}={value['values'][0]}" if isinstance(value, dict) else value
            words.append(f"--{name.replace('_', '-')}" + ("" if value is True else f"={value}"))
    status, reply, cause = kenzan("run", analysis.name, *words, "--json")
    assert status == 0, cause
    values = reply["results"][0]["values"]
    assert {key: values[key] for key in analysis.example.expected} == pytest.approx(analysis.example.expected, rel=1e-5)


def test_ask_in_japanese(kenzan):
    status, text, _ = kenzan("ask", "Aラインの外径の平均", "測定.csv", "--no-model", "--lang", "ja")
    assert status == 0
    assert "平均 10.0200 mm" in text


def test_a_report_that_is_asked_for_in_words_is_written(kenzan):
    Path("t.csv").write_text("type,weight\nA,1.5\nA,2.5\nB,7.25\n")
    for name in ("kenzan-report.html", "kenzan-report (2).html"):
        assert kenzan("ask", "calculate the average for each type and output an HTML report", "t.csv")[0] == 0
        assert "7.25" in Path(name).read_text("utf-8")


@pytest.mark.parametrize(
    ("words", "status", "cause"),
    [
        (["run", "describe", "none.csv"], 1, "none.csv"),
        (["run", "describe", "測定.csv", "--value", "硬度"], 2, "no column “硬度”"),
        (["run", "describe", "測定.csv", "--lsl", "1"], 1, "--lsl"),
        (["run", "describe", "測定.csv", "--where", "A"], 1, "--where"),
        (["run", "guess"], 1, "no analysis"),
        (["run", "describe", "測定.csv", "--export", "測定.csv"], 1, "holds the data"),
        (["run", "calculate", "--expression", "9^9^9"], 1, "too large"),
    ],
)
def test_failures_give_their_cause_on_standard_error(kenzan, words, status, cause):
    found, out, err = kenzan(*words)
    assert (found, out) == (status, "")
    assert cause in err


@pytest.fixture
def project(kenzan):
    workspace = add_reading(Workspace(), read_known_file(Path("測定.csv")))
    save_project(add_card(workspace, Request(analysis="describe", table="測定")), Path("p.kenzan"))
    Path("in").mkdir()
    Path("in/a.csv").write_text(SHEET.replace("2027", "2028").replace("10.05", "10.08"), "utf-8")
    Path("in/b.xlsx").write_bytes(b"PK\3\4 cut short")
    Path("in/~$b.xlsx").write_bytes(b"")
    Path("in/c.csv").write_text(SHEET, "utf-8")


def test_repeat_names_a_bad_file_and_goes_on(kenzan, project):
    status, _, err = kenzan("repeat", "p.kenzan", "in", "--export", "out.xlsx")
    assert status == 1
    assert "[3/3] c.csv" in err
    assert "b.xlsx: " in err
    assert sorted(path.name for path in Path().glob("out*")) == ["out-a.xlsx", "out-c.xlsx", "out.xlsx"]
    summary = {cell for sheet in openpyxl.load_workbook("out.xlsx") for row in sheet.values for cell in row}
    assert {10.04, 10.03, "b.xlsx"} <= summary


def test_repeat_can_add_to_the_history(kenzan, project):
    assert kenzan("repeat", "p.kenzan", "in/a.csv", "in/c.csv", "--add")[0] == 0
    assert len(open_project(Path("p.kenzan")).tables[0]) == 6


def test_a_command_needs_no_display_no_qt_and_no_utf8_console():
    script = "import sys, main; main.main(); assert not {'PySide6', 'langchain_core', 'scipy.stats'} & set(sys.modules)"
    words = [sys.executable, "-c", script, "run", "calculate", "--expression=cos(60)", "--lang=ko"]
    done = subprocess.run(words, env=os.environ | {"PYTHONIOENCODING": "cp932"}, capture_output=True, check=True)
    assert "= 0.5" in done.stdout.decode("cp932")


def test_a_flag_settles_an_ambiguous_decimal_mark(kenzan):
    Path("t.csv").write_text("lot\tweight\nA\t1,250\nB\t1,350\n")
    assert "B2 “1,250”" in kenzan("run", "describe", "t.csv")[2]
    means = [kenzan("run", "describe", "t.csv", f"--decimal-mark={mark}", "--json")[1] for mark in ".,"]
    assert [reply["results"][0]["values"]["mean"] for reply in means] == [1300, 1.3]
