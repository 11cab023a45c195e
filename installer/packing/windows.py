"""The Windows program folder, and from it the installer and the portable zip."""

import re
import shutil
import zipfile
from pathlib import Path

from packing.icon import write_banner, write_ico
from packing.runtime import WINDOWS, program_folder
from packing.tools import DIST, INSTALLER, WORK, committed_source, files_in, fill, fresh, run

_SOURCES = INSTALLER / "windows"
_PARTS = WORK / "windows-parts"
MOST_BYTES = 110_000_000


def four_numbers(version: str) -> list[str]:
    return [*re.findall(r"\d+", version), "0", "0", "0"][:4]


def windows_folder() -> Path:
    folder, version = WORK / "windows" / "Kenzan", committed_source().version
    program_folder(WINDOWS, folder)
    shutil.copy(_SOURCES / "start.py", folder / "runtime" / "kenzan")
    write_ico(fresh(_PARTS) / "kenzan.ico")
    write_banner(_PARTS / "banner.bmp")
    shutil.copy(_SOURCES / "launcher.manifest", _PARTS)
    fill(_SOURCES / "launcher.rc", _PARTS / "launcher.rc", version=version, numbers=",".join(four_numbers(version)))
    run("x86_64-w64-mingw32-windres", "launcher.rc", "resources.o", cwd=_PARTS)
    # Windows cannot tell Kenzan.exe from kenzan.exe, so the one for the console has a folder of its own.
    (folder / "bin").mkdir()
    for name, options in (("Kenzan.exe", ["-mwindows", "-DWINDOWED"]), ("bin/kenzan.exe", ["-mconsole"])):
        compiler = "x86_64-w64-mingw32-gcc", "-municode", "-O2", "-s", "-Wall", "-Werror", "-Wl,--stack,4000000"
        run(*compiler, *options, "-o", folder / name, _SOURCES / "launcher.c", _PARTS / "resources.o")
    return folder


def removal_script(folder: Path) -> str:
    """Names each file, and removes a folder only if it is then empty, so that a user's own files stay."""
    paths = sorted(folder.rglob("*"), key=lambda path: (path.is_dir(), -len(path.parts), path))
    names = [str(path.relative_to(folder)).replace("/", "\\").replace("$", "$$") for path in paths]
    return "".join(
        f'{"RMDir" if path.is_dir() else "Delete"} "$INSTDIR\\{name}"\n'
        for path, name in zip(paths, names, strict=True)
    )


def build_setup(folder: Path, version: str, into: Path = DIST, compressed: bool = True) -> Path:
    into.mkdir(parents=True, exist_ok=True)
    setup, removal = into / f"Kenzan-{version}-setup.exe", _PARTS / f"remove-{version}.nsh"
    removal.write_text(removal_script(folder), "utf-8")
    kilobytes = sum(path.stat().st_size for path in files_in(folder)) // 1024
    defined = {
        "OUT": setup, "FOLDER": folder, "PARTS": _PARTS, "REMOVAL": removal, "VERSION": version,
        "NUMBERS": ".".join(four_numbers(version)), "KILOBYTES": kilobytes, "COMPRESSED": int(compressed),
    }  # fmt: skip
    flags = (f"-D{name}={value}" for name, value in defined.items())
    run("makensis", "-V2", "-WX", "-INPUTCHARSET", "UTF8", *flags, _SOURCES / "kenzan.nsi")
    if compressed and setup.stat().st_size > MOST_BYTES:
        raise SystemExit(f"{setup.name} has grown past {MOST_BYTES // 10**6} MB.")
    return setup


def build_portable(folder: Path, version: str) -> Path:
    DIST.mkdir(exist_ok=True)
    target = DIST / f"Kenzan-{version}-portable.zip"
    with zipfile.ZipFile(target, "w", zipfile.ZIP_DEFLATED, compresslevel=5, strict_timestamps=False) as archive:
        for path in files_in(folder):
            archive.write(path, path.relative_to(folder.parent))
    return target
