"""Which shared libraries a program needs. Wine supplies some that Windows lacks, so a trial alone would not tell."""

import re
from collections.abc import Iterable, Mapping
from pathlib import Path

from packing.tools import run

# Part of Windows 10 (1809) and later.
_WINDOWS = re.compile(
    r"(api-ms-win-.*|advapi32|authz|bcrypt|bcryptprimitives|comdlg32|crypt32|d3d9|d3d11|d3d12|dbghelp|dwmapi|dwrite"
    r"|dxgi|gdi32|icuuc|imm32|iphlpapi|kernel32|mpr|mscms|msvcrt|netapi32|ntdll|ole32|oleaut32|propsys|psapi|rpcrt4"
    r"|rstrtmgr|setupapi|shell32|shlwapi|uiautomationcore|user32|userenv|uxtheme|version|winmm|ws2_32|wtsapi32)\.dll"
    r"|winspool\.drv"
)


def is_binary(path: Path) -> bool:
    return bool(re.search(r"\.(dll|pyd|exe|so(\.\d+)*)$", path.name))


def needs(binary: Path) -> set[str]:
    listing = run("objdump", "--private-headers", binary)
    return {name.lower() for name in re.findall(r"^\s*(?:DLL Name:|NEEDED)\s+(\S+)", listing, re.MULTILINE)}


def reached(roots: Iterable[Path], pool: Mapping[str, Path]) -> set[Path]:
    """The libraries of `pool`, which goes by lower-case name, that the roots need directly or through each other."""
    found: set[Path] = set()
    waiting = list(roots)
    while waiting:
        new = {pool[name] for name in needs(waiting.pop()) if name in pool} - found
        found |= new
        waiting += new
    return found


def lacking_on_windows(binaries: list[Path]) -> set[str]:
    bundled = {path.name.lower() for path in binaries}
    return {name for path in binaries for name in needs(path) - bundled if not _WINDOWS.fullmatch(name)}
