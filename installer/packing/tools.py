"""Where the build works, and how it runs programs and keeps what is slow to make."""

import hashlib
import shutil
import subprocess
import tomllib
from collections.abc import Callable, Iterable
from dataclasses import dataclass
from functools import cache
from pathlib import Path
from string import Template

from platformdirs import user_cache_path

INSTALLER = Path(__file__).resolve().parent.parent
ROOT = INSTALLER.parent
DIST = ROOT / "dist"
WORK = user_cache_path("kenzan-build")
UV = shutil.which("uv", path=ROOT / ".tools" / "bin") or "uv"
SYSTEM_PACKAGES = ("nsis", "gcc-mingw-w64-x86-64-win32", "binutils", "imagemagick", "desktop-file-utils")


def run(*command: str | Path, cwd: Path | None = None, given: bytes | None = None) -> str:
    return subprocess.run(command, cwd=cwd, input=given, stdout=subprocess.PIPE, check=True).stdout.decode()


def remove(paths: Iterable[Path]) -> None:
    for path in list(paths):
        if path.is_dir() and not path.is_symlink():
            shutil.rmtree(path)
        else:
            path.unlink(missing_ok=True)


def fresh(folder: Path) -> Path:
    remove([folder])
    folder.mkdir(parents=True)
    return folder


def files_in(folder: Path) -> list[Path]:
    return sorted(path for path in folder.rglob("*") if path.is_file())


def cached(name: str, key: str, make: Callable[[Path], object]) -> Path:
    """A folder that `make` fills, and fills anew only when `key` has changed."""
    folder, stamp, digest = WORK / name, WORK / f"{name}.key", hashlib.sha256(key.encode()).hexdigest()
    if not (folder.exists() and stamp.exists() and stamp.read_text() == digest):
        remove([stamp])
        make(fresh(folder))
        stamp.write_text(digest)
    return folder


def fill(template: Path, target: Path, **values: object) -> None:
    target.parent.mkdir(parents=True, exist_ok=True)
    target.write_text(Template(template.read_text("utf-8")).substitute(values), "utf-8")


@dataclass(frozen=True)
class Source:
    commit: str
    version: str
    wheel: Path
    requirements: str  # of uv.lock, with hashes


@cache
def committed_source() -> Source:
    """Of the last commit, so that a package never holds an edit that is in no commit."""
    commit, tree = run("git", "rev-parse", "HEAD", cwd=ROOT).strip(), fresh(WORK / "source")
    run("git", "archive", "--output", tree / "source.tar", commit, cwd=ROOT)
    run("tar", "--extract", "--file", "source.tar", cwd=tree)
    run(UV, "build", "--quiet", "--wheel", "--out-dir", "dist", cwd=tree)
    requirements = run(UV, "export", "--quiet", "--frozen", "--no-dev", "--no-emit-project", "--no-header", cwd=tree)
    version = tomllib.loads((tree / "pyproject.toml").read_text("utf-8"))["project"]["version"]
    return Source(commit, version, next(tree.glob("dist/*.whl")), requirements)
