"""The .kenzan file: a zip of one JSON document and the tables' arrays. It holds no pickle and no secret."""

import json
import zipfile
import zlib
from dataclasses import fields
from pathlib import Path
from typing import Any, Literal

import numpy as np

from calc_tools import __version__
from calc_tools.export.atomic import replacing
from calc_tools.model.change import Change
from calc_tools.model.conventions import Conventions, Record
from calc_tools.model.message import msg
from calc_tools.model.problem import Problem
from calc_tools.model.spec import Spec
from calc_tools.model.table import Column, Kind, LeftOut, Role, Source, Status, Table
from calc_tools.workspace.state import Card, Limits, OpenedFile, Workspace

SUFFIX = ".kenzan"
FORMAT: Literal[1] = 1
MOST_BYTES = 8 * 2**30  # unpacked; the largest table that Kenzan reads stays well under this
_MOST_DOCUMENT_BYTES = 2**29
_DOCUMENT = "project.json"
_VALUE_TYPES = {"number": "<f8", "date": "<M8[ms]", "text": "<i4", "mark": "<i4"}
_COLUMN_ARRAYS = {"status": "u1", "bounds": "<f8", "cell_rows": "<i4", "cell_columns": "<i4"}
_TABLE_ARRAYS = {"row_ids": "<i8", "source_of_row": "<i4"}


class _StoredColumn(Record):
    name: str
    kind: Kind
    labels: tuple[str, ...]
    role: Role
    unit: str
    decimals: int
    spec: Spec | None
    house_limits: Spec | None
    typed: dict[int, str]


class _StoredTable(Record):
    name: str
    columns: tuple[_StoredColumn, ...]
    sources: tuple[Source, ...]
    facts: dict[str, str]
    left_out: tuple[LeftOut, ...]


class _Document(Record):
    format: Literal[1]
    written_by: str
    arrays: tuple[str, ...]  # the zip's own directory has no checksum, and an optional array must not vanish unseen
    tables: tuple[_StoredTable, ...]
    files: tuple[OpenedFile, ...]
    limits: tuple[Limits, ...]
    cards: tuple[Card, ...]
    changes: tuple[Change, ...]
    conventions: Conventions


def _plain_fields(source: Column | Table, arrays: dict[str, str]) -> dict[str, Any]:
    """All that is not an array, so that a field which the stored form lacks fails here and is not lost."""
    return {each.name: getattr(source, each.name) for each in fields(source) if each.name not in arrays}


def _array_types(kind: Kind) -> dict[str, str]:
    return {"values": _VALUE_TYPES[kind], **_COLUMN_ARRAYS}


def save_project(workspace: Workspace, path: Path, *, compressed: bool = True) -> None:
    tables = [
        _plain_fields(table, _TABLE_ARRAYS)
        | {"columns": [_plain_fields(c, _array_types(c.kind)) for c in table.columns]}
        for table in workspace.tables
    ]
    arrays: dict[str, memoryview] = {}
    for t, table in enumerate(workspace.tables):
        arrays |= _array_bytes(f"{t}", table, _TABLE_ARRAYS)
        for c, column in enumerate(table.columns):
            arrays |= _array_bytes(f"{t}/{c}", column, _array_types(column.kind))
    stored = vars(workspace) | {"format": FORMAT, "written_by": __version__, "arrays": list(arrays), "tables": tables}
    method = zipfile.ZIP_DEFLATED if compressed else zipfile.ZIP_STORED
    with replacing(path) as draft, zipfile.ZipFile(draft, "w", method, compresslevel=1) as archive:
        archive.writestr(_DOCUMENT, _Document(**stored).model_dump_json())
        for name, content in arrays.items():
            archive.writestr(name, content)


def _array_bytes(folder: str, owner: Column | Table, types: dict[str, str]) -> dict[str, memoryview]:
    return {
        f"{folder}/{name}": np.ascontiguousarray(array, dtype).view(np.uint8).data
        for name, dtype in types.items()
        if (array := getattr(owner, name)) is not None
    }


def _read_arrays(archive: zipfile.ZipFile, folder: str, types: dict[str, str]) -> dict[str, Any]:
    return {
        name: np.frombuffer(bytearray(archive.read(f"{folder}/{name}")), dtype)
        for name, dtype in types.items()
        if f"{folder}/{name}" in archive.NameToInfo
    }


def open_project(path: Path) -> Workspace:
    try:
        with zipfile.ZipFile(path) as archive:
            size = sum(each.file_size for each in archive.infolist())
            if size > MOST_BYTES or archive.getinfo(_DOCUMENT).file_size > _MOST_DOCUMENT_BYTES:
                raise Problem(msg("{file} is larger than any project that Kenzan saves.", file=path.name))
            stored = json.loads(archive.read(_DOCUMENT))
            if stored["format"] > FORMAT:
                text = msg("{file} was saved by a newer Kenzan ({version}). Update Kenzan to open it.", file=path.name)
                raise Problem(text.fill(version=str(stored["written_by"])))
            document = _Document.model_validate(stored)
            if not set(document.arrays) <= set(archive.namelist()):
                raise KeyError(path)
            tables = tuple(_read_table(archive, index, each) for index, each in enumerate(document.tables))
    except OSError as error:
        raise Problem(msg("{file} could not be opened: {cause}", file=path.name, cause=error.strerror)) from error
    except (zipfile.BadZipFile, zlib.error, EOFError, KeyError, TypeError, ValueError, RuntimeError) as error:
        raise Problem(
            msg("{file} is damaged or is not a Kenzan project. Open a backup copy.", file=path.name)
        ) from error
    return Workspace(tables, document.files, document.limits, document.cards, document.changes, document.conventions)


def _read_table(archive: zipfile.ZipFile, index: int, stored: _StoredTable) -> Table:
    columns = tuple(
        Column(**dict(each), **_read_arrays(archive, f"{index}/{c}", _array_types(each.kind)))
        for c, each in enumerate(stored.columns)
    )
    plain: dict[str, Any] = dict(stored, columns=columns)
    table = Table(**plain, **_read_arrays(archive, f"{index}", _TABLE_ARRAYS))
    for column in columns:
        lengths = {len(array) for array in vars(column).values() if isinstance(array, np.ndarray)}
        unlabelled = column.kind in ("text", "mark") and column.values.max(initial=-1) >= len(column.labels)
        if lengths != {len(table)} or unlabelled or column.status.max(initial=0) > max(Status):
            raise ValueError(column.name)
    return table
