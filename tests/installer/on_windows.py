"""What differs on Windows. installer/trial.py runs this with the bundled Python: on_windows.py KENZAN_EXE FOLDER"""

import _winapi
import json
import shutil
import subprocess
import sys
from contextlib import contextmanager
from pathlib import Path

import keyring
from PySide6.QtCore import Qt
from PySide6.QtWidgets import QApplication, QFileDialog

from calc_tools.samples import SAMPLES
from calc_tools.workspace.project import open_project
from gui.app import open_window
from gui.self_test.dialog import SelfTest
from gui.self_test.in_window import wait_until

COMMAND, FOLDER = Path(sys.argv[1]), Path(sys.argv[2])
DATA, PROJECT = FOLDER / "検査 データ" / "1月 表①.xlsx", FOLDER / "毎日 の確認.kenzan"
LOCKED = "Excel"  # the message names it as the likely cause


@contextmanager
def open_in_excel(path):
    """Excel holds a workbook for writing, and lets others read."""
    share_read = 1
    access = _winapi.GENERIC_READ | _winapi.GENERIC_WRITE
    handle = _winapi.CreateFile(str(path), access, share_read, 0, _winapi.OPEN_EXISTING, 0, 0)
    before = path.read_bytes()
    try:
        yield
    finally:
        _winapi.CloseHandle(handle)
    assert path.read_bytes() == before
    assert not list(path.parent.glob("~kenzan*"))


def kenzan(*words, status=0, program=COMMAND):
    done = subprocess.run([program, *words], capture_output=True, stdin=subprocess.DEVNULL)
    text = done.stdout.decode() if "--json" in words else (done.stdout + done.stderr).decode("cp932")
    assert done.returncode == status, (words, done.returncode, text, done.stderr)
    return text


def settle(window):
    wait_until(lambda: window.bench and not window.bench.is_busy)


def choose_in_dialog(window, path):
    wait_until(lambda: window.findChildren(QFileDialog))
    dialog = window.findChildren(QFileDialog)[-1]
    dialog.fileSelected.emit(str(path))
    dialog.close()
    wait_until(lambda: not window.findChildren(QFileDialog))
    settle(window)


def told(window):
    return " ".join(banner.accessibleName() for banner in window.notices.banners.values())


def work_comes_back_after_a_crash_and_is_saved_and_exported():
    """The trial has just ended a window that held an unsaved answer."""
    window = open_window()
    settle(window)
    window.notices.banners["recovery"].offers[0].click()
    wait_until(lambda: window.bench.session.results.reports)
    settle(window)
    assert window.bench.session.results.reports[-1].parts[0].values["mean"] == 10.00476
    window.run("save")
    choose_in_dialog(window, PROJECT)
    assert len(open_project(PROJECT).cards) == 2
    with open_in_excel(PROJECT):
        window.run("save")
        settle(window)
        assert LOCKED in told(window)
    report = FOLDER / "報告書 ソ表.xlsx"  # in CP932 these letters end in the byte of a backslash
    window.run("excel")
    choose_in_dialog(window, report)
    with open_in_excel(report):
        window.notices.withdraw("problem")
        window.run("excel")
        choose_in_dialog(window, report)
        assert LOCKED in told(window) and "problem" in window.notices.banners
    sys.executable = str(COMMAND.parents[1] / "Kenzan.exe")
    dialog = SelfTest(window, FOLDER / "検証 報告書.pdf")
    dialog.open()
    wait_until(lambda: dialog.process.state() == dialog.process.ProcessState.NotRunning)
    assert dialog.process.exitCode() == 0 and (FOLDER / "検証 報告書.pdf").exists()
    dialog.reject()
    assert window.close()


def a_cp932_console_shows_what_it_can():
    assert "工程能力" in kenzan("ask", "外径の工程能力は？", DATA, "--no-model")
    assert "0.97" in kenzan("run", "capability", DATA, "--value", "外径", "--lang", "ko")


def a_workbook_that_is_open_in_excel_is_read_but_not_written():
    with open_in_excel(DATA):
        found = json.loads(kenzan("run", "describe", DATA, "--value", "外径", "--json"))
        assert found["results"][0]["values"]["mean"] == 10.00476
        assert LOCKED in kenzan("run", "calculate", "--expression", "1+1", "--export", DATA, status=1)


def repeat_runs_as_task_scheduler_would_run_it():
    script = FOLDER / "毎朝.cmd"
    script.write_text(f'@"{COMMAND}" repeat "{PROJECT}" "{DATA.parent}" --export "{FOLDER / "日報.xlsx"}"\n', "cp932")
    kenzan("/c", script, program="cmd")
    assert (FOLDER / f"日報-{DATA.stem}.xlsx").exists()
    windowless = [COMMAND.parents[1] / "Kenzan.exe", "repeat", PROJECT, DATA, "--export", FOLDER / "日報.pdf"]
    assert subprocess.run(windowless, creationflags=subprocess.DETACHED_PROCESS).returncode == 0
    assert (FOLDER / "日報.pdf").read_bytes().startswith(b"%PDF")


def a_model_is_reached_and_a_key_is_kept():
    sys.path.append(str(Path(__file__).parents[1] / "assistant" / "agent"))
    from server import Server, call, says

    with Server() as server:
        server.script += [call("capability", value="外径"), says("")]
        found = json.loads(
            kenzan("ask", "外径の工程能力", DATA, "--model", "m", "--model-url", server.address, "--json")
        )
    assert round(found["results"][0]["values"]["ppk"], 4) == 0.9739
    keyring.set_password("Kenzan trial", "example", "鍵")
    assert keyring.get_password("Kenzan trial", "example") == "鍵"


if __name__ == "__main__":
    DATA.parent.mkdir(exist_ok=True)
    shutil.copy(SAMPLES[0].path("ja"), DATA)
    QApplication.setAttribute(Qt.ApplicationAttribute.AA_DontUseNativeDialogs)
    for check in (
        work_comes_back_after_a_crash_and_is_saved_and_exported,
        a_cp932_console_shows_what_it_can,
        a_workbook_that_is_open_in_excel_is_read_but_not_written,
        repeat_runs_as_task_scheduler_would_run_it,
        a_model_is_reached_and_a_key_is_kept,
    ):
        check()
        print("   ", check.__name__.replace("_", " "), flush=True)
