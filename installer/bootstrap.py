"""Set up a checkout on a machine that has only Python, then open the window or run the tests.

    python installer/bootstrap.py run [KENZAN ARGUMENTS]
    python installer/bootstrap.py test [PYTEST ARGUMENTS]

On Debian and Ubuntu it installs the system packages that are missing, through sudo if need be.
"""

import os
import shutil
import subprocess
import sys
from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent
SCRIPTS = "Scripts" if sys.platform == "win32" else "bin"
FOR_WINDOW = (
    "fonts-noto-cjk", "libdbus-1-3", "libegl1", "libfontconfig1", "libgl1", "libglib2.0-0", "libxcb-cursor0",
    "libxcb-icccm4", "libxcb-image0", "libxcb-keysyms1", "libxcb-render-util0", "libxcb-shape0", "libxcb-xkb1",
    "libxkbcommon-x11-0", "python3-venv",
)  # fmt: skip
FOR_TESTS = ("libreoffice-calc", "poppler-utils")  # they recalculate and read back the exports


def run(*command: str | Path) -> None:
    if status := subprocess.run(command, cwd=ROOT).returncode:
        sys.exit(status)


def install_system_packages(wanted: tuple[str, ...]) -> None:
    if not shutil.which("apt-get"):
        return
    query = ["dpkg-query", "--show", "--showformat=${db:Status-Status} ${Package} ${Provides}\n"]
    lines = subprocess.run(query, capture_output=True, text=True).stdout.splitlines()
    installed = {name.strip(",") for line in lines if line.startswith("installed ") for name in line.split()}
    if missing := [name for name in wanted if name not in installed]:
        apt = [*(["sudo"] if os.geteuid() else []), "env", "DEBIAN_FRONTEND=noninteractive", "apt-get", "-qq"]
        run(*apt, "update")
        run(*apt, "install", "--yes", "--no-install-recommends", *missing)


def install_python_packages(for_tests: bool) -> None:
    tools = ROOT / ".tools"
    if not shutil.which("uv", path=tools / SCRIPTS):
        run(sys.executable, "-m", "venv", tools)
        run(tools / SCRIPTS / "python", "-m", "pip", "install", "--quiet", "--disable-pip-version-check", "uv")
    options = ["--frozen", "--inexact", "--compile-bytecode", *([] if for_tests else ["--no-dev"])]
    run(tools / SCRIPTS / "uv", "sync", "--quiet", *options)


def main() -> None:
    job, *arguments = sys.argv[1:] or [""]
    if job not in ("run", "test"):
        sys.exit(__doc__)
    install_system_packages(FOR_WINDOW + FOR_TESTS if job == "test" else FOR_WINDOW)
    install_python_packages(for_tests=job == "test")
    programs = ROOT / ".venv" / SCRIPTS
    if job == "test":
        run(programs / "pytest", "--numprocesses=auto", "--quiet", *arguments)
    else:
        sys.exit(subprocess.run([programs / "kenzan", *arguments]).returncode)


if __name__ == "__main__":
    main()
