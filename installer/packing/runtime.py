"""Python and the libraries of uv.lock for one system, cut down to what Kenzan uses, and Kenzan on top of them."""

import re
import shutil
import zipfile
from dataclasses import dataclass
from pathlib import Path

from gui.licences import FILE_NAME
from packing.binaries import is_binary, lacking_on_windows, reached
from packing.notices import licences_of
from packing.tools import INSTALLER, UV, cached, committed_source, files_in, fresh, remove, run


@dataclass(frozen=True)
class System:
    conda: str
    python: str
    wheels: str
    standard_library: str  # in conda's layout
    extensions: str
    shared_from: tuple[str, ...]
    shared_to: str
    programs: tuple[str, ...]
    path_file: str


WINDOWS = System(
    "win-64", "3.14.6", "x86_64-pc-windows-msvc", "Lib", "DLLs", (".", "Library/bin"), ".",
    ("python314.dll", "python3.dll"), "python314._pth",
)  # fmt: skip
LINUX = System(
    "linux-64", "3.14.8", "x86_64-manylinux_2_34", "lib/python3.14", "lib/python3.14/lib-dynload", ("lib",), "lib",
    ("bin/python3.14",), "bin/python3.14._pth",
)  # fmt: skip

_UNUSED_STANDARD = (
    "site-packages", "lib-dynload", "config-3*", "test", "idlelib", "tkinter", "turtle*", "ensurepip",
    "venv", "pydoc_data", "curses", "__pycache__",
)  # fmt: skip
_UNUSED_EXTENSION = re.compile(r"_?xx|_test|_ctypes_test|_tkinter|_curses|readline|winsound")  # readline is GPL
_UNUSED_LIBRARIES = (
    "bin", "docs", "man", "notes", "src", "stubs", "*-stubs", "*.whl", ".lock", "adbc_driver_duckdb",
    "mpmath/tests", "numpy/**/tests", "scipy/**/tests", "numpy/_core/include", "numpy/_core/lib",
    "numpy/random/_examples", "scipy/io", "scipy/signal", "shiboken6/include", "shiboken6/lib",
    "*.dist-info/sboms", "*.dist-info/RECORD",
    *(f"**/*.{ending}" for ending in ("pyi", "lib", "a", "pxd", "pyx", "h", "hpp", "c", "cpp")), "**/py.typed",
)  # fmt: skip
# Qt's wheel also holds modules that are GPL-only, such as Lottie and the Wayland compositor.
_QT_KEPT = re.compile(
    r"[\w]+\.py|Qt(Core|Gui|Widgets|Svg|PrintSupport)\.(pyd|abi3\.so)|(Qt/)?translations/qtbase_(ja|ko)\.qm"
    r"|(Qt/)?plugins/\w+/(lib)?(qwindows|qxcb|qoffscreen|qsvg|qsvgicon|cupsprintersupport|qxdgdesktopportal"
    r"|(compose|ibus)platforminputcontextplugin)\.(dll|so)"
)
_QT_LGPL = re.compile(r"Qt6(Core|Gui|Widgets|Svg|PrintSupport|DBus|OpenGL|XcbQpa)\.")
_SYSTEMS_OWN = re.compile(r"api-ms-|ucrtbase|libgcc_s")


def conda_python(system: System) -> Path:
    def make(folder: Path) -> None:
        folder.rmdir()
        channel = "--override-channels", "--channel", "conda-forge"
        run(
            "micromamba", "create", "-qy", "-p", folder, "--platform", system.conda, *channel, f"python={system.python}"
        )

    return cached(f"python-{system.conda}", system.python, make)


def program_folder(system: System, folder: Path) -> None:
    """Fills `folder` with runtime/ and the licences. Only Kenzan's own part is made anew each time."""
    source = committed_source()
    recipes = [*(INSTALLER / "packing" / f"{name}.py" for name in ("runtime", "binaries", "notices"))]
    key = source.requirements + "".join(path.read_text("utf-8") for path in recipes)
    base = cached(f"runtime-{system.conda}", key, lambda made: _make_runtime(system, made))
    shutil.copytree(base, fresh(folder), dirs_exist_ok=True)
    own = folder / "runtime" / "kenzan"
    shutil.unpack_archive(source.wheel, own, "zip")
    _compile(own)


def _make_runtime(system: System, folder: Path) -> None:
    conda, runtime = conda_python(system), folder / "runtime"
    libraries, standard, extensions = runtime / "libraries", runtime / "standard", runtime / system.extensions
    run(
        *(UV, "pip", "install", "--quiet", "--python", _compiler(), "--python-platform", system.wheels),
        *("--only-binary", ":all:", "--no-deps", "--require-hashes", "--link-mode", "copy"),
        *("--target", libraries, "--requirements", "-"),
        given=committed_source().requirements.encode(),
    )
    shutil.copytree(conda / system.standard_library, standard, ignore=shutil.ignore_patterns(*_UNUSED_STANDARD))
    modules = [x for x in (conda / system.extensions).iterdir() if is_binary(x) and not _UNUSED_EXTENSION.match(x.name)]
    taken = {path: runtime / path.relative_to(conda) for path in (*modules, *(conda / x for x in system.programs))}
    _cut_qt(libraries)
    pool = {x.name.lower(): x for place in system.shared_from[::-1] for x in (conda / place).iterdir() if is_binary(x)}
    pool = {name: path for name, path in pool.items() if not _SYSTEMS_OWN.match(name)}
    users = [*taken, *filter(is_binary, files_in(libraries) if system is WINDOWS else ())]
    taken = {path: runtime / system.shared_to / path.name for path in reached(users, pool)} | taken
    for origin, target in taken.items():
        target.parent.mkdir(parents=True, exist_ok=True)
        shutil.copy(origin, target)
    if system is LINUX:
        run("strip", "--strip-debug", *(runtime / program for program in system.programs))
    (folder / FILE_NAME).write_text(licences_of(conda, list(taken), libraries), "utf-8-sig")
    for pattern in _UNUSED_LIBRARIES:
        remove(libraries.glob(pattern))
    if system is WINDOWS and (lacking := lacking_on_windows(list(filter(is_binary, files_in(runtime))))):
        raise SystemExit(f"Neither bundled nor known to be part of Windows: {', '.join(sorted(lacking))}")

    # Thousands of small files make installing slow, and their long paths pass Windows' limit in a deep folder.
    for each in (standard, libraries):
        _compile(each, "-b")
        remove(path for path in each.rglob("*.py") if path.with_suffix(".pyc").exists())
    _move_to_zip(standard, list(standard.iterdir()))
    remove([standard])
    _move_to_zip(libraries, [x for x in libraries.iterdir() if _is_plain_package(x)])
    # With this file, Python ignores PYTHONPATH, the registry and the user's own packages.
    places = ("kenzan", "standard.zip", extensions.relative_to(runtime), "libraries", "libraries.zip")
    up = "../" * system.path_file.count("/")
    (runtime / system.path_file).write_text("".join(f"{up}{place}\n" for place in places))


def _cut_qt(libraries: Path) -> None:
    """Its own copies of Microsoft's runtime go too: whichever copy loads first serves all, so only the newest stays."""
    qt = libraries / "PySide6"
    remove(libraries.glob("shiboken6/*140*.dll"))
    files = files_in(qt)
    kept = {path for path in files if _QT_KEPT.fullmatch(path.relative_to(qt).as_posix())}
    pool = {path.name.lower(): path for path in files if is_binary(path) and "140" not in path.name}
    kept |= reached(filter(is_binary, kept), pool)
    if unknown := [path.name for path in kept if "Qt6" in path.name and not _QT_LGPL.search(path.name)]:
        raise SystemExit(f"Check that these parts of Qt are not GPL-only, and then list them: {', '.join(unknown)}")
    remove(set(files) - kept)
    remove(path for path in qt.rglob("*") if path.is_dir() and not files_in(path))


def _compiler() -> Path:
    """Bytecode is the same on every system for one minor version."""
    return conda_python(LINUX) / LINUX.programs[0]


def _compile(folder: Path, *options: str) -> None:
    how = "-q", "-f", "-j0", "--invalidation-mode", "checked-hash", "-s", str(folder)
    run(_compiler(), "-I", "-W", "ignore", "-m", "compileall", *how, *options, folder)


def _is_plain_package(folder: Path) -> bool:
    return (folder / "__init__.pyc").exists() and all(
        x.name.endswith((".pyc", ".md", ".keep")) for x in files_in(folder)
    )


def _move_to_zip(folder: Path, entries: list[Path]) -> None:
    """Not compressed: it loads faster, and the installer packs it better. Folders are listed for namespace packages."""
    with zipfile.ZipFile(folder.with_suffix(".zip"), "w", strict_timestamps=False) as archive:
        for path in sorted(path for entry in entries for path in (entry, *entry.rglob("*"))):
            archive.write(path, path.relative_to(folder))
    remove(entries)
