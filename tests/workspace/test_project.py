import errno
import json
import random
import subprocess
import sys
import zipfile
from decimal import Decimal
from pathlib import Path

import numpy as np
import pytest

from calc_tools.model.conventions import Conventions, SavedFormula
from calc_tools.model.problem import Problem
from calc_tools.model.spec import Spec
from calc_tools.workspace import settings
from calc_tools.workspace.edits import leave_out, set_conventions, set_limits
from calc_tools.workspace.project import open_project, save_project
from calc_tools.workspace.recovery import Recovery, abandoned_work
from calc_tools.workspace.results import compute_results


@pytest.fixture
def work(monday):
    limited = set_limits(monday, "mon", "Bore", Spec(Decimal("9.90"), Decimal("10.10"), upper_exclusive=True))
    return set_conventions(leave_out(limited, "mon", [3], "Bore", "落下品"), Conventions(quartiles="exclusive"))


def test_a_project_opens_whole_without_its_source(work, tmp_path):
    save_project(work, tmp_path / "計測 1.kenzan")
    (tmp_path / "mon.csv").unlink()
    opened = open_project(tmp_path / "計測 1.kenzan")
    assert vars(opened) | {"tables": ()} == vars(work) | {"tables": ()}
    assert str(opened.limits[0].spec.lower) == "9.90"
    np.testing.assert_equal(vars(opened.tables[0]) | {"columns": ()}, vars(work.tables[0]) | {"columns": ()})
    np.testing.assert_equal([vars(x) for x in opened.tables[0].columns], [vars(x) for x in work.tables[0].columns])
    assert compute_results(opened).outcomes[1].values["q1"] == 10.01


def test_format_1_opens():
    project = open_project(Path(__file__).parent / "format-1.kenzan")
    reports = compute_results(project).reports
    assert len(reports) == len([card for card in project.cards if card.request]) == 5
    assert reports[1].values["mean"] == 10.02
    assert [each.kind for each in project.changes] == ["edit", "spec", "house_limits", "left_out"]
    assert project.tables[0].column("Load").typed == {1: "<1"}


def test_a_damaged_project_gives_a_message_or_the_same_work(work, tmp_path):
    path, chance = tmp_path / "a.kenzan", random.Random(1)
    save_project(work, path)
    whole, refused = path.read_bytes(), 0
    for _ in range(150):
        at = chance.randrange(len(whole))
        path.write_bytes(whole[:at] + bytes([whole[at] ^ 1 << chance.randrange(8)]) + whole[at + 1 :])
        try:
            opened = open_project(path)
        except Problem:
            refused += 1
        else:
            np.testing.assert_equal(
                [vars(x) for x in opened.tables[0].columns], [vars(x) for x in work.tables[0].columns]
            )
    assert refused > 50


def test_a_newer_format_is_named(tmp_path):
    with zipfile.ZipFile(tmp_path / "a.kenzan", "w") as archive:
        archive.writestr("project.json", json.dumps({"format": 2, "written_by": "9.0"}))
    with pytest.raises(Problem, match="newer Kenzan"):
        open_project(tmp_path / "a.kenzan")


def test_a_full_disk_leaves_the_old_project_whole(work, monday, tmp_path, monkeypatch):
    def full(*arguments):
        raise OSError(errno.ENOSPC, "No space left on device")

    save_project(work, tmp_path / "a.kenzan")
    monkeypatch.setattr(zipfile.ZipFile, "writestr", full)
    with pytest.raises(Problem, match="disk is full"):
        save_project(monday, tmp_path / "a.kenzan")
    assert open_project(tmp_path / "a.kenzan").changes == work.changes


SAVE_UNTIL_KILLED = """
import os, random, signal, sys, time
from pathlib import Path
import numpy as np
from calc_tools.model.table import table_of
from calc_tools.workspace.project import open_project, save_project
from calc_tools.workspace.state import Workspace

path, chance = Path(sys.argv[1]), random.Random(2)
work = Workspace((table_of("t", {"x": np.arange(50_000.0)}),))
save_project(work, path)
for _ in range(50):
    child = os.fork()
    while not child:
        save_project(work, path)
    time.sleep(chance.uniform(0.005, 0.05))
    os.kill(child, signal.SIGKILL)
    os.waitpid(child, 0)
    assert open_project(path).tables[0].columns[0].values[-1] == 49_999
"""


@pytest.mark.skipif(sys.platform == "win32", reason="needs fork")
def test_killing_the_process_while_it_saves_never_spoils_the_project(tmp_path):
    subprocess.run([sys.executable, "-c", SAVE_UNTIL_KILLED, tmp_path / "a.kenzan"], check=True)
    assert len(list(tmp_path.iterdir())) > 1  # drafts are left, so kills did come in mid-save


def test_only_the_work_of_a_window_that_died_is_offered(work, monday):
    alive, dead = Recovery(), Recovery()
    alive.keep(monday)
    dead.keep(work)
    assert abandoned_work() == []
    dead.release()
    (offered,) = abandoned_work()
    assert abandoned_work() == []
    assert offered.restore().changes == work.changes
    offered.discard()
    alive.discard()
    assert list(alive.path.parent.iterdir()) == []


def test_site_settings_hold_for_new_work_and_a_faulty_file_is_named(kenzan_home):
    formula = SavedFormula(name="twice", parameters=("x",), expression="2*x")
    settings.update_settings(formulas=(formula,))
    settings.save_site_settings(settings.SiteSettings(conventions=Conventions(rounding="half_even")))
    assert settings.default_conventions() == Conventions(rounding="half_even", formulas=(formula,))
    (kenzan_home / "site.json").write_text('{"conventions": {"rounding": "up"}}')
    with pytest.raises(Problem, match=r"conventions\.rounding"):
        settings.default_conventions()
