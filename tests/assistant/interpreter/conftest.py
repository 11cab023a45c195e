"""A small shop's tables, and a short way to write what a question must be understood as."""

from dataclasses import replace
from datetime import date, timedelta

import numpy as np
import pytest

from calc_tools.assistant.answer import Context
from calc_tools.assistant.interpreter import answer
from calc_tools.model.table import number_column, table_of, text_column

TODAY = date(2025, 6, 18)
_NAMES = {
    "ja": "日付,ロット,ライン,シフト,設備,外径,内径,製品重量,日勤,夜勤,{}号機",
    "en": "Date,Lot,Line,Shift,Machine,Shaft Diameter,Bore Diameter,Weight,Day,Night,CNC-{}",
    "ko": "날짜,로트,라인,근무조,설비,상부 두께,하부 두께,중량,주간,야간,{}호기",
}


def _measurements(language):
    day, lot, line, shift, machine, first, second, weight, days, nights, code = _NAMES[language].split(",")
    random, lots = np.random.default_rng(5), np.repeat(np.arange(24), 4)
    columns = {
        day: [date(2025, 4, 9) + timedelta(days=3 * int(each)) for each in lots],
        lot: replace(text_column(lot, [f"L{each + 1:03}" for each in lots]), role="lot"),
        line: ["ABC"[each % 3] for each in lots],
        shift: [(days, nights)[each % 2] for each in lots],
        machine: [code.format(each // 2 % 4 + 1) for each in lots],
        first: number_column(first, random.normal(10, 0.03, 96).round(3), "mm"),
        second: number_column(second, random.normal(6, 0.02, 96).round(3), "mm"),
        weight: number_column(weight, random.normal(25, 0.2, 96).round(2), "g"),
    }
    return table_of(language, columns)


def _defect_log():
    random = np.random.default_rng(6)
    columns = {
        "Date": [date(2025, 4, 1) + timedelta(days=each) for each in range(60)],
        "Line": ["AB"[each % 2] for each in range(60)],
        "Defect Type": [("Scratch", "Dent", "Burr")[each % 3] for each in range(60)],
        "Defects": random.integers(1, 12, 60).astype(float),
        "Inspected": random.integers(300, 900, 60).astype(float),
        "Cost": random.integers(10, 90, 60).astype(float),
    }
    return table_of("log", columns)


@pytest.fixture(scope="session")
def tables():
    return {language: _measurements(language) for language in _NAMES} | {"log": _defect_log()}


def _brief(value):
    if isinstance(value, dict):
        return f"({value['column']} {value['op']} {','.join(value['values'])})"
    return ",".join(map(_brief, value)) if isinstance(value, list) else str(value)


def _in_short(request):
    params = [f"{name}={_brief(value)}" for name, value in sorted(request.params.items())]
    where = [f"[{each.column or 'row'} {each.op} {','.join(each.values)}]" for each in request.where]
    by = [f"by {each.period or each.column}" for each in request.by]
    return " ".join([request.analysis, *params, *sorted(where), *by])


class Chat:
    """Asks as the window does: each answer's requests, or its draft, go with the next question."""

    def __init__(self, tables, **context):
        self.context = Context(tuple(tables), today=TODAY, **context)

    def ask(self, question):
        found = answer(question, self.context)
        requests = tuple(report.origin.request for report in found.reports) or tuple(filter(None, [found.draft]))
        tables = (*found.new_tables, *self.context.tables)
        self.context = replace(self.context, tables=tables, previous=requests or self.context.previous)
        return found

    def understood(self, question):
        found = self.ask(question)
        assert found.status == "answered", found.text
        return " ; ".join(_in_short(report.origin.request) for report in found.reports)


@pytest.fixture
def chat(tables):
    return lambda *names, **context: Chat([tables.get(name, name) for name in names], **context)
