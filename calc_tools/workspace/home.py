"""Where settings, logs and recovery files live."""

import os
from pathlib import Path

from platformdirs import user_data_path


def home() -> Path:
    folder = Path(os.environ.get("KENZAN_HOME") or user_data_path("Kenzan", appauthor=False))
    folder.mkdir(parents=True, exist_ok=True)
    return folder
