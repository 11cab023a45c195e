"""Start Kenzan: the window, or the command line."""

import argparse
import sys
from pathlib import Path
from typing import TYPE_CHECKING

from calc_tools.model.message import LANGUAGES

if TYPE_CHECKING:
    from calc_tools.export.options import Drawing

_FOR_COMMAND_LINE = ("read", "ask", "run", "repeat", "list", "-h", "--help", "--version")


def _drawing() -> "Drawing":
    from gui.output.drawing import QtDrawing

    return QtDrawing()


def main() -> int:
    words = sys.argv[1:]
    if words and words[0] in _FOR_COMMAND_LINE:
        from calc_tools.cli import run_command

        return run_command(words, _drawing)
    parser = argparse.ArgumentParser("kenzan")
    parser.add_argument("files", type=Path, nargs="*")
    parser.add_argument("--lang", choices=LANGUAGES)
    options = parser.parse_intermixed_args(words)
    from gui.app import run_window

    return run_window(options.files, options.lang)


if __name__ == "__main__":
    sys.exit(main())
