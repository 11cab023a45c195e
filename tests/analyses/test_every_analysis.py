"""What holds for all analyses alike."""

import json
import re
from dataclasses import replace

import numpy as np
import pytest

from calc_tools.analyses.engine import run
from calc_tools.analyses.registry import ANALYSES
from calc_tools.export.json_form import report_json
from calc_tools.export.text import report_text
from calc_tools.model.message import LANGUAGES, Translator
from calc_tools.model.problem import Problem
from calc_tools.model.request import Request
from calc_tools.model.table import LeftOut, Status, number_column, table_of

each_analysis = pytest.mark.parametrize("analysis", ANALYSES, ids=lambda analysis: analysis.name)


def example_report(analysis, table=None):
    table = table_of("t", analysis.example.columns) if table is None else table
    return run([table], Request(analysis=analysis.name, params=analysis.example.params))


def assert_presentable(report):
    json.dumps(report_json(report, Translator()), allow_nan=False)
    for language in LANGUAGES:
        assert not re.search(r"\b(nan|inf|Message)\b|None(?! of)|[{}]", report_text(report, Translator(language)))


@each_analysis
def test_the_example_gives_its_known_values(analysis):
    report, expected = example_report(analysis), analysis.example.expected
    assert expected
    assert {key: report.values[key] for key in expected} == pytest.approx(expected, rel=1e-5)
    assert report.method
    assert_presentable(report)


@each_analysis
def test_the_order_of_columns_changes_nothing(analysis):
    table = table_of("t", analysis.example.columns)
    turned = example_report(analysis, replace(table, columns=table.columns[::-1])).values
    assert {key: turned[key] for key in analysis.example.expected} == pytest.approx(analysis.example.expected, rel=1e-5)


def with_numbers(table, change):
    columns = (number_column(c.name, change(c.values)) if c.kind == "number" else c for c in table.columns)
    return replace(table, columns=tuple(columns))


def with_first_numbers(table, change):
    return table.with_column(with_numbers(table, change).characteristics[0]) if table.characteristics else table


def censored(table):
    def some(column):
        hidden = np.arange(len(table)) % 3 == 0
        status = np.where(hidden, Status.BELOW, column.status).astype(np.uint8)
        return replace(column, values=np.where(hidden, np.nan, column.values), status=status, bounds=column.values)

    return replace(table, columns=tuple(some(c) if c.kind == "number" else c for c in table.columns))


AWKWARD = {
    **{f"{n} rows": lambda table, n=n: table.take(np.arange(min(n, len(table)))) for n in (0, 1, 2, 3, 5)},
    "constant": lambda table: with_numbers(table, lambda x: np.full(len(x), 7.0)),
    "one constant": lambda table: with_first_numbers(table, lambda x: np.full(len(x), 7.0)),
    "zeros": lambda table: with_numbers(table, lambda x: x * 0),
    "negative": lambda table: with_numbers(table, lambda x: -x),
    "all missing": lambda table: with_numbers(table, lambda x: x * np.nan),
    "half missing": lambda table: with_numbers(table, lambda x: np.where(np.arange(len(x)) % 2, x, np.nan)),
    "huge": lambda table: with_numbers(table, lambda x: np.where(np.arange(len(x)) % 2, 1e308, -1e308)),
    "one huge": lambda table: with_numbers(table, lambda x: np.where(np.arange(len(x)) == 1, 1e308, x)),
    "tiny": lambda table: with_numbers(table, lambda x: x * 1e-300),
    "censored": censored,
    "all left out": lambda table: replace(table, left_out=tuple(LeftOut(row, None, "x") for row in range(len(table)))),
}


@each_analysis
@pytest.mark.filterwarnings("error::RuntimeWarning")
def test_awkward_tables_give_an_answer_or_a_message(analysis):
    for name, spoil in AWKWARD.items():
        try:
            assert_presentable(example_report(analysis, spoil(table_of("t", analysis.example.columns))))
        except Problem as problem:
            assert "{" not in str(problem), name
        except Exception as error:
            error.add_note(f"on the table: {name}")
            raise
