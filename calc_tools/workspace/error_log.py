"""The log of unexpected errors. It says where in Kenzan they arose, and holds no measurement, name or key."""

import platform
import traceback
from datetime import datetime
from pathlib import Path

from calc_tools import __version__
from calc_tools.workspace.home import home

_MOST_CHARACTERS = 500_000


def error_report(error: BaseException) -> str:
    """An exception's own text may quote a cell or a key, and a folder may name its user, so both are left out."""
    lines = [f"{datetime.now():%Y-%m-%d %H:%M:%S} Kenzan {__version__}, Python {platform.python_version()}"]
    lines.append(f"{platform.system()} {platform.release()}")
    chain: list[BaseException] = []
    link: BaseException | None = error
    while link is not None and link not in chain:
        chain.append(link)
        link = link.__cause__ or link.__context__
    for each in chain:
        lines.append(type(each).__name__)
        for frame, number in traceback.walk_tb(each.__traceback__):
            lines.append(f"  {frame.f_globals.get('__name__')}:{number} {frame.f_code.co_name}")
    return "\n".join(lines)


def log_error(error: BaseException) -> Path:
    path = home() / "errors.log"
    earlier = path.read_text("utf-8", "replace")[-_MOST_CHARACTERS:] if path.exists() else ""
    path.write_text(f"{earlier}{error_report(error)}\n\n", "utf-8")
    return path
