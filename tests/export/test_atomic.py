import errno
from pathlib import Path

import pytest

from calc_tools.export.atomic import replacing
from calc_tools.model.problem import Problem


@pytest.fixture
def old(tmp_path):
    path = tmp_path / "report.xlsx"
    path.write_text("old")
    return path


def test_the_new_file_appears_only_when_it_is_whole(old):
    with replacing(old) as draft:
        draft.write_text("new")
        assert old.read_text() == "old"
    assert old.read_text() == "new" and list(old.parent.iterdir()) == [old]


def test_a_full_disk_is_named_and_leaves_the_old_file(old):
    with pytest.raises(Problem, match=r"report\.xlsx.*disk is full"), replacing(old) as draft:
        draft.write_text("ne")
        raise OSError(errno.ENOSPC, "No space left on device")
    assert old.read_text() == "old" and list(old.parent.iterdir()) == [old]


def test_a_file_that_excel_holds_is_named(old, monkeypatch):
    def locked(self, target):
        raise PermissionError(errno.EACCES, "Access is denied")

    monkeypatch.setattr(Path, "replace", locked)
    with pytest.raises(Problem, match="open in Excel"), replacing(old) as draft:
        draft.write_text("new")
    assert old.read_text() == "old" and list(old.parent.iterdir()) == [old]


def test_a_missing_folder_is_named(tmp_path):
    with pytest.raises(Problem, match="gone was not found"), replacing(tmp_path / "gone" / "a.pdf"):
        pytest.fail("there is nowhere to write")
