"""Time everything: `python -m tests.benchmarks [AREA ...]`. Prints Markdown, and needs the `bench` group."""

import compileall
import importlib
import os
import sys
import tempfile
from pathlib import Path

from tests.benchmarks.timing import ROOT


def seconds(value):
    return f"{value * 1000:.3g} ms" if value < 0.9995 else f"{value:.3g} s"


def row(timing):
    own = seconds(timing.seconds) + (f", {timing.megabytes:.0f} MB" if timing.megabytes else "")
    peer = ""
    if timing.peer_seconds:
        ratio = float(f"{timing.peer_seconds / timing.seconds:.2g}")
        peer = f"{timing.peer}: {seconds(timing.peer_seconds)} ({ratio:g}×)"
    verdict = {True: ": met", False: ": **missed**", None: ""}[None if timing.met is None else bool(timing.met)]
    return f"| {timing.job} | {own} | {peer} | {timing.target}{verdict} |"


def main():
    os.environ.pop("PYTHONDONTWRITEBYTECODE", None)
    for folder in (ROOT / "calc_tools", ROOT / "gui", Path(sys.prefix) / "lib"):
        compileall.compile_dir(folder, quiet=2, workers=0)
    areas = sys.argv[1:] or sorted(x.stem.removeprefix("bench_") for x in Path(__file__).parent.glob("bench_*.py"))
    for area in areas:
        module = importlib.import_module(f"tests.benchmarks.bench_{area}")
        print(f"\n## {area.capitalize()}\n\n{module.__doc__}\n")
        print("| job | Kenzan | peer (its time ÷ Kenzan's) | target |\n| --- | --- | --- | --- |")
        with tempfile.TemporaryDirectory() as folder:
            os.environ["KENZAN_HOME"] = str(Path(folder) / "home")
            for timing in module.timings(Path(folder)):
                print(row(timing), flush=True)


if __name__ == "__main__":
    main()
