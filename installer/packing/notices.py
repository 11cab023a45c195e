"""The licences of all that a package holds. The build stops at anything that is GPL-only or has no licence text."""

import json
import re
from importlib.metadata import distributions
from pathlib import Path

from gui.licences import library_notice, licence_files, licence_name, notice

_COMMON = Path("/usr/share/common-licenses")
_NSIS = Path("/usr/share/doc/nsis-common/copyright")
_QT = """Kenzan uses Qt and Qt for Python (PySide6, Shiboken6) under the GNU Lesser General Public License, version 3.
Copyright (C) The Qt Company Ltd. and other contributors. The binaries are those of the published wheels, unchanged.
You may replace them, in runtime/libraries/PySide6 and runtime/libraries/shiboken6, with versions of your own.
The LGPL adds permissions to the GPL, so both texts follow."""
_QT_SOURCES = [
    "Source code: https://download.qt.io/official_releases/qt/ and .../official_releases/QtForPython/",
    "Third-party code within Qt: https://doc.qt.io/qt-6/licenses-used-in-qt.html",
]


def is_gpl_only(licence: str) -> bool:
    """Of an SPDX expression or a list of classifiers: GPL in every alternative that it offers."""
    gpl = re.compile(r"(?<!L)GPL(?![\w.-]* WITH)|GNU (Affero )?General")
    outermost = re.sub(r"\(([^()]* OR [^()]*)\)", lambda inner: "GPL" if is_gpl_only(inner[1]) else "other", licence)
    return all(gpl.search(choice) for choice in re.split(r" OR |, ", outermost))


def _check(name: str, licence: str, has_text: bool) -> None:
    if is_gpl_only(licence) or not licence or not has_text:
        raise SystemExit(f"{name} cannot be bundled: its licence ({licence}) is GPL-only, unnamed or has no text.")


def licences_of(conda: Path, taken: list[Path], libraries: Path) -> str:
    """`taken` are the files that come from the conda environment."""
    notices, names = [], {path.relative_to(conda).as_posix() for path in taken}
    for record in sorted(conda.glob("conda-meta/*.json")):
        package = json.loads(record.read_text("utf-8"))
        if names & {name.replace("\\", "/") for name in package["files"]}:
            files = sorted(Path(package["extracted_package_dir"]).glob("info/licenses/*"))
            texts = [x.read_text("utf-8", "replace") for x in files if x.suffix not in (".RTF", ".DOCX")]
            texts = texts or (["SQLite is in the public domain."] if package["license"] == "blessing" else [])
            _check(package["name"], package["license"], bool(texts))
            notices.append(notice(f"{package['name']} {package['version']}", package["license"], [], texts))
    gnu = [(_COMMON / name).read_text("utf-8") for name in ("LGPL-3", "GPL-3")]
    notices.append(notice("Qt", "LGPL-3.0-only", _QT_SOURCES, [_QT, *gnu]))
    for library in sorted(distributions(path=[str(libraries)]), key=lambda each: each.name.lower()):
        is_qt = library.name.lower().startswith(("pyside6", "shiboken6"))  # its Linux wheels leave the texts to us
        _check(library.name, licence_name(library), is_qt or bool(licence_files(library)))
        notices.append(library_notice(library))
    setup = notice("NSIS (the Windows installer and uninstaller)", "Zlib and others", [], [_NSIS.read_text("utf-8")])
    return "\n".join([*notices, setup] if conda.name.endswith("win-64") else notices)
