from dataclasses import replace
from datetime import date, timedelta

import numpy as np
import pytest

from calc_tools.analyses.engine import run
from calc_tools.model.conventions import Conventions
from calc_tools.model.message import Translator
from calc_tools.model.request import Request
from calc_tools.model.spec_text import read_spec
from calc_tools.model.table import Table, date_column, number_column, table_of, text_column


@pytest.fixture(scope="session")
def ask():
    """Run an analysis on a table or on plain columns. `site` holds conventions."""

    def ask(analysis, columns, site=None, where=(), **params):
        table = columns if isinstance(columns, Table) else table_of("t", columns)
        return run([table], Request(analysis=analysis, params=params, where=where), Conventions(**site or {}))

    return ask


@pytest.fixture(scope="session")
def say():
    return Translator("en")


@pytest.fixture(scope="session")
def said(say):
    """The verdict, the next step and the checks of a report, as one text."""
    return lambda report: " ".join(map(say, (report.verdict, report.next_step, *(each.text for each in report.checks))))


@pytest.fixture(scope="session")
def cells():
    """A column of a report's table as a list, with numbers unrounded."""

    def cells(report, table, key):
        found = next(each for each in report.tables if each.key == table)
        column = next(each for each in found.columns if each.key == key)
        return [getattr(cell, "value", cell) for cell in map(column.shown, range(len(found)))]

    return cells


@pytest.fixture(scope="session")
def marks():
    return lambda chart, role: [mark for mark in chart.marks if mark.role == role]


@pytest.fixture(scope="session")
def measured():
    def measured(name, values, spec=None, house=None, unit=""):
        limits = {"spec": spec and read_spec(spec), "house_limits": house and read_spec(house)}
        return replace(number_column(name, values, unit), **limits)

    return measured


@pytest.fixture(scope="session")
def lots():
    """The date and lot columns of so many lots, one a day from 1 April 2025."""

    def lots(count, size=5):
        numbers = np.repeat(np.arange(count), size).tolist()
        return {
            "date": date_column("date", [date(2025, 4, 1) + timedelta(each) for each in numbers]),
            "lot": replace(text_column("lot", [f"L{each + 1}" for each in numbers]), role="lot"),
        }

    return lots


@pytest.fixture
def calm():
    """125 readings near 10 with σ 0.01, which show no signal singly or in fives."""
    return np.round(np.random.default_rng(4).normal(10, 0.01, 125), 3)
