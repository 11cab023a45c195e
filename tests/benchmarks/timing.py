"""What every benchmark shares: one row of results, and two ways to time."""

import os
import subprocess
import sys
import time
from dataclasses import dataclass
from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent.parent
KENZAN = [sys.executable, str(ROOT / "main.py")]


@dataclass
class Timing:
    job: str
    seconds: float
    target: str = ""  # in words, such as "under 1 s" or "5 times the peer's speed"
    met: bool | None = None
    peer: str = ""
    peer_seconds: float | None = None
    megabytes: float | None = None


def best_of(function, repeats=3):
    """The shortest wall time of several calls."""
    times = []
    for _ in range(repeats):
        start = time.perf_counter()
        function()
        times.append(time.perf_counter() - start)
    return min(times)


def whole_process(command, repeats=3):
    """The shortest wall time of a command, and its peak memory in MB."""
    runs = []
    for _ in range(repeats):
        start = time.perf_counter()
        process = subprocess.Popen(list(map(str, command)), stdout=subprocess.DEVNULL)
        _, status, usage = os.wait4(process.pid, 0)
        process.returncode = os.waitstatus_to_exitcode(status)
        if process.returncode:
            raise subprocess.CalledProcessError(process.returncode, command)
        runs.append((time.perf_counter() - start, usage.ru_maxrss / 1024))
    return min(runs)
