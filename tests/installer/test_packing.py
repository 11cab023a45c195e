import shutil
import sys
from pathlib import Path

import pytest

sys.path.append(str(Path(__file__).parents[2] / "installer"))

from packing import binaries, tools
from packing.notices import is_gpl_only
from packing.windows import four_numbers, removal_script


@pytest.mark.parametrize(
    ("licence", "refused"),
    [
        ("GPL-3.0-only", True),
        ("AGPL-3.0-or-later", True),
        ("MIT AND GPL-2.0-or-later", True),
        ("GPL-2.0-only OR GPL-3.0-only", True),
        ("GPL-3.0-only AND (MIT OR Apache-2.0)", True),
        ("GNU General Public License v3 (GPLv3)", True),
        ("LGPL-3.0-only OR GPL-2.0-only OR GPL-3.0-only", False),
        ("GNU Lesser General Public License v3 (LGPLv3)", False),
        ("GPL-3.0-only WITH GCC-exception-3.1", False),
        ("MPL-2.0 AND (GPL-2.0-only OR MIT)", False),
        ("MIT", False),
    ],
)
def test_what_is_gpl_only_is_refused(licence, refused):
    assert is_gpl_only(licence) is refused


def test_the_uninstaller_names_each_file_and_then_folders_from_the_inside(tmp_path):
    (tmp_path / "a/b").mkdir(parents=True)
    (tmp_path / "a/b/$1.txt").touch()
    assert removal_script(tmp_path).splitlines() == [
        r'Delete "$INSTDIR\a\b\$$1.txt"',
        r'RMDir "$INSTDIR\a\b"',
        r'RMDir "$INSTDIR\a"',
    ]


def test_a_version_becomes_the_four_numbers_that_windows_wants():
    assert four_numbers("1.12.3") == ["1", "12", "3", "0"]


def test_a_folder_is_made_again_for_a_new_key_or_after_a_failure(tmp_path, monkeypatch):
    monkeypatch.setattr(tools, "WORK", tmp_path)
    made = []
    for key in ("a", "a", "b"):
        tools.cached("part", key, made.append)
    assert len(made) == 2
    with pytest.raises(FileNotFoundError):
        tools.cached("part", "c", lambda folder: shutil.copy(folder / "missing", folder / "copy"))
    tools.cached("part", "b", made.append)
    assert len(made) == 3


def test_libraries_are_followed_through_each_other(monkeypatch):
    needs = {"a.pyd": {"b.dll", "kernel32.dll"}, "b.dll": {"c.dll"}, "c.dll": {"b.dll", "msvcp140.dll"}}
    monkeypatch.setattr(binaries, "needs", lambda path: needs[path.name])
    pool = {name: Path(name) for name in ("b.dll", "c.dll", "unused.dll")}
    assert binaries.reached([Path("a.pyd")], pool) == {Path("b.dll"), Path("c.dll")}
    assert binaries.lacking_on_windows([Path(name) for name in needs]) == {"msvcp140.dll"}
