"""The window: first paint beside a bare one, each job at four sizes, and the longest stall of the GUI thread.

Each measurement runs in a process of its own, which prints its results as JSON.
"""

import json
import os
import subprocess
import sys
import time
from pathlib import Path

from tests.benchmarks.timing import ROOT, Timing

SIZES = {
    "100 rows": (100, 6),
    "100,000 rows": (100_000, 6),
    "1,000,000 rows": (1_000_000, 6),
    "1,000 columns": (200, 1000),
}
UNTIL_PAINTED = """
import os, sys
from PySide6.QtCore import QEvent, QObject, QTimer
from PySide6.QtWidgets import QApplication, QLabel, QMainWindow
class Painted(QObject):
    def eventFilter(self, watched, event):
        if event.type() == QEvent.Type.Paint:
            QTimer.singleShot(0, lambda: os._exit(0))
        return False
{}
painted = Painted()
window.installEventFilter(painted)
QApplication.exec()
"""
BARE = "app = QApplication([]); window = QMainWindow(); window.setCentralWidget(QLabel('検算')); window.show()"
KENZAN = "import main; from gui.app import open_window; window = open_window([], 'ja')"


def in_process(folder, *words):
    settings = {"QT_QPA_PLATFORM": "offscreen", "KENZAN_HOME": str(folder / "window-home")}
    start = time.perf_counter()
    done = subprocess.run(
        [sys.executable, *words], cwd=ROOT, env=os.environ | settings, stdout=subprocess.PIPE, check=True
    )
    return time.perf_counter() - start, done.stdout


def first_paint(folder):
    runs = [[in_process(folder, "-c", UNTIL_PAINTED.format(each))[0] for each in (KENZAN, BARE)] for _ in range(7)]
    own, bare = map(min, zip(*runs, strict=True))
    target = "within 2.5 times a bare window"
    return Timing("window: process start to first paint", own, target, own <= 2.5 * bare, "bare PySide6 window", bare)


def timings(folder: Path):
    yield first_paint(folder)
    for part in (*SIZES, "cards"):
        output = in_process(folder, "-m", "tests.benchmarks.bench_window", part, str(folder))[1]
        yield from (Timing(**each) for each in json.loads(output))


class Stopwatch:
    """Times jobs, and notes the longest wait of a timer that the GUI thread should serve every 2 ms."""

    def __init__(self, user, size):
        from PySide6.QtCore import Qt, QTimer

        self.user, self.size, self.rows, self.stalls = user, size, [], {}
        self._timer = QTimer(interval=2, timerType=Qt.TimerType.PreciseTimer)
        self._timer.timeout.connect(self._tick)

    def _tick(self):
        now = time.perf_counter()
        self.stalls[self._job], self._last = max(self.stalls.get(self._job, 0), now - self._last), now

    def time(self, job, act, listed=True):
        start = self._last = time.perf_counter()
        self._job = job
        self._timer.start()
        act()
        self.user.settle()
        self._tick()
        self._timer.stop()
        if listed:
            self.rows.append(Timing(f"window, {self.size}: {job}", time.perf_counter() - start))

    def results(self):
        job = max(self.stalls, key=self.stalls.get)
        name = f"window, {self.size}: longest stall ({job})"
        return [*self.rows, Timing(name, self.stalls[job], "under 0.1 s", self.stalls[job] < 0.1)]


def write_sheet(path, rows, columns):
    import numpy as np

    values = np.random.default_rng(1).normal(10, 0.01, (rows, columns)).round(3)
    with path.open("w", encoding="utf-8") as file:
        file.write(",".join(["設備", "外径", *(f"寸法{at}" for at in range(2, columns + 1))]) + "\n")
        file.writelines(f"{at % 2 + 1}号機,{','.join(map(str, line.tolist()))}\n" for at, line in enumerate(values))


def jobs(user, size, folder):
    from calc_tools.workspace.viewing import View
    from tests.gui.user import wait_until

    path, bench, watch = folder / "window.csv", user.bench, Stopwatch(user, size)
    write_sheet(path, *SIZES[size])

    def export(ending):
        (folder / f"window.{ending}").unlink(missing_ok=True)
        bench.export(user.session.workspace.cards[2].id, ending)
        user.name_file(folder / f"window.{ending}")

    def keep():
        bench.project.keep()
        wait_until(lambda: not bench.project.keeper.jobs)

    def save():
        bench.project.path = folder / "window.kenzan"
        user.press("Ctrl+S")

    watch.time("drop a CSV file, see the overview", lambda: user.drop(path))
    watch.time("ask for a control chart", lambda: user.ask("外径の管理図"))
    watch.time("ask for the capability", lambda: user.ask("外径の工程能力 規格 10±0.05"))
    watch.time("ask whether two machines differ", lambda: user.ask("1号機と2号機で外径に差はある？"))
    watch.time("edit a cell, four cards follow", lambda: user.type_in_cell(3, 1, "10.02"))
    watch.time("undo", lambda: user.press("Ctrl+Z"))
    watch.time("select all", lambda: user.press("Ctrl+A"), listed=False)
    watch.time("select a column, see its sum", lambda: user.press("Ctrl+Space"))
    watch.time("sort the grid", lambda: bench.data.set_view(View(sort_by="外径")))
    watch.time("open a form", lambda: user.click(user.card().understood), listed=False)
    watch.time("export a card as PDF", lambda: export("pdf"))
    watch.time("export a card to Excel", lambda: export("xlsx"))
    watch.time("keep the recovery copy", keep)
    watch.time("save the project", save)
    return watch.results()


def cards(user):
    from calc_tools.samples import SAMPLES

    watch, bar = Stopwatch(user, "200 cards"), user.bench.cards.verticalScrollBar()
    kinds = ("外径の平均", "内径の管理図", "全長の工程能力", "重量のヒストグラム")

    def ask(first, count):
        for number in range(first, first + count):
            user.ask(f"最後の{30 + number % 70}行の{kinds[number % len(kinds)]}")

    def scroll():
        for value in range(0, bar.maximum(), bar.maximum() // 60):
            bar.setValue(value)
            user.settle()

    def megabytes():
        return int(Path("/proc/self/statm").read_text().split()[1]) * os.sysconf("SC_PAGE_SIZE") / 2**20

    def ask_and_remove(first):
        for number in range(first, first + 500, 10):
            ask(number, 10)
            user.choose("clear")

    user.drop(SAMPLES[0].path("ja"))
    watch.time("ask 200 questions", lambda: ask(0, 200))
    assert len(user.session.results.reports) == 201
    watch.time("scroll through them", scroll, listed=False)
    watch.time("edit a cell, all follow", lambda: user.type_in_cell(90, 3, "10.02"))
    watch.time("resize the window", lambda: user.window.resize(1100, 700), listed=False)
    ask_and_remove(0)
    before, start = megabytes(), time.perf_counter()
    ask_and_remove(500)
    grown = megabytes() - before
    leak = Timing("window: 500 more questions", time.perf_counter() - start, "memory grows under 10 MB", grown < 10)
    leak.megabytes = grown
    return [*watch.results(), leak]


if __name__ == "__main__":
    from gui.app import SWITCH_INTERVAL
    from tests.gui.user import User

    sys.setswitchinterval(SWITCH_INTERVAL)
    part, someone = sys.argv[1], User()
    found = cards(someone) if part == "cards" else jobs(someone, part, Path(sys.argv[2]))
    someone.leave()
    print(json.dumps([vars(each) for each in found]))
