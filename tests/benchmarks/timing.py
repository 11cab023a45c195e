"""What every benchmark shares: one row of results, and two ways to time."""

import subprocess
import sys
import time
from dataclasses import dataclass
from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent.parent
KENZAN = [sys.executable, str(ROOT / "main.py")]
# A child's peak memory starts from its parent's, so a small process stands between.
_MEASURED = """
import resource, subprocess, sys, time
start = time.perf_counter()
subprocess.run(sys.argv[1:], stdout=subprocess.DEVNULL, check=True)
print(time.perf_counter() - start, resource.getrusage(resource.RUSAGE_CHILDREN).ru_maxrss)
"""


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
    words = [sys.executable, "-S", "-c", _MEASURED, *map(str, command)]
    runs = [subprocess.run(words, stdout=subprocess.PIPE, check=True).stdout.split() for _ in range(repeats)]
    return min((float(seconds), int(kilobytes) / 1024) for seconds, kilobytes in runs)
