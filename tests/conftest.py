import os
from pathlib import Path

import pytest
from hypothesis import settings

os.environ.setdefault("QT_QPA_PLATFORM", "offscreen")
settings.register_profile("quick", derandomize=True, max_examples=60, deadline=None, database=None)
settings.load_profile("quick")

SHARED = Path(__file__).resolve().parent.parent.parent / "shared"


@pytest.fixture(autouse=True)
def kenzan_home(tmp_path_factory, monkeypatch):
    """No test sees or changes the user's own settings."""
    home = tmp_path_factory.mktemp("home")
    monkeypatch.setenv("KENZAN_HOME", str(home))
    return home


@pytest.fixture(scope="session")
def shared():
    if not SHARED.is_dir():
        pytest.skip("the reference data in ../shared is not here")
    return SHARED
