"""LibreOffice as an independent spreadsheet that computes formulas."""

import re
import shutil
import subprocess
from contextlib import closing
from zipfile import ZipFile

import openpyxl
import pytest

needs_office = pytest.mark.skipif(shutil.which("soffice") is None, reason="LibreOffice is not installed")


def recalculated(paths, folder):
    """Each workbook's values by its stem. They hold no saved result, so every formula is computed afresh."""
    done = folder / "done"
    for path in paths:
        with ZipFile(path) as archive:
            assert not any(re.search(rb"</f><v>[^<]", archive.read(name)) for name in archive.namelist())
    profile = f"-env:UserInstallation={(folder / 'profile').as_uri()}"
    command = ["soffice", profile, "--headless", "--convert-to", "xlsx", "--outdir", done, *paths]
    subprocess.run(command, check=True, capture_output=True, timeout=300)
    return {path.stem: rows_by_sheet(done / path.name, data_only=True) for path in paths}


def rows_by_sheet(path, data_only=False):
    with closing(openpyxl.load_workbook(path, read_only=True, data_only=data_only)) as book:
        return {sheet.title: list(sheet.values) for sheet in book}


def cells_of(workbook):
    return [cell for sheet in workbook for row in sheet.iter_rows() for cell in row if cell.value is not None]


def row_of(sheet, label):
    return next(row for row in sheet.iter_rows() if row[0].value == label)
