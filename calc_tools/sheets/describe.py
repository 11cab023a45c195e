"""What was understood of a file, as JSON."""

from datetime import datetime
from typing import Any

from calc_tools.model.message import Translator
from calc_tools.model.spec import Spec
from calc_tools.model.table import Column, Table
from calc_tools.sheets.reading import Reading


def reading_json(reading: Reading, translator: Translator) -> dict[str, Any]:
    return {
        "form": reading.form,
        "encoding": reading.encoding or None,
        "tables": [_table(table, translator) for table in reading.tables],
        "notes": [
            {"sheet": note.sheet, "cell": note.cell or None, "level": note.level, "text": translator(note.text)}
            for note in reading.notes
        ],
    }


def _table(table: Table, translator: Translator) -> dict[str, Any]:
    return {"name": table.name, "facts": dict(table.facts), "columns": [_column(x, translator) for x in table.columns]}


def _column(column: Column, translator: Translator) -> dict[str, Any]:
    positions = range(len(column.values))
    return {
        "name": column.name,
        "kind": column.kind,
        "role": column.role,
        "unit": column.unit,
        "spec": _spec(column.spec),
        "house_limits": _spec(column.house_limits),
        "values": [translator(x) if isinstance(x, datetime) else x for x in map(column.value, positions)],
        "cells": [column.cell(position) for position in positions],
    }


def _spec(spec: Spec | None) -> dict[str, Any] | None:
    if spec is None:
        return None
    limits = {"lower": spec.lower, "upper": spec.upper, "target": spec.target}
    return {
        **{side: None if limit is None else float(limit) for side, limit in limits.items()},
        "lower_exclusive": spec.lower_exclusive,
        "upper_exclusive": spec.upper_exclusive,
        "cell": spec.source or None,
    }
