"""A Japanese Windows 10 under Debian 12's Wine 8, on a virtual screen. None of its stand-ins is ever shipped."""

import os
import re
import shutil
import subprocess
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path

from packing.runtime import WINDOWS, conda_python
from packing.tools import cached, remove, run

SYSTEM_PACKAGES = ("wine", "wine64", "xvfb", "xdotool", "fonts-noto-cjk", "locales")
USER = "山田 太郎"
# wbemprox makes Python's `platform` abort; Wine's ucrtbase lacks the complex functions that numpy calls.
_OVERRIDES = "mscoree,mshtml,wbemprox,winemenubuilder.exe,winedbg.exe=d;ucrtbase,mscms=n,b"
_RANDOM = """unsigned char SystemFunction036(void *, unsigned long);
__declspec(dllexport) int ProcessPrng(void *to, unsigned long long size) { return SystemFunction036(to, size); }"""
_COLOUR_CALLS = ("GetColorProfileFromHandle", "CloseColorProfile", "WcsCreateIccProfile", "OpenColorProfileW")


def wait_for(what: str, condition: Callable[[], object], seconds: float = 120) -> None:
    deadline = time.monotonic() + seconds
    while not condition():
        if time.monotonic() > deadline:
            raise TimeoutError(what)
        time.sleep(0.3)


@dataclass(frozen=True)
class Wine:
    folder: Path
    display: str

    @property
    def drive(self) -> Path:
        return self.folder / "prefix" / "drive_c"

    @property
    def profile(self) -> Path:
        return self.drive / "users" / USER

    def path(self, given: str | Path) -> str:
        """As Windows names it."""
        if isinstance(given, str):
            return given
        named = f"C:/{given.relative_to(self.drive)}" if given.is_relative_to(self.drive) else f"Z:{given}"
        return named.replace("/", "\\")

    def start(self, *words: str | Path, program: str = "wine") -> subprocess.Popen[bytes]:
        surroundings = {
            "PATH": os.environ["PATH"], "HOME": str(self.folder / "home"), "USER": USER, "DISPLAY": self.display,
            "LOCPATH": str(self.folder), "LANG": "ja_JP.UTF-8", "WINEPREFIX": str(self.drive.parent),
            "WINEDEBUG": "-all", "WINEDLLOVERRIDES": _OVERRIDES,
        }  # fmt: skip
        command, pipe = [program, *map(self.path, words)], subprocess.PIPE
        return subprocess.Popen(command, env=surroundings, cwd=self.folder, stdin=pipe, stdout=pipe, stderr=pipe)

    def run(self, *words: str | Path, status: int = 0) -> str:
        """All that it printed, which on Japanese Windows is CP932."""
        process = self.start(*words)
        printed = b"".join(process.communicate(timeout=400)).decode("utf-8" if "--json" in words else "cp932")
        if process.returncode != status:
            raise AssertionError(f"{words} gave status {process.returncode}, not {status}:\n{printed}")
        return printed

    def server(self, flag: str) -> None:
        """-k ends this prefix's programs, and -w waits for them."""
        self.start(flag, program="wineserver").wait(200)

    def boot(self) -> None:
        """Wine's own services would otherwise inherit the pipes of the first command, and hold them open."""
        self.server("-p")
        self.start("wineboot").wait(200)

    def xdotool(self, *words: str) -> str:
        surroundings = os.environ | {"DISPLAY": self.display, "LC_ALL": "C.UTF-8"}
        return subprocess.run(["xdotool", *words], env=surroundings, capture_output=True, text=True).stdout

    def window(self, title: str) -> str:
        wait_for(f"a window named {title}", lambda: self.xdotool("search", "--onlyvisible", "--name", title))
        return self.xdotool("search", "--onlyvisible", "--name", title).split()[-1]

    def photograph(self, path: Path) -> None:
        time.sleep(2)
        run("import", "-display", self.display, "-window", "root", path)


def _do_nothing(names: set[str]) -> str:
    return "\n".join(f"__declspec(dllexport) void *{name}(void) {{ return 0; }}" for name in names)


def _make_prefix(wine: Wine, qt_core: Path) -> None:
    (wine.folder / "home").mkdir()
    run("localedef", "-i", "ja_JP", "-f", "UTF-8", wine.folder / "ja_JP.UTF-8")
    wine.start("wineboot", "-i").wait(300)
    wine.start("winecfg", "-v", "win10").wait(100)
    wine.server("-w")
    system = wine.drive / "windows" / "system32"
    icu_calls = set(re.findall(r"\bucnv_\w+", run("objdump", "--private-headers", qt_core), re.IGNORECASE))
    stand_ins = {"bcryptprimitives": _RANDOM, "icuuc": _do_nothing(icu_calls), "mscms": _do_nothing({*_COLOUR_CALLS})}
    remove(system / f"{name}.dll" for name in (*stand_ins, "ucrtbase"))
    for name, code in stand_ins.items():
        compiler = "x86_64-w64-mingw32-gcc", "-shared", "-s", "-xc", "-"
        run(*compiler, "-ladvapi32", "-o", system / f"{name}.dll", given=code.encode())
    shutil.copy(conda_python(WINDOWS) / "ucrtbase.dll", system)


@contextmanager
def new_windows(folder: Path, qt_core: Path) -> Iterator[Wine]:
    """One on which nothing has been installed yet."""
    command = ["Xvfb", "-displayfd", "1", "-screen", "0", "1920x1080x24", "-nolisten", "tcp", "-noreset"]
    with subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.DEVNULL, text=True) as screen:
        assert screen.stdout
        wine = Wine(folder, f":{screen.stdout.readline().strip()}")
        try:
            key = Path(__file__).read_text("utf-8") + str(qt_core.stat().st_size)
            clean = cached("wine", key, lambda made: _make_prefix(Wine(made, wine.display), qt_core))
            remove([folder])
            shutil.copytree(clean, folder, symlinks=True)
            wine.boot()
            yield wine
        finally:
            if folder.exists():
                wine.server("-k")
            screen.terminate()
