"""LibreOffice as an independent spreadsheet that computes formulas."""

import shutil
import subprocess

import openpyxl
import pytest

needs_office = pytest.mark.skipif(shutil.which("soffice") is None, reason="LibreOffice is not installed")


def recalculated(paths, folder):
    """Each workbook's values by its stem. openpyxl first saves it without any results, so all are computed afresh."""
    bare, done = folder / "bare", folder / "done"
    bare.mkdir()
    for path in paths:
        openpyxl.load_workbook(path).save(bare / path.name)
    profile = f"-env:UserInstallation={(folder / 'profile').as_uri()}"
    command = ["soffice", profile, "--headless", "--convert-to", "xlsx", "--outdir", done, *sorted(bare.iterdir())]
    subprocess.run(command, check=True, capture_output=True, timeout=300)
    return {path.stem: openpyxl.load_workbook(done / path.name, data_only=True) for path in paths}


def cells_of(workbook):
    return [cell for sheet in workbook for row in sheet.iter_rows() for cell in row if cell.value is not None]


def row_of(sheet, label):
    return next(row for row in sheet.iter_rows() if row[0].value == label)
