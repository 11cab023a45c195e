"""Build every package of the last commit into dist/, and try them out: the Windows ones under Wine.

    .venv/bin/python installer/trial.py

It stops at the first thing that is wrong. Look at the pictures and reports that it leaves in dist/trial/.
"""

import os
import shutil
import subprocess
import time
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

from bootstrap import install_system_packages
from packing import tools, wine
from packing.linux import build_deb
from packing.runtime import WINDOWS, conda_python
from packing.tools import DIST, ROOT, WORK, committed_source, files_in, fresh, run
from packing.windows import build_portable, build_setup, windows_folder
from packing.wine import Wine, new_windows, wait_for

RESULTS = DIST / "trial"
OLDER = "0.0.1"
ENTRY = r"HKCU\Software\Microsoft\Windows\CurrentVersion\Uninstall\Kenzan"
IS_RUNNING = 3
STARTED = time.monotonic()


def passed(what: str) -> None:
    print(f"{time.monotonic() - STARTED:4.0f} s  {what}", flush=True)


def names_in(folder: Path) -> set[str]:
    return {path.relative_to(folder).as_posix() for path in files_in(folder)}


class Trial:
    def __init__(self, pc: Wine, folder: Path) -> None:
        self.pc, self.folder = pc, folder
        self.program = pc.profile / "AppData/Local/Programs/Kenzan"
        self.home = pc.profile / "AppData/Local/Kenzan"
        self.start_menu = pc.profile / "AppData/Roaming/Microsoft/Windows/Start Menu/Programs/Kenzan.lnk"
        self.desktop = pc.profile / "Desktop/Kenzan.lnk"
        self.documents = fresh(pc.drive / "品質 保証")
        self.share = pc.drive.parent / "dosdevices/unc/工場/共有"
        self.sample = self.documents / "検査 成績書.xlsx"
        shutil.copy(folder / "runtime/kenzan/calc_tools/samples/ja/inspection.xlsx", self.sample)

    def end_programs(self) -> None:
        self.pc.server("-k")
        self.pc.server("-w")
        self.pc.boot()

    def install_older(self) -> None:
        """The same program under a lower number, with a file that the new version lacks."""
        older = fresh(WORK / "older") / "Kenzan"
        shutil.copytree(self.folder, older, copy_function=os.link)
        (older / "runtime/only-in-the-older.txt").write_text(OLDER)
        setup = build_setup(older, OLDER, older.parent, compressed=False)
        self.pc.run("reg", "add", r"HKCU\Software\Classes\.xlsx", "/ve", "/d", "Excel.Sheet.12", "/f")
        self.pc.start(setup)
        self.pc.window("Kenzan")
        self.pc.photograph(RESULTS / "1-installer.png")
        self.end_programs()
        self.pc.run(setup, "/S")
        assert OLDER in self.pc.run("reg", "query", ENTRY, "/v", "DisplayVersion")
        (self.program / "自分のメモ.txt").write_text("mine")
        self.home.mkdir(exist_ok=True)
        (self.home / "window.ini").write_text("[General]\ntheme=light\n")

    def run_portable(self, archive: Path) -> None:
        shutil.unpack_archive(archive, fresh(self.share))
        # Through a drive letter, since Wine 8 tells a program on \\server\share that its path is UNC\server\share.
        (self.pc.drive.parent / "dosdevices/s:").symlink_to(self.share.parent)
        program = r"S:\共有\Kenzan\bin\kenzan.exe"
        self.pc.run(program, "--self-test", "--lang", "ko", "--export", RESULTS / "portable.pdf")
        assert (RESULTS / "portable.pdf").exists()
        assert names_in(self.share / "Kenzan") == names_in(self.folder), "it wrote into its own folder"

    def upgrade(self, setup: Path, version: str) -> None:
        self.pc.start("start", self.desktop)
        self.pc.window("^Kenzan$")
        self.pc.run(setup, "/S", status=IS_RUNNING)
        assert (self.program / "runtime/only-in-the-older.txt").exists()
        self.end_programs()
        self.pc.run(setup, "/S")
        assert names_in(self.program) == names_in(self.folder) | {"Uninstall.exe", "自分のメモ.txt"}
        assert version in self.pc.run("reg", "query", ENTRY, "/v", "DisplayVersion")
        assert "theme=light" in (self.home / "window.ini").read_text()
        assert "Excel.Sheet.12" in self.pc.run("reg", "query", r"HKCU\Software\Classes\.xlsx", "/ve")

    def self_test(self, report: Path) -> None:
        printed = self.pc.run(self.program / "bin/kenzan.exe", "--self-test", "--export", report)
        assert "すべてに合格" in printed and report.exists(), printed  # Wine can abort a program with status 0

    def ask_and_crash(self) -> None:
        """A file dropped on an icon reaches the shortcut as an argument."""
        self.pc.start("start", self.start_menu, self.sample)
        window = self.pc.window("成績書.*Kenzan")
        self.pc.photograph(RESULTS / "2-sample.png")
        self.pc.xdotool("windowfocus", "--sync", window, "type", "--delay", "150", "Cpk of all columns")
        self.pc.xdotool("key", "Return")
        self.pc.window(r"\* .*Kenzan")
        asked = time.time()
        wait_for("a recovery copy", lambda: any(x.stat().st_mtime > asked for x in self.home.glob("recovery/*.kenzan")))
        self.pc.photograph(RESULTS / "3-answer.png")
        self.end_programs()

    def differences(self) -> None:
        python = shutil.copy(conda_python(WINDOWS) / "python.exe", self.share / "Kenzan/runtime")
        checks = ROOT / "tests/installer/on_windows.py"
        printed = self.pc.run(Path(python), "-B", checks, self.program / "bin/kenzan.exe", self.documents)
        assert "a key is kept" in printed, printed
        print(printed.rstrip().replace("\r", ""))

    def open_project_at_150_percent(self) -> None:
        self.pc.run(
            "reg", "add", r"HKCU\Control Panel\Desktop", "/v", "LogPixels", "/t", "REG_DWORD", "/d", "144", "/f"
        )
        for key in (".kenzan", "Kenzan.Project"):  # Windows merges the user's classes into this root, and Wine does not
            self.pc.run("reg", "copy", rf"HKCU\Software\Classes\{key}", rf"HKCR\{key}", "/s", "/f")
        self.end_programs()
        (self.home / "window.ini").unlink()
        self.pc.start("start", next(self.documents.glob("*.kenzan")))
        self.pc.window("の確認.*Kenzan")
        self.pc.photograph(RESULTS / "4-project-150.png")
        self.end_programs()

    def uninstall(self) -> None:
        settings = names_in(self.home)
        assert not (self.home / "errors.log").exists(), (self.home / "errors.log").read_text("utf-8")
        self.pc.run(self.program / "Uninstall.exe", "/S")
        wait_for("the uninstaller", lambda: not self.desktop.exists())  # it goes on in a copy of itself
        time.sleep(1)
        assert [path.name for path in self.program.iterdir()] == ["自分のメモ.txt"]
        assert not self.start_menu.exists() and names_in(self.home) == settings
        assert "kenzan" not in self.pc.run("reg", "query", r"HKCU\Software\Classes", "/s").lower()
        self.pc.run("reg", "query", ENTRY, status=1)


def try_linux(display: str) -> Path:
    """Unpacked and not installed, so that the trial needs no root."""
    package, root = build_deb(), fresh(WORK / "linux-trial")
    run("dpkg-deb", "--extract", package, root)
    surroundings = {"PATH": "/usr/bin:/bin", "HOME": str(root), "DISPLAY": display, "LANG": "C.UTF-8"}
    command = root / "usr/bin/kenzan", "--self-test", "--export", RESULTS / "linux.pdf"
    subprocess.run(command, env=surroundings, check=True, stdout=subprocess.DEVNULL)
    return package


def main() -> None:
    install_system_packages(tools.SYSTEM_PACKAGES + wine.SYSTEM_PACKAGES)
    fresh(RESULTS)
    folder, source = windows_folder(), committed_source()
    passed(f"built the Windows folder of {source.commit[:7]}")
    qt_core = folder / "runtime/libraries/PySide6/Qt6Core.dll"
    with ThreadPoolExecutor(1) as beside, new_windows(WORK / "trial", qt_core) as pc:
        packing = beside.submit(build_setup, folder, source.version)  # the slowest step
        trial = Trial(pc, folder)
        trial.install_older()
        passed(f"installed an older version silently for {wine.USER}")
        portable = build_portable(folder, source.version)
        trial.run_portable(portable)
        passed("the portable zip passed its self-test from another drive, in Korean")
        package = try_linux(pc.display)
        passed("the Linux package passed its self-test")
        setup = packing.result()
        trial.upgrade(setup, source.version)
        passed("the upgrade refused while Kenzan ran; then it replaced the files and kept the settings")
        trial.self_test(RESULTS / "installed.pdf")
        passed("the installed copy passed its self-test")
        trial.ask_and_crash()
        passed("the shortcut opened a sample, and a typed question was answered")
        trial.differences()
        passed("what differs on Windows works")
        trial.open_project_at_150_percent()
        passed("a .kenzan file opened Kenzan, at 150%")
        trial.uninstall()
        passed("the uninstaller removed what was installed and nothing else")
    for path in (setup, portable, package):
        print(f"{path.relative_to(ROOT)}  {path.stat().st_size / 10**6:.1f} MB")
    print("PASS")


if __name__ == "__main__":
    main()
