"""The package for Debian and Ubuntu: Kenzan with its own Python in /opt, a desktop entry, an icon and a file type."""

import shutil
from pathlib import Path

from bootstrap import FOR_WINDOW

from gui.licences import FILE_NAME
from packing.icon import SVG, write_png
from packing.runtime import LINUX, program_folder
from packing.tools import DIST, INSTALLER, WORK, committed_source, files_in, fill, fresh, run

_SOURCES = INSTALLER / "linux"
_DEPENDS = ("libc6 (>= 2.34)", "libstdc++6", *(name for name in FOR_WINDOW if not name.startswith("python")))


def build_deb() -> Path:
    root, version = fresh(WORK / "linux"), committed_source().version
    program_folder(LINUX, root / "opt/kenzan")
    placed = {
        "opt/kenzan/kenzan": _SOURCES / "kenzan.sh",
        "usr/share/applications/kenzan.desktop": _SOURCES / "kenzan.desktop",
        "usr/share/mime/packages/kenzan.xml": _SOURCES / "kenzan.xml",
        "usr/share/icons/hicolor/scalable/apps/kenzan.svg": SVG,
        "usr/share/doc/kenzan/copyright": root / "opt/kenzan" / FILE_NAME,
    }
    for name, origin in placed.items():
        (root / name).parent.mkdir(parents=True, exist_ok=True)
        shutil.copyfile(origin, root / name)
    write_png(root / "usr/share/icons/hicolor/48x48/apps/kenzan.png", 48)
    (root / "opt/kenzan/kenzan").chmod(0o755)
    (root / "usr/bin").mkdir()
    (root / "usr/bin/kenzan").symlink_to("../../opt/kenzan/kenzan")
    run("desktop-file-validate", root / "usr/share/applications/kenzan.desktop")
    size = sum(path.stat().st_size for path in files_in(root)) // 1024
    fill(_SOURCES / "control", root / "DEBIAN/control", version=version, size=size, depends=", ".join(_DEPENDS))
    run("chmod", "-R", "a+rX,go-w", root)
    DIST.mkdir(exist_ok=True)
    target = DIST / f"kenzan_{version}_amd64.deb"
    run("dpkg-deb", "--root-owner-group", "-Zxz", "-z1", "--build", root, target)
    return target
