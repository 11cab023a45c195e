"""Run an analysis on plain lists, and read its report."""

import numpy as np

from calc_tools.analyses.engine import run
from calc_tools.model.message import Translator
from calc_tools.model.request import Request
from calc_tools.model.table import Table, table_of

say = Translator()


def ols(formula, columns):
    import pandas
    import statsmodels.formula.api

    return statsmodels.formula.api.ols(formula, pandas.DataFrame(columns))


def ask(analysis, data=None, /, **params):
    tables = [] if data is None else [data if isinstance(data, Table) else table_of("t", data)]
    return run(tables, Request(analysis=analysis, params=params))


def cells(report, table, key):
    found = next(each for each in report.tables if each.key == table)
    return next(each for each in found.columns if each.key == key).values


def numbers(report, table, key):
    """Without the empty cells."""
    values = [getattr(each, "value", each) for each in cells(report, table, key)]
    return [float(each) for each in values if each is not None and each == each]


def names(report, table, key):
    return [say(each) for each in cells(report, table, key)]


def warnings_of(report):
    return " ".join(say(check.text) for check in report.checks if check.level in ("warning", "bad"))


def stacked(groups):
    """Groups of readings as the columns y and g."""
    return {"y": np.concatenate(groups), "g": [f"G{i}" for i, group in enumerate(groups) for _ in group]}
