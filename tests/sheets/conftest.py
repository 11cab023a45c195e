import pytest

from calc_tools.sheets.reading import read_file, read_paste
from tests.sheets.forms import as_text, write_xlsx


@pytest.fixture
def workbook(tmp_path):
    """Reads forms, written as in forms.py, as the sheets of an xlsx file."""
    return lambda *sheets, fixes=None: read_file(write_xlsx(tmp_path / "form.xlsx", *sheets), fixes)


@pytest.fixture
def paste():
    return lambda text, fixes=None: read_paste({"text/plain": as_text(text).encode()}, fixes)


@pytest.fixture
def saved(tmp_path):
    """Reads bytes, or text in UTF-8, as a file."""

    def read(data, fixes=None, name="data.csv"):
        (tmp_path / name).write_bytes(data.encode() if isinstance(data, str) else data)
        return read_file(tmp_path / name, fixes)

    return read
