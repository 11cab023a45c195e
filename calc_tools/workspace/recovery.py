"""Keep a copy of unsaved work, and find the copies of windows that did not close."""

import sqlite3
from pathlib import Path
from uuid import uuid4

from calc_tools.workspace.home import home
from calc_tools.workspace.project import SUFFIX, open_project, save_project
from calc_tools.workspace.state import Workspace


class Recovery:
    """One window's copy. Its lock is SQLite's, which the system frees when the process dies, on Windows too."""

    def __init__(self, path: Path | None = None) -> None:
        self.path = path or _folder() / f"{uuid4().hex}{SUFFIX}"
        self._lock = sqlite3.connect(self.path.with_suffix(".lock"), timeout=0, check_same_thread=False)
        try:
            self._lock.execute("PRAGMA journal_mode = OFF")
            self._lock.execute("BEGIN EXCLUSIVE")
        except sqlite3.OperationalError:
            self._lock.close()
            raise

    def keep(self, workspace: Workspace) -> None:
        save_project(workspace, self.path, compressed=False)

    def restore(self) -> Workspace:
        return open_project(self.path)

    def clear(self) -> None:
        """The work was saved."""
        self.path.unlink(missing_ok=True)

    def release(self) -> None:
        """Give up the lock and leave the copy, to be offered again."""
        self._lock.close()

    def discard(self) -> None:
        self.clear()
        self.release()
        self.path.with_suffix(".lock").unlink(missing_ok=True)


def _folder() -> Path:
    folder = home() / "recovery"
    folder.mkdir(exist_ok=True)
    return folder


def abandoned_work() -> list[Recovery]:
    """Newest first. Each is now locked, so no other window offers it: discard or release it, or go on keeping to it."""
    found = []
    for path in _folder().glob(f"*{SUFFIX}"):
        try:
            recovery = Recovery(path)
        except sqlite3.OperationalError:
            continue  # its window is still open
        if path.exists():
            found.append(recovery)
        else:
            recovery.discard()
    return sorted(found, key=lambda each: each.path.stat().st_mtime, reverse=True)
