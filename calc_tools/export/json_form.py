"""A report as JSON, for programs. Numbers are unrounded, and chart marks are left out."""

import math
from decimal import Decimal
from typing import Any

import numpy as np

from calc_tools.analyses.accounting import cells_of
from calc_tools.model.display import Num
from calc_tools.model.message import Translator
from calc_tools.model.report import Origin, Report, ResultColumn, ResultTable


def report_json(report: Report, say: Translator) -> dict[str, Any]:
    """A repeated analysis gives its summary, with each group's or column's own result under "parts"."""
    assert report.origin
    values = {figure.key: _plain(figure.value, say) for figure in report.figures}
    intervals = {f"{each.key}_interval": list(map(float, each.interval)) for each in report.figures if each.interval}
    return {
        "request": report.origin.request.model_dump(mode="json", exclude_defaults=True),
        "title": say(report.title),
        "verdict": say(report.verdict),
        "level": report.level,
        "next_step": _plain(report.next_step, say),
        "values": values | intervals,
        "units": {figure.key: figure.unit for figure in report.figures if figure.unit},
        "tables": [_table_json(table, say) for table in report.tables],
        "checks": [
            {"level": check.level, "text": say(check.text), "next_step": _plain(check.next_step, say)}
            for check in report.checks
        ],
        "method": [say(line) for line in report.method],
        **_origin_json(report.origin, say),
        "parts": [report_json(part, say) for part in report.parts],
    }


def _origin_json(origin: Origin, say: Translator) -> dict[str, Any]:
    return {
        "scope": _plain(origin.scope, say),
        "understood": [say(each) for each in origin.understood],
        "columns": [
            {
                "name": use.column.name, "cells": cells_of(use), "used": len(use.positions), "missing": use.missing,
                "censored": use.censored, "left_out": use.left_out, "in_incomplete_rows": use.unpaired,
            }
            for use in origin.uses
        ],
        "left_out": [{"row": x.row_id + 1, "column": x.column, "reason": x.reason} for x in origin.left_out],
    }  # fmt: skip


def _table_json(table: ResultTable, say: Translator) -> dict[str, Any]:
    columns = [
        {"key": column.key, "label": say(column.label), "unit": column.unit, "values": _values(column, say)}
        for column in table.columns
    ]
    return {"key": table.key, "title": say(table.title), "columns": columns}


def _values(column: ResultColumn, say: Translator) -> list[Any]:
    values = column.values
    if isinstance(values, np.ndarray) and values.dtype.kind in "fi":
        numbers: list[Any] = np.where(np.isfinite(values), values.astype(object), None).tolist()  # type: ignore[call-overload]
        return numbers
    return [_plain(value, say) for value in values]


def _plain(value: Any, say: Translator) -> Any:
    value = value.value if isinstance(value, Num) else value
    value = value.item() if isinstance(value, np.generic) else value
    if isinstance(value, float | Decimal):
        return float(value) if math.isfinite(value) else None
    return value if value is None or isinstance(value, int) else say(value)
