"""Build a package of the last commit into dist/, on Debian 12 with micromamba. See docs/installing.md.

.venv/bin/python installer/build.py setup|portable|linux ...
"""

import argparse

from bootstrap import install_system_packages
from packing.linux import build_deb
from packing.tools import SYSTEM_PACKAGES, committed_source
from packing.windows import build_portable, build_setup, windows_folder


def main() -> None:
    for_windows = {"setup": build_setup, "portable": build_portable}
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("kinds", nargs="+", choices=[*for_windows, "linux"])
    kinds = parser.parse_args().kinds
    install_system_packages(SYSTEM_PACKAGES)
    built = [build_deb()] if "linux" in kinds else []
    if builders := [build for kind, build in for_windows.items() if kind in kinds]:
        folder = windows_folder()
        built += [build(folder, committed_source().version) for build in builders]
    for path in built:
        print(f"{path}  {path.stat().st_size / 10**6:.1f} MB")


if __name__ == "__main__":
    main()
