"""Start Kenzan: the window, or the command line."""

import argparse
import gc
import sys
from pathlib import Path
from typing import Any

from calc_tools.model.message import LANGUAGES

FOR_COMMAND_LINE = ("read", "ask", "run", "repeat", "list", "-h", "--help", "--version")


class _DrawingOnDemand:
    """Most commands and exports paint nothing, and need not wait for Qt."""

    def __getattr__(self, name: str) -> Any:
        from gui.output.drawing import QtDrawing

        return getattr(QtDrawing(), name)


def main() -> int:
    words = sys.argv[1:]
    if words and words[0] in FOR_COMMAND_LINE:
        gc.set_threshold(200_000)  # collecting while modules load takes a sixth of a short command's time
        from calc_tools.cli import run_command

        status = run_command(words, _DrawingOnDemand())
        gc.freeze()  # nor is it worth collecting on the way out
        return status
    parser = argparse.ArgumentParser("kenzan")
    parser.add_argument("files", type=Path, nargs="*")
    parser.add_argument("--lang", choices=LANGUAGES)
    parser.add_argument("--self-test", action="store_true")
    parser.add_argument("--export", type=Path, metavar="REPORT")
    options = parser.parse_intermixed_args(words)
    if options.self_test:
        from gui.self_test.running import run_self_test

        return run_self_test(options.lang, options.export)
    if options.export:
        parser.error("--export goes with a command or with --self-test")
    from gui.app import run_window

    return run_window(options.files, options.lang)


if __name__ == "__main__":
    sys.exit(main())
